//! The procedure of Wygoda et al. (2024), step for step. `docs/paper.md` sets it beside the default.

mod correction;
mod lasso;
pub(super) mod nearest;
mod table;

use super::adequacy::{self, Ties};
use super::network::{by_family, by_variant};
use super::runner::{DRAW_WORK, Ledger, SimulationRunner};
use super::screen::{Realism, Screen, Size};
use super::validation::validate;
use super::{Findings, estimates, prior_bounds};
use crate::RunError;
use crate::input::Dataset;
use crate::limits;
use crate::model::fit::Fit;
use crate::model::{ByFamily, Family, Model, Prior, Substitution, Variant};
use crate::numeric::argmax;
use crate::pipeline::Pipeline;
use crate::progress::{Monitor, Tracker};
use crate::random::Purpose;
use crate::report::DeletionBias;
use crate::report::{AlignerChoice, Effort, Settings, Spent};
use crate::report::{LeftOut, Ranking, Validation, Variants};
use crate::summary::Summary;
use crate::summary::statistics::COUNT;
use crate::summary::{Statistics, statistics_of};
use crate::tree::Tree;
use correction::{Correction, REALIGNED_PER_MODEL};
use nearest::{Metric, Nearest, Point, VOTERS};
use rayon::prelude::*;
use table::{Table, votes};

/// Each confusion matrix scores this many simulations.
const TESTS: usize = 300;
const PILOTS: usize = 120;
const PREDICTIONS: usize = 40;
/// The adequacy test resamples the parameters of this many rows.
const RESAMPLED: usize = 50;
/// Statistics are left out against this many of the table's rows: against all, it would take 27 times as long.
const LEAVE_OUT_ROWS: usize = 30_000;

fn table_rows(effort: Effort) -> usize {
    Model::COUNT * if effort == Effort::Quick { 50_000 } else { 500_000 }
}

fn replicates(effort: Effort) -> usize {
    if effort == Effort::Quick { 1_000 } else { 10_000 }
}

/// A run's work, in alignments.
fn work(effort: Effort) -> f64 {
    let alignments = Model::COUNT * REALIGNED_PER_MODEL + PILOTS + TESTS + 3 * PREDICTIONS + replicates(effort);
    alignments as f64 + DRAW_WORK * (2 * table_rows(effort)) as f64
}

fn family_votes(nearest: &Nearest) -> [f64; 3] {
    // Rounded, so that 45 and 45 votes make exactly 0.9.
    by_family(&votes(nearest)).map(|share| (share * VOTERS as f64).round() / VOTERS as f64)
}

fn prepare<'a>(
    runner: &mut SimulationRunner,
    prior: &'a Prior,
    effort: Effort,
) -> Result<(Table<'a>, Metric), RunError> {
    let table = Table { prior, corrections: Correction::fit_all(runner, prior)?, rows: table_rows(effort) };
    let metric = table.metric(runner)?;
    Ok((table, metric))
}

/// The families' shares of the vote for many alignments on one tree, from one table.
pub fn classify(
    tree: &Tree,
    model: &Substitution,
    prior: &Prior,
    statistics: &[Statistics],
    monitor: Monitor,
) -> Result<Vec<[f64; 3]>, RunError> {
    let pipeline = Pipeline::new(tree, model.alphabet, true);
    let size = f64::from(prior.root_length[1]) * tree.taxa() as f64;
    let mut ledger = Ledger::new(Tracker::new(monitor, size * work(Effort::Standard)), 1);
    let runner = &mut SimulationRunner::new(pipeline, model, size, &mut ledger);
    let (table, metric) = prepare(runner, prior, Effort::Standard)?;
    let queries: Vec<Point> = statistics.iter().map(|row| metric.point(row)).collect();
    Ok(table.search(runner, &metric, &queries, 0)?.nearest.iter().map(family_votes).collect())
}

/// The paper takes the data as they come, and simulates them at their full size.
pub(super) fn run(
    dataset: &Dataset,
    settings: &Settings,
    prior: &Prior,
    monitor: Monitor,
) -> Result<(Findings, Substitution, Spent), RunError> {
    let Dataset { alignment, tree, .. } = dataset;
    let size = dataset.residues() as f64;
    limits::PAPER_RESIDUES.check(size as u64)?;
    limits::PAPER_SUBSTITUTIONS.check((dataset.mean_length() * tree.length()) as u64)?;
    let mut ledger = Ledger::new(Tracker::new(monitor, size * work(settings.effort)), settings.seed);
    ledger.tracker.begin("Fitting the substitution model", 0.0)?;
    let substitution = Fit::new(alignment.alphabet, &alignment.rows, tree).model();
    let pipeline = Pipeline::new(tree, alignment.alphabet, settings.aligner == AlignerChoice::Mafft);
    let runner = &mut SimulationRunner::new(pipeline, &substitution, size, &mut ledger);
    let findings = weigh(runner, &alignment.rows, prior, settings.effort)?;
    Ok((findings, substitution, ledger.spent))
}

fn weigh(runner: &mut SimulationRunner, rows: &[Vec<u8>], prior: &Prior, effort: Effort) -> Result<Findings, RunError> {
    let observed = Summary::of(rows);
    let screen = Screen::fit(runner, Realism::Flawless, prior, Size::of(&observed), PILOTS)?;
    let realigned = runner.run("Simulating test cases", Purpose::Test, 0..TESTS, |draw| {
        Ok((screen.draw(draw, prior)?.0.family, Summary::of(&draw.alignment()).statistics))
    })?;
    let (table, metric) = prepare(runner, prior, effort)?;
    // As in the authors' script: 100 corrected rows of each family, which the table itself lacks.
    let corrected =
        (table.rows..table.rows + TESTS).map(|row| runner.repeat(Purpose::Table, row, |draw| table.row(draw)));
    let corrected =
        corrected.map(|row| row.map(|(parameters, row)| (parameters.family, row))).collect::<Result<Vec<_>, _>>()?;

    let (truths, tests): (Vec<Family>, Vec<Statistics>) = realigned.into_iter().chain(corrected).unzip();
    let queries: Vec<Point> = [observed.statistics].iter().chain(&tests).map(|row| metric.point(row)).collect();
    let found = table.search(runner, &metric, &queries, LEAVE_OUT_ROWS)?;
    let models = votes(&found.nearest[0]);
    let families = ByFamily::from(family_votes(&found.nearest[0]));
    let family = families.best();
    let model = Model::at(2 * family as usize + argmax(&models[2 * family as usize..][..2]));
    let averaged = table.parameters(runner, &found.nearest[0].0)?;
    let of_family: Vec<_> = averaged.iter().copied().filter(|parameters| parameters.family == family).collect();
    let nearest_of = |model: Model| table.parameters(runner, &found.by_model[model.index()].0[..RESAMPLED]);
    let posterior = nearest_of(model)?;
    let both_variants = |family| -> Result<_, RunError> {
        Ok([nearest_of(Model { family, variant: Variant::Sim })?, nearest_of(Model { family, variant: Variant::Rim })?]
            .concat())
    };
    let [zipf, geometric, poisson] = Family::ALL.map(both_variants);
    let by_families = ByFamily { zipf: zipf?, geometric: geometric?, poisson: poisson? };

    // The regressions have no noise, so they would predict 0.2 of a rare kind of gap in every replicate, and data with
    // none of it would always fail. The replicates are therefore really realigned.
    let replicates =
        runner.run("Testing whether the best model fits", Purpose::Adequacy, 0..replicates(effort), |draw| {
            draw.history_from(&posterior)?;
            Ok(statistics_of(&draw.alignment()))
        })?;
    let mut predictions: ByFamily<Vec<Summary>> = ByFamily::default();
    for family in Family::ALL {
        predictions[family] = adequacy::predict(runner, family, PREDICTIONS, |draw| {
            draw.history_from(&by_families[family])?;
            Ok(Realism::Flawless.summary(draw))
        })?;
    }

    runner.tracker.begin("Leaving out one statistic at a time", 0.0)?;
    let [on_realigned, on_corrected] = score(&truths, found.nearest[1..].iter());
    let [sim, rim] = by_variant(&models);
    let error = |share: f64| (share * (1.0 - share) / VOTERS as f64).max(0.0).sqrt();
    let pressed = prior_bounds::find(prior, &averaged, family, &of_family);
    Ok(Findings {
        families,
        family_errors: families.values().map(error).into(),
        variants: Variants { sim, rim, error: error(sim) },
        model,
        parameters: estimates::estimate(prior, &averaged, family, &of_family),
        deletion_bias: DeletionBias::of(&averaged),
        overall: crate::report::Overall::of(&averaged, prior),
        log_moments: None,
        cautions: pressed.cautions,
        wider_priors: pressed.wider,
        posterior,
        statistics: observed.statistics,
        adequacy: adequacy::assess(&observed.statistics, &replicates, Ties::AtMost),
        suspects: Vec::new(),
        ranking: Ranking::default(),
        gap_lengths: adequacy::gap_lengths(&observed, &predictions),
        set_aside: Vec::new(),
        division: None,
        miniature: None,
        validation: on_realigned,
        corrected_validation: Some(on_corrected),
        left_out: leave_out(&metric, &queries, &truths, &found.sample, family),
    })
}

/// On the realigned tests, and on the corrected ones.
fn score<'a>(truths: &[Family], nearest: impl Iterator<Item = &'a Nearest>) -> [Validation; 2] {
    let cases: Vec<_> = truths.iter().copied().zip(nearest.map(family_votes)).collect();
    [&cases[..TESTS], &cases[TESTS..]].map(|cases| validate(cases.iter().copied()))
}

fn leave_out(metric: &Metric, queries: &[Point], truths: &[Family], sample: &[Point], family: Family) -> Vec<LeftOut> {
    let sample: Vec<_> = sample.iter().map(|point| (*point, metric.components(point))).collect();
    let nearest: Vec<_> = queries.par_iter().map(|query| table::nearest_without_each(metric, query, &sample)).collect();
    let row = |k: usize| {
        let [realigned, corrected] = score(truths, nearest[1..].iter().map(|nearest| &nearest[k]));
        LeftOut::new(k, family_votes(&nearest[0][k])[family as usize], realigned.accuracy, Some(corrected.accuracy))
    };
    (0..=COUNT).map(row).collect()
}
