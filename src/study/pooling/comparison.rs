//! The ratios between two groups' pooled values.

use super::{Pooled, PooledEstimate};
use crate::model::{ByMeasure, Measure};
use crate::numeric::square;
use crate::report::Interval;
use libm::{exp, log};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Comparison {
    pub groups: [String; 2],
    /// The first group's value over the second's. Absent where either has none, or their units differ.
    #[serde(flatten)]
    pub ratios: ByMeasure<Option<Interval>>,
    pub same_alphabet: bool,
}

impl Comparison {
    pub(in crate::study) fn new(groups: [String; 2], first: &Pooled, second: &Pooled) -> Self {
        let same_alphabet = first.alphabet == second.alphabet;
        let likeness = if same_alphabet { likeness(first, second) } else { 0.0 };
        let ratios = ByMeasure::from_fn(|measure| {
            let both = first.estimates[measure].as_ref().zip(second.estimates[measure].as_ref());
            both.filter(|_| same_alphabet || measure == Measure::DeletionBias).map(|(a, b)| ratio(a, b, likeness))
        });
        Self { groups, ratios, same_alphabet }
    }
}

/// The correlation of the errors that the genes of each group share. The method errs alike on like genes, and that
/// cancels in their ratio. It cancels less the more they differ in their values, their evidence and their trimming.
fn likeness(first: &Pooled, second: &Pooled) -> f64 {
    let both = Measure::MAIN.map(|measure| first.estimates[measure].as_ref().zip(second.estimates[measure].as_ref()));
    let apart = |(a, b): (&PooledEstimate, &PooledEstimate)| {
        square(a.hierarchy.mean - b.hierarchy.mean) + square(log(a.shared_error / b.shared_error))
    };
    let squared_distance = both.into_iter().flatten().map(apart).sum::<f64>() + square(first.trimmed - second.trimmed);
    exp(-squared_distance / 2.0)
}

fn ratio(a: &PooledEstimate, b: &PooledEstimate, likeness: f64) -> Interval {
    let sampling = square(a.hierarchy.error) + square(b.hierarchy.error);
    let shared = square(a.shared_error) + square(b.shared_error) - 2.0 * likeness * a.shared_error * b.shared_error;
    Interval::log_normal(a.hierarchy.mean - b.hierarchy.mean, (sampling + shared).sqrt())
}
