//! One pair of reads, from bases to pieces.

use super::adapters::drop_adapters;
use super::candidates::{Candidate, Finder, Strands};
use super::columns::{Track, weigh};
use super::mates::{self, Fragments, LONGEST_BETWEEN};
use super::mend::mend;
use super::pieces::{Grade, Piece, cut, join};
use super::reads::Pair;
use super::reference::Reference;
use super::scores::{Base, NEAR_RESTART, T};
use noodles_fastq::Record;

/// A candidate none of whose columns reaches this probability is dropped.
const NEGLIGIBLE: f64 = 0.001;
/// A lone candidate that scores this far above the least has the highest MAPQ, without its columns being weighed.
const BEYOND_DOUBT: i32 = 70;

/// A read on its own.
pub(crate) struct Weighed {
    pub strands: Strands,
    pub tracks: Vec<Track>,
}

fn strands(record: &Record) -> Strands {
    let letters = record.sequence().iter().zip(record.quality_scores());
    let forward = Base::read(letters);
    let reverse = forward.iter().rev().map(|base| base.complement()).collect();
    [forward, reverse]
}

/// Whether a deletion could lead from one of the candidates to another. They are in the reference's order.
fn has_neighbours(tracks: &[Track]) -> bool {
    let are_near = |[a, b]: &[Track; 2]| {
        a.candidate.reverse == b.candidate.reverse
            && f64::from(b.candidate.start() - a.candidate.start()) <= LONGEST_BETWEEN
    };
    tracks.array_windows().any(are_near)
}

impl Weighed {
    pub(crate) fn pair(pair: &Pair, finder: &mut Finder, reference: &Reference) -> [Self; 2] {
        let [first, second] = pair.each_ref().map(strands);
        let mut found = [finder.find(&first, None), finder.find(&second, None)];
        // Only some copies of a common repeat are tried, so those by the mate are taken.
        for (side, strands) in [&first, &second].into_iter().enumerate() {
            let best = |side: usize| found[side].iter().max_by_key(|candidate| candidate.score);
            if let Some((own, mate)) = best(side).zip(best(1 - side))
                && own.is_crowded
                && !mate.is_crowded
            {
                found[side] = finder.find(strands, Some(mate.start()));
            }
        }
        let [of_first, of_second] = found;
        [(first, of_first), (second, of_second)]
            .map(|(strands, found)| Self::new(strands, found, finder.least, reference))
    }

    fn new(strands: Strands, candidates: Vec<Candidate>, least: i32, reference: &Reference) -> Self {
        let length = strands[0].len();
        let is_sure = matches!(&candidates[..], [only] if only.score >= least + BEYOND_DOUBT);
        let mut tracks: Vec<Track> =
            candidates.into_iter().map(|candidate| Track::new(candidate, length, reference)).collect();
        if !is_sure {
            tracks.sort_by_key(|track| track.candidate.start());
            tracks.iter_mut().for_each(|track| track.fill(&strands, reference));
            let restart = if has_neighbours(&tracks) { least.min(NEAR_RESTART) } else { least };
            weigh(&mut tracks, length, libm::exp(-f64::from(restart - 1) / T));
            tracks.retain(|track| track.columns.iter().any(|column| column.before >= NEGLIGIBLE));
        }
        Self { strands, tracks }
    }
}

/// A read in the light of its mate.
pub(crate) struct Mapped {
    /// In bases.
    pub length: usize,
    pub tracks: Vec<Track>,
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
        [
            Self::new(first.tracks, &first.strands, &second.strands, reference),
            Self::new(second.tracks, &second.strands, &first.strands, reference),
        ]
    }

    fn new(tracks: Vec<Track>, strands: &Strands, mate: &Strands, reference: &Reference) -> Self {
        let length = strands[0].len();
        let mut pieces = cut(&tracks, length);
        drop_adapters(&mut pieces, strands, mate);
        mend(&mut pieces, strands, reference);
        join(&mut pieces);
        let grades: Vec<Grade> = pieces.iter().map(|piece| piece.grade(strands, reference)).collect();
        let primary = (0..pieces.len()).min_by_key(|&index| -grades[index].score);
        Self { length, tracks, pieces, grades, primary }
    }

    pub(crate) fn primary(&self) -> Option<&Piece> {
        Some(&self.pieces[self.primary?])
    }

    /// Where the read's 5′ base would fall, going by one of its pieces.
    pub(crate) fn origin(&self, piece: &Piece) -> u32 {
        super::candidates::origin(&piece.blocks, piece.reverse, self.length).max(0) as u32
    }
}
