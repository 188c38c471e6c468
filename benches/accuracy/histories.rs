//! Whether the reported events are those that happened.

use crate::common::{Setting, mafft};
use crate::events::{EventScore, TrueEvent};
use indelscope::alignment::ungapped;
use indelscope::alphabet::Alphabet::{self, Dna, Protein};
use indelscope::infer::infer;
use indelscope::input::Dataset;
use indelscope::model::{Kind, Model, Prior, Substitution, Unevenness};
use indelscope::random::{Purpose, stream};
use indelscope::report::{Effort, EventsChoice, Settings};
use indelscope::simulate::{Residues, Simulator};
use indelscope::tree::Tree;
use rand::RngExt;
use rayon::prelude::*;
use std::ops::{ControlFlow, Range};

/// Alphabet, taxa, mean branch length, and the number of alignments.
struct Genes(Alphabet, Range<usize>, Range<f64>, u64);

/// Each event's position moves with those that follow it on the way to its first tip.
fn true_events(simulator: &Simulator, tree: &Tree) -> Vec<TrueEvent> {
    let events = &simulator.history().events;
    let tips = |index: usize| tree.nodes()[events[index].node as usize].tips.clone();
    let seen = |index: usize| {
        let mut position = events[index].position;
        for later in (index + 1..events.len()).filter(|&later| tips(later).contains(&tips(index).start)) {
            let later = &events[later];
            match later.kind {
                Kind::Insertion if later.position < position => position += later.length,
                Kind::Insertion => {}
                Kind::Deletion => position -= later.length.min(position.saturating_sub(later.position)),
            }
        }
        let taxa = tips(index).map(|tip| tree.names()[tip as usize].clone()).collect();
        TrueEvent { kind: events[index].kind, length: events[index].length as usize, taxa, position: position as usize }
    };
    (0..events.len()).map(seen).collect()
}

impl Genes {
    /// With one rate for all branches, mostly with loops, and aligned by MAFFT.
    fn simulate(&self, index: u64) -> (Dataset, Vec<TrueEvent>) {
        let Self(alphabet, taxa, branches, _) = self;
        let rng = &mut stream(140, Purpose::Simulate, 1_000 * taxa.start as u64 + index);
        let tree = Tree::random(rng.random_range(taxa.clone()), rng.random_range(branches.clone()), rng);
        let substitution = Substitution::typical(*alphabet);
        let length = rng.random_range(200..600);
        let prior = Prior::published(length, length);
        let rates = Unevenness { branch_spread: 0.0, ..Unevenness::draw(rng) };
        let mut simulator = Simulator::new(&tree);
        loop {
            let model = Model::draw(rng);
            simulator.draw_uneven(&rates, rng, |rng| prior.draw(model, rng)).unwrap();
            let history = simulator.history();
            if (15..300).contains(&history.events.len()) && history.tip_lengths(&tree).all(|own| own > length / 3) {
                break;
            }
        }
        let rows = mafft(*alphabet, &ungapped(&simulator.true_alignment(&Residues::new(&substitution, &tree), rng)));
        let events = true_events(&simulator, &tree);
        (Setting { name: "", tree: tree.clone(), lengths: [length; 2], substitution }.dataset(&rows), events)
    }
}

/// On our own simulations, to which the supports were calibrated.
pub fn own() {
    let settings = Settings { effort: Effort::Quick, events: EventsChoice::Always, ..Settings::default() };
    for genes @ Genes(alphabet, taxa, branches, count) in &[
        Genes(Protein, 6..28, 0.02..0.2, 100),
        Genes(Dna, 6..28, 0.02..0.12, 100),
        Genes(Protein, 60..120, 0.005..0.06, 15),
        Genes(Dna, 60..120, 0.005..0.04, 15),
    ] {
        let cases: Vec<_> = (0..*count).into_par_iter().map(|index| genes.simulate(index)).collect();
        let mut score = EventScore::default();
        for (dataset, events) in cases {
            score.add(&dataset, &infer(&dataset, &settings, &mut |_| ControlFlow::Continue(())).unwrap(), events);
        }
        println!("{alphabet:?}, {taxa:?} taxa, branches {branches:?}: {score}");
    }
}

/// Another simulator's sets, in `INDELSCOPE_DATA`.
pub fn lifelike() {
    for set in ["protein-loops", "dna-loops"] {
        println!("{set}, {}", EventScore::of_folder(&crate::real::data("lifelike").join(set), &Settings::default()));
    }
}
