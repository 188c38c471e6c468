//! What a user takes away from a report: a page to read, a paragraph to cite, and the model for other programs.

pub mod ancestry;
pub mod fitted;
mod html;
mod methods;
pub mod simulated;
pub mod simulators;
pub mod study;
mod study_methods;

pub use html::html;
pub use methods::{EXAMPLE, PASTED, command_line, methods};
pub use study_methods::study_methods;

use crate::alignment_view::AlignmentView;
use crate::formats::fasta;
use crate::plot::{self, REPORT_FIGURES, report_figures};
use crate::report::Report;

pub const REPORT: &str = "report.json";
/// Of bare sequences: the alignment whose columns the report counts.
const ALIGNED: &str = "aligned.fasta";

/// Every path that [`files`] gives for one report or another, for use before there is a report.
pub fn possible_paths() -> Vec<String> {
    let texts =
        [REPORT, "report.html", "methods.txt", "ranked_rows.tsv", "ranked_gaps.tsv", "set_aside.tsv"].map(String::from);
    let figures = REPORT_FIGURES.iter().flat_map(|figure| figure_paths(figure.name));
    let simulators =
        ["alisim.sh", "alisim-tree.nwk", "alisim-lengths.txt", "control.txt", "insertions.txt", "deletions.txt"]
            .map(|name| format!("simulators/{name}"));
    let events = ancestry::OF_REPORT.into_iter().chain(paths_of_alignment()).map(String::from);
    texts.into_iter().chain(figures).chain(simulators).chain(events).collect()
}

/// Those of them that a report alone cannot give.
pub fn paths_of_alignment() -> impl Iterator<Item = &'static str> {
    ancestry::OF_ALIGNMENT.into_iter().chain([ALIGNED])
}

/// Those of a figure and of its table.
pub fn figure_paths(name: &str) -> [String; 2] {
    [format!("{name}.svg"), format!("{name}.tsv")]
}

/// Every text that a report gives, with its path. The report itself is first. Some need the alignment too.
pub fn files(report: &Report, view: Option<&AlignmentView>) -> Vec<(String, String)> {
    let texts = [
        (REPORT, report.to_json()),
        ("report.html", html(report)),
        ("methods.txt", methods(report)),
        ("ranked_rows.tsv", report.ranking.row_table().tsv()),
        ("ranked_gaps.tsv", report.ranking.gap_table().tsv()),
        ("set_aside.tsv", report.set_aside_table().tsv()),
    ];
    let simulators = simulators::files(report)
        .unwrap_or_default()
        .into_iter()
        .map(|(name, text)| (format!("simulators/{name}"), text));
    let figures = plot::files(report_figures(report), report);
    let aligned = view.filter(|_| report.input.bare).map(|AlignmentView { alignment, .. }| {
        (ALIGNED.to_owned(), fasta::write(alignment.alphabet, &alignment.names, &alignment.rows))
    });
    let events = report.history().into_iter().flat_map(|history| ancestry::files(&history, view));
    texts
        .map(|(name, text)| (name.to_owned(), text))
        .into_iter()
        .chain(figures)
        .chain(simulators)
        .chain(aligned)
        .chain(events)
        .collect()
}
