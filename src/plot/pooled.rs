//! A study's pooled values side by side, and its pooled length law.

use super::Figure;
use super::axes::{Axis, Panel, Scale};
use super::forest::{axis_for, axis_title, diamond, label, too_few};
use super::sheet::{Anchor, Ink, Paint, Sheet, shortened, text_width};
use crate::formats::table::{Cell, Table};
use crate::model::{Family, LengthLaw, Measure};
use crate::report::Interval;
use crate::row;
use crate::study::{ALL, Comparison, GapCount, Pool, Pooled, Summary};

pub static POOLED: Figure<Summary> = Figure {
    name: "study_pooled",
    title: "Pooled values",
    caption: "Each diamond spans the 95% interval of the median gene's value. Groups can differ even where their diamonds \
              overlap, since part of their error is shared: their ratio decides.",
    draw: draw_values,
    table: Summary::pooled_table,
};

pub static RATIOS: Figure<Summary> = Figure {
    name: "study_comparisons",
    title: "Do the groups differ?",
    caption: "One group's value over another's. They differ where the 95% interval misses the mark at 1, as it does by chance \
              in one comparison of twenty.",
    draw: draw_ratios,
    table: Summary::comparison_table,
};

pub static LAW: Figure<Summary> = Figure {
    name: "study_law",
    title: "The pooled length law",
    caption: "Dots are the unique gaps of all genes. Each coloured line is what that law, fitted to each gene, expects after \
              alignment and setting aside. The grey line is the pooled law itself, before either; Zipf's is straight.",
    draw: draw_laws,
    table: law_table,
};

fn draw_values(summary: &Summary, width: f64) -> Sheet {
    let mut sheet = Sheet::new(width, 0.0);
    for measure in Measure::MAIN {
        let value = |(group, pool): (Option<&str>, &Pool)| {
            let interval = pool.pooled.estimates[measure].as_ref()?.interval;
            Some((label(summary, group.unwrap_or(ALL), &pool.pooled, measure), interval))
        };
        let values: Vec<_> = summary.pools().filter_map(value).collect();
        add_panel(&mut sheet, &values, measure == Measure::DeletionBias, &axis_title(summary, measure));
    }
    if sheet.marks.is_empty() { too_few(width) } else { sheet }
}

fn draw_ratios(summary: &Summary, width: f64) -> Sheet {
    /// Of more pairs, those that differ are drawn first. The table has all.
    const MOST_PAIRS: usize = 21;
    let mut sheet = Sheet::new(width, 0.0);
    for measure in Measure::MAIN {
        let value = |pair: &Comparison| Some((pair.groups.join(" ÷ "), pair.ratios[measure]?));
        let mut values: Vec<_> = summary.comparisons.iter().filter_map(value).collect();
        if values.len() > MOST_PAIRS {
            values.sort_by_key(|(_, ratio)| ratio.holds(1.0));
            values.truncate(MOST_PAIRS);
        }
        add_panel(&mut sheet, &values, true, &format!("Ratio of the {}", measure.label()));
    }
    if sheet.marks.is_empty() { too_few(width) } else { sheet }
}

/// Below what the sheet has. Each name and its figures stand above their diamond, so that they fit any width.
fn add_panel(sheet: &mut Sheet, values: &[(String, Interval)], marks_one: bool, title: &str) {
    const ROW: f64 = 32.0;
    if values.is_empty() {
        return;
    }
    let top = sheet.height;
    let bottom = top + ROW * values.len() as f64 + 4.0;
    let [left, right] = [14.0, sheet.width - 14.0];
    let x = axis_for(values.iter().map(|value| value.1), marks_one, [left, right]);
    for (place, (name, interval)) in values.iter().enumerate() {
        let y = top + ROW * place as f64 + 24.0;
        let figures = interval.text();
        sheet.line([(left, y), (right, y)], 1.0, Ink::Grid);
        diamond(sheet, &x, y, *interval);
        if marks_one {
            sheet.line([(x.at(1.0), y - 8.0), (x.at(1.0), y + 8.0)], 1.5, Ink::Text);
        }
        sheet.text(
            shortened(name, right - left - text_width(&figures) - 12.0),
            (left, y - 15.0),
            Anchor::Left,
            Ink::Text,
        );
        sheet.bold(figures, (right, y - 15.0), Anchor::Right, Ink::Text);
    }
    Panel { x, y: Axis::new(Scale::Linear, [0.0, 1.0], [bottom, top]) }.x_axis(sheet, title);
    sheet.height = bottom + 50.0;
}

/// Each group's, if they are few or have no one unit, and else the whole study's.
fn laws(summary: &Summary) -> Vec<(&str, &Pooled)> {
    const MOST_PANELS: usize = 4;
    let has_gaps = |pooled: &Pooled| pooled.gap_counts.iter().any(|class| class.observed > 0.0);
    let groups = summary.groups.iter().map(|group| (group.name.as_str(), &group.pool.pooled));
    let groups: Vec<_> = groups.filter(|(_, pooled)| has_gaps(pooled)).collect();
    let whole = &summary.pool.pooled;
    if has_gaps(whole) && !(2..=MOST_PANELS).contains(&groups.len()) { vec![(ALL, whole)] } else { groups }
}

/// The gaps that the pooled law would put in each class, if each indel left one.
fn of_pooled_law(pooled: &Pooled) -> Option<Vec<f64>> {
    let shape = pooled.shape?;
    let chances = LengthLaw { family: shape.family, shape: shape.interval.median }.probabilities();
    let gaps: f64 = pooled.gap_counts.iter().map(|class| class.observed).sum();
    let within =
        |&GapCount { lengths: [first, last], .. }| chances[first as usize - 1..last as usize].iter().sum::<f64>();
    Some(pooled.gap_counts.iter().map(|class| gaps * within(class)).collect())
}

fn law_table(summary: &Summary) -> Table {
    let mut rows = Vec::new();
    for (name, pooled) in laws(summary) {
        let law = of_pooled_law(pooled);
        for (class, GapCount { lengths: [first, last], observed, expected }) in pooled.gap_counts.iter().enumerate() {
            let of_law = law.as_ref().map_or("".into(), |law| Cell::from(law[class]));
            rows.push(row![
                name,
                *first,
                *last,
                *observed,
                expected.zipf,
                expected.geometric,
                expected.poisson,
                of_law
            ]);
        }
    }
    Table::new(&["group", "from", "to", "observed", "zipf", "geometric", "poisson", "pooled_law"], rows)
}

fn draw_laws(summary: &Summary, width: f64) -> Sheet {
    const PANEL: f64 = 240.0;
    const OF_LAW: Paint = Paint(Ink::Muted, 0.35);
    let laws = laws(summary);
    if laws.is_empty() {
        return too_few(width);
    }
    let mut sheet = Sheet::new(width, 0.0);
    let families = Family::ALL.map(|family| (family.label(), Ink::Family(family).into()));
    sheet.height =
        sheet.legend([("observed", Ink::Text.into())].into_iter().chain(families).chain([("pooled law", OF_LAW)]));
    for (name, pooled) in laws {
        let top = sheet.height + 8.0;
        sheet.height += PANEL;
        // A class's gaps are spread over its lengths, at their geometric middle.
        let points = |counts: Vec<f64>| -> Vec<[f64; 2]> {
            let point = |(class, count): (&GapCount, f64)| {
                let [first, last] = class.lengths.map(f64::from);
                [(first * last).sqrt(), count / (last - first + 1.0)]
            };
            pooled.gap_counts.iter().zip(counts).map(point).collect()
        };
        let counts = |count: &dyn Fn(&GapCount) -> f64| points(pooled.gap_counts.iter().map(count).collect());
        let mut observed = counts(&|class| class.observed);
        observed.retain(|point| point[1] > 0.0);
        let [least, most] =
            observed.iter().fold([f64::MAX, 0.0], |[least, most], at| [least.min(at[1]), at[1].max(most)]);
        let floor = least / 3.0;
        let panel = Panel::filling(&sheet, top, (Scale::Log, [0.9, 110.0]), (Scale::Log, [floor, 2.0 * most]));
        panel.y_axis(&mut sheet, "Gaps of each length");
        panel.x_axis(&mut sheet, &format!("Length, in {}s", pooled.alphabet.map_or("residue", |own| own.residue())));
        let mut curve = |points: Vec<[f64; 2]>, thickness: f64, paint: Paint| {
            let shown = points.into_iter().filter(|point| point[1] >= floor);
            sheet.line(shown.map(|[x, y]| panel.at(x, y)), thickness, paint);
        };
        of_pooled_law(pooled).into_iter().for_each(|law| curve(points(law), 5.0, OF_LAW));
        for family in Family::ALL {
            curve(counts(&|class| class.expected[family]), 2.0, Ink::Family(family).into());
        }
        observed.iter().for_each(|&[x, y]| sheet.dot(panel.at(x, y), 3.5, Ink::Text));
        sheet.bold(shortened(name, width / 2.0), (width - 20.0, top + 10.0), Anchor::Right, Ink::Text);
    }
    sheet
}
