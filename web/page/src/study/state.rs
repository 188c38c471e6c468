//! The Study tab's state, and every way in which it changes.

use super::store::{self, List, Record, Row, key_of};
use crate::components::{Running, Shared};
use indelscope::formats::File;
use indelscope::report::{Effort, Report, Settings};
use indelscope::study::{self, Entry, Filter, Outcome, Pair, Study};
use indelscope_messages::{Request, Response};
use std::collections::HashMap;
use std::rc::Rc;
use yew::Reducible;

/// Every finished report, of this study and earlier ones, by its key in the store.
type Known = HashMap<String, Rc<Report>>;

#[derive(Clone, Default, PartialEq)]
pub struct State {
    pub study: Shared<Study>,
    pub known: Shared<Known>,
    pub settings: Settings,
    pub filters: Vec<Filter>,
    pub opened: Option<String>,
    pub running: Option<Running>,
    pub error: Option<String>,
    /// What the worker should be doing: the study's next data set.
    pub request: Option<Shared<Request>>,
}

pub enum Action {
    /// What the store held when the page opened.
    Restore(Vec<Record>),
    Load(Vec<File>),
    Example,
    BuildTrees,
    Refuse(String),
    Configure(Settings),
    Toggle(Filter),
    Open(String),
    Run,
    Cancel,
    Forget,
    Answer(Shared<Request>, Response),
}

fn stored(known: &Known, pair: &Pair, settings: &Settings) -> Option<Rc<Report>> {
    known.get(&store::key(&pair.checksum(), indelscope::VERSION, &pair.settings(settings))).cloned()
}

impl State {
    pub fn can_run(&self) -> bool {
        self.running.is_none() && self.study.entries().iter().any(|entry| entry.pair.is_some())
    }

    pub fn list(&self) -> List {
        let row = |entry: &Entry| Row {
            name: entry.name.clone(),
            report: entry.report().map(|report| key_of(report)),
            error: match &entry.outcome {
                Some(Outcome::Error(error)) => Some(error.clone()),
                Some(Outcome::Report(_)) | None => None,
            },
        };
        List { rows: self.study.entries().iter().map(row).collect(), unpaired: self.study.unpaired.clone() }
    }

    fn remember(&mut self, report: &Rc<Report>) {
        self.known.edit().insert(key_of(report), report.clone());
    }

    fn restore(&mut self, records: Vec<Record>) {
        let mut list: Option<List> = None;
        // The list names reports by the keys that its own release gave them.
        let mut by_stored_key = Known::new();
        for Record { key, text } in records {
            if key == store::LIST {
                list = serde_json::from_str(&text).ok();
            } else if let Ok(report) = Report::from_json(&text).map(Rc::new) {
                self.remember(&report);
                by_stored_key.insert(key, report);
            }
        }
        let Some(list) = list.filter(|_| self.study.entries().is_empty()) else { return };
        let entry = |Row { name, report, error }| {
            let report = report.and_then(|key| by_stored_key.get(&key).cloned());
            Entry { name, pair: None, outcome: report.map(Outcome::Report).or(error.map(Outcome::Error)) }
        };
        self.study = Shared::new(Study::new(list.rows.into_iter().map(entry).collect(), list.unpaired));
        // So that bringing the files again resumes the study rather than starting it afresh.
        if let Some(report) = self.study.entries().iter().find_map(Entry::report) {
            self.settings = Settings {
                exclude: Vec::new(),
                build_tree: false,
                scale_tree: false,
                reference: None,
                ..report.settings.clone()
            };
        }
    }

    fn load(&mut self, files: Vec<File>) -> Result<(), String> {
        let mut study = Study::from_files(files).map_err(|error| error.to_string())?;
        if study.treeless() == 0 {
            study.check_not_empty()?;
        }
        for report in study.entries().iter().filter_map(Entry::report) {
            self.remember(report);
        }
        study.recall(&self.settings, |pair| stored(&self.known, pair, &self.settings));
        self.study = Shared::new(study);
        self.opened = None;
        self.stop();
        Ok(())
    }

    fn run(&mut self) -> Result<(), String> {
        let stored = |pair: &Pair| stored(&self.known, pair, &self.settings);
        self.study.edit().resume(&self.settings, stored).map_err(|error| error.to_string())?;
        self.running = Some(Running::start());
        self.start_next();
        Ok(())
    }

    fn stop(&mut self) {
        self.running = None;
        self.request = None;
    }

    fn start_next(&mut self) {
        match self.study.next_pair() {
            Some(pair) => {
                self.request = Some(Shared::new(Request::Infer(pair.inputs(), pair.settings(&self.settings))))
            }
            None => self.stop(),
        }
    }

    fn finish(&mut self, outcome: Outcome) {
        if let Outcome::Report(report) = &outcome {
            self.remember(report);
        }
        self.study.edit().finish(outcome);
        self.start_next();
    }

    fn answer(&mut self, response: Response) {
        match response {
            Response::Progress { progress, threads } => {
                if let Some(running) = &mut self.running {
                    running.advance(self.study.progress(progress), threads);
                }
            }
            Response::Report(report, _) => self.finish(Outcome::Report(report.into())),
            Response::Failed(message) | Response::Crashed(message) => self.finish(Outcome::Error(message)),
            _ => {}
        }
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut state = (*self).clone();
        match action {
            Action::Restore(records) => state.restore(records),
            Action::Load(files) => state.error = state.load(files).err(),
            Action::Example => {
                state.settings = Settings { effort: Effort::Quick, ..Settings::default() };
                state.error = state.load(study::example()).and_then(|()| state.run()).err();
            }
            Action::BuildTrees => {
                state.study.edit().build_trees();
                state.error = state.run().err();
            }
            Action::Refuse(message) => state.error = Some(message),
            Action::Configure(settings) => state.settings = settings,
            Action::Toggle(filter) if state.filters.contains(&filter) => state.filters.retain(|&other| other != filter),
            Action::Toggle(filter) => state.filters.push(filter),
            Action::Open(name) => state.opened = Some(name).filter(|name| state.opened.as_ref() != Some(name)),
            Action::Run => state.error = state.run().err(),
            Action::Cancel => state.stop(),
            Action::Forget => state = State { settings: state.settings, ..State::default() },
            Action::Answer(request, response) if state.request.as_ref() == Some(&request) => state.answer(response),
            Action::Answer(..) => {}
        }
        Rc::new(state)
    }
}
