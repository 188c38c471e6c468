//! The Study tab's state, and every way in which it changes.

use super::store::{self, List, Record, Row, key_of};
use crate::components::{Running, Shared};
use indelscope::formats::File;
use indelscope::report::{Effort, Report, Settings};
use indelscope::study::{self, Entry, Filter, Finished, Outcome, Pair, Study, Summary};
use indelscope_messages::{Request, Response};
use std::collections::HashMap;
use std::rc::Rc;
use yew::Reducible;

/// Every finished report, of this study and earlier ones, by its key in the store.
type Known = HashMap<String, Rc<Finished>>;

#[derive(Clone, Default, PartialEq)]
pub struct State {
    pub study: Shared<Study>,
    pub known: Shared<Known>,
    pub settings: Settings,
    pub filters: Vec<Filter>,
    /// Absent until a data set has a report.
    pub summary: Option<Shared<Summary>>,
    /// The number of reports that it was made from.
    summarised: usize,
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
    /// From a table.
    ReadGroups(Vec<File>),
    /// These data sets, and their new group.
    Group(Vec<String>, String),
    Refuse(String),
    Configure(Settings),
    Toggle(Filter),
    Open(String),
    Run,
    Cancel,
    Forget,
    Answer(Shared<Request>, Response),
}

fn stored(known: &Known, pair: &Pair, settings: &Settings) -> Option<Rc<Finished>> {
    known.get(&store::key(&pair.checksum(), indelscope::VERSION, &pair.settings(settings))).cloned()
}

impl State {
    pub fn can_run(&self) -> bool {
        self.running.is_none() && self.study.entries().iter().any(|entry| entry.pair.is_some())
    }

    pub fn list(&self) -> List {
        let row = |entry: &Entry| Row {
            name: entry.name.clone(),
            report: entry.digest().map(key_of),
            error: entry.error().map(String::from),
        };
        List {
            rows: self.study.entries().iter().map(row).collect(),
            unpaired: self.study.unpaired.clone(),
            groups: self.study.groups().clone(),
        }
    }

    fn remember(&mut self, finished: &Rc<Finished>) {
        self.known.edit().insert(key_of(&finished.digest), finished.clone());
    }

    fn reports(&self) -> usize {
        self.study.entries().iter().filter_map(Entry::finished).count()
    }

    /// A summary of thousands takes a moment, so while they run it is renewed only as they grow by a twentieth.
    fn summary_is_due(&self) -> bool {
        self.running.is_none() || 20 * self.reports().abs_diff(self.summarised) >= self.summarised
    }

    fn summarise(&mut self) {
        self.summarised = self.reports();
        self.summary = (self.summarised > 0).then(|| Shared::new(self.study.summary(&self.filters)));
    }

    fn read_groups(&mut self, files: &[File]) -> Result<(), String> {
        let [table] = files else { return Err("Choose one table of groups.".into()) };
        self.study.edit().read_groups(table).map_err(|error| error.to_string())
    }

    fn restore(&mut self, records: Vec<Record>) {
        let mut list: Option<List> = None;
        // The list names reports by the keys that its own release gave them.
        let mut by_stored_key = Known::new();
        for Record { key, text } in records {
            if key == store::LIST {
                list = serde_json::from_str(&text).ok();
            } else if let Ok(report) = Report::from_json(&text).map(|report| Rc::new(report.into())) {
                self.remember(&report);
                by_stored_key.insert(key, report);
            }
        }
        let Some(list) = list.filter(|_| self.study.entries().is_empty()) else { return };
        let entry = |Row { name, report, error }| {
            let report = report.and_then(|key| by_stored_key.get(&key).cloned());
            Entry { name, pair: None, outcome: report.map(Outcome::Report).or(error.map(Outcome::Error)) }
        };
        self.study = Shared::new(Study::new(list.rows.into_iter().map(entry).collect(), list.unpaired, list.groups));
        // So that bringing the files again resumes the study rather than starting it afresh.
        if let Some(report) = self.study.entries().iter().find_map(Entry::digest) {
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
        // A table that is dropped alone is meant for the study at hand.
        if let [file] = &files[..]
            && study::is_table(file)
            && !self.study.entries().is_empty()
        {
            return self.read_groups(&files);
        }
        let mut study = Study::from_files(files).map_err(|error| error.to_string())?;
        if study.treeless() == 0 {
            study.check_not_empty()?;
        }
        for report in study.entries().iter().filter_map(Entry::finished) {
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
            Response::Report(report, _) => self.finish(Outcome::Report(Rc::new((*report).into()))),
            Response::Failed(message) | Response::Crashed(message) => self.finish(Outcome::Error(message)),
            _ => {}
        }
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut state = (*self).clone();
        let is_answer = matches!(action, Action::Answer(..));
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
            Action::ReadGroups(files) => state.error = state.read_groups(&files).err(),
            Action::Group(names, group) => state.error = state.study.edit().set_group(&names, &group).err(),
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
        let has_changed = state.study != self.study || state.filters != self.filters;
        let has_stopped = state.running.is_none() && self.running.is_some();
        if has_stopped || (has_changed && (!is_answer || state.summary_is_due())) {
            state.summarise();
        }
        Rc::new(state)
    }
}
