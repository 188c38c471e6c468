//! How a study's data sets came out, one by one. The counts, the histogram and the statistics in range are Figures 1 to 3 of Wygoda et al.

use super::Figure;
use super::adequacy::{row_y, statistic_rows};
use super::axes::{Axis, Panel, Scale};
use super::sheet::{Anchor, Ink, Paint, Sheet};
use super::validation::{confusion_table, draw_confusion};
use crate::formats::table::{Cell, Table};
use crate::model::Family;
use crate::row;
use crate::study::Summary;
use crate::summary::statistics::NAMES;
use crate::wording::{capitalised, percent};

pub static TALLIES: [Figure<Summary>; 6] = [
    Figure {
        name: "study_counts",
        title: "Data sets by most probable law",
        caption: "Each bar counts the data sets in which that law leads. Only in the solid part is it the verdict.",
        draw: draw_counts,
        table: |summary| {
            let rows = Family::ALL.map(|family| {
                let group = &summary.families[family];
                let mean_match = group.mean_match.map_or("".into(), Cell::from);
                row![family.name(), group.datasets, group.named, group.inconclusive, group.poor_fit, mean_match]
            });
            Table::new(
                &["most_probable", "datasets", "verdict", "inconclusive", "poor_fit", "mean_adequacy_match"],
                rows,
            )
        },
    },
    Figure {
        name: "study_shares",
        title: "Estimated share of each law",
        caption: "What share of such data sets truly follows each law, with 95% intervals. Unlike the counts, it weighs \
                  every data set by its evidence. Poor fits are left out.",
        draw: draw_shares,
        table: |summary| {
            let row = |family: Family| {
                summary.pool.shares.map(|shares| shares[family]).map(|s| row![family.name(), s.median, s.low, s.high])
            };
            Table::new(&["family", "share", "low", "high"], Family::ALL.into_iter().filter_map(row))
        },
    },
    Figure {
        name: "study_match",
        title: "Adequacy match by law",
        caption: "How many of the 27 statistics each data set's best model reproduces. Low values usually mean a fault \
                  in the data.",
        draw: draw_match,
        table: |summary| {
            let counts = |bin: usize| Family::ALL.map(|family| summary.families[family].match_histogram[bin]);
            let rows = (0..5).map(|bin| row![match_bin(bin), counts(bin)[0], counts(bin)[1], counts(bin)[2]]);
            Table::new(&["adequacy_match", "zipf", "geometric", "poisson"], rows)
        },
    },
    Figure {
        name: "study_lengths",
        title: "Adequacy match against gap length",
        caption: "One mark for each data set. A truncated sequence leaves one huge gap, which moves its data set to the \
                  right and down.",
        draw: draw_lengths,
        table: |summary| {
            let rows = |family: Family| {
                summary.families[family].length_and_match.iter().map(move |&[x, y]| row![family.name(), x, y])
            };
            Table::new(
                &["most_probable", "mean_unique_gap_length", "adequacy_match"],
                Family::ALL.into_iter().flat_map(rows),
            )
        },
    },
    Figure {
        name: "study_statistics",
        title: "Each statistic across the study",
        caption: "The share of data sets in which it is in range, by most probable law. About 95% or more is what a true model gives; a mark far to the left is a \
                  statistic that the law often fails to reproduce.",
        draw: draw_statistics,
        table: |summary| {
            let share = |family: Family, k: usize| match &summary.families[family] {
                group if group.datasets > 0 => Cell::from(group.in_range[k]),
                _ => "".into(),
            };
            let row = |(k, (name, _)): (usize, (&str, _))| {
                [row![name], Family::ALL.map(|family| share(family, k)).into()].concat()
            };
            Table::new(&["statistic", "zipf", "geometric", "poisson"], NAMES.into_iter().enumerate().map(row))
        },
    },
    Figure {
        name: "study_confusion",
        title: "Pooled confusion matrix",
        caption: "Every data set's held-out, realigned simulations together. Each row is a true law; the diagonal is how \
                  often it was recognised.",
        draw: |summary, width| draw_confusion(&summary.confusion, width),
        table: |summary| confusion_table(&summary.confusion),
    },
];

fn family_legend(sheet: &mut Sheet) -> f64 {
    sheet.legend(Family::ALL.map(|family| (family.label(), Ink::Family(family).into())))
}

fn draw_counts(summary: &Summary, width: f64) -> Sheet {
    let paints = |ink: Ink| [Paint(ink, 1.0), Paint(ink, 0.35), Ink::Alert.into()];
    let mut sheet = Sheet::new(width, 250.0);
    let top = sheet.legend(["verdict", "inconclusive", "poor fit"].into_iter().zip(paints(Ink::Muted)));
    let most = Family::ALL.map(|family| summary.families[family].datasets).into_iter().fold(1, u32::max);
    let panel = Panel::filling(&sheet, top + 16.0, (Scale::Linear, [0.0, 3.0]), (Scale::Count, [0.0, most.into()]));
    panel.y_axis(&mut sheet, "Data sets");
    for (x, family) in [0.5, 1.5, 2.5].into_iter().zip(Family::ALL) {
        let group = &summary.families[family];
        let mut below = 0.0;
        for (count, paint) in
            [group.named, group.inconclusive, group.poor_fit].into_iter().zip(paints(Ink::Family(family)))
        {
            sheet.rectangle(panel.at(x - 0.3, below), panel.at(x + 0.3, below + f64::from(count)), paint);
            below += f64::from(count);
        }
        sheet.bold(group.datasets.to_string(), (panel.x.at(x), panel.y.at(below) - 9.0), Anchor::Centre, Ink::Text);
        panel.x_label(&mut sheet, panel.x.at(x), capitalised(family.label()));
    }
    panel.base(&mut sheet, "Most probable law");
    sheet
}

fn draw_shares(summary: &Summary, width: f64) -> Sheet {
    let mut sheet = Sheet::new(width, 250.0);
    let Some(shares) = summary.pool.shares else {
        sheet.text("This needs data sets that fit,", (width / 2.0, 110.0), Anchor::Centre, Ink::Muted);
        sheet.text("run by the calibrated method.", (width / 2.0, 128.0), Anchor::Centre, Ink::Muted);
        return sheet;
    };
    let x = Axis::new(Scale::Share, [0.0, 1.0], [84.0, width - 20.0]);
    let panel = Panel { x, y: Axis::new(Scale::Linear, [0.0, 3.0], [208.0, 20.0]) };
    for (row, family) in [2.5, 1.5, 0.5].into_iter().zip(Family::ALL) {
        let share = shares[family];
        let y = panel.y.at(row);
        sheet.line([(x.at(0.0), y), (x.at(1.0), y)], 1.0, Ink::Grid);
        sheet.line([(x.at(share.low), y), (x.at(share.high), y)], 5.0, Paint(Ink::Family(family), 0.5));
        sheet.family_mark(family, (x.at(share.median), y), 7.0, 1.0);
        sheet.bold(percent(share.median), (x.at(share.median), y - 18.0), Anchor::Centre, Ink::Text);
        sheet.text(capitalised(family.label()), (70.0, y), Anchor::Right, Ink::Text);
    }
    panel.x_axis(&mut sheet, "Share of data sets");
    sheet
}

fn match_bin(bin: usize) -> &'static str {
    ["0–0.2", "0.2–0.4", "0.4–0.6", "0.6–0.8", "0.8–1"][bin]
}

fn draw_match(summary: &Summary, width: f64) -> Sheet {
    let mut sheet = Sheet::new(width, 250.0);
    let top = family_legend(&mut sheet);
    let most = Family::ALL.into_iter().flat_map(|family| summary.families[family].match_histogram).fold(1, u32::max);
    let panel = Panel::filling(&sheet, top + 6.0, (Scale::Linear, [0.0, 5.0]), (Scale::Count, [0.0, most.into()]));
    panel.y_axis(&mut sheet, "Data sets");
    for bin in 0..5 {
        for (offset, family) in [0.11, 0.37, 0.63].into_iter().zip(Family::ALL) {
            let left = bin as f64 + offset;
            let count = summary.families[family].match_histogram[bin];
            panel.bar(&mut sheet, [left, left + 0.25], count.into(), Ink::Family(family));
        }
        panel.x_label(&mut sheet, panel.x.at(bin as f64 + 0.5), match_bin(bin));
    }
    panel.base(&mut sheet, "Adequacy match");
    sheet
}

fn draw_lengths(summary: &Summary, width: f64) -> Sheet {
    let mut sheet = Sheet::new(width, 250.0);
    let top = family_legend(&mut sheet);
    let points = || {
        Family::ALL
            .into_iter()
            .flat_map(|family| summary.families[family].length_and_match.iter().map(move |at| (family, at)))
    };
    let (longest, lowest) =
        points().fold((10.0, 0.6), |(longest, lowest), (_, at)| (at[0].max(longest), at[1].min(lowest)));
    let panel = Panel::filling(
        &sheet,
        top + 6.0,
        (Scale::Log, [1.0, longest * 1.2]),
        (Scale::Linear, [(lowest - 0.05).max(0.0), 1.0]),
    );
    panel.y_axis(&mut sheet, "Adequacy match");
    let correlation = summary.correlation.map_or(String::new(), |r| format!(" (correlation {r:.2})"));
    panel.x_axis(&mut sheet, &format!("Mean unique gap length{correlation}"));
    points().for_each(|(family, &[x, y])| sheet.family_mark(family, panel.at(x, y), 4.5, 0.75));
    sheet
}

fn draw_statistics(summary: &Summary, width: f64) -> Sheet {
    let mut sheet = Sheet::new(width, 0.0);
    let top = family_legend(&mut sheet);
    let panel = statistic_rows(&mut sheet, top, 20.0, |_| Ink::Text);
    for (offset, family) in
        [-4.0, 0.0, 4.0].into_iter().zip(Family::ALL).filter(|&(_, family)| summary.families[family].datasets > 0)
    {
        for (k, &share) in summary.families[family].in_range.iter().enumerate() {
            sheet.family_mark(family, (panel.x.at(share), row_y(&panel, k) + offset), 3.5, 0.9);
        }
    }
    panel.x_axis(&mut sheet, "Data sets in range");
    sheet
}
