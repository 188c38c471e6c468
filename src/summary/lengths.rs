//! Lengths of gaps or events, counted in classes.

use super::{GapPattern, Scanner, Statistics};
use crate::model::law::LOG_LENGTH;
use crate::model::shape_grid::LengthSample;
use crate::numeric::{ratio, square};

/// Where each class of unique gap lengths starts.
pub(crate) const GAP_CLASSES: [u32; 10] = [1, 2, 3, 4, 6, 9, 14, 21, 33, 60];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lengths<const CLASSES: usize> {
    pub starts: &'static [u32; CLASSES],
    pub classes: [u32; CLASSES],
    pub sample: LengthSample,
    log_sum: f64,
    log_squares: f64,
}

impl<const CLASSES: usize> Lengths<CLASSES> {
    pub(crate) fn new(starts: &'static [u32; CLASSES]) -> Self {
        Self { starts, classes: [0; CLASSES], sample: LengthSample::default(), log_sum: 0.0, log_squares: 0.0 }
    }

    pub(crate) fn add(&mut self, length: u32) {
        self.classes[self.starts[1..].iter().map(|&start| usize::from(length >= start)).sum::<usize>()] += 1;
        let log_length = LOG_LENGTH.get(length as usize).copied().unwrap_or_else(|| libm::log(length.into()));
        self.log_sum += log_length;
        self.log_squares += square(log_length);
        self.sample.add(length);
    }

    pub(crate) fn mean_log(&self) -> f64 {
        ratio(self.log_sum, self.sample.count)
    }

    pub(crate) fn deviation_of_log(&self) -> f64 {
        (ratio(self.log_squares, self.sample.count) - square(self.mean_log())).max(0.0).sqrt()
    }
}

/// An alignment's gaps in numbers.
#[derive(Clone, Debug)]
pub struct Summary {
    pub statistics: Statistics,
    pub(crate) unique_gaps: Lengths<{ GAP_CLASSES.len() }>,
    /// The mean ungapped length of the rows.
    pub mean_length: f64,
}

impl Summary {
    pub fn of(rows: &[Vec<u8>]) -> Self {
        Self::of_pattern(&GapPattern::of(rows))
    }

    pub(crate) fn of_pattern(pattern: &GapPattern) -> Self {
        let mut unique_gaps = Lengths::new(&GAP_CLASSES);
        let statistics = Scanner::default().statistics(pattern, |gap| unique_gaps.add(gap.length));
        let residues: f64 = pattern.runs().map(|run| f64::from(run.length) * f64::from(run.holders())).sum();
        Self { statistics, unique_gaps, mean_length: residues / pattern.taxa as f64 }
    }
}
