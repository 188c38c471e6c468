//! The sortable table of data sets.

use crate::components::Shared;
use indelscope::report::Report;
use indelscope::study::{Entry, Outcome, Study};
use indelscope::wording::{probability, significant};
use yew::prelude::*;

struct Column {
    label: &'static str,
    meaning: &'static str,
    /// What it sorts by.
    value: fn(&Report) -> f64,
    show: fn(f64) -> String,
}

const ROUND: fn(f64) -> String = |value| significant(value, 2);

const COLUMNS: [Column; 11] = [
    Column {
        label: "Zipf",
        meaning: "Probability of the Zipf law",
        value: |report| report.families.zipf,
        show: probability,
    },
    Column {
        label: "Geom.",
        meaning: "Probability of the geometric law",
        value: |report| report.families.geometric,
        show: probability,
    },
    Column {
        label: "Poisson",
        meaning: "Probability of the Poisson law",
        value: |report| report.families.poisson,
        show: probability,
    },
    Column {
        label: "Accuracy",
        meaning: "How often the method is right on realigned simulations",
        value: |report| report.validation.accuracy,
        show: probability,
    },
    Column {
        label: "AM",
        meaning: "Adequacy match",
        value: |report| report.adequacy.matched,
        show: |value| format!("{value:.2}"),
    },
    Column { label: "Gaps", meaning: "Unique gaps", value: |report| report.input.unique_gaps(), show: ROUND },
    Column {
        label: "Ins. rate",
        meaning: "Insertion rate",
        value: |report| report.parameters.insertion_rate.median,
        show: ROUND,
    },
    Column {
        label: "Del. rate",
        meaning: "Deletion rate",
        value: |report| report.parameters.deletion_rate.median,
        show: ROUND,
    },
    Column {
        label: "Ins. length",
        meaning: "Mean insertion length",
        value: |report| report.parameters.mean_insertion_length.median,
        show: ROUND,
    },
    Column {
        label: "Del. length",
        meaning: "Mean deletion length",
        value: |report| report.parameters.mean_deletion_length.median,
        show: ROUND,
    },
    Column {
        label: "Cautions",
        meaning: "Warnings and suspect rows",
        value: |report| report.cautions().len() as f64,
        show: ROUND,
    },
];

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Name,
    Verdict,
    Column(usize),
}

#[derive(Clone, Copy)]
struct Order {
    key: Key,
    ascending: bool,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub study: Shared<Study>,
    pub opened: Option<String>,
    pub on_open: Callback<String>,
}

#[component]
pub fn StudyTable(props: &Props) -> Html {
    let order = use_state(|| Order { key: Key::Name, ascending: true });
    let Order { key, ascending } = *order;
    let mut entries: Vec<&Entry> = props.study.entries().iter().collect();
    let value = |entry: &Entry| match key {
        Key::Name => None,
        Key::Verdict => entry.report().map(|report| f64::from(report.verdict as u8)),
        Key::Column(column) => entry.report().map(|report| (COLUMNS[column].value)(report)),
    };
    // Data sets without a report stay at the end in both directions.
    entries.sort_by(|a, b| {
        let by_value = value(a).unwrap_or(0.0).total_cmp(&value(b).unwrap_or(0.0)).then(a.name.cmp(&b.name));
        value(b).is_some().cmp(&value(a).is_some()).then(if ascending { by_value } else { by_value.reverse() })
    });
    let heading = |own: Key, label: &'static str, title: &'static str| {
        let order = order.setter();
        let sort = if ascending { "ascending" } else { "descending" };
        let arrow = if ascending { " ↑" } else { " ↓" };
        html! {
            <th class={matches!(own, Key::Column(_)).then_some("number")} aria-sort={(own == key).then_some(sort)}>
                <button class="link" {title} onclick={move |_| order.set(Order { key: own, ascending: own != key || !ascending })}>
                    { label }{ if own == key { arrow } else { "" } }
                </button>
            </th>
        }
    };
    html! {
        <div class="scroller datasets" tabindex="0" role="group" aria-label="Data sets">
            <table>
                <thead><tr>
                    { heading(Key::Name, "Data set", "Name") }
                    { heading(Key::Verdict, "Verdict", "A law, inconclusive, or a poor fit") }
                    { for COLUMNS.iter().enumerate().map(|(index, column)| heading(Key::Column(index), column.label, column.meaning)) }
                </tr></thead>
                <tbody>{ for entries.into_iter().map(|entry| row(entry, props)) }</tbody>
            </table>
        </div>
    }
}

fn row(entry: &Entry, props: &Props) -> Html {
    let note =
        |class: &'static str, text: &str| html! { <><td>{ &entry.name }</td><td colspan="12" {class}>{ text }</td></> };
    let name = entry.name.clone();
    let is_open = props.opened.as_ref() == Some(&entry.name);
    let cells = match &entry.outcome {
        Some(Outcome::Report(report)) => html! {
            <>
                <td><button class="link" aria-expanded={is_open.to_string()} onclick={props.on_open.reform(move |_| name.clone())}>{ &entry.name }</button></td>
                <td><span class={classes!("badge", report.verdict.name())}>{ report.verdict.label() }</span></td>
                for Column { label, value, show, .. } in COLUMNS {
                    <td class="number" title={(label == "Cautions").then(|| report.cautions().join("\n"))}>{ show(value(report)) }</td>
                }
            </>
        },
        Some(Outcome::Error(message)) => note("failed", message),
        None if entry.pair.is_some() => note("muted", "Waiting"),
        None => note("muted", "Not finished. Bring the files again to go on."),
    };
    html! { <tr key={entry.name.clone()} class={is_open.then_some("open")}>{ cells }</tr> }
}
