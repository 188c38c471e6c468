//! Scales, ticks and the frame of a panel.

use super::sheet::{Anchor, Ink, Paint, Point, Sheet};
use crate::report::Histogram;
use crate::wording::{percent, significant};
use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

/// In pixels around a panel. The left and the bottom hold an axis's labels and title.
const LEFT_MARGIN: f64 = 56.0;
const RIGHT_MARGIN: f64 = 18.0;
const BOTTOM_MARGIN: f64 = 42.0;
/// In pixels between ticks. Labels are wider than they are tall.
const X_TICK_SPACING: f64 = 54.0;
const Y_TICK_SPACING: f64 = 32.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scale {
    Linear,
    /// Linear, from 0 to 1 as percentages.
    Share,
    /// Linear, with ticks on whole numbers only.
    Count,
    Log,
    /// For counts that differ widely: their noise is even on this scale.
    Root,
}

pub(crate) struct Tick {
    pub value: f64,
    pub pixel: f64,
    pub label: String,
}

/// Maps values to pixels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Axis {
    pub scale: Scale,
    pub values: [f64; 2],
    pub pixels: [f64; 2],
}

impl Axis {
    pub(crate) fn new(scale: Scale, values: [f64; 2], pixels: [f64; 2]) -> Self {
        let [low, high] = values;
        Self { scale, values: if high > low { values } else { [low, low + 1.0] }, pixels }
    }

    pub(crate) fn of(histogram: &Histogram, pixels: [f64; 2]) -> Self {
        Self::new(
            if histogram.logarithmic { Scale::Log } else { Scale::Linear },
            [histogram.start, histogram.end],
            pixels,
        )
    }

    /// Values beyond the axis are put at its ends.
    pub(crate) fn at(&self, value: f64) -> f64 {
        let warp = |x: f64| match self.scale {
            Scale::Log => libm::log(x.max(f64::MIN_POSITIVE)),
            Scale::Root => x.max(0.0).sqrt(),
            _ => x,
        };
        let [low, high] = self.values.map(warp);
        self.pixels[0] + (self.pixels[1] - self.pixels[0]) * ((warp(value) - low) / (high - low)).clamp(0.0, 1.0)
    }

    /// Round values with their labels, about `spacing` pixels apart or more.
    pub(crate) fn ticks(&self, spacing: f64) -> Vec<Tick> {
        let [low, high] = self.values;
        if !(high - low).is_normal() {
            return Vec::new();
        }
        let room = ((self.pixels[1] - self.pixels[0]).abs() / spacing) as usize + 1;
        let decades = |steps: &[f64]| -> Vec<f64> {
            let all = (-12..10).flat_map(|power| steps.iter().map(move |step| step * libm::exp10(power.into())));
            all.filter(|&value| value >= low * 0.999 && value <= high * 1.001).collect()
        };
        let mut values = match self.scale {
            Scale::Log if decades(&[1.0, 2.0, 5.0]).len() < 2 => {
                RangedCoordf64::from(low..high).key_points(room.max(3))
            }
            Scale::Log if decades(&[1.0, 2.0, 5.0]).len() <= room + 1 => decades(&[1.0, 2.0, 5.0]),
            Scale::Log => decades(&[1.0]),
            Scale::Root => [0.0].into_iter().chain(decades(&[1.0, 2.0, 5.0])).collect(),
            _ => RangedCoordf64::from(low..high).key_points(room.max(3)),
        };
        let whole = matches!(self.scale, Scale::Count | Scale::Root);
        let mut last = f64::INFINITY;
        values.retain(|&value| {
            let keep =
                (self.at(value) - last).abs() >= 0.55 * spacing && (!whole || (value - value.round()).abs() < 1e-6);
            last = if keep { self.at(value) } else { last };
            keep
        });
        let label = |value: f64| match self.scale {
            Scale::Share => percent(value),
            Scale::Log if value < 5e-5 => format!("{value:.0e}"),
            _ => significant(value, 4),
        };
        values.into_iter().map(|value| Tick { value, pixel: self.at(value), label: label(value) }).collect()
    }
}

/// A plotting area. `y` runs upwards.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Panel {
    pub x: Axis,
    pub y: Axis,
}

impl Panel {
    /// Fills the sheet below `top`, leaving room for ticks and titles.
    pub(crate) fn filling(
        sheet: &Sheet,
        top: f64,
        (x_scale, x_values): (Scale, [f64; 2]),
        (y_scale, y_values): (Scale, [f64; 2]),
    ) -> Self {
        Self {
            x: Axis::new(x_scale, x_values, [LEFT_MARGIN, sheet.width - RIGHT_MARGIN]),
            y: Axis::new(y_scale, y_values, [sheet.height - BOTTOM_MARGIN, top]),
        }
    }

    pub(crate) fn at(&self, x: f64, y: f64) -> Point {
        (self.x.at(x), self.y.at(y))
    }

    /// The base line and its title, for an axis whose labels the caller places with [`Self::x_label`].
    pub(crate) fn base(&self, sheet: &mut Sheet, title: &str) {
        let [left, right] = self.x.pixels;
        let bottom = self.y.pixels[0];
        sheet.line([(left, bottom), (right, bottom)], 1.0, Ink::Muted);
        if !title.is_empty() {
            sheet.text(title, ((left + right) / 2.0, bottom + 32.0), Anchor::Centre, Ink::Muted);
        }
    }

    pub(crate) fn x_label(&self, sheet: &mut Sheet, pixel: f64, label: impl Into<String>) {
        sheet.text(label, (pixel, self.y.pixels[0] + 14.0), Anchor::Centre, Ink::Muted);
    }

    pub(crate) fn x_axis(&self, sheet: &mut Sheet, title: &str) {
        self.base(sheet, title);
        for Tick { pixel, label, .. } in self.x.ticks(X_TICK_SPACING) {
            sheet.line([(pixel, self.y.pixels[0]), (pixel, self.y.pixels[0] + 4.0)], 1.0, Ink::Muted);
            self.x_label(sheet, pixel, label);
        }
    }

    /// With grid lines.
    pub(crate) fn y_axis(&self, sheet: &mut Sheet, title: &str) {
        let [left, right] = self.x.pixels;
        for Tick { pixel, label, .. } in self.y.ticks(Y_TICK_SPACING) {
            sheet.line([(left, pixel), (right, pixel)], 1.0, Ink::Grid);
            sheet.text(label, (left - 6.0, pixel), Anchor::Right, Ink::Muted);
        }
        sheet.text(title, (9.0, (self.y.pixels[0] + self.y.pixels[1]) / 2.0), Anchor::Upright, Ink::Muted);
    }

    /// A bar from the base line, between two values of x.
    pub(crate) fn bar(&self, sheet: &mut Sheet, [from, to]: [f64; 2], height: f64, paint: impl Into<Paint>) {
        if height > 0.0 {
            sheet.rectangle((self.x.at(from), self.y.pixels[0]), self.at(to, height), paint);
        }
    }

    /// A labelled vertical line.
    pub(crate) fn marker(&self, sheet: &mut Sheet, x: f64, label: &str, ink: Ink) {
        let pixel = self.x.at(x);
        let [bottom, top] = self.y.pixels;
        sheet.line([(pixel, bottom), (pixel, top - 4.0)], 2.0, ink);
        let half = super::sheet::text_width(label) / 2.0 + 4.0;
        sheet.bold(label, (pixel.min(sheet.width - half).max(half), top - 13.0), Anchor::Centre, ink);
    }
}
