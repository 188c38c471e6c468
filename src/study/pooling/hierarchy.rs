//! The hierarchical model of one measure. A gene's true logarithm is normal about the study's `mean`, with a `spread`
//! between genes, and its reading is normal about that.
//!
//! The mean has a flat prior, so for each spread τ its posterior is normal about the readings' average under the weights
//! 1 / (error² + τ²). The spread is summed over a grid.

use super::Reading;
use crate::numeric::{quantile, softmax, sorted, square};
use libm::{erfc, log};

/// The spread's prior is exponential with this mean: genes that are alike stay plausible, and so do those that differ
/// threefold.
const LIKELY_SPREAD: f64 = 0.3;
/// The grid is finer near 0, where the readings' errors decide.
const POINTS: usize = 96;
const WIDEST_SPREAD: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Hierarchy {
    /// The posterior mean and standard deviation of the study's mean.
    pub mean: f64,
    pub error: f64,
    /// The spread's posterior mean.
    pub spread: f64,
}

/// Given one spread.
struct Conditional {
    spread: f64,
    mean: f64,
    variance: f64,
    log_weight: f64,
}

impl Conditional {
    fn new(readings: &[&Reading], point: usize) -> Self {
        let place = (point as f64 + 0.5) / POINTS as f64;
        let spread = WIDEST_SPREAD * square(place);
        let weight = |reading: &&Reading| 1.0 / (square(reading.error) + square(spread));
        let precision: f64 = readings.iter().map(weight).sum();
        let mean = readings.iter().map(|reading| weight(reading) * reading.centre).sum::<f64>() / precision;
        let scatter: f64 = readings.iter().map(|reading| weight(reading) * square(reading.centre - mean)).sum();
        // Sixteen weights can be multiplied before a logarithm is needed.
        let log_weights: f64 = readings.chunks(16).map(|some| log(some.iter().map(weight).product())).sum();
        // The last term is the width of the grid's step here.
        let log_weight = (log_weights - log(precision) - scatter) / 2.0 - spread / LIKELY_SPREAD + log(place);
        Self { spread, mean, variance: 1.0 / precision, log_weight }
    }
}

impl Hierarchy {
    pub(super) fn fit(readings: &[&Reading]) -> Self {
        let grid: [Conditional; POINTS] = std::array::from_fn(|point| Conditional::new(readings, point));
        let weights = softmax(grid.each_ref().map(|given| given.log_weight));
        let expected = |value: &dyn Fn(&Conditional) -> f64| -> f64 {
            grid.iter().zip(weights).map(|(given, weight)| weight * value(given)).sum()
        };
        let mean = expected(&|given| given.mean);
        let variance = expected(&|given| given.variance + square(given.mean - mean));
        Self { mean, error: variance.sqrt(), spread: expected(&|given| given.spread) }
    }

    /// How many standard deviations a further gene's reading lies from what is expected of it.
    fn distance(&self, reading: &Reading) -> f64 {
        (reading.centre - self.mean) / (square(reading.error) + square(self.spread) + square(self.error)).sqrt()
    }
}

/// The readings that disagree with the rest, by a test that errs at most so often in all of them together.
///
/// Odd genes widen the spread and so hide each other. Those far from the median are therefore set apart first, and each
/// is then tested against the fit of the others.
pub(super) fn outliers(readings: &[Reading], level: f64) -> Vec<&Reading> {
    /// A vaguer likelihood is far from a bell, and its tail is not to be trusted.
    const VAGUE: f64 = 0.8;
    const FEWEST: usize = 6;
    /// In robust standard deviations, which are 1.48 times the median distance.
    const FAR: f64 = 3.0 * 1.48;
    let clear: Vec<&Reading> = readings.iter().filter(|reading| reading.error < VAGUE).collect();
    if clear.len() < FEWEST {
        return Vec::new();
    }
    let middle = quantile(&sorted(clear.iter().map(|reading| reading.centre)), 0.5);
    let offset = |reading: &Reading| (reading.centre - middle).abs();
    let reach = FAR * quantile(&sorted(clear.iter().copied().map(offset)), 0.5);
    let (mut apart, usual): (Vec<&Reading>, Vec<&Reading>) = clear.iter().partition(|reading| offset(reading) > reach);
    if !apart.is_empty() {
        let rest = Hierarchy::fit(&usual);
        let p_value = |reading: &Reading| erfc(rest.distance(reading).abs() / std::f64::consts::SQRT_2);
        apart.retain(|reading| p_value(reading) * (clear.len() as f64) < level);
    }
    apart
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::share;
    use crate::random::{Purpose, Rng, log_normal, stream, uniform};
    use crate::report::Interval;

    fn readings(count: usize, spread: f64, rng: &mut Rng) -> Vec<Reading> {
        let reading = |index: usize| {
            let error = uniform([0.2, 0.7], rng);
            let centre = 1.0 + log(log_normal(spread, rng) * log_normal(error, rng));
            Reading { dataset: index.to_string(), alone: Interval::default(), centre, error }
        };
        (0..count).map(reading).collect()
    }

    #[test]
    fn intervals_hold_and_few_genes_are_named_whether_they_are_alike_or_not() {
        const STUDIES: usize = 400;
        let rng = &mut stream(2, Purpose::Simulate, 0);
        for (count, spread) in [(8, 0.3), (40, 0.0), (40, 0.8), (400, 0.3)] {
            let studies: Vec<_> = (0..STUDIES).map(|_| readings(count, spread, rng)).collect();
            let fits: Vec<_> = studies.iter().map(|study| Hierarchy::fit(&Vec::from_iter(study))).collect();
            // A share of 5% in 400 studies has a standard error of 1.1%; allow three.
            let missed = share(&fits, |fit| (fit.mean - 1.0).abs() > 1.96 * fit.error);
            assert!((0.017..0.083).contains(&missed), "{count} genes, spread {spread}: {missed}");
            assert!(share(&studies, |study| !outliers(study, 0.02).is_empty()) < 0.083, "{count}, {spread}");
        }
    }

    #[test]
    fn odd_genes_do_not_hide_each_other() {
        let mut study = readings(12, 0.0, &mut stream(3, Purpose::Simulate, 0));
        for odd in &mut study[..3] {
            (odd.centre, odd.error) = (3.5, 0.3);
        }
        assert_eq!(Vec::from_iter(outliers(&study, 0.02).iter().map(|odd| &odd.dataset)), ["0", "1", "2"]);
    }
}
