//! What the page says of a run, and the scrolling that shows it on however small a screen.

use web_sys::{Element, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

/// By the least scrolling.
pub fn reveal(element: &Element) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

/// The element that gets this reference comes into view whenever `news` changes.
#[hook]
pub fn use_revealed<T: PartialEq + 'static>(news: T) -> NodeRef {
    let node = use_node_ref();
    use_effect_with((node.clone(), news), |(node, _)| {
        node.cast::<Element>().iter().for_each(reveal);
    });
    node
}

#[derive(PartialEq, Properties)]
struct Props {
    message: AttrValue,
}

#[component]
fn ErrorNotice(Props { message }: &Props) -> Html {
    let node = use_revealed(message.clone());
    html! { <p ref={node} class="error" role="alert">{ message }</p> }
}

pub fn error(message: &str) -> Html {
    html! { <ErrorNotice message={message.to_owned()} /> }
}

/// Marks a result whose inputs or settings have changed.
pub fn outdated(why: Html) -> Html {
    html! { <p class="caution outdated"><strong>{ "Outdated. " }</strong>{ why }</p> }
}

pub fn cancelled() -> Html {
    html! { <p class="muted cancelled" role="status">{ "The run was cancelled." }</p> }
}
