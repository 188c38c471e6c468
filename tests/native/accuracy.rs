//! Floors on accuracy. Each is a measured figure, less three standard errors of the sample that is tested here.

use crate::inference::run;
use crate::{file, path, tsv};
use indelscope::alphabet::Alphabet;
use indelscope::infer::network::{Guess, by_family};
use indelscope::input::{Dataset, read_tree};
use indelscope::model::{Model, Prior, Substitution};
use indelscope::numeric::{deviation, mean};
use indelscope::pipeline::{Pipeline, Workers};
use indelscope::random::{Purpose, stream};
use indelscope::report::Effort;
use indelscope::simulate::Residues;

/// Whether `hits` of `trials` is at most three binomial deviations short of the `expected` share.
fn reaches(hits: usize, trials: usize, expected: f64) -> bool {
    let trials = trials as f64;
    hits as f64 >= trials * expected - 3.0 * (trials * expected * (1.0 - expected)).sqrt()
}

#[test]
fn whole_runs_find_the_law_and_the_rates_of_another_simulator() {
    const CASES: usize = 60;
    let mut right = 0;
    let mut named = 0;
    let mut misnamed = 0;
    let mut covered = 0;
    for set in ["dna6", "protein16"] {
        let read = |name: &str| file(&path("tests/data/truth").join(set).join(name));
        for row in &tsv(&read("truth.tsv").bytes)[..CASES] {
            let report = run(&Dataset::read(&read(&row["alignment"]), &read("tree.nwk")).unwrap(), Effort::Quick);
            let is_right = report.families.best().name() == row["family"];
            right += usize::from(is_right);
            named += usize::from(report.verdict.family().is_some());
            misnamed += usize::from(report.verdict.family().is_some() && !is_right);
            let rate = &report.parameters.deletion_rate;
            covered += usize::from((rate.low..=rate.high).contains(&row["deletion_rate"].parse().unwrap()));
        }
    }
    let figures = format!("right {right}, named {named}, misnamed {misnamed}, covered {covered}");
    println!("{figures}");
    assert!(reaches(right, 2 * CASES, 0.905) && reaches(named, 2 * CASES, 0.74), "{figures}");
    assert!(reaches(named - misnamed, named, 0.985) && reaches(covered, 2 * CASES, 0.935), "{figures}");
}

/// Whole runs are too slow to show a small loss, and their calibration hides part of it. The bare network is not.
#[test]
fn the_network_keeps_its_log_loss() {
    const CASES: usize = 8_000;
    for (set, alphabet, measured) in [("dna6", Alphabet::Dna, 0.358), ("protein16", Alphabet::Protein, 0.087)] {
        let tree = read_tree(&file(&path("tests/data/truth").join(set).join("tree.nwk"))).unwrap();
        let pipeline = Pipeline::new(&tree, alphabet, true);
        let residues = Residues::new(&Substitution::typical(alphabet), &tree);
        let prior = Prior { log_total_rate: [-1.5, -1.0], ..Prior::published(300, 300) };
        let losses = Workers::new(&tree).map(0..CASES, |workspace, index| {
            let mut rng = stream(1, Purpose::Test, index);
            let model = Model::draw(&mut rng);
            workspace.simulator.draw(&mut rng, |rng| prior.draw(model, rng)).unwrap();
            let seen = pipeline.observe(&workspace.alignment(&pipeline, &residues, &mut rng));
            let guess = Guess::new(&seen.features, seen.summary.mean_length, tree.length());
            -libm::log(by_family(&guess.models)[model.family as usize])
        });
        let error = deviation(&losses) / (CASES as f64).sqrt();
        println!("{set}: {:.4} ± {error:.4}", mean(&losses));
        assert!(mean(&losses) < measured + 3.0 * error, "{set}: {}", mean(&losses));
    }
}
