//! The one path from sequences to features. The user's data and every simulation take it, so that whatever it does
//! to the one it does to the other, and nothing on it can know which model made them.

pub mod batch;
mod workers;

pub use workers::{Workers, Workspace};

use crate::align::Aligner;
use crate::alignment::{Rows, ungapped};
use crate::alphabet::Alphabet;
use crate::summary::features::{self, Summary};
use crate::tree::Tree;

/// What an alignment and its simulations have in common.
pub struct Pipeline<'a> {
    pub tree: &'a Tree,
    pub alphabet: Alphabet,
    /// Every aligner errs in its own way, so passing all rows through ours makes them comparable, whichever program
    /// the user ran.
    pub realign: bool,
}

/// All that inference sees of an alignment.
pub struct Observation {
    pub summary: Summary,
    /// In the order of [`features::names`].
    pub features: Vec<f32>,
}

impl Pipeline<'_> {
    /// The alignment to analyse. `given` is the user's own or a simulation's true one, in the order of the tree's tips.
    pub(crate) fn align(&self, given: Rows, aligner: &mut Aligner) -> Rows {
        if self.realign { aligner.align(self.alphabet, &ungapped(&given)).clone() } else { given }
    }

    pub fn observe(&self, aligned: &[Vec<u8>]) -> Observation {
        let context = features::Context { tree: self.tree, alphabet: self.alphabet, realigned: self.realign };
        let (summary, features) = Summary::with_features(&context, aligned);
        Observation { summary, features }
    }
}
