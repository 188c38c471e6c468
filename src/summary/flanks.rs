//! How well the columns beside a gap are aligned. A gap between well-matched flanks is probably one true event of
//! just that length; one amid mismatches may be several events, or none.

use super::history::ApparentEvent;
use crate::alphabet::{GAP, UNKNOWN};
use crate::numeric::ratio;
use crate::tree::Tree;

const FLANK: usize = 12;

pub(crate) struct Flanks<'a> {
    tree: &'a Tree,
    rows: &'a [Vec<u8>],
    /// For each row after the first, its share of residues identical to those of the row before.
    pub identities: Vec<f64>,
}

impl<'a> Flanks<'a> {
    pub(crate) fn new(tree: &'a Tree, rows: &'a [Vec<u8>]) -> Self {
        let identity = |pair: &[Vec<u8>]| {
            let mut same = 0u32;
            let mut compared = 0u32;
            for (&a, &b) in pair[0].iter().zip(&pair[1]) {
                same += u32::from((a == b) & (a < UNKNOWN));
                compared += u32::from(a.max(b) < UNKNOWN);
            }
            ratio(same.into(), compared.into())
        };
        Self { tree, rows, identities: rows.windows(2).map(identity).collect() }
    }

    /// The identity of the event's worse flank, relative to the whole length's, between two neighbouring rows on
    /// either side of its branch.
    pub(crate) fn support(&self, event: &ApparentEvent) -> f64 {
        let node = &self.tree.nodes()[event.node];
        let is_last_child = node.tips.end == self.tree.nodes()[node.parent as usize].tips.end;
        let second = if is_last_child { node.tips.start } else { node.tips.end } as usize;
        let a = &self.rows[second - 1];
        let b = &self.rows[second];
        let start = event.columns.start as usize;
        let end = event.columns.end as usize;
        let left = matches(a[..start].iter().rev().zip(b[..start].iter().rev()));
        let right = matches(a[end..].iter().zip(&b[end..]));
        f64::from(left.min(right)) / FLANK as f64 / self.identities[second - 1].max(0.05)
    }
}

fn matches<'a>(pairs: impl Iterator<Item = (&'a u8, &'a u8)>) -> u32 {
    pairs.filter(|&(&a, &b)| a.min(b) != GAP).take(FLANK).map(|(a, b)| u32::from(a == b)).sum()
}
