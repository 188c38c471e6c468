//! Which gaps of a pairwise alignment can be trusted. `docs/gaps.md` explains the method.

mod anatomy;
pub mod chain;
pub mod evaluation;
pub mod families;
mod matrices;
pub(crate) mod model;
pub mod optimum;
mod posterior;
mod report;
pub(crate) mod scoring;
pub mod sequences;
#[cfg(test)]
mod tests;
pub mod training;

pub use model::GapModel;
pub use report::{GapReport, Rules};
pub(crate) use report::{JudgedGap, RELIABLE};
pub(crate) use scoring::Scoring;
pub use scoring::{Choices, Matrix};
pub use sequences::Sequence;

use crate::RunError;
use crate::numeric::{deviation, mean};
use crate::progress::{Cancelled, Monitor, Progress};
use crate::random::{Purpose, stream};
use anatomy::Core;
use optimum::{Column, Optimum, PairAligner};
use rand::RngExt;

/// Aligns the pair and judges its gaps. A model of the user's brings its own scoring; otherwise a built-in one
/// serves if it was trained for these choices.
pub fn judge(
    pair: &[Sequence; 2],
    choices: Choices,
    own: Option<&GapModel>,
    rules: Rules,
    monitor: Monitor,
) -> Result<GapReport, RunError> {
    rules.check()?;
    let scoring = sequences::scoring_for(pair.iter(), own.map_or(choices, |model| model.scoring.choices()))?;
    let x = pair[0].codes(scoring.matrix.alphabet())?;
    let y = pair[1].codes(scoring.matrix.alphabet())?;
    sequences::check_size([x.len(), y.len()])?;
    let mut report =
        |stage: &str, done: f64| monitor(Progress { stage: stage.into(), done }).continue_value().ok_or(Cancelled);
    report("Aligning", 0.0)?;
    let (optimum, core) =
        anatomy::dissect(scoring, [&x, &y], &mut |done| report("Weighing all other alignments", 0.05 + 0.95 * done))?;
    let related = beats_chance(scoring, [&x, &y], optimum.score);
    let model = own.or_else(|| GapModel::built_in(scoring));
    let (gaps, tails) =
        core.as_ref().map(|core| (judged(core, model, rules, related), tails(core, model))).unwrap_or_default();
    let overhang = core.as_ref().filter(|core| !scoring.local && core.gaps.iter().any(|gap| is_at_an_end(core, gap))).map(|_| {
        "A gap lies a few columns from an end, where it may be just an overhang, so it is not called reliable. If one \
         sequence is a fragment, align them locally."
            .to_owned()
    });
    Ok(GapReport {
        names: pair.each_ref().map(|sequence| sequence.name.clone()),
        scoring,
        rules,
        score: optimum.score,
        offsets: optimum.offsets,
        rows: rows(pair, &optimum),
        core: core.as_ref().map(|core| [core.columns.start + 1, core.columns.end]),
        similarity: core.as_ref().map(Core::similarity),
        gaps,
        tails,
        model: model.map(|model| model.origin.clone()),
        related,
        calibrated: model.is_some_and(|model| model.reliability.is_some()),
        warnings: warnings(scoring, core.as_ref(), model).into_iter().chain(overhang).collect(),
    })
}

/// Whether a score lies three deviations above those with y shuffled. Larger pairs get fewer shuffles.
fn beats_chance(scoring: Scoring, [x, y]: [&[u8]; 2], score: i32) -> bool {
    let mut aligner = PairAligner::new(scoring);
    let mut shuffled = y.to_vec();
    let mut rng = stream(0, Purpose::Test, 0);
    let shuffle = |_| {
        (1..shuffled.len()).for_each(|i| shuffled.swap(i, rng.random_range(0..=i as u32) as usize));
        f64::from(aligner.align(x, &shuffled).score)
    };
    let scores: Vec<f64> = (0..(50_000_000 / (x.len() * y.len())).clamp(5, 50)).map(shuffle).collect();
    f64::from(score) > mean(&scores) + 3.0 * deviation(&scores)
}

/// Whether a gap has so few columns beyond it that it may be an overhang, cut off by chance matches.
fn is_at_an_end(core: &Core, gap: &anatomy::Gap) -> bool {
    let beyond = (gap.columns.start - core.columns.start).min(core.columns.end - gap.columns.end);
    beyond < 10 && gap.columns.len() > beyond
}

fn rows(pair: &[Sequence; 2], optimum: &Optimum) -> [String; 2] {
    [(0, Column::Y), (1, Column::X)].map(|(side, absent)| {
        let mut residues = pair[side].residues().skip(optimum.offsets[side]);
        optimum
            .columns
            .iter()
            .map(|&column| if column == absent { '-' } else { residues.next().map_or('?', char::from) })
            .collect()
    })
}

fn judged(core: &Core, model: Option<&GapModel>, rules: Rules, related: bool) -> Vec<JudgedGap> {
    let significance = model.map(|model| model.significance(core));
    let gap = |(index, gap): (usize, &anatomy::Gap)| {
        let p_values = significance.as_ref().map(|all| all[index]);
        let calibrated = model.and_then(|model| model.reliability).zip(p_values);
        let reliability =
            calibrated.map_or(gap.posterior, |(weights, p)| model::reliability(&weights, &model::inputs(gap, p[0])));
        let passes = |rule: usize| p_values.map(|p| p[rule] <= rules.threshold);
        JudgedGap {
            start: gap.columns.start + 1,
            length: gap.columns.len(),
            residues: gap.residues.clone().map(|range| (!range.is_empty()).then_some([range.start + 1, range.end])),
            rank: gap.rank,
            p_value: p_values.map(|p| p[0]),
            p_value_4: p_values.map(|p| p[1]),
            p_value_7: p_values.map(|p| p[2]),
            sig1: passes(0),
            sig4: passes(1),
            sig7: passes(2),
            long: gap.columns.len() >= rules.length,
            posterior: gap.posterior,
            reliability,
            reliable: reliability >= RELIABLE && related && !is_at_an_end(core, gap),
        }
    };
    core.gaps.iter().enumerate().map(gap).collect()
}

/// At up to 80 lengths, which reach past the longest gap.
fn tails(core: &Core, model: Option<&GapModel>) -> Vec<(usize, [f64; 3])> {
    let Some((_, chain)) = model.map(|model| model.chain(core.bin())) else { return Vec::new() };
    let longest = core.gaps.iter().map(|gap| gap.columns.len() * 5 / 4).fold(24, usize::max);
    let at = |k: usize| {
        let tails = chain.tails(core.columns.len(), 7, k);
        (k, [tails[0], tails[3], tails[6]])
    };
    let mut lengths: Vec<usize> =
        (1..=40).chain((1..=40).map(|step| step * longest / 40)).filter(|&k| k > 0 && k <= longest).collect();
    lengths.sort_unstable();
    lengths.dedup();
    lengths.into_iter().map(at).collect()
}

fn warnings(scoring: Scoring, core: Option<&Core>, model: Option<&GapModel>) -> Vec<String> {
    let Some(model) = model else {
        return vec![format!(
            "No chain was trained for {scoring}, and how unusual a gap is depends on the scores. So there is no \
             significance, and the reliability is the bare posterior, which is not calibrated. Train a model for these \
             scores, or use the defaults."
        )];
    };
    let mut warnings = Vec::new();
    if model.reliability.is_none() {
        warnings.push("The model was trained without reference alignments, so the reliability is the bare posterior, which is not calibrated.".into());
    }
    if let Some((bin, used)) =
        core.map(|core| (core.bin(), model.chain(core.bin()).0)).filter(|(bin, used)| bin != used)
    {
        warnings.push(format!(
            "The model saw too few alignments of {}% to {}% similarity, so it borrows from those of {}% to {}%. Both \
             significance and reliability are extrapolated.",
            10 * bin,
            10 * bin + 10,
            10 * used,
            10 * used + 10
        ));
    }
    warnings
}
