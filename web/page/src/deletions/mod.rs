//! The Deletions tab: a reference and paired reads, streamed through the worker.

mod result;

use crate::components::fields::{choice, field, number};
use crate::components::{DropZone, FilePicker};
use crate::files::Receiver;
use crate::job::{Action, Job, use_job};
use indelscope::deletions::{Fragments, Options};
use indelscope::limits::PAGE_REFERENCE_BASES;
use indelscope::typed::{decimal, whole_number};
use indelscope::wording::{count, list};
use indelscope_messages::{Handle, Request};
use result::DeletionsResult;
use web_sys::File;
use yew::prelude::*;

#[derive(Clone, Default, PartialEq)]
struct Form {
    reference: Option<File>,
    reads: Vec<File>,
    options: Options,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Reference,
    Reads,
}

impl Form {
    /// Files that are dropped are told apart by name, since their content is not read here.
    fn with(mut self, files: Vec<File>, role: Option<Role>) -> Result<Self, String> {
        let is_reads = |file: &File| match role {
            Some(role) if files.len() == 1 || role == Role::Reads => role == Role::Reads,
            _ => file.name().to_lowercase().split('.').skip(1).any(|ending| ["fq", "fastq"].contains(&ending)),
        };
        let (reads, references): (Vec<File>, Vec<File>) = files.iter().cloned().partition(is_reads);
        if references.len() > 1 || reads.len() > 2 {
            let names = list(files.iter().map(File::name));
            return Err(format!(
                "{names} are not one reference and one or two files of reads. Choose them with the two buttons."
            ));
        }
        self.reference = references.into_iter().next().or(self.reference);
        // The second mates' file may come on its own.
        self.reads.retain(|old| reads.iter().all(|new| new.name() != old.name()));
        if self.reads.len() + reads.len() > 2 {
            self.reads.clear();
        }
        self.reads.extend(reads);
        self.reads.sort_by_key(File::name);
        Ok(self)
    }

    fn request(&self) -> Option<Request> {
        let files = [self.reference.as_ref()?].into_iter().chain(&self.reads).map(|file| Handle(file.into()));
        (!self.reads.is_empty()).then(|| Request::Deletions(files.collect(), self.options))
    }
}

#[component]
pub fn DeletionsTab() -> Html {
    let form = use_state(Form::default);
    let (job, dispatch) = use_job();
    // A result never outlives the files and settings that it came from.
    let on_files = dispatch.reform({
        let form = form.setter();
        move |changed: Result<Form, String>| {
            Action::Set(changed.map(|changed| form.set(changed)).map_or_else(Job::Failed, |()| Job::Idle))
        }
    });
    let receiver = |role: Option<Role>| {
        let form = (*form).clone();
        Receiver::Unread(on_files.reform(move |files: Result<Vec<File>, String>| form.clone().with(files?, role)))
    };
    let slot = |role: Role, title: &'static str, files: &[File], hint: String| {
        let name = title.to_lowercase();
        let mut emptied = (*form).clone();
        if role == Role::Reads {
            emptied.reads.clear()
        } else {
            emptied.reference = None
        }
        html! {
            <div class={classes!("slot", "stack", "tight", (!files.is_empty()).then_some("filled"))}>
                <h3>{ title }</h3>
                if files.is_empty() { <p class="muted">{ hint }</p> } else { <p class="name">{ list(files.iter().map(File::name)) }</p> }
                <div class="row">
                    <FilePicker label={format!("Choose {name}…")} id={name} on_files={receiver(Some(role))} />
                    if !files.is_empty() {
                        <button class="link" onclick={on_files.reform(move |_| Ok(emptied.clone()))}>{ "Remove" }</button>
                    }
                </div>
            </div>
        }
    };
    let request = form.request();
    let options = form.options;
    let example = {
        let form = form.setter();
        let dispatch = dispatch.clone();
        move |_| {
            form.set(Form { options, ..Form::default() });
            dispatch.emit(Action::Start(Request::Deletions(Vec::new(), options)));
        }
    };
    let can_run = request.is_some() && !job.is_running();
    let run = dispatch.reform(move |_| request.clone().map_or(Action::Set(Job::Idle), Action::Start));
    let on_options = field(&*form, &on_files.reform(Ok), |form, options| form.options = options);
    html! {
        <DropZone on_files={receiver(None)} tabs={&["deletions"][..]}>
            <section class="card stack">
                <div>
                    <h2>{ "Where are the long deletions?" }</h2>
                    <p class="muted">{ "Bring a reference and paired short reads. Reads that cross a deletion of 20 bases or more are \
                        split, and their mates help to place each part." }</p>
                </div>
                <div class="columns">
                    { slot(Role::Reference, "Reference", form.reference.as_slice(), format!("Drop it here: FASTA of up to {} bases, plain or gzipped.", count(PAGE_REFERENCE_BASES.most))) }
                    { slot(Role::Reads, "Reads", &form.reads, "Drop them here: FASTQ, in two files or interleaved, plain or gzipped.".into()) }
                </div>
                <div class="row">
                    <button id="run-deletions" class="primary" disabled={!can_run} onclick={run}>{ "Run" }</button>
                    <button id="example-deletions" onclick={example}>{ "Run a simulated example" }</button>
                </div>
                <details>
                    <summary>{ "Settings" }{ if options == Options::default() { "" } else { " (changed)" } }</summary>
                    <fieldset class="row" disabled={job.is_running()} aria-label="Settings">{ settings(options, &on_options) }</fieldset>
                </details>
                { job.status(&dispatch) }
            </section>
            if let Job::Done(answer, took) = &job {
                <DeletionsResult key={answer.identity()} answer={answer.clone()} note={took.clone()} />
            }
        </DropZone>
    }
}

fn settings(options: Options, on_change: &Callback<Options>) -> Html {
    let laws = [(None, "measured"), (options.fragments.or(Some(Fragments { mean: 300.0, deviation: 30.0 })), "given")];
    let on_law = field(&options, on_change, |options, law| options.fragments = law);
    html! {
        <>
            { number("Least MAPQ", options.least_mapq, whole_number, field(&options, on_change, |options, mapq| options.least_mapq = mapq)) }
            { number("Least call quality", options.least_quality, whole_number, field(&options, on_change, |options, quality| options.least_quality = quality)) }
            { choice("Mate update", [(true, "on"), (false, "off")], &options.mate_update, field(&options, on_change, |options, on| options.mate_update = on)) }
            { choice("Fragment length", laws, &options.fragments, on_law.clone()) }
            if let Some(law) = options.fragments {
                { number("Mean", law.mean, decimal, on_law.reform(move |mean| Some(Fragments { mean, ..law }))) }
                { number("Deviation", law.deviation, decimal, on_law.reform(move |deviation| Some(Fragments { deviation, ..law }))) }
            }
        </>
    }
}
