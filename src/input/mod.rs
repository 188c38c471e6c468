//! Checks that an alignment and a tree belong together and can be analysed. The page and the command share it.

mod build_tree;
mod caution;
mod coding;
mod ends;
pub(crate) mod names;
mod overview;
mod rooting;
mod sequences;
mod strands;
mod tips;
mod units;

pub use overview::{Overview, checksum};
pub use rooting::Root;
pub(crate) use sequences::are_bare;

use crate::alignment::{Alignment, gaps_in, total_residues};
use crate::error::{DatasetProblem, InputError};
use crate::formats::{self, Content, File};
use crate::genetic_code::GeneticCode;
use crate::model::Quantity;
use crate::numbering::Numbering;
use crate::pipeline::{Hole, Trimming, holes};
use crate::summary::GapPattern;
use crate::summary::history::inner_events;
use crate::tree::{Draft, Relatives, Tree};
use crate::wording::list;
use caution::InputCaution;
use coding::Translation;
use rooting::Outgroup;
use sequences::Sequences;
use std::collections::{BTreeSet, HashMap, HashSet};
use units::{is_other_unit, placeholder};

/// Wygoda et al. (2024) left out data sets below either of these.
pub const FEW_GAPS: f64 = 20.0;
pub(crate) const SHORT_TREE: f64 = 1.0;

/// What the user asks of the reading.
#[derive(Clone, Debug, Default)]
pub struct Preparation {
    /// Both name rows or their tips.
    pub exclude: Vec<String>,
    pub outgroup: Vec<String>,
    /// Rows, each with the name of its tip.
    pub pairs: Vec<[String; 2]>,
    /// What the user changed in the files, for the record.
    pub edits: Vec<String>,
    /// As [`GeneticCode::new`] takes it.
    pub genetic_code: Option<u8>,
    /// Whether the tree is scaled to the sequences' divergence, however near to that it is.
    pub scale_tree: bool,
}

impl Preparation {
    fn code(&self, file: &File) -> Result<Option<GeneticCode>, InputError> {
        GeneticCode::new(self.genetic_code).map_err(|problem| file.blame(problem))
    }
}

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
        Self::prepare(alignment_file, Some(tree_file), &Preparation::default())
    }

    /// Without a tree file, the tree is built from the alignment.
    pub fn prepare(
        alignment_file: &File,
        given_tree: Option<&File>,
        preparation: &Preparation,
    ) -> Result<Self, InputError> {
        let code = preparation.code(alignment_file)?;
        let mut sequences = Sequences::read(alignment_file, preparation)?;
        if given_tree == Some(alignment_file) && alignment_file.content() != Content::AlignmentAndTree {
            return Err(alignment_file.blame(DatasetProblem::NoTree));
        }
        let mut given = given_tree.map(|file| file.read(formats::read_tree)).transpose()?;
        given.iter_mut().for_each(|draft| tips::drop_labels(draft, &sequences.alignment.names));
        let tree_file = given_tree.unwrap_or(alignment_file);
        let tips: Vec<String> = given.iter().flat_map(Draft::tip_names).map(String::from).collect();
        let excluded =
            sequences.exclude(&preparation.exclude, &tips).map_err(|problem| alignment_file.blame(problem))?;
        sequences.align_if_bare(code.as_ref()).map_err(|problem| alignment_file.blame(problem))?;
        let mut outgroup = Outgroup::find(&preparation.outgroup, &sequences.alignment.names, &tips);
        let mut renamed = Vec::new();
        if let Some(draft) = &given {
            renamed = sequences.pair_with(draft, &preparation.pairs).map_err(|problem| tree_file.blame(problem))?;
            outgroup.rename(&renamed);
            sequences.alignment.retain(|name| !excluded.contains(name));
        }
        sequences.check_enough().map_err(|problem| alignment_file.blame(problem))?;
        let built = || build_tree::build(&sequences.alignment);
        let draft = given.map_or_else(built, Ok).map_err(|problem| alignment_file.blame(problem))?;
        let tree;
        (tree, sequences.alignment) = pruned(&draft, sequences.alignment);

        let mut overview = Overview::new(alignment_file, given_tree, &sequences);
        let Sequences { alignment, dropped, .. } = sequences;
        overview.tree_length = Some(tree.length());
        overview.built_tree = given_tree.is_none();
        let left_out = || excluded.iter().chain(&dropped);
        let first_words = left_out().filter_map(|name| name.split_whitespace().next());
        let known: HashSet<&str> =
            alignment.names.iter().chain(left_out()).map(String::as_str).chain(first_words).collect();
        overview.warn_of(tips.iter().filter(|tip| !known.contains(tip.as_str())).cloned(), InputCaution::PrunedTips);
        overview.warn_of(excluded.iter().cloned(), InputCaution::Excluded);
        if overview.built_tree {
            overview.warn(InputCaution::BuiltTree);
        } else if draft.negative_branches > 0 {
            overview.warn(InputCaution::NegativeBranches(draft.negative_branches));
        }

        let mut dataset =
            Self { alignment, tree, overview, holes: Vec::new(), trimming: None, indels: 0, unfilled: None, renamed };
        dataset.check_gaps().map_err(|problem| alignment_file.blame(problem))?;
        if dataset.tree.length() < 1e-12 {
            return Err(tree_file.blame(DatasetProblem::ZeroTree));
        }
        dataset.drop_unknown_rows(&draft).map_err(|problem| alignment_file.blame(problem))?;
        dataset.settle_root(&draft, outgroup).map_err(|problem| tree_file.blame(problem))?;
        dataset.translate(code.as_ref()).map_err(|problem| alignment_file.blame(problem))?;
        dataset.indels = inner_events(&dataset.tree, &GapPattern::of(&dataset.alignment.rows)).len();
        dataset.allow_for_trimming();
        // Filling takes gaps away, and with them evidence of codons.
        let threes = coding::excess_of_threes(&dataset.alignment);
        dataset.fill_holes();
        dataset.allow_for_threes(threes);
        // One factor can turn years into substitutions, but it cannot give a bare topology its lengths.
        let scale = dataset.measured_scale(preparation.scale_tree);
        if let Some(length) = placeholder(&draft, is_other_unit(scale)).filter(|_| given_tree.is_some()) {
            return Err(tree_file.blame(DatasetProblem::PlaceholderLengths(length)));
        }
        dataset.settle_units(scale, preparation.scale_tree);
        dataset.check_tree_length().map_err(|problem| tree_file.blame(problem))?;
        Ok(dataset)
    }

    /// The alignment with its unknown residues as the user gave them.
    pub fn as_read(&self) -> &Alignment {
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
        total_residues(&self.alignment.rows)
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

    fn check_gaps(&self) -> Result<(), DatasetProblem> {
        let has_gaps = self.alignment.rows.iter().any(|row| gaps_in(row).next().is_some());
        if has_gaps { Ok(()) } else { Err(DatasetProblem::NoGaps) }
    }

    fn translate(&mut self, code: Option<&GeneticCode>) -> Result<(), DatasetProblem> {
        let Some(translation) = code.and_then(|code| Translation::of(&self.alignment, code)) else { return Ok(()) };
        translation.cautions(self.overview.bare).into_iter().for_each(|caution| self.overview.warn(caution));
        self.alignment = translation.protein;
        if self.overview.bare {
            self.alignment.numbering = Numbering::default();
        }
        self.overview.translated = true;
        self.check_gaps().map_err(|_| DatasetProblem::NoGapsInProtein)
    }

    fn allow_for_threes(&mut self, before_filling: Option<[u32; 2]>) {
        if let Some([threes, all]) = before_filling.or_else(|| coding::excess_of_threes(&self.alignment)) {
            self.overview.gaps_in_threes = Some([threes, all]);
            self.overview.warn(InputCaution::GapsInThrees { threes, all });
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

/// Each name as a row or a tip has it, or else as it was given, as far as the files can be read.
pub(crate) fn look_up_in(wanted: &[String], alignment: &File, tree: Option<&File>) -> Vec<Result<String, String>> {
    if wanted.is_empty() {
        return Vec::new();
    }
    let rows = alignment.read(formats::parse).map(|parsed| parsed.alignment.names).unwrap_or_default();
    let draft = tree.and_then(|file| file.read(formats::read_tree).ok());
    let tips: Vec<String> = draft.iter().flat_map(Draft::tip_names).map(String::from).collect();
    names::look_up(wanted, &rows, &tips).collect()
}

/// A tree with all its tips, to simulate along.
pub fn read_tree(file: &File) -> Result<Tree, InputError> {
    let draft = file.read(formats::read_tree)?;
    match draft.tip_names().count() {
        tips @ ..3 => Err(file.blame(DatasetProblem::TooFewSequences(tips))),
        _ => Ok(draft.finish(|_| true)),
    }
}
