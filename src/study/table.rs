//! A study's tables: a row for each data set, and what they add up to.

use super::{Digest, Entry, Outcome, Study, Summary};
use crate::formats::table::{Cell, Table};
use crate::model::{Family, Measure};
use crate::row;

#[rustfmt::skip]
const HEADER: [&str; 41] = [
    "dataset", "verdict", "most_probable", "zipf", "geometric", "poisson", "accuracy", "adequacy_match",
    "taxa", "columns", "unique_gaps", "tree_length", "method",
    "root_length", "root_length_low", "root_length_high",
    "insertion_rate", "insertion_rate_low", "insertion_rate_high",
    "deletion_rate", "deletion_rate_low", "deletion_rate_high",
    "mean_insertion_length", "mean_insertion_length_low", "mean_insertion_length_high",
    "mean_deletion_length", "mean_deletion_length_low", "mean_deletion_length_high",
    "insertion_shape", "deletion_shape", "rim", "warnings", "error",
    "deletion_bias", "deletion_bias_low", "deletion_bias_high", "set_aside", "group", "disagrees",
    "passes_filters", "settings",
];
/// The columns that a report fills, or its error.
const OF_OUTCOME: std::ops::Range<usize> = 1..37;

fn cells(digest: &Digest) -> Vec<Cell> {
    let Digest { input, families, shapes, .. } = digest;
    let mut cells = row![digest.verdict.name(), families.best().name(), families.zipf, families.geometric];
    cells.extend(row![
        families.poisson,
        digest.accuracy,
        digest.adequacy_match,
        input.taxa as f64,
        input.columns as f64
    ]);
    cells.extend(row![input.unique_gaps(), input.scaled_tree_length(), digest.settings.method.name()]);
    let estimates = [
        digest.root_length,
        digest.insertion_rate,
        digest.deletion_rate,
        digest.mean_insertion_length,
        digest.mean_deletion_length,
    ];
    cells.extend(estimates.iter().flat_map(|estimate| row![estimate.median, estimate.low, estimate.high]));
    cells.extend(row![shapes[0], shapes[1], digest.rim, digest.cautions.join(" "), ""]);
    let bias = digest.deletion_bias.map(|bias| row![bias.median, bias.low, bias.high, digest.stretches_aside as f64]);
    cells.extend(bias.unwrap_or_else(|| row!["", "", "", ""]));
    cells
}

fn without_report(verdict: &str, error: &str) -> Vec<Cell> {
    let cell = |&column: &&str| match column {
        "verdict" => Cell::from(verdict),
        "error" => Cell::from(error),
        _ => Cell::from(""),
    };
    HEADER[OF_OUTCOME].iter().map(cell).collect()
}

impl Study {
    /// A row for each data set.
    pub fn table(&self, summary: &Summary) -> Table {
        let disagreements = summary.disagreements();
        let row = |entry: &Entry| {
            let cells = match &entry.outcome {
                Some(Outcome::Report(finished)) => cells(&finished.digest),
                Some(Outcome::Error(error)) => without_report("error", error),
                None => without_report("unfinished", ""),
            };
            let name = entry.name.as_str();
            let disagreement = disagreements.get(name).cloned().unwrap_or_default();
            let passes = |digest| if summary.filters.iter().all(|filter| filter.keeps(digest)) { "yes" } else { "no" };
            let settings = entry.digest().map(|digest| digest.settings.text()).unwrap_or_default();
            let more = row![
                self.group_of(name).unwrap_or_default(),
                disagreement,
                entry.digest().map_or("", passes),
                settings
            ];
            [row![name], cells, more].concat()
        };
        Table::new(&HEADER, self.entries().iter().map(row))
    }
}

/// How tables and figures name the study as a whole.
pub const ALL: &str = "all data sets";

impl Summary {
    /// Each pooled value, the shape and the families' shares: of the study, and then of each group.
    pub fn pooled_table(&self) -> Table {
        let mut rows = Vec::new();
        for (group, pool) in self.pools() {
            let mut add = |quantity: String, interval: crate::report::Interval, spread: Cell, datasets: usize| {
                let [median, low, high] = [interval.median, interval.low, interval.high];
                rows.push(row![group.unwrap_or(ALL), quantity, median, low, high, spread, datasets as f64]);
            };
            let estimates = &pool.pooled.estimates;
            for measure in Measure::ALL {
                if let Some(estimate) = &estimates[measure] {
                    add(measure.name().into(), estimate.interval, estimate.spread.into(), estimate.datasets);
                }
            }
            if let Some((shape, length)) = pool.pooled.shape.zip(estimates.mean_length.as_ref()) {
                add(format!("{}_shape", shape.family.name()), shape.interval, "".into(), length.datasets);
            }
            for (shares, family) in pool.shares.iter().flat_map(|shares| Family::ALL.map(|family| (shares, family))) {
                add(format!("{}_share", family.name()), shares[family], "".into(), pool.shares_from);
            }
        }
        Table::new(&["group", "quantity", "median", "low", "high", "spread", "datasets"], rows)
    }

    pub fn comparison_table(&self) -> Table {
        let rows = self.comparisons.iter().flat_map(|pair| {
            Measure::ALL.into_iter().filter_map(move |measure| {
                let ratio = pair.ratios[measure]?;
                let differs = if ratio.holds(1.0) { "not shown" } else { "yes" };
                Some(row![
                    &*pair.groups[0],
                    &*pair.groups[1],
                    measure.name(),
                    ratio.median,
                    ratio.low,
                    ratio.high,
                    differs
                ])
            })
        });
        Table::new(&["group", "over", "quantity", "ratio", "low", "high", "differs"], rows)
    }

    pub fn taxon_table(&self) -> Table {
        let rows = self.taxa.iter().map(|taxon| {
            row![
                &*taxon.name,
                taxon.datasets,
                taxon.set_aside,
                taxon.suspect,
                taxon.among_worst,
                taxon.expected,
                taxon.p_value
            ]
        });
        Table::new(&["taxon", "datasets", "set_aside", "suspect", "among_worst", "expected", "p_value"], rows)
    }
}
