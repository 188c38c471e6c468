//! `indelscope study`, and the workflow around it.

use crate::{command, path, refusal, stdout, tsv};
use serde_json::Value;
use std::fs;
use std::path::Path;
use std::process::Command;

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
fn a_folder_without_data_is_refused_with_what_it_holds() {
    assert!(
        refusal(&mut command("study tests/data/inputs/word-document/tree.nwk --list")).contains("Not used: tree.nwk")
    );
}

#[test]
fn the_workflow_gives_the_commands_table() {
    let folder = tempfile::tempdir().unwrap();
    lay_out(&folder.path().join("my data"));
    let mut snakemake = Command::new("snakemake");
    snakemake.current_dir(&folder).args(["--cores", "2", "--snakefile"]).arg(path("workflow/Snakefile"));
    snakemake.args([
        "--config",
        "data=my data",
        "options=--effort quick",
        concat!("indelscope=", env!("CARGO_BIN_EXE_indelscope")),
    ]);
    stdout(&mut snakemake);
    study(&folder.path().join("my data"), &folder.path().join("direct"), "");
    let [mut by_workflow, direct] =
        ["results/summary", "direct"].map(|out| tsv(&fs::read(folder.path().join(out).join("study.tsv")).unwrap()));
    by_workflow[1].entry("error".into()).and_modify(|error| *error = error.replace("my data/", ""));
    assert_eq!(by_workflow, direct);
}
