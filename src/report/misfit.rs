//! The ways in which the best model can fail to fit. This is the one place that decides whether it does.

use super::{Adequacy, Hump};
use crate::input::Overview;

#[derive(Clone, Debug, PartialEq)]
pub enum Misfit {
    /// More gaps come in threes than any law allows.
    GapsInThrees,
    Hump(Hump),
    /// The adequacy match is below its threshold.
    Statistics,
}

impl Misfit {
    /// The most telling one, if there is any: gaps in threes would cause the other two.
    pub(crate) fn find(input: &Overview, adequacy: &Adequacy) -> Option<Self> {
        if input.gaps_in_threes.is_some() {
            Some(Self::GapsInThrees)
        } else if let Some(hump) = adequacy.hump.filter(Hump::fails) {
            Some(Self::Hump(hump))
        } else {
            (adequacy.matched < adequacy.threshold).then_some(Self::Statistics)
        }
    }
}
