//! When a simulation is given up.

/// A draw is abandoned once a sequence is this many times as long as the root, as in the paper's simulator.
pub(crate) const MOST_GROWTH: u32 = 25;
/// After this many abandoned draws in a row, the parameters are taken to allow no other kind.
pub(crate) const MOST_REDRAWS: u32 = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "in {MOST_REDRAWS} simulations in a row, a sequence grew past {MOST_GROWTH} times the root length or every \
     sequence was deleted. Lower the rates or the branch lengths"
)]
pub struct Runaway;
