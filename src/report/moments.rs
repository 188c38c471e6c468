//! A run's posteriors in the form that a study pools.

use crate::model::shape_grid::ShapeGrids;
use crate::model::{ByFamily, ByMeasure, Measure, Parameters};
use crate::numeric::{deviation, mean};
use serde::{Deserialize, Serialize};

/// Of the natural logarithm of a measure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Moments {
    pub mean: f64,
    pub deviation: f64,
}

/// Given each family; and given RIM, for the measures that SIM would fix.
pub type LogMoments = ByFamily<ByMeasure<Moments>>;

impl Moments {
    pub(crate) fn of(measure: Measure, sample: &[Parameters], grids: &ShapeGrids) -> Self {
        let logarithms: Vec<f64> = sample.iter().map(|draw| measure.logarithm(draw, grids)).collect();
        Self { mean: mean(&logarithms), deviation: deviation(&logarithms) }
    }
}
