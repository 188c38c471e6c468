//! The gap costs that an indel model implies.

use super::{MAX_LENGTH, Parameters};

/// In bits, for two sequences one unit of branch length apart.
pub(crate) struct GapCosts {
    /// Of length k, at index k - 1.
    pub by_length: [f64; MAX_LENGTH],
    /// The best affine fit, `open + extend·(k - 1)`.
    pub open: f64,
    pub extend: f64,
}

impl GapCosts {
    /// A gap in one sequence is a deletion on its own half of the path, or an insertion on the other's. So gaps of
    /// length k start at a site with chance `(rI·PI(k) + rD·PD(k)) / 2`, and cost -log2 of that. The fit is by least
    /// squares, with each length weighted by how often it occurs.
    pub(crate) fn new(parameters: &Parameters) -> Self {
        let [gained, lost] = [parameters.insertion_law(), parameters.deletion_law()].map(|law| law.probabilities());
        let chances: [f64; MAX_LENGTH] = std::array::from_fn(|i| {
            ((parameters.insertion_rate * gained[i] + parameters.deletion_rate * lost[i]) / 2.0).max(f64::MIN_POSITIVE)
        });
        let by_length = chances.map(|chance| -libm::log2(chance));
        let total: f64 = chances.iter().sum();
        let mean = |value: &dyn Fn(f64, f64) -> f64| {
            (0..MAX_LENGTH).map(|i| chances[i] * value(i as f64, by_length[i])).sum::<f64>() / total
        };
        let x0 = mean(&|x, _| x);
        let y0 = mean(&|_, y| y);
        let extend = mean(&|x, y| (x - x0) * (y - y0)) / mean(&|x, _| (x - x0) * (x - x0));
        Self { by_length, open: y0 - extend * x0, extend }
    }

    pub(crate) fn affine(&self, length: usize) -> f64 {
        self.open + self.extend * (length - 1) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Family;

    #[test]
    fn a_geometric_law_is_exactly_affine() {
        // Length 1 has chance 1/32 · 1/2, and each further residue halves it.
        let costs = GapCosts::new(&Parameters::simple(Family::Geometric, 0.5, 100, 1.0 / 32.0));
        assert!((costs.open - 6.0).abs() < 1e-9 && (costs.extend - 1.0).abs() < 1e-9);
        assert!((costs.by_length[9] - costs.affine(10)).abs() < 1e-9);
    }
}
