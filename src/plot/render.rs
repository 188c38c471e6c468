//! Puts a sheet on one of plotters' back ends.

use super::sheet::{Anchor, FONT_SIZE, Ink, Mark, Paint, Point, Shape, Sheet};
use crate::model::Family;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theme {
    Light,
    Dark,
}

/// These differ in lightness, so they keep their order without colour.
const STEPS: [[u32; 2]; 5] =
    [[0xf5b82e, 0xf6e84a], [0xed7953, 0xfdb42f], [0xcc4778, 0xed7953], [0x8f1a9a, 0xd1508a], [0x35049a, 0x9a55e8]];

impl Theme {
    /// The families and alerts have Okabe and Ito's colours, which stay apart for colour-blind readers.
    pub fn rgb(self, ink: Ink) -> [u8; 3] {
        let [light, dark]: [u32; 2] = match ink {
            Ink::Paper => [0xffffff, 0x1b2027],
            Ink::Text => [0x1c2430, 0xe6eaf0],
            Ink::Muted => [0x5a6575, 0xa3adbb],
            Ink::Grid => [0xe1e5eb, 0x343c47],
            Ink::Accent => [0x4f5bb5, 0x9aa5f5],
            Ink::Alert => [0xc24a00, 0xff8c4a],
            Ink::Family(Family::Zipf) => [0x0072b2, 0x56b4e9],
            Ink::Family(Family::Geometric) => [0xe69f00, 0xe69f00],
            Ink::Family(Family::Poisson) => [0x009e73, 0x1fbf92],
            Ink::Step(step) => STEPS[usize::from(step).min(STEPS.len() - 1)],
        };
        let [_, red, green, blue] = if self == Self::Light { light } else { dark }.to_be_bytes();
        [red, green, blue]
    }
}

/// `scale` is the back end's pixels to a CSS pixel. `font_factor` undoes any scaling of fonts by the back end.
pub fn render<B: DrawingBackend>(
    sheet: &Sheet,
    mut backend: B,
    theme: Theme,
    scale: f64,
    font_factor: f64,
) -> Result<(), DrawingAreaErrorKind<B::ErrorType>> {
    let pixel = |&(x, y): &Point| ((x * scale).round() as i32, ((y + sheet.top) * scale).round() as i32);
    let size = |length: f64| (length * scale).round().max(1.0) as u32;
    let paper = Shape::Rectangle((0.0, -sheet.top), (sheet.width, sheet.height));
    let paper = Mark { shape: paper, paint: Ink::Paper.into() };
    for Mark { shape, paint: Paint(ink, opacity) } in std::iter::once(&paper).chain(&sheet.marks) {
        let [red, green, blue] = theme.rgb(*ink);
        let colour = RGBAColor(red, green, blue, *opacity);
        match shape {
            Shape::Rectangle(corner, opposite) => backend.draw_rect(pixel(corner), pixel(opposite), &colour, true),
            Shape::Line(points, width) => {
                backend.draw_path(points.iter().map(pixel), &colour.stroke_width(size(*width)))
            }
            Shape::Polygon(points) => backend.fill_polygon(points.iter().map(pixel), &colour),
            Shape::Dot(centre, radius) => backend.draw_circle(pixel(centre), size(*radius), &colour, true),
            Shape::Letters(text, at, cell) => {
                // A letter of these fonts is 0.6 of the size wide.
                let font =
                    FontDesc::new(FontFamily::Name(FIXED_FONTS), cell / 0.6 * scale * font_factor, FontStyle::Normal);
                backend.draw_text(text, &font.color(&colour).pos(Pos::new(HPos::Left, VPos::Center)), pixel(at))
            }
            Shape::Text { text, at, anchor, bold } => {
                let weight = if *bold { FontStyle::Bold } else { FontStyle::Normal };
                let font = FontDesc::new(FontFamily::Name(FONTS), FONT_SIZE * scale * font_factor, weight);
                let (across, turn) = match anchor {
                    Anchor::Left => (HPos::Left, FontTransform::None),
                    Anchor::Centre => (HPos::Center, FontTransform::None),
                    Anchor::Right => (HPos::Right, FontTransform::None),
                    Anchor::Upright => (HPos::Center, FontTransform::Rotate270),
                };
                let style = font.transform(turn).color(&colour).pos(Pos::new(across, VPos::Center));
                backend.draw_text(&text.replace(char::is_control, " "), &style, pixel(at))
            }
        }
        .map_err(DrawingAreaErrorKind::BackendError)?;
    }
    backend.present().map_err(DrawingAreaErrorKind::BackendError)
}

const FONTS: &str = "Helvetica, Arial, sans-serif";

const FIXED_FONTS: &str = "Menlo, 'Liberation Mono', 'DejaVu Sans Mono', 'Courier New', monospace";

pub(crate) fn svg(sheet: &Sheet) -> String {
    // Plotters rounds coordinates to whole units, so the drawing is made at twice the size. Its SVG back end
    // divides font sizes by 1.24.
    const SCALE: f64 = 2.0;
    let mut text = String::new();
    let size = ((SCALE * sheet.width) as u32, (SCALE * (sheet.top + sheet.height)) as u32);
    render(sheet, SVGBackend::with_string(&mut text, size), Theme::Light, SCALE, 1.24)
        .expect("memory takes every write");
    text
}
