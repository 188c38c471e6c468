//! The leave-one-statistic-out table.

use super::Figure;
use super::adequacy::{row_y, statistic_rows};
use super::sheet::{Ink, Paint, Sheet};
use crate::formats::table::Table;
use crate::report::{LeftOut, Report};
use crate::row;
use crate::summary::statistics::COUNT;

pub(crate) const LEFT_OUT: Figure<Report> = Figure {
    name: "left_out",
    title: "Leaving out one statistic at a time",
    caption: "Each row drops one statistic; the lines are the values with all 27, on the same smaller sample of \
              simulations. A dot far from its line marks a statistic that the answer hangs on.",
    draw,
    table: |report| {
        let with_corrected = report.corrected_validation.is_some();
        let rows = report.left_out.iter().map(|left| {
            let mut cells = row![left.statistic.as_deref().unwrap_or("none"), left.probability, left.accuracy];
            if with_corrected {
                cells.push(left.corrected_accuracy.unwrap_or(0.0).into());
            }
            cells
        });
        let header = ["left_out", "probability_of_best_family", "accuracy_realigned", "accuracy_corrected"];
        Table::new(&header[..3 + usize::from(with_corrected)], rows)
    },
};

fn draw(report: &Report, width: f64) -> Sheet {
    let family = report.model.family;
    let probability = format!("probability of {}", family.label());
    type Series<'a> = (&'a str, Ink, fn(&LeftOut) -> Option<f64>);
    let series: [Series; 3] = [
        (&probability, Ink::Family(family), |left| Some(left.probability)),
        ("accuracy, realigned", Ink::Text, |left| Some(left.accuracy)),
        ("accuracy, corrected rows", Ink::Alert, |left| left.corrected_accuracy),
    ];
    let with_all = |value: fn(&LeftOut) -> Option<f64>| report.left_out.get(COUNT).and_then(value);
    let mut sheet = Sheet::new(width, 0.0);
    let top = sheet
        .legend(series.iter().filter(|series| with_all(series.2).is_some()).map(|series| (series.0, series.1.into())));
    let panel = statistic_rows(&mut sheet, top, 20.0, |_| Ink::Text);
    for (offset, (_, ink, value)) in [-3.0, 0.0, 3.0].into_iter().zip(series) {
        let Some(reference) = with_all(value) else { continue };
        sheet.line([panel.at(reference, 0.0), panel.at(reference, COUNT as f64)], 1.0, Paint(ink, 0.5));
        for (k, share) in report.left_out.iter().take(COUNT).filter_map(value).enumerate() {
            sheet.dot((panel.x.at(share), row_y(&panel, k) + offset), 3.0, ink);
        }
    }
    panel.x_axis(&mut sheet, "");
    sheet.height -= 16.0;
    sheet
}
