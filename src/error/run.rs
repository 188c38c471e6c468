//! Why a run of any of the tools gave no result.

use super::Runaway;
use super::{InputError, Problem};
use crate::progress::Cancelled;
use crate::wording::capitalised;

#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error(transparent)]
    Runaway(#[from] Runaway),
    #[error(transparent)]
    File(#[from] InputError),
    /// A problem that belongs to no one file.
    #[error("{}.", capitalised(&.0.to_string()))]
    Input(Problem),
    #[error("The output could not be written: {0}")]
    Output(std::io::Error),
}

// Derived conversions would make these the error's source too, and they would be printed twice.
impl<P: Into<Problem>> From<P> for RunError {
    fn from(problem: P) -> Self {
        Self::Input(problem.into())
    }
}

impl From<std::io::Error> for RunError {
    fn from(error: std::io::Error) -> Self {
        Self::Output(error)
    }
}
