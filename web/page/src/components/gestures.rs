//! What a mouse, finger or wheel does on a canvas, in the sheet's pixels.

use gloo_events::{EventListener, EventListenerOptions};
use indelscope::plot::sheet::Point;
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Motion {
    Press,
    Click,
    Hover,
    /// With where it began, and how far it has come since the last.
    Drag {
        from: Point,
        by: Point,
    },
    /// A sideways scroll.
    Slide(f64),
    /// A pinch, or the wheel with Ctrl. Positive is closer.
    Pinch(f64),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Gesture {
    pub motion: Motion,
    pub at: Point,
    pub width: f64,
}

/// The plain wheel is left alone, so that it always scrolls the page.
#[hook]
pub fn use_gestures(node: NodeRef, listener: Option<Callback<Gesture>>) {
    let latest = use_mut_ref(|| None);
    let listens = listener.is_some();
    *latest.borrow_mut() = listener;
    use_effect_with((node, listens), move |(node, listens)| {
        let listeners = node.cast::<HtmlElement>().filter(|_| *listens).map(|element| {
            let dragged = Rc::new(Cell::new(None));
            ["pointerdown", "pointermove", "click", "wheel"].map(|kind| {
                let target = element.clone();
                let dragged = dragged.clone();
                let latest = latest.clone();
                EventListener::new_with_options(
                    &element,
                    kind,
                    EventListenerOptions::enable_prevent_default(),
                    move |event| {
                        let mouse: &MouseEvent = event.unchecked_ref();
                        let frame = target.get_bounding_client_rect();
                        let at =
                            (f64::from(mouse.client_x()) - frame.left(), f64::from(mouse.client_y()) - frame.top());
                        let listener = latest.borrow().clone();
                        if let Some((motion, listener)) = motion(&target, mouse, at, &dragged).zip(listener) {
                            listener.emit(Gesture { motion, at, width: target.client_width().into() });
                        }
                    },
                )
            })
        });
        move || drop(listeners)
    });
}

/// `dragged` holds where the pointer went down, and where it last was.
fn motion(target: &HtmlElement, event: &MouseEvent, at: Point, dragged: &Cell<Option<[Point; 2]>>) -> Option<Motion> {
    match (&*event.type_(), dragged.get()) {
        // A drag ends in a click too.
        ("click", Some([from, _])) if (at.0 - from.0).abs() + (at.1 - from.1).abs() > 5.0 => None,
        ("click", _) => Some(Motion::Click),
        ("pointerdown", _) => {
            let _ = target.set_pointer_capture(event.unchecked_ref::<PointerEvent>().pointer_id());
            dragged.set(Some([at; 2]));
            Some(Motion::Press)
        }
        ("pointermove", Some([from, last])) if event.buttons() == 1 => {
            dragged.set(Some([from, at]));
            Some(Motion::Drag { from, by: (at.0 - last.0, at.1 - last.1) })
        }
        ("pointermove", _) => {
            dragged.set(None);
            Some(Motion::Hover)
        }
        _ => {
            let wheel: &WheelEvent = event.unchecked_ref();
            let motion = match event.ctrl_key() {
                true => Some(Motion::Pinch(-wheel.delta_y().clamp(-30.0, 30.0) / 300.0)),
                false => (wheel.delta_x().abs() > wheel.delta_y().abs()).then(|| Motion::Slide(-wheel.delta_x())),
            };
            if motion.is_some() {
                event.prevent_default();
            }
            motion
        }
    }
}
