//! Alignments that lost the columns of their insertions, to trimAl, OrthoFinder or Nextclade for example.
//!
//! Taken as they stand, they say that insertions hardly happen. So they are recognised, and every simulation loses the
//! same kind of columns. Whatever then cannot be known of insertions shows in their intervals.

use crate::alignment::{holders, keep_columns};
use crate::alphabet::GAP;
use crate::tree::Tree;
use libm::{exp10, pow};

/// An alignment is taken for trimmed if at most this share of untrimmed ones with as many indels would look so.
const UNLIKELY: f64 = 0.03;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trimming {
    /// Only columns with at least so many residues were kept.
    Sparse { fewest: usize },
    /// Only the columns in which this row has a residue were kept.
    Projected { row: usize },
}

impl Trimming {
    pub(crate) fn apply(self, rows: &mut [Vec<u8>]) {
        let holders = holders(rows);
        let is_kept = |&column: &usize| match self {
            Self::Sparse { fewest } => usize::from(holders[column]) >= fewest,
            Self::Projected { row } => rows[row][column] != GAP,
        };
        let kept: Vec<usize> = (0..holders.len()).filter(is_kept).collect();
        keep_columns(rows, &kept);
    }

    /// As it looks in some of the `taxa` rows, which must include the one that was projected on.
    pub(crate) fn among(self, rows: &[usize], taxa: usize) -> Option<Self> {
        match self {
            Self::Sparse { fewest } => {
                let fewest = (fewest * rows.len()).div_ceil(taxa);
                (fewest > 1).then_some(Self::Sparse { fewest })
            }
            Self::Projected { row } => rows.binary_search(&row).ok().map(|row| Self::Projected { row }),
        }
    }

    /// The kind that chance explains least, if it is unlikely.
    pub(crate) fn detect(rows: &[Vec<u8>], tree: &Tree, indels: usize) -> Option<Self> {
        let indels = indels as f64;
        let fewest = holders(rows).into_iter().filter(|&count| count > 0).min()?.into();
        // An insertion into a clade smaller than that would have left a sparser column.
        let in_small_clades = tree.nodes().iter().filter(|node| node.tips.len() < fewest);
        let exposed = in_small_clades.map(|node| node.branch_length).sum::<f64>() / tree.length();
        let mut best = (chance_of_none(indels, exposed, 0.0), Self::Sparse { fewest });

        // A row gets a gap from a deletion in its own lineage, or an insertion in any other. Any row might have had none.
        let tips = tree.nodes().iter().zip(tree.depths()).filter(|(node, _)| node.is_tip());
        let lineages = tips.map(|(_, depth)| depth / tree.length());
        let by_chance: f64 = lineages.map(|own| chance_of_none(indels, 1.0 - own, own)).sum();
        if let Some(row) = rows.iter().position(|row| !row.contains(&GAP)).filter(|_| by_chance < best.0) {
            best = (by_chance, Self::Projected { row });
        }
        (best.0 <= UNLIKELY).then_some(best.1)
    }
}

/// The chance that none of so many indels leaves a mark that these shares of insertions and of deletions leave. It is
/// averaged over the prior of their ratio, which is 1 under SIM and 0.1 to 10 under RIM.
fn chance_of_none(indels: f64, of_insertions: f64, of_deletions: f64) -> f64 {
    const STEPS: u32 = 20;
    let given = |ratio: f64| pow(1.0 - (ratio * of_insertions + of_deletions) / (ratio + 1.0), indels);
    let ratios = (0..STEPS).map(|step| exp10((f64::from(step) + 0.5) * 2.0 / f64::from(STEPS) - 1.0));
    (given(1.0) + ratios.map(given).sum::<f64>() / f64::from(STEPS)) / 2.0
}
