//! The best alignment of two sequences, by Gotoh's three states.
//!
//! A row is filled in three sweeps so that the compiler can vectorise two of them: matches and vertical gaps depend
//! only on the row above, horizontal gaps are a running maximum, and the last sweep records each cell's choices.

use super::scoring::{Scores, Scoring};

/// Low enough to lose every comparison, and far from overflow.
const NONE: i32 = i32::MIN / 2;

/// Ties go to the first of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    Match,
    /// A residue of x only.
    X,
    Y,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Optimum {
    pub score: i32,
    /// The residues of x and y before the first column.
    pub offsets: [usize; 2],
    pub columns: Vec<Column>,
}

impl Optimum {
    /// Each column, with the numbers of residues of x and y before it.
    pub(crate) fn places(&self) -> impl Iterator<Item = (Column, [usize; 2])> {
        self.columns.iter().scan(self.offsets, |at, &column| {
            let before = *at;
            *at = [at[0] + usize::from(column != Column::Y), at[1] + usize::from(column != Column::X)];
            Some((column, before))
        })
    }
}

/// Keeps its buffers between pairs.
pub struct PairAligner {
    scoring: Scoring,
    scores: Scores,
    /// For each residue code, its scores along y.
    profile: Vec<i32>,
    /// For each cell, two bits for each kind of column that may follow it: the state to come from, or 3 to start.
    choices: Vec<u8>,
    rows: [Vec<i32>; 5],
}

impl PairAligner {
    pub fn new(scoring: Scoring) -> Self {
        Self {
            scoring,
            scores: scoring.matrix.scores(),
            profile: Vec::new(),
            choices: Vec::new(),
            rows: Default::default(),
        }
    }

    /// Takes a byte of memory for each pair of residues.
    pub fn align(&mut self, x: &[u8], y: &[u8]) -> Optimum {
        let (score, [mut i, mut j], mut state) = self.fill(x, y);
        let mut columns = Vec::with_capacity(i + j);
        while state < 3 && i + j > 0 {
            let column = [Column::Match, Column::X, Column::Y][usize::from(state)];
            columns.push(column);
            i = i - usize::from(column != Column::Y);
            j = j - usize::from(column != Column::X);
            state = self.choices[i * (y.len() + 1) + j] >> (2 * state) & 3;
        }
        columns.reverse();
        Optimum { score, offsets: [i, j], columns }
    }

    /// The best score, and the cell and state in which it ends.
    fn fill(&mut self, x: &[u8], y: &[u8]) -> (i32, [usize; 2], u8) {
        crate::processor::with_avx2(
            #[inline(always)]
            || self.fill_rows(x, y),
        )
    }

    #[inline(always)]
    fn fill_rows(&mut self, x: &[u8], y: &[u8]) -> (i32, [usize; 2], u8) {
        let Scoring { local, open, extend, .. } = self.scoring;
        let width = y.len() + 1;
        let open = i32::from(open);
        let extend = i32::from(extend);
        let floor = if local { 0 } else { NONE };
        // Rows are padded to whole vectors. What the padding holds flows only to the right, into more padding.
        let padded = width.next_multiple_of(16);
        self.profile.clear();
        for scores in &self.scores {
            self.profile.extend(y.iter().map(|&code| scores[usize::from(code)]));
            self.profile.resize(self.profile.len() + padded - y.len(), -1_000);
        }
        self.choices.resize((x.len() + 1) * width + 16, 0);
        for row in &mut self.rows {
            row.clear();
            row.resize(padded + 1, NONE);
        }
        let [matched, down, across, best, next_down] = &mut self.rows;
        let mut end = (0, [0, 0], 3);
        for i in 0..=x.len() {
            std::mem::swap(down, next_down);
            matched[0] = if i == 0 && !local { 0 } else { NONE };
            if i > 0 {
                let scores = &self.profile[usize::from(x[i - 1]) * padded..][..padded];
                let top = add(&mut matched[1..=padded], &best[..padded], scores);
                if local && top > end.0 {
                    end = (top, [i, matched.iter().position(|&score| score == top).unwrap_or(0)], 0);
                }
            }
            running_maximum(&mut across[1..width], &matched[..y.len()], &down[..y.len()], open, extend);
            let choices = &mut self.choices[i * width..][..padded];
            choose(
                [&matched[..padded], &down[..padded], &across[..padded]],
                &mut best[..padded],
                &mut next_down[..padded],
                choices,
                [open - extend, extend, floor],
            );
        }
        if local { end } else { (best[y.len()], [x.len(), y.len()], self.choices[x.len() * width + y.len()] & 3) }
    }
}

/// Returns the largest sum.
#[inline(always)]
fn add(sums: &mut [i32], a: &[i32], b: &[i32]) -> i32 {
    let mut top = NONE;
    for (sum, (a, b)) in sums.iter_mut().zip(a.iter().zip(b)) {
        *sum = a + b;
        top = top.max(*sum);
    }
    top
}

/// With the cost of extension added back along the row, each step waits on only one comparison.
#[inline(always)]
fn running_maximum(across: &mut [i32], matched: &[i32], down: &[i32], open: i32, extend: i32) {
    for (j, (cell, (&m, &x))) in (0..).zip(across.iter_mut().zip(matched.iter().zip(down))) {
        *cell = m.max(x) - open + j * extend;
    }
    let mut most = NONE;
    for (j, cell) in (0..).zip(across) {
        most = most.max(*cell);
        *cell = most - j * extend;
    }
}

/// `surcharge` is what opening a gap costs more than extending one.
#[inline(always)]
fn choose(
    [matched, down, across]: [&[i32]; 3],
    best: &mut [i32],
    next_down: &mut [i32],
    choices: &mut [u8],
    [surcharge, extend, floor]: [i32; 3],
) {
    let first_best = |m: i32, x: i32, y: i32| if y > m.max(x) { 2 } else { i32::from(x > m) };
    let states = matched.iter().zip(down).zip(across);
    for (((&m, &x), &y), ((best, next_down), choice)) in states.zip(best.iter_mut().zip(next_down).zip(choices)) {
        let top = m.max(x).max(y);
        *best = top.max(floor);
        *next_down = (m.max(y) - surcharge).max(x) - extend;
        let for_match = if top > floor { first_best(m, x, y) } else { 3 };
        *choice = (for_match | first_best(m, x + surcharge, y) << 2 | first_best(m, x, y + surcharge) << 4) as u8;
    }
}
