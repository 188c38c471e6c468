//! The place for one of the two files.

use super::state::Role;
use crate::components::{FilePicker, Shared};
use crate::files::Brought;
use indelscope::formats::File;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub role: Role,
    pub file: Option<Shared<File>>,
    /// What serves in place of a file.
    pub stand_in: Option<&'static str>,
    pub on_files: Callback<Brought>,
    pub on_paste: Callback<File>,
    pub on_remove: Callback<()>,
}

#[component]
pub fn Slot(props: &Props) -> Html {
    let (name, title, hint) = match props.role {
        Role::Alignment => ("alignment", "Alignment", "Drop it here: FASTA, PHYLIP, Clustal, NEXUS or Stockholm."),
        Role::Tree => ("tree", "Tree", "Drop it here: Newick or NEXUS, with branch lengths."),
    };
    let pasting = use_state(|| false);
    let text = use_node_ref();
    let toggle = {
        let pasting = pasting.clone();
        move |_| pasting.set(!*pasting)
    };
    let accept = {
        let pasting = pasting.clone();
        let text = text.clone();
        let on_paste = props.on_paste.clone();
        move |_| {
            let pasted = text.cast::<HtmlTextAreaElement>().map(|area| area.value()).unwrap_or_default();
            on_paste.emit(File::new(format!("pasted {name}"), pasted));
            pasting.set(false);
        }
    };
    html! {
        <div class={classes!("slot", "stack", "tight", name, props.file.is_some().then_some("filled"))}>
            <h3>{ title }</h3>
            if let Some(file) = &props.file {
                <p class="name">{ &file.name }</p>
            } else if let Some(stand_in) = props.stand_in {
                <p class="name">{ stand_in }</p>
            } else {
                <p class="muted">{ hint }</p>
            }
            <div class="row">
                <FilePicker id={name} label={format!("Choose {name}…")} on_files={&props.on_files} />
                <button class="paste" aria-expanded={pasting.to_string()} onclick={toggle}>{ "Paste" }</button>
                if props.file.is_some() {
                    <button class="link" onclick={props.on_remove.reform(drop)}>{ "Remove" }</button>
                }
            </div>
            if *pasting {
                <textarea ref={text} rows="6" spellcheck="false" aria-label={format!("Text of the {name}")} />
                <div><button class="accept" onclick={accept}>{ "Use this text" }</button></div>
            }
        </div>
    }
}
