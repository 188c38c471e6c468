//! A study's summary: its answer, figures and exports.

use crate::components::fields::choice;
use crate::components::{self, FigureCard, Fold, Shared, TableCard, cautions, explained, save_button};
use indelscope::export::{self, study as takeaway};
use indelscope::formats::archive::pack;
use indelscope::plot::{FORESTS, LAW, POOLED, RATIOS, TALLIES};
use indelscope::study::{Entry, Filter, Study, Summary, report_path};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct AnswerProps {
    pub summary: Shared<Summary>,
    pub on_toggle: Callback<Filter>,
    /// Those that the study was run with, if the form now has others.
    pub outdated: Option<String>,
}

#[component]
pub fn Answer(AnswerProps { summary, on_toggle, outdated }: &AnswerProps) -> Html {
    let notes = summary.notes();
    html! {
        <section class="stack answer">
            <div class="card stack tight verdict plain">
                <h2>{ "What the study shows" }</h2>
                if let Some(settings) = outdated {
                    { components::outdated(format!("The settings above have changed since it was run with: {settings}.").into()) }
                }
                <p class="paragraph">{ explained(&summary.paragraph()) }</p>
                { cautions(&summary.first_looks()) }
                if !notes.is_empty() {
                    <ul class="muted notes">{ for notes.iter().map(|note| html! { <li>{ note }</li> }) }</ul>
                }
                <div class="row" role="group" aria-label="Filters">
                    <span class="muted">{ "Count only:" }</span>
                    for filter in Filter::ALL {
                        <label class="field">
                            <input type="checkbox" checked={summary.filters.contains(&filter)} onchange={on_toggle.reform(move |_| filter)} />
                            { filter.label() }
                        </label>
                    }
                </div>
            </div>
            <div class="columns">
                <FigureCard<Summary> figure={&POOLED} subject={summary.clone()} />
                if !summary.comparisons.is_empty() {
                    <FigureCard<Summary> figure={&RATIOS} subject={summary.clone()} />
                }
            </div>
        </section>
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub study: Shared<Study>,
    pub summary: Shared<Summary>,
}

#[component]
pub fn Details(Props { study, summary }: &Props) -> Html {
    let forest = use_state(|| 0);
    let on_forest = {
        let forest = forest.setter();
        Callback::from(move |index| forest.set(index))
    };
    html! {
        <section class="stack summary">
            <div class="columns">
                <FigureCard<Summary> key={*forest} figure={&FORESTS[*forest]} subject={summary.clone()}>
                    { choice("Show", ["deletion bias", "indel rate", "mean length"].into_iter().enumerate(), &*forest, on_forest) }
                </FigureCard<Summary>>
                <FigureCard<Summary> key="law" figure={&LAW} subject={summary.clone()} />
            </div>
            if !summary.taxa.is_empty() {
                <TableCard
                    name="study_taxa"
                    title="Taxa that are often set aside or suspect"
                    caption="Counts of data sets. The worst rows are the suspects and the fifth with most set aside; a taxon that \
                        fared as the others would be among them as often as expected."
                    table={Shared::new(summary.taxon_table())}
                />
            }
            <Fold name="tallies" title="The laws and their fit, data set by data set">
                <p>{ summary.tally_sentence() }</p>
                <div class="columns">
                    for figure in &TALLIES {
                        <FigureCard<Summary> {figure} subject={summary.clone()} />
                    }
                </div>
            </Fold>
            <Downloads study={study.clone()} summary={summary.clone()} />
        </section>
    }
}

/// While a study runs its summary may lag, so each file is made from a fresh one.
#[component]
fn Downloads(Props { study, summary }: &Props) -> Html {
    type Subject = Shared<(Shared<Study>, Vec<Filter>)>;
    fn make<T>(subject: &Subject, make: fn(&Study, &Summary) -> T) -> T {
        let (study, filters) = &**subject;
        make(study, &study.summary(filters))
    }
    fn everything(study: &Study, summary: &Summary) -> Vec<u8> {
        let report = |entry: &Entry| Some((report_path(&entry.name), entry.finished()?.report()?.to_json()));
        pack(takeaway::files(study, summary).into_iter().chain(study.entries().iter().filter_map(report)))
    }
    let subject: Subject = Shared::new((study.clone(), summary.filters.clone()));
    html! {
        <div class="card stack tight takeaway">
            <div class="row">
                { save_button(&subject, "save-html", "Report (HTML)", takeaway::HTML, |subject| make(subject, takeaway::html).into()) }
                { save_button(&subject, "save-table", "Table (TSV)", takeaway::TABLE, |subject| make(subject, Study::table).tsv().into()) }
                { save_button(&subject, "save-all", "Everything, with the reports (zip)", "study.zip", |subject| make(subject, everything)) }
                { save_button(&subject, "save-methods", "Methods (text)", takeaway::METHODS, |subject| make(subject, export::study_methods).into()) }
                if summary.pools().any(|(_, pool)| pool.pooled.shape.is_some()) {
                    { save_button(&subject, "save-simulators", "Pooled law for AliSim and INDELible (zip)", "simulators.zip", |subject| pack(make(subject, takeaway::for_simulators))) }
                }
            </div>
            <h3>{ "For your methods section" }</h3>
            <p class="methods">{ export::study_methods(study, summary) }</p>
        </div>
    }
}
