//! The distances for FFT-NS-2's first guide tree, from the words of six residues that unaligned sequences share.

use super::lanes::LANES;
use crate::alphabet::{Alphabet, UNKNOWN};

const WORD: usize = 6;
/// Six classes of similar amino acids, in the order of their codes.
const AMINO_CLASS: [u8; 20] = [0, 3, 2, 2, 5, 2, 2, 0, 3, 1, 1, 3, 1, 4, 0, 0, 0, 4, 4, 1];

#[derive(Clone, Copy, Default)]
struct Counted {
    word: u16,
    count: u16,
}

/// Buffers that are kept between alignments.
#[derive(Default)]
pub(super) struct WordDistances {
    /// For each word, its counts in a group of sequences side by side, so that one look-up serves them all. It is
    /// all zero between groups.
    counts: Vec<[u16; LANES]>,
    /// For each sequence, its distinct words.
    words: Vec<Vec<Counted>>,
}

impl WordDistances {
    /// Fills the symmetric matrix.
    #[inline(always)]
    pub(super) fn measure(&mut self, alphabet: Alphabet, sequences: &[Vec<u8>], distances: &mut Vec<f32>) {
        let n = sequences.len();
        distances.resize(n * n, 0.0);
        self.counts.resize(usize::from(classes(alphabet)).pow(WORD as u32), [0; LANES]);
        self.words.resize_with(n, Vec::new);
        let mut totals = Vec::with_capacity(n);
        for first in (0..n).step_by(LANES) {
            let group = first..n.min(first + LANES);
            for i in group.clone() {
                count_words(alphabet, &sequences[i], &mut self.counts, i - first, &mut self.words[i]);
                totals.push(self.words[i].iter().map(|counted| u32::from(counted.count)).sum::<u32>());
            }
            for j in 0..group.end - 1 {
                let shared = shared_with_group(&self.words[j], &self.counts);
                for i in group.start.max(j + 1)..group.end {
                    let lengths = [sequences[i].len(), sequences[j].len()];
                    let distance = word_distance(alphabet, shared[i - first], totals[i].min(totals[j]), lengths);
                    distances[i * n + j] = distance;
                    distances[j * n + i] = distance;
                }
            }
            self.words[group].iter().flatten().for_each(|counted| self.counts[counted.word as usize] = [0; LANES]);
        }
    }
}

fn classes(alphabet: Alphabet) -> u16 {
    if alphabet == Alphabet::Dna { 4 } else { 6 }
}

#[inline(always)]
fn shared_with_group(words: &[Counted], counts: &[[u16; LANES]]) -> [u32; LANES] {
    let mut shared = [0; LANES];
    for &Counted { word, count } in words {
        for (sum, other) in shared.iter_mut().zip(counts[word as usize]) {
            *sum += u32::from(count.min(other));
        }
    }
    shared
}

/// Adds the sequence's words to one lane of `counts`, which must start at zero, and lists them.
fn count_words(
    alphabet: Alphabet,
    sequence: &[u8],
    counts: &mut [[u16; LANES]],
    lane: usize,
    words: &mut Vec<Counted>,
) {
    let base = classes(alphabet);
    let leading = base.pow(WORD as u32 - 1);
    words.clear();
    words.resize(sequence.len(), Counted::default());
    let mut word = 0;
    let mut recent = 0u64;
    let mut distinct = 0;
    for (seen, &code) in sequence.iter().filter(|&&code| code < UNKNOWN).enumerate() {
        let class = if alphabet == Alphabet::Dna { code } else { AMINO_CLASS[code as usize] };
        word = (word - leading * u16::from((recent >> (8 * (WORD - 1))) as u8)) * base + u16::from(class);
        recent = recent << 8 | u64::from(class);
        if seen + 1 >= WORD {
            let count = &mut counts[word as usize][lane];
            words[distinct].word = word;
            distinct += usize::from(*count == 0);
            *count = count.saturating_add(1);
        }
    }
    words.truncate(distinct);
    words.iter_mut().for_each(|counted| counted.count = counts[counted.word as usize][lane]);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::align::tests::related;
    use std::collections::HashMap;

    #[test]
    fn groups_share_as_many_words_as_single_pairs_do() {
        let sequences = related(Alphabet::Dna, 2 * LANES + 3, 300, 0.05, 1);
        let mut distances = Vec::new();
        WordDistances::default().measure(Alphabet::Dna, &sequences, &mut distances);
        for (i, a) in sequences.iter().enumerate() {
            for (j, b) in sequences.iter().enumerate().filter(|&(j, _)| j != i) {
                let mut left = HashMap::<&[u8], i32>::new();
                a.windows(WORD).for_each(|word| *left.entry(word).or_default() += 1);
                let shared = b.windows(WORD).filter(|word| {
                    *left.entry(word).or_default() -= 1;
                    left[word] >= 0
                });
                let fewer = (a.len().min(b.len()) + 1 - WORD) as u32;
                let plain = word_distance(Alphabet::Dna, shared.count() as u32, fewer, [a.len(), b.len()]);
                assert_eq!(distances[i * sequences.len() + j], plain);
            }
        }
    }
}
