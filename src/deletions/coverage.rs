//! How deeply the reference is read, and where reads begin. It takes 1.5 bytes a base, however many reads there are.

use super::signs::Signs;
use std::ops::Range;

pub(crate) const DEPTH_BIN: u32 = 8;
const ORIGIN_BIN: u32 = 16;
/// A place is an amplicon's end if at least so many reads begin there, and a few such places have this share of all the
/// reads that begin within so many bins.
const FEWEST_IN_PILE: u32 = 5;
const PILES: usize = 3;
const PILED_SHARE: f64 = 0.7;
const NEARBY_BINS: usize = 16;

/// Counts in bins, while the reads stream past.
pub(crate) struct Counter {
    starts: Vec<u32>,
    ends: Vec<u32>,
    origins: [Vec<u32>; 2],
    stretches: u64,
    bases: u64,
}

impl Counter {
    pub(crate) fn new(reference_bases: usize) -> Self {
        let bins = |width: u32| vec![0; reference_bases / width as usize + 2];
        let origins = [bins(ORIGIN_BIN), bins(ORIGIN_BIN)];
        Self { starts: bins(DEPTH_BIN), ends: bins(DEPTH_BIN), origins, stretches: 0, bases: 0 }
    }

    /// A stretch is cut back to whole bins.
    pub(crate) fn add(&mut self, signs: &Signs) {
        for span in &signs.covered {
            self.starts[span.start.div_ceil(DEPTH_BIN) as usize] += 1;
            self.ends[(span.end / DEPTH_BIN) as usize] += 1;
            self.stretches += 1;
            self.bases += span.len() as u64;
        }
        for (bins, origins) in self.origins.iter_mut().zip(&signs.origins) {
            let last = bins.len() - 1;
            origins.iter().for_each(|origin| bins[last.min((origin / ORIGIN_BIN) as usize)] += 1);
        }
    }

    pub(crate) fn finish(mut self) -> Coverage {
        // The sums may wrap, since only their differences are used.
        for bins in [&mut self.starts, &mut self.ends] {
            (1..bins.len()).for_each(|bin| bins[bin] = bins[bin].wrapping_add(bins[bin - 1]));
        }
        Coverage(self)
    }
}

/// The same, with `starts` and `ends` summed from the left.
pub(crate) struct Coverage(Counter);

impl Coverage {
    pub(crate) fn stretches(&self) -> u64 {
        self.0.stretches
    }

    /// In bases.
    pub(crate) fn mean_stretch(&self) -> f64 {
        crate::numeric::ratio(self.0.bases as f64, self.0.stretches as f64)
    }

    /// The fragments that show all of this span unbroken, with its ends moved to the nearest edges of bins: those that
    /// have begun by its start, less those that are over before its end. One that lies within it counts against.
    pub(crate) fn across(&self, span: Range<u32>) -> u32 {
        let Counter { starts, ends, .. } = &self.0;
        let edge = |at: u32| (starts.len() - 1).min((at.saturating_add(DEPTH_BIN / 2) / DEPTH_BIN) as usize);
        let difference = starts[edge(span.start)].wrapping_sub(ends[edge(span.end).saturating_sub(1)]);
        (difference as i32).max(0) as u32
    }

    /// The mean over a span, from up to 200 places in it.
    pub(crate) fn depth(&self, span: Range<u32>) -> f64 {
        let places = span.clone().step_by(span.len().div_ceil(200).max(DEPTH_BIN as usize));
        let sum: f64 = places.clone().map(|at| f64::from(self.across(at..at))).sum();
        crate::numeric::ratio(sum, places.count() as f64)
    }

    /// Whether the reads of this strand begin here because a primer does.
    pub(crate) fn is_primer(&self, strand: usize, origin: u32) -> bool {
        let bins = &self.0.origins[strand];
        let own = (bins.len() - 1).min((origin / ORIGIN_BIN) as usize);
        let mut nearby = bins[own.saturating_sub(NEARBY_BINS)..bins.len().min(own + NEARBY_BINS + 1)].to_vec();
        nearby.sort_unstable();
        let piled: u32 = nearby.iter().rev().take(PILES).sum();
        bins[own] >= FEWEST_IN_PILE && f64::from(piled) >= PILED_SHARE * f64::from(nearby.iter().sum::<u32>())
    }
}
