//! Which data sets a summary counts.

use super::Digest;
use crate::input::{FEW_GAPS, SHORT_TREE};
use serde::{Deserialize, Serialize};

/// The filters of Wygoda et al. (2024).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "command", derive(clap::ValueEnum))]
pub enum Filter {
    /// Tree length above 1
    TreeLength,
    /// At least 20 unique gaps
    UniqueGaps,
    /// Adequacy match above 0.8
    Adequacy,
}

impl Filter {
    pub const ALL: [Self; 3] = [Self::TreeLength, Self::UniqueGaps, Self::Adequacy];

    /// As in flags and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::TreeLength => "tree-length",
            Self::UniqueGaps => "unique-gaps",
            Self::Adequacy => "adequacy",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::TreeLength => "Tree length above 1",
            Self::UniqueGaps => "At least 20 unique gaps",
            Self::Adequacy => "AM above 0.8",
        }
    }

    pub(crate) fn keeps(self, digest: &Digest) -> bool {
        match self {
            Self::TreeLength => digest.input.scaled_tree_length() > SHORT_TREE,
            Self::UniqueGaps => digest.input.unique_gaps() >= FEW_GAPS,
            Self::Adequacy => digest.adequacy_match > 0.8,
        }
    }
}
