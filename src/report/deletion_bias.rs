//! How many deletions there are to an insertion.

use super::{Interval, Report};
use crate::input::Root;
use crate::model::Parameters;
use crate::numeric::{share, sorted};
use crate::wording::{list, probability, significant};
use serde::{Deserialize, Serialize};

/// The deletion rate over the insertion rate, averaged over the models. Under SIM it is exactly 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeletionBias {
    pub median: f64,
    pub low: f64,
    pub high: f64,
    /// That it is above 1.
    pub probability: f64,
}

impl DeletionBias {
    pub(crate) fn of(posterior: &[Parameters]) -> Self {
        let ratios = sorted(posterior.iter().map(|draw| draw.deletion_rate / draw.insertion_rate));
        let Interval { low, median, high } = Interval::of(&ratios);
        Self { median, low, high, probability: share(&ratios, |&ratio| ratio > 1.0) }
    }
}

impl Report {
    /// With the root that it hangs on: an insertion on one side of the root looks like a deletion on the other.
    pub fn bias_sentence(&self) -> Option<String> {
        let bias = self.deletion_bias?;
        let [median, low, high] = [bias.median, bias.low, bias.high].map(|ratio| significant(ratio, 2));
        let root = match self.input.root? {
            Root::Given => "the one in the tree's file".to_owned(),
            Root::Midpoint => "the tree's midpoint, for want of an outgroup".to_owned(),
            Root::Outgroup => format!("on the branch to the outgroup, {}", list(&self.input.outgroup)),
        };
        Some(format!(
            "The deletion bias, deletions for each insertion, is {median} (95% interval {low} to {high}), and above 1 \
             with probability {}. It hangs on the root, which was {root}.",
            probability(bias.probability)
        ))
    }
}
