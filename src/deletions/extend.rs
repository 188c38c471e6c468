//! Gapped extension in one direction, in a band of 32 diagonals held in two vectors.

use super::reference::{N, WALL};
use super::scores::{BLOCKED, Base, GAP_EXTEND, GAP_OPEN, MISMATCH};
use crate::align::lanes::{Block, LANES, Lanes};

/// The extension ends when every cell of a row is this far below the best.
const DROP: i16 = 60;
const BAND: usize = 2 * LANES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Match,
    Insertion,
    Deletion,
}

/// Lane l of row r has used r bases of the read and `r + l - LANES` of the reference. One more lane, always blocked,
/// lets a row be loaded shifted.
#[derive(Clone, Copy)]
struct Row {
    best: [i16; BAND + 1],
    inserted: [i16; BAND + 1],
}

#[derive(Default)]
pub(crate) struct Extender {
    rows: Vec<Row>,
    target: Vec<u8>,
}

#[inline(always)]
fn load<L: Lanes>(cells: &[i16], from: usize) -> L {
    L::load(cells[from..].first_chunk().expect("a row holds the band"))
}

/// [`Base::against`] in each lane, as masks that the compiler turns into vector code.
#[inline(always)]
fn scores(base: Base, codes: &[u8; LANES]) -> Block {
    let mut scores = [0; LANES];
    for (score, &code) in scores.iter_mut().zip(codes) {
        let mask = |holds: bool| -i16::from(holds);
        *score = MISMATCH
            + (mask(code < N) & (base.scores.mismatched - MISMATCH))
            + (mask(code == base.code) & (base.scores.matched - base.scores.mismatched))
            + (mask(code == WALL) & (BLOCKED - MISMATCH));
    }
    scores
}

impl Extender {
    /// The best extension's score. Its steps are added to `steps`, from the far end back.
    #[inline(always)]
    pub(crate) fn extend<'r, L: Lanes>(
        &mut self,
        read: &[Base],
        reference: impl Iterator<Item = &'r u8>,
        steps: &mut Vec<Step>,
    ) -> i16 {
        let Self { rows, target } = self;
        target.clear();
        target.resize(LANES, WALL);
        target.extend(reference.take(read.len() + LANES));
        target.truncate(memchr::memchr(WALL, &target[LANES..]).map_or(usize::MAX, |wall| LANES + wall));
        target.resize(read.len() + BAND, WALL);
        let mut first = Row { best: [BLOCKED; BAND + 1], inserted: [BLOCKED; BAND + 1] };
        for gap in 0..LANES {
            first.best[LANES + gap] = if gap == 0 { 0 } else { GAP_OPEN + gap as i16 * GAP_EXTEND };
        }
        // Only the first row and the last lane are read before they are written, and those never change.
        rows.resize(rows.len().max(read.len() + 1), first);
        // Adding the cost of extension back along the row turns deletions into a running maximum.
        let ramp = |half: usize, sign: i16, offset: i16| {
            L::load(&std::array::from_fn(|lane| sign * GAP_EXTEND * (half * LANES + lane) as i16 + offset))
        };
        let ramps = [(ramp(0, -1, 0), ramp(0, 1, GAP_OPEN)), (ramp(1, -1, 0), ramp(1, 1, GAP_OPEN))];
        let mut score = 0;
        let mut end = 0;
        for (r, base) in read.iter().enumerate() {
            let [above, row] = rows[r..].first_chunk_mut().expect("there is a row for each base");
            let mut carry = L::splat(BLOCKED);
            let mut before = L::splat(BLOCKED);
            let mut top = L::splat(BLOCKED);
            for (half, (up, down)) in ramps.into_iter().enumerate() {
                let from = half * LANES;
                let scores = scores(*base, target[r + from..].first_chunk().expect("the target is padded"));
                let opened = load::<L>(&above.best, from + 1).add(L::splat(GAP_OPEN));
                let inserted = opened.max(load(&above.inserted, from + 1)).add(L::splat(GAP_EXTEND));
                let undeleted = load::<L>(&above.best, from).add(L::load(&scores)).max(inserted);
                let running = undeleted.add(up).running_max(&mut carry);
                let best = undeleted.max(running.shifted(before).add(down));
                before = running;
                top = top.max(best);
                row.best[from..][..LANES].copy_from_slice(&best.store());
                row.inserted[from..][..LANES].copy_from_slice(&inserted.store());
            }
            match top.store().into_iter().fold(BLOCKED, i16::max) {
                top if top > score => {
                    score = top;
                    end = r + 1;
                }
                top if top < score - DROP => break,
                _ => {}
            }
        }
        self.trace(read, end, score, steps);
        score
    }

    fn trace(&self, read: &[Base], mut r: usize, score: i16, steps: &mut Vec<Step>) {
        let rows = &self.rows;
        let mut lane = rows[r].best.iter().position(|&cell| cell == score).expect("the best score is in its row");
        while r > 0 {
            let row = &rows[r];
            let here = rows[r].best[lane];
            if here == rows[r - 1].best[lane].saturating_add(read[r - 1].against(self.target[r - 1 + lane])) {
                steps.push(Step::Match);
                r -= 1;
            } else if here == row.inserted[lane] {
                loop {
                    steps.push(Step::Insertion);
                    r -= 1;
                    lane += 1;
                    if rows[r + 1].inserted[lane - 1] == rows[r].best[lane].saturating_add(GAP_OPEN + GAP_EXTEND) {
                        break;
                    }
                }
            } else {
                let fits =
                    |&gap: &usize| here == row.best[lane - gap].saturating_add(GAP_OPEN + gap as i16 * GAP_EXTEND);
                let gap = (1..=lane).find(fits).expect("a cell came from somewhere");
                steps.extend(std::iter::repeat_n(Step::Deletion, gap));
                lane -= gap;
            }
        }
        steps.extend(std::iter::repeat_n(Step::Deletion, lane - LANES));
    }
}
