//! Studies of many data sets: finding them among files, and summing up their reports.

mod example;
mod pairing;
pub mod shares;
mod summary;

pub use example::example;
pub(crate) use pairing::is_prose;
pub use pairing::{Collection, Pair, Unpaired};
pub use summary::{Filter, Summary};

use crate::formats::table::{Cell, Table};
use crate::input::checksum;
use crate::report::Report;
use crate::report::Settings;
use crate::row;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Report(Box<Report>),
    Error(String),
}

impl<E: std::fmt::Display> From<Result<Report, E>> for Outcome {
    fn from(result: Result<Report, E>) -> Self {
        result.map_or_else(|error| Self::Error(error.to_string()), |report| Self::Report(Box::new(report)))
    }
}

/// A finished data set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    #[serde(flatten)]
    pub outcome: Outcome,
}

impl Pair {
    /// Whether `report` was made from these very files with these settings, by this release.
    pub fn is_answered_by(&self, report: &Report, settings: &Settings) -> bool {
        report.version == crate::VERSION
            && report.settings == *settings
            && report.input.checksum == checksum(&self.alignment, Some(&self.tree))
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

pub fn table<'a>(datasets: impl Iterator<Item = (&'a str, Result<&'a Report, &'a str>)>) -> Table {
    #[rustfmt::skip]
    const HEADER: [&str; 33] = [
        "dataset", "verdict", "most_probable", "zipf", "geometric", "poisson", "accuracy", "adequacy_match",
        "taxa", "columns", "unique_gaps", "tree_length", "method",
        "root_length", "root_length_low", "root_length_high",
        "insertion_rate", "insertion_rate_low", "insertion_rate_high",
        "deletion_rate", "deletion_rate_low", "deletion_rate_high",
        "mean_insertion_length", "mean_insertion_length_low", "mean_insertion_length_high",
        "mean_deletion_length", "mean_deletion_length_low", "mean_deletion_length_high",
        "insertion_shape", "deletion_shape", "rim", "warnings", "error",
    ];
    let cells = |report: &Report| {
        let [zipf, geometric, poisson] = report.families.values();
        let input = &report.input;
        let mut cells = row![report.verdict.name(), report.families.best().name(), zipf, geometric, poisson];
        cells.extend(row![
            report.validation.accuracy,
            report.adequacy.matched,
            input.taxa as f64,
            input.columns as f64
        ]);
        cells.extend(row![input.unique_gaps(), input.scaled_tree_length(), report.settings.method.name()]);
        let estimates = report.parameters.named().map(|(_, estimate)| estimate);
        cells.extend(estimates[..5].iter().flat_map(|estimate| row![estimate.median, estimate.low, estimate.high]));
        cells.extend(row![
            estimates[5].median,
            estimates[6].median,
            report.variants.rim,
            report.cautions().join(" "),
            ""
        ]);
        cells
    };
    let failed = |error: &str| [row!["error"], vec![Cell::from(""); HEADER.len() - 3], row![error]].concat();
    Table::new(&HEADER, datasets.map(|(name, outcome)| [row![name], outcome.map_or_else(failed, cells)].concat()))
}

impl Entry {
    pub fn as_row(&self) -> (&str, Result<&Report, &str>) {
        match &self.outcome {
            Outcome::Report(report) => (&self.name, Ok(report)),
            Outcome::Error(error) => (&self.name, Err(error)),
        }
    }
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
