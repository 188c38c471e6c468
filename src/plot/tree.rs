//! The tree beside an alignment, with any events marked on its branches.

use super::axes::{Axis, Scale};
use super::sheet::{Ink, Paint, Point, Sheet};
use super::viewport::{Layout, TOP};
use crate::alignment_view::{AlignmentView, Highlight};
use crate::model::Kind;
use crate::report::SURE;
use crate::tree::Tree;

/// How far from a mark a click may be, in pixels.
const REACH: f64 = 9.0;

pub(super) struct PlacedTree<'a> {
    view: &'a AlignmentView,
    tree: &'a Tree,
    layout: &'a Layout,
    /// By node: how far right it stands, and the heights of its first and last child.
    xs: Vec<f64>,
    spans: Vec<[f64; 2]>,
    /// By event.
    marks: Vec<Point>,
    radius: f64,
}

pub(super) fn ink(kind: Kind) -> Ink {
    if kind == Kind::Insertion { Ink::Accent } else { Ink::Alert }
}

impl<'a> PlacedTree<'a> {
    pub(super) fn new(view: &'a AlignmentView, layout: &'a Layout) -> Option<Self> {
        let tree = view.tree.as_ref()?;
        let nodes = tree.nodes();
        let mut counts = vec![0.0; nodes.len()];
        let mut slots = Vec::new();
        for event in &view.events {
            counts[event.node] += 1.0;
            slots.push(counts[event.node]);
        }
        // With events, a branch is as long as its marks need.
        let mut lengths = counts[1..].iter().map(|count| count + 0.7);
        let depths = match view.events.is_empty() {
            true => tree.depths(),
            false => tree.with_lengths(|_| lengths.next().unwrap_or(0.0)).depths(),
        };
        let x = Axis::new(Scale::Linear, [0.0, depths.iter().copied().fold(0.0, f64::max)], [2.0, layout.tree_width]);
        // A node stands midway between its first and last child.
        let mut spans = vec![[f64::MAX, f64::MIN]; nodes.len()];
        for (v, node) in nodes.iter().enumerate().rev() {
            if node.is_tip() {
                spans[v] = [layout.y(f64::from(node.tips.start) + 0.5); 2];
            }
            let y = middle(spans[v]);
            let [first, last] = spans[node.parent as usize];
            spans[node.parent as usize] = [first.min(y), last.max(y)];
        }
        let marks = view.events.iter().zip(slots).map(|(event, slot)| {
            (x.at(depths[nodes[event.node].parent as usize] + slot - 0.15), middle(spans[event.node]))
        });
        Some(Self {
            marks: marks.collect(),
            radius: (0.55 * (x.at(1.0) - x.at(0.0))).min(0.4 * layout.cell[1]).clamp(2.0, 5.0),
            xs: depths.iter().map(|&depth| x.at(depth)).collect(),
            view,
            tree,
            layout,
            spans,
        })
    }

    fn is_in_view(&self, y: f64) -> bool {
        (TOP..TOP + self.layout.height).contains(&y)
    }

    pub(super) fn draw(&self, sheet: &mut Sheet, highlight: Option<&Highlight>) {
        let line = Paint(Ink::Muted, if self.marks.is_empty() { 1.0 } else { 0.5 });
        for (v, node) in self.tree.nodes().iter().enumerate() {
            let (here, y) = (self.xs[v], middle(self.spans[v]));
            if self.is_in_view(y) {
                sheet.rectangle((self.xs[node.parent as usize], y - 0.5), (here, y + 0.5), line);
            }
            let [first, last] = [self.spans[v][0].max(TOP), self.spans[v][1].min(TOP + self.layout.height)];
            if first < last {
                sheet.rectangle((here - 0.5, first - 0.5), (here + 0.5, last + 0.5), line);
            }
        }
        let Some(highlight) = highlight else { return };
        for index in self.visible(highlight) {
            let event = &self.view.events[index];
            let opacity = if event.support >= SURE { 1.0 } else { 0.15 + 0.4 * event.support };
            triangle(sheet, event.kind, self.marks[index], self.radius, Paint(ink(event.kind), opacity));
        }
        if let Some(index) = highlight.event.filter(|&index| self.is_in_view(self.marks[index].1)) {
            let kind = self.view.events[index].kind;
            sheet.dot(self.marks[index], 8.0, Ink::Text);
            sheet.dot(self.marks[index], 7.0, Ink::Paper);
            triangle(sheet, kind, self.marks[index], 4.5, ink(kind).into());
        }
    }

    fn visible(&self, highlight: &Highlight) -> impl Iterator<Item = usize> {
        highlight.marks.iter().copied().filter(|&index| self.is_in_view(self.marks[index].1))
    }

    /// The event whose mark is nearest.
    pub(super) fn event_at(&self, (x, y): Point, highlight: &Highlight) -> Option<usize> {
        let distance = |index: &usize| libm::hypot(self.marks[*index].0 - x, self.marks[*index].1 - y);
        self.visible(highlight)
            .filter(|index| distance(index) <= REACH)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

fn middle([first, last]: [f64; 2]) -> f64 {
    (first + last) / 2.0
}

/// It points up for an insertion and down for a deletion, so that colour is not all that tells them apart.
fn triangle(sheet: &mut Sheet, kind: Kind, (x, y): Point, radius: f64, paint: Paint) {
    let up = if kind == Kind::Insertion { 1.2 * radius } else { -1.2 * radius };
    sheet.polygon([(x - radius, y + 0.7 * up), (x, y - up), (x + radius, y + 0.7 * up)], paint);
}
