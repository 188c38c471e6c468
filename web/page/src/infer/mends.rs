//! An error in the files, with the controls that do what it says.

use super::form::{Form, Role};
use super::slot::{Editor, is_editable};
use super::state::Action;
use crate::components::fields::choice;
use crate::components::{Shared, use_revealed};
use indelscope::report::Settings;
use indelscope::run::{Mendable, Remedy};
use indelscope::wording::{counted, list};
use web_sys::HtmlInputElement;
use yew::prelude::*;

/// Further rows without a tip get their turn as these are mended.
const MOST_ROWS: usize = 5;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub error: Shared<Mendable>,
    pub form: Form,
    pub dispatch: Callback<Action>,
    pub on_editor: Callback<(Role, Editor)>,
}

#[component]
pub fn Mends(props: &Props) -> Html {
    let Props { error, form, on_editor, .. } = props;
    let node = use_revealed(error.clone());
    let new_name = use_node_ref();
    let blamed = [Role::Alignment, Role::Tree]
        .into_iter()
        .find(|&role| form.file(role).is_some_and(|file| file.name == error.file));
    // Names that differ can be mended in either file.
    let is_of_both = matches!(error.remedy, Some(Remedy::PairOrLeaveOut { .. }));
    let edit = |role: Role| {
        form.file(role).filter(|file| (is_of_both || Some(role) == blamed) && is_editable(file))?;
        let line = error.line.filter(|_| Some(role) == blamed);
        let label =
            format!("Edit the {}{}", role.name(), line.map_or(String::new(), |line| format!(" at line {line}")));
        Some(
            html! { <button class="mend-text" onclick={on_editor.reform(move |_| (role, Editor::Editing(line.unwrap_or(1))))}>{ label }</button> },
        )
    };
    let remedy = match &error.remedy {
        Some(Remedy::PairOrLeaveOut { rows, spare_tips, are_few }) => {
            pair_or_leave_out(props, rows, spare_tips, *are_few)
        }
        Some(Remedy::Rename(name)) => blamed.map(|role| rename(props, role, name, &new_name)).unwrap_or_default(),
        Some(Remedy::BuildTree) => build_tree(props, "had no usable branch lengths"),
        None => Html::default(),
    };
    html! {
        <div ref={node} class="stack tight mends">
            <p class="error" role="alert">{ &error.message }</p>
            { remedy }
            <div class="row">{ edit(Role::Alignment) }{ edit(Role::Tree) }</div>
        </div>
    }
}

fn adjusting<T: 'static>(props: &Props, change: impl Fn(&mut Settings, T) + 'static) -> Callback<T> {
    let settings = props.form.choices.settings.clone();
    props.dispatch.reform(move |value| {
        let mut settings = settings.clone();
        change(&mut settings, value);
        Action::Adjust(settings)
    })
}

fn build_tree(props: &Props, why: &str) -> Html {
    let edit = format!("The tree in {} {why}, and a built one took its place.", props.error.file);
    let onclick = adjusting(props, move |settings, _| {
        settings.build_tree = true;
        settings.edits.push(edit.clone());
    });
    html! { <div><button class="build-tree" {onclick}>{ "Build a tree from the alignment instead" }</button></div> }
}

fn pair_or_leave_out(props: &Props, rows: &[String], spare_tips: &[String], are_few: bool) -> Html {
    let leave_out = |rows: Vec<String>| adjusting(props, move |settings, _| settings.exclude.extend_from_slice(&rows));
    let one = |row: &String| {
        let on_tip = adjusting(props, {
            let row = row.clone();
            move |settings, tip: String| {
                settings.pairs.retain(|[other, _]| *other != row);
                settings.pairs.push([row.clone(), tip]);
            }
        });
        html! {
            <div class="row" key={row.clone()}>
                <strong>{ row }</strong>
                if !spare_tips.is_empty() {
                    <TipChooser tips={spare_tips.to_vec()} {on_tip} />
                }
                <button class="leave-out" onclick={leave_out(vec![row.clone()])}>{ "Leave it out" }</button>
            </div>
        }
    };
    let all = if rows.len() <= 3 { list(rows) } else { format!("these {}", counted(rows.len(), "row")) };
    html! {
        <>
            if rows.len() > 1 || !spare_tips.is_empty() || !are_few {
                <div class="stack tight">{ for rows.iter().take(MOST_ROWS).map(one) }</div>
            }
            if are_few {
                <div><button class="go-on" onclick={leave_out(rows.to_vec())}>{ format!("Go on without {all}") }</button></div>
            }
            { build_tree(props, "lacked some of the rows") }
        </>
    }
}

#[derive(PartialEq, Properties)]
struct TipProps {
    tips: Vec<String>,
    on_tip: Callback<String>,
}

/// With a button of its own, since arrow keys choose each tip on the way to the one that is meant.
#[component]
fn TipChooser(TipProps { tips, on_tip }: &TipProps) -> Html {
    let chosen = use_state(|| None::<String>);
    let on_change = use_callback(chosen.setter(), |tip, chosen| chosen.set(Some(tip)));
    let tip = (*chosen).clone().filter(|tip| tips.contains(tip)).unwrap_or(tips[0].clone());
    html! {
        <>
            { choice("Pair with", tips.iter().map(|tip| (tip.clone(), tip)), &tip, on_change) }
            <button class="pair" onclick={on_tip.reform(move |_| tip.clone())}>{ "Pair them" }</button>
        </>
    }
}

fn rename(Props { error, form, dispatch, .. }: &Props, role: Role, old: &str, input: &NodeRef) -> Html {
    let Some((file, line)) = form.file(role).cloned().zip(error.line) else { return Html::default() };
    let suggestion = format!("{}_{line}", old.split_whitespace().next().unwrap_or(old));
    let renamed = {
        let old = old.to_owned();
        move |new: &str| match file.renamed_at(line, &old, new) {
            Some(mended) => {
                let edit = format!("The second {old}, on line {line}, was renamed {new}, giving {}.", mended.name);
                Action::Mend(role, mended, edit)
            }
            None => Action::Refuse(format!("That name could not be found on line {line}. Edit the text instead.")),
        }
    };
    let on_rename = dispatch.reform({
        let input = input.clone();
        let renamed = renamed.clone();
        let suggestion = suggestion.clone();
        move |event: SubmitEvent| {
            event.prevent_default();
            let typed = input.cast::<HtmlInputElement>().map(|input| input.value()).unwrap_or_default();
            renamed(if typed.trim().is_empty() { &suggestion } else { typed.trim() })
        }
    });
    // It needs a name of its own to be left out by.
    let on_leave_out = {
        let mut settings = form.choices.settings.clone();
        settings.exclude.push(suggestion.clone());
        let dispatch = dispatch.clone();
        let suggestion = suggestion.clone();
        move |_| {
            let action = renamed(&suggestion);
            if matches!(action, Action::Mend(..)) {
                dispatch.emit(Action::Adjust(settings.clone()));
            }
            dispatch.emit(action);
        }
    };
    html! {
        <form class="row" onsubmit={on_rename}>
            <label class="field">{ "Call the second" }<input ref={input} name="new-name" placeholder={suggestion} /></label>
            <button class="rename">{ "Rename it" }</button>
            <button type="button" class="leave-out" onclick={on_leave_out}>{ "Leave it out" }</button>
        </form>
    }
}
