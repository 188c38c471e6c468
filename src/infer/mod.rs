//! Which indel model made an alignment, how sure that is, and whether it fits. `docs/method.md` explains the steps.

mod adequacy;
mod calibrated;
pub mod dirichlet;
mod estimates;
mod fit_test;
pub mod frames;
mod hump;
mod leave_out;
pub mod logistic;
pub mod network;
pub mod paper;
mod plan;
mod posterior;
mod prior_bounds;
mod runner;
mod screen;
mod simulation;
pub mod soft_labels;
mod suspects;
pub(crate) mod validation;
mod weighing;

use crate::RunError;
use crate::align::Aligner;
use crate::alignment::{Rows, ungapped};
use crate::formats::newick;
use crate::input::Dataset;
use crate::limits;
use crate::model::fit::Fit;
use crate::model::{ByFamily, Family, Model, Parameters, Prior, Quantity, Ranges};
use crate::pipeline::Pipeline;
use crate::pipeline::{Observation, holes};
use crate::progress::{Monitor, Tracker};
use crate::report::{Adequacy, Estimates, FORMAT, GapLengths, LeftOut, Ranking, Report, Suspect, Validation, Variants};
use crate::report::{AlignerChoice, Caution, Method, Misfit, Settings, Verdict};
use crate::report::{DeletionBias, SetAside};
use crate::summary::Statistics;
use plan::Plan;
use prior_bounds::Priors;
use runner::SimulationRunner;

/// The user's sequences, in their own alignment and in the one that is analysed.
struct Observed<'a> {
    given: &'a [Vec<u8>],
    realigned: &'a [Vec<u8>],
    observation: &'a Observation,
}

/// What a method finds, before it is judged.
struct Findings {
    families: ByFamily<f64>,
    family_errors: ByFamily<f64>,
    variants: Variants,
    model: Model,
    parameters: Estimates,
    deletion_bias: DeletionBias,
    posterior: Vec<Parameters>,
    statistics: Statistics,
    adequacy: Adequacy,
    suspects: Vec<Suspect>,
    ranking: Ranking,
    wider_priors: Ranges,
    gap_lengths: GapLengths,
    validation: Validation,
    corrected_validation: Option<Validation>,
    left_out: Vec<LeftOut>,
    cautions: Vec<Caution>,
}

impl Findings {
    /// Adds what is amiss with the user's own ranges, given the shortest and longest sequence.
    fn check_priors(
        &mut self,
        Priors { prior, widened, .. }: &Priors,
        method: Method,
        lengths @ [shortest, longest]: [u32; 2],
    ) {
        let usual = default_prior(method, shortest, longest);
        let [low, high] = prior.root_length;
        if low > longest || high < shortest {
            self.cautions.push(Caution::RootPriorMisses { prior: prior.root_length, lengths });
            self.wider_priors.insert(Quantity::RootLength, usual.range(Quantity::RootLength));
        }
        self.cautions.extend(widened.iter().map(|(&quantity, &range)| Caution::Widened { quantity, range }));
        let is_wider = |&family: &Family| {
            prior.shapes[family][0] < usual.shapes[family][0] || prior.shapes[family][1] > usual.shapes[family][1]
        };
        if method == Method::Calibrated && Family::ALL.iter().any(is_wider) {
            self.cautions.push(Caution::UntrainedShapes);
        }
    }
}

/// The method's own prior, before the user's ranges.
pub fn default_prior(method: Method, shortest: u32, longest: u32) -> Prior {
    if method == Method::Paper { Prior::published(shortest, longest) } else { Prior::widened(shortest, longest) }
}

/// Runs on rayon's current pool. The report depends on the data and the settings alone. The crate's front page has
/// an example.
pub fn infer(dataset: &Dataset, settings: &Settings, monitor: Monitor) -> Result<Report, RunError> {
    Ok(infer_with_rows(dataset, settings, monitor)?.0)
}

/// The report, and the aligned rows that it describes.
pub(crate) fn infer_with_rows(
    dataset: &Dataset,
    settings: &Settings,
    monitor: Monitor,
) -> Result<(Report, Rows), RunError> {
    let Dataset { alignment, tree, overview, .. } = dataset;
    limits::INFERRED_TAXA.check(tree.taxa() as u64)?;
    let sequences = ungapped(&alignment.rows);
    let size = sequences.iter().map(Vec::len).sum::<usize>() as f64;
    limits::INFERRED_RESIDUES.check(size as u64)?;
    let plan = Plan::new(settings.effort, size);
    let follows_paper = settings.method == Method::Paper;
    let mut tracker =
        Tracker::new(monitor, if follows_paper { paper::work(settings.effort) } else { plan.total() as f64 });
    tracker.begin("Fitting the substitution model", 0.0)?;

    let lengths = sequences.iter().map(|sequence| sequence.len() as u32);
    let shortest = lengths.clone().min().unwrap_or(0);
    let longest = lengths.max().unwrap_or(0);
    let mut priors = Priors::new(default_prior(settings.method, shortest, longest), &settings.priors)?;
    // Far longer roots would be simulated in vain, at a cost that the limits on the data no longer bound.
    limits::within(
        "the upper end of the root length's prior",
        priors.prior.root_length[1].into(),
        [1.0, 10.0 * f64::from(longest)],
    )?;

    let mut pipeline = Pipeline::new(tree, alignment.alphabet, settings.aligner == AlignerChoice::Mafft);
    // The paper takes the data as they come.
    let mut rows = alignment.rows.clone();
    let mut observation = None;
    if !follows_paper {
        pipeline.holes = dataset.holes.clone();
        pipeline.trimming = dataset.trimming;
        rows = pipeline.align(rows, &mut Aligner::default());
        observation = Some(pipeline.observe(&rows));
    }
    let known =
        holes::masked(&pipeline.holes, observation.as_ref().map_or(&rows, |observation| &observation.mended.rows));
    let substitution = Fit::new(alignment.alphabet, &known, tree).model();
    let mut runner = SimulationRunner::new(pipeline, &substitution, size, settings.seed, tracker);
    let mut findings = match &observation {
        Some(observation) => {
            let data = Observed { given: &alignment.rows, realigned: &rows, observation };
            calibrated::run(&mut runner, &data, &mut priors, &plan)?
        }
        None => paper::run(&mut runner, &rows, &priors.prior, settings.effort)?,
    };

    findings.adequacy.fits = Misfit::find(overview, &findings.adequacy).is_none();
    findings.check_priors(&priors, settings.method, [shortest, longest]);
    if substitution.scale != 1.0 {
        findings.cautions.push(Caution::OtherPace(substitution.scale));
    }
    let mut report = Report {
        format: FORMAT,
        version: crate::VERSION.to_owned(),
        seed: settings.seed,
        settings: settings.clone(),
        verdict: Verdict::new(&findings.families, findings.adequacy.fits),
        summary: String::new(),
        explanation: String::new(),
        warnings: overview.warnings.iter().cloned().chain(findings.cautions.iter().map(Caution::to_string)).collect(),
        families: findings.families,
        family_errors: findings.family_errors,
        variants: findings.variants,
        model: findings.model,
        parameters: findings.parameters,
        deletion_bias: Some(findings.deletion_bias),
        set_aside: observation
            .map_or(Vec::new(), |observation| SetAside::list(&observation.set_aside, tree.names(), &rows)),
        widened_priors: priors.widened,
        adequacy: findings.adequacy,
        suspects: findings.suspects,
        ranking: findings.ranking,
        wider_priors: findings.wider_priors,
        gap_lengths: findings.gap_lengths,
        validation: findings.validation,
        corrected_validation: findings.corrected_validation,
        left_out: findings.left_out,
        input: overview.clone(),
        statistics: findings.statistics,
        tree: Some(newick::write(tree)),
        substitution,
        prior: priors.prior,
        posterior: findings.posterior,
        spent: runner.spent,
    };
    report.word_verdict();
    Ok((report, rows))
}
