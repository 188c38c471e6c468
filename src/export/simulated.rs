//! Simulated alignments as the files of a study.

use crate::alphabet::Alphabet;
use crate::formats::table::Table;
use crate::formats::{fasta, newick};
use crate::model::Parameters;
use crate::row;
use crate::tree::Tree;

pub const TRUTH: &str = "truth.tsv";

/// Each alignment has its own copy of the tree, so that a study takes it as it is and scales nothing.
pub struct SimulatedStudy<'a> {
    tree: &'a Tree,
    alphabet: Alphabet,
    digits: usize,
    truth: Table,
}

impl<'a> SimulatedStudy<'a> {
    pub fn new(tree: &'a Tree, alphabet: Alphabet, count: usize) -> Self {
        let header = [
            "dataset",
            "family",
            "root_length",
            "insertion_rate",
            "deletion_rate",
            "insertion_shape",
            "deletion_shape",
            "mean_insertion_length",
            "mean_deletion_length",
        ];
        Self { tree, alphabet, digits: count.to_string().len().max(2), truth: Table::new(&header, []) }
    }

    /// The alignment's file and the tree's, for the simulation of this index.
    pub fn paths(&self, index: usize) -> [String; 2] {
        ["fasta", "nwk"].map(|ending| format!("simulated-{:01$}.{ending}", index + 1, self.digits))
    }

    /// The next simulation's files.
    pub fn add(&mut self, truth: &Parameters, rows: &[Vec<u8>]) -> [(String, String); 2] {
        let [alignment, tree] = self.paths(self.truth.rows.len());
        self.truth.rows.push(row![
            alignment.trim_end_matches(".fasta"),
            truth.family.name(),
            truth.root_length,
            truth.insertion_rate,
            truth.deletion_rate,
            truth.insertion_shape,
            truth.deletion_shape,
            truth.insertion_law().mean(),
            truth.deletion_law().mean(),
        ]);
        [(alignment, fasta::write(self.alphabet, self.tree.names(), rows)), (tree, newick::write(self.tree) + "\n")]
    }

    pub fn truth(&self) -> (String, String) {
        (TRUTH.to_owned(), self.truth.tsv())
    }
}
