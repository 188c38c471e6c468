//! How much simulation a run's effort buys.

use super::miniature::work_of_miniature;
use crate::report::Effort;

/// The numbers of simulations in a run of the default method. They follow the input's size and never the clock, so
/// that a seed means the same on every machine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Plan {
    /// To learn how many events make as many gaps as the data have.
    pub pilot: usize,
    /// To calibrate, validate and estimate the parameters.
    pub training: usize,
    /// From the most probable model, for the adequacy test: so many at a time, while a check is in doubt.
    pub replicates: usize,
    pub most_replicates: usize,
    /// From each of the other families, for its predicted gap lengths.
    pub predictions: usize,
    /// About what all that costs, without any doubt.
    pub work: f64,
}

impl Plan {
    /// For data of which one simulation takes this much work. Larger alignments hold more evidence, and leave less to
    /// calibrate.
    pub(super) fn new(effort: Effort, work: f64) -> Self {
        let standard = (900.0 * (2_000.0 / work).sqrt()).clamp(400.0, 900.0);
        let replicates = (900_000.0 / work).clamp(60.0, 150.0);
        let (training, factor) = match effort {
            Effort::Quick => (200.0, 1.0),
            Effort::Standard => (standard, 1.0),
            Effort::Thorough => (5.0 * standard, 5.0),
        };
        let pilot = (training / 20.0).max(60.0);
        let predictions = factor * (replicates / 4.0).min(20.0);
        Self {
            pilot: pilot as usize,
            training: training as usize,
            replicates: (factor * replicates) as usize,
            // A check fails at a p-value of 0.01, which takes at least 200 to tell.
            most_replicates: (factor * (20_000_000.0 / work).clamp(200.0, 750.0)) as usize,
            predictions: predictions as usize,
            work: (pilot + training) * work_of_miniature(work) + (factor * replicates + 2.0 * predictions) * work,
        }
    }
}
