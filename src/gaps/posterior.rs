//! Forward-backward: the chance that each residue is paired, where an alignment has the weight `exp(λ·score)`.
//!
//! Gap costs read the same in both directions, so the backward sums are the forward sums of the reversed sequences.
//! Only every so many of their rows are kept, and the rest are computed again, so memory grows with m·√n.

use super::scoring::Scoring;
use crate::progress::Cancelled;
use libm::{exp, scalbn};

/// A cell's sums are to be multiplied by 2 to the power of this times its `scale`. One factor for a whole row would
/// not do: the cells that matter can lie any distance below the row's largest.
const SCALE_BITS: i32 = 256;
/// A cell whose total lies outside 1 / `LARGE` to `LARGE` moves to the next scale.
const LARGE: f64 = 1e60;
/// Up to this many cells, every row is kept.
const KEPT_CELLS: usize = 1 << 18;

#[derive(Clone, Copy, Default)]
struct Cell {
    /// Of the paths that end here in any state, in a match, and in a vertical gap.
    total: f64,
    matched: f64,
    down: f64,
    scale: i32,
}

/// The weight of all alignments so far, scaled as a cell is.
#[derive(Clone, Copy, Default)]
struct Partition {
    sum: f64,
    scale: i32,
}

impl Partition {
    /// With the local alignments that end in this cell's match.
    fn with_match(self, cell: &Cell) -> Self {
        let scale = cell.scale.max(self.scale);
        Self { sum: rescaled(self.sum, self.scale - scale) + rescaled(cell.matched, cell.scale - scale), scale }
    }
}

#[inline(always)]
fn rescaled(value: f64, steps: i32) -> f64 {
    match steps {
        0 => value,
        ..-4 => 0.0,
        _ => scalbn(value, SCALE_BITS * steps),
    }
}

pub(crate) struct Posterior {
    /// For x and for y, each residue's chance of being in no pair.
    pub unpaired: [Vec<f64>; 2],
    /// For each residue of x, the chance of the pair that was asked about.
    pub paired: Vec<f64>,
}

pub(crate) struct Weights {
    local: bool,
    pairs: [[f64; 32]; 32],
    open: f64,
    /// What extending a gap weighs more than opening one.
    extension: f64,
}

impl Weights {
    pub(crate) fn new(scoring: Scoring) -> Self {
        let weight = |score: f64| exp(scoring.matrix.lambda() * score);
        let mut pairs = [[1.0; 32]; 32];
        for (weights, scores) in pairs.iter_mut().zip(scoring.matrix.scores()) {
            weights[..scores.len()].copy_from_slice(&scores.map(|score| weight(score.into())));
        }
        let open = weight(-scoring.open);
        Self { local: scoring.local, pairs, open, extension: weight(-scoring.extend) - open }
    }

    /// The row before any residue of x.
    fn first_row(&self, width: usize) -> Vec<Cell> {
        let mut cell = Cell { total: f64::from(!self.local), ..Cell::default() };
        let mut across = 0.0;
        let next = |_| {
            let this = cell;
            across = self.open * cell.total + self.extension * across;
            (cell, across) = normalised(Cell { total: across, ..cell }, across);
            this
        };
        (0..width).map(next).collect()
    }

    fn next_row(&self, above: &[Cell], row: &mut [Cell], residue: u8, y: &[u8]) {
        let weights = &self.pairs[usize::from(residue) & 31];
        let fresh = f64::from(self.local);
        let down = self.open * above[0].total + self.extension * above[0].down;
        let (mut left, mut across) = normalised(Cell { total: down, matched: 0.0, down, scale: above[0].scale }, 0.0);
        row[0] = left;
        for ((cell, &[diagonal, up]), &code) in row[1..].iter_mut().zip(above.array_windows()).zip(y) {
            let scale = diagonal.scale.max(up.scale).max(left.scale);
            let before = rescaled(diagonal.total, diagonal.scale - scale)
                + if self.local { rescaled(fresh, -scale) } else { 0.0 };
            let matched = weights[usize::from(code) & 31] * before;
            let down = rescaled(self.open * up.total + self.extension * up.down, up.scale - scale);
            across = rescaled(self.open * left.total + self.extension * across, left.scale - scale);
            (left, across) = normalised(Cell { total: matched + down + across, matched, down, scale }, across);
            *cell = left;
        }
    }

    /// `partners` names a residue of y for each of x. `tick` gets the share of the work that is done.
    pub(crate) fn posterior(
        &self,
        [x, y]: [&[u8]; 2],
        partners: &[Option<usize>],
        tick: &mut dyn FnMut(f64) -> Result<(), Cancelled>,
    ) -> Result<Posterior, Cancelled> {
        let width = y.len() + 1;
        let reversed_y: Vec<u8> = y.iter().rev().copied().collect();
        let height = x.len().isqrt().max(KEPT_CELLS / width).min(x.len());
        let mut block = vec![Cell::default(); (height + 1) * width];
        // Row r of the block follows the residue r - 1 places from the end of its stretch of x.
        let fill = |block: &mut [Cell], start: &[Cell], stretch: &[u8]| {
            block[..width].copy_from_slice(start);
            for (r, &residue) in stretch.iter().rev().enumerate() {
                let (above, row) = block[r * width..][..2 * width].split_at_mut(width);
                self.next_row(above, row, residue, &reversed_y);
            }
        };
        let mut starts = vec![self.first_row(width)];
        let mut partition = Partition::default();
        for (index, stretch) in x.rchunks(height).enumerate() {
            tick((index * height) as f64 / x.len() as f64 / 3.0)?;
            fill(&mut block, &starts[index], stretch);
            let rows = &block[width..][..stretch.len() * width];
            starts.push(rows[rows.len() - width..].to_vec());
            partition = if self.local {
                rows.iter().fold(partition, Partition::with_match)
            } else {
                let corner = rows[rows.len() - 1];
                Partition { sum: corner.total, scale: corner.scale }
            };
        }

        let mut result = Posterior { unpaired: [vec![1.0; x.len()], vec![1.0; y.len()]], paired: vec![0.0; x.len()] };
        let mut above = self.first_row(width);
        let mut row = vec![Cell::default(); width];
        let mut i = 0;
        for (index, stretch) in x.rchunks(height).enumerate().rev() {
            tick((1.0 + 2.0 * i as f64 / x.len() as f64) / 3.0)?;
            if i > 0 {
                fill(&mut block, &starts[index], stretch);
            }
            for (&residue, backward) in stretch.iter().zip(block[width..][..stretch.len() * width].rchunks(width)) {
                self.next_row(&above, &mut row, residue, y);
                // Both sums hold the pair's own weight.
                let factors = self.pairs[usize::from(residue) & 31].map(|weight| 1.0 / (weight * partition.sum));
                let chance = |forward: &Cell, backward: &Cell, code: u8| {
                    rescaled(
                        forward.matched * factors[usize::from(code) & 31] * backward.matched,
                        forward.scale + backward.scale - partition.scale,
                    )
                };
                let [of_x, of_y] = &mut result.unpaired;
                let mut in_a_pair = 0.0;
                for ((forward, backward), (&code, unpaired)) in
                    row[1..].iter().zip(backward.iter().rev()).zip(y.iter().zip(of_y))
                {
                    let chance = chance(forward, backward, code);
                    in_a_pair += chance;
                    *unpaired -= chance;
                }
                of_x[i] -= in_a_pair;
                result.paired[i] = partners[i].map_or(0.0, |j| chance(&row[j + 1], &backward[y.len() - j], y[j]));
                std::mem::swap(&mut above, &mut row);
                i += 1;
            }
        }
        result.unpaired.iter_mut().flatten().for_each(|chance| *chance = chance.clamp(0.0, 1.0));
        Ok(result)
    }
}

/// With the sum of the paths that end in a horizontal gap, which is on the cell's scale.
#[inline(always)]
fn normalised(cell: Cell, across: f64) -> (Cell, f64) {
    if (1.0 / LARGE..LARGE).contains(&cell.total) || cell.total == 0.0 {
        return (cell, across);
    }
    let step = if cell.total > 1.0 { 1 } else { -1 };
    let [total, matched, down, across] =
        [cell.total, cell.matched, cell.down, across].map(|value| rescaled(value, -step));
    (Cell { total, matched, down, scale: cell.scale + step }, across)
}
