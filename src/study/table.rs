//! The table of a study, with a row for each finished data set.

use super::{Entry, Outcome};
use crate::formats::table::{Cell, Table};
use crate::report::Report;
use crate::row;

pub(super) fn table(entries: &[Entry]) -> Table {
    #[rustfmt::skip]
    const HEADER: [&str; 37] = [
        "dataset", "verdict", "most_probable", "zipf", "geometric", "poisson", "accuracy", "adequacy_match",
        "taxa", "columns", "unique_gaps", "tree_length", "method",
        "root_length", "root_length_low", "root_length_high",
        "insertion_rate", "insertion_rate_low", "insertion_rate_high",
        "deletion_rate", "deletion_rate_low", "deletion_rate_high",
        "mean_insertion_length", "mean_insertion_length_low", "mean_insertion_length_high",
        "mean_deletion_length", "mean_deletion_length_low", "mean_deletion_length_high",
        "insertion_shape", "deletion_shape", "rim", "warnings", "error",
        "deletion_bias", "deletion_bias_low", "deletion_bias_high", "set_aside",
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
        let bias =
            report.deletion_bias.map(|bias| row![bias.median, bias.low, bias.high, report.set_aside.len() as f64]);
        cells.extend(bias.unwrap_or_else(|| row!["", "", "", ""]));
        cells
    };
    let failed = |error: &str| {
        let cell = |&column: &&str| match column {
            "verdict" => Cell::from("error"),
            "error" => Cell::from(error),
            _ => Cell::from(""),
        };
        HEADER[1..].iter().map(cell).collect()
    };
    let row = |entry: &Entry| {
        let cells = match entry.outcome.as_ref()? {
            Outcome::Report(report) => cells(report),
            Outcome::Error(error) => failed(error),
        };
        Some([row![entry.name.as_str()], cells].concat())
    };
    Table::new(&HEADER, entries.iter().filter_map(row))
}
