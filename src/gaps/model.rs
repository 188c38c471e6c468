//! What training leaves: a chain for each bin of similarity, and a calibration of the gaps' reliability.

use super::anatomy::{BINS, Core, Gap};
use super::chain::{Chain, Transitions};
use super::scoring::Scoring;
use crate::error::{Fault, GapsProblem, Problem, SavedProblem};
use crate::formats::read_versioned;
use libm::{exp, log};
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

/// Users keep these files. A change to [`inputs`] changes what the weights mean, and needs a new format too.
pub const FORMAT: u32 = 1;
/// A bin with fewer alignments borrows its neighbour's chain.
pub(crate) const FEWEST_ALIGNMENTS: u64 = 20;
/// Weights that were fitted to fewer families do not carry over to others.
pub(crate) const FEWEST_FAMILIES: usize = 10;
pub(crate) const CALIBRATION_NEEDS: &str =
    "reference alignments of at least 10 families, with a few hundred gaps both right and wrong";
/// The length of [`inputs`]. The first [`PLAIN_INPUTS`] need only posterior, length and significance.
pub(crate) const INPUTS: usize = 27;
pub(crate) const PLAIN_INPUTS: usize = 6;

/// The most long gaps that a rule of significance counts, as Sig7 does.
pub(crate) const HIGHEST_RANK: usize = 7;

/// Under SigN, the chance of as many gaps so long as a gap's rank, up to N.
#[derive(Clone, Copy)]
pub(crate) struct PValues {
    pub sig1: f64,
    pub sig4: f64,
    pub sig7: f64,
}

impl PValues {
    /// `tails` are those of [`Chain::tails`], up to the rank or to [`HIGHEST_RANK`].
    pub(crate) fn new(tails: &[f64], rank: usize) -> Self {
        let up_to = |most: usize| tails[rank.min(most) - 1];
        Self { sig1: up_to(1), sig4: up_to(4), sig7: up_to(7) }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bin {
    pub alignments: u64,
    pub transitions: Transitions,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GapModel {
    pub format: u32,
    /// What it was trained on, in words.
    pub origin: String,
    pub scoring: Scoring,
    pub bins: [Bin; BINS],
    /// Of a logistic regression on [`inputs`]. Families without reference alignments give none.
    pub reliability: Option<[f64; INPUTS]>,
    /// For each family that it was trained on, a fingerprint of each sequence. Models of releases before 0.4.0 have none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub families: Vec<String>,
}

/// `scripts/train-gaps` makes them.
static BUILT_IN: LazyLock<[GapModel; 4]> = LazyLock::new(|| {
    let texts = [
        include_str!("models/protein-global.json"),
        include_str!("models/protein-local.json"),
        include_str!("models/dna-global.json"),
        include_str!("models/dna-local.json"),
    ];
    texts.map(|text| GapModel::from_json(text).expect("the tests read them"))
});

impl GapModel {
    pub(crate) fn built_in(scoring: Scoring) -> Option<&'static Self> {
        BUILT_IN.iter().find(|model| model.scoring == scoring)
    }

    /// The pairs and the families that it was trained on, as its origin begins with them.
    pub(crate) fn size(&self) -> Option<[usize; 2]> {
        let words: Vec<&str> = self.origin.split(' ').collect();
        let number = |index: usize| crate::typed::whole_number(words.get(index)?).ok();
        Some([number(0)?, number(3)?])
    }

    /// The weights of the reliability, if they can be believed. Releases before 0.4.0 fitted them to any number of families.
    pub(crate) fn calibration(&self) -> Option<[f64; INPUTS]> {
        self.reliability.filter(|_| self.size().is_none_or(|[_, families]| families >= FEWEST_FAMILIES))
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a model holds only what JSON can") + "\n"
    }

    pub fn from_json(text: &str) -> Result<Self, Fault> {
        let model: Self = read_versioned(text, FORMAT, SavedProblem::NotAGapModel)?;
        model.check()?;
        Ok(model)
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        let most = self.bins.iter().map(|bin| bin.alignments).max().unwrap_or(0);
        if most < FEWEST_ALIGNMENTS { Err(GapsProblem::TooFewAlignments(most).into()) } else { Ok(()) }
    }

    /// The bin whose chain serves for `bin`: the nearest with enough alignments, the lower on a tie.
    pub(crate) fn serving_bin(&self, bin: usize) -> usize {
        let filled = (0..BINS).filter(|&other| self.bins[other].alignments >= FEWEST_ALIGNMENTS);
        filled.min_by_key(|other| other.abs_diff(bin)).unwrap_or(bin)
    }

    pub(crate) fn chain(&self, bin: usize) -> Chain {
        Chain::estimate(&self.bins[self.serving_bin(bin)].transitions)
    }

    /// For each gap.
    pub(crate) fn significance(&self, core: &Core) -> Vec<PValues> {
        let chain = self.chain(core.bin());
        let mut by_length = std::collections::HashMap::new();
        let of_gap = |gap: &Gap| {
            let tails = by_length
                .entry(gap.columns.len())
                .or_insert_with(|| chain.tails(core.columns.len(), gap.rank.min(HIGHEST_RANK), gap.columns.len()));
            PValues::new(tails, gap.rank)
        };
        core.gaps.iter().map(of_gap).collect()
    }
}

/// What the reliability is regressed on. Each is bounded, so that a gap unlike any in training gets no wild value.
pub(crate) fn inputs(gap: &Gap, p_value: f64) -> Vec<f64> {
    let posterior = gap.posterior.clamp(0.002, 0.998);
    let length = log(gap.columns.len().min(200) as f64);
    let log_odds = log(posterior / (1.0 - posterior));
    let significance = log(1.0 - log(p_value.max(1e-9)));
    let plain = [1.0, posterior, log_odds, length, posterior * length, significance];
    // The scores suit distant sequences, so between close ones the posterior is far too doubtful.
    let closeness = -log(1.02 - gap.identity);
    let with_closeness = [1.0, posterior, length, gap.identity].map(|x| x * closeness);
    plain.into_iter().chain(with_closeness).chain(gap.surroundings.iter().map(|x| x.clamp(-6.0, 6.0))).collect()
}

pub(crate) fn reliability(weights: &[f64], inputs: &[f64]) -> f64 {
    1.0 / (1.0 + exp(-weights.iter().zip(inputs).map(|(w, x)| w * x).sum::<f64>()))
}
