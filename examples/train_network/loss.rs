//! What training minimises: cross-entropy on the six models, and a loss on each parameter's centre and spread.

use crate::corpus::Example;
use indelscope::infer::network::{LEAST_SPREAD, Output, by_family};
use indelscope::model::Model;
use indelscope::numeric::{argmax, softmax};

/// Of one parameter, where that of the models is 1.
const PARAMETER_WEIGHT: f32 = 0.12;
/// The outputs for the other five models learn at this share of the true model's rate. That keeps them sensible on
/// data that their own model never makes.
const OTHER_MODELS: f32 = 0.01;

fn probabilities(outputs: &[f32]) -> [f64; Model::COUNT] {
    softmax(std::array::from_fn(|model| outputs[model].into()))
}

/// Replaces the outputs by the gradient of the loss, times `scale`.
///
/// A parameter costs `ln s + √(1 + z²)`, with `z = (truth - centre) / s`: the log likelihood of a law with exponential
/// tails, so that a rare wild error does not rule the rest.
pub fn differentiate(outputs: &mut [f32], example: &Example, scale: f32) {
    let guessed = probabilities(outputs);
    for (model, truth) in example.models.iter().enumerate() {
        outputs[model] = scale * (guessed[model] as f32 - truth);
        let weight = scale * PARAMETER_WEIGHT * if model == example.model.index() { 1.0 } else { OTHER_MODELS };
        for (k, truth) in example.parameters.iter().enumerate() {
            let Output { centre, log_spread } = Output::of(model, k);
            let excess = libm::expf(outputs[log_spread].min(3.0));
            let spread = LEAST_SPREAD + excess;
            let z = (truth - outputs[centre]) / spread;
            let pull = z / (1.0 + z * z).sqrt();
            // The exact gradient has 1 / s for the root here, under which the surest guesses would take all the learning.
            outputs[centre] = -weight * pull / spread.sqrt();
            outputs[log_spread] = weight * (1.0 - pull * z).max(-6.0) * excess / spread;
        }
    }
}

#[derive(Default)]
pub struct Score {
    weight: f64,
    log_loss: f64,
    right: f64,
    rate_error: f64,
}

impl Score {
    pub fn add(&mut self, outputs: &[f32], example: &Example) {
        let guess = by_family(&probabilities(outputs));
        let truth = by_family(&example.models.map(f64::from));
        let weight = f64::from(example.weight);
        self.weight += weight;
        self.log_loss -= weight * guess.iter().zip(truth).map(|(p, y)| y * libm::log(p + 1e-12)).sum::<f64>();
        self.right += weight * truth[argmax(&guess)];
        let rate = outputs[Output::of(example.model.index(), 1).centre];
        self.rate_error += weight * f64::from((rate - example.parameters[1]).abs());
    }
}

impl std::fmt::Display for Score {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let [loss, right, error] = [self.log_loss, self.right, self.rate_error].map(|sum| sum / self.weight);
        write!(f, "log loss {loss:.4}, family right {right:.3}, error of the log rate {error:.3}")
    }
}
