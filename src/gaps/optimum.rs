//! The best alignment of two sequences, by Gotoh's three states.
//!
//! A row is filled in three sweeps so that the compiler can vectorise two of them: matches and vertical gaps depend
//! only on the row above, horizontal gaps are a running maximum, and the last sweep records each cell's choices.

use super::scoring::{STEPS, Scores, Scoring};

/// Low enough to lose every comparison, and far from overflow.
const NONE: i32 = i32::MIN / 2;
/// Rows are padded to a multiple of this many cells, so that the vectorised sweeps leave no remainder.
const VECTOR: usize = 16;

/// The states, as they are packed into a cell's choices. `START` is where a path begins.
const MATCHED: u8 = 0;
const DOWN: u8 = 1;
const ACROSS: u8 = 2;
const START: u8 = 3;
const STATE_MASK: u8 = 0b11;

/// Ties go to the first of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    Match,
    /// A residue of x only.
    X,
    Y,
}

/// A column, and where it lies in the two sequences.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub column: Column,
    /// The numbers of residues of x and y before it.
    pub before: [usize; 2],
}

impl Place {
    pub(crate) fn is_match(&self) -> bool {
        self.column == Column::Match
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Optimum {
    pub score: f64,
    /// The residues of x and y before the first column.
    pub offsets: [usize; 2],
    pub columns: Vec<Column>,
}

impl Optimum {
    pub(crate) fn places(&self) -> impl Iterator<Item = Place> {
        self.columns.iter().scan(self.offsets, |at, &column| {
            let before = *at;
            *at = [at[0] + usize::from(column != Column::Y), at[1] + usize::from(column != Column::X)];
            Some(Place { column, before })
        })
    }
}

/// Where the best path ends.
struct End {
    score: i32,
    cell: [usize; 2],
    state: u8,
}

/// The scores along the current row of the paths that end in each state.
#[derive(Default)]
struct Rows {
    matched: Vec<i32>,
    down: Vec<i32>,
    across: Vec<i32>,
    /// In any state.
    best: Vec<i32>,
    /// `down` of the row below.
    next_down: Vec<i32>,
}

/// Keeps its buffers between pairs.
pub struct PairAligner {
    scoring: Scoring,
    /// All scores here are in [`STEPS`].
    scores: Scores,
    /// For each residue code, its scores along y.
    profile: Vec<i32>,
    /// For each cell, two bits for each kind of column that may follow it: the state to come from, or [`START`].
    choices: Vec<u8>,
    rows: Rows,
}

impl PairAligner {
    pub fn new(scoring: Scoring) -> Self {
        Self {
            scoring,
            scores: scoring.matrix.scores().map(|row| row.map(|score| score * STEPS as i32)),
            profile: Vec::new(),
            choices: Vec::new(),
            rows: Rows::default(),
        }
    }

    /// Takes a byte of memory for each pair of residues.
    pub fn align(&mut self, x: &[u8], y: &[u8]) -> Optimum {
        let End { score, cell: [mut i, mut j], mut state } = self.fill(x, y);
        let mut columns = Vec::with_capacity(i + j);
        while state != START && i + j > 0 {
            let column = match state {
                MATCHED => Column::Match,
                DOWN => Column::X,
                _ => Column::Y,
            };
            columns.push(column);
            i -= usize::from(column != Column::Y);
            j -= usize::from(column != Column::X);
            state = self.choices[i * (y.len() + 1) + j] >> (2 * state) & STATE_MASK;
        }
        columns.reverse();
        Optimum { score: f64::from(score) / STEPS, offsets: [i, j], columns }
    }

    fn fill(&mut self, x: &[u8], y: &[u8]) -> End {
        crate::processor::with_avx2(
            #[inline(always)]
            || self.fill_rows(x, y),
        )
    }

    #[inline(always)]
    fn fill_rows(&mut self, x: &[u8], y: &[u8]) -> End {
        let Scoring { local, open, extend, .. } = self.scoring;
        let width = y.len() + 1;
        let [open, extend] = [open, extend].map(|cost| (cost * STEPS).round() as i32);
        let floor = if local { 0 } else { NONE };
        // What the padding holds flows only to the right, into more padding.
        let padded = width.next_multiple_of(VECTOR);
        self.profile.clear();
        for scores in &self.scores {
            self.profile.extend(y.iter().map(|&code| scores[usize::from(code)]));
            self.profile.resize(self.profile.len() + padded - y.len(), -1_000);
        }
        self.choices.resize((x.len() + 1) * width + VECTOR, 0);
        let Rows { matched, down, across, best, next_down } = &mut self.rows;
        for row in [&mut *matched, &mut *down, &mut *across, &mut *best, &mut *next_down] {
            row.clear();
            row.resize(padded + 1, NONE);
        }
        let costs = Costs { surcharge: open - extend, extend, floor };
        let mut end = End { score: 0, cell: [0, 0], state: START };
        for i in 0..=x.len() {
            std::mem::swap(down, next_down);
            matched[0] = if i == 0 && !local { 0 } else { NONE };
            if i > 0 {
                let scores = &self.profile[usize::from(x[i - 1]) * padded..][..padded];
                let top = add(&mut matched[1..=padded], &best[..padded], scores);
                if local && top > end.score {
                    let j = matched.iter().position(|&score| score == top).unwrap_or(0);
                    end = End { score: top, cell: [i, j], state: MATCHED };
                }
            }
            running_maximum(&mut across[1..width], &matched[..y.len()], &down[..y.len()], open, extend);
            let choices = &mut self.choices[i * width..][..padded];
            choose(
                &matched[..padded],
                &down[..padded],
                &across[..padded],
                &mut best[..padded],
                &mut next_down[..padded],
                choices,
                costs,
            );
        }
        if local {
            return end;
        }
        let state = self.choices[x.len() * width + y.len()] & STATE_MASK;
        End { score: best[y.len()], cell: [x.len(), y.len()], state }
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

#[derive(Clone, Copy)]
struct Costs {
    /// What opening a gap costs more than extending one.
    surcharge: i32,
    extend: i32,
    /// A path that scores no more than this starts afresh.
    floor: i32,
}

/// Records each cell's best score and its choices, and starts the vertical gaps of the next row.
#[inline(always)]
fn choose(
    matched: &[i32],
    down: &[i32],
    across: &[i32],
    best: &mut [i32],
    next_down: &mut [i32],
    choices: &mut [u8],
    Costs { surcharge, extend, floor }: Costs,
) {
    let first_best = |m: i32, x: i32, y: i32| {
        if y > m.max(x) { i32::from(ACROSS) } else { i32::from(if x > m { DOWN } else { MATCHED }) }
    };
    let states = matched.iter().zip(down).zip(across);
    for (((&m, &x), &y), ((best, next_down), choice)) in states.zip(best.iter_mut().zip(next_down).zip(choices)) {
        let top = m.max(x).max(y);
        *best = top.max(floor);
        *next_down = (m.max(y) - surcharge).max(x) - extend;
        let for_match = if top > floor { first_best(m, x, y) } else { i32::from(START) };
        *choice = (for_match | first_best(m, x + surcharge, y) << 2 | first_best(m, x, y + surcharge) << 4) as u8;
    }
}
