//! PHYLIP, strict or relaxed, sequential or interleaved, and as PAML writes it.
//!
//! Nothing in a file says which of these it is. Each way of reading is tried, and the header's two counts show
//! which is right.

use super::dots::{has_dots, resolve_evident_matches};
use super::lines;
use super::records::{Parsed, Record, Records, into_alignment};
use crate::error::{AlignmentProblem, AtLine, Fault, FileProblem};
use crate::limits;
use std::iter::Peekable;

struct Header {
    taxa: usize,
    columns: usize,
    /// Any option letters, in upper case.
    options: String,
}

fn header(line: &str) -> Option<Header> {
    let mut words = line.split_whitespace();
    let taxa = words.next()?.parse().ok()?;
    let columns = words.next()?.parse().ok()?;
    Some(Header { taxa, columns, options: words.take(8).collect::<String>().to_uppercase() })
}

pub(crate) fn recognises(text: &str) -> bool {
    lines(text.trim_start()).next().is_some_and(|(_, line)| header(line).is_some()) && !super::newick::recognises(text)
}

/// Splits a line into a name and the rest.
type Naming = fn(&str) -> (&str, &str);

const NAMINGS: [Naming; 3] = [relaxed_name, paml_name, strict_name];

/// Up to the first space. A number after that space belongs to the name, and is left to the other two namings.
fn relaxed_name(line: &str) -> (&str, &str) {
    let split = line.trim_start().split_once(char::is_whitespace);
    split.filter(|(_, rest)| !rest.starts_with(|c: char| c.is_ascii_digit())).unwrap_or((line, ""))
}

/// Up to two spaces or a tab, or the whole line.
fn paml_name(line: &str) -> (&str, &str) {
    line.trim_start().split_once("  ").or(line.trim_start().split_once('\t')).unwrap_or((line, ""))
}

/// Ten characters.
fn strict_name(line: &str) -> (&str, &str) {
    line.split_at(line.char_indices().nth(10).map_or(line.len(), |(at, _)| at))
}

pub(super) fn read(text: &str) -> Result<Parsed, Fault> {
    let mut body = lines(text).filter(|(_, line)| !line.trim().is_empty()).peekable();
    let Header { taxa, columns, options } =
        body.next().and_then(|(_, line)| header(line)).ok_or(AlignmentProblem::NotAnAlignment)?;
    limits::TAXA.check(taxa as u64).and(limits::COLUMNS.check(columns as u64))?;
    if options.contains('G') {
        skip_genes(&mut body, columns);
    }

    let mut likeliest_fault = Fault::from(FileProblem::CutShort("the header's sequences"));
    let mut most_whole = None;
    let mut attempt = |naming: Naming, interleaved: bool, notes_allowed: bool| {
        let mut layout = Layout { records: Records::default(), naming, taxa, columns, notes_allowed };
        let laid_out = if interleaved { layout.interleaved(body.clone()) } else { layout.sequential(body.clone()) };
        let mut records = layout.records.0;
        // The way of reading that completed the most rows is the one whose complaint is likely to be right.
        let whole = Some(records.iter().filter(|record| record.letters.len() == columns).count());
        let read = laid_out.and_then(|()| settle_dots(&mut records)).and_then(|()| into_alignment(records, None));
        match read {
            Ok(alignment) => Some(alignment),
            Err(fault) => {
                if whole > most_whole {
                    most_whole = whole;
                    likeliest_fault = fault;
                }
                None
            }
        }
    };
    // A reading that accounts for the whole file beats one that must take its end for notes.
    for (notes_allowed, naming) in [false, true].into_iter().flat_map(|notes| NAMINGS.map(|naming| (notes, naming))) {
        let sequential = attempt(naming, false, notes_allowed);
        match (sequential, attempt(naming, true, notes_allowed)) {
            (Some(_), Some(interleaved)) if options.contains('I') => return Ok(interleaved),
            (Some(one), Some(other)) if one != other && !options.contains('S') => {
                return Err(AlignmentProblem::AmbiguousPhylip.into());
            }
            (Some(alignment), _) | (None, Some(alignment)) => return Ok(alignment),
            (None, None) => {}
        }
    }
    Err(likeliest_fault)
}

/// PAML's option G is followed by a line with the number of genes. After that come their lengths, or a digit for each
/// site or codon that says which gene it is in.
fn skip_genes<'a>(body: &mut Peekable<impl Iterator<Item = (usize, &'a str)>>, columns: usize) {
    let numbers =
        |line: &'a str| line.trim_start().strip_prefix('G').filter(|rest| is_ruler(rest) && !rest.trim().is_empty());
    let Some((_, line)) = body.next_if(|(_, line)| numbers(line).is_some()) else { return };
    let mut words = numbers(line).unwrap_or_default().split_whitespace().skip(1).peekable();
    let has_lengths = words.peek().is_some() && words.clone().all(|word| word.len() < 7);
    let mut marks: usize = words.map(str::len).sum();
    while !has_lengths
        && marks < columns
        && 3 * marks != columns
        && let Some((_, line)) = body.next_if(|(_, line)| is_ruler(line))
    {
        marks += line.split_whitespace().map(str::len).sum::<usize>();
    }
}

/// To PAML a dot always repeats the first row. Where the letters belie that, dots are gaps, unless dashes are.
fn settle_dots(records: &mut [Record]) -> Result<(), Fault> {
    resolve_evident_matches(records);
    let has_dashes = records.iter().any(|record| record.letters.contains(&b'-'));
    match records.iter().find(|record| has_dots(record)) {
        Some(record) if has_dashes && !has_dots(&records[0]) => {
            Err(AlignmentProblem::AmbiguousDots(record.name.clone()).at(record.line))
        }
        _ => Ok(()),
    }
}

struct Layout {
    records: Records,
    naming: Naming,
    taxa: usize,
    columns: usize,
    /// PAML allows notes after the data.
    notes_allowed: bool,
}

/// Digits only number the columns.
fn extend(record: &mut Record, text: &str) {
    text.split(|c: char| c.is_ascii_digit()).for_each(|part| record.extend(part));
}

fn is_ruler(line: &str) -> bool {
    line.chars().all(|c| c.is_ascii_digit() || c.is_whitespace())
}

impl Layout {
    fn start(&mut self, line: Option<(usize, &str)>) -> Result<&mut Record, Fault> {
        let (number, line) =
            line.ok_or(AlignmentProblem::WrongCount { found: self.records.0.len(), declared: self.taxa })?;
        let (name, rest) = (self.naming)(line);
        let record = self.records.start(name.trim(), number)?;
        extend(record, rest);
        Ok(record)
    }

    fn sequential<'a>(&mut self, mut body: impl Iterator<Item = (usize, &'a str)> + Clone) -> Result<(), Fault> {
        (0..self.taxa).try_for_each(|_| self.sequence(&mut body))?;
        self.end(body)
    }

    fn sequence<'a>(&mut self, body: &mut impl Iterator<Item = (usize, &'a str)>) -> Result<(), Fault> {
        let columns = self.columns;
        let record = self.start(body.next())?;
        while let short = record.letters.len()
            && short < columns
            && let Some((_, line)) = body.next()
        {
            extend(record, line);
            // A line that overshoots by far is the next taxon's, and the message should not count it.
            if short > 0 && record.letters.len().saturating_sub(columns) > columns - short {
                record.letters.truncate(short);
                break;
            }
        }
        record.expect_columns(columns)
    }

    fn interleaved<'a>(&mut self, mut body: impl Iterator<Item = (usize, &'a str)> + Clone) -> Result<(), Fault> {
        (0..self.taxa).try_for_each(|_| self.start(body.next()).map(drop))?;
        while self.records.0.first().is_some_and(|first| first.letters.len() < self.columns) {
            for record in &mut self.records.0 {
                let Some((_, line)) = body.find(|(_, line)| !is_ruler(line)) else {
                    return record.expect_columns(self.columns);
                };
                // Some programs repeat the names in every block.
                let unnamed =
                    line.trim_start().strip_prefix(&record.name).filter(|rest| rest.starts_with(char::is_whitespace));
                extend(record, unnamed.unwrap_or(line));
            }
        }
        self.records.0.iter().try_for_each(|record| record.expect_columns(self.columns))?;
        self.end(body)
    }

    /// What follows the data must be neither another alignment nor a sequence that the header left out.
    fn end<'a>(&mut self, mut body: impl Iterator<Item = (usize, &'a str)> + Clone) -> Result<(), Fault> {
        let Some((number, line)) = body.clone().next() else { return Ok(()) };
        if header(line).is_some_and(|header| header.taxa == self.taxa) {
            return Err(AlignmentProblem::SeveralAlignments.at(number));
        }
        let another = self.sequence(&mut body).is_ok();
        self.records.0.truncate(self.taxa);
        match (another, self.notes_allowed) {
            (false, true) => Ok(()),
            _ => Err(AlignmentProblem::MoreThanDeclared(self.taxa).at(number)),
        }
    }
}
