//! How much simulation a run's effort buys.

use crate::report::Effort;

/// Where a check comes near its threshold, it gets this many times as many replicates again.
pub(super) const MORE_REPLICATES: usize = 4;

/// The numbers of simulations in a run of the default method. They follow the input's size and never the clock, so
/// that a seed means the same on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Plan {
    /// To learn how many events make as many gaps as the data have.
    pub pilot: usize,
    /// To calibrate, validate and estimate the parameters.
    pub training: usize,
    /// From the most probable model, for the adequacy test.
    pub replicates: usize,
    /// From each family, for its predicted gap lengths.
    pub predictions: usize,
}

impl Plan {
    /// Up to 2,400 residues get 900 training simulations. Beyond, the number falls with the square root of the
    /// size, to 400: larger alignments hold more evidence, and leave less to calibrate.
    pub(super) fn new(effort: Effort, residues: f64) -> Self {
        let standard = (900.0 * (2_400.0 / residues).sqrt()).clamp(400.0, 900.0);
        let training = match effort {
            Effort::Quick => 200.0,
            Effort::Standard => standard,
            Effort::Thorough => 5.0 * standard,
        } as usize;
        Self {
            pilot: (training / 20).max(60),
            training,
            replicates: (training / 6).max(if effort == Effort::Quick { 100 } else { 150 }),
            predictions: (training / 50).max(20),
        }
    }

    pub(super) fn total(&self) -> usize {
        self.pilot + self.training + self.replicates + 3 * self.predictions
    }
}
