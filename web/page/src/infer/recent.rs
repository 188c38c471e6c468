//! The list of recent runs, from which any can be opened, saved or forgotten, and any two compared.

use super::kept::{self, Line, MOST_RUNS, RUNS, Session};
use super::state::{Action, Finished, State};
use crate::components::{Shared, TableCard, error};
use crate::files::download;
use crate::session::use_leave_warning;
use crate::storage::{Changed, Stored, confirm, local_time, use_changes};
use indelscope::export::REPORT;
use indelscope::formats::table::Table;
use indelscope::run::FILE_NAME;
use yew::platform::spawn_local;
use yew::prelude::*;

/// Restores the tab after a reload, and from then on keeps what it shows. Returns why the result is not kept, if so.
#[hook]
pub fn use_keeping(state: &State, dispatch: &Callback<Action>) -> Option<String> {
    let is_restored = use_state_eq(|| false);
    let failure = use_state_eq(|| None);
    use_effect_with((dispatch.clone(), is_restored.setter()), |(dispatch, is_restored)| {
        let dispatch = dispatch.clone();
        let is_restored = is_restored.clone();
        spawn_local(async move {
            if let Some(session) = Session::read() {
                let saved = if let Some(key) = &session.shown { kept::fetch(key).await.ok() } else { None };
                dispatch.emit(Action::Restore(saved.map(Box::new), session.into_form().map(Box::new)));
            }
            is_restored.set(true);
        });
    });
    let report = state.finished.as_ref().map(|finished| finished.report.clone());
    use_effect_with((*is_restored, state.form.clone(), report.clone()), |(is_restored, form, report)| {
        if *is_restored {
            Session::new(form, report.as_deref()).write();
        }
    });
    use_leave_warning(state.running.is_some() || (!Session::has_room_for(&state.form) && !state.is_of_form()));
    let on_change = use_callback((report.clone(), failure.setter()), |changed: Changed, (report, failure)| {
        let Some(key) = report.as_deref().filter(|_| !changed.is_own).map(kept::key) else { return };
        let failure = failure.clone();
        spawn_local(async move {
            if kept::list().await.is_ok_and(|lines| lines.iter().all(|line| line.key != key)) {
                failure.set(Some("Another tab has forgotten this run. Save it before you leave.".into()));
            }
        });
    });
    use_changes(RUNS, on_change);
    use_effect_with(report, {
        let finished: Option<Finished> = state.finished.clone().filter(|finished| !finished.is_kept);
        let failure = failure.setter();
        move |_| {
            spawn_local(async move {
                let outcome = if let Some(finished) = &finished { kept::keep(finished).await } else { Ok(()) };
                failure.set(outcome.err().map(|cause| {
                    format!("This run could not be kept in the browser's storage ({cause}). Save it before you leave.")
                }));
            });
        }
    });
    (*failure).clone()
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub dispatch: Callback<Action>,
}

async fn compared([a, b]: [Line; 2]) -> Stored<Table> {
    let [earlier, later] = if a.time <= b.time { [a, b] } else { [b, a] };
    let mut table = kept::fetch(&later.key).await?.report.beside(&kept::fetch(&earlier.key).await?.report);
    table.header[2] = "later_run";
    Ok(table)
}

#[component]
pub fn RecentRuns(Props { dispatch }: &Props) -> Html {
    let lines = use_state_eq(Vec::<Line>::new);
    let ticked = use_state_eq(Vec::<String>::new);
    let comparison = use_state(|| None::<Shared<Table>>);
    let failure = use_state_eq(|| None::<String>);
    let refresh = use_callback(lines.setter(), |(), lines| {
        let lines = lines.clone();
        spawn_local(async move { lines.set(kept::list().await.unwrap_or_default()) });
    });
    let on_change = use_callback(refresh.clone(), |_, refresh| refresh.emit(()));
    use_changes(RUNS, on_change);
    use_effect_with(refresh, |refresh| refresh.emit(()));
    let report = Callback::from({
        let failure = failure.setter();
        move |outcome: Stored<()>| {
            failure.set(outcome.err().map(|cause| format!("That could not be done, since {cause}.")))
        }
    });
    let chosen: Vec<Line> = lines.iter().filter(|line| ticked.contains(&line.key)).cloned().collect();
    use_effect_with(chosen.clone(), {
        let comparison = comparison.setter();
        let report = report.clone();
        move |chosen| match <[Line; 2]>::try_from(chosen.clone()) {
            Ok(pair) => spawn_local(async move {
                report.emit(compared(pair).await.map(|table| comparison.set(Some(Shared::new(table)))))
            }),
            Err(_) => comparison.set(None),
        }
    });
    let forget = Callback::from({
        let report = report.clone();
        move |key: Option<String>| {
            let report = report.clone();
            if key.is_some() || confirm("Forget every run that this device keeps? This cannot be undone.") {
                spawn_local(async move { report.emit(kept::forget(key.as_deref()).await) });
            }
        }
    });
    let row = |line: &Line| {
        let key = line.key.clone();
        let with_run = |act: fn(indelscope::run::Saved, &Callback<Action>)| {
            let shared = (key.clone(), report.clone(), dispatch.clone());
            move |_| {
                let (key, report, dispatch) = shared.clone();
                spawn_local(async move { report.emit(kept::fetch(&key).await.map(|saved| act(saved, &dispatch))) });
            }
        };
        let open = with_run(|saved, dispatch| dispatch.emit(Action::Open(Box::new(saved))));
        let save =
            with_run(|saved, _| download(if saved.inputs.is_some() { FILE_NAME } else { REPORT }, &saved.file.bytes));
        let is_ticked = ticked.contains(&key);
        // Ticking a third lets go of the first.
        let mut after: Vec<String> = ticked.iter().rfind(|&other| *other != key).into_iter().cloned().collect();
        after.extend((!is_ticked).then(|| key.clone()));
        let tick = {
            let ticked = ticked.setter();
            move |_| ticked.set(after.clone())
        };
        html! {
            <li class="row" key={line.key.clone()}>
                <label class="what">
                    <input type="checkbox" checked={is_ticked} onchange={tick} />
                    <span><strong>{ &line.name }</strong>{ format!(": {}. ", line.verdict) }
                    <span class="muted">{ format!("{}; {}", local_time(line.time), line.settings) }</span></span>
                </label>
                <button class="link open-run" onclick={open}>{ "Open" }</button>
                <button class="link save-kept" onclick={save}>{ "Save" }</button>
                <button class="link forget-run" onclick={forget.reform(move |_| Some(key.clone()))}>{ "Forget" }</button>
            </li>
        }
    };
    html! {
        if !lines.is_empty() {
            <details class="card recent">
                <summary>{ format!("Recent runs, kept on this device ({})", lines.len()) }</summary>
                <div class="stack tight">
                    <p class="muted">{ format!("This browser keeps the last {MOST_RUNS}, with their files and settings, until you forget \
                        them. Tick two to compare them.") }</p>
                    <ul>{ for lines.iter().map(row) }</ul>
                    <div><button class="forget-runs" onclick={forget.reform(|_| None)}>{ "Forget them all" }</button></div>
                    { for failure.as_deref().map(error) }
                    if let Some(table) = comparison.as_ref() {
                        <TableCard name="compared" title="The two runs" caption="Medians, with 95% intervals." table={table.clone()} />
                    }
                </div>
            </details>
        }
    }
}
