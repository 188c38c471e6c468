//! Whether the model fits: the statistics, the alignment behind them, and the rows and gaps that stand out.

use super::fields::choice;
use super::{FigureCard, Gesture, Motion, Shared, TableCard, Viewer};
use indelscope::alignment_view::AlignmentView;
use indelscope::plot::adequacy::{Chosen, MATCH, P_VALUES, PREDICTIVE, statistic_at, statistic_band};
use indelscope::plot::alignment::ANALYSED;
use indelscope::report::Report;
use indelscope::report::Settings;
use indelscope::summary::statistics::NAMES;
use indelscope::wording::list;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub report: Shared<Report>,
    pub view: Option<Shared<AlignmentView>>,
    pub on_follow_up: Option<Callback<Settings>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Lit {
    /// The alignment shows what was set aside, and no more.
    Nothing,
    Statistic,
    Aside(usize),
    Row(usize),
    Gap(usize),
}

/// It must be made anew for each report.
#[component]
pub fn FitView(Props { report, view, on_follow_up }: &Props) -> Html {
    let view = use_memo((view.clone(), report.clone()), |(view, report)| {
        view.as_ref().map(|view| Shared::new(view.with_set_aside(&report.set_aside)))
    });
    let view = &*view;
    let first = if !report.set_aside.is_empty() {
        Lit::Nothing
    } else if report.suspects.is_empty() || report.ranking.rows.is_empty() {
        Lit::Statistic
    } else {
        Lit::Row(0)
    };
    let choices = use_state_eq(|| (Chosen::worst(report), first));
    let (statistic, lit) = *choices;
    let choose = |change: fn(usize, usize) -> (usize, Lit)| {
        let choices = choices.setter();
        Callback::from(move |index: usize| choices.set(change(statistic, index)))
    };
    let on_statistic = choose(|_, statistic| (statistic, Lit::Statistic));
    let on_gesture =
        on_statistic.filter_reform(|Gesture { motion, at, .. }| statistic_at(at.1).filter(|_| motion == Motion::Click));
    let on_gesture = Callback::from(move |gesture| _ = on_gesture.emit(gesture));
    let ranking = &report.ranking;
    let viewer = view.clone().map(|view| {
        let (highlight, what) = match lit {
            Lit::Statistic => (view.counted_by(statistic), format!("what “{}” counts", NAMES[statistic].1)),
            Lit::Nothing => return html! { <Viewer figure={&ANALYSED} {view} /> },
            Lit::Aside(i) => {
                let aside = &report.set_aside[i];
                (view.stretch(std::slice::from_ref(&aside.taxon), aside.columns), format!("the {} of {}", aside.reason.label(), aside.taxon))
            }
            Lit::Row(i) => {
                let row = &ranking.rows[i];
                (view.stretch(std::slice::from_ref(&row.taxon), row.columns), format!("the odd stretch of {}", row.taxon))
            }
            Lit::Gap(i) => {
                let gap = &ranking.gaps[i];
                (view.stretch(&gap.taxa, gap.columns), format!("the gap of {}", list(&gap.taxa)))
            }
        };
        html! { <Viewer figure={&ANALYSED} {view} highlight={Shared::new(highlight)} lit={format!("Lit up: {what}")} /> }
    });
    let if_viewed = |callback: Callback<usize>| view.as_ref().map(|_| callback);
    html! {
        <>
            <div class="columns">
                <FigureCard<Report> figure={&P_VALUES} subject={report.clone()} {on_gesture} band={statistic_band(statistic)} />
                <div class="stack">
                    <FigureCard<Report> figure={&MATCH} subject={report.clone()} />
                    <FigureCard<Chosen> figure={&PREDICTIVE} subject={Shared::new(Chosen::new(report, statistic))}>
                        { choice("Statistic", NAMES.iter().map(|name| name.1).enumerate(), &statistic, on_statistic) }
                    </FigureCard<Chosen>>
                </div>
            </div>
            { viewer.unwrap_or_default() }
            if let Lit::Row(i) = lit && let Some((settings, run)) = report.without(&ranking.rows[i..=i]).zip(on_follow_up.as_ref()) {
                <div><button onclick={run.reform(move |_| { gloo_utils::body().scroll_into_view(); settings.clone() })}>
                    { format!("Run again without {}", ranking.rows[i].taxon) }
                </button></div>
            }
            if !report.set_aside.is_empty() {
                <TableCard
                    name="set_aside"
                    title="What was set aside"
                    caption="These stretches cannot be told from faults of annotation, such as a wrong start or a missing exon. \
                        Some may be true indels; the simulations lose theirs by the same rules, so the estimates allow for that."
                    table={Shared::new(report.set_aside_table())}
                    chosen={if let Lit::Aside(i) = lit { Some(i) } else { None }}
                    on_choose={if_viewed(choose(|statistic, i| (statistic, Lit::Aside(i))))}
                />
            }
            if !ranking.gaps.is_empty() {
                <div class="columns ranking">
                    <TableCard
                        name="ranked_rows"
                        title="The least likely rows"
                        caption="The p-value is the share of the model's simulations in which any row is as odd. A row is a \
                            suspect if that is at most 0.02, or if it lacks much of one end; the rest are just the oddest."
                        table={Shared::new(ranking.row_table())}
                        chosen={if let Lit::Row(i) = lit { Some(i) } else { None }}
                        on_choose={if_viewed(choose(|statistic, i| (statistic, Lit::Row(i))))}
                    />
                    <TableCard
                        name="ranked_gaps"
                        title="The least likely gaps"
                        caption="The p-value is the share of the model's simulations that have a gap as long."
                        table={Shared::new(ranking.gap_table())}
                        chosen={if let Lit::Gap(i) = lit { Some(i) } else { None }}
                        on_choose={if_viewed(choose(|statistic, i| (statistic, Lit::Gap(i))))}
                    />
                </div>
            }
        </>
    }
}
