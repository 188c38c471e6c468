//! Labelled controls.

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
    #[prop_or_default]
    pub inputmode: Option<AttrValue>,
    /// For a box that no label holds.
    #[prop_or_default]
    pub label: Option<AttrValue>,
    /// Gets the text once the user has finished typing.
    pub on_change: Callback<String>,
}

/// Between edits it shows the value that will be used, so what was not taken is put back. During one it keeps the
/// draft, which any render would otherwise wipe.
#[component]
pub fn TextBox(BoxProps { name, value, placeholder, inputmode, label, on_change }: &BoxProps) -> Html {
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
    html! { <input {name} value={draft.as_ref().unwrap_or(value)} {placeholder} {inputmode} aria-label={label} {oninput} {onchange} /> }
}

pub fn number<T: std::str::FromStr + ToString + Copy + 'static>(
    label: &'static str,
    value: T,
    on_change: Callback<T>,
) -> Html {
    let on_change = on_change.reform(move |typed: String| typed.trim().parse().unwrap_or(value));
    html! {
        <label class="field">{ label }<TextBox name={name(label)} inputmode="numeric" value={value.to_string()} {on_change} /></label>
    }
}

/// A list of sequences' names. The library splits it at its commas, unless it is one name.
pub fn names(label: &'static str, names: &[String], on_change: Callback<Vec<String>>) -> Html {
    let on_change = on_change.reform(|typed: String| {
        Some(typed.trim()).filter(|names| !names.is_empty()).map(String::from).into_iter().collect()
    });
    html! {
        <label class="field names">{ label }<TextBox name={name(label)} value={names.join(", ")} placeholder="name, name" {on_change} /></label>
    }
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
