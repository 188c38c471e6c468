//! The rows of a file, without those that are no sequences, and aligned if they came bare.

use super::caution::InputCaution;
use super::coding::Translation;
use super::{Preparation, names, strands};
use crate::align::Aligner;
use crate::alignment::{Alignment, gaps_in, residues_in, ungapped};
use crate::alphabet::Alphabet;
use crate::error::{DatasetProblem, InputError, Problem};
use crate::formats::{self, File, Parsed};
use crate::genetic_code::GeneticCode;
use crate::limits;
use crate::wording::list;
use std::collections::BTreeSet;

pub(super) struct Sequences {
    pub alignment: Alignment,
    /// The names of the rows that were left out.
    pub dropped: Vec<String>,
    pub cautions: Vec<InputCaution>,
    pub were_bare: bool,
    /// Bare coding DNA is aligned as protein.
    pub are_translated: bool,
}

/// PRANK calls them #1#, #2# and so on.
fn is_ancestor(name: &str) -> bool {
    name.strip_prefix('#').and_then(|rest| rest.strip_suffix('#')).is_some_and(|number| number.parse::<u32>().is_ok())
}

/// Whether the rows differ in length and have no other gaps. Some programs pad such rows at their ends.
pub(crate) fn are_bare(rows: &[Vec<u8>]) -> bool {
    let mut gaps = rows.iter().flat_map(|row| gaps_in(row)).peekable();
    gaps.peek().is_some() && gaps.all(|gap| gap.end == rows[0].len())
}

fn aligned(Alignment { alphabet, names, .. }: &Alignment, sequences: &[Vec<u8>]) -> Alignment {
    Alignment::new(*alphabet, names.clone(), Aligner::default().align(*alphabet, sequences).clone())
}

impl Sequences {
    pub(super) fn read(file: &File, preparation: &Preparation) -> Result<Self, InputError> {
        let Parsed { alignment, marked, .. } = file.read(formats::parse)?;
        let mut read =
            Self { alignment, dropped: Vec::new(), cautions: Vec::new(), were_bare: false, are_translated: false };
        read.cautions.extend(preparation.edits.iter().cloned().map(InputCaution::Edited));
        read.cautions.extend((!marked.is_empty()).then_some(InputCaution::MarkedFrameshifts(marked)));
        read.drop_rows(|_, row| residues_in(row) == 0, InputCaution::OnlyGaps);
        read.drop_rows(|name, _| is_ancestor(name), InputCaution::Ancestors);
        read.check_enough().map_err(|problem| file.blame(problem))?;
        read.were_bare = are_bare(&read.alignment.rows);
        Ok(read)
    }

    pub(super) fn check_enough(&self) -> Result<(), DatasetProblem> {
        match self.alignment.rows.len() {
            left @ ..3 => Err(DatasetProblem::TooFewSequences(left)),
            _ => Ok(()),
        }
    }

    /// Leaves out the rows that the user named, and returns their names with those of any such tips.
    pub(super) fn exclude(&mut self, wanted: &[String], tips: &[String]) -> Result<BTreeSet<String>, DatasetProblem> {
        let excluded = names::resolve(wanted, &[&self.alignment.names[..], &self.dropped].concat(), tips)?;
        self.alignment.retain(|name| !excluded.contains(name));
        Ok(excluded)
    }

    /// Those whose name and residues pass the test, with a caution if there are any.
    pub(super) fn drop_rows(&mut self, test: impl Fn(&str, &[u8]) -> bool, caution: fn(Vec<String>) -> InputCaution) {
        let named = self.alignment.names.iter().zip(&self.alignment.rows);
        let names: Vec<String> = named.filter(|(name, row)| test(name, row)).map(|(name, _)| name.clone()).collect();
        if !names.is_empty() {
            self.alignment.retain(|name| !names.iter().any(|dropped| dropped == name));
            self.dropped.extend_from_slice(&names);
            self.cautions.push(caution(names));
        }
    }

    /// Once the rows are chosen, so that one which is left out does not shape the alignment.
    pub(super) fn align_if_bare(&mut self, code: Option<&GeneticCode>) -> Result<(), Problem> {
        if !self.were_bare {
            return Ok(());
        }
        self.check_enough()?;
        let lengths: Vec<usize> = self.alignment.rows.iter().map(|row| residues_in(row)).collect();
        limits::check_bare(&lengths)?;
        self.cautions.push(InputCaution::Aligned);
        let mut sequences = ungapped(&self.alignment.rows);
        if self.alignment.alphabet == Alphabet::Dna {
            let turned: Vec<_> =
                strands::orient(&mut sequences).into_iter().map(|row| self.alignment.names[row].clone()).collect();
            self.cautions.extend((!turned.is_empty()).then_some(InputCaution::Reversed(turned)));
        }
        self.alignment = aligned(&self.alignment, &sequences);
        if let Some(translation) = code.and_then(|code| Translation::of(&self.alignment, code)) {
            self.cautions.extend(translation.cautions(true));
            self.alignment = aligned(&translation.protein, &ungapped(&translation.protein.rows));
            self.are_translated = true;
        }
        // An alignment without gaps looks like bare sequences once a row is cut short.
        let usual = |length: &usize| 2 * lengths.iter().filter(|&other| other == length).count() > lengths.len();
        let odd = self.alignment.names.iter().zip(&lengths).filter(|(_, length)| !usual(length));
        let odd: Vec<String> = odd.map(|(name, _)| name.clone()).collect();
        let width = self.alignment.columns();
        if self.alignment.rows.iter().flat_map(|row| gaps_in(row)).all(|gap| gap.start == 0 || gap.end == width) {
            return Err(DatasetProblem::OnlyEndsDiffer(list(odd)).into());
        }
        self.cautions.extend((odd.len() == 1 && lengths.len() > 3).then_some(InputCaution::OneOtherLength(odd)));
        Ok(())
    }
}
