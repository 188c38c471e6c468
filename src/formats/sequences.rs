//! Sequences that need not be aligned, from a file or as people paste them.

use super::records::Record;
use super::{Content, content_of, fasta, read_alignment};
use crate::alignment::Alignment;
use crate::error::{AlignmentProblem, Fault, Problem};

/// Names and letters. Text without a header is one sequence called `name`. Numbers are skipped, as in a listing from
/// GenBank or UniProt, and so is a `*` at the end.
pub fn read_sequences(text: &str, name: &str) -> Result<Vec<(String, String)>, Fault> {
    let has_ruler = text.split_whitespace().take(3).eq(["10", "20", "30"]);
    let records = match content_of(text) {
        _ if fasta::recognises(text) => fasta::records(text)?,
        content if content == Content::Other || has_ruler => fasta::records(&format!(">{name}\n{}", listing(text)?))?,
        Content::Tree | Content::Report => return Err(AlignmentProblem::NotSequences.into()),
        _ => {
            let Alignment { alphabet, names, rows, .. } = read_alignment(text)?;
            fasta::records(&fasta::write(alphabet, &names, &rows))?
        }
    };
    records.into_iter().map(Record::into_sequence).collect()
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
