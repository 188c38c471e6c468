//! Lasso regression by coordinate descent, with its penalty chosen by cross-validation.

use crate::numeric::{argmax, deviation, mean, square};

// As in the paper: 3-fold cross-validation among 20 penalties from 1e4 down to 1e-7.
const FOLDS: usize = 3;
const PENALTIES: usize = 20;
const LOG10_LARGEST_PENALTY: f64 = 4.0;
const LOG10_SMALLEST_PENALTY: f64 = -7.0;

/// The descent ends when no weight changes by more than this share of the largest, or after so many sweeps.
const TOLERANCE: f64 = 1e-4;
const MOST_SWEEPS: usize = 400;
/// Keeps a constant predictor from being divided by 0.
const LEAST_DEVIATION: f64 = 1e-12;
/// A standardised predictor that varies no more than this within a part keeps the weight 0.
const LEAST_VARIANCE: f64 = 1e-6;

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

impl<const N: usize> Part<N> {
    /// All rows but those of `fold`.
    fn without(fold: usize, rows: &[[f64; N]]) -> Self {
        let kept: Vec<usize> = (0..rows.len()).filter(|i| i % FOLDS != fold).collect();
        let average =
            |value: &dyn Fn(&[f64; N]) -> f64| kept.iter().map(|&i| value(&rows[i])).sum::<f64>() / kept.len() as f64;
        let centres: [f64; N] = std::array::from_fn(|k| average(&|row| row[k]));
        let covariance = |a: usize, b: usize| average(&|row| (row[a] - centres[a]) * (row[b] - centres[b]));
        let covariances = std::array::from_fn(|a| std::array::from_fn(|b| covariance(a, b)));
        Self { rows: kept, centres, covariances }
    }

    /// Coordinate descent from `weights`. `pulls` are kept as each predictor's covariance with the residuals.
    fn descend(&self, penalty: f64, weights: &mut [f64; N], pulls: &mut [f64; N]) {
        for _ in 0..MOST_SWEEPS {
            let mut largest_change = 0.0f64;
            let mut largest_weight = 0.0f64;
            for (k, covariances) in self.covariances.iter().enumerate().filter(|(k, row)| row[*k] > LEAST_VARIANCE) {
                let pull = pulls[k] + covariances[k] * weights[k];
                let soft_thresholded = pull - pull.clamp(-penalty, penalty);
                let change = soft_thresholded / covariances[k] - weights[k];
                weights[k] += change;
                pulls.iter_mut().zip(covariances).for_each(|(pull, covariance)| *pull -= change * covariance);
                largest_change = largest_change.max(change.abs());
                largest_weight = largest_weight.max(weights[k].abs());
            }
            if largest_change <= TOLERANCE * largest_weight {
                break;
            }
        }
    }
}

/// What standardises a predictor.
struct Standard {
    mean: f64,
    deviation: f64,
}

/// Standardised predictors, ready for any number of responses.
pub(crate) struct Lasso<const N: usize> {
    rows: Vec<[f64; N]>,
    standards: [Standard; N],
    /// Each fold's training rows, then all rows.
    parts: Vec<Part<N>>,
}

impl<const N: usize> Lasso<N> {
    pub(crate) fn new(predictors: &[[f64; N]]) -> Self {
        let standards: [Standard; N] = std::array::from_fn(|k| {
            let column: Vec<f64> = predictors.iter().map(|row| row[k]).collect();
            Standard { mean: mean(&column), deviation: deviation(&column).max(LEAST_DEVIATION) }
        });
        let standardised =
            |row: &[f64; N]| std::array::from_fn(|k| (row[k] - standards[k].mean) / standards[k].deviation);
        let rows: Vec<[f64; N]> = predictors.iter().map(standardised).collect();
        let parts = (0..=FOLDS).map(|fold| Part::without(fold, &rows)).collect();
        Self { rows, standards, parts }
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
        let weights: [f64; N] = std::array::from_fn(|k| fit.weights[k] / self.standards[k].deviation);
        Linear { intercept: fit.intercept - (0..N).map(|k| weights[k] * self.standards[k].mean).sum::<f64>(), weights }
    }

    /// Minimises `mean squared error / 2 + penalty · Σ|w|` for each penalty from the largest, starting from the last fit.
    fn path(&self, part: &Part<N>, response: &[f64]) -> impl Iterator<Item = Linear<N>> {
        let count = part.rows.len() as f64;
        let centre = part.rows.iter().map(|&i| response[i]).sum::<f64>() / count;
        // Each predictor's covariance with the current residuals.
        let mut pulls: [f64; N] = std::array::from_fn(|k| {
            part.rows.iter().map(|&i| self.rows[i][k] * (response[i] - centre)).sum::<f64>() / count
        });
        let mut weights = [0.0; N];
        (0..PENALTIES).map(move |step| {
            let decades = (LOG10_LARGEST_PENALTY - LOG10_SMALLEST_PENALTY) * step as f64 / (PENALTIES - 1) as f64;
            part.descend(libm::exp10(LOG10_LARGEST_PENALTY - decades), &mut weights, &mut pulls);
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
