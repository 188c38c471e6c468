//! The Gaps tab: two sequences, and which gaps of their alignment can be trusted.

mod picker;
mod result;
mod training;

pub use picker::RowPicker;

use crate::components::fields::{choice, field, number};
use crate::components::{DropZone, FilePicker, Shared};
use crate::files::Brought;
use crate::job::{Action, Job, use_job};
use indelscope::formats::File;
use indelscope::gaps::{Choices, GapModel, Matrix, Sequence};
use indelscope::typed::whole_number;
use indelscope_messages::{Request, Response};
use picker::chooser;
use result::GapsResult;
use training::Training;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

const EXAMPLE: &str = include_str!("../../../../www/examples/pair.fasta");
const NAMES: [&str; 2] = ["first", "second"];

/// The two boxes are what is aligned. A file of more sequences fills them through a choice.
#[derive(Clone, Default, PartialEq)]
struct Form {
    boxes: [String; 2],
    offered: Option<Offer>,
    choices: Choices,
    model: Option<Shared<GapModel>>,
}

#[derive(Clone, PartialEq)]
struct Offer {
    sequences: Shared<Vec<Sequence>>,
    chosen: [usize; 2],
}

/// Changes the form, and may then ask for a run or fail with a message.
type Edit = Box<dyn FnOnce(&mut Form) -> Result<Option<Request>, String>>;

fn without_run(change: impl FnOnce(&mut Form) + 'static) -> Edit {
    Box::new(|form| {
        change(form);
        Ok(None)
    })
}

impl Form {
    fn take(&mut self, sequences: Vec<Sequence>, chosen: [usize; 2]) {
        match &sequences[..] {
            // A lone sequence completes a pair, or starts a new one.
            [one] => match self.boxes.iter().position(|text| text.trim().is_empty()) {
                Some(empty) => self.boxes[empty] = one.to_fasta(),
                None => self.boxes = [one.to_fasta(), String::new()],
            },
            _ => self.boxes = chosen.map(|index| sequences[index].to_fasta()),
        }
        self.offered = (sequences.len() > 2).then(|| Offer { sequences: Shared::new(sequences), chosen });
    }

    fn load(&mut self, files: &[File]) -> Result<(), String> {
        let read =
            files.iter().map(Sequence::read_all).collect::<Result<Vec<_>, _>>().map_err(|error| error.to_string())?;
        self.take(read.concat(), [0, 1]);
        Ok(())
    }

    /// Whatever the boxes hold is read as one list, so that both sequences may be pasted into one.
    fn request(&mut self) -> Result<Option<Request>, String> {
        let filled = NAMES.iter().zip(&self.boxes).filter(|(_, text)| !text.trim().is_empty());
        let read = filled
            .map(|(name, text)| Sequence::read_all(&File::new(*name, text.as_bytes())))
            .collect::<Result<Vec<_>, _>>();
        match <[Sequence; 2]>::try_from(read.map_err(|error| error.to_string())?.concat()) {
            Ok(pair) => Ok(Some(Request::Gaps(pair, self.choices, self.model.as_deref().cloned().map(Box::new)))),
            Err(few) if few.len() < 2 => Err("Two sequences are needed. Paste one into each box.".into()),
            Err(many) => {
                self.take(many, [0, 1]);
                Ok(None)
            }
        }
    }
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
    // A result never outlives the form that it came from.
    let edit = {
        let form = form.clone();
        let dispatch = dispatch.clone();
        Callback::from(move |change: Edit| {
            let mut changed = (*form).clone();
            let action = change(&mut changed).map(|request| request.map_or(Action::Set(Job::Idle), Action::Start));
            dispatch.emit(action.unwrap_or_else(|message| Action::Set(Job::Failed(message))));
            form.set(changed);
        })
    };
    let on_change = edit.reform(|changed: Form| without_run(move |form| *form = changed));
    let run_on = edit.reform(|sequences: Vec<Sequence>| {
        Box::new(move |form| {
            form.take(sequences, [0, 1]);
            form.request()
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
            without_run(move |form| form.boxes[side] = text)
        });
        html! {
            <label class="slider">
                { format!("The {} sequence", NAMES[side]) }
                <textarea name={NAMES[side]} rows="5" spellcheck="false" placeholder="FASTA, or just the letters" value={form.boxes[side].clone()} {oninput} />
            </label>
        }
    };
    let offer = form.offered.clone().map(|Offer { sequences, chosen }| {
        let names = sequences.iter().map(|sequence| &*sequence.name);
        let all = sequences.clone();
        let on_choose = edit.reform(move |chosen: [usize; 2]| {
            let all = all.to_vec();
            without_run(move |form| form.take(all, chosen))
        });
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
                    <div class="row">
                        <button id="run-gaps" class="primary" disabled={job.is_running()} onclick={edit.reform(|_| Box::new(Form::request))}>{ "Run" }</button>
                        { scoring(&form, &on_change) }
                    </div>
                    { job.status(&dispatch) }
                </section>
            </DropZone>
            if let Job::Done(answer, took) = &job && let Response::Gaps(report) = &**answer {
                <GapsResult key={answer.identity()} report={Shared::new((**report).clone())} note={took.clone()} />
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
            { number("Gap open", open, whole_number, field(form, on_change, |form, open| form.choices.open = open)) }
            { number("Extend", extend, whole_number, field(form, on_change, |form, extend| form.choices.extend = extend)) }
        </>
    }
}
