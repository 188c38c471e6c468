//! A part of a result that is one click away.

use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub name: &'static str,
    pub title: AttrValue,
    pub children: Html,
}

/// Its figures are drawn only once it has been opened.
#[component]
pub fn Fold(Props { name, title, children }: &Props) -> Html {
    let has_been_opened = use_state_eq(|| false);
    let shows = *has_been_opened;
    html! {
        <details class="fold" id={format!("fold-{name}")} ontoggle={move |_| has_been_opened.set(true)}>
            <summary>{ title }</summary>
            if shows {
                <div class="stack">{ children.clone() }</div>
            }
        </details>
    }
}
