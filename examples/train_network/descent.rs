//! Fits the network by AdamW, with its gradients worked out by hand.

use crate::corpus::Example;
use crate::loss::{Score, differentiate};
use indelscope::infer::network::{EVENTS_PER_UNIT, PHANTOM_EVENTS, POOLED, SHAPES, activation};
use indelscope::random::{Purpose, stream};
use indelscope::summary::{event_features, features};
use ndarray::{Array1, Array2, ArrayView2, Axis, Zip, concatenate, s};
use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;

const EPOCHS: usize = 26;
const BATCH: usize = 256;
/// A batch is worked in parts that fit the processor's cache.
const PART: usize = 32;
const LEARNING_RATE: f32 = 0.004;
const WARM_UP_STEPS: f32 = 500.0;
const DECAY: f32 = 0.03;

/// Row 0 holds the biases. Adam's two running moments have the same shape.
struct Layer {
    weights: Array2<f32>,
    moments: [Array2<f32>; 2],
}

impl Layer {
    fn sums(&self, inputs: &Array2<f32>) -> Array2<f32> {
        inputs.dot(&self.weights.slice(s![1.., ..])) + self.weights.row(0)
    }

    /// By its weights, from the gradient by its sums.
    fn gradient(&self, inputs: &Array2<f32>, error: &Array2<f32>) -> Array2<f32> {
        concatenate![Axis(0), error.sum_axis(Axis(0)).insert_axis(Axis(0)), inputs.t().dot(error)]
    }

    /// The gradient by its inputs.
    fn pass_back(&self, error: &Array2<f32>) -> Array2<f32> {
        error.dot(&self.weights.slice(s![1.., ..]).t())
    }
}

/// From the gradient by activations to that by their sums. In terms of its value h, the slope is 4h² / (4h² + 1).
fn before_activation(mut error: Array2<f32>, activations: &Array2<f32>) -> Array2<f32> {
    error.zip_mut_with(activations, |error, h| *error *= h * h / (h * h + 0.25));
    error
}

/// The mean and deviation of each feature.
struct Standard {
    centres: Array1<f32>,
    spreads: Array1<f32>,
}

impl Standard {
    fn of(sample: &Array2<f32>) -> Self {
        Self {
            centres: sample.mean_axis(Axis(0)).expect("some examples"),
            spreads: sample.std_axis(Axis(0), 0.0) + 1e-3,
        }
    }

    fn apply(&self, rows: Array2<f32>) -> Array2<f32> {
        (rows - &self.centres) / &self.spreads
    }

    /// Makes a layer whose first inputs were standardised take them raw.
    fn fold_into(&self, layer: &mut Layer) {
        let (mut biases, mut weights) = layer.weights.multi_slice_mut((s![0, ..], s![1..=self.centres.len(), ..]));
        weights /= &self.spreads.view().insert_axis(Axis(1));
        biases -= &self.centres.dot(&weights);
    }
}

fn matrix<'a>(rows: impl Iterator<Item = &'a [f32]>, width: usize) -> Array2<f32> {
    let values = rows.collect::<Vec<_>>().concat();
    Array2::from_shape_vec((values.len() / width, width), values).expect("whole rows")
}

fn whole_rows(examples: &[&Example]) -> Array2<f32> {
    matrix(examples.iter().map(|example| &example.features.whole[..]), features::COUNT)
}

fn event_rows(examples: &[&Example]) -> Array2<f32> {
    matrix(examples.iter().map(|example| example.features.events.as_flattened()), event_features::COUNT)
}

struct Network {
    /// As in [`SHAPES`].
    layers: [Layer; 6],
    events: Standard,
    whole: Standard,
}

/// Each layer's input, and what else the way back needs.
struct Pass {
    inputs: [Array2<f32>; 6],
    read_events: Array2<f32>,
    contrasts: Array2<f32>,
    outputs: Array2<f32>,
}

/// Returns the weights in the order that the library reads them.
pub fn train(training: &[Example], held_out: &[Example]) -> Vec<f32> {
    let mut rng = stream(0, Purpose::Network, 0);
    let mut order: Vec<&Example> = training.iter().collect();
    let sample: Vec<&Example> = training.iter().step_by(31).collect();
    let layer = |(inputs, outputs): (usize, usize)| {
        let shape = (inputs + 1, outputs);
        let reach = (2.0 / inputs as f32).sqrt();
        let weights = Array2::from_shape_simple_fn(shape, || rng.random_range(-reach..reach));
        Layer { weights, moments: [Array2::zeros(shape), Array2::zeros(shape)] }
    };
    let mut network = Network {
        layers: SHAPES.map(layer),
        events: Standard::of(&event_rows(&sample)),
        whole: Standard::of(&whole_rows(&sample)),
    };
    let steps = (EPOCHS * (order.len() / BATCH)) as f32;
    let mut step = 0.0f32;
    for epoch in 1..=EPOCHS {
        order.shuffle(&mut rng);
        for batch in order.chunks_exact(BATCH) {
            step += 1.0;
            network.learn(batch, LEARNING_RATE * (step / WARM_UP_STEPS).min(1.0 - step / steps));
        }
        let seen = network.score(&training[..held_out.len()]);
        eprintln!("epoch {epoch}: training {seen}; held out {}", network.score(held_out));
    }
    network.events.fold_into(&mut network.layers[0]);
    network.whole.fold_into(&mut network.layers[3]);
    network.layers.iter().flat_map(|layer| layer.weights.iter().copied()).collect()
}

/// Each example's rows among the events of all.
fn event_ranges(examples: &[&Example]) -> impl Iterator<Item = std::ops::Range<usize>> {
    examples.iter().scan(0, |end, example| {
        let start = std::mem::replace(end, *end + example.features.events.len());
        Some(start..*end)
    })
}

/// What each example's sum is divided by to give its mean, as a column.
fn divisors(examples: &[&Example]) -> Array2<f32> {
    Array2::from_shape_fn((examples.len(), 1), |(i, _)| examples[i].features.events.len() as f32 + PHANTOM_EVENTS)
}

impl Network {
    fn forward(&self, examples: &[&Example]) -> Pass {
        let activations = |k: usize, inputs: &Array2<f32>| self.layers[k].sums(inputs).mapv_into(activation);
        let events = self.events.apply(event_rows(examples));
        let hidden_events = activations(0, &events);
        let read_events = activations(1, &hidden_events);
        let mut sums = Array2::zeros((examples.len(), POOLED));
        for (mut sum, rows) in sums.rows_mut().into_iter().zip(event_ranges(examples)) {
            sum.assign(&read_events.slice(s![rows, ..]).sum_axis(Axis(0)));
        }
        let in_units = &sums / EVENTS_PER_UNIT;
        let contrasts = self.layers[2].sums(&in_units);
        let whole = self.whole.apply(whole_rows(examples));
        let pooled = concatenate![Axis(1), whole, sums / divisors(examples), contrasts.mapv(libm::asinhf)];
        let first = activations(3, &pooled);
        let second = activations(4, &first);
        let outputs = self.layers[5].sums(&second).as_standard_layout().into_owned();
        Pass { inputs: [events, hidden_events, in_units, pooled, first, second], read_events, contrasts, outputs }
    }

    fn gradients(&self, examples: &[&Example]) -> Vec<Array2<f32>> {
        let Pass { inputs, read_events, contrasts, outputs: mut at_outputs } = self.forward(examples);
        for (mut row, example) in at_outputs.rows_mut().into_iter().zip(examples) {
            differentiate(row.as_slice_mut().expect("rows are contiguous"), example, example.weight / BATCH as f32);
        }
        let at_second = before_activation(self.layers[5].pass_back(&at_outputs), &inputs[5]);
        let at_first = before_activation(self.layers[4].pass_back(&at_second), &inputs[4]);
        // The features of the whole need no gradient.
        let from_events: ArrayView2<f32> = self.layers[3].weights.slice(s![1 + features::COUNT.., ..]);
        let at_pooled = at_first.dot(&from_events.t());
        let at_contrasts = &at_pooled.slice(s![.., POOLED..]) / contrasts.mapv(|x| (1.0 + x * x).sqrt());
        let at_sums = &at_pooled.slice(s![.., ..POOLED]) / divisors(examples)
            + self.layers[2].pass_back(&at_contrasts) / EVENTS_PER_UNIT;
        let mut at_read = Array2::zeros(read_events.dim());
        for (error, rows) in at_sums.rows().into_iter().zip(event_ranges(examples)) {
            at_read.slice_mut(s![rows, ..]).assign(&error);
        }
        let at_read = before_activation(at_read, &read_events);
        let at_hidden = before_activation(self.layers[1].pass_back(&at_read), &inputs[1]);
        let errors = [at_hidden, at_read, at_contrasts, at_first, at_second, at_outputs];
        (0..errors.len()).map(|k| self.layers[k].gradient(&inputs[k], &errors[k])).collect()
    }

    fn learn(&mut self, batch: &[&Example], rate: f32) {
        let parts: Vec<_> = batch.par_chunks(PART).map(|part| self.gradients(part)).collect();
        self.layers.par_iter_mut().enumerate().for_each(|(k, layer)| {
            let gradient = parts[1..].iter().fold(parts[0][k].clone(), |sum, part| sum + &part[k]);
            let [mean, square] = &mut layer.moments;
            Zip::from(&mut layer.weights).and(mean).and(square).and(&gradient).for_each(|w, m, v, &g| {
                *m += 0.1 * (g - *m);
                *v += 0.01 * (g * g - *v);
                *w -= rate * (*m / (v.sqrt() + 1e-8) + DECAY * *w);
            });
        });
    }

    fn score(&self, examples: &[Example]) -> Score {
        let mut score = Score::default();
        for part in examples.iter().collect::<Vec<_>>().chunks(PART) {
            for (row, example) in self.forward(part).outputs.rows().into_iter().zip(part) {
                score.add(row.as_slice().expect("rows are contiguous"), example);
            }
        }
        score
    }
}
