//! The Study tab: many data sets, run one after another.

mod keeping;
mod opened;
mod results;
mod state;
mod store;
mod table;

use crate::address;
use crate::components::fields::{field, names};
use crate::components::{DropZone, FilePicker, PriorsForm, ProgressView, SettingsForm, Shared};
use crate::components::{cautions, error, explained, unless_mistyped};
use crate::engine::use_engine;
use crate::storage::local_time;
use indelscope::study::Unpaired;
use indelscope::wording::{count, counted, list};
use keeping::{Keeping, use_storage};
use opened::Opened;
use results::{Answer, Details};
use state::{Action, State};
use store::Held;
use table::StudyTable;
use yew::prelude::*;

/// In the address, before the name of the data set that is open.
const OPEN: &str = "open=";

#[derive(PartialEq, Properties)]
pub struct Props {
    /// Of the address, while it names this tab.
    pub query: Option<Shared<String>>,
}

#[component]
pub fn StudyTab(Props { query }: &Props) -> Html {
    let state = use_reducer(State::default);
    let dispatch = use_callback(state.dispatcher(), |action, dispatcher| dispatcher.dispatch(action));
    use_engine(state.request.clone(), dispatch.reform(|(request, response)| Action::Answer(request, response)));
    let Keeping { forget, notice } = use_storage(&state, &dispatch);
    // These keep their identity, so that progress does not redraw the table and the figures.
    let on_open = use_callback((), |name: String, ()| {
        address::go_to(&format!("study?{OPEN}{}", js_sys::encode_uri_component(&name)))
    });
    let on_toggle = use_callback(dispatch.clone(), |filter, dispatch| dispatch.emit(Action::Toggle(filter)));
    let on_group =
        use_callback(dispatch.clone(), |(names, group), dispatch| dispatch.emit(Action::Group(names, group)));
    let on_groups = dispatch.reform(|files: Result<_, _>| files.map_or_else(Action::Refuse, Action::ReadGroups));
    let on_settings = dispatch.reform(Action::Configure);
    let on_files = dispatch.reform(|files: Result<_, _>| files.map_or_else(Action::Refuse, Action::Load));
    let study = &state.shown.study;
    let entries = study.entries();
    let warnings = use_memo(study.clone(), |study| study.warnings());
    let opened = use_memo((query.clone(), state.shown.time), |(query, _)| {
        let name = js_sys::decode_uri_component(query.as_ref()?.strip_prefix(OPEN)?).ok()?.as_string()?;
        entries.iter().find(|entry| entry.name == name && entry.finished().is_some()).cloned().map(Shared::new)
    });
    let table = use_node_ref();
    let was_open = use_mut_ref(|| false);
    use_effect_with((opened.is_some(), table.clone()), move |(is_open, table)| {
        if was_open.replace(*is_open) && !is_open {
            table.cast::<web_sys::Element>().iter().for_each(web_sys::Element::scroll_into_view);
        }
    });
    let outdated = study.settings.as_ref().filter(|_| state.is_outdated()).map(|settings| settings.text());
    html! {
        <DropZone on_files={&on_files} tabs={&["study"][..]}>
            <section class="card stack">
                <div>
                    <h2>{ "What holds across many data sets?" }</h2>
                    <p class="muted">{ explained("One gene seldom settles the length law or the deletion bias, but many can. Each \
                        alignment is paired with the tree in its folder, or with the tree of the same name. To compare \
                        groups of genes, give each group a folder.") }</p>
                </div>
                <div class="slot stack tight">
                    <p class="muted">{ "Drop a zip archive, a folder or many files here. Saved runs and reports count too, and a study's own download opens again." }</p>
                    <div class="row">
                        <FilePicker id="study-files" label="Choose an archive or files…" on_files={&on_files} />
                        <FilePicker id="study-folder" label="Choose a folder…" folder=true on_files={&on_files} />
                        <button id="example-study" onclick={dispatch.reform(|_| Action::Example)}>{ "Run a simulated example" }</button>
                    </div>
                </div>
                { for state.error.as_deref().map(error) }
                if study.treeless() > 0 && state.running.is_none() {
                    <div class="row">
                        <p>{ format!("No tree was found for {}.", counted(study.treeless(), "alignment")) }</p>
                        <button class="build-trees" onclick={unless_mistyped(&dispatch.reform(|()| Action::BuildTrees))}>{ "Build trees and run" }</button>
                    </div>
                    if entries.is_empty() {
                        { unpaired(&study.unpaired) }
                    }
                }
                <div class="row controls-of-run">
                    <button id="run-study" class="primary" disabled={!state.can_run()} onclick={unless_mistyped(&dispatch.reform(|()| Action::Run))}>{ "Run" }</button>
                    <SettingsForm settings={state.settings.clone()} disabled={state.running.is_some()} on_change={&on_settings}>
                        { names("Leave out", &state.settings.exclude, field(&state.settings, &on_settings, |settings, names| settings.exclude = names)) }
                    </SettingsForm>
                </div>
                if state.needs_files() {
                    <p class="muted needs-files">{ "Only the results are kept. To run this study on, or with other settings, bring its files again." }</p>
                }
                <PriorsForm settings={state.settings.clone()} disabled={state.running.is_some()} on_change={&on_settings} />
                if let Some(running) = &state.running {
                    <ProgressView running={running.clone()} on_cancel={dispatch.reform(|()| Action::Cancel)} />
                }
            </section>
            { shelf(&state, &dispatch, &forget) }
            { notice }
            if let Some(entry) = &*opened {
                <Opened key={entry.identity()} entry={entry.clone()} />
            }
            // Hidden, not removed, so that the table keeps its order and its page.
            <div class="stack" hidden={opened.is_some()}>
                if let Some(summary) = &state.summary {
                    <Answer summary={summary.clone()} {on_toggle} {outdated} />
                }
                if !entries.is_empty() {
                    <section ref={table} class="card stack tight">
                        <div class="row">
                            <h2 class="tally">{ study.tally() }</h2>
                            <span class="push"><FilePicker id="study-groups" label="Groups from a table…" on_files={on_groups} /></span>
                            <button class="forget" onclick={&forget}>{ "Forget all results" }</button>
                        </div>
                        <p class="muted">{ "Results are kept on this device until you forget them. Choose a name to open its full result." }</p>
                        { cautions(&warnings) }
                        { unpaired(&study.unpaired) }
                        <StudyTable study={study.clone()} summary={state.summary.clone()} {on_open} {on_group} />
                    </section>
                }
                if let Some(summary) = &state.summary {
                    <Details study={study.clone()} summary={summary.clone()} />
                }
            </div>
        </DropZone>
    }
}

fn shelf(state: &State, dispatch: &Callback<Action>, forget: &Callback<MouseEvent>) -> Html {
    let is_empty = state.shown.study.entries().is_empty();
    let row = |&Held { time, ref study, .. }: &Held| {
        let names = study.entries().iter().take(2).map(|entry| entry.name.as_str());
        let names = list(names.chain((study.entries().len() > 2).then_some("others")));
        let when = (time > 0.0).then(|| local_time(time));
        let about: Vec<String> =
            when.into_iter().chain(study.settings.as_ref().map(|settings| settings.text())).collect();
        html! {
            <li class="row" key={time.to_string()}>
                <p class="what"><strong>{ names }</strong>{ format!(": {}. ", study.tally()) }<span class="muted">{ about.join("; ") }</span></p>
                <button class="link show-study" onclick={dispatch.reform(move |_| Action::Show(time))}>{ "Show" }</button>
                if !is_empty && state.running.is_none() {
                    <button class="link join-study" onclick={dispatch.reform(move |_| Action::Join(time))}>{ "Add to this study" }</button>
                }
            </li>
        }
    };
    html! {
        if !state.shelf.is_empty() {
            <details class="card recent shelf" open={state.shelf.len() <= 3}>
                <summary>{ format!("Earlier studies, kept on this device ({})", state.shelf.len()) }</summary>
                <ul>{ for state.shelf.iter().map(row) }</ul>
                if is_empty {
                    <button onclick={forget}>{ "Forget all results" }</button>
                }
            </details>
        }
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
