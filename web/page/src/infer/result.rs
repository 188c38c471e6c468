//! A finished run, with what can be done about it.

use super::state::{Action, Aim, Finished, State};
use crate::components::{ProgressView, ReportView, error};
use crate::files::download;
use indelscope::report::Settings;
use indelscope::run::{Check, FILE_NAME, Run, Standing};
use indelscope::wording::list;
use yew::prelude::*;

pub fn view(state: &State, finished: &Finished, dispatch: &Callback<Action>) -> Html {
    let Finished { report, view, earlier, note, .. } = finished.clone();
    let can_follow_up = state.running.is_none() && state.files.alignment.is_some();
    let on_follow_up = can_follow_up.then(|| dispatch.reform(|settings| Action::Run(settings, Aim::FollowUp)));
    html! {
        <ReportView {report} {view} {earlier} {note} {on_follow_up}>
            if let Some((running, _)) = &state.running {
                <ProgressView running={running.clone()} on_cancel={dispatch.reform(|()| Action::Cancel)} />
            } else if state.files.alignment.is_some() {
                { actions(state, finished, dispatch) }
            }
            { for finished.check.as_ref().map(checked) }
            { for state.error.as_deref().map(error) }
        </ReportView>
    }
}

fn checked(check: &Check) -> Html {
    match check.standing() {
        Standing::Confirmed => html! { <p class="checked" role="status">{ check.to_string() }</p> },
        Standing::Undecided => html! { <p class="caution undecided" role="status">{ check.to_string() }</p> },
        Standing::Contradicted => error(&check.to_string()),
    }
}

fn actions(state: &State, Finished { report, view, saved, .. }: &Finished, dispatch: &Callback<Action>) -> Html {
    let rerun = |class: &'static str, label: String, aim: Aim, settings: Option<Settings>| -> Html {
        let button = |settings: Settings| {
            html! { <button {class} onclick={dispatch.reform(move |_| Action::Run(settings.clone(), aim))}>{ &label }</button> }
        };
        settings.map(button).unwrap_or_default()
    };
    let suspects = match report.suspects.len() {
        ..=2 => list(report.suspects.iter().map(|suspect| &suspect.taxon)),
        count => format!("these {count}"),
    };
    let save = {
        let state = state.clone();
        let report = report.clone();
        let view = view.clone();
        let saved = saved.clone();
        move |_| {
            if let Some(saved) = &saved {
                download(FILE_NAME, &saved.file.bytes);
            } else if let Some(inputs) = state.inputs() {
                let run = Run { inputs, report: (*report).clone(), view: view.as_deref().cloned() };
                download(FILE_NAME, &run.save());
            }
        }
    };
    html! {
        <div class="row">
            { rerun("primary without", format!("Run again without {suspects}"), Aim::FollowUp, report.without(&report.suspects)) }
            { rerun("wider", "Run again with wider priors".into(), Aim::FollowUp, report.with_wider_priors()) }
            { rerun("check", "Check by running it again".into(), Aim::Check, saved.is_some().then(|| report.settings.clone())) }
            <button class="save-run" onclick={save}>{ "Save this run" }</button>
        </div>
    }
}
