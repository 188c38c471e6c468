//! A study's summary: filters, figures and exports.

use super::state::Item;
use crate::components::{FigureCard, Shared};
use crate::files;
use indelscope::formats::archive;
use indelscope::formats::table::Table;
use indelscope::plot::STUDY_FIGURES;
use indelscope::study::{self, Filter, Summary};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub items: Shared<Vec<Item>>,
    pub filters: Vec<Filter>,
    pub on_toggle: Callback<Filter>,
}

fn table(items: &[Item]) -> Table {
    study::table(
        items.iter().filter_map(|item| Some((&*item.name, item.outcome.as_ref()?.as_deref().map_err(String::as_str)))),
    )
}

#[component]
pub fn StudyResults(Props { items, filters, on_toggle }: &Props) -> Html {
    let summary =
        Shared::new(Summary::new(items.iter().filter_map(|item| item.report().map(|report| &**report)), filters));
    let save_table = {
        let items = items.clone();
        move |_| files::download("study.tsv", table(&items).tsv().as_bytes())
    };
    let save_all = {
        let items = items.clone();
        let summary = summary.clone();
        move |_| {
            let reports =
                items.iter().filter_map(|item| Some((study::report_path(&item.name), item.report()?.to_json())));
            let packed =
                archive::pack(indelscope::export::summary_files(&table(&items), &summary).into_iter().chain(reports));
            files::download("study.zip", &packed);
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
