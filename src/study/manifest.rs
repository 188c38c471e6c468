//! The list that a study's output holds of itself, by which it opens again as the same study.

use super::{Entry, Filter, Outcome, Study, Unpaired, report_path};
use crate::error::{InputError, SavedProblem};
use crate::formats::{File, read_versioned};
use crate::report::Settings;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

pub const MANIFEST: &str = "study_manifest.json";
const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    /// Absent if the study only summed up reports.
    pub settings: Option<Settings>,
    pub filters: Vec<Filter>,
    pub datasets: Vec<Listed>,
    pub unpaired: Vec<Unpaired>,
    /// What was assumed in pairing the files.
    pub notes: Vec<String>,
}

/// One with neither a report nor an error was not finished.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listed {
    pub name: String,
    pub group: Option<String>,
    pub error: Option<String>,
}

impl Manifest {
    pub fn of(study: &Study, filters: &[Filter]) -> Self {
        let listed = |entry: &Entry| Listed {
            name: entry.name.clone(),
            group: study.group_of(&entry.name).map(String::from),
            error: entry.error().map(String::from),
        };
        Self {
            format: FORMAT,
            settings: study.settings.clone(),
            filters: filters.to_vec(),
            datasets: study.entries().iter().map(listed).collect(),
            unpaired: study.unpaired.clone(),
            notes: study.notes.clone(),
        }
    }

    pub(super) fn read(file: &File) -> Result<Self, InputError> {
        file.read(|text| read_versioned(text, FORMAT, SavedProblem::DamagedStudy))
    }

    /// Whether a file beside it is among the tables and figures that a study writes.
    pub(super) fn is_output(path: &str) -> bool {
        let is_at_top = !path.contains('/') && super::paths::has_ending(path, &["tsv", "svg", "html", "txt", "json"]);
        path.starts_with("study_simulators/")
            || (is_at_top && (path.starts_with("study.") || path.starts_with("study_")))
    }

    /// Its data sets, with those of the `results` that are theirs.
    pub(super) fn entries(&self, results: &mut Vec<(String, Outcome)>) -> Vec<Entry> {
        let mut by_path: HashMap<String, Outcome> = results.drain(..).collect();
        let entry = |Listed { name, error, .. }: &Listed| {
            let outcome = by_path.remove(&report_path(name)).or(error.clone().map(Outcome::Error));
            Entry { name: name.clone(), pair: None, outcome }
        };
        let entries = self.datasets.iter().map(entry).collect();
        results.extend(by_path);
        entries
    }
}
