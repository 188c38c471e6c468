//! The rate and the lengths of one kind of indel, as the sampler needs them.

use crate::model::{Kind, MAX_LENGTH, Parameters};
use crate::numeric::{quantile, sorted};
use libm::{exp, log};

/// Every law is mixed with this share of a geometric one of this mean, so that a missing exon is one long indel and
/// not several short ones.
const STRAYS: (f64, f64) = (0.004, 50.0);
/// So many of the posterior's draws are averaged.
const DRAWS: usize = 60;

/// The weight `first · extension^(k - 1)` of length k, which is an affine gap cost.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Piece {
    pub first: f64,
    pub extension: f64,
}

impl Piece {
    fn geometric(share: f64, mean: f64) -> Self {
        Self { first: share / mean, extension: 1.0 - 1.0 / mean }
    }

    pub(super) fn weight(self, length: usize) -> f64 {
        self.first * exp((length - 1) as f64 * log(self.extension))
    }
}

pub(crate) struct IndelLaw {
    /// Events per site per unit of branch length.
    pub(super) rate: f64,
    chances: [f64; MAX_LENGTH],
    /// They add up to nearly the law, if it falls with length.
    pub(super) pieces: [Piece; 2],
}

impl IndelLaw {
    /// The lengths that a posterior predicts, at its median rate.
    pub(crate) fn new(kind: Kind, posterior: &[Parameters]) -> Self {
        let of_kind = |p: &Parameters| match kind {
            Kind::Insertion => (p.insertion_rate, p.insertion_law()),
            Kind::Deletion => (p.deletion_rate, p.deletion_law()),
        };
        let draws: Vec<_> = posterior.iter().step_by(posterior.len().div_ceil(DRAWS)).map(of_kind).collect();
        let mut chances = std::array::from_fn(|index| strays().weight(index + 1));
        for (_, law) in &draws {
            let share = (1.0 - STRAYS.0) / draws.len() as f64;
            chances.iter_mut().zip(law.probabilities()).for_each(|(sum, chance)| *sum += share * chance);
        }
        let rate = quantile(&sorted(posterior.iter().map(|p| of_kind(p).0)), 0.5);
        Self { rate, chances, pieces: two_pieces(&chances) }
    }

    pub(super) fn chance(&self, length: usize) -> f64 {
        self.chances.get(length - 1).copied().unwrap_or_else(|| strays().weight(length).max(1e-30))
    }
}

fn strays() -> Piece {
    Piece::geometric(STRAYS.0, STRAYS.1)
}

/// The mixture of two geometric laws that is nearest to the law, by expectation maximisation.
fn two_pieces(chances: &[f64]) -> [Piece; 2] {
    let mut pieces = [Piece::geometric(0.8, 2.0), Piece::geometric(0.2, 30.0)];
    for _ in 0..30 {
        let mut shares = [0.0; 2];
        let mut lengths = [0.0; 2];
        for (length, chance) in (1..).zip(chances) {
            let weights = pieces.map(|piece| piece.weight(length));
            for k in 0..2 {
                let share = chance * weights[k] / (weights[0] + weights[1]);
                shares[k] += share;
                lengths[k] += share * length as f64;
            }
        }
        pieces = [0, 1].map(|k| Piece::geometric(shares[k], (lengths[k] / shares[k]).max(1.05)));
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Family;

    #[test]
    fn two_pieces_are_within_a_factor_of_three_of_a_zipf_law() {
        let law = IndelLaw::new(Kind::Deletion, &[Parameters::simple(Family::Zipf, 1.7, 100, 0.01)]);
        for length in 1..=60 {
            let affine: f64 = law.pieces.iter().map(|piece| piece.weight(length)).sum();
            assert!(log(affine / law.chance(length)).abs() < log(3.0), "{length}");
        }
    }
}
