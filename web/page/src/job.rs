//! One request at a time, with its progress, error or answer: all the state that a simple tool needs.
//!
//! An answer stays until another replaces it.

use crate::components::{ProgressView, Running, Shared, cancelled, error, outdated};
use crate::engine::use_engine;
use indelscope_messages::{Request, Response};
use std::rc::Rc;
use yew::prelude::*;

#[derive(Clone, Default, PartialEq)]
pub struct Job {
    phase: Phase,
    pub done: Option<Done>,
    /// Why the last change of the input was not taken.
    refusal: Option<String>,
}

#[derive(Clone, Default, PartialEq)]
enum Phase {
    #[default]
    Idle,
    Running(Shared<Request>, Running),
    Cancelled,
    Failed(String),
}

#[derive(Clone, PartialEq)]
pub struct Done {
    pub request: Shared<Request>,
    pub answer: Shared<Response>,
    /// How long it took, in words.
    pub took: String,
}

pub enum Action {
    Start(Request),
    Cancel,
    /// The input was changed, or refused with this message. That stops no request.
    Edited(Result<(), String>),
    Answer(Shared<Request>, Response),
}

impl Reducible for Job {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut done = self.done.clone();
        let phase = match (action, &self.phase) {
            (Action::Start(request), _) => Phase::Running(Shared::new(request), Running::start()),
            (Action::Cancel, _) => Phase::Cancelled,
            (Action::Answer(answered, response), Phase::Running(request, running)) if answered == *request => {
                match response {
                    Response::Progress { progress, threads } => {
                        let mut running = running.clone();
                        running.advance(progress, threads);
                        Phase::Running(answered, running)
                    }
                    Response::Failed(message) | Response::Crashed(message) | Response::Unreachable(message) => {
                        Phase::Failed(message)
                    }
                    answer => {
                        done = Some(Done { request: answered, answer: Shared::new(answer), took: running.took() });
                        Phase::Idle
                    }
                }
            }
            (Action::Answer(..), _) => return self,
            (Action::Edited(outcome), phase) => {
                let phase = if self.is_running() { phase.clone() } else { Phase::Idle };
                return Rc::new(Self { phase, done, refusal: outcome.err() });
            }
        };
        let refusal = self.refusal.clone().filter(|_| self.is_running());
        Rc::new(Self { phase, done, refusal })
    }
}

impl Job {
    pub fn answer(&self) -> Option<&Shared<Response>> {
        self.done.as_ref().map(|done| &done.answer)
    }

    pub fn is_running(&self) -> bool {
        matches!(self.phase, Phase::Running(..))
    }

    /// The progress with its Cancel button, or why there is no new answer.
    pub fn status(&self, dispatch: &Callback<Action>) -> Html {
        let phase = match &self.phase {
            Phase::Running(_, running) => {
                html! { <ProgressView running={running.clone()} on_cancel={dispatch.reform(|()| Action::Cancel)} /> }
            }
            Phase::Cancelled => cancelled(),
            Phase::Failed(message) => error(message),
            Phase::Idle => Html::default(),
        };
        html! { <>{ for self.refusal.as_deref().map(error) }{ phase }</> }
    }
}

impl Done {
    /// Says so, if the form would now ask for something else.
    pub fn outdated(&self, current: Option<&Request>) -> Html {
        html! {
            if current != Some(&*self.request) {
                { outdated("The data or the settings above have changed since this was run.".into()) }
            }
        }
    }
}

#[hook]
pub fn use_job() -> (Job, Callback<Action>) {
    let job = use_reducer(Job::default);
    let dispatch = use_callback(job.dispatcher(), |action, dispatcher| dispatcher.dispatch(action));
    let request = if let Phase::Running(request, _) = &job.phase { Some(request.clone()) } else { None };
    use_engine(request, dispatch.reform(|(request, response)| Action::Answer(request, response)));
    ((*job).clone(), dispatch)
}
