//! The Infer tab's state, and every way in which it changes.

use super::examples::EXAMPLES;
use crate::components::{Running, Shared};
use indelscope::alignment_view::AlignmentView;
use indelscope::formats::{Content, File};
use indelscope::input::Overview;
use indelscope::model::Ranges;
use indelscope::report::Report;
use indelscope::report::Settings;
use indelscope::run::{Check, Inputs, Saved};
use indelscope_messages::{Request, Response};
use std::rc::Rc;
use yew::Reducible;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Alignment,
    Tree,
}

#[derive(Clone, Default, PartialEq)]
pub struct Files {
    pub alignment: Option<Shared<File>>,
    pub tree: Option<Shared<File>>,
}

impl Files {
    pub fn get(&self, role: Role) -> Option<Shared<File>> {
        match role {
            Role::Alignment => self.alignment.clone(),
            Role::Tree => self.tree.clone(),
        }
    }

    fn set(&mut self, role: Role, file: Option<File>) {
        match role {
            Role::Alignment => self.alignment = file.map(Shared::new),
            Role::Tree => self.tree = file.map(Shared::new),
        }
    }
}

impl From<Inputs> for Files {
    fn from(Inputs { alignment, tree }: Inputs) -> Self {
        Self { alignment: Some(Shared::new(alignment)), tree: tree.map(Shared::new) }
    }
}

#[derive(Clone, PartialEq)]
pub struct Finished {
    pub report: Shared<Report>,
    pub view: Option<Shared<AlignmentView>>,
    /// The run that this one follows up.
    pub earlier: Option<Shared<Report>>,
    /// How long it took, or where it came from.
    pub note: String,
    /// The file that it came from, if any, and what a rerun then showed.
    pub saved: Option<Shared<Saved>>,
    pub check: Option<Check>,
}

impl Finished {
    fn new(report: Report, view: Option<AlignmentView>, note: String) -> Self {
        Self { report: Shared::new(report), view: view.map(Shared::new), earlier: None, note, saved: None, check: None }
    }
}

/// Why a run was started. The last result stays until it ends, unless it is a fresh one.
#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    Fresh,
    FollowUp,
    Check,
}

#[derive(Clone, Default, PartialEq)]
pub struct State {
    pub files: Files,
    pub example: Option<usize>,
    /// What was read from the files.
    pub overview: Option<Shared<Overview>>,
    pub view: Option<Shared<AlignmentView>>,
    pub settings: Settings,
    pub running: Option<(Running, Aim)>,
    pub cancelled: bool,
    /// Always of the present files.
    pub finished: Option<Finished>,
    pub error: Option<String>,
    /// The rows without which that error would go.
    pub dispensable: Vec<String>,
    /// Whether the worker died on these files, perhaps before it had read them.
    crashed: bool,
    /// What the worker should be doing. The tab starts, replaces or cancels the worker's job to match.
    pub request: Option<Shared<Request>>,
}

pub enum Action {
    /// A single file takes the given role, if there is one; otherwise content decides.
    Load(Vec<File>, Option<Role>),
    Remove(Role),
    Example(usize),
    Refuse(String),
    Configure(Settings),
    /// Settings that change what is read.
    Reread(Settings),
    Run(Settings, Aim),
    Cancel,
    Answer(Shared<Request>, Response),
}

impl State {
    pub fn can_run(&self) -> bool {
        self.request.is_none()
            && (self.crashed || self.overview.as_ref().is_some_and(|overview| overview.tree_length.is_some()))
    }

    /// Of the files, or of the saved run that was opened.
    pub fn shown_view(&self) -> Option<&Shared<AlignmentView>> {
        self.view.as_ref().or_else(|| self.finished.as_ref()?.view.as_ref())
    }

    pub fn inputs(&self) -> Option<Inputs> {
        Some(Inputs { alignment: self.files.alignment.as_deref()?.clone(), tree: self.files.tree.as_deref().cloned() })
    }

    /// Nothing that came from the old files outlives them.
    fn files_changed(&mut self, example: Option<usize>) {
        // Priors, an outgroup and a genetic code that served other data say nothing of these.
        let priors = if self.finished.is_some() { Ranges::new() } else { self.settings.priors.clone() };
        let outgroup = if self.finished.is_some() { Vec::new() } else { self.settings.outgroup.clone() };
        let genetic_code = self.settings.genetic_code.filter(|_| self.finished.is_none());
        let Settings { method, aligner, effort, seed, .. } = self.settings;
        let settings =
            Settings { method, aligner, effort, seed, priors, outgroup, genetic_code, ..Settings::default() };
        *self = Self { files: self.files.clone(), example, settings, ..Self::default() };
        self.inspect();
    }

    fn inspect(&mut self) {
        // A misspelt outgroup is for the run to refuse: it must not keep the files from being read.
        let settings = Settings { outgroup: Vec::new(), ..self.settings.clone() };
        self.request = self.inputs().map(|inputs| Shared::new(Request::Inspect(inputs, settings)));
    }

    /// A saved run brings its files and settings. A report has no files.
    fn open(&mut self, saved: Saved) {
        let Saved { report, inputs, view, file, .. } = &saved;
        let note = format!("Opened from {}, which release {} wrote.", file.name, report.version);
        let finished = Finished::new(report.clone(), view.clone(), note);
        *self = Self {
            overview: inputs.is_some().then(|| Shared::new(report.input.clone())),
            files: inputs.clone().map(Files::from).unwrap_or_default(),
            settings: report.settings.clone(),
            finished: Some(Finished { saved: Some(Shared::new(saved)), ..finished }),
            ..Self::default()
        };
    }

    fn load(&mut self, files: Vec<File>, role: Option<Role>) {
        if let [file] = &files[..]
            && Saved::recognises(file)
        {
            match Saved::open(file.clone()) {
                Ok(saved) => self.open(saved),
                Err(error) => self.error = Some(error.to_string()),
            }
            return;
        }
        let role = role.filter(|_| files.len() == 1);
        let by_content = |file: &File| if file.content() == Content::Tree { Role::Tree } else { Role::Alignment };
        let mut roles: Vec<Role> = files.iter().map(|file| role.unwrap_or_else(|| by_content(file))).collect();
        // Beside an alignment, a file that cannot be recognised is taken for the tree, and gets a tree's error.
        if roles == [Role::Alignment; 2]
            && let Some(unknown) = files.iter().position(|file| file.content() == Content::Other)
        {
            roles[unknown] = Role::Tree;
        }
        if roles.len() > 2 || (roles.len() == 2 && roles[0] == roles[1]) {
            let names = indelscope::wording::list(files.into_iter().map(|file| file.name));
            self.error =
                Some(format!("{names} are not one alignment and one tree. Bring one of each, or use the Study tab."));
            return;
        }
        // Half of an example is of no use with the user's own file.
        if self.example.is_some() {
            self.files = Files::default();
        }
        for (role, file) in roles.into_iter().zip(files) {
            self.files.set(role, Some(file));
        }
        self.files_changed(None);
    }

    fn finish(&mut self, report: Report, view: Option<AlignmentView>, running: &Running, aim: Aim) {
        self.overview = Some(Shared::new(report.input.clone()));
        self.settings = report.settings.clone();
        if aim == Aim::FollowUp {
            self.view = None;
        }
        let earlier = self.finished.take().map(|finished| finished.report);
        self.finished = Some(Finished { earlier, ..Finished::new(report, view, running.took()) });
    }

    fn check(&mut self, judge: impl FnOnce(&Saved) -> Check) {
        if let Some(finished) = &mut self.finished {
            finished.check = finished.saved.as_deref().map(judge);
        }
    }

    fn answer(&mut self, response: Response) {
        match (response, self.running.take()) {
            (Response::Progress { progress, threads }, Some((mut running, aim))) => {
                running.advance(progress, threads);
                self.running = Some((running, aim));
                return;
            }
            (Response::Overview(overview, view), _) => {
                self.overview = Some(Shared::new(*overview));
                self.view = view.map(Shared::new);
            }
            (Response::Report(report, view), Some((_, Aim::Check))) => {
                self.check(|saved| saved.check_against(&report, view.as_ref()));
            }
            (Response::Failed(message), Some((_, Aim::Check))) => self.check(|saved| saved.check_refused(message)),
            (Response::Report(report, view), Some((running, aim))) => self.finish(*report, view, &running, aim),
            (Response::Failed(message), _) => self.error = Some(message),
            (Response::Mendable(message, rows), _) => {
                self.error = Some(message);
                self.dispensable = rows;
            }
            (Response::Crashed(message), _) => {
                self.error = Some(message);
                self.crashed = true;
            }
            _ => return,
        }
        self.request = None;
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut state = Rc::unwrap_or_clone(self);
        match action {
            Action::Load(files, role) => state.load(files, role),
            Action::Remove(role) => {
                state.files.set(role, None);
                state.files_changed(None);
            }
            Action::Example(index) => {
                let [alignment, tree] = EXAMPLES[index].files();
                state.files = Inputs { alignment, tree: Some(tree) }.into();
                state.files_changed(Some(index));
            }
            Action::Refuse(message) => state.error = Some(message),
            Action::Configure(settings) => {
                let is_read_anew = settings.genetic_code != state.settings.genetic_code && state.finished.is_none();
                state.settings = settings;
                if is_read_anew {
                    state.error = None;
                    state.inspect();
                }
            }
            Action::Reread(settings) => {
                state = State { files: state.files, example: state.example, settings, ..State::default() };
                state.inspect();
            }
            Action::Run(settings, aim) => {
                if let Some(inputs) = state.inputs() {
                    state.request = Some(Shared::new(Request::Infer(inputs, settings)));
                    state.running = Some((Running::start(), aim));
                    state.cancelled = false;
                    state.error = None;
                    if aim == Aim::Fresh {
                        state.finished = None;
                    }
                }
            }
            Action::Cancel => {
                state.running = None;
                state.request = None;
                state.cancelled = true;
            }
            Action::Answer(request, response) if state.request.as_ref() == Some(&request) => state.answer(response),
            Action::Answer(..) => {}
        }
        Rc::new(state)
    }
}
