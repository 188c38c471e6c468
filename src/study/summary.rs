//! What holds across a study's data sets.

use super::pooling::{Comparison, Gene, Outlier, Pool, by_group, prevailing_alphabet, seem_trimmed};
use super::taxa::{Taxon, often_at_fault};
use super::{Digest, Filter};
use crate::model::{ByFamily, Family};
use crate::numeric::{mean, share};
use crate::report::Verdict;
use crate::summary::Statistics;
use crate::summary::statistics::COUNT;
use serde::Serialize;
use std::collections::BTreeMap;

/// The data sets in which one family is the most probable.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Tally {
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
pub struct Group {
    pub name: String,
    pub datasets: usize,
    #[serde(flatten)]
    pub pool: Pool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    pub filters: Vec<Filter>,
    /// The reports that pass the filters.
    pub datasets: usize,
    #[serde(flatten)]
    pub pool: Pool,
    /// In order of name, and each with every later one.
    pub groups: Vec<Group>,
    pub comparisons: Vec<Comparison>,
    /// The data sets that disagree with the rest of their group, or of the study if they have none.
    pub outliers: Vec<Outlier>,
    pub taxa: Vec<Taxon>,
    pub families: ByFamily<Tally>,
    /// Pearson's, between mean unique gap length and adequacy match.
    pub correlation: Option<f64>,
    /// The sum of the reports' confusion matrices on realigned simulations, and its accuracy.
    pub confusion: [[u32; 3]; 3],
    pub accuracy: f64,
}

impl Tally {
    fn new(digests: &[&Digest]) -> Self {
        let those = |test: &dyn Fn(&Digest) -> bool| digests.iter().filter(|digest| test(digest)).count() as u32;
        let matches: Vec<f64> = digests.iter().map(|digest| digest.adequacy_match).collect();
        let bin = |digest: &Digest| (5 * digest.in_range.iter().filter(|&&is_in| is_in).count() / COUNT).min(4);
        Self {
            datasets: digests.len() as u32,
            named: those(&|digest| digest.verdict.family().is_some()),
            inconclusive: those(&|digest| digest.verdict == Verdict::Inconclusive),
            poor_fit: those(&|digest| digest.verdict == Verdict::PoorFit),
            mean_match: (!matches.is_empty()).then(|| mean(&matches)),
            match_histogram: std::array::from_fn(|own| those(&|digest| bin(digest) == own)),
            in_range: Statistics::from_fn(|k| share(digests, |digest| digest.in_range[k])),
            length_and_match: digests.iter().map(|digest| [digest.mean_gap_length, digest.adequacy_match]).collect(),
        }
    }
}

/// Where the user made no groups and the alphabets are too mixed to pool, each alphabet is a group.
fn grouped(mut genes: Vec<Gene>) -> Vec<Gene> {
    let believed: Vec<Gene> = genes.iter().copied().filter(Gene::is_believed).collect();
    if genes.iter().all(|gene| gene.group.is_none()) && !believed.is_empty() && prevailing_alphabet(&believed).is_none()
    {
        genes.iter_mut().for_each(|gene| gene.group = Some(gene.alphabet().label()));
    }
    genes
}

fn comparisons(groups: &[Group]) -> Vec<Comparison> {
    let compare =
        |a: &Group, b: &Group| Comparison::new([a.name.clone(), b.name.clone()], &a.pool.pooled, &b.pool.pooled);
    groups.iter().enumerate().flat_map(|(i, a)| groups[i + 1..].iter().map(move |b| compare(a, b))).collect()
}

impl Summary {
    /// Of the `genes` that passed the `filters`.
    pub fn new(genes: Vec<Gene>, filters: &[Filter]) -> Self {
        let genes = grouped(genes);
        let trimmed = seem_trimmed(&genes);
        let pool = Pool::new(&genes, &trimmed);
        let mut members = by_group(&genes);
        let mut outliers = members.remove(&None).map_or(Vec::new(), |loose| pool.outliers(&loose));
        let mut groups = Vec::new();
        for (name, members) in members {
            let pool = Pool::new(&members, &trimmed);
            outliers.extend(pool.outliers(&members));
            groups.push(Group { name: name.unwrap_or_default().to_owned(), datasets: members.len(), pool });
        }
        groups.sort_by(|a, b| super::natural_order(&a.name, &b.name));

        let digests = || genes.iter().map(|gene| gene.digest);
        let families = ByFamily::from_fn(|family| {
            Tally::new(&digests().filter(|digest| digest.families.best() == family).collect::<Vec<_>>())
        });
        let summed = |truth: usize, choice: usize| {
            digests().fold(0u32, |sum, digest| sum.saturating_add(digest.confusion[truth][choice]))
        };
        let confusion: [[u32; 3]; 3] = std::array::from_fn(|truth| std::array::from_fn(|choice| summed(truth, choice)));
        let points: Vec<[f64; 2]> =
            Family::ALL.iter().flat_map(|&family| &families[family].length_and_match).copied().collect();
        Self {
            filters: filters.to_vec(),
            datasets: genes.len(),
            pool,
            comparisons: comparisons(&groups),
            groups,
            outliers,
            taxa: often_at_fault(&genes),
            correlation: crate::numeric::correlation(&points),
            accuracy: crate::infer::validation::accuracy(&confusion),
            confusion,
            families,
        }
    }

    /// The whole study's, without a name, and then each group's.
    pub fn pools(&self) -> impl Iterator<Item = (Option<&str>, &Pool)> {
        [(None, &self.pool)].into_iter().chain(self.groups.iter().map(|group| (Some(group.name.as_str()), &group.pool)))
    }

    /// What sets each of those data sets apart, by its name.
    pub fn disagreements(&self) -> BTreeMap<&str, String> {
        let mut findings: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for outlier in &self.outliers {
            findings.entry(&outlier.dataset).or_default().push(&outlier.finding);
        }
        findings.into_iter().map(|(dataset, findings)| (dataset, findings.join("; "))).collect()
    }
}
