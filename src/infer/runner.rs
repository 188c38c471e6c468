//! Runs simulations along one tree, on all threads, and counts their work.

use crate::RunError;
use crate::alignment::Rows;
use crate::error::Runaway;
use crate::model::Nuisance;
use crate::model::{Parameters, Substitution};
use crate::pipeline::{Pipeline, Workers, Workspace};
use crate::progress::Tracker;
use crate::random::{Purpose, Rng, stream};
use crate::report::Spent;
use crate::simulate::{Residues, Simulator};
use rand::seq::IndexedRandom;
use std::ops::Range;

/// Each thread realigns about this many residues between reports of progress: a tenth of a second or so.
const RESIDUES_PER_BATCH: f64 = 600_000.0;
/// The work of a draw without residues, where that of an alignment is 1.
pub(crate) const DRAW_WORK: f64 = 0.01;

/// One simulation: its random stream, and the buffers that it is made in.
pub struct Draw<'b, 'a> {
    workspace: &'b mut Workspace<'a>,
    pub pipeline: &'b Pipeline<'a>,
    pub index: usize,
    pub rng: Rng,
    /// None at all, until it is set.
    pub nuisance: Nuisance,
    residues: &'b Residues,
    spent: &'b mut Spent,
}

impl<'a> Draw<'_, 'a> {
    pub(crate) fn simulator(&mut self) -> &mut Simulator<'a> {
        &mut self.workspace.simulator
    }

    pub(crate) fn history(&mut self, parameters: impl FnMut(&mut Rng) -> Parameters) -> Result<Parameters, Runaway> {
        let (parameters, redraws) =
            self.workspace.simulator.draw_uneven(&self.nuisance.rates, &mut self.rng, parameters)?;
        self.spent.draws += 1;
        self.spent.redraws += u64::from(redraws);
        Ok(parameters)
    }

    pub(crate) fn history_from(&mut self, posterior: &[Parameters]) -> Result<Parameters, Runaway> {
        self.history(|rng| *posterior.choose(rng).expect("a posterior sample is not empty"))
    }

    /// The last draw, realigned unless the run takes alignments as true.
    pub fn alignment(&mut self) -> Rows {
        self.spent.alignments += 1;
        self.workspace.faulty_alignment(self.pipeline, self.residues, &self.nuisance.faults, &mut self.rng)
    }
}

/// What outlasts the stages of a run, which may simulate on different trees.
pub(crate) struct Ledger<'m> {
    /// It counts residues that were simulated.
    pub tracker: Tracker<'m>,
    pub spent: Spent,
    seed: u64,
}

impl<'m> Ledger<'m> {
    pub(crate) fn new(tracker: Tracker<'m>, seed: u64) -> Self {
        Self { tracker, spent: Spent::default(), seed }
    }
}

pub(crate) struct SimulationRunner<'a, 'm> {
    pub pipeline: Pipeline<'a>,
    pub tracker: &'a mut Tracker<'m>,
    pub spent: &'a mut Spent,
    residues: Residues,
    workers: Workers<'a>,
    seed: u64,
    /// The work of one alignment, and the alignments between reports of progress.
    size: f64,
    batch: f64,
}

impl<'a, 'm> SimulationRunner<'a, 'm> {
    /// `size` is the work of one alignment, in residues.
    pub(crate) fn new(pipeline: Pipeline<'a>, model: &Substitution, size: f64, ledger: &'a mut Ledger<'m>) -> Self {
        let Ledger { tracker, spent, seed } = ledger;
        let residues = Residues::new(model, pipeline.tree);
        let workers = Workers::new(pipeline.tree);
        let batch = workers.threads() as f64 * (RESIDUES_PER_BATCH / size).clamp(8.0, 500.0);
        Self { pipeline, tracker, spent, residues, workers, seed: *seed, size, batch }
    }

    /// So many alignments that were not planned.
    pub(crate) fn expect_more(&mut self, alignments: usize) {
        self.tracker.extend(self.size * alignments as f64);
    }

    /// Runs tasks that each make one alignment, and returns their results in order.
    pub(crate) fn run<T: Send>(
        &mut self,
        stage: &str,
        purpose: Purpose,
        indices: Range<usize>,
        task: impl Fn(&mut Draw) -> Result<T, Runaway> + Sync,
    ) -> Result<Vec<T>, RunError> {
        let mut results = Vec::with_capacity(indices.len());
        let job = Job { stage, purpose, indices, piece: 1, work: 1.0 };
        let add = |result: &mut Option<T>, draw: &mut Draw| task(draw).map(|value| *result = Some(value));
        self.fold(job, || None, add, |pieces| results.extend(pieces.into_iter().flatten()))?;
        Ok(results)
    }

    /// Runs `count` draws without residues, too many to keep. They are added up in pieces of a fixed size, and
    /// `consume` gets the pieces in order, a batch at a time.
    pub(crate) fn sweep<T: Send>(
        &mut self,
        stage: &str,
        purpose: Purpose,
        (count, piece): (usize, usize),
        start: impl Fn() -> T + Sync,
        add: impl Fn(&mut T, &mut Draw) -> Result<(), Runaway> + Sync,
        consume: impl FnMut(Vec<T>),
    ) -> Result<(), RunError> {
        self.fold(Job { stage, purpose, indices: 0..count, piece, work: DRAW_WORK }, start, add, consume)
    }

    /// Runs one task again, on this thread and without counting it.
    pub(crate) fn repeat<T>(&self, purpose: Purpose, index: usize, task: impl FnOnce(&mut Draw) -> T) -> T {
        let pipeline = &self.pipeline;
        let residues = &self.residues;
        let rng = stream(self.seed, purpose, index as u64);
        let workspace = &mut Workspace::new(pipeline.tree);
        let spent = &mut Spent::default();
        task(&mut Draw { workspace, pipeline, index, rng, nuisance: Nuisance::default(), residues, spent })
    }

    /// Every index has its own random stream.
    fn fold<T: Send>(
        &mut self,
        Job { stage, purpose, indices, piece, work }: Job,
        start: impl Fn() -> T + Sync,
        add: impl Fn(&mut T, &mut Draw) -> Result<(), Runaway> + Sync,
        mut consume: impl FnMut(Vec<T>),
    ) -> Result<(), RunError> {
        let pieces = indices.len().div_ceil(piece);
        let step = ((self.batch / work) as usize / piece).max(self.workers.threads());
        for batch in (0..pieces).step_by(step).map(|first| first..pieces.min(first + step)) {
            self.tracker.begin(stage, self.size * work * (batch.len() * piece) as f64)?;
            let pipeline = &self.pipeline;
            let residues = &self.residues;
            let seed = self.seed;
            let finished = self.workers.map(batch, |workspace, number| {
                let first = indices.start + number as usize * piece;
                let mut sum = start();
                let mut spent = Spent::default();
                for index in first..indices.end.min(first + piece) {
                    let rng = stream(seed, purpose, index as u64);
                    add(
                        &mut sum,
                        &mut Draw {
                            workspace,
                            pipeline,
                            index,
                            rng,
                            nuisance: Nuisance::default(),
                            residues,
                            spent: &mut spent,
                        },
                    )?;
                }
                Ok((sum, spent))
            });
            let (sums, spent): (Vec<T>, Vec<Spent>) = finished.into_iter().collect::<Result<_, Runaway>>()?;
            for spent in spent {
                self.spent.draws += spent.draws;
                self.spent.redraws += spent.redraws;
                self.spent.alignments += spent.alignments;
            }
            consume(sums);
        }
        Ok(())
    }
}

struct Job<'s> {
    stage: &'s str,
    purpose: Purpose,
    indices: Range<usize>,
    piece: usize,
    /// Of one index.
    work: f64,
}
