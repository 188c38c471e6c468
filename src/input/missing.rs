//! Missing data, written as long runs of unknown residues.
//!
//! Such a run says nothing of where its row has gaps, and an aligner, with nothing to match, would invent some. So
//! it is filled from the nearest relative that is known there, gaps included: no event is seen that the data do not
//! show.

use crate::alphabet::{GAP, UNKNOWN};
use crate::tree::Tree;
use std::ops::Range;

/// Shorter runs are held in place by the residues around them.
const LONG: usize = 10;

/// Whether under half of the row's residues are known.
pub(crate) fn is_mostly_unknown(row: &[u8]) -> bool {
    let count = |code: u8| memchr::memchr_iter(code, row).count();
    2 * count(UNKNOWN) > row.len() - count(GAP)
}

fn long_runs(row: &[u8]) -> Vec<Range<usize>> {
    let mut runs = Vec::new();
    let mut at = 0;
    while let Some(start) = memchr::memchr(UNKNOWN, &row[at..]).map(|offset| at + offset) {
        at = start + row[start..].iter().take_while(|&&code| code >= UNKNOWN).count();
        if row[start..at].iter().filter(|&&code| code == UNKNOWN).count() >= LONG {
            runs.push(start..at);
        }
    }
    runs
}

/// Returns the rows that were changed. `rows` are in the order of the tree's tips.
pub(crate) fn fill(rows: &mut [Vec<u8>], tree: &Tree) -> Vec<usize> {
    let runs: Vec<_> = rows.iter().map(|row| long_runs(row)).collect();
    let filled = |r: usize| {
        let relatives = tips_by_distance(tree, r);
        let mut row = rows[r].clone();
        for column in runs[r].iter().cloned().flatten().filter(|&column| rows[r][column] == UNKNOWN) {
            row[column] =
                relatives.iter().map(|&other| rows[other][column]).find(|&code| code != UNKNOWN).unwrap_or(UNKNOWN);
        }
        (r, row)
    };
    let mut changed: Vec<_> = (0..rows.len()).filter(|&r| !runs[r].is_empty()).map(filled).collect();
    changed.retain(|(_, row)| row.iter().any(|&code| code != GAP));
    changed.iter_mut().for_each(|(r, row)| std::mem::swap(&mut rows[*r], row));
    changed.into_iter().map(|(r, _)| r).collect()
}

fn tips_by_distance(tree: &Tree, tip: usize) -> Vec<usize> {
    let depths = tree.depths();
    let nodes = tree.nodes();
    // The depth at which each node's lineage parts from the tip's.
    let mut parting = vec![0.0; nodes.len()];
    for (v, node) in nodes.iter().enumerate() {
        parting[v] = if node.tips.contains(&(tip as u32)) { depths[v] } else { parting[node.parent as usize] };
    }
    let mut tips: Vec<usize> = (0..nodes.len()).filter(|&v| nodes[v].is_tip()).collect();
    tips.sort_by(|&a, &b| (depths[a] - 2.0 * parting[a]).total_cmp(&(depths[b] - 2.0 * parting[b])));
    tips.into_iter().map(|v| nodes[v].tips.start as usize).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::{fasta, newick};

    #[test]
    fn a_long_run_takes_the_nearest_known_relatives_residues_and_gaps() {
        let tree = newick::read("((a:1,b:1):1,c:1);").unwrap().finish(|_| true);
        let mut rows = fasta::read(">a\nNACNNNNN-NNNNNT\n>b\nAACGG--TTNCCCCT\n>c\nAACAAAAAATAAAAT").unwrap().rows;
        assert_eq!(fill(&mut rows, &tree), [0]);
        assert_eq!(fasta::write(crate::alphabet::Alphabet::Dna, &["a".into()], &rows), ">a\nNACGG--T-TCCCCT\n");
    }
}
