//! Components that more than one view uses. Each turns props into markup, and clicks into callbacks.

mod checks;
mod drop_zone;
mod events;
pub mod fields;
mod figure;
mod fit;
mod fold;
mod gestures;
mod headline;
mod look;
mod notice;
mod progress;
mod report;
mod settings;
mod table;
mod takeaway;
mod term;
mod typed;
mod viewer;

pub use drop_zone::{DropZone, FilePicker};
pub use figure::FigureCard;
pub use fold::Fold;
pub use gestures::{Gesture, Motion};
pub use headline::Headline;
pub use notice::{cancelled, error, outdated, use_revealed};
pub use progress::{ProgressView, Running};
pub use report::ReportView;
pub use settings::{PriorsForm, SettingsForm};
pub use table::TableCard;
pub use term::explained;
pub use typed::{Typed, lead_to_mistyped, unless_mistyped};
pub use viewer::Viewer;

use std::ops::Deref;
use std::rc::Rc;
use yew::prelude::*;

/// A large value in props or state. It compares by identity, so that a render costs nothing for its size.
#[derive(Default)]
pub struct Shared<T>(pub Rc<T>);

impl<T> Shared<T> {
    pub fn new(value: T) -> Self {
        Self(Rc::new(value))
    }

    /// A key under which a component starts afresh when the value is replaced.
    pub fn identity(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }
}

impl<T: Clone> Shared<T> {
    /// Others keep the old value, and compare unequal to the new.
    pub fn edit(&mut self) -> &mut T {
        Rc::make_mut(&mut self.0)
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

pub fn save_link(title: &str, format: &'static str, save: impl Fn() + 'static) -> Html {
    html! { <button class="link" aria-label={format!("Download “{title}” as {format}")} onclick={move |_| save()}>{ format }</button> }
}

/// A button that downloads a file, which is made at the click.
pub fn save_button<T: 'static>(
    subject: &Shared<T>,
    class: &'static str,
    label: &'static str,
    name: &'static str,
    make: fn(&Shared<T>) -> Vec<u8>,
) -> Html {
    let subject = subject.clone();
    html! { <button {class} onclick={move |_| crate::files::download(name, &make(&subject))}>{ label }</button> }
}

pub fn cautions(warnings: &[String]) -> Html {
    warnings.iter().map(|warning| html! { <p class="caution">{ explained(warning) }</p> }).collect()
}

pub fn facts(facts: Vec<(&str, String)>) -> Html {
    let fact = |(label, value)| html! { <div><dt class="muted">{ explained(label) }</dt><dd>{ value }</dd></div> };
    html! { <dl class="row facts">{ for facts.into_iter().map(fact) }</dl> }
}
