//! The stretches that were taken out of the evidence, because they cannot be told from faults of annotation.

use super::Report;
use crate::formats::table::Table;
use crate::pipeline::Reason;
use crate::row;
use crate::wording::{count, list};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SetAside {
    /// The row's name.
    pub taxon: String,
    /// The first and last, counted from 1 in the user's file.
    pub columns: [usize; 2],
    pub reason: Reason,
    /// Those that the row has there.
    pub residues: usize,
}

impl Reason {
    const ALL: [Self; 5] = [Self::MissingEnd, Self::UnrelatedEnd, Self::Unrelated, Self::LoneGap, Self::LoneInsertion];

    /// Of one stretch, and of several.
    fn labels(self) -> [&'static str; 2] {
        match self {
            Self::MissingEnd => ["missing end", "missing ends"],
            Self::UnrelatedEnd => ["extra or unrelated end", "extra or unrelated ends"],
            Self::Unrelated => ["unrelated stretch", "unrelated stretches"],
            Self::LoneGap => ["long lone gap", "long lone gaps"],
            Self::LoneInsertion => ["long lone insertion", "long lone insertions"],
        }
    }

    pub fn label(self) -> &'static str {
        self.labels()[0]
    }
}

impl Report {
    /// The rows with anything set aside: by name if they are few.
    fn rows_with_stretches_aside(&self) -> String {
        let rows: BTreeSet<&String> = self.set_aside.iter().map(|stretch| &stretch.taxon).collect();
        if rows.len() <= 3 { list(rows) } else { format!("{} rows", count(rows.len())) }
    }

    /// Such as "3 stretches of t1 and t4".
    pub(crate) fn set_aside_count(&self) -> Option<String> {
        let rows = self.rows_with_stretches_aside();
        match self.set_aside.len() {
            0 => None,
            1 => Some(format!("1 stretch of {rows}")),
            many => Some(format!("{} stretches of {rows}", count(many))),
        }
    }

    /// Such as "2 missing ends and 1 long lone gap".
    pub(crate) fn set_aside_kinds(&self) -> String {
        let kind = |reason: Reason| {
            let [one, several] = reason.labels();
            match self.set_aside.iter().filter(|stretch| stretch.reason == reason).count() {
                0 => None,
                1 => Some(format!("1 {one}")),
                many => Some(format!("{} {several}", count(many))),
            }
        };
        list(Reason::ALL.into_iter().filter_map(kind))
    }

    pub fn set_aside_table(&self) -> Table {
        let rows = self.set_aside.iter().map(|SetAside { taxon, columns: [first, last], reason, residues }| {
            row![&**taxon, reason.label(), *first as f64, *last as f64, *residues as f64]
        });
        Table::new(&["taxon", "reason", "from", "to", "residues"], rows)
    }
}
