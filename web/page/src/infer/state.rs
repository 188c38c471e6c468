//! The Infer tab's state, and every way in which it changes.
//!
//! It has three parts, which change apart: the form, what was read from the form's files, and the last result. Only
//! another result replaces a result.

use super::examples::EXAMPLES;
use super::form::{Form, Role};
use crate::components::{Running, Shared};
use indelscope::alignment_view::AlignmentView;
use indelscope::formats::File;
use indelscope::input::Overview;
use indelscope::report::{FollowUp, Report, Settings};
use indelscope::run::{Check, Inputs, Mendable, Run, Saved};
use indelscope_messages::{Request, Response};
use std::rc::Rc;
use yew::Reducible;

#[derive(Clone, PartialEq)]
pub struct Finished {
    pub report: Shared<Report>,
    pub view: Option<Shared<AlignmentView>>,
    /// A report that was opened alone has none.
    pub inputs: Option<Shared<Inputs>>,
    /// The run that this one follows up.
    pub earlier: Option<Shared<Report>>,
    /// How long it took, or where it came from.
    pub note: String,
    /// The file that it came from, if any, and what a rerun then showed.
    pub saved: Option<Shared<Saved>>,
    pub check: Option<Check>,
    /// Whether it came from the list of recent runs, and so need not be added to it.
    pub is_kept: bool,
}

impl Finished {
    fn opened(saved: Saved, note: String, is_kept: bool) -> Self {
        Self {
            report: Shared::new(saved.report.clone()),
            view: saved.view.clone().map(Shared::new),
            inputs: saved.inputs.clone().map(Shared::new),
            earlier: saved.earlier.clone().map(Shared::new),
            note,
            saved: Some(Shared::new(saved)),
            check: None,
            is_kept,
        }
    }

    /// The saved run, or a report that has no inputs.
    pub fn bytes(&self) -> Vec<u8> {
        let run = |inputs: &Shared<Inputs>| Run {
            inputs: (**inputs).clone(),
            report: (*self.report).clone(),
            view: self.view.as_deref().cloned(),
            earlier: self.earlier.as_deref().cloned(),
        };
        match &self.saved {
            Some(saved) => saved.file.bytes.clone(),
            None => self.inputs.iter().flat_map(|inputs| run(inputs).save()).collect(),
        }
    }
}

/// What the worker made of the form's files.
#[derive(Clone, Default, PartialEq)]
pub enum Reading {
    /// There are none, or no answer has come.
    #[default]
    Unknown,
    Read(Shared<Overview>, Option<Shared<AlignmentView>>),
    Refused(Shared<Mendable>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    Fresh,
    FollowUp,
    Check,
}

#[derive(Clone, Default, PartialEq)]
pub struct State {
    pub form: Form,
    /// The last form whose pasted or mended text was replaced before it had been run.
    pub replaced: Option<Form>,
    /// Counts the times that all the settings were put back, so that their boxes start afresh.
    pub adoptions: u32,
    pub reading: Reading,
    pub finished: Option<Finished>,
    pub running: Option<Running>,
    /// Of the last run. Its progress, its error and its cancelling are shown where it was started.
    pub aim: Option<Aim>,
    pub cancelled: bool,
    pub error: Option<String>,
    /// What the worker should be doing. The tab starts, replaces or cancels the worker's job to match.
    pub request: Option<Shared<Request>>,
}

pub enum Action {
    /// With the place where they were put, if any.
    Load(Vec<File>, Option<Role>),
    Remove(Role),
    Example(usize),
    /// The new file, and what was done to it.
    Mend(Role, File, String),
    Refuse(String),
    /// From the controls.
    Configure(Settings),
    /// Settings that belong to these data.
    Adjust(Settings),
    /// From the list of recent runs.
    Open(Box<Saved>),
    /// What the tab held before it was reloaded.
    Restore(Option<Box<Saved>>, Option<Box<Form>>),
    /// Gives the form the result's files and settings.
    BringBack,
    /// Gives it back the text that was replaced.
    Undo,
    Run,
    FollowUp(FollowUp),
    Check,
    Cancel,
    Answer(Shared<Request>, Response),
}

const KEPT: &str = "From this device's recent runs.";

/// Those that change what is read. A misspelt outgroup is for the run to refuse: it must not keep the files from being read.
fn for_reading(settings: &Settings) -> Settings {
    let Settings { exclude, pairs, edits, build_tree, scale_tree, genetic_code, .. } = settings.clone();
    Settings { exclude, pairs, edits, build_tree, scale_tree, genetic_code, ..Settings::default() }
}

impl State {
    pub fn can_run(&self) -> bool {
        self.request.is_none()
            && match &self.reading {
                // The worker died, or was stopped, before it had read them.
                Reading::Unknown => self.form.alignment.is_some(),
                Reading::Read(overview, _) => overview.tree_length.is_some(),
                Reading::Refused(_) => false,
            }
    }

    /// Whether the result is of the form's files.
    pub fn is_of_form(&self) -> bool {
        self.finished
            .as_ref()
            .and_then(|finished| finished.inputs.as_ref())
            .is_some_and(|inputs| self.form.holds(inputs))
    }

    /// Of the form's files.
    pub fn view(&self) -> Option<&Shared<AlignmentView>> {
        match &self.reading {
            Reading::Read(_, view) => view.as_ref(),
            Reading::Unknown | Reading::Refused(_) => None,
        }
    }

    /// The form has changed what there is to read, so any run of the old files ends.
    fn read_again(&mut self) {
        self.reading = Reading::Unknown;
        self.cancelled |= self.running.take().is_some();
        self.aim = None;
        let settings = for_reading(&self.form.choices.settings);
        self.request = self.form.inputs().map(|inputs| Shared::new(Request::Inspect(inputs, settings)));
    }

    fn show(&mut self, finished: Finished) {
        // A run under way would follow up, or check, a result that is no longer shown.
        if self.running.take().is_some() {
            self.request = None;
            self.cancelled = true;
        }
        self.finished = Some(finished);
        self.bring_back();
    }

    fn bring_back(&mut self) {
        if let Some(Finished { report, inputs: Some(inputs), .. }) = &self.finished {
            self.form.adopt(inputs, &report.settings);
            self.adoptions += 1;
        }
    }

    fn load(&mut self, files: Vec<File>, role: Option<Role>) -> Result<(), String> {
        match &files[..] {
            [file] if Saved::recognises(file) => {
                let saved = Saved::open(file.clone()).map_err(|error| error.to_string())?;
                let note = format!("Opened from {}, which release {} wrote.", file.name, saved.report.version);
                self.show(Finished::opened(saved, note, false));
                Ok(())
            }
            _ => self.form.load(files, role),
        }
    }

    fn start(&mut self, inputs: Option<Inputs>, settings: Settings, aim: Aim) {
        if let Some(inputs) = inputs {
            self.request = Some(Shared::new(Request::Infer(inputs, settings)));
            self.running = Some(Running::start());
            self.aim = Some(aim);
        }
    }

    fn finish(&mut self, report: Report, view: Option<AlignmentView>, inputs: &Inputs, note: String) {
        let view = view.map(Shared::new);
        // A follow-up's change enters the form only now, so that one which is cancelled leaves no trace.
        self.form.choices.settings = report.settings.clone();
        self.reading = Reading::Read(Shared::new(report.input.clone()), view.clone());
        let earlier = self.finished.take().filter(|_| self.aim == Some(Aim::FollowUp)).map(|finished| finished.report);
        let inputs = Some(Shared::new(inputs.clone()));
        self.finished = Some(Finished {
            report: Shared::new(report),
            view,
            inputs,
            earlier,
            note,
            saved: None,
            check: None,
            is_kept: false,
        });
    }

    fn check(&mut self, judge: impl FnOnce(&Saved) -> Check) {
        if let Some(finished) = &mut self.finished {
            finished.check = finished.saved.as_deref().map(judge);
        }
    }

    fn answer(&mut self, request: &Request, response: Response) {
        let is_check = self.running.is_some() && self.aim == Some(Aim::Check);
        match (response, request) {
            (Response::Progress { progress, threads }, _) => {
                self.running.iter_mut().for_each(|running| running.advance(progress.clone(), threads));
                return;
            }
            (Response::Overview(overview, view), _) => {
                self.reading = Reading::Read(Shared::new(*overview), view.map(Shared::new))
            }
            (Response::Mendable(error), _) => self.reading = Reading::Refused(Shared::new(error)),
            (Response::Report(report, view), _) if is_check => {
                self.check(|saved| saved.check_against(&report, view.as_ref()))
            }
            (Response::Failed(message), _) if is_check => self.check(|saved| saved.check_refused(message)),
            (Response::Report(report, view), Request::Infer(inputs, _)) => {
                let note = self.running.as_ref().map(Running::took).unwrap_or_default();
                self.finish(*report, view, inputs, note);
            }
            (Response::Failed(message) | Response::Crashed(message) | Response::Unreachable(message), _) => {
                self.error = Some(message);
            }
            _ => return,
        }
        self.running = None;
        self.request = None;
    }

    fn act(&mut self, action: Action) {
        let settings = self.form.choices.settings.clone();
        match action {
            Action::Load(files, role) => self.error = self.load(files, role).err(),
            Action::Remove(role) => self.form.set(role, None),
            Action::Example(index) => {
                let [alignment, tree] = EXAMPLES[index].files();
                self.form.set(Role::Alignment, Some(alignment));
                self.form.set(Role::Tree, Some(tree));
                self.form.choices.example = Some(index);
            }
            Action::Mend(role, file, edit) => self.form.mend(role, file, edit),
            Action::Refuse(message) => self.error = Some(message),
            Action::Configure(settings) => self.form.choices.configure(settings),
            Action::Adjust(settings) => self.form.choices.settings = settings,
            Action::Open(saved) => self.show(Finished::opened(*saved, KEPT.into(), true)),
            // The user may have been quicker than the storage.
            Action::Restore(..) if self.form != Form::default() || self.finished.is_some() => {}
            Action::Restore(saved, form) => {
                saved.into_iter().for_each(|saved| self.show(Finished::opened(*saved, KEPT.into(), true)));
                form.into_iter().for_each(|form| self.form = *form);
            }
            Action::BringBack => self.bring_back(),
            Action::Undo => self.replaced.take().into_iter().for_each(|form| self.form = form),
            Action::Run => self.start(self.form.inputs(), settings, Aim::Fresh),
            Action::FollowUp(change) => {
                let changed = self.finished.as_ref().and_then(|finished| finished.report.follow_up(&change, &settings));
                changed.into_iter().for_each(|changed| self.start(self.form.inputs(), changed, Aim::FollowUp));
            }
            Action::Check => {
                let Some(Finished { report, inputs, .. }) = self.finished.clone() else { return };
                self.start(inputs.as_deref().cloned(), report.settings.clone(), Aim::Check);
            }
            Action::Cancel => {
                self.running = None;
                self.request = None;
                self.cancelled = true;
            }
            Action::Answer(..) => {}
        }
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut state = (*self).clone();
        match action {
            Action::Answer(request, response) if self.request.as_ref() == Some(&request) => {
                state.answer(&request, response)
            }
            Action::Answer(..) => return self,
            action => {
                state.error = None;
                state.cancelled = false;
                state.aim.take_if(|_| self.running.is_none());
                let is_mend = matches!(action, Action::Mend(..));
                state.act(action);
                if !is_mend && self.form.loses_text_to(&state.form) && !self.is_of_form() {
                    state.replaced = Some(self.form.clone());
                }
                let [old, new] = [&self.form, &state.form];
                let has_other_files = old.alignment != new.alignment || old.tree != new.tree;
                if has_other_files || for_reading(&old.choices.settings) != for_reading(&new.choices.settings) {
                    state.read_again();
                }
            }
        }
        Rc::new(state)
    }
}
