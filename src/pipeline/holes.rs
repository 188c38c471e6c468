//! Missing data, written as long runs of unknown residues.
//!
//! Such a run says nothing of where its row has gaps, and an aligner, with nothing to match, would invent some. So
//! it is filled from the nearest relative that is known there, gaps included: no event is seen that the data do not
//! show. That hides the row's own events, so every simulation gets the same holes and has them filled too.

use super::mending::inherit;
use crate::alphabet::{GAP, UNKNOWN};
use std::borrow::Cow;
use std::ops::Range;

/// Shorter runs are held in place by the residues around them.
const LONG: usize = 10;

#[derive(Clone, Debug, PartialEq)]
pub struct Hole {
    pub(crate) row: usize,
    /// Where it starts and ends, as shares of the alignment's width, so that it fits one of any width.
    span: [f64; 2],
}

impl Hole {
    fn columns(&self, width: usize) -> Range<usize> {
        let [start, end] = self.span.map(|share| (share * width as f64).round() as usize);
        start..end
    }
}

/// Whether under half of the row's residues are known.
pub(crate) fn is_mostly_unknown(row: &[u8]) -> bool {
    let count = |code: u8| memchr::memchr_iter(code, row).count();
    2 * count(UNKNOWN) > row.len() - count(GAP)
}

pub(crate) fn find(rows: &[Vec<u8>]) -> Vec<Hole> {
    let mut holes = Vec::new();
    for (r, row) in rows.iter().enumerate() {
        let mut at = 0;
        while let Some(start) = memchr::memchr(UNKNOWN, &row[at..]).map(|offset| at + offset) {
            at = start + row[start..].iter().take_while(|&&code| code >= UNKNOWN).count();
            if memchr::memchr_iter(UNKNOWN, &row[start..at]).count() >= LONG {
                let end = start + memchr::memrchr(UNKNOWN, &row[start..at]).unwrap_or(0) + 1;
                holes.push(Hole { row: r, span: [start, end].map(|column| column as f64 / row.len() as f64) });
            }
        }
    }
    holes
}

/// With the residues in the holes unknown again, so that what they were filled with is not taken for evidence.
pub(crate) fn masked<'a>(holes: &[Hole], rows: &'a [Vec<u8>]) -> Cow<'a, [Vec<u8>]> {
    let mut rows = Cow::Borrowed(rows);
    if !holes.is_empty() {
        mask(holes, rows.to_mut());
    }
    rows
}

fn mask(holes: &[Hole], rows: &mut [Vec<u8>]) {
    for hole in holes {
        let columns = hole.columns(rows[hole.row].len());
        rows[hole.row][columns].iter_mut().filter(|code| **code != GAP).for_each(|code| *code = UNKNOWN);
    }
}

/// `relatives` gives the other rows, nearest first. Where none of them is known, a residue stays unknown.
pub(crate) fn fill<R: AsRef<[u32]>>(holes: &[Hole], rows: &mut [Vec<u8>], relatives: impl Fn(usize) -> R) {
    mask(holes, rows);
    let stretches: Vec<_> = holes.iter().map(|hole| (hole.row, hole.columns(rows[0].len()))).collect();
    inherit(rows, &stretches, relatives, |own, relative| relative.unwrap_or(own));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::{fasta, newick};

    #[test]
    fn a_long_run_takes_the_nearest_known_relatives_residues_and_gaps() {
        let tree = newick::read("((a:1,b:1):1,c:1);").unwrap().finish(|_| true);
        let mut rows = fasta::read(">a\nNACNNNNN-NNNNNT\n>b\nAACGG--TTACCCCT\n>c\nAACAAAAAATAAAAT").unwrap().rows;
        let holes = find(&rows);
        assert_eq!((holes.len(), holes[0].columns(15), holes[0].columns(30)), (1, 3..14, 6..28));
        fill(&holes, &mut rows, |row| tree.relatives(row));
        assert_eq!(fasta::write(crate::alphabet::Alphabet::Dna, &["a".into()], &rows), ">a\nNACGG--TTACCCCT\n");
    }
}
