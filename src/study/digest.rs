//! What a study keeps of each report. It is a twentieth of the whole, so that ten thousand fit in memory.

use crate::formats::newick;
use crate::input::Overview;
use crate::model::shape_grid::{PUBLISHED, ShapeGrids};
use crate::model::{ByFamily, ByMeasure, Family, Measure, Prior, Substitution};
use crate::report::{DeletionBias, IN_RANGE, Interval, Moments, Report, SetAside, Settings, Verdict};
use crate::summary::statistics::{COUNT, MEAN_UNIQUE_GAP_LENGTH};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, PartialEq)]
pub struct Digest {
    pub version: String,
    pub settings: Settings,
    pub input: Overview,
    pub verdict: Verdict,
    pub families: ByFamily<f64>,
    pub rim: f64,
    pub root_length: Interval,
    pub insertion_rate: Interval,
    pub deletion_rate: Interval,
    pub mean_insertion_length: Interval,
    pub mean_deletion_length: Interval,
    /// The medians for insertions and for deletions.
    pub shapes: [f64; 2],
    pub deletion_bias: Option<DeletionBias>,
    pub accuracy: f64,
    pub confusion: [[u32; 3]; 3],
    pub adequacy_match: f64,
    pub cautions: Vec<String>,
    pub(super) fits: bool,
    pub(super) in_range: [bool; COUNT],
    pub(super) mean_gap_length: f64,
    pub(super) prior: Prior,
    /// A report from before release 0.4.0 has only those that its best model's sample shows.
    pub(super) moments: ByFamily<ByMeasure<Option<Moments>>>,
    /// Unique gaps by class of length, and the number that each family's fit expects.
    pub(super) gaps: Vec<u32>,
    pub(super) expected_gaps: Option<ByFamily<Vec<f64>>>,
    pub(super) stretches_aside: usize,
    pub(super) rows: Rows,
    /// As it was simulated, in Newick.
    pub(crate) tree: Option<String>,
    pub(crate) substitution: Substitution,
}

/// The names of a gene's sequences.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Rows {
    /// One on each line, which takes a third of the memory of a list.
    pub all: Box<str>,
    pub set_aside: BTreeSet<String>,
    pub suspect: BTreeSet<String>,
    /// The suspects, and the fifth of the rows that had most columns set aside. In real genes most rows have some.
    pub worst: BTreeSet<String>,
}

impl Rows {
    fn new(report: &Report) -> Self {
        let tree = report.tree.as_deref().and_then(|text| newick::read(text).ok());
        let tips: Vec<&str> = tree.iter().flat_map(|tree| tree.tip_names()).collect();
        let mut columns: BTreeMap<&String, usize> = BTreeMap::new();
        for SetAside { taxon, columns: [first, last], .. } in &report.set_aside {
            let sum = columns.entry(taxon).or_default();
            *sum = sum.saturating_add(last.abs_diff(*first)).saturating_add(1);
        }
        let mut extents: Vec<usize> = columns.values().copied().collect();
        extents.sort_by(|a, b| b.cmp(a));
        let least = extents.get(tips.len().saturating_sub(1) / 5).copied().unwrap_or(0);
        let suspect: BTreeSet<String> = report.suspects.iter().map(|suspect| suspect.taxon.clone()).collect();
        let longest = columns.iter().filter(|&(_, &extent)| extent >= least).map(|(&taxon, _)| taxon);
        Self {
            all: tips.join("\n").into(),
            set_aside: columns.keys().copied().cloned().collect(),
            worst: longest.chain(&suspect).cloned().collect(),
            suspect,
        }
    }
}

impl Digest {
    pub fn new(report: &Report) -> Self {
        let estimates = &report.parameters;
        Self {
            version: report.version.clone(),
            settings: report.settings.clone(),
            input: Overview { warnings: Vec::new(), ..report.input.clone() },
            verdict: report.verdict,
            families: report.families,
            rim: report.variants.rim,
            root_length: estimates.root_length.interval(),
            insertion_rate: estimates.insertion_rate.interval(),
            deletion_rate: estimates.deletion_rate.interval(),
            mean_insertion_length: estimates.mean_insertion_length.interval(),
            mean_deletion_length: estimates.mean_deletion_length.interval(),
            shapes: [estimates.insertion_shape.median, estimates.deletion_shape.median],
            deletion_bias: report.deletion_bias,
            accuracy: report.validation.accuracy,
            confusion: report.validation.confusion,
            adequacy_match: report.adequacy.matched,
            cautions: report.cautions(),
            fits: report.adequacy.fits,
            in_range: std::array::from_fn(|k| IN_RANGE.contains(&report.adequacy.p_values[k])),
            mean_gap_length: report.statistics[MEAN_UNIQUE_GAP_LENGTH],
            prior: report.prior,
            moments: ByFamily::from_fn(|family| moments(report, family)),
            gaps: report.gap_lengths.observed.clone(),
            expected_gaps: report.gap_lengths.expected.clone(),
            stretches_aside: report.set_aside.len(),
            rows: Rows::new(report),
            tree: report.tree.clone(),
            substitution: report.substitution.clone(),
        }
    }
}

/// Where the best model is all that a report keeps, it cannot serve a measure that needs RIM: RIM is the best model
/// only in the genes whose insertions and deletions happened to differ most.
fn moments(report: &Report, family: Family) -> ByMeasure<Option<Moments>> {
    if let Some(moments) = &report.log_moments {
        return ByMeasure::from_fn(|measure| Some(moments[family][measure]));
    }
    if family != report.model.family || report.posterior.len() < 2 {
        return ByMeasure::default();
    }
    let is_published = report.prior.shapes == ByFamily::from_fn(Family::shape_prior);
    let own = (!is_published).then(|| ShapeGrids::new(&report.prior.shapes));
    let grids = own.as_ref().unwrap_or(&PUBLISHED);
    ByMeasure::from_fn(|measure: Measure| {
        (!measure.needs_rim()).then(|| Moments::of(measure, &report.posterior, grids))
    })
}
