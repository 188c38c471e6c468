//! Tests of the library and the command from outside. One binary, because each costs a link.

#[path = "../../benches/common/events.rs"]
mod event_score;
#[path = "../../benches/common/mafft.rs"]
mod mafft;
#[path = "../../benches/common/score.rs"]
mod score;

mod accuracy;
mod command;
mod deletion_filters;
mod deletions;
mod events;
mod export;
mod folders;
mod formats;
mod gaps;
mod inference;
mod inputs;
mod large;
mod layers;
mod limits;
mod pinned;
mod pipelines;
mod pooling;
mod real_genes;
mod reference;
mod saved;
mod shared_data;
mod study;
mod workbench;

use indelscope::formats::File;
use indelscope::input::Dataset;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

/// A path in the checkout.
fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

fn file(path: &Path) -> File {
    File::new(path.file_name().unwrap().to_string_lossy(), std::fs::read(path).unwrap())
}

fn example(name: &str) -> Dataset {
    let [alignment, tree] = ["fasta", "nwk"].map(|extension| file(&path(&format!("www/examples/{name}.{extension}"))));
    Dataset::read(&alignment, &tree).unwrap()
}

fn tsv(bytes: &[u8]) -> Vec<HashMap<String, String>> {
    csv::ReaderBuilder::new().delimiter(b'\t').from_reader(bytes).deserialize().map(Result::unwrap).collect()
}

fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_indelscope"));
    command.args(arguments.split_whitespace()).current_dir(path(""));
    command
}

/// The standard output of a run that must succeed.
fn stdout(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

/// The message of a run that must refuse its input.
fn refusal(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let message = String::from_utf8(stderr).unwrap();
    assert_eq!((status.code(), stdout.len()), (Some(2), 0), "{command:?}: {message}");
    message
}
