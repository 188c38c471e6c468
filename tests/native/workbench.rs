//! Following a run up, and saving it.

use crate::{command, path, refusal, stdout};
use indelscope::model::Quantity;
use indelscope::report::{Checklist, FollowUp, Report, Subject, Verdict};
use std::process::Command;

fn infer(arguments: &str) -> Report {
    let mut infer = command(&format!("infer {arguments} --effort quick --json"));
    Report::from_json(&stdout(infer.current_dir(path("www/examples")))).unwrap()
}

/// Runs a line that the product printed.
fn follow(line: &str) -> Report {
    let script = format!("{} --json", line.trim().replacen("indelscope", "\"$0\"", 1));
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_indelscope")]).current_dir(path("www/examples"));
    Report::from_json(&stdout(&mut shell)).unwrap()
}

#[test]
fn the_offered_run_without_the_suspect_fits_the_true_law() {
    let printed = stdout(command("infer truncated.fasta truncated.nwk").current_dir(path("www/examples")));
    let report = follow(printed.split("without the suspects:\n").nth(1).unwrap().lines().next().unwrap());
    assert_eq!((&report.settings.exclude[..], report.input.taxa), (&["t3".to_owned()][..], 7));
    assert!(report.adequacy.fits && report.families.geometric > report.families.zipf);
}

#[test]
fn the_cut_row_and_its_gap_are_ranked_first() {
    let report = infer("truncated.fasta truncated.nwk");
    assert_eq!(report.ranking.rows[0].taxon, "t3");
    assert_eq!(report.ranking.gaps[0].taxa, ["t3"]);
    assert!(report.ranking.gaps.is_sorted_by_key(|gap| (gap.p_value * 1e6) as u32));
}

#[test]
fn a_prior_that_shuts_out_the_truth_is_pressed_on_and_widened() {
    // The true rates add up to 0.06.
    let narrow = infer("zipf.fasta zipf.nwk --prior total_rate=0.001,0.025 --prior zipf_shape=1.5,4");
    assert!(narrow.wider_priors[&Quantity::TotalRate][1] > 0.06 && narrow.wider_priors.len() == 1);
    let wider = follow(&indelscope::export::command_line(
        &narrow.input,
        &narrow.follow_up(&FollowUp::WiderPriors, &narrow.settings).unwrap(),
    ));
    let total = wider.parameters.insertion_rate.median + wider.parameters.deletion_rate.median;
    assert!(wider.wider_priors.is_empty() && total > 0.035, "{total}, {:?}", wider.wider_priors);
    assert!(wider.posterior.iter().all(|draw| (1.5..=4.0).contains(&draw.deletion_shape)));
}

#[test]
fn a_poor_fit_names_the_check_that_failed() {
    let report = infer("zipf.fasta zipf.nwk --prior total_rate=0.0001,0.005");
    let [fit, trust] = report.checklists();
    let failed =
        |list: &Checklist| Vec::from_iter(list.checks.iter().filter(|check| !check.passed).map(|check| check.subject));
    assert_eq!((report.verdict, failed(&fit)), (Verdict::PoorFit, vec![Subject::Statistics]));
    assert!(failed(&trust).contains(&Subject::Priors));
    let reason = fit.answer.strip_prefix("No: ").unwrap().trim_end_matches('.');
    assert!(reason.contains("of the 27") && indelscope::export::methods(&report).contains(reason));
}

#[test]
fn the_portrait_gives_indels_for_each_hundred_substitutions() {
    // The true rates add up to 0.06.
    let report = infer("zipf.fasta zipf.nwk");
    let rate = report.overall.unwrap().total_rate;
    assert!(rate.low < 0.06 && 0.06 < rate.high);
    let headline = report.portrait().headline;
    let stated: f64 = headline.split(' ').nth(1).unwrap().parse().unwrap();
    assert!((stated - 100.0 * rate.median / report.substitution.scale).abs() <= 0.05, "{headline}");
}

#[test]
fn a_word_file_alone_is_called_one() {
    assert!(refusal(&mut command("open tests/data/inputs/word-document/alignment.docx")).contains("Word"));
}

#[test]
fn bad_settings_are_refused() {
    let cases = [
        ("--prior total_rate=0.1,0.01", "smaller first"),
        ("--prior zipf_shape=1,99", "must be from 0.8 to 5"),
        ("--prior root_length=4000,5000", "must overlap its default range"),
        ("--prior rate=1,2", "total_rate"),
        ("--prior root_length=100,1000000", "root length's prior"),
        ("--exclude t1,t99", "no sequence is called t99"),
        ("--exclude t1,t2,t3,t4,t5,t6", "only 2 sequences"),
    ];
    for (arguments, words) in cases {
        let message =
            refusal(&mut command(&format!("infer www/examples/zipf.fasta www/examples/zipf.nwk {arguments}")));
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_built_tree_is_offered_and_marked() {
    assert!(refusal(&mut command("infer www/examples/zipf.fasta")).contains("--build-tree"));
    let report = infer("zipf.fasta --build-tree");
    assert!(
        report.input.built_tree && report.explanation.contains("neighbour-joining") && report.verdict == Verdict::Zipf
    );
    assert!((report.input.tree_length.unwrap() / 1.51 - 1.0).abs() < 0.25);
}

#[test]
fn a_saved_run_opens_and_a_rerun_bears_it_out() {
    let folder = tempfile::tempdir().unwrap();
    let saved = folder.path().join("run.indelscope");
    let printed = stdout(
        command("infer www/examples/zipf.fasta --build-tree --exclude t2 --effort quick --out").arg(folder.path()),
    );
    assert_eq!(stdout(command("open --check").arg(&saved)), printed);
    assert_eq!(stdout(command("open").arg(folder.path().join("report.json"))), printed);
    assert_eq!(stdout(command("simulate --from").arg(&saved)).matches('>').count(), 7);
}
