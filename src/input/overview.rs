//! What was read from a pair of files, as `stats` prints it and a report keeps it.

use super::caution::InputCaution;
use super::ends::Ends;
use super::sequences::Sequences;
use super::{Dataset, FEW_GAPS, Preparation, Root};
use crate::alignment::Alignment;
use crate::alphabet::Alphabet;
use crate::error::InputError;
use crate::formats::{Content, File};
use crate::summary::statistics::UNIQUE_GAPS;
use crate::summary::{Statistics, statistics_of};
use crate::wording::significant;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub alignment_file: String,
    pub tree_file: Option<String>,
    /// Of the two files' bytes, to tell whether a report still answers them.
    pub checksum: String,
    pub alphabet: Alphabet,
    pub taxa: usize,
    pub columns: usize,
    /// In the tree file's own units.
    pub tree_length: Option<f64>,
    /// Whether the tree was built from the alignment, by neighbour joining.
    #[serde(default)]
    pub built_tree: bool,
    /// Where the tree's root came from. Absent without a tree, and from reports of release 0.1.0.
    #[serde(default)]
    pub root: Option<Root>,
    /// The tips on whose branch it lies, if it came from them.
    #[serde(default)]
    pub outgroup: Vec<String>,
    /// Whether the columns of insertions seem to have been removed.
    #[serde(default)]
    pub trimmed: bool,
    /// What the branch lengths were multiplied by to be in substitutions per site.
    pub tree_scale: f64,
    /// Whether the sequences came unaligned. Columns and statistics are then those of our alignment.
    #[serde(default)]
    pub bare: bool,
    /// Whether coding DNA is analysed as protein. The other fields still describe the file, unless it was bare.
    pub translated: bool,
    /// Where they are in excess: the inner unique gaps whose length three divides, and all of them.
    pub gaps_in_threes: Option<[u32; 2]>,
    pub statistics: Statistics,
    pub warnings: Vec<String>,
}

impl Overview {
    /// With a tree, given or within the alignment's file, the pair is checked as for an inference.
    pub fn read(alignment: &File, tree: Option<&File>, preparation: &Preparation) -> Result<Self, InputError> {
        match tree.or_else(|| (alignment.content() == Content::AlignmentAndTree).then_some(alignment)) {
            Some(tree) => Ok(Dataset::prepare(alignment, Some(tree), preparation)?.overview),
            None => Ok(Self::without_tree(alignment, preparation)?.0),
        }
    }

    pub(crate) fn without_tree(file: &File, preparation: &Preparation) -> Result<(Self, Alignment), InputError> {
        let mut sequences = Sequences::read(file, preparation)?;
        let excluded = sequences.exclude(&preparation.exclude, &[]).map_err(|problem| file.blame(problem))?;
        sequences.check_enough().map_err(|problem| file.blame(problem))?;
        sequences.align_if_bare(preparation.code(file)?.as_ref()).map_err(|problem| file.blame(problem))?;
        let mut overview = Self::new(file, None, &sequences);
        overview.warn_of(excluded, InputCaution::Excluded);
        Ok((overview, sequences.alignment))
    }

    pub(super) fn new(file: &File, tree_file: Option<&File>, sequences: &Sequences) -> Self {
        let alignment = &sequences.alignment;
        let statistics = statistics_of(&alignment.rows);
        let mut overview = Self {
            alignment_file: file.name.clone(),
            tree_file: tree_file.map(|file| file.name.clone()),
            checksum: checksum(file, tree_file),
            alphabet: alignment.alphabet,
            taxa: alignment.rows.len(),
            columns: alignment.columns(),
            tree_length: None,
            built_tree: false,
            root: None,
            outgroup: Vec::new(),
            trimmed: false,
            tree_scale: 1.0,
            bare: sequences.were_bare,
            translated: sequences.are_translated,
            gaps_in_threes: None,
            statistics,
            warnings: sequences.cautions.iter().map(InputCaution::to_string).collect(),
        };
        if overview.unique_gaps() < FEW_GAPS {
            overview.warn(InputCaution::FewGaps(overview.unique_gaps()));
        }
        let ends = Ends::of(alignment);
        overview.warn_of(ends.fragments, InputCaution::Fragments);
        overview.warn_of(ends.overhanging, InputCaution::Overhanging);
        overview
    }

    pub(super) fn warn(&mut self, caution: InputCaution) {
        self.warnings.push(caution.to_string());
    }

    /// Unless there are no such names.
    pub(super) fn warn_of(
        &mut self,
        names: impl IntoIterator<Item = String>,
        caution: fn(Vec<String>) -> InputCaution,
    ) {
        let names: Vec<String> = names.into_iter().collect();
        if !names.is_empty() {
            self.warn(caution(names));
        }
    }

    /// In substitutions per site; 0 without a tree.
    pub fn scaled_tree_length(&self) -> f64 {
        self.tree_length.unwrap_or(0.0) * self.tree_scale
    }

    /// Enough to tell two runs' trees apart.
    pub fn tree_text(&self) -> String {
        let source = self.tree_file.as_deref().filter(|_| !self.built_tree).unwrap_or("a built tree");
        format!("{source}, of length {}", significant(self.tree_length.unwrap_or_default(), 3))
    }

    pub fn unique_gaps(&self) -> f64 {
        self.statistics[UNIQUE_GAPS]
    }
}

/// The SHA-256 of the alignment's bytes followed by the tree's.
pub fn checksum(alignment: &File, tree: Option<&File>) -> String {
    let hash = [alignment].into_iter().chain(tree).fold(Sha256::new(), |hash, file| hash.chain_update(&file.bytes));
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}
