//! The scores of LAST: a score s stands for the weight `exp(s / T)`.

use super::reference::{CODES, N, WALL};
use libm::{exp, exp10, log};
use std::sync::LazyLock;

pub(crate) const T: f64 = 4.36661;
pub(crate) const MATCH: i16 = 6;
pub(crate) const MISMATCH: i16 = -18;
/// A gap of k bases scores `GAP_OPEN + k·GAP_EXTEND`.
pub(crate) const GAP_OPEN: i16 = -21;
pub(crate) const GAP_EXTEND: i16 = -9;
/// What a further piece costs where a read has candidates close together. One that may lie anywhere costs more, as the
/// reference has more places. It is about three mismatches.
pub(crate) const NEAR_RESTART: i32 = 66;
/// Ends any extension.
pub(crate) const BLOCKED: i16 = -10_000;

/// Karlin and Altschul's K and λ for these scores.
const K: f64 = 0.433;
const LAMBDA: f64 = 0.2285;
/// Phred+33 qualities run from `!` to `~`.
const QUALITIES: usize = 94;
/// Weights are tabulated for this many scores, from [`MATCH`] down.
const TABULATED: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BaseScores {
    pub matched: i16,
    pub mismatched: i16,
}

/// For each Phred quality. A base says nothing with chance u, so a weight w becomes `(1 - u)·w + u`. Such a base is
/// still right one time in four, so u is the chance of an error over 0.75.
static BY_QUALITY: LazyLock<[BaseScores; QUALITIES]> = LazyLock::new(|| {
    std::array::from_fn(|quality| {
        let u = exp10(-(quality.max(2) as f64) / 10.0) / 0.75;
        let adjusted = |score: i16| (T * log((1.0 - u) * exp(f64::from(score) / T) + u) + 0.5).floor() as i16;
        BaseScores { matched: adjusted(MATCH), mismatched: adjusted(MISMATCH) }
    })
});

static WEIGHTS: LazyLock<[f64; TABULATED]> =
    LazyLock::new(|| std::array::from_fn(|index| exp((f64::from(MATCH) - index as f64) / T)));

/// Of one base or gap.
pub(crate) fn weight(score: i32) -> f64 {
    WEIGHTS[((i32::from(MATCH) - score) as usize).min(TABULATED - 1)]
}

/// The score that chance reaches once in so many read bases, against a reference with so many known bases.
pub(crate) fn chance_score(known: u64, read_bases: f64) -> f64 {
    log(K * 2.0 * known.max(1_000) as f64 * read_bases) / LAMBDA
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Base {
    pub code: u8,
    pub scores: BaseScores,
}

impl Base {
    /// From letters with their qualities.
    pub(crate) fn read<'a>(letters: impl Iterator<Item = (&'a u8, &'a u8)>) -> Vec<Self> {
        let by_quality = &*BY_QUALITY;
        let base = |(&letter, &quality): (&u8, &u8)| match CODES[usize::from(letter)] {
            N => Self { code: N, scores: BaseScores { matched: MISMATCH, mismatched: MISMATCH } },
            code => Self { code, scores: by_quality[usize::from(quality - b'!')] },
        };
        letters.map(base).collect()
    }

    pub(crate) fn complement(self) -> Self {
        Self { code: if self.code < N { 3 - self.code } else { N }, ..self }
    }

    #[inline(always)]
    pub(crate) fn against(self, reference: u8) -> i16 {
        let known = if reference == self.code { self.scores.matched } else { self.scores.mismatched };
        if reference < N {
            known
        } else if reference == WALL {
            BLOCKED
        } else {
            MISMATCH
        }
    }
}
