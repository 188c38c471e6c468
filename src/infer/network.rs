//! A small network that condenses an alignment's features into a first guess at its model and parameters.
//!
//! Two layers read each event on its own, and their outputs are summed, so that any number of events can be weighed
//! (Zaheer et al. 2017). Three more read that sum with the features of the whole alignment.
//!
//! It was trained once, by `examples/train_network`, on realigned simulations over thousands of random trees. Its
//! guess is never reported: each run calibrates it on simulations along the user's own tree. So a poor guess costs
//! sharpness but not honesty, and what a run has left to learn is so little that seeds agree.

use super::frames::PARAMETERS;
use crate::model::Model;
use crate::numeric::softmax;
use crate::pipeline::Pipeline;
use crate::processor::with_avx2;
use crate::summary::event_features;
use crate::summary::features::{self, Features};
use half::f16;
use sha2::{Digest, Sha256};
use std::sync::LazyLock;

/// What the second layer makes of each event.
pub const POOLED: usize = 32;
/// Weighted sums of those. They grow with the number of events as evidence does, where the mean does not.
pub const CONTRASTS: usize = 16;
/// A logit for each model; then for each model, a centre for each parameter; then as many log spreads.
pub const OUTPUTS: usize = Model::COUNT * (1 + 2 * PARAMETERS);

/// Each layer's inputs and outputs: two for an event, one for the contrasts, three for the whole.
pub const SHAPES: [(usize, usize); 6] = [
    (event_features::COUNT, 48),
    (48, POOLED),
    (POOLED, CONTRASTS),
    (features::COUNT + POOLED + CONTRASTS, 160),
    (160, 80),
    (80, OUTPUTS),
];

/// Added to the number of events before their mean is taken, so that there need be none.
pub const PHANTOM_EVENTS: f32 = 2.0;
/// The contrasts read the sum in units of so many events, which keeps their weights as large as the others.
pub const EVENTS_PER_UNIT: f32 = 16.0;
/// No guess is surer than this, in the units of its frame.
pub const LEAST_SPREAD: f32 = 0.02;

/// The biases, and then the weights input by input.
struct Layer(Vec<f32>);

static LAYERS: LazyLock<[Layer; 6]> = LazyLock::new(|| {
    let weights = decode(include_bytes!("network.bin"));
    let mut weights = weights.expect("network.bin is not of these features: train the network again").into_iter();
    SHAPES.map(|(inputs, outputs)| Layer(weights.by_ref().take((inputs + 1) * outputs).collect()))
});

/// The SHA-256 of the layers' shapes, the features' names in order, and the weights that were trained on them.
fn seal(weights: &[u8]) -> [u8; 32] {
    let design = format!("{SHAPES:?}\n{}", Pipeline::feature_names().join("\n"));
    Sha256::new().chain_update(design).chain_update(weights).finalize().into()
}

/// The contents of `network.bin`: the seal, then each layer as little-endian 16-bit floats. Finer ones
/// would only make the page's download larger.
pub fn encode(weights: &[f32]) -> Vec<u8> {
    let bytes: Vec<u8> = weights.iter().flat_map(|&weight| f16::from_f32(weight).to_le_bytes()).collect();
    [&seal(&bytes)[..], &bytes].concat()
}

fn decode(file: &[u8]) -> Option<Vec<f32>> {
    let (sealed, weights) = file.split_first_chunk()?;
    (*sealed == seal(weights))
        .then(|| weights.as_chunks().0.iter().map(|&bytes| f16::from_le_bytes(bytes).to_f32()).collect())
}

/// A smooth rectifier that needs only a square root, which every machine rounds alike.
#[inline(always)]
pub fn activation(x: f32) -> f32 {
    0.5 * (x + (1.0 + x * x).sqrt())
}

impl Layer {
    /// Input by input, so that vector width cannot change the order of the additions.
    #[inline(always)]
    fn sums<const WIDTH: usize>(&self, inputs: &[f32]) -> [f32; WIDTH] {
        let (rows, _) = self.0.as_chunks::<WIDTH>();
        let mut sums = rows[0];
        for (input, row) in inputs.iter().zip(&rows[1..]) {
            for (sum, weight) in sums.iter_mut().zip(row) {
                *sum += input * weight;
            }
        }
        sums
    }

    #[inline(always)]
    fn activations<const WIDTH: usize>(&self, inputs: &[f32]) -> [f32; WIDTH] {
        let mut values = self.sums::<WIDTH>(inputs);
        for value in &mut values {
            *value = activation(*value);
        }
        values
    }
}

/// The input of the last three layers: the features of the whole, and what the first three make of the events.
pub fn pool(features: &Features) -> Vec<f32> {
    let [first, second, contrasts, ..] = &*LAYERS;
    let mut sums = [0.0; POOLED];
    with_avx2(
        #[inline(always)]
        || {
            for event in &features.events {
                let read = second.activations::<POOLED>(&first.activations::<{ SHAPES[0].1 }>(event));
                sums.iter_mut().zip(read).for_each(|(sum, value)| *sum += value);
            }
        },
    );
    let means = sums.map(|sum| sum / (features.events.len() as f32 + PHANTOM_EVENTS));
    let contrasts = contrasts.sums::<CONTRASTS>(&sums.map(|sum| sum / EVENTS_PER_UNIT)).map(libm::asinhf);
    [&features.whole[..], &means, &contrasts].concat()
}

/// The parameters under one model, each in the units of its frame.
#[derive(Clone, Copy, Debug)]
pub struct Belief {
    pub centres: [f64; PARAMETERS],
    pub spreads: [f64; PARAMETERS],
}

#[derive(Clone, Debug)]
pub struct Guess([f32; OUTPUTS]);

impl Guess {
    /// From what [`pool`] gives.
    pub fn new(pooled: &[f32]) -> Self {
        let [.., first, second, last] = &*LAYERS;
        with_avx2(
            #[inline(always)]
            || Self(last.sums(&second.activations::<{ SHAPES[4].1 }>(&first.activations::<{ SHAPES[3].1 }>(pooled)))),
        )
    }

    /// In the order of [`Model::at`].
    pub fn models(&self) -> [f64; Model::COUNT] {
        softmax(std::array::from_fn(|model| self.0[model].into()))
    }

    pub fn given(&self, model: Model) -> Belief {
        let output = |k: usize| Output::of(model.index(), k);
        Belief {
            centres: std::array::from_fn(|k| self.0[output(k).centre].into()),
            spreads: std::array::from_fn(|k| (LEAST_SPREAD + libm::expf(self.0[output(k).log_spread].min(3.0))).into()),
        }
    }
}

/// Where one parameter of one model stands among the outputs.
pub struct Output {
    pub centre: usize,
    pub log_spread: usize,
}

impl Output {
    pub fn of(model: usize, parameter: usize) -> Self {
        let centre = Model::COUNT + model * PARAMETERS + parameter;
        Self { centre, log_spread: centre + Model::COUNT * PARAMETERS }
    }
}

/// Sums the six models' probabilities by family.
pub fn by_family(models: &[f64; Model::COUNT]) -> [f64; 3] {
    std::array::from_fn(|family| models[2 * family] + models[2 * family + 1])
}

/// Sums the six models' probabilities by variant.
pub(crate) fn by_variant(models: &[f64; Model::COUNT]) -> [f64; 2] {
    std::array::from_fn(|variant| models.iter().skip(variant).step_by(2).sum())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_weights_have_the_networks_shape() {
        assert_eq!(
            LAYERS.each_ref().map(|layer| layer.0.len()),
            SHAPES.map(|(inputs, outputs)| (inputs + 1) * outputs)
        );
        assert_eq!(Pipeline::feature_names().len(), features::COUNT + event_features::COUNT);
    }

    #[test]
    fn weights_that_changed_places_are_refused() {
        let mut file = encode(&[1.0, 2.0]);
        assert_eq!(decode(&file), Some(vec![1.0, 2.0]));
        file[32..].rotate_left(2);
        assert_eq!(decode(&file), None);
    }
}
