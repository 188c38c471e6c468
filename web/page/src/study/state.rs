//! The Study tab's state, and every way in which it changes.
//!
//! A study that has a report, or groups of its user's making, is never replaced. It goes on the shelf when another
//! takes its place.

use super::store::{self, Choices, Held, Known, Restored, key_of};
use crate::components::{Running, Shared};
use indelscope::formats::File;
use indelscope::report::{Effort, Settings};
use indelscope::study::{self, Filter, Finished, Outcome, Pair, Study, Summary};
use indelscope_messages::{Request, Response};
use std::collections::HashSet;
use std::rc::Rc;
use yew::Reducible;

#[derive(Clone, Default, PartialEq)]
pub struct State {
    pub shown: Held,
    /// The earlier studies, the latest first.
    pub shelf: Vec<Held>,
    /// The times of those that a later study wholly took over.
    pub dropped: Vec<f64>,
    /// Every finished report, of this study and earlier ones.
    known: Shared<Known>,
    /// Those of the form. The example has its own, and these wait meanwhile.
    pub settings: Settings,
    before_example: Option<Settings>,
    /// Absent until a data set has a report.
    pub summary: Option<Shared<Summary>>,
    /// The number of reports that it was made from.
    summarised: usize,
    pub running: Option<Running>,
    /// The time of the study that is being run again with other settings.
    rerun_of: Option<f64>,
    pub error: Option<String>,
    /// What the worker should be doing: the study's next data set.
    pub request: Option<Shared<Request>>,
}

pub enum Action {
    /// What the store held when the page opened.
    Restore(Restored),
    /// What the store holds, after another tab changed it.
    Adopt(Vec<Choices>),
    Load(Vec<File>),
    Example,
    BuildTrees,
    /// From a table.
    ReadGroups(Vec<File>),
    /// These data sets, and their new group.
    Group(Vec<String>, String),
    /// Both take the time of a study on the shelf: to show it, and to add its data sets to those that are shown.
    Show(f64),
    Join(f64),
    Refuse(String),
    Configure(Settings),
    Toggle(Filter),
    Run,
    Cancel,
    Forget,
    Answer(Shared<Request>, Response),
}

fn stored(known: &Known, pair: &Pair, settings: &Settings) -> Option<Rc<Finished>> {
    let files = [Some(&pair.alignment.name), pair.tree.as_ref().map(|tree| &tree.name)];
    known.get(&store::key(&pair.checksum(), indelscope::VERSION, &pair.settings(settings), files)).cloned()
}

impl Held {
    /// Whether it is the `other` again: the same data sets, with every report of that one.
    fn takes_over(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|held| held.study.entries().iter().map(|entry| &entry.name));
        if !own.eq(others) {
            return false;
        }
        let own: HashSet<String> = self.reports().map(|finished| key_of(&finished.digest)).collect();
        other.reports().all(|finished| own.contains(&key_of(&finished.digest)))
    }
}

impl State {
    pub fn can_run(&self) -> bool {
        self.running.is_none() && self.shown.study.entries().iter().any(|entry| entry.pair.is_some())
    }

    /// Whether there is something to run, but nothing to run it on, as after a reload.
    pub fn needs_files(&self) -> bool {
        let entries = self.shown.study.entries();
        entries.iter().all(|entry| entry.pair.is_none())
            && (self.is_outdated() || entries.iter().any(|entry| entry.outcome.is_none()))
    }

    /// Whether the results were made with other settings than the form now has.
    pub fn is_outdated(&self) -> bool {
        self.summary.is_some() && self.shown.study.settings.as_ref().is_some_and(|own| *own != self.settings)
    }

    fn remember(&mut self, finished: &Rc<Finished>) {
        self.known.edit().insert(key_of(&finished.digest), finished.clone());
    }

    /// A summary of thousands takes a moment, so while they run it is renewed only as they grow by a twentieth.
    fn summary_is_due(&self) -> bool {
        self.running.is_none() || 20 * self.shown.reports().count().abs_diff(self.summarised) >= self.summarised
    }

    fn summarise(&mut self) {
        self.summarised = self.shown.reports().count();
        self.summary = (self.summarised > 0).then(|| Shared::new(self.shown.study.summary(&self.shown.filters)));
    }

    fn read_groups(&mut self, files: &[File]) -> Result<(), String> {
        let [table] = files else { return Err("Choose one table of groups.".into()) };
        self.shown.study.edit().read_groups(table).map_err(|error| error.to_string())
    }

    fn restore(&mut self, Restored { reports, last, mut others }: Restored) {
        reports.iter().for_each(|finished| self.remember(finished));
        others.sort_by(|a, b| b.time.total_cmp(&a.time));
        let last = last.filter(Held::is_worth_keeping);
        let time = last.as_ref().map(|last| last.time);
        self.shelf.extend(last.into_iter().chain(others));
        // The user may have been quicker than the storage.
        if let Some(time) = time.filter(|_| self.shown.study.entries().is_empty()) {
            self.show(time);
        }
    }

    fn adopt(&mut self, Choices { time, groups, filters }: Choices) {
        let Some(held) = self.shelf.iter_mut().chain([&mut self.shown]).find(|held| held.time == time) else { return };
        if *held.study.groups() != groups {
            held.study.edit().set_groups(groups);
        }
        held.filters = filters;
    }

    fn shelve(&mut self) {
        self.stop();
        let held = std::mem::take(&mut self.shown);
        if held.is_worth_keeping() {
            self.shelf.insert(0, held);
        }
    }

    /// With its settings, so that bringing its files again resumes it.
    fn show(&mut self, time: f64) {
        let Some(held) = self.shelf.extract_if(.., |held| held.time == time).next() else { return };
        self.shelve();
        self.settings = held.study.settings.clone().unwrap_or(self.settings.clone());
        self.before_example = None;
        self.shown = held;
    }

    /// Where the same files come again, they get back the filters and the groups that their user gave them.
    fn take_up(&self, new: &mut Held) {
        let mut held = [&self.shown].into_iter().chain(&self.shelf).filter(|old| old.is_worth_keeping());
        let Some(old) = held.find(|old| new.takes_over(old)) else { return };
        new.filters = old.filters.clone();
        if !new.is_regrouped() && new.brought_groups == old.brought_groups {
            new.study.edit().set_groups(old.study.groups().clone());
        }
    }

    /// Shows a new study. An earlier one makes way only if nothing of it is lost.
    fn begin(&mut self, new: Held) {
        self.shelve();
        let latest = self.shelf.iter().map(|held| held.time).chain(self.dropped.clone()).fold(0.0, f64::max);
        let is_repeated =
            |old: &mut Held| new.takes_over(old) && (!old.is_regrouped() || old.study.groups() == new.study.groups());
        self.dropped.extend(self.shelf.extract_if(.., is_repeated).map(|old| old.time));
        self.shown = Held { time: js_sys::Date::now().max(latest + 1.0), ..new };
    }

    fn load(&mut self, files: Vec<File>, settings: Settings) -> Result<(), String> {
        let mut study = Study::from_files(files).map_err(|error| error.to_string())?;
        if study.treeless() == 0 {
            study.check_not_empty()?;
        }
        study.entries().iter().filter_map(|entry| entry.finished()).for_each(|finished| self.remember(finished));
        // A study's own download brings its settings, and opens just as it was.
        let is_download = study.is_own_output;
        self.settings = study.settings.clone().unwrap_or(settings);
        study.recall(&self.settings, |pair| stored(&self.known, pair, &self.settings));
        let (filters, brought_groups) = (study.filters.clone(), study.groups().clone());
        let mut new = Held { study: Shared::new(study), filters, brought_groups, ..Held::default() };
        if !is_download {
            self.take_up(&mut new);
        }
        self.begin(new);
        Ok(())
    }

    fn bring(&mut self, files: Vec<File>) -> Result<(), String> {
        // A table that is dropped alone is meant for the study at hand.
        if matches!(&files[..], [file] if study::is_table(file)) && !self.shown.study.entries().is_empty() {
            return self.read_groups(&files);
        }
        self.load(files, self.before_example.clone().unwrap_or(self.settings.clone()))?;
        self.before_example = None;
        Ok(())
    }

    fn join(&mut self, time: f64) {
        let Some(other) = self.shelf.iter().find(|held| held.time == time) else { return };
        let mut new = self.shown.clone();
        new.study.edit().absorb(&other.study);
        self.begin(new);
    }

    /// The study that is shown, with a queue of the data sets that have no report under the form's settings.
    fn resumed(&self) -> Result<Held, String> {
        let mut new = self.shown.clone();
        let stored = |pair: &Pair| stored(&self.known, pair, &self.settings);
        new.study.edit().resume(&self.settings, stored).map_err(|error| error.to_string())?;
        Ok(new)
    }

    fn run(&mut self, new: Held) {
        let before = self.shown.time;
        self.begin(new);
        self.rerun_of = self.shelf.iter().map(|held| held.time).find(|&time| time == before);
        self.running = Some(Running::start());
        self.start_next();
    }

    fn stop(&mut self) {
        self.running = None;
        self.request = None;
    }

    /// A rerun that is given up yields to the study that it was to replace. The form keeps the rerun's settings.
    fn cancel(&mut self) {
        self.stop();
        let settings = self.settings.clone();
        self.rerun_of.take().into_iter().for_each(|time| self.show(time));
        self.settings = settings;
    }

    fn start_next(&mut self) {
        match self.shown.study.next_pair() {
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
        self.shown.study.edit().finish(outcome);
        self.start_next();
    }

    fn answer(&mut self, response: Response) {
        match response {
            Response::Progress { progress, threads } => {
                if let Some(running) = &mut self.running {
                    running.advance(self.shown.study.progress(progress), threads);
                }
            }
            Response::Report(report, _) => self.finish(Outcome::Report(Rc::new((*report).into()))),
            Response::Failed(message) | Response::Crashed(message) => self.finish(Outcome::Error(message)),
            Response::Unreachable(message) => {
                self.cancel();
                self.error = Some(message);
            }
            _ => {}
        }
    }

    fn act(&mut self, action: Action) -> Result<(), String> {
        match action {
            Action::Restore(restored) => self.restore(restored),
            Action::Adopt(stored) => stored.into_iter().for_each(|choices| self.adopt(choices)),
            Action::Load(files) => self.bring(files)?,
            Action::Example => {
                self.before_example.get_or_insert(self.settings.clone());
                self.load(study::example(), Settings { effort: Effort::Quick, ..Settings::default() })?;
                self.run(self.resumed()?);
            }
            Action::BuildTrees => {
                self.shown.study.edit().build_trees();
                let mut new = self.resumed()?;
                self.take_up(&mut new);
                self.run(new);
            }
            Action::ReadGroups(files) => self.read_groups(&files)?,
            Action::Group(names, group) => self.shown.study.edit().set_group(&names, &group)?,
            Action::Show(time) => self.show(time),
            Action::Join(time) => self.join(time),
            Action::Refuse(message) => return Err(message),
            Action::Configure(settings) => {
                self.settings = settings;
                self.before_example = None;
            }
            Action::Toggle(filter) => {
                let is_on = |other: &Filter| self.shown.filters.contains(other) != (*other == filter);
                self.shown.filters = Filter::ALL.into_iter().filter(is_on).collect();
            }
            Action::Run => self.run(self.resumed()?),
            Action::Cancel => self.cancel(),
            Action::Forget => *self = State { settings: self.settings.clone(), ..State::default() },
            Action::Answer(..) => {}
        }
        Ok(())
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut state = (*self).clone();
        let is_answer = matches!(action, Action::Answer(..));
        match action {
            Action::Answer(request, response) if self.request.as_ref() == Some(&request) => state.answer(response),
            Action::Answer(..) => return self,
            action => state.error = state.act(action).err(),
        }
        let has_stopped = state.running.is_none() && self.running.is_some();
        if has_stopped || (state.shown != self.shown && (!is_answer || state.summary_is_due())) {
            state.summarise();
        }
        Rc::new(state)
    }
}
