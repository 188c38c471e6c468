//! The probabilities of the models and the posteriors of their parameters, under one prior.

use super::dirichlet::Calibration;
use super::frames::log_parameters;
use super::miniature::Miniature;
use super::network::{by_family, by_variant};
use super::opinion::Opinion;
use super::plan::Plan;
use super::posterior::Posteriors;
use super::runner::SimulationRunner;
use super::screen::{Realism, Screen};
use super::simulation::{Seen, Simulation};
use super::soft_labels::model_probabilities;
use crate::RunError;
use crate::model::shape_grid::ShapeGrids;
use crate::model::{ByFamily, Model, Prior, Variant};
use crate::numeric::{quantile, sorted};
use crate::random::Purpose;
use crate::report::Variants;

/// Calibration and validation use this share of the simulations: those nearest to the data in number of gaps. The
/// rest lie at the edges of the screen, where it shapes the mix of models.
const RESEMBLING: f64 = 0.8;

pub(super) struct Weighing {
    pub families: ByFamily<f64>,
    pub family_errors: ByFamily<f64>,
    pub variants: Variants,
    pub posteriors: Posteriors,
    /// Those that resemble the data, and the calibration of the families on them.
    pub simulations: Vec<Simulation>,
    pub calibration: Calibration<3>,
}

impl Weighing {
    pub(super) fn new(
        runner: &mut SimulationRunner,
        opinion: &Opinion,
        miniature: &Miniature,
        prior: &Prior,
        plan: &Plan,
    ) -> Result<Self, RunError> {
        let in_miniature = &miniature.prior(prior);
        let screen = Screen::fit(runner, Realism::Lifelike, in_miniature, miniature.size, plan.pilot)?;
        let grids = ShapeGrids::new(&prior.shapes);
        let mut simulations = runner.run("Simulating the six models", Purpose::Training, 0..plan.training, |draw| {
            let (model, truth) = screen.draw(draw, in_miniature)?;
            let pipeline = draw.pipeline;
            let soft_labels =
                model_probabilities(&grids, pipeline.tree, draw.simulator().history(), model.variant, &truth);
            let seen = Seen::new(pipeline, &pipeline.observe(&draw.alignment()));
            let parameters = log_parameters(&grids, &truth);
            Ok(Simulation { seen, model, parameters, nuisance: draw.nuisance, soft_labels })
        })?;

        runner.tracker.begin("Weighing the models", 0.0)?;
        let difference = |simulation: &Simulation| miniature.size.difference(&simulation.seen.summary);
        let reach = quantile(&sorted(simulations.iter().map(difference)), RESEMBLING);
        simulations.retain(|simulation| difference(simulation) <= reach);
        let labelled = || simulations.iter().map(|simulation| (simulation.seen.opinion.models, simulation.soft_labels));
        let calibration = Calibration::fit(labelled().map(|(guess, truth)| (by_family(&guess), by_family(&truth))));
        let of_variants = Calibration::fit(labelled().map(|(guess, truth)| (by_variant(&guess), by_variant(&truth))));
        let (families, family_errors) = calibration.apply(by_family(&opinion.models));
        let ([sim, rim], [error, _]) = of_variants.apply(by_variant(&opinion.models));
        Ok(Self {
            families: families.into(),
            family_errors: family_errors.into(),
            variants: Variants { sim, rim, error },
            posteriors: Posteriors::new(&simulations, opinion, miniature, prior),
            simulations,
            calibration,
        })
    }

    pub(super) fn best_model(&self) -> Model {
        let variant = if self.variants.rim > self.variants.sim { Variant::Rim } else { Variant::Sim };
        Model { family: self.families.best(), variant }
    }
}
