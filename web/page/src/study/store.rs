//! Keeps studies in the browser's own database, so that a reload loses none.
//!
//! One store holds JSON texts: each report under its [`key`], the list of each study's data sets, and that of the last
//! study once more.

use crate::storage::{Change, Store, Stored};
use indelscope::report::Settings;
use indelscope::study::{Digest, Entry, Filter, Finished, Groups, Outcome, Study, Unpaired};
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

pub const STUDIES: Store = Store { database: "indelscope", name: "study" };
/// The numbers are the list's format.
const LAST: &str = "list 1";
const EACH: &str = "study 1 ";

/// Finished reports by their keys.
pub type Known = HashMap<String, Rc<Finished>>;

/// A study as the page holds it.
#[derive(Clone, Default, PartialEq)]
pub struct Held {
    /// When it was made, in milliseconds since 1970, which also tells it from the others.
    pub time: f64,
    pub study: crate::components::Shared<Study>,
    pub filters: Vec<Filter>,
    /// The groups that its files gave it. Any others are its user's work.
    pub brought_groups: Groups,
}

/// What a user may change of a study in any tab, with that study's time. It is read from a stored [`List`].
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Choices {
    pub time: f64,
    pub groups: Groups,
    pub filters: Vec<Filter>,
}

/// Before release 0.4.0 it had only the first two.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct List {
    rows: Vec<Row>,
    unpaired: Vec<Unpaired>,
    groups: Groups,
    brought_groups: Groups,
    notes: Vec<String>,
    settings: Option<Settings>,
    filters: Vec<Filter>,
    time: f64,
}

/// A data set with neither a report nor an error was not finished.
#[derive(Serialize, Deserialize)]
struct Row {
    name: String,
    report: Option<String>,
    error: Option<String>,
}

/// Equal keys mean equal reports. The files' names count, since the methods text gives them.
pub fn key(checksum: &str, release: &str, settings: &Settings, files: [Option<&String>; 2]) -> String {
    format!("{checksum} {release} {}", serde_json::json!([settings, files]))
}

/// Under the release that made the report, so that it never passes for this one's.
pub fn key_of(Digest { input, version, settings, .. }: &Digest) -> String {
    key(&input.checksum, version, settings, [Some(&input.alignment_file), input.tree_file.as_ref()])
}

impl Held {
    pub fn reports(&self) -> impl Iterator<Item = &Rc<Finished>> {
        self.study.entries().iter().filter_map(Entry::finished)
    }

    pub fn is_regrouped(&self) -> bool {
        *self.study.groups() != self.brought_groups
    }

    pub fn is_worth_keeping(&self) -> bool {
        self.reports().next().is_some() || self.is_regrouped()
    }

    fn list(&self) -> List {
        let study = &self.study;
        let row = |entry: &Entry| Row {
            name: entry.name.clone(),
            report: entry.digest().map(key_of),
            error: entry.error().map(String::from),
        };
        List {
            rows: study.entries().iter().map(row).collect(),
            unpaired: study.unpaired.clone(),
            groups: study.groups().clone(),
            brought_groups: self.brought_groups.clone(),
            notes: study.notes.clone(),
            settings: study.settings.clone(),
            filters: self.filters.clone(),
            time: self.time,
        }
    }

    /// The list names reports by the keys that its own release gave them.
    fn from_list(list: List, by_stored_key: &Known) -> Self {
        let entry = |Row { name, report, error }| {
            let report = report.and_then(|key| by_stored_key.get(&key).cloned());
            Entry { name, pair: None, outcome: report.map(Outcome::Report).or(error.map(Outcome::Error)) }
        };
        let mut study = Study::new(list.rows.into_iter().map(entry).collect(), list.unpaired, list.groups);
        study.notes = list.notes;
        study.settings = list.settings;
        Self {
            time: list.time,
            study: crate::components::Shared::new(study),
            filters: list.filters,
            brought_groups: list.brought_groups,
        }
    }
}

#[derive(Default)]
pub struct Restored {
    pub reports: Vec<Rc<Finished>>,
    pub last: Option<Held>,
    pub others: Vec<Held>,
}

pub async fn read() -> Stored<Restored> {
    let mut lists = Vec::new();
    let mut by_stored_key = Known::new();
    for (key, text) in STUDIES.read(STUDIES.keys().await?).await? {
        let text = text.as_string().unwrap_or_default();
        if key == LAST || key.starts_with(EACH) {
            lists.extend(serde_json::from_str::<List>(&text).map(|list| (key == LAST, list)));
        } else if let Ok(report) = indelscope::report::Report::from_json(&text) {
            by_stored_key.insert(key, Rc::new(report.into()));
        }
    }
    let mut restored = Restored::default();
    for (is_last, list) in lists {
        let held = Held::from_list(list, &by_stored_key);
        if is_last { restored.last = Some(held) } else { restored.others.push(held) }
    }
    restored.others.retain(|other| restored.last.as_ref().is_none_or(|last| last.time != other.time));
    restored.reports = by_stored_key.into_values().collect();
    Ok(restored)
}

pub async fn read_choices() -> Stored<Vec<Choices>> {
    STUDIES.read_json(EACH).await
}

/// Stores these studies, of which the first is the last one, with whatever reports the store lacks. It is asked each
/// time, since another tab may have emptied it. `dropped` are the times of studies that are no more.
pub async fn write(studies: &[Held], dropped: &[f64]) -> Stored<()> {
    let mut stored: HashSet<String> = STUDIES.keys().await?.into_iter().collect();
    let mut put = Vec::new();
    for (place, held) in studies.iter().enumerate() {
        let own = format!("{EACH}{}", held.time);
        if place > 0 && stored.contains(&own) {
            continue;
        }
        for finished in held.reports() {
            let key = key_of(&finished.digest);
            if stored.insert(key.clone()) {
                put.extend(finished.report().map(|report| (key, report.to_json().into())));
            }
        }
        let list = serde_json::to_string(&held.list())?;
        put.extend((place == 0).then(|| (LAST.to_owned(), list.as_str().into())));
        put.push((own, list.into()));
    }
    let delete = dropped.iter().map(|time| format!("{EACH}{time}")).collect();
    STUDIES.change(Change { put, delete, ..Change::default() }).await
}
