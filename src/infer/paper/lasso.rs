//! Lasso regression by coordinate descent, with its penalty chosen by cross-validation.

use crate::numeric::{argmax, deviation, mean, square};

const FOLDS: usize = 3;
const PENALTIES: usize = 20;
const MOST_SWEEPS: usize = 400;

/// A linear rule in the predictors' own units.
#[derive(Clone, Debug)]
pub(crate) struct Linear<const N: usize> {
    pub intercept: f64,
    pub weights: [f64; N],
}

/// Some of the rows, with what every regression on them shares.
struct Part<const N: usize> {
    rows: Vec<usize>,
    centres: [f64; N],
    covariances: [[f64; N]; N],
}

/// Standardised predictors, ready for any number of responses.
pub(crate) struct Lasso<const N: usize> {
    rows: Vec<[f64; N]>,
    standards: [(f64, f64); N],
    /// Each fold's training rows, then all rows.
    parts: Vec<Part<N>>,
}

impl<const N: usize> Lasso<N> {
    pub(crate) fn new(predictors: &[[f64; N]]) -> Self {
        let standards: [(f64, f64); N] = std::array::from_fn(|k| {
            let column: Vec<f64> = predictors.iter().map(|row| row[k]).collect();
            (mean(&column), deviation(&column).max(1e-12))
        });
        let standardised = |row: &[f64; N]| std::array::from_fn(|k| (row[k] - standards[k].0) / standards[k].1);
        let rows: Vec<[f64; N]> = predictors.iter().map(standardised).collect();
        let part = |fold: usize| {
            let kept: Vec<usize> = (0..rows.len()).filter(|i| i % FOLDS != fold).collect();
            let average = |value: &dyn Fn(&[f64; N]) -> f64| {
                kept.iter().map(|&i| value(&rows[i])).sum::<f64>() / kept.len() as f64
            };
            let centres: [f64; N] = std::array::from_fn(|k| average(&|row| row[k]));
            let covariance = |a: usize, b: usize| average(&|row| (row[a] - centres[a]) * (row[b] - centres[b]));
            let covariances = std::array::from_fn(|a| std::array::from_fn(|b| covariance(a, b)));
            Part { rows: kept, centres, covariances }
        };
        Self { parts: (0..=FOLDS).map(part).collect(), rows, standards }
    }

    pub(crate) fn fit(&self, response: &[f64]) -> Linear<N> {
        let mut gains = [0.0; PENALTIES];
        for (fold, part) in self.parts[..FOLDS].iter().enumerate() {
            for (gain, fit) in gains.iter_mut().zip(self.path(part, response)) {
                let held_out = self.rows.iter().zip(response).skip(fold).step_by(FOLDS);
                *gain -= held_out.map(|(row, y)| square(fit.predict(row) - y)).sum::<f64>();
            }
        }
        let fit = self.path(&self.parts[FOLDS], response).nth(argmax(&gains)).expect("one fit for each penalty");
        let weights: [f64; N] = std::array::from_fn(|k| fit.weights[k] / self.standards[k].1);
        Linear { intercept: fit.intercept - (0..N).map(|k| weights[k] * self.standards[k].0).sum::<f64>(), weights }
    }

    /// Minimises `mean squared error / 2 + penalty · Σ|w|` for penalties from 1e4 down to 1e-7, starting each from
    /// the last.
    fn path(&self, part: &Part<N>, response: &[f64]) -> impl Iterator<Item = Linear<N>> {
        let count = part.rows.len() as f64;
        let centre = part.rows.iter().map(|&i| response[i]).sum::<f64>() / count;
        // Each predictor's covariance with the current residuals.
        let mut pulls: [f64; N] = std::array::from_fn(|k| {
            part.rows.iter().map(|&i| self.rows[i][k] * (response[i] - centre)).sum::<f64>() / count
        });
        let mut weights = [0.0; N];
        (0..PENALTIES).map(move |step| {
            let penalty = libm::exp10(4.0 - 11.0 * step as f64 / (PENALTIES - 1) as f64);
            for _ in 0..MOST_SWEEPS {
                let mut largest_change = 0.0f64;
                let mut largest_weight = 0.0f64;
                for (k, covariances) in part.covariances.iter().enumerate().filter(|(k, row)| row[*k] > 1e-6) {
                    let pull = pulls[k] + covariances[k] * weights[k];
                    let change = (pull - pull.clamp(-penalty, penalty)) / covariances[k] - weights[k];
                    weights[k] += change;
                    pulls.iter_mut().zip(covariances).for_each(|(pull, covariance)| *pull -= change * covariance);
                    largest_change = largest_change.max(change.abs());
                    largest_weight = largest_weight.max(weights[k].abs());
                }
                if largest_change <= 1e-4 * largest_weight {
                    break;
                }
            }
            Linear { intercept: centre - weights.iter().zip(part.centres).map(|(w, x)| w * x).sum::<f64>(), weights }
        })
    }
}

impl<const N: usize> Linear<N> {
    fn predict(&self, row: &[f64; N]) -> f64 {
        self.intercept + self.weights.iter().zip(row).map(|(w, x)| w * x).sum::<f64>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{Purpose, stream};
    use rand::RngExt;

    #[test]
    fn a_sparse_rule_is_recovered_beside_a_constant_predictor() {
        let mut rng = stream(1, Purpose::Simulate, 0);
        let rows: Vec<[f64; 4]> =
            (0..600).map(|_| [rng.random(), 100.0 * rng.random::<f64>(), rng.random(), 7.0]).collect();
        let response: Vec<f64> =
            rows.iter().map(|x| 5.0 + 3.0 * x[0] - 0.02 * x[1] + rng.random_range(-0.5..0.5)).collect();
        let fit = Lasso::new(&rows).fit(&response);
        // Noise and predictors have the same spread, so a weight's standard error is 1/√600, or 0.04.
        let errors = [fit.weights[0] - 3.0, 100.0 * (fit.weights[1] + 0.02), fit.weights[2], fit.weights[3]];
        assert!(errors.iter().all(|error| error.abs() < 0.16), "{fit:?}");
        assert!((fit.predict(&[0.5, 50.0, 0.5, 7.0]) - 5.5).abs() < 0.05);
    }
}
