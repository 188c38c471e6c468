//! Which indels happened where: the tree with their marks beside the alignment, and their table.

use super::fields::{choice, field};
use super::{Fold, Shared, TableCard, Typed, Viewer};
use crate::files::download;
use indelscope::alignment_view::AlignmentView;
use indelscope::export;
use indelscope::formats::archive::pack;
use indelscope::model::Kind;
use indelscope::plot::alignment::{ANALYSED, EVENTS};
use indelscope::report::{EventFilter, FollowUp, History, Report};
use indelscope::typed::whole_number;
use indelscope::wording::count;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub report: Shared<Report>,
    pub view: Option<Shared<AlignmentView>>,
    pub on_follow_up: Option<Callback<FollowUp>>,
    /// Stands beside the tree and the alignment.
    pub card: Html,
    /// Comes between those and the tables.
    pub children: Html,
}

/// It must be made anew for each report.
#[component]
pub fn EventsView(Props { report, view, on_follow_up, card, children }: &Props) -> Html {
    let drawn = use_memo((view.clone(), report.clone()), |(view, report)| {
        let plain = view.as_ref()?.with_set_aside(&report.set_aside);
        let marked = report.history().and_then(|history| plain.clone().with_events(&history));
        Some(Shared::new(marked.unwrap_or(plain)))
    });
    let marked = (*drawn).clone().filter(|view| !view.events.is_empty());
    let filter = use_state_eq(EventFilter::default);
    let chosen = use_state_eq(|| None::<usize>);
    let plain = (*drawn).clone().map(|view| html! { <Viewer figure={&ANALYSED} {view} /> });
    // The same elements whatever is at hand, so that the card is not made anew when an alignment arrives.
    let layout = |beside: Html, tables: Html| {
        html! { <><div class="first">{ card.clone() }<div class="stack tight">{ beside }</div></div>{ children.clone() }{ tables }</> }
    };
    let Some(history) = report.history() else {
        return layout(html! { <>{ plain }{ offer(report, on_follow_up.as_ref()) }</> }, Html::default());
    };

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
    let beside = html! {
        <>
            if let Some(view) = marked.clone() {
                <Viewer figure={&EVENTS} highlight={Shared::new(view.of_event(*chosen, shown.clone()))} lit="Click a mark or a gap." {view} {on_event} />
                <p class="chosen" role="status">{ chosen.map(|index| history.describe(index) + ".") }</p>
            } else {
                { plain }
            }
            <p class="history">{ history.paragraph() }</p>
        </>
    };
    let tables = html! {
        <Fold name="events" title="The events, one by one">
            if !history.events.is_empty() {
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
        </Fold>
    };
    layout(beside, tables)
}

/// Where the events were left out for the data's size.
fn offer(report: &Report, on_follow_up: Option<&Callback<FollowUp>>) -> Html {
    let is_offered = report.follow_up(&FollowUp::WithEvents, &report.settings).is_some();
    let Some(run) = on_follow_up.filter(|_| is_offered) else { return Html::default() };
    let onclick = run.reform(|_| FollowUp::WithEvents);
    html! {
        <>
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
        let on_change = field(filter, on_change, set);
        let take = Callback::from(move |typed: String| {
            (!typed.trim().is_empty()).then(|| whole_number(&typed)).transpose().map(|bound| on_change.emit(bound))
        });
        let value = value.map(|length| length.to_string()).unwrap_or_default();
        html! { <Typed {label} name={label.to_lowercase()} inputmode="numeric" placeholder="any" {value} {take} /> }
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
