//! Puts the library's figures on a canvas.

use indelscope::plot::{Sheet, Theme, render};
use plotters_canvas::CanvasBackend;
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

/// `density` is the screen's pixels to a CSS pixel. The canvas gets that many, which keeps it sharp.
pub fn paint(canvas: &HtmlCanvasElement, sheet: &Sheet, theme: Theme, density: f64) -> Result<(), String> {
    canvas.set_width((sheet.width * density).round() as u32);
    canvas.set_height(((sheet.top + sheet.height) * density).round() as u32);
    let backend = CanvasBackend::with_canvas_object(canvas.clone()).ok_or("the browser gave no canvas")?;
    render(sheet, backend, theme, density, 1.0).map_err(|error| error.to_string())
}

/// In the light theme, and dense enough for print.
pub fn download_png(name: String, sheet: &Sheet) -> Result<(), JsValue> {
    let canvas: HtmlCanvasElement = gloo_utils::document().create_element("canvas")?.unchecked_into();
    paint(&canvas, sheet, Theme::Light, 3.0)?;
    let save = move |blob: Option<web_sys::Blob>| {
        if let Some(blob) = blob {
            crate::files::download_blob(&name, blob.into());
        }
    };
    canvas.to_blob(Closure::once_into_js(save).unchecked_ref())
}
