//! The Study tab: many data sets, run one after another.

mod results;
mod state;
mod store;
mod table;

use crate::components::{DropZone, FilePicker, PriorsForm, ProgressView, ReportView, SettingsForm, error};
use crate::engine::use_engine;
use indelscope::study::Unpaired;
use indelscope::wording::count;
use results::StudyResults;
use state::{Action, State};
use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;
use table::StudyTable;
use yew::platform::spawn_local;
use yew::prelude::*;

#[component]
pub fn StudyTab() -> Html {
    let state = use_reducer(State::default);
    let dispatch = use_callback(state.dispatcher(), |action, dispatcher| dispatcher.dispatch(action));
    use_engine(state.request.clone(), dispatch.reform(|(request, response)| Action::Answer(request, response)));
    let forget = use_storage(&state, &dispatch);
    // These two keep their identity, so that progress does not redraw the table and the figures.
    let on_open = use_callback(dispatch.clone(), |name, dispatch| dispatch.emit(Action::Open(name)));
    let on_toggle = use_callback(dispatch.clone(), |filter, dispatch| dispatch.emit(Action::Toggle(filter)));
    let on_files = dispatch.reform(|files: Result<_, _>| files.map_or_else(Action::Refuse, Action::Load));
    let finished = state.items.iter().filter(|item| item.outcome.is_some()).count();
    let opened = state.items.iter().find(|item| state.opened.as_ref() == Some(&item.name));
    html! {
        <DropZone on_files={&on_files}>
            <section class="card stack">
                <div>
                    <h2>{ "What holds across many data sets?" }</h2>
                    <p class="muted">{ "One gene seldom settles the length law, but many can. Each alignment is paired with the \
                        tree in its folder, or with the tree of the same name." }</p>
                </div>
                <div class="slot stack tight">
                    <p class="muted">{ "Drop a zip archive, a folder or many files here. Saved reports count too." }</p>
                    <div class="row">
                        <FilePicker id="study-files" label="Choose a zip or files…" on_files={&on_files} />
                        <FilePicker id="study-folder" label="Choose a folder…" folder=true on_files={&on_files} />
                        <button id="example-study" onclick={dispatch.reform(|_| Action::Example)}>{ "Run a simulated example" }</button>
                    </div>
                </div>
                { for state.error.as_deref().map(error) }
                <div class="row">
                    <button id="run-study" class="primary" disabled={!state.can_run()} onclick={dispatch.reform(|_| Action::Run)}>{ "Run" }</button>
                    <SettingsForm settings={state.settings.clone()} disabled={state.running.is_some()} on_change={dispatch.reform(Action::Configure)} />
                </div>
                <PriorsForm settings={state.settings.clone()} disabled={state.running.is_some()} on_change={dispatch.reform(Action::Configure)} />
                if let Some((running, _)) = &state.running {
                    <ProgressView running={running.clone()} on_cancel={dispatch.reform(|()| Action::Cancel)} />
                }
            </section>
            if !state.items.is_empty() {
                <section class="card stack tight">
                    <div class="row">
                        <h2 class="tally">{ format!("{} of {} data sets finished", count(finished), count(state.items.len())) }</h2>
                        <button class="push forget" onclick={forget}>{ "Forget all results" }</button>
                    </div>
                    <p class="muted">{ "Results stay in this browser until you forget them. Choose a name to open its full result." }</p>
                    { unpaired(&state.unpaired) }
                    <StudyTable items={state.items.clone()} opened={state.opened.clone()} {on_open} />
                </section>
            }
            if let Some((item, report)) = opened.and_then(|item| Some((item, item.report()?))) {
                <div class="row">
                    <h2>{ &item.name }</h2>
                    <button class="push" onclick={dispatch.reform({ let name = item.name.clone(); move |_| Action::Open(name.clone()) })}>{ "Back to the summary" }</button>
                </div>
                <ReportView report={report.clone()} />
            } else if state.items.iter().any(|item| item.report().is_some()) {
                <StudyResults items={state.items.clone()} filters={state.filters.clone()} {on_toggle} />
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
                let texts = store::read_all().await.unwrap_or_default();
                stored.borrow_mut().extend(texts.iter().map(|(key, _)| key.clone()));
                dispatch.emit(Action::Restore(texts));
            });
        }
    });
    use_effect_with(state.items.clone(), {
        let state = state.clone();
        let dispatch = dispatch.clone();
        let stored = stored.clone();
        move |items| {
            if items.iter().any(|item| item.outcome.is_some()) {
                let new = state.known.iter().filter(|(key, _)| !stored.borrow().contains(*key));
                let list = (store::LIST.to_owned(), serde_json::json!(state.list()).to_string());
                write(
                    new.map(|(key, report)| (key.clone(), report.to_json())).chain([list]).collect(),
                    false,
                    stored.clone(),
                    dispatch,
                );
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
fn write(texts: Vec<(String, String)>, forget: bool, stored: Rc<RefCell<HashSet<String>>>, dispatch: Callback<Action>) {
    spawn_local(async move {
        let keys: Vec<String> = texts.iter().map(|(key, _)| key.clone()).collect();
        match store::write(texts, forget).await {
            Ok(()) => stored.borrow_mut().extend(keys),
            Err(cause) => dispatch.emit(Action::Refuse(format!(
                "This browser's storage could not be updated ({cause}). Download your results before you leave."
            ))),
        }
    });
}
