//! How a long job reports to its front end, and how it is stopped.

use serde::{Deserialize, Serialize};
use std::ops::ControlFlow;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// What is being done, in words for the user.
    pub stage: String,
    /// The share of the whole job that is finished.
    pub done: f64,
    /// What the job has found so far, and what may still change that.
    pub provisional: Option<String>,
}

impl Progress {
    pub fn new(stage: impl Into<String>, done: f64) -> Self {
        Self { stage: stage.into(), done, provisional: None }
    }

    /// `None` while too little is done to tell.
    pub fn seconds_left(&self, elapsed_seconds: f64) -> Option<f64> {
        (self.done >= 0.02).then(|| elapsed_seconds * (1.0 - self.done) / self.done)
    }
}

/// Called between batches of work. `Break` cancels the job.
pub type Monitor<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the run was cancelled")]
pub struct Cancelled;

/// Counts a job's work, in any unit, against its planned total.
pub struct Tracker<'a> {
    monitor: Monitor<'a>,
    done: f64,
    total: f64,
    /// Goes with every report from now on.
    pub(crate) provisional: Option<String>,
}

impl<'a> Tracker<'a> {
    pub fn new(monitor: Monitor<'a>, total: f64) -> Self {
        Self { monitor, done: 0.0, total, provisional: None }
    }

    /// Adds work that was not planned. The share that is done stays where it is, and then rises more slowly.
    pub(crate) fn extend(&mut self, work: f64) {
        let share = (self.done / self.total).min(0.99);
        self.total = ((self.total - self.done).max(0.0) + work) / (1.0 - share);
        self.done = share * self.total;
    }

    /// Reports that `stage` is under way, then counts `work` that is about to be done.
    pub fn begin(&mut self, stage: &str, work: f64) -> Result<(), Cancelled> {
        let done = (self.done / self.total).min(1.0);
        let progress = Progress { stage: stage.to_owned(), done, provisional: self.provisional.clone() };
        self.done += work;
        if (self.monitor)(progress).is_break() { Err(Cancelled) } else { Ok(()) }
    }
}
