//! The part of the address after `#`, which names a tab and is sent to no server.

use crate::components::Shared;
use gloo_events::EventListener;
use gloo_utils::window;
use wasm_bindgen::JsValue;
use yew::prelude::*;

pub const TABS: [&str; 5] = ["infer", "study", "explore", "gaps", "deletions"];

#[derive(Clone)]
pub struct Address {
    pub tab: &'static str,
    /// What follows the `?`. Each visit to an address gives a new value, even for the same text.
    pub query: Shared<String>,
}

fn current() -> Address {
    let fragment = window().location().hash().unwrap_or_default();
    let (tab, query) = fragment.split_once('?').unwrap_or((&fragment, ""));
    let tab = TABS.into_iter().find(|&known| known == tab.trim_start_matches('#')).unwrap_or(TABS[0]);
    Address { tab, query: Shared::new(query.to_owned()) }
}

pub fn shown_tab() -> &'static str {
    current().tab
}

/// As a link would, so that Back returns.
pub fn go_to(fragment: &str) {
    let _ = window().location().set_hash(fragment);
}

#[hook]
pub fn use_address() -> Address {
    let address = use_state(current);
    use_effect_with(address.setter(), |address| {
        let address = address.clone();
        let listener = EventListener::new(&window(), "hashchange", move |_| address.set(current()));
        move || drop(listener)
    });
    (*address).clone()
}

/// Adds nothing to the history, and is not seen by [`use_address`].
pub fn replace(fragment: &str) {
    let _ = gloo_utils::history().replace_state_with_url(&JsValue::NULL, "", Some(fragment));
}
