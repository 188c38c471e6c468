//! Labelled controls.

use super::Typed;
use std::rc::Rc;
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

fn name(label: &str) -> String {
    label.to_lowercase().replace(' ', "-")
}

pub fn choice<T: Clone + PartialEq + 'static>(
    label: &'static str,
    options: impl IntoIterator<Item = (T, impl Into<String>)>,
    current: &T,
    on_change: Callback<T>,
) -> Html {
    let options: Rc<[(T, String)]> = options.into_iter().map(|(value, text)| (value, text.into())).collect();
    let onchange = {
        let options = options.clone();
        move |event: Event| {
            let index = event.target_unchecked_into::<HtmlSelectElement>().selected_index();
            if let Some((value, _)) = options.get(index as usize) {
                on_change.emit(value.clone());
            }
        }
    };
    // An option that the user has touched ignores its attribute, so one whose state changes is made anew.
    html! {
        <label class="field">
            { label }
            <select name={name(label)} {onchange}>
                for (index, (value, text)) in options.iter().enumerate() {
                    <option key={format!("{index} {text} {}", value == current)} selected={value == current}>{ text }</option>
                }
            </select>
        </label>
    }
}

/// `shown` is the value in words, or empty.
pub fn slider(
    label: &'static str,
    [min, max]: [f64; 2],
    step: f64,
    value: f64,
    shown: String,
    on_input: Callback<f64>,
) -> Html {
    let oninput =
        on_input.reform(|event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value_as_number());
    html! {
        <label class="slider">
            <span>{ label }{ " " }<strong>{ shown }</strong></span>
            <input type="range" name={name(label)} min={min.to_string()} max={max.to_string()} step={step.to_string()} value={value.to_string()} {oninput} />
        </label>
    }
}

#[derive(PartialEq, Properties)]
pub struct BoxProps {
    pub name: AttrValue,
    pub value: AttrValue,
    #[prop_or_default]
    pub placeholder: Option<AttrValue>,
    /// For a box that no label holds.
    #[prop_or_default]
    pub label: Option<AttrValue>,
    /// Gets the text once the user has finished typing.
    pub on_change: Callback<String>,
}

/// For text that is costly to act on. It keeps the draft, which any render would otherwise wipe.
#[component]
pub fn TextBox(BoxProps { name, value, placeholder, label, on_change }: &BoxProps) -> Html {
    let draft = use_state(|| None::<AttrValue>);
    let typed = |event: &Event| event.target_unchecked_into::<HtmlInputElement>().value();
    let oninput = {
        let draft = draft.setter();
        move |event: InputEvent| draft.set(Some(typed(&event).into()))
    };
    let onchange = on_change.reform({
        let draft = draft.setter();
        move |event: Event| {
            let text = typed(&event);
            draft.set(None);
            text
        }
    });
    html! { <input {name} value={draft.as_ref().unwrap_or(value)} {placeholder} aria-label={label} {oninput} {onchange} /> }
}

/// What `parse` refuses stays in the box, with the reason, and keeps a run from starting.
pub fn number<T: ToString + 'static>(
    label: &'static str,
    value: T,
    parse: fn(&str) -> Result<T, String>,
    on_change: Callback<T>,
) -> Html {
    let take = Callback::from(move |typed: String| parse(&typed).map(|value| on_change.emit(value)));
    html! { <Typed {label} name={name(label)} inputmode="decimal" value={value.to_string()} {take} /> }
}

/// A list of sequences' names. The library splits it at its commas, unless it is one name.
pub fn names(label: &'static str, names: &[String], on_change: Callback<Vec<String>>) -> Html {
    let take = Callback::from(move |typed: String| {
        on_change.emit(Some(typed.trim()).filter(|names| !names.is_empty()).map(String::from).into_iter().collect());
        Ok(())
    });
    html! { <Typed {label} class="names" name={name(label)} value={names.join(", ")} placeholder="name, name" {take} /> }
}

/// Turns a callback for a whole value into one for a field of it.
pub fn field<W: Clone + 'static, T: 'static>(whole: &W, on_change: &Callback<W>, set: fn(&mut W, T)) -> Callback<T> {
    let whole = whole.clone();
    on_change.reform(move |value| {
        let mut changed = whole.clone();
        set(&mut changed, value);
        changed
    })
}
