//! Where an alignment's columns stand in the user's file, which may have had empty columns, or bases for amino acids.

use serde::{Deserialize, Serialize};
use std::ops::Range;

/// For each column, the first and last of the file's columns that it stands for, counted from 1. Empty while the two
/// are the same.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Numbering(Vec<[u32; 2]>);

impl Numbering {
    pub(crate) fn is_plain(&self) -> bool {
        self.0.is_empty()
    }

    /// For one that was read from a saved run.
    pub(crate) fn suits(&self, columns: usize) -> bool {
        self.is_plain() || (self.0.len() == columns && self.0.as_flattened().is_sorted())
    }

    /// The first and last in the file, of one column or more.
    pub fn in_file(&self, columns: &Range<usize>) -> [usize; 2] {
        match self.is_plain() {
            true => [columns.start + 1, columns.end],
            false => [self.0[columns.start][0] as usize, self.0[columns.end - 1][1] as usize],
        }
    }

    /// Those that the file's columns from `first` to `last` reach into.
    pub fn columns_at(&self, [first, last]: [usize; 2]) -> Range<usize> {
        if self.is_plain() {
            return first.saturating_sub(1)..last;
        }
        self.0.partition_point(|span| (span[1] as usize) < first)
            ..self.0.partition_point(|span| span[0] as usize <= last)
    }

    /// Of new columns that each stand for some of these.
    pub(crate) fn regrouped(&self, groups: impl Iterator<Item = Range<usize>>) -> Self {
        let spans: Vec<_> = groups.map(|group| self.in_file(&group).map(|column| column as u32)).collect();
        let is_plain = (1..).zip(&spans).all(|(column, span)| *span == [column; 2]);
        Self(if is_plain { Vec::new() } else { spans })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codons_around_an_empty_column_keep_their_place_in_the_file() {
        let bases = Numbering::default().regrouped([0, 1, 2, 3, 5, 6].into_iter().map(|column| column..column + 1));
        let codons = bases.regrouped([0..3, 3..6].into_iter());
        assert_eq!([codons.in_file(&(1..2)), codons.in_file(&(0..2))], [[4, 7], [1, 7]]);
        assert_eq!([codons.columns_at([4, 7]), codons.columns_at([3, 4])], [1..2, 0..2]);
    }
}
