//! Missing data, written as long runs of unknown residues.
//!
//! Such a run says nothing of where its row has gaps, and an aligner, with nothing to match, would invent some. So
//! it is filled from the nearest relative that is known there, gaps included: no event is seen that the data do not
//! show. That hides the row's own events, so every simulation gets the same holes and has them filled too.

use super::mending::inherit;
use crate::alignment::common_columns;
use crate::alphabet::{GAP, UNKNOWN};
use crate::numeric::ratio;
use crate::tree::Relatives;
use std::borrow::Cow;
use std::ops::Range;

/// Shorter runs are held in place by the residues around them.
const LONG: usize = 10;

#[derive(Clone, Debug, PartialEq)]
pub struct Hole {
    pub(crate) row: usize,
    /// Where it starts and ends, as shares of the columns that most rows hold. So it fits an alignment of any width,
    /// and one row's long overhang does not move it.
    span: [f64; 2],
}

impl Hole {
    /// What lies of it in some of the rows, which are ascending, and in a span of the columns.
    pub(crate) fn within(&self, rows: &[usize], [from, to]: [f64; 2]) -> Option<Self> {
        let span = self.span.map(|share| ratio(share - from, to - from).clamp(0.0, 1.0));
        let row = rows.binary_search(&self.row).ok()?;
        (span[0] < span[1]).then_some(Self { row, span })
    }
}

/// A range of columns as a hole's span is given.
pub(crate) fn span_of(columns: &Range<usize>, common: &[usize]) -> [f64; 2] {
    let share = |column: usize| ratio(common.partition_point(|&other| other < column) as f64, common.len() as f64);
    [share(columns.start), share(columns.end)]
}

/// The row and columns of each hole in this alignment.
fn placed(holes: &[Hole], rows: &[Vec<u8>]) -> Vec<(usize, Range<usize>)> {
    let common = if holes.is_empty() { Vec::new() } else { common_columns(rows) };
    let place = |hole: &Hole| {
        let [start, end] = hole.span.map(|share| (share * common.len() as f64).round() as usize);
        (start < end).then(|| (hole.row, common[start]..common[end - 1] + 1))
    };
    holes.iter().filter_map(place).collect()
}

/// Whether under half of the row's residues are known.
pub(crate) fn is_mostly_unknown(row: &[u8]) -> bool {
    let count = |code: u8| memchr::memchr_iter(code, row).count();
    2 * count(UNKNOWN) > row.len() - count(GAP)
}

pub(crate) fn long_runs(rows: &[Vec<u8>]) -> Vec<(usize, Range<usize>)> {
    let mut runs = Vec::new();
    for (r, row) in rows.iter().enumerate() {
        let mut at = 0;
        while let Some(start) = memchr::memchr(UNKNOWN, &row[at..]).map(|offset| at + offset) {
            at = start + row[start..].iter().take_while(|&&code| code >= UNKNOWN).count();
            if memchr::memchr_iter(UNKNOWN, &row[start..at]).count() >= LONG {
                runs.push((r, start..start + memchr::memrchr(UNKNOWN, &row[start..at]).unwrap_or(0) + 1));
            }
        }
    }
    runs
}

/// Where no row is known, all have an unknown residue, so that there too no event is seen.
fn fill(rows: &mut [Vec<u8>], runs: &[(usize, Range<usize>)], relatives: &Relatives) {
    inherit(rows, runs, relatives, |relative| relative.unwrap_or(UNKNOWN));
}

/// Fills the holes of the user's alignment, and returns them.
pub(crate) fn fill_own(rows: &mut [Vec<u8>], relatives: &Relatives) -> Vec<Hole> {
    let runs = long_runs(rows);
    fill(rows, &runs, relatives);
    let common = common_columns(rows);
    runs.into_iter().map(|(row, columns)| Hole { row, span: span_of(&columns, &common) }).collect()
}

/// Gives a simulation the same holes, and fills them.
pub(super) fn fill_alike(holes: &[Hole], rows: &mut [Vec<u8>], relatives: &Relatives) {
    if !holes.is_empty() {
        fill(rows, &placed(holes, rows), relatives);
    }
}

pub(super) fn mask(stretch: &mut [u8]) {
    stretch.iter_mut().filter(|code| **code != GAP).for_each(|code| *code = UNKNOWN);
}

/// With the residues in the holes unknown again, so that what they were filled with is not taken for evidence.
pub(crate) fn masked<'a>(holes: &[Hole], rows: &'a [Vec<u8>]) -> Cow<'a, [Vec<u8>]> {
    let mut masked = Cow::Borrowed(rows);
    for (row, columns) in placed(holes, rows) {
        mask(&mut masked.to_mut()[row][columns]);
    }
    masked
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::alphabet::Alphabet;
    use crate::formats::{fasta, newick};

    fn read(rows: [&str; 3]) -> Vec<Vec<u8>> {
        fasta::read(&format!(">a\n{}\n>b\n{}\n>c\n{}", rows[0], rows[1], rows[2])).unwrap().rows
    }

    fn letters(row: &[u8]) -> String {
        row.iter().map(|&code| char::from(Alphabet::Dna.letter(code))).collect()
    }

    fn tree() -> crate::tree::Tree {
        newick::read("((a:1,b:1):1,c:1);").unwrap().finish(|_| true)
    }

    #[test]
    fn a_long_run_takes_the_nearest_known_relatives_residues_and_gaps() {
        let mut rows = read(["NACNNNNN-NNNNNT", "AACGG--TTACCCCT", "AACAAAAAATAAAAT"]);
        assert_eq!(fill_own(&mut rows, &Relatives::new(&tree())).len(), 1);
        assert_eq!(letters(&rows[0]), "NACGG--TTACCCCT");
    }

    #[test]
    fn a_hole_in_all_rows_hides_a_simulations_gaps_however_one_row_overhangs() {
        let holes = fill_own(
            &mut read(["ACNNNNNNNNNNGTAAAAAAAAAA", "ACNNNNNNNNNNGT----------", "ACNNNNNNNNNNGT----------"]),
            &Relatives::new(&tree()),
        );
        let mut simulated = read(["ACAAAAAAA--AGT", "ACAAAAAAAAAAG-", "AC-AAAAAAAAAGT"]);
        fill_alike(&holes, &mut simulated, &Relatives::new(&tree()));
        assert_eq!([0, 1, 2].map(|r| letters(&simulated[r])), ["ACNNNNNNNNNNGT", "ACNNNNNNNNNNG-", "ACNNNNNNNNNNGT"]);
    }
}
