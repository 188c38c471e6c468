//! The alignment of all nodes, tips and ancestors alike, in a form that takes little room.

use crate::tree::Tree;
use serde::{Deserialize, Serialize};

/// Neighbouring columns with one history. Nodes are numbered in preorder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Block {
    pub length: u32,
    /// The node above which they were inserted, or 0 if the root had them.
    pub gained: usize,
    /// The nodes above which they were deleted.
    pub lost: Vec<usize>,
}

impl Block {
    pub(super) fn joined(blocks: impl Iterator<Item = Self>) -> Vec<Self> {
        let mut joined: Vec<Self> = Vec::new();
        for block in blocks {
            match joined.last_mut() {
                Some(last) if (last.gained, &last.lost) == (block.gained, &block.lost) => last.length += block.length,
                _ => joined.push(block),
            }
        }
        joined
    }

    /// For each node, whether it has these columns.
    fn holders(&self, tree: &Tree) -> Vec<bool> {
        let mut holds = vec![false; tree.nodes().len()];
        for (v, node) in tree.nodes().iter().enumerate() {
            holds[v] = v == self.gained || (holds[node.parent as usize] && !self.lost.contains(&v));
        }
        holds
    }
}

/// The length and the holders of each block that reached a tip.
fn surviving(tree: &Tree, blocks: &[Block]) -> impl Iterator<Item = (u32, Vec<bool>)> {
    let reaches_a_tip =
        |holders: &[bool]| tree.nodes().iter().zip(holders).any(|(node, &holds)| holds && node.is_tip());
    blocks.iter().map(|block| (block.length, block.holders(tree))).filter(move |(_, holders)| reaches_a_tip(holders))
}

/// For each node, whether it has each of the columns that reached a tip.
pub(crate) fn presence(tree: &Tree, blocks: &[Block]) -> Vec<Vec<bool>> {
    let mut rows = vec![Vec::new(); tree.nodes().len()];
    for (length, holders) in surviving(tree, blocks) {
        rows.iter_mut().zip(holders).for_each(|(row, holds)| row.resize(row.len() + length as usize, holds));
    }
    rows
}

/// For each tip, which of those columns hold its residues.
pub(super) fn tip_columns(tree: &Tree, blocks: &[Block]) -> Vec<Vec<u32>> {
    let mut columns = vec![Vec::new(); tree.taxa()];
    let mut start = 0;
    for (length, holders) in surviving(tree, blocks) {
        let tips = tree.nodes().iter().zip(holders).filter(|&(node, holds)| holds && node.is_tip());
        tips.for_each(|(node, _)| columns[node.tips.start as usize].extend(start..start + length));
        start += length;
    }
    columns
}
