//! What inference sees of each apparent event: its length, and all that bears on whether it is one true indel.

use super::flanks::Support;
use super::history::ApparentEvent;
use super::profile::ColumnProfile;
use crate::model::Kind;
use crate::tree::Tree;
use libm::logf;
use std::ops::Range;

pub const COUNT: usize = 36;

/// Conservation and other events are looked for within this many columns.
const NEARBY: u32 = 15;
/// And among this many events on either side, which bounds the work on deep alignments.
const MOST_NEIGHBOURS: usize = 10;

/// What the events of one alignment share.
pub(super) struct Surroundings<'a> {
    tree: &'a Tree,
    tree_length: f32,
    events: &'a [ApparentEvent],
    is_protein: bool,
    /// Running sums over the columns: of the rows beyond the first that have the consensus, and that have any residue.
    agreeing: Vec<u32>,
    known: Vec<u32>,
}

/// An event's neighbours.
struct Company {
    /// Columns to the nearest event on any branch, and on this branch or one that touches it.
    to_any: u32,
    to_kin: u32,
    kin_length: u32,
    kin_is_opposite: bool,
    overlapping: u32,
    /// One true event, misplaced in some rows, shows as several of the same length close together.
    same_length: u32,
    same_start_or_end: u32,
}

/// Rises from 0 to 1, and is a half at `midpoint`.
fn saturating(value: u32, midpoint: f32) -> f32 {
    value as f32 / (value as f32 + midpoint)
}

impl<'a> Surroundings<'a> {
    pub(super) fn new(
        tree: &'a Tree,
        events: &'a [ApparentEvent],
        profile: &[ColumnProfile],
        is_protein: bool,
    ) -> Self {
        let running = |count: fn(&ColumnProfile) -> u16| {
            let sums = profile.iter().scan(0, |sum, column| {
                *sum += u32::from(count(column).saturating_sub(1));
                Some(*sum)
            });
            std::iter::once(0).chain(sums).collect()
        };
        let agreeing = running(|column| column.agreeing);
        let known = running(|column| column.known);
        Self { tree, tree_length: tree.length() as f32, events, is_protein, agreeing, known }
    }

    fn width(&self) -> u32 {
        self.known.len() as u32 - 1
    }

    /// How much more often rows have the consensus here than in the whole alignment. Shrunk to 0 where few are known.
    fn conservation(&self, columns: Range<u32>) -> f32 {
        let within =
            |sums: &[u32]| (sums[columns.end.min(self.width()) as usize] - sums[columns.start as usize]) as f32;
        let overall = self.agreeing[self.width() as usize] as f32 / (self.known[self.width() as usize] + 1) as f32;
        (within(&self.agreeing) - overall * within(&self.known)) / (within(&self.known) + self.tree.taxa() as f32)
    }

    /// The log of how many times as many events start near a column as would if they were spread evenly.
    fn density(&self, column: u32) -> f32 {
        let before = |column: u32| self.events.partition_point(|event| event.columns.start < column);
        let near = before(column + NEARBY) - before(column.saturating_sub(NEARBY));
        logf((near as f32 + 0.5) / ((2 * NEARBY) as f32 * self.events.len() as f32 / self.width() as f32 + 0.5))
    }

    fn company(&self, index: usize) -> Company {
        let event = &self.events[index];
        let parent = |event: &ApparentEvent| self.tree.nodes()[event.node].parent as usize;
        let far = self.width();
        let mut company = Company {
            to_any: far,
            to_kin: far,
            kin_length: 0,
            kin_is_opposite: false,
            overlapping: 0,
            same_length: 0,
            same_start_or_end: 0,
        };
        let around = index.saturating_sub(MOST_NEIGHBOURS)..self.events.len().min(index + MOST_NEIGHBOURS + 1);
        for other in around.filter(|&other| other != index).map(|other| &self.events[other]) {
            let start = event.columns.start.max(other.columns.start);
            let end = event.columns.end.min(other.columns.end);
            let distance = start.saturating_sub(end);
            company.to_any = company.to_any.min(distance);
            company.overlapping += u32::from(start < end);
            company.same_length += u32::from(other.length == event.length && distance < 2 * NEARBY);
            company.same_start_or_end +=
                u32::from(other.columns.start == event.columns.start || other.columns.end == event.columns.end);
            let is_kin = parent(other) == parent(event) || parent(other) == event.node || other.node == parent(event);
            if is_kin && distance < company.to_kin.min(4 * NEARBY) {
                company.to_kin = distance;
                company.kin_length = other.length;
                company.kin_is_opposite = other.kind != event.kind;
            }
        }
        company
    }

    /// Each value with its name.
    #[inline]
    pub(super) fn describe(&self, index: usize, support: &Support) -> [(&'static str, f32); COUNT] {
        let event = &self.events[index];
        let node = &self.tree.nodes()[event.node];
        let Range { start, end } = event.columns;
        let length = event.length as f32;
        let branch = node.branch_length as f32;
        let mean_branch = self.tree_length / (self.tree.nodes().len() - 1) as f32;
        let company = self.company(index);
        [
            ("log length", logf(length)),
            ("root of length", length.min(200.0).sqrt()),
            ("inverse length", 1.0 / length),
            ("length 1", f32::from(event.length == 1)),
            ("length 2", f32::from(event.length == 2)),
            ("own share of its columns", length / (end - start) as f32),
            ("insertion", f32::from(event.kind == Kind::Insertion)),
            ("on a tip", f32::from(node.is_tip())),
            ("recurs", f32::from(event.is_lone && !node.is_tip())),
            ("at the root", f32::from(node.parent == 0)),
            ("tips below", saturating(node.tips.len() as u32, 3.0)),
            ("branch", branch / (branch + 0.15)),
            ("branch among the others", branch / (branch + mean_branch)),
            ("protein", f32::from(self.is_protein)),
            ("identity", support.identity),
            ("worse near flank", support.worse[0].min(2.0)),
            ("worse flank", support.worse[1].min(2.0)),
            ("worse wide flank", support.worse[2].min(2.0)),
            ("better near flank", support.better[0].min(2.0)),
            ("better flank", support.better[1].min(2.0)),
            ("better wide flank", support.better[2].min(2.0)),
            ("clearance", support.clearance),
            ("to an end", saturating(start.min(self.width() - end), 20.0)),
            ("conservation within", self.conservation(start..end)),
            ("conservation at its start", self.conservation(start.saturating_sub(NEARBY / 2)..start + NEARBY / 4)),
            ("conservation at its end", self.conservation(end.saturating_sub(NEARBY / 4)..end + NEARBY / 2)),
            ("density at its start", self.density(start)),
            ("density at its end", self.density(end)),
            ("to any event", saturating(company.to_any, 6.0)),
            ("to kin", saturating(company.to_kin, 12.0)),
            ("kin's length", saturating(company.kin_length, 6.0)),
            ("kin is opposite", f32::from(company.kin_is_opposite)),
            ("overlapping", saturating(company.overlapping, 2.0)),
            ("same length", saturating(company.same_length, 1.0)),
            ("same start or end", saturating(company.same_start_or_end, 1.0)),
            ("events in all", saturating(self.events.len() as u32, 80.0)),
        ]
    }
}
