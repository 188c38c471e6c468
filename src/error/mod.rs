//! What can go wrong, as data. Each message says what to do about it.

mod alignment;
mod dataset;
mod deletions;
mod file;
mod gaps;
mod groups;
mod run;
mod runaway;
mod saved;
mod tree;
mod value;

pub(crate) use alignment::AlignmentProblem;
pub(crate) use dataset::DatasetProblem;
pub(crate) use deletions::DeletionsProblem;
pub(crate) use file::FileProblem;
pub(crate) use gaps::GapsProblem;
pub(crate) use groups::GroupsProblem;
pub use run::RunError;
pub(crate) use runaway::{MOST_GROWTH, MOST_REDRAWS, Runaway};
pub(crate) use saved::SavedProblem;
pub(crate) use tree::TreeProblem;
pub(crate) use value::ValueProblem;

use std::fmt;

/// What is wrong with an input, by the reader or tool that found it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Problem {
    #[error(transparent)]
    File(#[from] FileProblem),
    #[error(transparent)]
    Alignment(#[from] AlignmentProblem),
    #[error(transparent)]
    Tree(#[from] TreeProblem),
    #[error(transparent)]
    Dataset(#[from] DatasetProblem),
    #[error(transparent)]
    Value(#[from] ValueProblem),
    #[error(transparent)]
    Saved(#[from] SavedProblem),
    #[error(transparent)]
    Groups(#[from] GroupsProblem),
    #[error(transparent)]
    Gaps(#[from] GapsProblem),
    #[error(transparent)]
    Deletions(#[from] DeletionsProblem),
}

/// Gives a problem of any kind its line.
pub(crate) trait AtLine: Into<Problem> {
    fn at(self, line: usize) -> Fault {
        Fault { line: Some(line), problem: Box::new(self.into()) }
    }
}

impl<P: Into<Problem>> AtLine for P {}

/// A problem, and its line where it has one.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub line: Option<usize>,
    pub problem: Box<Problem>,
}

impl<P: Into<Problem>> From<P> for Fault {
    fn from(problem: P) -> Self {
        Self { line: None, problem: Box::new(problem.into()) }
    }
}

/// A fault in a named file.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct InputError {
    pub file: String,
    pub fault: Fault,
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.fault.line {
            Some(line) => write!(f, "{}, line {line}: {}.", self.file, self.fault.problem),
            None => write!(f, "{}: {}.", self.file, self.fault.problem),
        }
    }
}
