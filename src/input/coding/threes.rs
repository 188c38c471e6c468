//! Gaps that come in threes, which none of the length laws allows for.

use crate::alignment::{Alignment, gaps_in};
use crate::alphabet::Alphabet;
use crate::numeric::binomial_tail;
use std::collections::HashSet;

/// The inner unique gaps whose length three divides, and all of them.
pub(super) fn gaps_in_threes(alignment: &Alignment) -> [u32; 2] {
    let inner = |gap: &std::ops::Range<usize>| gap.start > 0 && gap.end < alignment.columns();
    let gaps: HashSet<_> = alignment.rows.iter().flat_map(|row| gaps_in(row)).filter(inner).collect();
    [gaps.iter().filter(|gap| gap.len() % 3 == 0).count() as u32, gaps.len() as u32]
}

/// The two counts of [`gaps_in_threes`], if they are in excess. No law puts more than a third of its weight on
/// multiples of three.
pub(crate) fn excess_of_threes(alignment: &Alignment) -> Option<[u32; 2]> {
    let [threes, all] = (alignment.alphabet == Alphabet::Dna).then(|| gaps_in_threes(alignment))?;
    let in_excess = f64::from(threes) >= 0.45 * f64::from(all) && binomial_tail(threes, all, 1.0 / 3.0) <= 0.01;
    in_excess.then_some([threes, all])
}
