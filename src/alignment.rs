//! A multiple alignment.

use crate::alphabet::{Alphabet, GAP};
use crate::numbering::Numbering;

/// Residue codes (see [`crate::alphabet`]), one vector for each taxon.
pub type Rows = Vec<Vec<u8>>;

/// Named rows of equal length.
#[derive(Clone, Debug, PartialEq)]
pub struct Alignment {
    pub alphabet: Alphabet,
    pub names: Vec<String>,
    pub rows: Rows,
    pub numbering: Numbering,
}

impl Alignment {
    pub fn new(alphabet: Alphabet, names: Vec<String>, rows: Rows) -> Self {
        Self { alphabet, names, rows, numbering: Numbering::default() }
    }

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
        let columns = occupied_columns(&self.rows);
        if columns.len() < self.columns() {
            keep_columns(&mut self.rows, &columns);
            self.numbering = self.numbering.regrouped(columns.into_iter().map(|column| column..column + 1));
        }
    }
}

/// For each column, the number of rows that have a residue there.
pub(crate) fn holders(rows: &[Vec<u8>]) -> Vec<u16> {
    let mut holders = vec![0; rows.first().map_or(0, Vec::len)];
    for row in rows {
        holders.iter_mut().zip(row).for_each(|(count, &code)| *count += u16::from(code != GAP));
    }
    holders
}

/// Those in which most rows have a residue.
pub(crate) fn common_columns(rows: &[Vec<u8>]) -> Vec<usize> {
    let holders = holders(rows);
    (0..holders.len()).filter(|&column| 2 * usize::from(holders[column]) > rows.len()).collect()
}

/// Those in which any row has a residue.
pub(crate) fn occupied_columns(rows: &[Vec<u8>]) -> Vec<usize> {
    holders(rows).into_iter().enumerate().filter(|&(_, count)| count > 0).map(|(column, _)| column).collect()
}

/// `columns` must be ascending.
pub(crate) fn keep_columns(rows: &mut [Vec<u8>], columns: &[usize]) {
    let runs: Vec<&[usize]> = columns.chunk_by(|a, b| a + 1 == *b).collect();
    for row in rows {
        let mut kept = 0;
        for run in &runs {
            row.copy_within(run[0]..run[0] + run.len(), kept);
            kept += run.len();
        }
        row.truncate(kept);
    }
}

pub(crate) fn residues_in(row: &[u8]) -> usize {
    row.len() - memchr::memchr_iter(GAP, row).count()
}

pub(crate) fn total_residues(rows: &[Vec<u8>]) -> usize {
    rows.iter().map(|row| residues_in(row)).sum()
}

/// The column of each of a row's residues.
pub(crate) fn residue_columns(row: &[u8]) -> impl DoubleEndedIterator<Item = usize> + Clone {
    (0..row.len()).filter(|&column| row[column] != GAP)
}

/// The sequences without their gaps.
pub fn ungapped(rows: &[Vec<u8>]) -> Rows {
    let strip = |row: &Vec<u8>| {
        let mut sequence = Vec::with_capacity(row.len());
        let mut at = 0;
        for gap in gaps_in(row) {
            sequence.extend_from_slice(&row[at..gap.start]);
            at = gap.end;
        }
        sequence.extend_from_slice(&row[at..]);
        sequence
    };
    rows.iter().map(strip).collect()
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
