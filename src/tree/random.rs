//! Random trees, for training, tests and benchmarks.

use super::{Draft, DraftNode, Tree};
use crate::random::{Rng, exponential};
use rand::RngExt;

impl Tree {
    /// A Yule topology of two or more tips named t1, t2 and so on, with independent exponential branch lengths.
    pub fn random(taxa: usize, mean_branch_length: f64, rng: &mut Rng) -> Self {
        let mut nodes = vec![DraftNode::default()];
        let mut tips = vec![0];
        while tips.len() < taxa {
            let parent = tips.swap_remove(rng.random_range(0..tips.len() as u32) as usize);
            for _ in 0..2 {
                tips.push(nodes.len());
                nodes.push(DraftNode { parent, branch_length: mean_branch_length * exponential(rng), name: None });
            }
        }
        for (number, tip) in (1..).zip(tips) {
            nodes[tip].name = Some(format!("t{number}"));
        }
        Draft { nodes, ..Draft::default() }.finish(|_| true)
    }
}
