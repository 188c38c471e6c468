//! Studies of many data sets: finding them among files, and summing up their reports.

mod copies;
mod example;
mod pairing;
mod paths;
mod queue;
pub mod shares;
mod summary;
mod table;
mod tree_files;

pub use example::example;
use pairing::Collection;
pub use pairing::{Pair, Unpaired};
pub(crate) use paths::is_prose;
pub use queue::Study;
pub use summary::{Filter, Summary};

use crate::input::{checksum, present};
use crate::report::{Report, Settings};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde::Serialize;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Report(Rc<Report>),
    Error(String),
}

impl<E: std::fmt::Display> From<Result<Report, E>> for Outcome {
    fn from(result: Result<Report, E>) -> Self {
        result.map_or_else(|error| Self::Error(error.to_string()), |report| Self::Report(Rc::new(report)))
    }
}

/// One data set of a study.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Entry {
    pub name: String,
    /// Absent where only the outcome is at hand: for a report made elsewhere, or a stored study.
    #[serde(skip)]
    pub pair: Option<Rc<Pair>>,
    /// Absent until the data set is finished.
    #[serde(flatten)]
    pub outcome: Option<Outcome>,
}

impl Entry {
    pub fn report(&self) -> Option<&Rc<Report>> {
        match &self.outcome {
            Some(Outcome::Report(report)) => Some(report),
            Some(Outcome::Error(_)) | None => None,
        }
    }
}

impl Pair {
    /// As a report of these files has it.
    pub fn checksum(&self) -> String {
        checksum(&self.alignment, self.tree.as_ref())
    }

    /// A study's settings, as this data set is run with them. It need not have every sequence that is to be left out.
    pub fn settings(&self, of_study: &Settings) -> Settings {
        Settings {
            exclude: [present(&of_study.exclude, &self.alignment, self.tree.as_ref()), self.tipless_rows.clone()]
                .concat(),
            build_tree: self.tree.is_none(),
            scale_tree: of_study.scale_tree || self.has_species_tree,
            ..of_study.clone()
        }
    }

    /// Whether `report` was made from these very files with these settings, by this release.
    fn is_answered_by(&self, report: &Report, settings: &Settings) -> bool {
        report.version == crate::VERSION && report.settings == *settings && report.input.checksum == self.checksum()
    }
}

/// A data set's name as one file name, safe on any system. Reading a study turns it back.
pub fn file_stem(name: &str) -> String {
    const UNSAFE: &AsciiSet =
        &CONTROLS.add(b'%').add(b'/').add(b'\\').add(b':').add(b'*').add(b'?').add(b'"').add(b'<').add(b'>').add(b'|');
    // File systems take 255 bytes. A longer name keeps its start, and a hash that tells it from others.
    const LONGEST: usize = 200;
    let stem = utf8_percent_encode(name, UNSAFE).to_string();
    match stem.strip_prefix('.') {
        _ if stem.len() > LONGEST => {
            let hash = checksum(&crate::formats::File::new("", name), None);
            format!("{}-{}", stem[..LONGEST].trim_start_matches('.'), &hash[..12])
        }
        Some(rest) => format!("%2E{rest}"),
        None => stem,
    }
}

/// Where a data set's report goes within a study's output.
pub fn report_path(name: &str) -> String {
    format!("reports/{}.json", file_stem(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_leaves_the_reports_folder_or_hides_in_it() {
        assert_eq!(report_path("../a/b:c"), "reports/%2E.%2Fa%2Fb%3Ac.json");
        let long = ["x".repeat(300) + "a", "x".repeat(300) + "b"].map(|name| file_stem(&name));
        assert!(long[0] != long[1] && long[0].len() < 240);
    }
}
