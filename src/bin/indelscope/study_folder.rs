//! A study's output folder, whose reports let it resume.
//!
//! A report that is no longer the study's is never deleted, since it may have taken hours. It gets a hidden name,
//! where no summary counts it, and comes back when its data and settings do.

use crate::files::{self, WriteError};
use crate::folder::{Folder, as_files};
use indelscope::RunError;
use indelscope::export;
use indelscope::formats::File;
use indelscope::report::Report;
use indelscope::study::{Digest, Finished, Outcome, Pair, Study, Summary, report_path};
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub struct StudyFolder(Folder);

impl StudyFolder {
    pub fn open<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a String>) -> anyhow::Result<Self> {
        let folder = Folder::open(path, "study", inputs, reconstruct)?;
        folder.reserve(export::study::fixed_paths())?;
        Ok(Self(folder))
    }

    /// The reports that are kept under the pair's name, each as it will lie once the study has begun.
    pub fn stored(&self, pair: &Pair) -> impl Iterator<Item = Rc<Finished>> + use<> {
        let path = self.0.join(&report_path(&pair.name));
        let reports = [path.clone(), hidden(&path)].into_iter().filter_map(|path| read_report(&path));
        reports.map(move |report| Rc::new(Finished::filed(Digest::new(&report), path.clone())))
    }

    /// Takes in the reports that a study resumed with, and refuses it if the rest would replace an input.
    pub fn begin(&mut self, study: &Study) -> anyhow::Result<()> {
        self.0.reserve(study.waiting().map(|pair| report_path(&pair.name)))?;
        files::make_folder(&self.0.join("reports"))?;
        for entry in study.entries().iter().filter(|entry| entry.pair.is_some()) {
            let Some(digest) = entry.digest() else { continue };
            let name = report_path(&entry.name);
            let path = self.0.join(&name);
            if read_report(&path).is_none_or(|report| Digest::new(&report) != *digest) {
                self.0.reserve([&name])?;
                std::fs::rename(hidden(&path), &path).map_err(WriteError::at(&path))?;
            }
            self.0.keep(&name);
        }
        Ok(())
    }

    pub fn save(&mut self, pair: &Pair, result: Result<Report, RunError>) -> anyhow::Result<Outcome> {
        let name = report_path(&pair.name);
        let path = self.0.join(&name);
        match &result {
            Ok(report) => self.0.write(&File::new(name, report.to_json()))?,
            Err(_) if read_report(&path).is_some() => set_aside(&path).map_err(WriteError::at(&path))?,
            Err(_) => {}
        }
        Ok(result.map(|report| Finished::filed(Digest::new(&report), path)).into())
    }

    pub fn close(mut self, study: &Study, summary: &Summary) -> anyhow::Result<()> {
        for file in as_files(export::study::files(study, summary)) {
            self.0.write(&file)?;
        }
        let reports = self.0.join("reports");
        let discard =
            |path: &Path| if path.starts_with(&reports) { set_aside(path) } else { std::fs::remove_file(path) };
        Ok(self.0.close(discard)?)
    }
}

fn hidden(path: &Path) -> PathBuf {
    path.with_file_name(format!(".{}", path.file_name().unwrap_or_default().display()))
}

fn set_aside(path: &Path) -> std::io::Result<()> {
    std::fs::rename(path, hidden(path))
}

fn read_report(path: &Path) -> Option<Report> {
    files::read_if_plain(path)?.read(Report::from_json).ok()
}

/// The reports of the data sets that the folder's table lists.
fn reconstruct(folder: &Path) -> Option<Vec<File>> {
    let table = files::read_if_plain(&folder.join(export::study::TABLE))?;
    let mut found = Vec::new();
    for row in csv::ReaderBuilder::new().delimiter(b'\t').from_reader(&table.bytes[..]).records().flatten() {
        let cell = row.get(0)?;
        // The table puts an apostrophe before a name that looks like a formula.
        for name in [Some(cell), cell.strip_prefix('\'')].into_iter().flatten().map(report_path) {
            let report = files::read_if_plain(&folder.join(&name)).filter(|file| file.read(Report::from_json).is_ok());
            found.extend(report.map(|file| File::new(name, file.bytes)));
        }
    }
    Some(found)
}
