//! Whole reports, pinned to the last digit. A resumed study takes a report of its own version for one that it could
//! have made, so numbers may change only with the version. `scripts/pin` renews the files.

use crate::{command, path, stdout};
use serde_json::Value;

/// Whether `new` has every number of `old`. Words may differ, and fields may be added.
fn keeps_numbers(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), _) => old.iter().all(|(name, value)| keeps_numbers(value, &new[name])),
        (Value::Array(old), Value::Array(new)) => {
            let words_only = old.iter().chain(new).all(Value::is_string);
            words_only || (old.len() == new.len() && old.iter().zip(new).all(|(old, new)| keeps_numbers(old, new)))
        }
        (Value::String(_) | Value::Null, _) => true,
        _ => old == new,
    }
}

fn check(name: &str, arguments: &str) {
    let file = path(&format!("tests/data/pinned/{name}.json"));
    let pinned: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    let report: Value = serde_json::from_str(&stdout(&mut command(&format!("infer {arguments} --json")))).unwrap();
    let differing: Vec<_> = report.as_object().unwrap().keys().filter(|&key| report[key] != pinned[key]).collect();
    assert!(
        report["version"] != pinned["version"] || keeps_numbers(&pinned, &report),
        "numbers changed in {differing:?}. If that is meant, raise the version in Cargo.toml and run scripts/pin"
    );
    if std::env::var_os("RENEW_PINS").is_some() {
        std::fs::write(file, format!("{report}\n")).unwrap();
    } else {
        assert!(report == pinned, "the report changed in {differing:?}. If that is meant, run scripts/pin");
    }
}

#[test]
fn dna() {
    check("dna", "www/examples/zipf.fasta www/examples/zipf.nwk");
}

#[test]
fn protein() {
    check("protein", "www/examples/geometric.fasta www/examples/geometric.nwk --effort quick");
}

#[test]
fn a_row_cut_short() {
    check("truncated", "www/examples/truncated.fasta www/examples/truncated.nwk --effort quick");
}

#[test]
fn the_papers_method() {
    check("paper", "tests/data/truth/dna6/000.fasta tests/data/truth/dna6/tree.nwk --method paper --effort quick");
}

#[test]
fn only_a_changed_or_lost_number_needs_a_new_version() {
    let old = serde_json::json!({ "p": [{ "low": 0.5 }], "summary": "a", "warnings": [] });
    let reworded = serde_json::json!({ "p": [{ "low": 0.5, "high": 1 }], "summary": "b", "warnings": ["c"] });
    assert!(keeps_numbers(&old, &reworded));
    assert!(!keeps_numbers(&old, &serde_json::json!({ "p": [{ "low": 0.500001 }], "summary": "a", "warnings": [] })));
    assert!(!keeps_numbers(&old, &serde_json::json!({ "p": [], "summary": "a", "warnings": [] })));
}
