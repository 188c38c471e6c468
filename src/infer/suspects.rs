//! The rows and gaps that the best model makes least often, even with faults like the data's. They are found before
//! anything is set aside, and decide nothing: they show the user where to look.

use super::data::Data;
use super::reading::Reading;
use crate::alignment::{Alignment, gaps_in, residues_in};
use crate::numeric::share;
use crate::report::{RankedGap, Ranking, Suspect};
use crate::summary::stretches::{Oddity, Stretch, bare_ends, largest_stretches, stretches};
use std::cmp::Reverse;
use std::collections::BTreeMap;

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

/// What stands out in one part of the data. No p-value is known yet.
pub(super) struct Oddities {
    /// For each of its rows, by that row in the data set, the largest stretch of each kind that it has.
    stretches: Vec<(usize, Suspect)>,
    gaps: Vec<RankedGap>,
}

impl Oddities {
    pub(super) fn of(reading: &Reading) -> Self {
        let names = reading.part.tree.names();
        let found = stretches(&reading.realigned);
        let mut stretches = Vec::new();
        let mut holders: BTreeMap<_, Vec<&String>> = BTreeMap::new();
        for r in reading.own_rows() {
            for (oddity, Stretch { size, columns }) in Oddity::ALL.into_iter().zip(&found[r]) {
                if *size > 0 {
                    stretches.push((reading.part.rows[r], suspect(&names[r], oddity, *size, reading.in_file(columns))));
                }
            }
            for gap in gaps_in(&reading.realigned[r]) {
                holders.entry((Reverse(gap.len()), gap.start)).or_default().push(&names[r]);
            }
        }
        let gaps = holders.into_iter().take(RANKED).map(|((Reverse(length), start), taxa)| RankedGap {
            columns: reading.in_file(&(start..start + length)),
            length,
            taxa: taxa.into_iter().cloned().collect(),
            p_value: 1.0,
        });
        Self { stretches, gaps: gaps.collect() }
    }
}

fn suspect(taxon: &str, oddity: Oddity, size: u32, columns: [usize; 2]) -> Suspect {
    Suspect { taxon: taxon.to_owned(), oddity, size, columns, p_value: 1.0, decisive: false }
}

/// The chance of something as odd anywhere in the data, from the replicates of their tested part.
fn p_value(data: &Data, replicates: &[Extremes], is_as_odd: impl Fn(&Extremes) -> bool) -> f64 {
    let in_part = share(replicates, is_as_odd);
    if data.tested.part.is_all_of(data.dataset) {
        return in_part;
    }
    // All of the data have many times as many chances, so that none among the replicates does not mean never.
    let chances = data.dataset.alignment.rows.len() as f64 / data.tested.part.rows.len() as f64
        * data.dataset.alignment.columns() as f64
        / data.tested.part.columns.len() as f64;
    1.0 - libm::pow(1.0 - in_part.max(0.5 / replicates.len() as f64), chances)
}

/// The suspects and the ranking, each with the least likely first.
pub(super) fn find(data: &Data, replicates: &[Extremes]) -> (Vec<Suspect>, Ranking) {
    let Alignment { names, rows, numbering, .. } = &data.dataset.alignment;
    let mut by_row: Vec<Vec<Candidate>> = rows.iter().map(|_| Vec::new()).collect();
    for (row, found) in data.oddities.iter().flat_map(|part| &part.stretches) {
        let p_value = p_value(data, replicates, |other| other.stretches[found.oddity as usize] >= found.size);
        by_row[*row].push(Candidate { suspect: Suspect { p_value, ..found.clone() }, lacking: 0.0 });
    }
    for (row, (lacking, end)) in bare_ends(rows).into_iter().enumerate().filter(|(_, end)| end.0 >= CUT_SHORT) {
        let size = (lacking * residues_in(&rows[row]) as f64) as u32;
        let found = suspect(&names[row], Oddity::MissingEnd, size, numbering.in_file(&end));
        let p_value = p_value(data, replicates, |other| other.bare_end >= lacking);
        by_row[row].push(Candidate { suspect: Suspect { p_value, ..found }, lacking });
    }
    let mut ranked: Vec<_> = by_row.into_iter().filter_map(|row| row.into_iter().min_by(Candidate::rank)).collect();
    ranked.sort_by(Candidate::rank);
    let named = ranked.iter().filter(|candidate| candidate.suspect.p_value <= SUSPECT || candidate.lacking > 0.0);
    let suspects = named.map(|candidate| candidate.suspect.clone()).collect();

    let mut gaps: Vec<RankedGap> = data.oddities.iter().flat_map(|part| part.gaps.clone()).collect();
    gaps.sort_by_key(|gap| Reverse(gap.length));
    gaps.truncate(RANKED);
    for gap in &mut gaps {
        gap.p_value = p_value(data, replicates, |other| other.gap >= gap.length);
    }
    (suspects, Ranking { rows: ranked.into_iter().take(RANKED).map(|candidate| candidate.suspect).collect(), gaps })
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
