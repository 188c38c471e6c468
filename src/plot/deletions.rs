//! The figures of the Deletions tool.

use super::Figure;
use super::axes::{Panel, Scale};
use super::sheet::{Anchor, Ink, Paint, Sheet, shortened};
use crate::deletions::{Call, DeletionReport, DepthProfile, Evidence, Flank};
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
    caption: "The depth is at the top. Each row below is a read that is split at the deletion, and its mate. Colour is the \
              probability that a base lies there: the upper stripe from the read alone, and the lower after the update \
              from its mate. The deleted stretch is not to scale. Up to 16 reads are drawn.",
    ..CALL_WITHOUT_UPDATE
};

pub static CALL_WITHOUT_UPDATE: Figure<Call> = Figure {
    name: "call",
    title: "The split reads of this deletion",
    caption: "The depth is at the top. Each row below is a read that is split at the deletion, and its mate. Colour is the \
              probability that a base lies there, from the read alone. The deleted stretch is not to scale. Up to 16 reads \
              are drawn.",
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
            let contig = read.mate.map_or("", |_| read.mate_contig.as_ref().unwrap_or(&call.contig));
            [Cell::from(&*read.name)].into_iter().chain(flanks).chain(mate).chain([contig.into()]).collect()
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
            "mate_contig",
        ];
        Table::new(&header, rows)
    },
};

fn draw_call(call: &Call, width: f64) -> Sheet {
    const ROW: f64 = 20.0;
    const DEPTH: f64 = 70.0;
    let mut sheet = Sheet::new(width, 0.0);
    let keys = SHADES.iter().enumerate().map(|(class, shading)| (shading.1, shade(class).into()));
    let title = sheet.legend(keys.chain([("mate", MATE)])) + 4.0;
    let axis = title + 16.0 + DEPTH;
    let top = axis + 30.0;
    sheet.height = top + ROW * call.evidence.len() as f64 + 4.0;
    let start = f64::from(call.position);
    let end = f64::from(call.position + call.length);
    let reach = call.profile.as_ref().map_or(300.0, |profile| profile.reach.into());
    let edges = [0.0, 0.43, 0.57, 1.0].map(|share| share * width);
    let x = |position: f64| {
        let parts = [(start - reach, reach), (start, end - start), (end, reach)].into_iter().zip(edges.array_windows());
        parts
            .map(|((from, bases), [left, right])| (right - left) * ((position - from) / bases).clamp(0.0, 1.0))
            .sum::<f64>()
    };
    sheet.rectangle((edges[1], axis - DEPTH), (edges[2], sheet.height), Paint(Ink::Alert, 0.08));
    call.profile.iter().for_each(|profile| draw_depth(&mut sheet, profile, edges, [axis - DEPTH, axis]));
    for (&[from, to], ink) in edges.array_windows().zip([Ink::Muted, Ink::Alert, Ink::Muted]) {
        sheet.rectangle((from, axis), (to, axis + 4.0), ink);
    }
    let heading = format!("{} bases deleted from {}", count(call.length), call.contig);
    sheet.bold(shortened(&heading, 0.9 * width), (width / 2.0, title + 4.0), Anchor::Centre, Ink::Text);
    sheet.text(count(call.position), (edges[1], axis + 15.0), Anchor::Right, Ink::Muted);
    sheet.text(count(call.position + call.length + 1), (edges[2], axis + 15.0), Anchor::Left, Ink::Muted);
    let mut reads: Vec<&Evidence> = call.evidence.iter().collect();
    reads.sort_by_key(|read| read.flanks[0].span);
    for (row, read) in reads.into_iter().enumerate() {
        let y = top + ROW * row as f64;
        let is_near = |[from, to]: &[u32; 2]| f64::from(*to) > start - reach && f64::from(*from) < end + reach;
        let mate = read.mate.filter(|mate| read.mate_contig.is_none() && is_near(mate));
        let ends = read.flanks.iter().map(|flank| flank.span).chain(mate).flatten().map(|at| x(at.into()));
        let [left, right] = ends.fold([width, 0.0], |[left, right], x| [left.min(x), right.max(x)]);
        sheet.line([(left, y + 6.5), (right, y + 6.5)], 1.0, Ink::Grid);
        match mate {
            Some([from, to]) => sheet.rectangle((x(from.into()), y + 2.0), (x(to.into()), y + 11.0), MATE),
            None => name_mate(&mut sheet, read, [left, right], y + 6.5),
        }
        read.flanks.iter().for_each(|flank| draw_flank(&mut sheet, flank, y, &x));
    }
    sheet
}

fn draw_depth(sheet: &mut Sheet, profile: &DepthProfile, edges: [f64; 4], [top, bottom]: [f64; 2]) {
    let deepest = f64::from(profile.depths.iter().flatten().copied().fold(1.0, f32::max));
    // The label has its own line above the outline.
    let y = |depth: f32| bottom - (bottom - top - 16.0) * f64::from(depth) / deepest;
    let outline = profile.depths.iter().zip(edges.array_windows()).flat_map(|(depths, &[left, right])| {
        let x = move |step: usize| left + (right - left) * step as f64 / depths.len() as f64;
        depths.iter().enumerate().flat_map(move |(step, &depth)| [(x(step), y(depth)), (x(step + 1), y(depth))])
    });
    sheet.polygon(outline.chain([(edges[3], bottom), (edges[0], bottom)]), MATE);
    sheet.text(format!("Depth, up to {}", count(deepest.round())), (0.0, top + 7.0), Anchor::Left, Ink::Muted);
}

/// Says where a mate is that lies outside the figure, on the side of the read that has more room.
fn name_mate(sheet: &mut Sheet, read: &Evidence, [left, right]: [f64; 2], y: f64) {
    let text = match (&read.mate_contig, read.mate) {
        (Some(contig), _) => format!("mate on {contig}"),
        (None, Some([from, _])) => format!("mate at {}", count(from + 1)),
        (None, None) => "mate unmapped".into(),
    };
    let room = [left, sheet.width - right].map(|room| room - 6.0);
    let (x, anchor) = if room[0] > room[1] { (left - 6.0, Anchor::Right) } else { (right + 6.0, Anchor::Left) };
    sheet.text(shortened(&text, room[0].max(room[1])), (x, y), anchor, Ink::Muted);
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
