//! Two ways to bring files: dropping and picking.

use crate::files::{self, Receiver};
use web_sys::HtmlInputElement;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct DropZoneProps {
    pub on_files: Receiver,
    pub children: Html,
}

#[component]
pub fn DropZone(DropZoneProps { on_files, children }: &DropZoneProps) -> Html {
    let dragging = use_state_eq(|| false);
    let hover = |over: bool| {
        let dragging = dragging.setter();
        move |event: DragEvent| {
            event.prevent_default();
            dragging.set(over);
        }
    };
    let leave = hover(false);
    let on_files = on_files.clone();
    let ondrop = move |event: DragEvent| {
        if let Some(transfer) = event.data_transfer() {
            files::read(files::dropped(&transfer), on_files.clone());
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
