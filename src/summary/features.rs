//! All that inference sees of an alignment. Nothing here knows which model, if any, made it.
//!
//! The network was trained on exactly these features: after a change, train it again.

use super::flanks::Flanks;
use super::history::{ApparentEvent, apparent_events};
use super::statistics::{self, Statistics};
use super::{GapPattern, Scanner};
use crate::alphabet::{Alphabet, GAP};
use crate::model::Family;
use crate::model::Kind;
use crate::model::law::LOG_LENGTH;
use crate::model::shape_grid::{LengthSample, PUBLISHED};
use crate::numeric::{mean, ratio, square};
use crate::tree::Tree;
use libm::{asinhf, log};

/// Where each class of unique gap lengths starts.
pub(crate) const GAP_CLASSES: [u32; 10] = [1, 2, 3, 4, 6, 9, 14, 21, 33, 60];
const EVENT_CLASSES: [u32; 14] = [1, 2, 3, 4, 5, 7, 9, 12, 16, 21, 28, 40, 60, 100];

/// The first features are the plain baseline's: the 27 statistics, the gap classes, and the mean and deviation of
/// the unique gaps' log lengths.
pub const BASELINE: usize = statistics::COUNT + GAP_CLASSES.len() + 2;
pub const COUNT: usize = 222;

/// Features as they are computed. Their names are worked out only when they are asked for.
#[derive(Default)]
struct Sheet {
    values: Vec<f64>,
    names: Option<Vec<String>>,
}

impl Sheet {
    fn add(&mut self, name: std::fmt::Arguments, value: f64) {
        self.values.push(value);
        if let Some(names) = &mut self.names {
            names.push(name.to_string());
        }
    }
}

/// Every feature's name, in order. They come from the very code that computes the values, so the two cannot drift.
pub fn names() -> Vec<String> {
    let tree = Tree::random(3, 1.0, &mut crate::random::stream(0, crate::random::Purpose::Test, 0));
    let context = Context { tree: &tree, alphabet: Alphabet::Dna, realigned: true };
    // Any alignment with an inner gap will do.
    let mut sheet = Sheet { values: Vec::new(), names: Some(Vec::new()) };
    Summary::describe(&context, &[vec![0, GAP, 0], vec![0; 3], vec![0; 3]], &mut sheet);
    sheet.names.unwrap_or_default()
}

#[derive(Clone, Debug)]
pub struct Summary {
    pub statistics: Statistics,
    /// Unique gaps in each of [`GAP_CLASSES`].
    pub gap_classes: [u32; GAP_CLASSES.len()],
    /// The mean ungapped length of the rows.
    pub mean_length: f64,
}

/// What the features tell of an alignment's circumstances.
pub struct Context<'a> {
    pub tree: &'a Tree,
    pub alphabet: Alphabet,
    /// Whether the rows went through the aligner.
    pub realigned: bool,
}

/// Lengths counted in classes, with the moments of their logarithms.
#[derive(Clone, Copy)]
struct Lengths<const CLASSES: usize> {
    classes: [u32; CLASSES],
    log_sums: [f64; 2],
    sample: LengthSample,
}

impl<const CLASSES: usize> Lengths<CLASSES> {
    fn new() -> Self {
        Self { classes: [0; CLASSES], log_sums: [0.0; 2], sample: LengthSample::default() }
    }

    fn add(&mut self, length: u32, starts: &[u32; CLASSES]) {
        self.classes[starts[1..].iter().map(|&start| usize::from(length >= start)).sum::<usize>()] += 1;
        let log_length = LOG_LENGTH.get(length as usize).copied().unwrap_or_else(|| log(length.into()));
        self.log_sums = [self.log_sums[0] + log_length, self.log_sums[1] + square(log_length)];
        self.sample.add(length);
    }

    fn describe(&self, group: &str, starts: &[u32; CLASSES], out: &mut Sheet) {
        let [mean, second] = self.log_sums.map(|sum| ratio(sum, self.sample.count));
        for (start, count) in starts.iter().zip(self.classes) {
            out.add(format_args!("{group}: from length {start}"), count.into());
        }
        out.add(format_args!("{group}: mean log length"), mean);
        out.add(format_args!("{group}: deviation of log length"), (second - square(mean)).max(0.0).sqrt());
    }
}

impl Summary {
    pub(crate) fn of(rows: &[Vec<u8>]) -> Self {
        Self::scan(rows, &GapPattern::of(rows)).0
    }

    fn scan(rows: &[Vec<u8>], pattern: &GapPattern) -> (Self, Lengths<{ GAP_CLASSES.len() }>) {
        let mut gaps = Lengths::new();
        let statistics = Scanner::default().statistics(pattern, |gap| gaps.add(gap.length, &GAP_CLASSES));
        let residues: usize = rows.iter().map(|row| row.len() - memchr::memchr_iter(GAP, row).count()).sum();
        (Self { statistics, gap_classes: gaps.classes, mean_length: residues as f64 / rows.len() as f64 }, gaps)
    }

    /// With the [`COUNT`] features, each passed through asinh. `rows` are in the order of the tree's tips.
    pub fn with_features(context: &Context, rows: &[Vec<u8>]) -> (Self, Vec<f32>) {
        let mut sheet = Sheet::default();
        let summary = Self::describe(context, rows, &mut sheet);
        (summary, sheet.values.into_iter().map(|x| asinhf(x as f32)).collect())
    }

    fn describe(context: &Context, rows: &[Vec<u8>], out: &mut Sheet) -> Self {
        let pattern = GapPattern::of(rows);
        let (summary, gaps) = Self::scan(rows, &pattern);
        let flanks = Flanks::new(context.tree, rows);
        for ((name, _), &value) in statistics::NAMES.iter().zip(summary.statistics.iter()) {
            out.add(format_args!("{name}"), value);
        }
        gaps.describe("unique gaps", &GAP_CLASSES, out);
        describe_events(context.tree, apparent_events(context.tree, &pattern), pattern.columns(), &flanks, out);
        describe_context(context, summary.mean_length, &flanks.identities, out);
        summary
    }
}

fn describe_events(tree: &Tree, mut events: Vec<ApparentEvent>, columns: u32, flanks: &Flanks, out: &mut Sheet) {
    let at_end = |event: &mut ApparentEvent| event.touches_an_end(columns);
    let end_lengths: Vec<u32> = events.extract_if(.., at_end).map(|event| event.length).collect();
    let longest = |lengths: &mut dyn Iterator<Item = u32>| f64::from(lengths.max().unwrap_or(0));
    out.add(format_args!("end events"), end_lengths.len() as f64);
    out.add(format_args!("longest end event"), longest(&mut end_lengths.into_iter()));
    out.add(format_args!("longest inner event"), longest(&mut events.iter().map(|event| event.length)));

    /// Events within this many columns of each other may be pieces of one.
    const NEAR: u32 = 4;
    let mut groups = [("", Lengths::new()); 8];
    let mut reached = None;
    let mut repeats = 0.0;
    let mut echoes = 0.0;
    for (i, event) in events.iter().enumerate() {
        let support = flanks.support(event);
        let isolated = reached.is_none_or(|end| end + NEAR <= event.columns.start)
            && events.get(i + 1).is_none_or(|next| event.columns.end + NEAR <= next.columns.start);
        reached = reached.max(Some(event.columns.end));
        let memberships = [
            ("insertions", event.kind == Kind::Insertion),
            ("deletions", event.kind == Kind::Deletion),
            ("events", true),
            ("well-flanked events", support >= 0.95),
            ("fairly flanked events", (0.7..0.95).contains(&support)),
            ("badly flanked events", support < 0.7),
            ("isolated events", isolated),
            ("tip events", tree.nodes()[event.node].is_tip()),
        ];
        for (group, (name, is_member)) in groups.iter_mut().zip(memberships) {
            group.0 = name;
            if is_member {
                group.1.add(event.length, &EVENT_CLASSES);
            }
        }
        // One true event, misplaced in some rows, shows as several of the same length close together.
        let recent = events[..i].iter().rev().take(8).take_while(|other| other.columns.end + 30 > event.columns.start);
        if let Some(twin) = recent.into_iter().find(|other| other.length == event.length) {
            *(if twin.columns.start == event.columns.start { &mut repeats } else { &mut echoes }) += 1.0;
        }
    }
    out.add(format_args!("repeated events"), repeats);
    out.add(format_args!("echoed events"), echoes);

    for (name, group) in &groups {
        group.describe(name, &EVENT_CLASSES, out);
        out.add(format_args!("{name}: count"), group.sample.count);
        // How strongly the lengths would favour each family if they were exact.
        let [zipf, geometric, poisson] = Family::ALL.map(|family| PUBLISHED.log_evidence(&group.sample, family, 0.0));
        for (scope, unit) in [("in all", 3.0), ("per event", (group.sample.count + 1.0) / 4.0)] {
            out.add(format_args!("{name}: Zipf over geometric, {scope}"), (zipf - geometric) / unit);
            out.add(format_args!("{name}: geometric over Poisson, {scope}"), (geometric - poisson) / unit);
        }
    }
}

fn describe_context(context: &Context, mean_length: f64, identities: &[f64], out: &mut Sheet) {
    let tree = context.tree;
    let typical_branch = tree.nodes().iter().map(|node| square(node.branch_length)).sum::<f64>() / tree.length();
    out.add(format_args!("taxa"), tree.taxa() as f64);
    out.add(format_args!("mean length"), mean_length);
    // In hundredths, so that asinh acts on them as a logarithm.
    out.add(format_args!("tree length"), 100.0 * tree.length());
    out.add(format_args!("typical branch"), 100.0 * typical_branch);
    out.add(format_args!("tree depth"), 100.0 * tree.depths().into_iter().fold(0.0, f64::max));
    out.add(format_args!("protein"), f64::from(context.alphabet == Alphabet::Protein));
    out.add(format_args!("realigned"), f64::from(context.realigned));
    out.add(format_args!("mean identity"), mean(identities));
    out.add(format_args!("least identity"), identities.iter().copied().fold(1.0, f64::min));
    out.add(format_args!("substitutions"), mean_length * tree.length());
}
