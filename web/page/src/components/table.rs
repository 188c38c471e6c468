//! The library's tables as markup.

use super::{Shared, explained, save_link};
use indelscope::formats::table::{Cell, Table};
use indelscope::wording::count;
use yew::prelude::*;

/// More rows would make the page sluggish.
const MOST_ROWS: usize = 500;

#[derive(Clone, Copy)]
struct Sorting {
    column: usize,
    descending: bool,
}

#[derive(PartialEq, Properties)]
pub struct ViewProps {
    pub title: &'static str,
    pub table: Shared<Table>,
    #[prop_or_default]
    pub chosen: Option<usize>,
    /// With this, each row's first cell is a button that gives the row's index.
    #[prop_or_default]
    pub on_choose: Option<Callback<usize>>,
}

/// Such a word, which is usually a name, may be broken anywhere.
fn has_long_word(cell: &Cell) -> bool {
    matches!(cell, Cell::Text(text) if text.split(' ').any(|word| word.len() > 14))
}

/// A column's heading sorts by it.
#[component]
pub fn TableView(ViewProps { title, table, chosen, on_choose }: &ViewProps) -> Html {
    let sorting = use_state(|| None);
    let chosen = *chosen;
    let order = sorting.map_or_else(
        || (0..table.rows.len()).collect(),
        |Sorting { column, descending }| table.order(column, descending),
    );
    let class = |cell: Option<&Cell>| matches!(cell, Some(Cell::Number(_))).then_some("number");
    let first = |column: usize| table.rows.first().and_then(|row| row.get(column));
    let cell = |index: usize, column: usize, cell: &Cell| match on_choose.as_ref().filter(|_| column == 0) {
        Some(on_choose) => html! {
            <button class="link" aria-pressed={(chosen == Some(index)).to_string()} onclick={on_choose.reform(move |_| index)}>{ cell.rounded() }</button>
        },
        None => cell.rounded().into(),
    };
    let heading = |(column, name): (usize, &&str)| {
        let sorted = sorting.filter(|sorting| sorting.column == column).map(|sorting| sorting.descending);
        let sorting = sorting.setter();
        html! {
            <th class={class(first(column))} aria-sort={sorted.map(|descending| if descending { "descending" } else { "ascending" })}>
                <button class="link" onclick={move |_| sorting.set(Some(Sorting { column, descending: sorted == Some(false) }))}>
                    { name.replace('_', " ") }{ sorted.map_or("", |descending| if descending { " ↓" } else { " ↑" }) }
                </button>
            </th>
        }
    };
    html! {
        <div class="scroller" tabindex="0" role="group" aria-label={*title}>
            <table>
                <thead><tr>{ for table.header.iter().enumerate().map(heading) }</tr></thead>
                <tbody>
                    for index in order.into_iter().take(MOST_ROWS) {
                        <tr class={(chosen == Some(index)).then_some("open")}>
                            for (column, value) in table.rows[index].iter().enumerate() {
                                <td class={classes!(class(Some(value)), has_long_word(value).then_some("long"))}>{ cell(index, column, value) }</td>
                            }
                        </tr>
                    }
                </tbody>
            </table>
            if table.rows.len() > MOST_ROWS {
                <p class="muted">{ format!("The first {MOST_ROWS} of {} rows. The download has all.", count(table.rows.len())) }</p>
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    /// The stem of its file.
    pub name: &'static str,
    pub title: &'static str,
    pub caption: AttrValue,
    pub table: Shared<Table>,
    #[prop_or_default]
    pub chosen: Option<usize>,
    #[prop_or_default]
    pub on_choose: Option<Callback<usize>>,
    /// Shown above the table.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn TableCard(props: &Props) -> Html {
    let name = props.name;
    let contents = props.table.clone();
    html! {
        <figure id={name} class="card stack tight">
            <div class="row">
                <h3>{ props.title }</h3>
                <div class="muted push">
                    { save_link(props.title, "TSV", move || crate::files::download(&format!("{name}.tsv"), contents.tsv().as_bytes())) }
                </div>
            </div>
            { props.children.clone() }
            <TableView title={props.title} table={props.table.clone()} chosen={props.chosen} on_choose={props.on_choose.clone()} />
            <figcaption class="muted">{ explained(&props.caption) }</figcaption>
        </figure>
    }
}
