//! The core of an alignment, from its first match to its last, and all that is measured of its gaps.

use super::chain::{Transitions, transitions};
use super::optimum::{Optimum, PairAligner, Place};
use super::posterior::{Posterior, Weights};
use super::scoring::Scoring;
use crate::numeric::mean;
use crate::progress::Cancelled;
use libm::{asinh, log};
use std::ops::Range;

/// There is a chain for each tenth of similarity.
pub(crate) const BINS: usize = 10;

// The weights of stored models belong to these four, so a change to any needs a new format.
/// The columns on either side of a gap in which identical residues are counted.
const IDENTITY_FLANK: usize = 20;
/// The columns on either side of a gap over which the matches' posteriors are averaged.
const SURENESS_FLANK: usize = 15;
/// The columns on either side of a gap in each window of unpaired residues.
const WINDOW_REACHES: [usize; 4] = [4, 12, 36, 108];
/// Longer distances to the core's end count as this.
const FARTHEST_MARGIN: usize = 200;

pub(crate) struct Gap {
    /// In the whole alignment.
    pub columns: Range<usize>,
    /// Its residues of x and of y.
    pub residues: [Range<usize>; 2],
    /// The number of gaps that are at least as long.
    pub rank: usize,
    /// The mean chance that its residues are in no pair.
    pub posterior: f64,
    /// What the posterior says of its surroundings: see [`surroundings`].
    pub surroundings: Vec<f64>,
    /// The share of the [`IDENTITY_FLANK`] columns on either side that hold identical residues.
    pub identity: f64,
}

pub(crate) struct Core {
    pub columns: Range<usize>,
    /// The matches that score 0 or more.
    pub similar: usize,
    pub transitions: Transitions,
    pub gaps: Vec<Gap>,
}

impl Core {
    pub(crate) fn similarity(&self) -> f64 {
        self.similar as f64 / self.columns.len() as f64
    }

    pub(crate) fn bin(&self) -> usize {
        (BINS * self.similar / self.columns.len()).min(BINS - 1)
    }
}

/// An alignment without a match has no core. `tick` gets the share of the work that is done.
pub(crate) fn dissect(
    scoring: Scoring,
    sequences @ [x, y]: [&[u8]; 2],
    tick: &mut dyn FnMut(f64) -> Result<(), Cancelled>,
) -> Result<(Optimum, Option<Core>), Cancelled> {
    let optimum = PairAligner::new(scoring).align(x, y);
    let places: Vec<Place> = optimum.places().collect();
    let Some((first, last)) = places.iter().position(Place::is_match).zip(places.iter().rposition(Place::is_match))
    else {
        return Ok((optimum, None));
    };
    let scores = scoring.matrix.scores();
    let mut partners = vec![None; x.len()];
    let mut similar = 0;
    for place in places.iter().filter(|place| place.is_match()) {
        let [i, j] = place.before;
        partners[i] = Some(j);
        similar += usize::from(scores[usize::from(x[i])][usize::from(y[j])] >= 0);
    }
    let runs: Vec<usize> = places[first..=last].chunk_by(|a, b| a.is_match() == b.is_match()).map(<[_]>::len).collect();
    let mut core = Core { columns: first..last + 1, similar, transitions: transitions(&runs), gaps: Vec::new() };
    if runs.len() > 1 {
        let posterior = Weights::new(scoring).posterior(sequences, &partners, tick)?;
        core.gaps = measure_gaps(&core, &gap_columns(first, &runs), sequences, &places, &posterior);
    }
    Ok((optimum, Some(core)))
}

/// `runs` are the lengths of the runs of matches and gaps in turn, from column `first`.
fn gap_columns(first: usize, runs: &[usize]) -> Vec<Range<usize>> {
    let mut gaps = Vec::new();
    let mut start = first;
    for (index, length) in runs.iter().enumerate() {
        if index % 2 == 1 {
            gaps.push(start..start + length);
        }
        start += length;
    }
    gaps
}

fn measure_gaps(
    core: &Core,
    spans: &[Range<usize>],
    sequences: [&[u8]; 2],
    places: &[Place],
    posterior: &Posterior,
) -> Vec<Gap> {
    let mut gaps = Vec::with_capacity(spans.len());
    for columns in spans {
        let residues = [0, 1].map(|side| places[columns.start].before[side]..places[columns.end].before[side]);
        let unpaired: f64 = [0, 1].iter().flat_map(|&side| &posterior.unpaired[side][residues[side].clone()]).sum();
        gaps.push(Gap {
            rank: spans.iter().filter(|other| other.len() >= columns.len()).count(),
            posterior: unpaired / columns.len() as f64,
            surroundings: surroundings(core, columns, &residues, places, posterior),
            identity: flank_identity(columns, sequences, places),
            columns: columns.clone(),
            residues,
        });
    }
    gaps
}

fn flank_identity(gap: &Range<usize>, [x, y]: [&[u8]; 2], places: &[Place]) -> f64 {
    let left = places[..gap.start].iter().rev().take(IDENTITY_FLANK);
    let right = places[gap.end..].iter().take(IDENTITY_FLANK);
    let is_identical = |place: &Place| place.is_match() && x[place.before[0]] == y[place.before[1]];
    mean(&left.chain(right).map(is_identical).map(f64::from).collect::<Vec<_>>())
}

/// A gap is real if its sequence has residues to spare thereabouts, even where its exact place is in doubt; and it is
/// not if a gap of the other sequence cancels it nearby. So these are, for windows of four widths, the expected surplus
/// of unpaired residues on the gap's side, and the share that is unpaired. Then come the same surplus for the whole
/// sequences, how sure the matches on either side are, the distance to the core's end, and the core's similarity.
fn surroundings(
    core: &Core,
    gap: &Range<usize>,
    residues: &[Range<usize>; 2],
    places: &[Place],
    posterior: &Posterior,
) -> Vec<f64> {
    let side = usize::from(residues[1].len() > residues[0].len());
    let mut values = Vec::new();
    for reach in WINDOW_REACHES {
        let windows = [0, 1].map(|side| {
            let unpaired = &posterior.unpaired[side];
            let near = residues_near(gap, reach, places, side);
            &unpaired[near.start.min(residues[side].start)..near.end.max(residues[side].end).min(unpaired.len())]
        });
        let [own, other]: [f64; 2] = [side, 1 - side].map(|side| windows[side].iter().sum());
        values.extend([asinh((own - other) / 3.0), asinh((own - other) / gap.len() as f64), mean(windows[1 - side])]);
    }
    let before = sureness(&places[gap.start.saturating_sub(SURENESS_FLANK)..gap.start], posterior);
    let after = sureness(&places[gap.end..places.len().min(gap.end + SURENESS_FLANK)], posterior);
    let surplus = posterior.unpaired[side].len() as f64 - posterior.unpaired[1 - side].len() as f64;
    let margin = (gap.start - core.columns.start).min(core.columns.end - gap.end).min(FARTHEST_MARGIN);
    values.extend([
        asinh(surplus / 5.0).clamp(-4.0, 4.0),
        before.min(after),
        before.max(after),
        log(margin as f64),
        core.similarity(),
    ]);
    values
}

/// The residues of one side within `reach` columns of a gap. Past the alignment's ends, each residue counts as a
/// column, so the range may end past the sequence.
fn residues_near(gap: &Range<usize>, reach: usize, places: &[Place], side: usize) -> Range<usize> {
    let first = gap.start.saturating_sub(reach);
    let last = (gap.end + reach).min(places.len() - 1);
    let before_start = reach - (gap.start - first);
    let past_end = gap.end + reach - last;
    places[first].before[side].saturating_sub(before_start)..places[last].before[side] + past_end
}

/// The mean posterior of the matches among these columns.
fn sureness(places: &[Place], posterior: &Posterior) -> f64 {
    let matches = places.iter().filter(|place| place.is_match());
    mean(&matches.map(|place| posterior.paired[place.before[0]]).collect::<Vec<_>>())
}
