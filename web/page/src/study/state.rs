//! The Study tab's state, and every way in which it changes.

use super::store::{self, List, Row};
use crate::components::{Running, Shared};
use indelscope::formats::File;
use indelscope::formats::archive;
use indelscope::input::checksum;
use indelscope::progress::Progress;
use indelscope::report::Report;
use indelscope::report::{Effort, Settings};
use indelscope::run::Inputs;
use indelscope::study::{self, Collection, Filter, Outcome, Pair, Unpaired};
use indelscope_messages::{Request, Response};
use std::collections::HashMap;
use std::rc::Rc;
use yew::Reducible;

#[derive(Clone, PartialEq)]
pub struct Item {
    pub name: String,
    /// Absent for a report made elsewhere, and after a reload.
    pub pair: Option<Shared<Pair>>,
    pub outcome: Option<Result<Shared<Report>, String>>,
}

impl Item {
    pub fn report(&self) -> Option<&Shared<Report>> {
        self.outcome.as_ref()?.as_ref().ok()
    }

    fn is_waiting(&self) -> bool {
        self.pair.is_some() && self.outcome.is_none()
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct State {
    pub items: Shared<Vec<Item>>,
    pub unpaired: Shared<Vec<Unpaired>>,
    /// Every finished report, of this study and earlier ones, by its key in the store.
    pub known: Shared<HashMap<String, Shared<Report>>>,
    pub settings: Settings,
    pub filters: Vec<Filter>,
    pub opened: Option<String>,
    /// With the number of data sets that were waiting when the run began.
    pub running: Option<(Running, usize)>,
    pub error: Option<String>,
    /// What the worker should be doing: the first waiting data set.
    pub request: Option<Shared<Request>>,
}

pub enum Action {
    /// What the store held when the page opened.
    Restore(Vec<(String, String)>),
    Load(Vec<File>),
    Example,
    Refuse(String),
    Configure(Settings),
    Toggle(Filter),
    Open(String),
    Run,
    Cancel,
    Forget,
    Answer(Shared<Request>, Response),
}

pub fn key_of(report: &Report) -> String {
    store::key(&report.input.checksum, &report.settings)
}

impl State {
    pub fn can_run(&self) -> bool {
        self.running.is_none() && self.items.iter().any(|item| item.pair.is_some())
    }

    pub fn list(&self) -> List {
        let row = |item: &Item| Row {
            name: item.name.clone(),
            report: item.report().map(|report| key_of(report)),
            error: item.outcome.clone().and_then(Result::err),
        };
        List { rows: self.items.iter().map(row).collect(), unpaired: self.unpaired.to_vec() }
    }

    fn remember(&mut self, report: Report) -> Shared<Report> {
        let report = Shared::new(report);
        self.known.edit().insert(key_of(&report), report.clone());
        report
    }

    fn restore(&mut self, texts: Vec<(String, String)>) {
        let (lists, reports): (Vec<_>, Vec<_>) = texts.into_iter().partition(|(key, _)| key == store::LIST);
        let reports =
            reports.into_iter().filter_map(|(key, text)| Some((key, self.remember(Report::from_json(&text).ok()?))));
        let reports: HashMap<_, _> = reports.collect();
        let list = lists.first().and_then(|(_, text)| serde_json::from_str::<List>(text).ok());
        if let Some(list) = list.filter(|_| self.items.is_empty()) {
            let item = |Row { name, report, error }| Item {
                name,
                pair: None,
                outcome: report.and_then(|key| reports.get(&key).cloned()).map(Ok).or(error.map(Err)),
            };
            self.items = Shared::new(list.rows.into_iter().map(item).collect());
            self.unpaired = Shared::new(list.unpaired);
            // So that bringing the files again resumes the study rather than starting it afresh.
            if let Some(report) = self.items.iter().find_map(Item::report) {
                self.settings = Settings { exclude: Vec::new(), build_tree: false, ..report.settings.clone() };
            }
        }
    }

    fn load(&mut self, files: Vec<File>) {
        let Collection { pairs, finished, unpaired, .. } = match archive::unpack(files) {
            Ok(files) => Collection::new(files),
            Err(error) => return self.error = Some(error.to_string()),
        };
        if pairs.is_empty() && finished.is_empty() {
            let reasons =
                indelscope::wording::list(unpaired.iter().map(|left| format!("{} ({})", left.file, left.reason)));
            return self.error =
                Some(format!("No alignment with a tree, and no report, was found. Not used: {reasons}."));
        }
        let waiting = |pair: Pair| Item { name: pair.name.clone(), pair: Some(Shared::new(pair)), outcome: None };
        let mut items: Vec<Item> = pairs.into_iter().map(waiting).collect();
        for entry in finished {
            let outcome = match entry.outcome {
                Outcome::Report(report) => Ok(self.remember(*report)),
                Outcome::Error(error) => Err(error),
            };
            items.push(Item { name: entry.name, pair: None, outcome: Some(outcome) });
        }
        items.sort_by(|a, b| a.name.cmp(&b.name));
        self.items = Shared::new(items);
        self.unpaired = Shared::new(unpaired);
        self.opened = None;
        self.running = None;
        self.request = None;
        self.error = None;
        self.recall();
    }

    /// Gives each data set the report that it already has under the current settings, if any.
    fn recall(&mut self) {
        for item in self.items.edit() {
            if let Some(pair) = &item.pair {
                let key = store::key(&checksum(&pair.alignment, Some(&pair.tree)), &self.settings);
                item.outcome = self.known.get(&key).cloned().map(Ok);
            }
        }
    }

    fn run(&mut self) {
        self.recall();
        self.error = None;
        self.running = Some((Running::start(), self.items.iter().filter(|item| item.is_waiting()).count()));
        self.start_next();
    }

    fn start_next(&mut self) {
        let next = self.items.iter().find(|item| item.is_waiting()).and_then(|item| item.pair.as_deref()).cloned();
        let request = |Pair { alignment, tree, .. }| {
            Request::Infer(Inputs { alignment, tree: Some(tree) }, self.settings.clone())
        };
        self.request = next.map(request).map(Shared::new);
        self.running.take_if(|_| self.request.is_none());
    }

    fn answer(&mut self, response: Response) {
        let Some(index) = self.items.iter().position(Item::is_waiting) else { return };
        let outcome = match (response, &mut self.running) {
            (Response::Progress { progress, threads }, Some((running, total))) => {
                let before = *total - self.items.iter().filter(|item| item.is_waiting()).count();
                let stage = format!("Data set {} of {total}: {}", before + 1, self.items[index].name);
                return running
                    .advance(Progress { stage, done: (before as f64 + progress.done) / *total as f64 }, threads);
            }
            (Response::Report(report, _), _) => Ok(self.remember(*report)),
            (Response::Failed(message) | Response::Crashed(message), _) => Err(message),
            _ => return,
        };
        self.items.edit()[index].outcome = Some(outcome);
        self.start_next();
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut state = (*self).clone();
        match action {
            Action::Restore(texts) => state.restore(texts),
            Action::Load(files) => state.load(files),
            Action::Example => {
                state.settings = Settings { effort: Effort::Quick, ..Settings::default() };
                state.load(study::example());
                state.run();
            }
            Action::Refuse(message) => state.error = Some(message),
            Action::Configure(settings) => state.settings = settings,
            Action::Toggle(filter) if state.filters.contains(&filter) => state.filters.retain(|&other| other != filter),
            Action::Toggle(filter) => state.filters.push(filter),
            Action::Open(name) => state.opened = Some(name).filter(|name| state.opened.as_ref() != Some(name)),
            Action::Run => state.run(),
            Action::Cancel => (state.running, state.request) = (None, None),
            Action::Forget => state = State { settings: state.settings, ..State::default() },
            Action::Answer(request, response) if state.request.as_ref() == Some(&request) => state.answer(response),
            Action::Answer(..) => {}
        }
        Rc::new(state)
    }
}
