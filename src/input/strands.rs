//! Puts bare DNA sequences on one strand, since databases give each on whichever it was read from.

use crate::alphabet::UNKNOWN;
use std::collections::{HashMap, HashSet};

const WORD: usize = 12;

/// In the order ACGT, a base's complement is as far from the other end.
fn reverse_complement(sequence: &[u8]) -> Vec<u8> {
    sequence.iter().rev().map(|&code| if code < UNKNOWN { 3 - code } else { code }).collect()
}

fn words(sequence: &[u8]) -> HashSet<u32> {
    let known = sequence.windows(WORD).filter(|word| word.iter().all(|&code| code < UNKNOWN));
    known.map(|word| word.iter().fold(0, |number, &code| 4 * number + u32::from(code))).collect()
}

/// Reverses those that share far more words with the rest on their other strand, and returns their indices.
pub(super) fn orient(sequences: &mut [Vec<u8>]) -> Vec<usize> {
    let mut holders = HashMap::<u32, usize>::new();
    sequences.iter().flat_map(|sequence| words(sequence)).for_each(|word| *holders.entry(word).or_default() += 1);
    let mut turned = Vec::new();
    for (row, sequence) in sequences.iter_mut().enumerate() {
        let reversed = reverse_complement(sequence);
        let mut strands = [words(sequence), words(&reversed)];
        strands[0].iter().for_each(|word| *holders.entry(*word).or_default() -= 1);
        let [own, other] =
            strands.each_ref().map(|words| words.iter().filter_map(|word| holders.get(word)).sum::<usize>());
        if other > 2 * own + WORD {
            *sequence = reversed;
            strands.swap(0, 1);
            turned.push(row);
        }
        strands[0].iter().for_each(|word| *holders.entry(*word).or_default() += 1);
    }
    turned
}
