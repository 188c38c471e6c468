//! The Deletions tab: a reference and paired reads, streamed through the worker.

mod form;
mod result;

use crate::components::fields::{choice, field, number};
use crate::components::{DropZone, FilePicker, Typed, unless_mistyped};
use crate::files::Receiver;
use crate::job::{Action, use_job};
use form::{Form, Slot};
use indelscope::deletions::{Fragments, Options};
use indelscope::limits::PAGE_REFERENCE_BASES;
use indelscope::typed::{decimal, whole_number};
use indelscope::wording::count;
use result::DeletionsResult;
use web_sys::File;
use yew::prelude::*;

#[component]
pub fn DeletionsTab() -> Html {
    let form = use_state(Form::default);
    let (job, dispatch) = use_job();
    let on_change = dispatch.reform({
        let form = form.setter();
        move |changed: Result<Form, String>| Action::Edited(changed.map(|changed| form.set(changed)))
    });
    let receiver = |slot: Option<Slot>| {
        let form = (*form).clone();
        Receiver::Unread(on_change.reform(move |files: Result<Vec<File>, String>| form.clone().with(files?, slot)))
    };
    let slot = |slot: Slot, id: &'static str, title: &'static str, hint: String| {
        let mut emptied = (*form).clone();
        let file = emptied.files[slot as usize].take();
        html! {
            <DropZone on_files={receiver(Some(slot))}>
                <div class={classes!("slot", "stack", "tight", id, file.is_some().then_some("filled"))}>
                    <h3>{ title }</h3>
                    if let Some(file) = &file { <p class="name">{ file.name() }</p> } else { <p class="muted">{ hint }</p> }
                    <div class="row">
                        <FilePicker label={format!("Choose {id}…")} {id} on_files={receiver(Some(slot))} />
                        if file.is_some() {
                            <button class="link" onclick={on_change.reform(move |_| Ok(emptied.clone()))}>{ "Remove" }</button>
                        }
                    </div>
                </div>
            </DropZone>
        }
    };
    let request = form.request();
    let example = form.example();
    // Until there are files to run, the example is what the settings apply to.
    let current = request.clone().unwrap_or(example.clone());
    let start = |request| unless_mistyped(&dispatch.reform(move |()| Action::Start(Clone::clone(&request))));
    let options = &form.options;
    let on_options = field(&*form, &on_change.reform(Ok), |form, options| form.options = options);
    html! {
        <DropZone on_files={receiver(None)} tabs={&["deletions"][..]}>
            <section class="card stack">
                <div>
                    <h2>{ "Where are the long deletions?" }</h2>
                    <p class="muted">{ "Bring a reference and paired short reads. Reads that cross a deletion of 20 bases or more are \
                        split, and their mates help to place each part." }</p>
                </div>
                <div class="columns three">
                    { slot(Slot::Reference, "reference", "Reference", format!("Drop it here: FASTA of up to {} bases, plain or gzipped.", count(PAGE_REFERENCE_BASES.most))) }
                    { slot(Slot::Reads, "reads", "Reads", "Drop them here: FASTQ, plain or gzipped.".into()) }
                    { slot(Slot::Mates, "mates", "Their mates", "The second file, unless the first holds both reads of each pair.".into()) }
                </div>
                <div class="row">
                    <button id="run-deletions" class="primary" disabled={request.is_none() || job.is_running()} onclick={start(current.clone())}>{ "Run" }</button>
                    <button id="example-deletions" onclick={start(example.clone())}>{ "Run a simulated example" }</button>
                </div>
                <details>
                    <summary>{ "Settings" }{ if *options == Options::default() { "" } else { " (changed)" } }</summary>
                    <fieldset class="row settings" disabled={job.is_running()} aria-label="Settings">{ settings(options, &on_options) }</fieldset>
                </details>
                { job.status(&dispatch) }
            </section>
            if let Some(done) = &job.done {
                <DeletionsResult key={done.answer.identity()} done={done.clone()}
                    notice={done.outdated(Some(if *done.request == example { &example } else { &current }))} />
            }
        </DropZone>
    }
}

fn settings(options: &Options, on_change: &Callback<Options>) -> Html {
    let laws = [(None, "measured"), (options.fragments.or(Some(Fragments { mean: 300.0, deviation: 30.0 })), "given")];
    let on_law = field(options, on_change, |options, law| options.fragments = law);
    let on_sample = field(options, on_change, |options, sample| options.sample = sample);
    let take = Callback::from(move |sample: String| {
        let named = Options { sample: sample.trim().into(), ..Options::default() };
        named
            .check()
            .map(|()| on_sample.emit(named.sample))
            .map_err(|_| "a name needs plain letters, digits or punctuation".into())
    });
    html! {
        <>
            <Typed label="Sample" name="sample" class="names" value={options.sample.clone()} {take} />
            { number("Least MAPQ", options.least_mapq, whole_number, field(options, on_change, |options, mapq| options.least_mapq = mapq)) }
            { number("Least call quality", options.least_quality, whole_number, field(options, on_change, |options, quality| options.least_quality = quality)) }
            { choice("Mate update", [(true, "on"), (false, "off")], &options.mate_update, field(options, on_change, |options, on| options.mate_update = on)) }
            { choice("Fragment length", laws, &options.fragments, on_law.clone()) }
            if let Some(law) = options.fragments {
                { number("Mean", law.mean, decimal, on_law.reform(move |mean| Some(Fragments { mean, ..law }))) }
                { number("Deviation", law.deviation, decimal, on_law.reform(move |deviation| Some(Fragments { deviation, ..law }))) }
            }
        </>
    }
}
