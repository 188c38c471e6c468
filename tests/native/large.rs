//! Large data: the miniature, the parts, and the provisional answer.

use crate::example;
use crate::inference::run;
use indelscope::alignment::Rows;
use indelscope::alphabet::{Alphabet, GAP};
use indelscope::formats::{File, fasta, newick};
use indelscope::infer::infer;
use indelscope::input::Dataset;
use indelscope::model::{Family, Parameters, Substitution};
use indelscope::pipeline::Reason;
use indelscope::pipeline::batch::{Batch, Source};
use indelscope::random::{Purpose, stream};
use indelscope::report::{Effort, Estimate, Method, Settings, Verdict};
use indelscope::tree::Tree;
use std::ops::ControlFlow;

fn random_tree(taxa: usize, mean_branch: f64) -> Tree {
    Tree::random(taxa, mean_branch, &mut stream(1, Purpose::Test, 0))
}

fn simulated(tree: &Tree, truth: Parameters) -> Rows {
    let batch = Batch::new(tree, Source::Sample(vec![truth]), &Substitution::typical(Alphabet::Dna), false, 1).unwrap();
    batch.alignments(0..1).unwrap().remove(0).1
}

fn dataset(tree: &Tree, rows: &[Vec<u8>]) -> Dataset {
    let alignment = File::new("a", fasta::write(Alphabet::Dna, tree.names(), rows));
    Dataset::read(&alignment, &File::new("t", newick::write(tree))).unwrap()
}

/// A 95% interval stretched to twice its reach, which is about four deviations.
fn is_near(estimate: &Estimate, truth: f64) -> bool {
    let [low, high] = [estimate.low, estimate.high].map(|end| end * end / estimate.median);
    (low..=high).contains(&truth)
}

#[test]
fn a_large_gene_is_calibrated_on_a_miniature_and_tested_whole() {
    let tree = random_tree(60, 0.04);
    let report =
        run(&dataset(&tree, &simulated(&tree, Parameters::simple(Family::Zipf, 1.6, 900, 0.02))), Effort::Quick);
    assert_eq!((report.verdict, &report.division), (Verdict::Zipf, &None));
    assert!(report.miniature.unwrap().taxa < 60 && report.validation_sentence().contains("miniature"));
    assert!(is_near(&report.parameters.deletion_rate, 0.02) && is_near(&report.parameters.root_length, 900.0));
}

#[test]
fn every_run_of_tips_counts_and_keeps_its_names() {
    let tree = random_tree(1_100, 0.002);
    let mut rows = simulated(&tree, Parameters::simple(Family::Poisson, 6.0, 600, 0.04));
    let cut = [3, 1_090];
    cut.iter().for_each(|&row| rows[row][..400].fill(GAP));
    let report = run(&dataset(&tree, &rows), Effort::Quick);
    let division = report.division.as_ref().unwrap();
    assert!(division.parts == 3 && division.tested_taxa.len() < 400 && report.explanation.contains("read in 3 parts"));
    assert_eq!(report.families.best(), Family::Poisson);
    assert!(is_near(&report.parameters.insertion_rate, 0.04) && is_near(&report.parameters.root_length, 600.0));
    for row in cut {
        let is_its_start = |stretch: &&indelscope::report::SetAside| stretch.taxon == tree.names()[row];
        let stretch = report.set_aside.iter().find(is_its_start).unwrap();
        assert!(stretch.reason == Reason::MissingEnd && stretch.columns[1].abs_diff(400) < 30, "{stretch:?}");
    }
}

#[test]
fn the_rate_is_the_mean_over_all_windows() {
    // Nearly all indels lie in the second half, so either half alone would give a rate far from the mean.
    let tree = random_tree(5, 0.03);
    let halves = [0.001, 0.039].map(|rate| simulated(&tree, Parameters::simple(Family::Geometric, 0.3, 40_000, rate)));
    let rows: Rows = halves[0].iter().zip(&halves[1]).map(|(left, right)| [&left[..], right].concat()).collect();
    let report = run(&dataset(&tree, &rows), Effort::Quick);
    let division = report.division.as_ref().unwrap();
    assert!(division.parts == 2 && division.tested_columns[0] > 39_000, "{division:?}");
    assert_eq!(report.verdict, Verdict::Geometric);
    let found = &report.parameters;
    assert!(is_near(&found.deletion_rate, 0.02) && found.deletion_rate.high < 0.039, "{:?}", found.deletion_rate);
    assert!(is_near(&found.root_length, 80_000.0));
}

#[test]
fn the_papers_method_refuses_what_would_take_it_an_hour() {
    let tree = random_tree(40, 0.01);
    let dataset = dataset(&tree, &simulated(&tree, Parameters::simple(Family::Zipf, 2.0, 8_000, 0.01)));
    let settings = Settings { method: Method::Paper, ..Settings::default() };
    let refusal = infer(&dataset, &settings, &mut |_| ControlFlow::Continue(())).unwrap_err().to_string();
    assert!(refusal.contains("300,000") && refusal.contains("default method"), "{refusal}");
}

#[test]
fn a_first_guess_comes_before_any_simulation_and_stays_out_of_the_report() {
    let mut told = Vec::new();
    let mut listen = |progress: indelscope::progress::Progress| {
        told.push((progress.stage, progress.provisional.unwrap_or_default()));
        ControlFlow::Continue(())
    };
    let report =
        infer(&example("zipf"), &Settings { effort: Effort::Quick, ..Settings::default() }, &mut listen).unwrap();
    let during = |stage: &str| &told.iter().find(|told| told.0.starts_with(stage)).unwrap().1;
    assert!(during("Finding simulations").contains("not yet calibrated"));
    assert!(during("Testing whether").contains("still being tested"));
    assert!(!report.to_json().contains("first guess"));
}
