//! Training a model on the user's families, and scoring the rules against them.

use crate::components::{DropZone, FigureCard, FilePicker, Shared, TableCard, cautions, unless_mistyped};
use crate::files::{Brought, download};
use crate::job::{Action, use_job};
use indelscope::formats::File;
use indelscope::gaps::evaluation::Evaluation;
use indelscope::gaps::families::gather;
use indelscope::gaps::{Choices, GapModel};
use indelscope::plot::gaps::PRECISION_RECALL;
use indelscope::wording::count;
use indelscope_messages::{Request, Response};
use yew::prelude::*;

type Ask = fn(Vec<File>, Choices, Option<Box<GapModel>>) -> Request;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub choices: Choices,
    pub model: Option<Shared<GapModel>>,
    pub on_model: Callback<Shared<GapModel>>,
}

#[component]
pub fn Training(Props { choices, model, on_model }: &Props) -> Html {
    let families = use_state(Shared::<Vec<File>>::default);
    // Each has its own job, so that neither's answer replaces the other's.
    let (training, train) = use_job();
    let (evaluation, evaluate) = use_job();
    let is_running = training.is_running() || evaluation.is_running();
    let settle = train.reform(Action::Edited);
    let on_files = settle.reform({
        let families = families.setter();
        let on_model = on_model.clone();
        let evaluate = evaluate.clone();
        move |brought: Brought| {
            let files = brought?;
            match &files[..] {
                [file] if let Ok(model) = file.read(GapModel::from_json) => on_model.emit(Shared::new(model)),
                _ => families.set(Shared::new(gather(files).map_err(|error| error.to_string())?)),
            }
            evaluate.emit(Action::Edited(Ok(())));
            Ok(())
        }
    });
    let on_model_file = settle.reform({
        let on_model = on_model.clone();
        move |brought: Brought| {
            brought?[0]
                .read(GapModel::from_json)
                .map(|model| on_model.emit(Shared::new(model)))
                .map_err(|error| error.to_string())
        }
    });
    let choices = model.as_ref().map_or(*choices, |model| model.scoring.choices());
    let starter = |class: &'static str, label: &'static str, dispatch: &Callback<Action>, request: Ask| {
        let files = (*families).clone();
        let model = model.clone();
        let start = move |()| Action::Start(request(files.to_vec(), choices, model.as_deref().cloned().map(Box::new)));
        html! { <button {class} disabled={families.is_empty() || is_running} onclick={unless_mistyped(&dispatch.reform(start))}>{ label }</button> }
    };
    let outdated = evaluation.done.as_ref().map(|done| {
        let is_current = matches!(&*done.request, Request::Evaluate(files, used, own)
            if *files == **families && *used == choices && own.as_deref() == model.as_deref());
        done.outdated(is_current.then_some(&*done.request))
    });
    let [trained, scored] = [&training, &evaluation].map(|job| job.answer().map(|answer| answered(answer, on_model)));
    html! {
        <DropZone on_files={&on_files}>
            <section class="card stack training">
                <div>
                    <h2>{ "Train and evaluate on your own families" }</h2>
                    <p class="muted">{ "One family to a file, under the mode and scores chosen above. Training counts the chains on \
                        every pair. Evaluating needs reference alignments; where a file mixes the cases, only upper case is trusted." }</p>
                </div>
                <div class="row">
                    <FilePicker id="families" label="Choose families or a zip…" on_files={&on_files} />
                    { starter("train", "Train", &train, |files, choices, _| Request::Train(files, choices)) }
                    { starter("evaluate", "Evaluate", &evaluate, Request::Evaluate) }
                    if !families.is_empty() {
                        <span class="muted">{ format!("Families: {}", count(families.len())) }</span>
                    }
                    <span class="push"><FilePicker id="gap-model" label="Open a saved model…" on_files={on_model_file} /></span>
                </div>
                { training.status(&train) }
                { evaluation.status(&evaluate) }
            </section>
            { trained.unwrap_or_default() }
            { outdated.unwrap_or_default() }
            { scored.unwrap_or_default() }
        </DropZone>
    }
}

fn answered(answer: &Response, on_model: &Callback<Shared<GapModel>>) -> Html {
    match answer {
        Response::GapModel(model) => {
            let json = model.to_json();
            let model = Shared::new((**model).clone());
            html! {
                <>
                    <div class="card stack tight trained">
                        <p role="status">{ model.sentence() }</p>
                        <div class="row">
                            <button class="use-model" onclick={on_model.reform({ let model = model.clone(); move |_| model.clone() })}>{ "Use this model" }</button>
                            <button class="save-model" onclick={move |_| download("gap-model.json", json.as_bytes())}>{ "Save it (JSON)" }</button>
                        </div>
                    </div>
                    <TableCard name="chains" title="The chains" table={Shared::new(model.table())}
                        caption="The chances of staying in the first matches (q1), opening the first gap (q2), extending a gap (q3), \
                            closing one that is not the last (q4), and staying in matches between gaps (q5) and after them (q6)." />
                </>
            }
        }
        Response::Evaluation(evaluation) => html! {
            <>
                <div class="card stack tight evaluated" role="status">
                    <p>{ evaluation.sentence() }</p>
                    { cautions(&evaluation.warnings) }
                </div>
                <FigureCard<Evaluation> figure={&PRECISION_RECALL} subject={Shared::new((**evaluation).clone())} />
                <TableCard name="rules" title="The rules" table={Shared::new(evaluation.table())}
                    caption="Con goes by length, Sig by significance, and Post by the posterior. Combined joins those three, and \
                        Reliability adds the gap's surroundings. An AUC of 0.5 is chance. Precision and recall are at each \
                        rule's own threshold." />
            </>
        },
        _ => Html::default(),
    }
}
