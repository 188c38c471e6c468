//! Which of a study's genes have lost their insertions to trimming or projection.
//!
//! A gene with few indels cannot show that it was trimmed, and then reads as if it had only deletions. The genes that
//! were prepared with it can.

use super::{Gene, by_group};
use crate::numeric::share;
use crate::summary::statistics::{COLUMNS, COLUMNS_BY_GAPS, LONGEST};
use std::collections::BTreeSet;

/// The names of the genes that seem trimmed.
pub(in crate::study) type Trimmed<'a> = BTreeSet<&'a str>;

fn is_recognised(gene: &Gene) -> bool {
    gene.digest.input.trimmed
}

/// A trimmer leaves no column with one residue, and a projection leaves one row with next to no gaps.
fn could_be_trimmed(gene: &Gene) -> bool {
    let statistics = &gene.digest.input.statistics;
    statistics[COLUMNS_BY_GAPS + 3] == 0.0 || statistics[LONGEST] >= 0.99 * statistics[COLUMNS]
}

fn show_trimming(genes: &[Gene]) -> bool {
    /// Up to 3% of untrimmed genes are taken for trimmed.
    const RECOGNISED: f64 = 0.08;
    /// Of untrimmed genes with this many gaps, at most about half could be trimmed.
    const GAPS: f64 = 6.0;
    let recognised = genes.iter().filter(|gene| is_recognised(gene)).count();
    let telling: Vec<&Gene> = genes.iter().filter(|gene| gene.digest.input.unique_gaps() >= GAPS).collect();
    (recognised >= 3 && recognised as f64 >= RECOGNISED * genes.len() as f64)
        || (telling.len() >= 8 && share(&telling, |gene| could_be_trimmed(gene)) >= 0.95)
}

/// Each group is judged as a whole, and so are the genes without one.
pub(in crate::study) fn seem_trimmed<'a>(genes: &[Gene<'a>]) -> Trimmed<'a> {
    let believed: Vec<Gene> = genes.iter().copied().filter(Gene::is_believed).collect();
    let study_shows_it = show_trimming(&believed);
    let mut trimmed = Trimmed::new();
    for group in by_group(&believed).into_values() {
        let recognised = share(&group, is_recognised);
        let is_plainly_whole = recognised == 0.0 && share(&group, could_be_trimmed) <= 0.5;
        let is_suspect = show_trimming(&group) || (study_shows_it && !is_plainly_whole);
        // The rest are then more likely the ones that went unnoticed than of another kind.
        let all_are = is_suspect && recognised > 2.0 / 3.0;
        let seems_so = |gene: &&Gene| all_are || is_recognised(gene) || (is_suspect && could_be_trimmed(gene));
        trimmed.extend(group.iter().filter(seems_so).map(|gene| gene.name));
    }
    trimmed
}
