//! Does the default's answer hang on any one of the 27 statistics?
//!
//! The network cannot be trained again for each, so a statistic is left out by putting in its place what the other
//! 26 predict of it. That removes all that it alone knew, and keeps the features plausible.

use super::data::Data;
use super::network::{Guess, by_family};
use super::paper::nearest::Scatter;
use super::validation::validate;
use super::weighing::Weighing;
use crate::model::Model;
use crate::numeric::softmax;
use crate::report::LeftOut;
use crate::summary::Statistics;
use crate::summary::statistics::COUNT;
use nalgebra::DMatrix;
use rayon::prelude::*;

/// Each costs 28 passes through the network.
const TESTS: usize = 120;

/// How the statistics vary together, on the scale on which the network reads them.
struct Predictor {
    means: [f64; COUNT],
    precision: DMatrix<f64>,
}

impl Predictor {
    fn new(sample: impl Iterator<Item = Statistics>) -> Self {
        let mut scatter = Scatter::EMPTY;
        sample.for_each(|statistics| scatter.add(&statistics.0.map(libm::asinh)));
        let whitening = scatter.whitening();
        Self { means: scatter.means(), precision: whitening.tr_mul(&whitening) }
    }

    /// The six models' probabilities without statistic `k`. One past the last leaves none out.
    fn guess(&self, features: &[f32], k: usize) -> [f64; Model::COUNT] {
        let mut features = features.to_vec();
        if k < COUNT {
            let offset = |j: usize| f64::from(features[j]) - self.means[j];
            let surprise: f64 = (0..COUNT).map(|j| self.precision[(k, j)] * offset(j)).sum();
            features[k] -= (surprise / self.precision[(k, k)]) as f32;
        }
        Guess::new(&features).models()
    }
}

/// `peers` are simulations of the tested data's size.
pub(super) fn leave_out(data: &Data, peers: &[Statistics], weighing: &Weighing) -> Vec<LeftOut> {
    let Weighing { simulations, calibration, families, .. } = weighing;
    let for_tests = Predictor::new(simulations.iter().map(|simulation| simulation.seen.summary.statistics));
    let for_data = Predictor::new(peers.iter().copied());
    let tested = &data.tested.seen;
    let row = |k: usize| {
        let tests = simulations.iter().take(TESTS).enumerate();
        let answers = tests.map(|(i, test)| {
            (test.model.family, calibration.apply_without(i, by_family(&for_tests.guess(&test.seen.pooled, k))))
        });
        // The evidence of all the data moves as far as that of the tested part does.
        let without = for_data.guess(&tested.pooled, k);
        let log = |p: f64| libm::log(p.max(f64::MIN_POSITIVE));
        let moved = |m: usize| log(data.opinion.models[m]) + (log(without[m]) - log(tested.opinion.models[m]));
        let (probabilities, _) = calibration.apply(by_family(&softmax(std::array::from_fn(moved))));
        LeftOut::new(k, probabilities[families.best() as usize], validate(answers).accuracy, None)
    };
    (0..=COUNT).into_par_iter().map(row).collect()
}
