//! The rows and gaps that the best model makes least often, even with faults like the data's. They are found before
//! anything is set aside, and decide nothing: they show the user where to look.

use super::Observed;
use crate::alignment::gaps_in;
use crate::alphabet::GAP;
use crate::numeric::share;
use crate::report::{RankedGap, Ranking, Suspect};
use crate::summary::stretches::{Oddity, Stretch, bare_ends, largest_stretches, stretches};
use std::collections::BTreeMap;
use std::ops::Range;

/// The ranking lists this many rows, and this many gaps.
const RANKED: usize = 10;
/// A row is named if at most this share of replicates have any row as odd.
const SUSPECT: f64 = 0.02;
/// A row that lacks this share of its own length at one end is named however likely that is. This is read off the
/// user's alignment, since realignment can scatter a fragment.
const CUT_SHORT: f64 = 0.35;

/// What is most unusual in one replicate.
#[derive(Clone, Copy)]
pub(crate) struct Extremes {
    /// By [`Oddity`].
    stretches: [u32; 3],
    bare_end: f64,
    gap: usize,
}

impl Extremes {
    pub(crate) fn of(rows: &[Vec<u8>]) -> Self {
        let gap = rows.iter().flat_map(|row| gaps_in(row)).map(|gap| gap.len()).max().unwrap_or(0);
        let bare_end = bare_ends(rows).iter().map(|end| end.0).fold(0.0, f64::max);
        Self { stretches: largest_stretches(rows), bare_end, gap }
    }
}

/// The suspects and the ranking, each with the least likely first.
pub(super) fn find(names: &[String], data: &Observed, replicates: &[Extremes]) -> (Vec<Suspect>, Ranking) {
    let Observed { given, realigned: rows, .. } = *data;
    let mut ranked = Vec::new();
    for (r, (stretches, (lacking, end))) in stretches(rows).into_iter().zip(bare_ends(given)).enumerate() {
        let candidate = |oddity, size, columns: Range<usize>, p_value, lacking| Candidate {
            suspect: Suspect {
                taxon: names[r].clone(),
                oddity,
                size,
                columns: [columns.start + 1, columns.end],
                p_value,
                decisive: false,
            },
            lacking,
        };
        let mut candidates = Vec::new();
        for (k, Stretch { size, columns }) in stretches.into_iter().enumerate() {
            let p_value = share(replicates, |replicate| replicate.stretches[k] >= size);
            candidates.push(candidate(Oddity::ALL[k], size, columns, p_value, 0.0));
        }
        if lacking >= CUT_SHORT {
            let p_value = share(replicates, |replicate| replicate.bare_end >= lacking);
            let size = (lacking * residues(&given[r]) as f64) as u32;
            let columns = carried_over(end, given, rows);
            candidates.push(candidate(Oddity::MissingEnd, size, columns, p_value, lacking));
        }
        ranked.extend(candidates.into_iter().filter(|candidate| candidate.suspect.size > 0).min_by(Candidate::rank));
    }
    ranked.sort_by(Candidate::rank);
    let named = ranked.iter().filter(|candidate| candidate.suspect.p_value <= SUSPECT || candidate.lacking > 0.0);
    let suspects = named.map(|candidate| candidate.suspect.clone()).collect();
    let rows_ranked = ranked.into_iter().take(RANKED).map(|candidate| candidate.suspect).collect();
    (suspects, Ranking { rows: rows_ranked, gaps: longest_gaps(names, rows, replicates) })
}

struct Candidate {
    suspect: Suspect,
    /// The share of its own length that the row lacks, if it is cut short; otherwise 0.
    lacking: f64,
}

impl Candidate {
    /// The least likely first.
    fn rank(&self, other: &Self) -> std::cmp::Ordering {
        (other.lacking.total_cmp(&self.lacking))
            .then(self.suspect.p_value.total_cmp(&other.suspect.p_value))
            .then(other.suspect.size.cmp(&self.suspect.size))
    }
}

fn residues(row: &[u8]) -> usize {
    row.iter().filter(|&&code| code != GAP).count()
}

/// Where columns of one alignment lie in another, going by the row that has most residues in them.
fn carried_over(columns: Range<usize>, from: &[Vec<u8>], to: &[Vec<u8>]) -> Range<usize> {
    let r = (0..from.len()).max_by_key(|&r| residues(&from[r][columns.clone()])).unwrap_or(0);
    let places = (0..to[r].len()).filter(|&c| to[r][c] != GAP).skip(residues(&from[r][..columns.start]));
    let mut places = places.take(residues(&from[r][columns]));
    let first = places.next().unwrap_or(0);
    first..places.last().unwrap_or(first) + 1
}

fn longest_gaps(names: &[String], rows: &[Vec<u8>], replicates: &[Extremes]) -> Vec<RankedGap> {
    let mut holders: BTreeMap<_, Vec<&String>> = BTreeMap::new();
    for (name, row) in names.iter().zip(rows) {
        gaps_in(row).for_each(|gap| holders.entry((std::cmp::Reverse(gap.len()), gap.start)).or_default().push(name));
    }
    let ranked = holders.into_iter().take(RANKED).map(|((std::cmp::Reverse(length), start), taxa)| RankedGap {
        columns: [start + 1, start + length],
        length,
        taxa: taxa.into_iter().cloned().collect(),
        p_value: share(replicates, |replicate| replicate.gap >= length),
    });
    ranked.collect()
}
