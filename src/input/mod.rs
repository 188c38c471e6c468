//! Checks that an alignment and a tree belong together and can be analysed. The page and the command share it.

mod build_tree;
mod caution;
mod coding;
mod ends;
mod names;
mod overview;
mod rooting;

pub use overview::{Overview, checksum};
pub use rooting::Root;

use crate::alignment::{Alignment, gaps_in, residues_in};
use crate::error::{DatasetProblem, InputError};
use crate::formats::{self, Content, File};
use crate::model::Quantity;
use crate::model::fit::Fit;
use crate::pipeline::{Hole, Pipeline, Trimming, holes};
use crate::summary::GapPattern;
use crate::summary::history::inner_events;
use crate::tree::{Draft, Relatives, Tree};
use crate::wording::list;
use caution::InputCaution;
use rooting::Outgroup;
use std::collections::{BTreeSet, HashMap, HashSet};

/// Wygoda et al. (2024) left out data sets below either of these.
pub const FEW_GAPS: f64 = 20.0;
pub(crate) const SHORT_TREE: f64 = 1.0;

/// A tree whose lengths are further than this factor from the sequences' divergence is in other units.
const OTHER_UNITS: f64 = 3.0;

/// An alignment whose rows are the tree's tips, in their order and under their names.
#[derive(Clone, Debug, PartialEq)]
pub struct Dataset {
    pub alignment: Alignment,
    pub tree: Tree,
    pub overview: Overview,
    /// Where unknown residues were filled in, and how the alignment was trimmed. The simulations get both.
    pub holes: Vec<Hole>,
    pub trimming: Option<Trimming>,
    /// How many the gaps show, read against the tree.
    pub indels: usize,
    /// The alignment before its holes were filled, if it has any.
    pub unfilled: Option<Alignment>,
    /// The name that each row had in its file, and that of its tip.
    pub renamed: Vec<(String, String)>,
}

impl Dataset {
    /// The two files may be the same, if it holds both.
    pub fn read(alignment_file: &File, tree_file: &File) -> Result<Self, InputError> {
        Self::prepare(alignment_file, Some(tree_file), &[], &[])
    }

    /// Without a tree file, the tree is built from the alignment. `exclude` and `outgroup` name rows or their tips.
    pub fn prepare(
        alignment_file: &File,
        given_tree: Option<&File>,
        exclude: &[String],
        outgroup: &[String],
    ) -> Result<Self, InputError> {
        let mut alignment = read_alignment(alignment_file)?;
        if given_tree == Some(alignment_file) && alignment_file.content() != Content::AlignmentAndTree {
            return Err(alignment_file.blame(DatasetProblem::NoTree));
        }
        let given = given_tree.map(|file| file.read(formats::read_tree)).transpose()?;
        let tree_file = given_tree.unwrap_or(alignment_file);
        let tips: Vec<String> = given.iter().flat_map(Draft::tip_names).map(String::from).collect();
        let excluded =
            names::resolve(exclude, &alignment.names, &tips).map_err(|problem| alignment_file.blame(problem))?;
        let enough = |alignment: &Alignment| match alignment.rows.len() {
            left @ ..3 => Err(alignment_file.blame(DatasetProblem::TooFewSequences(left))),
            _ => Ok(()),
        };
        alignment.retain(|name| !excluded.contains(name));
        let mut outgroup = Outgroup::find(outgroup, &alignment.names, &tips);
        let mut guesses = Vec::new();
        let mut renamed = Vec::new();
        if given.is_some() {
            let tips: Vec<&str> = tips.iter().map(String::as_str).collect();
            let (paired, guessed) = names::pair(&alignment.names, &tips).map_err(|problem| tree_file.blame(problem))?;
            let paired: Vec<String> = paired.into_iter().map(|tip| tips[tip].to_owned()).collect();
            outgroup.rename(&alignment.names, &paired);
            renamed = std::mem::replace(&mut alignment.names, paired.clone()).into_iter().zip(paired).collect();
            guesses = guessed;
            alignment.retain(|name| !excluded.contains(name));
        }
        enough(&alignment)?;
        let draft =
            given.map_or_else(|| build_tree::build(&alignment), Ok).map_err(|problem| alignment_file.blame(problem))?;
        let (tree, alignment) = pruned(&draft, alignment);

        let mut overview =
            Overview { built_tree: given_tree.is_none(), ..Overview::new(alignment_file, given_tree, &alignment) };
        if overview.unique_gaps() == 0.0 {
            return Err(alignment_file.blame(DatasetProblem::NoGaps));
        } else if alignment.rows.iter().all(|row| gaps_in(row).all(|gap| gap.end == row.len())) {
            return Err(alignment_file.blame(DatasetProblem::OnlyPadded));
        } else if tree.length() < 1e-12 {
            return Err(tree_file.blame(DatasetProblem::ZeroTree));
        }
        overview.tree_length = Some(tree.length());
        let first_words = excluded.iter().filter_map(|name| name.split_whitespace().next());
        let kept: HashSet<&str> =
            alignment.names.iter().chain(&excluded).map(String::as_str).chain(first_words).collect();
        overview.warn_of(tips.iter().filter(|tip| !kept.contains(tip.as_str())).cloned(), InputCaution::PrunedTips);
        overview.warn_of(excluded.iter().cloned(), InputCaution::Excluded);
        if overview.built_tree {
            overview.warn(InputCaution::BuiltTree);
        }
        overview.warn_of(guesses, InputCaution::GuessedPairs);
        let mut dataset =
            Self { alignment, tree, overview, holes: Vec::new(), trimming: None, indels: 0, unfilled: None, renamed };
        dataset.drop_unknown_rows(&draft).map_err(|problem| alignment_file.blame(problem))?;
        dataset.settle_root(&draft, outgroup).map_err(|problem| tree_file.blame(problem))?;
        dataset.indels = inner_events(&dataset.tree, &GapPattern::of(&dataset.alignment.rows)).len();
        dataset.allow_for_trimming();
        // Filling takes gaps away, and with them evidence of codons.
        let threes = coding::excess_of_threes(&dataset.alignment);
        dataset.fill_holes();
        dataset.allow_for_codons(threes);
        // One factor can turn years into substitutions, but it cannot give a bare topology its lengths.
        let scale = dataset.measured_scale();
        if let Some(length) = placeholder(&draft, is_other_unit(scale)).filter(|_| given_tree.is_some()) {
            return Err(tree_file.blame(DatasetProblem::PlaceholderLengths(length)));
        }
        dataset.settle_units(scale);
        dataset.check_tree_length().map_err(|problem| tree_file.blame(problem))?;
        Ok(dataset)
    }

    /// The alignment with its unknown residues as the user gave them.
    pub(crate) fn as_read(&self) -> &Alignment {
        self.unfilled.as_ref().unwrap_or(&self.alignment)
    }

    pub(crate) fn into_read(self) -> (Alignment, Tree) {
        (self.unfilled.unwrap_or(self.alignment), self.tree)
    }

    /// The row that goes by this name, in the alignment or in the tree.
    pub(crate) fn reference_row(&self, name: &str) -> Result<usize, DatasetProblem> {
        let in_file: Vec<String> = self.renamed.iter().map(|(row, _)| row.clone()).collect();
        let found = names::find(name, &self.alignment.names, &[]).or_else(|| {
            let found = names::find(name, &in_file, &[])?;
            self.renamed.iter().find(|(row, _)| row == found).map(|(_, tip)| tip)
        });
        let row = self.alignment.names.iter().position(|tip| Some(tip) == found);
        row.ok_or_else(|| DatasetProblem::NoReference(name.to_owned()))
    }

    pub(crate) fn residues(&self) -> usize {
        self.alignment.rows.iter().map(|row| residues_in(row)).sum()
    }

    /// Of the sequences, without their gaps.
    pub(crate) fn mean_length(&self) -> f64 {
        self.residues() as f64 / self.tree.taxa() as f64
    }

    fn drop_unknown_rows(&mut self, draft: &Draft) -> Result<(), DatasetProblem> {
        let named = self.alignment.names.iter().zip(&self.alignment.rows);
        let unknown: BTreeSet<String> =
            named.filter(|(_, row)| holes::is_mostly_unknown(row)).map(|(name, _)| name.clone()).collect();
        if self.alignment.rows.len() < unknown.len() + 3 {
            return Err(DatasetProblem::MostlyUnknown(list(unknown)));
        } else if !unknown.is_empty() {
            self.alignment.retain(|name| !unknown.contains(name));
            (self.tree, self.alignment) = pruned(draft, self.alignment.clone());
            self.overview.warn_of(unknown, InputCaution::MostlyUnknown);
        }
        if self.tree.length() < 1e-12 { Err(DatasetProblem::ZeroTree) } else { Ok(()) }
    }

    fn allow_for_trimming(&mut self) {
        self.trimming = Trimming::detect(&self.alignment.rows, &self.tree, self.indels);
        self.overview.trimmed = self.trimming.is_some();
        match self.trimming {
            Some(Trimming::Sparse { fewest }) => self.overview.warn(InputCaution::Trimmed { fewest }),
            Some(Trimming::Projected { row }) => {
                self.overview.warn(InputCaution::Projected(self.alignment.names[row].clone()))
            }
            None => {}
        }
    }

    fn fill_holes(&mut self) {
        self.unfilled = (!holes::long_runs(&self.alignment.rows).is_empty()).then(|| self.alignment.clone());
        self.holes = holes::fill_own(&mut self.alignment.rows, &Relatives::new(&self.tree));
        self.alignment.drop_empty_columns();
        let filled: BTreeSet<usize> = self.holes.iter().map(|hole| hole.row).collect();
        self.overview.warn_of(filled.into_iter().map(|row| self.alignment.names[row].clone()), InputCaution::Filled);
    }

    /// Refuses a tree on which even the highest rate that a prior allows would make under a tenth of the indels. One
    /// or two might still be chance.
    fn check_tree_length(&self) -> Result<(), DatasetProblem> {
        let indels = self.indels;
        let most = Quantity::TotalRate.limits()[1] * self.alignment.columns() as f64 * self.tree.length();
        if indels > 2 && indels as f64 > 10.0 * most { Err(DatasetProblem::OnlyGapsDiffer(indels)) } else { Ok(()) }
    }

    fn allow_for_codons(&mut self, excess_of_threes: Option<[u32; 2]>) {
        if let Some(protein) = coding::translated(&self.alignment) {
            // A run of unknown bases need not be whole codons. It then keeps the length that it was filled to.
            let masked =
                || Alignment { rows: holes::masked(&self.holes, &protein.rows).into_owned(), ..protein.clone() };
            self.unfilled = self.unfilled.take().map(|bases| coding::translated(&bases).unwrap_or_else(masked));
            self.alignment = protein;
            self.overview.translated = true;
        } else if let Some([threes, all]) = excess_of_threes.or_else(|| coding::excess_of_threes(&self.alignment)) {
            self.overview.gaps_in_threes = Some([threes, all]);
            self.overview.warn(InputCaution::GapsInThrees { threes, all });
        }
    }

    fn measured_scale(&self) -> f64 {
        let alphabet = self.alignment.alphabet;
        let scale = |rows: &[Vec<u8>]| {
            let mut fit = Fit::new(alphabet, rows, &self.tree);
            if self.overview.translated { fit.rough_scale() } else { fit.evident_scale() }
        };
        let known = holes::masked(&self.holes, &self.alignment.rows);
        match scale(&known) {
            // Among near-identical sequences, a few wrong stretches outweigh all true substitutions.
            OTHER_UNITS.. => scale(&Pipeline::new(&self.tree, alphabet, true).without_faults(&known)),
            scale => scale,
        }
    }

    fn settle_units(&mut self, scale: f64) {
        let overview = &mut self.overview;
        if overview.translated || is_other_unit(scale) {
            self.tree = self.tree.scaled(scale);
            overview.tree_scale = scale;
            overview.warn(if overview.translated {
                InputCaution::Translated(scale)
            } else {
                InputCaution::Rescaled(scale)
            });
        }
        if self.tree.length() < SHORT_TREE {
            overview.warn(InputCaution::ShortTree(self.tree.length()));
        }
    }
}

/// The tree of the alignment's rows, and those rows in the order of its tips.
fn pruned(draft: &Draft, alignment: Alignment) -> (Tree, Alignment) {
    let names: HashSet<&str> = alignment.names.iter().map(String::as_str).collect();
    let tree = draft.finish(|name| names.contains(name));
    let alignment = in_tip_order(&tree, alignment);
    (tree, alignment)
}

fn in_tip_order(tree: &Tree, Alignment { alphabet, names, rows, numbering }: Alignment) -> Alignment {
    let mut by_name: HashMap<String, Vec<u8>> = names.into_iter().zip(rows).collect();
    let rows = tree.names().iter().filter_map(|name| by_name.remove(name)).collect();
    Alignment { alphabet, names: tree.names().to_vec(), rows, numbering }
}

/// The length that stands in for real ones, if the tree has one. `disagrees` is whether the sequences belie the lengths.
fn placeholder(draft: &Draft, disagrees: bool) -> Option<f64> {
    let branches = &draft.nodes[1..];
    let first = draft.nodes[1].branch_length;
    if branches.iter().all(|node| node.branch_length == first) {
        return (first == 1.0 || disagrees).then_some(first);
    }
    // Rooting splits a branch at the top, and ASTRAL gives lengths to inner branches only.
    let tips: Vec<_> = branches.iter().filter(|node| node.name.is_some() && node.parent > 0).collect();
    (disagrees && tips.len() >= 4 && tips.iter().all(|tip| tip.branch_length == 1.0)).then_some(1.0)
}

fn is_other_unit(scale: f64) -> bool {
    !(1.0 / OTHER_UNITS..OTHER_UNITS).contains(&scale)
}

pub fn read_alignment(file: &File) -> Result<Alignment, InputError> {
    let alignment = file.read(formats::read_alignment)?;
    if alignment.rows.len() < 3 {
        return Err(file.blame(DatasetProblem::TooFewSequences(alignment.rows.len())));
    }
    Ok(alignment)
}

/// A tree with all its tips, to simulate along.
pub fn read_tree(file: &File) -> Result<Tree, InputError> {
    let draft = file.read(formats::read_tree)?;
    match draft.tip_names().count() {
        tips @ ..3 => Err(file.blame(DatasetProblem::TooFewSequences(tips))),
        _ => Ok(draft.finish(|_| true)),
    }
}
