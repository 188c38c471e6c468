//! One request at a time, with its progress, error or answer: all the state that a simple tool needs.

use crate::components::{ProgressView, Running, Shared, error};
use crate::engine::use_engine;
use indelscope_messages::{Request, Response};
use std::rc::Rc;
use yew::prelude::*;

#[derive(Clone, Default, PartialEq)]
pub enum Job {
    #[default]
    Idle,
    Running(Shared<Request>, Running),
    Cancelled,
    Failed(String),
    /// With how long it took, in words.
    Done(Shared<Response>, String),
}

pub enum Action {
    Start(Request),
    /// Ends any request, and drops any answer.
    Set(Job),
    Answer(Shared<Request>, Response),
}

impl Reducible for Job {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        Rc::new(match (action, &*self) {
            (Action::Start(request), _) => Self::Running(Shared::new(request), Running::start()),
            (Action::Set(job), _) => job,
            (Action::Answer(answered, response), Self::Running(request, running)) if answered == *request => {
                match response {
                    Response::Progress { progress, threads } => {
                        let mut running = running.clone();
                        running.advance(progress, threads);
                        Self::Running(answered, running)
                    }
                    Response::Failed(message) | Response::Crashed(message) | Response::Unreachable(message) => {
                        Self::Failed(message)
                    }
                    answer => Self::Done(Shared::new(answer), running.took()),
                }
            }
            (Action::Answer(..), _) => return self,
        })
    }
}

impl Job {
    pub fn answer(&self) -> Option<&Shared<Response>> {
        if let Self::Done(answer, _) = self { Some(answer) } else { None }
    }

    pub fn is_running(&self) -> bool {
        matches!(self, Self::Running(..))
    }

    /// The progress with its Cancel button, or why there is no answer.
    pub fn status(&self, dispatch: &Callback<Action>) -> Html {
        match self {
            Self::Running(_, running) => {
                html! { <ProgressView running={running.clone()} on_cancel={dispatch.reform(|()| Action::Set(Self::Cancelled))} /> }
            }
            Self::Cancelled => html! { <p class="muted cancelled" role="status">{ "The run was cancelled." }</p> },
            Self::Failed(message) => error(message),
            Self::Idle | Self::Done(..) => Html::default(),
        }
    }
}

#[hook]
pub fn use_job() -> (Job, Callback<Action>) {
    let job = use_reducer(Job::default);
    let dispatch = use_callback(job.dispatcher(), |action, dispatcher| dispatcher.dispatch(action));
    let request = if let Job::Running(request, _) = &*job { Some(request.clone()) } else { None };
    use_engine(request, dispatch.reform(|(request, response)| Action::Answer(request, response)));
    ((*job).clone(), dispatch)
}
