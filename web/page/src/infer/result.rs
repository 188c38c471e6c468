//! A finished run, with what can be done about it.

use super::state::{Action, Aim, Finished, State};
use crate::components::{ProgressView, ReportView, error};
use crate::files::download;
use indelscope::report::Settings;
use indelscope::run::{FILE_NAME, Run};
use indelscope::wording::list;
use yew::prelude::*;

pub fn view(state: &State, finished: &Finished, dispatch: &Callback<Action>) -> Html {
    let Finished { report, view, earlier, note, .. } = finished.clone();
    let can_follow_up = state.running.is_none() && state.files[0].is_some();
    let on_follow_up = can_follow_up.then(|| dispatch.reform(|settings| Action::Run(settings, Aim::FollowUp)));
    html! {
        <ReportView {report} {view} {earlier} {note} {on_follow_up}>
            if let Some((running, _)) = &state.running {
                <ProgressView running={running.clone()} on_cancel={dispatch.reform(|()| Action::Cancel)} />
            } else if state.files[0].is_some() {
                { actions(state, finished, dispatch) }
            }
            if let Some(Ok(message)) = &finished.check {
                <p class="checked" role="status">{ message }</p>
            }
            { for finished.check.iter().filter_map(|check| check.as_ref().err()).chain(&state.error).map(|message| error(message)) }
        </ReportView>
    }
}

fn actions(state: &State, Finished { report, view, opened, .. }: &Finished, dispatch: &Callback<Action>) -> Html {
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
        move |_| {
            let run = |inputs| Run { inputs, report: (*report).clone(), view: view.as_deref().cloned() };
            state.inputs().into_iter().for_each(|inputs| download(FILE_NAME, &run(inputs).save()));
        }
    };
    html! {
        <div class="row">
            { rerun("primary without", format!("Run again without {suspects}"), Aim::FollowUp, report.without(&report.suspects)) }
            { rerun("wider", "Run again with wider priors".into(), Aim::FollowUp, report.with_wider_priors()) }
            { rerun("check", "Check by running it again".into(), Aim::Check, opened.then(|| report.settings.clone())) }
            <button class="save-run" onclick={save}>{ "Save this run" }</button>
        </div>
    }
}
