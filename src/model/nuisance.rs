//! What real genes have besides their indel model: uneven rates, and faults of annotation.
//!
//! Nobody asks for these, but an answer that ignored them would be wrong. So each simulation draws its own, from priors
//! that are wide and include none at all. In proteins the kinds are independent, so that a gene which is free of one, or was
//! cleaned of it, is not taken to be free of the others.

use crate::alphabet::Alphabet;
use crate::random::{Rng, log_uniform, uniform};
use rand::RngExt;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Nuisance {
    pub rates: Unevenness,
    pub faults: Faults,
}

/// How indel rates vary. Their mean over the root's sites and the tree's length stays the model's rate.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Unevenness {
    pub loops: Option<Loops>,
    /// The deviation of the logarithm of each branch's own factor.
    pub branch_spread: f64,
}

/// Variable stretches, which alternate with conserved ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Loops {
    /// Of the root's residues.
    pub share: f64,
    /// Their indel rate over that of the conserved stretches.
    pub contrast: f64,
    /// The mean length of a loop and a conserved stretch together.
    pub period: f64,
    /// The chance that a site's substitution rate follows its stretch: fast in a loop, slow outside.
    pub coupling: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Faults {
    /// The share of rows' ends that lose residues or gain unrelated ones, and how many on average.
    pub ragged_ends: f64,
    pub ragged_length: f64,
    /// The share of rows that lack a large part at one end.
    pub partial_genes: f64,
    /// The mean number of bad stretches within a row, and their median length.
    pub bad_stretches: f64,
    pub stretch_length: f64,
    /// The share of those that hold unrelated residues. The rest are missing.
    pub unrelated: f64,
    /// Whether they are exons, which have the same bounds in every row and fail again and again.
    pub exons: bool,
}

/// `value` with this chance, and otherwise none at all.
fn sometimes(chance: f64, value: f64, rng: &mut Rng) -> f64 {
    if rng.random_bool(chance) { value } else { 0.0 }
}

impl Unevenness {
    pub fn draw(rng: &mut Rng) -> Self {
        let loops = rng.random_bool(0.75).then(|| Loops {
            share: uniform([0.1, 0.6], rng),
            contrast: log_uniform([3.0, 60.0], rng),
            period: log_uniform([25.0, 200.0], rng),
            coupling: uniform([0.2, 0.95], rng),
        });
        Self { loops, branch_spread: sometimes(0.4, uniform([0.0, 0.9], rng), rng) }
    }
}

impl Faults {
    /// In collections of real proteins, 11% to 26% of the rows' ends are ragged, and a row has 0.25 to 1.2 long gaps
    /// of its own. The ranges reach well past both.
    ///
    /// Coding DNA is translated, so what stays DNA is often no predicted gene at all, and has none of these faults.
    /// Where it has exons, they are longer.
    pub fn draw(alphabet: Alphabet, rng: &mut Rng) -> Self {
        if alphabet == Alphabet::Dna && rng.random_bool(0.5) {
            return Self::default();
        }
        let (chance_of_ragged_ends, longest) = match alphabet {
            Alphabet::Dna => (0.9, 120.0),
            Alphabet::Protein => (0.75, 65.0),
        };
        Self {
            ragged_ends: sometimes(chance_of_ragged_ends, uniform([0.0, 0.6], rng), rng),
            ragged_length: log_uniform([5.0, 60.0], rng),
            partial_genes: sometimes(0.6, uniform([0.0, 0.3], rng), rng),
            bad_stretches: sometimes(0.7, log_uniform([0.04, 1.5], rng), rng),
            stretch_length: log_uniform([18.0, longest], rng),
            unrelated: uniform([0.1, 0.8], rng),
            exons: rng.random_bool(0.5),
        }
    }
}
