//! One data set of a study: its files, the settings that it takes, and what became of it.

use super::{Digest, Pair};
use crate::alignment_view::AlignmentView;
use crate::input::{checksum, look_up_in};
use crate::report::{Report, Settings};
use crate::run::{Inputs, Saved};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub name: String,
    /// Absent where only the outcome is at hand: for a report made elsewhere, or a stored study.
    pub pair: Option<Rc<Pair>>,
    /// Absent until the data set has been run.
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Report(Rc<Finished>),
    Error(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finished {
    pub digest: Digest,
    pub whole: Whole,
    /// That of a saved run.
    pub view: Option<Rc<AlignmentView>>,
}

/// Where the whole report is.
#[derive(Clone, Debug, PartialEq)]
pub enum Whole {
    Kept(Rc<Report>),
    /// At a path that the front end can read again.
    Filed(std::path::PathBuf),
}

impl From<Report> for Finished {
    fn from(report: Report) -> Self {
        Self { digest: Digest::new(&report), whole: Whole::Kept(Rc::new(report)), view: None }
    }
}

impl From<Saved> for Finished {
    fn from(Saved { report, view, .. }: Saved) -> Self {
        Self { view: view.map(Rc::new), ..report.into() }
    }
}

impl Finished {
    /// Of a report that is kept at this path.
    pub fn filed(digest: Digest, path: std::path::PathBuf) -> Self {
        Self { digest, whole: Whole::Filed(path), view: None }
    }

    /// If it is in memory.
    pub fn report(&self) -> Option<&Rc<Report>> {
        match &self.whole {
            Whole::Kept(report) => Some(report),
            Whole::Filed(_) => None,
        }
    }
}

impl<F: Into<Finished>, E: std::fmt::Display> From<Result<F, E>> for Outcome {
    fn from(result: Result<F, E>) -> Self {
        result.map_or_else(|error| Self::Error(error.to_string()), |finished| Self::Report(Rc::new(finished.into())))
    }
}

impl Entry {
    pub fn finished(&self) -> Option<&Rc<Finished>> {
        match &self.outcome {
            Some(Outcome::Report(finished)) => Some(finished),
            Some(Outcome::Error(_)) | None => None,
        }
    }

    pub fn digest(&self) -> Option<&Digest> {
        self.finished().map(|finished| &finished.digest)
    }

    pub fn error(&self) -> Option<&str> {
        match &self.outcome {
            Some(Outcome::Error(error)) => Some(error),
            Some(Outcome::Report(_)) | None => None,
        }
    }
}

impl Pair {
    pub fn inputs(&self) -> Inputs {
        Inputs { alignment: self.alignment.clone(), tree: self.tree.clone() }
    }

    /// As a report of these files has it.
    pub fn checksum(&self) -> String {
        checksum(&self.alignment, self.tree.as_ref())
    }

    /// Each of these names as the files have it, or else as it was given.
    pub(super) fn look_up(&self, names: &[String]) -> Vec<Result<String, String>> {
        look_up_in(names, &self.alignment, self.tree.as_ref())
    }

    /// A study's settings, as this data set is run with them. It need not have the sequences that they name.
    pub fn settings(&self, of_study: &Settings) -> Settings {
        let present = |names: &[String]| self.look_up(names).into_iter().flatten();
        let exclude: Vec<String> = present(&of_study.exclude).chain(self.tipless_rows.clone()).collect();
        Settings {
            outgroup: present(&of_study.outgroup).filter(|name| !exclude.contains(name)).collect(),
            exclude,
            build_tree: self.tree.is_none(),
            scale_tree: of_study.scale_tree || self.has_species_tree,
            ..of_study.clone()
        }
    }

    /// Whether the report was made from these very files with these settings, by this release. Their names count too,
    /// since its methods text gives them.
    pub(super) fn is_answered_by(&self, Digest { version, settings, input, .. }: &Digest, own: &Settings) -> bool {
        let is_named_alike = input.alignment_file == self.alignment.name
            && input.tree_file.as_ref() == self.tree.as_ref().map(|tree| &tree.name);
        version == crate::VERSION && settings == own && is_named_alike && input.checksum == self.checksum()
    }
}
