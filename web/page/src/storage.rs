//! The browser's own databases, which every tab of the page shares.

use gloo_events::EventListener;
use idb::{Database, DatabaseEvent, Factory, ObjectStore, ObjectStoreParams, Transaction, TransactionMode};
use serde::de::DeserializeOwned;
use std::error::Error;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{BroadcastChannel, MessageEvent};
use yew::prelude::*;

pub type Stored<T> = Result<T, Box<dyn Error>>;

/// A database with one store of values by text keys. Each has its own database, so that adding one needs no upgrade,
/// which a tab of an older release would block.
#[derive(Clone, Copy, PartialEq)]
pub struct Store {
    pub database: &'static str,
    pub name: &'static str,
}

/// Applied whole or not at all.
#[derive(Default)]
pub struct Change {
    pub clear: bool,
    pub delete: Vec<String>,
    pub put: Vec<(String, JsValue)>,
}

pub struct Changed {
    pub was_cleared: bool,
    /// Whether it was this tab that changed it.
    pub is_own: bool,
}

thread_local! {
    /// Tells this tab from the others.
    static TAB: JsValue = js_sys::Math::random().into();
}

impl Store {
    async fn begin(self, mode: TransactionMode) -> Stored<(Transaction, ObjectStore)> {
        let mut request = Factory::new()?.open(self.database, Some(1))?;
        request.on_upgrade_needed(move |event| {
            // A failure here shows as a missing store at the first transaction.
            let _ = event.database().map(|database| database.create_object_store(self.name, ObjectStoreParams::new()));
        });
        let database: Database = request.await?;
        let transaction = database.transaction(&[self.name], mode)?;
        let store = transaction.object_store(self.name)?;
        Ok((transaction, store))
    }

    pub async fn keys(self) -> Stored<Vec<String>> {
        let (_, store) = self.begin(TransactionMode::ReadOnly).await?;
        Ok(store.get_all_keys(None, None)?.await?.iter().filter_map(JsValue::as_string).collect())
    }

    /// Those of the keys that have a value, with it.
    pub async fn read(self, keys: Vec<String>) -> Stored<Vec<(String, JsValue)>> {
        let (_, store) = self.begin(TransactionMode::ReadOnly).await?;
        let requests =
            keys.iter().map(|key| Ok(store.get(JsValue::from(key))?.into_future())).collect::<Stored<Vec<_>>>()?;
        let mut found = Vec::new();
        for (key, request) in keys.into_iter().zip(requests) {
            found.extend(request.await?.map(|value| (key, value)));
        }
        Ok(found)
    }

    /// The JSON values whose keys begin so, apart from any that cannot be read.
    pub async fn read_json<T: DeserializeOwned>(self, start: &str) -> Stored<Vec<T>> {
        let keys = self.keys().await?.into_iter().filter(|key| key.starts_with(start));
        let texts = self.read(keys.collect()).await?.into_iter().filter_map(|(_, text)| text.as_string());
        Ok(texts.filter_map(|text| serde_json::from_str(&text).ok()).collect())
    }

    /// The other tabs are told once it is made.
    pub async fn change(self, Change { clear, delete, put }: Change) -> Stored<()> {
        let (transaction, store) = self.begin(TransactionMode::ReadWrite).await?;
        if clear {
            store.clear()?;
        }
        for key in delete {
            store.delete(JsValue::from(key))?;
        }
        for (key, value) in put {
            store.put(&value, Some(&key.into()))?;
        }
        if !transaction.commit()?.await?.is_committed() {
            return Err("it is full".into());
        }
        if let Ok(channel) = BroadcastChannel::new(self.database) {
            let _ = channel.post_message(&TAB.with(|tab| js_sys::Array::of2(&clear.into(), tab)));
            channel.close();
        }
        Ok(())
    }
}

/// Calls back whenever any tab has changed the store.
#[hook]
pub fn use_changes(store: Store, on_change: Callback<Changed>) {
    use_effect_with((store, on_change), |(store, on_change)| {
        let on_change = on_change.clone();
        let listening = BroadcastChannel::new(store.database).map(|channel| {
            let tell = move |event: &Event| {
                let message = js_sys::Array::from(&event.unchecked_ref::<MessageEvent>().data());
                let is_own = TAB.with(|tab| message.get(1) == *tab);
                on_change.emit(Changed { was_cleared: message.get(0).is_truthy(), is_own });
            };
            (EventListener::new(&channel, "message", tell), channel)
        });
        move || listening.into_iter().for_each(|(_, channel)| channel.close())
    });
}

pub fn confirm(question: &str) -> bool {
    gloo_utils::window().confirm_with_message(question) == Ok(true)
}

/// A time of `Date::now`, as the user's system writes it.
pub fn local_time(milliseconds: f64) -> String {
    js_sys::Date::new(&milliseconds.into()).to_locale_string("default", &JsValue::UNDEFINED).into()
}
