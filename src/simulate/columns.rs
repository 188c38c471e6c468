//! Turns a history of events into the true alignment's gaps, at a cost that follows the number of events.
//!
//! Columns are numbered at birth: a block for the root, then one for each insertion. Each event leaves marks at such
//! numbers. One sweep over the marks, which steps into each inserted block where it was inserted, then gives the
//! alignment's runs in order. Nothing is copied from parent to child, and nothing is moved to make room.

use super::events::History;
use super::lineage::{Edit, Lineage};
use crate::model::Kind;
use crate::processor::with_avx2;
use crate::summary::GapPattern;
use crate::tree::Tree;
use std::ops::Range;

/// Something that happens just before a column. A block has one spare number, so that its end can be marked too.
#[derive(Clone, Default)]
struct Mark {
    /// Tips are numbered in preorder, so a clade is a range.
    tips: Range<u32>,
    /// The block that these tips have here. If it is empty, a deletion in these tips starts or ends here.
    block: Range<u32>,
    /// The mark that was left here before this one, or 0.
    earlier: u32,
}

/// A run of columns, in terms of the root's residues.
pub(crate) enum Origin {
    Root(Range<u32>),
    Inserted { after: u32, length: u32 },
}

/// Buffers that are kept between simulations.
#[derive(Default)]
pub(crate) struct Columns {
    lineage: Lineage,
    marks: Vec<Mark>,
    /// A bit for each number that ends a run; and for those numbers, the latest mark or 0.
    breaks: Vec<u64>,
    latest: Vec<u32>,
    /// For each block that the sweep is within: the rest of its columns, its next mark, and its mask of tips.
    outer: Vec<(Range<u32>, u32)>,
    masks: Vec<u64>,
}

impl Columns {
    /// `visit` learns where in the root each run of the pattern comes from.
    pub(crate) fn build(
        &mut self,
        tree: &Tree,
        history: &History,
        pattern: &mut GapPattern,
        visit: impl FnMut(Origin),
    ) {
        pattern.reset(tree.taxa(), history.tip_lengths(tree));
        let root = Mark { tips: 0..tree.taxa() as u32, block: 0..history.lengths[0], earlier: 0 };
        with_avx2(
            #[inline(always)]
            || {
                self.mark_events(tree, history);
                // With a constant word count the loops over words disappear.
                match tree.taxa().div_ceil(64) {
                    1 => self.sweep(root, 1, pattern, visit),
                    words => self.sweep(root, words, pattern, visit),
                }
            },
        );
    }

    #[inline(always)]
    fn mark_events(&mut self, tree: &Tree, history: &History) {
        let root_length = history.lengths[0];
        let numbers = history.events.iter().fold(root_length + 1, |sum, event| sum + event.length + 1) as usize;
        self.breaks.clear();
        self.breaks.resize(numbers.div_ceil(64), 0);
        if self.latest.len() < numbers {
            self.latest.resize(numbers, 0);
        }
        self.marks.clear();
        self.marks.push(Mark::default());
        self.lineage.reset(root_length, history.events.len());
        let mut unused = self.open(0..root_length);
        for event in &history.events {
            let tips = &tree.nodes()[event.node as usize].tips;
            self.lineage.leave(tips.start);
            if event.kind == Kind::Insertion {
                // The block goes directly after the residue to its left.
                let left = event.position.checked_sub(1).map(|position| self.lineage.find(position));
                let (stretch, position, number) =
                    left.map_or((0, 0, 0), |left| (left.stretch, left.position + 1, left.column + 1));
                let block = unused..unused + event.length;
                self.lineage.apply(stretch, Edit { position, change: event.length as i32, first: unused }, tips.end);
                unused = self.open(block.clone());
                self.mark(number, tips, block);
                continue;
            }
            let mut left = event.length;
            while left > 0 {
                let place = self.lineage.find(event.position);
                let lost = left.min(place.run);
                self.lineage.apply(
                    place.stretch,
                    Edit { position: place.position, change: -(lost as i32), first: 0 },
                    tips.end,
                );
                self.mark(place.column, tips, 0..0);
                self.mark(place.column + lost, tips, 0..0);
                left -= lost;
            }
        }
    }

    /// Makes both ends of a new block breaks without marks, and returns the next unused number.
    #[inline(always)]
    fn open(&mut self, block: Range<u32>) -> u32 {
        for number in [block.start as usize, block.end as usize] {
            self.breaks[number / 64] |= 1 << (number % 64);
            self.latest[number] = 0;
        }
        block.end + 1
    }

    #[inline(always)]
    fn mark(&mut self, number: u32, tips: &Range<u32>, block: Range<u32>) {
        let word = &mut self.breaks[number as usize / 64];
        let latest = &mut self.latest[number as usize];
        let earlier = *latest * (*word >> (number % 64) & 1) as u32;
        *word |= 1 << (number % 64);
        *latest = self.marks.len() as u32;
        self.marks.push(Mark { tips: tips.clone(), block, earlier });
    }

    #[inline(always)]
    fn sweep(&mut self, root: Mark, words: usize, pattern: &mut GapPattern, mut visit: impl FnMut(Origin)) {
        // Blocks cannot nest deeper than there are marks.
        if self.masks.len() < self.marks.len() * words {
            self.masks.resize(self.marks.len() * words, 0);
        }
        let marks = &self.marks[..];
        let breaks = &self.breaks[..];
        let latest = &self.latest[..];
        let outer = &mut self.outer;
        let masks = &mut self.masks[..];
        let mut block = root.block;
        let mut link = latest[0];
        let mut depth = 0;
        masks[..words].fill(0);
        toggle(&mut masks[..words], &root.tips);
        loop {
            while link > 0 {
                let mark = &marks[link as usize];
                link = mark.earlier;
                if !mark.block.is_empty() {
                    outer.push((block, link));
                    (block, link, depth) = (mark.block.clone(), latest[mark.block.start as usize], depth + 1);
                    masks[depth * words..][..words].fill(0);
                }
                toggle(&mut masks[depth * words..][..words], &mark.tips);
            }
            if block.is_empty() {
                let Some(rest) = outer.pop() else { return };
                (block, link) = rest;
                depth -= 1;
                continue;
            }
            let next = next_break(breaks, block.start + 1);
            if pattern.push(next - block.start, &masks[depth * words..][..words]) {
                visit(match outer.first() {
                    None => Origin::Root(block.start..next),
                    Some((rest, _)) => {
                        Origin::Inserted { after: rest.start.saturating_sub(1), length: next - block.start }
                    }
                });
            }
            block.start = next;
            link = latest[next as usize];
        }
    }
}

#[inline(always)]
fn toggle(mask: &mut [u64], tips: &Range<u32>) {
    for (word, bits) in (0u32..).zip(mask) {
        let from = |tip: u32| u64::MAX.unbounded_shl(tip.saturating_sub(64 * word));
        *bits ^= from(tips.start) ^ from(tips.end);
    }
}

/// The first break at or after `from`. Every block ends in one.
#[inline(always)]
fn next_break(breaks: &[u64], from: u32) -> u32 {
    let mut word = from / 64;
    let mut bits = breaks[word as usize] & u64::MAX << (from % 64);
    while bits == 0 {
        word += 1;
        bits = breaks[word as usize];
    }
    64 * word + bits.trailing_zeros()
}
