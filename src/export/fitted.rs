//! The most probable model put to use: its tree, and new alignments along it.

use super::simulated::SimulatedStudy;
use crate::RunError;
use crate::error::{DatasetProblem, InputError, Problem, SavedProblem};
use crate::formats::{self, File, newick};
use crate::input::read_tree;
use crate::pipeline::batch::{Batch, Source};
use crate::report::AlignerChoice;
use crate::report::Report;
use crate::tree::{Draft, Tree};
use std::collections::HashSet;

/// Two trees are in the same units if their lengths agree to this share, which allows for rounding in a file.
const SAME_LENGTH: f64 = 0.01;

fn draft(report: &Report) -> Result<Draft, Problem> {
    newick::read(report.tree.as_deref().ok_or(SavedProblem::ReportLacksTree)?).map_err(|fault| *fault.problem)
}

/// As it was simulated.
pub fn tree(report: &Report) -> Result<Tree, Problem> {
    let draft = draft(report)?;
    match draft.tip_names().count() {
        tips @ ..3 => Err(DatasetProblem::TooFewSequences(tips).into()),
        _ => Ok(draft.as_written()),
    }
}

/// A tree to simulate a report's model along, in the file's own units.
pub fn given_tree(report: &Report, file: &File) -> Result<Tree, InputError> {
    let rooted = read_tree(file)?;
    // The report's tree is rooted already, even where its root has three branches.
    let as_written = file.read(formats::read_tree)?.as_written();
    Ok(if tree(report).is_ok_and(|own| own == as_written) { as_written } else { rooted })
}

/// What a tree's branch lengths must be multiplied by, to be in the units of the report's rates.
///
/// Where the run scaled its tree, that is 1 for the report's tree and `tree_scale` for the one that the run was
/// given. No file states its units, so any other tree is refused.
pub fn scale_for(report: &Report, file: &File) -> Result<f64, InputError> {
    let scale = report.input.tree_scale;
    if scale == 1.0 {
        return Ok(1.0);
    }
    let unknown = || file.blame(SavedProblem::UnknownTreeUnits(scale));
    let ratio = length_ratio(report, &read_tree(file)?, &file.read(formats::read_tree)?).ok_or_else(unknown)?;
    let misfit = |factor: f64| (ratio / factor - 1.0).abs();
    let nearer = if misfit(1.0) <= misfit(scale) { 1.0 } else { scale };
    if misfit(nearer) <= SAME_LENGTH { Ok(nearer) } else { Err(unknown()) }
}

/// The length of the report's tree over that of the given one, among the tips that they share.
fn length_ratio(report: &Report, whole: &Tree, given: &Draft) -> Option<f64> {
    let Ok(own) = draft(report) else { return Some(report.input.scaled_tree_length() / whole.length()) };
    let own_tips: HashSet<&str> = own.tip_names().collect();
    let shared: HashSet<&str> = given.tip_names().filter(|name| own_tips.contains(name)).collect();
    let length = |draft: &Draft| draft.finish(|name| shared.contains(name)).length();
    (shared.len() >= 2).then(|| length(&own) / length(given))
}

/// Alignments like the user's, realigned if the run's simulations were, and their tree for each: a small study.
pub fn alignments(report: &Report, count: usize) -> Result<Vec<(String, String)>, RunError> {
    let tree = tree(report)?;
    let realign = report.settings.aligner == AlignerChoice::Mafft;
    let batch =
        Batch::new(&tree, Source::Sample(report.posterior.clone()), &report.substitution, realign, report.seed)?;
    let mut study = SimulatedStudy::new(&tree, report.substitution.alphabet, count);
    let mut files: Vec<_> =
        batch.alignments(0..count)?.iter().flat_map(|(truth, rows)| study.add(truth, rows)).collect();
    files.push(study.truth());
    Ok(files)
}
