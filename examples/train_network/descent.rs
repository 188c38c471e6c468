//! Fits the network by AdamW: cross-entropy on the six models, plus a Huber loss on the five parameters.

use crate::corpus::Example;
use indelscope::infer::network::{WIDTHS, activation, by_family};
use indelscope::model::Model;
use indelscope::numeric::{argmax, softmax};
use indelscope::random::{Purpose, stream};
use ndarray::{Array1, Array2, Axis, Zip, s};
use rand::RngExt;
use rand::seq::SliceRandom;

const EPOCHS: usize = 24;
const BATCH: usize = 256;
const LEARNING_RATE: f32 = 0.004;
const DECAY: f32 = 0.06;
const PARAMETER_LOSS: f32 = 0.5;

/// Row 0 holds the biases. Adam's two running moments have the same shape.
struct Layer {
    weights: Array2<f32>,
    moments: [Array2<f32>; 2],
}

struct Network {
    layers: Vec<Layer>,
    centres: Array1<f32>,
    spreads: Array1<f32>,
}

fn feature_rows<'a>(examples: impl ExactSizeIterator<Item = &'a Example>) -> Array2<f32> {
    let shape = (examples.len(), WIDTHS[0]);
    Array2::from_shape_vec(shape, examples.flat_map(|example| &example.features).copied().collect())
        .expect("whole rows")
}

/// Returns the weights in the order that the library reads them.
pub fn train(training: &[Example], held_out: &[Example]) -> Vec<f32> {
    let mut rng = stream(0, Purpose::Network, 0);
    let sample = feature_rows(training.iter().step_by(7));
    let layer = |pair: &[usize]| {
        let shape = (pair[0] + 1, pair[1]);
        let reach = (2.0 / pair[0] as f32).sqrt();
        let weights = Array2::from_shape_simple_fn(shape, || rng.random_range(-reach..reach));
        Layer { weights, moments: [Array2::zeros(shape), Array2::zeros(shape)] }
    };
    let mut network = Network {
        layers: WIDTHS.windows(2).map(layer).collect(),
        centres: sample.mean_axis(Axis(0)).expect("some examples"),
        spreads: sample.std_axis(Axis(0), 0.0) + 1e-3,
    };
    let mut order: Vec<&Example> = training.iter().collect();
    let steps = (EPOCHS * (order.len() / BATCH)) as f32;
    let mut step = 0.0f32;
    for epoch in 1..=EPOCHS {
        order.shuffle(&mut rng);
        for batch in order.chunks_exact(BATCH) {
            step += 1.0;
            network.learn(batch, LEARNING_RATE * (step / 500.0).min(1.0 - step / steps));
        }
        eprintln!(
            "epoch {epoch}: training {}; held out {}",
            network.score(&training[..held_out.len()]),
            network.score(held_out)
        );
    }
    // Fold the standardisation of the features into the first layer.
    let (mut biases, mut weights) = network.layers[0].weights.multi_slice_mut((s![0, ..], s![1.., ..]));
    weights /= &network.spreads.view().insert_axis(Axis(1));
    biases -= &network.centres.dot(&weights);
    network.layers.iter().flat_map(|layer| layer.weights.iter().copied()).collect()
}

impl Network {
    /// Each layer's input, then the output.
    fn forward(&self, batch: &[&Example]) -> Vec<Array2<f32>> {
        let mut values = vec![(feature_rows(batch.iter().copied()) - &self.centres) / &self.spreads];
        for (k, layer) in self.layers.iter().enumerate() {
            let sums = values[k].dot(&layer.weights.slice(s![1.., ..])) + layer.weights.row(0);
            values.push(if k + 1 < self.layers.len() { sums.mapv_into(activation) } else { sums });
        }
        values
    }

    fn gradients(&self, batch: &[&Example]) -> Vec<Array2<f32>> {
        let mut values = self.forward(batch);
        let mut error = values.pop().expect("an output");
        for (mut row, example) in error.rows_mut().into_iter().zip(batch) {
            let models = probabilities(|model| row[model]);
            let scale = example.weight / BATCH as f32;
            for (model, truth) in example.models.iter().enumerate() {
                row[model] = scale * (models[model] as f32 - truth);
            }
            for (k, truth) in (Model::COUNT..).zip(example.parameters) {
                row[k] = scale * PARAMETER_LOSS * (row[k] - truth).clamp(-2.0, 2.0);
            }
        }
        let mut gradients = Vec::new();
        for (k, (layer, input)) in self.layers.iter().zip(values).enumerate().rev() {
            let mut gradient = Array2::zeros(layer.weights.dim());
            gradient.row_mut(0).assign(&error.sum_axis(Axis(0)));
            gradient.slice_mut(s![1.., ..]).assign(&input.t().dot(&error));
            gradients.insert(0, gradient);
            if k > 0 {
                // The activation's slope, in terms of its value h, is 4h² / (4h² + 1).
                error = error.dot(&layer.weights.slice(s![1.., ..]).t()) * input.mapv(|h| h * h / (h * h + 0.25));
            }
        }
        gradients
    }

    fn learn(&mut self, batch: &[&Example], rate: f32) {
        let (first, second) = batch.split_at(BATCH / 2);
        let (first, second) = rayon::join(|| self.gradients(first), || self.gradients(second));
        for ((layer, first), second) in self.layers.iter_mut().zip(first).zip(second) {
            let [mean, square] = &mut layer.moments;
            Zip::from(&mut layer.weights).and(mean).and(square).and(&(first + second)).for_each(|w, m, v, &g| {
                *m += 0.1 * (g - *m);
                *v += 0.01 * (g * g - *v);
                *w -= rate * (*m / (v.sqrt() + 1e-8) + DECAY * *w);
            });
        }
    }

    fn score(&self, examples: &[Example]) -> String {
        let output = self.forward(&examples.iter().collect::<Vec<_>>()).pop().expect("an output");
        let mut loss = 0.0;
        let mut right = 0.0;
        let mut total = 0.0;
        for (row, example) in output.rows().into_iter().zip(examples) {
            let guess = by_family(&probabilities(|model| row[model]));
            let truth = by_family(&example.models.map(f64::from));
            let weight = f64::from(example.weight);
            loss -= weight * guess.iter().zip(truth).map(|(p, y)| y * libm::log(p + 1e-12)).sum::<f64>();
            right += weight * truth[argmax(&guess)];
            total += weight;
        }
        format!("log loss {:.4}, family right {:.3}", loss / total, right / total)
    }
}

fn probabilities(logit: impl Fn(usize) -> f32) -> [f64; Model::COUNT] {
    softmax(std::array::from_fn(|model| logit(model).into()))
}
