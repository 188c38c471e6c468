//! The one path from sequences to features. Whatever happened to the user's data happens to every simulation here, and
//! whatever is done to the one is done to the other. Nothing on this path can know which model made them.
//!
//! ```text
//! a true alignment → holes → faults → trimming ┐
//!                             the user's data  ┴→ realign → set aside → features
//! ```

pub mod batch;
pub(crate) mod holes;
pub(crate) mod mending;
mod observation;
pub(crate) mod set_aside;
#[cfg(test)]
mod tests;
mod trimming;
mod workers;

pub use holes::Hole;
pub use observation::Observation;
pub use set_aside::Reason;
pub use trimming::Trimming;
pub use workers::{Workers, Workspace};

use crate::align::Aligner;
use crate::alignment::{Rows, ungapped};
use crate::alphabet::Alphabet;
use crate::model::Faults;
use crate::random::Rng;
use crate::simulate::faults::damage;
use crate::tree::{Relatives, Tree};

/// What an alignment and its simulations have in common.
pub struct Pipeline<'a> {
    pub tree: &'a Tree,
    pub alphabet: Alphabet,
    /// Every aligner errs in its own way, so passing all rows through ours makes them comparable, whichever program
    /// the user ran. Without it, alignments are taken as true: they have no faults, and nothing is set aside.
    pub realign: bool,
    pub holes: Vec<Hole>,
    pub trimming: Option<Trimming>,
    relatives: Relatives<'a>,
}

impl<'a> Pipeline<'a> {
    /// For data that are complete and untrimmed.
    pub fn new(tree: &'a Tree, alphabet: Alphabet, realign: bool) -> Self {
        Self { tree, alphabet, realign, holes: Vec::new(), trimming: None, relatives: Relatives::new(tree) }
    }

    /// A simulation's true alignment as the user would have brought it. Only its sequences count, if it is realigned.
    fn as_given(&self, mut rows: Rows, faults: &Faults, aligner: &mut Aligner, rng: &mut Rng) -> Rows {
        holes::fill_alike(&self.holes, &mut rows, &self.relatives);
        if self.realign && *faults != Faults::default() {
            rows = damage(&rows, faults, rng);
        }
        if let Some(trimming) = self.trimming {
            // What a trimmer takes depends on the alignment that it was given.
            rows = self.align(rows, aligner);
            trimming.apply(&mut rows);
        }
        rows
    }

    /// The alignment to analyse. `given` is in the order of the tree's tips.
    pub fn align(&self, given: Rows, aligner: &mut Aligner) -> Rows {
        if self.realign { aligner.align(self.alphabet, &ungapped(&given)).clone() } else { given }
    }
}
