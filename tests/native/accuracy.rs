//! Floors on accuracy. Each is a measured figure, less three standard errors of the sample that is tested here.

use crate::inference::run;
use crate::score::{Score, run_folder};
use crate::{file, path, tsv};
use indelscope::alphabet::Alphabet;
use indelscope::infer::network::{Guess, by_family, pool};
use indelscope::input::{Dataset, read_tree};
use indelscope::model::{Model, Prior, Substitution};
use indelscope::numeric::{deviation, mean};
use indelscope::pipeline::{Pipeline, Workers};
use indelscope::random::{Purpose, stream};
use indelscope::report::Effort;
use indelscope::report::Settings;
use indelscope::simulate::Residues;

/// Of one run's log loss, on the lifelike sets.
const LOSS_DEVIATION: f64 = 0.55;

fn quick() -> Settings {
    Settings { effort: Effort::Quick, ..Settings::default() }
}

/// Whether `hits` of `trials` is at most three binomial deviations short of the `expected` share.
pub fn reaches(hits: usize, trials: usize, expected: f64) -> bool {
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
    assert!(reaches(right, 2 * CASES, 0.9) && reaches(named, 2 * CASES, 0.65), "{figures}");
    assert!(reaches(named - misnamed, named, 0.985) && reaches(covered, 2 * CASES, 0.935), "{figures}");
}

/// Whole runs are too slow to show a small loss, and their calibration hides part of it. The bare network is not.
#[test]
fn the_network_keeps_its_log_loss() {
    const CASES: usize = 8_000;
    for (set, alphabet, measured) in [("dna6", Alphabet::Dna, 0.396), ("protein16", Alphabet::Protein, 0.095)] {
        let tree = read_tree(&file(&path("tests/data/truth").join(set).join("tree.nwk"))).unwrap();
        let pipeline = Pipeline::new(&tree, alphabet, true);
        let residues = Residues::new(&Substitution::typical(alphabet), &tree);
        let prior = Prior { log_total_rate: [-1.5, -1.0], ..Prior::published(300, 300) };
        let losses = Workers::new(&tree).map(0..CASES, |workspace, index| {
            let mut rng = stream(1, Purpose::Test, index);
            let model = Model::draw(&mut rng);
            workspace.simulator.draw(&mut rng, |rng| prior.draw(model, rng)).unwrap();
            let seen = pipeline.observe(&workspace.alignment(&pipeline, &residues, &mut rng));
            let guess = Guess::new(&pool(&pipeline.features(&seen)));
            -libm::log(by_family(&guess.models())[model.family as usize])
        });
        let error = deviation(&losses) / (CASES as f64).sqrt();
        println!("{set}: {:.4} ± {error:.4}", mean(&losses));
        assert!(mean(&losses) < measured + 3.0 * error, "{set}: {}", mean(&losses));
    }
}

/// The first few of each lifelike set, against the rates that the whole sets are held to.
#[test]
fn faults_of_annotation_mislead_no_more_than_they_may() {
    let sets = ["protein-ends", "protein-all", "protein-exons", "dna-all"];
    let runs: Vec<_> =
        sets.iter().flat_map(|set| run_folder(&path("tests/data/lifelike").join(set), &quick())).collect();
    let score = Score::of(&runs);
    println!("{score}");
    let runs = score.runs;
    assert!(reaches(score.named, runs, 0.6) && reaches(runs - score.misnamed, runs, 0.98), "{score}");
    assert!(reaches(runs - score.poor_fits, runs, 0.98) && reaches(runs - score.trimmed, runs, 0.99), "{score}");
    assert!(score.covered[1..].iter().all(|&covered| reaches(covered, runs, 0.93)), "{score}");
    assert!(mean(&score.losses) < 0.28 + 3.0 * LOSS_DEVIATION / (runs as f64).sqrt(), "{score}");
}

#[test]
fn trimmed_alignments_are_recognised_and_their_insertion_rates_left_open() {
    let score = Score::of(&run_folder(&path("tests/data/lifelike/protein-trimmed"), &quick()));
    println!("{score}");
    let runs = score.runs;
    assert!(reaches(score.trimmed, runs, 0.95) && reaches(runs - score.misled, runs, 0.9), "{score}");
    assert!(reaches(runs - score.poor_fits, runs, 0.98), "{score}");
}
