//! What was noticed in the files or done to them, and how each is worded.

use super::{FEW_GAPS, SHORT_TREE};
use crate::wording::{count, counted, list, significant};
use std::fmt;

const INSERTIONS_UNSEEN: &str = "That removes most insertions, so their rate and lengths, and the deletion bias, can \
    hardly be measured. Bring the untrimmed alignment if you have it. If this is the untrimmed one, deletions \
    probably far outnumber insertions.";

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum InputCaution {
    /// So many unique gaps.
    FewGaps(f64),
    Fragments(Vec<String>),
    Overhanging(Vec<String>),
    /// No column has fewer residues.
    Trimmed {
        fewest: usize,
    },
    /// On the row of this name.
    Projected(String),
    AbsentOutgroup(Vec<String>),
    PrunedTips(Vec<String>),
    Excluded(Vec<String>),
    /// Rows and their tips, in words.
    Paired(Vec<String>),
    /// What the user did to a file.
    Edited(String),
    BuiltTree,
    /// Pairs of a row and a tip, in words.
    GuessedPairs(Vec<String>),
    OnlyGaps(Vec<String>),
    Ancestors(Vec<String>),
    Copies(Vec<String>),
    /// The sequences came bare; and all but this one had one length.
    Aligned,
    OneOtherLength(Vec<String>),
    /// So many branches.
    NegativeBranches(usize),
    /// Each with its row and place, in words.
    Frameshifts(Vec<String>),
    MarkedFrameshifts(Vec<String>),
    ReadsThroughTga,
    ManyStops(Vec<String>),
    Transcripts(Vec<String>),
    Reversed(Vec<String>),
    MostlyUnknown(Vec<String>),
    Filled(Vec<String>),
    GapsInThrees {
        threes: u32,
        all: u32,
    },
    /// With the factor on the branch lengths, as the next is.
    Translated(f64),
    Rescaled(f64),
    ScaledAsAsked(f64),
    ShortTree(f64),
}

impl fmt::Display for InputCaution {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::FewGaps(gaps) => write!(
                f,
                "The alignment has only {}. Fewer than {FEW_GAPS} seldom tell the length laws apart.",
 counted(*gaps as usize, "unique gap")
            ),
            Self::Fragments(names) => write!(
                f,
                "These rows are mostly end gaps, which are probably missing data rather than deletions: {}.",
                list(names)
            ),
            Self::Overhanging(names) => write!(
                f,
                "These rows reach far past the ends of most others, which is probably no insertion: {}.",
                list(names)
            ),
            Self::Trimmed { fewest } => write!(
                f,
                "The alignment seems to be trimmed: no column has fewer than {fewest} residues. {INSERTIONS_UNSEEN}"
            ),
            Self::Projected(name) => write!(
                f,
                "The alignment seems to be projected on a reference: {name} has no gap at all. {INSERTIONS_UNSEEN}"
            ),
            Self::AbsentOutgroup(names) => {
                write!(
                    f,
                    "The tree was rooted without these of the outgroup, which are not among the rows: {}.",
                    list(names)
                )
            }
            Self::PrunedTips(tips) => {
                write!(f, "Tips that the alignment lacks were pruned from the tree: {}.", list(tips))
            }
            Self::Excluded(names) => write!(f, "Left out as you asked: {}.", list(names)),
            Self::Paired(pairs) => write!(f, "Paired as you asked: {}.", list(pairs)),
            Self::Edited(edit) => write!(f, "Mended before the run: {edit}"),
            Self::BuiltTree => f.write_str(
                "The tree was built from the alignment by neighbour joining. Its errors carry into the result, above \
                 all into the rates: for publication, bring a maximum-likelihood tree.",
            ),
            Self::GuessedPairs(pairs) => {
                write!(
                    f,
                    "Check these pairings of rows with tips, whose names only resemble each other: {}.",
                    list(pairs)
                )
            }
            Self::OnlyGaps(names) => write!(f, "Rows without any residue were left out: {}.", list(names)),
            Self::Ancestors(names) => write!(f, "Rows that are reconstructed ancestors were left out: {}.", list(names)),
            Self::Copies(names) => {
                write!(f, "Rows that the tree lacks, and that are copies of others, were left out: {}.", list(names))
            }
            Self::Aligned => f.write_str(
                "The sequences were not aligned, so the built-in aligner aligned them. Columns are those of its alignment.",
            ),
            Self::OneOtherLength(names) => write!(
                f,
                "All sequences but {} have one length. If this was an alignment, check whether that row was cut short.",
                list(names)
            ),
            Self::NegativeBranches(branches) => write!(
                f,
                "Slightly negative lengths, as neighbour joining gives them, were set to zero on {} of the branches.",
                count(branches)
            ),
            Self::Frameshifts(places) => write!(
                f,
                "The reading frame shifts in {}. Such a row is read on in the others' frame, and the shift counts as no indel.",
                list(places)
            ),
            Self::MarkedFrameshifts(places) => {
                write!(f, "Codons with a frameshift that MACSE marked by ! count as unknown: {}.", list(places))
            }
            Self::Reversed(names) => write!(f, "These were on the other strand, and were reversed: {}.", list(names)),
            Self::Transcripts(names) => {
                write!(f, "What lies beyond the stops around the coding sequence was left out of {}.", list(names))
            }
            Self::ManyStops(names) => {
                write!(f, "These rows have many stops in every frame, so check that they are this gene: {}.", list(names))
            }
            Self::ReadsThroughTga => f.write_str(
                "The sequences read through TGA, as in mitochondria and Mycoplasma, and it was taken for an unknown \
                 amino acid. Choose their genetic code (--genetic-code) to have it translated.",
            ),
            Self::ScaledAsAsked(factor) => write!(
                f,
                "The tree's branch lengths were multiplied by {} to match this gene's divergence, as suits a species tree.",
                significant(*factor, 2)
            ),
            Self::MostlyUnknown(names) => {
                write!(f, "Rows that are mostly unknown residues were left out: {}.", list(names))
            }
            Self::Filled(names) => write!(
                f,
                "Long runs of unknown residues in {} were filled from the nearest known relative, if any. So indels there go unseen.",
                list(names)
            ),
            Self::GapsInThrees { threes, all } => write!(
                f,
                "{threes} of the {all} inner unique gaps are a multiple of three long, as in protein-coding DNA. \
                 None of the length laws allows for that: analyse the translated proteins instead, or choose \
                 their genetic code (--genetic-code)."
            ),
            Self::Translated(factor) => write!(
                f,
                "The sequences code for protein, so they were translated and are analysed as protein. Lengths \
                 are in amino acids. Branch lengths were multiplied by {} to be in amino-acid substitutions per \
                 site, the unit of the reported rates.",
                significant(*factor, 2)
            ),
            Self::Rescaled(factor) => write!(
                f,
                "The branch lengths disagree with the sequences' divergence, as in a tree in years. They were \
                 multiplied by {} to be in substitutions per site, the unit of the reported rates.",
                significant(*factor, 2)
            ),
            Self::ShortTree(length) => write!(
                f,
                "The tree's length is only {}. Below {SHORT_TREE}, few indels are expected and the answer may be vague.",
                significant(*length, 3)
            ),
        }
    }
}
