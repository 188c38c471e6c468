//! Runs simulations on all threads, each thread keeping its own buffers.

use super::Pipeline;
use crate::align::Aligner;
use crate::alignment::Rows;
use crate::model::Faults;
use crate::random::Rng;
use crate::simulate::{Residues, Simulator};
use crate::tree::Tree;
use rayon::prelude::*;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

/// One thread's buffers.
pub struct Workspace<'a> {
    pub simulator: Simulator<'a>,
    aligner: Aligner,
}

impl<'a> Workspace<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self { simulator: Simulator::new(tree), aligner: Aligner::default() }
    }

    /// The simulator's last history, given residues and passed through the pipeline.
    pub fn alignment(&mut self, pipeline: &Pipeline, residues: &Residues, rng: &mut Rng) -> Rows {
        self.faulty_alignment(pipeline, residues, &Faults::default(), rng)
    }

    pub fn faulty_alignment(
        &mut self,
        pipeline: &Pipeline,
        residues: &Residues,
        faults: &Faults,
        rng: &mut Rng,
    ) -> Rows {
        let truth = self.simulator.true_alignment(residues, rng);
        let given = pipeline.as_given(truth, faults, &mut self.aligner, rng);
        pipeline.align(given, &mut self.aligner)
    }
}

/// Aligned apart, so that two threads' counters never share a cache line.
#[repr(align(128))]
struct Slot<'a>(Mutex<Workspace<'a>>);

pub struct Workers<'a> {
    slots: Vec<Slot<'a>>,
}

impl<'a> Workers<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self { slots: (0..rayon::current_num_threads()).map(|_| Slot(Mutex::new(Workspace::new(tree)))).collect() }
    }

    pub(crate) fn threads(&self) -> usize {
        self.slots.len()
    }

    /// The results in order of index. `task` must not itself use the thread pool.
    pub fn map<T: Send>(&self, indices: Range<usize>, task: impl Fn(&mut Workspace<'a>, u64) -> T + Sync) -> Vec<T> {
        let own = || {
            let slot = &self.slots[rayon::current_thread_index().unwrap_or(0) % self.slots.len()];
            slot.0.lock().unwrap_or_else(PoisonError::into_inner)
        };
        // Simulations differ a hundredfold in cost, so the pieces must be small for the threads to end together.
        let piece = (indices.len() / (64 * self.threads())).max(1);
        indices.into_par_iter().with_max_len(piece).map_init(own, |workspace, i| task(workspace, i as u64)).collect()
    }
}
