//! The gap costs that the fitted law implies.

use super::Figure;
use super::axes::{Panel, Scale};
use super::sheet::{Ink, Sheet};
use crate::formats::table::Table;
use crate::model::{GapCosts, MAX_LENGTH};
use crate::report::Report;
use crate::row;
use crate::wording::significant;

/// The longest gap that is drawn. The table has all.
const DRAWN: usize = 40;

pub(crate) const GAP_COSTS: Figure<Report> = Figure {
    name: "gap_costs",
    title: "Gap costs",
    caption: "What a gap should cost an aligner under the fitted law, for two sequences one unit of branch length \
              apart; at distance t, subtract log2 t. The line is the best affine cost, with each length weighted by its \
              frequency. Double the figures for BLOSUM62, which is in half bits.",
    draw,
    table: |report| {
        let rows = report.median_parameters().map(|parameters| {
            let costs = GapCosts::new(&parameters);
            let row = |k: usize| row![k as f64, costs.by_length[k - 1], costs.affine(k), costs.open, costs.extend];
            (1..=MAX_LENGTH).map(row).collect::<Vec<_>>()
        });
        Table::new(&["length", "cost_bits", "affine_bits", "affine_open", "affine_extend"], rows.unwrap_or_default())
    },
};

fn draw(report: &Report, width: f64) -> Sheet {
    let mut sheet = Sheet::new(width, 250.0);
    let Ok(parameters) = report.median_parameters() else { return sheet };
    let costs = GapCosts::new(&parameters);
    let family = parameters.family;
    let affine = format!("{} to open, {} to extend", significant(costs.open, 3), significant(costs.extend, 2));
    let top = sheet.legend([(family.label(), Ink::Family(family).into()), (&*affine, Ink::Muted.into())]);
    let most = costs.by_length[..DRAWN].iter().fold(costs.affine(DRAWN), |most, &cost| most.max(cost));
    let panel =
        Panel::filling(&sheet, top + 4.0, (Scale::Count, [0.0, DRAWN as f64]), (Scale::Linear, [0.0, 1.05 * most]));
    panel.y_axis(&mut sheet, "Cost in bits");
    sheet.line((1..=DRAWN).map(|k| panel.at(k as f64, costs.affine(k))), 2.0, Ink::Muted);
    (1..=DRAWN).for_each(|k| sheet.family_mark(family, panel.at(k as f64, costs.by_length[k - 1]), 2.8, 1.0));
    panel.x_axis(&mut sheet, "Gap length");
    sheet
}
