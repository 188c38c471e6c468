//! Ranks the data among replicates from the best model's posterior, with as much nuisance as the data seem to have.

use super::adequacy::{Ties, assess};
use super::plan::{MORE_REPLICATES, Plan};
use super::runner::{Draw, SimulationRunner};
use super::suspects::Extremes;
use super::{Observed, hump};
use crate::RunError;
use crate::error::Runaway;
use crate::model::{Nuisance, Parameters};
use crate::numeric::share;
use crate::random::Purpose;
use crate::report::{Adequacy, Hump};
use crate::summary::Statistics;
use rand::seq::IndexedRandom;
use std::ops::RangeInclusive;

/// A check fails at a p-value of 0.01. After the first replicates, any up to this may still turn out to.
const IN_DOUBT: f64 = 0.06;
/// After all of them, another seed could still take one of these across: its own replicates are one source of error,
/// and its own posterior another.
const BORDERLINE: RangeInclusive<f64> = 0.002..=0.03;

struct Replicate {
    statistics: Statistics,
    extremes: Extremes,
    hump: f64,
}

pub(super) struct FitTest {
    pub adequacy: Adequacy,
    pub extremes: Vec<Extremes>,
}

/// Leaves a history in the simulator.
pub(super) fn replicate(draw: &mut Draw, posterior: &[Parameters], nuisances: &[Nuisance]) -> Result<(), Runaway> {
    draw.nuisance = *nuisances.choose(&mut draw.rng).expect("some simulations were kept");
    draw.history_from(posterior).map(drop)
}

impl FitTest {
    pub(super) fn new(
        runner: &mut SimulationRunner,
        data: &Observed,
        posterior: &[Parameters],
        nuisances: &[Nuisance],
        plan: &Plan,
    ) -> Result<Self, RunError> {
        // Lone events count here, or most humps would go unseen. Faults make humps too, but so they do in the replicates.
        let own_hump = hump::likeliest(&data.observation.events);
        let simulate = |runner: &mut SimulationRunner, indices| {
            runner.run("Testing whether the best model fits", Purpose::Adequacy, indices, |draw| {
                replicate(draw, posterior, nuisances)?;
                let rows = draw.alignment();
                let observation = draw.pipeline.observe(&rows);
                let hump = hump::likeliest(&observation.events).score;
                Ok(Replicate { statistics: observation.summary.statistics, extremes: Extremes::of(&rows), hump })
            })
        };
        let judge = |replicates: &[Replicate]| {
            let statistics: Vec<_> = replicates.iter().map(|replicate| replicate.statistics).collect();
            let p_value = share(replicates, |replicate| replicate.hump >= own_hump.score);
            let hump = Some(Hump { length: own_hump.length, p_value });
            Adequacy { hump, ..assess(&data.observation.summary.statistics, &statistics, Ties::Half) }
        };

        let mut replicates = simulate(runner, 0..plan.replicates)?;
        let mut adequacy = judge(&replicates);
        if adequacy.lowest_p_value() <= IN_DOUBT {
            runner.tracker.extend((MORE_REPLICATES * plan.replicates) as f64);
            replicates.extend(simulate(runner, plan.replicates..(1 + MORE_REPLICATES) * plan.replicates)?);
            adequacy = judge(&replicates);
        }
        adequacy.borderline = BORDERLINE.contains(&adequacy.lowest_p_value());
        Ok(Self { adequacy, extremes: replicates.iter().map(|replicate| replicate.extremes).collect() })
    }
}
