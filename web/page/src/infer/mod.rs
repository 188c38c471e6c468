//! The Infer tab: one alignment and its tree, from files to report.

mod examples;
mod form;
mod kept;
mod mends;
mod recent;
mod result;
mod slot;
mod state;

use crate::components::fields::{choice, field};
use crate::components::{
    DropZone, PriorsForm, SettingsForm, Viewer, cautions, error, explained, facts, unless_mistyped,
};
use crate::engine::use_engine;
use crate::files::Brought;
use crate::gaps::RowPicker;
use examples::EXAMPLES;
use form::Role;
use indelscope::gaps::Sequence;
use indelscope::plot::alignment::AS_READ;
use indelscope::report::Settings;
use mends::Mends;
use recent::{RecentRuns, use_keeping};
use slot::{Editor, Slot};
use state::{Action, Aim, Reading, State};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// Gets two rows for the Gaps tab.
    pub on_send: Callback<[Sequence; 2]>,
}

#[component]
pub fn InferTab(Props { on_send }: &Props) -> Html {
    let state = use_reducer(State::default);
    let dispatch = use_callback(state.dispatcher(), |action, dispatcher| dispatcher.dispatch(action));
    use_engine(state.request.clone(), dispatch.reform(|(request, response)| Action::Answer(request, response)));
    let not_kept = use_keeping(&state, &dispatch);
    let on_follow_up = use_callback(dispatch.clone(), result::follow_up);
    let editor = use_state_eq(|| (Role::Alignment, Editor::Closed));
    let on_editor = use_callback(editor.setter(), |opened, editor| editor.set(opened));
    let slot = |role: Role| {
        let own = if editor.0 == role { editor.1 } else { Editor::Closed };
        html! {
            <Slot
                {role}
                file={state.form.file(role).cloned()}
                stand_in={stand_in(&state).filter(|_| role == Role::Tree)}
                editor={own}
                on_editor={on_editor.reform(move |opened| (role, opened))}
                on_files={loader(&dispatch, Some(role))}
                dispatch={&dispatch}
            />
        }
    };
    let shown_view = state.view().or(state.finished.as_ref().and_then(|finished| finished.view.as_ref()));
    html! {
        <DropZone on_files={loader(&dispatch, None)} tabs={&["infer", "explore"][..]}>
            <section class="card stack">
                <div>
                    <h2>{ "What are this gene's insertions and deletions like?" }</h2>
                    <p class="muted">{ explained("Bring an alignment, or bare sequences, and their tree. You learn how common and how long its \
                        indels are, where they happened, whether their lengths are Zipf, geometric or Poisson, and how sure all that is. \
                        A saved run or a report.json opens here too.") }</p>
                </div>
                <div class="columns">{ slot(Role::Alignment) }{ slot(Role::Tree) }</div>
                { examples(state.form.choices.example, &dispatch) }
                <div class="stack tight">
                    { reading(&state, &dispatch, &on_editor) }
                    if state.replaced.is_some() {
                        <div><button class="undo" onclick={dispatch.reform(|_| Action::Undo)}>{ "Bring back the text that was replaced" }</button></div>
                    }
                    { undoing(&state.form.choices.settings, &dispatch) }
                </div>
                { controls(&state, &dispatch) }
                if matches!(state.aim, None | Some(Aim::Fresh)) {
                    { result::status(&state, &dispatch) }
                }
            </section>
            <RecentRuns dispatch={&dispatch} />
            if let Some(view) = state.view().filter(|_| !state.is_of_form()) {
                <Viewer key={view.identity()} figure={&AS_READ} view={view.clone()} />
            }
            { for not_kept.as_deref().map(error) }
            if let Some(finished) = &state.finished {
                { result::view(&state, finished, &dispatch, &on_follow_up) }
            }
            if let Some(view) = shown_view {
                <RowPicker key={format!("picker {}", view.identity())} view={view.clone()} {on_send} />
            }
        </DropZone>
    }
}

fn loader(dispatch: &Callback<Action>, role: Option<Role>) -> Callback<Brought> {
    dispatch.reform(move |brought: Brought| brought.map_or_else(Action::Refuse, |files| Action::Load(files, role)))
}

/// What serves in place of a tree file.
fn stand_in(state: &State) -> Option<&'static str> {
    match &state.reading {
        Reading::Read(overview, _) if overview.built_tree => Some("Built from the alignment, by neighbour joining"),
        Reading::Read(overview, _) if overview.tree_length.is_some() && state.form.tree.is_none() => {
            Some("The one in the alignment's file")
        }
        _ => None,
    }
}

fn examples(chosen: Option<usize>, dispatch: &Callback<Action>) -> Html {
    html! {
        <div class="stack tight">
            <p class="muted">{ "Or try a simulated example:" }</p>
            <div class="examples">
                for (index, example) in EXAMPLES.iter().enumerate() {
                    <button
                        id={format!("example-{}", example.name)}
                        aria-pressed={(chosen == Some(index)).to_string()}
                        onclick={dispatch.reform(move |_| Action::Example(index))}
                    >
                        <strong>{ example.title }</strong><span class="muted">{ example.truth }</span>
                    </button>
                }
            </div>
        </div>
    }
}

fn offer(class: &'static str, label: &'static str, settings: Settings, dispatch: &Callback<Action>) -> Html {
    html! { <button {class} onclick={dispatch.reform(move |_| Action::Adjust(settings.clone()))}>{ label }</button> }
}

fn reading(state: &State, dispatch: &Callback<Action>, on_editor: &Callback<(Role, Editor)>) -> Html {
    let settings = &state.form.choices.settings;
    match &state.reading {
        Reading::Read(overview, _) => html! {
            <div class="stack tight overview">
                { facts(overview.facts()) }
                { cautions(&overview.warnings) }
                if overview.tree_length.is_none() {
                    <div class="row">
                        <p>{ "Now bring its tree. No tree?" }</p>
                        { offer("build-tree", "Build one from the alignment", Settings { build_tree: true, ..settings.clone() }, dispatch) }
                    </div>
                }
            </div>
        },
        Reading::Refused(error) => {
            html! { <Mends error={error.clone()} form={state.form.clone()} {dispatch} {on_editor} /> }
        }
        Reading::Unknown if state.request.is_some() && state.running.is_none() => {
            html! { <p class="muted" role="status">{ "Reading…" }</p> }
        }
        Reading::Unknown => Html::default(),
    }
}

/// To take back the rows that were left out, and those that were paired by hand.
fn undoing(settings: &Settings, dispatch: &Callback<Action>) -> Html {
    html! {
        if !settings.exclude.is_empty() || !settings.pairs.is_empty() {
            <div class="row">
                if !settings.exclude.is_empty() {
                    { offer("put-back", "Put them back", Settings { exclude: Vec::new(), ..settings.clone() }, dispatch) }
                }
                if !settings.pairs.is_empty() {
                    { offer("unpair", "Undo the pairing", Settings { pairs: Vec::new(), ..settings.clone() }, dispatch) }
                }
            </div>
        }
    }
}

/// The sequence by whose residues events are numbered.
fn reference(state: &State, on_change: &Callback<Settings>) -> Html {
    let Some(view) = state.view().filter(|view| view.tree.is_some()) else { return Html::default() };
    let settings = &state.form.choices.settings;
    // One that has since been left out is still shown, since the run will name it.
    let absent = settings.reference.iter().filter(|name| !view.alignment.names.contains(name));
    let rows = view.alignment.names.iter().chain(absent).map(|name| (Some(name.clone()), name.as_str()));
    let on_change = field(settings, on_change, |settings, name| settings.reference = name);
    choice("Reference", [(None, "none")].into_iter().chain(rows), &settings.reference, on_change)
}

fn controls(state: &State, dispatch: &Callback<Action>) -> Html {
    let settings = state.form.choices.settings.clone();
    let disabled = state.running.is_some();
    let on_change = dispatch.reform(Action::Configure);
    html! {
        <key={state.adoptions}>
            <div class="row controls-of-run">
                <button id="run" class="primary" disabled={!state.can_run()} onclick={unless_mistyped(&dispatch.reform(|()| Action::Run))}>{ "Run" }</button>
                <SettingsForm settings={settings.clone()} {disabled} on_change={&on_change}>{ reference(state, &on_change) }</SettingsForm>
            </div>
            <PriorsForm {settings} {disabled} {on_change} />
        </>
    }
}
