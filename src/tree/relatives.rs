//! Each tip's relatives in order of distance, worked out when they are first asked for.

use super::Tree;
use std::sync::OnceLock;

pub(crate) struct Relatives<'a> {
    tree: &'a Tree,
    depths: Vec<f64>,
    by_tip: Vec<OnceLock<Vec<u32>>>,
}

impl<'a> Relatives<'a> {
    pub(crate) fn new(tree: &'a Tree) -> Self {
        Self { tree, depths: tree.depths(), by_tip: vec![OnceLock::new(); tree.taxa()] }
    }

    /// The other tips, nearest first.
    pub(crate) fn of(&self, tip: usize) -> &[u32] {
        self.by_tip[tip].get_or_init(|| {
            // The depth at which each node's lineage parts from the tip's.
            let mut parting = vec![0.0; self.depths.len()];
            let mut others = Vec::new();
            for (v, node) in self.tree.nodes.iter().enumerate() {
                let is_ancestor = node.tips.contains(&(tip as u32));
                parting[v] = if is_ancestor { self.depths[v] } else { parting[node.parent as usize] };
                if node.is_tip() && !is_ancestor {
                    others.push((self.depths[v] - 2.0 * parting[v], node.tips.start));
                }
            }
            others.sort_by(|a, b| a.0.total_cmp(&b.0));
            others.iter().map(|&(_, other)| other).collect()
        })
    }
}
