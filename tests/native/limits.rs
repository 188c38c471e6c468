//! Large inputs load, inputs past the limits are refused within a cap on memory and CPU time, and faults end cleanly.
#![cfg(target_os = "linux")]

use crate::{command, path, refusal, stdout};
use indelscope::formats::newick;
use indelscope::random::{Purpose, stream};
use indelscope::tree::Tree;
use std::io::Write;
use std::process::{Command, Stdio};

/// `stats` on the two files, with the kernel's caps on address space and CPU seconds.
fn capped(megabytes: u32, seconds: u32, files: [&[u8]; 2], check: impl FnOnce(&mut Command)) {
    let folder = tempfile::tempdir().unwrap();
    ["a", "t"].iter().zip(files).for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    let script = format!("ulimit -v {}; ulimit -t {seconds}; exec \"$0\" stats a t --threads 1", 1024 * megabytes);
    check(Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_indelscope")]).current_dir(&folder));
}

#[test]
fn inputs_past_the_limits_are_refused_at_once() {
    const ALIGNMENT: &str = ">a\nAC-T\n>b\nACGT\n>c\nACGT\n";
    let mut megabyte = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    megabyte.write_all(&[b'A'; 1 << 20]).unwrap();
    let cases: [(Vec<u8>, String, &str); 7] = [
        (megabyte.finish().unwrap().repeat(4_000), String::new(), "unpacked size"),
        (">a\nA\n".repeat(5_000_000).into(), String::new(), "number of taxa"),
        (format!(">a\n{}", "A".repeat(30_000_000)).into(), String::new(), "number of columns"),
        ("999999999999 999999999999\n".into(), String::new(), "number of taxa"),
        (ALIGNMENT.into(), "(".repeat(30_000_000), "nesting"),
        (
            ALIGNMENT.into(),
            format!("({});", (0..200_000).map(|n| format!("t{n}:1,")).collect::<String>()),
            "number of taxa",
        ),
        (ALIGNMENT.into(), "(a:1e300,b:1,c:1);".into(), "a branch length"),
    ];
    for (alignment, tree, words) in cases {
        capped(200, 5, [&alignment, tree.as_bytes()], |stats| {
            let message = refusal(stats);
            assert!(message.contains(words) && message.contains("past the limit"), "{message}");
        });
    }
}

#[test]
fn two_thousand_taxa_of_100_000_columns_load() {
    let tree = Tree::random(2_000, 0.01, &mut stream(1, Purpose::Simulate, 0));
    let row = b"ACGTTGCAAC".repeat(10_000);
    let mut text = Vec::new();
    for (index, name) in tree.names().iter().enumerate() {
        text.extend([b">", name.as_bytes(), b"\n", &row[..=40 * index], b"--", &row[40 * index + 3..], b"\n"].concat());
    }
    capped(1_200, 120, [&text, newick::write(&tree).as_bytes()], |stats| assert!(stdout(stats).contains("100,000")));
}

#[test]
fn a_full_disk_is_an_error_of_its_own() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let output = command("stats www/examples/zipf.fasta").stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("No space left"));
}

/// A cap on file size fails the write half way, as a full disk would.
#[test]
fn a_failed_write_leaves_the_old_report_whole() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("report.json"), "old").unwrap();
    let script = "trap '' XFSZ; ulimit -f 8; exec \"$0\" infer zipf.fasta zipf.nwk --effort quick --out \"$1\"";
    let mut infer = Command::new("sh");
    let output = infer
        .args(["-c", script, env!("CARGO_BIN_EXE_indelscope")])
        .arg(folder.path())
        .current_dir(path("www/examples"))
        .output()
        .unwrap();
    assert_eq!((output.status.code(), std::fs::read_dir(&folder).unwrap().count()), (Some(1), 1));
    assert_eq!(std::fs::read_to_string(folder.path().join("report.json")).unwrap(), "old");
    assert!(output.stdout.starts_with(b"Verdict"), "the result is still printed");
}

#[test]
fn ctrl_c_leaves_only_whole_reports() {
    use std::os::unix::process::ExitStatusExt;
    const SIGINT: i32 = 2;
    // One small data set, then so many that the study cannot end before the signal comes.
    let folder = tempfile::tempdir().unwrap();
    let data = folder.path().join("data");
    std::fs::create_dir(&data).unwrap();
    for number in 0..200 {
        let truth = path("tests/data/truth/dna6");
        std::fs::copy(truth.join(format!("{number:03}.fasta")), data.join(format!("{number:03}.fasta"))).unwrap();
        std::fs::copy(truth.join("tree.nwk"), data.join(format!("{number:03}.nwk"))).unwrap();
    }
    let mut study = command("study --effort quick");
    let mut child = study.arg(&data).arg("--out").arg(folder.path().join("out")).stdout(Stdio::null()).spawn().unwrap();
    let reports = folder.path().join("out/reports");
    while !reports.join("001.json").exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    stdout(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]));
    assert_eq!(child.wait().unwrap().signal(), Some(SIGINT));
    let left = std::fs::read_dir(reports).unwrap().map(|entry| crate::file(&entry.unwrap().path()));
    // A write that was under way leaves a hidden file, which no study reads.
    let whole: Vec<_> = left.filter(|file| !file.name.starts_with('.')).collect();
    assert!((2..200).contains(&whole.len()), "{} reports", whole.len());
    for file in whole {
        file.read(indelscope::report::Report::from_json).unwrap();
    }
}
