//! The runs that this device keeps, and what a tab keeps through a reload.
//!
//! Each run is stored as the file that saving it gives, beside a line for the list.

use super::form::{Choices, Form};
use super::state::Finished;
use crate::components::Shared;
use crate::session;
use crate::storage::{Change, Store, Stored};
use indelscope::formats::File;
use indelscope::report::Report;
use indelscope::run::Saved;
use js_sys::Uint8Array;
use serde::{Deserialize, Serialize};

pub const RUNS: Store = Store { database: "indelscope-runs", name: "runs" };
pub const MOST_RUNS: usize = 30;
/// The numbers are formats.
const LINE: &str = "line 1 ";
const FILE: &str = "file ";
const SESSION: &str = "indelscope tab 1";
/// A tab's own storage holds about five megabytes.
const MOST_SESSION_BYTES: usize = 1 << 20;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub key: String,
    pub name: String,
    pub verdict: String,
    pub settings: String,
    /// In milliseconds since 1970.
    pub time: f64,
}

/// Equal keys mean equal reports.
pub fn key(report: &Report) -> String {
    let Report { input, version, settings, .. } = report;
    serde_json::json!([input.checksum, input.alignment_file, input.tree_file, version, settings]).to_string()
}

/// The latest first.
pub async fn list() -> Stored<Vec<Line>> {
    let mut lines: Vec<Line> = RUNS.read_json(LINE).await?;
    lines.sort_by(|a, b| b.time.total_cmp(&a.time));
    Ok(lines)
}

fn keys_of(key: &str) -> [String; 2] {
    [LINE, FILE].map(|kind| format!("{kind}{key}"))
}

/// The oldest makes way, once there are too many.
pub async fn keep(finished: &Finished) -> Stored<()> {
    let report = &finished.report;
    let line = Line {
        key: key(report),
        name: report.input.alignment_file.clone(),
        verdict: report.verdict.label().into(),
        settings: format!("{}; {}", report.input.tree_text(), report.settings.text()),
        time: js_sys::Date::now(),
    };
    let older = list().await?.into_iter().filter(|other| other.key != line.key).skip(MOST_RUNS - 1);
    let delete = older.flat_map(|old| keys_of(&old.key)).collect();
    let [of_line, of_file] = keys_of(&line.key);
    // A report alone must not take the place of the same run with its inputs.
    if finished.inputs.is_none() && RUNS.keys().await?.contains(&of_file) {
        return Ok(());
    }
    let put = vec![
        (of_line, serde_json::to_string(&line)?.into()),
        (of_file, Uint8Array::from(&finished.bytes()[..]).into()),
    ];
    RUNS.change(Change { delete, put, ..Change::default() }).await
}

pub async fn fetch(key: &str) -> Stored<Saved> {
    let [_, of_file] = keys_of(key);
    let (_, bytes) = RUNS.read(vec![of_file]).await?.pop().ok_or("it is no longer kept")?;
    Ok(Saved::open(File::new("a kept run", Uint8Array::new(&bytes).to_vec()))?)
}

pub async fn forget(key: Option<&str>) -> Stored<()> {
    RUNS.change(Change { clear: key.is_none(), delete: key.into_iter().flat_map(keys_of).collect(), put: Vec::new() })
        .await
}

/// What one tab shows.
#[derive(Serialize, Deserialize)]
pub struct Session {
    /// The key of its result.
    pub shown: Option<String>,
    choices: Choices,
    /// The name and the bytes, as one character each, of the alignment and the tree. Absent if they are too large.
    files: Option<[Option<[String; 2]>; 2]>,
}

impl Session {
    pub fn has_room_for(form: &Form) -> bool {
        form.alignment.iter().chain(&form.tree).map(|file| file.bytes.len()).sum::<usize>() <= MOST_SESSION_BYTES
    }

    pub fn new(form: &Form, shown: Option<&Report>) -> Self {
        let files = [&form.alignment, &form.tree];
        let as_text = |file: &File| [file.name.clone(), file.bytes.iter().copied().map(char::from).collect()];
        let files = Self::has_room_for(form).then(|| files.map(|file| file.as_deref().map(as_text)));
        Self { shown: shown.map(key), choices: form.choices.clone(), files }
    }

    pub fn write(&self) {
        session::write(SESSION, self);
    }

    pub fn read() -> Option<Self> {
        session::read(SESSION)
    }

    pub fn into_form(self) -> Option<Form> {
        let as_file =
            |[name, text]: [String; 2]| File::new(name, text.chars().map(|letter| letter as u8).collect::<Vec<_>>());
        let [alignment, tree] = self.files?.map(|file| file.map(as_file).map(Shared::new));
        Some(Form { alignment, tree, choices: self.choices })
    }
}
