//! The distances between sequences from which FFT-NS-2 builds its two guide trees.

use super::scores::Scores;
use crate::alignment::gaps_in;
use crate::alphabet::{Alphabet, UNKNOWN};
use std::ops::Range;

const WORD: usize = 6;
/// The work grows with the square of the number of rows, so large alignments are scored on evenly spaced columns:
/// enough for this many residues, within these bounds.
const MOST_RESIDUES: usize = 1 << 16;
const COLUMNS: [usize; 2] = [768, 2_048];
/// Six classes of similar amino acids, in the order of their codes.
const AMINO_CLASS: [u8; 20] = [0, 3, 2, 2, 5, 2, 2, 0, 3, 1, 1, 3, 1, 4, 0, 0, 0, 4, 4, 1];

/// A symmetric matrix, and the buffers for filling it.
#[derive(Default)]
pub(crate) struct Distances {
    pub values: Vec<f32>,
    counts: Vec<u16>,
    /// For each sequence, its distinct words with their counts.
    words: Vec<Vec<(u16, u16)>>,
    gaps: Vec<Vec<Range<usize>>>,
    thinned: Vec<Vec<u8>>,
}

impl Distances {
    /// From the words of six residues that unaligned sequences share.
    pub(crate) fn set_from_words(&mut self, alphabet: Alphabet, sequences: &[Vec<u8>]) {
        let n = sequences.len();
        self.values.resize(n * n, 0.0);
        self.counts.resize(1 << 16, 0);
        let counts: &mut [u16; 1 << 16] = self.counts.first_chunk_mut().expect("just resized");
        self.words.resize_with(n, Vec::new);
        let mut totals = Vec::with_capacity(n);
        for (i, sequence) in sequences.iter().enumerate() {
            let (earlier, rest) = self.words.split_at_mut(i);
            let words = &mut rest[0];
            count_words(alphabet, sequence, counts, words);
            totals.push(words.iter().map(|&(_, count)| u32::from(count)).sum::<u32>());
            for (j, other) in earlier.iter().enumerate() {
                let shared: u32 = other.iter().map(|&(word, count)| u32::from(count.min(counts[word as usize]))).sum();
                let lengths = [sequence.len(), sequences[j].len()];
                let distance = word_distance(alphabet, shared, totals[i].min(totals[j]), lengths);
                self.values[i * n + j] = distance;
                self.values[j * n + i] = distance;
            }
            words.iter().for_each(|&(word, _)| counts[word as usize] = 0);
        }
    }

    /// From each pair's score in an alignment, relative to the lower of their scores against themselves.
    pub(crate) fn set_from_alignment(&mut self, scores: &Scores, rows: &[Vec<u8>]) {
        let n = rows.len();
        let step = rows[0].len().div_ceil((MOST_RESIDUES / n).clamp(COLUMNS[0], COLUMNS[1])).max(1);
        self.gaps.resize_with(n, Vec::new);
        self.thinned.resize_with(n, Vec::new);
        for ((row, gaps), thinned) in rows.iter().zip(&mut self.gaps).zip(&mut self.thinned) {
            gaps.clear();
            gaps.extend(gaps_in(row));
            thinned.clear();
            thinned.extend((0..row.len().div_ceil(step)).map(|k| row[k * step]));
        }
        let pair_score = |i: usize, j: usize| {
            let pairs = self.thinned[i].iter().zip(&self.thinned[j]);
            step as i32 * pairs.map(|(&a, &b)| i32::from(scores.matrix[a as usize & 31][b as usize & 31])).sum::<i32>()
        };
        let own: Vec<i32> = (0..n).map(|i| pair_score(i, i)).collect();
        for i in 0..n {
            for j in 0..i {
                let gaps = uncovered(&self.gaps[i], &self.gaps[j]) + uncovered(&self.gaps[j], &self.gaps[i]);
                let score = pair_score(i, j) + i32::from(scores.gap) * gaps;
                let best = own[i].min(own[j]);
                let distance = if best > 0 { (2.0 - 2.0 * score as f32 / best as f32).clamp(0.0, 10.0) } else { 2.0 };
                self.values[i * n + j] = distance;
                self.values[j * n + i] = distance;
            }
        }
    }
}

/// Adds the sequence's words to `counts`, which must start at zero, and lists them.
fn count_words(alphabet: Alphabet, sequence: &[u8], counts: &mut [u16; 1 << 16], words: &mut Vec<(u16, u16)>) {
    let base = if alphabet == Alphabet::Dna { 4u16 } else { 6 };
    let leading = base.pow(WORD as u32 - 1);
    words.clear();
    words.resize(sequence.len(), (0, 0));
    let mut word = 0;
    let mut recent = 0u64;
    let mut distinct = 0;
    for (seen, &code) in sequence.iter().filter(|&&code| code < UNKNOWN).enumerate() {
        let class = if alphabet == Alphabet::Dna { code } else { AMINO_CLASS[code as usize] };
        word = (word - leading * u16::from((recent >> (8 * (WORD - 1))) as u8)) * base + u16::from(class);
        recent = recent << 8 | u64::from(class);
        if seen + 1 >= WORD {
            let count = &mut counts[word as usize];
            words[distinct].0 = word;
            distinct += usize::from(*count == 0);
            *count = count.saturating_add(1);
        }
    }
    words.truncate(distinct);
    words.iter_mut().for_each(|(word, count)| *count = counts[*word as usize]);
}

/// MAFFT's formula, whose divisor allows for the words that long sequences share by chance.
fn word_distance(alphabet: Alphabet, shared: u32, fewer_words: u32, [a, b]: [usize; 2]) -> f32 {
    if fewer_words == 0 {
        return 2.0;
    }
    let shorter = a.min(b) as f32;
    let longer = a.max(b) as f32;
    let chance = if alphabet == Alphabet::Dna { 2_500.0 } else { 10_000.0 };
    2.0 * (1.0 - shared as f32 / fewer_words as f32) / (0.1 * shorter / longer + chance / (longer + chance) + 0.01)
}

/// The gaps of one row that do not lie wholly within a gap of the other: its gaps in their pairwise alignment.
fn uncovered(gaps: &[Range<usize>], others: &[Range<usize>]) -> i32 {
    let mut i = 0;
    let mut j = 0;
    let mut covered = 0;
    while let (Some(gap), Some(other)) = (gaps.get(i), others.get(j)) {
        let ends_first = gap.end <= other.end;
        covered += i32::from(ends_first & (other.start <= gap.start));
        i += usize::from(ends_first);
        j += usize::from(!ends_first);
    }
    gaps.len() as i32 - covered
}
