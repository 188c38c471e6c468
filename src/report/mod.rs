//! The result of a run. The page, the command, the figures and saved files all use this one type, and
//! `docs/report.md` describes its fields. Users keep reports: see `docs/development.md` before changing one.

mod caution;
mod checklist;
mod checks;
mod deletion_bias;
mod distribution;
mod events;
mod follow_up;
mod headline;
mod history;
mod misfit;
mod moments;
mod portrait;
pub(crate) mod provisional;
mod ranking;
mod scale;
mod set_aside;
mod settings;
pub(crate) mod text;
mod verdict;

pub(crate) use caution::{Bound, Caution};
pub use checklist::{Checked, Checklist, Subject};
pub(crate) use checks::{Crowding, Hump};
pub use deletion_bias::DeletionBias;
pub(crate) use distribution::Histogram;
pub use distribution::Interval;
pub use events::{Ancestry, Branch, Event, InReference};
pub use follow_up::FollowUp;
pub use history::{EventFilter, History};
pub use misfit::Misfit;
pub use moments::{LogMoments, Moments};
pub use portrait::{Overall, Portrait, Trait};
pub(crate) use ranking::{RankedGap, Ranking, Suspect};
pub use scale::{Division, MiniatureSize};
pub use set_aside::SetAside;
pub use settings::{AlignerChoice, Effort, EventsChoice, Method, Settings};
pub use verdict::Verdict;

use crate::error::{Fault, Problem, SavedProblem};
use crate::formats::{newick, read_versioned};
use crate::input::Overview;
use crate::model::{ByFamily, Model, Parameters, Prior, Ranges, Substitution};
use crate::numeric::{quantile, sorted};
use crate::summary::{ByStatistic, Statistics};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

pub const FORMAT: u32 = 1;

/// The probability from which a family is the verdict.
pub const SURE: f64 = 0.9;
/// The p-values that count towards the adequacy match.
pub(crate) const IN_RANGE: RangeInclusive<f64> = 0.025..=0.975;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    /// The release that wrote the report.
    pub version: String,
    pub seed: u64,
    pub settings: Settings,
    pub verdict: Verdict,
    /// The verdict in one sentence, and then its grounds.
    pub summary: String,
    pub explanation: String,
    pub warnings: Vec<String>,
    pub families: ByFamily<f64>,
    /// Monte Carlo standard errors of `families`.
    pub family_errors: ByFamily<f64>,
    pub variants: Variants,
    /// The most probable model, which the adequacy test simulates.
    pub model: Model,
    pub parameters: Estimates,
    /// Absent from reports of release 0.1.0.
    #[serde(default)]
    pub deletion_bias: Option<DeletionBias>,
    /// Absent before release 0.4.0.
    #[serde(default)]
    pub overall: Option<Overall>,
    /// What a study pools. Absent under the paper's method, and before release 0.4.0.
    #[serde(default)]
    pub log_moments: Option<LogMoments>,
    /// By row, and from left to right.
    #[serde(default)]
    pub set_aside: Vec<SetAside>,
    /// From left to right. Both are absent where no events were sought.
    #[serde(default)]
    pub events: Option<Vec<Event>>,
    #[serde(default)]
    pub ancestry: Option<Ancestry>,
    /// Where the fit was tested on a part of the data, and where calibration used smaller simulations.
    #[serde(default)]
    pub division: Option<Division>,
    #[serde(default)]
    pub miniature: Option<MiniatureSize>,
    pub adequacy: Adequacy,
    /// The least likely first.
    pub suspects: Vec<Suspect>,
    #[serde(default)]
    pub ranking: Ranking,
    /// Where a posterior presses on its prior: the ranges to try instead.
    #[serde(default)]
    pub wider_priors: Ranges,
    /// The default ranges that the run widened by itself. `prior` has them too.
    #[serde(default)]
    pub widened_priors: Ranges,
    pub gap_lengths: GapLengths,
    pub validation: Validation,
    /// Under the paper's method: the same on its own corrected rows, as its authors scored it.
    pub corrected_validation: Option<Validation>,
    /// Without each statistic in turn, and last with all of them.
    pub left_out: Vec<LeftOut>,
    pub input: Overview,
    /// Of the alignment that was analysed: after realignment, where there was one, and without what was set aside.
    pub statistics: Statistics,
    /// In Newick, as it was simulated: pruned, rooted and multiplied by `input.tree_scale`.
    #[serde(default)]
    pub tree: Option<String>,
    pub substitution: Substitution,
    pub prior: Prior,
    /// A sample from the posterior of `model`.
    pub posterior: Vec<Parameters>,
    pub spent: Spent,
}

impl Report {
    pub fn to_json(&self) -> String {
        crate::formats::json(self)
    }

    pub fn from_json(text: &str) -> Result<Self, Fault> {
        // A study reads thousands, so one that is in order is parsed only once.
        match serde_json::from_str::<Self>(text) {
            Ok(report) if report.format <= FORMAT => Ok(report),
            _ => read_versioned(text, FORMAT, SavedProblem::NotAReport),
        }
    }

    /// Each parameter's median, given the most probable model.
    pub(crate) fn median_parameters(&self) -> Result<Parameters, Problem> {
        let family = self.posterior.first().ok_or(SavedProblem::NoParameters)?.family;
        let median = |value: fn(&Parameters) -> f64| quantile(&sorted(self.posterior.iter().map(value)), 0.5);
        let parameters = Parameters {
            family,
            root_length: median(|p| p.root_length.into()).round() as u32,
            insertion_rate: median(|p| p.insertion_rate),
            deletion_rate: median(|p| p.deletion_rate),
            insertion_shape: median(|p| p.insertion_shape),
            deletion_shape: median(|p| p.deletion_shape),
        };
        parameters.check().map(|()| parameters)
    }

    /// Why the verdict is a poor fit, if it is.
    pub fn misfit(&self) -> Option<Misfit> {
        Misfit::find(&self.input, &self.adequacy)
    }

    /// Fewer than were read, where some were mostly unknown residues.
    pub(crate) fn analysed_taxa(&self) -> usize {
        let tree = self.tree.as_deref().and_then(|text| newick::read(text).ok());
        tree.map_or(self.input.taxa, |tree| tree.tip_names().count())
    }
}

/// The probabilities that insertions and deletions share one rate and law (SIM), and that they do not (RIM).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variants {
    pub sim: f64,
    pub rim: f64,
    pub error: f64,
}

/// A posterior's median and 95% interval, with its histogram and its prior's on the same bins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub median: f64,
    pub low: f64,
    pub high: f64,
    pub posterior: Histogram,
    pub prior: Histogram,
}

impl Estimate {
    pub fn interval(&self) -> Interval {
        Interval { low: self.low, median: self.median, high: self.high }
    }
}

/// The shapes are given the most probable family. The rest are averaged over the models.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimates {
    pub root_length: Estimate,
    pub insertion_rate: Estimate,
    pub deletion_rate: Estimate,
    pub mean_insertion_length: Estimate,
    pub mean_deletion_length: Estimate,
    pub insertion_shape: Estimate,
    pub deletion_shape: Estimate,
}

impl Estimates {
    /// Each with its field's name.
    pub fn named(&self) -> [(&'static str, &Estimate); 7] {
        [
            ("root_length", &self.root_length),
            ("insertion_rate", &self.insertion_rate),
            ("deletion_rate", &self.deletion_rate),
            ("mean_insertion_length", &self.mean_insertion_length),
            ("mean_deletion_length", &self.mean_deletion_length),
            ("insertion_shape", &self.insertion_shape),
            ("deletion_shape", &self.deletion_shape),
        ]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Adequacy {
    /// False if there is a [`Misfit`].
    pub fits: bool,
    /// Whether a check is so near its threshold that another seed might reverse `fits`.
    #[serde(default)]
    pub borderline: bool,
    /// The adequacy match (AM): the share of the p-values in range.
    #[serde(rename = "match")]
    pub matched: f64,
    /// The lowest AM that fits: the first percentile of `histogram`.
    pub threshold: f64,
    /// The number of replicates with 0, 1, ..., 27 statistics in range.
    pub histogram: Vec<u32>,
    pub p_values: Statistics,
    pub predicted: ByStatistic<Predicted>,
    /// The paper's method makes neither of these checks.
    #[serde(default)]
    pub hump: Option<Hump>,
    #[serde(default)]
    pub crowding: Option<Crowding>,
}

impl Adequacy {
    /// Of the two checks: the share of replicates with as low an AM, and the hump's p-value.
    pub(crate) fn lowest_p_value(&self) -> f64 {
        let as_low: u32 = self.histogram.iter().take(self.in_range() + 1).sum();
        let of_match = f64::from(as_low) / f64::from(self.histogram.iter().sum::<u32>());
        self.hump.map_or(of_match, |hump| hump.p_value.min(of_match))
    }

    /// The number of statistics in range.
    pub fn in_range(&self) -> usize {
        self.p_values.iter().filter(|p| IN_RANGE.contains(p)).count()
    }
}

/// A statistic among the replicates.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Predicted {
    #[serde(flatten)]
    pub interval: Interval,
    pub histogram: Histogram,
}

/// Unique gaps in classes of length.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GapLengths {
    pub class_starts: Vec<u32>,
    pub observed: Vec<u32>,
    pub predicted: ByFamily<Vec<Interval>>,
    /// The means of the same simulations, which can be added up over genes. Absent before release 0.4.0.
    #[serde(default)]
    pub expected: Option<ByFamily<Vec<f64>>>,
}

/// How the method did on realigned simulations that trained nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Validation {
    /// Rows are the true family and columns the most probable, in the order Zipf, geometric, Poisson.
    pub confusion: [[u32; 3]; 3],
    pub accuracy: f64,
    /// The share of simulations in which one family reached [`SURE`].
    pub sure: f64,
    pub right_when_sure: Option<f64>,
    pub calibration: Vec<CalibrationBin>,
}

/// The method without one statistic, on a smaller sample of simulations.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LeftOut {
    pub statistic: Option<String>,
    /// For the data, of the family that is most probable with all statistics.
    pub probability: f64,
    pub accuracy: f64,
    pub corrected_accuracy: Option<f64>,
}

impl LeftOut {
    /// An index past the last statistic means that none is left out.
    pub(crate) fn new(index: usize, probability: f64, accuracy: f64, corrected_accuracy: Option<f64>) -> Self {
        let statistic = crate::summary::statistics::NAMES.get(index).map(|name| name.0.to_owned());
        Self { statistic, probability, accuracy, corrected_accuracy }
    }
}

/// Of `count` probabilities that averaged `predicted`, the share `observed` belonged to the true family.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CalibrationBin {
    pub predicted: f64,
    pub observed: f64,
    pub count: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spent {
    /// Histories of insertions and deletions.
    pub draws: u64,
    /// Those that were given residues, and realigned unless the aligner was `none`.
    pub alignments: u64,
    /// Histories drawn again because a sequence ran away or nothing survived.
    pub redraws: u64,
}
