//! Where an alignment's gaps are, without its residues.

use crate::alphabet::GAP;

/// Runs of columns, each with a bit mask of the rows that hold a residue there. No run is empty in all rows.
#[derive(Clone, Debug, Default)]
pub(crate) struct GapPattern {
    pub(super) taxa: usize,
    /// The 64-bit words of one mask.
    pub(super) words: usize,
    pub(super) lengths: Vec<u32>,
    pub(super) masks: Vec<u64>,
    /// The ungapped lengths of the shortest and longest row.
    pub(super) extremes: [u32; 2],
}

#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    pub length: u32,
    mask: &'a [u64],
}

impl Run<'_> {
    pub(crate) fn holds(&self, row: usize) -> bool {
        self.mask[row / 64] >> (row % 64) & 1 == 1
    }

    pub(crate) fn holders(&self) -> u32 {
        self.mask.iter().map(|word| word.count_ones()).sum()
    }

    /// Sets `counts[i]` to the number of the first `i` rows that hold the run.
    pub(crate) fn count_holders(&self, taxa: usize, counts: &mut Vec<u32>) {
        counts.resize(taxa + 1, 0);
        let mut sum = 0;
        for (row, count) in counts[1..].iter_mut().enumerate() {
            sum += u32::from(self.holds(row));
            *count = sum;
        }
    }
}

impl GapPattern {
    pub(crate) fn of(rows: &[Vec<u8>]) -> Self {
        let mut pattern = Self::default();
        let residues = |row: &Vec<u8>| row.iter().map(|&code| u32::from(code != GAP)).sum();
        pattern.reset(rows.len(), rows.iter().map(residues));
        let words = pattern.words;
        let columns = rows.first().map_or(0, Vec::len);
        let mut planes = vec![0u64; words * columns];
        for (r, row) in rows.iter().enumerate() {
            let plane = &mut planes[r / 64 * columns..];
            plane.iter_mut().zip(row).for_each(|(word, &code)| *word |= u64::from(code != GAP) << (r % 64));
        }
        for column in 0..columns {
            let mask = || (0..words).map(|word| planes[word * columns + column]);
            let previous = &pattern.masks[pattern.masks.len().saturating_sub(words)..];
            match pattern.lengths.last_mut() {
                Some(length) if mask().eq(previous.iter().copied()) => *length += 1,
                _ if mask().all(|word| word == 0) => {}
                _ => {
                    pattern.lengths.push(1);
                    pattern.masks.extend(mask());
                }
            }
        }
        pattern
    }

    #[inline]
    pub(crate) fn reset(&mut self, taxa: usize, row_lengths: impl Iterator<Item = u32>) {
        self.taxa = taxa;
        self.words = taxa.div_ceil(64).max(1);
        self.lengths.clear();
        self.masks.clear();
        self.extremes = row_lengths.fold([u32::MAX, 0], |[low, high], length| [low.min(length), high.max(length)]);
    }

    /// Appends a run, unless no row holds it. Returns whether it did.
    #[inline(always)]
    pub(crate) fn push(&mut self, length: u32, mask: &[u64]) -> bool {
        let is_held = mask.iter().any(|&word| word != 0);
        if is_held {
            self.lengths.push(length);
            self.masks.extend_from_slice(mask);
        }
        is_held
    }

    pub fn columns(&self) -> u32 {
        self.lengths.iter().sum()
    }

    pub(crate) fn runs(&self) -> impl Iterator<Item = Run<'_>> {
        self.lengths.iter().zip(self.masks.chunks_exact(self.words)).map(|(&length, mask)| Run { length, mask })
    }
}
