//! The folder of `--out`. It ends up with one run's files; the inputs, and all that we did not write, stay as they are.

use crate::files::{self, WriteError};
use crate::ledger::{Ledger, Record};
use crate::prose::tell;
use indelscope::formats::File;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

pub struct Folder {
    path: PathBuf,
    /// Canonical.
    inputs: HashSet<PathBuf>,
    ledger: Ledger,
    /// What earlier runs wrote.
    earlier: BTreeSet<Record>,
    /// What belongs to this run.
    current: BTreeSet<Record>,
    /// Whether the ledger is yet to be told of `earlier`.
    unrecorded: bool,
}

impl Folder {
    /// Makes the folder, so that one which cannot be made stops a run before it starts.
    ///
    /// Release 0.1.0 kept no ledger. For its folders, `reconstruct` gives the files that the result found there
    /// would have been written as.
    pub fn open(
        path: &Path,
        tool: &str,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
        reconstruct: impl FnOnce(&Path) -> Option<Vec<File>>,
    ) -> Result<Self, WriteError> {
        files::make_folder(path)?;
        let ledger = Ledger::new(path, tool);
        let recorded = ledger.read();
        Ok(Self {
            path: path.to_owned(),
            inputs: inputs.into_iter().filter_map(|input| input.as_ref().canonicalize().ok()).collect(),
            ledger,
            unrecorded: recorded.is_none(),
            earlier: recorded.unwrap_or_else(|| reconstruct(path).iter().flatten().map(Record::of).collect()),
            current: BTreeSet::new(),
        })
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    pub fn is_input(&self, name: &str) -> bool {
        self.join(name).canonicalize().is_ok_and(|path| self.inputs.contains(&path))
    }

    /// Refuses a run that may write one of these over an input.
    pub fn reserve(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> anyhow::Result<()> {
        match names.into_iter().find(|name| self.is_input(name.as_ref())) {
            Some(name) => anyhow::bail!(
                "{} is an input, and would be overwritten. Give --out another folder",
                self.join(name.as_ref()).display()
            ),
            None => Ok(()),
        }
    }

    /// Under its name in the folder.
    pub fn read(&self, name: &str) -> Option<File> {
        files::read_if_plain(&self.join(name)).map(|file| File::new(name, file.bytes))
    }

    pub fn write(&mut self, file: &File) -> anyhow::Result<()> {
        if self.is_input(&file.name) && self.read(&file.name).as_ref() == Some(file) {
            self.keep(&file.name);
            return Ok(());
        }
        self.reserve([&file.name])?;
        files::write(&self.join(&file.name), &file.bytes)?;
        if std::mem::take(&mut self.unrecorded) {
            self.ledger.replace(&self.earlier)?;
        }
        // Recorded one by one, so that the files of a run that is cut short are known too.
        let record = Record::of(file);
        self.ledger.append(&record)?;
        self.current.insert(record);
        Ok(())
    }

    /// Counts a file that is there already among this run's.
    pub fn keep(&mut self, name: &str) {
        self.current.extend(self.read(name).as_ref().map(Record::of));
    }

    /// Writes a run's files, and removes those of earlier runs.
    pub fn replace(mut self, files: &[File]) -> anyhow::Result<()> {
        for file in files {
            self.write(file)?;
        }
        Ok(self.close(|path| std::fs::remove_file(path))?)
    }

    /// Passes to `discard` each file that an earlier run wrote and this one did not, if it is as it was written.
    pub fn close(mut self, discard: impl Fn(&Path) -> std::io::Result<()>) -> Result<(), WriteError> {
        let current: HashSet<String> = self.current.iter().map(|record| record.name.clone()).collect();
        let stale: BTreeSet<&str> =
            self.earlier.iter().map(|record| record.name.as_str()).filter(|&name| !current.contains(name)).collect();
        for name in stale {
            let path = self.join(name);
            let Some(record) = self.read(name).as_ref().map(Record::of) else { continue };
            if !self.earlier.contains(&record) || path.is_symlink() {
                tell(&format!("{} is not from this run. It stays, since it may have been edited.", path.display()));
            } else if self.is_input(name) {
                self.current.insert(record);
            } else {
                discard(&path).map_err(WriteError::at(&path))?;
            }
        }
        self.ledger.replace(&self.current)
    }
}

/// From the library's pairs of a path and a text.
pub fn as_files(texts: Vec<(String, String)>) -> Vec<File> {
    texts.into_iter().map(|(name, text)| File::new(name, text)).collect()
}
