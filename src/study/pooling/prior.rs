//! What a run believed of each measure before it saw its gene.

use crate::model::shape_grid::ShapeGrids;
use crate::model::{ByFamily, Family, Measure, Prior, mean_of_both};
use libm::{exp, exp10, log};
use std::f64::consts::LN_10;

/// Log mean lengths, from 0, fall in so many bins of this width. That reaches past the longest that a prior allows.
const BINS: usize = 80;
const WIDTH: f64 = 0.05;
/// The prior of the rates' ratio is summed over so many points.
const RATIOS: usize = 9;

type Masses = [f64; BINS];

/// The priors of the log mean lengths, which follow from those of the shapes and of the rates' ratio.
pub(super) struct LengthPriors {
    of_one_kind: ByFamily<Masses>,
    of_both: ByFamily<Masses>,
}

impl LengthPriors {
    pub(super) fn new(prior: &Prior) -> Self {
        let grids = ShapeGrids::new(&prior.shapes);
        let of_one_kind = ByFamily::from_fn(|family| {
            let [low, high] = prior.shapes[family];
            let shape = |edge: usize| grids.shape_with_log_mean(family, edge as f64 * WIDTH);
            std::array::from_fn(|bin| (shape(bin + 1) - shape(bin)).abs() / (high - low))
        });
        let of_both = ByFamily::from_fn(|family| of_both(&of_one_kind[family], prior.log_rate_ratio));
        Self { of_one_kind, of_both }
    }

    /// Whether they hold for `other` too, if they were made for `own`.
    pub(super) fn are_shared(own: &Prior, other: &Prior) -> bool {
        own.shapes == other.shapes && own.log_rate_ratio == other.log_rate_ratio
    }
}

/// Half is SIM, where both kinds have one length, and half RIM.
fn of_both(of_one_kind: &Masses, [low, high]: [f64; 2]) -> Masses {
    let mut masses = of_one_kind.map(|mass| mass / 2.0);
    let lengths: Vec<(f64, f64)> = (0..BINS)
        .filter(|&bin| of_one_kind[bin] > 0.0)
        .map(|bin| (exp((bin as f64 + 0.5) * WIDTH), of_one_kind[bin]))
        .collect();
    for step in 0..RATIOS {
        let bias = exp10(-(low + (high - low) * (step as f64 + 0.5) / RATIOS as f64));
        for &(inserted, first) in &lengths {
            for &(deleted, second) in &lengths {
                let bin = (log(mean_of_both(inserted, deleted, bias)) / WIDTH) as usize;
                masses[bin.min(BINS - 1)] += first * second / (2 * RATIOS) as f64;
            }
        }
    }
    masses
}

/// The prior of a measure's logarithm.
pub(super) struct Density {
    pub range: [f64; 2],
    /// Without them it is uniform.
    masses: Option<Box<Masses>>,
}

impl Density {
    /// With the families mixed by these weights.
    pub(super) fn new(measure: Measure, prior: &Prior, lengths: &LengthPriors, weights: &ByFamily<f64>) -> Self {
        let uniform = |range: [f64; 2]| Self { range: range.map(|end| LN_10 * end), masses: None };
        let by_family = match measure {
            Measure::DeletionBias => return uniform([-prior.log_rate_ratio[1], -prior.log_rate_ratio[0]]),
            Measure::TotalRate => return uniform(prior.log_total_rate),
            Measure::MeanLength => &lengths.of_both,
            Measure::MeanInsertionLength | Measure::MeanDeletionLength => &lengths.of_one_kind,
        };
        let masses: Masses =
            std::array::from_fn(|bin| Family::ALL.iter().map(|&family| weights[family] * by_family[family][bin]).sum());
        let first = masses.iter().position(|&mass| mass > 0.0).unwrap_or(0);
        let last = masses.iter().rposition(|&mass| mass > 0.0).unwrap_or(0);
        Self { range: [first as f64 * WIDTH, (last + 1) as f64 * WIDTH], masses: Some(Box::new(masses)) }
    }

    /// Within its range, and up to a constant factor.
    pub(super) fn at(&self, logarithm: f64) -> f64 {
        self.masses.as_ref().map_or(1.0, |masses| masses[((logarithm / WIDTH) as usize).min(BINS - 1)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::shape_grid::PUBLISHED;
    use crate::model::{Model, Variant};
    use crate::numeric::{deviation, mean};
    use crate::random::{Purpose, stream};

    #[test]
    fn the_prior_of_the_mean_length_is_that_of_the_draws() {
        const DRAWS: usize = 20_000;
        let prior = Prior { log_rate_ratio: [-1.6, 1.0], ..Prior::published(100, 100) };
        let lengths = LengthPriors::new(&prior);
        let rng = &mut stream(1, Purpose::Simulate, 0);
        for family in Family::ALL {
            let model = |index: usize| Model { family, variant: [Variant::Sim, Variant::Rim][index % 2] };
            let draw = |index| Measure::MeanLength.logarithm(&prior.draw(model(index), rng), &PUBLISHED);
            let draws: Vec<f64> = (0..DRAWS).map(draw).collect();
            let masses = lengths.of_both[family];
            let expected: f64 = (0..BINS).map(|bin| masses[bin] * (bin as f64 + 0.5) * WIDTH).sum();
            // Four standard errors of the draws' mean.
            assert!((expected - mean(&draws)).abs() < 4.0 * deviation(&draws) / (DRAWS as f64).sqrt(), "{family:?}");
        }
    }
}
