//! A multiple alignment.

use crate::alphabet::{Alphabet, GAP};

/// Residue codes (see [`crate::alphabet`]), one vector for each taxon.
pub type Rows = Vec<Vec<u8>>;

/// Named rows of equal length.
#[derive(Clone, Debug, PartialEq)]
pub struct Alignment {
    pub alphabet: Alphabet,
    pub names: Vec<String>,
    pub rows: Rows,
}

impl Alignment {
    pub fn columns(&self) -> usize {
        self.rows.first().map_or(0, Vec::len)
    }

    /// Keeps the rows whose names pass, and the columns that they use.
    pub(crate) fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        if self.names.iter().any(|name| !keep(name)) {
            let named = self.names.drain(..).zip(self.rows.drain(..));
            (self.names, self.rows) = named.filter(|(name, _)| keep(name)).unzip();
            self.drop_empty_columns();
        }
    }

    /// Drops the columns that hold only gaps.
    pub fn drop_empty_columns(&mut self) {
        let mut occupied = vec![false; self.columns()];
        for row in &self.rows {
            occupied.iter_mut().zip(row).for_each(|(seen, &code)| *seen |= code != GAP);
        }
        for row in &mut self.rows {
            let mut keep = occupied.iter();
            row.retain(|_| keep.next() == Some(&true));
        }
    }
}

/// The sequences without their gaps.
pub fn ungapped(rows: &[Vec<u8>]) -> Rows {
    rows.iter().map(|row| row.iter().copied().filter(|&code| code != GAP).collect()).collect()
}

/// The maximal runs of gaps in a row, as ranges of columns.
pub(crate) fn gaps_in(row: &[u8]) -> impl Iterator<Item = std::ops::Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + memchr::memchr(GAP, &row[at..])?;
        at = start + row[start..].iter().take_while(|&&code| code == GAP).count();
        Some(start..at)
    })
}
