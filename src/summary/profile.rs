//! What each column of an alignment mostly holds.

use crate::alphabet::{GAP, UNKNOWN};

#[derive(Clone, Copy, Debug)]
pub(crate) struct ColumnProfile {
    /// The commonest residue, and the rows that have it.
    pub consensus: u8,
    pub agreeing: u16,
    /// The rows with a known residue.
    pub known: u16,
    /// Whether most rows have a residue.
    pub is_common: bool,
}

pub(crate) fn profile(rows: &[Vec<u8>]) -> Vec<ColumnProfile> {
    let mut counts = vec![[0u16; GAP as usize + 1]; rows[0].len()];
    for row in rows {
        counts.iter_mut().zip(row).for_each(|(counts, &code)| counts[code as usize] += 1);
    }
    let column = |counts: &[u16; GAP as usize + 1]| {
        let residues = &counts[..UNKNOWN as usize];
        let agreeing = residues.iter().copied().max().unwrap_or(0);
        ColumnProfile {
            consensus: residues.iter().position(|&count| count == agreeing).unwrap_or(0) as u8,
            agreeing,
            known: residues.iter().sum(),
            is_common: 2 * usize::from(counts[GAP as usize]) < rows.len(),
        }
    };
    counts.iter().map(column).collect()
}
