//! The Study tab: many data sets, run one after another.

mod results;
mod state;
mod store;
mod table;

use crate::components::fields::{field, names};
use crate::components::{
    DropZone, FilePicker, PriorsForm, ProgressView, ReportView, SettingsForm, Shared, cautions, error,
};
use crate::engine::use_engine;
use indelscope::study::Unpaired;
use indelscope::wording::{count, counted};
use results::{Answer, Details};
use state::{Action, State};
use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;
use store::Record;
use table::StudyTable;
use yew::platform::spawn_local;
use yew::prelude::*;

#[component]
pub fn StudyTab() -> Html {
    let state = use_reducer(State::default);
    let dispatch = use_callback(state.dispatcher(), |action, dispatcher| dispatcher.dispatch(action));
    use_engine(state.request.clone(), dispatch.reform(|(request, response)| Action::Answer(request, response)));
    let forget = use_storage(&state, &dispatch);
    // These keep their identity, so that progress does not redraw the table and the figures.
    let on_open = use_callback(dispatch.clone(), |name, dispatch| dispatch.emit(Action::Open(name)));
    let on_toggle = use_callback(dispatch.clone(), |filter, dispatch| dispatch.emit(Action::Toggle(filter)));
    let on_group =
        use_callback(dispatch.clone(), |(names, group), dispatch| dispatch.emit(Action::Group(names, group)));
    let on_groups = dispatch.reform(|files: Result<_, _>| files.map_or_else(Action::Refuse, Action::ReadGroups));
    let on_settings = dispatch.reform(Action::Configure);
    let on_files = dispatch.reform(|files: Result<_, _>| files.map_or_else(Action::Refuse, Action::Load));
    let entries = state.study.entries();
    let finished = entries.iter().filter(|entry| entry.outcome.is_some()).count();
    let opened = entries.iter().find(|entry| state.opened.as_ref() == Some(&entry.name));
    let warnings = use_memo(state.study.clone(), |study| study.warnings());
    html! {
        <DropZone on_files={&on_files}>
            <section class="card stack">
                <div>
                    <h2>{ "What holds across many data sets?" }</h2>
                    <p class="muted">{ "One gene seldom settles the length law or the deletion bias, but many can. Each \
                        alignment is paired with the tree in its folder, or with the tree of the same name. To compare \
                        groups of genes, give each group a folder." }</p>
                </div>
                <div class="slot stack tight">
                    <p class="muted">{ "Drop a zip archive, a folder or many files here. Saved reports count too." }</p>
                    <div class="row">
                        <FilePicker id="study-files" label="Choose an archive or files…" on_files={&on_files} />
                        <FilePicker id="study-folder" label="Choose a folder…" folder=true on_files={&on_files} />
                        <button id="example-study" onclick={dispatch.reform(|_| Action::Example)}>{ "Run a simulated example" }</button>
                    </div>
                </div>
                { for state.error.as_deref().map(error) }
                if state.study.treeless() > 0 && state.running.is_none() {
                    <div class="row">
                        <p>{ format!("No tree was found for {}.", counted(state.study.treeless(), "alignment")) }</p>
                        <button class="build-trees" onclick={dispatch.reform(|_| Action::BuildTrees)}>{ "Build trees and run" }</button>
                    </div>
                    if entries.is_empty() {
                        { unpaired(&state.study.unpaired) }
                    }
                }
                <div class="row">
                    <button id="run-study" class="primary" disabled={!state.can_run()} onclick={dispatch.reform(|_| Action::Run)}>{ "Run" }</button>
                    <SettingsForm settings={state.settings.clone()} disabled={state.running.is_some()} on_change={&on_settings}>
                        { names("Leave out", &state.settings.exclude, field(&state.settings, &on_settings, |settings, names| settings.exclude = names)) }
                    </SettingsForm>
                </div>
                <PriorsForm settings={state.settings.clone()} disabled={state.running.is_some()} on_change={&on_settings} />
                if let Some(running) = &state.running {
                    <ProgressView running={running.clone()} on_cancel={dispatch.reform(|()| Action::Cancel)} />
                }
            </section>
            if let Some(summary) = &state.summary {
                <Answer summary={summary.clone()} {on_toggle} />
            }
            if !entries.is_empty() {
                <section class="card stack tight">
                    <div class="row">
                        <h2 class="tally">{ format!("{} of {} data sets finished", count(finished), count(entries.len())) }</h2>
                        <span class="push"><FilePicker id="study-groups" label="Groups from a table…" on_files={on_groups} /></span>
                        <button class="forget" onclick={forget}>{ "Forget all results" }</button>
                    </div>
                    <p class="muted">{ "Results stay in this browser until you forget them. Choose a name to open its full result." }</p>
                    { cautions(&warnings) }
                    { unpaired(&state.study.unpaired) }
                    <StudyTable study={state.study.clone()} summary={state.summary.clone()} opened={state.opened.clone()} {on_open} {on_group} />
                </section>
            }
            if let Some(entry) = opened && let Some(report) = entry.finished().and_then(|finished| finished.report()) {
                <div class="row">
                    <h2>{ &entry.name }</h2>
                    <button class="push" onclick={dispatch.reform({ let name = entry.name.clone(); move |_| Action::Open(name.clone()) })}>{ "Back to the summary" }</button>
                </div>
                <ReportView report={Shared(report.clone())} />
            } else if let Some(summary) = &state.summary {
                <Details study={state.study.clone()} summary={summary.clone()} />
            }
        </DropZone>
    }
}

fn unpaired(files: &[Unpaired]) -> Html {
    html! {
        if !files.is_empty() {
            <details class="caution unpaired" open={files.len() <= 5}>
                <summary>{ format!("Files that were not used: {}", count(files.len())) }</summary>
                <ul>{ for files.iter().map(|left| html! { <li>{ format!("{}: {}.", left.file, left.reason) }</li> }) }</ul>
            </details>
        }
    }
}

/// Restores the store once, then adds to it whatever finishes. Returns the handler that forgets it all.
#[hook]
fn use_storage(state: &State, dispatch: &Callback<Action>) -> Callback<MouseEvent> {
    let stored = use_mut_ref(HashSet::<String>::new);
    use_effect_with(dispatch.clone(), {
        let stored = stored.clone();
        move |dispatch| {
            let dispatch = dispatch.clone();
            // If the store cannot be read, the first write says so.
            spawn_local(async move {
                let records = store::read_all().await.unwrap_or_default();
                stored.borrow_mut().extend(records.iter().map(|record| record.key.clone()));
                dispatch.emit(Action::Restore(records));
            });
        }
    });
    use_effect_with(state.study.clone(), {
        let state = state.clone();
        let dispatch = dispatch.clone();
        let stored = stored.clone();
        move |study| {
            if study.entries().iter().any(|entry| entry.outcome.is_some()) {
                let new = state.known.iter().filter(|(key, _)| !stored.borrow().contains(*key));
                let mut records: Vec<Record> = new
                    .filter_map(|(key, finished)| Some(Record { key: key.clone(), text: finished.report()?.to_json() }))
                    .collect();
                records.push(Record { key: store::LIST.to_owned(), text: serde_json::json!(state.list()).to_string() });
                write(records, false, stored, dispatch);
            }
        }
    });
    let dispatch = dispatch.clone();
    Callback::from(move |_| {
        let question = "Forget every result that this browser keeps? This cannot be undone.";
        if web_sys::window().is_some_and(|window| window.confirm_with_message(question) == Ok(true)) {
            stored.borrow_mut().clear();
            dispatch.emit(Action::Forget);
            write(Vec::new(), true, stored.clone(), dispatch.clone());
        }
    })
}

/// Keys count as `stored` only once they are, so that a write that fails is tried again with the next.
fn write(records: Vec<Record>, forget: bool, stored: Rc<RefCell<HashSet<String>>>, dispatch: Callback<Action>) {
    spawn_local(async move {
        let keys: Vec<String> = records.iter().map(|record| record.key.clone()).collect();
        match store::write(records, forget).await {
            Ok(()) => stored.borrow_mut().extend(keys),
            Err(cause) => dispatch.emit(Action::Refuse(format!(
                "This browser's storage could not be updated ({cause}). Download your results before you leave."
            ))),
        }
    });
}
