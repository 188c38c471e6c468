//! An alignment and its tree, ready to be looked at: its gaps as blocks, and what each statistic counts in it.

use crate::alignment::{Alignment, gaps_in, residues_in};
use crate::alphabet::{Alphabet, GAP};
use crate::formats::newick;
use crate::input::Dataset;
use crate::model::Kind;
use crate::numbering::Numbering;
use crate::pipeline::Reason;
use crate::pipeline::mending::Mended;
use crate::report::{Event, History, SetAside};
use crate::summary::statistics::{
    COLUMNS, COLUMNS_BY_GAPS, GAPS_BY_LENGTH, LONGEST, MEAN_UNIQUE_GAP_LENGTH, SHORTEST, UNIQUE_GAPS_BY_SHARING,
};
use crate::tree::{Relatives, Tree};
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// Larger alignments are not shown.
const MOST_CELLS: usize = 30_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    pub rows: Range<usize>,
    pub columns: Range<usize>,
}

/// What a figure lights up.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Highlight {
    pub gaps: Vec<Block>,
    /// Whole columns, rows or stretches.
    pub areas: Vec<Block>,
    /// The events to mark on the tree, and the one that is chosen.
    pub marks: Vec<usize>,
    pub event: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct EventMark {
    pub node: usize,
    pub kind: Kind,
    pub support: f64,
    pub block: Block,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct AlignmentView {
    pub alignment: Alignment,
    /// Its tips are in the order of the rows.
    pub tree: Option<Tree>,
    /// Each unique gap, once for every run of neighbouring rows that share it.
    pub gaps: Vec<Block>,
    pub gaps_by_column: Vec<u32>,
    /// These belong to a report, and are stored with it.
    pub set_aside: Vec<(Block, Reason)>,
    pub events: Vec<EventMark>,
}

impl AlignmentView {
    pub(crate) fn of(dataset: Dataset) -> Option<Self> {
        let (alignment, tree) = dataset.into_read();
        Self::new(alignment, Some(tree))
    }

    /// `None` if the alignment is too large to show.
    pub(crate) fn new(alignment: Alignment, tree: Option<Tree>) -> Option<Self> {
        if alignment.rows.len() * alignment.columns() > MOST_CELLS {
            return None;
        }
        let (mut gaps, mut latest) = (Vec::<Block>::new(), HashMap::<Range<usize>, usize>::new());
        let mut gaps_by_column = vec![0; alignment.columns()];
        for (r, row) in alignment.rows.iter().enumerate() {
            for columns in gaps_in(row) {
                gaps_by_column[columns.clone()].iter_mut().for_each(|count| *count += 1);
                match latest.get(&columns).map(|&index| &mut gaps[index]).filter(|block| block.rows.end == r) {
                    Some(block) => block.rows.end += 1,
                    None => {
                        latest.insert(columns.clone(), gaps.len());
                        gaps.push(Block { rows: r..r + 1, columns });
                    }
                }
            }
        }
        Some(Self { alignment, tree, gaps, gaps_by_column, set_aside: Vec::new(), events: Vec::new() })
    }

    /// With the stretches that a report on this alignment set aside.
    pub fn with_set_aside(&self, stretches: &[SetAside]) -> Self {
        let rows: HashMap<&String, usize> = self.alignment.names.iter().zip(0..).collect();
        let placed = |SetAside { taxon, columns, reason, .. }: &SetAside| {
            let row = *rows.get(taxon)?;
            Some((Block { rows: row..row + 1, columns: self.columns_at(*columns)? }, *reason))
        };
        Self { set_aside: stretches.iter().filter_map(placed).collect(), ..self.clone() }
    }

    /// With a history's events and its tree, if they are of this alignment.
    pub fn with_events(self, history: &History) -> Option<Self> {
        let mark = |event: &Event| {
            let tips = &history.tree.nodes()[event.node].tips;
            let block =
                Block { rows: tips.start as usize..tips.end as usize, columns: self.columns_at(event.columns)? };
            Some(EventMark { node: event.node, kind: event.kind, support: event.support, block })
        };
        let events = history.events.iter().map(mark).collect::<Option<_>>()?;
        (history.tree.names() == self.alignment.names).then(|| Self {
            events,
            tree: Some(history.tree.clone()),
            ..self
        })
    }

    /// An event's rows and columns, with the marks of these others.
    pub fn of_event(&self, event: Option<usize>, marks: Vec<usize>) -> Highlight {
        let areas = event.iter().map(|&index| self.events[index].block.clone()).collect();
        Highlight { gaps: Vec::new(), areas, marks, event }
    }

    /// The event that best explains a cell: a deletion in its row's past, or an insertion in the past of others if it is
    /// a gap and of its own row if not. Our alignment may have it a few columns away.
    pub fn event_at(&self, column: usize, row: usize) -> Option<usize> {
        const PLAY: usize = 8;
        let is_gap = self.alignment.rows[row][column] == GAP;
        let explains = |EventMark { kind, block, .. }: &EventMark| match kind {
            Kind::Deletion => is_gap && block.rows.contains(&row),
            Kind::Insertion => is_gap != block.rows.contains(&row),
        };
        let distance = |index: usize| {
            let columns = &self.events[index].block.columns;
            columns.start.saturating_sub(column).max((column + 1).saturating_sub(columns.end))
        };
        let near = (0..self.events.len()).filter(|&index| distance(index) <= if is_gap { PLAY } else { 0 });
        // Of two that overlap, the narrower could not be chosen otherwise.
        near.filter(|&index| explains(&self.events[index]))
            .min_by_key(|&index| (distance(index), self.events[index].block.columns.len()))
    }

    /// The gaps, columns or row that a statistic counts, once what was set aside is mended.
    pub fn counted_by(&self, statistic: usize) -> Highlight {
        let Some(tree) = self.tree.as_ref().filter(|_| !self.set_aside.is_empty()) else {
            return self.counted_as_it_stands(statistic);
        };
        let stretches: Vec<_> =
            self.set_aside.iter().map(|(block, _)| (block.rows.start, block.columns.clone())).collect();
        let mended = Mended::new(&self.alignment.rows, &stretches, &Relatives::new(tree));
        let alignment = Alignment::new(self.alignment.alphabet, Vec::new(), mended.rows.clone());
        let mut lit = Self::new(alignment, None).map(|view| view.counted_as_it_stands(statistic)).unwrap_or_default();
        for block in lit.gaps.iter_mut().chain(&mut lit.areas).filter(|block| !block.columns.is_empty()) {
            block.columns = mended.origin(&(block.columns.start as u32..block.columns.end as u32));
        }
        lit
    }

    fn counted_as_it_stands(&self, statistic: usize) -> Highlight {
        let taxa = self.alignment.rows.len();
        let width = self.alignment.columns();
        let mut sharing = HashMap::<&Range<usize>, usize>::new();
        self.gaps.iter().for_each(|gap| *sharing.entry(&gap.columns).or_default() += gap.rows.len());
        let gaps = |class: Option<usize>, shared_by: Option<usize>| {
            let counts = |gap: &&Block| {
                class.is_none_or(|class| gap.columns.len().min(4) == class + 1)
                    && shared_by.is_none_or(|rows| sharing[&gap.columns] == rows)
            };
            Highlight { gaps: self.gaps.iter().filter(counts).cloned().collect(), ..Highlight::default() }
        };
        let areas = |areas| Highlight { areas, ..Highlight::default() };
        match statistic {
            COLUMNS => areas(vec![Block { rows: 0..taxa, columns: 0..width }]),
            LONGEST | SHORTEST => {
                let lengths: Vec<_> = self.alignment.rows.iter().map(|row| residues_in(row)).collect();
                let extreme = if statistic == LONGEST { lengths.iter().max() } else { lengths.iter().min() };
                let rows = (0..taxa).filter(|&r| Some(&lengths[r]) == extreme);
                areas(rows.map(|r| Block { rows: r..r + 1, columns: 0..width }).collect())
            }
            GAPS_BY_LENGTH..MEAN_UNIQUE_GAP_LENGTH => gaps(Some(statistic - GAPS_BY_LENGTH), None),
            UNIQUE_GAPS_BY_SHARING..COLUMNS_BY_GAPS => {
                let index = statistic - UNIQUE_GAPS_BY_SHARING;
                gaps(Some(index / 3), Some([1, 2, taxa - 1][index % 3]))
            }
            COLUMNS_BY_GAPS.. => {
                // A column counts under the first class that fits.
                let counts = |&gaps: &u32| {
                    [0, 1, 2, taxa - 1].iter().position(|&n| n == gaps as usize) == Some(statistic - COLUMNS_BY_GAPS)
                };
                let mut start = 0;
                let runs = self.gaps_by_column.chunk_by(|a, b| a == b).filter_map(|run| {
                    start += run.len();
                    counts(&run[0]).then(|| Block { rows: 0..taxa, columns: start - run.len()..start })
                });
                areas(runs.collect())
            }
            _ => gaps(None, None),
        }
    }

    /// Those that a report names by their first and last, if this alignment has them.
    pub(crate) fn columns_at(&self, named: [usize; 2]) -> Option<Range<usize>> {
        let columns = self.alignment.numbering.columns_at(named);
        (!columns.is_empty() && columns.end <= self.alignment.columns()).then_some(columns)
    }

    /// These taxa's stretch between two columns that a report names.
    pub fn stretch(&self, taxa: &[String], named: [usize; 2]) -> Highlight {
        let taxa: HashSet<&String> = taxa.iter().collect();
        let rows = (0..self.alignment.names.len()).filter(|&r| taxa.contains(&self.alignment.names[r]));
        let areas = rows.filter_map(|r| Some(Block { rows: r..r + 1, columns: self.columns_at(named)? })).collect();
        Highlight { areas, ..Highlight::default() }
    }
}

/// A view in messages and in saved runs.
#[derive(Serialize, Deserialize)]
struct Stored {
    alphabet: Alphabet,
    /// Names and letters.
    rows: Vec<(String, String)>,
    tree: Option<String>,
    #[serde(default, skip_serializing_if = "Numbering::is_plain")]
    numbering: Numbering,
}

impl From<AlignmentView> for Stored {
    fn from(
        AlignmentView { alignment: Alignment { alphabet, names, rows, numbering }, tree, .. }: AlignmentView,
    ) -> Self {
        let letters = |row: Vec<u8>| row.into_iter().map(|code| char::from(alphabet.letter(code))).collect();
        Self {
            alphabet,
            rows: names.into_iter().zip(rows.into_iter().map(letters)).collect(),
            tree: tree.as_ref().map(newick::write),
            numbering,
        }
    }
}

impl TryFrom<Stored> for AlignmentView {
    type Error = &'static str;

    fn try_from(Stored { alphabet, mut rows, tree, numbering }: Stored) -> Result<Self, Self::Error> {
        const BAD: &str = "its alignment and tree cannot be read";
        let draft = tree.map(|text| newick::read(&text)).transpose().map_err(|_| BAD)?;
        if rows.len() < 3 || draft.as_ref().is_some_and(|draft| draft.tip_names().count() != rows.len()) {
            return Err(BAD);
        }
        let tree = draft.map(|draft| draft.as_written());
        if let Some(tree) = &tree {
            let mut by_name: HashMap<_, _> = rows.into_iter().collect();
            rows = tree.names().iter().map(|name| by_name.remove_entry(name)).collect::<Option<_>>().ok_or(BAD)?;
        }
        let (width, codes) = (rows[0].1.len(), std::array::from_fn::<_, 256, _>(|letter| alphabet.code(letter as u8)));
        let decode = |(name, letters): (String, String)| {
            let row: Vec<u8> = letters.bytes().map(|letter| codes[letter as usize]).collect::<Option<_>>()?;
            (row.len() == width && width > 0).then_some((name, row))
        };
        let (names, rows) = rows.into_iter().map(decode).collect::<Option<_>>().ok_or(BAD)?;
        if !numbering.suits(width) {
            return Err(BAD);
        }
        Self::new(Alignment { alphabet, names, rows, numbering }, tree).ok_or(BAD)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::fasta;
    use crate::summary::statistics::{COUNT, GAPS, UNIQUE_GAPS};

    #[test]
    fn what_is_lit_adds_up_to_the_statistic() {
        let view = AlignmentView::new(fasta::read(include_str!("../www/examples/zipf.fasta")).unwrap(), None).unwrap();
        let statistics = crate::summary::statistics_of(&view.alignment.rows);
        for k in [COLUMNS].into_iter().chain(GAPS..COUNT).filter(|&k| k != MEAN_UNIQUE_GAP_LENGTH) {
            let Highlight { gaps, areas, .. } = view.counted_by(k);
            let lit = match k {
                GAPS..UNIQUE_GAPS => gaps.iter().map(|gap| gap.rows.len()).sum(),
                UNIQUE_GAPS..COLUMNS_BY_GAPS => gaps.iter().map(|gap| &gap.columns).collect::<HashSet<_>>().len(),
                _ => areas.iter().map(|area| area.columns.len()).sum(),
            };
            assert_eq!(lit as f64, statistics[k], "statistic {k}");
        }
    }
}
