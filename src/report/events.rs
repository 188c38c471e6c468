//! Which indels happened on which branch.

use crate::alignment::residues_in;
use crate::ancestry::Block;
use crate::model::Kind;
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub kind: Kind,
    /// In amino acids, where the sequences were translated.
    pub length: usize,
    /// The tips below its branch.
    pub taxa: Vec<String>,
    /// The first and last, counted from 1 in the user's file.
    pub columns: [usize; 2],
    /// The chance that one of this kind and length happened on this branch, within ten residues.
    pub support: f64,
    /// The node below its branch, in the preorder of [`Ancestry::tree`].
    pub node: usize,
    /// Its first and last column in the phylogeny-aware alignment.
    pub realigned: [usize; 2],
    /// Whether its taxa are only some of those at a polytomy, so that the user's tree has no such branch.
    pub in_polytomy: bool,
    /// Whether it might as well be its opposite, on the root's other branch.
    pub at_root: bool,
    /// On how many other branches the same columns were gained or lost.
    pub recurs: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reference: Option<InReference>,
}

/// An event's place in the sequence that the user chose.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InReference {
    /// The first and last of its residues in the event's columns, counted from 1. If it has none, those on either side.
    pub residues: [usize; 2],
    pub is_between: bool,
    /// Such as Δ69-70, or ins214^215 for one between two residues.
    pub label: String,
}

impl InReference {
    /// `None` beyond the row's ends.
    pub(crate) fn new(kind: Kind, row: &[u8], columns: &Range<usize>) -> Option<Self> {
        let before = residues_in(&row[..columns.start]);
        let within = residues_in(&row[columns.clone()]);
        let residues @ [first, last] = if within == 0 { [before, before + 1] } else { [before + 1, before + within] };
        let sign = if kind == Kind::Deletion { "Δ" } else { "ins" };
        let label = match within {
            0 => format!("{sign}{first}^{last}"),
            1 => format!("{sign}{first}"),
            _ => format!("{sign}{first}-{last}"),
        };
        (first > 0 && last <= residues_in(row)).then_some(Self { residues, is_between: within == 0, label })
    }
}

/// The history that the events are part of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ancestry {
    /// In Newick: the report's tree, with any polytomies resolved.
    pub tree: String,
    /// The row whose residues the events are numbered by.
    pub reference: Option<String>,
    pub branches: Vec<Branch>,
    pub blocks: Vec<Block>,
}

/// A branch's events, beside those that one rate for the whole tree would give it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Branch {
    pub node: usize,
    /// The root's two branches count as one.
    pub with_its_sister: bool,
    pub observed: usize,
    pub expected: f64,
    /// Of so many or more, corrected for the number of branches.
    pub p_value: f64,
}

impl Branch {
    pub fn stands_out(&self) -> bool {
        self.p_value <= 0.05
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::alphabet::GAP;

    #[test]
    fn a_reference_numbers_its_own_residues() {
        let row = [0, GAP, 1, 2, GAP, GAP, 3];
        let label = |kind, columns| InReference::new(kind, &row, &columns).unwrap().label;
        assert_eq!([label(Kind::Deletion, 2..5), label(Kind::Deletion, 6..7)], ["Δ2-3", "Δ4"]);
        assert_eq!(label(Kind::Insertion, 4..6), "ins3^4");
    }
}
