//! From an indel's share of the samples to the chance that it is right.

use super::Indel;
use super::tally::Tally;
use crate::tree::Tree;
use libm::{exp, log};

/// Another indel is a neighbour if it lies within so many columns, and so many branches.
const NEAR_COLUMNS: usize = 10;
const NEAR_BRANCHES: usize = 4;

/// Short chains agree with themselves too well. A long gap is more often two indels that look like one, and indels
/// among neighbours have more readings than the chains find. The weights are a logistic regression on the 8,000 events
/// that `scripts/accuracy histories` reports and checks.
pub(super) fn supports(indels: &[Indel], tally: &Tally, tree: &Tree) -> Vec<f64> {
    let support = |(indel, neighbours): (&Indel, f64)| {
        let share = tally.share(indel);
        let [with, without] = [share, 1.0 - share].map(|share| share * tally.samples as f64 + 0.5);
        let log_odds =
            0.84 + 0.815 * log(with / without) - 0.226 * log(indel.length as f64) - 0.81 * log(1.0 + neighbours);
        1.0 / (1.0 + exp(-log_odds))
    };
    indels.iter().zip(neighbours(indels, tree)).map(support).collect()
}

fn neighbours(indels: &[Indel], tree: &Tree) -> Vec<f64> {
    let mut order: Vec<usize> = (0..indels.len()).collect();
    order.sort_by_key(|&index| indels[index].columns.start);
    let mut counts = vec![0.0; indels.len()];
    for (rank, &a) in order.iter().enumerate() {
        let is_near = |&&b: &&usize| indels[b].columns.start < indels[a].columns.end + NEAR_COLUMNS;
        for &b in order[rank + 1..].iter().take_while(is_near) {
            if tree.path(indels[a].node, indels[b].node).nth(NEAR_BRANCHES).is_none() {
                counts[a] += 1.0;
                counts[b] += 1.0;
            }
        }
    }
    counts
}
