//! The figures of the Deletions tool.

use super::Figure;
use super::axes::{Panel, Scale};
use super::sheet::{Anchor, Ink, Paint, Sheet};
use crate::deletions::{Call, DeletionReport, Evidence, Flank};
use crate::formats::table::{Cell, Table};
use crate::row;
use crate::wording::count;

pub static FRAGMENTS: Figure<DeletionReport> = Figure {
    name: "fragment_lengths",
    title: "Fragment lengths",
    caption: "Bars show the first 10,000 pairs that map without doubt; the end bars hold all beyond. The line is the \
              normal law by which a mate says where its read must lie.",
    draw: draw_fragments,
    table: |report| {
        Table::new(
            &["from", "to", "share"],
            report.fragment_lengths.bins().map(|([from, to], share)| row![from, to, share]),
        )
    },
};

fn draw_fragments(report: &DeletionReport, width: f64) -> Sheet {
    let mut sheet = Sheet::new(width, 250.0);
    let histogram = &report.fragment_lengths;
    let tallest = histogram.bins().map(|bin| bin.1).fold(0.0, f64::max);
    let panel = Panel::filling(
        &sheet,
        10.0,
        (Scale::Count, [histogram.start, histogram.end]),
        (Scale::Share, [0.0, 1.1 * tallest]),
    );
    panel.y_axis(&mut sheet, "Pairs");
    histogram.bins().for_each(|(edges, share)| panel.bar(&mut sheet, edges, share, Paint(Ink::Accent, 0.55)));
    if let Some(law) = report.fragments {
        let point = |([from, to], _): ([f64; 2], f64)| {
            panel.at((from + to) / 2.0, (to - from) * law.density((from + to) / 2.0))
        };
        sheet.line(histogram.bins().map(point), 2.0, Ink::Text);
    }
    panel.x_axis(&mut sheet, "Bases");
    sheet
}

/// The least Phred value of each shade.
const SHADES: [(u8, &str); 4] = [(0, "under 50%"), (3, "50–90%"), (10, "90–99%"), (20, "over 99%")];
const MATE: Paint = Paint(Ink::Muted, 0.35);

fn shade(class: usize) -> Ink {
    Ink::Step([0, 1, 2, 4][class])
}

pub static CALL: Figure<Call> = Figure {
    name: "call",
    title: "The split reads of this deletion",
    caption: "Each row is a read that is split at the deletion, and its mate. Colour is the probability that a base lies \
              there: the upper stripe from the read alone, and the lower after the update from its mate. The deleted \
              stretch is not to scale. Up to 16 reads are drawn.",
    draw: draw_call,
    table: |call| {
        let rows = call.evidence.iter().map(|read| {
            let flanks = read.flanks.iter().flat_map(|flank| {
                row![
                    flank.span[0] + 1,
                    flank.span[1],
                    u32::from(flank.before.iter().copied().max().unwrap_or(0)),
                    u32::from(flank.mapq)
                ]
            });
            let mate = read.mate.map_or(row!["", ""], |[start, end]| row![start + 1, end]);
            [Cell::from(&*read.name)].into_iter().chain(flanks).chain(mate).collect()
        });
        let header = [
            "read",
            "left_from",
            "left_to",
            "left_mapq_alone",
            "left_mapq",
            "right_from",
            "right_to",
            "right_mapq_alone",
            "right_mapq",
            "mate_from",
            "mate_to",
        ];
        Table::new(&header, rows)
    },
};

fn draw_call(call: &Call, width: f64) -> Sheet {
    const ROW: f64 = 20.0;
    let mut sheet = Sheet::new(width, 0.0);
    let keys = SHADES.iter().enumerate().map(|(class, shading)| (shading.1, shade(class).into()));
    let top = sheet.legend(keys.chain([("mate", MATE)])) + 44.0;
    sheet.height = top + ROW * call.evidence.len() as f64 + 4.0;
    let start = f64::from(call.position);
    let end = f64::from(call.position + call.length);
    let spans =
        call.evidence.iter().flat_map(|read| read.flanks.iter().map(|flank| flank.span).chain(read.mate)).flatten();
    let reach = spans
        .map(|at| (start - f64::from(at)).max(f64::from(at) - end))
        .filter(|&beyond| beyond < 2_000.0)
        .fold(50.0, f64::max);
    let side = 0.43 * width;
    let middle = 0.14 * width;
    let x = |position: f64| {
        let along = |from: f64, length: f64| ((position - from) / length).clamp(0.0, 1.0);
        side * along(start - reach, reach) + middle * along(start, end - start) + side * along(end, reach)
    };
    sheet.rectangle((side, top - 14.0), (side + middle, sheet.height), Paint(Ink::Alert, 0.08));
    for (from, to, ink) in
        [(0.0, side, Ink::Muted), (side, side + middle, Ink::Alert), (side + middle, width, Ink::Muted)]
    {
        sheet.rectangle((from, top - 14.0), (to, top - 9.0), ink);
    }
    sheet.bold(
        format!("{} bases deleted from {}", count(call.length), call.contig),
        (width / 2.0, top - 42.0),
        Anchor::Centre,
        Ink::Text,
    );
    sheet.text(count(call.position), (side, top - 24.0), Anchor::Right, Ink::Muted);
    sheet.text(count(call.position + call.length + 1), (side + middle, top - 24.0), Anchor::Left, Ink::Muted);
    let mut reads: Vec<&Evidence> = call.evidence.iter().collect();
    reads.sort_by_key(|read| read.flanks[0].span);
    for (row, read) in reads.into_iter().enumerate() {
        let y = top + ROW * row as f64;
        let ends = read.flanks.iter().map(|flank| flank.span).chain(read.mate).flatten().map(|at| x(at.into()));
        let [left, right] = ends.fold([width, 0.0], |[left, right], x| [left.min(x), right.max(x)]);
        sheet.line([(left, y + 6.5), (right, y + 6.5)], 1.0, Ink::Grid);
        read.mate
            .iter()
            .for_each(|&[from, to]| sheet.rectangle((x(from.into()), y + 2.0), (x(to.into()), y + 11.0), MATE));
        read.flanks.iter().for_each(|flank| draw_flank(&mut sheet, flank, y, &x));
    }
    sheet
}

fn draw_flank(
    sheet: &mut Sheet,
    Flank { span: [start, end], before, after, .. }: &Flank,
    top: f64,
    x: &dyn Fn(f64) -> f64,
) {
    let class = |phred: u8| SHADES.partition_point(|shading| shading.0 <= phred) - 1;
    for (phreds, y) in [(before, top), (after, top + 7.0)] {
        let step = f64::from(end - start) / phreds.len() as f64;
        let mut at = f64::from(*start);
        for run in phreds.chunk_by(|&a, &b| class(a) == class(b)) {
            let from = x(at);
            at += step * run.len() as f64;
            sheet.rectangle((from, y), (x(at), y + 6.0), shade(class(run[0])));
        }
    }
}
