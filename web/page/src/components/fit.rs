//! Whether the model fits: the statistics, the alignment behind them, and the rows and gaps that stand out.

use super::fields::choice;
use super::{FigureCard, Gesture, Motion, Shared, TableCard, Viewer};
use indelscope::alignment_view::AlignmentView;
use indelscope::plot::adequacy::{Chosen, MATCH, P_VALUES, PREDICTIVE, statistic_at, statistic_band};
use indelscope::plot::alignment::ANALYSED;
use indelscope::report::{FollowUp, Report};
use indelscope::summary::statistics::NAMES;
use indelscope::wording::list;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub report: Shared<Report>,
    pub view: Option<Shared<AlignmentView>>,
    #[prop_or_default]
    pub on_follow_up: Option<Callback<FollowUp>>,
}

#[hook]
fn use_set_aside(props: &Props) -> Option<Shared<AlignmentView>> {
    let view = use_memo((props.view.clone(), props.report.clone()), |(view, report)| {
        view.as_ref().map(|view| Shared::new(view.with_set_aside(&report.set_aside)))
    });
    (*view).clone()
}

/// It must be made anew for each report, as must the next.
#[component]
pub fn StatisticsView(props: &Props) -> Html {
    let report = &props.report;
    let view = use_set_aside(props);
    let chosen = use_state_eq(|| Chosen::worst(report));
    let statistic = *chosen;
    let on_statistic = Callback::from(move |statistic| chosen.set(statistic));
    let on_gesture =
        on_statistic.filter_reform(|Gesture { motion, at, .. }| statistic_at(at.1).filter(|_| motion == Motion::Click));
    let on_gesture = Callback::from(move |gesture| _ = on_gesture.emit(gesture));
    html! {
        <>
            <p>{ "Choose any of the 27 statistics to see it up close." }</p>
            <div class="columns">
                <FigureCard<Report> figure={&P_VALUES} subject={report.clone()} {on_gesture} band={statistic_band(statistic)} />
                <div class="stack">
                    <FigureCard<Report> figure={&MATCH} subject={report.clone()} />
                    <FigureCard<Chosen> figure={&PREDICTIVE} subject={Shared::new(Chosen::new(report, statistic))}>
                        { choice("Statistic", NAMES.iter().map(|name| name.1).enumerate(), &statistic, on_statistic) }
                    </FigureCard<Chosen>>
                </div>
            </div>
            if let Some(view) = view {
                <Viewer
                    figure={&ANALYSED}
                    highlight={Shared::new(view.counted_by(statistic))}
                    lit={format!("Lit up: what “{}” counts", NAMES[statistic].1)}
                    {view}
                />
            }
        </>
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Lit {
    /// The alignment shows what was set aside, and no more.
    Nothing,
    Aside(usize),
    Row(usize),
    Gap(usize),
}

/// What was set aside, and the rows and gaps that stand out.
#[component]
pub fn RowsView(props: &Props) -> Html {
    let Props { report, on_follow_up, .. } = props;
    let ranking = &report.ranking;
    let view = use_set_aside(props);
    let has_suspect = !report.suspects.is_empty() && !ranking.rows.is_empty();
    let chosen = use_state_eq(|| if has_suspect { Lit::Row(0) } else { Lit::Nothing });
    let lit = *chosen;
    let choose = |as_lit: fn(usize) -> Lit| {
        let chosen = chosen.setter();
        view.as_ref().map(|_| Callback::from(move |index| chosen.set(as_lit(index))))
    };
    let viewer = view.clone().map(|view| {
        let (taxa, columns, what) = match lit {
            Lit::Nothing => return html! { <Viewer figure={&ANALYSED} {view} /> },
            Lit::Aside(i) => {
                let aside = &report.set_aside[i];
                (std::slice::from_ref(&aside.taxon), aside.columns, aside.reason.label())
            }
            Lit::Row(i) => (std::slice::from_ref(&ranking.rows[i].taxon), ranking.rows[i].columns, "odd stretch"),
            Lit::Gap(i) => (&ranking.gaps[i].taxa[..], ranking.gaps[i].columns, "gap"),
        };
        let highlight = Shared::new(view.stretch(taxa, columns));
        html! { <Viewer figure={&ANALYSED} {view} {highlight} lit={format!("Lit up: the {what} of {}", list(taxa))} /> }
    });
    let without = |i: usize| {
        let taxon = &ranking.rows[i].taxon;
        let change = FollowUp::Without(vec![taxon.clone()]);
        report.follow_up(&change, &report.settings)?;
        let onclick = on_follow_up.as_ref()?.reform(move |_| change.clone());
        Some(html! { <div><button {onclick}>{ format!("Run again without {taxon}") }</button></div> })
    };
    html! {
        <>
            { super::cautions(&report.suspect_sentences()) }
            { viewer }
            if let Lit::Row(i) = lit {
                { without(i) }
            }
            if !report.set_aside.is_empty() {
                <TableCard
                    name="set_aside"
                    title="What was set aside"
                    caption="These stretches cannot be told from faults of annotation, such as a wrong start or a missing exon. \
                        Some may be true indels; the simulations lose theirs by the same rules, so the estimates allow for that."
                    table={Shared::new(report.set_aside_table())}
                    chosen={if let Lit::Aside(i) = lit { Some(i) } else { None }}
                    on_choose={choose(Lit::Aside)}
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
                        on_choose={choose(Lit::Row)}
                    />
                    <TableCard
                        name="ranked_gaps"
                        title="The least likely gaps"
                        caption="The p-value is the share of the model's simulations that have a gap as long."
                        table={Shared::new(ranking.gap_table())}
                        chosen={if let Lit::Gap(i) = lit { Some(i) } else { None }}
                        on_choose={choose(Lit::Gap)}
                    />
                </div>
            }
        </>
    }
}
