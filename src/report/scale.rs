//! How a run kept the cost of large data down.

use super::Report;
use crate::summary::statistics::UNIQUE_GAPS;
use crate::wording::count;
use serde::{Deserialize, Serialize};

/// Of the simulations that calibrated and validated the answer, where they were smaller than the data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MiniatureSize {
    pub taxa: usize,
    /// The sequences' mean length.
    pub length: usize,
}

/// Of data too large for their fit to be tested whole. The statistics, their p-values, the gap lengths and the crowding
/// are then those of the tested part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Division {
    /// The number that the network read, and the unique gaps in all of them.
    pub parts: usize,
    pub unique_gaps: f64,
    pub tested_taxa: Vec<String>,
    /// The first and last, counted from 1 in the user's file.
    pub tested_columns: [usize; 2],
}

impl Report {
    /// Those that the probabilities rest on.
    pub(crate) fn unique_gaps(&self) -> f64 {
        self.division.as_ref().map_or(self.statistics[UNIQUE_GAPS], |division| division.unique_gaps)
    }

    /// Such as "simulations of your data's size".
    pub(super) fn validation_subjects(&self) -> String {
        self.miniature.map_or("simulations of your data's size".to_owned(), |MiniatureSize { taxa, length }| {
            format!("simulations of your data in miniature ({taxa} taxa, {} residues long)", count(length))
        })
    }

    /// Where the fit was tested on a part.
    pub fn division_sentence(&self) -> Option<String> {
        let Division { parts, tested_taxa, tested_columns: [first, last], .. } = self.division.as_ref()?;
        let read = if *parts > 1 { format!(", read in {parts} parts") } else { String::new() };
        Some(format!(
            "The probabilities and parameters rest on all the data{read}. The fit, the gap lengths and the crowding \
             were judged on the part with the most indels: {} taxa in columns {} to {}.",
            count(tested_taxa.len()),
            count(first),
            count(last)
        ))
    }
}
