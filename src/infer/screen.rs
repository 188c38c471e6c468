//! Spends realignments on simulations that resemble the data in size. The rule sees the number of events and the
//! sequences' mean length, and never the model.

use super::runner::{Draw, SimulationRunner};
use crate::RunError;
use crate::error::Runaway;
use crate::model::{Faults, Unevenness};
use crate::model::{Model, Parameters, Prior};
use crate::numeric::sorted;
use crate::random::Purpose;
use crate::summary::Summary;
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

/// Trimming takes the inserted residues, so the true sequences may be this much longer than they look.
const TRIMMED_LENGTH_FACTOR: f64 = 2.5;
/// Parameters that promise this many times too few or too many events are not worth a history.
const HOPELESS: f64 = 5.0;

/// What the simulations are to be like.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Realism {
    /// The paper's: one rate, no faults, and nothing set aside.
    Flawless,
    Lifelike,
}

impl Realism {
    /// Of the last history's alignment.
    pub(super) fn summary(self, draw: &mut Draw) -> Summary {
        let rows = draw.alignment();
        match self {
            Self::Flawless => Summary::of(&rows),
            Self::Lifelike => draw.pipeline.observe(&rows).summary,
        }
    }
}

pub(super) struct Screen {
    realism: Realism,
    mean_length: f64,
    events: RangeInclusive<usize>,
}

struct Pilot {
    events: usize,
    /// From the data, by [`Size::difference`].
    difference: f64,
}

/// What simulations are to share with the data.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub mean_length: f64,
    pub unique_gaps: f64,
}

impl Size {
    pub(super) fn of(summary: &Summary) -> Self {
        Self { mean_length: summary.mean_length, unique_gaps: summary.statistics[UNIQUE_GAPS] }
    }

    /// How far an alignment is from it in its number of unique gaps, as a log ratio.
    pub(super) fn difference(self, other: &Summary) -> f64 {
        log((other.statistics[UNIQUE_GAPS] + 3.0) / (self.unique_gaps + 3.0)).abs()
    }
}

impl Screen {
    /// An aligner merges gaps and invents others, so the window on events is learnt from realigned pilot draws.
    pub(super) fn fit(
        runner: &mut SimulationRunner,
        realism: Realism,
        prior: &Prior,
        observed: Size,
        pilots: usize,
    ) -> Result<Self, RunError> {
        let open = Self { realism, mean_length: observed.mean_length, events: 0..=usize::MAX };
        let pilot = runner.run("Finding simulations like your data", Purpose::Pilot, 0..pilots, |draw| {
            open.draw(draw, prior)?;
            let events = draw.simulator().history().events.len();
            Ok(Pilot { events, difference: observed.difference(&realism.summary(draw)) })
        })?;
        let reach = sorted(pilot.iter().map(|draw| draw.difference))[FEWEST_NEIGHBOURS - 1].max(log(GAP_FACTOR));
        let events = sorted(pilot.iter().filter(|draw| draw.difference <= reach).map(|draw| draw.events as f64));
        // So small a sample misses the tails, so the window gets a margin, and an event or two. Faults loosen the tie
        // between events and gaps, and the tail of insertions that trimming hides is longer still.
        let [below, above] = match realism {
            Realism::Flawless => [0.8, 1.25],
            Realism::Lifelike if runner.pipeline.trimming.is_some() => [0.65, 2.5],
            Realism::Lifelike => [0.65, 1.4],
        };
        let fewest = (below * events[0] - 1.0) as usize;
        let most = (above * events[events.len() - 1] + 2.0) as usize;
        Ok(Self { events: fewest..=most, ..open })
    }

    /// Draws models and parameters from the prior until a history passes, and leaves it in the simulator.
    pub(super) fn draw(&self, draw: &mut Draw, prior: &Prior) -> Result<(Model, Parameters), Runaway> {
        let tree = draw.pipeline.tree;
        let longest = if draw.pipeline.trimming.is_some() { TRIMMED_LENGTH_FACTOR } else { LENGTH_FACTOR };
        let exposure = self.mean_length * tree.length();
        let mut attempts = 0;
        loop {
            if self.realism == Realism::Lifelike {
                draw.nuisance.rates = Unevenness::draw(&mut draw.rng);
            }
            let model = Model::draw(&mut draw.rng);
            let parameters = draw.history(|rng| self.promising(exposure, || prior.draw(model, rng)))?;
            let history = draw.simulator().history();
            let ratio = history.tip_lengths(tree).map(f64::from).sum::<f64>() / tree.taxa() as f64 / self.mean_length;
            let passes =
                self.events.contains(&history.events.len()) && ratio <= longest && 1.0 / ratio <= LENGTH_FACTOR;
            attempts += 1;
            if passes || attempts == MOST_ATTEMPTS {
                if self.realism == Realism::Lifelike {
                    draw.nuisance.faults = Faults::draw(draw.pipeline.alphabet, &mut draw.rng);
                }
                return Ok((model, parameters));
            }
        }
    }

    /// The first parameters whose rates could pass. That depends on no model, since all have one prior on the total.
    fn promising(&self, exposure: f64, mut from_prior: impl FnMut() -> Parameters) -> Parameters {
        let least = *self.events.start() as f64 / HOPELESS - 1.0;
        let most = (*self.events.end() as f64 + 2.0) * HOPELESS;
        let mut parameters = from_prior();
        for _ in 0..if self.realism == Realism::Lifelike { 100 } else { 0 } {
            if (least..=most).contains(&((parameters.insertion_rate + parameters.deletion_rate) * exposure)) {
                break;
            }
            parameters = from_prior();
        }
        parameters
    }
}
