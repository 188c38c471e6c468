//! Whether the most probable model fits.

use super::Figure;
use super::axes::{Axis, Panel, Scale};
use super::sheet::{Anchor, Ink, Paint, Sheet};
use crate::formats::table::Table;
use crate::report::{IN_RANGE, Predicted, Report};
use crate::row;
use crate::summary::statistics::{COUNT, NAMES};
use crate::wording::significant;

pub const P_VALUES: Figure<Report> = Figure {
    name: "p_values",
    title: "The 27 statistics",
    caption: "Each dot is the share of the model's simulations that fall below the data, whose value is on the right. \
              In the shaded band (2.5% to 97.5%) the model reproduces the statistic; a diamond outside it is a miss.",
    draw: draw_p_values,
    table: |report| {
        let rows = NAMES.iter().enumerate().map(|(k, &(name, meaning))| {
            let p = report.adequacy.p_values[k];
            let range = report.adequacy.predicted[k].interval;
            let verdict = if IN_RANGE.contains(&p) { "yes" } else { "no" };
            row![name, meaning, report.statistics[k], range.median, range.low, range.high, p, verdict]
        });
        Table::new(&["statistic", "meaning", "observed", "median", "low", "high", "p_value", "in_range"], rows)
    },
};

const ROW: f64 = 18.0;
const TOP: f64 = 4.0;

/// The statistic at this height in [`P_VALUES`].
pub fn statistic_at(y: f64) -> Option<usize> {
    Some(((y - TOP) / ROW) as usize).filter(|&k| k < COUNT)
}

/// The top and bottom of a statistic's row there.
pub fn statistic_band(statistic: usize) -> [f64; 2] {
    [statistic, statistic + 1].map(|edge| TOP + ROW * edge as f64)
}

/// A panel with a labelled row for each statistic, and shares from 0 to 1 across. Row k is at y = k + 0.5.
pub(crate) fn statistic_rows(sheet: &mut Sheet, top: f64, right_margin: f64, ink: impl Fn(usize) -> Ink) -> Panel {
    let bottom = top + ROW * COUNT as f64;
    sheet.height = bottom + 42.0;
    let x = Axis::new(Scale::Share, [0.0, 1.0], [162.0, sheet.width - right_margin]);
    let panel = Panel { x, y: Axis::new(Scale::Linear, [0.0, COUNT as f64], [bottom, top]) };
    for (k, (_, meaning)) in NAMES.into_iter().enumerate() {
        let y = row_y(&panel, k);
        sheet.line([(x.at(0.0), y), (x.at(1.0), y)], 1.0, Ink::Grid);
        sheet.text(meaning, (150.0, y), Anchor::Right, ink(k));
    }
    panel
}

pub(crate) fn row_y(panel: &Panel, statistic: usize) -> f64 {
    panel.y.at((COUNT - statistic) as f64 - 0.5)
}

fn draw_p_values(report: &Report, width: f64) -> Sheet {
    let p_values = &report.adequacy.p_values;
    let ink = |k: usize| if IN_RANGE.contains(&p_values[k]) { Ink::Text } else { Ink::Alert };
    let mut sheet = Sheet::new(width, 0.0);
    let panel = statistic_rows(&mut sheet, TOP, 52.0, ink);
    sheet.rectangle(
        panel.at(*IN_RANGE.start(), 0.0),
        panel.at(*IN_RANGE.end(), COUNT as f64),
        Paint(Ink::Accent, 0.12),
    );
    for (k, &p) in p_values.iter().enumerate() {
        let x = panel.x.at(p);
        let y = row_y(&panel, k);
        if IN_RANGE.contains(&p) {
            sheet.dot((x, y), 4.0, Ink::Accent);
        } else {
            sheet.polygon([(x - 6.0, y), (x, y - 6.0), (x + 6.0, y), (x, y + 6.0)], Ink::Alert);
        }
        sheet.text(significant(report.statistics[k], 3), (width - 2.0, y), Anchor::Right, ink(k));
    }
    panel.x_axis(&mut sheet, "Predictive p-value");
    sheet
}

pub const MATCH: Figure<Report> = Figure {
    name: "adequacy_match",
    title: "Adequacy match",
    caption: "The adequacy match (AM) is the share of the 27 statistics in range. Bars show the AM of simulations for \
              which the model is true. The fit is poor if the data fall in the shaded lowest 1%.",
    draw: draw_match,
    table: |report| {
        let rows = (0u32..).zip(&report.adequacy.histogram).map(|(k, &n)| row![k, f64::from(k) / COUNT as f64, n]);
        Table::new(&["statistics_in_range", "adequacy_match", "replicates"], rows)
    },
};

fn draw_match(report: &Report, width: f64) -> Sheet {
    let adequacy = &report.adequacy;
    let mut sheet = Sheet::new(width, 250.0);
    let total: f64 = adequacy.histogram.iter().copied().map(f64::from).sum();
    let shares: Vec<f64> = adequacy.histogram.iter().map(|&n| f64::from(n) / total.max(1.0)).collect();
    let step = 1.0 / COUNT as f64;
    let tallest = shares.iter().copied().fold(0.0, f64::max);
    let start = (adequacy.matched.min(adequacy.threshold) - 3.0 * step).clamp(-step / 2.0, 0.5);
    let panel =
        Panel::filling(&sheet, 26.0, (Scale::Linear, [start, 1.0 + step / 2.0]), (Scale::Share, [0.0, tallest * 1.05]));
    panel.y_axis(&mut sheet, "Simulations");
    panel.bar(&mut sheet, [start, adequacy.threshold - step / 2.0], 1.0, Paint(Ink::Alert, 0.1));
    for (k, share) in shares.into_iter().enumerate() {
        panel.bar(&mut sheet, [(k as f64 - 0.45) * step, (k as f64 + 0.45) * step], share, Paint(Ink::Accent, 0.6));
    }
    panel.x_axis(&mut sheet, "Adequacy match");
    let label = format!("your data: {:.2}", adequacy.matched);
    panel.marker(
        &mut sheet,
        adequacy.matched,
        &label,
        if adequacy.matched >= adequacy.threshold { Ink::Text } else { Ink::Alert },
    );
    sheet
}

/// One statistic of a report.
pub struct Chosen {
    label: &'static str,
    observed: f64,
    p_value: f64,
    predicted: Predicted,
}

impl Chosen {
    pub fn new(report: &Report, k: usize) -> Self {
        let p_value = report.adequacy.p_values[k];
        let predicted = report.adequacy.predicted[k].clone();
        Self { label: NAMES[k].1, observed: report.statistics[k], p_value, predicted }
    }

    /// The statistic that the model reproduces least well.
    pub fn worst(report: &Report) -> usize {
        crate::numeric::argmax(&report.adequacy.p_values.0.map(|p| (p - 0.5).abs()))
    }
}

pub static PREDICTIVE: Figure<Chosen> = Figure {
    name: "predictive",
    title: "One statistic up close",
    caption: "Bars show the statistic in the model's simulations, and the band their central 95%. The alignment below \
              lights up what it counts.",
    draw: draw_predictive,
    table: |chosen| {
        let rows = chosen
            .predicted
            .histogram
            .bins()
            .map(|([from, to], share)| row![chosen.label, from, to, share, chosen.observed]);
        Table::new(&["statistic", "from", "to", "share_of_simulations", "observed"], rows)
    },
};

fn draw_predictive(chosen: &Chosen, width: f64) -> Sheet {
    let Predicted { interval, histogram } = &chosen.predicted;
    let mut sheet = Sheet::new(width, 190.0);
    let tallest = histogram.bins().map(|bin| bin.1).fold(0.0, f64::max);
    let panel = Panel::filling(
        &sheet,
        26.0,
        (Scale::Linear, [histogram.start, histogram.end]),
        (Scale::Share, [0.0, tallest * 1.05]),
    );
    panel.y_axis(&mut sheet, "Simulations");
    panel.bar(&mut sheet, [interval.low, interval.high], 1.0, Paint(Ink::Accent, 0.12));
    histogram.bins().for_each(|(edges, share)| panel.bar(&mut sheet, edges, share, Paint(Ink::Accent, 0.6)));
    panel.x_axis(&mut sheet, chosen.label);
    let label = format!("your data: {} (p = {:.2})", significant(chosen.observed, 3), chosen.p_value);
    panel.marker(
        &mut sheet,
        chosen.observed,
        &label,
        if IN_RANGE.contains(&chosen.p_value) { Ink::Text } else { Ink::Alert },
    );
    sheet
}
