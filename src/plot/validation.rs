//! How far the method can be trusted on data like these.

use super::Figure;
use super::axes::{Panel, Scale};
use super::sheet::{Anchor, Ink, Paint, Sheet};
use crate::formats::table::Table;
use crate::model::Family;
use crate::numeric::ratio;
use crate::report::Report;
use crate::row;
use crate::wording::{capitalised, count, percent};

pub(crate) const CONFUSION: Figure<Report> = Figure {
    name: "confusion",
    title: "Confusion on realigned simulations",
    caption: "What the method chose for simulations of known origin that it had not learnt from. Each row is a true \
              law; the diagonal is how often that law was recognised.",
    draw: |report, width| draw_confusion(&report.validation.confusion, width),
    table: |report| confusion_table(&report.validation.confusion),
};

pub(crate) const CORRECTED_CONFUSION: Figure<Report> = Figure {
    name: "corrected_confusion",
    title: "Confusion on corrected rows",
    caption: "Scored as the paper's script does. Each test row went through its own model's regression and is \
              recognised by that, whatever its gaps, so this overstates what the method can do with real data.",
    draw: |report, width| draw_confusion(&corrected_confusion(report), width),
    table: |report| confusion_table(&corrected_confusion(report)),
};

fn corrected_confusion(report: &Report) -> [[u32; 3]; 3] {
    report.corrected_validation.as_ref().map(|validation| validation.confusion).unwrap_or_default()
}

pub(crate) fn confusion_table(confusion: &[[u32; 3]; 3]) -> Table {
    let rows = Family::ALL.into_iter().zip(confusion).map(|(family, &[a, b, c])| row![family.name(), a, b, c]);
    Table::new(&["true_family", "chose_zipf", "chose_geometric", "chose_poisson"], rows)
}

pub(crate) fn draw_confusion(confusion: &[[u32; 3]; 3], width: f64) -> Sheet {
    const TOP: f64 = 44.0;
    const ROW: f64 = 66.0;
    let mut sheet = Sheet::new(width, TOP + 3.0 * ROW + 8.0);
    let cell = ((width - 100.0) / 3.0).min(120.0);
    let left = 92.0 + (width - 100.0 - 3.0 * cell) / 2.0;
    sheet.text("Most probable law", (left + 1.5 * cell, 10.0), Anchor::Centre, Ink::Muted);
    sheet.text("True law", (left - 83.0, TOP + 1.5 * ROW), Anchor::Upright, Ink::Muted);
    for (i, (family, counts)) in Family::ALL.into_iter().zip(confusion).enumerate() {
        let name = capitalised(family.label());
        let y = TOP + ROW * i as f64;
        sheet.text(&name, (left + cell * (i as f64 + 0.5), TOP - 12.0), Anchor::Centre, Ink::Text);
        sheet.text(name, (left - 8.0, y + ROW / 2.0), Anchor::Right, Ink::Text);
        for (j, &n) in counts.iter().enumerate() {
            let share = ratio(n.into(), counts.iter().copied().map(f64::from).sum());
            let x = left + cell * j as f64;
            sheet.rectangle(
                (x + 1.0, y + 1.0),
                (x + cell - 1.0, y + ROW - 1.0),
                Paint(Ink::Accent, 0.05 + 0.45 * share),
            );
            sheet.bold(percent(share), (x + cell / 2.0, y + ROW / 2.0 - 8.0), Anchor::Centre, Ink::Text);
            sheet.text(count(n), (x + cell / 2.0, y + ROW / 2.0 + 9.0), Anchor::Centre, Ink::Text);
        }
    }
    sheet
}

pub(crate) const CALIBRATION: Figure<Report> = Figure {
    name: "calibration",
    title: "Can the probabilities be believed?",
    caption: "On the same simulations, laws given a probability of 70% should be the true one 70% of the time. Dots \
              on the diagonal mean just that; lines are 95% ranges.",
    draw: draw_calibration,
    table: |report| {
        let rows = report.validation.calibration.iter().map(|bin| row![bin.predicted, bin.observed, bin.count]);
        Table::new(&["probability_given", "share_true", "count"], rows)
    },
};

fn draw_calibration(report: &Report, width: f64) -> Sheet {
    let mut sheet = Sheet::new(width, 250.0);
    let panel = Panel::filling(&sheet, 10.0, (Scale::Share, [0.0, 1.0]), (Scale::Share, [0.0, 1.0]));
    panel.y_axis(&mut sheet, "Share that were true");
    panel.x_axis(&mut sheet, "Probability given");
    sheet.line([panel.at(0.0, 0.0), panel.at(1.0, 1.0)], 1.0, Ink::Muted);
    for bin in &report.validation.calibration {
        let ends = crate::numeric::wilson_interval(bin.observed, bin.count.into());
        sheet.line(ends.map(|y| panel.at(bin.predicted, y)), 2.0, Paint(Ink::Accent, 0.5));
        sheet.dot(panel.at(bin.predicted, bin.observed), 4.0, Ink::Accent);
    }
    sheet
}
