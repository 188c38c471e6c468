//! Simulated genes of one kind, each on a tree of its own: for the example study, and to test what is pooled.

use crate::alphabet::Alphabet;
use crate::formats::{File, fasta, newick};
use crate::model::{Family, Faults, LengthLaw, Loops, Nuisance, Parameters, Substitution, Unevenness};
use crate::pipeline::{Pipeline, Trimming, Workspace};
use crate::random::{Rng, log_normal};
use crate::simulate::Residues;
use crate::tree::Tree;
use rand::RngExt;
use std::ops::RangeInclusive;

/// The rates and lengths are those of the median gene.
#[derive(Clone, Debug)]
pub struct Population {
    pub alphabet: Alphabet,
    pub family: Family,
    pub total_rate: f64,
    pub deletion_bias: f64,
    pub mean_insertion_length: f64,
    pub mean_deletion_length: f64,
    /// The deviation between genes of the logarithms of the rate, of the bias, and of the two lengths together.
    pub spread: f64,
    pub taxa: RangeInclusive<u32>,
    pub mean_branch: f64,
    pub root_length: RangeInclusive<u32>,
    pub nuisance: Nuisance,
    /// Whether each gene loses its columns of over 50% gaps, or else those that its first row lacks.
    pub is_trimmed: bool,
}

impl Default for Population {
    /// Proteins that are alike, with loops, ragged ends, partial genes and wrong exons.
    fn default() -> Self {
        let loops = Loops { share: 0.3, contrast: 20.0, period: 60.0, coupling: 0.7 };
        let faults = Faults {
            ragged_ends: 0.25,
            ragged_length: 19.0,
            partial_genes: 0.1,
            bad_stretches: 0.15,
            stretch_length: 30.0,
            unrelated: 0.5,
            exons: false,
        };
        Self {
            alphabet: Alphabet::Protein,
            family: Family::Zipf,
            total_rate: 0.04,
            deletion_bias: 2.0,
            mean_insertion_length: 4.0,
            mean_deletion_length: 4.0,
            spread: 0.0,
            taxa: 10..=20,
            mean_branch: 0.09,
            root_length: 300..=500,
            nuisance: Nuisance { rates: Unevenness { loops: Some(loops), branch_spread: 0.0 }, faults },
            is_trimmed: false,
        }
    }
}

impl Population {
    /// An alignment and its tree.
    pub fn gene(&self, name: &str, rng: &mut Rng) -> [File; 2] {
        let tree = Tree::random(rng.random_range(self.taxa.clone()) as usize, self.mean_branch, rng);
        let parameters = self.parameters(rng);
        let mut workspace = Workspace::new(&tree);
        workspace.simulator.draw_uneven(&self.nuisance.rates, rng, |_| parameters).expect("a gene does not run away");
        let pipeline = Pipeline::new(&tree, self.alphabet, true);
        let residues = Residues::new(&Substitution::typical(self.alphabet), &tree);
        let mut rows = workspace.faulty_alignment(&pipeline, &residues, &self.nuisance.faults, rng);
        if self.is_trimmed {
            let sparse = Trimming::Sparse { fewest: tree.taxa().div_ceil(2) };
            if rng.random_bool(0.5) { sparse } else { Trimming::Projected { row: 0 } }.apply(&mut rows);
        }
        let alignment = fasta::write(self.alphabet, tree.names(), &rows);
        [File::new(format!("{name}.fasta"), alignment), File::new(format!("{name}.nwk"), newick::write(&tree))]
    }

    fn parameters(&self, rng: &mut Rng) -> Parameters {
        let total_rate = self.total_rate * log_normal(self.spread, rng);
        let bias = self.deletion_bias * log_normal(self.spread, rng);
        let stretch = log_normal(self.spread, rng);
        let shape = |mean: f64| LengthLaw::with_mean(self.family, stretch * mean).shape;
        Parameters {
            family: self.family,
            root_length: rng.random_range(self.root_length.clone()),
            insertion_rate: total_rate / (1.0 + bias),
            deletion_rate: total_rate * bias / (1.0 + bias),
            insertion_shape: shape(self.mean_insertion_length),
            deletion_shape: shape(self.mean_deletion_length),
        }
    }
}
