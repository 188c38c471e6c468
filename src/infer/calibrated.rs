//! The default method: probabilities calibrated on realigned simulations that resemble the data.

use super::dirichlet::Calibration;
use super::leave_out::leave_out;
use super::network::{Guess, LogParameters, by_family, by_variant, log_parameters};
use super::plan::Plan;
use super::posterior::Neighbourhood;
use super::prior_bounds::Pressed;
use super::runner::SimulationRunner;
use super::screen::{Screen, size_difference};
use super::soft_labels::model_probabilities;
use super::validation::validate;
use super::{Findings, Observed, adequacy, estimates, hump, prior_bounds, suspects};
use crate::RunError;
use crate::model::shape_grid::ShapeGrids;
use crate::model::{ByFamily, Model, Prior, Variant};
use crate::numeric::share;
use crate::numeric::{quantile, sorted};
use crate::pipeline::{Observation, Pipeline};
use crate::random::Purpose;
use crate::report::Caution;
use crate::report::{Crowding, Hump, Variants};
use crate::summary::features::Summary;
use crate::summary::history::inner_events;
use crate::summary::statistics::COUNT;
use crate::summary::{GapPattern, Scanner, Statistics};
use crate::tree::Tree;

/// Calibration and validation use this share of the simulations: those nearest to the data in number of gaps. The
/// rest lie at the edges of the screen, where it shapes the mix of models.
const RESEMBLING: f64 = 0.8;

pub(crate) struct Simulation {
    pub model: Model,
    pub parameters: LogParameters,
    soft_labels: [f64; Model::COUNT],
    summary: Summary,
    pub features: Vec<f32>,
    pub guess: Guess,
}

fn look_at(pipeline: &Pipeline, rows: &[Vec<u8>]) -> (Summary, Vec<f32>, Guess) {
    let Observation { summary, features } = pipeline.observe(rows);
    let guess = Guess::new(&features, summary.mean_length, pipeline.tree.length());
    (summary, features, guess)
}

pub(super) fn run(
    runner: &mut SimulationRunner,
    data: Observed,
    prior: &Prior,
    plan: &Plan,
) -> Result<Findings, RunError> {
    let (observed, features, guess) = look_at(&runner.pipeline, data.realigned);
    let screen = Screen::fit(runner, prior, &observed, plan.pilot)?;
    let grids = ShapeGrids::new(&prior.shapes);
    let simulations = runner.run("Simulating the six models", Purpose::Training, 0..plan.training, |draw| {
        let (model, truth) = screen.draw(draw, prior)?;
        let pipeline = draw.pipeline;
        let soft_labels = model_probabilities(&grids, pipeline.tree, draw.simulator().history(), model.variant, &truth);
        let (summary, features, guess) = look_at(pipeline, &draw.alignment());
        Ok(Simulation { model, parameters: log_parameters(&grids, &truth), soft_labels, summary, features, guess })
    })?;

    runner.tracker.begin("Weighing the models", 0.0)?;
    let difference = |simulation: &Simulation| size_difference(&simulation.summary, &observed);
    let reach = quantile(&sorted(simulations.iter().map(difference)), RESEMBLING);
    let resembling = || simulations.iter().filter(|simulation| difference(simulation) <= reach);
    let ((of_families, of_variants), neighbourhood) = rayon::join(
        || {
            let families = resembling().map(|s| (by_family(&s.guess.models), by_family(&s.soft_labels)));
            let variants = resembling().map(|s| (by_variant(&s.guess.models), by_variant(&s.soft_labels)));
            (Calibration::fit(families), Calibration::fit(variants))
        },
        || Neighbourhood::new(&simulations, &guess, prior, &grids),
    );
    let (families, family_errors) = of_families.apply(by_family(&guess.models));
    let ([sim, rim], [error, _]) = of_variants.apply(by_variant(&guess.models));
    let family = ByFamily::from(families).best();
    let model = Model { family, variant: if rim > sim { Variant::Rim } else { Variant::Sim } };
    let averaged = neighbourhood.sample(|_| true);
    let by_families = ByFamily::from_fn(|family| neighbourhood.sample(|model| model.family == family));
    let posterior = neighbourhood.sample(|other| other == model);

    let replicates =
        runner.run("Testing whether the best model fits", Purpose::Adequacy, 0..plan.replicates, |draw| {
            draw.history_from(&posterior)?;
            Ok(Replicate::of(draw.pipeline.tree, &draw.alignment()))
        })?;
    let own = Replicate::of(runner.pipeline.tree, data.realigned);
    let statistics: Vec<_> = replicates.iter().map(|replicate| replicate.statistics).collect();
    let extremes: Vec<_> = replicates.iter().map(|replicate| replicate.extremes).collect();
    let gap_lengths =
        adequacy::predict_gap_lengths(runner, &observed, |family| &by_families[family], plan.predictions)?;
    let (suspects, ranking) = suspects::find(runner.pipeline.tree.names(), data, observed.mean_length, &extremes);
    let mut adequacy = adequacy::assess(&observed.statistics, &statistics, adequacy::Ties::Half);
    let p_value = share(&replicates, |replicate| replicate.hump.score >= own.hump.score);
    adequacy.hump = Some(Hump { length: own.hump.length, p_value });
    let p_value = share(&replicates, |replicate| replicate.crowding.score >= own.crowding.score);
    adequacy.crowding = Some(Crowding { p_value, ..own.crowding });

    let Pressed { mut cautions, wider: wider_priors } =
        prior_bounds::find(prior, &averaged, family, &by_families[family]);
    cautions.extend(out_of_reach(&observed.statistics, &simulations));
    cautions.extend(adequacy.crowding.filter(Crowding::is_significant).map(Caution::Crowded));
    Ok(Findings {
        families: families.into(),
        family_errors: family_errors.into(),
        variants: Variants { sim, rim, error },
        model,
        parameters: estimates::estimate(prior, &averaged, family, &by_families[family]),
        posterior,
        statistics: observed.statistics,
        adequacy,
        suspects,
        ranking,
        wider_priors,
        gap_lengths,
        left_out: leave_out(&features, &resembling().collect::<Vec<_>>(), &of_families, family),
        corrected_validation: None,
        validation: validate(resembling().map(|simulation| simulation.model.family).zip(of_families.held_out)),
        cautions,
    })
}

/// What the test of fit compares between the data and the simulations from the posterior.
struct Replicate {
    statistics: Statistics,
    extremes: suspects::Extremes,
    hump: hump::Likeliest,
    crowding: Crowding,
}

impl Replicate {
    fn of(tree: &Tree, rows: &[Vec<u8>]) -> Self {
        let pattern = GapPattern::of(rows);
        let events = inner_events(tree, &pattern);
        Self {
            statistics: Scanner::default().statistics(&pattern, |_| ()),
            extremes: suspects::Extremes::of(rows),
            hump: hump::likeliest(&events),
            crowding: Crowding::of(&pattern, &events),
        }
    }
}

fn out_of_reach(observed: &Statistics, simulations: &[Simulation]) -> Option<Caution> {
    let is_beyond = |&k: &usize| {
        let values = || simulations.iter().map(|simulation| simulation.summary.statistics[k]);
        values().all(|value| value < observed[k]) || values().all(|value| value > observed[k])
    };
    let beyond: Vec<usize> = (0..COUNT).filter(is_beyond).collect();
    (!beyond.is_empty()).then_some(Caution::OutOfReach(beyond))
}
