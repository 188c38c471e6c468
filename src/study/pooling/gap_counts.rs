//! The unique gaps of many genes by length, beside what each family expects of them.

use super::Gene;
use crate::model::{ByFamily, Family};
use crate::summary::lengths::GAP_CLASSES;

/// One class of lengths. What is expected has been through the aligner, as the data have.
#[derive(Clone, Debug, PartialEq)]
pub struct GapCount {
    /// The shortest and longest.
    pub lengths: [u32; 2],
    pub observed: f64,
    /// Under each gene's own fit of that family.
    pub expected: ByFamily<f64>,
}

/// Empty if no report has the expected numbers.
pub(super) fn sum(genes: &[&Gene]) -> Vec<GapCount> {
    let both = genes.iter().filter_map(|gene| Some((&gene.digest.gaps, gene.digest.expected_gaps.as_ref()?)));
    let both: Vec<_> = both.collect();
    let count = |class: usize| {
        let longest = GAP_CLASSES.get(class + 1).map_or(crate::model::MAX_LENGTH as u32, |next| next - 1);
        let expected = |family: Family| both.iter().filter_map(|(_, expected)| expected[family].get(class)).sum();
        GapCount {
            lengths: [GAP_CLASSES[class], longest],
            observed: both.iter().filter_map(|(observed, _)| observed.get(class).copied()).map(f64::from).sum(),
            expected: ByFamily::from_fn(expected),
        }
    };
    if both.is_empty() { Vec::new() } else { (0..GAP_CLASSES.len()).map(count).collect() }
}
