//! The Gaps tab: two sequences, and which gaps of their alignment can be trusted.

mod form;
mod picker;
mod result;
mod training;

pub use picker::RowPicker;

use crate::components::fields::{choice, field, number};
use crate::components::{DropZone, FilePicker, Shared, lead_to_mistyped, unless_mistyped};
use crate::files::Brought;
use crate::job::{Action, use_job};
use form::{Form, NAMES, Offer};
use indelscope::formats::File;
use indelscope::gaps::{Choices, Matrix, Sequence};
use indelscope::typed::decimal;
use indelscope_messages::{Request, Response};
use picker::chooser;
use result::GapsResult;
use training::Training;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

const EXAMPLE: &str = include_str!("../../../../www/examples/pair.fasta");

/// Changes the form, and may then ask for a run or fail with a message.
type Edit = Box<dyn FnOnce(&mut Form) -> Result<Option<Request>, String>>;

fn without_run(change: impl FnOnce(&mut Form) + 'static) -> Edit {
    Box::new(|form| {
        change(form);
        Ok(None)
    })
}

#[derive(PartialEq, Properties)]
pub struct Props {
    /// Two rows from the Infer tab, to be aligned at once.
    pub sent: Option<Shared<[Sequence; 2]>>,
}

#[component]
pub fn GapsTab(Props { sent }: &Props) -> Html {
    let form = use_state(Form::default);
    let (job, dispatch) = use_job();
    // It keeps its identity, so that typing redraws no figure.
    let report = use_memo(job.answer().cloned(), |answer| match answer.as_deref() {
        Some(Response::Gaps(report)) => Some(Shared::new((**report).clone())),
        _ => None,
    });
    let edit = {
        let form = form.clone();
        let dispatch = dispatch.clone();
        Callback::from(move |change: Edit| {
            let mut changed = (*form).clone();
            dispatch.emit(match change(&mut changed) {
                Ok(Some(request)) => Action::Start(request),
                outcome => Action::Edited(outcome.map(drop)),
            });
            form.set(changed);
        })
    };
    let on_change = edit.reform(|changed: Form| without_run(move |form| *form = Form { reset: None, ..changed }));
    let run_on = edit.reform(|sequences: Vec<Sequence>| {
        Box::new(move |form| {
            form.take(sequences);
            if lead_to_mistyped("gaps") { Ok(None) } else { form.run() }
        })
    });
    use_effect_with(sent.clone(), {
        let run_on = run_on.clone();
        move |sent| sent.iter().for_each(|pair| run_on.emit(pair.to_vec()))
    });
    let on_files = edit.reform(|brought: Brought| Box::new(move |form| form.load(&brought?).map(|()| None)));
    let example = run_on.reform(|_| Sequence::read_all(&File::new("example", EXAMPLE)).expect("the tests read it"));
    let text_box = |side: usize| {
        let oninput = edit.reform(move |event: InputEvent| {
            let text = event.target_unchecked_into::<HtmlTextAreaElement>().value();
            without_run(move |form| form.type_in(side, text))
        });
        let on_files =
            edit.reform(move |brought: Brought| Box::new(move |form| form.load_into(side, &brought?).map(|()| None)));
        html! {
            <DropZone {on_files}>
                <label class="slider">
                    { format!("The {} sequence", NAMES[side]) }
                    <textarea name={NAMES[side]} rows="5" spellcheck="false" placeholder="FASTA, or just the letters" value={form.boxes[side].clone()} {oninput} />
                </label>
            </DropZone>
        }
    };
    let offer = form.offered.clone().map(|Offer { sequences, chosen }| {
        let names = sequences.iter().map(|sequence| &*sequence.name);
        let on_choose = edit.reform(|chosen: [usize; 2]| without_run(move |form| form.choose(chosen)));
        html! { <div class="row offer"><p>{ format!("There are {} sequences. Choose two:", sequences.len()) }</p>{ chooser(names, chosen, &on_choose) }</div> }
    });
    html! {
        <div class="stack">
            <DropZone on_files={&on_files} tabs={&["gaps"][..]}>
                <section class="card stack">
                    <div>
                        <h2>{ "Which gaps of a pairwise alignment can you trust?" }</h2>
                        <p class="muted">{ "Paste or drop two proteins or two DNA sequences, or pick two rows in the Infer tab. They are \
                            aligned, and each gap is judged." }</p>
                    </div>
                    <div class="columns">{ text_box(0) }{ text_box(1) }</div>
                    <div class="row">
                        <FilePicker id="pair-files" label="Choose a file…" on_files={&on_files} />
                        <button id="example-pair" onclick={example}>{ "Run a simulated example" }</button>
                    </div>
                    { offer.unwrap_or_default() }
                    <div class="row settings">
                        <button id="run-gaps" class="primary" disabled={job.is_running()} onclick={unless_mistyped(&edit.reform(|()| Box::new(Form::run)))}>{ "Run" }</button>
                        { scoring(&form, &on_change) }
                    </div>
                    if let Some(reset) = &form.reset {
                        <p class="muted reset" role="status">{ reset }</p>
                    }
                    { job.status(&dispatch) }
                </section>
            </DropZone>
            if let Some((done, report)) = job.done.as_ref().zip((*report).clone()) {
                <GapsResult key={done.answer.identity()} {report} note={done.took.clone()} notice={done.outdated(form.request().as_ref())} />
            }
            <Training choices={form.choices} model={form.model.clone()} on_model={field(&*form, &on_change, |form, model| form.model = Some(model))} />
        </div>
    }
}

fn scoring(form: &Form, on_change: &Callback<Form>) -> Html {
    if let Some(model) = &form.model {
        return html! {
            <>
                <p class="own-model">{ format!("With your model, for {}.", model.scoring) }</p>
                <button onclick={field(form, on_change, |form, _| form.model = None)}>{ "Back to the built-in models" }</button>
            </>
        };
    }
    let matrices =
        [(None, "by the letters")].into_iter().chain(Matrix::ALL.map(|matrix| (Some(matrix), matrix.label())));
    let Choices { local, matrix, open, extend } = form.choices;
    html! {
        <>
            { choice("Mode", [(false, "global"), (true, "local")], &local, field(form, on_change, |form, local| form.choices.local = local)) }
            { choice("Matrix", matrices, &matrix, field(form, on_change, |form, matrix| form.choices.matrix = matrix)) }
            { number("Gap open", open, decimal, field(form, on_change, |form, open| form.choices.open = open)) }
            { number("Extend", extend, decimal, field(form, on_change, |form, extend| form.choices.extend = extend)) }
        </>
    }
}
