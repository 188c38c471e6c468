//! Which indels happened where: the tree with their marks beside the alignment, and their table.

use super::fields::{TextBox, choice, field};
use super::{Shared, TableCard, Viewer};
use crate::files::download;
use indelscope::alignment_view::AlignmentView;
use indelscope::export;
use indelscope::formats::archive::pack;
use indelscope::model::Kind;
use indelscope::plot::alignment::EVENTS;
use indelscope::report::{EventFilter, History, Report, Settings};
use indelscope::wording::count;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub report: Shared<Report>,
    pub view: Option<Shared<AlignmentView>>,
    pub on_follow_up: Option<Callback<Settings>>,
}

/// It must be made anew for each report.
#[component]
pub fn EventsView(Props { report, view, on_follow_up }: &Props) -> Html {
    let marked = use_memo((view.clone(), report.clone()), |(view, report)| {
        view.as_ref()?.with_set_aside(&report.set_aside).with_events(&report.history()?).map(Shared::new)
    });
    let filter = use_state_eq(EventFilter::default);
    let chosen = use_state_eq(|| None::<usize>);
    let Some(history) = report.history() else { return offer(report, on_follow_up.as_ref()) };

    let shown = history.filtered(&filter);
    let on_event = Callback::from({
        let chosen = chosen.setter();
        move |index| chosen.set(Some(index))
    });
    let on_filter = Callback::from({
        let filter = filter.setter();
        move |changed| filter.set(changed)
    });
    let on_row = on_event.reform({
        let shown = shown.clone();
        move |row: usize| {
            if let Some(viewer) = gloo_utils::document().get_element_by_id(EVENTS.name) {
                viewer.scroll_into_view();
            }
            shown[row]
        }
    });
    let save = {
        let (report, view) = (report.clone(), view.clone());
        move |_| {
            let files = report.history().map(|history| export::ancestry::files(&history, view.as_deref()));
            download("events.zip", &pack(files.unwrap_or_default()));
        }
    };
    html! {
        <>
            <h2>{ "Which indels happened where?" }</h2>
            <p class="history">{ history.paragraph() }</p>
            if !history.events.is_empty() {
                if let Some(view) = (*marked).clone() {
                    <Viewer
                        figure={&EVENTS}
                        highlight={Shared::new(view.of_event(*chosen, shown.clone()))}
                        lit="Click a mark or a gap."
                        {view}
                        {on_event}
                    />
                    <p class="chosen" role="status">{ chosen.map(|index| history.describe(index) + ".") }</p>
                }
                <TableCard
                    name="events"
                    title="The events"
                    caption={format!(
                        "{} of {}. The support is the chance that an event of that kind and length happened on that branch, \
                         within ten residues. Columns are those of your file.",
                        count(shown.len()),
                        count(history.events.len())
                    )}
                    table={Shared::new(history.table(shown.iter().copied()))}
                    chosen={shown.iter().position(|&index| Some(index) == *chosen)}
                    on_choose={marked.is_some().then_some(on_row)}
                >
                    { filters(&history, &filter, &on_filter) }
                </TableCard>
                <TableCard
                    name="branches"
                    title="Events on each branch"
                    caption="Expected is the branch's share of all events, by its length. The p-value is the chance of so many \
                        or more under one rate, corrected for the number of branches."
                    table={Shared::new(history.branch_table())}
                />
            }
            <div><button class="save-events" onclick={save}>{ "Events for FigTree, Jalview and IQ-TREE (zip)" }</button></div>
        </>
    }
}

/// Where the events were left out for the data's size.
fn offer(report: &Report, on_follow_up: Option<&Callback<Settings>>) -> Html {
    let Some((settings, run)) = report.with_events().zip(on_follow_up) else { return Html::default() };
    let onclick = run.reform(move |_| {
        gloo_utils::body().scroll_into_view();
        settings.clone()
    });
    html! {
        <>
            <h2>{ "Which indels happened where?" }</h2>
            <p>{ "For data this large, placing the indels on the tree takes longer than all the rest, so it was left out." }</p>
            <div><button class="with-events" {onclick}>{ "Run again with the events" }</button></div>
        </>
    }
}

fn filters(history: &History, filter: &EventFilter, on_change: &Callback<EventFilter>) -> Html {
    let supports = [(0.0, "any"), (0.5, "0.5 or more"), (0.75, "0.75 or more"), (0.9, "0.9 or more")];
    let kinds = [(None, "both"), (Some(Kind::Insertion), "insertions"), (Some(Kind::Deletion), "deletions")];
    let clades = (1..history.tree.nodes().len()).map(|v| (v, history.clade_label(v)));
    let bound = |label: &'static str, value: Option<usize>, set: fn(&mut EventFilter, Option<usize>)| {
        let on_change = field(filter, on_change, set).reform(|typed: String| typed.trim().parse().ok());
        let value = value.map(|length| length.to_string()).unwrap_or_default();
        html! {
            <label class="field">{ label }<TextBox name={label.to_lowercase()} inputmode="numeric" placeholder="any" {value} {on_change} /></label>
        }
    };
    html! {
        <div class="row filters">
            { choice("Support", supports, &filter.least_support, field(filter, on_change, |filter, least| filter.least_support = least)) }
            { choice("Kind", kinds, &filter.kind, field(filter, on_change, |filter, kind| filter.kind = kind)) }
            { bound("Shortest", filter.shortest, |filter, length| filter.shortest = length) }
            { bound("Longest", filter.longest, |filter, length| filter.longest = length) }
            { choice("Clade", [(0, "all".to_owned())].into_iter().chain(clades), &filter.clade, field(filter, on_change, |filter, v| filter.clade = v)) }
        </div>
    }
}
