//! Does the best model fit at all? Posterior predictive p-values of the 27 statistics, and their adequacy match.

use super::runner::Draw;
use super::runner::SimulationRunner;
use crate::RunError;
use crate::error::Runaway;
use crate::model::{ByFamily, Family};
use crate::numeric::{quantile, sorted};
use crate::random::Purpose;
use crate::report::{Adequacy, GapLengths, Histogram, IN_RANGE, Interval, Predicted};
use crate::summary::Summary;
use crate::summary::lengths::GAP_CLASSES;
use crate::summary::statistics::COUNT;
use crate::summary::{ByStatistic, Statistics};

/// How replicates equal to the observed value count towards its p-value.
#[derive(Clone, Copy)]
pub(crate) enum Ties {
    /// Half of them. Otherwise a count that is 0 in the data and in every replicate would fail.
    Half,
    /// All of them, as in the paper.
    AtMost,
}

pub(crate) fn assess(observed: &Statistics, replicates: &[Statistics], ties: Ties) -> Adequacy {
    let columns = ByStatistic::from_fn(|k| sorted(replicates.iter().map(|replicate| replicate[k])));
    // A replicate is ranked among the others, so it leaves itself out.
    let p_values = |values: &Statistics, itself: usize| {
        Statistics::from_fn(|k| {
            let below = columns[k].partition_point(|&x| x < values[k]);
            let equal = (columns[k].partition_point(|&x| x <= values[k]) - below - itself) as f64;
            let counted = match ties {
                Ties::Half => equal / 2.0,
                Ties::AtMost => equal,
            };
            (below as f64 + counted) / (replicates.len() - itself) as f64
        })
    };
    let in_range = |p_values: &Statistics| p_values.iter().filter(|p| IN_RANGE.contains(p)).count();
    let matches = sorted(replicates.iter().map(|replicate| in_range(&p_values(replicate, 1)) as f64));
    let mut histogram = vec![0; COUNT + 1];
    matches.iter().for_each(|&count| histogram[count as usize] += 1);
    let p_values = p_values(observed, 0);
    let first_percentile = matches[matches.len() / 100];
    let matched = in_range(&p_values) as f64;
    Adequacy {
        // Settled by `Misfit::find`, once every check is in.
        fits: false,
        matched: matched / COUNT as f64,
        threshold: first_percentile / COUNT as f64,
        histogram,
        p_values,
        predicted: ByStatistic::from_fn(|k| predicted(&columns[k], observed[k])),
        borderline: false,
        hump: None,
        crowding: None,
    }
}

fn predicted(ascending: &[f64], observed: f64) -> Predicted {
    const BINS: f64 = 24.0;
    let low = quantile(ascending, 0.002).min(observed);
    let high = quantile(ascending, 0.998).max(observed);
    // Counts get bins of whole numbers, so that some bins do not hold more values than others.
    let histogram = if ascending.iter().all(|x| x.fract() == 0.0) {
        let start = low.floor() - 0.5;
        let span = high.ceil() - low.floor() + 1.0;
        let width = (span / BINS).ceil();
        let bins = (span / width).ceil();
        Histogram::of(ascending, [start, start + bins * width], bins as usize, false)
    } else {
        Histogram::of(ascending, [low, high], BINS as usize, false)
    };
    Predicted { interval: Interval::of(ascending), histogram }
}

/// So many replicates from one family's posterior.
pub(super) fn predict(
    runner: &mut SimulationRunner,
    family: Family,
    count: usize,
    simulate: impl Fn(&mut Draw) -> Result<Summary, Runaway> + Sync,
) -> Result<Vec<Summary>, RunError> {
    let first = family as usize * count;
    runner.run("Predicting gap lengths", Purpose::Prediction, first..first + count, simulate)
}

/// The data's unique gaps by length, beside those of each family's replicates.
pub(super) fn gap_lengths(observed: &Summary, replicates: &ByFamily<Vec<Summary>>) -> GapLengths {
    let by_class = |family: Family| {
        let counts = move |class: usize| {
            sorted(replicates[family].iter().map(|other| f64::from(other.unique_gaps.classes[class])))
        };
        (0..GAP_CLASSES.len()).map(counts)
    };
    GapLengths {
        class_starts: GAP_CLASSES.to_vec(),
        observed: observed.unique_gaps.classes.to_vec(),
        predicted: ByFamily::from_fn(|family| by_class(family).map(|counts| Interval::of(&counts)).collect()),
        expected: Some(ByFamily::from_fn(|family| {
            by_class(family).map(|counts| crate::numeric::mean(&counts)).collect()
        })),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{Purpose, stream};
    use rand::RngExt;

    /// Statistic 0 is always zero, and the others are independent and uniform.
    fn replicates(count: usize) -> Vec<Statistics> {
        let mut rng = stream(1, Purpose::Simulate, 0);
        (0..count).map(|_| Statistics::from_fn(|k| if k == 0 { 0.0 } else { rng.random() })).collect()
    }

    #[test]
    fn a_count_that_is_always_zero_is_in_range() {
        let adequacy = assess(&Statistics::from_fn(|k| if k == 0 { 0.0 } else { 0.5 }), &replicates(1000), Ties::Half);
        assert_eq!((adequacy.p_values[0], adequacy.matched), (0.5, 1.0));
    }

    #[test]
    fn the_threshold_is_the_binomial_first_percentile() {
        // Of 26 statistics, each out with chance 0.05, 4 or more are out in 3.9% and 5 or more in 0.85%; at 10,000
        // replicates the threshold is therefore 4 or 5 out, and 6 out must fail.
        let out = |count: usize| {
            Statistics::from_fn(|k| {
                if k == 0 {
                    0.0
                } else if k <= count {
                    2.0
                } else {
                    0.5
                }
            })
        };
        let replicates = replicates(10_000);
        let [four, six] = [4, 6].map(|count| assess(&out(count), &replicates, Ties::Half));
        assert!(four.matched >= four.threshold && six.matched < six.threshold);
    }
}
