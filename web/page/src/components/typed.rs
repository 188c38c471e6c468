//! A box whose text is what will be used, or else says why it cannot be.

use crate::address;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlDetailsElement, HtmlElement, HtmlInputElement};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: AttrValue,
    pub name: AttrValue,
    pub value: AttrValue,
    #[prop_or_default]
    pub class: Classes,
    #[prop_or_default]
    pub placeholder: Option<AttrValue>,
    #[prop_or_default]
    pub inputmode: Option<AttrValue>,
    /// Gets the text at each key, so that nothing on the page moves when the box is left for a button.
    pub take: Callback<String, Result<(), String>>,
}

struct Draft {
    text: String,
    problem: Option<String>,
}

#[component]
pub fn Typed(Props { label, name, value, class, placeholder, inputmode, take }: &Props) -> Html {
    let draft = use_state(|| None::<Draft>);
    let input = use_node_ref();
    // The draft gives way to a value that comes from elsewhere, such as a saved run, and not to its own.
    use_effect_with(value.clone(), {
        let draft = draft.setter();
        let input = input.clone();
        move |_| {
            if input.cast::<Element>() != gloo_utils::document().active_element() {
                draft.set(None);
            }
        }
    });
    let oninput = {
        let draft = draft.setter();
        let take = take.clone();
        move |event: InputEvent| {
            let text = event.target_unchecked_into::<HtmlInputElement>().value();
            draft.set(Some(Draft { problem: take.emit(text.clone()).err(), text }));
        }
    };
    let text = draft.as_ref().map_or(value.to_string(), |draft| draft.text.clone());
    let problem = draft.as_ref().and_then(|draft| draft.problem.as_ref());
    html! {
        <div class={classes!("typed", class.clone())}>
            <label class="field">
                { label }
                <input ref={input} {name} value={text.clone()} {placeholder} {inputmode} aria-invalid={problem.map(|_| "true")} {oninput} />
            </label>
            if let Some(problem) = problem {
                <p class="error" role="alert">{ format!("“{text}” cannot be used: {problem}.") }</p>
            }
        </div>
    }
}

/// For a button that starts a run. If its tab has a mistyped setting or unused text, the click leads there instead.
pub fn unless_mistyped(run: &Callback<()>) -> Callback<MouseEvent> {
    let run = run.clone();
    Callback::from(move |_| {
        if !lead_to_mistyped(address::shown_tab()) {
            run.emit(())
        }
    })
}

/// Returns whether the tab has such a box.
pub fn lead_to_mistyped(tab: &str) -> bool {
    let selector = format!("main > .{tab} :is(.settings [aria-invalid=true], textarea.unused:not([hidden]))");
    let Ok(Some(input)) = gloo_utils::document().query_selector(&selector) else { return false };
    let fold: Option<Element> = input.closest("details").ok().flatten();
    fold.iter().for_each(|fold| fold.unchecked_ref::<HtmlDetailsElement>().set_open(true));
    let _ = input.unchecked_ref::<HtmlElement>().focus();
    true
}
