//! Simulations from the priors, over the range of trees, lengths and residues that users bring.

use indelscope::alphabet::Alphabet;
use indelscope::infer::network::{log_parameters, origins_and_units};
use indelscope::infer::soft_labels::model_probabilities;
use indelscope::model::shape_grid::PUBLISHED;
use indelscope::model::{Model, Prior, Substitution};
use indelscope::pipeline::{Observation, Pipeline, Workspace};
use indelscope::random::{Purpose, Rng, stream};
use indelscope::simulate::Residues;
use indelscope::tree::Tree;
use rand::RngExt;
use rayon::prelude::*;

const SEED: u64 = 20_240_043;

/// Draws with fewer events than this teach little, so only some are kept, and those count for the rest.
const FEW_EVENTS: usize = 10;
const SHARE_KEPT: f64 = 0.2;

pub struct Example {
    pub features: Vec<f32>,
    pub models: [f32; Model::COUNT],
    pub parameters: [f32; 5],
    pub weight: f32,
}

pub fn simulate(settings: std::ops::Range<u64>) -> Vec<Example> {
    let settings: Vec<u64> = settings.collect();
    settings
        .par_iter()
        .with_max_len(1)
        .flat_map_iter(|&index| setting(&mut stream(SEED, Purpose::Network, index)))
        .collect()
}

fn log_uniform(low: f64, high: f64, rng: &mut Rng) -> f64 {
    low * libm::pow(high / low, rng.random())
}

/// Taxa and root length. Large inputs are costly to simulate and easy to classify, so they are rarer.
fn size(rng: &mut Rng) -> (usize, u32) {
    loop {
        let taxa = log_uniform(3.0, 200.0, rng);
        let length = log_uniform(80.0, 10_000.0, rng);
        if rng.random::<f64>() < libm::pow(4_000.0 / (taxa * length), 1.1) {
            return (taxa as usize, length as u32);
        }
    }
}

fn random_tree(taxa: usize, rng: &mut Rng) -> Tree {
    let mean = if rng.random_bool(0.7) { log_uniform(0.05, 0.3, rng) } else { log_uniform(0.004, 0.1, rng) };
    // Real trees range from even branches to very uneven ones, and often have their longest at the tips.
    let unevenness = log_uniform(0.4, 1.3, rng);
    let tip_factor = log_uniform(0.8, 4.0, rng);
    let tree = Tree::random(taxa, 1.0, rng)
        .with_lengths(|node| libm::pow(node.branch_length, unevenness) * if node.is_tip() { tip_factor } else { 1.0 });
    tree.scaled(mean * (tree.nodes().len() - 1) as f64 / tree.length())
}

fn random_substitution(rng: &mut Rng) -> Substitution {
    let mut model = Substitution::typical(if rng.random_bool(0.55) { Alphabet::Dna } else { Alphabet::Protein });
    model.gamma_shape = log_uniform(0.4, 8.0, rng);
    model.scale = if rng.random_bool(0.15) { log_uniform(0.5, 2.0, rng) } else { 1.0 };
    model.kappa = model.kappa.map(|_| log_uniform(1.2, 6.0, rng));
    model.frequencies.iter_mut().for_each(|frequency| *frequency *= log_uniform(0.6, 1.6, rng));
    let total: f64 = model.frequencies.iter().sum();
    model.frequencies.iter_mut().for_each(|frequency| *frequency /= total);
    model
}

fn setting(rng: &mut Rng) -> Vec<Example> {
    let (taxa, length) = size(rng);
    let tree = random_tree(taxa, rng);
    let substitution = random_substitution(rng);
    let pipeline = Pipeline { tree: &tree, alphabet: substitution.alphabet, realign: rng.random_bool(0.9) };
    let residues = Residues::new(&substitution, &tree);
    let prior = Prior::published(length, length);
    let mut workspace = Workspace::new(&tree);
    let mut examples = Vec::new();
    for _ in 0..if taxa * length as usize > 30_000 { 20 } else { 80 } {
        let model = Model::draw(rng);
        let Ok((truth, _)) = workspace.simulator.draw(rng, |rng| prior.draw(model, rng)) else { continue };
        let few = workspace.simulator.history().events.len() < FEW_EVENTS;
        // A run simulates only lengths like its data's, so sequences that ran away are of no use.
        let overgrown = workspace.simulator.history().tip_lengths(&tree).any(|tip| tip > 4 * length);
        if overgrown || (few && !rng.random_bool(SHARE_KEPT)) {
            continue;
        }
        let models = model_probabilities(&PUBLISHED, &tree, workspace.simulator.history(), model.variant, &truth)
            .map(|p| p as f32);
        let Observation { summary, features } = pipeline.observe(&workspace.alignment(&pipeline, &residues, rng));
        let values = log_parameters(&PUBLISHED, &truth);
        let frames = origins_and_units(summary.mean_length, tree.length());
        let parameters = std::array::from_fn(|k| ((values[k] - frames[k].0) / frames[k].1) as f32);
        // Any weight that depends on the features alone leaves the answer unbiased. This one damps the many draws
        // with hardly a gap, which would otherwise drown the rest.
        let gaps: u32 = summary.gap_classes.iter().sum();
        let weight = (f64::from(gaps + 1) / 20.0).min(1.0) / if few { SHARE_KEPT } else { 1.0 };
        examples.push(Example { features, models, parameters, weight: weight as f32 });
    }
    examples
}
