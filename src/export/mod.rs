//! What a user takes away from a report: a page to read, a paragraph to cite, and the model for other programs.

pub mod fitted;
mod html;
mod methods;
pub mod simulators;

pub use html::html;
pub use methods::{command_line, methods};

use crate::formats::table::Table;
use crate::plot::{self, STUDY_FIGURES, report_figures};
use crate::report::Report;
use crate::study::Summary;

/// Every text that a report gives, with its path. The report itself is first.
pub fn files(report: &Report) -> Vec<(String, String)> {
    let texts = [
        ("report.json", report.to_json()),
        ("report.html", html(report)),
        ("methods.txt", methods(report)),
        ("ranked_rows.tsv", report.ranking.row_table().tsv()),
        ("ranked_gaps.tsv", report.ranking.gap_table().tsv()),
    ];
    let simulators = simulators::files(report)
        .unwrap_or_default()
        .into_iter()
        .map(|(name, text)| (format!("simulators/{name}"), text));
    let figures = plot::files(report_figures(report), report);
    texts.map(|(name, text)| (name.to_owned(), text)).into_iter().chain(figures).chain(simulators).collect()
}

/// The table of data sets and the figures, with their file names.
pub fn summary_files(table: &Table, summary: &Summary) -> Vec<(String, String)> {
    [vec![("study.tsv".to_owned(), table.tsv())], plot::files(&STUDY_FIGURES, summary)].concat()
}
