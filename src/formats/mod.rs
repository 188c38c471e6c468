//! Text in and out.

pub mod archive;
mod blocks;
mod dots;
pub mod fasta;
mod mega;
pub mod newick;
mod nexus;
mod phylip;
mod records;
mod scanner;
mod sequences;
pub mod table;

pub(crate) use records::Parsed;
pub use sequences::read_sequences;

use crate::alignment::Alignment;
use crate::error::{AlignmentProblem, Fault, FileProblem, InputError, SavedProblem, TreeProblem};
use crate::limits::FILE_BYTES;
use crate::tree::Draft;
use encoding_rs::UTF_8;
use flate2::read::MultiGzDecoder;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::io::Read;

/// The first bytes of every gzip file.
pub(crate) const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];
pub(crate) const ZIP_MAGIC: &[u8] = b"PK\x03\x04";

/// A file's bytes, and the name to use for it in messages.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Alignment,
    Tree,
    AlignmentAndTree,
    Report,
    Other,
}

impl File {
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), bytes: bytes.into() }
    }

    /// Decodes the file and passes it to a reader, whose faults then carry the file's name.
    pub fn read<T>(&self, reader: impl FnOnce(&str) -> Result<T, Fault>) -> Result<T, InputError> {
        self.text().and_then(|text| reader(&text)).map_err(|fault| self.blame(fault))
    }

    pub fn blame(&self, fault: impl Into<Fault>) -> InputError {
        InputError { file: self.name.clone(), fault: fault.into() }
    }

    pub fn is_zip(&self) -> bool {
        self.bytes.starts_with(ZIP_MAGIC)
    }

    /// What the file seems to hold, whatever its name.
    pub fn content(&self) -> Content {
        self.text().map_or(Content::Other, |text| content_of(&text))
    }

    fn text(&self) -> Result<Cow<'_, str>, Fault> {
        FILE_BYTES.check(self.bytes.len() as u64)?;
        let text = if self.bytes.starts_with(GZIP_MAGIC) {
            // Measured before it is kept, so that a small file which unpacks to a huge one takes no memory.
            let unpack = || MultiGzDecoder::new(&self.bytes[..]).take(FILE_BYTES.most + 1);
            let damaged = |error: std::io::Error| FileProblem::DamagedArchive(error.to_string());
            let size = std::io::copy(&mut unpack(), &mut std::io::sink()).map_err(damaged)?;
            FILE_BYTES.check(size)?;
            let mut bytes = Vec::with_capacity(size as usize);
            unpack().read_to_end(&mut bytes).map_err(damaged)?;
            Cow::Owned(UTF_8.decode(&bytes).0.into_owned())
        } else {
            UTF_8.decode(&self.bytes).0
        };
        if text.contains('\0') || text.starts_with("{\\rtf") || text.starts_with("%PDF") {
            Err(FileProblem::NotText.into())
        } else if text.trim().is_empty() {
            Err(FileProblem::Empty.into())
        } else {
            Ok(text)
        }
    }
}

/// What a text has in it.
#[derive(Default)]
struct Holds {
    alignment: bool,
    tree: bool,
}

fn content_of(text: &str) -> Content {
    let Holds { alignment, tree } = if nexus::recognises(text) {
        nexus::holds(text)
    } else if blocks::is_stockholm(text) {
        Holds { alignment: true, tree: blocks::stockholm_tree(text).is_some() }
    } else {
        let alignment =
            fasta::recognises(text) || mega::recognises(text) || blocks::is_clustal(text) || phylip::recognises(text);
        Holds { alignment, tree: newick::recognises(text) || tree_after_rows(text).is_some() }
    };
    match (alignment, tree) {
        (true, true) => Content::AlignmentAndTree,
        (true, false) => Content::Alignment,
        (false, true) => Content::Tree,
        _ if text.trim_start().starts_with('{') && text.contains("\"verdict\"") => Content::Report,
        _ => Content::Other,
    }
}

fn tree_after_rows(text: &str) -> Option<usize> {
    if fasta::recognises(text) || phylip::recognises(text) { newick::start_after_rows(text) } else { None }
}

/// Reads FASTA, PHYLIP, Clustal, NEXUS, Stockholm or MEGA, known by its content.
///
/// ```
/// use indelscope::formats::read_alignment;
///
/// let alignment = read_alignment(">human\nACGT--AC\n>mouse\nACGTTTAC\n>rat\nACGTT-AC\n").unwrap();
/// assert_eq!(alignment.names, ["human", "mouse", "rat"]);
/// assert_eq!(alignment.columns(), 8);
/// ```
pub fn read_alignment(text: &str) -> Result<Alignment, Fault> {
    parse(text)?.strict()
}

/// The same, but the rows may be bare sequences, or hold only gaps.
pub(crate) fn parse(text: &str) -> Result<Parsed, Fault> {
    match text {
        _ if mega::recognises(text) => mega::read(text),
        _ if nexus::recognises(text) => nexus::read_alignment(text),
        _ if blocks::is_stockholm(text) => blocks::read_stockholm(text),
        _ if blocks::is_clustal(text) => blocks::read_clustal(text),
        _ if phylip::recognises(text) => phylip::read(text),
        _ if newick::recognises(text) => Err(AlignmentProblem::TreeForAlignment.into()),
        _ => fasta::parse(&text[..tree_after_rows(text).unwrap_or(text.len())]),
    }
}

/// Indented, and ending in a line end.
pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("results hold only what JSON can") + "\n"
}

/// Reads JSON whose `format` field is at most `newest`.
pub(crate) fn read_versioned<T: DeserializeOwned>(
    text: &str,
    newest: u32,
    unreadable: fn(String) -> SavedProblem,
) -> Result<T, Fault> {
    #[derive(Deserialize)]
    struct Head {
        format: u64,
    }
    let fault = |error: serde_json::Error| Fault::from(unreadable(error.to_string()));
    match serde_json::from_str::<Head>(text).map_err(fault)?.format {
        newer if newer > u64::from(newest) => Err(SavedProblem::NewerFormat(newer).into()),
        _ => serde_json::from_str(text).map_err(fault),
    }
}

/// Reads Newick, or the tree in an alignment's file.
///
/// ```
/// use indelscope::formats::read_tree;
///
/// let draft = read_tree("(human:0.2,(mouse:0.1,rat:0.1):0.1);").unwrap();
/// assert_eq!(draft.tip_names().collect::<Vec<_>>(), ["human", "mouse", "rat"]);
/// let rodents = draft.finish(|name| name != "human");
/// assert_eq!(rodents.names().len(), 2);
/// ```
pub fn read_tree(text: &str) -> Result<Draft, Fault> {
    match text {
        _ if nexus::recognises(text) => nexus::read_tree(text),
        _ if blocks::is_stockholm(text) => {
            newick::read(&blocks::stockholm_tree(text).ok_or(TreeProblem::AlignmentForTree)?)
        }
        // With the line ends before it, so that errors count lines rightly.
        _ if let Some(start) = tree_after_rows(text) => {
            newick::read(&(text[..start].replace(|c| c != '\n' && c != '\r', " ") + &text[start..]))
        }
        _ if content_of(text) == Content::Alignment => Err(TreeProblem::AlignmentForTree.into()),
        _ => newick::read(text),
    }
}

/// Lines with their numbers, whichever of LF, CRLF and CR ends them.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')))
}
