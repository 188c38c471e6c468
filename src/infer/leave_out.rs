//! Does the default's answer hang on any one of the 27 statistics?
//!
//! The network cannot be trained again for each, so a statistic is left out by putting in its place what the other
//! 26 predict of it. That removes all that it alone knew, and keeps the features plausible.

use super::dirichlet::Calibration;
use super::network::{Guess, by_family};
use super::paper::nearest::Scatter;
use super::simulation::{Seen, Simulation};
use super::validation::validate;
use crate::model::Family;
use crate::report::LeftOut;
use crate::summary::statistics::COUNT;
use rayon::prelude::*;

/// Each costs 28 passes through the network.
const TESTS: usize = 200;

/// `simulations` are those that `calibration` was fitted to, in the same order.
pub(super) fn leave_out(
    data: &Seen,
    simulations: &[Simulation],
    calibration: &Calibration<3>,
    family: Family,
) -> Vec<LeftOut> {
    let statistics = |features: &[f32]| std::array::from_fn(|k| f64::from(features[k]));
    let mut scatter = Scatter::EMPTY;
    simulations.iter().for_each(|simulation| scatter.add(&statistics(&simulation.seen.pooled)));
    let means = scatter.means();
    let whitening = scatter.whitening();
    let precision = whitening.tr_mul(&whitening);
    let guess = |features: &[f32], k: usize| {
        let mut features = features.to_vec();
        if k < COUNT {
            let surprise: f64 = (0..COUNT).map(|j| precision[(k, j)] * (f64::from(features[j]) - means[j])).sum();
            features[k] -= (surprise / precision[(k, k)]) as f32;
        }
        by_family(&Guess::new(&features).models())
    };
    let row = |k: usize| {
        let tests = simulations.iter().take(TESTS).enumerate();
        let answers =
            tests.map(|(i, test)| (test.model.family, calibration.apply_without(i, guess(&test.seen.pooled, k))));
        LeftOut::new(k, calibration.apply(guess(&data.pooled, k)).0[family as usize], validate(answers).accuracy, None)
    };
    (0..=COUNT).into_par_iter().map(row).collect()
}
