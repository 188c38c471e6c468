//! A report: the verdict first, then the figures behind it.

use super::events::EventsView;
use super::fit::FitView;
use super::takeaway::{FittedModel, Takeaway};
use super::{FigureCard, Headline, Shared, TableCard, cautions};
use indelscope::alignment_view::AlignmentView;
use indelscope::plot::report_figures;
use indelscope::report::Report;
use indelscope::report::Settings;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub report: Shared<Report>,
    #[prop_or_default]
    pub view: Option<Shared<AlignmentView>>,
    /// The run that this one follows up.
    #[prop_or_default]
    pub earlier: Option<Shared<Report>>,
    /// Such as how long the run took.
    #[prop_or_default]
    pub note: AttrValue,
    #[prop_or_default]
    pub on_follow_up: Option<Callback<Settings>>,
    /// What can be done next, shown with the verdict.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn ReportView(Props { report, view, earlier, note, on_follow_up, children }: &Props) -> Html {
    let figure = |name: &str, wide: bool| -> Html {
        let named = report_figures(report).filter(|figure| figure.name == name);
        named.map(|figure| html! { <FigureCard<Report> {figure} subject={report.clone()} {wide} /> }).collect()
    };
    html! {
        <section class="stack report" key={report.identity()}>
            <Headline text={report.summary.clone()} class={report.verdict.name()}>
                <p>{ &report.explanation }</p>
                { cautions(&report.cautions()) }
                <p class="muted">{ report.run_sentence() }{ " " }<span class="note">{ note }</span></p>
                { children.clone() }
            </Headline>
            if let Some(earlier) = earlier {
                <TableCard
                    name="comparison"
                    title="Beside the earlier run"
                    caption="Medians, with 95% intervals. If the answer changed, it hung on what you changed."
                    table={Shared::new(report.beside(earlier))}
                />
            }
            <EventsView report={report.clone()} view={view.clone()} on_follow_up={on_follow_up.clone()} />
            <h2>{ "Which law?" }</h2>
            <div class="columns">{ figure("families", false) }{ figure("gap_lengths", false) }</div>
            <h2>{ "How sure is that?" }</h2>
            <p>{ report.validation_sentence() }</p>
            <div class="columns">
                { figure("corrected_confusion", false) }{ figure("confusion", false) }{ figure("calibration", false) }
            </div>
            <h2>{ "Does it fit at all?" }</h2>
            <p>{ "Choose any of the 27 statistics to see it up close." }</p>
            <FitView report={report.clone()} view={view.clone()} on_follow_up={on_follow_up.clone()} />
            <h2>{ "With what parameters?" }</h2>
            <p>{ report.variant_sentence() }</p>
            { for [report.bias_sentence(), report.crowding_sentence()].into_iter().flatten().map(|text| html! { <p>{ text }</p> }) }
            { figure("parameters", true) }
            <h2>{ "Does the answer hang on one statistic?" }</h2>
            { figure("left_out", true) }
            <h2>{ "Use the fit" }</h2>
            <div class="columns">{ figure("gap_costs", false) }<FittedModel report={report.clone()} /></div>
            <h2>{ "Take it away" }</h2>
            <Takeaway report={report.clone()} view={view.clone()} />
        </section>
    }
}
