//! The stage, progress and time left of a run, with its Cancel button.

use indelscope::progress::Progress;
use indelscope::wording::{duration, percent};
use yew::prelude::*;

#[derive(Clone, PartialEq)]
pub struct Running {
    pub progress: Progress,
    /// Unknown until the worker first reports.
    pub threads: Option<usize>,
    started: f64,
}

impl Running {
    pub fn start() -> Self {
        Self { progress: Progress::new("Starting", 0.0), threads: None, started: js_sys::Date::now() }
    }

    pub fn advance(&mut self, progress: Progress, threads: usize) {
        self.progress = progress;
        self.threads = Some(threads);
    }

    pub fn took(&self) -> String {
        format!("Finished in {:.1} s{}.", self.seconds(), self.threads_text())
    }

    fn seconds(&self) -> f64 {
        (js_sys::Date::now() - self.started) / 1000.0
    }

    fn threads_text(&self) -> String {
        match self.threads {
            None => String::new(),
            Some(1) => " on 1 thread".into(),
            Some(threads) => format!(" on {threads} threads"),
        }
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub running: Running,
    pub on_cancel: Callback<()>,
}

#[component]
pub fn ProgressView(Props { running, on_cancel }: &Props) -> Html {
    let progress = &running.progress;
    let node = super::use_revealed(());
    let left = progress.seconds_left(running.seconds()).map(|seconds| format!(", about {} left", duration(seconds)));
    html! {
        <div ref={node} class="stack tight progress">
            <div class="row">
                <div>
                    <p role="status"><strong>{ &progress.stage }{ "…" }</strong></p>
                    <p class="muted">{ percent(progress.done) }{ running.threads_text() }{ left.unwrap_or_default() }</p>
                </div>
                <button class="push cancel" onclick={on_cancel.reform(drop)}>{ "Cancel" }</button>
            </div>
            <progress aria-label="Progress" value={progress.done.to_string()} />
            if let Some(provisional) = &progress.provisional {
                <p class="provisional"><strong>{ "Provisional. " }</strong>{ provisional }</p>
            }
        </div>
    }
}
