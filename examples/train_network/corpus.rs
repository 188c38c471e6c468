//! Simulations from the priors, over the range of trees, lengths and residues that users bring.

use indelscope::alphabet::Alphabet;
use indelscope::infer::frames::{Frames, PARAMETERS, log_parameters};
use indelscope::infer::soft_labels::model_probabilities;
use indelscope::model::shape_grid::PUBLISHED;
use indelscope::model::{Faults, Model, Prior, Substitution, Unevenness};
use indelscope::pipeline::{Pipeline, Trimming, Workspace};
use indelscope::random::{Purpose, Rng, log_uniform, stream, uniform};
use indelscope::simulate::Residues;
use indelscope::summary::features::Features;
use indelscope::tree::Tree;
use rand::RngExt;
use rayon::prelude::*;

const SEED: u64 = 20_240_043;

/// Most draws from the priors have hardly an event, and teach little. So below this many only some are kept, and those
/// count for the rest.
const MANY_EVENTS: f64 = 30.0;

/// Genes are cheap to simulate and hard to classify, so most examples are theirs. Large alignments are easy to classify,
/// but a run cannot afford to calibrate on their like, so the network must know how sure it may be of them.
#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    Gene,
    Large,
}

impl Scale {
    /// Draws with more are slow to learn from. A run reads an alignment that has more in parts.
    fn most_events(self) -> usize {
        match self {
            Self::Gene => 2_500,
            Self::Large => 4_000,
        }
    }

    /// Taxa and root length.
    fn size(self, rng: &mut Rng) -> (usize, u32) {
        loop {
            let (taxa, length, chance) = match self {
                Self::Gene => {
                    let taxa = log_uniform([3.0, 200.0], rng);
                    let length = log_uniform([80.0, 10_000.0], rng);
                    // Few genes are huge, and few are tiny.
                    (taxa, length, libm::pow(8_000.0 / (taxa * length), 1.4).min(taxa * length / 2_500.0))
                }
                Self::Large => {
                    let taxa = log_uniform([3.0, 700.0], rng);
                    let length = log_uniform([30_000.0, 1_300_000.0], rng) / taxa;
                    (taxa, length, f64::from((150.0..70_000.0).contains(&length)))
                }
            };
            if rng.random::<f64>() < chance {
                return (taxa as usize, length as u32);
            }
        }
    }

    /// Dense sampling makes short branches.
    fn mean_branch(self, rng: &mut Rng) -> f64 {
        let (share_of_long, long, short) = match self {
            Self::Gene => (0.7, [0.04, 0.3], [0.0005, 0.1]),
            Self::Large => (0.6, [0.01, 0.25], [0.000_05, 0.02]),
        };
        log_uniform(if rng.random_bool(share_of_long) { long } else { short }, rng)
    }

    /// On one tree.
    fn draws(self, residues: usize) -> usize {
        match self {
            Self::Gene if residues > 30_000 => 16,
            Self::Gene => 64,
            Self::Large => (400_000 / residues).clamp(2, 4),
        }
    }
}

pub struct Example {
    pub features: Features,
    /// The true one, and the probability of each given the true events.
    pub model: Model,
    pub models: [f32; Model::COUNT],
    pub parameters: [f32; PARAMETERS],
    pub weight: f32,
}

pub fn simulate(scale: Scale, settings: std::ops::Range<u64>) -> Vec<Example> {
    let settings: Vec<u64> = settings.collect();
    settings
        .par_iter()
        .with_max_len(1)
        .flat_map_iter(|&index| setting(scale, &mut stream(SEED, Purpose::Network, index)))
        .collect()
}

fn random_tree(taxa: usize, mean: f64, rng: &mut Rng) -> Tree {
    // Real trees range from even branches to very uneven ones, and often have their longest at the tips.
    let unevenness = log_uniform([0.4, 1.3], rng);
    let tip_factor = log_uniform([0.8, 4.0], rng);
    let tree = Tree::random(taxa, 1.0, rng)
        .with_lengths(|node| libm::pow(node.branch_length, unevenness) * if node.is_tip() { tip_factor } else { 1.0 });
    tree.scaled(mean * (tree.nodes().len() - 1) as f64 / tree.length())
}

fn random_substitution(rng: &mut Rng) -> Substitution {
    let mut model = Substitution::typical(if rng.random_bool(0.5) { Alphabet::Dna } else { Alphabet::Protein });
    model.gamma_shape = log_uniform([0.3, 5.0], rng);
    model.scale = if rng.random_bool(0.15) { log_uniform([0.5, 2.0], rng) } else { 1.0 };
    model.kappa = model.kappa.map(|_| log_uniform([1.2, 6.0], rng));
    model.frequencies.iter_mut().for_each(|frequency| *frequency *= log_uniform([0.6, 1.6], rng));
    let total: f64 = model.frequencies.iter().sum();
    model.frequencies.iter_mut().for_each(|frequency| *frequency /= total);
    model
}

fn random_trimming(taxa: usize, rng: &mut Rng) -> Option<Trimming> {
    match rng.random_range(0..20) {
        0 => Some(Trimming::Sparse { fewest: ((uniform([0.05, 0.75], rng) * taxa as f64) as usize).max(2) }),
        1 => Some(Trimming::Projected { row: rng.random_range(0..taxa) }),
        _ => None,
    }
}

/// Rates too low to make one event are left out: they would be most of the draws, and all look alike. A run may widen
/// its prior to rates of 1, but only close relatives can still be aligned at such rates.
fn random_prior(tree: &Tree, length: u32, rng: &mut Rng) -> Prior {
    let mut prior = Prior::published(length, length);
    prior.log_total_rate[0] = libm::log10(1.0 / (f64::from(length) * tree.length())).clamp(-4.0, -2.5);
    if rng.random_bool(0.3) {
        prior.log_total_rate[1] = libm::log10((0.03 / tree.mean_branch()).clamp(0.15, 1.0));
    }
    prior
}

fn setting(scale: Scale, rng: &mut Rng) -> Vec<Example> {
    let (taxa, length) = scale.size(rng);
    let tree = random_tree(taxa, scale.mean_branch(rng), rng);
    let substitution = random_substitution(rng);
    let mut pipeline = Pipeline::new(&tree, substitution.alphabet, rng.random_bool(0.94));
    pipeline.trimming = random_trimming(taxa, rng);
    let residues = Residues::new(&substitution, &tree);
    let prior = random_prior(&tree, length, rng);
    let mut workspace = Workspace::new(&tree);
    let mut examples = Vec::new();
    for _ in 0..scale.draws(taxa * length as usize) {
        let model = Model::draw(rng);
        let rates = Unevenness::draw(rng);
        let Ok((truth, _)) = workspace.simulator.draw_uneven(&rates, rng, |rng| prior.draw(model, rng)) else {
            continue;
        };
        let history = workspace.simulator.history();
        let kept = (history.events.len() as f64 / MANY_EVENTS).clamp(0.1, 1.0);
        // A run simulates only lengths like its data's, so sequences that ran away or died out are of no use.
        let is_extreme = history.tip_lengths(&tree).any(|tip| tip > 4 * length || tip < length / 8);
        if is_extreme || history.events.len() > scale.most_events() || !rng.random_bool(kept) {
            continue;
        }
        let models = model_probabilities(&PUBLISHED, &tree, history, model.variant, &truth).map(|p| p as f32);
        let faults = Faults::draw(substitution.alphabet, rng);
        let observation = pipeline.observe(&workspace.faulty_alignment(&pipeline, &residues, &faults, rng));
        let features = pipeline.features(&observation);
        let parameters = Frames::of(&observation, tree.length()).measure(&log_parameters(&PUBLISHED, &truth));
        // Any weight that depends on the features alone leaves the answer unbiased. This one damps the many draws
        // with hardly a gap, which would otherwise drown the rest.
        let weight = ((features.events.len() + 1) as f64 / MANY_EVENTS).min(1.0) / kept;
        examples.push(Example {
            features,
            model,
            models,
            parameters: parameters.map(|x| x as f32),
            weight: weight as f32,
        });
    }
    examples
}
