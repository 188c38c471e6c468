//! Chooses the cells worth scoring. Like MAFFT, it finds stretches that plainly match and searches freely only
//! between them; it finds them from shared words where MAFFT uses a Fourier transform.

use super::lanes::LANES;
use super::profile::Profile;
use crate::alphabet::Alphabet;
use std::ops::Range;
use wide::u8x32;

/// An anchor is the middle of this many consensus residues that match without a gap.
const WINDOW: usize = 32;
/// The band reaches this far beyond the anchors, in rows and in columns.
const MARGIN: usize = 10;
/// Where nothing matches for thousands of columns, the search stays this near the straight line.
const MOST_DRIFT: usize = 512;
/// A word that is repeated is tried at this many of its places.
const REPEATS: usize = 6;
/// The chain may skip this many anchors at a time.
const LOOK_BACK: usize = 24;
/// What a chain pays for any change of diagonal, on top of the change's size.
const SHIFT_COST: i32 = 8;
/// A prime near 2³² over the golden ratio, for Fibonacci hashing.
const HASH_FACTOR: u32 = 0x9e37_79b1;

/// How anchors are looked for.
struct Seeding {
    bits_per_residue: u32,
    word_length: u32,
    /// Among the [`WINDOW`] residues around a shared word.
    least_matches: i32,
}

struct Anchor {
    at: [usize; 2],
    /// Of the best chain that ends here.
    score: i32,
    previous: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Band {
    /// For each row, the blocks of columns to score. Neither end ever moves left.
    pub rows: Vec<Range<u32>>,
    /// For each word, 1 + its last place in the second profile; and for each place, the same for the one before.
    last: Vec<u32>,
    earlier: Vec<u32>,
    anchors: Vec<Anchor>,
    corners: Vec<[usize; 2]>,
}

impl Band {
    #[inline(always)]
    pub(crate) fn choose(&mut self, alphabet: Alphabet, sides: [&Profile; 2]) {
        self.find_anchors(alphabet, [&sides[0].consensus, &sides[1].consensus]);
        let [height, width] = sides.map(|side| side.width);
        self.corners.clear();
        self.corners.push([height, width]);
        let mut link = self.anchors.last().and_then(|end| end.previous);
        while let Some(anchor) = link.map(|index| &self.anchors[index]) {
            self.corners.push([0, 1].map(|side| sides[side].consensus_columns[anchor.at[side]] as usize));
            link = anchor.previous;
        }
        self.corners.push([0, 0]);
        self.corners.reverse();

        self.rows.clear();
        self.rows.resize(height, 0..0);
        let blocks = width.div_ceil(LANES);
        for pair in self.corners.windows(2) {
            let [top, left] = pair[0];
            let [bottom, right] = pair[1];
            let vast = (bottom - top).min(right - left) > 2 * MOST_DRIFT;
            let line = |row: usize| {
                let along = (row.clamp(top, bottom) - top) as u64 * (right - left) as u64;
                left + (along / (bottom - top) as u64) as usize
            };
            for row in top.saturating_sub(MARGIN)..(bottom + MARGIN).min(height) {
                let (from, to) = if vast {
                    (line(row).saturating_sub(MOST_DRIFT).max(left), (line(row + 1) + MOST_DRIFT).min(right))
                } else {
                    (left, right)
                };
                let range = &mut self.rows[row];
                if range.end == 0 {
                    range.start = (from.saturating_sub(MARGIN) / LANES) as u32;
                }
                range.end = range.end.max((to + MARGIN).div_ceil(LANES).min(blocks) as u32);
            }
        }
    }

    /// Leaves the anchors in order of row, followed by the far corner, each linked to the best chain before it.
    #[inline(always)]
    fn find_anchors(&mut self, alphabet: Alphabet, [first, second]: [&[u8]; 2]) {
        // Words are long enough that most places have no chance hit. Unrelated windows pass the threshold in
        // about one such hit in 3,000.
        let size = second.len().max(512).ilog2();
        let Seeding { bits_per_residue: bits, word_length: word, least_matches: threshold } = match alphabet {
            Alphabet::Dna => Seeding { bits_per_residue: 2, word_length: (size + 3) / 2, least_matches: 22 },
            Alphabet::Protein => Seeding { bits_per_residue: 5, word_length: (size + 4) / 4, least_matches: 12 },
        };
        let table_bits = size + 3;
        let key =
            |packed: u32| ((packed << (32 - bits * word)).wrapping_mul(HASH_FACTOR) >> (32 - table_bits)) as usize;
        // Each word is filed under the middle of the window that it lies at the centre of.
        let words = |sequence| words(sequence, bits, word as usize).map(|(place, packed)| (place, key(packed)));
        self.last.clear();
        self.last.resize(1 << table_bits, 0);
        self.earlier.resize(second.len(), 0);
        for (place, key) in words(second) {
            self.earlier[place] = std::mem::replace(&mut self.last[key], place as u32 + 1);
        }
        self.anchors.clear();
        let mut resume = 0;
        for (row, key) in words(first) {
            let mut link = self.last[key];
            if row < resume {
                continue;
            }
            for _ in 0..REPEATS {
                let Some(column) = (link as usize).checked_sub(1) else { break };
                let matches = window(first, row).simd_eq(window(second, column)).to_bitmask().count_ones() as i32;
                if matches >= threshold {
                    self.chain([row, column], matches - threshold + 4);
                    resume = row + WINDOW / 2;
                }
                link = self.earlier[column];
            }
        }
        self.chain([first.len(), second.len()], 0);
    }

    /// A change of diagonal costs in proportion to its size. Every chain pays for the true gaps alike, so only
    /// detours lose, and to skip an anchor is always safe: it widens the band.
    #[inline(always)]
    fn chain(&mut self, at: [usize; 2], gain: i32) {
        let shift = |from: [usize; 2]| {
            let change = (at[0] - from[0]).abs_diff(at[1] - from[1]) as i32;
            change + if change > 0 { SHIFT_COST } else { 0 }
        };
        let mut score = -shift([0, 0]);
        let mut previous = None;
        for (index, anchor) in self.anchors.iter().enumerate().rev().take(LOOK_BACK) {
            if anchor.at[0] < at[0] && anchor.at[1] < at[1] && anchor.score - shift(anchor.at) > score {
                score = anchor.score - shift(anchor.at);
                previous = Some(index);
            }
        }
        self.anchors.push(Anchor { at, score: score + 4 * gain, previous });
    }
}

#[inline(always)]
fn window(sequence: &[u8], middle: usize) -> u8x32 {
    u8x32::from_array(*sequence[middle - WINDOW / 2..].first_chunk().expect("words come with a whole window"))
}

/// The middle of each whole window, with the word at its centre in the low bits.
#[inline(always)]
fn words(sequence: &[u8], bits: u32, word: usize) -> impl Iterator<Item = (usize, u32)> {
    let inner = &sequence[..sequence.len().saturating_sub(WINDOW / 2 - word / 2)];
    let packed = inner.iter().scan(0u32, move |packed, &code| {
        *packed = *packed << bits ^ u32::from(code);
        Some(*packed)
    });
    (WINDOW / 2..).zip(packed.skip(WINDOW / 2 + word / 2))
}
