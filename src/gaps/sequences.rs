//! The sequences of a file, aligned or not, and the pair among them.

use super::scoring::{Choices, Scoring};
use crate::alphabet::{Alphabet, GAP};
use crate::error::{AlignmentProblem, GapsProblem, InputError, Problem};
use crate::formats::{self, File};
use crate::limits;
use crate::wording::list;
use serde::{Deserialize, Serialize};

/// The letters of a sequence of up to this many residues are not taken to show its alphabet.
const TOO_SHORT_TO_TELL: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sequence {
    pub name: String,
    /// As in the file, with its case and any gaps.
    pub letters: String,
}

impl Sequence {
    /// FASTA, any format of alignment, or the bare letters of one sequence, which takes the file's name.
    pub fn read_all(file: &File) -> Result<Vec<Self>, InputError> {
        let named = file.read(|text| formats::read_sequences(text, &file.name))?;
        Ok(named.into_iter().map(|(name, letters)| Self { name, letters }).collect())
    }

    pub fn to_fasta(&self) -> String {
        format!(">{}\n{}\n", self.name, self.letters)
    }

    /// The residues in upper case.
    pub(crate) fn residues(&self) -> impl Iterator<Item = u8> {
        self.letters.bytes().filter(u8::is_ascii_alphabetic).map(|letter| letter.to_ascii_uppercase())
    }

    pub(crate) fn alphabet(&self) -> Alphabet {
        Alphabet::of([self.letters.as_bytes()].into_iter())
    }

    pub fn codes(&self, alphabet: Alphabet) -> Result<Vec<u8>, AlignmentProblem> {
        let code = |(at, letter): (usize, u8)| {
            let bad = || AlignmentProblem::BadLetter {
                taxon: self.name.clone(),
                letter: letter.into(),
                column: at + 1,
                alphabet: alphabet.label(),
            };
            alphabet.code(letter).filter(|&code| code != GAP).ok_or_else(bad)
        };
        self.residues().enumerate().map(code).collect()
    }
}

/// The two that are named, each by its name, the first word of that or its number; or the only two.
pub fn pick(sequences: &[Sequence], wanted: Option<[&str; 2]>) -> Result<[Sequence; 2], GapsProblem> {
    let names = || list(sequences.iter().map(|sequence| &sequence.name));
    let find = |wanted: &str| {
        let only = |test: &dyn Fn(usize, &Sequence) -> bool| {
            let mut passing = (1..).zip(sequences).filter(|&(number, sequence)| test(number, sequence));
            passing.next().filter(|_| passing.next().is_none())
        };
        let only = only(&|_, sequence| sequence.name == wanted)
            .or_else(|| only(&|_, sequence| sequence.name.split_whitespace().next() == Some(wanted)))
            .or_else(|| only(&|number, _| wanted.parse() == Ok(number)));
        only.map(|found| found.1.clone()).ok_or_else(|| GapsProblem::NoSuchSequence(wanted.to_owned(), names()))
    };
    match (wanted, sequences) {
        (Some([x, y]), _) => Ok([find(x)?, find(y)?]),
        (None, [x, y]) => Ok([x.clone(), y.clone()]),
        (None, [] | [_]) => Err(GapsProblem::OneSequence),
        (None, _) => Err(GapsProblem::ManySequences(names())),
    }
}

/// The scoring for these sequences. A few letters cannot tell DNA from protein, so short ones follow the rest.
pub(crate) fn scoring_for<'a>(
    sequences: impl Iterator<Item = &'a Sequence> + Clone,
    choices: Choices,
) -> Result<Scoring, Problem> {
    let long = |alphabet| {
        sequences
            .clone()
            .find(|sequence| sequence.residues().nth(TOO_SHORT_TO_TELL).is_some() && sequence.alphabet() == alphabet)
    };
    match (long(Alphabet::Dna), long(Alphabet::Protein)) {
        (Some(dna), Some(protein)) if choices.matrix.is_none() => {
            Err(GapsProblem::MixedAlphabets(dna.name.clone(), protein.name.clone()).into())
        }
        _ => choices.scoring(Alphabet::of(sequences.map(|sequence| sequence.letters.as_bytes()))),
    }
}

pub(crate) fn check_size([x, y]: [usize; 2]) -> Result<(), Problem> {
    limits::PAIR_LENGTH.check(x.max(y) as u64).and(limits::PAIR_CELLS.check(x as u64 * y as u64))
}
