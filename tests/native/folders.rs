//! What `--out` leaves in its folder: one run's files, and all of the user's.

use crate::{command, file, path, refusal, stdout};
use indelscope::export;
use indelscope::model::Family;
use indelscope::report::Report;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

const REPORT: &str = "tests/data/reports/format-1.json";
const INFER: &str = "infer tests/data/truth/dna6/000.fasta tests/data/truth/dna6/tree.nwk --effort quick";

/// Apart from hidden files.
pub fn listing(folder: &Path) -> BTreeSet<String> {
    let entries = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap);
    let files =
        entries.filter(|entry| entry.file_type().is_file() && !entry.file_name().to_string_lossy().starts_with('.'));
    files.map(|entry| entry.path().strip_prefix(folder).unwrap().to_string_lossy().into_owned()).collect()
}

/// One with every optional file: the figure of the paper's method, and the simulators' tables of lengths.
fn fullest_report() -> Report {
    let mut report = file(&path(REPORT)).read(Report::from_json).unwrap();
    report.corrected_validation = Some(report.validation.clone());
    report.tree = Some("(a:0.1,(b:0.2,c:0.3):0.1);".into());
    for draw in &mut report.posterior {
        draw.family = Family::Poisson;
        draw.insertion_shape = 5.0;
        draw.deletion_shape = 5.0;
    }
    report
}

#[test]
fn the_paths_that_are_reserved_are_those_that_can_be_written() {
    let (mut report, view) = crate::events::example(Default::default());
    report.input.bare = true;
    let files = [export::files(&fullest_report(), None), export::files(&report, Some(&view))].concat();
    let written: BTreeSet<String> = files.into_iter().map(|(name, _)| name).collect();
    assert_eq!(written, export::possible_paths().into_iter().collect());
}

#[test]
fn a_second_report_replaces_the_first_ones_files_and_no_others() {
    let scratch = tempfile::tempdir().unwrap();
    let first = scratch.path().join("first.json");
    fs::write(&first, fullest_report().to_json()).unwrap();
    let open = |report: &Path, out: &Path| stdout(command("open").arg(report).arg("--out").arg(out));
    let fresh = scratch.path().join("fresh");
    open(&path(REPORT), &fresh);
    let theirs = ["notes.svg", "simulators/simulated.fas", "corrected_confusion.tsv"].map(String::from);
    // Release 0.1.0 kept no ledger.
    for has_ledger in [true, false] {
        let out = scratch.path().join(has_ledger.to_string());
        open(&first, &out);
        assert!(out.join("corrected_confusion.svg").exists() && out.join("corrected_confusion.tsv").exists());
        if !has_ledger {
            fs::remove_file(out.join(".indelscope-infer")).unwrap();
        }
        for name in &theirs {
            fs::write(out.join(name), "the user's").unwrap();
        }
        open(&path(REPORT), &out);
        assert_eq!(listing(&out), listing(&fresh).into_iter().chain(theirs.clone()).collect());
    }
}

#[test]
fn a_ledger_removes_nothing_outside_its_folder() {
    let scratch = tempfile::tempdir().unwrap();
    let outside = scratch.path().join("outside");
    let out = scratch.path().join("out");
    fs::create_dir(&out).unwrap();
    fs::write(&outside, "the user's").unwrap();
    let checksum = indelscope::input::checksum(&file(&outside), None);
    let lines = format!("{checksum}  ../outside\n{checksum}  {}\n", outside.display());
    fs::write(out.join(".indelscope-infer"), lines).unwrap();
    stdout(command(&format!("open {REPORT} --out")).arg(&out));
    assert!(outside.exists());
}

#[test]
fn tools_share_a_folder_and_each_replaces_its_own_files() {
    let scratch = tempfile::tempdir().unwrap();
    let gaps = |more: &str, out: &Path| stdout(command(&format!("gaps www/examples/pair.fasta {more} --out")).arg(out));
    // No built-in model has this cost, so there is no figure of tail probabilities.
    let unmodelled = "--open 7";
    let fresh = scratch.path().join("fresh");
    stdout(command(&format!("open {REPORT} --out")).arg(&fresh));
    gaps(unmodelled, &fresh);
    for has_ledger in [true, false] {
        let out = scratch.path().join(has_ledger.to_string());
        gaps("", &out);
        stdout(command(&format!("open {REPORT} --out")).arg(&out));
        assert!(listing(&out).len() > listing(&fresh).len());
        if !has_ledger {
            fs::remove_file(out.join(".indelscope-gaps")).unwrap();
        }
        gaps(unmodelled, &out);
        assert_eq!(listing(&out), listing(&fresh));
    }
}

#[test]
fn no_output_replaces_an_input() {
    let cases = [
        ("infer www/examples/zipf.fasta", "www/examples/zipf.nwk", "methods.txt"),
        ("infer www/examples/zipf.fasta", "www/examples/zipf.nwk", "simulators/alisim-tree.nwk"),
        ("infer --build-tree", "www/examples/zipf.fasta", "run.indelscope"),
        ("open", REPORT, "report.html"),
        ("gaps", "www/examples/pair.fasta", "gaps.tsv"),
        ("gaps www/examples/pair.fasta --model", "src/gaps/models/protein-global.json", "gaps.json"),
        ("gaps evaluate", "www/examples/zipf.fasta", "rules.tsv"),
        ("study tests/data/reports", "www/examples/zipf.nwk", "study.tsv"),
    ];
    for (arguments, source, name) in cases {
        let out = tempfile::tempdir().unwrap();
        let input = out.path().join(name);
        fs::create_dir_all(input.parent().unwrap()).unwrap();
        fs::copy(path(source), &input).unwrap();
        let message = refusal(command(arguments).arg(&input).arg("--out").arg(out.path().join(".")));
        assert!(message.contains("is an input, and would be overwritten"), "{message}");
        assert_eq!(listing(out.path()), [name.to_owned()].into());
        assert_eq!(file(&input).bytes, file(&path(source)).bytes);
    }
}

#[test]
fn a_result_opens_into_its_own_folder() {
    let out = tempfile::tempdir().unwrap();
    stdout(command(INFER).arg("--out").arg(out.path()));
    let before = listing(out.path());
    for name in ["report.json", "run.indelscope"] {
        fs::remove_file(out.path().join("families.svg")).unwrap();
        stdout(command("open").arg(out.path().join(name)).arg("--out").arg(out.path()));
        assert_eq!(listing(out.path()), before);
    }
    assert!(refusal(command(&format!("open {REPORT} --out")).arg(out.path())).contains("another run's results"));
}
