//! The scales on which parameters are guessed.
//!
//! Each is measured from what the alignment itself suggests, so that a guess and its error mean the same whatever the
//! size of the data. That lets one alignment borrow the errors that were made on others.

use crate::model::Parameters;
use crate::model::shape_grid::ShapeGrids;
use crate::pipeline::Observation;
use libm::log;

pub const PARAMETERS: usize = 5;

/// The logarithms of the root length, the total rate, the insertion rate over the deletion rate, the mean insertion
/// length and the mean deletion length. A prior bounds each of these on its own.
pub type LogParameters = [f64; PARAMETERS];

pub fn log_parameters(grids: &ShapeGrids, parameters: &Parameters) -> LogParameters {
    [
        log(parameters.root_length.into()),
        log(parameters.insertion_rate + parameters.deletion_rate),
        log(parameters.insertion_rate / parameters.deletion_rate),
        grids.log_mean(parameters.insertion_law()),
        grids.log_mean(parameters.deletion_law()),
    ]
}

/// A log parameter is `origin + unit · value`.
#[derive(Clone, Copy, Debug)]
pub struct Frames {
    origins: LogParameters,
    units: LogParameters,
}

impl Frames {
    pub fn of(observation: &Observation, tree_length: f64) -> Self {
        /// About the mean and deviation of the log mean length under the priors.
        const LENGTH: (f64, f64) = (1.7, 0.8);
        let length = observation.summary.mean_length.max(1.0);
        // The root is as far from the tips as the visible events can have taken it, and a few hidden ones.
        let drift = ((observation.drift() + 5.0) / length).min(0.3);
        let rate = (observation.events.len() + 1) as f64 / (length * tree_length);
        Self {
            origins: [log(length), log(rate), 0.0, LENGTH.0, LENGTH.0],
            units: [drift, 1.0, 1.0, LENGTH.1, LENGTH.1],
        }
    }

    pub fn measure(&self, parameters: &LogParameters) -> [f64; PARAMETERS] {
        std::array::from_fn(|k| (parameters[k] - self.origins[k]) / self.units[k])
    }

    /// Spreads, from the units of the frames to those of the logarithms.
    pub(crate) fn stretch(&self, spreads: &[f64; PARAMETERS]) -> LogParameters {
        std::array::from_fn(|k| self.units[k] * spreads[k])
    }

    pub(crate) fn restore(&self, values: &[f64; PARAMETERS]) -> LogParameters {
        std::array::from_fn(|k| self.origins[k] + self.units[k] * values[k])
    }
}
