//! The sortable table of data sets.

use super::state::Item;
use crate::components::Shared;
use indelscope::report::Report;
use indelscope::wording::{probability, significant};
use yew::prelude::*;

/// A heading, what it means, the value to sort by, and how to show that.
type Column = (&'static str, &'static str, fn(&Report) -> f64, fn(f64) -> String);

const ROUND: fn(f64) -> String = |value| significant(value, 2);

const COLUMNS: [Column; 11] = [
    ("Zipf", "Probability of the Zipf law", |report| report.families.zipf, probability),
    ("Geom.", "Probability of the geometric law", |report| report.families.geometric, probability),
    ("Poisson", "Probability of the Poisson law", |report| report.families.poisson, probability),
    (
        "Accuracy",
        "How often the method is right on realigned simulations",
        |report| report.validation.accuracy,
        probability,
    ),
    ("AM", "Adequacy match", |report| report.adequacy.matched, |value| format!("{value:.2}")),
    ("Gaps", "Unique gaps", |report| report.input.unique_gaps(), ROUND),
    ("Ins. rate", "Insertion rate", |report| report.parameters.insertion_rate.median, ROUND),
    ("Del. rate", "Deletion rate", |report| report.parameters.deletion_rate.median, ROUND),
    ("Ins. length", "Mean insertion length", |report| report.parameters.mean_insertion_length.median, ROUND),
    ("Del. length", "Mean deletion length", |report| report.parameters.mean_deletion_length.median, ROUND),
    ("Cautions", "Warnings and suspect rows", |report| report.cautions().len() as f64, ROUND),
];

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Name,
    Verdict,
    Column(usize),
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub items: Shared<Vec<Item>>,
    pub opened: Option<String>,
    pub on_open: Callback<String>,
}

#[component]
pub fn StudyTable(props: &Props) -> Html {
    let order = use_state(|| (Key::Name, true));
    let (key, ascending) = *order;
    let mut items: Vec<&Item> = props.items.iter().collect();
    let value = |item: &Item| match key {
        Key::Name => None,
        Key::Verdict => item.report().map(|report| f64::from(report.verdict as u8)),
        Key::Column(column) => item.report().map(|report| COLUMNS[column].2(report)),
    };
    // Data sets without a report stay at the end in both directions.
    items.sort_by(|a, b| {
        let by_value = value(a).unwrap_or(0.0).total_cmp(&value(b).unwrap_or(0.0)).then(a.name.cmp(&b.name));
        value(b).is_some().cmp(&value(a).is_some()).then(if ascending { by_value } else { by_value.reverse() })
    });
    let heading = |own: Key, label: &'static str, title: &'static str| {
        let order = order.setter();
        let (sort, arrow) = [("descending", " ↓"), ("ascending", " ↑")][usize::from(ascending)];
        html! {
            <th class={matches!(own, Key::Column(_)).then_some("number")} aria-sort={(own == key).then_some(sort)}>
                <button class="link" {title} onclick={move |_| order.set((own, own != key || !ascending))}>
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
                    { for COLUMNS.iter().enumerate().map(|(index, column)| heading(Key::Column(index), column.0, column.1)) }
                </tr></thead>
                <tbody>{ for items.into_iter().map(|item| row(item, props)) }</tbody>
            </table>
        </div>
    }
}

fn row(item: &Item, props: &Props) -> Html {
    let note =
        |class: &'static str, text: &str| html! { <><td>{ &item.name }</td><td colspan="12" {class}>{ text }</td></> };
    let name = item.name.clone();
    let is_open = props.opened.as_ref() == Some(&item.name);
    let cells = match &item.outcome {
        Some(Ok(report)) => html! {
            <>
                <td><button class="link" aria-expanded={is_open.to_string()} onclick={props.on_open.reform(move |_| name.clone())}>{ &item.name }</button></td>
                <td><span class={classes!("badge", report.verdict.name())}>{ report.verdict.label() }</span></td>
                for (label, _, value, show) in COLUMNS {
                    <td class="number" title={(label == "Cautions").then(|| report.cautions().join("\n"))}>{ show(value(report)) }</td>
                }
            </>
        },
        Some(Err(message)) => note("failed", message),
        None if item.pair.is_some() => note("muted", "Waiting"),
        None => note("muted", "Not finished. Bring the files again to go on."),
    };
    html! { <tr key={item.name.clone()} class={is_open.then_some("open")}>{ cells }</tr> }
}
