//! From an indel's share of the samples to the chance that it is right.

use libm::{exp, log};

/// Short chains agree with themselves too well, and a long gap is more often two indels that look like one. The weights
/// are a logistic regression on the 8,000 events that `scripts/accuracy histories` reports and checks.
pub(super) fn support(share: f64, samples: usize, length: usize) -> f64 {
    let [with, without] = [share, 1.0 - share].map(|share| share * samples as f64 + 0.5);
    let log_odds = -0.11 + 0.94 * log(with / without) - 0.25 * log(length as f64);
    1.0 / (1.0 + exp(-log_odds))
}
