//! MEGA's format: commands from `!` to `;`, and rows that start with `#name`, in one piece or interleaved.

use super::blocks::Blocks;
use super::dots::resolve_matches;
use super::records::{Parsed, into_alignment};
use super::scanner::Scanner;
use crate::error::{AlignmentProblem, Fault, FileProblem};

pub(super) fn recognises(text: &str) -> bool {
    text.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case("#MEGA"))
}

/// The symbols that a `!Format` command may change.
struct Symbols {
    identical: u8,
    indel: u8,
    missing: u8,
}

impl Symbols {
    fn follow(&mut self, command: &str) -> Result<(), AlignmentProblem> {
        let spaced = command.to_lowercase().replace('=', " = ");
        let words: Vec<&str> = spaced.split_whitespace().collect();
        for setting in words.windows(3).filter(|setting| words[0] == "!format" && setting[1] == "=") {
            let symbol = setting[2].as_bytes()[0];
            match setting[0] {
                "identical" | "matchchar" => self.identical = symbol,
                "indel" => self.indel = symbol,
                "missing" => self.missing = symbol,
                "datatype" if setting[2] == "distance" => {
                    return Err(AlignmentProblem::Unsupported("a matrix of distances".into()));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

pub(super) fn read(text: &str) -> Result<Parsed, Fault> {
    let mut scanner = Scanner::new(text);
    scanner.word(char::is_whitespace)?;
    let mut symbols = Symbols { identical: b'.', indel: b'-', missing: b'?' };
    let mut blocks = Blocks::default();
    let mut row: Option<String> = None;
    while let Some(next) = scanner.peek()? {
        let rest = scanner.rest();
        let up_to = |is_end: fn(char) -> bool| rest.find(is_end).unwrap_or(rest.len());
        let line = scanner.line;
        match (next, &row) {
            // Older versions end a title with its line, and need no ! before it.
            ('!', _) if !rest.get(..7).is_some_and(|start| start.eq_ignore_ascii_case("!title:")) => {
                let end = rest.find(';').ok_or_else(|| scanner.fault(FileProblem::Unclosed("a command").into()))?;
                symbols.follow(&scanner.advance(end + 1)[..end])?;
            }
            // Older versions put comments in quotes.
            ('"', _) => _ = scanner.word(char::is_whitespace)?,
            ('#', _) => {
                // A group may follow the name, in braces.
                let label = &scanner.advance(up_to(char::is_whitespace))[1..];
                let name = label.split_once('{').map_or(label, |(name, _)| name.trim_end_matches('_'));
                if blocks.records.0.first().is_some_and(|first| first.name == name) {
                    blocks.end_block();
                }
                blocks.add(name, "", line)?;
                row = Some(name.to_owned());
            }
            (_, None) | ('!', _) => _ = scanner.advance(up_to(|c| c == '\n' || c == '\r')),
            (_, Some(name)) => {
                blocks.extend(name, scanner.advance(up_to(|c| c.is_whitespace() || c == '[' || c == '"')))
            }
        }
    }
    let mut records = blocks.records.0;
    for letter in records.iter_mut().flat_map(|record| &mut record.letters) {
        match letter.to_ascii_lowercase() {
            symbol if symbol == symbols.indel => *letter = b'-',
            symbol if symbol == symbols.missing => *letter = b'?',
            _ => {}
        }
    }
    if !records.is_empty() && symbols.identical != b'-' {
        resolve_matches(&mut records, 0, symbols.identical);
    }
    into_alignment(records, None)
}
