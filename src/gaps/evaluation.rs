//! How well each rule tells true gaps from false, against reference alignments. Every count is of positions.

use super::families::{Aligned, align_all};
use super::model::{CALIBRATION_NEEDS, INPUTS, PLAIN_INPUTS, reliability};
use super::training::{Labelled, count_chains, fit, labelled};
use super::{Choices, GapModel, RELIABLE, Rules, Scoring};
use crate::RunError;
use crate::error::GapsProblem;
use crate::formats::File;
use crate::formats::table::{Cell, Table};
use crate::numeric::{ratio, sorted};
use crate::progress::Monitor;
use crate::random::{Purpose, stream};
use crate::report::Interval;
use crate::row;
use crate::wording::{count, counted, percent};
use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

const FOLDS: usize = 5;
const RESAMPLES: u64 = 400;
const CALIBRATION_BINS: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub name: String,
    /// The area under the ROC curve, with the surplus label and with the unpaired one.
    pub auc: f64,
    pub auc_unpaired: f64,
    /// At the rule's own threshold.
    pub precision: f64,
    pub recall: f64,
    /// At recalls of 0.1, 0.25 and 0.5.
    pub precision_at: [f64; 3],
    /// Recall and precision, at recalls of 0.01 to 1.
    pub curve: Vec<[f64; 2]>,
}

/// A figure on all the families, and its 95% interval when they are resampled.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Resampled {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evaluation {
    pub scoring: Scoring,
    pub families: usize,
    pub pairs: usize,
    #[serde(serialize_with = "super::scoring::plain_number")]
    pub score_sum: f64,
    pub gaps: usize,
    pub positions: usize,
    pub surplus: usize,
    pub unpaired: usize,
    pub rules: Vec<Rule>,
    /// Of the reliability: its AUC less the posterior's, and its mean distance from the truth in ten bins.
    pub gain: Option<Resampled>,
    pub calibration_error: Option<Resampled>,
    /// What the model that was scored was trained on. Without one, the reliability was cross-validated.
    pub model: Option<String>,
    pub warnings: Vec<String>,
}

struct Scored<'a> {
    score: f64,
    gap: &'a Labelled,
}

/// The positions that a threshold accepts: a point of the ROC curve.
#[derive(Clone, Copy, Default)]
struct Positives {
    right: f64,
    wrong: f64,
}

/// The gaps in order of a score, the best first.
struct Ordered<'a>(Vec<Scored<'a>>);

impl<'a> Ordered<'a> {
    fn new(gaps: &'a [Labelled], scores: impl Iterator<Item = f64>) -> Self {
        let mut scored: Vec<_> = scores.zip(gaps).map(|(score, gap)| Scored { score, gap }).collect();
        scored.sort_by(|a, b| b.score.total_cmp(&a.score));
        Self(scored)
    }

    /// From no positions to all, as gaps of equal score are admitted together. `copies` is how often each family
    /// counts.
    fn roc(&self, copies: &[f64], truth: fn(&Labelled) -> usize) -> Vec<Positives> {
        let mut so_far = Positives::default();
        let mut curve = vec![so_far];
        for tied in self.0.chunk_by(|a, b| a.score == b.score) {
            for Scored { gap, .. } in tied {
                so_far.right += copies[gap.family] * truth(gap) as f64;
                so_far.wrong += copies[gap.family] * (gap.length - truth(gap)) as f64;
            }
            curve.push(so_far);
        }
        curve
    }

    fn auc(&self, copies: &[f64], truth: fn(&Labelled) -> usize) -> f64 {
        let roc = self.roc(copies, truth);
        let area = roc.array_windows().map(|[a, b]| (b.wrong - a.wrong) * (a.right + b.right) / 2.0).sum();
        let all = roc[roc.len() - 1];
        ratio(area, all.right * all.wrong)
    }

    fn calibration_error(&self, copies: &[f64]) -> f64 {
        let mut excess = [0.0; CALIBRATION_BINS];
        let mut positions = 0.0;
        for &Scored { score, gap } in &self.0 {
            let bin = ((CALIBRATION_BINS as f64 * score) as usize).min(CALIBRATION_BINS - 1);
            excess[bin] += copies[gap.family] * (score * gap.length as f64 - gap.truth.surplus as f64);
            positions += copies[gap.family] * gap.length as f64;
        }
        ratio(excess.iter().map(|x| x.abs()).sum(), positions)
    }

    fn rule(&self, name: &str, threshold: f64, once: &[f64]) -> Rule {
        let roc = self.roc(once, surplus);
        let all = roc[roc.len() - 1].right;
        let precision_at = |recall: f64| precision_with(&roc, recall * all);
        let accepted = self.0.iter().take_while(|scored| scored.score >= threshold);
        let right: usize = accepted.clone().map(|scored| scored.gap.truth.surplus).sum();
        let taken: usize = accepted.map(|scored| scored.gap.length).sum();
        Rule {
            name: name.into(),
            auc: self.auc(once, surplus),
            auc_unpaired: self.auc(once, |gap| gap.truth.unpaired),
            precision: ratio(right as f64, taken as f64),
            recall: ratio(right as f64, all),
            precision_at: [0.1, 0.25, 0.5].map(precision_at),
            curve: (1..=100).map(|step| f64::from(step) / 100.0).map(|recall| [recall, precision_at(recall)]).collect(),
        }
    }
}

/// The precision where so many right positions are accepted, between the two nearest points of the curve.
fn precision_with(roc: &[Positives], right: f64) -> f64 {
    let above = roc.partition_point(|point| point.right < right).clamp(1, roc.len() - 1);
    let a = roc[above - 1];
    let b = roc[above];
    ratio(right, right + a.wrong + (b.wrong - a.wrong) * ratio(right - a.right, b.right - a.right))
}

fn surplus(gap: &Labelled) -> usize {
    gap.truth.surplus
}

/// Each gap's reliability under a fit to the other folds of families.
fn cross_validated(gaps: &[Labelled], inputs: usize) -> Option<Vec<f64>> {
    let without = |fold: usize| fit(&gaps.iter().filter(|gap| gap.family % FOLDS != fold).collect::<Vec<_>>(), inputs);
    let fits: Vec<Vec<f64>> = (0..FOLDS).into_par_iter().map(without).collect::<Option<_>>()?;
    Some(gaps.iter().map(|gap| reliability(&fits[gap.family % FOLDS], &gap.inputs)).collect())
}

fn resampled(families: usize, figure: impl Fn(&[f64]) -> f64 + Sync) -> Resampled {
    let resample = |index: u64| {
        let mut rng = stream(0, Purpose::Test, index);
        let mut copies = vec![0.0; families];
        (0..families).for_each(|_| copies[rng.random_range(0..families as u32) as usize] += 1.0);
        figure(&copies)
    };
    let Interval { low, high, .. } =
        Interval::of(&sorted((0..RESAMPLES).into_par_iter().map(resample).collect::<Vec<_>>()));
    // Resampling inflates a distance from the truth, so that the figure itself may lie below all that it gives.
    let value = figure(&vec![1.0; families]);
    Resampled { value, low: low.min(value), high: high.max(value) }
}

/// Without a model, the chains are counted on these very families, and the reliability is cross-validated over them.
pub fn evaluate(
    files: &[File],
    choices: Choices,
    model: Option<&GapModel>,
    rules: Rules,
    monitor: Monitor,
) -> Result<Evaluation, RunError> {
    rules.check()?;
    let Aligned { scoring, pairs, fingerprints } =
        align_all(files, model.map_or(choices, |model| model.scoring.choices()), true, monitor)?;
    let gaps = match model {
        Some(model) => labelled(model, &pairs),
        None => labelled(&count_chains(scoring, &pairs)?, &pairs),
    };
    if gaps.is_empty() {
        return Err(GapsProblem::NoGapsToScore.into());
    }
    let (plain, full) = match model {
        Some(model) => (
            None,
            model.calibration().map(|weights| gaps.iter().map(|gap| reliability(&weights, &gap.inputs)).collect()),
        ),
        None => (cross_validated(&gaps, PLAIN_INPUTS), cross_validated(&gaps, INPUTS)),
    };
    let by = |score: &dyn Fn(&Labelled) -> f64| Ordered::new(&gaps, gaps.iter().map(score));
    let [plain, full] = [plain, full].map(|scores| scores.map(|scores| Ordered::new(&gaps, scores.into_iter())));
    let once = vec![1.0; files.len()];
    let posterior = by(&|gap| gap.posterior);
    let mut scored = vec![
        by(&|gap| gap.length as f64).rule("Con", rules.length as f64, &once),
        by(&|gap| -gap.p_values.sig1).rule("Sig1", -rules.threshold, &once),
        by(&|gap| -gap.p_values.sig4).rule("Sig4", -rules.threshold, &once),
        by(&|gap| -gap.p_values.sig7).rule("Sig7", -rules.threshold, &once),
    ];
    let others = [("Post", Some(&posterior)), ("Combined", plain.as_ref()), ("Reliability", full.as_ref())];
    scored.extend(others.into_iter().filter_map(|(name, ordered)| Some(ordered?.rule(name, RELIABLE, &once))));
    Ok(Evaluation {
        scoring,
        families: files.len(),
        pairs: pairs.len(),
        score_sum: pairs.iter().map(|pair| pair.score).sum(),
        gaps: gaps.len(),
        positions: gaps.iter().map(|gap| gap.length).sum(),
        surplus: gaps.iter().map(surplus).sum(),
        unpaired: gaps.iter().map(|gap| gap.truth.unpaired).sum(),
        rules: scored,
        gain: full
            .as_ref()
            .map(|full| resampled(files.len(), |copies| full.auc(copies, surplus) - posterior.auc(copies, surplus))),
        calibration_error: full.as_ref().map(|full| resampled(files.len(), |copies| full.calibration_error(copies))),
        model: model.map(|model| model.origin.clone()),
        warnings: model.and_then(|model| seen_before(model, &fingerprints, pairs.len())).into_iter().collect(),
    })
}

/// Warns if the model was trained on two or more sequences of any of these families. One that does not know its
/// sequences is judged by its size.
fn seen_before(model: &GapModel, fingerprints: &[String], pairs: usize) -> Option<String> {
    let known: HashSet<&str> = model.families.iter().flat_map(|family| family.split(' ')).collect();
    let is_seen = |family: &&String| family.split(' ').filter(|sequence| known.contains(sequence)).count() >= 2;
    // Older models have no word, or one for a whole family.
    let knows_sequences = known.len() > model.families.len();
    let which = match fingerprints.iter().filter(is_seen).count() {
        0 if !knows_sequences && model.size() == Some([pairs, fingerprints.len()]) => {
            "what seem to be these same families".into()
        }
        0 => return None,
        seen if seen == fingerprints.len() => "these same families".into(),
        seen => format!("{} of these same families", count(seen)),
    };
    Some(format!(
        "The model was trained on {which}, so these figures flatter it. Give other families, or leave the model out to \
         have the reliability cross-validated."
    ))
}

impl Evaluation {
    pub fn sentence(&self) -> String {
        let scored = match &self.model {
            Some(origin) => format!("The model that was scored was trained on {origin}."),
            None => "No saved model was scored: the chains were counted on these families, and the reliability was \
                     cross-validated over them."
                .into(),
        };
        format!(
            "On {} in {}, {} gives {} with {}, and the references bear out {} of those. {scored} {}",
            counted(self.pairs, "pair"),
            counted(self.families, "family"),
            self.scoring,
            counted(self.gaps, "gap"),
            counted(self.positions, "position"),
            percent(self.surplus as f64 / self.positions as f64),
            self.of_reliability()
        )
    }

    fn of_reliability(&self) -> String {
        let Some((gain, error)) = self.gain.zip(self.calibration_error) else {
            return match self.model {
                Some(_) => format!(
                    "It has no calibrated reliability to score. For one it must be trained on {CALIBRATION_NEEDS}."
                ),
                None => "That gave no reliability to score: it needs several families and a few hundred gaps.".into(),
            };
        };
        let has_intervals = self.families >= FOLDS;
        let figure = |value: f64, low: f64, high: f64| match has_intervals {
            true => format!("{value:.3} ({low:.3} to {high:.3})"),
            false => format!("{value:.3}"),
        };
        let (verb, gain) = match gain.value < 0.0 {
            true => ("falls short of", figure(-gain.value, -gain.high, -gain.low)),
            false => ("exceeds", figure(gain.value, gain.low, gain.high)),
        };
        format!(
            "The reliability's AUC {verb} the posterior's by {gain}, and its calibration error is {}; {}.",
            figure(error.value, error.low, error.high),
            if has_intervals {
                "the intervals come from resampling families"
            } else {
                "so few families give no interval"
            }
        )
    }

    pub fn table(&self) -> Table {
        let rows = self.rules.iter().map(|rule| {
            [
                row![&*rule.name, rule.auc, rule.auc_unpaired, rule.precision, rule.recall],
                rule.precision_at.map(Cell::from).into(),
            ]
            .concat()
        });
        Table::new(&["rule", "auc", "auc_unpaired", "precision", "recall", "at_recall_0.1", "at_0.25", "at_0.5"], rows)
    }
}
