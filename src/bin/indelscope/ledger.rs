//! The hidden list, in an output folder, of the files that a tool wrote there. It has the form of `sha256sum`.

use crate::files::{self, WriteError};
use indelscope::formats::File;
use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Component, Path, PathBuf};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Record {
    /// The path within the folder.
    pub name: String,
    checksum: String,
}

impl Record {
    pub fn of(file: &File) -> Self {
        Self { name: file.name.clone(), checksum: indelscope::input::checksum(file, None) }
    }

    /// A folder may come from anyone, so a path that leads out of it is ignored.
    fn parse(line: &str) -> Option<Self> {
        let (checksum, name) = line.split_once("  ")?;
        let is_within = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        is_within.then(|| Self { name: name.to_owned(), checksum: checksum.to_owned() })
    }

    fn line(&self) -> String {
        format!("{}  {}\n", self.checksum, self.name)
    }
}

pub struct Ledger {
    path: PathBuf,
}

impl Ledger {
    /// Each tool has its own, so that several can share a folder.
    pub fn new(folder: &Path, tool: &str) -> Self {
        Self { path: folder.join(format!(".indelscope-{tool}")) }
    }

    pub fn read(&self) -> Option<BTreeSet<Record>> {
        Some(std::fs::read_to_string(&self.path).ok()?.lines().filter_map(Record::parse).collect())
    }

    pub fn append(&self, record: &Record) -> Result<(), WriteError> {
        let file = std::fs::File::options().append(true).create(true).open(&self.path);
        file.and_then(|mut file| file.write_all(record.line().as_bytes())).map_err(WriteError::at(&self.path))
    }

    pub fn replace(&self, records: &BTreeSet<Record>) -> Result<(), WriteError> {
        files::write(&self.path, records.iter().map(Record::line).collect::<String>())
    }
}
