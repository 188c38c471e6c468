//! Forest plots: each gene's own estimate, and the pooled ones beneath.

use super::Figure;
use super::axes::{Axis, Panel, Scale};
use super::sheet::{Anchor, Ink, Paint, Sheet, abridged};
use crate::formats::table::Table;
use crate::model::Measure;
use crate::report::Interval;
use crate::row;
use crate::study::{ALL, Pooled, Reading, Summary};
use crate::wording::capitalised;
use std::collections::BTreeSet;

const ROW: f64 = 15.0;
/// With more genes than fit this height, they lose their names and move closer.
const TALLEST: f64 = 600.0;
const POOLED_ROW: f64 = 30.0;

pub static FORESTS: [Figure<Summary>; 3] = [
    Figure {
        name: "study_deletion_bias",
        title: "Deletion bias, gene by gene",
        caption: CAPTION,
        draw: |summary, width| draw(summary, Measure::DeletionBias, width),
        table: |summary| table(summary, Measure::DeletionBias),
    },
    Figure {
        name: "study_total_rate",
        title: "Indel rate, gene by gene",
        caption: CAPTION,
        draw: |summary, width| draw(summary, Measure::TotalRate, width),
        table: |summary| table(summary, Measure::TotalRate),
    },
    Figure {
        name: "study_mean_length",
        title: "Mean indel length, gene by gene",
        caption: CAPTION,
        draw: |summary, width| draw(summary, Measure::MeanLength, width),
        table: |summary| table(summary, Measure::MeanLength),
    },
];

const CAPTION: &str = "Each line is one gene's own 95% interval, which leans towards its prior. A diamond spans the pooled \
                       interval, which does not. Genes that disagree with the rest are in orange.";

/// Genes, from the lowest estimate up, and the pooled value that follows them.
struct Section<'a> {
    group: &'a str,
    label: String,
    readings: Vec<&'a Reading>,
    pooled: Interval,
}

/// Each group, and last the whole study with the genes that no group shows.
fn sections(summary: &Summary, measure: Measure) -> Vec<Section<'_>> {
    let mut shown = BTreeSet::new();
    let groups = summary.groups.iter().map(|group| (group.name.as_str(), &group.pool.pooled));
    let mut sections = Vec::new();
    for (name, pooled) in groups.chain([(ALL, &summary.pool.pooled)]) {
        let Some(estimate) = &pooled.estimates[measure] else { continue };
        let mut readings: Vec<&Reading> =
            estimate.readings.iter().filter(|reading| shown.insert(&reading.dataset)).collect();
        readings.sort_by(|a, b| a.alone.median.total_cmp(&b.alone.median));
        sections.push(Section {
            group: name,
            label: label(summary, name, pooled, measure),
            readings,
            pooled: estimate.interval,
        });
    }
    sections
}

/// With its unit, where the study has no one unit.
pub(super) fn label(summary: &Summary, name: &str, pooled: &Pooled, measure: Measure) -> String {
    match pooled.alphabet.filter(|&own| measure != Measure::DeletionBias && Some(own) != summary.pool.pooled.alphabet) {
        Some(alphabet) => format!("{name} ({}s)", alphabet.residue()),
        None => name.to_owned(),
    }
}

pub(super) fn axis_title(summary: &Summary, measure: Measure) -> String {
    match (measure, summary.pool.pooled.alphabet) {
        (Measure::DeletionBias, _) => "Deletions for each insertion".into(),
        (Measure::TotalRate, _) => "Indels for each substitution".into(),
        (_, Some(alphabet)) => format!("{}, in {}s", capitalised(&measure.label()), alphabet.residue()),
        (_, None) => capitalised(&measure.label()),
    }
}

/// A logarithmic axis that holds these intervals, and perhaps 1.
pub(super) fn axis_for(intervals: impl Iterator<Item = Interval>, holds_one: bool, pixels: [f64; 2]) -> Axis {
    let start = if holds_one { [1.0, 1.0] } else { [f64::MAX, 0.0] };
    let [low, high] = intervals.fold(start, |[low, high], interval| [low.min(interval.low), high.max(interval.high)]);
    Axis::new(Scale::Log, [low / 1.3, high * 1.3], pixels)
}

pub(super) fn diamond(sheet: &mut Sheet, x: &Axis, y: f64, interval: Interval) {
    let [low, median, high] = [interval.low, interval.median, interval.high].map(|value| x.at(value));
    sheet.polygon([(low, y), (median, y - 7.0), (high, y), (median, y + 7.0)], Ink::Accent);
}

pub(super) fn too_few(width: f64) -> Sheet {
    let mut sheet = Sheet::new(width, 60.0);
    sheet.text("Too few data sets count for this.", (width / 2.0, 30.0), Anchor::Centre, Ink::Muted);
    sheet
}

fn table(summary: &Summary, measure: Measure) -> Table {
    let mut rows = Vec::new();
    for Section { label, readings, pooled, .. } in sections(summary, measure) {
        let genes = readings.iter().map(|reading| (reading.dataset.as_str(), reading.alone));
        let all = genes.chain([("pooled", pooled)]);
        rows.extend(all.map(|(name, interval)| row![&*label, name, interval.median, interval.low, interval.high]));
    }
    Table::new(&["group", "dataset", "median", "low", "high"], rows)
}

fn draw(summary: &Summary, measure: Measure, width: f64) -> Sheet {
    let sections = sections(summary, measure);
    if sections.is_empty() {
        return too_few(width);
    }
    let genes = || sections.iter().flat_map(|section| &section.readings);
    let row = ROW.min(TALLEST / genes().count() as f64);
    let bottom = 8.0 + row * genes().count() as f64 + POOLED_ROW * sections.len() as f64;
    let mut sheet = Sheet::new(width, bottom + 42.0);
    let left = (0.32 * width).min(170.0);
    let intervals = genes().map(|reading| reading.alone).chain(sections.iter().map(|section| section.pooled));
    let x = axis_for(intervals, measure == Measure::DeletionBias, [left, width - 14.0]);
    if measure == Measure::DeletionBias {
        sheet.line([(x.at(1.0), 4.0), (x.at(1.0), bottom)], 1.0, Ink::Muted);
    }
    let is_of_measure = summary.outliers.iter().filter(|outlier| outlier.measure == Some(measure));
    let odd: BTreeSet<&String> = is_of_measure.map(|outlier| &outlier.dataset).collect();

    let mut top = 8.0;
    for Section { group, label, readings, pooled } in &sections {
        let end = top + row * readings.len() as f64;
        sheet.rectangle((x.at(pooled.low), top), (x.at(pooled.high), end), Paint(Ink::Accent, 0.18));
        // Of thousands, one for each pixel is drawn, and every odd one.
        let step = (1.0 / row).ceil() as usize;
        for (place, Reading { dataset, alone, .. }) in readings.iter().enumerate() {
            let y = top + row * (place as f64 + 0.5);
            let ink = match odd.contains(dataset) {
                true => Ink::Alert,
                false if place % step == 0 => Ink::Muted,
                false => continue,
            };
            let opacity = if row == ROW || ink == Ink::Alert { 1.0 } else { 0.35 };
            sheet.line([(x.at(alone.low), y), (x.at(alone.high), y)], 1.0, Paint(ink, opacity));
            sheet.dot((x.at(alone.median), y), (row / 5.0).max(1.5), ink);
            if row == ROW {
                let name = dataset.strip_prefix(group).and_then(|rest| rest.strip_prefix('/')).unwrap_or(dataset);
                sheet.text(abridged(name, left - 8.0), (left - 8.0, y), Anchor::Right, ink);
            }
        }
        let y = end + 12.0;
        diamond(&mut sheet, &x, y, *pooled);
        sheet.bold(abridged(label, left - 8.0), (left - 8.0, y), Anchor::Right, Ink::Text);
        // The figures stand on the diamond's roomier side.
        let (at, anchor) = match x.at(pooled.low) - left > width - x.at(pooled.high) {
            true => (x.at(pooled.low) - 6.0, Anchor::Right),
            false => (x.at(pooled.high) + 6.0, Anchor::Left),
        };
        sheet.text(pooled.text(), (at, y), anchor, Ink::Text);
        top = end + POOLED_ROW;
    }
    Panel { x, y: Axis::new(Scale::Linear, [0.0, 1.0], [bottom, 0.0]) }
        .x_axis(&mut sheet, &axis_title(summary, measure));
    sheet
}
