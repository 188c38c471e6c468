//! A figure with its title, its line on how to read it, and its numbers.

use super::gestures::{Gesture, use_gestures};
use super::look::use_look;
use super::table::TableView;
use super::{Shared, explained, save_link};
use crate::{canvas, files};
use indelscope::plot::sheet::Paint;
use indelscope::plot::{Figure, Ink};
use web_sys::HtmlCanvasElement;
use yew::prelude::*;

#[derive(Properties)]
pub struct Props<T: 'static> {
    pub figure: &'static Figure<T>,
    pub subject: Shared<T>,
    #[prop_or_default]
    pub wide: bool,
    /// Shown above the canvas.
    #[prop_or_default]
    pub children: Html,
    #[prop_or_default]
    pub on_gesture: Option<Callback<Gesture>>,
    /// The top and bottom of a row to mark as chosen, on the screen only.
    #[prop_or_default]
    pub band: Option<[f64; 2]>,
}

impl<T> PartialEq for Props<T> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.figure, other.figure)
            && (&self.subject, &self.children, &self.on_gesture, self.band)
                == (&other.subject, &other.children, &other.on_gesture, other.band)
    }
}

#[component]
pub fn FigureCard<T: 'static>(props: &Props<T>) -> Html {
    let figure = props.figure;
    let canvas = use_node_ref();
    let shows_table = use_state(|| false);
    let look = use_look(canvas.clone());
    use_gestures(canvas.clone(), props.on_gesture.clone());
    use_effect_with((canvas.clone(), props.subject.clone(), look, props.band), move |(canvas, subject, look, band)| {
        if let (Some(canvas), Some(look)) = (canvas.cast::<HtmlCanvasElement>(), look) {
            let mut sheet = (figure.draw)(subject, look.width);
            band.iter()
                .for_each(|&[top, bottom]| sheet.rectangle((0.0, top), (look.width, bottom), Paint(Ink::Accent, 0.2)));
            // Where the browser blocks canvases, the table still has the numbers.
            let _ = canvas::paint(&canvas, &sheet, look.theme, look.density);
        }
    });
    let save = |format: &'static str, act: fn(String, &Figure<T>, &T)| {
        let subject = props.subject.clone();
        save_link(figure.title, format, move || {
            act(format!("{}.{}", figure.name, format.to_lowercase()), figure, &subject)
        })
    };
    let toggle = {
        let shows_table = shows_table.clone();
        move |_| shows_table.set(!*shows_table)
    };
    html! {
        <figure id={figure.name} class={classes!("card", "stack", "tight", props.wide.then_some("wide"))}>
            <div class="row">
                <h3>{ figure.title }</h3>
                <div class="row muted push links">
                    <button class="link" aria-expanded={shows_table.to_string()} onclick={toggle}>{ "Table" }</button>
                    { save("SVG", |name, figure, subject| files::download(&name, figure.svg(subject).as_bytes())) }
                    { save("PNG", |name, figure, subject| drop(canvas::download_png(name, &figure.sheet(subject)))) }
                    { save("TSV", |name, figure, subject| files::download(&name, (figure.table)(subject).tsv().as_bytes())) }
                </div>
            </div>
            <div class="controls">{ props.children.clone() }</div>
            <canvas
                ref={canvas}
                class={props.on_gesture.is_some().then_some("live")}
                role="img"
                aria-label={format!("{}. The Table button gives its numbers.", figure.title)}
            />
            if *shows_table {
                <TableView title={figure.title} table={Shared::new((figure.table)(&props.subject))} />
            }
            <figcaption class="muted">{ explained(figure.caption) }</figcaption>
        </figure>
    }
}
