//! Ranks the data among replicates from the best model's posterior, with as much nuisance as the data seem to have.

use super::adequacy::{Ties, assess};
use super::hump;
use super::plan::Plan;
use super::runner::{Draw, SimulationRunner};
use super::suspects::Extremes;
use crate::RunError;
use crate::error::Runaway;
use crate::model::{Nuisance, Parameters};
use crate::numeric::share;
use crate::pipeline::Observation;
use crate::random::Purpose;
use crate::report::{Adequacy, Hump};
use crate::summary::Summary;
use rand::seq::IndexedRandom;
use std::ops::RangeInclusive;

/// A check is beyond doubt once this share of the first replicates' number, and at least so many, have been as extreme
/// as the data (Besag and Clifford 1991). Most data get there at once.
const BEYOND_DOUBT: (f64, f64) = (0.06, 7.0);
/// After all of them, another seed could still take one of these across: its own replicates are one source of error,
/// and its own posterior another.
const BORDERLINE: RangeInclusive<f64> = 0.002..=0.03;

pub(super) struct Replicate {
    pub summary: Summary,
    pub extremes: Extremes,
    hump: f64,
}

pub(super) struct FitTest {
    pub adequacy: Adequacy,
    pub replicates: Vec<Replicate>,
}

/// Leaves a history in the simulator.
pub(super) fn replicate(draw: &mut Draw, posterior: &[Parameters], nuisances: &[Nuisance]) -> Result<(), Runaway> {
    draw.nuisance = *nuisances.choose(&mut draw.rng).expect("some simulations were kept");
    draw.history_from(posterior).map(drop)
}

impl FitTest {
    pub(super) fn new(
        runner: &mut SimulationRunner,
        data: &Observation,
        posterior: &[Parameters],
        nuisances: &[Nuisance],
        plan: &Plan,
    ) -> Result<Self, RunError> {
        // Lone events count here, or most humps would go unseen. Faults make humps too, but so they do in the replicates.
        let own_hump = hump::likeliest(&data.events);
        let simulate = |runner: &mut SimulationRunner, indices| {
            runner.run("Testing whether the best model fits", Purpose::Adequacy, indices, |draw| {
                replicate(draw, posterior, nuisances)?;
                let rows = draw.alignment();
                let observation = draw.pipeline.observe(&rows);
                let hump = hump::likeliest(&observation.events).score;
                Ok(Replicate { summary: observation.summary, extremes: Extremes::of(&rows), hump })
            })
        };
        let judge = |replicates: &[Replicate]| {
            let statistics: Vec<_> = replicates.iter().map(|replicate| replicate.summary.statistics).collect();
            let p_value = share(replicates, |replicate| replicate.hump >= own_hump.score);
            let hump = Some(Hump { length: own_hump.length, p_value });
            Adequacy { hump, ..assess(&data.summary.statistics, &statistics, Ties::Half) }
        };

        let mut replicates = simulate(runner, 0..plan.replicates)?;
        let mut adequacy = judge(&replicates);
        let enough = (BEYOND_DOUBT.0 * plan.replicates as f64).max(BEYOND_DOUBT.1);
        while adequacy.lowest_p_value() * (replicates.len() as f64) < enough && replicates.len() < plan.most_replicates
        {
            let more = replicates.len()..plan.most_replicates.min(replicates.len() + plan.replicates);
            runner.expect_more(more.len());
            replicates.extend(simulate(runner, more)?);
            adequacy = judge(&replicates);
        }
        adequacy.borderline = BORDERLINE.contains(&adequacy.lowest_p_value());
        Ok(Self { adequacy, replicates })
    }
}
