//! Aligns two profiles under MAFFT's position-specific gap costs.
//!
//! With H(i, j) the best score of an alignment that ends by pairing columns i and j,
//!
//! ```text
//! H(i, j) = s(i, j) + max( H(i-1, j-1),
//!     max over k < j of H(i-1, k) + open₂(k+1)·held₁(i-1) + close₂(j-1)·held₁(i),
//!     max over k < i of H(k, j-1) + open₁(k+1)·held₂(j-1) + close₁(i-1)·held₂(j) )
//! ```
//!
//! and H = s along the first row and column. A row depends only on those above it, so it is scored sixteen cells at
//! a time, the first inner maximum being a running maximum. Only H is stored; the traceback looks for the
//! predecessor again.

use super::band::Band;
use super::lanes::{Block, LANES, Lanes, ONE, WHOLE, times};
use super::path::{Move, Path};
use super::profile::{Profile, block_at};
use super::scores::Scores;

/// Every so many rows, scores are lowered to keep the row's best at `CEILING`, which leaves room for the most that
/// those rows can add. Cells over 350 matches behind the best saturate, and no good path visits them.
const REBASE_ROWS: usize = 16;
const CEILING: i16 = 22_000;
const OUTSIDE: i16 = i16::MIN;

/// The second profile's gap terms for a block of columns j, and the recurrence's state there.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct ColumnBlock {
    open: Block,
    close_before: Block,
    held: Block,
    held_before: Block,
    /// What a gap down the column costs to open and to close in a plain row.
    open_down: Block,
    close_down: Block,
    /// H in the last row scored.
    above: Block,
    /// The second inner maximum, without its closing cost.
    vertical: Block,
}

/// The first profile's gap terms for a row i.
#[derive(Clone, Copy)]
struct RowTerms {
    open: i16,
    close_before: i16,
    held: i16,
    held_before: i16,
}

#[derive(Clone, Copy)]
struct StoredRow {
    first_block: u32,
    /// What was subtracted from its scores.
    lowered: i32,
}

#[derive(Default)]
pub(crate) struct Merger {
    band: Band,
    columns: Vec<ColumnBlock>,
    /// For each residue, its score against each column of the second profile.
    against: Vec<Block>,
    mixed: Vec<Block>,
    /// The gap costs of each profile, by column.
    open: [Vec<i16>; 2],
    close: [Vec<i16>; 2],
    /// H within the band, row after row.
    cells: Vec<Block>,
    rows: Vec<StoredRow>,
}

impl Merger {
    /// The work grows with the number of different residues in the first profile's columns, so that should be the
    /// one with fewer sequences.
    #[inline(always)]
    pub(crate) fn align<L: Lanes>(&mut self, scores: &Scores, sides: [&Profile; 2], path: &mut Path) {
        path.steps.clear();
        if sides[0].width == 0 || sides[1].width == 0 {
            path.push(Move::First, sides[0].width);
            path.push(Move::Second, sides[1].width);
            return;
        }
        self.band.choose(scores.alphabet, sides);
        self.prepare::<L>(scores, sides);
        self.fill::<L>(scores.gap / 2, sides[0]);
        self.trace(sides, path);
    }

    #[inline(always)]
    fn prepare<L: Lanes>(&mut self, scores: &Scores, sides: [&Profile; 2]) {
        let half_gap = L::splat(scores.gap / 2);
        // A gap is cheaper where the profile has one already, or opens or closes one.
        for (side, profile) in sides.into_iter().enumerate() {
            for (costs, shares) in
                [(&mut self.open[side], profile.opening()), (&mut self.close[side], profile.closing())]
            {
                costs.resize(shares.len(), 0);
                let blocks = shares.as_chunks().0.iter().zip(profile.held().as_chunks().0);
                for (cost, (share, held)) in costs.as_chunks_mut().0.iter_mut().zip(blocks) {
                    let others = L::splat(ONE).sub(L::load(share).max(L::splat(0)));
                    *cost = half_gap.times(others.times(L::load(held))).store();
                }
            }
        }
        let second = sides[1];
        let blocks = second.width.div_ceil(LANES);
        self.columns.clear();
        let mut close = L::splat(0);
        let mut held = L::splat(0);
        for start in (0..second.width).step_by(LANES) {
            let close_before = close;
            let held_before = held;
            close = L::load(block_at(&self.close[1], start));
            held = L::load(block_at(second.held(), start));
            self.columns.push(ColumnBlock {
                open: *block_at(&self.open[1], start),
                close_before: close.shifted(close_before).store(),
                held: held.store(),
                held_before: held.shifted(held_before).store(),
                open_down: half_gap.times(held.shifted(held_before)).store(),
                close_down: half_gap.times(held).store(),
                above: [OUTSIDE; LANES],
                vertical: [OUTSIDE; LANES],
            });
        }
        let states = scores.alphabet.states();
        self.against.resize(states * blocks, [0; LANES]);
        self.mixed.resize(blocks, [0; LANES]);
        for (block, occurring) in second.occurring.chunks(LANES).enumerate() {
            let occurring = occurring.iter().fold(0, |all, bits| all | bits);
            // Four residues at a time, so that each share is loaded once for four sums. Both alphabets divide by four.
            for first in (0..states).step_by(4) {
                let mut sums = [L::splat(0); 4];
                for b in residues(occurring) {
                    let shares = L::load(block_at(second.plane(b), block * LANES));
                    for (sum, &score) in sums.iter_mut().zip(&scores.matrix[b][first..first + 4]) {
                        *sum = sum.add(L::splat(score).times(shares));
                    }
                }
                for (a, sum) in (first..).zip(sums) {
                    self.against[a * blocks + block] = sum.store();
                }
            }
        }
    }

    #[inline(always)]
    fn fill<L: Lanes>(&mut self, half_gap: i16, first: &Profile) {
        let size = self.band.rows.iter().map(|range| range.len()).sum();
        if self.cells.len() < size {
            self.cells.resize(size, [0; LANES]);
        }
        self.rows.clear();
        let blocks = self.columns.len();
        let held = first.held();
        let mut used = 0;
        let mut lowered = 0i32;
        let mut start_above = 0;
        for (i, (range, &occurring)) in self.band.rows.iter().zip(&first.occurring).enumerate() {
            let start = range.start as usize;
            let count = range.len();
            let against = |a: usize| &self.against[a * blocks + start..][..count];
            let share = |a: usize| first.plane(a)[i];
            // A column of unknown residues takes one turn with a share of 0.
            let lowest = occurring.max(1).trailing_zeros() as usize;
            let scores = if occurring.is_power_of_two() && share(lowest) >= WHOLE {
                against(lowest)
            } else {
                let mixed = &mut self.mixed[..count];
                let weight = L::splat(share(lowest));
                for (sum, score) in mixed.iter_mut().zip(against(lowest)) {
                    *sum = L::load(score).times(weight).store();
                }
                for a in residues(occurring).skip(1) {
                    let weight = L::splat(share(a));
                    for (sum, score) in mixed.iter_mut().zip(against(a)) {
                        *sum = L::load(sum).add(L::load(score).times(weight)).store();
                    }
                }
                &*mixed
            };
            let cells = &mut self.cells[used..][..count];
            let left = if start > start_above { L::load(&self.columns[start - 1].above) } else { L::splat(OUTSIDE) };
            let columns = &mut self.columns[start..][..count];
            if i == 0 {
                cells.copy_from_slice(scores);
                columns.iter_mut().zip(scores).for_each(|(column, score)| column.above = *score);
            } else {
                let terms = RowTerms {
                    open: self.open[0][i],
                    close_before: self.close[0][i - 1],
                    held: held[i],
                    held_before: held[i - 1],
                };
                if terms.open == half_gap
                    && terms.close_before == half_gap
                    && terms.held.min(terms.held_before) >= WHOLE
                {
                    score_row::<L, true>(terms, left, columns, scores, cells);
                } else {
                    score_row::<L, false>(terms, left, columns, scores, cells);
                }
                if start == 0 {
                    let mut edge = [OUTSIDE; LANES];
                    edge[0] = (i32::from(scores[0][0]) - lowered).max(OUTSIDE.into()) as i16;
                    cells[0] = L::load(&cells[0]).max(L::load(&edge)).store();
                    columns[0].above = cells[0];
                }
            }
            self.rows.push(StoredRow { first_block: used as u32, lowered });
            used += count;
            start_above = start;
            if i % REBASE_ROWS == 0 {
                lowered += rebase::<L>(columns);
            }
        }
    }

    /// H(i, j), or a very low number outside the band.
    #[inline(always)]
    fn cell(&self, i: usize, j: usize) -> i32 {
        let range = &self.band.rows[i];
        let StoredRow { first_block, lowered } = self.rows[i];
        let block = (j / LANES) as u32;
        if !range.contains(&block) {
            return i32::MIN / 2;
        }
        i32::from(self.cells[(first_block + block - range.start) as usize][j % LANES]) + lowered
    }

    /// Ties go as in MAFFT: to no gap, then to a gap in the first profile, then to the shorter gap.
    #[inline(always)]
    fn trace(&self, [first, second]: [&Profile; 2], path: &mut Path) {
        let last_row = first.width - 1;
        let last_column = second.width - 1;
        let along_bottom = (self.band.rows[last_row].start as usize * LANES..last_column).rev().map(|j| (last_row, j));
        let reaches_edge = |&i: &usize| self.band.rows[i].end as usize * LANES > last_column;
        let along_edge = (0..last_row).rev().take_while(reaches_edge).map(|i| (i, last_column));
        let mut i = last_row;
        let mut j = last_column;
        let mut here = self.cell(last_row, last_column);
        for (row, column) in along_bottom.chain(along_edge) {
            if self.cell(row, column) > here {
                i = row;
                j = column;
                here = self.cell(row, column);
            }
        }
        path.push(Move::First, last_row - i);
        path.push(Move::Second, last_column - j);
        let mut paired = 1;
        while i > 0 && j > 0 {
            let against = |a: usize| self.against[a * self.columns.len() + j / LANES][j % LANES];
            let score: i32 =
                residues(first.occurring[i]).map(|a| i32::from(times(against(a), first.plane(a)[i]))).sum();
            let wanted = here - score;
            let diagonal = self.cell(i - 1, j - 1);
            if diagonal == wanted {
                i -= 1;
                j -= 1;
                here = diagonal;
                paired += 1;
                continue;
            }
            let (row, column) = self.gap_before([first, second], i, j, wanted);
            path.push(Move::Both, paired);
            path.push(Move::First, i - 1 - row);
            path.push(Move::Second, j - 1 - column);
            i = row;
            j = column;
            here = self.cell(row, column);
            paired = 1;
        }
        path.push(Move::Both, paired);
        path.push(Move::First, i);
        path.push(Move::Second, j);
        path.steps.reverse();
    }

    /// The cell from which a gap leads to (i, j) with the score `wanted`. Only a saturated cell has none.
    fn gap_before(&self, [first, second]: [&Profile; 2], i: usize, j: usize, wanted: i32) -> (usize, usize) {
        let term = |cost: i16, held: i16| i32::from(times(cost, held));
        let close = term(self.close[1][j - 1], first.held()[i]);
        let mut leftwards = (self.band.rows[i - 1].start as usize * LANES..j - 1).rev();
        let across =
            |&k: &usize| self.cell(i - 1, k) + term(self.open[1][k + 1], first.held()[i - 1]) + close == wanted;
        if let Some(k) = leftwards.find(across) {
            return (i - 1, k);
        }
        let close = term(self.close[0][i - 1], second.held()[j]);
        let down = |&k: &usize| self.cell(k, j - 1) + term(self.open[0][k + 1], second.held()[j - 1]) + close == wanted;
        ((0..i - 1).rev().find(down).unwrap_or(i - 1), j - 1)
    }
}

/// Scores one row after the first. `left` is the block of H above and to the left. Most rows are plain: no sequence of
/// the first profile has a gap there or just before. Their gap costs need no multiplication, which takes five
/// instructions in WebAssembly on x86.
#[inline(always)]
fn score_row<L: Lanes, const PLAIN: bool>(
    RowTerms { open, close_before, held, held_before }: RowTerms,
    mut left: L,
    columns: &mut [ColumnBlock],
    scores: &[Block],
    cells: &mut [Block],
) {
    let open = L::splat(open);
    let close_before = L::splat(close_before);
    let held = L::splat(held);
    let held_before = L::splat(held_before);
    let mut carry = L::splat(OUTSIDE);
    for ((column, cell), score) in columns.iter_mut().zip(cells).zip(scores) {
        let open_across = L::load(&column.open);
        let close_across = L::load(&column.close_before);
        let [open_across, close_across, open_down, close_down] = match PLAIN {
            true => [open_across, close_across, L::load(&column.open_down), L::load(&column.close_down)],
            false => [
                open_across.times(held_before),
                close_across.times(held),
                open.times(L::load(&column.held_before)),
                close_before.times(L::load(&column.held)),
            ],
        };
        let above = L::load(&column.above);
        let vertical = L::load(&column.vertical);
        let diagonal = above.shifted(left);
        left = above;
        let across = diagonal.add(open_across).running_max(&mut carry).add(close_across);
        column.vertical = vertical.max(diagonal.add(open_down)).store();
        *cell = diagonal.max(vertical.add(close_down)).max(across).add(L::load(score)).store();
        column.above = *cell;
    }
}

/// Lowers the state of the blocks so that their best cell is at most [`CEILING`], and returns by how much.
#[inline(always)]
fn rebase<L: Lanes>(columns: &mut [ColumnBlock]) -> i32 {
    let mut best = L::splat(CEILING);
    for column in columns.iter() {
        best = best.max(L::load(&column.above));
    }
    let mut highest = L::splat(CEILING);
    best.running_max(&mut highest);
    let excess = highest.store()[LANES - 1] - CEILING;
    for column in columns {
        column.above = L::load(&column.above).add(L::splat(-excess)).store();
        column.vertical = L::load(&column.vertical).add(L::splat(-excess)).store();
    }
    excess.into()
}

/// The positions of the set bits.
#[inline(always)]
fn residues(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let next = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        next
    })
}
