//! What a run keeps of the data and of each simulation.

use super::frames::{Frames, PARAMETERS};
use super::network::{Guess, pool};
use crate::model::{Model, Nuisance};
use crate::pipeline::{Observation, Pipeline, Reason};
use crate::summary::Summary;
use crate::summary::crowding::Spread;
use libm::log;

/// An alignment in the numbers that inference uses.
pub(super) struct Seen {
    pub summary: Summary,
    pub spread: Spread,
    /// Measures of the nuisance: how far indels crowd, how ragged the ends are, and how many stretches are bad.
    pub roughness: [f64; 4],
    /// The network's input, and its output.
    pub pooled: Vec<f32>,
    pub guess: Guess,
    pub frames: Frames,
}

impl Seen {
    pub(super) fn new(pipeline: &Pipeline, observation: &Observation) -> Self {
        let pooled = pool(&pipeline.features(observation));
        Self {
            summary: observation.summary.clone(),
            spread: observation.spread.clone(),
            roughness: [
                observation.spread.busiest_fifth,
                observation.spread.score,
                observation.share_aside(&[Reason::MissingEnd, Reason::UnrelatedEnd]).sqrt(),
                log(observation.inner_faults() as f64 + 1.0),
            ],
            guess: Guess::new(&pooled),
            pooled,
            frames: Frames::of(observation, pipeline.tree.length()),
        }
    }
}

/// With the truth behind it.
pub(super) struct Simulation {
    pub seen: Seen,
    pub model: Model,
    /// In the units of its own frames.
    pub parameters: [f64; PARAMETERS],
    pub nuisance: Nuisance,
    pub soft_labels: [f64; Model::COUNT],
}
