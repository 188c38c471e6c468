//! Puts the tree's branch lengths in substitutions per site.

use super::caution::InputCaution;
use super::{Dataset, SHORT_TREE};
use crate::alphabet::UNKNOWN;
use crate::model::fit::Fit;
use crate::pipeline::{Pipeline, holes};
use crate::tree::Draft;

/// A tree whose lengths are further than this factor from the sequences' divergence is in other units.
const OTHER_UNITS: f64 = 3.0;

impl Dataset {
    pub(super) fn measured_scale(&self, is_asked_for: bool) -> f64 {
        let alphabet = self.alignment.alphabet;
        let scale = |rows: &[Vec<u8>]| {
            let mut fit = Fit::new(alphabet, rows, &self.tree);
            if self.overview.translated || is_asked_for { fit.rough_scale() } else { fit.evident_scale() }
        };
        let known = holes::masked(&self.holes, &self.alignment.rows);
        let measured = scale(&known);
        if measured < OTHER_UNITS {
            return measured;
        }
        // Among near-identical sequences, a few wrong stretches outweigh all true substitutions. Where much looks wrong,
        // the sequences are just far apart.
        let sound = Pipeline::new(&self.tree, alphabet, true).without_faults(&known);
        let count = |rows: &[Vec<u8>]| rows.iter().flatten().filter(|&&code| code < UNKNOWN).count();
        if 4 * count(&sound) > 3 * count(&known) { scale(&sound).max(1.0) } else { measured }
    }

    pub(super) fn settle_units(&mut self, scale: f64, is_asked_for: bool) {
        let overview = &mut self.overview;
        if overview.translated || is_asked_for || is_other_unit(scale) {
            self.tree = self.tree.scaled(scale);
            overview.tree_scale = scale;
            overview.warn(if overview.translated {
                InputCaution::Translated(scale)
            } else if is_asked_for {
                InputCaution::ScaledAsAsked(scale)
            } else {
                InputCaution::Rescaled(scale)
            });
        }
        if self.tree.length() < SHORT_TREE {
            overview.warn(InputCaution::ShortTree(self.tree.length()));
        }
    }
}

/// The length that stands in for real ones, if the tree has one. `disagrees` is whether the sequences belie the lengths.
pub(super) fn placeholder(draft: &Draft, disagrees: bool) -> Option<f64> {
    let branches = &draft.nodes[1..];
    let first = draft.nodes[1].branch_length;
    if branches.iter().all(|node| node.branch_length == first) {
        return (first == 1.0 || disagrees).then_some(first);
    }
    // Rooting splits a branch at the top, and ASTRAL gives lengths to inner branches only.
    let tips: Vec<_> = branches.iter().filter(|node| node.name.is_some() && node.parent > 0).collect();
    (disagrees && tips.len() >= 4 && tips.iter().all(|tip| tip.branch_length == 1.0)).then_some(1.0)
}

pub(super) fn is_other_unit(scale: f64) -> bool {
    !(1.0 / OTHER_UNITS..OTHER_UNITS).contains(&scale)
}
