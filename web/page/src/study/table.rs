//! The sortable table of data sets.

use crate::components::fields::TextBox;
use crate::components::{Shared, explained};
use indelscope::study::{Digest, Entry, Outcome, Study, Summary};
use indelscope::wording::{count, counted, probability, significant};
use std::cmp::Ordering;
use yew::prelude::*;

/// So many rows are in the document at once, which keeps a table of thousands smooth.
const PAGE: usize = 100;

struct Column {
    label: &'static str,
    meaning: &'static str,
    /// What it sorts by.
    value: fn(&Digest) -> f64,
    show: fn(f64) -> String,
}

const ROUND: fn(f64) -> String = |value| significant(value, 2);

const COLUMNS: [Column; 11] = [
    Column {
        label: "Zipf",
        meaning: "Probability of the Zipf law",
        value: |digest| digest.families.zipf,
        show: probability,
    },
    Column {
        label: "Geom.",
        meaning: "Probability of the geometric law",
        value: |digest| digest.families.geometric,
        show: probability,
    },
    Column {
        label: "Poisson",
        meaning: "Probability of the Poisson law",
        value: |digest| digest.families.poisson,
        show: probability,
    },
    Column {
        label: "Accuracy",
        meaning: "How often the method is right on realigned simulations",
        value: |digest| digest.accuracy,
        show: probability,
    },
    Column {
        label: "AM",
        meaning: "Adequacy match",
        value: |digest| digest.adequacy_match,
        show: |value| format!("{value:.2}"),
    },
    Column { label: "Gaps", meaning: "Unique gaps", value: |digest| digest.input.unique_gaps(), show: ROUND },
    Column { label: "Ins. rate", meaning: "Insertion rate", value: |digest| digest.insertion_rate.median, show: ROUND },
    Column { label: "Del. rate", meaning: "Deletion rate", value: |digest| digest.deletion_rate.median, show: ROUND },
    Column {
        label: "Ins. length",
        meaning: "Mean insertion length",
        value: |digest| digest.mean_insertion_length.median,
        show: ROUND,
    },
    Column {
        label: "Del. length",
        meaning: "Mean deletion length",
        value: |digest| digest.mean_deletion_length.median,
        show: ROUND,
    },
    Column {
        label: "Cautions",
        meaning: "Warnings and suspect rows",
        value: |digest| digest.cautions.len() as f64,
        show: ROUND,
    },
];

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Name,
    Group,
    Verdict,
    Disagreement,
    Column(usize),
}

/// Which rows are shown.
#[derive(Clone)]
struct View {
    key: Key,
    ascending: bool,
    search: String,
    page: usize,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub study: Shared<Study>,
    pub summary: Option<Shared<Summary>>,
    pub on_open: Callback<String>,
    /// Gets the names of data sets, and their new group.
    pub on_group: Callback<(Vec<String>, String)>,
}

struct Row<'a> {
    entry: &'a Entry,
    group: Option<&'a str>,
    disagreement: Option<&'a str>,
}

impl View {
    /// Rows that lack the value stay at the end in both directions, and equals in order of name.
    fn compare(&self, (i, a): &(usize, Row), (j, b): &(usize, Row)) -> Ordering {
        let number = |row: &Row| match self.key {
            Key::Verdict => row.entry.digest().map(|digest| f64::from(digest.verdict as u8)),
            Key::Column(column) => row.entry.digest().map(COLUMNS[column].value),
            Key::Name | Key::Group | Key::Disagreement => None,
        };
        let [first, second] = [a, b].map(|row| match self.key {
            Key::Group => (row.group, None),
            Key::Disagreement => (row.disagreement, None),
            Key::Name | Key::Verdict | Key::Column(_) => (None, number(row)),
        });
        let by_value = first.partial_cmp(&second).unwrap_or(Ordering::Equal).then(i.cmp(j));
        let lacking = (first == (None, None)).cmp(&(second == (None, None)));
        lacking.then(if self.ascending { by_value } else { by_value.reverse() })
    }
}

#[component]
pub fn StudyTable(props: &Props) -> Html {
    let view = use_state(|| View { key: Key::Name, ascending: true, search: String::new(), page: 0 });
    let disagreements = props.summary.as_deref().map(Summary::disagreements).unwrap_or_default();
    let search = view.search.to_lowercase();
    let found = props.study.entries().iter().filter(|entry| entry.name.to_lowercase().contains(&search));
    let rows = found.map(|entry| Row {
        entry,
        group: props.study.group_of(&entry.name),
        disagreement: disagreements.get(entry.name.as_str()).map(String::as_str),
    });
    let mut rows: Vec<(usize, Row)> = rows.enumerate().collect();
    rows.sort_by(|a, b| view.compare(a, b));
    let page = view.page.min(rows.len().saturating_sub(1) / PAGE);
    let shown = page * PAGE..rows.len().min((page + 1) * PAGE);

    let show = |changed: View| {
        let view = view.setter();
        move |_| view.set(changed.clone())
    };
    let heading = |own: Key, label: &'static str, title: &'static str| {
        let sorted = (own == view.key).then_some(view.ascending);
        let onclick = show(View { key: own, ascending: sorted != Some(true), page: 0, search: view.search.clone() });
        html! {
            <th class={matches!(own, Key::Column(_)).then_some("number")} aria-sort={sorted.map(|up| if up { "ascending" } else { "descending" })}>
                <button class="link" {title} {onclick}>{ label }{ sorted.map_or("", |up| if up { " ↑" } else { " ↓" }) }</button>
            </th>
        }
    };
    let on_search = {
        let view = view.clone();
        move |event: InputEvent| {
            let search = event.target_unchecked_into::<web_sys::HtmlInputElement>().value();
            view.set(View { search, page: 0, ..(*view).clone() });
        }
    };
    let names: Vec<String> = rows.iter().map(|(_, row)| row.entry.name.clone()).collect();
    html! {
        <>
            <div class="row">
                <label class="field">{ "Find" }<input name="find" size="12" value={view.search.clone()} oninput={on_search} /></label>
                if !search.is_empty() && !rows.is_empty() {
                    <label class="field">
                        { format!("Group for {}", counted(rows.len(), "data set")) }
                        <TextBox name="group-of-found" value="" on_change={props.on_group.reform(move |group| (names.clone(), group))} />
                    </label>
                }
                if rows.len() > PAGE {
                    <div class="row push pager">
                        <button disabled={page == 0} onclick={show(View { page: page.saturating_sub(1), ..(*view).clone() })}>{ "Previous" }</button>
                        <span class="muted">{ format!("{} to {} of {}", count(shown.start + 1), count(shown.end), count(rows.len())) }</span>
                        <button class="next" disabled={shown.end == rows.len()} onclick={show(View { page: page + 1, ..(*view).clone() })}>{ "Next" }</button>
                    </div>
                }
            </div>
            <div class="scroller datasets" tabindex="0" role="group" aria-label="Data sets">
                <table>
                    <thead><tr>
                        { heading(Key::Name, "Data set", "Name") }
                        { heading(Key::Group, "Group", "Type a name, to compare groups") }
                        { heading(Key::Verdict, "Verdict", "A law, inconclusive, or a poor fit") }
                        { heading(Key::Disagreement, "Unlike the rest", "Where it disagrees with its group") }
                        { for COLUMNS.iter().enumerate().map(|(index, column)| heading(Key::Column(index), column.label, column.meaning)) }
                    </tr></thead>
                    <tbody>{ for rows[shown].iter().map(|(_, row)| row.view(props)) }</tbody>
                </table>
            </div>
            <p class="muted">{ explained("Zipf, geometric and Poisson are the laws' probabilities. Accuracy is how often the method is \
                right on simulations like that gene, and the AM how well its best model fits. Gaps are unique gaps.") }</p>
        </>
    }
}

impl Row<'_> {
    fn view(&self, props: &Props) -> Html {
        let name = &self.entry.name;
        let note = |class: &'static str, text: &str| html! { <td colspan="13" {class}>{ text }</td> };
        let cells = match &self.entry.outcome {
            Some(Outcome::Report(finished)) => {
                let digest = &finished.digest;
                html! {
                    <>
                        <td><span class={classes!("badge", digest.verdict.name())}>{ digest.verdict.label() }</span></td>
                        <td class="unlike">{ self.disagreement }</td>
                        for Column { label, value, show, .. } in COLUMNS {
                            <td class="number" title={(label == "Cautions").then(|| digest.cautions.join("\n"))}>{ show(value(digest)) }</td>
                        }
                    </>
                }
            }
            Some(Outcome::Error(message)) => note("failed", message),
            None if self.entry.pair.is_some() => note("muted", "Waiting"),
            None => note("muted", "Not finished. Bring the files again to go on."),
        };
        let open = props.on_open.reform({
            let name = name.clone();
            move |_| name.clone()
        });
        let on_change = props.on_group.reform({
            let name = name.clone();
            move |group| (vec![name.clone()], group)
        });
        html! {
            <tr key={name.clone()}>
                <td class={(name.len() > 24).then_some("long")}>
                    if self.entry.finished().is_some() {
                        <button class="link" onclick={open}>{ name }</button>
                    } else {
                        { name }
                    }
                </td>
                <td><TextBox name="group" label={format!("Group of {name}")} value={self.group.unwrap_or_default().to_owned()} {on_change} /></td>
                { cells }
            </tr>
        }
    }
}
