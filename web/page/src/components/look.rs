//! How a canvas must be drawn just now.

use gloo_events::EventListener;
use indelscope::plot::Theme;
use wasm_bindgen::prelude::*;
use web_sys::ResizeObserver;
use yew::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub struct Look {
    pub width: f64,
    pub density: f64,
    pub theme: Theme,
}

/// Follows the element's width, the zoom and the colour scheme. `None` while the element is hidden.
#[hook]
pub fn use_look(node: NodeRef) -> Option<Look> {
    let look = use_state_eq(|| None);
    let setter = look.setter();
    use_effect_with(node, move |node| {
        let watchers = node.cast::<web_sys::Element>().zip(web_sys::window()).and_then(|(element, window)| {
            let dark = window.match_media("(prefers-color-scheme: dark)").ok()??;
            let measure = {
                let element = element.clone();
                let window = window.clone();
                let dark = dark.clone();
                Callback::from(move |()| {
                    let width = f64::from(element.client_width());
                    let density = window.device_pixel_ratio();
                    let theme = if dark.matches() { Theme::Dark } else { Theme::Light };
                    setter.set((width > 0.0).then_some(Look { width, density, theme }));
                })
            };
            measure.emit(());
            let listeners = [(&*dark, "change"), (&*window, "resize")].map(|(target, event)| {
                let measure = measure.clone();
                EventListener::new(target, event, move |_| measure.emit(()))
            });
            let on_resize = Closure::<dyn Fn()>::new(move || measure.emit(()));
            let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).ok()?;
            observer.observe(&element);
            Some((observer, on_resize, listeners))
        });
        move || watchers.iter().for_each(|(observer, ..)| observer.disconnect())
    });
    *look
}
