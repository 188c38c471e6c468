//! Whole runs on data so large that they are calibrated on a miniature, and some of them read in parts. Each has a tree
//! of its own, draws its nuisance from the run's own priors, and is aligned by the built-in aligner.

use crate::common::Setting;
use crate::runs::{describe, run};
use indelscope::alphabet::Alphabet::{self, Dna, Protein};
use indelscope::model::{Faults, Model, Parameters, Prior, Substitution, Unevenness};
use indelscope::pipeline::{Pipeline, Workspace};
use indelscope::random::{Purpose, stream};
use indelscope::report::Report;
use indelscope::simulate::Residues;
use indelscope::tree::Tree;

/// A name, the alphabet, taxa, root length, mean branch length, and the range of the total rate.
struct Kind(&'static str, Alphabet, usize, u32, f64, [f64; 2]);

impl Kind {
    fn case(&self, index: u64) -> (Setting, Parameters, Report) {
        let &Self(name, alphabet, taxa, root_length, mean_branch, total_rate) = self;
        let rng = &mut stream(130, Purpose::Simulate, index);
        let tree = Tree::random(taxa, mean_branch, rng);
        let substitution = Substitution::typical(alphabet);
        let prior = Prior { log_total_rate: total_rate.map(libm::log10), ..Prior::published(root_length, root_length) };
        let model = Model::draw(rng);
        let mut workspace = Workspace::new(&tree);
        let (truth, _) =
            workspace.simulator.draw_uneven(&Unevenness::draw(rng), rng, |rng| prior.draw(model, rng)).unwrap();
        let faults = Faults::draw(alphabet, rng);
        let pipeline = Pipeline::new(&tree, alphabet, true);
        let rows = workspace.faulty_alignment(&pipeline, &Residues::new(&substitution, &tree), &faults, rng);
        let setting = Setting { name, tree: tree.clone(), lengths: [root_length; 2], substitution };
        let report = run(&setting, &rows, 1);
        (setting, truth, report)
    }

    fn score(&self, count: u64) {
        let (settings, runs): (Vec<_>, Vec<_>) =
            (0..count).map(|index| self.case(index)).map(|(setting, truth, report)| (setting, (truth, report))).unzip();
        describe(&settings[0], &runs);
    }
}

pub fn miniatures() {
    Kind("60 × 700 protein", Protein, 60, 700, 0.08, [0.003, 0.1]).score(60);
    Kind("10 × 6,000 dna", Dna, 10, 6_000, 0.08, [0.003, 0.1]).score(60);
}

pub fn parts() {
    Kind("1,200 × 1,000 near-identical dna", Dna, 1_200, 1_000, 0.000_3, [0.02, 0.1]).score(20);
    Kind("120 × 9,000 dna", Dna, 120, 9_000, 0.03, [0.005, 0.05]).score(50);
    Kind("5 × 150,000 dna", Dna, 5, 150_000, 0.05, [0.002, 0.1]).score(20);
}
