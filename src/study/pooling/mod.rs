//! One estimate from many genes. `docs/pooling.md` explains the steps.

mod comparison;
mod gap_counts;
mod hierarchy;
mod prior;
mod reading;
mod selection;
mod trimming;

pub use comparison::Comparison;
pub use gap_counts::GapCount;
pub use reading::Reading;
pub(super) use selection::prevailing_alphabet;
pub(super) use trimming::seem_trimmed;

use super::Digest;
use super::shares::shares;
use crate::alphabet::Alphabet;
use crate::model::{ByFamily, ByMeasure, Family, LengthLaw, Measure, Parameters, Prior};
use crate::numeric::square;
use crate::report::{Interval, Method};
use crate::wording::significant;
use hierarchy::Hierarchy;
use prior::LengthPriors;
use selection::{MOSTLY_TRIMMED, Selection};
use serde::Serialize;
use std::collections::BTreeMap;
use trimming::Trimmed;

/// About this share of studies names a gene wrongly as one that disagrees.
const FALSE_ALARMS: f64 = 0.05;

/// A finished data set, as a summary sees it.
#[derive(Clone, Copy)]
pub struct Gene<'a> {
    pub name: &'a str,
    pub group: Option<&'a str>,
    pub digest: &'a Digest,
}

impl Gene<'_> {
    /// Pooling needs calibrated probabilities, of laws that fit.
    pub(super) fn is_believed(&self) -> bool {
        self.digest.settings.method == Method::Calibrated && self.digest.fits
    }

    /// That in which it was analysed, which is protein for coding DNA.
    pub(super) fn alphabet(&self) -> Alphabet {
        self.digest.substitution.alphabet
    }
}

/// Those without a group are under `None`.
pub(super) fn by_group<'a>(genes: &[Gene<'a>]) -> BTreeMap<Option<&'a str>, Vec<Gene<'a>>> {
    let mut members: BTreeMap<_, Vec<Gene>> = BTreeMap::new();
    genes.iter().for_each(|gene| members.entry(gene.group).or_default().push(*gene));
    members
}

/// What holds across a study, or across one of its groups.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Pool {
    /// The share of data sets that follow each family, from the `shares_from` that are believed.
    pub shares: Option<ByFamily<Interval>>,
    pub shares_from: usize,
    pub pooled: Pooled,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Pooled {
    /// Each is absent unless two genes count for it.
    #[serde(flatten)]
    pub estimates: ByMeasure<Option<PooledEstimate>>,
    pub shape: Option<Shape>,
    /// Whose residues the lengths count, and whose substitutions the rate is per.
    pub alphabet: Option<Alphabet>,
    /// Which genes were left out of what, and why.
    pub notes: Vec<String>,
    #[serde(skip)]
    pub gap_counts: Vec<GapCount>,
    /// The share of the genes that seem trimmed.
    #[serde(skip)]
    trimmed: f64,
}

/// The value in the median gene.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PooledEstimate {
    #[serde(flatten)]
    pub interval: Interval,
    /// The standard deviation between genes of its natural logarithm.
    pub spread: f64,
    pub datasets: usize,
    #[serde(skip)]
    pub readings: Vec<Reading>,
    #[serde(skip)]
    hierarchy: Hierarchy,
    #[serde(skip)]
    shared_error: f64,
}

/// That at which the family with the largest share has the pooled mean length.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Shape {
    pub family: Family,
    #[serde(flatten)]
    pub interval: Interval,
}

/// A gene that disagrees with the rest.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Outlier {
    pub dataset: String,
    /// Absent where it is the law that differs.
    pub measure: Option<Measure>,
    pub finding: String,
}

impl Pool {
    pub(super) fn new(genes: &[Gene], trimmed: &Trimmed) -> Self {
        let selection = Selection::new(genes, trimmed);
        let probabilities: Vec<[f64; 3]> =
            selection.believed.iter().map(|gene| gene.digest.families.values()).collect();
        let shares = (!probabilities.is_empty()).then(|| shares(&probabilities));
        let pooled = Pooled::new(selection, &medians(&shares.unwrap_or_default()));
        Self { shares, shares_from: probabilities.len(), pooled }
    }

    /// That with the largest share.
    pub fn best_family(&self) -> Option<Family> {
        self.shares.map(|shares| medians(&shares).best())
    }

    /// Among these of the `genes` that it was made from.
    pub(super) fn outliers(&self, genes: &[Gene]) -> Vec<Outlier> {
        let mut found: Vec<Outlier> = genes.iter().filter_map(|gene| self.other_law(gene)).collect();
        for measure in Measure::MAIN {
            let Some(estimate) = &self.pooled.estimates[measure] else { continue };
            for reading in hierarchy::outliers(&estimate.readings, FALSE_ALARMS / Measure::MAIN.len() as f64) {
                if genes.iter().all(|gene| gene.name != reading.dataset) {
                    continue;
                }
                let [own, pooled] = [reading.alone.median, estimate.interval.median].map(|value| significant(value, 2));
                let finding = format!("{} {own}, not {pooled}", measure.label());
                found.push(Outlier { dataset: reading.dataset.clone(), measure: Some(measure), finding });
            }
        }
        found
    }

    /// A gene whose law is rare in the study, and sure even so.
    fn other_law(&self, gene: &Gene) -> Option<Outlier> {
        const RARE: f64 = 0.15;
        const SURE: f64 = 0.95;
        let shares = medians(&self.shares?);
        let family = gene.digest.verdict.family().filter(|_| gene.is_believed())?;
        let weights = ByFamily::from_fn(|family| shares[family] * gene.digest.families[family]);
        (shares[family] < RARE && weights[family] > SURE * weights.values().iter().sum::<f64>()).then(|| Outlier {
            dataset: gene.name.to_owned(),
            measure: None,
            finding: format!("{} law, not {}", family.label(), shares.best().label()),
        })
    }
}

fn medians(shares: &ByFamily<Interval>) -> ByFamily<f64> {
    ByFamily::from_fn(|family| shares[family].median)
}

impl Pooled {
    fn new(selection: Selection, shares: &ByFamily<f64>) -> Self {
        let mut priors: Vec<(&Prior, LengthPriors)> = Vec::new();
        let mut place_of_prior = |prior| {
            priors.iter().position(|(known, _)| LengthPriors::are_shared(known, prior)).unwrap_or_else(|| {
                priors.push((prior, LengthPriors::new(prior)));
                priors.len() - 1
            })
        };
        let places: Vec<usize> = selection.believed.iter().map(|gene| place_of_prior(&gene.digest.prior)).collect();
        let estimates = ByMeasure::from_fn(|measure| {
            let counted = selection.believed.iter().zip(&places).filter(|(gene, _)| selection.counts(gene, measure));
            let readings = counted.filter_map(|(gene, &place)| Reading::new(gene, measure, shares, &priors[place].1));
            PooledEstimate::new(measure, readings.collect(), selection.relies_on_trimmed())
        });
        let of_one_unit: Vec<&Gene> =
            selection.believed.iter().filter(|gene| selection.counts(gene, Measure::MeanLength)).collect();
        Self {
            shape: estimates.mean_length.as_ref().map(|length| Shape::new(shares.best(), length.interval)),
            estimates,
            alphabet: selection.alphabet,
            gap_counts: gap_counts::sum(&of_one_unit),
            notes: selection.notes,
            trimmed: selection.trimmed,
        }
    }

    pub(super) fn relies_on_trimmed(&self) -> bool {
        self.trimmed > MOSTLY_TRIMMED
    }

    /// The median gene's, with rates per substitution. Where insertions and deletions could not be told apart, they
    /// are alike.
    pub fn parameters(&self, root_length: u32) -> Option<Parameters> {
        let family = self.shape?.family;
        let median = |measure: Measure| self.estimates[measure].as_ref().map(|estimate| estimate.interval.median);
        let total_rate = median(Measure::TotalRate)?;
        let bias = median(Measure::DeletionBias).unwrap_or(1.0);
        let apart = median(Measure::MeanInsertionLength).zip(median(Measure::MeanDeletionLength));
        let (inserted, deleted) = apart.or(median(Measure::MeanLength).map(|length| (length, length)))?;
        Some(Parameters {
            family,
            root_length,
            insertion_rate: total_rate / (1.0 + bias),
            deletion_rate: total_rate * bias / (1.0 + bias),
            insertion_shape: LengthLaw::with_mean(family, inserted).shape,
            deletion_shape: LengthLaw::with_mean(family, deleted).shape,
        })
    }
}

impl PooledEstimate {
    fn new(measure: Measure, readings: Vec<Reading>, relies_on_trimmed: bool) -> Option<Self> {
        if readings.len() < 2 {
            return None;
        }
        let mut hierarchy = Hierarchy::fit(&Vec::from_iter(&readings));
        if measure == Measure::TotalRate {
            hierarchy.mean -= pull_of_busy_genes(hierarchy.spread, &readings);
        }
        let shared_error = shared_error(measure, &readings, relies_on_trimmed);
        let interval = Interval::log_normal(hierarchy.mean, libm::hypot(hierarchy.error, shared_error));
        let estimate =
            Self { interval, spread: hierarchy.spread, datasets: readings.len(), readings, hierarchy, shared_error };
        (interval.low.is_normal() && interval.high.is_normal()).then_some(estimate)
    }
}

/// A rate's variance σ² falls in proportion as the rate rises, so busy genes get more of the weight 1 / (σ² + τ²). To
/// first order that lifts the weighted mean by τ²·σ² / (σ² + τ²), for a spread τ.
fn pull_of_busy_genes(spread: f64, readings: &[Reading]) -> f64 {
    let weight = |reading: &Reading| 1.0 / (square(reading.error) + square(spread));
    let pull = |reading: &Reading| square(spread * reading.error) * weight(reading);
    readings.iter().map(|reading| weight(reading) * pull(reading)).sum::<f64>()
        / readings.iter().map(weight).sum::<f64>()
}

/// The standard deviation of the error that all genes share, which no number of them averages away: their faults are
/// not quite those that were simulated, and no likelihood is quite a bell. On simulated studies it was about these
/// shares of one gene's error, and twice that where trimmed genes count.
fn shared_error(measure: Measure, readings: &[Reading], relies_on_trimmed: bool) -> f64 {
    /// What remains on the largest genes.
    const LEAST: f64 = 0.04;
    let for_trimming = if relies_on_trimmed { 2.0 } else { 1.0 };
    let share_of_one_gene = match measure {
        Measure::DeletionBias => 0.16,
        Measure::TotalRate => 0.16 * for_trimming,
        Measure::MeanLength => 0.24 * for_trimming,
        Measure::MeanInsertionLength => 0.36,
        Measure::MeanDeletionLength => 0.27,
    };
    // Each gene counts by its weight.
    let precision: f64 = readings.iter().map(|reading| 1.0 / square(reading.error)).sum();
    let typical = readings.iter().map(|reading| 1.0 / reading.error).sum::<f64>() / precision;
    libm::hypot(LEAST, share_of_one_gene * typical)
}

impl Shape {
    fn new(family: Family, length: Interval) -> Self {
        let [a, median, b] =
            [length.low, length.median, length.high].map(|mean| LengthLaw::with_mean(family, mean).shape);
        Self { family, interval: Interval { low: a.min(b), median, high: a.max(b) } }
    }
}
