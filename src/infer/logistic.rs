//! Ridge-penalised multinomial logistic regression, by Newton's method.

use crate::numeric::{softmax, square};
use nalgebra::{DMatrix, DVector};

const MOST_NEWTON_STEPS: usize = 40;
/// How often a step may be halved before the fit is taken as it is.
const MOST_HALVINGS: usize = 20;
/// The fit ends with a step that lowers the loss by less than this, in nats over all cases.
const LEAST_GAIN: f64 = 0.01;

pub struct Case<const CLASSES: usize> {
    pub inputs: Vec<f64>,
    /// Logits that the regression adds to.
    pub offset: [f64; CLASSES],
    /// The probability of each class; 1 and 0 for a plain label.
    pub target: [f64; CLASSES],
    /// How many observations it stands for.
    pub weight: f64,
}

pub struct Logistic<const CLASSES: usize> {
    /// Class by class, a weight for each input.
    weights: DVector<f64>,
}

impl<const CLASSES: usize> Logistic<CLASSES> {
    /// Minimises the cross-entropy plus `ridge / 2` times the squared weights.
    pub fn fit(cases: &[&Case<CLASSES>], inputs: usize, ridge: f64) -> Self {
        let mut fit = Self { weights: DVector::zeros(CLASSES * inputs) };
        let mut loss = fit.loss(cases, ridge);
        for _ in 0..MOST_NEWTON_STEPS {
            let Some(step) = fit.newton_step(cases, inputs, ridge) else { break };
            let Some((next, next_loss)) = fit.line_search(step, loss, cases, ridge) else { break };
            let gain = loss - next_loss;
            fit = next;
            loss = next_loss;
            if gain < LEAST_GAIN {
                break;
            }
        }
        fit
    }

    pub fn predict(&self, case: &Case<CLASSES>) -> [f64; CLASSES] {
        let mut logits = case.offset;
        for (logit, weights) in logits.iter_mut().zip(self.weights.as_slice().chunks(case.inputs.len())) {
            *logit += weights.iter().zip(&case.inputs).map(|(w, x)| w * x).sum::<f64>();
        }
        softmax(logits)
    }

    /// Halves the step until the loss is at most `loss`, and returns that fit with its loss. A full step can overshoot
    /// where the classes are nearly separable.
    fn line_search(
        &self,
        mut step: DVector<f64>,
        loss: f64,
        cases: &[&Case<CLASSES>],
        ridge: f64,
    ) -> Option<(Self, f64)> {
        for _ in 0..MOST_HALVINGS {
            let next = Self { weights: &self.weights - &step };
            let next_loss = next.loss(cases, ridge);
            if next_loss <= loss {
                return Some((next, next_loss));
            }
            step /= 2.0;
        }
        None
    }

    fn loss(&self, cases: &[&Case<CLASSES>], ridge: f64) -> f64 {
        let terms =
            cases.iter().flat_map(|case| self.predict(case).into_iter().zip(case.target.map(|y| y * case.weight)));
        let entropy: f64 = terms.filter(|&(_, y)| y > 1e-9).map(|(p, y)| -y * libm::log(p.max(1e-300))).sum();
        entropy + ridge / 2.0 * self.weights.iter().map(|&w| square(w)).sum::<f64>()
    }

    fn newton_step(&self, cases: &[&Case<CLASSES>], inputs: usize, ridge: f64) -> Option<DVector<f64>> {
        let size = CLASSES * inputs;
        let mut gradient = &self.weights * ridge;
        let mut hessian = DMatrix::identity(size, size) * ridge;
        for case in cases {
            let p = self.predict(case);
            for (index, column) in hessian.as_mut_slice().chunks_exact_mut(size).enumerate() {
                let a = index / inputs;
                let x = case.weight * case.inputs[index % inputs];
                gradient[index] += (p[a] - case.target[a]) * x;
                // Cholesky's method reads only the lower triangle.
                for (b, block) in column.chunks_exact_mut(inputs).enumerate().skip(a) {
                    let weight = p[a] * (f64::from(a == b) - p[b]) * x;
                    block.iter_mut().zip(&case.inputs).for_each(|(h, y)| *h += weight * y);
                }
            }
        }
        Some(hessian.cholesky()?.solve(&gradient))
    }
}

impl Logistic<2> {
    /// Of the first class against the second.
    pub(crate) fn log_odds_weights(&self) -> Vec<f64> {
        let (first, second) = self.weights.as_slice().split_at(self.weights.len() / 2);
        first.iter().zip(second).map(|(a, b)| a - b).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_probabilities_are_recovered() {
        let case = |x: f64| Case {
            inputs: vec![1.0, x],
            offset: [0.0, 3.0, 0.0],
            target: softmax([2.0 * x, 0.5, -x]),
            weight: 1.0,
        };
        let cases: Vec<_> = (-500..500).map(|i| case(f64::from(i) / 250.0)).collect();
        let fit = Logistic::fit(&cases.iter().collect::<Vec<_>>(), 2, 1e-3);
        assert!(fit.predict(&case(0.3)).iter().zip(case(0.3).target).all(|(p, y)| (p - y).abs() < 1e-3));
    }
}
