//! Which gaps of a pairwise alignment can be trusted. `docs/gaps.md` explains the method.

mod anatomy;
pub mod chain;
pub mod evaluation;
pub mod families;
pub(crate) mod labels;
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
use anatomy::{Core, Gap};
use model::{CALIBRATION_NEEDS, HIGHEST_RANK, PValues};
use optimum::{Column, Optimum, PairAligner};
use rand::RngExt;

/// A pair counts as related if its score lies this many standard deviations above those of shuffled sequences.
const RELATED_DEVIATIONS: f64 = 3.0;
/// The shuffles together fill about this many cells, within the two bounds on their number.
const SHUFFLED_CELLS: usize = 50_000_000;
const FEWEST_SHUFFLES: usize = 5;
const MOST_SHUFFLES: usize = 50;
/// A gap with fewer columns of the core beyond it may be an overhang.
const OVERHANG_COLUMNS: usize = 10;

/// Aligns the pair and judges its gaps. A model of the user's brings its own scoring; otherwise a built-in one
/// serves if it was trained for these choices.
///
/// ```
/// use indelscope::gaps::{Choices, Rules, Sequence, judge};
/// use std::ops::ControlFlow;
///
/// let pair = [
///     Sequence { name: "x".into(), letters: "MKWVTFISLLFLFSSAYSRGVFRRDAHKSEVAHRFKDLGE".into() },
///     Sequence { name: "y".into(), letters: "MKWVTFLLLLFSRGVFRRDTHKSWWCEIAHRFKDLGE".into() },
/// ];
/// let report = judge(&pair, Choices::default(), None, Rules::default(), &mut |_| ControlFlow::Continue(()))?;
/// assert_eq!(report.rows[1], "MKWVTFLLLLF------SRGVFRRDTHKSWWCEIAHRFKDLGE");
/// assert_eq!((report.gaps[0].start, report.gaps[0].length), (12, 6));
/// # Ok::<(), indelscope::RunError>(())
/// ```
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
    let mut y = pair[1].codes(scoring.matrix.alphabet())?;
    sequences::check_size([x.len(), y.len()])?;
    let mut report = |stage: &str, done: f64| monitor(Progress::new(stage, done)).continue_value().ok_or(Cancelled);
    report("Aligning", 0.0)?;
    let mut second = pair[1].clone();
    let mut reversed = false;
    if scoring.matrix == Matrix::Dna {
        let other = second.reverse_complement();
        let codes = other.codes(scoring.matrix.alphabet())?;
        reversed = is_better_strand(scoring, &x, [&y, &codes]);
        if reversed {
            (second, y) = (other, codes);
        }
    }
    let (optimum, core) =
        anatomy::dissect(scoring, [&x, &y], &mut |done| report("Weighing all other alignments", 0.05 + 0.95 * done))?;
    let related = beats_chance(scoring, [&x, &y], optimum.score);
    let model = own.or_else(|| GapModel::built_in(scoring));
    let mut gaps = core.as_ref().map_or_else(Vec::new, |core| judged(core, model, rules, related));
    let rows = rows([&pair[0], &second], &optimum);
    let mut ranges = [0, 1].map(|side| {
        let residues = rows[side].bytes().filter(|&letter| letter != b'-').count();
        (residues > 0).then_some([optimum.offsets[side] + 1, optimum.offsets[side] + residues])
    });
    // The user looks residues up in the sequence as it was given.
    for range in gaps.iter_mut().map(|gap| &mut gap.residues[1]).chain([&mut ranges[1]]).flatten().filter(|_| reversed)
    {
        *range = [y.len() + 1 - range[1], y.len() + 1 - range[0]];
    }
    let tails = core.as_ref().zip(model).map_or_else(Vec::new, |(core, model)| tails(core, model));
    Ok(GapReport {
        names: pair.each_ref().map(|sequence| sequence.name.clone()),
        scoring,
        rules,
        score: optimum.score,
        offsets: optimum.offsets,
        lengths: [x.len(), y.len()],
        ranges,
        reversed,
        rows,
        core: core.as_ref().map(|core| [core.columns.start + 1, core.columns.end]),
        similarity: core.as_ref().map(Core::similarity),
        gaps,
        tails,
        model: model.map(|model| model.origin.clone()),
        related,
        calibrated: model.is_some_and(|model| model.calibration().is_some()),
        warnings: warnings(scoring, core.as_ref(), model),
    })
}

/// Whether the other strand aligns better with x than the given one does, and better than chance.
fn is_better_strand(scoring: Scoring, x: &[u8], strands: [&[u8]; 2]) -> bool {
    // The two may share only a part.
    let scoring = Scoring { local: true, ..scoring };
    let [given, other] = strands.map(|y| PairAligner::new(scoring).align(x, y).score);
    other > given && beats_chance(scoring, [x, strands[1]], other)
}

/// Whether a score lies well above those with y shuffled. Larger pairs get fewer shuffles.
fn beats_chance(scoring: Scoring, [x, y]: [&[u8]; 2], score: f64) -> bool {
    let mut aligner = PairAligner::new(scoring);
    let mut shuffled = y.to_vec();
    let mut rng = stream(0, Purpose::Test, 0);
    let shuffles = (SHUFFLED_CELLS / (x.len() * y.len())).clamp(FEWEST_SHUFFLES, MOST_SHUFFLES);
    let mut scores = Vec::with_capacity(shuffles);
    for _ in 0..shuffles {
        for i in 1..shuffled.len() {
            shuffled.swap(i, rng.random_range(0..=i as u32) as usize);
        }
        scores.push(aligner.align(x, &shuffled).score);
    }
    score > mean(&scores) + RELATED_DEVIATIONS * deviation(&scores)
}

/// Whether a gap has so few columns beyond it that it may be an overhang, cut off by chance matches.
fn is_at_an_end(core: &Core, gap: &Gap) -> bool {
    let beyond = (gap.columns.start - core.columns.start).min(core.columns.end - gap.columns.end);
    beyond < OVERHANG_COLUMNS && gap.columns.len() > beyond
}

fn rows(pair: [&Sequence; 2], optimum: &Optimum) -> [String; 2] {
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
    let weights = model.and_then(GapModel::calibration);
    let mut judged = Vec::with_capacity(core.gaps.len());
    for (index, gap) in core.gaps.iter().enumerate() {
        let p_values = significance.as_ref().map(|all| all[index]);
        let reliability = match weights.zip(p_values) {
            Some((weights, p)) => model::reliability(&weights, &model::inputs(gap, p.sig1)),
            None => gap.posterior,
        };
        judged.push(JudgedGap {
            start: gap.columns.start + 1,
            length: gap.columns.len(),
            residues: gap.residues.clone().map(|range| (!range.is_empty()).then_some([range.start + 1, range.end])),
            rank: gap.rank,
            p_value: p_values.map(|p| p.sig1),
            p_value_4: p_values.map(|p| p.sig4),
            p_value_7: p_values.map(|p| p.sig7),
            sig1: p_values.map(|p| p.sig1 <= rules.threshold),
            sig4: p_values.map(|p| p.sig4 <= rules.threshold),
            sig7: p_values.map(|p| p.sig7 <= rules.threshold),
            long: gap.columns.len() >= rules.length,
            posterior: gap.posterior,
            reliability,
            reliable: reliability >= RELIABLE && related && !is_at_an_end(core, gap),
        });
    }
    judged
}

/// At up to 80 lengths, which reach past the longest gap.
fn tails(core: &Core, model: &GapModel) -> Vec<(usize, [f64; 3])> {
    let chain = model.chain(core.bin());
    let longest = core.gaps.iter().map(|gap| gap.columns.len() * 5 / 4).fold(24, usize::max);
    let at = |k: usize| {
        let tails = chain.tails(core.columns.len(), HIGHEST_RANK, k);
        let PValues { sig1, sig4, sig7 } = PValues::new(&tails, HIGHEST_RANK);
        (k, [sig1, sig4, sig7])
    };
    let mut lengths: Vec<usize> =
        (1..=40).chain((1..=40).map(|step| step * longest / 40)).filter(|&k| k > 0 && k <= longest).collect();
    lengths.sort_unstable();
    lengths.dedup();
    lengths.into_iter().map(at).collect()
}

fn warnings(scoring: Scoring, core: Option<&Core>, model: Option<&GapModel>) -> Vec<String> {
    let mut warnings = model_warnings(scoring, core, model);
    if !scoring.local && core.is_some_and(|core| core.gaps.iter().any(|gap| is_at_an_end(core, gap))) {
        warnings.push(
            "A gap lies a few columns from an end, where it may be just an overhang, so it is not called reliable. If one \
             sequence is a fragment, align them locally."
                .to_owned(),
        );
    }
    warnings
}

fn model_warnings(scoring: Scoring, core: Option<&Core>, model: Option<&GapModel>) -> Vec<String> {
    let Some(model) = model else {
        return vec![format!(
            "No chain was trained for {scoring}, and how unusual a gap is depends on the scores. So there is no \
             significance, and the reliability is the bare posterior, which is not calibrated. Train a model for these \
             scores, or use the defaults."
        )];
    };
    let mut warnings = Vec::new();
    if model.calibration().is_none() {
        warnings.push(format!(
            "The reliability is the bare posterior, which is not calibrated. For that a model needs {CALIBRATION_NEEDS}."
        ));
    }
    let Some(bin) = core.map(Core::bin) else { return warnings };
    let used = model.serving_bin(bin);
    if used != bin {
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
