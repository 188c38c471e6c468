//! The card that opens a result.

use web_sys::HtmlElement;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub text: AttrValue,
    /// Sets its colour.
    pub class: &'static str,
    pub children: Html,
}

/// As it appears it comes into view and takes the focus, so that a screen reader says it.
#[component]
pub fn Headline(Props { text, class, children }: &Props) -> Html {
    let card = use_node_ref();
    let heading = use_node_ref();
    use_effect_with((card.clone(), heading.clone()), |(card, heading)| {
        if let Some((card, heading)) = card.cast::<HtmlElement>().zip(heading.cast::<HtmlElement>()) {
            let _ = heading.focus();
            card.scroll_into_view();
        }
    });
    html! {
        <div ref={card} class={classes!("card", "stack", "tight", "verdict", *class)}>
            <h2 ref={heading} tabindex="-1">{ super::explained(text) }</h2>
            { children.clone() }
        </div>
    }
}
