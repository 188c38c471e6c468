//! What a simulation's true events say about the model that made them.
//!
//! Given its events, an alignment tells nothing more about the model. So the probability of each model given the
//! events averages, over simulations with like alignments, to its probability given the alignment. A classifier
//! trained on these probabilities learns the same answer as one trained on the true labels, with less noise.

use crate::model::Kind;
use crate::model::shape_grid::{LengthSample, ShapeGrids};
use crate::model::{Family, Model, Parameters, Variant};
use crate::numeric::softmax;
use crate::simulate::History;
use crate::tree::Tree;

/// The probabilities of the six models given the events and the two rates. The rates settle the variant.
pub fn model_probabilities(
    grids: &ShapeGrids,
    tree: &Tree,
    history: &History,
    variant: Variant,
    truth: &Parameters,
) -> [f64; Model::COUNT] {
    let mut insertions = LengthSample::default();
    let mut deletions = LengthSample::default();
    for event in &history.events {
        if event.kind == Kind::Insertion { &mut insertions } else { &mut deletions }.add(event.drawn_length);
    }
    // Deletions arrive at rate rD·(L + m - 1), so the chance of seeing no more than these holds exp(-rD·m·t).
    let living = tree.nodes().iter().filter(|node| history.lengths[node.parent as usize] > 0);
    let hazard =
        truth.deletion_rate * history.landscape.at_left_edge() * living.map(|node| node.branch_length).sum::<f64>();
    let families = softmax(Family::ALL.map(|family| match variant {
        Variant::Sim => grids.log_evidence(&insertions.joined(&deletions), family, hazard),
        Variant::Rim => grids.log_evidence(&insertions, family, 0.0) + grids.log_evidence(&deletions, family, hazard),
    }));
    std::array::from_fn(Model::at)
        .map(|model| if model.variant == variant { families[model.family as usize] } else { 0.0 })
}
