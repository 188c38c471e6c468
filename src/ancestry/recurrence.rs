//! Indels that seem to have happened more than once.
//!
//! That is a hot spot, or one indel on a tree that is wrong there. The sampler takes the tree as known, so it cannot
//! doubt it. A branch of s expected substitutions has none to show for itself with chance e^-s (Felsenstein 1985).

use super::Indel;
use crate::tree::Tree;
use std::collections::HashMap;

pub(crate) struct Recurrence {
    /// The other branches that gained or lost the same columns.
    pub others: usize,
    /// The chance that any substitution parts its branch from the nearest of those.
    pub is_parted: f64,
}

/// For each indel. `substitutions` are those of a whole sequence in one unit of branch length.
pub(crate) fn recurrences(indels: &[&Indel], tree: &Tree, substitutions: f64) -> Vec<Recurrence> {
    let key = |indel: &Indel| (indel.length, indel.columns.clone());
    let mut alike = HashMap::<_, Vec<usize>>::new();
    indels.iter().for_each(|indel| alike.entry(key(indel)).or_default().push(indel.node));
    let parent = |v: usize| tree.nodes()[v].parent as usize;
    let of = |indel: &&Indel| {
        let others = || alike[&key(indel)].iter().filter(|&&v| v != indel.node);
        let distances =
            others().map(|&v| tree.path(parent(indel.node), parent(v)).map(|node| node.branch_length).sum());
        let nearest = distances.fold(f64::INFINITY, f64::min);
        Recurrence { others: others().count(), is_parted: 1.0 - libm::exp(-nearest * substitutions) }
    };
    indels.iter().map(of).collect()
}
