//! Finds the stretches that cannot be told from a fault of annotation.
//!
//! The rules see one alignment and its tree, never a model. They err both ways, taking true indels and missing some
//! faults; that biases nothing, because they err in the same way on the simulations.

use crate::alphabet::{Alphabet, GAP, UNKNOWN};
use crate::model::Kind;
use crate::summary::history::{ApparentEvent, SHORTEST_FAULT};
use crate::summary::profile::ColumnProfile;
use libm::logf;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// An inner stretch is unrelated if that is e to this power times as likely as homology. By chance, about one row of
/// 400 residues in 100 has such a stretch.
const EVIDENCE: f32 = 9.0;
/// Taken off each residue's score, so that a stretch cannot drift on through rows too diverged to tell.
const DOUBT: f32 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// The row starts late or ends early.
    MissingEnd,
    /// It starts or ends in residues that most rows lack or that do not resemble theirs.
    UnrelatedEnd,
    /// Within it, residues do not resemble the other rows'.
    Unrelated,
    /// It alone, or with unrelated rows, lacks a long stretch.
    LoneGap,
    /// It alone has a long stretch.
    LoneInsertion,
}

impl Reason {
    pub(crate) fn is_end(self) -> bool {
        matches!(self, Self::MissingEnd | Self::UnrelatedEnd)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Aside {
    pub row: usize,
    pub columns: Range<usize>,
    pub reason: Reason,
}

/// A row's residue or gap, in a column where the row or most rows have a residue.
#[derive(Clone, Copy)]
struct Cell {
    column: u32,
    /// A gap where most rows have a residue, or a residue where most have a gap.
    is_odd: bool,
    /// The log odds that it is unrelated to the other rows, rather than homologous.
    score: f32,
}

/// How residues that are unrelated to a column look, once an aligner has made the most of them.
struct Chance {
    /// The share that equal its consensus or the nearest relative's residue.
    agreement: f32,
    /// So many can be matched so well that they look homologous.
    strays: usize,
}

impl Chance {
    fn of(alphabet: Alphabet) -> Self {
        match alphabet {
            Alphabet::Dna => Self { agreement: 0.47, strays: 12 },
            Alphabet::Protein => Self { agreement: 0.17, strays: 6 },
        }
    }
}

/// The ragged ends and unrelated stretches of row `r`, from left to right. `relative` is its nearest row.
pub(super) fn in_row(
    r: usize,
    row: &[u8],
    relative: &[u8],
    profile: &[ColumnProfile],
    alphabet: Alphabet,
) -> Vec<Aside> {
    let chance = Chance::of(alphabet);
    let cells = cells(row, relative, profile, &chance);
    let head = ragged_end(cells.iter(), &chance);
    let tail = cells.len() - ragged_end(cells[head..].iter().rev(), &chance);
    // The columns between two cells go with the stretch, so that it takes over its relative's insertions.
    let columns = |stretch: &Range<usize>| {
        let start = stretch.start.checked_sub(1).map_or(0, |before| cells[before].column as usize + 1);
        start..cells.get(stretch.end).map_or(row.len(), |after| after.column as usize)
    };
    let end = |stretch: Range<usize>| {
        let gaps = cells[stretch.clone()].iter().filter(|cell| row[cell.column as usize] == GAP).count();
        let reason = if 2 * gaps >= stretch.len() { Reason::MissingEnd } else { Reason::UnrelatedEnd };
        (!stretch.is_empty()).then(|| Aside { row: r, columns: columns(&stretch), reason })
    };
    let inner = unrelated_stretches(&cells[head..tail], &chance).into_iter().map(|stretch| Aside {
        row: r,
        columns: columns(&(head + stretch.start..head + stretch.end)),
        reason: Reason::Unrelated,
    });
    end(0..head).into_iter().chain(inner).chain(end(tail..cells.len())).collect()
}

/// A mismatch tells most where the other rows agree, so columns are classed by how far they do. The row's own rate of
/// agreement in each class stands for homology, which allows for its distance from the rest.
fn cells(row: &[u8], relative: &[u8], profile: &[ColumnProfile], chance: &Chance) -> Vec<Cell> {
    const SILENT: usize = 3;
    let mut cells = Vec::with_capacity(row.len());
    let mut outcomes = Vec::with_capacity(row.len());
    let mut counts = [[0u32; 2]; SILENT + 1];
    for (column, ((&code, &beside), profile)) in (0..).zip(row.iter().zip(relative).zip(profile)) {
        if code == GAP && !profile.is_common {
            continue;
        }
        let is_odd = code == GAP || !profile.is_common;
        let is_consensus = code == profile.consensus && profile.agreeing > 1;
        let others = u32::from(profile.known).saturating_sub(1);
        let agreeing = u32::from(profile.agreeing) - u32::from(is_consensus);
        let class = match is_odd || code == UNKNOWN || others == 0 {
            true => SILENT,
            false => usize::from(10 * agreeing >= 6 * others) + usize::from(10 * agreeing >= 9 * others),
        };
        let agrees = usize::from(is_consensus || code == beside);
        counts[class][agrees] += 1;
        outcomes.push((class as u8, agrees as u8));
        cells.push(Cell { column, is_odd, score: 0.0 });
    }
    let mut scores = counts.map(|[differing, agreeing]| {
        let own = ((agreeing + 1) as f32 / (differing + agreeing + 2) as f32).clamp(chance.agreement, 0.98);
        [logf((1.0 - chance.agreement) / (1.0 - own)) - DOUBT, logf(chance.agreement / own) - DOUBT]
    });
    scores[SILENT] = [0.0; 2];
    for (cell, (class, agrees)) in cells.iter_mut().zip(outcomes) {
        cell.score = scores[class as usize][agrees as usize];
    }
    cells
}

/// How many cells from one end are ragged: those that look unrelated, and the gaps that go with them. A few
/// mismatches without any gap do no harm, and are left.
fn ragged_end<'a>(cells: impl Iterator<Item = &'a Cell> + Clone, chance: &Chance) -> usize {
    let mut sum = 0.0;
    let mut best = 0.0;
    let mut length = 0;
    for (count, cell) in (1..).zip(cells.clone()) {
        sum += cell.score;
        if sum > best {
            best = sum;
            length = count;
        } else if sum < best - 2.0 * EVIDENCE {
            break;
        }
    }
    length += adjoining_gaps(cells.clone().skip(length), chance);
    if best >= EVIDENCE || cells.take(length).any(|cell| cell.is_odd) { length } else { 0 }
}

/// How many cells it takes to reach past the odd runs that only a few stray residues part from the start. The shorter
/// such a run, the nearer it must be.
fn adjoining_gaps<'a>(cells: impl Iterator<Item = &'a Cell>, chance: &Chance) -> usize {
    let mut taken = 0;
    let mut strays = 0;
    let mut odd = 0;
    for (count, cell) in (1..).zip(cells) {
        if cell.is_odd {
            odd += 1;
        } else {
            strays += 1;
        }
        if strays > chance.strays {
            break;
        } else if cell.is_odd && odd + 2 >= strays {
            taken = count;
            strays = 0;
            odd = 0;
        }
    }
    taken
}

/// The runs of cells whose scores add up to the [`EVIDENCE`] (Kadane's algorithm), with the gaps that adjoin them.
fn unrelated_stretches(cells: &[Cell], chance: &Chance) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    let mut at = 0;
    while at < cells.len() {
        let mut sum = 0.0;
        let mut best = 0.0;
        let mut stretch = at..at;
        while let Some(cell) = cells.get(at) {
            sum += cell.score;
            at += 1;
            if sum > best {
                best = sum;
                stretch.end = at;
            } else if sum <= (best - EVIDENCE).max(0.0) {
                break;
            }
        }
        if best >= EVIDENCE {
            let free = found.last().map_or(0, |last| last.end);
            stretch.start -= adjoining_gaps(cells[free..stretch.start].iter().rev(), chance);
            stretch.end += adjoining_gaps(cells[stretch.end..].iter(), chance);
            at = stretch.end;
            found.push(stretch);
        }
    }
    found
}

/// Lone events from this length on may be a missing or extra exon. Indels that clades share cannot be faults, so they
/// show how long this gene's indels get. The longest of them is passed over, since two sisters may lack one exon by
/// chance.
fn shortest_doubtful(events: &[ApparentEvent]) -> u32 {
    let mut shared: Vec<u32> = events.iter().filter(|event| !event.is_lone).map(|event| event.length).collect();
    shared.sort_unstable();
    SHORTEST_FAULT.max(shared.iter().rev().nth(1).map_or(0, |usual| usual + 1))
}

pub(super) fn lone_events(events: &[ApparentEvent]) -> impl Iterator<Item = (&ApparentEvent, Reason)> {
    let shortest = shortest_doubtful(events);
    let lone = events.iter().filter(move |event| event.is_lone && event.length >= shortest);
    lone.map(|event| (event, if event.kind == Kind::Deletion { Reason::LoneGap } else { Reason::LoneInsertion }))
}
