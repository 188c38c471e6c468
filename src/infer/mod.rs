//! Which indel model made an alignment, how sure that is, and whether it fits. `docs/method.md` explains the steps.

mod adequacy;
mod branch_rates;
mod calibrated;
mod data;
pub mod dirichlet;
mod estimates;
mod events;
mod fit_test;
pub mod frames;
mod hump;
mod leave_out;
pub mod logistic;
mod miniature;
pub mod network;
mod opinion;
pub mod paper;
mod parts;
mod plan;
mod posterior;
mod prior_bounds;
mod reading;
mod runner;
mod screen;
mod simulation;
pub mod soft_labels;
mod suspects;
pub(crate) mod validation;
mod weighing;

use crate::RunError;
use crate::alignment::residues_in;
use crate::formats::newick;
use crate::input::Dataset;
use crate::limits;
use crate::model::{ByFamily, Family, Model, Parameters, Prior, Quantity, Ranges};
use crate::progress::{Monitor, Progress};
use crate::report::{Adequacy, Estimates, FORMAT, GapLengths, LeftOut, Ranking, Report, Suspect, Validation, Variants};
use crate::report::{Caution, Method, Misfit, Settings, Verdict};
use crate::report::{DeletionBias, Division, LogMoments, MiniatureSize, Overall, SetAside};
use crate::summary::Statistics;
use events::EventSearch;
use prior_bounds::Priors;

/// About what share of a run's time its events take.
const EVENTS_SHARE: f64 = 0.2;

/// What a method finds, before it is judged.
struct Findings {
    families: ByFamily<f64>,
    family_errors: ByFamily<f64>,
    variants: Variants,
    model: Model,
    parameters: Estimates,
    deletion_bias: DeletionBias,
    overall: Overall,
    log_moments: Option<LogMoments>,
    posterior: Vec<Parameters>,
    statistics: Statistics,
    adequacy: Adequacy,
    suspects: Vec<Suspect>,
    ranking: Ranking,
    set_aside: Vec<SetAside>,
    division: Option<Division>,
    miniature: Option<MiniatureSize>,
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
    limits::check_inferred(&dataset.alignment.rows)?;
    let Some(search) = EventSearch::new(dataset, settings)? else { return fit(dataset, settings, monitor) };
    let scaled = |progress: Progress| Progress { done: (1.0 - EVENTS_SHARE) * progress.done, ..progress };
    let mut report = fit(dataset, settings, &mut |progress| monitor(scaled(progress)))?;
    let provisional = Some(report.summary.clone());
    search.add_to(&mut report, &mut |Progress { stage, done, .. }| {
        monitor(Progress { stage, done: 1.0 - EVENTS_SHARE * (1.0 - done), provisional: provisional.clone() })
    })?;
    Ok(report)
}

/// The report without its events.
fn fit(dataset: &Dataset, settings: &Settings, monitor: Monitor) -> Result<Report, RunError> {
    let Dataset { alignment, tree, overview, .. } = dataset;
    let lengths = alignment.rows.iter().map(|row| residues_in(row) as u32);
    let shortest = lengths.clone().min().unwrap_or(0);
    let longest = lengths.max().unwrap_or(0);
    let mut priors = Priors::new(default_prior(settings.method, shortest, longest), &settings.priors)?;
    // Far longer roots would be simulated in vain, at a cost that the limits on the data no longer bound.
    limits::within(
        "the upper end of the root length's prior",
        priors.prior.root_length[1].into(),
        [1.0, 10.0 * f64::from(longest)],
    )?;

    let (mut findings, substitution, spent) = match settings.method {
        Method::Calibrated => calibrated::run(dataset, settings, &mut priors, monitor)?,
        Method::Paper => paper::run(dataset, settings, &priors.prior, monitor)?,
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
        overall: Some(findings.overall),
        log_moments: findings.log_moments,
        set_aside: findings.set_aside,
        events: None,
        ancestry: None,
        division: findings.division,
        miniature: findings.miniature,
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
        spent,
    };
    report.word_verdict();
    Ok(report)
}
