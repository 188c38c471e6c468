//! The verdict, from the probabilities and the misfit.

use super::SURE;
use crate::model::{ByFamily, Family};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Zipf,
    Geometric,
    Poisson,
    Inconclusive,
    PoorFit,
}

impl Verdict {
    /// The best of three wrong laws is no answer, however probable it is.
    pub(crate) fn new(families: &ByFamily<f64>, fits: bool) -> Self {
        match families.best() {
            _ if !fits => Self::PoorFit,
            best if families[best] < SURE => Self::Inconclusive,
            Family::Zipf => Self::Zipf,
            Family::Geometric => Self::Geometric,
            Family::Poisson => Self::Poisson,
        }
    }

    pub fn family(self) -> Option<Family> {
        match self {
            Self::Zipf => Some(Family::Zipf),
            Self::Geometric => Some(Family::Geometric),
            Self::Poisson => Some(Family::Poisson),
            Self::Inconclusive | Self::PoorFit => None,
        }
    }

    /// As in JSON and tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::Zipf => "zipf",
            Self::Geometric => "geometric",
            Self::Poisson => "poisson",
            Self::Inconclusive => "inconclusive",
            Self::PoorFit => "poor_fit",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Zipf => "Zipf",
            Self::Geometric => "Geometric",
            Self::Poisson => "Poisson",
            Self::Inconclusive => "Inconclusive",
            Self::PoorFit => "Poor fit",
        }
    }
}
