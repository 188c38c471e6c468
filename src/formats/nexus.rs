//! NEXUS (Maddison, Swofford and Maddison 1997): the matrix of a DATA or CHARACTERS block, and a TREES block.

use super::Holds;
use super::blocks::Blocks;
use super::dots::{resolve_evident_matches, resolve_matches};
use super::newick;
use super::records::{Parsed, Records, into_alignment};
use super::scanner::Scanner;
use crate::alphabet::Alphabet;
use crate::error::{AlignmentProblem, AtLine, Fault, FileProblem, Problem, TreeProblem};
use crate::limits;
use crate::tree::Draft;
use std::collections::{HashMap, HashSet};

pub(crate) fn recognises(text: &str) -> bool {
    text.trim_start().get(..6).is_some_and(|start| start.eq_ignore_ascii_case("#NEXUS"))
}

/// Walks through a file's commands. A reader takes what it wants of each, and the rest is skipped.
struct Commands<'a> {
    scanner: Scanner<'a>,
    /// In upper case, as are the commands' names.
    block: String,
    in_command: bool,
}

impl<'a> Commands<'a> {
    fn new(text: &'a str) -> Self {
        let mut scanner = Scanner::new(text);
        scanner.advance(text.len() - text.trim_start().len() + "#NEXUS".len());
        Self { scanner, block: String::new(), in_command: false }
    }

    fn next(&mut self) -> Result<Option<String>, Fault> {
        while self.in_command && self.word()?.is_some() {}
        while self.scanner.take(';')? {}
        self.in_command = true;
        let command = self.word()?.map(|word| word.to_uppercase());
        match command.as_deref() {
            Some("BEGIN") => self.block = self.word()?.unwrap_or_default().to_uppercase(),
            Some("END" | "ENDBLOCK") => self.block.clear(),
            _ => {}
        }
        Ok(command)
    }

    /// The command's next word, or `None` at its end. `=` and `,` are words of their own.
    fn word(&mut self) -> Result<Option<String>, Fault> {
        match self.scanner.peek()? {
            None | Some(';') => Ok(None),
            Some('=' | ',') => Ok(Some(self.scanner.advance(1).to_owned())),
            Some(_) => self.scanner.word(|c| c.is_whitespace() || ";=,".contains(c)).map(Some),
        }
    }

    /// Adds the command's `KEY=value` and bare `KEY` settings.
    fn settings(&mut self, settings: &mut HashMap<String, String>) -> Result<(), Fault> {
        while let Some(key) = self.word()? {
            let value = if self.scanner.take('=')? { self.word()? } else { None };
            settings.insert(key.to_uppercase(), value.unwrap_or_default().to_uppercase());
            limits::TREE_NODES.check(settings.len() as u64)?;
        }
        Ok(())
    }

    /// The rest of a list of names. Programs leave `=` in them unquoted.
    fn words(&mut self) -> Result<Vec<String>, Fault> {
        let mut words = Vec::new();
        while !matches!(self.scanner.peek()?, None | Some(';')) {
            if !self.scanner.take(',')? {
                words.push(self.scanner.word(|c| c.is_whitespace() || ";,".contains(c))?);
            }
            limits::TAXA.check(words.len() as u64 / 2)?;
        }
        Ok(words)
    }
}

pub(super) fn holds(text: &str) -> Holds {
    let mut commands = Commands::new(text);
    let mut found = Holds::default();
    while let Ok(Some(command)) = commands.next() {
        match (&*commands.block, &*command) {
            ("DATA" | "CHARACTERS", "MATRIX") => found.alignment = true,
            ("TREES", "TREE" | "UTREE") => return Holds { tree: true, ..found },
            _ => {}
        }
    }
    found
}

pub fn read_tree(text: &str) -> Result<Draft, Fault> {
    let mut commands = Commands::new(text);
    let mut found = None;
    let mut taxa = Vec::new();
    let mut translation = HashMap::new();
    while let Some(command) = commands.next()? {
        match (&*commands.block, &*command) {
            ("TAXA", "TAXLABELS") => taxa = commands.words()?,
            ("TREES", "TRANSLATE") => {
                translation =
                    commands.words()?.as_chunks().0.iter().map(|[key, name]| (key.clone(), name.clone())).collect();
            }
            ("TREES", "TREE" | "UTREE") => {
                while commands.word()?.is_some_and(|word| word != "=") {}
                let mut draft = newick::parse(&mut commands.scanner)?;
                draft.unrooted |= command == "UTREE";
                newick::keep_one(&mut found, draft, &commands.scanner)?;
            }
            _ => {}
        }
    }
    let mut draft = found.ok_or(TreeProblem::AlignmentForTree)?;
    // A tip is a key of the translation, a taxon's name, or its number in the list of taxa.
    let listed: HashSet<&String> = taxa.iter().collect();
    let mut seen = HashSet::new();
    for name in draft.nodes.iter_mut().filter_map(|node| node.name.as_mut()) {
        let numbered = || taxa.get(name.parse::<usize>().ok()?.checked_sub(1)?).filter(|_| !listed.contains(&*name));
        if let Some(full) = translation.get(name).or_else(numbered) {
            name.clone_from(full);
        }
        if !seen.insert(name.clone()) {
            return Err(AlignmentProblem::DuplicateTaxon(name.clone()).into());
        }
    }
    Ok(draft)
}

pub(super) fn read_alignment(text: &str) -> Result<Parsed, Fault> {
    let mut commands = Commands::new(text);
    let mut found = None;
    let mut settings = HashMap::<String, String>::new();
    let mut taxa = Vec::new();
    let mut skipped = None;
    while let Some(command) = commands.next()? {
        match (&*commands.block, &*command) {
            ("DATA" | "CHARACTERS" | "TAXA", "DIMENSIONS" | "FORMAT") => commands.settings(&mut settings)?,
            ("DATA" | "CHARACTERS" | "TAXA", "TAXLABELS") => taxa = commands.words()?,
            ("DATA" | "CHARACTERS", "BEGIN") => settings.retain(|key, _| key == "NTAX"),
            // Morphological characters may stand beside the sequences.
            ("DATA" | "CHARACTERS", "MATRIX") if alphabet(&settings).is_err() => skipped = alphabet(&settings).err(),
            ("DATA" | "CHARACTERS", "MATRIX") if found.is_some() => {
                return Err(commands.scanner.fault(AlignmentProblem::SeveralAlignments.into()));
            }
            ("DATA" | "CHARACTERS", "MATRIX") => found = Some(matrix(&mut commands.scanner, &settings, &taxa)?),
            _ => {}
        }
    }
    let absent = || {
        if holds(text).tree {
            Problem::from(AlignmentProblem::TreeForAlignment)
        } else {
            FileProblem::CutShort("a MATRIX").into()
        }
    };
    found.ok_or_else(|| skipped.unwrap_or_else(absent).into())
}

/// `None` where only the letters can tell, as for MrBayes's mixed type.
fn alphabet(settings: &HashMap<String, String>) -> Result<Option<Alphabet>, Problem> {
    match settings.get("DATATYPE").map(String::as_str) {
        None => Ok(None),
        Some("DNA" | "RNA" | "NUCLEOTIDE") => Ok(Some(Alphabet::Dna)),
        Some("PROTEIN") => Ok(Some(Alphabet::Protein)),
        Some(mixed) if mixed.starts_with("MIXED") => {
            let has = |kinds: &[&str]| {
                settings
                    .keys()
                    .map(String::as_str)
                    .chain([mixed])
                    .any(|part| kinds.iter().any(|kind| part.contains(kind)))
            };
            let uniform = !has(&["STANDARD:", "RESTRICTION:"]) && has(&["DNA:", "RNA:"]) != has(&["PROTEIN:"]);
            if uniform { Ok(None) } else { Err(AlignmentProblem::Unsupported("a mix of data types".into()).into()) }
        }
        Some(other) => Err(AlignmentProblem::Unsupported(format!("DATATYPE={other}")).into()),
    }
}

fn matrix(scanner: &mut Scanner, settings: &HashMap<String, String>, taxa: &[String]) -> Result<Parsed, Fault> {
    let setting = |key: &str| settings.get(key).map(String::as_str);
    let is_on = |key: &str| setting(key).is_some_and(|value| value != "NO");
    let number = |key: &str| setting(key).and_then(|value| value.parse::<usize>().ok());
    if is_on("TRANSPOSE") {
        return Err(scanner.fault(AlignmentProblem::Unsupported("TRANSPOSE".into()).into()));
    }
    let columns = number("NCHAR")
        .ok_or_else(|| scanner.fault(AlignmentProblem::Unsupported("a matrix without NCHAR".into()).into()))?;
    limits::COLUMNS.check(columns as u64)?;
    let interleaved = is_on("INTERLEAVE");
    let labelled = !is_on("NOLABELS") && setting("LABELS") != Some("NO");

    let mut blocks = Blocks::default();
    let mut unlabelled = taxa.iter().cycle();
    while scanner.peek()?.ok_or_else(|| scanner.fault(FileProblem::CutShort("the ; that ends the MATRIX").into()))?
        != ';'
    {
        let line = scanner.line;
        let mut name = match labelled {
            true => scanner.word(|c| c.is_whitespace() || c == ';')?,
            false => unlabelled.next().cloned().unwrap_or_default(),
        };
        // To NEXUS an underscore is a space and case is nothing, so a later block may spell a name in another way.
        let rows = &blocks.records.0;
        let is_past_first_block = number("NTAX").is_some_and(|taxa| rows.len() >= taxa);
        if interleaved && is_past_first_block && !blocks.has(&name) {
            let plain = |name: &str| name.replace('_', " ").to_lowercase();
            name = rows.iter().find(|row| plain(&row.name) == plain(&name)).map_or(name, |row| row.name.clone());
        }
        if interleaved && blocks.records.0.first().is_some_and(|first| first.name == name) {
            blocks.end_block();
        }
        let piece = states(scanner, interleaved, columns)?;
        // A row that is shorter than NCHAR runs on into the next, name and all.
        if let Some(other) = blocks.records.0.last().filter(|last| !interleaved && last.letters.len() > columns) {
            return Err(AlignmentProblem::RowRunsOn(other.name.clone(), columns).at(other.line));
        }
        blocks.add(&name, &piece, line)?;
    }
    let Records(mut records) = blocks.records;
    if let Some(declared) = number("NTAX").filter(|&declared| declared != records.len()) {
        records.iter().try_for_each(|record| record.expect_columns(columns))?;
        return Err(scanner.fault(AlignmentProblem::WrongCount { found: records.len(), declared }.into()));
    }
    let symbol = |key: &str| setting(key).and_then(|value| value.bytes().next());
    let gap = symbol("GAP");
    let missing = symbol("MISSING");
    if missing == Some(b'-') && gap.is_none_or(|gap| gap == b'-') {
        return Err(AlignmentProblem::GapsAsMissing.into());
    }
    for record in &mut records {
        record.expect_columns(columns)?;
        record.letters.make_ascii_uppercase();
    }
    symbol("MATCHCHAR").into_iter().for_each(|symbol| resolve_matches(&mut records, 0, symbol));
    for letter in records.iter_mut().flat_map(|record| &mut record.letters) {
        *letter = if Some(*letter) == gap {
            b'-'
        } else if Some(*letter) == missing {
            b'?'
        } else {
            *letter
        };
    }
    resolve_evident_matches(&mut records);
    into_alignment(records, alphabet(settings)?)
}

/// A row's states, to the end of the line if the matrix is interleaved and otherwise to the row's full length. A
/// set of states such as `{AG}` is one unknown residue.
fn states(scanner: &mut Scanner, interleaved: bool, columns: usize) -> Result<String, Fault> {
    let mut states = String::new();
    loop {
        match if interleaved || states.len() >= columns { scanner.peek_in_line()? } else { scanner.peek()? } {
            None | Some(';' | '\n' | '\r') => return Ok(states),
            Some(_) if !interleaved && states.len() >= columns => return Ok(states),
            Some('{' | '(') => {
                let length = scanner
                    .rest()
                    .find(['}', ')'])
                    .ok_or_else(|| scanner.fault(FileProblem::Unclosed("a set of states").into()))?;
                scanner.advance(length + 1);
                states.push('?');
            }
            Some(_) => {
                let length = scanner.rest().find(|c: char| c.is_whitespace() || "[{(;".contains(c));
                states.push_str(scanner.advance(length.unwrap_or(scanner.rest().len())));
            }
        }
    }
}
