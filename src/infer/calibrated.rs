//! The default method: probabilities calibrated on realigned simulations that resemble the data.

use super::fit_test::{FitTest, replicate};
use super::leave_out::leave_out;
use super::plan::Plan;
use super::prior_bounds::{self, Pressed, Priors};
use super::runner::SimulationRunner;
use super::screen::Realism;
use super::simulation::{Seen, Simulation};
use super::validation::validate;
use super::weighing::Weighing;
use super::{Findings, Observed, adequacy, estimates, posterior, suspects};
use crate::RunError;
use crate::model::{ByFamily, Model, Variant};
use crate::numeric::{argmax, mean, share};
use crate::report::{Caution, Crowding, DeletionBias};
use crate::summary::Statistics;
use crate::summary::statistics::COUNT;

/// A prior is widened at most this often after simulating, since each time repeats most of the run.
const MOST_WIDENINGS: usize = 2;

pub(super) fn run(
    runner: &mut SimulationRunner,
    data: &Observed,
    priors: &mut Priors,
    plan: &Plan,
) -> Result<Findings, RunError> {
    let seen = Seen::new(&runner.pipeline, data.observation);
    if !data.observation.events.is_empty() {
        priors.make_room_for_rate(likely_rates(&seen))?;
    }
    let mut weighing = Weighing::new(runner, &seen, &priors.prior, plan)?;
    for _ in 0..MOST_WIDENINGS {
        if !priors.widen(&pressed(&weighing, priors).wider)? {
            break;
        }
        runner.tracker.extend((plan.pilot + plan.training) as f64);
        weighing = Weighing::new(runner, &seen, &priors.prior, plan)?;
    }
    let Pressed { mut cautions, wider: wider_priors } = pressed(&weighing, priors);
    let model = weighing.best_model();
    let Weighing { families, family_errors, variants, posteriors, simulations, calibration } = weighing;
    let averaged = posteriors.mixed(&families, &variants);
    let by_families = ByFamily::from_fn(|family| posteriors.of_family(family, &variants));
    let nuisances = posterior::nuisances(&simulations, &seen);

    let FitTest { mut adequacy, extremes } = FitTest::new(runner, data, posteriors.of_model(model), &nuisances, plan)?;
    adequacy.crowding = Some(crowding(data, &simulations));
    let gap_lengths = adequacy::predict_gap_lengths(runner, &seen.summary, plan.predictions, |family, draw| {
        replicate(draw, &by_families[family], &nuisances)?;
        Ok(Realism::Lifelike.summary(draw))
    })?;
    let (suspects, ranking) = suspects::find(runner.pipeline.tree.names(), data, &extremes);
    cautions.extend(out_of_reach(&seen.summary.statistics, &simulations));
    Ok(Findings {
        families,
        family_errors,
        variants,
        model,
        parameters: estimates::estimate(&priors.prior, &averaged, model.family, &by_families[model.family]),
        deletion_bias: DeletionBias::of(&averaged),
        posterior: posteriors.of_model(model).to_vec(),
        statistics: seen.summary.statistics,
        adequacy,
        suspects,
        ranking,
        wider_priors,
        gap_lengths,
        left_out: leave_out(&seen, &simulations, &calibration, model.family),
        corrected_validation: None,
        validation: validate(simulations.iter().map(|simulation| simulation.model.family).zip(calibration.held_out)),
        cautions,
    })
}

/// The network's guess at the total rate plus about one standard deviation, and plus about four. The first adds no
/// more than a quarter, since a guess that is merely vague does not press on the prior.
fn likely_rates(seen: &Seen) -> [f64; 2] {
    let belief = seen.guess.given(Model::at(argmax(&seen.guess.models())));
    let log_rate = seen.frames.restore(&belief.centres)[1];
    let spread = belief.spreads[1];
    [(1.5 * spread).min(libm::log(1.25)), 6.0 * spread].map(|margin| libm::exp(log_rate + margin))
}

fn pressed(weighing: &Weighing, priors: &Priors) -> Pressed {
    let Weighing { families, variants, posteriors, .. } = weighing;
    let model = weighing.best_model();
    let averaged = posteriors.mixed(families, variants);
    let mut pressed =
        prior_bounds::find(&priors.prior, &averaged, model.family, &posteriors.of_family(model.family, variants));
    if model.variant == Variant::Rim {
        pressed.check_ratio(&priors.prior, posteriors.of_model(model));
    }
    pressed
}

/// The data's crowding, beside that of the simulations that have one rate for all sites.
fn crowding(data: &Observed, simulations: &[Simulation]) -> Crowding {
    let spread = &data.observation.spread;
    let without_loops = simulations.iter().filter(|simulation| simulation.nuisance.rates.loops.is_none());
    let even: Vec<_> = without_loops.map(|simulation| &simulation.seen.spread).collect();
    let columns = (!spread.columns.is_empty()).then(|| data.observation.mended.origin(&spread.columns));
    Crowding {
        columns: columns.map_or([0; 2], |columns| [columns.start as u32 + 1, columns.end as u32]),
        indels: spread.indels,
        residues: spread.residues,
        score: spread.score,
        p_value: share(&even, |other| other.score >= spread.score),
        busiest_fifth: Some(spread.busiest_fifth),
        busiest_fifth_by_chance: Some(mean(&even.iter().map(|other| other.busiest_fifth).collect::<Vec<_>>())),
    }
}

fn out_of_reach(observed: &Statistics, simulations: &[Simulation]) -> Option<Caution> {
    let is_beyond = |&k: &usize| {
        let values = || simulations.iter().map(|simulation| simulation.seen.summary.statistics[k]);
        values().all(|value| value < observed[k]) || values().all(|value| value > observed[k])
    };
    let beyond: Vec<usize> = (0..COUNT).filter(is_beyond).collect();
    (!beyond.is_empty()).then_some(Caution::OutOfReach(beyond))
}
