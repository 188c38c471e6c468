//! Where a deletion lies, among the places that would give the same sample.

use super::reference::{N, Reference};

pub(crate) const SHORTEST_DELETION: u32 = 20;
/// Placements of one length whose ranges come this close are one deletion.
pub(crate) const SLACK: u32 = 5;

/// The leftmost of a deletion's equivalent places, among all the reference's bases. It can slide `shift` to the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Placement {
    pub length: u32,
    pub start: u32,
    pub shift: u32,
}

impl Placement {
    pub(crate) fn new(reference: &Reference, mut start: u32, length: u32) -> Self {
        let repeats = |at: u32| {
            let [a, b] = [at, at + length].map(|position| reference.bases[position as usize]);
            a == b && a < N
        };
        // The base before a deletion must be in the contig, since VCF names it.
        let first = start - reference.locate(start).offset + 1;
        while start > first && repeats(start - 1) {
            start -= 1;
        }
        Self { length, start, shift: (start..).take_while(|&at| repeats(at)).count() as u32 }
    }

    /// The first base after it.
    pub(crate) fn end(self) -> u32 {
        self.start + self.length
    }

    pub(crate) fn is_near(self, other: Self) -> bool {
        self.length == other.length
            && self.start <= other.start + other.shift + SLACK
            && other.start <= self.start + self.shift + SLACK
    }
}
