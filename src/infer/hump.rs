//! A second hump in the indels' lengths, which none of the three laws has.
//!
//! The 27 statistics lump all gaps of four or more together, so they pass such data. This check scores an alignment by
//! the Bayes factor of "a falling law plus a hump" against "one of the three laws", as if its apparent lengths were
//! exact. They are not, and the aligner makes humps of its own, so the score is only ever ranked among the replicates'.

use crate::model::law::LOG_LENGTH;
use crate::model::{Family, LengthLaw, MAX_LENGTH};
use crate::numeric::{argmax, log_sum_exp, square};
use crate::summary::history::ApparentEvent;
use libm::{exp, log, pow};
use std::sync::LazyLock;

type Law = [f64; MAX_LENGTH];

/// A hump is log-normal with this deviation, has its centre on a grid of this many within these lengths, and holds
/// one of these shares of the indels.
const WIDTH: f64 = 0.3;
const CENTRES: (usize, [f64; 2]) = (13, [4.0, 64.0]);
const SHARES: [f64; 3] = [0.1, 0.25, 0.45];
/// Every law is mixed with this share of a long-tailed one, so that one stray gap cannot decide.
const STRAYS: f64 = 0.02;

/// Log probabilities, by length and then by law.
struct Grid(Vec<Vec<f64>>);

struct Grids {
    plain: Grid,
    /// The centre varies fastest.
    humped: Grid,
}

static GRIDS: LazyLock<Grids> = LazyLock::new(|| {
    let laws = |family: Family, count: usize| {
        spaced(count, family.shape_prior()).map(move |shape| LengthLaw { family, shape }.probabilities())
    };
    let humps: Vec<Law> = spaced(CENTRES.0, CENTRES.1).map(hump).collect();
    let falling = laws(Family::Zipf, 6).chain(laws(Family::Geometric, 6));
    let humped = falling
        .flat_map(|law| SHARES.map(|share| (law, share)))
        .flat_map(|(law, share)| humps.iter().map(move |hump| mixed(&law, hump, share)));
    Grids { plain: Grid::new(Family::ALL.into_iter().flat_map(|family| laws(family, 14))), humped: Grid::new(humped) }
});

/// In equal ratios, from one end to the other.
fn spaced(count: usize, [low, high]: [f64; 2]) -> impl Iterator<Item = f64> {
    (0..count).map(move |i| low * pow(high / low, i as f64 / (count - 1) as f64))
}

fn hump(centre: f64) -> Law {
    let weights: Law =
        std::array::from_fn(|i| exp(-0.5 * square((LOG_LENGTH[i + 1] - log(centre)) / WIDTH) - LOG_LENGTH[i + 1]));
    let total: f64 = weights.iter().sum();
    weights.map(|weight| weight / total)
}

fn mixed(law: &Law, other: &Law, share: f64) -> Law {
    std::array::from_fn(|i| (1.0 - share) * law[i] + share * other[i])
}

impl Grid {
    fn new(laws: impl Iterator<Item = Law>) -> Self {
        let strays = LengthLaw { family: Family::Zipf, shape: 1.35 }.probabilities();
        let laws: Vec<Law> = laws.map(|law| mixed(&law, &strays, STRAYS)).collect();
        Self((0..MAX_LENGTH).map(|i| laws.iter().map(|law| log(law[i])).collect()).collect())
    }

    fn log_likelihoods(&self, events: &[ApparentEvent]) -> Vec<f64> {
        let mut sums = vec![0.0; self.0[0].len()];
        for event in events {
            let terms = &self.0[(event.length as usize).min(MAX_LENGTH) - 1];
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
        }
        sums
    }
}

pub(crate) struct Likeliest {
    /// The hump's centre.
    pub length: u32,
    /// The log Bayes factor for any hump, up to a constant.
    pub score: f64,
}

pub(crate) fn likeliest(events: &[ApparentEvent]) -> Likeliest {
    let humped = GRIDS.humped.log_likelihoods(events);
    let centre = spaced(CENTRES.0, CENTRES.1).nth(argmax(&humped) % CENTRES.0).expect("it is on the grid");
    let score = log_sum_exp(&humped) - log_sum_exp(&GRIDS.plain.log_likelihoods(events));
    Likeliest { length: centre.round() as u32, score }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Kind;

    fn events(lengths: &[u32]) -> Vec<ApparentEvent> {
        lengths
            .iter()
            .map(|&length| ApparentEvent { node: 1, kind: Kind::Deletion, length, columns: 1..2, is_lone: false })
            .collect()
    }

    #[test]
    fn a_second_hump_outscores_a_long_tail_and_a_single_hump() {
        let short = [1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3];
        let humped = events(&[&short[..], &[17, 18, 19, 20, 21, 22, 23, 25]].concat());
        let tailed = events(&[&short[..], &[4, 5, 7, 10, 16, 28, 60, 400]].concat());
        let score = |events: &[ApparentEvent]| likeliest(events).score;
        assert!(score(&humped) > score(&tailed) + 4.0);
        assert!(score(&humped) > score(&humped[short.len()..]) + 4.0);
        assert_eq!(likeliest(&humped).length, 20);
    }
}
