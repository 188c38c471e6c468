//! Whole runs on data with the faults of real genes, with missing data, and with hardly any evidence.

use crate::common::{Setting, mafft};
use crate::runs::{describe, run};
use crate::score::{Score, run_folder};
use indelscope::alignment::{Rows, ungapped};
use indelscope::alphabet::{Alphabet, GAP, UNKNOWN};
use indelscope::model::{Faults, Loops, Model, Nuisance, Parameters, Prior, Substitution, Unevenness};
use indelscope::pipeline::{Pipeline, Workspace};
use indelscope::random::{Purpose, Rng, stream};
use indelscope::report::{Report, Settings};
use indelscope::simulate::Residues;
use indelscope::summary::statistics::UNIQUE_GAPS;
use indelscope::summary::statistics_of;
use indelscope::tree::Tree;
use rand::RngExt;
use std::ops::RangeInclusive;

const CASES: u64 = 60;

/// What kind of gene to simulate. Each has a tree of its own, and is aligned by MAFFT.
struct Genes {
    name: &'static str,
    alphabet: Alphabet,
    mean_branch: f64,
    root_length: u32,
    events: RangeInclusive<usize>,
    nuisance: Nuisance,
}

impl Genes {
    fn flawless(name: &'static str, alphabet: Alphabet) -> Self {
        Self { name, alphabet, mean_branch: 0.07, root_length: 380, events: 30..=400, nuisance: Nuisance::default() }
    }

    fn simulate(&self, rng: &mut Rng) -> (Setting, Parameters, Rows) {
        let tree = Tree::random(rng.random_range(8..20), self.mean_branch, rng);
        let substitution = Substitution::typical(self.alphabet);
        let residues = Residues::new(&substitution, &tree);
        let prior = Prior::published(self.root_length, self.root_length);
        let mut workspace = Workspace::new(&tree);
        loop {
            let model = Model::draw(rng);
            let (truth, _) =
                workspace.simulator.draw_uneven(&self.nuisance.rates, rng, |rng| prior.draw(model, rng)).unwrap();
            if !self.events.contains(&workspace.simulator.history().events.len()) {
                continue;
            }
            let pipeline = Pipeline::new(&tree, self.alphabet, true);
            let sequences = ungapped(&workspace.faulty_alignment(&pipeline, &residues, &self.nuisance.faults, rng));
            let rows = mafft(self.alphabet, &sequences);
            let is_padded = rows.iter().all(|row| row.iter().skip_while(|&&code| code != GAP).all(|&code| code == GAP));
            if statistics_of(&rows)[UNIQUE_GAPS] > 0.0 && !is_padded && sequences.iter().all(|row| !row.is_empty()) {
                let lengths = [self.root_length; 2];
                return (Setting { name: self.name, tree: tree.clone(), lengths, substitution }, truth, rows);
            }
        }
    }

    fn score(&self, seed: u64, change: impl Fn(&mut Rows, &mut Rng)) -> Vec<(Parameters, Report)> {
        let mut last = None;
        let one = |index: u64| {
            let mut rng = stream(seed, Purpose::Simulate, index);
            let (setting, truth, mut rows) = self.simulate(&mut rng);
            change(&mut rows, &mut rng);
            (truth, run(last.insert(setting), &rows, 1))
        };
        let runs: Vec<_> = (0..CASES).map(one).collect();
        describe(&last.unwrap(), &runs);
        runs
    }
}

/// For development, so that the lifelike sets are not tuned to.
pub fn own() {
    let loops = Loops { share: 0.3, contrast: 20.0, period: 60.0, coupling: 0.7 };
    let faults = Faults {
        ragged_ends: 0.3,
        ragged_length: 25.0,
        partial_genes: 0.15,
        bad_stretches: 0.3,
        stretch_length: 35.0,
        unrelated: 0.5,
        exons: true,
    };
    let nuisance = Nuisance { rates: Unevenness { loops: Some(loops), branch_spread: 0.0 }, faults };
    for (name, alphabet) in [("protein", Alphabet::Protein), ("dna", Alphabet::Dna)] {
        Genes { nuisance, ..Genes::flawless(name, alphabet) }.score(120, |_, _| ());
    }
}

/// In each row, a random 30% of the columns in one piece is unknown.
pub fn holes() {
    Genes::flawless("dna with holes", Alphabet::Dna).score(121, |rows, rng| {
        for row in rows {
            let length = 3 * row.len() / 10;
            let start = rng.random_range(0..row.len() - length);
            row[start..start + length].iter_mut().filter(|code| **code != GAP).for_each(|code| *code = UNKNOWN);
        }
    });
}

pub fn close_relatives() {
    let genes = Genes {
        mean_branch: 0.0008,
        root_length: 2_000,
        events: 1..=8,
        ..Genes::flawless("near-identical dna", Alphabet::Dna)
    };
    let runs = genes.score(122, |_, _| ());
    println!(
        "  highest probability of RIM {:.2}",
        runs.iter().map(|(_, report)| report.variants.rim).fold(0.0, f64::max)
    );
}

/// Another simulator's sets, in `INDELSCOPE_DATA`.
pub fn lifelike() {
    for set in
        ["protein-loops", "protein-ends", "protein-all", "protein-exons", "dna-loops", "dna-all", "protein-trimmed"]
    {
        let runs = run_folder(&crate::real::data("lifelike").join(set), &Settings::default());
        println!("{set}, {}", Score::of(&runs));
    }
}
