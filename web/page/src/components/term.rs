//! Terms that explain themselves where they stand.

use gloo_events::EventListener;
use indelscope::glossary;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

/// In pixels, between a tip and its term or the window's edge.
const MARGIN: f64 = 6.0;

pub fn explained(text: &str) -> Html {
    let piece = |(text, term): (&str, Option<&'static glossary::Term>)| match term {
        Some(term) => html! { <Term text={text.to_owned()} meaning={term.meaning} /> },
        None => text.into(),
    };
    glossary::split(text).into_iter().map(piece).collect()
}

#[derive(PartialEq, Properties)]
struct Props {
    text: AttrValue,
    meaning: &'static str,
}

/// Below the term, or else above it, and within the window.
fn place(tip: &HtmlElement, term: &Element) {
    let window = gloo_utils::document_element();
    let own = tip.get_bounding_client_rect();
    let word = term.get_bounding_client_rect();
    let left = word.left().min(f64::from(window.client_width()) - own.width() - MARGIN).max(MARGIN);
    let fits_below = word.bottom() + own.height() + 2.0 * MARGIN < window.client_height().into();
    let top = if fits_below { word.bottom() + MARGIN } else { word.top() - own.height() - MARGIN };
    for (side, pixels) in [("left", left), ("top", top)] {
        let _ = tip.style().set_property(side, &format!("{pixels}px"));
    }
}

/// It opens under the mouse, at the keyboard's focus and at a touch. It is no `button`, which could not wrap with its line.
#[component]
fn Term(Props { text, meaning }: &Props) -> Html {
    let is_open = use_state_eq(|| false);
    let term = use_node_ref();
    let tip = use_node_ref();
    use_effect_with((*is_open, term.clone(), tip.clone()), |(_, term, tip)| {
        let follower = tip.cast::<HtmlElement>().zip(term.cast::<Element>()).map(|(tip, term)| {
            place(&tip, &term);
            EventListener::new(&gloo_utils::window(), "scroll", move |_| place(&tip, &term))
        });
        move || drop(follower)
    });
    let set = Callback::from({
        let is_open = is_open.setter();
        move |open: bool| is_open.set(open)
    });
    let on_key = set.reform(|event: KeyboardEvent| event.key() != "Escape");
    html! {
        <span class="with-tip" onmouseenter={set.reform(|_| true)} onmouseleave={set.reform(|_| false)}>
            <span
                ref={term}
                class="term"
                role="button"
                tabindex="0"
                aria-expanded={is_open.to_string()}
                aria-description={*meaning}
                onclick={set.reform(|_| true)}
                onfocus={set.reform(|_| true)}
                onblur={set.reform(|_| false)}
                onkeydown={on_key}
            >{ text }</span>
            if *is_open {
                <span ref={tip} class="tip" role="tooltip">{ meaning }</span>
            }
        </span>
    }
}
