//! A sample of numbers, condensed for a report.

use crate::numeric::quantile;
use crate::wording::{percent, significant};
use serde::{Deserialize, Serialize};

/// A median and the central 95%.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Interval {
    pub low: f64,
    pub median: f64,
    pub high: f64,
}

impl Interval {
    pub fn of(ascending: &[f64]) -> Self {
        let [low, median, high] = [0.025, 0.5, 0.975].map(|share| quantile(ascending, share));
        Self { low, median, high }
    }

    /// Of a value whose natural logarithm is normal.
    pub(crate) fn log_normal(mean: f64, deviation: f64) -> Self {
        let [low, median, high] = [-1.96, 0.0, 1.96].map(|z| libm::exp(mean + z * deviation));
        Self { low, median, high }
    }

    pub fn holds(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// Such as "2.1 (1.6 to 2.7)".
    pub fn text(&self) -> String {
        self.text_with("")
    }

    /// With words between the median and its interval.
    pub(crate) fn text_with(&self, words: &str) -> String {
        // An end near 1 must show on which side it lies.
        let digits = |value: f64| if (0.95..1.05).contains(&value) { 3 } else { 2 };
        let [median, low, high] = [self.median, self.low, self.high].map(|value| significant(value, digits(value)));
        format!("{median}{words} ({low} to {high})")
    }

    pub(crate) fn percent_text(&self) -> String {
        format!("{} ({} to {})", percent(self.median), percent(self.low), percent(self.high))
    }

    pub(crate) fn times(&self, factor: f64) -> Self {
        Self { low: factor * self.low, median: factor * self.median, high: factor * self.high }
    }

    pub(crate) fn inverse(&self) -> Self {
        Self { low: 1.0 / self.high, median: 1.0 / self.median, high: 1.0 / self.low }
    }
}

/// Counts in bins of equal width, or of equal ratio, from `start` to `end`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Histogram {
    pub start: f64,
    pub end: f64,
    pub logarithmic: bool,
    pub counts: Vec<u32>,
}

impl Histogram {
    /// Values beyond an end count in the bin at that end.
    pub(crate) fn of(values: &[f64], [start, end]: [f64; 2], bins: usize, logarithmic: bool) -> Self {
        let end = if end > start { end } else { start + 1.0 };
        let scale = |x: f64| if logarithmic { libm::log(x) } else { x };
        let origin = scale(start);
        let span = scale(end) - scale(start);
        let mut counts = vec![0; bins];
        for &value in values {
            counts[(((scale(value) - origin) / span * bins as f64) as usize).min(bins - 1)] += 1;
        }
        Self { start, end, logarithmic, counts }
    }

    /// Each bin's two edges and its share of the values.
    pub(crate) fn bins(&self) -> impl Iterator<Item = ([f64; 2], f64)> {
        let total: f64 = self.counts.iter().copied().map(f64::from).sum();
        let edge = |i: usize| {
            let along = i as f64 / self.counts.len() as f64;
            match self.logarithmic {
                true => self.start * libm::pow(self.end / self.start, along),
                false => self.start + (self.end - self.start) * along,
            }
        };
        self.counts
            .iter()
            .enumerate()
            .map(move |(i, &count)| ([edge(i), edge(i + 1)], f64::from(count) / total.max(1.0)))
    }
}
