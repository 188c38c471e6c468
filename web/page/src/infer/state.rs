//! The Infer tab's state, and every way in which it changes.

use super::examples::EXAMPLES;
use crate::components::{Running, Shared};
use indelscope::alignment_view::AlignmentView;
use indelscope::formats::{Content, File};
use indelscope::input::Overview;
use indelscope::model::Ranges;
use indelscope::report::Report;
use indelscope::report::Settings;
use indelscope::run::{Inputs, Run, compare};
use indelscope_messages::{Request, Response};
use std::rc::Rc;
use yew::Reducible;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Alignment,
    Tree,
}

#[derive(Clone, PartialEq)]
pub struct Finished {
    pub report: Shared<Report>,
    pub view: Option<Shared<AlignmentView>>,
    /// The run that this one follows up.
    pub earlier: Option<Shared<Report>>,
    /// How long it took, or where it came from.
    pub note: String,
    /// Whether it came from a file, and what a rerun then showed.
    pub opened: bool,
    pub check: Option<Result<String, String>>,
}

impl Finished {
    fn new(report: Report, view: Option<AlignmentView>, note: String) -> Self {
        Self {
            report: Shared::new(report),
            view: view.map(Shared::new),
            earlier: None,
            note,
            opened: false,
            check: None,
        }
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
    /// By [`Role`].
    pub files: [Option<Shared<File>>; 2],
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

    pub fn inputs(&self) -> Option<Inputs> {
        let [alignment, tree] = self.files.each_ref().map(|file| file.as_deref().cloned());
        Some(Inputs { alignment: alignment?, tree })
    }

    /// Nothing that came from the old files outlives them.
    fn files_changed(&mut self, example: Option<usize>) {
        // Priors that served other data, or were widened for them, say nothing of these.
        let priors = if self.finished.is_some() { Ranges::new() } else { self.settings.priors.clone() };
        let settings = Settings { exclude: Vec::new(), build_tree: false, priors, ..self.settings.clone() };
        *self = Self { files: self.files.clone(), example, settings, ..Self::default() };
        self.inspect();
    }

    fn inspect(&mut self) {
        self.request = self.inputs().map(|inputs| Shared::new(Request::Inspect(inputs, self.settings.clone())));
    }

    /// A saved run brings its files and settings. A report has no files.
    fn open(&mut self, file: &File) -> Result<(), indelscope::error::InputError> {
        let (files, report, view) = if file.is_zip() {
            let Run { inputs, report, view } = Run::open(file)?;
            ([Some(inputs.alignment), inputs.tree], report, view)
        } else {
            ([None, None], file.read(Report::from_json)?, None)
        };
        let note = format!("Opened from {}, which release {} wrote.", file.name, report.version);
        *self = Self {
            overview: files[0].as_ref().map(|_| Shared::new(report.input.clone())),
            files: files.map(|file| file.map(Shared::new)),
            settings: report.settings.clone(),
            finished: Some(Finished { opened: true, ..Finished::new(report, view, note) }),
            ..Self::default()
        };
        Ok(())
    }

    fn load(&mut self, files: Vec<File>, role: Option<Role>) {
        if let [file] = &files[..]
            && (file.is_zip() || file.content() == Content::Report)
        {
            return self.error = self.open(file).err().map(|error| error.to_string());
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
            self.files = [None, None];
        }
        roles.into_iter().zip(files).for_each(|(role, file)| self.files[role as usize] = Some(Shared::new(file)));
        self.files_changed(None);
    }

    fn finish(&mut self, report: Report, view: Option<AlignmentView>, running: &Running, aim: Aim) {
        if let (Aim::Check, Some(saved)) = (aim, &mut self.finished) {
            return saved.check = Some(compare(&saved.report, &report));
        }
        self.overview = Some(Shared::new(report.input.clone()));
        self.settings = report.settings.clone();
        self.view.take_if(|_| aim == Aim::FollowUp);
        let earlier = self.finished.take().map(|finished| finished.report);
        self.finished = Some(Finished { earlier, ..Finished::new(report, view, running.took()) });
    }

    fn answer(&mut self, response: Response) {
        match (response, self.running.take()) {
            (Response::Progress { progress, threads }, Some((mut running, aim))) => {
                running.advance(progress, threads);
                return self.running = Some((running, aim));
            }
            (Response::Overview(overview, view), _) => {
                self.overview = Some(Shared::new(*overview));
                self.view = view.map(Shared::new);
            }
            (Response::Report(report, view), Some((running, aim))) => self.finish(*report, view, &running, aim),
            (Response::Failed(message), _) => self.error = Some(message),
            (Response::Crashed(message), _) => (self.error, self.crashed) = (Some(message), true),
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
                state.files[role as usize] = None;
                state.files_changed(None);
            }
            Action::Example(index) => {
                state.files = EXAMPLES[index].files().map(|file| Some(Shared::new(file)));
                state.files_changed(Some(index));
            }
            Action::Refuse(message) => state.error = Some(message),
            Action::Configure(settings) => state.settings = settings,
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
                    state.finished.take_if(|_| aim == Aim::Fresh);
                }
            }
            Action::Cancel => (state.running, state.request, state.cancelled) = (None, None, true),
            Action::Answer(request, response) if state.request.as_ref() == Some(&request) => state.answer(response),
            Action::Answer(..) => {}
        }
        Rc::new(state)
    }
}
