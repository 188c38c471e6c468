//! What one tab keeps through a reload. The browser drops it when the tab is closed.

use gloo_events::{EventListener, EventListenerOptions};
use gloo_utils::window;
use serde::Serialize;
use serde::de::DeserializeOwned;
use yew::prelude::*;

pub fn read<T: DeserializeOwned>(key: &str) -> Option<T> {
    serde_json::from_str(&window().session_storage().ok()??.get_item(key).ok()??).ok()
}

/// Where the browser refuses, a reload starts afresh.
pub fn write(key: &str, value: &impl Serialize) {
    if let (Ok(Some(storage)), Ok(text)) = (window().session_storage(), serde_json::to_string(value)) {
        let _ = storage.set_item(key, &text);
    }
}

/// Has the browser ask before the page is left, while it holds work that would not come back.
#[hook]
pub fn use_leave_warning(would_lose_work: bool) {
    use_effect_with(would_lose_work, |would_lose_work| {
        let options = EventListenerOptions::enable_prevent_default();
        let listener = would_lose_work
            .then(|| EventListener::new_with_options(&window(), "beforeunload", options, Event::prevent_default));
        move || drop(listener)
    });
}
