//! What can be taken from a report: its methods paragraph, its files, and its model for further use.

use super::{Shared, save_button};
use crate::files::download;
use crate::job::{Action, use_job};
use indelscope::alignment_view::AlignmentView;
use indelscope::export::{self, simulators};
use indelscope::formats::archive::pack;
use indelscope::report::Report;
use indelscope::run::Inputs;
use indelscope_messages::{Request, Response};
use std::collections::BTreeMap;
use yew::prelude::*;

const ALIGNMENTS: usize = 10;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub report: Shared<Report>,
}

#[derive(PartialEq, Properties)]
pub struct TakeawayProps {
    pub report: Shared<Report>,
    pub view: Option<Shared<AlignmentView>>,
    pub inputs: Option<Shared<Inputs>>,
}

/// With the inputs, since the page may have made them, and the methods text names them.
fn everything(report: &Report, view: Option<&AlignmentView>, inputs: Option<&Inputs>) -> Vec<u8> {
    let results = export::files(report, view).into_iter().map(|(name, text)| (name, text.into_bytes()));
    let files = inputs.into_iter().flat_map(|inputs| [&inputs.alignment].into_iter().chain(&inputs.tree));
    // A saved run may come from anyone, so only the last part of a name is used.
    let path = |name: &str| format!("inputs/{}", name.rsplit(['/', '\\']).next().unwrap_or(name));
    pack(results.chain(files.map(|file| (path(&file.name), file.bytes.clone())).collect::<BTreeMap<_, _>>()))
}

#[component]
pub fn Takeaway(TakeawayProps { report, view, inputs }: &TakeawayProps) -> Html {
    let all = Shared::new((report.clone(), view.clone(), inputs.clone()));
    html! {
        <div class="card stack tight takeaway">
            <div class="row">
                { save_button(report, "save-html", "Report (HTML)", "report.html", |report| export::html(report).into()) }
                { save_button(report, "save", "Report (JSON)", "report.json", |report| report.to_json().into()) }
                { save_button(&all, "save-all", "All results (zip)", "results.zip", |all| everything(&all.0.0, all.1.as_deref(), all.2.as_deref())) }
                { save_button(report, "save-methods", "Methods (text)", "methods.txt", |report| export::methods(report).into()) }
            </div>
            <h3>{ "For your methods section" }</h3>
            <p class="methods">{ export::methods(report) }</p>
        </div>
    }
}

#[component]
pub fn FittedModel(Props { report }: &Props) -> Html {
    let (job, dispatch) = use_job();
    use_effect_with(job.answer().cloned(), |answer| {
        if let Some(answer) = answer
            && let Response::Files(files) = &**answer
        {
            download("simulated.zip", &pack(files.clone()));
        }
    });
    let simulate = dispatch.reform({
        let report = report.clone();
        move |_| Action::Start(Request::Simulate(Box::new((*report).clone()), ALIGNMENTS))
    });
    html! {
        <div class="card stack fitted">
            <h3>{ "Simulate data like yours" }</h3>
            if !report.adequacy.fits {
                <p class="caution">{ "This model does not fit, so its simulations will differ from your data." }</p>
            }
            if let Err(problem) = simulators::files(report) {
                <p class="muted">{ format!("Not available: {problem}.") }</p>
            } else {
                <p class="muted">{ "Alignments on your tree, each with its own draw from the best model's posterior. Drop the zip on \
                    the Study tab to see how often the true law is found again." }</p>
                <div><button class="simulate" disabled={job.is_running()} onclick={simulate}>
                    { format!("Simulate {ALIGNMENTS} alignments (zip)") }
                </button></div>
                <p class="muted">{ "Or take the model, at its medians, to another simulator: a command for AliSim and a control file \
                    for INDELible, in each program's own conventions." }</p>
                <div>
                    { save_button(report, "save-simulators", "AliSim and INDELible (zip)", "simulators.zip", |report| pack(simulators::files(report).unwrap_or_default())) }
                </div>
            }
            { job.status(&dispatch) }
        </div>
    }
}
