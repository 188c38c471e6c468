//! A finished run, with what can be done about it.

use super::state::{Action, Aim, Finished, State};
use crate::components::{self, ProgressView, ReportView, cancelled, error, lead_to_mistyped};
use crate::files::download;
use indelscope::report::FollowUp;
use indelscope::run::{Check, FILE_NAME, Standing};
use indelscope::wording::list;
use yew::prelude::*;

/// `on_follow_up` keeps its identity, so that typing in the form does not redraw the figures.
pub fn view(
    state: &State,
    finished: &Finished,
    dispatch: &Callback<Action>,
    on_follow_up: &Callback<FollowUp>,
) -> Html {
    let Finished { report, view, inputs, earlier, note, .. } = finished.clone();
    let on_follow_up = (state.running.is_none() && state.is_of_form()).then(|| on_follow_up.clone());
    let notice = outdated(state, finished, dispatch);
    html! {
        <ReportView {report} {view} {inputs} {earlier} {note} on_follow_up={on_follow_up.clone()} {notice}>
            if state.running.is_none() && finished.inputs.is_some() {
                { actions(finished, dispatch, on_follow_up.as_ref()) }
            }
            if matches!(state.aim, Some(Aim::FollowUp | Aim::Check)) {
                { status(state, dispatch) }
            }
            { for finished.check.as_ref().map(checked) }
        </ReportView>
    }
}

/// A follow-up runs with the form's settings, and so waits for any that is mistyped.
pub fn follow_up(change: FollowUp, dispatch: &Callback<Action>) {
    if !lead_to_mistyped("infer") {
        dispatch.emit(Action::FollowUp(change));
    }
}

/// The run's progress, or why it gave nothing.
pub fn status(state: &State, dispatch: &Callback<Action>) -> Html {
    html! {
        <>
            if let Some(running) = &state.running {
                <ProgressView running={running.clone()} on_cancel={dispatch.reform(|()| Action::Cancel)} />
            } else if state.cancelled {
                { cancelled() }
            }
            { for state.error.as_deref().map(error) }
        </>
    }
}

fn outdated(state: &State, finished: &Finished, dispatch: &Callback<Action>) -> Html {
    let what = match state.is_of_form() {
        true if state.form.choices.settings == finished.report.settings => return Html::default(),
        true => "The settings above have changed since this result.",
        false if state.form.alignment.is_none() && finished.inputs.is_none() => return Html::default(),
        false => "This result is not of the files above.",
    };
    components::outdated(html! {
        <>
            { what }{ " " }
            if finished.inputs.is_some() && state.running.is_none() {
                <button class="link bring-back" onclick={dispatch.reform(|_| Action::BringBack)}>{ "Bring back its own" }</button>
            }
        </>
    })
}

fn checked(check: &Check) -> Html {
    match check.standing() {
        Standing::Confirmed => html! { <p class="checked" role="status">{ check.to_string() }</p> },
        Standing::Undecided => html! { <p class="caution undecided" role="status">{ check.to_string() }</p> },
        Standing::Contradicted => error(&check.to_string()),
    }
}

fn actions(finished: &Finished, dispatch: &Callback<Action>, on_follow_up: Option<&Callback<FollowUp>>) -> Html {
    let report = &finished.report;
    let rerun = |class: &'static str, label: String, change: FollowUp| {
        report.follow_up(&change, &report.settings)?;
        Some(html! { <button {class} onclick={on_follow_up?.reform(move |_| change.clone())}>{ label }</button> })
    };
    let suspects = match report.suspects.len() {
        ..=2 => list(report.suspects.iter().map(|suspect| &suspect.taxon)),
        count => format!("the {count} odd rows"),
    };
    let save = {
        let finished = finished.clone();
        move |_| download(FILE_NAME, &finished.bytes())
    };
    html! {
        <div class="row">
            { rerun("without", format!("Run again without {suspects}"), report.without_suspects()) }
            { rerun("wider", "Run again with wider priors".into(), FollowUp::WiderPriors) }
            if finished.saved.is_some() {
                <button class="check" onclick={dispatch.reform(|_| Action::Check)}>{ "Check by running it again" }</button>
            }
            <button class="save-run" onclick={save}>{ "Save this run" }</button>
        </div>
    }
}
