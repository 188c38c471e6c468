//! The command, as scripts use it.

use crate::{command, path, refusal, stdout, tsv};
use indelscope::formats::newick;
use serde_json::Value;
use std::io::Read;
use std::process::Stdio;

const PAIR: &str = "www/examples/zipf.fasta www/examples/zipf.nwk";
const SIMULATE: &str = "simulate www/examples/zipf.nwk";

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn stats_has_the_documented_fields() {
    let stats = json(&stdout(&mut command(&format!("stats {PAIR} --json"))));
    assert_eq!((&stats["taxa"], stats["columns"].as_f64()), (&8.into(), stats["statistics"]["MSA_LEN"].as_f64()));
    assert!((stats["tree_length"].as_f64().unwrap() - 1.51).abs() < 1e-12);
    assert_eq!(stats["warnings"], json("[]"));
    assert!(stdout(&mut command("stats www/examples/zipf.fasta")).contains("TOT_NUM_UNIQUE_GAPS"));
}

#[test]
fn infer_writes_a_report_that_simulate_draws_from() {
    let folder = tempfile::tempdir().unwrap();
    let printed = stdout(command(&format!("infer {PAIR} --effort quick --seed 7 --json --out")).arg(folder.path()));
    let saved = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(printed, saved("report.json"));
    let report = json(&printed);
    let numbers = [
        "/format",
        "/families/poisson",
        "/parameters/mean_deletion_length/high",
        "/parameters/insertion_shape/median",
        "/adequacy/match",
        "/adequacy/p_values/MSA_LEN",
        "/validation/confusion/2/2",
    ];
    assert!(numbers.iter().all(|field| report.pointer(field).is_some_and(Value::is_number)));
    assert_eq!(
        (&report["seed"], &report["verdict"], &report["adequacy"]["fits"]),
        (&7.into(), &"zipf".into(), &true.into())
    );
    assert_eq!(tsv(saved("p_values.tsv").as_bytes()).len(), 27);
    assert!(saved("families.svg").starts_with("<svg"));

    let mut simulate = command(&format!("{SIMULATE} --count 400 --realign --print summary --from"));
    let moments = tsv(stdout(simulate.arg(folder.path().join("report.json"))).as_bytes());
    let [mean, deviation] = [0, 1].map(|row| moments[row]["TOT_NUM_UNIQUE_GAPS"].parse::<f64>().unwrap());
    assert!((mean - report["statistics"]["TOT_NUM_UNIQUE_GAPS"].as_f64().unwrap()).abs() < 2.0 * deviation);
}

#[test]
fn simulated_alignments_have_the_statistics_printed_for_them() {
    let simulate =
        |more: &str| stdout(&mut command(&format!("{SIMULATE} --prior 300,400 --count 30 --alphabet protein {more}")));
    let rows = tsv(simulate("--print statistics --threads 1").as_bytes());
    let alignments = simulate("--threads 3");
    assert_eq!((rows.len(), alignments.split("\n\n").count()), (30, 30));
    for (row, text) in rows.iter().zip(alignments.split("\n\n")) {
        let statistics = indelscope::summary::statistics_of(&indelscope::formats::fasta::read(text).unwrap().rows);
        assert_eq!(
            indelscope::summary::statistics::NAMES.map(|(name, _)| row[name].parse::<f64>().unwrap()),
            *statistics
        );
    }
}

#[test]
fn bad_input_exits_with_2() {
    let model = "--family geometric --root-length 50 --insertion-rate 0.1 --deletion-rate 0.1 --insertion-shape 0.5";
    let cases = [
        ("stats no-such-file".to_owned(), "cannot read no-such-file"),
        ("infer www/examples/zipf.nwk www/examples/zipf.fasta".to_owned(), "zipf.nwk: this file holds a tree"),
        (format!("{SIMULATE} {model}"), "--deletion-shape"),
        (format!("{SIMULATE} {model} --deletion-shape 1.5"), "deletion shape is 1.5, but must be from"),
        (format!("{SIMULATE} {model} --deletion-shape NaN"), "deletion shape is NaN"),
        (format!("{SIMULATE} --prior 400,300"), "the smaller first"),
        (format!("{SIMULATE} --prior 1,4000000000"), "root length's prior"),
        (format!("{SIMULATE} --from www/examples/zipf.fasta"), "not a report"),
        (format!("{SIMULATE} --prior 300,400 --root-length 50"), "cannot be used with"),
        (format!("{SIMULATE} --from tests/data/reports/format-1.json --deletion-rate 0.1"), "cannot be used with"),
        (format!("{SIMULATE} --prior 300,400 --tree-scale 0"), "a number above 0"),
        (format!("{SIMULATE} --prior 300,400 --seed any"), "or `random`"),
    ];
    for (arguments, words) in cases {
        let message = refusal(&mut command(&arguments));
        assert!(message.contains(words), "{arguments}: {message}");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut endless = command(&format!("{SIMULATE} --prior 300,400 --count 1000000000"));
    let mut child = endless.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

#[test]
fn a_scaled_runs_model_is_simulated_alike_along_its_tree_in_either_unit() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    let in_folder = |arguments: &str| {
        let mut command = command(arguments);
        command.current_dir(&folder);
        command
    };
    let tree = crate::example("zipf").tree;
    write("original.nwk", &newick::write(&tree.scaled(100.0)));
    write("other.nwk", &newick::write(&tree.scaled(30.0)));
    let mut infer = in_folder("infer --effort quick --exclude t2 --json");
    let report = stdout(infer.arg(path("www/examples/zipf.fasta")).arg("original.nwk"));
    write("report.json", &report);
    let report = json(&report);
    write("own.nwk", report["tree"].as_str().unwrap());

    let simulate = |tree: &str| in_folder(&format!("simulate {tree} --from report.json --count 200 --print summary"));
    let expected = simulate("").output().unwrap();
    assert_eq!(simulate("own.nwk").output().unwrap(), expected);
    let gaps = |table: &[u8]| tsv(table)[0]["TOT_NUM_UNIQUE_GAPS"].parse::<f64>().unwrap();
    // A wrong unit is a factor of 100. The original has one tip more, which adds far less than half.
    let original = simulate("original.nwk").output().unwrap();
    assert!((0.9..1.5).contains(&(gaps(&original.stdout) / gaps(&expected.stdout))));
    assert!(String::from_utf8_lossy(&original.stderr).contains("are multiplied by"));

    assert!(refusal(&mut simulate("other.nwk")).contains("--tree-scale"));
    let stated = format!("original.nwk --tree-scale {}", report["input"]["tree_scale"]);
    assert_eq!(stdout(&mut simulate(&stated)).as_bytes(), original.stdout);
}

#[test]
fn a_random_seed_is_told_and_repeats_the_run() {
    let draw = |arguments: &str| {
        let output = command(&format!("{arguments} --seed random")).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        let seed: u64 = message.strip_prefix("The seed is ").unwrap().split('.').next().unwrap().parse().unwrap();
        (seed, String::from_utf8(output.stdout).unwrap())
    };
    let simulate = format!("{SIMULATE} --prior 300,400");
    let (seed, alignment) = draw(&simulate);
    assert_eq!(stdout(&mut command(&format!("{simulate} --seed {seed}"))), alignment);
    assert_eq!(stdout(&mut command(&simulate)), stdout(&mut command(&format!("{simulate} --seed 1"))));
    let (other, report) = draw(&format!("infer {PAIR} --effort quick --aligner none --json"));
    assert_ne!(other, seed);
    assert_eq!(json(&report)["settings"]["seed"], other);
}
