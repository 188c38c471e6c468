//! One pair of reads, from bases to pieces.

use super::candidates::{Finder, Strands};
use super::columns::{Track, weigh};
use super::mates::{self, Fragments};
use super::mend::mend;
use super::pieces::{Grade, Piece, cut, join};
use super::reference::Reference;
use super::scores::{Base, T};
use noodles_fastq::Record;

/// A candidate none of whose columns reaches this probability is dropped.
const NEGLIGIBLE: f64 = 0.001;

/// A read on its own.
pub(crate) struct Weighed {
    pub strands: Strands,
    pub tracks: Vec<Track>,
}

impl Weighed {
    pub(crate) fn new(record: &Record, finder: &mut Finder, reference: &Reference) -> Self {
        let forward: Vec<Base> = record
            .sequence()
            .iter()
            .zip(record.quality_scores())
            .map(|(&letter, &quality)| Base::new(letter, quality))
            .collect();
        let reverse = forward.iter().rev().map(|base| base.complement()).collect();
        let strands = [forward, reverse];
        let mut tracks: Vec<Track> =
            finder.find(&strands).into_iter().map(|candidate| Track::new(candidate, &strands, reference)).collect();
        weigh(&mut tracks, strands[0].len(), libm::exp(-f64::from(finder.least - 1) / T));
        tracks.retain(|track| track.columns.iter().any(|column| column.before >= NEGLIGIBLE));
        tracks.sort_by_key(|track| track.candidate.start());
        Self { strands, tracks }
    }
}

/// A read in the light of its mate.
pub(crate) struct Mapped {
    pub read: Weighed,
    pub pieces: Vec<Piece>,
    /// For each piece.
    pub grades: Vec<Grade>,
    /// The first piece with the highest score.
    pub primary: Option<usize>,
}

impl Mapped {
    /// Without `fragments`, the mates are not consulted.
    pub(crate) fn pair(
        [mut first, mut second]: [Weighed; 2],
        fragments: Option<Fragments>,
        reference: &Reference,
    ) -> [Self; 2] {
        if let Some(fragments) = fragments {
            let update = |read: &mut Weighed, mate: &Weighed| {
                mates::update(
                    &mut read.tracks,
                    &mate.tracks,
                    read.strands[0].len(),
                    fragments,
                    reference.known as f64,
                    mates::DELETED,
                );
            };
            // An update reads only the mate's scores and places, which it does not change.
            update(&mut first, &second);
            update(&mut second, &first);
        }
        [first, second].map(|read| Self::new(read, reference))
    }

    fn new(read: Weighed, reference: &Reference) -> Self {
        let mut pieces = cut(&read.tracks, read.strands[0].len());
        mend(&mut pieces, &read.strands, reference);
        join(&mut pieces);
        let grades: Vec<Grade> = pieces.iter().map(|piece| piece.grade(&read.strands, reference)).collect();
        let primary = (0..pieces.len()).min_by_key(|&index| -grades[index].score);
        Self { read, pieces, grades, primary }
    }

    pub(crate) fn primary(&self) -> Option<&Piece> {
        Some(&self.pieces[self.primary?])
    }
}
