//! The figures of the Explore tab: the laws, the lesson and the game.

use super::Figure;
use super::axes::{Panel, Scale};
use super::sheet::{Anchor, Ink, Paint, Point, Sheet};
use crate::explore::Setup;
use crate::explore::game::Round;
use crate::explore::lesson::{Draw, Lesson, PRIORS, Step};
use crate::explore::pitfalls::Trimmed;
use crate::formats::table::Table;
use crate::model::{Family, MAX_LENGTH};
use crate::row;
use crate::wording::{probability, significant};

pub static LAWS: [Figure<Setup>; 2] = [
    Figure {
        name: "laws",
        title: "The three laws at this mean length",
        caption: "The chance of each length. The bold line is the law that you chose.",
        draw: |setup, width| draw_laws(setup, width, false),
        table: law_table,
    },
    Figure {
        name: "laws_log",
        title: "The same on log-log axes",
        caption: "Zipf is a straight line here. The laws part ways in the rare, long gaps, which is why many gaps are needed.",
        draw: |setup, width| draw_laws(setup, width, true),
        table: law_table,
    },
];

fn law_table(setup: &Setup) -> Table {
    let [zipf, geometric, poisson] = Family::ALL.map(|family| setup.law(family).probabilities());
    let rows = (0..MAX_LENGTH).map(|i| row![i as f64 + 1.0, zipf[i], geometric[i], poisson[i]]);
    Table::new(&["length", "zipf", "geometric", "poisson"], rows)
}

fn draw_laws(setup: &Setup, width: f64, logarithmic: bool) -> Sheet {
    const FLOOR: f64 = 1e-4;
    let mut sheet = Sheet::new(width, 200.0);
    let laws = Family::ALL.map(|family| setup.law(family));
    let labels =
        laws.map(|law| format!("{} {}={}", law.family.label(), law.family.shape_symbol(), significant(law.shape, 2)));
    let top = sheet.legend(laws.iter().zip(&labels).map(|(law, label)| (&**label, Ink::Family(law.family).into())));
    let chances = laws.map(|law| law.probabilities());
    let tallest = chances.as_flattened().iter().copied().fold(0.0, f64::max);
    let longest = if logarithmic { MAX_LENGTH } else { 40 };
    let panel = match logarithmic {
        true => Panel::filling(&sheet, top, (Scale::Log, [1.0, longest as f64]), (Scale::Log, [FLOOR, 1.0])),
        false => {
            Panel::filling(&sheet, top, (Scale::Count, [0.0, longest as f64]), (Scale::Share, [0.0, tallest * 1.05]))
        }
    };
    panel.y_axis(&mut sheet, if logarithmic { "" } else { "Chance" });
    for (family, chances) in Family::ALL.into_iter().zip(chances) {
        let shown = (1..=longest).filter(|&k| !logarithmic || chances[k - 1] >= FLOOR);
        let points: Vec<Point> = shown.map(|k| panel.at(k as f64, chances[k - 1])).collect();
        points.iter().take(10).for_each(|&point| sheet.family_mark(family, point, 2.6, 1.0));
        sheet.line(points, if family == setup.family { 3.0 } else { 1.0 }, Ink::Family(family));
    }
    panel.x_axis(&mut sheet, "Indel length");
    sheet
}

pub static LESSON: [Figure<Lesson>; 2] = [
    Figure {
        name: "lesson_statistics",
        title: "What can be seen",
        caption: "The cross is the data, and each dot a simulation.",
        draw: draw_statistics,
        table: lesson_table,
    },
    Figure {
        name: "lesson_parameters",
        title: "What we want to know",
        caption: "Each dot is the guess behind one simulation.",
        draw: draw_parameters,
        table: lesson_table,
    },
];

fn lesson_table(lesson: &Lesson) -> Table {
    let (kept, rest) = lesson.kept_and_rest();
    let roles = [("data", std::slice::from_ref(&lesson.data)), ("kept", kept), ("simulation", rest)];
    let rows = roles.into_iter().flat_map(|(role, draws)| {
        draws.iter().map(move |&Draw { parameters: [rate, length], statistics: [gaps, mean] }| {
            match role == "data" && lesson.step != Step::Posterior {
                true => row![role, gaps, mean, "unknown", "unknown"],
                false => row![role, gaps, mean, rate, length],
            }
        })
    });
    Table::new(&["role", "unique_gaps", "mean_unique_gap_length", "total_rate", "mean_length"], rows)
}

fn scatter(
    lesson: &Lesson,
    width: f64,
    ranges: [[f64; 2]; 2],
    titles: [&str; 2],
    place: fn(&Draw) -> [f64; 2],
) -> (Sheet, Panel) {
    let mut sheet = Sheet::new(width, 270.0);
    let panel = Panel::filling(&sheet, 10.0, (Scale::Log, ranges[0]), (Scale::Log, ranges[1]));
    panel.y_axis(&mut sheet, titles[1]);
    panel.x_axis(&mut sheet, titles[0]);
    let (kept, rest) = lesson.kept_and_rest();
    let faded = if kept.is_empty() { 0.5 } else { 0.18 };
    for (x, y) in rest.iter().map(place).map(|[x, y]| panel.at(x, y)) {
        sheet.rectangle((x - 1.0, y - 1.0), (x + 1.5, y + 1.5), Paint(Ink::Muted, faded));
    }
    kept.iter().map(place).for_each(|[x, y]| sheet.dot(panel.at(x, y), 2.6, Ink::Accent));
    (sheet, panel)
}

fn cross(sheet: &mut Sheet, (x, y): Point, label: &str) {
    sheet.line([(x - 6.0, y - 6.0), (x + 6.0, y + 6.0)], 2.5, Ink::Alert);
    sheet.line([(x - 6.0, y + 6.0), (x + 6.0, y - 6.0)], 2.5, Ink::Alert);
    sheet.bold(label, (x.min(sheet.width - 24.0), (y - 20.0).max(8.0)), Anchor::Centre, Ink::Alert);
}

fn draw_statistics(lesson: &Lesson, width: f64) -> Sheet {
    let [gaps, length] = lesson.data.statistics;
    let ranges = [[1.0, (2.0 * gaps).max(500.0)], [1.0, (2.0 * length).max(100.0)]];
    let (mut sheet, panel) =
        scatter(lesson, width, ranges, ["Unique gaps", "Their mean length"], |draw| draw.statistics);
    cross(&mut sheet, panel.at(gaps, length), "data");
    sheet
}

fn draw_parameters(lesson: &Lesson, width: f64) -> Sheet {
    let (mut sheet, panel) =
        scatter(lesson, width, PRIORS, ["Total indel rate", "Mean indel length"], |draw| draw.parameters);
    if let Some([rate, length]) = lesson.posterior() {
        sheet.rectangle(panel.at(rate.low, length.low), panel.at(rate.high, length.high), Paint(Ink::Accent, 0.18));
        cross(&mut sheet, panel.at(lesson.data.parameters[0], lesson.data.parameters[1]), "truth");
    } else if lesson.step == Step::Data {
        sheet.bold("unknown", (width / 2.0 + 20.0, 120.0), Anchor::Centre, Ink::Muted);
    }
    sheet
}

pub static GAME: Figure<Round> = Figure {
    name: "game",
    title: "Which law made these gap lengths?",
    caption: "Zipf has many ones and a few very long gaps. Geometric falls off steadily. Poisson has a hump.",
    draw: draw_round,
    table: round_table,
};

pub static WRONG_EXON: [Figure<Round>; 2] = [
    Figure {
        name: "lesson_clean",
        title: "The true indels",
        caption: "They fall off steadily, as a geometric law's do.",
        draw: draw_judged,
        table: round_table,
    },
    Figure {
        name: "lesson_faulty",
        title: "With one exon missing",
        caption: "The only change is the one gap far to the right.",
        draw: draw_judged,
        table: round_table,
    },
];

pub static TRIMMED: Figure<Trimmed> = Figure {
    name: "lesson_trimmed",
    title: "What a trimmer leaves",
    caption: "The indels that can be read off the true alignment and its tree.",
    draw: draw_trimmed,
    table: |Trimmed { whole, trimmed }| {
        let row = |name: &str, counts: &[usize; 2]| row![name, counts[0] as f64, counts[1] as f64];
        Table::new(&["alignment", "insertions", "deletions"], [row("whole", whole), row("trimmed", trimmed)])
    },
};

fn draw_trimmed(Trimmed { whole, trimmed }: &Trimmed, width: f64) -> Sheet {
    const PAINTS: [Paint; 2] = [Paint(Ink::Muted, 0.45), Paint(Ink::Accent, 1.0)];
    let mut sheet = Sheet::new(width, 220.0);
    let top = sheet.legend(["whole", "trimmed"].into_iter().zip(PAINTS));
    let most = whole.iter().chain(trimmed).fold(1, |most, &count| count.max(most)) as f64;
    let panel = Panel::filling(&sheet, top + 6.0, (Scale::Linear, [0.0, 2.0]), (Scale::Count, [0.0, most]));
    panel.y_axis(&mut sheet, "Indels");
    for (kind, label) in ["Insertions", "Deletions"].into_iter().enumerate() {
        let middle = kind as f64 + 0.5;
        panel.bar(&mut sheet, [middle - 0.3, middle - 0.01], whole[kind] as f64, PAINTS[0]);
        panel.bar(&mut sheet, [middle + 0.01, middle + 0.3], trimmed[kind] as f64, PAINTS[1]);
        panel.x_label(&mut sheet, panel.x.at(middle), label);
    }
    panel.base(&mut sheet, "");
    sheet
}

/// With what a perfect reasoner makes of the lengths.
fn draw_judged(round: &Round, width: f64) -> Sheet {
    let mut sheet = draw_round(round, width);
    for (y, family) in [24.0, 42.0, 60.0].into_iter().zip(Family::ALL) {
        let text = format!("{} {}", family.label(), probability(round.posterior[family]));
        sheet.family_mark(family, (width - 24.0, y), 5.0, 1.0);
        sheet.bold(text, (width - 36.0, y), Anchor::Right, Ink::Text);
    }
    sheet
}

fn round_table(round: &Round) -> Table {
    let rows = (1u32..).zip(length_counts(round)).filter(|row| row.1 > 0).map(|(length, count)| row![length, count]);
    Table::new(&["length", "gaps"], rows)
}

fn length_counts(round: &Round) -> [u32; MAX_LENGTH] {
    let mut counts = [0; MAX_LENGTH];
    round.lengths.iter().for_each(|&length| counts[length as usize - 1] += 1);
    counts
}

fn draw_round(round: &Round, width: f64) -> Sheet {
    let mut sheet = Sheet::new(width, 220.0);
    let counts = length_counts(round);
    let longest = round.lengths.iter().copied().max().unwrap_or(0).max(15);
    let tallest = f64::from(counts.into_iter().max().unwrap_or(1));
    let panel = Panel::filling(
        &sheet,
        10.0,
        (Scale::Count, [0.0, f64::from(longest) + 1.0]),
        (Scale::Root, [0.0, 1.25 * tallest]),
    );
    panel.y_axis(&mut sheet, "Gaps");
    for (length, count) in (1..).map(f64::from).zip(counts) {
        panel.bar(&mut sheet, [length - 0.45, length + 0.45], count.into(), Paint(Ink::Muted, 0.7));
    }
    if round.guess.is_some() {
        let expected = (1..=longest)
            .zip(round.law.probabilities())
            .map(|(k, p)| panel.at(k.into(), p * round.lengths.len() as f64));
        sheet.line(expected, 2.5, Ink::Family(round.law.family));
    }
    panel.x_axis(&mut sheet, "Gap length");
    sheet
}
