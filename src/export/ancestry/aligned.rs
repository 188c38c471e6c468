//! The phylogeny-aware alignment, in which no two insertions share a column, and the ancestors' rows in it.

use crate::alignment::{Alignment, Rows, ungapped};
use crate::alphabet::GAP;
use crate::ancestry::presence;
use crate::report::History;

/// The tips with their residues, and the ancestors as FASTA, with 1 for a residue and 0 for none. `None` if the history is not of
/// these sequences.
pub(super) fn rows(history: &History, alignment: &Alignment) -> Option<(Rows, String)> {
    let History { tree, ancestry, .. } = history;
    let blocks = &ancestry.blocks;
    let mut sequences = ungapped(&alignment.rows).into_iter();
    let width: u64 = blocks.iter().map(|block| u64::from(block.length)).sum();
    if width > 2 * (alignment.columns() * alignment.rows.len()) as u64 {
        return None;
    }
    let mut rows = Vec::new();
    let mut ancestors = String::new();
    for (v, holds) in presence(tree, blocks).into_iter().enumerate() {
        if tree.nodes()[v].is_tip() {
            let mut residues = sequences.next()?.into_iter();
            let row: Option<Vec<u8>> = holds.iter().map(|&has| if has { residues.next() } else { Some(GAP) }).collect();
            rows.push(row.filter(|_| residues.next().is_none())?);
        } else {
            let marks: String = holds.iter().map(|&has| if has { '1' } else { '0' }).collect();
            ancestors += &format!(">{}\n{marks}\n", history.node_name(v));
        }
    }
    Some((rows, ancestors))
}
