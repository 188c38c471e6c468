//! The most probable model put to use: its tree, and new alignments along it.

use crate::RunError;
use crate::error::{DatasetProblem, Problem, SavedProblem};
use crate::formats::{fasta, newick};
use crate::model::Parameters;
use crate::pipeline::batch::{Batch, Source};
use crate::report::AlignerChoice;
use crate::report::Report;
use crate::tree::Tree;

pub fn tree(report: &Report) -> Result<Tree, Problem> {
    let draft =
        newick::read(report.tree.as_deref().ok_or(SavedProblem::ReportLacksTree)?).map_err(|fault| *fault.problem)?;
    match draft.tip_names().count() {
        tips @ ..3 => Err(DatasetProblem::TooFewSequences(tips).into()),
        _ => Ok(draft.as_written()),
    }
}

/// Alignments like the user's, realigned if the run's simulations were, and their tree for each: a small study.
pub fn alignments(report: &Report, count: usize) -> Result<Vec<(String, String)>, RunError> {
    let tree = tree(report)?;
    let realign = report.settings.aligner == AlignerChoice::Mafft;
    let batch =
        Batch::new(&tree, Source::Sample(report.posterior.clone()), &report.substitution, realign, report.seed)?;
    let pair = |(number, (_, rows)): (usize, (Parameters, Vec<Vec<u8>>))| {
        [
            (format!("simulated-{number:02}.fasta"), fasta::write(report.substitution.alphabet, tree.names(), &rows)),
            (format!("simulated-{number:02}.nwk"), newick::write(&tree) + "\n"),
        ]
    };
    Ok((1..).zip(batch.alignments(0..count)?).flat_map(pair).collect())
}
