//! From named rows of letters, as any format gives them, to a checked alignment.

use crate::alignment::{Alignment, residues_in};
use crate::alphabet::{Alphabet, GAP};
use crate::error::{AlignmentProblem, AtLine, DatasetProblem, Fault, GapsProblem};
use crate::limits;
use std::collections::HashSet;

pub(crate) struct Record {
    pub name: String,
    /// Where the record starts.
    pub line: usize,
    pub letters: Vec<u8>,
}

/// A file's rows, of which some may hold only gaps.
#[derive(PartialEq)]
pub(crate) struct Parsed {
    pub alignment: Alignment,
    /// Whether the rows had no gaps and differed in length. They were then padded at their ends.
    pub was_ragged: bool,
    /// Where MACSE marked a frameshift, in words.
    pub marked: Vec<String>,
}

impl Parsed {
    /// For callers that can mend nothing.
    pub(super) fn strict(self) -> Result<Alignment, Fault> {
        let Self { alignment, was_ragged, .. } = self;
        match alignment.rows.iter().position(|row| residues_in(row) == 0) {
            Some(row) => Err(AlignmentProblem::NoResidues(alignment.names[row].clone()).into()),
            None if was_ragged => Err(AlignmentProblem::NotAligned.into()),
            None => Ok(alignment),
        }
    }
}

/// Grows only within the limits, so that an oversized file is refused before it fills the memory.
#[derive(Default)]
pub(crate) struct Records(pub Vec<Record>);

impl Records {
    pub(crate) fn start(&mut self, name: &str, line: usize) -> Result<&mut Record, Fault> {
        if name.is_empty() {
            return Err(AlignmentProblem::UnnamedSequence.at(line));
        }
        limits::TAXA.check(self.0.len() as u64 + 1)?;
        limits::NAME_BYTES.check(name.len() as u64).map_err(|problem| problem.at(line))?;
        Ok(self.0.push_mut(Record { name: name.to_owned(), line, letters: Vec::new() }))
    }
}

impl Record {
    /// For formats whose header gives the number.
    pub(crate) fn expect_columns(&self, expected: usize) -> Result<(), Fault> {
        if self.letters.len() == expected {
            return Ok(());
        }
        let taxon = self.name.clone();
        let other = "the header".to_owned();
        Err(AlignmentProblem::RaggedRows { taxon, found: self.letters.len(), other, expected }.at(self.line))
    }

    pub(crate) fn extend(&mut self, text: &str) {
        // One letter past the limit is enough to have the row refused.
        let room = (limits::COLUMNS.most as usize + 1).saturating_sub(self.letters.len());
        self.letters.extend(text.split_whitespace().flat_map(str::bytes).take(room));
    }

    /// A `*` after the last residue marks the stop codon, and becomes a gap. Returns whether there was one.
    fn blank_stop(&mut self) -> bool {
        let last = self.letters.iter_mut().rev().find(|letter| !b"-.~".contains(letter));
        last.filter(|letter| **letter == b'*').map(|stop| *stop = b'-').is_some()
    }

    /// MACSE pads a frameshift's codon with `!`, which becomes an unknown residue. Returns where the first was.
    fn blank_frameshifts(&mut self) -> Option<String> {
        let first = memchr::memchr(b'!', &self.letters)?;
        self.letters.iter_mut().filter(|letter| **letter == b'!').for_each(|mark| *mark = b'?');
        Some(format!("{} at column {}", self.name, first + 1))
    }

    pub(crate) fn into_sequence(mut self) -> Result<(String, String), Fault> {
        self.letters.retain(|letter| !letter.is_ascii_digit());
        self.blank_stop();
        let letters = String::from_utf8_lossy(&self.letters).replace(['?', '*'], "X");
        match letters.chars().find(|&letter| !letter.is_ascii_alphabetic() && !"-.~".contains(letter)) {
            Some(letter) => Err(AlignmentProblem::NotAResidue(self.name, letter).at(self.line)),
            None if !letters.contains(char::is_alphabetic) => Err(GapsProblem::NoResidues(self.name).at(self.line)),
            None => Ok((self.name, letters)),
        }
    }

    fn take_codes(&mut self, alphabet: Alphabet, table: &[Option<u8>; 256]) -> Result<Vec<u8>, Fault> {
        let code = |(column, &letter): (usize, &u8)| {
            table[letter as usize].ok_or_else(|| {
                let letter = String::from_utf8_lossy(&self.letters[column..]).chars().next().unwrap_or('?');
                AlignmentProblem::BadLetter {
                    taxon: self.name.clone(),
                    letter,
                    column: column + 1,
                    alphabet: alphabet.label(),
                }
                .at(self.line)
            })
        };
        let codes = self.letters.iter().enumerate().map(code).collect();
        self.letters = Vec::new();
        codes
    }
}

/// A2M and A3M may leave out the gaps beside lower-case letters. The rows then agree in length only without those.
fn lacks_insert_gaps(records: &[Record]) -> bool {
    let matched = |record: &Record| record.letters.iter().filter(|letter| !letter.is_ascii_lowercase()).count();
    let is_ragged = records.iter().any(|record| record.letters.len() != records[0].letters.len());
    is_ragged
        && records.iter().map(matched).collect::<HashSet<_>>().len() == 1
        && records[0].letters.iter().any(u8::is_ascii_uppercase)
}

/// Columns that hold only gaps are dropped. Unless the file names its alphabet, the letters tell it.
pub(crate) fn into_alignment(mut records: Vec<Record>, alphabet: Option<Alphabet>) -> Result<Parsed, Fault> {
    limits::COLUMNS.check(records.iter().map(|record| record.letters.len()).max().unwrap_or(0) as u64)?;
    let mut seen = HashSet::new();
    if let Some(record) = records.iter().find(|record| !seen.insert(&record.name)) {
        return Err(AlignmentProblem::DuplicateTaxon(record.name.clone()).at(record.line));
    }
    let is_gap = |letter: &u8| b"-.~".contains(letter);
    let has_gaps = records.iter().any(|record| record.letters.iter().any(is_gap));
    let marked = records.iter_mut().filter_map(Record::blank_frameshifts).collect();
    let is_a2m = lacks_insert_gaps(&records);
    let stops: Vec<bool> = records.iter_mut().map(Record::blank_stop).collect();
    let alphabet = alphabet.unwrap_or_else(|| Alphabet::of(records.iter().map(|record| &record.letters[..])));
    let table = std::array::from_fn(|letter| alphabet.code(letter as u8));
    let mut rows =
        records.iter_mut().map(|record| record.take_codes(alphabet, &table)).collect::<Result<Vec<_>, _>>()?;
    // The odd row out is the one to name, even if it comes first.
    let mut by_length: Vec<usize> = (0..rows.len()).filter(|&r| residues_in(&rows[r]) > 0).collect();
    by_length.sort_by_key(|&r| rows[r].len());
    let usual = *by_length.get(by_length.len() / 2).ok_or(DatasetProblem::TooFewSequences(0))?;
    let mut expected = rows[usual].len();
    let was_ragged = !has_gaps && by_length.iter().any(|&r| residues_in(&rows[r]) != residues_in(&rows[usual]));
    if was_ragged {
        limits::check_bare(&rows.iter().map(|row| residues_in(row)).collect::<Vec<_>>())?;
        expected = rows.iter().map(Vec::len).max().unwrap_or(0);
    }
    for (r, row) in rows.iter_mut().enumerate() {
        // Stops may have been appended to some rows of a finished alignment.
        let by_a_stop = (stops[r] && row.len() == expected + 1) || (stops[usual] && row.len() + 1 == expected);
        if by_a_stop || was_ragged || residues_in(row) == 0 {
            row.resize(expected, GAP);
        } else if row.len() != expected && is_a2m {
            return Err(AlignmentProblem::UnalignedInserts.into());
        } else if row.len() != expected {
            let taxon = records[r].name.clone();
            let other = records[usual].name.clone();
            return Err(AlignmentProblem::RaggedRows { taxon, found: row.len(), other, expected }.at(records[r].line));
        }
    }
    let mut alignment = Alignment::new(alphabet, records.into_iter().map(|record| record.name).collect(), rows);
    alignment.drop_empty_columns();
    Ok(Parsed { alignment, was_ragged, marked })
}
