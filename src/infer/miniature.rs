//! A small stand-in for large data, on which the network is calibrated.
//!
//! Calibration learns the network's errors in units of its own spreads, and those change slowly with the size of the
//! data. They depend most on the number of indels, so the miniature keeps that as far as it can.

use super::data::Data;
use super::parts::{Part, work};
use super::screen::Size;
use super::simulation::{Roughness, Simulation};
use crate::input::Dataset;
use crate::model::Prior;
use crate::numeric::{argmax, mean, ratio};
use crate::report::MiniatureSize;
use libm::{exp, log, log10};

/// Data of up to this much [`work`] stand for themselves, and a miniature takes the second.
const MOST_WORK: f64 = 12_000.0;
const WORK: f64 = 7_000.0;
/// It keeps so many taxa before it keeps the sequences' length.
const TAXA: usize = 16;
/// To make up for lost indels, branches may grow to this mean and the total rate to that. Sequences then still align
/// as easily as the data's.
const LONGEST_BRANCH: f64 = 0.02;
const HIGHEST_RATE: f64 = 0.05;

pub(super) struct Miniature {
    pub part: Part,
    pub size: Size,
    /// Its length and its indel rate, over the data's.
    length_factor: f64,
    pub rate_factor: f64,
    is_smaller: bool,
}

/// Those of data that cost `work` to simulate.
pub(super) fn work_of_miniature(work: f64) -> f64 {
    if work <= MOST_WORK { work } else { WORK }
}

impl Miniature {
    pub(super) fn of(data: &Data) -> Self {
        let Dataset { tree, trimming, .. } = data.dataset;
        let length = data.dataset.mean_length();
        if work(tree, data.dataset.residues() as f64, *trimming) <= MOST_WORK {
            let size = Size::of(&data.tested.seen.summary);
            return Self {
                part: data.tested.part.clone(),
                size,
                length_factor: 1.0,
                rate_factor: 1.0,
                is_smaller: false,
            };
        }
        let residues = WORK / work(tree, 1.0, *trimming);
        let taxa = ((residues / length) as usize).max(TAXA).min(tree.taxa());
        let length_factor = (residues / taxa as f64 / length).min(1.0);
        let mut part = typical_run(data.dataset, taxa);

        let shortfall = (tree.length() / (part.tree.length() * length_factor)).max(1.0);
        let stretch = (LONGEST_BRANCH / part.tree.mean_branch()).clamp(1.0, shortfall);
        let rate_factor = (HIGHEST_RATE / exp(data.opinion.best().centres[1])).min(shortfall / stretch).max(1.0);
        part.tree = part.tree.scaled(stretch);
        let unique_gaps = data.unique_gaps * stretch * rate_factor / shortfall;
        let size = Size { mean_length: length * length_factor, unique_gaps };
        Self { part, size, length_factor, rate_factor, is_smaller: true }
    }

    pub(super) fn residues(&self) -> f64 {
        self.size.mean_length * self.part.tree.taxa() as f64
    }

    /// `None` if the data stand for themselves.
    pub(super) fn reported(&self) -> Option<MiniatureSize> {
        let size = MiniatureSize { taxa: self.part.tree.taxa(), length: self.size.mean_length.round() as usize };
        self.is_smaller.then_some(size)
    }

    /// The data's prior, on the miniature's scale.
    pub(super) fn prior(&self, prior: &Prior) -> Prior {
        let [low, high] = prior.log_total_rate;
        // Rates far above the miniature's own would only be drawn to be passed over.
        let highest = high.max(log10(3.0 * HIGHEST_RATE));
        let log_total_rate = [low, high].map(|end| (end + log10(self.rate_factor)).min(highest));
        Prior { log_total_rate, ..prior.with_root_scaled(self.length_factor) }
    }

    /// The share of the tested data's indels that these simulations of the miniature have.
    pub(super) fn share_of_indels(&self, data: &Data, simulations: &[Simulation]) -> f64 {
        let indels: Vec<f64> = simulations.iter().map(|simulation| simulation.seen.indels as f64).collect();
        if self.is_smaller { (mean(&indels) / data.tested.seen.indels.max(1) as f64).min(1.0) } else { 1.0 }
    }

    /// How rough the tested data would look, were they as small as these simulations.
    pub(super) fn roughness(&self, data: &Data, simulations: &[Simulation]) -> Roughness {
        let own = data.tested.seen.roughness;
        if !self.is_smaller {
            return own;
        }
        let spreads = data.tested.observation.thinned_spreads(self.share_of_indels(data, simulations));
        Roughness {
            busiest_fifth: mean(&spreads.iter().map(|spread| spread.busiest_fifth).collect::<Vec<_>>()),
            crowding: mean(&spreads.iter().map(|spread| spread.score).collect::<Vec<_>>()),
            share_at_ends: own.share_at_ends,
            inner_faults: own.inner_faults * ratio(self.residues(), data.tested_residues()),
        }
    }
}

/// Of the runs of so many neighbouring tips, the one whose branches are most like the whole tree's in length.
fn typical_run(dataset: &Dataset, taxa: usize) -> Part {
    let tree = &dataset.tree;
    let last = tree.taxa() - taxa;
    let starts: Vec<usize> = (0..last).step_by(taxa / 2).chain([last]).collect();
    let likeness = |&start: &usize| {
        let run = tree.subtree(&(start..start + taxa).collect::<Vec<_>>());
        -log(run.mean_branch() / tree.mean_branch()).abs()
    };
    let start = starts[argmax(&starts.iter().map(likeness).collect::<Vec<_>>())];
    Part::of_rows(dataset, start..start + taxa)
}
