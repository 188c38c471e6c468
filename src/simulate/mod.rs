//! Simulation along a tree: first the events, then the gaps that they leave, then residues.
//! Each step is paid for only by callers that need it.

mod columns;
pub(crate) mod events;
pub(crate) mod faults;
mod landscape;
mod lineage;
pub(crate) mod residues;
#[cfg(test)]
mod tests;

pub(crate) use events::History;
pub use residues::Residues;

use crate::alignment::Rows;
use crate::error::{MOST_REDRAWS, Runaway};
use crate::model::Parameters;
use crate::model::Unevenness;
use crate::random::Rng;
use crate::summary::{GapPattern, Scanner, Statistics};
use crate::tree::Tree;
use columns::{Columns, Origin};

/// One thread's buffers. After the first few draws, the gaps of a simulation allocate nothing.
pub struct Simulator<'a> {
    tree: &'a Tree,
    history: History,
    columns: Columns,
    pattern: GapPattern,
    scanner: Scanner,
}

impl<'a> Simulator<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self {
            tree,
            history: History::default(),
            columns: Columns::default(),
            pattern: GapPattern::default(),
            scanner: Scanner::default(),
        }
    }

    /// Draws a history, with fresh parameters each time that one must be repeated. Returns the parameters that
    /// held and the number of redraws.
    #[inline]
    pub fn draw(
        &mut self,
        rng: &mut Rng,
        parameters: impl FnMut(&mut Rng) -> Parameters,
    ) -> Result<(Parameters, u32), Runaway> {
        self.draw_uneven(&Unevenness::default(), rng, parameters)
    }

    /// The same, with rates that vary.
    #[inline]
    pub fn draw_uneven(
        &mut self,
        rates: &Unevenness,
        rng: &mut Rng,
        mut parameters: impl FnMut(&mut Rng) -> Parameters,
    ) -> Result<(Parameters, u32), Runaway> {
        for redraws in 0..MOST_REDRAWS {
            let drawn = parameters(rng);
            if self.history.draw(self.tree, &drawn, rates, rng) {
                return Ok((drawn, redraws));
            }
        }
        Err(Runaway)
    }

    /// Draws a history that is not repeated. It may be used only if this returns true.
    pub(crate) fn draw_once(&mut self, rng: &mut Rng, parameters: &Parameters) -> bool {
        self.history.draw(self.tree, parameters, &Unevenness::default(), rng)
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// The statistics of the last draw's true alignment.
    pub(crate) fn statistics(&mut self) -> Statistics {
        self.columns.build(self.tree, &self.history, &mut self.pattern, |_| ());
        self.scanner.statistics(&self.pattern, |_| ())
    }

    /// The last draw with residues.
    pub fn true_alignment(&mut self, residues: &Residues, rng: &mut Rng) -> Rows {
        let landscape = &self.history.landscape;
        let mut in_loop = Vec::new();
        self.columns.build(self.tree, &self.history, &mut self.pattern, |origin| match origin {
            _ if !landscape.has_loops() => {}
            Origin::Root(residues) => in_loop.extend(residues.map(|residue| landscape.is_loop(residue))),
            Origin::Inserted { after, length } => {
                in_loop.resize(in_loop.len() + length as usize, landscape.is_loop(after))
            }
        });
        let mut in_loop = in_loop.into_iter();
        residues.evolve(self.tree, &self.pattern, |rng| landscape.rate_class(in_loop.next() == Some(true), rng), rng)
    }
}
