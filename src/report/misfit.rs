//! The ways in which the best model can fail to fit. This is the one place that decides whether it does.

use super::{Adequacy, Hump, Suspect};
use crate::input::Overview;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Misfit {
    /// More gaps come in threes than any law allows.
    GapsInThrees,
    /// The model cannot explain this row.
    Suspect {
        taxon: String,
    },
    Hump(Hump),
    /// The adequacy match is below its threshold.
    Statistics,
}

impl Misfit {
    /// The most telling one, if there is any: the first two are faults of the input, and would cause the others.
    pub(crate) fn find(input: &Overview, adequacy: &Adequacy, suspects: &[Suspect]) -> Option<Self> {
        if input.gaps_in_threes.is_some() {
            Some(Self::GapsInThrees)
        } else if let Some(suspect) = suspects.iter().find(|suspect| suspect.decisive) {
            Some(Self::Suspect { taxon: suspect.taxon.clone() })
        } else if let Some(hump) = adequacy.hump.filter(Hump::fails) {
            Some(Self::Hump(hump))
        } else {
            (adequacy.matched < adequacy.threshold).then_some(Self::Statistics)
        }
    }
}
