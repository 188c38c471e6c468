//! A study's summary: filters, figures and exports.

use crate::components::{FigureCard, Shared};
use crate::files;
use indelscope::export::{STUDY_TABLE, summary_files};
use indelscope::formats::archive;
use indelscope::plot::STUDY_FIGURES;
use indelscope::study::{Entry, Filter, Study, Summary, report_path};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub study: Shared<Study>,
    pub filters: Vec<Filter>,
    pub on_toggle: Callback<Filter>,
}

#[component]
pub fn StudyResults(Props { study, filters, on_toggle }: &Props) -> Html {
    let summary = Shared::new(study.summary(filters));
    let save_table = {
        let study = study.clone();
        move |_| files::download(STUDY_TABLE, study.table().tsv().as_bytes())
    };
    let save_all = {
        let study = study.clone();
        let summary = summary.clone();
        move |_| {
            let report = |entry: &Entry| Some((report_path(&entry.name), entry.report()?.to_json()));
            let reports = study.entries().iter().filter_map(report);
            files::download("study.zip", &archive::pack(summary_files(&study, &summary).into_iter().chain(reports)));
        }
    };
    html! {
        <section class="stack summary">
            <div class="card stack tight">
                <h2>{ "Across the study" }</h2>
                <p>{ summary.sentence() }{ " " }{ summary.shares_sentence().unwrap_or_default() }</p>
                <div class="row" role="group" aria-label="Filters">
                    <span class="muted">{ "Count only:" }</span>
                    for filter in Filter::ALL {
                        <label class="field">
                            <input type="checkbox" checked={filters.contains(&filter)} onchange={on_toggle.reform(move |_| filter)} />
                            { filter.label() }
                        </label>
                    }
                </div>
                <div class="row">
                    <button class="save-table" onclick={save_table}>{ "Download the table (TSV)" }</button>
                    <button class="save-all" onclick={save_all}>{ "Download table, figures and reports (zip)" }</button>
                </div>
            </div>
            <div class="columns">
                for figure in &STUDY_FIGURES {
                    <FigureCard<Summary> {figure} subject={summary.clone()} />
                }
            </div>
        </section>
    }
}
