//! The quantities that mean the same under every family, and so can be pooled over genes.

use super::Parameters;
use super::shape_grid::ShapeGrids;
use libm::{exp, log};
use serde::{Deserialize, Serialize};
use std::ops::Index;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    DeletionBias,
    TotalRate,
    /// Of insertions and deletions together, each as often as it happens.
    MeanLength,
    MeanInsertionLength,
    MeanDeletionLength,
}

impl Measure {
    pub const ALL: [Self; 5] =
        [Self::DeletionBias, Self::TotalRate, Self::MeanLength, Self::MeanInsertionLength, Self::MeanDeletionLength];
    /// Those that a study is summed up by. The other two split the mean length.
    pub const MAIN: [Self; 3] = [Self::DeletionBias, Self::TotalRate, Self::MeanLength];

    /// As in JSON and tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::DeletionBias => "deletion_bias",
            Self::TotalRate => "total_rate",
            Self::MeanLength => "mean_length",
            Self::MeanInsertionLength => "mean_insertion_length",
            Self::MeanDeletionLength => "mean_deletion_length",
        }
    }

    pub fn label(self) -> String {
        self.name().replace('_', " ")
    }

    /// Whether it tells insertions from deletions, which SIM takes to be alike whatever the data say.
    pub(crate) fn needs_rim(self) -> bool {
        !matches!(self, Self::TotalRate | Self::MeanLength)
    }

    pub(crate) fn logarithm(self, parameters: &Parameters, grids: &ShapeGrids) -> f64 {
        let bias = parameters.deletion_rate / parameters.insertion_rate;
        let inserted = grids.log_mean(parameters.insertion_law());
        let deleted = grids.log_mean(parameters.deletion_law());
        match self {
            Self::DeletionBias => log(bias),
            Self::TotalRate => log(parameters.insertion_rate + parameters.deletion_rate),
            Self::MeanLength => log(mean_of_both(exp(inserted), exp(deleted), bias)),
            Self::MeanInsertionLength => inserted,
            Self::MeanDeletionLength => deleted,
        }
    }
}

/// The mean length of all indels, from those of insertions and deletions and the deletion bias.
pub fn mean_of_both(inserted: f64, deleted: f64, bias: f64) -> f64 {
    (inserted + bias * deleted) / (1.0 + bias)
}

/// One value for each measure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ByMeasure<T> {
    pub deletion_bias: T,
    pub total_rate: T,
    pub mean_length: T,
    pub mean_insertion_length: T,
    pub mean_deletion_length: T,
}

impl<T> ByMeasure<T> {
    pub(crate) fn from_fn(value: impl FnMut(Measure) -> T) -> Self {
        let [deletion_bias, total_rate, mean_length, mean_insertion_length, mean_deletion_length] =
            Measure::ALL.map(value);
        Self { deletion_bias, total_rate, mean_length, mean_insertion_length, mean_deletion_length }
    }
}

impl<T> Index<Measure> for ByMeasure<T> {
    type Output = T;

    fn index(&self, measure: Measure) -> &T {
        match measure {
            Measure::DeletionBias => &self.deletion_bias,
            Measure::TotalRate => &self.total_rate,
            Measure::MeanLength => &self.mean_length,
            Measure::MeanInsertionLength => &self.mean_insertion_length,
            Measure::MeanDeletionLength => &self.mean_deletion_length,
        }
    }
}
