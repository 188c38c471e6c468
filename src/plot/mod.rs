//! Every figure, drawn once for any of plotters' back ends: a canvas in the page, SVG in files.

pub mod adequacy;
pub mod alignment;
pub(crate) mod axes;
pub mod deletions;
pub mod explore;
mod families;
mod forest;
mod gap_costs;
pub mod gaps;
mod left_out;
mod pooled;
mod posteriors;
mod render;
pub mod sheet;
mod study;
mod tree;
mod validation;
pub mod viewport;

pub use forest::FORESTS;
pub use pooled::{LAW, POOLED, RATIOS};
pub(crate) use render::svg;
pub use render::{Theme, render};
pub use sheet::{Ink, Sheet};
pub use study::TALLIES;

use crate::formats::table::Table;
use crate::report::{Report, Subject};
use crate::study::Summary;

/// A figure of a `T`, with its numbers as a table.
///
/// ```
/// use indelscope::explore::game::Round;
/// use indelscope::plot::explore::GAME;
///
/// let round = Round::new(1, 0, 100);
/// assert!(GAME.svg(&round).contains("<svg"));
/// assert!((GAME.table)(&round).tsv().starts_with("length\tgaps\n"));
/// ```
pub struct Figure<T> {
    /// The stem of its files.
    pub name: &'static str,
    pub title: &'static str,
    /// How to read it.
    pub caption: &'static str,
    /// Lays the figure out for a width in CSS pixels.
    pub draw: fn(&T, f64) -> Sheet,
    pub table: fn(&T) -> Table,
}

/// The width of figures in files.
pub(crate) const FILE_WIDTH: f64 = 640.0;

impl<T> Figure<T> {
    /// As it stands alone in a file.
    pub fn sheet(&self, subject: &T) -> Sheet {
        (self.draw)(subject, FILE_WIDTH).titled(self.title)
    }

    pub fn svg(&self, subject: &T) -> String {
        svg(&self.sheet(subject))
    }

    /// For a phone, where the other's letters would be too small. It has no room for a title.
    pub(crate) fn narrow_svg(&self, subject: &T) -> String {
        svg(&(self.draw)(subject, 350.0))
    }
}

pub(crate) static REPORT_FIGURES: [Figure<Report>; 10] = [
    families::PROBABILITIES,
    families::GAP_LENGTHS,
    validation::CONFUSION,
    validation::CORRECTED_CONFUSION,
    validation::CALIBRATION,
    adequacy::P_VALUES,
    adequacy::MATCH,
    posteriors::POSTERIORS,
    left_out::LEFT_OUT,
    gap_costs::GAP_COSTS,
];

/// The figures that a report has.
pub fn report_figures(report: &Report) -> impl Iterator<Item = &'static Figure<Report>> + use<> {
    let has_corrected = report.corrected_validation.is_some();
    REPORT_FIGURES.iter().filter(move |figure| has_corrected || figure.name != validation::CORRECTED_CONFUSION.name)
}

/// The names of those that show how a check came out, beyond the ones that any result shows.
pub fn figures_of_check(subject: Subject) -> &'static [&'static str] {
    match subject {
        Subject::Statistics => &[adequacy::P_VALUES.name, adequacy::MATCH.name],
        Subject::Calibration => {
            &[validation::CORRECTED_CONFUSION.name, validation::CONFUSION.name, validation::CALIBRATION.name]
        }
        Subject::OneStatistic => &[left_out::LEFT_OUT.name],
        Subject::Codons | Subject::Hump | Subject::Rows | Subject::Priors => &[],
    }
}

/// Those that a study has, with or without groups.
pub fn study_figures(has_groups: bool) -> impl Iterator<Item = &'static Figure<Summary>> {
    [&POOLED].into_iter().chain(has_groups.then_some(&RATIOS)).chain([&LAW]).chain(&FORESTS).chain(&TALLIES)
}

/// Each figure as SVG and its table as TSV, with their file names.
pub fn files<'a, T: 'a>(figures: impl IntoIterator<Item = &'a Figure<T>>, subject: &T) -> Vec<(String, String)> {
    let pair = |figure: &Figure<T>| {
        [
            (format!("{}.svg", figure.name), figure.svg(subject)),
            (format!("{}.tsv", figure.name), (figure.table)(subject).tsv()),
        ]
    };
    figures.into_iter().flat_map(pair).collect()
}
