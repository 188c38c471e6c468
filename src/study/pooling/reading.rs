//! What one gene says of one measure, once its prior is divided out.
//!
//! A posterior leans towards its prior, and an average of many posteriors keeps all of that lean. So each gene is given
//! the bell-shaped likelihood which, times its prior, has the mean and variance of its posterior. This is the step of
//! expectation propagation (Minka 2001).

use super::Gene;
use super::prior::{Density, LengthPriors};
use crate::model::{ByFamily, Family, Measure};
use crate::numeric::square;
use crate::report::Interval;
use libm::{exp, log};

/// A run's intervals are made about a tenth wider than its errors, so that each holds. Pooling needs the errors.
const NARROWING: f64 = 0.9;
/// A gene that says next to nothing gets this error, which leaves it a hundredth of a usual gene's weight.
const LARGEST_ERROR: f64 = 5.0;
/// A posterior that presses on its prior shows only a slope, which must not be followed for ever. The likelihood's peak
/// is kept within so many of its errors from the posterior's mean.
const FURTHEST: f64 = 2.5;
/// The posterior is summed over so many points, within so many deviations of its mean.
const POINTS: usize = 40;
const REACH: f64 = 5.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub dataset: String,
    /// The gene's own estimate, under its prior and the study's shares of the families.
    pub alone: Interval,
    /// The peak and the standard deviation of the likelihood of the measure's logarithm.
    pub(super) centre: f64,
    pub(super) error: f64,
}

impl Reading {
    /// `None` if the report does not hold enough. The families are weighed by the gene's probabilities and the study's
    /// `shares`, since the same gaps mean a longer mean length under Zipf than under the others.
    pub(super) fn new(gene: &Gene, measure: Measure, shares: &ByFamily<f64>, lengths: &LengthPriors) -> Option<Self> {
        let digest = gene.digest;
        let beforehand = ByFamily::from_fn(|family| digest.moments[family][measure].map_or(0.0, |_| shares[family]));
        let weight = |family: Family| beforehand[family] * digest.families[family];
        let total: f64 = Family::ALL.map(weight).iter().sum();
        let parts =
            Family::ALL.map(|family| (weight(family) / total, digest.moments[family][measure].unwrap_or_default()));
        let mean: f64 = parts.iter().map(|(share, part)| share * part.mean).sum();
        let variance = parts.iter().map(|(share, part)| share * (square(part.deviation) + square(part.mean - mean)));
        let deviation = variance.sum::<f64>().sqrt();

        let prior = Density::new(measure, &digest.prior, lengths, &beforehand);
        let (centre, error) = likelihood(mean, NARROWING * deviation, &prior);
        // A rate is per unit of the gene's own tree, which may hold more or less than one substitution per site.
        let shift = if measure == Measure::TotalRate { -log(digest.substitution.scale) } else { 0.0 };
        let alone = Interval::log_normal(mean + shift, deviation);
        let is_sound = centre.is_finite() && error.is_normal() && alone.low.is_normal() && alone.high.is_normal();
        is_sound.then(|| Self { dataset: gene.name.to_owned(), alone, centre: centre + shift, error })
    }
}

/// Its centre and error. In z = (x - mean) / deviation the likelihood is exp(slope·z + curvature·z²), and Newton's
/// method finds the two that give the posterior E[z] = 0 and E[z²] = 1.
fn likelihood(mean: f64, deviation: f64, prior: &Density) -> (f64, f64) {
    const MOST_STEPS: usize = 30;
    const LONGEST_STEP: f64 = 0.5;
    let [from, to] = prior.range.map(|end| ((end - mean) / deviation).clamp(-REACH, REACH));
    let points: [f64; POINTS] = std::array::from_fn(|i| from + (to - from) * (i as f64 + 0.5) / POINTS as f64);
    let densities = points.map(|z| prior.at(mean + deviation * z));
    let mut slope = 0.0;
    let mut curvature = -0.5;
    for _ in 0..MOST_STEPS {
        let mut sums = [0.0; 5];
        for (z, density) in points.into_iter().zip(densities) {
            let mut term = density * exp(slope * z + curvature * z * z);
            for sum in &mut sums {
                *sum += term;
                term *= z;
            }
        }
        let [_, first, second, third, fourth] = sums.map(|sum| sum / sums[0]);
        // The covariances of z and z² are the derivatives of their means.
        let of_z = second - square(first);
        let between = third - first * second;
        let of_square = fourth - square(second);
        let determinant = of_z * of_square - square(between);
        let slope_step = (of_square * first - between * (second - 1.0)) / determinant;
        let curvature_step = (of_z * (second - 1.0) - between * first) / determinant;
        let size = slope_step.abs().max(curvature_step.abs());
        let damping = (LONGEST_STEP / size).min(1.0);
        slope -= damping * slope_step;
        curvature -= damping * curvature_step;
        if size < 1e-2 {
            break;
        }
    }
    let least = (1.0 / square(LARGEST_ERROR)).max(square(slope / deviation / FURTHEST));
    let precision = (-2.0 * curvature / square(deviation)).max(least);
    (mean + slope / deviation / precision, 1.0 / precision.sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Prior;

    #[test]
    fn a_posterior_against_its_priors_end_is_not_read_as_far_beyond_it() {
        let prior = Prior::published(100, 100);
        let density = Density::new(Measure::TotalRate, &prior, &LengthPriors::new(&prior), &[1.0; 3].into());
        // An exponential law below the end has its mean as its deviation.
        let (centre, _) = likelihood(density.range[1] - 0.1, 0.1, &density);
        assert!((0.0..1.0).contains(&(centre - density.range[1])), "{centre}");
    }

    #[test]
    fn a_likelihood_is_recovered_from_its_posterior_under_any_prior() {
        let prior = Prior::published(100, 100);
        let lengths = LengthPriors::new(&prior);
        let cases =
            [(Measure::DeletionBias, 2.0, 0.8), (Measure::TotalRate, -2.4, 0.3), (Measure::MeanLength, 2.0, 0.5)];
        for (measure, centre, error) in cases {
            let density = Density::new(measure, &prior, &lengths, &[0.2, 0.8, 0.0].into());
            let [low, high] = density.range;
            let points = (0..4_000).map(|i| low + (high - low) * (f64::from(i) + 0.5) / 4_000.0);
            let weighted: Vec<_> =
                points.map(|x| (x, density.at(x) * exp(-square((x - centre) / error) / 2.0))).collect();
            let moment = |power: f64| weighted.iter().map(|(x, weight)| weight * libm::pow(*x, power)).sum::<f64>();
            let mean = moment(1.0) / moment(0.0);
            let found = likelihood(mean, (moment(2.0) / moment(0.0) - square(mean)).sqrt(), &density);
            assert!((mean - centre).abs() > 0.1, "the prior of {measure:?} should pull");
            assert!((found.0 - centre).abs() < 0.02 && (found.1 - error).abs() < 0.02, "{measure:?}: {found:?}");
        }
    }
}
