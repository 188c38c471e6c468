//! Simulations that the user asks for by their parameters.

use super::{Pipeline, Workers, Workspace};
use crate::alignment::Rows;
use crate::error::Problem;
use crate::error::{Runaway, SavedProblem};
use crate::limits;
use crate::model::{Model, Parameters, Prior, Substitution};
use crate::numeric::square;
use crate::random::{Purpose, Rng, stream};
use crate::simulate::{Residues, Simulator};
use crate::summary::{Statistics, statistics_of};
use crate::tree::Tree;
use rand::seq::IndexedRandom;
use std::ops::Range;

/// Where each simulation's parameters come from.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// One of the six models, then its prior.
    Prior(Prior),
    /// Any of these, with equal chances.
    Sample(Vec<Parameters>),
}

impl Source {
    fn check(&self) -> Result<(), Problem> {
        match self {
            Self::Prior(prior) => prior.check(),
            Self::Sample(sample) if sample.is_empty() => Err(SavedProblem::NoParameters.into()),
            Self::Sample(sample) => sample.iter().try_for_each(Parameters::check),
        }
    }

    /// The longest root and the highest total rate that can be drawn.
    fn extremes(&self) -> (f64, f64) {
        match self {
            Self::Prior(prior) => (prior.root_length[1].into(), libm::exp10(prior.log_total_rate[1])),
            Self::Sample(sample) => sample.iter().fold((0.0, 0.0), |(root, rate), p| {
                (root.max(p.root_length.into()), rate.max(p.insertion_rate + p.deletion_rate))
            }),
        }
    }

    /// A draw that must be repeated keeps its model.
    #[inline]
    pub(crate) fn draw(&self, simulator: &mut Simulator, rng: &mut Rng) -> Result<(Parameters, u32), Runaway> {
        match self {
            Self::Prior(prior) => {
                let model = Model::draw(rng);
                simulator.draw(rng, |rng| prior.draw(model, rng))
            }
            Self::Sample(sample) => simulator.draw(rng, |rng| *sample.choose(rng).expect("a sample is not empty")),
        }
    }
}

/// Simulation i is the same however the indices are split into ranges, and has the same true gaps whether its
/// alignment or only its statistics are asked for.
pub struct Batch<'a> {
    source: Source,
    residues: Residues,
    pipeline: Pipeline<'a>,
    seed: u64,
    workers: Workers<'a>,
    /// The most events and residues to expect in one simulation.
    events: f64,
    size: f64,
}

impl<'a> Batch<'a> {
    pub fn new(
        tree: &'a Tree,
        source: Source,
        model: &Substitution,
        realign: bool,
        seed: u64,
    ) -> Result<Self, Problem> {
        source.check().and(model.check())?;
        let (root_length, rate) = source.extremes();
        let events = (root_length + 150.0) * rate * tree.length();
        let size = root_length * tree.taxa() as f64;
        limits::SIMULATED_EVENTS.check(events as u64)?;
        limits::SIMULATED_RESIDUES.check(size as u64)?;
        let residues = Residues::new(model, tree);
        let workers = Workers::new(tree);
        let pipeline = Pipeline::new(tree, model.alphabet, realign);
        Ok(Self { source, residues, pipeline, seed, workers, events, size })
    }

    /// How many simulations keep one thread busy for a fraction of a second, and fit easily in memory.
    pub fn simulations_per_step(&self, gaps_only: bool) -> usize {
        (if gaps_only { 1e6 / (self.events + 100.0) } else { 1e6 / (self.size + 1e3) }).max(1.0) as usize
    }

    fn each<T: Send>(
        &self,
        indices: Range<usize>,
        finish: impl Fn(&mut Workspace, Parameters, &mut Rng) -> T + Sync,
    ) -> Result<Vec<T>, Runaway> {
        let results = self.workers.map(indices, |workspace, index| {
            let mut rng = stream(self.seed, Purpose::Simulate, index);
            let (parameters, _) = self.source.draw(&mut workspace.simulator, &mut rng)?;
            Ok(finish(workspace, parameters, &mut rng))
        });
        results.into_iter().collect()
    }

    pub fn alignments(&self, indices: Range<usize>) -> Result<Vec<(Parameters, Rows)>, Runaway> {
        self.each(indices, |workspace, parameters, rng| {
            (parameters, workspace.alignment(&self.pipeline, &self.residues, rng))
        })
    }

    pub fn statistics(&self, indices: Range<usize>) -> Result<Vec<Statistics>, Runaway> {
        self.each(indices, |workspace, _, rng| match self.pipeline.realign {
            true => statistics_of(&workspace.alignment(&self.pipeline, &self.residues, rng)),
            false => workspace.simulator.statistics(),
        })
    }
}

/// Running means and deviations of the statistics.
#[derive(Default)]
pub struct Moments {
    count: f64,
    /// Sums are taken from the first draw, which keeps the variance accurate where the mean is large.
    origin: Statistics,
    sums: Statistics,
    squares: Statistics,
}

impl Moments {
    pub fn add(&mut self, values: &Statistics) {
        if self.count == 0.0 {
            self.origin = *values;
        }
        self.count += 1.0;
        for k in 0..values.len() {
            self.sums[k] += values[k] - self.origin[k];
            self.squares[k] += square(values[k] - self.origin[k]);
        }
    }

    pub fn means(&self) -> Statistics {
        Statistics::from_fn(|k| self.origin[k] + self.sums[k] / self.count)
    }

    pub fn deviations(&self) -> Statistics {
        let variance = |k: usize| (self.squares[k] - square(self.sums[k]) / self.count) / (self.count - 1.0).max(1.0);
        Statistics::from_fn(|k| variance(k).max(0.0).sqrt())
    }
}
