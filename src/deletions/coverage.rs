//! How deeply the reference is read, and where reads begin. It takes 1.5 bytes a base, however many reads there are.

use super::signs::Signs;
use std::ops::Range;

pub(crate) const DEPTH_BIN: u32 = 8;
const ORIGIN_BIN: u32 = 16;
/// A place is an amplicon's end if so many reads begin there, which is more than PCR copies a sheared molecule; or if
/// they are this share of all reads.
const PILE: u32 = 20;
const SMALL_PILE: u32 = 5;
const SHARE_OF_LIBRARY: f64 = 0.25;
/// Also, a few of the bins within so many must have this share of the reads that begin in them all.
const NEARBY_BINS: usize = 16;
const PILES: usize = 8;
const PILED_SHARE: f64 = 0.8;

/// Counts in bins, while the reads stream past.
pub(crate) struct Counter {
    starts: Vec<u32>,
    ends: Vec<u32>,
    origins: [Vec<u32>; 2],
    reads: u64,
    stretches: u64,
    bases: u64,
}

impl Counter {
    pub(crate) fn new(reference_bases: usize) -> Self {
        let bins = |width: u32| vec![0; reference_bases / width as usize + 2];
        let origins = [bins(ORIGIN_BIN), bins(ORIGIN_BIN)];
        Self { starts: bins(DEPTH_BIN), ends: bins(DEPTH_BIN), origins, reads: 0, stretches: 0, bases: 0 }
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
            self.reads += origins.len() as u64;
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

    /// At up to 200 places in a span, in ascending order.
    fn depths(&self, span: Range<u32>) -> Vec<u32> {
        let places = span.clone().step_by(span.len().div_ceil(200).max(DEPTH_BIN as usize));
        let mut depths: Vec<u32> = places.map(|at| self.across(at..at)).collect();
        depths.sort_unstable();
        depths
    }

    /// What the deepest tenth of a span reaches.
    pub(crate) fn peak(&self, span: Range<u32>) -> f64 {
        let depths = self.depths(span);
        depths.get(9 * depths.len() / 10).copied().map_or(0.0, f64::from)
    }

    /// The mean of the middle half, which a short repeat does not move.
    pub(crate) fn depth(&self, span: Range<u32>) -> f64 {
        let depths = self.depths(span);
        let middle = &depths[depths.len() / 4..depths.len() - depths.len() / 4];
        crate::numeric::ratio(middle.iter().copied().map(f64::from).sum(), middle.len() as f64)
    }

    /// Whether the reads of this strand begin here because a primer does.
    pub(crate) fn is_primer(&self, strand: usize, origin: u32) -> bool {
        let bins = &self.0.origins[strand];
        let own = (bins.len() - 1).min((origin / ORIGIN_BIN) as usize);
        let mut nearby = bins[own.saturating_sub(NEARBY_BINS)..bins.len().min(own + NEARBY_BINS + 1)].to_vec();
        nearby.sort_unstable();
        let piled: u32 = nearby.iter().rev().take(PILES).sum();
        let is_most = f64::from(bins[own]) >= SHARE_OF_LIBRARY * self.0.reads as f64 / 2.0;
        bins[own] >= if is_most { SMALL_PILE } else { PILE }
            && f64::from(piled) >= PILED_SHARE * f64::from(nearby.iter().sum::<u32>())
    }
}
