//! Takes stretches out of the evidence without leaving a gap, which would itself count as an indel.

use crate::alignment::{Rows, keep_columns, occupied_columns};
use crate::alphabet::{GAP, UNKNOWN};
use crate::tree::Relatives;
use std::ops::Range;

/// Marks a cell while its stretch is being replaced. No alphabet has this code.
const VOID: u8 = u8::MAX;

/// Replaces each cell of these rows' stretches by `choose(relative)`, where `relative` is the cell of the nearest
/// row that has no such stretch there, if there is one.
pub(super) fn inherit(
    rows: &mut [Vec<u8>],
    stretches: &[(usize, Range<usize>)],
    relatives: &Relatives,
    choose: impl Fn(Option<u8>) -> u8,
) {
    let mut voids = vec![0; rows[0].len()];
    for (row, columns) in stretches {
        for column in columns.clone() {
            voids[column] += usize::from(std::mem::replace(&mut rows[*row][column], VOID) != VOID);
        }
    }
    let inherited = |(row, columns): &(usize, Range<usize>)| {
        let offered = |column: usize| {
            // Where no row has anything to offer, asking each for each would take the square of the rows.
            let asked = if voids[column] < rows.len() { relatives.of(*row) } else { &[] };
            asked.iter().map(|&other| rows[other as usize][column]).find(|&code| code != VOID)
        };
        columns.clone().map(|column| choose(offered(column))).collect()
    };
    let cells: Rows = stretches.iter().map(inherited).collect();
    for ((row, columns), cells) in stretches.iter().zip(cells) {
        rows[*row][columns.clone()].copy_from_slice(&cells);
    }
}

/// An alignment in which some stretches have their nearest relative's gaps, and unknown residues between those.
pub(crate) struct Mended {
    pub rows: Rows,
    /// For each column, the one that it was. Those that only the stretches held are gone.
    pub columns: Vec<usize>,
}

impl Mended {
    pub(crate) fn new(aligned: &[Vec<u8>], stretches: &[(usize, Range<usize>)], relatives: &Relatives) -> Self {
        let mut rows = aligned.to_vec();
        inherit(&mut rows, stretches, relatives, |relative| match relative {
            Some(GAP) | None => GAP,
            Some(_) => UNKNOWN,
        });
        let columns = occupied_columns(&rows);
        keep_columns(&mut rows, &columns);
        Self { rows, columns }
    }

    /// Where some columns, of which there must be one or more, were before.
    pub(crate) fn origin(&self, columns: &Range<u32>) -> Range<usize> {
        self.columns[columns.start as usize]..self.columns[columns.end as usize - 1] + 1
    }
}
