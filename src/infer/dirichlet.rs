//! Turns the network's guesses into probabilities that hold on this run's simulations, by regressing the truth on
//! the guessed log probabilities (Dirichlet calibration).

use super::logistic::{Case, Logistic};
use crate::numeric::{deviation, mean};
use rayon::prelude::*;

const FOLDS: usize = 10;
/// The correction is shrunk towards none as by a normal prior of deviation 0.1 on each weight.
const RIDGE: f64 = 100.0;
/// The correction reads log probabilities down to that of 1%. How far below that a third law lies should not decide
/// between the other two, and would magnify every error in its weight.
const LOWEST_INPUT: f64 = -4.6;

/// One fit for each fold of the simulations left out.
pub struct Calibration<const CLASSES: usize> {
    fits: Vec<Logistic<CLASSES>>,
    /// Each simulation's probabilities, from the fit that did not see it.
    pub held_out: Vec<[f64; CLASSES]>,
}

fn case<const CLASSES: usize>(guess: [f64; CLASSES], target: [f64; CLASSES]) -> Case<CLASSES> {
    let offset = guess.map(|p| libm::log(p.max(1e-6)));
    Case {
        inputs: std::iter::once(2.0).chain(offset.map(|log_p| log_p.max(LOWEST_INPUT))).collect(),
        offset,
        target,
        weight: 1.0,
    }
}

impl<const CLASSES: usize> Calibration<CLASSES> {
    /// `simulations` are pairs of a guess and the truth.
    pub fn fit(simulations: impl Iterator<Item = ([f64; CLASSES], [f64; CLASSES])>) -> Self {
        let cases: Vec<_> = simulations.map(|(guess, truth)| case(guess, truth)).collect();
        let without = |fold: usize| {
            let kept: Vec<_> =
                cases.iter().enumerate().filter(|(i, _)| i % FOLDS != fold).map(|(_, case)| case).collect();
            Logistic::fit(&kept, CLASSES + 1, RIDGE)
        };
        let fits: Vec<_> = (0..FOLDS).into_par_iter().map(without).collect();
        Self { held_out: cases.iter().enumerate().map(|(i, case)| fits[i % FOLDS].predict(case)).collect(), fits }
    }

    /// By the fit that did not see the simulation of this index.
    pub(crate) fn apply_without(&self, simulation: usize, guess: [f64; CLASSES]) -> [f64; CLASSES] {
        self.fits[simulation % FOLDS].predict(&case(guess, [0.0; CLASSES]))
    }

    /// The probabilities, and their standard errors from the finite number of simulations.
    pub fn apply(&self, guess: [f64; CLASSES]) -> ([f64; CLASSES], [f64; CLASSES]) {
        let case = case(guess, [0.0; CLASSES]);
        let by_class: [Vec<f64>; CLASSES] =
            std::array::from_fn(|class| self.fits.iter().map(|fit| fit.predict(&case)[class]).collect());
        // The grouped jackknife: variance = (g - 1) / g · Σ (estimate without one group - their mean)².
        let error = |values: &Vec<f64>| deviation(values) * (FOLDS - 1) as f64 / (FOLDS as f64).sqrt();
        (by_class.each_ref().map(|values| mean(values)), by_class.each_ref().map(error))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::softmax;
    use crate::random::{Purpose, stream};
    use rand::RngExt;

    #[test]
    fn an_overconfident_guess_is_corrected_and_its_error_is_honest() {
        let overconfident = |x: f64| softmax([2.0 * x, 0.0]);
        let truth = |x: f64| softmax([x, 0.0])[0];
        let runs: Vec<_> = (0..40)
            .map(|run| {
                let mut rng = stream(run, Purpose::Simulate, 0);
                let simulations = (0..3000).map(|_| {
                    let x = rng.random_range(-3.0..3.0);
                    (overconfident(x), if rng.random_bool(truth(x)) { [1.0, 0.0] } else { [0.0, 1.0] })
                });
                Calibration::fit(simulations).apply(overconfident(1.0))
            })
            .collect();
        let (estimates, errors): (Vec<f64>, Vec<f64>) = runs.iter().map(|run| (run.0[0], run.1[0])).unzip();
        // The guess is 0.88 where the truth is 0.73; what the ridge leaves of that is within one run's error.
        assert!((mean(&estimates) - truth(1.0)).abs() < mean(&errors));
        // A deviation from 40 runs is itself uncertain by 1/√78, or 11%; allow four times that.
        assert!((mean(&errors) / deviation(&estimates) - 1.0).abs() < 0.45);
    }
}
