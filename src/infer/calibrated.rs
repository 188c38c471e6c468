//! The default method: probabilities calibrated on realigned simulations that resemble the data.

use super::data::Data;
use super::fit_test::{FitTest, replicate};
use super::leave_out::leave_out;
use super::miniature::Miniature;
use super::network::by_family;
use super::opinion::{Estimate, Opinion};
use super::parts::{self, work};
use super::plan::Plan;
use super::posterior::{self, Posteriors};
use super::prior_bounds::{self, Pressed, Priors};
use super::runner::{Ledger, SimulationRunner};
use super::screen::Realism;
use super::simulation::Simulation;
use super::validation::validate;
use super::weighing::Weighing;
use super::{Findings, adequacy, estimates, suspects};
use crate::RunError;
use crate::input::Dataset;
use crate::model::fit::Fit;
use crate::model::{ByFamily, Family, Substitution, Variant};
use crate::numeric::{mean, share};
use crate::pipeline::holes;
use crate::progress::{Monitor, Tracker};
use crate::report::{AlignerChoice, Caution, Crowding, DeletionBias, Overall, Settings, Spent, provisional};
use crate::summary::statistics::COUNT;
use crate::summary::{Statistics, Summary};

/// A prior is widened at most this often after simulating, since each time repeats most of the run.
const MOST_WIDENINGS: usize = 2;

/// What the stages of a run share.
struct Run<'a> {
    data: Data<'a>,
    miniature: Miniature,
    substitution: Substitution,
    plan: Plan,
    realign: bool,
}

/// What simulations of the tested data's size show.
struct Checks {
    fit: FitTest,
    /// From each family's posterior.
    predictions: ByFamily<Vec<Summary>>,
}

pub(super) fn run(
    dataset: &Dataset,
    settings: &Settings,
    priors: &mut Priors,
    monitor: Monitor,
) -> Result<(Findings, Substitution, Spent), RunError> {
    let tested = parts::to_test(dataset);
    let realign = settings.aligner == AlignerChoice::Mafft;
    let mut plan = Plan::new(settings.effort, tested.work(dataset));
    // These make the fit poor, whatever more replicates might show.
    if dataset.overview.gaps_in_threes.is_some() {
        plan.most_replicates = plan.replicates;
    }
    let mut ledger = Ledger::new(Tracker::new(monitor, dataset.residues() as f64 + plan.work), settings.seed);
    let data = Data::read(dataset, &tested, realign, &mut ledger.tracker)?;
    ledger.tracker.provisional = Some(provisional::first_guess(&by_family(&data.opinion.models).into()));
    ledger.tracker.begin("Fitting the substitution model", 0.0)?;
    let known = holes::masked(&tested.holes, &data.tested.observation.mended.rows);
    let substitution = Fit::new(dataset.alignment.alphabet, &known, &tested.tree).model();
    let run = Run { miniature: Miniature::of(&data), data, substitution, plan, realign };

    let (weighing, pressed) = run.weigh(priors, &mut ledger)?;
    ledger.tracker.provisional = Some(provisional::untested(&weighing.families));
    let checks = run.check(&weighing, priors, &mut ledger)?;
    Ok((run.findings(&weighing, pressed, checks, priors), run.substitution, ledger.spent))
}

impl Run<'_> {
    /// On the miniature, widening the priors where the data press on them.
    fn weigh(&self, priors: &mut Priors, ledger: &mut Ledger) -> Result<(Weighing, Pressed), RunError> {
        let Self { data, miniature, plan, .. } = self;
        let pipeline = miniature.part.pipeline(self.substitution.alphabet, self.realign);
        let size = work(&miniature.part.tree, miniature.residues(), miniature.part.trimming);
        let runner = &mut SimulationRunner::new(pipeline, &self.substitution, size, ledger);
        let rates = if data.tested.seen.indels > 0 { likely_rates(&data.opinion) } else { [0.0; 2] };
        priors.widen(&priors.room_for_rate(rates))?;
        let mut widenings = 0;
        loop {
            let weighing = Weighing::new(runner, &data.opinion, miniature, &priors.prior, plan)?;
            let mut pressed = pressed(&weighing, priors);
            pressed.wider.extend(priors.room_for_rate(rates));
            if widenings == MOST_WIDENINGS || !priors.widen(&pressed.wider)? {
                return Ok((weighing, pressed));
            }
            widenings += 1;
            runner.expect_more(plan.pilot + plan.training);
        }
    }

    /// A tested part keeps its own rates and lengths, since the question is the law, and parts of real data differ.
    fn check(&self, weighing: &Weighing, priors: &Priors, ledger: &mut Ledger) -> Result<Checks, RunError> {
        let Self { data, miniature, plan, .. } = self;
        let tested = &data.tested;
        let of_part = (!tested.part.is_all_of(data.dataset)).then(|| {
            let prior = priors.prior.with_root_scaled(tested.seen.summary.mean_length / data.dataset.mean_length());
            Posteriors::new(&weighing.simulations, &tested.seen.opinion, miniature, &prior)
        });
        let posteriors = of_part.as_ref().unwrap_or(&weighing.posteriors);
        let nuisances = posterior::nuisances(&weighing.simulations, miniature.roughness(data, &weighing.simulations));
        let pipeline = tested.part.pipeline(self.substitution.alphabet, self.realign);
        let runner = &mut SimulationRunner::new(pipeline, &self.substitution, tested.part.work(data.dataset), ledger);

        let model = weighing.best_model();
        let fit = FitTest::new(runner, &tested.observation, posteriors.of_model(model), &nuisances, plan)?;
        let mut predictions: ByFamily<Vec<Summary>> = ByFamily::default();
        predictions[model.family] = fit.replicates.iter().map(|replicate| replicate.summary.clone()).collect();
        for family in Family::ALL.into_iter().filter(|&family| family != model.family) {
            let posterior = posteriors.of_family(family, &weighing.variants);
            predictions[family] = adequacy::predict(runner, family, plan.predictions, |draw| {
                replicate(draw, &posterior, &nuisances)?;
                Ok(Realism::Lifelike.summary(draw))
            })?;
        }
        Ok(Checks { fit, predictions })
    }

    fn findings(&self, weighing: &Weighing, pressed: Pressed, checks: Checks, priors: &Priors) -> Findings {
        let Self { data, miniature, .. } = self;
        let Weighing { families, variants, posteriors, simulations, calibration, .. } = weighing;
        let Checks { fit: FitTest { mut adequacy, replicates }, predictions } = checks;
        let model = weighing.best_model();
        let averaged = posteriors.mixed(families, variants);
        let observed = &data.tested.seen.summary;
        adequacy.crowding = Some(self.crowding(simulations));
        let extremes: Vec<_> = replicates.iter().map(|replicate| replicate.extremes).collect();
        let (suspects, ranking) = suspects::find(data, &extremes);

        let mut cautions = pressed.cautions;
        let peers: Vec<Statistics> = if miniature.reported().is_some() {
            Family::ALL.iter().flat_map(|&family| &predictions[family]).map(|summary| summary.statistics).collect()
        } else {
            cautions.extend(out_of_reach(&observed.statistics, simulations));
            simulations.iter().map(|simulation| simulation.seen.summary.statistics).collect()
        };
        let truths = simulations.iter().map(|simulation| simulation.model.family);
        Findings {
            families: *families,
            family_errors: weighing.family_errors,
            variants: *variants,
            model,
            parameters: estimates::estimate(
                &priors.prior,
                &averaged,
                model.family,
                &posteriors.of_family(model.family, variants),
            ),
            deletion_bias: DeletionBias::of(&averaged),
            overall: Overall::of(&averaged, &priors.prior),
            log_moments: Some(posteriors.log_moments(&priors.prior, variants)),
            posterior: posteriors.of_model(model).to_vec(),
            statistics: observed.statistics,
            adequacy,
            suspects,
            ranking,
            set_aside: data.set_aside.clone(),
            division: data.division(),
            miniature: miniature.reported(),
            wider_priors: pressed.wider,
            gap_lengths: adequacy::gap_lengths(observed, &predictions),
            left_out: leave_out(data, &peers, weighing),
            corrected_validation: None,
            validation: validate(truths.zip(calibration.held_out.iter().copied())),
            cautions,
        }
    }

    /// The tested data's crowding, beside that of the simulations that have one rate for all sites.
    fn crowding(&self, simulations: &[Simulation]) -> Crowding {
        let Self { data, miniature, .. } = self;
        let observation = &data.tested.observation;
        let spread = &observation.spread;
        let without_loops = simulations.iter().filter(|simulation| simulation.nuisance.rates.loops.is_none());
        let even: Vec<_> = without_loops.map(|simulation| simulation.seen.roughness).collect();
        let in_miniature = miniature.roughness(data, simulations);
        // What chance adds to a fifth falls with the square root of the number of indels.
        let excess = mean(&even.iter().map(|other| other.busiest_fifth).collect::<Vec<_>>()) - 0.2;
        let columns =
            (!spread.columns.is_empty()).then(|| data.tested.in_file(&observation.mended.origin(&spread.columns)));
        Crowding {
            columns: columns.unwrap_or_default().map(|column| column as u32),
            indels: spread.indels,
            residues: spread.residues,
            score: spread.score,
            p_value: share(&even, |other| other.crowding >= in_miniature.crowding),
            busiest_fifth: Some(spread.busiest_fifth),
            busiest_fifth_by_chance: Some(0.2 + excess * miniature.share_of_indels(data, simulations).sqrt()),
        }
    }
}

/// The network's guess at the total rate plus about one standard deviation, and plus about four. The first adds no
/// more than a quarter, since a guess that is merely vague does not press on the prior.
fn likely_rates(opinion: &Opinion) -> [f64; 2] {
    let Estimate { centres, spreads, .. } = opinion.best();
    [(1.5 * spreads[1]).min(libm::log(1.25)), 6.0 * spreads[1]].map(|margin| libm::exp(centres[1] + margin))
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

fn out_of_reach(observed: &Statistics, simulations: &[Simulation]) -> Option<Caution> {
    let is_beyond = |&k: &usize| {
        let values = || simulations.iter().map(|simulation| simulation.seen.summary.statistics[k]);
        values().all(|value| value < observed[k]) || values().all(|value| value > observed[k])
    };
    let beyond: Vec<usize> = (0..COUNT).filter(is_beyond).collect();
    (!beyond.is_empty()).then_some(Caution::OutOfReach(beyond))
}
