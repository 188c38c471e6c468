//! One part of the data, realigned and observed, and the way back from its columns to those of the user's file.

use super::parts::Part;
use super::simulation::Seen;
use crate::align::Aligner;
use crate::alignment::{Rows, common_columns, residue_columns, residues_in};
use crate::alphabet::GAP;
use crate::input::Dataset;
use crate::pipeline::set_aside::Aside;
use crate::pipeline::{Observation, Reason};
use crate::report::SetAside;
use std::ops::Range;

pub(super) struct Reading<'a> {
    dataset: &'a Dataset,
    pub part: &'a Part,
    /// The part's sequences, in the user's alignment and in ours.
    given: Rows,
    pub realigned: Rows,
    /// For each realigned column, the given one that most of its residues came from.
    origins: Vec<usize>,
    pub observation: Observation,
    pub seen: Seen,
}

impl<'a> Reading<'a> {
    pub(super) fn new(dataset: &'a Dataset, part: &'a Part, realign: bool) -> Self {
        let pipeline = part.pipeline(dataset.alignment.alphabet, realign);
        let given = part.given(dataset);
        let realigned = pipeline.align(given.clone(), &mut Aligner::default());
        let observation = pipeline.observe(&realigned);
        let origins = origins(&realigned, &given);
        Self { dataset, part, seen: Seen::new(&pipeline, &observation), given, realigned, origins, observation }
    }

    /// The part's rows that it has not merely borrowed.
    pub(super) fn own_rows(&self) -> impl Iterator<Item = usize> {
        (0..self.part.rows.len()).filter(|&r| self.part.own.contains(&self.part.rows[r]))
    }

    /// The first and last in the user's file, of some realigned columns.
    pub(super) fn in_file(&self, columns: &Range<usize>) -> [usize; 2] {
        self.numbered(&self.carried_over(columns))
    }

    fn numbered(&self, given: &Range<usize>) -> [usize; 2] {
        let first = self.part.columns.start;
        self.dataset.alignment.numbering.in_file(&(first + given.start..first + given.end))
    }

    fn carried_over(&self, columns: &Range<usize>) -> Range<usize> {
        let [first, last] = [columns.start, columns.end - 1].map(|column| self.origins[column]);
        first.min(last)..first.max(last) + 1
    }

    /// By row of the data set.
    pub(super) fn set_aside(&self) -> Vec<(usize, SetAside)> {
        let common = common_columns(&self.given);
        let mut found: Vec<&Aside> = self.observation.set_aside.iter().filter(|aside| self.speaks_of(aside)).collect();
        found.sort_by_key(|aside| (aside.row, aside.columns.start));
        let mut stretches = Vec::new();
        for in_row in found.chunk_by(|a, b| a.row == b.row) {
            let r = in_row[0].row;
            let places: Vec<usize> = residue_columns(&self.given[r]).collect();
            for &aside in in_row {
                let own = self.own_stretch(aside, &places, &common).filter(|_| aside.reason != Reason::LoneGap);
                let columns = own.unwrap_or_else(|| self.carried_over(&aside.columns));
                let stretch = SetAside {
                    taxon: self.part.tree.names()[r].clone(),
                    columns: self.numbered(&columns),
                    reason: aside.reason,
                    residues: residues_in(&self.realigned[r][aside.columns.clone()]),
                };
                stretches.push((self.part.rows[r], stretch));
            }
        }
        stretches
    }

    /// Not of a borrowed row, nor of an end that only the window's edge made.
    fn speaks_of(&self, Aside { row, columns, reason }: &Aside) -> bool {
        let is_cut = match columns.start {
            0 => self.part.columns.start > 0,
            _ => self.part.columns.end < self.dataset.alignment.columns(),
        };
        self.part.own.contains(&self.part.rows[*row]) && !(reason.is_end() && is_cut)
    }

    /// The given columns between the row's residues on either side of the stretch. `places` are those of all its
    /// residues. Columns at the edges that only a few other rows hold are nothing to this row, and are left out.
    fn own_stretch(
        &self,
        Aside { row, columns, .. }: &Aside,
        places: &[usize],
        common: &[usize],
    ) -> Option<Range<usize>> {
        let given = &self.given[*row];
        let [before, after] = [columns.start, columns.end].map(|end| residues_in(&self.realigned[*row][..end]));
        let start = before.checked_sub(1).map_or(0, |residue| places[residue] + 1);
        let end = places.get(after).copied().unwrap_or(given.len());
        let mut own = (start..end).filter(|column| given[*column] != GAP || common.binary_search(column).is_ok());
        let first = own.next()?;
        Some(first..own.next_back().unwrap_or(first) + 1)
    }
}

/// By Boyer and Moore's vote, which finds the majority wherever there is one.
fn origins(realigned: &[Vec<u8>], given: &[Vec<u8>]) -> Vec<usize> {
    let mut origins = vec![0; realigned[0].len()];
    let mut leads = vec![0; origins.len()];
    for (now, before) in realigned.iter().zip(given) {
        for (column, origin) in residue_columns(now).zip(residue_columns(before)) {
            if leads[column] == 0 {
                origins[column] = origin;
            }
            leads[column] += if origins[column] == origin { 1 } else { -1 };
        }
    }
    origins
}
