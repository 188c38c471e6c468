//! How well the columns beside a gap are aligned. A gap between well-matched flanks is probably one true event of
//! just that length; one amid mismatches may be several events, none, or the edge of a wrong exon.

use super::history::ApparentEvent;
use crate::alphabet::{GAP, UNKNOWN};
use crate::numeric::ratio;
use crate::tree::Tree;

/// A flank is read at these three lengths.
const REACHES: [u32; 3] = [4, 12, 30];
/// And no further than this many columns, whatever they hold.
const MOST_COLUMNS: usize = 120;

pub(crate) struct Flanks<'a> {
    tree: &'a Tree,
    rows: &'a [Vec<u8>],
    /// For each row after the first, its share of residues identical to those of the row before.
    pub identities: Vec<f64>,
}

/// An event's flanks, in two neighbouring rows on either side of its branch.
pub(crate) struct Support {
    /// Of the two rows over their whole length.
    pub identity: f32,
    /// At each of the three reaches, the identity of the worse flank and of the better, over the whole length's.
    pub worse: [f32; 3],
    pub better: [f32; 3],
    /// The residues up to the nearest that is unknown or was set aside, as a share of the longest reach.
    pub clearance: f32,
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

    pub(crate) fn support(&self, event: &ApparentEvent) -> Support {
        let node = &self.tree.nodes()[event.node];
        let is_last_child = node.tips.end == self.tree.nodes()[node.parent as usize].tips.end;
        let second = if is_last_child { node.tips.start } else { node.tips.end } as usize;
        let a = &self.rows[second - 1];
        let b = &self.rows[second];
        let start = event.columns.start as usize;
        let end = event.columns.end as usize;
        let identity = self.identities[second - 1].max(0.05) as f32;
        let left = Flank::read(a[..start].iter().rev().zip(b[..start].iter().rev()), identity);
        let right = Flank::read(a[end..].iter().zip(&b[end..]), identity);
        Support {
            identity,
            worse: std::array::from_fn(|k| left.identities[k].min(right.identities[k]) / identity),
            better: std::array::from_fn(|k| left.identities[k].max(right.identities[k]) / identity),
            clearance: left.clearance.min(right.clearance) as f32 / REACHES[2] as f32,
        }
    }
}

struct Flank {
    identities: [f32; 3],
    clearance: u32,
}

impl Flank {
    /// An unknown residue counts as the `usual` share of a match, and so does the lack of any past the row's end.
    fn read<'a>(pairs: impl Iterator<Item = (&'a u8, &'a u8)>, usual: f32) -> Self {
        let mut pairs = pairs.take(MOST_COLUMNS).filter(|&(&a, &b)| a.min(b) != GAP);
        let mut flank = Self { identities: [0.0; 3], clearance: REACHES[2] };
        let mut matches = 0.0;
        let mut read = 0;
        for (identity, reach) in flank.identities.iter_mut().zip(REACHES) {
            for place in read..reach {
                match pairs.next() {
                    Some((&a, &b)) if a != UNKNOWN && b != UNKNOWN => matches += f32::from(a == b),
                    _ => {
                        matches += usual;
                        flank.clearance = flank.clearance.min(place);
                    }
                }
            }
            read = reach;
            *identity = matches / reach as f32;
        }
        flank
    }
}
