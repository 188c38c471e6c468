//! The largest inputs that are accepted. `docs/inputs.md` lists them for users.

use crate::alignment::total_residues;
use crate::error::{Problem, ValueProblem};
use crate::wording::count;

pub struct Limit {
    pub most: u64,
    what: &'static str,
    remedy: &'static str,
}

impl Limit {
    pub fn check(&self, found: u64) -> Result<(), Problem> {
        if found <= self.most {
            return Ok(());
        }
        Err(ValueProblem::PastLimit { what: self.what, limit: count(self.most), remedy: self.remedy }.into())
    }
}

pub const FILE_BYTES: Limit = Limit {
    most: 256 << 20,
    what: "the file's unpacked size in bytes",
    remedy: "Analyse fewer taxa or a shorter region",
};
pub(crate) const TAXA: Limit = Limit { most: 10_000, what: "the number of taxa", remedy: "Analyse a subset of them" };
pub(crate) const COLUMNS: Limit =
    Limit { most: 1_000_000, what: "the number of columns", remedy: "Analyse a shorter region" };
pub(crate) const NAME_BYTES: Limit =
    Limit { most: 10_000, what: "the length of a name", remedy: "Check that lines end where they should" };
pub(crate) const TREE_DEPTH: Limit =
    Limit { most: 20_000, what: "the nesting of the tree's brackets", remedy: "Check the file" };
pub(crate) const TREE_NODES: Limit =
    Limit { most: 100_000, what: "the number of the tree's nodes", remedy: "Check the file" };
pub(crate) const BRANCH_LENGTH: Limit =
    Limit { most: 1_000_000_000_000, what: "a branch length", remedy: "Give lengths in substitutions per site" };
const INFERRED_TAXA: Limit = Limit {
    most: 2_000,
    what: "the number of taxa in one inference",
    remedy: "A few hundred are ample: take a subset",
};
pub(crate) const INFERRED_RESIDUES: Limit = Limit {
    most: 10_000_000,
    what: "the number of residues in one inference",
    remedy: "Split the alignment into regions, and run them as a study",
};
const INFERRED_CELLS: Limit = Limit {
    most: 60_000_000,
    what: "the number of rows times columns in one inference",
    remedy: "Take a subset of the taxa, or a shorter region",
};
const ALIGN_FIRST: &str = "Align them first, with MAFFT for example";
const BARE_TAXA: Limit = Limit { most: 1_000, what: "the number of unaligned sequences", remedy: ALIGN_FIRST };
const BARE_LENGTH: Limit = Limit { most: 32_000, what: "the length of an unaligned sequence", remedy: ALIGN_FIRST };
const BARE_RESIDUES: Limit = Limit { most: 1_000_000, what: "the number of unaligned residues", remedy: ALIGN_FIRST };
pub(crate) const PAPER_RESIDUES: Limit =
    Limit { most: 300_000, what: "the number of residues under the paper's method", remedy: "Use the default method" };
pub(crate) const PAPER_SUBSTITUTIONS: Limit = Limit {
    most: 50_000,
    what: "the sequences' length times the tree's, under the paper's method,",
    remedy: "Use the default method",
};
pub const STUDY_BYTES: Limit =
    Limit { most: 512 << 20, what: "the study's unpacked size in bytes", remedy: "Split it into parts" };
pub const STUDY_FILES: Limit =
    Limit { most: 100_000, what: "the study's number of files", remedy: "Split it into parts" };
/// Each pair of groups is compared.
pub const GROUPS: Limit = Limit { most: 50, what: "the number of groups", remedy: "Merge some, or split the study" };
pub(crate) const SIMULATED_EVENTS: Limit = Limit {
    most: 5_000_000,
    what: "the expected number of events in one simulation",
    remedy: "Lower the rates, the root length or the branch lengths",
};
pub(crate) const SIMULATED_RESIDUES: Limit =
    Limit { most: 500_000_000, what: "the root length times the number of taxa", remedy: "Shorten the root" };
pub(crate) const EXPLORED_TAXA: Limit =
    Limit { most: 40, what: "the number of taxa to explore", remedy: "Prune the tree" };
pub(crate) const EXPLORED_TREE: Limit =
    Limit { most: 20, what: "the length of a tree to explore", remedy: "Give lengths in substitutions per site" };
pub(crate) const PAIR_LENGTH: Limit =
    Limit { most: 30_000, what: "the length of a sequence", remedy: "Align a shorter region" };
pub(crate) const PAIR_CELLS: Limit =
    Limit { most: 225_000_000, what: "the product of the two lengths", remedy: "Align shorter regions" };
pub(crate) const TRAINING_LENGTH: Limit =
    Limit { most: 5_000, what: "the length of a sequence in a family", remedy: "Use single genes or domains" };
pub(crate) const TRAINING_PAIRS: Limit =
    Limit { most: 100_000, what: "the number of pairs", remedy: "Use fewer sequences from each family" };
pub(crate) const TRAINING_GAPS: Limit =
    Limit { most: 500_000, what: "the number of gaps in all pairs", remedy: "Use fewer or shorter sequences" };
pub(crate) const TRAINING_CELLS: Limit = Limit {
    most: 20_000_000_000,
    what: "the product of the lengths, summed over pairs,",
    remedy: "Use fewer or shorter sequences",
};
pub const REFERENCE_BASES: Limit =
    Limit { most: 4_000_000_000, what: "the reference's length", remedy: "Use some of its chromosomes" };
pub const PAGE_REFERENCE_BASES: Limit = Limit {
    most: 150_000_000,
    what: "the reference's length in the page",
    remedy: "Use the command, or a smaller region",
};
pub(crate) const CONTIG_BASES: Limit =
    Limit { most: i32::MAX as u64, what: "a contig's length", remedy: "SAM allows no more: split it" };
pub(crate) const CONTIGS: Limit =
    Limit { most: 1_000_000, what: "the number of contigs", remedy: "Leave out the shortest" };
pub(crate) const READ_BASES: Limit = Limit { most: 500, what: "a read's length", remedy: "Use a long-read aligner" };

pub(crate) const ROOT_LENGTH: [f64; 2] = [1.0, 2_000_000.0];
pub(crate) const RATE: [f64; 2] = [0.0, 10.0];

/// The limits on the aligned rows of one inference.
pub(crate) fn check_inferred(rows: &[Vec<u8>]) -> Result<(), Problem> {
    INFERRED_TAXA.check(rows.len() as u64)?;
    INFERRED_RESIDUES.check(total_residues(rows) as u64)?;
    INFERRED_CELLS.check(rows.iter().map(|row| row.len() as u64).sum())
}

/// The limits on sequences of these lengths, which are to be aligned whole.
pub(crate) fn check_bare(lengths: &[usize]) -> Result<(), Problem> {
    BARE_TAXA.check(lengths.len() as u64)?;
    lengths.iter().try_for_each(|&length| BARE_LENGTH.check(length as u64))?;
    BARE_RESIDUES.check(lengths.iter().sum::<usize>() as u64)
}

/// Also refuses a value that is not a number.
pub(crate) fn within(what: &'static str, value: f64, [low, high]: [f64; 2]) -> Result<(), Problem> {
    if (low..=high).contains(&value) { Ok(()) } else { Err(ValueProblem::OutOfRange { what, value, low, high }.into()) }
}
