//! Aligned FASTA, and its relative PIR.

use super::dots::resolve_evident_matches;
use super::lines;
use super::records::{Parsed, Record, Records, into_alignment};
use crate::alignment::Alignment;
use crate::alphabet::Alphabet;
use crate::error::{AlignmentProblem, AtLine, Fault};

fn is_blank(line: &str) -> bool {
    line.is_empty() || line.starts_with([';', '#'])
}

pub(crate) fn recognises(text: &str) -> bool {
    lines(text)
        .map(|(_, line)| line.trim_start())
        .find(|line| !is_blank(line))
        .is_some_and(|line| line.starts_with('>'))
}

/// NBRF/PIR puts one of these before each name, a line of description after it, and a `*` after each sequence.
const PIR_KINDS: [&str; 9] = ["P1;", "F1;", "DL;", "DC;", "RL;", "RC;", "N1;", "N3;", "XX;"];

/// A record's name is its whole header line.
pub(super) fn records(text: &str) -> Result<Vec<Record>, Fault> {
    let mut records = Records::default();
    let mut lines = lines(text);
    let may_be_pir = text.trim_end().ends_with('*');
    while let Some((number, line)) = lines.next() {
        // Files that were joined keep their byte order marks.
        let line = line.trim_start_matches('\u{feff}').trim();
        match (line.strip_prefix('>'), records.0.last_mut()) {
            _ if is_blank(line) => {}
            (Some(name), _) => {
                let in_pir = PIR_KINDS.iter().find_map(|kind| name.strip_prefix(kind)).filter(|_| may_be_pir);
                records.start(in_pir.unwrap_or(name).trim_start(), number)?;
                if in_pir.is_some() {
                    lines.next();
                }
            }
            (None, Some(_)) if line.starts_with('=') => return Err(AlignmentProblem::Xmfa.at(number)),
            (None, Some(record)) => record.extend(line),
            (None, None) => return Err(AlignmentProblem::NotAnAlignment.at(number)),
        }
    }
    resolve_evident_matches(&mut records.0);
    Ok(records.0)
}

pub(super) fn parse(text: &str) -> Result<Parsed, Fault> {
    into_alignment(records(text)?, None)
}

pub fn read(text: &str) -> Result<Alignment, Fault> {
    parse(text)?.strict()
}

/// One line for each sequence.
pub fn write(alphabet: Alphabet, names: &[String], rows: &[Vec<u8>]) -> String {
    let mut text = String::new();
    for (name, row) in names.iter().zip(rows) {
        text.extend([">", name, "\n"]);
        text.extend(row.iter().map(|&code| char::from(alphabet.letter(code))));
        text.push('\n');
    }
    text
}
