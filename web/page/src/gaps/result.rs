//! A judged alignment.

use crate::components::fields::choice;
use crate::components::{FigureCard, Headline, Shared, TableCard, cautions, save_button};
use indelscope::gaps::GapReport;
use indelscope::plot::gaps::{Excerpt, SHADED, TAILS};
use indelscope::wording::count;
use yew::prelude::*;

/// A canvas for more columns than this would pass the size that phones allow.
const PAGE: usize = 1_000;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub report: Shared<GapReport>,
    pub note: AttrValue,
    pub notice: Html,
}

/// It must be made anew for each report.
#[component]
pub fn GapsResult(Props { report, note, notice }: &Props) -> Html {
    let start = use_state(|| 0);
    let width = report.rows[0].len();
    let excerpt = use_memo(*start, |&start| {
        Shared::new(Excerpt { report: report.0.clone(), columns: start..width.min(start + PAGE) })
    });
    let table = use_memo((), |()| Shared::new(report.table()));
    let pages = (0..width)
        .step_by(PAGE)
        .map(|start| (start, format!("{} to {}", count(start + 1), count(width.min(start + PAGE)))));
    let setter = start.setter();
    html! {
        <section class="stack">
            <Headline text={report.summary()} class="plain">
                { notice.clone() }
                <p>{ report.explanation() }</p>
                { cautions(&report.warnings) }
                <div class="row">
                    { save_button(report, "save", "Result (JSON)", "gaps.json", |report| report.to_json().into()) }
                    { save_button(report, "save-table", "Gaps (TSV)", "gaps.tsv", |report| report.table().tsv().into()) }
                    { save_button(report, "save-whole", "Whole alignment (SVG)", "shaded_alignment.svg", |report| SHADED.svg(&Excerpt::whole(report.0.clone())).into()) }
                    <span class="muted note">{ note }</span>
                </div>
            </Headline>
            if width > 0 {
                <FigureCard<Excerpt> figure={&SHADED} subject={(*excerpt).clone()}>
                    if width > PAGE {
                        { choice("Columns", pages, &*start, Callback::from(move |start| setter.set(start))) }
                    }
                </FigureCard<Excerpt>>
            }
            if !report.gaps.is_empty() {
                <TableCard
                    name="gaps"
                    title="The gaps"
                    caption="Rank counts the gaps at least as long. The p-value is the chance of any gap as long. Sig1 says whether \
                        that is at most 0.05; Sig4 and Sig7 ask it of as many such gaps as the rank, up to 4 or 7. Long is 10 or \
                        more. None of those four predicts true gaps as well as the reliability does."
                    table={(*table).clone()}
                />
                if !report.tails.is_empty() {
                    <FigureCard<GapReport> figure={&TAILS} subject={report.clone()} />
                }
            }
        </section>
    }
}
