//! A rooted tree with branch lengths, stored flat in preorder so that no walk needs recursion.

mod draft;
mod joining;
mod random;
mod relatives;
mod resolved;
mod subtree;

pub use draft::{Draft, DraftNode};
pub(crate) use relatives::Relatives;
use std::collections::HashSet;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// The root is node 0 and its own parent.
    pub parent: u32,
    /// Of the branch above the node, in substitutions per site. 0 at the root.
    pub branch_length: f64,
    /// The tips below the node. Tips are numbered in preorder, so every clade is a range.
    pub tips: Range<u32>,
}

impl Node {
    pub fn is_tip(&self) -> bool {
        self.tips.len() == 1
    }
}

/// Every inner node has two children or more, ordered by their first tip's name, so the order in which a file
/// lists them changes nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Tree {
    nodes: Vec<Node>,
    names: Vec<String>,
}

impl Tree {
    /// In preorder.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The tips' names, in preorder.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn taxa(&self) -> usize {
        self.names.len()
    }

    /// The sum of the branch lengths.
    pub fn length(&self) -> f64 {
        self.nodes.iter().map(|node| node.branch_length).sum()
    }

    pub fn mean_branch(&self) -> f64 {
        self.length() / (self.nodes.len() - 1) as f64
    }

    /// Each node's distance from the root.
    pub(crate) fn depths(&self) -> Vec<f64> {
        let mut depths = vec![0.0; self.nodes.len()];
        for (v, node) in self.nodes.iter().enumerate().skip(1) {
            depths[v] = depths[node.parent as usize] + node.branch_length;
        }
        depths
    }

    /// The nodes whose branches lie between two nodes.
    pub(crate) fn path(&self, mut a: usize, mut b: usize) -> impl Iterator<Item = &Node> {
        std::iter::from_fn(move || {
            // In preorder, the later of two nodes is no ancestor of the other.
            let later = (a != b).then_some(if a > b { &mut a } else { &mut b })?;
            let node = &self.nodes[*later];
            *later = node.parent as usize;
            Some(node)
        })
    }

    pub fn scaled(&self, factor: f64) -> Self {
        self.with_lengths(|node| node.branch_length * factor)
    }

    /// The same tree with its tips' names passed through `rename`, in order.
    pub(crate) fn renamed(&self, rename: impl FnMut(&String) -> String) -> Self {
        Self { nodes: self.nodes.clone(), names: self.names.iter().map(rename).collect() }
    }

    /// For programs that read no quoted names: with underscores for all but ASCII letters, digits and the `kept` marks.
    pub(crate) fn with_plain_names(&self, kept: &str) -> Self {
        let mut taken = HashSet::new();
        self.renamed(|name| {
            let mut plain = name.replace(|c: char| !c.is_ascii_alphanumeric() && !kept.contains(c), "_");
            while !taken.insert(plain.clone()) {
                plain.push('_');
            }
            plain
        })
    }

    /// The same tree with every branch length passed through `change`.
    pub fn with_lengths(&self, mut change: impl FnMut(&Node) -> f64) -> Self {
        let mut tree = self.clone();
        tree.nodes[1..].iter_mut().for_each(|node| node.branch_length = change(node));
        tree
    }
}
