//! A result's checks as short lists. Each opens into its figures.

use super::fit::{Props, RowsView, StatisticsView};
use super::report::figures;
use super::{Fold, explained};
use indelscope::plot::figures_of_check;
use indelscope::report::{Checked, Checklist, Subject};
use yew::prelude::*;

#[component]
pub fn Checks(props: &Props) -> Html {
    html! {
        for Checklist { question, answer, checks } in props.report.checklists() {
            <section class="card stack tight checks">
                <h2>{ question }</h2>
                <p class="reply">{ explained(&answer) }</p>
                <ul>{ for checks.iter().map(|one| check(one, props)) }</ul>
            </section>
        }
    }
}

fn check(check: &Checked, Props { report, view, on_follow_up }: &Props) -> Html {
    let (title, evidence) = match check.subject {
        Subject::Codons | Subject::Hump => ("The gaps' lengths", figures(report, &["gap_lengths"])),
        Subject::Statistics => {
            ("The p-values and the AM", html! { <StatisticsView report={report.clone()} view={view.clone()} /> })
        }
        Subject::Rows => (
            "The oddest rows, and what was set aside",
            html! { <RowsView report={report.clone()} view={view.clone()} on_follow_up={on_follow_up.clone()} /> },
        ),
        Subject::Calibration => (
            "The confusion matrix and the calibration",
            html! { <><p>{ report.validation_sentence() }</p>{ figures(report, figures_of_check(check.subject)) }</> },
        ),
        Subject::OneStatistic => ("Each statistic left out", figures(report, figures_of_check(check.subject))),
        Subject::Priors => ("The priors and posteriors", figures(report, &["parameters"])),
    };
    html! {
        <li class={if check.passed { "passed" } else { "unpassed" }}>
            <p><span class="outcome">{ check.outcome() }</span>{ " " }<strong>{ check.subject.title() }{ ". " }</strong>{ explained(&check.finding) }</p>
            <Fold name={check.subject.name()} {title}>{ evidence }</Fold>
        </li>
    }
}
