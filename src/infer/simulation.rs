//! What a run keeps of the data and of each simulation.

use super::frames::{Frames, LogParameters};
use super::network::{Guess, pool};
use super::opinion::Opinion;
use crate::model::{Model, Nuisance};
use crate::numeric::{ratio, square};
use crate::pipeline::{Observation, Pipeline, Reason};
use crate::summary::Summary;
use crate::tree::Tree;

/// An alignment in the numbers that inference uses.
pub(super) struct Seen {
    pub summary: Summary,
    pub indels: usize,
    pub roughness: Roughness,
    /// The network's input, and its output.
    pub pooled: Vec<f32>,
    pub opinion: Opinion,
}

/// Measures of the nuisance: how far indels crowd, how ragged the ends are, and how many stretches are bad.
#[derive(Clone, Copy)]
pub(super) struct Roughness {
    pub busiest_fifth: f64,
    pub crowding: f64,
    pub share_at_ends: f64,
    pub inner_faults: f64,
}

impl Seen {
    pub(super) fn new(pipeline: &Pipeline, observation: &Observation) -> Self {
        let tree = pipeline.tree;
        let pooled = pool(&pipeline.features(observation));
        let length = observation.summary.mean_length.max(1.0);
        let frames = Frames::of(observation, tree.length());
        let least_root_spread = doubt_at_root(tree, observation) / length;
        Self {
            summary: observation.summary.clone(),
            indels: observation.events.len(),
            roughness: Roughness {
                busiest_fifth: observation.spread.busiest_fifth,
                crowding: observation.spread.score,
                share_at_ends: observation.share_aside(&[Reason::MissingEnd, Reason::UnrelatedEnd]),
                inner_faults: observation.inner_faults() as f64,
            },
            opinion: Opinion::new(&Guess::new(&pooled), &frames, least_root_spread, length * tree.length()),
            pooled,
        }
    }
}

/// An event on a branch at the root may be its opposite on the other branch, which moves the root by its length. Many
/// such events add up to a bell, which the network's centre and spread describe. One or two make separate peaks, and
/// the network may settle on one. So then this gives a spread, in residues, that reaches the others.
fn doubt_at_root(tree: &Tree, observation: &Observation) -> f64 {
    const FEW: usize = 3;
    /// Of the law that the network's spreads belong to, in spreads.
    const DEVIATION: f64 = 1.64;
    let branches: Vec<f64> =
        tree.nodes()[1..].iter().filter(|node| node.parent == 0).map(|node| node.branch_length).collect();
    let events: Vec<_> = observation.events.iter().filter(|event| tree.nodes()[event.node].parent == 0).collect();
    if branches.len() > 2 || events.len() > FEW {
        return 0.0;
    }
    let on_other_branch = |node: usize| 1.0 - ratio(tree.nodes()[node].branch_length, branches.iter().sum());
    events.iter().map(|event| on_other_branch(event.node) * square(event.length.into())).sum::<f64>().sqrt() / DEVIATION
}

/// With the truth behind it.
pub(super) struct Simulation {
    pub seen: Seen,
    pub model: Model,
    pub parameters: LogParameters,
    pub nuisance: Nuisance,
    pub soft_labels: [f64; Model::COUNT],
}
