//! A report: what the gene's indels are like, then the checks, and the rest one click away.

use super::checks::Checks;
use super::events::EventsView;
use super::takeaway::{FittedModel, Takeaway};
use super::{FigureCard, Fold, Headline, Shared, TableCard, cautions, explained};
use indelscope::alignment_view::AlignmentView;
use indelscope::plot::report_figures;
use indelscope::report::{FollowUp, Portrait, Report, Trait};
use indelscope::run::Inputs;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub report: Shared<Report>,
    #[prop_or_default]
    pub view: Option<Shared<AlignmentView>>,
    #[prop_or_default]
    pub inputs: Option<Shared<Inputs>>,
    /// The run that this one follows up.
    #[prop_or_default]
    pub earlier: Option<Shared<Report>>,
    /// Such as how long the run took.
    #[prop_or_default]
    pub note: AttrValue,
    #[prop_or_default]
    pub on_follow_up: Option<Callback<FollowUp>>,
    /// Shown first in the card, such as that the result is outdated.
    #[prop_or_default]
    pub notice: Html,
    /// What can be done next, shown last in the card.
    #[prop_or_default]
    pub children: Html,
}

pub(super) fn figures(report: &Shared<Report>, names: &[&str]) -> Html {
    let named = report_figures(report).filter(|figure| names.contains(&figure.name));
    html! {
        <div class="columns">
            for figure in named {
                <FigureCard<Report> {figure} subject={report.clone()} />
            }
        </div>
    }
}

#[component]
pub fn ReportView(Props { report, view, inputs, earlier, note, on_follow_up, notice, children }: &Props) -> Html {
    let Portrait { headline, traits } = report.portrait();
    let card = html! {
        <Headline text={headline} class={report.verdict.name()}>
            { notice.clone() }
            <dl class="traits">
                for Trait { name, question, answer } in traits {
                    <div class={name}><dt>{ question }</dt><dd>{ explained(&answer) }</dd></div>
                }
            </dl>
            <p class="muted used">
                { explained(&format!("Brackets hold 95% intervals. {}: {}. ", report.input.alignment_file, report.settings.text())) }
                <span class="note">{ note }</span>
            </p>
            { children.clone() }
        </Headline>
    };
    let sentences = [Some(report.variant_sentence()), report.bias_sentence(), report.crowding_sentence()];
    html! {
        <section class="stack report" key={report.identity()}>
            <EventsView report={report.clone()} view={view.clone()} on_follow_up={on_follow_up.clone()} {card}>
                { cautions(&report.warnings) }
                if let Some(earlier) = earlier {
                    <TableCard
                        name="comparison"
                        title="Beside the earlier run"
                        caption="Medians, with 95% intervals. If the answer changed, it hung on what you changed."
                        table={Shared::new(report.beside(earlier))}
                    />
                }
                <Checks report={report.clone()} view={view.clone()} on_follow_up={on_follow_up.clone()} />
            </EventsView>
            <Fold name="law" title="Which law, and why">
                <p>{ explained(&report.explanation) }</p>
                { figures(report, &["families", "gap_lengths"]) }
                <p class="muted">{ explained(&report.run_sentence()) }</p>
            </Fold>
            <Fold name="parameters" title="The rates and lengths of insertions and of deletions">
                { for sentences.iter().flatten().map(|text| html! { <p>{ explained(text) }</p> }) }
                { figures(report, &["parameters"]) }
            </Fold>
            <Fold name="use" title="Use the fit: gap costs, and data like yours">
                <div class="columns">{ figures(report, &["gap_costs"]) }<FittedModel report={report.clone()} /></div>
            </Fold>
            <Takeaway report={report.clone()} view={view.clone()} inputs={inputs.clone()} />
        </section>
    }
}
