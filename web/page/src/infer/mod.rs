//! The Infer tab: one alignment and its tree, from files to report.

mod examples;
mod result;
mod slot;
mod state;

use crate::components::fields::{choice, field};
use crate::components::{DropZone, PriorsForm, ProgressView, SettingsForm, Viewer, cautions, error, facts};
use crate::engine::use_engine;
use crate::files::Brought;
use crate::gaps::RowPicker;
use examples::EXAMPLES;
use indelscope::gaps::Sequence;
use indelscope::plot::alignment::AS_READ;
use indelscope::report::Settings;
use indelscope::wording::list;
use slot::Slot;
use state::{Action, Aim, Role, State};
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
    let slot = |role: Role| {
        let on_paste = dispatch.reform(move |file| Action::Load(vec![file], Some(role)));
        let file = state.files.get(role);
        let on_remove = dispatch.reform(move |()| Action::Remove(role));
        let stand_in = state.overview.as_ref().filter(|overview| role == Role::Tree && overview.tree_length.is_some());
        let stand_in = stand_in.map(|overview| match overview.built_tree {
            true => "Built from the alignment, by neighbour joining",
            false => "The one in the alignment's file",
        });
        html! { <Slot {role} {file} {stand_in} on_files={loader(&dispatch, Some(role))} {on_paste} {on_remove} /> }
    };
    html! {
        <DropZone on_files={loader(&dispatch, None)}>
            <section class="card stack">
                <div>
                    <h2>{ "Which law do the insertions and deletions follow?" }</h2>
                    <p class="muted">{ "Bring an alignment, or bare sequences, and their tree. You learn whether indel lengths are Zipf, geometric or \
                        Poisson, how sure that is, and whether even the best of the three fits. A saved run or a report.json opens here too." }</p>
                </div>
                <div class="columns">{ slot(Role::Alignment) }{ slot(Role::Tree) }</div>
                { examples(state.example, &dispatch) }
                if let Some(overview) = &state.overview {
                    <div class="stack tight overview">{ facts(overview.facts()) }{ cautions(&overview.warnings) }{ offers(&state, &dispatch) }</div>
                } else if state.request.is_some() {
                    <p class="muted" role="status">{ "Reading…" }</p>
                }
                { for state.error.as_deref().map(error) }
                { go_on(&state, &dispatch) }
                { controls(&state, &dispatch) }
            </section>
            if let Some(finished) = &state.finished {
                { result::view(&state, finished, &dispatch) }
            } else if let Some(view) = &state.view {
                <Viewer key={view.identity()} figure={&AS_READ} view={view.clone()} />
            }
            if let Some(view) = state.shown_view() {
                <RowPicker key={format!("picker {}", view.identity())} view={view.clone()} {on_send} />
            }
        </DropZone>
    }
}

fn loader(dispatch: &Callback<Action>, role: Option<Role>) -> Callback<Brought> {
    dispatch.reform(move |brought: Brought| brought.map_or_else(Action::Refuse, |files| Action::Load(files, role)))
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

/// To build a tree where there is none, and to take back what was left out.
fn offers(state: &State, dispatch: &Callback<Action>) -> Html {
    let offer = |class: &'static str, label: &'static str, settings: Settings| {
        html! { <button {class} onclick={dispatch.reform(move |_| Action::Reread(settings.clone()))}>{ label }</button> }
    };
    html! {
        if state.overview.as_ref().is_some_and(|overview| overview.tree_length.is_none()) {
            <div class="row">
                <p>{ "Now bring its tree. No tree?" }</p>
                { offer("build-tree", "Build one from the alignment", Settings { build_tree: true, ..state.settings.clone() }) }
            </div>
        } else if !state.settings.exclude.is_empty() {
            <div>{ offer("put-back", "Put them back", Settings { exclude: Vec::new(), ..state.settings.clone() }) }</div>
        }
    }
}

/// Without the few rows that have no tip.
fn go_on(state: &State, dispatch: &Callback<Action>) -> Html {
    let exclude = [&state.settings.exclude[..], &state.dispensable].concat();
    let settings = Settings { exclude, ..state.settings.clone() };
    html! {
        if !state.dispensable.is_empty() {
            <div><button class="go-on" onclick={dispatch.reform(move |_| Action::Reread(settings.clone()))}>
                { format!("Go on without {}", list(&state.dispensable)) }
            </button></div>
        }
    }
}

/// The sequence by whose residues events are numbered.
fn reference(state: &State, on_change: &Callback<Settings>) -> Html {
    let Some(view) = state.shown_view().filter(|view| view.tree.is_some()) else { return Html::default() };
    let rows = view.alignment.names.iter().map(|name| (Some(name.clone()), name.as_str()));
    let on_change = field(&state.settings, on_change, |settings, name| settings.reference = name);
    choice("Reference", [(None, "none")].into_iter().chain(rows), &state.settings.reference, on_change)
}

fn controls(state: &State, dispatch: &Callback<Action>) -> Html {
    let settings = state.settings.clone();
    let disabled = state.running.is_some();
    let on_change = dispatch.reform(Action::Configure);
    let run = dispatch.reform({
        let settings = settings.clone();
        move |_| Action::Run(settings.clone(), Aim::Fresh)
    });
    html! {
        <>
            <div class="row">
                <button id="run" class="primary" disabled={!state.can_run()} onclick={run}>{ "Run" }</button>
                <SettingsForm settings={settings.clone()} {disabled} on_change={&on_change}>{ reference(state, &on_change) }</SettingsForm>
            </div>
            <PriorsForm {settings} {disabled} {on_change} />
            if let Some((running, Aim::Fresh)) = &state.running {
                <ProgressView running={running.clone()} on_cancel={dispatch.reform(|()| Action::Cancel)} />
            } else if state.cancelled {
                <p class="muted cancelled" role="status">{ "The run was cancelled." }</p>
            }
        </>
    }
}
