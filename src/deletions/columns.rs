//! The probability of each column of each candidate, over all ways to split a read (Frith and Kawaguchi 2015).
//!
//! A split alignment is any set of stretches of the read, each cut from one candidate. Here bases are counted from the
//! read's 5′ end as it was sequenced.

use super::candidates::{Candidate, Strands, origin};
use super::reference::Reference;
use super::scores::{GAP_EXTEND, GAP_OPEN, weight};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Column {
    /// Of the base itself, and of any deletion between it and the one before.
    pub weight: f64,
    pub gap: f64,
    /// Where the read's 5′ base would fall.
    pub origin: i64,
    /// From the read alone, and after the update from its mate.
    pub before: f64,
    pub after: f64,
}

/// A candidate, base by base.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Track {
    pub candidate: Candidate,
    pub contig: usize,
    /// Where the read's 5′ base would fall, going by the column nearest to it.
    pub origin: i64,
    /// The first base that it covers.
    pub first: usize,
    /// None for a read's only candidate, where that is beyond doubt.
    pub columns: Vec<Column>,
}

impl Track {
    /// Without its columns, for a read of `length` bases.
    pub(crate) fn new(candidate: Candidate, length: usize, reference: &Reference) -> Self {
        let span = candidate.read();
        Self {
            contig: reference.locate(candidate.start()).contig,
            origin: origin(&candidate.blocks, candidate.reverse, length),
            first: if candidate.reverse { length - span.end } else { span.start },
            columns: Vec::new(),
            candidate,
        }
    }

    pub(crate) fn fill(&mut self, strands: &Strands, reference: &Reference) {
        let Self { candidate, columns, .. } = self;
        let read = &strands[usize::from(candidate.reverse)];
        let blocks = &candidate.blocks;
        let gap_weight = |bases: i64| weight(i32::from(GAP_OPEN) + bases as i32 * i32::from(GAP_EXTEND));
        columns.reserve(candidate.read().len());
        for (index, block) in blocks.iter().enumerate() {
            let plain = Column {
                gap: 1.0,
                origin: block.diagonal + if candidate.reverse { read.len() as i64 - 1 } else { 0 },
                ..Column::default()
            };
            let previous = &blocks[index.saturating_sub(1)];
            let inserted = block.read.start.saturating_sub(previous.read.end);
            let deleted = block.diagonal - previous.diagonal + inserted as i64;
            let junction = columns.len();
            columns.extend(
                (0..inserted).map(|i| Column {
                    weight: if i == 0 { gap_weight(1) } else { weight(GAP_EXTEND.into()) },
                    ..plain
                }),
            );
            let against =
                read[block.read.clone()].iter().zip(&reference.bases[block.position(block.read.start) as usize..]);
            columns.extend(against.map(|(base, &code)| Column { weight: weight(base.against(code).into()), ..plain }));
            if deleted > 0 {
                columns[junction - usize::from(candidate.reverse)].gap = gap_weight(deleted);
            }
        }
        if candidate.reverse {
            columns.reverse();
        }
    }

    pub(crate) fn at(&self, base: usize) -> Option<&Column> {
        self.columns.get(base.wrapping_sub(self.first))
    }
}

/// Sets each column's probabilities, for a read of `length` bases in which each piece has the further weight `restart`.
/// The sums grow about fourfold with each base, which a double holds for 500.
pub(crate) fn weigh(tracks: &mut [Track], length: usize, restart: f64) {
    let mut total = 1.0;
    let mut carried = vec![0.0; tracks.len()];
    for base in 0..length {
        let fresh = restart * total;
        for (track, forward) in tracks.iter_mut().zip(&mut carried) {
            if let Some(column) = track.columns.get_mut(base.wrapping_sub(track.first)) {
                *forward = column.weight * (fresh + column.gap * *forward);
                column.before = *forward;
                total += *forward;
            }
        }
    }
    // Starting from 1 / Z makes each product of a forward and a backward sum a probability.
    let mut rest = 1.0 / total;
    carried.fill(0.0);
    for base in (0..length).rev() {
        let after = rest;
        for (track, onward) in tracks.iter_mut().zip(&mut carried) {
            if let Some(column) = track.columns.get_mut(base.wrapping_sub(track.first)) {
                let backward = after + *onward;
                column.before *= backward;
                column.after = column.before;
                *onward = column.gap * column.weight * backward;
                rest += restart * column.weight * backward;
            }
        }
    }
}
