//! The sequences of a file, aligned or not, and the pair among them.

use super::scoring::{Choices, Matrix, Scoring};
use crate::alphabet::{Alphabet, GAP};
use crate::error::{GapsProblem, InputError, Problem};
use crate::formats::{self, File};
use crate::limits;
use crate::wording::list;
use serde::{Deserialize, Serialize};

/// The letters of a sequence of up to this many residues are not taken to show its alphabet.
const TOO_SHORT_TO_TELL: usize = 40;
/// With up to this many letters in all, any matrix is taken. Under one peptide of ten in 10,000 looks like DNA.
const TOO_FEW_TO_REFUSE: usize = 9;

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

    /// Of DNA or RNA, without its gaps.
    pub(crate) fn reverse_complement(&self) -> Self {
        let thymine = if self.residues().any(|letter| letter == b'U') { b'U' } else { b'T' };
        let complement = |letter: u8| match b"CGTURYKMBDHV".iter().position(|&known| known == letter) {
            Some(index) => b"GCAAYRMKVHDB"[index],
            None if letter == b'A' => thymine,
            None => letter,
        };
        let letters: Vec<u8> = self.residues().map(complement).collect();
        Self { name: self.name.clone(), letters: letters.into_iter().rev().map(char::from).collect() }
    }

    pub fn codes(&self, alphabet: Alphabet) -> Result<Vec<u8>, GapsProblem> {
        let code = |(at, letter): (usize, u8)| {
            let bad = || GapsProblem::BadLetter {
                name: self.name.clone(),
                letter: letter.into(),
                position: at + 1,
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

/// Silk and collagen are mostly of letters that DNA has too. So a matrix for proteins is overruled only by letters of
/// which nine in ten are bases.
fn alphabet_under<'a>(matrix: Option<Matrix>, sequences: impl Iterator<Item = &'a Sequence> + Clone) -> Alphabet {
    let letters = || sequences.clone().flat_map(Sequence::residues);
    let is_meant_as_protein = matrix.is_some_and(|matrix| matrix.alphabet() == Alphabet::Protein);
    if is_meant_as_protein && 10 * letters().filter(|letter| b"ACGTUN".contains(letter)).count() < 9 * letters().count()
    {
        return Alphabet::Protein;
    }
    Alphabet::of(sequences.map(|sequence| sequence.letters.as_bytes()))
}

/// False if the sequences are plainly of the other alphabet.
pub fn suits(matrix: Matrix, sequences: &[Sequence]) -> bool {
    let choices = Choices { matrix: Some(matrix), ..Choices::default() };
    !matches!(scoring_for(sequences.iter(), choices), Err(Problem::Gaps(GapsProblem::WrongMatrix(..))))
}

/// The scoring for these sequences. A few letters cannot tell DNA from protein, so short ones follow the rest.
pub(crate) fn scoring_for<'a>(
    sequences: impl Iterator<Item = &'a Sequence> + Clone,
    choices: Choices,
) -> Result<Scoring, Problem> {
    let long = |alphabet| {
        let is_long = |sequence: &&Sequence| sequence.residues().nth(TOO_SHORT_TO_TELL).is_some();
        sequences
            .clone()
            .filter(is_long)
            .find(|&sequence| alphabet_under(choices.matrix, [sequence].into_iter()) == alphabet)
    };
    if let Some((dna, protein)) = long(Alphabet::Dna).zip(long(Alphabet::Protein)) {
        return Err(GapsProblem::MixedAlphabets(dna.name.clone(), protein.name.clone()).into());
    }
    let alphabet = alphabet_under(choices.matrix, sequences.clone());
    let are_enough = sequences.flat_map(Sequence::residues).nth(TOO_FEW_TO_REFUSE).is_some();
    let name = |alphabet| if alphabet == Alphabet::Dna { "DNA" } else { "protein" };
    match choices.matrix.filter(|matrix| are_enough && matrix.alphabet() != alphabet) {
        Some(matrix) => Err(GapsProblem::WrongMatrix(name(alphabet), matrix.label(), name(matrix.alphabet())).into()),
        None => choices.scoring(alphabet),
    }
}

pub(crate) fn check_size([x, y]: [usize; 2]) -> Result<(), Problem> {
    limits::PAIR_LENGTH.check(x.max(y) as u64).and(limits::PAIR_CELLS.check(x as u64 * y as u64))
}
