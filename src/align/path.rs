//! How two sequences or profiles are aligned, as runs of moves.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Move {
    Both,
    /// Columns of the first, against a gap in the second.
    First,
    Second,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub kind: Move,
    pub length: usize,
}

impl Step {
    /// Whether the step uses up columns of side 0 or 1.
    #[inline(always)]
    pub(crate) fn takes(self, side: usize) -> bool {
        match self.kind {
            Move::Both => true,
            Move::First => side == 0,
            Move::Second => side == 1,
        }
    }
}

/// A step, and where it starts.
pub(crate) struct Placed {
    pub step: Step,
    /// In the alignment.
    pub column: usize,
    /// In each side.
    pub from: [usize; 2],
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Path {
    pub steps: Vec<Step>,
}

impl Path {
    #[inline(always)]
    pub(crate) fn push(&mut self, kind: Move, length: usize) {
        match self.steps.last_mut() {
            Some(last) if last.kind == kind => last.length += length,
            _ if length > 0 => self.steps.push(Step { kind, length }),
            _ => {}
        }
    }

    pub(crate) fn width(&self) -> usize {
        self.steps.iter().map(|step| step.length).sum()
    }

    #[inline(always)]
    pub(crate) fn placed(&self) -> impl Iterator<Item = Placed> {
        self.steps.iter().scan((0, [0, 0]), |(column, from), &step| {
            let placed = Placed { step, column: *column, from: *from };
            *column += step.length;
            (0..2).filter(|&side| step.takes(side)).for_each(|side| from[side] += step.length);
            Some(placed)
        })
    }
}
