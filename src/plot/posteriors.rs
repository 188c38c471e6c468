//! Each parameter's posterior over its prior.

use super::Figure;
use super::axes::{Axis, Panel, Scale};
use super::sheet::{Anchor, Ink, Paint, Sheet};
use crate::formats::table::Table;
use crate::report::Report;
use crate::row;

const PRIOR: Paint = Paint(Ink::Muted, 0.3);
const POSTERIOR: Paint = Paint(Ink::Accent, 0.7);
const HEIGHT: f64 = 150.0;

pub(crate) const POSTERIORS: Figure<Report> = Figure {
    name: "parameters",
    title: "Parameters",
    caption: "Medians with 95% intervals. The narrower a posterior is than its prior, the more the data said; one \
              piled against an edge is held back by the prior. Rates are events per site per unit of branch length.",
    draw,
    table: |report| {
        let rows =
            report.parameters.named().map(|(name, estimate)| row![name, estimate.median, estimate.low, estimate.high]);
        Table::new(&["parameter", "median", "low", "high"], rows)
    },
};

fn draw(report: &Report, width: f64) -> Sheet {
    let mut sheet = Sheet::new(width, 0.0);
    let top = sheet.legend([("prior", PRIOR), ("posterior", POSTERIOR)]);
    let columns = ((width / 230.0) as usize).clamp(1, 4);
    let cell = width / columns as f64;
    // The root length goes last, so that each insertion parameter stands beside its deletion twin.
    let mut estimates = report.labelled_estimates();
    estimates.rotate_left(1);
    for (i, (label, estimate)) in estimates.into_iter().enumerate() {
        let left = cell * (i % columns) as f64;
        let y = top + HEIGHT * (i / columns) as f64;
        sheet.height = y + HEIGHT - 6.0;
        sheet.bold(label, (left + 8.0, y + 8.0), Anchor::Left, Ink::Text);
        let summary = format!("{} ({})", estimate.median_text(), estimate.interval_text());
        sheet.text(summary, (left + 8.0, y + 25.0), Anchor::Left, Ink::Text);
        let tallest = estimate.prior.bins().chain(estimate.posterior.bins()).map(|bin| bin.1).fold(0.0, f64::max);
        let x = Axis::of(&estimate.prior, [left + 14.0, left + cell - 22.0]);
        let panel = Panel { x, y: Axis::new(Scale::Linear, [0.0, tallest], [y + HEIGHT - 34.0, y + 40.0]) };
        for (histogram, paint) in [(&estimate.prior, PRIOR), (&estimate.posterior, POSTERIOR)] {
            histogram.bins().for_each(|(edges, share)| panel.bar(&mut sheet, edges, share, paint));
        }
        panel.x_axis(&mut sheet, "");
    }
    sheet
}
