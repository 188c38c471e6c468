//! Spends realignments on simulations that resemble the data in size. The rule sees the number of events and the
//! sequences' mean length, and never the model.

use super::runner::{Draw, SimulationRunner};
use crate::RunError;
use crate::error::Runaway;
use crate::model::{Model, Parameters, Prior};
use crate::numeric::sorted;
use crate::random::Purpose;
use crate::summary::features::Summary;
use crate::summary::statistics::UNIQUE_GAPS;
use libm::log;
use std::ops::RangeInclusive;

/// The aligner does not change the sequences' lengths, so a window on them biases nothing.
const LENGTH_FACTOR: f64 = 1.2;
/// Pilot draws whose gaps are within this factor of the data's show how many events the data may have had.
const GAP_FACTOR: f64 = 1.35;
/// Where few come that near, the window still rests on this many.
const FEWEST_NEIGHBOURS: usize = 12;
/// Where a user's prior can hardly reach the data, the last of this many draws is taken as it is.
const MOST_ATTEMPTS: usize = 3_000;

pub(crate) struct Screen {
    mean_length: f64,
    events: RangeInclusive<usize>,
}

struct Pilot {
    events: usize,
    /// From the data, by [`size_difference`].
    difference: f64,
}

/// How far apart two alignments are in their numbers of unique gaps, as a log ratio.
pub(crate) fn size_difference(a: &Summary, b: &Summary) -> f64 {
    log((a.statistics[UNIQUE_GAPS] + 3.0) / (b.statistics[UNIQUE_GAPS] + 3.0)).abs()
}

impl Screen {
    /// An aligner merges gaps and invents others, so the window on events is learnt from realigned pilot draws.
    pub(crate) fn fit(
        runner: &mut SimulationRunner,
        prior: &Prior,
        observed: &Summary,
        pilots: usize,
    ) -> Result<Self, RunError> {
        let open = Self { mean_length: observed.mean_length, events: 0..=usize::MAX };
        let pilot = runner.run("Finding simulations like your data", Purpose::Pilot, 0..pilots, |draw| {
            open.draw(draw, prior)?;
            let events = draw.simulator().history().events.len();
            Ok(Pilot { events, difference: size_difference(&Summary::of(&draw.alignment()), observed) })
        })?;
        let reach = sorted(pilot.iter().map(|draw| draw.difference))[FEWEST_NEIGHBOURS - 1].max(log(GAP_FACTOR));
        let events = sorted(pilot.iter().filter(|draw| draw.difference <= reach).map(|draw| draw.events as f64));
        let fewest = events[0];
        let most = events[events.len() - 1];
        // So small a sample misses the tails, so the window gets a margin of a quarter and an event or two.
        Ok(Self { events: (0.8 * fewest - 1.0) as usize..=(1.25 * most + 2.0) as usize, ..open })
    }

    /// Draws models and parameters from the prior until a history passes, and leaves it in the simulator.
    pub(crate) fn draw(&self, draw: &mut Draw, prior: &Prior) -> Result<(Model, Parameters), Runaway> {
        let mut attempts = 0;
        loop {
            let model = Model::draw(&mut draw.rng);
            let parameters = draw.history(|rng| prior.draw(model, rng))?;
            let tree = draw.pipeline.tree;
            let history = draw.simulator().history();
            let ratio = history.tip_lengths(tree).map(f64::from).sum::<f64>() / tree.taxa() as f64 / self.mean_length;
            let passes = self.events.contains(&history.events.len()) && ratio.max(1.0 / ratio) <= LENGTH_FACTOR;
            attempts += 1;
            if passes || attempts == MOST_ATTEMPTS {
                return Ok((model, parameters));
            }
        }
    }
}
