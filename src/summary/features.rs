//! All that inference sees of an alignment. Nothing here knows which model, if any, made it.
//!
//! The network was trained on exactly these features: after a change, train it again.

use super::crowding::Spread;
use super::event_features::{self, Surroundings};
use super::flanks::{Flanks, Support};
use super::history::ApparentEvent;
use super::lengths::{GAP_CLASSES, Lengths};
use super::profile::ColumnProfile;
use super::{Summary, statistics};
use crate::alphabet::Alphabet;
use crate::model::shape_grid::PUBLISHED;
use crate::model::{Family, Kind};
use crate::numeric::{mean, square};
use crate::tree::Tree;
use std::fmt::Arguments;

const EVENT_CLASSES: [u32; 14] = [1, 2, 3, 4, 5, 7, 9, 12, 16, 21, 28, 40, 60, 100];

/// The first features are the plain baseline's: the 27 statistics, the gap classes, and the mean and deviation of
/// the unique gaps' log lengths.
pub const BASELINE: usize = statistics::COUNT + GAP_CLASSES.len() + 2;
pub const COUNT: usize = 185;

#[derive(Clone, Debug, Default)]
pub struct Features {
    /// [`COUNT`] of the whole alignment, each passed through asinh.
    pub whole: Vec<f32>,
    pub events: Vec<[f32; event_features::COUNT]>,
    /// Where they are asked for: the names of `whole`, then those of an event. They come from the very code that
    /// computes the values, so the two cannot drift apart.
    pub(crate) names: Option<Vec<String>>,
}

/// An alignment without its ragged ends and unrelated stretches, and what was done to it.
pub(crate) struct Evidence<'a> {
    pub tree: &'a Tree,
    pub alphabet: Alphabet,
    /// In the order of the tree's tips.
    pub rows: &'a [Vec<u8>],
    pub profile: &'a [ColumnProfile],
    pub events: &'a [ApparentEvent],
    pub spread: &'a Spread,
    pub summary: &'a Summary,
    pub treatment: &'a [(&'static str, f64)],
}

impl Features {
    fn add(&mut self, name: Arguments, value: f64) {
        self.whole.push(libm::asinhf(value as f32));
        if let Some(names) = &mut self.names {
            names.push(name.to_string());
        }
    }

    pub(crate) fn describe(&mut self, evidence: &Evidence) {
        for ((name, _), &value) in statistics::NAMES.iter().zip(evidence.summary.statistics.iter()) {
            self.add(format_args!("{name}"), value);
        }
        self.describe_lengths("unique gaps", &evidence.summary.unique_gaps);
        let flanks = Flanks::new(evidence.tree, evidence.rows);
        let supports: Vec<Support> = evidence.events.iter().map(|event| flanks.support(event)).collect();
        self.describe_groups(evidence.events, &supports);
        self.describe_context(evidence, &flanks.identities);

        let is_protein = evidence.alphabet == Alphabet::Protein;
        let surroundings = Surroundings::new(evidence.tree, evidence.events, evidence.profile, is_protein);
        self.events.reserve_exact(supports.len());
        for (index, support) in supports.iter().enumerate() {
            let described = surroundings.describe(index, support);
            self.events.push(described.map(|(_, value)| value));
            if let Some(names) = self.names.as_mut().filter(|_| index == 0) {
                names.extend(described.map(|(name, _)| format!("event: {name}")));
            }
        }
    }

    fn describe_lengths<const CLASSES: usize>(&mut self, group: &str, lengths: &Lengths<CLASSES>) {
        for (start, count) in lengths.starts.iter().zip(lengths.classes) {
            self.add(format_args!("{group}: from length {start}"), count.into());
        }
        self.add(format_args!("{group}: mean log length"), lengths.mean_log());
        self.add(format_args!("{group}: deviation of log length"), lengths.deviation_of_log());
    }

    fn describe_groups(&mut self, events: &[ApparentEvent], supports: &[Support]) {
        /// A flank with this share of its rows' usual identity is as well aligned as most.
        const WELL_FLANKED: f32 = 0.8;
        type Test = fn(&ApparentEvent, &Support) -> bool;
        let groups: [(&str, Test); 6] = [
            ("insertions", |event, _| event.kind == Kind::Insertion),
            ("deletions", |event, _| event.kind == Kind::Deletion),
            ("events", |_, _| true),
            ("well-flanked events", |_, support| support.worse[1] >= WELL_FLANKED),
            ("lone events", |event, _| event.is_lone),
            ("shared events", |event, _| !event.is_lone),
        ];
        for (name, is_member) in groups {
            let mut lengths = Lengths::new(&EVENT_CLASSES);
            let members = events.iter().zip(supports).filter(|(event, support)| is_member(event, support));
            members.for_each(|(event, _)| lengths.add(event.length));
            self.describe_lengths(name, &lengths);
            self.add(format_args!("{name}: count"), lengths.sample.count);
            // How strongly the lengths would favour each family if they were exact.
            let [zipf, geometric, poisson] =
                Family::ALL.map(|family| PUBLISHED.log_evidence(&lengths.sample, family, 0.0));
            for (scope, unit) in [("in all", 3.0), ("per event", (lengths.sample.count + 1.0) / 4.0)] {
                self.add(format_args!("{name}: Zipf over geometric, {scope}"), (zipf - geometric) / unit);
                self.add(format_args!("{name}: geometric over Poisson, {scope}"), (geometric - poisson) / unit);
            }
        }
    }

    fn describe_context(&mut self, evidence: &Evidence, identities: &[f64]) {
        let tree = evidence.tree;
        let typical_branch = tree.nodes().iter().map(|node| square(node.branch_length)).sum::<f64>() / tree.length();
        let at_tips: f64 = tree.nodes().iter().filter(|node| node.is_tip()).map(|node| node.branch_length).sum();
        let context = [
            ("taxa", tree.taxa() as f64),
            ("mean length", evidence.summary.mean_length),
            // In hundredths, so that asinh acts on them as a logarithm.
            ("tree length", 100.0 * tree.length()),
            ("typical branch", 100.0 * typical_branch),
            ("tree depth", 100.0 * tree.depths().into_iter().fold(0.0, f64::max)),
            ("share of the tree at its tips", at_tips / tree.length()),
            ("protein", f64::from(evidence.alphabet == Alphabet::Protein)),
            ("mean identity", mean(identities)),
            ("least identity", identities.iter().copied().fold(1.0, f64::min)),
            ("substitutions", evidence.summary.mean_length * tree.length()),
            ("longest event", evidence.events.iter().map(|event| event.length).max().unwrap_or(0).into()),
            ("crowding", evidence.spread.score),
            ("busiest fifth", evidence.spread.busiest_fifth),
        ];
        for (name, value) in context.iter().chain(evidence.treatment) {
            self.add(format_args!("{name}"), *value);
        }
    }
}
