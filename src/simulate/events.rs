//! Draws the insertions and deletions of one simulation. Only the sequence's length matters here.

use super::landscape::Landscape;
use crate::error::MOST_GROWTH;
use crate::model::Kind;
use crate::model::Unevenness;
use crate::model::sampler::LengthSampler;
use crate::model::{MAX_LENGTH, Parameters};
use crate::processor::with_avx2;
use crate::random::{Rng, exponential};
use crate::tree::Tree;
use rand::RngExt;
use std::hint::select_unpredictable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    /// The event lies on the branch above this node.
    pub node: u32,
    pub kind: Kind,
    /// The number of residues to its left.
    pub position: u32,
    /// Residues gained or lost.
    pub length: u32,
    /// The length that the law gave, before a deletion was clipped to the sequence.
    pub drawn_length: u32,
}

/// All that happened on a tree, in preorder and along each branch in order of time.
#[derive(Clone, Debug, Default)]
pub struct History {
    pub events: Vec<Event>,
    /// The sequence's length at each node.
    pub lengths: Vec<u32>,
    pub(crate) landscape: Landscape,
}

impl History {
    /// Replaces this history by a new one. Returns false for a draw that must be repeated, because a sequence
    /// outgrew [`MOST_GROWTH`] or nothing survived.
    pub(crate) fn draw(&mut self, tree: &Tree, parameters: &Parameters, rates: &Unevenness, rng: &mut Rng) -> bool {
        self.landscape.draw(tree, parameters.root_length, rates, rng);
        with_avx2(
            #[inline(always)]
            || {
                // A copy can stay in registers.
                let mut own = rng.clone();
                let is_whole = match self.landscape.has_loops() {
                    true => self.walk::<true>(tree, parameters, &mut own),
                    false => self.walk::<false>(tree, parameters, &mut own),
                };
                *rng = own;
                is_whole
            },
        )
    }

    #[inline(always)]
    fn walk<const LOOPS: bool>(&mut self, tree: &Tree, parameters: &Parameters, rng: &mut Rng) -> bool {
        let root_length = parameters.root_length;
        let insertion_rate = parameters.insertion_rate * self.landscape.peak();
        let deletion_rate = parameters.deletion_rate * self.landscape.peak();
        let nodes = tree.nodes();
        self.events.clear();
        self.lengths.resize(nodes.len(), 0);
        self.lengths[0] = root_length;
        let insertions = LengthSampler::new(parameters.insertion_law());
        let same_law = parameters.insertion_shape == parameters.deletion_shape;
        let deletions = if same_law { insertions } else { LengthSampler::new(parameters.deletion_law()) };
        let laws = [deletions, insertions];
        let per_site = [1.0 / deletion_rate, 1.0 / insertion_rate];

        // Deletions are proposed at every start from 149 places left of the sequence, and those that do not reach
        // it are dropped. What is left has rate rD·(L + m - 1) and lengths weighted by P(k)·(L + k - 1): the edge
        // correction, without computing the mean m.
        const OVERHANG: u32 = MAX_LENGTH as u32 - 1;
        // Waits have no memory, so the hazard left at the end of a branch carries over to the next.
        let mut hazard = exponential(rng);
        let mut survivors = false;
        for (v, node) in nodes.iter().enumerate().skip(1) {
            let mut length = self.lengths[node.parent as usize];
            let mut time = self.landscape.exposure(v, node.branch_length);
            if LOOPS {
                self.landscape.inherit(node.parent as usize, v);
            }
            loop {
                let inserting = insertion_rate * f64::from(length + 1);
                let rate = inserting + deletion_rate * f64::from(length + OVERHANG);
                if hazard >= rate * time {
                    hazard -= rate * time;
                    break;
                }
                time -= hazard / rate;
                hazard = exponential(rng);
                // One uniform draw gives both the kind and the place. The kind is a coin toss, so nothing branches on it.
                let at = rng.random::<f64>() * rate;
                let inserts = at < inserting;
                let site = ((at - inserting * f64::from(!inserts)) * per_site[usize::from(inserts)]) as u32;
                let drawn_length = laws[usize::from(inserts)].sample(rng);
                let slot = site.min(length);
                let start = site.min(length + OVERHANG - 1);
                let first = start.saturating_sub(OVERHANG);
                let lost = (start + drawn_length).saturating_sub(OVERHANG).min(length) - first;
                let (kind, position, changed, after) = select_unpredictable(
                    inserts,
                    (Kind::Insertion, slot, drawn_length, length + drawn_length),
                    (Kind::Deletion, first, lost, length - lost),
                );
                let event = Event { node: v as u32, kind, position, length: changed, drawn_length };
                if LOOPS && (changed == 0 || !self.landscape.admits(&event, rng)) {
                    continue;
                }
                self.events.push(event);
                self.events.truncate(self.events.len() - usize::from(changed == 0));
                length = after;
                if length > MOST_GROWTH * root_length {
                    return false;
                }
            }
            self.lengths[v] = length;
            survivors |= node.is_tip() && length > 0;
        }
        survivors
    }

    pub fn tip_lengths(&self, tree: &Tree) -> impl Iterator<Item = u32> {
        tree.nodes().iter().zip(&self.lengths).filter(|(node, _)| node.is_tip()).map(|(_, &length)| length)
    }
}
