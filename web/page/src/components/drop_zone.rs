//! Two ways to bring files: dropping and picking.

use crate::address;
use crate::files::{self, Receiver};
use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct DropZoneProps {
    pub on_files: Receiver,
    /// While one of these tabs is shown, it also takes what is dropped on no zone. The first is then shown.
    #[prop_or_default]
    pub tabs: &'static [&'static str],
    pub children: Html,
}

/// Dragged text is left to the boxes.
fn has_files(event: &DragEvent) -> bool {
    event.data_transfer().is_some_and(|transfer| transfer.types().includes(&"Files".into(), 0))
}

/// The innermost zone takes a drop, and marks it as taken.
fn take(event: &DragEvent, receiver: &Receiver) -> bool {
    let transfer = event.data_transfer().filter(|_| has_files(event) && !event.default_prevented());
    let Some(transfer) = transfer else { return false };
    event.prevent_default();
    files::read(files::dropped(&transfer), receiver.clone());
    true
}

/// The first card of the shown tab says what became of the files.
fn reveal_form() {
    gloo_utils::document()
        .query_selector("main > :not([hidden]) .card")
        .iter()
        .flatten()
        .for_each(super::notice::reveal);
}

#[component]
pub fn DropZone(DropZoneProps { on_files, tabs, children }: &DropZoneProps) -> Html {
    let dragging = use_state_eq(|| false);
    use_effect_with((on_files.clone(), *tabs), |(on_files, tabs)| {
        let listen = |kind: &'static str, handle: fn(&DragEvent, &Receiver, &str)| {
            let on_files = on_files.clone();
            let tabs = *tabs;
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(&gloo_utils::window(), kind, options, move |event| {
                if tabs.contains(&address::shown_tab()) && has_files(event.unchecked_ref()) {
                    handle(event.unchecked_ref(), &on_files, tabs[0]);
                }
            })
        };
        let listeners = [
            listen("dragover", |event, _, _| event.prevent_default()),
            listen("drop", |event, on_files, tab| {
                if take(event, on_files) {
                    if address::shown_tab() == tab { reveal_form() } else { address::go_to(tab) }
                }
            }),
        ];
        move || drop(listeners)
    });
    let hover = |over: bool| {
        let dragging = dragging.setter();
        move |event: DragEvent| dragging.set(over && has_files(&event))
    };
    let leave = hover(false);
    let on_files = on_files.clone();
    let is_whole_tab = !tabs.is_empty();
    let ondrop = move |event: DragEvent| {
        if take(&event, &on_files) && is_whole_tab {
            reveal_form();
        }
        leave(event);
    };
    html! {
        <div class={classes!("stack", dragging.then_some("dragging"))} ondragover={hover(true)} ondragleave={hover(false)} {ondrop}>
            { children.clone() }
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct FilePickerProps {
    pub id: AttrValue,
    pub label: AttrValue,
    #[prop_or_default]
    pub folder: bool,
    pub on_files: Receiver,
}

#[component]
pub fn FilePicker(FilePickerProps { id, label, folder, on_files }: &FilePickerProps) -> Html {
    let input = use_node_ref();
    let onclick = {
        let input = input.clone();
        move |_| input.cast::<HtmlInputElement>().iter().for_each(|input| input.click())
    };
    let on_files = on_files.clone();
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        files::read(files::picked(&input), on_files.clone());
        // Otherwise choosing the same file again, after editing it, would fire no event.
        input.set_value("");
    };
    html! {
        <>
            <button {onclick}>{ label }</button>
            <input ref={input} {id} type="file" multiple=true webkitdirectory={*folder} {onchange} />
        </>
    }
}
