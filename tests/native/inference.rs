//! Whole runs of the default method.

use crate::{example, file, path};
use indelscope::RunError;
use indelscope::alphabet::Alphabet;
use indelscope::formats::{File, fasta, newick};
use indelscope::infer::infer;
use indelscope::input::Dataset;
use indelscope::model::{Family, Parameters, Substitution};
use indelscope::pipeline::batch::{Batch, Source};
use indelscope::plot::report_figures;
use indelscope::report::{AlignerChoice, Effort, Method, Settings};
use indelscope::report::{Report, Verdict};
use std::ops::ControlFlow;

pub fn run(dataset: &Dataset, effort: Effort) -> Report {
    infer(dataset, &Settings { effort, ..Settings::default() }, &mut |_| ControlFlow::Continue(())).unwrap()
}

#[test]
fn the_examples_get_their_true_laws() {
    for (name, verdict, insertion_rate) in [("zipf", Verdict::Zipf, 0.02), ("geometric", Verdict::Geometric, 0.025)] {
        let report = run(&example(name), Effort::Standard);
        assert_eq!((report.verdict, report.cautions()), (verdict, Vec::new()));
        assert!(
            (report.parameters.insertion_rate.low..report.parameters.insertion_rate.high).contains(&insertion_rate)
        );
    }
}

/// Stretches of protein side by side, each with its own parameters, on the tree of the Zipf example.
fn patchwork(stretches: &[Parameters]) -> Dataset {
    let tree = example("zipf").tree;
    let model = Substitution::typical(Alphabet::Protein);
    let mut rows = vec![Vec::new(); tree.taxa()];
    for (seed, &parameters) in (1..).zip(stretches) {
        let batch = Batch::new(&tree, Source::Sample(vec![parameters]), &model, false, seed).unwrap();
        rows.iter_mut().zip(batch.alignments(0..1).unwrap().remove(0).1).for_each(|(row, more)| row.extend(more));
    }
    let alignment = File::new("a", fasta::write(Alphabet::Protein, tree.names(), &rows));
    Dataset::read(&alignment, &File::new("t", newick::write(&tree))).unwrap()
}

#[test]
fn lengths_with_a_second_hump_are_a_poor_fit() {
    let [short, long] = [1.5, 20.0].map(|mean| Parameters::simple(Family::Poisson, mean, 300, 0.015));
    let report = run(&patchwork(&[short, long, short, long, short]), Effort::Quick);
    assert_eq!((report.verdict, report.adequacy.fits), (Verdict::PoorFit, false));
    // The grid's neighbours of 20 are 16 and 25.
    let centre = report.adequacy.hump.unwrap().length;
    assert!((16..=25).contains(&centre) && report.summary.contains(&format!("near {centre} residues")));
}

#[test]
fn a_stretch_where_indels_crowd_is_named() {
    let [cold, hot] = [0.002, 0.08].map(|rate| Parameters::simple(Family::Geometric, 0.4, 150, rate));
    let report = run(&patchwork(&[cold, cold, hot, cold]), Effort::Quick);
    let crowding = report.adequacy.crowding.unwrap();
    let after = report.input.columns as u32 - crowding.columns[1];
    assert!((270..360).contains(&crowding.columns[0]) && (110..220).contains(&after), "{crowding:?}");
    assert!(crowding.busiest_fifth.unwrap() > 1.4 * crowding.busiest_fifth_by_chance.unwrap(), "{crowding:?}");
    assert!(report.adequacy.fits && report.crowding_sentence().unwrap().contains("crowd most in columns"));
}

#[test]
fn one_seed_gives_one_report_at_any_thread_count() {
    let on = |threads: usize, seed: u64| {
        let settings = Settings { effort: Effort::Quick, seed, ..Settings::default() };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| infer(&example("zipf"), &settings, &mut |_| ControlFlow::Continue(())).unwrap())
    };
    let report = on(1, u64::MAX);
    assert_eq!(report, on(5, u64::MAX));
    assert_ne!(report.families, on(2, 0).families);
    assert_eq!(Report::from_json(&report.to_json()), Ok(report));
}

#[test]
fn progress_rises_and_a_run_can_be_cancelled() {
    let mut seen = Vec::new();
    let outcome = infer(&example("zipf"), &Settings::default(), &mut |progress| {
        seen.push(progress.done);
        if progress.done > 0.1 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    assert!(matches!(outcome, Err(RunError::Cancelled(_))));
    assert!(seen.is_sorted() && seen.len() > 2, "{seen:?}");
}

/// The paper's flaw, which its own scoring hides, must show in every report of its method.
#[test]
fn the_papers_method_is_scored_both_ways() {
    let read = |name: &str| file(&path("tests/data/truth/dna6").join(name));
    let dataset = Dataset::read(&read("000.fasta"), &read("tree.nwk")).unwrap();
    let settings = Settings { method: Method::Paper, effort: Effort::Quick, ..Settings::default() };
    let on = |threads: usize| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| infer(&dataset, &settings, &mut |_| ControlFlow::Continue(())).unwrap())
    };
    let report = on(2);
    assert_eq!(report, on(3));
    let corrected = report.corrected_validation.as_ref().unwrap().accuracy;
    let realigned = report.validation.accuracy;
    // With 300 tests each, the two accuracies have standard errors of 0.02 and 0.03 at most.
    assert!(corrected > 0.93 - 0.04 && corrected > realigned + 0.11, "{corrected} against {realigned}");
    assert!(report.summary.contains(&indelscope::wording::probability(realigned)));
    // These data come from one of the models, so each p-value is out of range with a chance of about 5%.
    assert!(report.adequacy.in_range() >= 23, "{:?}", report.adequacy.p_values);
    assert_eq!((report.left_out.len(), report_figures(&report).count()), (28, 10));
}

/// Three taxa, a handful of columns, identical sequences, branches of no length.
#[test]
fn tiny_inputs_give_whole_reports() {
    let cases = [
        (">a\nAC-T\n>b\nACGT\n>c\nACGT", "(a:0.1,b:0.2,c:0.3);"),
        (">a\nM-\n>b\n-W\n>c\nK-", "((a:0,b:0):0,c:9);"),
        (">a\nAN-A\n>b\nANAA\n>c\nA--A", "(a:1e-9,b:2e-9,c:1e-9);"),
    ];
    for (alignment, tree) in cases {
        let dataset = Dataset::read(&File::new("a", alignment), &File::new("t", tree)).unwrap();
        let ways = [
            (Method::Calibrated, AlignerChoice::Mafft),
            (Method::Calibrated, AlignerChoice::None),
            (Method::Paper, AlignerChoice::Mafft),
        ];
        for (method, aligner) in ways {
            let settings = Settings { method, aligner, effort: Effort::Quick, ..Settings::default() };
            let report = infer(&dataset, &settings, &mut |_| ControlFlow::Continue(())).unwrap();
            assert!(method == Method::Paper || report.verdict.family().is_none(), "{alignment}");
            assert_eq!(Report::from_json(&report.to_json()).as_ref(), Ok(&report), "a number is not finite");
            assert!(indelscope::export::files(&report, None).iter().all(|(_, text)| !text.contains("NaN")));
        }
    }
}

/// Whether `read` has every field of `saved`, with its value.
pub fn holds(read: &serde_json::Value, saved: &serde_json::Value) -> bool {
    saved.as_object().map_or(read == saved, |fields| fields.iter().all(|(name, value)| holds(&read[name], value)))
}

/// Every format that was ever released must still open, whole.
#[test]
fn saved_reports_open() {
    let saved = file(&path("tests/data/reports/format-1.json"));
    let report = saved.read(Report::from_json).unwrap();
    let values = [report.to_json().as_bytes(), &saved.bytes]
        .map(|json| serde_json::from_slice::<serde_json::Value>(json).unwrap());
    assert!(holds(&values[0], &values[1]));
    let newer = File::new("report.json", r#"{"format": 99}"#).read(Report::from_json);
    assert!(newer.unwrap_err().to_string().contains("newer release"));
}
