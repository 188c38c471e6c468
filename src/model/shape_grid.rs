//! Each family's shape prior on a grid, for integrating over it and for going from a mean length to a shape.

use super::{ByFamily, Family, LengthLaw, MAX_LENGTH};
use crate::numeric::log_sum_exp;
use std::sync::LazyLock;

const POINTS: usize = 64;

pub struct ShapeGrids(ByFamily<Grid>);

/// Of the published priors.
pub static PUBLISHED: LazyLock<ShapeGrids> = LazyLock::new(|| ShapeGrids::new(&ByFamily::from_fn(Family::shape_prior)));

struct Grid {
    /// These three are at the midpoints of equal slices of the prior.
    natural: [f64; POINTS],
    log_total: [f64; POINTS],
    mean: [f64; POINTS],
    /// `(ln mean, shape)` at many shapes from one end of the prior to the other, by rising mean.
    log_means: Vec<(f64, f64)>,
}

impl Grid {
    fn new(family: Family, [low, high]: [f64; 2]) -> Self {
        const STEPS: u32 = 256;
        let laws: [_; POINTS] =
            std::array::from_fn(|i| LengthLaw { family, shape: low + (high - low) * (i as f64 + 0.5) / POINTS as f64 });
        let shapes = (0..=STEPS).map(|i| low + (high - low) * f64::from(i) / f64::from(STEPS));
        let mut log_means: Vec<_> =
            shapes.map(|shape| (libm::log(LengthLaw { family, shape }.mean()), shape)).collect();
        log_means.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self {
            natural: laws.map(|law| family.natural_parameter(law.shape)),
            log_total: laws.map(|law| libm::log(law.weights().iter().sum())),
            mean: laws.map(LengthLaw::mean),
            log_means,
        }
    }
}

/// All that the three likelihoods need to know of a set of lengths.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LengthSample {
    pub count: f64,
    /// ΣT(k) and Σh(k) by family.
    sums: [(f64, f64); 3],
}

impl LengthSample {
    /// Lengths past the laws' range count as the longest in it.
    pub(crate) fn add(&mut self, length: u32) {
        self.count += 1.0;
        for (family, sums) in Family::ALL.into_iter().zip(&mut self.sums) {
            let (statistic, base) = family.sufficient_statistic((length as usize).min(MAX_LENGTH));
            *sums = (sums.0 + statistic, sums.1 + base);
        }
    }

    pub(crate) fn joined(mut self, other: &Self) -> Self {
        self.count += other.count;
        self.sums.iter_mut().zip(other.sums).for_each(|(own, more)| *own = (own.0 + more.0, own.1 + more.1));
        self
    }
}

impl ShapeGrids {
    /// From the ends of each family's prior.
    pub(crate) fn new(shapes: &ByFamily<[f64; 2]>) -> Self {
        Self(ByFamily::from_fn(|family| Grid::new(family, shapes[family])))
    }

    /// `ln ∫ Π P(k | shape) · exp(-hazard · mean(shape)) d prior(shape)`. The hazard is that of deletions which
    /// start left of the sequence; pass 0 for the lengths alone.
    pub(crate) fn log_evidence(&self, sample: &LengthSample, family: Family, hazard: f64) -> f64 {
        let grid = &self.0[family];
        let (statistic, base) = sample.sums[family as usize];
        let terms: [f64; POINTS] = std::array::from_fn(|i| {
            grid.natural[i] * statistic - sample.count * grid.log_total[i] - hazard * grid.mean[i]
        });
        base + log_sum_exp(&terms) - libm::log(POINTS as f64)
    }

    /// The shape within the prior whose log mean length is nearest to `log_mean`.
    pub(crate) fn shape_with_log_mean(&self, family: Family, log_mean: f64) -> f64 {
        let table = &self.0[family].log_means;
        let above = table.partition_point(|point| point.0 < log_mean).clamp(1, table.len() - 1);
        let a = table[above - 1];
        let b = table[above];
        a.1 + (b.1 - a.1) * ((log_mean - a.0) / (b.0 - a.0)).clamp(0.0, 1.0)
    }

    /// The log mean length of a law within the prior, to three decimals and far quicker than [`LengthLaw::mean`].
    pub(crate) fn log_mean(&self, law: LengthLaw) -> f64 {
        let table = &self.0[law.family].log_means;
        let steps = (table.len() - 1) as f64;
        let place = steps * (law.shape - table[0].1) / (table[table.len() - 1].1 - table[0].1);
        let below = (place as usize).min(table.len() - 2);
        table[below].0 + (place - below as f64) * (table[below + 1].0 - table[below].0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shapes_are_recovered_from_their_means() {
        for (family, shape) in [(Family::Zipf, 1.7), (Family::Geometric, 0.05), (Family::Poisson, 3.3)] {
            let law = LengthLaw { family, shape };
            assert!((PUBLISHED.log_mean(law) - libm::log(law.mean())).abs() < 1e-3);
            let found = PUBLISHED.shape_with_log_mean(family, libm::log(law.mean()));
            assert!((found / shape - 1.0).abs() < 1e-3, "{family:?}: {found}");
        }
        assert_eq!(PUBLISHED.shape_with_log_mean(Family::Poisson, 4.5), 25.0);
    }

    #[test]
    fn the_evidence_of_one_length_is_a_probability_law() {
        for family in Family::ALL {
            let evidence = |length| {
                let mut sample = LengthSample::default();
                sample.add(length);
                libm::exp(PUBLISHED.log_evidence(&sample, family, 0.0))
            };
            assert!(((1..=150).map(evidence).sum::<f64>() - 1.0).abs() < 1e-6);
        }
    }
}
