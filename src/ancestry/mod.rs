//! Which indels happened on which branch: a sample of histories, each of which is also an alignment.
//! `docs/events.md` explains the method.

mod blocks;
mod branches;
mod chain;
mod history;
mod law;
mod likelihood;
mod recurrence;
mod sampler;
mod star;
mod stretches;
mod support;
mod tally;
mod window;

pub use blocks::Block;
pub(crate) use blocks::presence;
pub(crate) use law::IndelLaw;
pub(crate) use recurrence::{Recurrence, recurrences};
pub(crate) use sampler::Sampler;

use crate::model::{Kind, Substitution};
use std::ops::Range;

pub(crate) struct Model<'a> {
    pub substitution: &'a Substitution,
    pub insertions: IndelLaw,
    pub deletions: IndelLaw,
}

impl Model<'_> {
    fn law(&self, kind: Kind) -> &IndelLaw {
        if kind == Kind::Insertion { &self.insertions } else { &self.deletions }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Indel {
    /// It lies on the branch above this node.
    pub node: usize,
    pub kind: Kind,
    pub length: usize,
    /// In the alignment that was given.
    pub columns: Range<usize>,
    /// Whether it reaches the start or the end of the sequence.
    pub is_at_an_end: bool,
}

pub(crate) struct Found {
    pub indel: Indel,
    /// Its columns in the history's own alignment.
    pub realigned: Range<usize>,
    /// The chance that it is right.
    pub support: f64,
}

/// The likeliest history that was found.
pub(crate) struct Reconstruction {
    pub indels: Vec<Found>,
    pub blocks: Vec<Block>,
}
