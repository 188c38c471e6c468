//! The place for one of the two files, where its text can also be pasted or edited.

use super::form::Role;
use super::state::Action;
use crate::components::{FilePicker, Shared};
use crate::files::Brought;
use crate::session::use_leave_warning;
use indelscope::export::PASTED;
use indelscope::formats::File;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

/// A browser's text box grows sluggish beyond this.
const MOST_EDITED_BYTES: usize = 2 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Editor {
    Closed,
    Pasting,
    /// With the cursor on this line, counted from 1.
    Editing(usize),
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub role: Role,
    pub file: Option<Shared<File>>,
    /// What serves in place of a file.
    pub stand_in: Option<&'static str>,
    pub editor: Editor,
    pub on_editor: Callback<Editor>,
    pub on_files: Callback<Brought>,
    pub dispatch: Callback<Action>,
}

pub fn is_editable(file: &File) -> bool {
    file.bytes.len() <= MOST_EDITED_BYTES && file.editable_text().is_some_and(|text| text.len() <= MOST_EDITED_BYTES)
}

/// Puts the cursor at its start, and brings it into view.
fn go_to_line(area: &HtmlTextAreaElement, text: &str, line: usize) {
    // A browser counts in UTF-16.
    let start = |line: usize| text.split_inclusive('\n').take(line).flat_map(str::encode_utf16).count() as u32;
    let _ = area.set_selection_range(start(line.saturating_sub(1)), start(line.saturating_sub(1)));
    let _ = area.focus();
    area.set_scroll_top(
        (f64::from(area.scroll_height()) * line.saturating_sub(2) as f64 / text.lines().count() as f64) as i32,
    );
}

#[component]
pub fn Slot(Props { role, file, stand_in, editor, on_editor, on_files, dispatch }: &Props) -> Html {
    let role = *role;
    let name = role.name();
    let (title, hint) = match role {
        Role::Alignment => ("Alignment", "Drop it here: FASTA, PHYLIP, Clustal, NEXUS or Stockholm."),
        Role::Tree => ("Tree", "Drop it here: Newick or NEXUS, with branch lengths."),
    };
    // Both boxes stay in the document while hidden, so that closing one loses nothing.
    let pasted = use_node_ref();
    let edited = use_node_ref();
    let can_edit = *use_memo(file.clone(), |file| file.as_deref().is_some_and(is_editable));
    let filled_from = use_mut_ref(|| None::<Shared<File>>);
    // Whether each box has been typed in since its text was last used.
    let has_pasted = use_state_eq(|| false);
    let has_edited = use_state_eq(|| false);
    use_leave_warning(*has_pasted || *has_edited);
    let set_edited = has_edited.setter();
    use_effect_with((*editor, file.clone(), edited.clone()), move |(editor, file, edited)| {
        if let (Editor::Editing(line), Some(area)) = (editor, edited.cast::<HtmlTextAreaElement>()) {
            if filled_from.replace(file.clone()) != *file {
                area.set_value(&file.as_ref().and_then(|file| file.editable_text()).unwrap_or_default());
                set_edited.set(false);
            }
            go_to_line(&area, &area.value(), *line);
        }
    });
    let is_editing = matches!(editor, Editor::Editing(_)) && can_edit;
    let is_unused = if is_editing { &has_edited } else { &has_pasted };
    let oninput = |typed_in: &UseStateHandle<bool>| {
        let typed_in = typed_in.setter();
        move |event: InputEvent| typed_in.set(!event.target_unchecked_into::<HtmlTextAreaElement>().value().is_empty())
    };
    let accept = {
        let is_unused = is_unused.setter();
        let area = if is_editing { edited.clone() } else { pasted.clone() };
        let old = file.clone().filter(|_| is_editing);
        let on_editor = on_editor.clone();
        let dispatch = dispatch.clone();
        move |_| {
            let text = area.cast::<HtmlTextAreaElement>().map(|area| area.value()).unwrap_or_default();
            if text.trim().is_empty() {
                return dispatch.emit(Action::Refuse(format!("The box is empty, so the {name} was left as it is.")));
            }
            on_editor.emit(Editor::Closed);
            is_unused.set(false);
            match &old {
                Some(old) if old.editable_text().as_ref() == Some(&text) => {}
                Some(old) => {
                    let new = old.edited(text);
                    let edit = format!("The text of the {name} was edited by hand, giving {}.", new.name);
                    dispatch.emit(Action::Mend(role, new, edit));
                }
                None => dispatch.emit(Action::Load(vec![File::new(format!("{PASTED}{name}.txt"), text)], Some(role))),
            }
        }
    };
    let toggle = |is_open: bool, own: Editor| on_editor.reform(move |_| if is_open { Editor::Closed } else { own });
    let is_pasting = *editor == Editor::Pasting;
    html! {
        <div class={classes!("slot", "stack", "tight", name, file.is_some().then_some("filled"))}>
            <h3>{ title }</h3>
            if let Some(shown) = stand_in.or(file.as_ref().map(|file| &*file.name)) {
                <p class="name">{ shown }</p>
            } else {
                <p class="muted">{ hint }</p>
            }
            <div class="row">
                <FilePicker id={name} label={format!("Choose {name}…")} {on_files} />
                <button class="paste" aria-expanded={is_pasting.to_string()} onclick={toggle(is_pasting, Editor::Pasting)}>{ "Paste" }</button>
                if can_edit {
                    <button class="link edit" aria-expanded={is_editing.to_string()} onclick={toggle(is_editing, Editor::Editing(1))}>{ "Edit" }</button>
                }
                if file.is_some() {
                    <button class="link remove" onclick={dispatch.reform(move |_| Action::Remove(role))}>{ "Remove" }</button>
                }
            </div>
            <textarea ref={pasted} class={classes!(has_pasted.then_some("unused"))} oninput={oninput(&has_pasted)} hidden={!is_pasting} rows="6" spellcheck="false" aria-label={format!("Text of the {name}")} />
            <textarea ref={edited} class={classes!("editor", has_edited.then_some("unused"))} oninput={oninput(&has_edited)} hidden={!is_editing} rows="10" wrap={(role == Role::Alignment).then_some("off")} spellcheck="false" aria-label={format!("Text of the {name}, to edit")} />
            if is_pasting || is_editing {
                <div class="row">
                    <button class={classes!("accept", is_unused.then_some("primary"))} onclick={accept}>{ "Use this text" }</button>
                    if **is_unused {
                        <span class="muted">{ "Run waits until you use it or close the box." }</span>
                    }
                </div>
            }
        </div>
    }
}
