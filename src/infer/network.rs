//! A small network that condenses an alignment's features into a first guess at its model and parameters.
//!
//! It was trained once, by `examples/train_network`, on realigned simulations over thousands of random trees. Its
//! guess is never reported: each run calibrates it on simulations along the user's own tree. So a poor guess costs
//! sharpness but not honesty, and what a run has left to learn is so little that seeds agree.

use crate::model::shape_grid::ShapeGrids;
use crate::model::{Model, Parameters};
use crate::numeric::softmax;
use crate::summary::features;
use libm::log;
use sha2::{Digest, Sha256};
use std::sync::LazyLock;

/// The logarithms of root length, insertion rate, deletion rate, mean insertion length and mean deletion length.
pub(crate) type LogParameters = [f64; 5];

pub fn log_parameters(grids: &ShapeGrids, parameters: &Parameters) -> LogParameters {
    let &Parameters { root_length, insertion_rate, deletion_rate, .. } = parameters;
    let [insertion_length, deletion_length] =
        [parameters.insertion_law(), parameters.deletion_law()].map(|law| grids.log_mean(law));
    [log(root_length.into()), log(insertion_rate), log(deletion_rate), insertion_length, deletion_length]
}

/// The network predicts each log parameter as `(value - origin) / unit`, which is free of the data's size: the
/// root relative to the tips, and rates as expected numbers of events. The constants are about the mean and deviation
/// of each under the priors, so that all five outputs are of one size.
pub fn origins_and_units(mean_length: f64, tree_length: f64) -> [(f64, f64); 5] {
    let rate = (3.0 - log(mean_length * tree_length), 1.0);
    [(log(mean_length), 0.15), rate, rate, (1.7, 0.8), (1.7, 0.8)]
}

/// From the features to six model logits and five parameters.
pub const WIDTHS: [usize; 4] = [features::COUNT, 128, 64, Model::COUNT + 5];

static WEIGHTS: LazyLock<Vec<f32>> = LazyLock::new(|| {
    decode(include_bytes!("network.bin")).expect("network.bin is not of these features: train the network again")
});

/// The SHA-256 of the features' names in order, and of the weights that were trained on them.
fn seal(weights: &[u8]) -> [u8; 32] {
    Sha256::new().chain_update(features::names().join("\n")).chain_update(weights).finalize().into()
}

/// The contents of `network.bin`: the seal; then, for each layer, the biases and the weights input by input, as
/// little-endian 32-bit floats.
pub fn encode(weights: &[f32]) -> Vec<u8> {
    let bytes: Vec<u8> = weights.iter().flat_map(|weight| weight.to_le_bytes()).collect();
    [&seal(&bytes)[..], &bytes].concat()
}

fn decode(file: &[u8]) -> Option<Vec<f32>> {
    let (sealed, weights) = file.split_first_chunk()?;
    (*sealed == seal(weights)).then(|| weights.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect())
}

/// A smooth rectifier that needs only a square root, which every machine rounds alike.
pub fn activation(x: f32) -> f32 {
    0.5 * (x + (1.0 + x * x).sqrt())
}

#[derive(Clone, Copy, Debug)]
pub struct Guess {
    /// In the order of [`Model::at`].
    pub models: [f64; Model::COUNT],
    pub parameters: LogParameters,
}

impl Guess {
    pub fn new(features: &[f32], mean_length: f64, tree_length: f64) -> Self {
        let mut values = features.to_vec();
        let mut weights = &WEIGHTS[..];
        for (layer, &width) in WIDTHS[1..].iter().enumerate() {
            let mut sums = weights[..width].to_vec();
            // Input by input, so that vector width cannot change the order of the additions.
            for (&value, row) in values.iter().zip(weights[width..].chunks_exact(width)) {
                let value = if layer > 0 { activation(value) } else { value };
                sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += value * weight);
            }
            weights = &weights[(values.len() + 1) * width..];
            values = sums;
        }
        let frames = origins_and_units(mean_length, tree_length);
        Self {
            models: softmax(std::array::from_fn(|model| values[model].into())),
            parameters: std::array::from_fn(|k| frames[k].0 + frames[k].1 * f64::from(values[Model::COUNT + k])),
        }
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
        assert_eq!(WEIGHTS.len(), WIDTHS.windows(2).map(|pair| (pair[0] + 1) * pair[1]).sum::<usize>());
        assert_eq!(features::names().len(), features::COUNT);
    }

    #[test]
    fn weights_that_changed_places_are_refused() {
        let mut file = encode(&[1.0, 2.0]);
        assert_eq!(decode(&file), Some(vec![1.0, 2.0]));
        file[32..].rotate_left(4);
        assert_eq!(decode(&file), None);
    }
}
