//! A group of aligned sequences, as weighted shares per column.

use super::lanes::{Block, LANES, Lanes, ONE, times};
use super::path::{Move, Path, Placed};
use crate::alphabet::UNKNOWN;

/// Q15 shares in planes: one for each residue, then [`Profile::held`], [`Profile::opening`] and
/// [`Profile::closing`]. Each plane is padded with zeros to whole blocks, and by one block more.
#[derive(Default)]
pub(crate) struct Profile {
    pub width: usize,
    states: usize,
    stride: usize,
    shares: Vec<i16>,
    /// For each column, a bit for each residue that occurs in it.
    pub occurring: Vec<u32>,
    /// The commonest residue of each column that most sequences hold, and those columns.
    pub consensus: Vec<u8>,
    pub consensus_columns: Vec<u32>,
    steps: Vec<Step>,
}

/// One block of a merged plane: where it goes, and where each side's part comes from with what weight.
struct Step {
    to: usize,
    from: [usize; 2],
    weights: [i16; 2],
}

impl Profile {
    #[inline(always)]
    pub(crate) fn plane(&self, index: usize) -> &[i16] {
        &self.shares[index * self.stride..][..self.stride]
    }

    /// The share of sequences with a residue in the column.
    #[inline(always)]
    pub(crate) fn held(&self) -> &[i16] {
        self.plane(self.states)
    }

    /// The share of sequences in which a gap starts at the column.
    #[inline(always)]
    pub(crate) fn opening(&self) -> &[i16] {
        self.plane(self.states + 1)
    }

    /// The share of sequences in which a gap ends at the column.
    #[inline(always)]
    pub(crate) fn closing(&self) -> &[i16] {
        self.plane(self.states + 2)
    }

    #[inline(always)]
    fn reset(&mut self, states: usize, width: usize) {
        self.states = states;
        self.width = width;
        self.stride = width.next_multiple_of(LANES) + LANES;
        self.shares.clear();
        self.shares.resize((states + 3) * self.stride, 0);
        self.occurring.clear();
        self.consensus.clear();
        self.consensus_columns.clear();
    }

    #[inline(always)]
    pub(crate) fn set_sequence(&mut self, states: usize, sequence: &[u8]) {
        self.reset(states, sequence.len());
        for (column, &code) in sequence.iter().enumerate().filter(|&(_, &code)| code < UNKNOWN) {
            self.shares[code as usize * self.stride + column] = ONE;
        }
        self.shares[states * self.stride..][..sequence.len()].fill(ONE);
        self.occurring.extend(sequence.iter().map(|&code| (1u32 << (code & 31)) & !(1 << UNKNOWN)));
        self.consensus.extend_from_slice(sequence);
        self.consensus_columns.extend(0..sequence.len() as u32);
    }

    /// Becomes the union of two profiles along their path. `share` is the first one's part of the weight.
    #[inline(always)]
    pub(crate) fn set_merged<L: Lanes>(&mut self, sides: [&Self; 2], share: f64, path: &Path) {
        self.reset(sides[0].states, path.width());
        let first = (share * f64::from(ONE)) as i16;
        let weights = [first, ONE - first];
        self.steps.clear();
        self.occurring.resize(self.width, 0);
        for Placed { step, column: to, from } in path.placed() {
            let weights = [0, 1].map(|side| if step.takes(side) { weights[side] } else { 0 });
            // A run's last block overshoots, and the next run overwrites the excess.
            for offset in (0..step.length).step_by(LANES) {
                let from = [0, 1].map(|side| if step.takes(side) { from[side] + offset } else { 0 });
                self.steps.push(Step { to: to + offset, from, weights });
            }
            for side in (0..2).filter(|&side| step.takes(side)) {
                let columns = self.occurring[to..to + step.length].iter_mut();
                columns.zip(&sides[side].occurring[from[side]..]).for_each(|(bits, more)| *bits |= more);
            }
        }
        self.steps.push(Step { to: self.width, from: [0; 2], weights: [0; 2] });
        for (index, plane) in self.shares.chunks_exact_mut(self.stride).enumerate() {
            let sources = [sides[0].plane(index), sides[1].plane(index)];
            for step in &self.steps {
                let a = L::load(block_at(sources[0], step.from[0])).times(L::splat(step.weights[0]));
                let b = L::load(block_at(sources[1], step.from[1])).times(L::splat(step.weights[1]));
                plane[step.to..step.to + LANES].copy_from_slice(&a.add(b).store());
            }
        }
        for Placed { step, column: to, from } in path.placed().filter(|placed| placed.step.kind != Move::Both) {
            let side = usize::from(step.takes(0));
            self.count_new_gap(sides[side], weights[side], from[side], to..to + step.length);
        }
        self.find_consensus();
    }

    /// `side` got a gap over `columns`, just before its own column `next`. Its sequences that had a gap beside that
    /// place only have it lengthened; the others open or close one.
    #[inline(always)]
    fn count_new_gap(&mut self, side: &Self, weight: i16, next: usize, columns: std::ops::Range<usize>) {
        let opening = (self.states + 1) * self.stride;
        let closing = (self.states + 2) * self.stride;
        let mut add = |at: usize, share: i16| self.shares[at] = self.shares[at].saturating_add(times(share, weight));
        add(opening + columns.start, if next > 0 { side.held()[next - 1] } else { ONE });
        add(closing + columns.end - 1, if next < side.width { side.held()[next] } else { ONE });
        add(opening + columns.end, -side.opening()[next]);
        if next > 0 {
            add(closing + columns.start - 1, -side.closing()[next - 1]);
        }
    }

    #[inline(always)]
    fn find_consensus(&mut self) {
        self.consensus.resize(self.stride, 0);
        self.consensus_columns.resize(self.stride, 0);
        let mut kept = 0;
        for start in (0..self.width).step_by(LANES) {
            // The low five bits of a share give way to the residue's code, so that one maximum finds both.
            let mut best = [i16::from(UNKNOWN); LANES];
            for state in 0..self.states {
                let shares = block_at(self.plane(state), start);
                best = std::array::from_fn(|lane| best[lane].max(shares[lane] & !31 | state as i16));
            }
            let held = *block_at(self.held(), start);
            for lane in 0..LANES {
                self.consensus[kept] = (best[lane] & 31) as u8;
                self.consensus_columns[kept] = (start + lane) as u32;
                kept += usize::from(held[lane] > ONE / 3);
            }
        }
        self.consensus.truncate(kept);
        self.consensus_columns.truncate(kept);
    }
}

#[inline(always)]
pub(crate) fn block_at(plane: &[i16], start: usize) -> &Block {
    plane[start..].first_chunk().expect("planes are padded by a block")
}
