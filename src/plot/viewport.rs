//! Which part of an alignment is in view, and where that falls on the sheet.

use super::sheet::{Point, text_width};
use crate::alignment_view::{AlignmentView, Block};
use std::ops::Range;

/// The widest that a column gets, in pixels.
const WIDEST: f64 = 9.0;
const TALLEST_ROW: f64 = 16.0;
const TALLEST_VIEW: f64 = 500.0;
/// The top and bottom of the overview strip.
pub(crate) const STRIP: [f64; 2] = [4.0, 30.0];
/// The top of the rows, below the ruler.
pub const TOP: f64 = 52.0;

/// Each runs from 0 to 1, whatever the alignment's size and the sheet's width.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Viewport {
    /// From the whole alignment to legible letters.
    pub zoom: f64,
    /// How far it is scrolled.
    pub across: f64,
    pub down: f64,
}

pub struct Layout {
    viewport: Viewport,
    /// The columns and rows of the alignment.
    size: [f64; 2],
    pub tree_width: f64,
    /// The ends of the rows, and their height together.
    pub left: f64,
    pub right: f64,
    pub height: f64,
    /// Of one residue.
    pub cell: [f64; 2],
}

impl Layout {
    pub fn new(view: &AlignmentView, viewport: Viewport, width: f64) -> Self {
        let size = [view.alignment.columns() as f64, view.alignment.rows.len() as f64];
        let tree_width = match view.tree {
            None => 0.0,
            Some(_) if view.events.is_empty() => (0.11 * width).min(120.0),
            Some(_) => 0.3 * width,
        };
        let names = view.alignment.names.iter().map(|name| text_width(name)).fold(0.0, f64::max);
        let left = tree_width + names.min(0.2 * width).min(150.0) + 12.0;
        let right = width - 2.0;
        let whole = ((right - left).max(1.0) / size[0]).min(WIDEST);
        let height = (size[1] * TALLEST_ROW).min(TALLEST_VIEW);
        // Both sides grow geometrically, from all in view to their largest.
        let grown = |least: f64, most: f64| least * libm::pow(most / least, viewport.zoom);
        Self {
            viewport,
            size,
            tree_width,
            left,
            right,
            height,
            cell: [grown(whole, WIDEST), grown(height / size[1], TALLEST_ROW)],
        }
    }

    /// How many columns (axis 0) or rows (axis 1) fit in the view.
    fn shown(&self, axis: usize) -> f64 {
        let pixels = if axis == 0 { self.right - self.left } else { self.height };
        (pixels / self.cell[axis]).min(self.size[axis])
    }

    fn hidden(&self, axis: usize) -> f64 {
        self.size[axis] - self.shown(axis)
    }

    /// The columns (axis 0) or rows (axis 1) in view.
    pub fn visible(&self, axis: usize) -> Range<f64> {
        let scrolled = if axis == 0 { self.viewport.across } else { self.viewport.down };
        let first = self.hidden(axis) * scrolled;
        first..first + self.shown(axis)
    }

    pub(crate) fn x(&self, column: f64) -> f64 {
        self.left + (column - self.visible(0).start) * self.cell[0]
    }

    pub(crate) fn y(&self, row: f64) -> f64 {
        TOP + (row - self.visible(1).start) * self.cell[1]
    }

    /// In the overview strip.
    pub(crate) fn strip_x(&self, column: f64) -> f64 {
        self.left + (self.right - self.left) * column / self.size[0]
    }

    /// The corners of what is visible of a block, at least a pixel apart.
    pub(crate) fn corners(&self, Block { rows, columns }: &Block) -> Option<[Point; 2]> {
        let x0 = self.x(columns.start as f64).max(self.left);
        let x1 = self.x(columns.end as f64).min(self.right);
        let y0 = self.y(rows.start as f64).max(TOP);
        let y1 = self.y(rows.end as f64).min(TOP + self.height);
        (x0 < x1 && y0 < y1).then(|| [(x0, y0), (x1.max(x0 + 1.0), y1.max(y0 + 1.0))])
    }

    /// The column and row under a point, which may lie outside the alignment.
    fn place(&self, (x, y): Point) -> [f64; 2] {
        [self.visible(0).start + (x - self.left) / self.cell[0], self.visible(1).start + (y - TOP) / self.cell[1]]
    }

    pub(crate) fn residue_at(&self, point: Point) -> Option<[usize; 2]> {
        let place = self.place(point);
        (0..2)
            .all(|axis| self.visible(axis).contains(&place[axis]) && place[axis] < self.size[axis])
            .then(|| place.map(|x| x as usize))
    }

    /// The viewport that puts this column and row under a point, as nearly as it can.
    fn holding(&self, place: [f64; 2], (x, y): Point) -> Viewport {
        let scrolled = |axis: usize, pixels: f64| match self.hidden(axis) {
            ..1e-6 => 0.0,
            hidden => ((place[axis] - pixels / self.cell[axis]) / hidden).clamp(0.0, 1.0),
        };
        Viewport { across: scrolled(0, x - self.left), down: scrolled(1, y - TOP), ..self.viewport }
    }

    pub fn middle(&self) -> Point {
        ((self.left + self.right) / 2.0, TOP + self.height / 2.0)
    }

    pub fn panned(&self, by: Point) -> Viewport {
        self.holding(self.place((0.0, 0.0)), by)
    }

    /// Centred on the column under `x` in the overview strip.
    pub fn jumped(&self, x: f64) -> Viewport {
        self.holding(
            [self.size[0] * (x - self.left) / (self.right - self.left), self.place(self.middle())[1]],
            self.middle(),
        )
    }

    pub fn centred_on(&self, Block { rows, columns }: &Block) -> Viewport {
        self.holding([columns, rows].map(|range| (range.start + range.end) as f64 / 2.0), self.middle())
    }

    /// What is under the point stays there.
    pub fn zoomed(&self, view: &AlignmentView, zoom: f64, point: Point) -> Viewport {
        let viewport = Viewport { zoom: zoom.clamp(0.0, 1.0), ..self.viewport };
        Self::new(view, viewport, self.right + 2.0).holding(self.place(point), point)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zooming_keeps_the_residue_under_the_pointer_and_dragging_carries_it() {
        let view = AlignmentView::new(
            crate::formats::fasta::read(include_str!("../../www/examples/zipf.fasta")).unwrap(),
            None,
        )
        .unwrap();
        let layout = |viewport| Layout::new(&view, viewport, 600.0);
        let point = (333.3, 90.0);
        let whole = layout(Viewport::default());
        let close = layout(whole.zoomed(&view, 1.0, point));
        assert_eq!(close.residue_at(point), Some(whole.residue_at(point).unwrap()));
        assert_eq!(layout(close.panned((50.0, 0.0))).residue_at((383.3, 90.0)), close.residue_at(point));
    }
}
