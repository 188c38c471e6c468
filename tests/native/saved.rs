//! Saved runs: opening them, and checking them by a rerun.

use crate::{command, file, path, stdout};
use indelscope::VERSION;
use indelscope::formats::{File, archive};
use indelscope::run::Saved;
use serde_json::{Value, json};
use std::path::Path;
use std::sync::LazyLock;

const RELEASED: &str = "tests/data/runs/format-1.indelscope";

/// A run of this release.
static RUN: LazyLock<File> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let mut infer =
        command("infer tests/data/truth/dna6/000.fasta tests/data/truth/dna6/tree.nwk --effort quick --out");
    stdout(infer.arg(folder.path()));
    file(&folder.path().join("run.indelscope"))
});

struct Checked {
    status: i32,
    message: String,
}

/// Whatever the check finds, the saved result must be printed, and written as it was.
fn check(saved: &Path) -> Checked {
    let out = tempfile::tempdir().unwrap();
    let output = command("open --check").arg(saved).arg("--out").arg(out.path()).output().unwrap();
    assert!(output.stdout.starts_with(b"Verdict: ") && out.path().join("report.html").exists());
    assert_eq!(file(&out.path().join("run.indelscope")).bytes, file(saved).bytes);
    Checked { status: output.status.code().unwrap(), message: String::from_utf8(output.stderr).unwrap() }
}

fn check_edited(part: &str, edit: impl Fn(&mut Value)) -> Checked {
    let mut parts = archive::entries(&RUN).unwrap();
    let part = parts.iter_mut().find(|other| other.name == part).unwrap();
    let mut value = serde_json::from_slice(&part.bytes).unwrap();
    edit(&mut value);
    part.bytes = value.to_string().into();
    let edited = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&edited, archive::pack(parts.into_iter().map(|part| (part.name, part.bytes)))).unwrap();
    check(edited.path())
}

#[test]
fn the_released_run_never_looks_tampered_with() {
    let Checked { status, message } = check(&path(RELEASED));
    if VERSION == "0.1.0" {
        assert_eq!(status, 0, "{message}");
    } else {
        assert!([0, 4].contains(&status) && message.contains("saved by release 0.1.0"), "{message}");
    }
}

#[test]
fn a_field_that_the_file_never_had_is_no_difference() {
    let Checked { status, message } = check_edited("report.json", |report| {
        report["version"] = "0.0.1".into();
        report["adequacy"].as_object_mut().unwrap().remove("hump").unwrap();
    });
    assert_eq!(status, 0, "{message}");
    assert!(["release 0.0.1", "to the last digit", "adequacy.hump"].iter().all(|words| message.contains(words)));
}

#[test]
fn other_numbers_from_another_release_are_undecided() {
    let Checked { status, message } = check_edited("report.json", |report| {
        report["version"] = "0.0.1".into();
        report["families"]["zipf"] = 0.123.into();
    });
    assert_eq!(status, 4, "{message}");
    assert!(message.contains("release 0.0.1") && message.contains("in families.") && !message.contains("has changed"));
}

#[test]
fn an_edit_to_any_part_is_a_difference() {
    let Checked { status, message } = check_edited("run.json", |run| {
        let row = &mut run["analysed"]["rows"][0][1];
        *row = row.as_str().unwrap().replacen('A', "C", 1).into();
    });
    assert!(status == 3 && message.contains("in the analysed alignment."), "{message}");
    let Checked { status, message } = check_edited("report.json", |report| {
        report["families"]["zipf"] = 0.123.into();
        report["spent"]["unheard_of"] = 1.into();
    });
    assert!(status == 3 && message.contains("in families and spent."), "{message}");
}

#[test]
fn a_run_that_cannot_be_repeated_is_never_confirmed() {
    for (version, expected) in [(VERSION, 3), ("99.0.0", 4)] {
        for (setting, words) in [("unheard_of", "lacks: unheard_of"), ("exclude", "no sequence is called nobody")] {
            let Checked { status, message } = check_edited("report.json", |report| {
                report["version"] = version.into();
                report["settings"][setting] = json!(["nobody"]);
            });
            assert!(status == expected && message.contains(words), "{message}");
        }
    }
}

/// Every format that was ever released must still open, whole.
#[test]
fn saved_runs_open() {
    let released = file(&path(RELEASED));
    let Saved { report, inputs, view, .. } = Saved::open(released.clone()).unwrap();
    let inputs = inputs.unwrap();
    assert_eq!(indelscope::input::checksum(&inputs.alignment, inputs.tree.as_ref()), report.input.checksum);
    assert_eq!(indelscope::summary::statistics_of(&view.unwrap().alignment.rows), report.statistics);
    let written = archive::entries(&released).unwrap().into_iter().find(|part| part.name == "report.json").unwrap();
    let values = [report.to_json().as_bytes(), &written.bytes].map(|json| serde_json::from_slice(json).unwrap());
    assert!(crate::inference::holds(&values[0], &values[1]));

    let error = |bytes: Vec<u8>| Saved::open(File::new("run", bytes)).unwrap_err().to_string();
    assert!(error(archive::pack([("run.json".to_owned(), r#"{"format": 99}"#)])).contains("newer release"));
    assert!(error(released.bytes[..released.bytes.len() / 2].to_vec()).contains("damaged"));
}
