//! The last steps of the path: what is set aside, and what is seen in the rest.

use super::holes;
use super::mending::Mended;
use super::set_aside::{self, Aside, Reason};
use super::{Pipeline, Trimming};
use crate::alignment::Rows;
use crate::alphabet::{Alphabet, GAP};
use crate::model::MAX_LENGTH;
use crate::numeric::{ratio, square};
use crate::random::{Purpose, stream};
use crate::summary::crowding::Spread;
use crate::summary::features::{Evidence, Features};
use crate::summary::history::{ApparentEvent, inner_events};
use crate::summary::profile::profile;
use crate::summary::{GapPattern, Summary};
use crate::tree::Tree;
use rand::RngExt;

/// An alignment, as inference sees it.
pub struct Observation {
    /// Of what remains when all of `set_aside` is mended.
    pub summary: Summary,
    pub set_aside: Vec<Aside>,
    /// The alignment with only its ends and unrelated stretches mended, and the inner events in it. Lone gaps and
    /// insertions stay, because their lack is evidence too: the network has learnt how little they prove.
    pub(crate) mended: Mended,
    pub(crate) events: Vec<ApparentEvent>,
    pub(crate) spread: Spread,
}

impl Observation {
    /// The number of stretches that were set aside within rows.
    pub(crate) fn inner_faults(&self) -> usize {
        self.set_aside.iter().filter(|aside| !aside.reason.is_end()).count()
    }

    /// The share of the alignment's cells that were set aside for these reasons.
    pub(crate) fn share_aside(&self, reasons: &[Reason]) -> f64 {
        let chosen = self.set_aside.iter().filter(|aside| reasons.contains(&aside.reason));
        let kept = |aside: &Aside| {
            let before = |column: usize| self.mended.columns.partition_point(|&kept| kept < column);
            before(aside.columns.end) - before(aside.columns.start)
        };
        ratio(chosen.map(kept).sum::<usize>() as f64, (self.mended.rows.len() * self.mended.columns.len()) as f64)
    }

    /// The spreads of several random samples of the events, each with this share of them.
    pub(crate) fn thinned_spreads(&self, share: f64) -> Vec<Spread> {
        const SAMPLES: u64 = 20;
        let pattern = GapPattern::of(&self.mended.rows);
        let sample = |index| {
            let mut rng = stream(0, Purpose::Simulate, index);
            let events: Vec<_> = self.events.iter().filter(|_| rng.random_bool(share)).cloned().collect();
            Spread::of(&pattern, &events)
        };
        (0..SAMPLES).map(sample).collect()
    }

    /// About how far the events could have moved the sequences' mean length from the root's.
    pub(crate) fn drift(&self) -> f64 {
        let squares: f64 = self.events.iter().map(|event| square(event.length.min(MAX_LENGTH as u32).into())).sum();
        (squares / self.mended.rows.len() as f64).sqrt()
    }
}

impl Pipeline<'_> {
    fn mend(&self, aligned: &[Vec<u8>], set_aside: &[Aside]) -> Mended {
        let stretches: Vec<_> = set_aside.iter().map(|aside| (aside.row, aside.columns.clone())).collect();
        Mended::new(aligned, &stretches, &self.relatives)
    }

    /// With the residues of ragged ends and unrelated stretches unknown.
    pub(crate) fn without_faults(&self, aligned: &[Vec<u8>]) -> Rows {
        let mut rows = aligned.to_vec();
        for Aside { row, columns, .. } in self.spoilt_stretches(aligned) {
            holes::mask(&mut rows[row][columns]);
        }
        rows
    }

    /// The ragged ends and unrelated stretches.
    fn spoilt_stretches(&self, aligned: &[Vec<u8>]) -> Vec<Aside> {
        let profile = profile(aligned);
        let in_row = |(r, row): (usize, &Vec<u8>)| {
            set_aside::in_row(r, row, &aligned[self.relatives.of(r)[0] as usize], &profile, self.alphabet)
        };
        aligned.iter().enumerate().flat_map(in_row).collect()
    }

    pub fn observe(&self, aligned: &[Vec<u8>]) -> Observation {
        let mut set_aside = if self.realign { self.spoilt_stretches(aligned) } else { Vec::new() };
        let mut mended = self.mend(aligned, &set_aside);
        // Rows that hardly overlap leave nothing to anchor their ends, and then none can be called ragged.
        if mended.columns.is_empty() {
            set_aside.clear();
            mended = self.mend(aligned, &[]);
        }
        let pattern = GapPattern::of(&mended.rows);
        let events = inner_events(self.tree, &pattern);
        let spread = Spread::of(&pattern, &events);

        let spoilt = set_aside.len();
        for (event, reason) in set_aside::lone_events(&events).filter(|_| self.realign) {
            let columns = mended.origin(&event.columns);
            let rows = self.tree.nodes()[event.node].tips.clone().map(|row| row as usize);
            set_aside.extend(rows.map(|row| Aside { row, columns: columns.clone(), reason }));
        }
        let summary = match set_aside.len() > spoilt {
            true => Summary::of(&self.mend(aligned, &set_aside).rows),
            false => Summary::of_pattern(&pattern),
        };
        Observation { summary, set_aside, mended, events, spread }
    }

    pub fn features(&self, observation: &Observation) -> Features {
        let mut features = Features::default();
        self.describe(observation, &mut features);
        features
    }

    fn describe(&self, observation: &Observation, features: &mut Features) {
        let Observation { summary, set_aside, mended, events, spread } = observation;
        let fewest = if let Some(Trimming::Sparse { fewest }) = self.trimming { fewest as f64 } else { 0.0 };
        let treatment = [
            ("realigned", f64::from(self.realign)),
            ("trimmed", f64::from(self.trimming.is_some())),
            ("share of rows that a column needs", fewest / self.tree.taxa() as f64),
            ("projected", f64::from(matches!(self.trimming, Some(Trimming::Projected { .. })))),
            ("share aside at the ends", observation.share_aside(&[Reason::MissingEnd, Reason::UnrelatedEnd])),
            ("percent unrelated", 100.0 * observation.share_aside(&[Reason::Unrelated])),
            ("unrelated stretches", set_aside.iter().filter(|aside| aside.reason == Reason::Unrelated).count() as f64),
        ];
        let rows = &mended.rows;
        let profile = &profile(rows);
        features.describe(&Evidence {
            tree: self.tree,
            alphabet: self.alphabet,
            rows,
            profile,
            events,
            spread,
            summary,
            treatment: &treatment,
        });
    }

    /// Every feature's name, in order.
    pub(crate) fn feature_names() -> Vec<String> {
        // Any alignment with an inner gap will do.
        let tree = Tree::random(3, 1.0, &mut stream(0, Purpose::Test, 0));
        let pipeline = Pipeline::new(&tree, Alphabet::Dna, false);
        let mut features = Features { names: Some(Vec::new()), ..Features::default() };
        pipeline.describe(&pipeline.observe(&[vec![0, GAP, 0], vec![0; 3], vec![0; 3]]), &mut features);
        features.names.unwrap_or_default()
    }
}
