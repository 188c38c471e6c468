//! Finds the unique gaps of a gap pattern and counts the 27 statistics, in one pass over its runs.

use super::GapPattern;
use super::statistics::*;
use crate::numeric::ratio;
use crate::processor::with_avx2;
use std::ops::Range;

/// A distinct (start, end) pair among the rows' maximal runs of gaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct UniqueGap {
    pub start: u32,
    pub length: u32,
    /// The number of rows that have exactly this gap.
    pub shared_by: u32,
}

/// The gaps that are open at the current column, grouped by where they started.
#[derive(Default)]
pub(crate) struct Scanner {
    starts: Vec<u32>,
    /// For each group, the mask of its rows.
    members: Vec<u64>,
    /// For each group, the words of that mask which are in use. Most gaps belong to a small clade, so this keeps the
    /// work for a group from growing with the number of taxa.
    spans: Vec<Range<usize>>,
    /// The rows that hold the previous run, then a mask of all rows.
    previous: Vec<u64>,
}

impl Scanner {
    /// `visit` sees each unique gap.
    #[inline]
    pub(crate) fn statistics(&mut self, pattern: &GapPattern, visit: impl FnMut(UniqueGap)) -> Statistics {
        // With a constant word count the loops over words disappear.
        with_avx2(
            #[inline(always)]
            || if pattern.words == 1 { self.scan(pattern, 1, visit) } else { self.scan(pattern, pattern.words, visit) },
        )
    }

    #[inline(always)]
    fn scan(&mut self, pattern: &GapPattern, words: usize, mut visit: impl FnMut(UniqueGap)) -> Statistics {
        let taxa = pattern.taxa as u32;
        // Each open group has a row of its own, and one more slot is written before it is known to be needed.
        self.starts.resize(pattern.taxa + 1, 0);
        self.members.resize((pattern.taxa + 1) * words, 0);
        self.spans.resize(pattern.taxa + 1, 0..0);
        self.previous.clear();
        let all_rows = (0..words as u32).map(|word| 1u64.unbounded_shl(taxa - 64 * word).wrapping_sub(1));
        self.previous.extend(all_rows.clone().chain(all_rows));
        let (previous, all_rows) = self.previous.split_at_mut(words);
        let starts = &mut self.starts[..];
        let members = &mut self.members[..];
        let spans = &mut self.spans[..];

        let mut tally = Tally::default();
        let mut column = 0;
        let mut open = 0;
        // A last run of no columns, held by all rows, ends the gaps that reach the right edge.
        for run in 0..=pattern.lengths.len() {
            let length = pattern.lengths.get(run).copied().unwrap_or(0);
            let held = pattern.masks.get(run * words..(run + 1) * words).unwrap_or(&all_rows[..words]);
            let mut kept = 0;
            for group in 0..open {
                let start = starts[group];
                let mut shared_by = 0;
                let mut left = 0;
                let span = if words == 1 { 0..1 } else { spans[group].clone() };
                for word in span.clone() {
                    let rows = members[group * words + word];
                    shared_by += (rows & held[word]).count_ones();
                    members[kept * words + word] = rows & !held[word];
                    left |= rows & !held[word];
                }
                if shared_by > 0 {
                    let gap = UniqueGap { start, length: column - start, shared_by };
                    tally.add(gap, taxa);
                    visit(gap);
                }
                starts[kept] = start;
                if words > 1 {
                    spans[kept] = span;
                }
                kept += usize::from(left != 0);
            }
            let mut opening = 0;
            let mut holders = 0;
            for word in 0..words {
                members[kept * words + word] = previous[word] & !held[word];
                opening |= previous[word] & !held[word];
                holders += held[word].count_ones();
                previous[word] = held[word];
            }
            starts[kept] = column;
            if words > 1 && opening != 0 {
                let unused = |words: &mut dyn Iterator<Item = &u64>| words.take_while(|&&rows| rows == 0).count();
                let mask = &members[kept * words..][..words];
                spans[kept] = unused(&mut mask.iter())..words - unused(&mut mask.iter().rev());
            }
            open = kept + usize::from(opening != 0);
            // A column counts under the first class that fits; the fifth class is for those that fit none.
            let class = if taxa - holders < 3 { taxa - holders } else { 3 + u32::from(holders > 1) };
            tally.columns_by_gaps[class as usize] += length;
            column += length;
        }
        tally.statistics(column, pattern.extremes)
    }
}

#[derive(Default)]
struct Tally {
    gap_columns: u64,
    unique_gap_columns: u64,
    unique_gaps: u32,
    /// For lengths 1, 2, 3 and 4 or more: gaps, then unique gaps shared by 1, 2 and n - 1 rows.
    by_length: [[u32; 4]; 4],
    columns_by_gaps: [u32; 5],
}

impl Tally {
    #[inline(always)]
    fn add(&mut self, UniqueGap { length, shared_by, .. }: UniqueGap, taxa: u32) {
        self.gap_columns += u64::from(length) * u64::from(shared_by);
        self.unique_gap_columns += u64::from(length);
        self.unique_gaps += 1;
        let counts = &mut self.by_length[(length - 1).min(3) as usize];
        counts[0] += shared_by;
        counts[1] += u32::from(shared_by == 1);
        counts[2] += u32::from(shared_by == 2);
        counts[3] += u32::from(shared_by == taxa - 1);
    }

    #[inline(always)]
    fn statistics(&self, columns: u32, [shortest, longest]: [u32; 2]) -> Statistics {
        let mut values = Statistics::default();
        values[COLUMNS] = columns.into();
        values[LONGEST] = longest.into();
        values[SHORTEST] = shortest.into();
        values[GAPS] = self.by_length.iter().map(|counts| counts[0]).sum::<u32>().into();
        values[UNIQUE_GAPS] = self.unique_gaps.into();
        values[MEAN_GAP_LENGTH] = ratio(self.gap_columns as f64, values[GAPS]);
        values[MEAN_UNIQUE_GAP_LENGTH] = ratio(self.unique_gap_columns as f64, values[UNIQUE_GAPS]);
        for (class, counts) in self.by_length.iter().enumerate() {
            values[GAPS_BY_LENGTH + class] = counts[0].into();
            values[COLUMNS_BY_GAPS + class] = self.columns_by_gaps[class].into();
            for sharing in 0..3 {
                values[UNIQUE_GAPS_BY_SHARING + 3 * class + sharing] = counts[1 + sharing].into();
            }
        }
        values
    }
}
