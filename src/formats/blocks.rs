//! Clustal and Stockholm: blocks of lines that each hold a name and a piece of its row.

use super::dots::resolve_evident_matches;
use super::lines;
use super::records::{Parsed, Records, into_alignment};
use crate::error::{AlignmentProblem, AtLine, Fault, FileProblem};
use std::collections::HashMap;

/// Rows that are put together from pieces.
#[derive(Default)]
pub(crate) struct Blocks {
    pub records: Records,
    /// For each name, its record and the last block that it was in.
    seen: HashMap<String, (usize, usize)>,
    block: usize,
}

impl Blocks {
    pub(crate) fn end_block(&mut self) {
        self.block += 1;
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.seen.contains_key(name)
    }

    /// For a row that was added in this block.
    pub(crate) fn extend(&mut self, name: &str, piece: &str) {
        self.records.0[self.seen[name].0].extend(piece);
    }

    pub(crate) fn add(&mut self, name: &str, piece: &str, line: usize) -> Result<(), Fault> {
        match self.seen.get_mut(name) {
            Some((_, block)) if *block == self.block => {
                return Err(AlignmentProblem::DuplicateTaxon(name.into()).at(line));
            }
            Some((index, block)) => {
                *block = self.block;
                self.records.0[*index].extend(piece);
            }
            None => {
                self.seen.insert(name.into(), (self.records.0.len(), self.block));
                self.records.start(name, line)?.extend(piece);
            }
        }
        Ok(())
    }
}

fn first_line(text: &str) -> &str {
    lines(text.trim_start()).next().map_or("", |(_, line)| line)
}

/// Programs that imitate Clustal put their own name in the first line.
pub(crate) fn is_clustal(text: &str) -> bool {
    let line = first_line(text);
    ["CLUSTAL", "MUSCLE", "PROBCONS", "MSAPROBS", "Kalign"].iter().any(|program| line.starts_with(program))
        || (line.to_lowercase().contains("multiple sequence alignment") && !line.starts_with(['>', '#', ';']))
}

pub(crate) fn is_stockholm(text: &str) -> bool {
    first_line(text).strip_prefix('#').is_some_and(|rest| rest.trim_start().starts_with("STOCKHOLM"))
}

pub(crate) fn read_clustal(text: &str) -> Result<Parsed, Fault> {
    let mut blocks = Blocks::default();
    for (number, line) in lines(text).skip_while(|(_, line)| line.trim().is_empty()).skip(1) {
        // A line that starts with a space marks the conserved columns.
        match line.split_once(char::is_whitespace).unwrap_or((line, "")) {
            ("", _) => blocks.end_block(),
            ("CLUSTAL", _) => return Err(AlignmentProblem::SeveralAlignments.at(number)),
            (name, rest) => blocks.add(name, rest.trim_end().trim_end_matches(|c: char| c.is_ascii_digit()), number)?,
        }
    }
    resolve_evident_matches(&mut blocks.records.0);
    into_alignment(blocks.records.0, None)
}

pub(crate) fn read_stockholm(text: &str) -> Result<Parsed, Fault> {
    let mut blocks = Blocks::default();
    let mut lines = lines(text);
    loop {
        let (number, line) = lines.next().ok_or(FileProblem::CutShort("the closing line, //"))?;
        match line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), "")) {
            ("//", _) => break,
            ("", _) => blocks.end_block(),
            (markup, _) if markup.starts_with('#') => {}
            (name, piece) => blocks.add(name, &piece.replace('_', "-"), number)?,
        }
    }
    match lines.find(|(_, line)| is_stockholm(line)) {
        Some((number, _)) => Err(AlignmentProblem::SeveralAlignments.at(number)),
        None => into_alignment(blocks.records.0, None),
    }
}

/// The text of the `#=GF NH` lines, each still on its own line so that errors count lines rightly.
pub(crate) fn stockholm_tree(text: &str) -> Option<String> {
    let piece = |line| {
        str::strip_prefix(line, "#=GF")?.trim_start().strip_prefix("NH").filter(|rest| rest.starts_with([' ', '\t']))
    };
    let pieces = lines(text).flat_map(|(_, line)| [piece(line).unwrap_or("").trim(), "\n"]);
    Some(pieces.collect::<String>()).filter(|tree| !tree.trim().is_empty())
}
