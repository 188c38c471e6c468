//! What may happen on each branch of a binary tree.
//!
//! A branch has the number of the node below it. The root is left out, and its two branches count as one, which has
//! the number of the root's first child: an insertion on either cannot be told from a deletion on the other.

use super::Model;
use super::law::{IndelLaw, Piece};
use super::likelihood::CLASSES;
use crate::model::Kind;
use crate::numeric::mean;
use crate::tree::Tree;

/// The root's first child, as nodes are in preorder.
pub(super) const FIRST_CHILD: usize = 1;
/// A branch is taken to be longer by so many substitutions in the whole sequence, since a length of zero only says that
/// none was seen.
const UNSEEN_SUBSTITUTIONS: f64 = 0.5;
/// The chance that a sequence lacks or has extra residues at one end, by a fault of annotation, and how many.
const RAGGED_END: Piece = Piece { first: 0.001, extension: 0.98 };

/// The weight of a run of residues that only one end of a branch has.
#[derive(Clone, Copy)]
pub(super) struct GapWeight<'a> {
    /// The laws that could have made it, each with the length of branch on which it could.
    causes: [(&'a IndelLaw, f64); 2],
    ends_in_a_tip: bool,
}

impl GapWeight<'_> {
    fn by_cause(&self, length: usize) -> [f64; 2] {
        self.causes.map(|(law, time)| law.rate * time * law.chance(length))
    }

    pub(super) fn exact(&self, length: usize, is_at_an_end: bool) -> f64 {
        let [first, second] = self.by_cause(length);
        first + second + if is_at_an_end && self.ends_in_a_tip { RAGGED_END.weight(length) } else { 0.0 }
    }

    /// On the branch at the root, whether it more likely happened above the second child.
    pub(super) fn is_of_second_child(&self, length: usize) -> bool {
        let [first, second] = self.by_cause(length);
        second > first
    }

    /// Affine weights that add up to about the exact one.
    pub(super) fn pieces(&self) -> [Piece; 2] {
        let [first, second] = self.causes.map(|(law, time)| law.rate * time);
        let likelier = self.causes[usize::from(second > first)].0;
        likelier.pieces.map(|piece| Piece { first: piece.first * (first + second), ..piece })
    }
}

/// One of a node's branches.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub branch: usize,
    /// The node's own side in that branch's path: 0 above, 1 below.
    pub side: usize,
    pub neighbour: usize,
}

pub(super) struct Branches<'a, const STATES: usize> {
    pub tree: &'a Tree,
    /// By node: one for a tip, and three for any other but the root.
    pub links: Vec<Vec<Link>>,
    /// By branch, and by the side that has the residues.
    pub gaps: Vec<[GapWeight<'a>; 2]>,
    /// By branch and rate class, `[to][from]`.
    pub transitions: Vec<[[[f32; STATES]; STATES]; CLASSES]>,
    /// The chance of each residue together with each rate class.
    pub frequencies: [f32; STATES],
}

pub(super) fn second_child(tree: &Tree) -> usize {
    tree.nodes().iter().rposition(|node| node.parent == 0).expect("the root has children")
}

impl<'a, const STATES: usize> Branches<'a, STATES> {
    /// For sequences of about this length.
    pub(super) fn new(tree: &'a Tree, model: &'a Model, length: f64) -> Self {
        let nodes = tree.nodes();
        let second = second_child(tree);
        let time = |v: usize| nodes[v].branch_length + UNSEEN_SUBSTITUTIONS / length / model.substitution.scale;
        let beyond_the_root = |v: usize| if v == FIRST_CHILD { time(second) } else { 0.0 };
        let above = |v: usize| if v == FIRST_CHILD { second } else { nodes[v].parent as usize };

        let mut links = vec![Vec::new(); nodes.len()];
        for branch in (1..nodes.len()).filter(|&v| v != second) {
            links[above(branch)].push(Link { branch, side: 0, neighbour: branch });
            links[branch].push(Link { branch, side: 1, neighbour: above(branch) });
        }
        let gaps = |v: usize| {
            [[Kind::Deletion, Kind::Insertion], [Kind::Insertion, Kind::Deletion]].map(|[own, opposite]| GapWeight {
                causes: [(model.law(own), time(v)), (model.law(opposite), beyond_the_root(v))],
                ends_in_a_tip: nodes[v].is_tip() || nodes[above(v)].is_tip(),
            })
        };
        let process = model.substitution.process();
        let finer = model.substitution.class_rates();
        let rates: [f64; CLASSES] = std::array::from_fn(|class| mean(&finer[2 * class..][..2]));
        let transitions = |v: usize| {
            rates.map(|rate| {
                let matrix = process.transitions::<STATES>(rate * (time(v) + beyond_the_root(v)));
                std::array::from_fn(|to| std::array::from_fn(|from| matrix[from][to] as f32))
            })
        };
        Self {
            tree,
            links,
            gaps: (0..nodes.len()).map(gaps).collect(),
            transitions: (0..nodes.len()).map(transitions).collect(),
            frequencies: std::array::from_fn(|state| (model.substitution.frequencies[state] / CLASSES as f64) as f32),
        }
    }
}
