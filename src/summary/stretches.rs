//! Long stretches that one row lacks or has to itself: the marks of a truncated or misannotated sequence.

use crate::alignment::holders;
use crate::alphabet::GAP;
use crate::numeric::square;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// An aligner scatters the last few residues of a cut sequence, so a stretch that starts within this many of a
/// row's end still counts as its end.
const STRAYS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Oddity {
    /// At its start or end, the row lacks columns that most rows hold.
    MissingEnd,
    /// The same, anywhere.
    Missing,
    /// The row holds columns that most rows lack.
    Extra,
}

impl Oddity {
    pub(crate) const ALL: [Self; 3] = [Self::MissingEnd, Self::Missing, Self::Extra];
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stretch {
    /// The columns in which the row is odd, less those in which it is like the rest.
    pub size: u32,
    pub columns: Range<usize>,
}

/// For each row, what it lacks at its barer end as a share of its own length, and the columns of that end. A column
/// counts by the square of the share of the other rows that hold it, so that a gap which a clade shares counts less.
pub(crate) fn bare_ends(rows: &[Vec<u8>]) -> Vec<(f64, Range<usize>)> {
    let weights: Vec<f64> =
        holders(rows).iter().map(|&count| square(f64::from(count) / (rows.len() - 1) as f64)).collect();
    let of_row = |row: &Vec<u8>| {
        let residues = || (0..row.len()).filter(|&c| row[c] != GAP);
        let [head, tail] =
            [0..residues().next().unwrap_or(0), residues().next_back().map_or(0, |last| last + 1)..row.len()]
                .map(|end| (weights[end.clone()].iter().sum::<f64>() / residues().count().max(1) as f64, end));
        if head.0 > tail.0 { head } else { tail }
    };
    rows.iter().map(of_row).collect()
}

/// For each row, its largest stretch of each [`Oddity`].
pub(crate) fn stretches(rows: &[Vec<u8>]) -> Vec<[Stretch; 3]> {
    let common: Vec<bool> = holders(rows).iter().map(|&count| 2 * usize::from(count) > rows.len()).collect();
    let of_row = |row: &Vec<u8>| {
        let width = row.len();
        let residues = || (0..width).filter(|&c| row[c] != GAP);
        let missing = |c: usize| if common[c] { if row[c] == GAP { 1 } else { -1 } } else { 0 };
        let extra = |c: usize| if common[c] { -1 } else { i32::from(row[c] != GAP) };
        let head = largest(0..residues().nth(STRAYS).unwrap_or(width), missing);
        let tail = largest(residues().nth_back(STRAYS).unwrap_or(0)..width, missing);
        [if head.size > tail.size { head } else { tail }, largest(0..width, missing), largest(0..width, extra)]
    };
    rows.iter().map(of_row).collect()
}

/// The size of the largest stretch of each [`Oddity`] in any row.
pub(crate) fn largest_stretches(rows: &[Vec<u8>]) -> [u32; 3] {
    stretches(rows).iter().fold([0; 3], |most, row| std::array::from_fn(|k| most[k].max(row[k].size)))
}

/// The run of columns with the largest sum (Kadane's algorithm).
fn largest(columns: Range<usize>, score: impl Fn(usize) -> i32) -> Stretch {
    let mut best = Stretch::default();
    let mut start = columns.start;
    let mut sum = 0;
    for c in columns {
        sum += score(c);
        if sum <= 0 {
            start = c + 1;
            sum = 0;
        } else if sum as u32 > best.size {
            best = Stretch { size: sum as u32, columns: start..c + 1 };
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_end_is_found_despite_stray_residues() {
        let whole = [vec![0; 20], vec![GAP; 5], vec![0; 60]].concat();
        let cut = [vec![0; 45], vec![GAP; 20], vec![0; 2], vec![GAP; 17], vec![0]].concat();
        let found = stretches(&[whole.clone(), cut, whole]);
        assert_eq!(found[1][0], Stretch { size: 35, columns: 45..84 });
        assert_eq!(found[1][2], Stretch { size: 5, columns: 20..25 });
        assert_eq!(found[0], <[Stretch; 3]>::default());
    }
}
