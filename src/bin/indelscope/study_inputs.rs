//! Finds a study's files on the disk.

use crate::files;
use anyhow::{Context, bail};
use indelscope::formats::{Content, File};
use indelscope::limits;
use indelscope::report::Report;
use indelscope::study::{Digest, Finished, Outcome, Unpaired};
use rayon::prelude::*;
use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

#[derive(Default)]
pub struct Gathered {
    pub files: Vec<File>,
    /// Only their digests are kept, so that they count for nothing against the study's size.
    pub reports: Vec<(String, Outcome)>,
    /// From each file's name to its path as the user would write it.
    pub paths: HashMap<String, String>,
    pub unreadable: Vec<Unpaired>,
}

enum Found {
    File(File),
    Report(Box<Digest>),
}

/// A report that cannot be read stays a file, and gets its error with the others.
fn read(path: &Path) -> anyhow::Result<Found> {
    let file = files::read(path)?;
    let report = (file.content() == Content::Report).then(|| file.read(Report::from_json).ok()).flatten();
    Ok(report.map_or(Found::File(file), |report| Found::Report(Box::new(Digest::new(&report)))))
}

/// Every file under the inputs, apart from the study's own output.
pub fn gather(inputs: &[PathBuf], out: Option<&Path>) -> anyhow::Result<Gathered> {
    /// So many files for each thread are read before the study's size is checked again.
    const BATCH: usize = 4;
    let mut gathered = Gathered::default();
    let listed = list(inputs, out, &mut gathered.unreadable)?;
    let mut bytes = 0;
    for batch in listed.chunks(BATCH * rayon::current_num_threads()) {
        let contents: Vec<_> = batch.par_iter().map(|(_, path)| read(path)).collect();
        for ((name, path), found) in batch.iter().cloned().zip(contents) {
            let written = path.display().to_string();
            match found {
                Ok(Found::File(file)) => {
                    bytes += file.bytes.len() as u64;
                    limits::STUDY_BYTES.check(bytes)?;
                    gathered.files.push(File::new(&name, file.bytes));
                }
                Ok(Found::Report(digest)) => {
                    let finished = Finished::filed(*digest, path);
                    gathered.reports.push((name.clone(), Outcome::Report(finished.into())));
                }
                Err(error) => {
                    gathered.unreadable.push(Unpaired { file: written, reason: format!("{error:#}") });
                    continue;
                }
            }
            gathered.paths.insert(name, written);
        }
    }
    Ok(gathered)
}

/// Each file's name in the study, and its path.
fn list(
    inputs: &[PathBuf],
    out: Option<&Path>,
    unreadable: &mut Vec<Unpaired>,
) -> anyhow::Result<Vec<(String, PathBuf)>> {
    let out = out.and_then(|out| out.canonicalize().ok());
    let mut listed = Vec::new();
    for input in inputs {
        let whole = input.canonicalize().with_context(|| format!("cannot read {}", input.display()))?;
        if out.as_ref() == Some(&whole) {
            bail!("{} is both the input and the output. Give --out a folder of its own", input.display());
        }
        for entry in files::walk(input, out.as_deref()) {
            match entry {
                Ok(entry) if entry.file_type().is_file() => {
                    listed.push((visible_path(input, entry.path()), entry.into_path()));
                    limits::STUDY_FILES.check(listed.len() as u64)?;
                }
                Ok(_) => {}
                Err(error) => {
                    let file = error.path().unwrap_or(input).display().to_string();
                    unreadable.push(Unpaired { file, reason: error.to_string() });
                }
            }
        }
    }
    // A file may be named twice, as itself and by its folder.
    listed.sort();
    listed.dedup();
    Ok(listed)
}

/// With `/` between folders. What the user named is never clutter, so leading dots there are dropped.
fn visible_path(input: &Path, path: &Path) -> String {
    let parts = path.components().enumerate().filter_map(|(depth, part)| match part {
        Component::Normal(part) if depth < input.components().count() => {
            Some(part.to_string_lossy().trim_start_matches('.').to_owned())
        }
        Component::Normal(part) => Some(part.to_string_lossy().into_owned()),
        _ => None,
    });
    parts.collect::<Vec<_>>().join("/")
}
