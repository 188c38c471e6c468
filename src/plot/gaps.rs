//! The figures of the Gaps tool.

use super::Figure;
use super::axes::{Panel, Scale};
use super::sheet::{Anchor, Ink, Paint, Sheet, shortened};
use crate::formats::table::Table;
use crate::gaps::evaluation::Evaluation;
use crate::gaps::labels::labels;
use crate::gaps::{GapReport, JudgedGap, RELIABLE};
use crate::model::Family;
use crate::row;
use crate::wording::{percent, probability};
use std::ops::Range;
use std::rc::Rc;

/// Some columns of a judged alignment.
pub struct Excerpt {
    pub report: Rc<GapReport>,
    pub columns: Range<usize>,
}

impl Excerpt {
    pub fn whole(report: Rc<GapReport>) -> Self {
        Self { columns: 0..report.rows[0].len(), report }
    }
}

/// The least reliability of each shade.
const SHADES: [(f64, &str); 4] = [(0.0, "under 40%"), (0.4, "40–60%"), (0.6, "60% or more"), (RELIABLE, "reliable")];

fn shade(class: usize) -> Paint {
    [Paint(Ink::Alert, 0.4), Paint(Ink::Alert, 0.16), Paint(Ink::Accent, 0.18), Paint(Ink::Accent, 0.5)][class]
}

fn shade_of(gap: &JudgedGap) -> Paint {
    shade(
        SHADES.partition_point(|class| class.0 <= gap.reliability).clamp(1, SHADES.len() - usize::from(!gap.reliable))
            - 1,
    )
}

pub static SHADED: Figure<Excerpt> = Figure {
    name: "shaded_alignment",
    title: "The alignment, with gaps shaded by reliability",
    caption: "The number over a gap is its reliability in per cent, and ? marks one that cannot be judged. A bar \
              joins identical residues. Overhangs at the ends are not judged.",
    draw: draw_shaded,
    table: |excerpt| excerpt.report.table(),
};

fn draw_shaded(Excerpt { report, columns }: &Excerpt, width: f64) -> Sheet {
    const CELL: f64 = 8.0;
    const LINE: f64 = 62.0;
    let mut sheet = Sheet::new(width, 0.0);
    let top = sheet.legend(SHADES.iter().enumerate().map(|(class, shading)| (shading.1, shade(class))));
    let names = if width > 520.0 { 84.0 } else { 58.0 };
    let labels = labels(&report.names);
    let left = names + 44.0;
    let rows = report.rows.each_ref().map(String::as_bytes);
    let per_line = (((width - left) / CELL) as usize / 5 * 5).max(5);
    let residues = |letters: &[u8]| letters.iter().filter(|&&letter| letter != b'-').count();
    let mut passed = [0, 1].map(|side| report.offsets[side] + residues(&rows[side][..columns.start]));
    sheet.height = top;
    for start in columns.clone().step_by(per_line) {
        let line = start..columns.end.min(start + per_line);
        let y = sheet.height + 12.0;
        let x = |column: usize| left + CELL * (column - start) as f64;
        let mut labelled = 0.0;
        for gap in &report.gaps {
            let from = (gap.start - 1).max(line.start);
            let to = (gap.start - 1 + gap.length).min(line.end);
            if from < to {
                sheet.rectangle((x(from), y), (x(to), y + 38.0), shade_of(gap));
                let middle = ((x(from) + x(to)) / 2.0).max(labelled + 11.0).min(width - 12.0);
                let number = probability(gap.shown_reliability(0.01)).replace('%', "");
                sheet.text(
                    if gap.is_overruled() { "?" } else { &number },
                    (middle, y - 7.0),
                    Anchor::Centre,
                    Ink::Text,
                );
                labelled = middle + 8.0;
            }
        }
        for (side, y) in [(0, y + 9.0), (1, y + 31.0)] {
            sheet.text(shortened(&labels[side], names), (0.0, y), Anchor::Left, Ink::Muted);
            let number = if side == 1 && report.reversed { report.lengths[1] - passed[1] } else { passed[side] + 1 };
            sheet.text(number.to_string(), (left - 6.0, y), Anchor::Right, Ink::Muted);
            sheet.letters(&rows[side][line.clone()], (left, y), CELL, Ink::Text);
            passed[side] += residues(&rows[side][line.clone()]);
        }
        for middle in line.filter(|&column| rows[0][column] == rows[1][column]).map(|column| x(column) + CELL / 2.0) {
            sheet.rectangle((middle - 0.5, y + 16.0), (middle + 0.5, y + 23.0), Ink::Muted);
        }
        sheet.height += LINE;
    }
    sheet
}

pub static TAILS: Figure<GapReport> = Figure {
    name: "tail_probability",
    title: "How unusual is a gap so long?",
    caption: "Lines give the chance that an alignment of this length and similarity has one, four or seven gaps of at \
              least each length. Dots are this alignment's gaps. An unusual gap need not be a true one.",
    draw: draw_tails,
    table: |report| {
        let rows = report.tails.iter().map(|&(length, [one, four, seven])| row![length as f64, one, four, seven]);
        Table::new(&["length", "one_gap", "four_gaps", "seven_gaps"], rows)
    },
};

fn draw_tails(report: &GapReport, width: f64) -> Sheet {
    let mut sheet = Sheet::new(width, 290.0);
    let lines = [("one gap", Ink::Step(4)), ("four", Ink::Step(2)), ("seven", Ink::Step(0))];
    let top = sheet.legend(lines.map(|(label, ink)| (label, ink.into())));
    let floor = (report.gaps.iter().filter_map(|gap| gap.p_value).fold(1e-3, f64::min) / 10.0).max(1e-12);
    let longest = report.tails.last().map_or(1, |tail| tail.0) as f64;
    let panel = Panel::filling(&sheet, top + 6.0, (Scale::Count, [0.0, longest]), (Scale::Log, [floor, 1.0]));
    panel.y_axis(&mut sheet, "");
    let threshold = panel.at(longest, report.rules.threshold);
    sheet.line([panel.at(0.0, report.rules.threshold), threshold], 1.0, Ink::Muted);
    sheet.text(format!("p = {}", report.rules.threshold), (threshold.0, threshold.1 - 8.0), Anchor::Right, Ink::Muted);
    for (index, (_, ink)) in lines.into_iter().enumerate() {
        let shown = report.tails.iter().take_while(|tail| tail.1[index] >= floor);
        sheet.line(shown.map(|&(length, tails)| panel.at(length as f64, tails[index])), 2.0, ink);
    }
    for (length, p) in report.gaps.iter().filter_map(|gap| Some((gap.length as f64, gap.p_value?))) {
        sheet.dot(panel.at(length, p), 5.5, Ink::Paper);
        sheet.dot(panel.at(length, p), 4.0, Ink::Text);
    }
    panel.x_axis(&mut sheet, "Gap length");
    sheet
}

pub static PRECISION_RECALL: Figure<Evaluation> = Figure {
    name: "precision_recall",
    title: "Precision against recall",
    caption: "Each rule orders the gaps and accepts more and more of them. Precision is the share of accepted positions \
              that the reference bears out; recall is the share of all such positions that are accepted. Higher is better.",
    draw: draw_curves,
    table: |evaluation| {
        let rows = evaluation
            .rules
            .iter()
            .flat_map(|rule| rule.curve.iter().map(|&[recall, precision]| row![&*rule.name, recall, precision]));
        Table::new(&["rule", "recall", "precision"], rows)
    },
};

fn draw_curves(evaluation: &Evaluation, width: f64) -> Sheet {
    let paint = |name: &str| match name {
        "Con" => Ink::Muted.into(),
        "Sig1" => Ink::Step(0).into(),
        "Sig4" => Ink::Step(1).into(),
        "Sig7" => Ink::Step(2).into(),
        "Post" => Ink::Family(Family::Poisson).into(),
        "Combined" => Ink::Family(Family::Zipf).into(),
        _ => Paint::from(Ink::Text),
    };
    let mut sheet = Sheet::new(width, 330.0);
    let top = sheet.legend(evaluation.rules.iter().map(|rule| (&*rule.name, paint(&rule.name))));
    let base = evaluation.surplus as f64 / evaluation.positions as f64;
    let panel =
        Panel::filling(&sheet, top + 4.0, (Scale::Share, [0.0, 1.0]), (Scale::Share, [(base - 0.1).max(0.0), 1.0]));
    panel.y_axis(&mut sheet, "Precision");
    let (x, y) = panel.at(1.0, base);
    sheet.text(format!("accepting all: {}", percent(base)), (x, y + 12.0), Anchor::Right, Ink::Muted);
    for rule in &evaluation.rules {
        let thickness = if rule.name == "Reliability" { 3.0 } else { 1.5 };
        sheet.line(
            rule.curve.iter().map(|&[recall, precision]| panel.at(recall, precision)),
            thickness,
            paint(&rule.name),
        );
    }
    panel.x_axis(&mut sheet, "Recall");
    sheet
}
