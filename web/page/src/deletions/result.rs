//! The calls, and the reads behind the chosen one.

use crate::components::fields::choice;
use crate::components::{FigureCard, Headline, Shared, TableCard, cautions, facts};
use crate::files::download_blob;
use crate::job::Done;
use indelscope::deletions::{Call, DeletionReport};
use indelscope::plot::deletions::{CALL, CALL_WITHOUT_UPDATE, FRAGMENTS};
use indelscope::wording::list;
use indelscope_messages::{Handle, Request, Response};
use wasm_bindgen::JsCast;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub done: Done,
    pub notice: Html,
}

/// It must be made anew for each answer.
#[component]
pub fn DeletionsResult(Props { done, notice }: &Props) -> Html {
    let report = use_memo((), |()| match &*done.answer {
        Response::Deletions(report, _) => Some(Shared::new((**report).clone())),
        _ => None,
    });
    let (Some(report), Response::Deletions(_, [sam, vcf]), Request::Deletions(files, options)) =
        ((*report).clone(), &*done.answer, &*done.request)
    else {
        return Html::default();
    };
    let saver = |class: &'static str, label: &'static str, name: &'static str, Handle(blob): Handle| {
        html! { <button {class} onclick={move |_| download_blob(name, blob.clone().unchecked_into::<web_sys::Blob>().into())}>{ label }</button> }
    };
    let names = files.iter().map(|Handle(file)| file.unchecked_ref::<web_sys::File>().name());
    let source = if files.is_empty() { "the simulated example".into() } else { list(names) };
    html! {
        <section class="stack">
            <Headline text={report.summary()} class="plain">
                { notice.clone() }
                { facts(report.facts()) }
                { cautions(&report.warnings) }
                <div class="row">
                    { saver("save-vcf", "Calls (VCF)", "deletions.vcf", vcf.clone()) }
                    { saver("save-sam", "Alignments (SAM)", "alignments.sam", sam.clone()) }
                    <span class="muted note long">{ format!("From {source}. {}", done.took) }</span>
                </div>
            </Headline>
            if !(report.calls.is_empty() && report.filtered.is_empty()) {
                <Calls report={report.clone()} was_updated={options.mate_update && report.fragments.is_some()} />
            }
            <FigureCard<DeletionReport> figure={&FRAGMENTS} subject={report} />
        </section>
    }
}

#[derive(PartialEq, Properties)]
struct CallsProps {
    report: Shared<DeletionReport>,
    /// Whether reads were updated from their mates.
    was_updated: bool,
}

#[component]
fn Calls(CallsProps { report, was_updated }: &CallsProps) -> Html {
    let passing = use_state(|| !report.calls.is_empty());
    let chosen = use_state(|| 0);
    let calls = Call::ranked(if *passing { &report.calls } else { &report.filtered });
    let table = use_memo(*passing, |_| Shared::new(Call::table(&calls)));
    let call = use_memo((*passing, *chosen), |_| calls.get(*chosen).map(|&call| Shared::new(call.clone())));
    let on_choose = Callback::from({
        let chosen = chosen.setter();
        move |index| chosen.set(index)
    });
    let on_show = on_choose.reform({
        let passing = passing.setter();
        move |shown| {
            passing.set(shown);
            0
        }
    });
    html! {
        <>
            <TableCard
                name="calls"
                title={if *passing { "The calls" } else { "Junctions that failed a filter" }}
                caption="The best supported come first. Choose a contig's name to draw that one below. The position is that of the \
                    base before the deletion, and homology is how far it could slide right. Fragments show the junction, and \
                    unbroken ones the reference; pairs span it. The fraction is of all fragments there, with those of a commoner deletion. \
                    Quality adds up the MAPQ of each molecule's weaker flank."
                table={(*table).clone()}
                chosen={*chosen}
                {on_choose}
            >
                if !report.calls.is_empty() && !report.filtered.is_empty() {
                    <div class="row">{ choice("Show", [(true, "those that pass"), (false, "those that failed")], &*passing, on_show) }</div>
                }
            </TableCard>
            if let Some(call) = &*call {
                <FigureCard<Call> figure={if *was_updated { &CALL } else { &CALL_WITHOUT_UPDATE }} subject={call.clone()}>
                    for filter in &call.filters {
                        <p class="caution">{ format!("{}: {}.", filter.name(), filter.meaning()) }</p>
                    }
                </FigureCard<Call>>
            }
        </>
    }
}
