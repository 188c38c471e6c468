//! A report's events together with their tree: as tables, in words, and filtered.

use super::{Ancestry, Branch, Event, Report, SURE};
use crate::formats::newick;
use crate::formats::table::{Cell, Table};
use crate::input::Root;
use crate::model::Kind;
use crate::row;
use crate::tree::Tree;
use crate::wording::{column_span, count, counted, list, significant};

pub struct History<'a> {
    report: &'a Report,
    pub events: &'a [Event],
    pub ancestry: &'a Ancestry,
    pub tree: Tree,
}

/// Which events to list. The default lets all pass.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EventFilter {
    pub least_support: f64,
    pub kind: Option<Kind>,
    pub shortest: Option<usize>,
    pub longest: Option<usize>,
    /// Those on this node's branch and below it.
    pub clade: usize,
}

impl Report {
    /// `None` if it has no events, or if they do not suit their tree, as in a file that was edited.
    pub fn history(&self) -> Option<History<'_>> {
        let (events, ancestry) = self.events.as_ref().zip(self.ancestry.as_ref())?;
        let tree = newick::read(&ancestry.tree).ok().filter(|draft| draft.tip_names().count() >= 3)?.as_written();
        let nodes = events.iter().map(|event| event.node).chain(ancestry.branches.iter().map(|branch| branch.node));
        (nodes.max() < Some(tree.nodes().len())).then_some(History { report: self, events, ancestry, tree })
    }
}

impl Event {
    fn notes(&self) -> Vec<String> {
        let at_root = self.at_root.then(|| "or its opposite, across the root".to_owned());
        let recurs = (self.recurs > 0).then(|| format!("seen {} times", count(self.recurs + 1)));
        let in_polytomy = self.in_polytomy.then(|| "on a branch that your tree lacks".to_owned());
        at_root.into_iter().chain(in_polytomy).chain(recurs).collect()
    }
}

impl History<'_> {
    /// A tip's own name, or the node's number.
    pub fn node_name(&self, v: usize) -> String {
        let node = &self.tree.nodes()[v];
        if node.is_tip() { self.tree.names()[node.tips.start as usize].clone() } else { format!("node{v}") }
    }

    /// An inner node is the last common ancestor of its first and last tips.
    pub fn clade_label(&self, v: usize) -> String {
        let tips = &self.tree.nodes()[v].tips;
        let [first, last] = [tips.start, tips.end - 1].map(|tip| &self.tree.names()[tip as usize]);
        match tips.len() {
            1 => first.clone(),
            2 => format!("{first} and {last}"),
            taxa => format!("{first} to {last} ({} taxa)", count(taxa)),
        }
    }

    /// The indices of the events that pass.
    pub fn filtered(&self, filter: &EventFilter) -> Vec<usize> {
        let clade = &self.tree.nodes()[filter.clade].tips;
        let passes = |event: &Event| {
            let tips = &self.tree.nodes()[event.node].tips;
            event.support >= filter.least_support
                && filter.kind.is_none_or(|kind| kind == event.kind)
                && (filter.shortest.unwrap_or(0)..=filter.longest.unwrap_or(usize::MAX)).contains(&event.length)
                && clade.start <= tips.start
                && tips.end <= clade.end
        };
        (0..self.events.len()).filter(|&index| passes(&self.events[index])).collect()
    }

    /// The indices of so many events, from left to right: the sure ones that most taxa share, and then the likeliest.
    pub fn foremost(&self, most: usize) -> Vec<usize> {
        let rank = |index: usize| match &self.events[index] {
            event if event.support >= SURE => event.taxa.len() as f64 + event.support,
            event => event.support,
        };
        let mut indices: Vec<usize> = (0..self.events.len()).collect();
        indices.sort_by(|&a, &b| rank(b).total_cmp(&rank(a)));
        indices.truncate(most);
        indices.sort_unstable();
        indices
    }

    /// Of the events with these indices, to be read.
    pub fn table(&self, indices: impl IntoIterator<Item = usize>) -> Table {
        let has_reference = self.ancestry.reference.is_some();
        let cells = |index: usize| {
            let event @ &Event { kind, length, columns: [from, to], support, node, .. } = &self.events[index];
            let mut cells = row![(index + 1) as f64];
            cells.extend(has_reference.then(|| event.reference.as_ref().map_or("", |place| &place.label).into()));
            cells.extend(row![kind.name(), length as f64, support, from as f64, to as f64, self.clade_label(node)]);
            cells.push(event.notes().join("; ").into());
            cells
        };
        let mut header = vec!["event", "in_reference", "kind", "length", "support", "from", "to", "branch", "note"];
        header.retain(|&name| has_reference || name != "in_reference");
        Table::new(&header, indices.into_iter().map(cells))
    }

    /// Of all events, with each one's node and taxa.
    pub(crate) fn full_table(&self) -> Table {
        let mut table = self.table(0..self.events.len());
        table.header.extend(["node", "taxa"]);
        for (cells, event) in table.rows.iter_mut().zip(self.events) {
            cells.extend([self.node_name(event.node), event.taxa.join(",")].map(Cell::from));
        }
        table
    }

    fn branch_label(&self, branch: &Branch) -> String {
        if branch.with_its_sister { "the root's two branches".into() } else { self.clade_label(branch.node) }
    }

    /// The most unlikely first.
    pub fn branch_table(&self) -> Table {
        let mut branches: Vec<&Branch> = self.ancestry.branches.iter().collect();
        let excess = |branch: &Branch| branch.observed as f64 - branch.expected;
        branches.sort_by(|a, b| a.p_value.total_cmp(&b.p_value).then(excess(b).total_cmp(&excess(a))));
        let cells = |branch @ &Branch { node, observed, expected, p_value, .. }: &Branch| {
            row![self.branch_label(branch), observed as f64, expected, p_value, self.node_name(node)]
        };
        Table::new(&["branch", "observed", "expected", "p_value", "node"], branches.into_iter().map(cells))
    }

    /// Such as "Event 4, Δ69-70: a deletion of 2 in a and b, columns 70 to 71, support 0.97".
    pub fn describe(&self, index: usize) -> String {
        let Event { kind, length, columns, support, node, reference, .. } = &self.events[index];
        format!(
            "Event {}{}: {} {} of {} in {}, {}, support {}{}",
            index + 1,
            reference.as_ref().map_or(String::new(), |place| format!(", {}", place.label)),
            if *kind == Kind::Insertion { "an" } else { "a" },
            kind.name(),
            count(length),
            self.clade_label(*node),
            column_span(*columns),
            significant(*support, 2),
            self.events[index].notes().iter().map(|note| format!("; {note}")).collect::<String>()
        )
    }

    pub fn paragraph(&self) -> String {
        let [insertions, deletions] = [Kind::Insertion, Kind::Deletion]
            .map(|kind| counted(self.events.iter().filter(|event| event.kind == kind).count(), kind.name()));
        let mut sentences = vec![match self.events.iter().filter(|event| event.support >= SURE).count() {
            _ if self.events.is_empty() => "No indel was found, apart from the ends and what was set aside.".into(),
            sure => format!(
                "The likeliest history has {insertions} and {deletions}, apart from the ends and what was set aside. {} a \
                 support of {SURE} or more.",
                match sure {
                    0 => "None has".into(),
                    1 => "One has".into(),
                    _ => format!("{} have", count(sure)),
                }
            ),
        }];
        sentences.extend(
            [self.root_sentence(), self.recurrence_sentence(), self.branch_sentence(), self.units_sentence()]
                .into_iter()
                .flatten(),
        );
        if self.report.input.trimmed {
            sentences
                .push("The alignment was trimmed, so insertions are missing and the supports are too high.".into());
        }
        sentences.join(" ")
    }

    fn root_sentence(&self) -> Option<String> {
        let at_root = self.events.iter().filter(|event| event.at_root).count();
        let (branches, remedy) = match self.report.input.root {
            Some(Root::Outgroup) => ("between the outgroup and the rest", "The outgroup settles all others."),
            _ => ("at the root", "An outgroup would settle that."),
        };
        (at_root > 0).then(|| {
            format!(
                "For the {} {branches}, an insertion on one side cannot be told from a deletion on the other. {remedy}",
                counted(at_root, "event")
            )
        })
    }

    fn recurrence_sentence(&self) -> Option<String> {
        let recurring = self.events.iter().filter(|event| event.recurs > 0).count();
        (recurring > 0).then(|| {
            format!(
                "{} events share their columns with one on another branch: either those are hot spots, or the tree is \
                 wrong there.",
                count(recurring)
            )
        })
    }

    fn branch_sentence(&self) -> Option<String> {
        let named = |branch: &Branch| {
            let Branch { observed, expected, .. } = branch;
            format!("{} ({observed} against {})", self.branch_label(branch), significant(*expected, 2))
        };
        let branches: Vec<_> = self.ancestry.branches.iter().filter(|branch| branch.stands_out()).map(named).collect();
        (!self.events.is_empty()).then(|| match branches.len() {
            0 => "No branch has more events than one rate would explain.".into(),
            _ => format!("These have more events than one rate would explain: {}.", list(branches)),
        })
    }

    fn units_sentence(&self) -> Option<String> {
        match (&self.ancestry.reference, self.report.input.translated && !self.report.input.bare) {
            (Some(name), true) => {
                Some(format!("Lengths and the numbers in {name} count amino acids, and columns bases."))
            }
            (Some(name), false) => Some(format!("Residues are numbered as in {name}.")),
            (None, true) => Some("Lengths count amino acids, and columns bases.".into()),
            (None, false) => None,
        }
    }
}
