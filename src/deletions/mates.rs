//! The length of the fragments, and what a read's mate says of where each of its bases lies (Shrestha, Yoshikawa and
//! Asai 2018).

use super::columns::Track;
use super::scores::T;
use crate::numeric::{quantile, square};
use crate::wording::significant;
use libm::{exp, log};
use serde::{Deserialize, Serialize};
use std::f64::consts::TAU;

/// The prior chances that the mate lies somewhere unrelated, and that a deletion lies between it and the base. Without
/// the second, the far flank of a split read would look unrelated, and lose to a repeat at the usual distance.
pub(crate) const UNRELATED: f64 = 0.01;
pub(crate) const DELETED: f64 = 0.01;
/// Fewer pairs say too little of the fragments.
pub(crate) const FEWEST_PAIRS: usize = 100;
/// The distance between a normal law's quartiles, in standard deviations.
const NORMAL_INTERQUARTILE_RANGE: f64 = 1.34898;
/// The length of a deletion between a base and its mate is uniform on a log scale between these.
const SHORTEST_BETWEEN: f64 = 20.0;
pub(crate) const LONGEST_BETWEEN: f64 = 10_000.0;

/// A normal law.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fragments {
    pub mean: f64,
    pub deviation: f64,
}

impl Fragments {
    /// From the median and quartiles, which stray pairs do not move.
    pub(crate) fn estimate(ascending: &[f64]) -> Option<Self> {
        (ascending.len() >= FEWEST_PAIRS).then(|| {
            let [low, mean, high] = [0.25, 0.5, 0.75].map(|share| quantile(ascending, share));
            Self { mean, deviation: ((high - low) / NORMAL_INTERQUARTILE_RANGE).max(1.0) }
        })
    }

    pub(crate) fn density(self, length: f64) -> f64 {
        match (length - self.mean) / self.deviation {
            z if z.abs() > 12.0 => 0.0,
            z => exp(-square(z) / 2.0) / (self.deviation * TAU.sqrt()),
        }
    }

    pub(crate) fn is_usual(self, length: f64) -> bool {
        (length - self.mean).abs() <= 3.0 * self.deviation
    }
}

impl std::fmt::Display for Fragments {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} ± {}", significant(self.mean, 3), significant(self.deviation, 2))
    }
}

/// What a base of `track`, with this origin, and the mate's candidate imply, if they face each other.
fn implied(track: &Track, origin: i64, mate: &Track) -> Option<f64> {
    let length = 1 + if track.candidate.reverse { origin - mate.origin } else { mate.origin - origin };
    (track.contig == mate.contig && track.candidate.reverse != mate.candidate.reverse && length > 0)
        .then_some(length as f64)
}

/// The fragment's length, if all of the two reads' candidates imply the same.
pub(crate) fn unambiguous_length([reads, mates]: [&[Track]; 2]) -> Option<f64> {
    let mut lengths = reads.iter().flat_map(|track| mates.iter().filter_map(|mate| implied(track, track.origin, mate)));
    lengths.next().filter(|&first| lengths.all(|length| length == first))
}

/// Shifts each base's probability among the candidates, and keeps its chance of being unaligned. The reference has
/// `known` bases, and `deleted` is [`DELETED`].
pub(crate) fn update(
    tracks: &mut [Track],
    mates: &[Track],
    length: usize,
    fragments: Fragments,
    known: f64,
    deleted: f64,
) {
    let Some(top) = mates.iter().map(|mate| mate.candidate.score).max().filter(|_| tracks.len() > 1) else { return };
    let weights: Vec<f64> = mates.iter().map(|mate| exp(f64::from(mate.candidate.score - top) / T)).collect();
    let total: f64 = weights.iter().sum();
    let density = |length: f64| {
        let plain = (1.0 - UNRELATED - deleted) * fragments.density(length);
        match length - fragments.mean {
            excess @ SHORTEST_BETWEEN..=LONGEST_BETWEEN => {
                plain + deleted / (excess * log(LONGEST_BETWEEN / SHORTEST_BETWEEN))
            }
            _ => plain,
        }
    };
    let mut sums = vec![Aligned::default(); length];
    for track in tracks.iter_mut() {
        // Neighbouring bases mostly share an origin, and with it the mate's likelihood.
        let mut last_origin = i64::MIN;
        let mut likelihood = 0.0;
        for (index, sum) in sums[track.first..][..track.columns.len()].iter_mut().enumerate() {
            let origin = track.columns[index].origin;
            if origin != last_origin {
                let near = mates
                    .iter()
                    .zip(&weights)
                    .filter_map(|(mate, weight)| Some(weight * density(implied(track, origin, mate)?)));
                likelihood = UNRELATED / (2.0 * known) + near.sum::<f64>() / total;
                last_origin = origin;
            }
            let column = &mut track.columns[index];
            column.after = column.before * likelihood;
            sum.before += column.before;
            sum.after += column.after;
        }
    }
    for track in tracks {
        for (column, sum) in track.columns.iter_mut().zip(&sums[track.first..]) {
            column.after = crate::numeric::ratio(column.after * sum.before, sum.after);
        }
    }
}

/// A base's columns summed over the candidates, before and after they are weighted by the mate's likelihood.
#[derive(Clone, Copy, Default)]
struct Aligned {
    before: f64,
    after: f64,
}
