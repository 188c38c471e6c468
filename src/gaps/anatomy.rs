//! The core of an alignment, from its first match to its last, and all that is measured of its gaps.

use super::chain::{Transitions, transitions};
use super::optimum::{Column, Optimum, PairAligner};
use super::posterior::{Posterior, Weights};
use super::scoring::Scoring;
use crate::numeric::mean;
use crate::progress::Cancelled;
use libm::{asinh, log};
use std::ops::Range;

pub(crate) const BINS: usize = 10;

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
    /// The share of the 20 columns on either side that hold identical residues.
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
    let is_match = |column: &Column| *column == Column::Match;
    let Some((first, last)) = optimum.columns.iter().position(is_match).zip(optimum.columns.iter().rposition(is_match))
    else {
        return Ok((optimum, None));
    };
    let (places, scores): (Vec<_>, _) = (optimum.places().collect(), scoring.matrix.scores());
    let mut partners = vec![None; x.len()];
    let mut similar = 0;
    for &(_, [i, j]) in places.iter().filter(|place| is_match(&place.0)) {
        partners[i] = Some(j);
        similar += usize::from(scores[usize::from(x[i])][usize::from(y[j])] >= 0);
    }
    let runs: Vec<usize> =
        optimum.columns[first..=last].chunk_by(|a, b| is_match(a) == is_match(b)).map(<[_]>::len).collect();
    let mut core = Core { columns: first..last + 1, similar, transitions: transitions(&runs), gaps: Vec::new() };
    if runs.len() > 1 {
        let posterior = Weights::new(scoring).posterior(sequences, &partners, tick)?;
        let spans = runs.iter().scan(first, |start, length| Some(std::mem::replace(start, *start + length)..*start));
        let spans: Vec<Range<usize>> = spans.skip(1).step_by(2).collect();
        let identity = |gap: &Range<usize>| {
            let flanks = places[..gap.start].iter().rev().take(20).chain(places[gap.end..].iter().take(20));
            mean(&flanks.map(|&(column, [i, j])| f64::from(is_match(&column) && x[i] == y[j])).collect::<Vec<_>>())
        };
        let gap = |columns: &Range<usize>| {
            let residues = [0, 1].map(|side| places[columns.start].1[side]..places[columns.end].1[side]);
            let unpaired: f64 = [0, 1].iter().flat_map(|&side| &posterior.unpaired[side][residues[side].clone()]).sum();
            Gap {
                rank: spans.iter().filter(|other| other.len() >= columns.len()).count(),
                posterior: unpaired / columns.len() as f64,
                surroundings: surroundings(&core, columns, &residues, &places, &posterior),
                identity: identity(columns),
                columns: columns.clone(),
                residues,
            }
        };
        core.gaps = spans.iter().map(gap).collect();
    }
    Ok((optimum, Some(core)))
}

/// A gap is real if its sequence has residues to spare thereabouts, even where its exact place is in doubt; and it is
/// not if a gap of the other sequence cancels it nearby. So these are, for windows of four widths, the expected surplus
/// of unpaired residues on the gap's side, and the share that is unpaired. Then come the same surplus for the whole
/// sequences, how sure the matches on either side are, the distance to the core's end, and the core's similarity.
fn surroundings(
    core: &Core,
    gap: &Range<usize>,
    residues: &[Range<usize>; 2],
    places: &[(Column, [usize; 2])],
    posterior: &Posterior,
) -> Vec<f64> {
    let side = usize::from(residues[1].len() > residues[0].len());
    let mut values = Vec::new();
    for reach in [4, 12, 36, 108] {
        let windows = [0, 1].map(|side| {
            let unpaired = &posterior.unpaired[side];
            let Range { start, end } = residues[side].clone();
            let from = gap.start.saturating_sub(reach);
            let to = places.get(gap.end + reach);
            let beyond = [reach - (gap.start - from), (gap.end + reach).saturating_sub(places.len() - 1)];
            let to = to.map_or(places[places.len() - 1].1[side] + beyond[1], |place| place.1[side]).max(end);
            &unpaired[places[from].1[side].saturating_sub(beyond[0]).min(start)..to.min(unpaired.len())]
        });
        let [own, other]: [f64; 2] = [side, 1 - side].map(|side| windows[side].iter().sum());
        values.extend([asinh((own - other) / 3.0), asinh((own - other) / gap.len() as f64), mean(windows[1 - side])]);
    }
    let sureness = |columns: &[(Column, [usize; 2])]| {
        let matches = columns.iter().filter(|place| place.0 == Column::Match);
        mean(&matches.map(|place| posterior.paired[place.1[0]]).collect::<Vec<_>>())
    };
    let [before, after] =
        [&places[gap.start.saturating_sub(15)..gap.start], &places[gap.end..places.len().min(gap.end + 15)]]
            .map(sureness);
    let surplus = posterior.unpaired[side].len() as f64 - posterior.unpaired[1 - side].len() as f64;
    let margin = (gap.start - core.columns.start).min(core.columns.end - gap.end).min(200);
    values.extend([
        asinh(surplus / 5.0).clamp(-4.0, 4.0),
        before.min(after),
        before.max(after),
        log(margin as f64),
        core.similarity(),
    ]);
    values
}
