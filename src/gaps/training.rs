//! From families of sequences to a model.

use super::families::{Aligned, AlignedPair, Truth, align_all};
use super::model::{CALIBRATION_NEEDS, FEWEST_FAMILIES, FORMAT, GapModel, INPUTS, PValues, inputs};
use super::{Choices, Scoring};
use crate::RunError;
use crate::error::Problem;
use crate::formats::File;
use crate::formats::table::Table;
use crate::infer::logistic::{Case, Logistic};
use crate::progress::Monitor;
use crate::row;
use crate::wording::counted;
use std::collections::HashSet;

/// With fewer gaps, and fewer wrong or right positions, the reliability is not fitted.
const FEWEST_GAPS: usize = 200;
const FEWEST_POSITIONS: usize = 100;

/// A gap that a reference has labelled.
pub(super) struct Labelled {
    pub family: usize,
    pub length: usize,
    pub truth: Truth,
    pub posterior: f64,
    pub p_values: PValues,
    pub inputs: Vec<f64>,
}

/// `origin` says in words what the families are.
pub fn train(files: &[File], choices: Choices, origin: Option<&str>, monitor: Monitor) -> Result<GapModel, RunError> {
    let Aligned { scoring, pairs, fingerprints } = align_all(files, choices, false, monitor)?;
    let mut model = count_chains(scoring, &pairs)?;
    let size = format!("{} in {}", counted(pairs.len(), "pair"), counted(files.len(), "family"));
    model.origin = origin.map_or(size.clone(), |origin| format!("{size}: {origin}"));
    let gaps = labelled(&model, &pairs);
    if gaps.iter().map(|gap| &fingerprints[gap.family]).collect::<HashSet<_>>().len() >= FEWEST_FAMILIES {
        model.reliability = fit(&gaps.iter().collect::<Vec<_>>(), INPUTS).and_then(|weights| weights.try_into().ok());
    }
    model.families = fingerprints;
    Ok(model)
}

/// References play no part.
pub(super) fn count_chains(scoring: Scoring, pairs: &[AlignedPair]) -> Result<GapModel, Problem> {
    let mut model = GapModel {
        format: FORMAT,
        origin: String::new(),
        scoring,
        bins: Default::default(),
        reliability: None,
        families: Vec::new(),
    };
    for core in pairs.iter().filter_map(|pair| pair.core.as_ref()) {
        let bin = &mut model.bins[core.bin()];
        bin.alignments += 1;
        bin.transitions.iter_mut().zip(core.transitions).for_each(|(sum, more)| *sum += more);
    }
    model.check()?;
    Ok(model)
}

pub(super) fn labelled(model: &GapModel, pairs: &[AlignedPair]) -> Vec<Labelled> {
    let mut gaps = Vec::new();
    for pair in pairs {
        let (Some(core), Some(truths)) = (&pair.core, &pair.truths) else { continue };
        for ((gap, &truth), p_values) in core.gaps.iter().zip(truths).zip(model.significance(core)) {
            gaps.push(Labelled {
                family: pair.family,
                length: gap.columns.len(),
                truth,
                posterior: gap.posterior,
                p_values,
                inputs: inputs(gap, p_values.sig1),
            });
        }
    }
    gaps
}

/// A logistic regression of the surplus label on the first so many inputs, in which every position counts once.
pub(super) fn fit(gaps: &[&Labelled], inputs: usize) -> Option<Vec<f64>> {
    // The positions of a gap, and the gaps of a family, are far from independent, so the ridge must be firm.
    const RIDGE: f64 = 30.0;
    let all: usize = gaps.iter().map(|gap| gap.length).sum();
    let right: usize = gaps.iter().map(|gap| gap.truth.surplus).sum();
    if gaps.len() < FEWEST_GAPS || right.min(all - right) < FEWEST_POSITIONS {
        return None;
    }
    let case = |gap: &&Labelled| {
        let share = gap.truth.surplus as f64 / gap.length as f64;
        Case {
            inputs: gap.inputs[..inputs].to_vec(),
            offset: [0.0; 2],
            target: [share, 1.0 - share],
            weight: gap.length as f64,
        }
    };
    let cases: Vec<Case<2>> = gaps.iter().map(case).collect();
    Some(Logistic::fit(&cases.iter().collect::<Vec<_>>(), inputs, RIDGE).log_odds_weights())
}

impl GapModel {
    pub fn sentence(&self) -> String {
        let reliability = match self.calibration() {
            Some(_) => "Reliability was calibrated on the families' own alignments.".into(),
            None => format!("Reliability was not calibrated: that needs {CALIBRATION_NEEDS}."),
        };
        format!("A model for {}, trained on {}. {reliability}", self.scoring, self.origin)
    }

    pub fn table(&self) -> Table {
        let rows = self.bins.iter().enumerate().filter(|(_, bin)| bin.alignments > 0).map(|(index, bin)| {
            let used = self.serving_bin(index);
            let chain = self.chain(index);
            let label = |bin: usize| format!("{}-{}%", 10 * bin, 10 * bin + 10);
            [row![label(index), bin.alignments as f64, label(used)], chain.0.map(Into::into).into()].concat()
        });
        Table::new(&["similarity", "alignments", "chain_of", "q1", "q2", "q3", "q4", "q5", "q6"], rows)
    }
}
