//! Sequences that need not be aligned, from a file or as people paste them.

use super::records::Record;
use super::{Content, content_of, fasta, read_alignment};
use crate::alignment::Alignment;
use crate::error::{AlignmentProblem, Fault, GapsProblem, Problem};

const THREE_LETTER_CODES: &[u8] = b"ALAARGASNASPCYSGLNGLUGLYHISILELEULYSMETPHEPROSERTHRTRPTYRVALSECPYLASXGLXXAAUNKTER";
/// No accession has more characters, even with its database and its entry's name.
const LONGEST_ACCESSION: usize = 40;

/// Names and letters. Text without a header is one sequence called `name`. Numbers are skipped, as in a listing from
/// GenBank or UniProt, and so is a `*` at the end.
pub fn read_sequences(text: &str, name: &str) -> Result<Vec<(String, String)>, Fault> {
    let has_ruler = text.split_whitespace().take(3).eq(["10", "20", "30"]);
    let records = match content_of(text) {
        _ if fasta::recognises(text) => fasta::records(text).map_err(without_tree)?,
        Content::Other if text.trim_start().starts_with('{') && text.contains("\"bins\"") => {
            return Err(GapsProblem::OtherContent("a saved model of gaps").into());
        }
        content if content == Content::Other || has_ruler => {
            check_notation(name, text.as_bytes())?;
            fasta::records(&format!(">{name}\n{}", listing(text)?))?
        }
        Content::Tree => return Err(GapsProblem::OtherContent("a tree").into()),
        Content::Report => return Err(GapsProblem::OtherContent("a report").into()),
        _ => {
            let Alignment { alphabet, names, rows, .. } = read_alignment(text)?;
            fasta::records(&fasta::write(alphabet, &names, &rows))?
        }
    };
    for Record { name, line, letters } in &records {
        check_notation(name, letters).map_err(|problem| Fault { line: Some(*line), ..problem.into() })?;
    }
    records.into_iter().map(Record::into_sequence).collect()
}

/// The reader's own advice is for an alignment that has a tree.
fn without_tree(fault: Fault) -> Fault {
    match *fault.problem {
        Problem::Alignment(AlignmentProblem::UnnamedSequence) => {
            Fault { line: fault.line, ..GapsProblem::BareHeader.into() }
        }
        _ => fault,
    }
}

/// Refuses what is made of letters, and so could be aligned, but is no sequence of them.
fn check_notation(name: &str, text: &[u8]) -> Result<(), GapsProblem> {
    let mut words = text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).peekable();
    // A listing's numbers stand apart from its letters, or are few among many.
    let is_accession = |word: &[u8]| {
        let digits = word.iter().filter(|byte| byte.is_ascii_digit()).count();
        // The PDB's have four characters, and begin with a digit.
        let begins_so = word[0].is_ascii_alphabetic() || (word.len() == 4 && digits < 4);
        word.len() <= LONGEST_ACCESSION && begins_so && 8 * digits >= word.len()
    };
    if let Some(first) = words.peek().copied()
        && words.all(is_accession)
    {
        return Err(GapsProblem::Accession(String::from_utf8_lossy(first).into()));
    }
    let is_end_group =
        |word: &[u8]| ["H", "Ac", "OH", "NH", "Stop"].iter().any(|end| word.eq_ignore_ascii_case(end.as_bytes()));
    let words = text.split(|byte| !byte.is_ascii_alphabetic()).filter(|word| !is_end_group(word));
    let letters = words.collect::<Vec<_>>().concat().to_ascii_uppercase();
    let letters = letters.strip_suffix(b"STOP").unwrap_or(&letters);
    let is_code = |three: &[u8]| THREE_LETTER_CODES.chunks(3).any(|code| code == three);
    match letters.len() > 6 && letters.chunks(3).all(is_code) {
        true => Err(GapsProblem::ThreeLetterCodes(name.into())),
        false => Ok(()),
    }
}

/// The part of the text that lists residues. GenBank's lies between `ORIGIN` and `//`.
fn listing(text: &str) -> Result<&str, Problem> {
    /// Masked stretches are in lower case too, but within longer runs of letters than this.
    const LONGEST_WORD: usize = 20;
    let text = text.split_once("ORIGIN").map_or(text, |(_, rest)| rest).trim_end().trim_end_matches("//");
    if !text.bytes().all(|c| c.is_ascii_alphanumeric() || c.is_ascii_whitespace() || b"-.~*?".contains(&c)) {
        return Err(AlignmentProblem::NotSequences.into());
    }
    // Any word would pass for protein, but a title or BLAST's "Query" stands out by its case.
    let (short, long): (Vec<&str>, Vec<&str>) = text.split_whitespace().partition(|word| word.len() <= LONGEST_WORD);
    let has_lower = |word: &&str| word.contains(|c: char| c.is_ascii_lowercase());
    let [lower, upper] = [u8::is_ascii_lowercase, u8::is_ascii_uppercase].map(|is| text.bytes().filter(is).count());
    match short.into_iter().find(has_lower) {
        Some(word) if upper > lower && !long.iter().any(has_lower) => {
            Err(AlignmentProblem::WordInSequence(word.into()).into())
        }
        _ => Ok(text),
    }
}
