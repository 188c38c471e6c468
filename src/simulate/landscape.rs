//! Where indels come faster or slower in one simulation: in its loops, and on its branches.

use super::events::Event;
use crate::model::substitution::RATE_CLASSES;
use crate::model::{Kind, Loops, Unevenness};
use crate::random::{Rng, log_normal};
use crate::tree::Tree;
use rand::RngExt;

/// Each event moves the ends of the stretches, so a long sequence gets longer ones rather than more than so many pairs.
const MOST_PERIODS: f64 = 60.0;
/// The deviation of the stretches' log lengths.
const LENGTH_SPREAD: f64 = 0.6;

#[derive(Clone, Debug, Default)]
pub(crate) struct Landscape {
    loops: Option<Loops>,
    /// For each node, where each stretch ends in its sequence. Stretches of odd index are loops.
    ends: Vec<u32>,
    stretches: usize,
    /// The share of the root that came to lie in loops.
    loop_share: f64,
    /// For each branch, its length times its own factor. Empty if there are no factors.
    exposures: Vec<f64>,
}

impl Landscape {
    pub(crate) fn draw(&mut self, tree: &Tree, root_length: u32, rates: &Unevenness, rng: &mut Rng) {
        self.exposures.clear();
        if rates.branch_spread > 0.0 {
            self.exposures
                .extend(tree.nodes().iter().map(|node| node.branch_length * log_normal(rates.branch_spread, rng)));
            let factor = tree.length() / self.exposures.iter().sum::<f64>();
            self.exposures.iter_mut().for_each(|exposure| *exposure *= factor);
        }
        self.loops = rates.loops;
        let Some(loops) = self.loops else { return };
        let period = loops.period.max(f64::from(root_length) / MOST_PERIODS);
        self.ends.clear();
        // The sequence starts anywhere within a period.
        let mut end = -period * rng.random::<f64>();
        while end < f64::from(root_length) {
            for share in [1.0 - loops.share, loops.share] {
                end += share * period * log_normal(LENGTH_SPREAD, rng);
                self.ends.push((end as u32).min(root_length));
            }
        }
        self.stretches = self.ends.len();
        let in_loops: u32 = self.ends.chunks_exact(2).map(|pair| pair[1] - pair[0]).sum();
        self.loop_share = f64::from(in_loops) / f64::from(root_length);
        self.ends.resize(self.stretches * tree.nodes().len(), 0);
    }

    pub(crate) fn has_loops(&self) -> bool {
        self.loops.is_some()
    }

    /// The rate in loops over the root's mean rate. Events are proposed at this rate everywhere, and thinned.
    pub(crate) fn peak(&self) -> f64 {
        self.loops.map_or(1.0, |loops| 1.0 / (self.loop_share + (1.0 - self.loop_share) / loops.contrast))
    }

    /// The rate at the root's first residue over its mean rate.
    pub(crate) fn at_left_edge(&self) -> f64 {
        self.loops.map_or(1.0, |loops| self.peak() / if self.is_loop(0) { 1.0 } else { loops.contrast })
    }

    /// The time for which the branch above a node is exposed to indels.
    #[inline(always)]
    pub(crate) fn exposure(&self, node: usize, branch_length: f64) -> f64 {
        self.exposures.get(node).copied().unwrap_or(branch_length)
    }

    pub(crate) fn inherit(&mut self, parent: usize, node: usize) {
        self.ends.copy_within(parent * self.stretches..(parent + 1) * self.stretches, node * self.stretches);
    }

    /// Whether a proposed event happens. If so, it moves the stretches after it.
    pub(crate) fn admits(&mut self, event: &Event, rng: &mut Rng) -> bool {
        let Some(loops) = self.loops else { return true };
        let ends = &mut self.ends[event.node as usize * self.stretches..][..self.stretches];
        // An insertion joins the stretch of the residue to its left.
        let residue = if event.kind == Kind::Insertion { event.position.saturating_sub(1) } else { event.position };
        let stretch = ends.partition_point(|&end| end <= residue).min(ends.len() - 1);
        if stretch % 2 == 0 && rng.random::<f64>() * loops.contrast >= 1.0 {
            return false;
        }
        for end in &mut ends[stretch..] {
            match event.kind {
                Kind::Insertion => *end += event.length,
                Kind::Deletion => *end -= end.saturating_sub(event.position).min(event.length),
            }
        }
        true
    }

    pub(crate) fn is_loop(&self, root_residue: u32) -> bool {
        self.ends[..self.stretches].partition_point(|&end| end <= root_residue) % 2 == 1
    }

    /// A site's class of substitution rate. Loops take the fastest sites, so that over the whole sequence the classes
    /// stay equally likely, as they were fitted.
    #[inline]
    pub(crate) fn rate_class(&self, in_loop: bool, rng: &mut Rng) -> u8 {
        let Some(loops) = self.loops else { return rng.random::<u8>() % RATE_CLASSES as u8 };
        let mut rank: f64 = rng.random();
        if rng.random::<f64>() < loops.coupling {
            rank = if in_loop { 1.0 - self.loop_share * rank } else { (1.0 - self.loop_share) * rank };
        }
        ((rank * RATE_CLASSES as f64) as u8).min(RATE_CLASSES as u8 - 1)
    }
}
