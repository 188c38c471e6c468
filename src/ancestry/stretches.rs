//! Cuts an alignment into stretches that can be realigned one by one, and those that need not be.

use crate::alignment::{Rows, gaps_in, residues_in};
use std::ops::Range;

/// So many columns on either side of a gap are realigned with it.
const MARGIN: usize = 15;
/// A stretch's rows times its columns, for the sake of memory; but one may always be so wide.
const MOST_CELLS: usize = 100_000;
const NARROWEST: usize = 150;

pub(super) struct Stretch {
    pub columns: Range<usize>,
    /// Whether it lies near gaps. The others stay as they were aligned.
    pub is_busy: bool,
}

impl Stretch {
    pub(super) fn rows(&self, rows: &[Vec<u8>]) -> Rows {
        rows.iter().map(|row| row[self.columns.clone()].to_vec()).collect()
    }

    /// The residues to realign.
    pub(super) fn work(&self, rows: &[Vec<u8>]) -> usize {
        if self.is_busy { rows.iter().map(|row| residues_in(&row[self.columns.clone()])).sum() } else { 0 }
    }
}

/// For each column, the gaps within the margin. One that reaches an end counts only where its row begins or stops.
fn gaps_nearby(rows: &[Vec<u8>]) -> Vec<u32> {
    let width = rows[0].len();
    let mut nearby = vec![0; width];
    for gap in rows.iter().flat_map(|row| gaps_in(row)) {
        let start = if gap.start == 0 { gap.end } else { gap.start };
        let end = if gap.end == width { gap.start } else { gap.end };
        let around = start.min(end).saturating_sub(MARGIN)..(start.max(end) + MARGIN).min(width);
        nearby[around].iter_mut().for_each(|count| *count += 1);
    }
    nearby
}

/// From left to right, and with every column in one of them.
pub(super) fn cut(rows: &[Vec<u8>]) -> Vec<Stretch> {
    let nearby = gaps_nearby(rows);
    let widest = (MOST_CELLS / rows.len()).max(NARROWEST);
    let mut stretches = Vec::new();
    let mut start = 0;
    while start < nearby.len() {
        let is_busy = nearby[start] > 0;
        let mut end = start + nearby[start..].iter().take_while(|&&count| (count > 0) == is_busy).count();
        if is_busy && end - start > widest {
            end = (start + widest / 2..start + widest).rev().min_by_key(|&column| nearby[column]).unwrap_or(end);
        }
        stretches.push(Stretch { columns: start..end, is_busy });
        start = end;
    }
    stretches
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::alphabet::GAP;

    #[test]
    fn an_inner_gap_is_realigned_whole_and_an_end_gap_at_its_edge() {
        let mut rows = vec![vec![0; 400]; 3];
        rows[0][..100].fill(GAP);
        rows[1][200..300].fill(GAP);
        let busy: Vec<_> = cut(&rows).into_iter().filter(|stretch| stretch.is_busy).map(|busy| busy.columns).collect();
        assert_eq!(busy, [85..115, 185..315]);
    }
}
