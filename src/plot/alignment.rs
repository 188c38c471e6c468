//! An alignment beside its tree, with gaps coloured by length and an overview strip.

use super::Figure;
use super::axes::{Axis, Scale, Tick};
use super::sheet::{Anchor, Ink, Paint, Point, Sheet, abridged};
use super::tree::{self, PlacedTree};
use super::viewport::{Layout, STRIP, TOP, Viewport};
use crate::alignment::{Alignment, gaps_in};
use crate::alignment_view::{AlignmentView, Block, Highlight};
use crate::formats::table::Table;
use crate::model::Kind;
use crate::row;
use crate::wording::{column_span, count};
use std::ops::Range;
use std::rc::Rc;

/// The shortest gap of each colour, and its label.
const CLASSES: [(usize, &str); 5] = [(1, "gap of 1"), (2, "2–3"), (4, "4–9"), (10, "10–29"), (30, "30+")];

const SET_ASIDE: Paint = Paint(Ink::Muted, 0.6);

pub struct FramedView {
    pub view: Rc<AlignmentView>,
    pub viewport: Viewport,
    pub highlight: Option<Rc<Highlight>>,
}

const fn figure(name: &'static str, title: &'static str, caption: &'static str) -> Figure<FramedView> {
    Figure { name, title, caption, draw, table }
}

pub static AS_READ: Figure<FramedView> = figure(
    "as_read",
    "The alignment, as it was read",
    "Grey is sequence, and gaps are coloured by length. The strip on top shows each column's share of gaps. Zoom in to \
     read the letters, and drag to move.",
);
pub static ANALYSED: Figure<FramedView> = figure(
    "analysed",
    "The alignment, with what was found in it",
    "Light grey is sequence, dark grey was set aside, and gaps are coloured by length. What you choose above or below is \
     lit up. The statistics were counted after realignment, so their gaps may differ a little from those lit here. Zoom \
     in to read the letters, and drag to move.",
);
pub static EVENTS: Figure<FramedView> = figure(
    "events_on_tree",
    "The events, on the tree and in your alignment",
    "Each triangle is an event on its branch: solid if its support is 0.9 or more, and paler the less sure it is. A branch \
     is as long as its marks need. Click one to see its rows and columns, or click a gap to find its event.",
);
pub static TRUE: Figure<FramedView> = figure(
    "true_alignment",
    "What really happened",
    "The true alignment: residues share a column only if they descend from one residue. An insertion shows as a gap in \
     all the rows that lack it.",
);
pub static REALIGNED: Figure<FramedView> = figure(
    "realigned",
    "What the aligner makes of it",
    "The same sequences, stripped of their gaps and aligned again. The aligner merges, moves and loses gaps; real data \
     only ever look like this.",
);

fn table(FramedView { view, .. }: &FramedView) -> Table {
    let Alignment { names, rows, numbering, .. } = &view.alignment;
    let rows = names.iter().zip(rows).flat_map(|(name, row)| {
        gaps_in(row).map(|gap| row![&**name, numbering.in_file(&gap)[0] as f64, gap.len() as f64])
    });
    Table::new(&["taxon", "gap_start", "gap_length"], rows)
}

impl FramedView {
    /// The event whose mark or gap lies under a point.
    pub fn event_at(&self, width: f64, point: Point) -> Option<usize> {
        let layout = Layout::new(&self.view, self.viewport, width);
        match layout.residue_at(point) {
            Some([column, row]) => self.view.event_at(column, row),
            None => PlacedTree::new(&self.view, &layout)?.event_at(point, self.highlight.as_ref()?),
        }
    }

    /// What lies under a point, in words.
    pub fn describe(&self, width: f64, point: Point) -> Option<String> {
        let [column, r] = Layout::new(&self.view, self.viewport, width).residue_at(point)?;
        let alignment = &self.view.alignment;
        let what = match gaps_in(&alignment.rows[r]).find(|gap| gap.contains(&column)) {
            Some(gap) => format!("a gap of {}", count(gap.len())),
            None => char::from(alignment.alphabet.letter(alignment.rows[r][column])).to_string(),
        };
        let aside =
            self.view.set_aside.iter().find(|(block, _)| block.rows.contains(&r) && block.columns.contains(&column));
        let aside = aside.map_or(String::new(), |(_, reason)| format!(" (set aside: {})", reason.label()));
        let place = column_span(alignment.numbering.in_file(&(column..column + 1)));
        Some(format!("{}, {place}: {what}{aside}", alignment.names[r]))
    }
}

fn gap_ink(gap: &Block) -> Ink {
    Ink::Step(CLASSES.partition_point(|class| class.0 <= gap.columns.len()) as u8 - 1)
}

fn draw(FramedView { view, viewport, highlight }: &FramedView, width: f64) -> Sheet {
    let layout = Layout::new(view, *viewport, width);
    let mut sheet = Sheet::new(width, TOP + layout.height + 26.0);
    let mut fill = |block: &Block, paint: Paint| {
        layout.corners(block).into_iter().for_each(|[corner, opposite]| sheet.rectangle(corner, opposite, paint));
    };
    fill(&Block { rows: 0..view.alignment.rows.len(), columns: 0..view.alignment.columns() }, Paint(Ink::Grid, 0.7));
    // Gaps fade behind what is lit, and most behind other gaps.
    let opacity = match highlight {
        Some(lit) if !lit.gaps.is_empty() => 0.14,
        Some(lit) if !lit.areas.is_empty() => 0.4,
        _ => 1.0,
    };
    view.gaps.iter().for_each(|gap| fill(gap, Paint(gap_ink(gap), opacity)));
    if let Some(lit) = highlight {
        lit.gaps.iter().for_each(|gap| fill(gap, gap_ink(gap).into()));
    }
    for (block, _) in &view.set_aside {
        fill(block, Ink::Grid.into());
        fill(block, SET_ASIDE);
    }
    highlight.iter().flat_map(|lit| &lit.areas).for_each(|area| fill(area, Paint(Ink::Accent, 0.5)));
    let chosen = highlight.as_ref().and_then(|lit| layout.corners(&view.events[lit.event?].block));
    // An event may be a fraction of a pixel wide.
    if let Some([(left, top), (right, bottom)]) = chosen {
        let [left, right] = [left - 2.0, right + 2.0];
        sheet.line([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], 1.5, Ink::Text);
    }
    draw_rows(&mut sheet, view, &layout);
    draw_strip(&mut sheet, view, &layout, highlight.as_deref());
    PlacedTree::new(view, &layout).iter().for_each(|tree| tree.draw(&mut sheet, highlight.as_deref()));
    let keys = (0..).zip(CLASSES).map(|(step, (_, label))| (label, Ink::Step(step).into()));
    let keys = keys.chain((!view.set_aside.is_empty()).then_some(("set aside", SET_ASIDE)));
    let kinds = [("insertion ▲", Kind::Insertion), ("deletion ▼", Kind::Deletion)];
    let keys = keys.chain(
        kinds.into_iter().filter(|_| !view.events.is_empty()).map(|(label, kind)| (label, tree::ink(kind).into())),
    );
    sheet.height = sheet.legend_at(TOP + layout.height + 6.0, keys) - 6.0;
    sheet
}

/// The whole columns or rows in view.
fn whole(visible: Range<f64>) -> Range<usize> {
    (visible.start - 1e-6).ceil() as usize..(visible.end + 1e-6) as usize
}

/// Names and letters, where there is room for them.
fn draw_rows(sheet: &mut Sheet, AlignmentView { alignment, .. }: &AlignmentView, layout: &Layout) {
    let [wide, tall] = layout.cell;
    let columns = whole(layout.visible(0));
    if tall < 11.0 {
        let middle = ((layout.tree_width + layout.left) / 2.0, TOP + layout.height / 2.0);
        return sheet.text("Zoom in for names", middle, Anchor::Upright, Ink::Muted);
    }
    for r in whole(layout.visible(1)) {
        let y = layout.y(r as f64 + 0.5);
        let room = layout.left - layout.tree_width - 11.0;
        sheet.text(abridged(&alignment.names[r], room), (layout.tree_width + 6.0, y), Anchor::Left, Ink::Text);
        if wide >= 5.5 {
            let letters: Vec<u8> =
                alignment.rows[r][columns.clone()].iter().map(|&code| alignment.alphabet.letter(code)).collect();
            sheet.letters(&letters, (layout.x(columns.start as f64), y + 1.0), wide, Ink::Text);
        }
    }
}

/// The share of gaps along the whole alignment, the part in view, and a ruler of that part.
fn draw_strip(sheet: &mut Sheet, view: &AlignmentView, layout: &Layout, highlight: Option<&Highlight>) {
    let [top, bottom] = STRIP;
    let visible = layout.visible(0);
    let taxa = view.alignment.rows.len() as f64;
    let step = view.gaps_by_column.len().div_ceil(((layout.right - layout.left) as usize).max(1));
    let outline = view.gaps_by_column.chunks(step).enumerate().flat_map(|(index, counts)| {
        let share = counts.iter().map(|&count| f64::from(count)).sum::<f64>() / counts.len() as f64 / taxa;
        [0, counts.len()].map(|end| (layout.strip_x((index * step + end) as f64), bottom - (bottom - top) * share))
    });
    sheet.polygon(outline.chain([(layout.right, bottom), (layout.left, bottom)]), Paint(Ink::Muted, 0.7));
    let mut marked = 0.0;
    let mut lit: Vec<_> =
        highlight.iter().flat_map(|lit| lit.gaps.iter().chain(&lit.areas)).map(|block| &block.columns).collect();
    lit.sort_by_key(|columns| columns.start);
    for [from, to] in
        lit.into_iter().map(|columns| [columns.start, columns.end].map(|column| layout.strip_x(column as f64)))
    {
        if to > marked {
            marked = to.max(from + 1.0);
            sheet.rectangle((from, bottom + 1.0), (marked, bottom + 5.0), Ink::Accent);
        }
    }
    let [from, to] = [visible.start, visible.end].map(|column| layout.strip_x(column));
    sheet.rectangle((from, top - 2.0), (to.max(from + 2.0), bottom), Paint(Ink::Accent, 0.14));
    sheet.line([(from, bottom), (from, top - 2.0), (to, top - 2.0), (to, bottom), (from, bottom)], 1.0, Ink::Accent);
    // The ruler counts the file's columns. Column 1 spans 0 to 1, so its number stands at 0.5.
    let numbering = &view.alignment.numbering;
    let shown = visible.start as usize..(visible.end.ceil() as usize).min(view.alignment.columns());
    let ends = numbering.in_file(&shown).map(|column| column as f64);
    let ruler = Axis::new(Scale::Count, ends, [layout.left, layout.x(visible.end)]);
    let placed = ruler.ticks(80.0).into_iter().map(|Tick { value, label, .. }| {
        (layout.x(numbering.columns_at([value as usize; 2]).start as f64 + 0.5), label)
    });
    for (x, label) in placed.filter(|&(x, _)| (layout.left..layout.right - 16.0).contains(&x)) {
        sheet.text(label, (x, TOP - 9.0), Anchor::Centre, Ink::Muted);
        sheet.line([(x, TOP - 3.0), (x, TOP)], 1.0, Ink::Muted);
    }
}
