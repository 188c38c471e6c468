//! A small study of simulated genes, each named with its true law.

use crate::alphabet::{Alphabet, GAP};
use crate::formats::{File, fasta, newick};
use crate::model::{Family, Parameters, Substitution};
use crate::pipeline::{Pipeline, Workspace};
use crate::random::{Purpose, stream};
use crate::simulate::Residues;
use crate::tree::Tree;
use rand::RngExt;

const GENES: u64 = 16;

/// Ten genes follow Zipf's law, five a geometric one and one Poisson's. One has a sequence cut short.
pub fn example() -> Vec<File> {
    let gene = |index: u64| {
        let mut rng = stream(0, Purpose::Simulate, index);
        let (family, shapes) = match index {
            7 => (Family::Poisson, 4.0..9.0),
            _ if index % 3 == 2 => (Family::Geometric, 0.15..0.35),
            _ => (Family::Zipf, 1.4..2.0),
        };
        let tree = Tree::random(7, 1.0, &mut rng);
        let tree = tree.scaled(rng.random_range(0.9..1.9) / tree.length());
        let shape = rng.random_range(shapes);
        let rate = rng.random_range(0.012..0.035);
        let parameters = Parameters::simple(family, shape, rng.random_range(350..600), rate);
        let mut workspace = Workspace::new(&tree);
        workspace.simulator.draw(&mut rng, |_| parameters).expect("these rates cannot run away");
        let pipeline = Pipeline::new(&tree, Alphabet::Dna, true);
        let residues = Residues::new(&Substitution::typical(Alphabet::Dna), &tree);
        let mut rows = workspace.alignment(&pipeline, &residues, &mut rng);
        let mut name = format!("gene {:02}, true {}", index + 1, family.label());
        if index == 11 {
            let kept = rows[0].len() / 3;
            rows[0][kept..].fill(GAP);
            name += ", cut short";
        }
        let alignment = fasta::write(Alphabet::Dna, tree.names(), &rows);
        [File::new(format!("{name}.fasta"), alignment), File::new(format!("{name}.nwk"), newick::write(&tree))]
    };
    (0..GENES).flat_map(gene).collect()
}
