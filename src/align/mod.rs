//! A progressive multiple aligner that follows MAFFT's FFT-NS-2, built to realign thousands of simulations.
//!
//! It aligns along a guide tree made from shared words, then again along one made from that first alignment. The
//! scores, gap costs, sequence weights and tie-breaking are MAFFT's, so it makes MAFFT's mistakes. Scores are
//! integers, so every machine gives the same alignment.

mod band;
mod guide;
pub(crate) mod lanes;
mod merge;
pub(crate) mod path;
mod profile;
mod score_distance;
mod scores;
#[cfg(test)]
mod tests;
mod word_distance;

use crate::alignment::Rows;
use crate::alphabet::{Alphabet, GAP};
use guide::Guide;
use lanes::{Kernel, Lanes};
use merge::Merger;
use path::{Path, Placed};
use profile::Profile;
use score_distance::ScoreDistances;
use scores::Scores;
use word_distance::WordDistances;

/// Aligns sequences of residue codes. It keeps its buffers between alignments, so use one for many.
///
/// ```
/// use indelscope::align::Aligner;
/// use indelscope::alphabet::Alphabet;
///
/// let protein = Alphabet::Protein;
/// let codes = |letters: &str| letters.bytes().filter_map(|letter| protein.code(letter)).collect();
/// let sequences = [codes("MKWVTFISLLHPCYRGDE"), codes("MKWVTFHPCYRGDE")];
/// let mut aligner = Aligner::default();
/// let rows = aligner.align(protein, &sequences);
/// let second: Vec<u8> = rows[1].iter().map(|&code| protein.letter(code)).collect();
/// assert_eq!(second, b"MKWVTF----HPCYRGDE");
/// ```
#[derive(Default)]
pub struct Aligner {
    by_words: WordDistances,
    by_scores: ScoreDistances,
    /// Between all pairs of sequences.
    distances: Vec<f32>,
    guide: Guide,
    merger: Merger,
    /// The path of each join.
    paths: Vec<Path>,
    spare_profiles: Vec<Profile>,
    spare_maps: Vec<Vec<u32>>,
    rows: Rows,
}

struct AlignKernel<'a> {
    aligner: &'a mut Aligner,
    alphabet: Alphabet,
    sequences: &'a [Vec<u8>],
}

impl Kernel for AlignKernel<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        self.aligner.align_with::<L>(self.alphabet, self.sequences);
    }
}

impl Aligner {
    /// Aligns sequences that hold no gaps. The rows come back in the same order.
    pub fn align(&mut self, alphabet: Alphabet, sequences: &[Vec<u8>]) -> &Rows {
        lanes::run_widest(AlignKernel { aligner: self, alphabet, sequences });
        &self.rows
    }

    #[inline(always)]
    fn align_with<L: Lanes>(&mut self, alphabet: Alphabet, sequences: &[Vec<u8>]) {
        let scores = Scores::of(alphabet);
        let n = sequences.len();
        if n < 2 {
            self.rows = sequences.to_vec();
            return;
        }
        self.paths.resize_with(n - 1, Path::default);
        for pass in 0..2 {
            let first_joins = if pass == 0 {
                self.by_words.measure(alphabet, sequences, &mut self.distances);
                Vec::new()
            } else {
                self.by_scores.measure(scores, &self.rows, &mut self.distances);
                std::mem::take(&mut self.guide.joins)
            };
            self.guide.build(n, &mut self.distances);
            let known = self.keep_paths(&first_joins);
            if known.contains(&false) {
                self.merge_all::<L>(scores, sequences, &known);
                self.write_rows(sequences);
            }
        }
    }

    /// Where the second guide tree repeats a subtree of the first, its paths are kept. Returns which joins those are.
    fn keep_paths(&mut self, first_joins: &[[usize; 2]]) -> Vec<bool> {
        let n = self.guide.joins.len() + 1;
        let mut joined_at = vec![None; 2 * n];
        for (k, join) in first_joins.iter().enumerate() {
            join.iter().for_each(|&child| joined_at[child] = Some(k));
        }
        // For each node, the same subtree in the first tree.
        let mut twins: Vec<Option<usize>> = (0..n).map(Some).collect();
        let mut kept = Vec::new();
        for (k, join) in self.guide.joins.iter_mut().enumerate() {
            let [a, b] = join.map(|child| joined_at[twins[child]?]);
            let same = a.filter(|_| a == b);
            twins.push(same.map(|first| n + first));
            if let Some(first) = same {
                if twins[join[0]] != Some(first_joins[first][0]) {
                    join.swap(0, 1);
                }
                kept.push((k, std::mem::take(&mut self.paths[first])));
            }
        }
        for (k, path) in kept {
            self.paths[k] = path;
        }
        twins[n..].iter().map(Option::is_some).collect()
    }

    #[inline(always)]
    fn merge_all<L: Lanes>(&mut self, scores: &Scores, sequences: &[Vec<u8>], known: &[bool]) {
        let n = sequences.len();
        let mut groups: Vec<Profile> = Vec::with_capacity(n);
        for (k, join) in self.guide.joins.iter().enumerate() {
            let mut sides = [Profile::default(), Profile::default()];
            for (side, &node) in sides.iter_mut().zip(join) {
                if node < n {
                    *side = self.spare_profiles.pop().unwrap_or_default();
                    side.set_sequence(scores.alphabet.states(), &sequences[node]);
                } else {
                    *side = std::mem::take(&mut groups[node - n]);
                }
            }
            if !known[k] {
                self.merger.align::<L>(scores, sides.each_ref(), &mut self.paths[k]);
            }
            if k < n - 2 {
                let mut merged = self.spare_profiles.pop().unwrap_or_default();
                let share = self.guide.weights[join[0]] / self.guide.weights[n + k];
                merged.set_merged::<L>(sides.each_ref(), share, &self.paths[k]);
                groups.push(merged);
            }
            self.spare_profiles.extend(sides);
        }
    }

    /// Passes down the guide tree, giving each group the final column of each of its own.
    fn write_rows(&mut self, sequences: &[Vec<u8>]) {
        let n = sequences.len();
        let width = self.paths[n - 2].width();
        self.rows.resize_with(n, Vec::new);
        let mut maps = vec![Vec::new(); n - 1];
        maps[n - 2] = self.spare_maps.pop().unwrap_or_default();
        maps[n - 2].clear();
        maps[n - 2].extend(0..width as u32);
        for (k, join) in self.guide.joins.iter().enumerate().rev() {
            let map = std::mem::take(&mut maps[k]);
            for (side, &node) in join.iter().enumerate() {
                let steps = self.paths[k].placed().filter(|placed| placed.step.takes(side));
                let runs = steps.map(|Placed { step, column, from }| (&map[column..column + step.length], from[side]));
                if node < n {
                    let row = &mut self.rows[node];
                    row.clear();
                    row.resize(width, GAP);
                    for (columns, from) in runs {
                        columns.iter().zip(&sequences[node][from..]).for_each(|(&c, &code)| row[c as usize] = code);
                    }
                } else {
                    let own = &mut maps[node - n];
                    *own = self.spare_maps.pop().unwrap_or_default();
                    own.clear();
                    runs.for_each(|(columns, _)| own.extend_from_slice(columns));
                }
            }
            self.spare_maps.push(map);
        }
    }
}
