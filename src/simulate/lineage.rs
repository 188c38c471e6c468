//! Says which column a position in the current sequence is, by undoing the events that led to that sequence.
//!
//! Only the events between the root and the current branch matter. So that their number stays small on long
//! sequences, the root is cut into stretches that each keep their own, and a Fenwick tree finds the stretch.

use std::hint::select_unpredictable;

const EVENTS_PER_STRETCH: usize = 64;

/// An event, placed within its stretch.
#[derive(Clone, Copy)]
pub(crate) struct Edit {
    pub position: u32,
    /// Residues gained; negative for a deletion.
    pub change: i32,
    /// The number of an insertion's first column.
    pub first: u32,
}

/// Where a residue is.
pub(crate) struct Place {
    pub stretch: usize,
    pub position: u32,
    pub column: u32,
    /// How many residues, from this one on, have consecutive column numbers.
    pub run: u32,
}

#[derive(Default)]
pub(crate) struct Lineage {
    /// The root columns of one stretch. The last may have fewer.
    width: u32,
    edits: Vec<Vec<Edit>>,
    /// The Fenwick tree of the stretches' lengths, indexed from 1. Empty if there is one stretch.
    lengths: Vec<u32>,
    /// For each edit in order, its stretch and the tip at which its clade ends.
    order: Vec<(u32, u32)>,
}

impl Lineage {
    #[inline(always)]
    pub(crate) fn reset(&mut self, root_length: u32, events: usize) {
        self.leave(u32::MAX);
        self.lengths.clear();
        self.width = root_length;
        let mut stretches = 1;
        if events >= 2 * EVENTS_PER_STRETCH {
            self.width = root_length.div_ceil((events / EVENTS_PER_STRETCH) as u32);
            stretches = root_length.div_ceil(self.width);
            self.lengths.resize(stretches as usize + 1, 0);
            (0..stretches).for_each(|k| self.add(k as usize, self.width.min(root_length - k * self.width) as i32));
        }
        if self.edits.len() < stretches as usize {
            self.edits.resize_with(stretches as usize, Vec::new);
        }
    }

    #[inline(always)]
    fn add(&mut self, stretch: usize, change: i32) {
        let mut i = stretch + 1;
        while let Some(sum) = self.lengths.get_mut(i) {
            *sum = sum.wrapping_add_signed(change);
            i += i & i.wrapping_neg();
        }
    }

    /// Records an event that holds until the walk reaches tip `clade_end`.
    #[inline(always)]
    pub(crate) fn apply(&mut self, stretch: usize, edit: Edit, clade_end: u32) {
        self.edits[stretch].push(edit);
        self.order.push((stretch as u32, clade_end));
        self.add(stretch, edit.change);
    }

    /// Forgets the events of clades that end at or before `tip`.
    #[inline(always)]
    pub(crate) fn leave(&mut self, tip: u32) {
        while let Some((stretch, _)) = self.order.pop_if(|entry| entry.1 <= tip) {
            let change = self.edits[stretch as usize].pop().map_or(0, |edit| edit.change);
            self.add(stretch as usize, -change);
        }
    }

    #[inline(always)]
    pub(crate) fn find(&self, mut position: u32) -> Place {
        let mut stretch = 0;
        let mut step = self.lengths.len().checked_ilog2().map_or(0, |bits| 1 << bits);
        while step > 0 {
            if let Some(&sum) = self.lengths.get(stretch + step).filter(|&&sum| sum <= position) {
                stretch += step;
                position -= sum;
            }
            step /= 2;
        }
        // `after` counts the residues that follow without a break.
        let mut at = position;
        let mut after = u32::MAX - 1;
        for edit in self.edits[stretch].iter().rev() {
            let offset = at.wrapping_sub(edit.position);
            let gained = edit.change.max(0) as u32;
            if offset < gained {
                return Place { stretch, position, column: edit.first + offset, run: (after + 1).min(gained - offset) };
            }
            // Left of the edit, `!offset` is the number of residues in between; elsewhere it is huge.
            after = after.min(!offset);
            at = select_unpredictable(at < edit.position, at, at.wrapping_add_signed(-edit.change));
        }
        Place { stretch, position, column: stretch as u32 * self.width + at, run: (after + 1).min(self.width - at) }
    }
}
