//! What a run finds that its reader should know, and how each is worded. Those about the files are in `input`.

use crate::model::{Kind, Quantity};
use crate::summary::statistics::quoted_meanings;
use crate::wording::significant;
use std::fmt;

/// An end of a prior's range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bound {
    Lower,
    Upper,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Caution {
    /// A posterior presses on its prior. `kind` says whose shape it is.
    OnBound {
        quantity: Quantity,
        kind: Option<Kind>,
        bound: Bound,
        limit: f64,
    },
    /// In these statistics, by index, the data lie beyond every simulation.
    OutOfReach(Vec<usize>),
    /// The run widened a default prior to this range.
    Widened {
        quantity: Quantity,
        range: [f64; 2],
    },
    /// The user's range for the root length misses the range of the sequences' lengths.
    RootPriorMisses {
        prior: [u32; 2],
        lengths: [u32; 2],
    },
    UntrainedShapes,
    /// The sequences differ so many times as much as the tree says.
    OtherPace(f64),
}

impl fmt::Display for Caution {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::OnBound { quantity, kind, bound, limit } => {
                let name = match kind {
                    Some(Kind::Insertion) => "insertion shape",
                    Some(Kind::Deletion) => "deletion shape",
                    None => quantity.label(),
                };
                let side = if *bound == Bound::Lower { "lower" } else { "upper" };
                let limit = significant(*limit, 3);
                write!(
                    f,
                    "The {name} presses on the {side} limit of its prior ({limit}), so its true value may lie beyond."
                )
            }
            Self::OutOfReach(statistics) => write!(
                f,
                "No simulation from the priors was as extreme as the data in {}, so the estimates are extrapolated.",
                quoted_meanings(statistics.iter().copied())
            ),
            Self::Widened { quantity, range } => {
                let [low, high] = range.map(|end| significant(end, 3));
                write!(
                    f,
                    "The data pressed on the default prior of the {}, so the run widened it: {low} to {high}.",
                    quantity.label()
                )
            }
            Self::RootPriorMisses { prior: [low, high], lengths: [shortest, longest] } => write!(
                f,
                "The root length's prior ({low} to {high}) leaves out the sequences' own lengths ({shortest} to \
                 {longest}), which distorts every estimate."
            ),
            Self::UntrainedShapes => f.write_str(
                "A shape's prior reaches beyond the default, where the classifier was not trained. The probabilities \
                 are still calibrated on this run's simulations, but may be less sharp.",
            ),
            Self::OtherPace(scale) => write!(
                f,
                "The sequences differ {} times as much as the branch lengths imply, and were simulated so. The rates \
                 are still per unit of the tree's length.",
                significant(*scale, 2)
            ),
        }
    }
}
