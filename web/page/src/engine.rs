//! Runs one request at a time in a worker, which is replaced when it is cancelled or dies.

use crate::components::Shared;
use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use indelscope_messages::{Request, Response};
use std::cell::RefCell;
use std::rc::{Rc, Weak};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{BroadcastChannel, ErrorEvent, MessageEvent, Worker, WorkerOptions, WorkerType};
use yew::prelude::*;

/// A pool can hang as it starts, as one in twenty does in Firefox under WebDriver BiDi.
/// A new worker is then tried, and in the end one thread.
const POOL_PATIENCE_MS: u32 = 6_000;
const POOL_ATTEMPTS: u32 = 3;
/// What `www/worker.js` gives as the cause when it cannot fetch the library.
const UNREACHABLE: &str = "unreachable";

/// Keeps a worker busy with `request`: a new one replaces the last, and `None` cancels it. Responses come with the
/// request that they answer. The worker is fetched and started at the first request.
#[hook]
pub fn use_engine(request: Option<Shared<Request>>, on_response: Callback<(Shared<Request>, Response)>) {
    let engine = use_memo((), |()| Engine::default());
    use_effect_with(request, move |request| match request.clone() {
        Some(request) => engine.start(request.clone(), on_response.reform(move |response| (request.clone(), response))),
        None => engine.cancel(),
    });
}

#[derive(Default)]
struct Engine(Rc<RefCell<State>>);

#[derive(Default)]
struct State {
    connection: Option<Connection>,
    /// Set while a request is under way.
    job: Option<Job>,
    /// The number of pools that never started.
    stalls: u32,
}

#[derive(Clone)]
struct Job {
    request: Shared<Request>,
    listener: Callback<Response>,
}

/// Dropping it ends the worker, and nothing that the worker has posted arrives afterwards.
struct Connection {
    worker: Worker,
    faults: BroadcastChannel,
    /// Runs while the worker starts its pool.
    watchdog: Option<Timeout>,
    _listeners: [EventListener; 3],
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.worker.terminate();
        self.faults.close();
    }
}

impl Engine {
    /// Cancels any request under way.
    fn start(&self, request: Shared<Request>, listener: Callback<Response>) {
        self.cancel();
        self.0.borrow_mut().job = Some(Job { request, listener });
        self.send();
    }

    fn send(&self) {
        let request = self.0.borrow().job.as_ref().map(|job| job.request.clone());
        let post = |worker: Worker| request.map_or(Ok(()), |request| worker.post_message(&request.encode()?));
        if let Err(error) = self.connect().and_then(post) {
            self.fail(&format!("{error:?}"));
        }
    }

    fn watch_pool(&self, starting: bool) {
        let state = Rc::downgrade(&self.0);
        let restart = move || {
            let Some(state) = state.upgrade() else { return };
            state.borrow_mut().connection = None;
            state.borrow_mut().stalls += 1;
            Engine(state).send();
        };
        if let Some(connection) = &mut self.0.borrow_mut().connection {
            connection.watchdog = starting.then(|| Timeout::new(POOL_PATIENCE_MS, restart));
        }
    }

    fn cancel(&self) {
        let mut state = self.0.borrow_mut();
        if state.job.take().is_some() {
            state.connection = None;
        }
    }

    fn connect(&self) -> Result<Worker, JsValue> {
        if let Some(connection) = &self.0.borrow().connection {
            return Ok(connection.worker.clone());
        }
        // The worker's name is also that of its channel for faults, which other tabs must not share.
        let name = format!("indelscope-{}", js_sys::Math::random());
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        options.set_name(&name);
        let query = match self.0.borrow().stalls {
            ..POOL_ATTEMPTS => web_sys::window().ok_or("no window")?.location().search()?,
            _ => "?single".to_owned(),
        };
        let worker = Worker::new_with_options(&format!("worker.js{query}"), &options)?;
        let faults = BroadcastChannel::new(&name)?;
        let handler = |handle: fn(Engine, &Event)| {
            let state: Weak<_> = Rc::downgrade(&self.0);
            move |event: &Event| {
                if let Some(state) = state.upgrade() {
                    handle(Engine(state), event);
                }
            }
        };
        let _listeners = [
            EventListener::new(&worker, "message", handler(|engine, event| engine.receive(event))),
            EventListener::new(
                &faults,
                "message",
                handler(|engine, event| engine.fail(&data(event).as_string().unwrap_or_default())),
            ),
            EventListener::new(
                &worker,
                "error",
                // A script that could not be fetched gives a plain event.
                handler(|engine, event| engine.fail(&event.dyn_ref().map_or(UNREACHABLE.into(), ErrorEvent::message))),
            ),
        ];
        self.0.borrow_mut().connection =
            Some(Connection { worker: worker.clone(), faults, watchdog: None, _listeners });
        Ok(worker)
    }

    fn receive(&self, event: &Event) {
        if let Some(news) = data(event).as_string() {
            return self.watch_pool(news == "starting the pool");
        }
        let response = match Response::decode(data(event)) {
            Ok(response) => response,
            Err(error) => return self.fail(&format!("{error:?}")),
        };
        // The borrow ends before the listener runs, since it may start the next request.
        let job = match response {
            Response::Progress { .. } => self.0.borrow().job.clone(),
            _ => self.0.borrow_mut().job.take(),
        };
        if let Some(Job { listener, .. }) = job {
            listener.emit(response);
        }
    }

    fn fail(&self, cause: &str) {
        let State { job, .. } = self.0.take();
        let response = match cause {
            UNREACHABLE => Response::Unreachable(
                "The part of indelscope that computes could not be fetched. Check the connection, and run again. Your \
                 inputs are kept."
                    .into(),
            ),
            _ => Response::Crashed(format!(
                "The computation stopped unexpectedly, perhaps for lack of memory. Your inputs are kept, and you can \
                 run again. The cause given was: {cause}"
            )),
        };
        if let Some(Job { listener, .. }) = job {
            listener.emit(response);
        }
    }
}

fn data(event: &Event) -> JsValue {
    event.unchecked_ref::<MessageEvent>().data()
}
