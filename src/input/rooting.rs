//! Where the tree's root is. An insertion on one side of it looks like a deletion on the other.

use super::caution::InputCaution;
use super::{Dataset, in_tip_order, names};
use crate::error::DatasetProblem;
use crate::tree::Draft;
use crate::wording::list;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Root {
    Given,
    Midpoint,
    Outgroup,
}

/// The names that the user gave. In a study one list serves every gene, so some may be of no row.
pub(super) struct Outgroup(BTreeSet<String>);

impl Outgroup {
    pub(super) fn find(wanted: &[String], rows: &[String], tips: &[String]) -> Self {
        Self(names::look_up(wanted, rows, tips).map(|found| found.unwrap_or_else(|name| name)).collect())
    }

    /// Follows rows as they take their tips' names.
    pub(super) fn rename(&mut self, pairs: &[(String, String)]) {
        let renamed = |name: &String| pairs.iter().find(|(row, _)| row == name).map_or(name, |(_, tip)| tip).clone();
        self.0 = self.0.iter().map(renamed).collect();
    }
}

impl Dataset {
    pub(super) fn settle_root(&mut self, draft: &Draft, Outgroup(wanted): Outgroup) -> Result<(), DatasetProblem> {
        if wanted.is_empty() {
            self.overview.root = Some(if draft.is_unrooted() { Root::Midpoint } else { Root::Given });
            return Ok(());
        }
        let (present, absent): (Vec<_>, Vec<_>) = wanted.into_iter().partition(|name| self.tree.names().contains(name));
        if present.is_empty() {
            return Err(DatasetProblem::NoOutgroup(list(absent)));
        }
        let rooted = self.tree.rooted_on(|name| present.iter().any(|other| other == name));
        self.tree = rooted.ok_or_else(|| DatasetProblem::OutgroupIsNoClade(list(&present)))?;
        self.alignment = in_tip_order(&self.tree, self.alignment.clone());
        self.overview.root = Some(Root::Outgroup);
        self.overview.outgroup = present;
        self.overview.warn_of(absent, InputCaution::AbsentOutgroup);
        Ok(())
    }
}
