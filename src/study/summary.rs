//! What holds across a study's data sets.

use super::shares::shares;
use crate::input::{FEW_GAPS, SHORT_TREE};
use crate::model::{ByFamily, Family};
use crate::numeric::{mean, ratio};
use crate::report::Method;
use crate::report::{IN_RANGE, Interval, Report, Verdict};
use crate::summary::Statistics;
use crate::summary::statistics::{COUNT, MEAN_UNIQUE_GAP_LENGTH};
use crate::wording::{count, list, percent};
use serde::{Deserialize, Serialize};

/// The filters of Wygoda et al. (2024).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "command", derive(clap::ValueEnum))]
pub enum Filter {
    /// Tree length above 1
    TreeLength,
    /// At least 20 unique gaps
    UniqueGaps,
    /// Adequacy match above 0.8
    Adequacy,
}

impl Filter {
    pub const ALL: [Self; 3] = [Self::TreeLength, Self::UniqueGaps, Self::Adequacy];

    pub fn label(self) -> &'static str {
        match self {
            Self::TreeLength => "Tree length above 1",
            Self::UniqueGaps => "At least 20 unique gaps",
            Self::Adequacy => "AM above 0.8",
        }
    }

    pub(crate) fn keeps(self, report: &Report) -> bool {
        match self {
            Self::TreeLength => report.input.scaled_tree_length() > SHORT_TREE,
            Self::UniqueGaps => report.input.unique_gaps() >= FEW_GAPS,
            Self::Adequacy => report.adequacy.matched > 0.8,
        }
    }
}

/// The data sets in which one family is the most probable.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Group {
    pub datasets: u32,
    /// Those whose verdict is the family, is inconclusive, and is a poor fit.
    pub named: u32,
    pub inconclusive: u32,
    pub poor_fit: u32,
    pub mean_match: Option<f64>,
    /// Data sets by adequacy match, in five bins of width 0.2.
    pub match_histogram: [u32; 5],
    /// For each statistic, the share of data sets whose p-value is in range.
    pub in_range: Statistics,
    /// Each data set's mean unique gap length and adequacy match.
    pub length_and_match: Vec<[f64; 2]>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    pub filters: Vec<Filter>,
    /// The reports that pass the filters.
    pub datasets: usize,
    pub families: ByFamily<Group>,
    /// The share of data sets that follow each family. It needs calibrated probabilities of laws that fit, so it
    /// rests on `shares_from` reports of the default method, and is absent without any.
    pub shares: Option<ByFamily<Interval>>,
    pub shares_from: usize,
    /// Pearson's, between mean unique gap length and adequacy match.
    pub correlation: Option<f64>,
    /// The sum of the reports' confusion matrices on realigned simulations, and its accuracy.
    pub confusion: [[u32; 3]; 3],
    pub accuracy: f64,
}

impl Group {
    fn new(reports: &[&Report]) -> Self {
        let those = |test: &dyn Fn(&Report) -> bool| reports.iter().filter(|report| test(report)).count() as u32;
        let matches: Vec<f64> = reports.iter().map(|report| report.adequacy.matched).collect();
        let share_in_range = |k: usize| those(&|report| IN_RANGE.contains(&report.adequacy.p_values[k]));
        Self {
            datasets: reports.len() as u32,
            named: those(&|report| report.verdict.family().is_some()),
            inconclusive: those(&|report| report.verdict == Verdict::Inconclusive),
            poor_fit: those(&|report| report.verdict == Verdict::PoorFit),
            mean_match: (!matches.is_empty()).then(|| mean(&matches)),
            match_histogram: std::array::from_fn(|bin| {
                those(&|report| (5 * report.adequacy.in_range() / COUNT).min(4) == bin)
            }),
            in_range: Statistics::from_fn(|k| ratio(share_in_range(k).into(), reports.len() as f64)),
            length_and_match: reports
                .iter()
                .map(|report| [report.statistics[MEAN_UNIQUE_GAP_LENGTH], report.adequacy.matched])
                .collect(),
        }
    }
}

impl Summary {
    pub fn new<'a>(reports: impl Iterator<Item = &'a Report>, filters: &[Filter]) -> Self {
        let reports: Vec<&Report> =
            reports.filter(|report| filters.iter().all(|filter| filter.keeps(report))).collect();
        let families = ByFamily::from_fn(|family| {
            Group::new(&reports.iter().copied().filter(|report| report.families.best() == family).collect::<Vec<_>>())
        });
        let believable =
            reports.iter().filter(|report| report.settings.method == Method::Calibrated && report.adequacy.fits);
        let probabilities: Vec<[f64; 3]> = believable.map(|report| report.families.values()).collect();
        let pooled = |truth: usize, choice: usize| {
            reports.iter().fold(0u32, |sum, report| sum.saturating_add(report.validation.confusion[truth][choice]))
        };
        let confusion: [[u32; 3]; 3] = std::array::from_fn(|truth| std::array::from_fn(|choice| pooled(truth, choice)));
        let points: Vec<[f64; 2]> =
            Family::ALL.iter().flat_map(|&family| &families[family].length_and_match).copied().collect();
        Self {
            filters: filters.to_vec(),
            datasets: reports.len(),
            shares: (!probabilities.is_empty()).then(|| shares(&probabilities)),
            shares_from: probabilities.len(),
            correlation: crate::numeric::correlation(&points),
            accuracy: crate::infer::validation::accuracy(&confusion),
            confusion,
            families,
        }
    }

    pub fn sentence(&self) -> String {
        if self.datasets == 0 {
            return "No finished data set passes the filters.".into();
        }
        let counts =
            Family::ALL.map(|family| format!("{} in {}", family.label(), count(self.families[family].datasets)));
        format!(
            "Of {} data sets, the most probable law is {}. On realigned simulations, that choice is right {} of the time.",
            count(self.datasets),
            list(counts),
            percent(self.accuracy)
        )
    }

    pub fn shares_sentence(&self) -> Option<String> {
        let shares = Family::ALL.map(|family| {
            let Interval { low, median, high } = self.shares?[family];
            Some(format!("{} {} ({} to {})", percent(median), family.label(), percent(low), percent(high)))
        });
        let shares = list(shares.into_iter().collect::<Option<Vec<_>>>()?);
        Some(format!("Taken together, the {} data sets that fit suggest shares of {shares}.", count(self.shares_from)))
    }
}
