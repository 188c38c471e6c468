//! `indelscope study`, and the workflow around it.

use crate::folders::listing;
use crate::{command, file, path, refusal, stdout, tsv};
use indelscope::formats::File;
use indelscope::report::{Report, Settings};
use indelscope::study::{self, Pair, Study};
use serde_json::Value;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::rc::Rc;

/// Two small data sets under awkward names, one with a broken tree, and a file on its own.
fn lay_out(folder: &Path) {
    fs::create_dir_all(folder.join("=sum(a b)")).unwrap();
    let copy =
        |from: &str, to: &str| fs::write(folder.join(to), fs::read(path("tests/data").join(from)).unwrap()).unwrap();
    copy("truth/dna6/000.fasta", "=sum(a b)/msa.fasta");
    copy("truth/dna6/tree.nwk", "=sum(a b)/best.tree");
    copy("truth/dna6/001.fasta", "gene.fa");
    copy("truth/dna6/tree.nwk", "gene.fa.treefile");
    copy("inputs/unbalanced/alignment.fasta", "broken.fasta");
    copy("inputs/unbalanced/tree.nwk", "broken.nwk");
    copy("truth/dna6/002.fasta", "lonely.fasta");
}

fn study(input: &Path, out: &Path, more: &str) -> Value {
    serde_json::from_str(&stdout(
        command(&format!("study --effort quick --json {more}")).arg(input).arg("--out").arg(out),
    ))
    .unwrap()
}

#[test]
fn a_study_goes_past_bad_data_and_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let data = folder.path();
    let out = &folder.path().join("results");
    lay_out(data);
    let first = study(data, out, "");
    let names: Vec<_> =
        first["datasets"].as_array().unwrap().iter().map(|entry| entry["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["=sum(a b)", "broken", "gene"]);
    assert!(first["datasets"][1]["error"].as_str().unwrap().starts_with("broken.nwk, line 1"));
    assert_eq!((&first["unpaired"][0]["file"], &first["summary"]["datasets"]), (&"lonely.fasta".into(), &2.into()));
    assert_eq!(tsv(&fs::read(out.join("study.tsv")).unwrap())[0]["dataset"], "'=sum(a b)");

    // A mark in each saved report shows whether it is reused.
    let mark = |field: &str| {
        for name in ["=sum(a b)", "gene"] {
            let report = out.join(format!("reports/{name}.json"));
            let start = format!("\"{field}\": \"");
            fs::write(&report, fs::read_to_string(&report).unwrap().replace(&start, &format!("{start}kept "))).unwrap();
        }
    };
    mark("summary");
    let reused = |study: Value| {
        [0, 2].map(|index| study["datasets"][index]["report"]["summary"].as_str().unwrap().starts_with("kept"))
    };
    fs::write(data.join("gene.fa"), fs::read(path("tests/data/truth/dna6/003.fasta")).unwrap()).unwrap();
    assert_eq!(reused(study(data, out, "")), [true, false]);
    assert_eq!(reused(study(data, out, "--seed 2")), [false, false]);
    ["summary", "version"].into_iter().for_each(mark);
    assert_eq!(reused(study(data, out, "--seed 2")), [false, false]);

    let from_reports = study(&out.join("reports"), &folder.path().join("again"), "--filter tree-length");
    assert_eq!(
        (&from_reports["datasets"][0]["name"], &from_reports["summary"]["datasets"]),
        (&"=sum(a b)".into(), &2.into())
    );
}

#[test]
fn the_folder_holds_one_studys_reports_and_loses_none() {
    let folder = tempfile::tempdir().unwrap();
    let data = &folder.path().join("data");
    let out = &folder.path().join("results");
    lay_out(data);
    let first = study(data, out, "");
    let theirs = out.join("reports/theirs.json");
    fs::copy(out.join("reports/gene.json"), &theirs).unwrap();
    let whole = listing(out);
    let table = fs::read(out.join("study.tsv")).unwrap();

    let mut bad = command("study --prior zipf_shape=3,4 --out");
    assert!(refusal(bad.arg(out).arg(data)).contains("must overlap"));
    assert_eq!((listing(out), fs::read(out.join("study.tsv")).unwrap()), (whole.clone(), table));
    let mut bad = command("study --prior zipf_shape=3,4 --out");
    refusal(bad.arg(out.join("new")).arg(data));
    assert!(!out.join("new").exists());

    // Release 0.1.0 kept no ledger.
    for has_ledger in [true, false] {
        if !has_ledger {
            fs::remove_file(out.join(".indelscope-study")).unwrap();
        }
        fs::rename(data.join("=sum(a b)"), folder.path().join("away")).unwrap();
        study(data, out, "");
        assert_eq!(listing(&out.join("reports")), ["gene.json", "theirs.json"].map(String::from).into());
        assert!(out.join("reports/.=sum(a b).json").exists());
        fs::rename(folder.path().join("away"), data.join("=sum(a b)")).unwrap();
        assert_eq!(study(data, out, ""), first);
        assert_eq!(listing(out), whole);
    }
    // Reports that are the input are not the leftovers of another study.
    study(&out.join("reports"), out, "");
    assert_eq!(listing(out), whole);
}

fn saved_report() -> Report {
    file(&path("tests/data/reports/format-1.json")).read(Report::from_json).unwrap()
}

#[test]
fn two_reports_of_one_gene_are_both_used_or_one_is_said_to_be_left() {
    let whole = Report { version: indelscope::VERSION.into(), ..saved_report() };
    let mut without = whole.clone();
    without.settings.exclude.push("t3".into());
    let mut reseeded = whole.clone();
    reseeded.settings.seed += 1;
    let files = [("a", whole), ("b", without), ("c", reseeded)];
    let files = files.map(|(name, report)| File::new(format!("{name}/report.json"), report.to_json()));
    let study = Study::from_files(files.into()).unwrap();
    assert_eq!(Vec::from_iter(study.entries().iter().map(|entry| &entry.name)), ["a", "b"]);
    assert!(matches!(&study.warnings()[..], [warning] if warning.contains("a and b come from the same files")));
    assert!(study.unpaired[0].file == "c/report.json" && study.unpaired[0].reason.contains("from a/report.json"));
}

#[test]
fn only_this_releases_report_spares_a_data_set_its_run() {
    let settings = Settings::default();
    for (version, waiting) in [(indelscope::VERSION, 0), ("0.0.1", 1)] {
        let stored = |pair: &Pair| {
            let mut report = Report { version: version.into(), settings: settings.clone(), ..saved_report() };
            report.input.checksum = pair.checksum();
            report.input.alignment_file = pair.alignment.name.clone();
            report.input.tree_file = pair.tree.as_ref().map(|tree| tree.name.clone());
            Some(Rc::new(report.into()))
        };
        let mut study = Study::from_files(study::example()[..2].to_vec()).unwrap();
        study.resume(&settings, stored).unwrap();
        assert_eq!(study.waiting().count(), waiting);
    }
}

#[test]
fn a_folder_without_data_is_refused_with_what_it_holds() {
    assert!(
        refusal(&mut command("study tests/data/inputs/word-document/tree.nwk --list")).contains("Not used: tree.nwk")
    );
}

fn workflow(folder: &Path, config: &[&str]) -> Command {
    let mut snakemake = Command::new("snakemake");
    snakemake.current_dir(folder).args(["--cores", "2", "--snakefile"]).arg(path("workflow/Snakefile"));
    snakemake.arg("--config").args(config).arg(concat!("indelscope=", env!("CARGO_BIN_EXE_indelscope")));
    snakemake
}

#[test]
fn the_workflow_gives_the_commands_table_and_pooled_values() {
    let folder = tempfile::tempdir().unwrap();
    lay_out(&folder.path().join("my data"));
    fs::write(folder.path().join("my data/groups.csv"), "=sum(a b),\"one, two\"\ngene.fa,\"one, two\"\n").unwrap();
    stdout(&mut workflow(folder.path(), &["data=my data", "options=--effort quick"]));
    study(&folder.path().join("my data"), &folder.path().join("direct"), "");
    let [mut by_workflow, direct] =
        ["results/summary", "direct"].map(|out| tsv(&fs::read(folder.path().join(out).join("study.tsv")).unwrap()));
    by_workflow[1].entry("error".into()).and_modify(|error| *error = error.replace("my data/", ""));
    assert_eq!(by_workflow, direct);
    assert_eq!([&direct[0]["group"], &direct[2]["group"]], ["one, two", "one, two"]);
    let [by_workflow, direct] = ["results/summary", "direct"]
        .map(|out| fs::read_to_string(folder.path().join(out).join("study_summary.json")).unwrap());
    assert!(by_workflow == direct && direct.contains("\"spread\""));
}

#[test]
fn the_workflow_takes_odd_names_and_archives_and_refuses_a_mistyped_option() {
    let folder = tempfile::tempdir().unwrap();
    let data = folder.path().join("2024");
    fs::create_dir(&data).unwrap();
    let example = |name: &str, ending: &str| {
        (format!("{name}.{ending}"), fs::read(path(&format!("www/examples/{name}.{ending}"))).unwrap())
    };
    fs::write(
        data.join("packed.zip"),
        indelscope::formats::archive::pack(["fasta", "nwk"].map(|ending| example("geometric", ending))),
    )
    .unwrap();
    for ending in ["fasta", "nwk"] {
        fs::write(data.join(format!("a{{b}}.{ending}")), example("zipf", ending).1).unwrap();
    }
    let snakemake = |options: &str| workflow(folder.path(), &["data=2024", "out=2025", options]);
    let mistyped = snakemake("options=--efort quick").output().unwrap();
    assert!(!mistyped.status.success() && !folder.path().join("2025/datasets").exists());
    stdout(&mut snakemake("options=--effort quick"));
    let rows = tsv(&fs::read(folder.path().join("2025/summary/study.tsv")).unwrap());
    assert_eq!(
        rows.iter().map(|row| [&*row["dataset"], &row["error"]]).collect::<Vec<_>>(),
        [["a{b}", ""], ["packed/geometric", ""]]
    );
}

#[test]
fn a_list_of_format_1_opens_with_its_settings_groups_and_failures() {
    let list = fs::read(path("tests/data/studies/format-1.json")).unwrap();
    let list = File::new("download/study_manifest.json", list);
    let report = File::new(format!("download/{}", study::report_path("a/gene2")), saved_report().to_json());
    let study = Study::from_files(vec![list.clone(), report]).unwrap();
    assert_eq!(study.tally(), "1 of 2 data sets finished, 1 failed");
    assert_eq!((study.settings.as_ref().unwrap().seed, study.group_of("b/gene10")), (7, Some("two")));
    assert_eq!((study.filters.len(), &*study.unpaired[0].file), (1, "notes.txt"));
    // Without its report a data set is unfinished, and still listed.
    assert_eq!(Study::from_files(vec![list]).unwrap().tally(), "0 of 2 data sets finished, 1 failed");
}

#[test]
fn a_study_opens_its_own_output_as_the_same_study() {
    let folder = tempfile::tempdir().unwrap();
    let [data, out, again] = ["data", "out", "again"].map(|name| folder.path().join(name));
    lay_out(&data);
    assert_eq!(study(&data, &out, "--filter unique-gaps"), study(&out, &again, ""));
    for name in ["study.tsv", "study_manifest.json"] {
        assert_eq!(fs::read_to_string(out.join(name)).unwrap(), fs::read_to_string(again.join(name)).unwrap());
    }
}

#[test]
fn a_saved_run_counts_and_names_sort_by_their_numbers() {
    let run = fs::read(path("tests/data/runs/format-1.indelscope")).unwrap();
    let mut other = saved_report();
    other.input.checksum = "other data".into();
    let files = vec![File::new("gene10.indelscope", run), File::new("gene2.json", other.to_json())];
    let study = Study::from_files(files).unwrap();
    assert_eq!(Vec::from_iter(study.entries().iter().map(|entry| &entry.name)), ["gene2", "gene10"]);
    assert_eq!(study.tally(), "2 of 2 data sets finished");
}
