//! Which length law: the probabilities, and the gap lengths behind them.

use super::Figure;
use super::axes::{Axis, Panel, Scale};
use super::sheet::{Anchor, Ink, Paint, Sheet};
use crate::formats::table::Table;
use crate::model::Family;
use crate::report::{GapLengths, Report, SURE};
use crate::row;
use crate::wording::{capitalised, probability};

pub(crate) const PROBABILITIES: Figure<Report> = Figure {
    name: "families",
    title: "Probability of each length law",
    caption: "The three add up to 100%, so they compare the laws with each other and say nothing of fit. Whiskers \
              show two standard errors of the simulation.",
    draw: draw_probabilities,
    table: |report| {
        let accuracy = report.validation.accuracy;
        let rows = Family::ALL
            .map(|family| row![family.name(), report.families[family], report.family_errors[family], accuracy]);
        Table::new(&["family", "probability", "standard_error", "accuracy_realigned"], rows)
    },
};

fn draw_probabilities(report: &Report, width: f64) -> Sheet {
    let mut sheet = Sheet::new(width, 250.0);
    let x = Axis::new(Scale::Share, [0.0, 1.0], [78.0, width - 50.0]);
    let panel = Panel { x, y: Axis::new(Scale::Linear, [0.0, 3.0], [208.0, 26.0]) };
    sheet.line([panel.at(SURE, 0.0), panel.at(SURE, 3.0)], 1.0, Ink::Muted);
    sheet.text("needed for a verdict", (x.at(SURE) + 30.0, 14.0), Anchor::Right, Ink::Muted);
    for (row, family) in [2.5, 1.5, 0.5].into_iter().zip(Family::ALL) {
        let p = report.families[family];
        let error = 2.0 * report.family_errors[family];
        let y = panel.y.at(row);
        sheet.rectangle((x.at(0.0), y - 16.0), (x.at(1.0), y + 16.0), Paint(Ink::Grid, 0.5));
        sheet.rectangle((x.at(0.0), y - 16.0), (x.at(p), y + 16.0), Ink::Family(family));
        sheet.line([(x.at(p - error), y), (x.at(p + error), y)], 2.0, Ink::Text);
        sheet.text(capitalised(family.label()), (70.0, y), Anchor::Right, Ink::Text);
        sheet.bold(probability(p), (width - 4.0, y), Anchor::Right, Ink::Text);
    }
    let accuracy = probability(report.validation.accuracy);
    match report.corrected_validation {
        Some(_) => panel.x_axis(&mut sheet, &format!("Votes ({accuracy} right on realigned data)")),
        None => panel.x_axis(&mut sheet, "Posterior probability"),
    }
    sheet
}

pub(crate) const GAP_LENGTHS: Figure<Report> = Figure {
    name: "gap_lengths",
    title: "Gap lengths, observed and predicted",
    caption: "Bars count the data's unique gaps. Each law's mark and line are the median and 95% range of its \
              simulations; a law is in trouble where its line misses the top of the bar.",
    draw: draw_gap_lengths,
    table: |report| {
        let lengths = &report.gap_lengths;
        let rows = Family::ALL.into_iter().flat_map(|family| {
            (lengths.predicted[family].iter().zip(&lengths.observed).enumerate()).map(
                move |(class, (predicted, &observed))| {
                    row![
                        family.name(),
                        class_label(lengths, class),
                        observed,
                        predicted.median,
                        predicted.low,
                        predicted.high
                    ]
                },
            )
        });
        Table::new(&["family", "lengths", "observed", "median", "low", "high"], rows)
    },
};

fn class_label(lengths: &GapLengths, class: usize) -> String {
    match lengths.class_starts.get(class..).unwrap_or_default() {
        [] => String::new(),
        [start] => format!("{start}+"),
        &[start, next, ..] if next <= start.saturating_add(1) => start.to_string(),
        [start, next, ..] => format!("{start}–{}", next - 1),
    }
}

fn draw_gap_lengths(report: &Report, width: f64) -> Sheet {
    let lengths = &report.gap_lengths;
    let observed = Paint(Ink::Muted, 0.3);
    let mut sheet = Sheet::new(width, 250.0);
    let families = Family::ALL.map(|family| (family.label(), Ink::Family(family).into()));
    let top = sheet.legend([("observed", observed)].into_iter().chain(families));
    let highs = Family::ALL.into_iter().flat_map(|family| &lengths.predicted[family]).map(|predicted| predicted.high);
    let most = highs.chain(lengths.observed.iter().map(|&count| count.into())).fold(1.0, f64::max);
    let classes = lengths.observed.len() as f64;
    let panel = Panel::filling(&sheet, top + 4.0, (Scale::Linear, [0.0, classes]), (Scale::Root, [0.0, most * 1.05]));
    let roomy = panel.x.at(1.0) - panel.x.at(0.0) >= 38.0;
    panel.y_axis(&mut sheet, "Unique gaps");
    for (class, &count) in lengths.observed.iter().enumerate() {
        let left = class as f64;
        panel.bar(&mut sheet, [left + 0.06, left + 0.94], count.into(), observed);
        let label = class_label(lengths, class);
        panel.x_label(
            &mut sheet,
            panel.x.at(left + 0.5),
            if roomy { &label } else { label.split('–').next().unwrap_or("") },
        );
        for (offset, family) in [0.27, 0.5, 0.73].into_iter().zip(Family::ALL) {
            let Some(predicted) = lengths.predicted[family].get(class) else { continue };
            let [low, median, high] =
                [predicted.low, predicted.median, predicted.high].map(|y| panel.at(left + offset, y));
            sheet.line([low, high], 2.0, Ink::Family(family));
            sheet.family_mark(family, median, 3.2, 1.0);
        }
    }
    panel.base(&mut sheet, if roomy { "Gap length" } else { "Gap length, from" });
    sheet
}
