//! Which indels happened where, under the model that a run has fitted.

use super::branch_rates;
use crate::alignment::{Alignment, total_residues};
use crate::ancestry::{Found, Indel, IndelLaw, Model, Reconstruction, Recurrence, Sampler, recurrences};
use crate::error::RunError;
use crate::formats::newick;
use crate::input::Dataset;
use crate::model::Kind;
use crate::pipeline::holes;
use crate::progress::{Monitor, Tracker};
use crate::report::{Ancestry, Effort, Event, EventsChoice, InReference, Report, Settings};
use crate::tree::Tree;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// Beyond this much work for a sweep, the events take longer than the rest of a run, and must be asked for.
const MOST_UNASKED_WORK: f64 = 120_000.0;

pub(super) struct EventSearch<'a> {
    alignment: &'a Alignment,
    tree: Tree,
    has_binary_root: bool,
    /// The nodes that resolve polytomies.
    added: Vec<usize>,
    /// Its row.
    reference: Option<usize>,
}

impl<'a> EventSearch<'a> {
    /// `None` if the settings want no events for data of this size.
    pub(super) fn new(dataset: &'a Dataset, settings: &Settings) -> Result<Option<Self>, RunError> {
        let tree = dataset.tree.resolved();
        let clades: HashSet<_> = dataset.tree.nodes().iter().map(|node| &node.tips).collect();
        let search = Self {
            added: (0..tree.nodes().len()).filter(|&v| !clades.contains(&tree.nodes()[v].tips)).collect(),
            alignment: dataset.as_read(),
            tree,
            has_binary_root: dataset.tree.nodes()[1..].iter().filter(|node| node.parent == 0).count() == 2,
            reference: settings.reference.as_deref().map(|name| dataset.reference_row(name)).transpose()?,
        };
        let is_wanted = match settings.events {
            EventsChoice::Auto => search.reference.is_some() || search.sampler().work() <= MOST_UNASKED_WORK,
            EventsChoice::Always => true,
            EventsChoice::Never => false,
        };
        Ok(is_wanted.then_some(search))
    }

    fn sampler(&self) -> Sampler<'_> {
        Sampler::new(&self.tree, &self.alignment.rows, self.alignment.alphabet)
    }

    pub(super) fn add_to(&self, report: &mut Report, monitor: Monitor) -> Result<(), RunError> {
        let [insertions, deletions] =
            [Kind::Insertion, Kind::Deletion].map(|kind| IndelLaw::new(kind, &report.posterior));
        let model = Model { substitution: &report.substitution, insertions, deletions };
        let factor = if report.settings.effort == Effort::Thorough { 5.0 } else { 1.0 };
        let Reconstruction { mut indels, blocks } =
            self.sampler().run(&model, factor, report.seed, &mut Tracker::new(monitor, 1.0))?;

        let unsound = self.unsound(report);
        indels.retain(|found| !self.is_doubtful(&found.indel, &unsound));
        indels.sort_by_key(|Found { indel, .. }| (indel.columns.start, indel.columns.end, indel.node));
        let residues = total_residues(&self.alignment.rows);
        let substitutions = report.substitution.scale * residues as f64 / self.tree.taxa() as f64;
        let recurrences =
            recurrences(&indels.iter().map(|found| &found.indel).collect::<Vec<_>>(), &self.tree, substitutions);
        let events: Vec<Event> =
            indels.iter().zip(recurrences).map(|(found, again)| self.event(found, again)).collect();
        let mut branches = branch_rates::test(&self.tree, &events, substitutions, self.has_binary_root);
        branches.retain(|branch| !self.added.contains(&branch.node));
        report.ancestry = Some(Ancestry {
            tree: newick::write(&self.tree),
            reference: self.reference.map(|row| self.alignment.names[row].clone()),
            branches,
            blocks,
        });
        report.events = Some(events);
        Ok(())
    }

    /// For each row, the columns that were set aside or are unknown.
    fn unsound(&self, report: &Report) -> Vec<Vec<Range<usize>>> {
        let Alignment { names, rows, numbering, .. } = self.alignment;
        let row_of: HashMap<&String, usize> = names.iter().zip(0..).collect();
        let mut unsound = vec![Vec::new(); rows.len()];
        for stretch in &report.set_aside {
            unsound[row_of[&stretch.taxon]].push(numbering.columns_at(stretch.columns));
        }
        // A run of unknown residues has no true length, and the difference shows as a gap in it or beside it.
        for (row, columns) in holes::long_runs(rows) {
            unsound[row].push(columns.start.saturating_sub(1)..columns.end + 1);
        }
        unsound
    }

    /// A sequence may start or stop elsewhere without any indel. And an indel shows only as a difference between the two
    /// sides of its branch, so it needs a sound row on each.
    fn is_doubtful(&self, indel: &Indel, unsound: &[Vec<Range<usize>>]) -> bool {
        let touches = |stretch: &Range<usize>| stretch.start < indel.columns.end && indel.columns.start < stretch.end;
        let is_unsound = |tip: u32| unsound[tip as usize].iter().any(touches);
        let below = &self.tree.nodes()[indel.node].tips;
        let mut others = (0..below.start).chain(below.end..self.tree.taxa() as u32);
        indel.is_at_an_end || below.clone().all(is_unsound) || others.all(is_unsound)
    }

    fn event(
        &self,
        Found { indel, realigned, support }: &Found,
        Recurrence { others, is_parted }: Recurrence,
    ) -> Event {
        let node = &self.tree.nodes()[indel.node];
        let in_reference = |row: usize| {
            // What the user's aligner put in these columns is no part of the event, if the reference lacks it.
            let lacks_it = (indel.kind == Kind::Deletion) == node.tips.contains(&(row as u32));
            let end = if lacks_it { indel.columns.start } else { indel.columns.end };
            InReference::new(indel.kind, &self.alignment.rows[row], &(indel.columns.start..end))
        };
        Event {
            kind: indel.kind,
            length: indel.length,
            taxa: self.tree.names()[node.tips.start as usize..node.tips.end as usize].to_vec(),
            columns: self.alignment.numbering.in_file(&indel.columns),
            support: (1_000.0 * support * is_parted).round() / 1_000.0,
            node: indel.node,
            realigned: [realigned.start + 1, realigned.end],
            at_root: self.has_binary_root && node.parent == 0,
            in_polytomy: self.added.contains(&indel.node),
            recurs: others,
            reference: self.reference.and_then(in_reference),
        }
    }
}
