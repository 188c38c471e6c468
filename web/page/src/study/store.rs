//! Keeps finished data sets in the browser's own database, so that a reload loses none.
//!
//! One object store holds JSON texts: each report under its [`key`], and the list of the last study's data sets.

use idb::{Database, DatabaseEvent, Factory, ObjectStoreParams, TransactionMode};
use indelscope::report::Settings;
use indelscope::study::{Digest, Groups, Unpaired};
use serde::{Deserialize, Serialize};
use std::error::Error;

const DATABASE: &str = "indelscope";
const STORE: &str = "study";
/// The number is the list's format.
pub const LIST: &str = "list 1";

pub type Stored<T> = Result<T, Box<dyn Error>>;

#[derive(Default, Serialize, Deserialize)]
pub struct List {
    pub rows: Vec<Row>,
    pub unpaired: Vec<Unpaired>,
    #[serde(default)]
    pub groups: Groups,
}

/// A data set with neither a report nor an error was not finished.
#[derive(Serialize, Deserialize)]
pub struct Row {
    pub name: String,
    pub report: Option<String>,
    pub error: Option<String>,
}

/// One text of the store.
pub struct Record {
    pub key: String,
    pub text: String,
}

/// Equal keys mean equal reports.
pub fn key(checksum: &str, release: &str, settings: &Settings) -> String {
    format!("{checksum} {release} {}", serde_json::json!(settings))
}

/// Under the release that made the report, so that it never passes for this one's.
pub fn key_of(digest: &Digest) -> String {
    key(&digest.input.checksum, &digest.version, &digest.settings)
}

async fn open() -> Stored<Database> {
    let mut request = Factory::new()?.open(DATABASE, Some(1))?;
    request.on_upgrade_needed(|event| {
        // A failure here shows as a missing store at the first transaction.
        let _ = event.database().map(|database| database.create_object_store(STORE, ObjectStoreParams::new()));
    });
    Ok(request.await?)
}

pub async fn read_all() -> Stored<Vec<Record>> {
    let database = open().await?;
    let store = database.transaction(&[STORE], TransactionMode::ReadOnly)?.object_store(STORE)?;
    let keys = store.get_all_keys(None, None)?.into_future();
    let texts = store.get_all(None, None)?.into_future();
    Ok(keys
        .await?
        .into_iter()
        .zip(texts.await?)
        .filter_map(|(key, text)| Some(Record { key: key.as_string()?, text: text.as_string()? }))
        .collect())
}

/// All or nothing. With `forget`, what was stored goes first.
pub async fn write(records: Vec<Record>, forget: bool) -> Stored<()> {
    let database = open().await?;
    let transaction = database.transaction(&[STORE], TransactionMode::ReadWrite)?;
    let store = transaction.object_store(STORE)?;
    if forget {
        store.clear()?;
    }
    for Record { key, text } in records {
        store.put(&text.into(), Some(&key.into()))?;
    }
    if transaction.commit()?.await?.is_committed() { Ok(()) } else { Err("the browser's storage is full".into()) }
}
