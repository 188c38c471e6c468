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
        self.kind != [Move::Second, Move::First][side]
    }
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

    /// Each step with the column at which it starts, in the alignment and in each side.
    #[inline(always)]
    pub(crate) fn placed(&self) -> impl Iterator<Item = (Step, usize, [usize; 2])> {
        self.steps.iter().scan((0, [0, 0]), |(column, from), &step| {
            let placed = (step, *column, *from);
            *column += step.length;
            (0..2).filter(|&side| step.takes(side)).for_each(|side| from[side] += step.length);
            Some(placed)
        })
    }
}
