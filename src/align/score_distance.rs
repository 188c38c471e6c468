//! The distances for FFT-NS-2's second guide tree: each pair's score in the first alignment, relative to the lower of
//! their scores against themselves.
//!
//! There are as many pairs as the square of the rows. But a column holds few different residues, and many rows share
//! a gap. So what each of those adds to every row is worked out once, and a row's scores are sums of such lines.

use super::lanes::LANES;
use super::scores::Scores;
use crate::alignment::gaps_in;
use crate::alphabet::GAP;
use std::ops::Range;

/// Large alignments are scored on evenly spaced columns: enough for this many residues, within these bounds.
const MOST_RESIDUES: usize = 1 << 16;
const COLUMNS: [usize; 2] = [768, 2_048];
/// No score reaches 500, so the sum over this many columns fits 16 bits.
const TILE: usize = 64;

/// Buffers that are kept between alignments.
#[derive(Default)]
pub(super) struct ScoreDistances {
    /// For each residue in each column of a tile, its scores against all rows.
    lines: Vec<i16>,
    /// For each row and each column of that tile, where its residue's line starts.
    starts: Vec<[u32; TILE]>,
    /// For each row, its score against those up to itself.
    matches: Vec<i32>,
    /// For each row, how many of its gaps lie wholly within a gap of each other row.
    covered: Vec<i32>,
}

impl ScoreDistances {
    /// Fills the symmetric matrix.
    #[inline(always)]
    pub(super) fn measure(&mut self, scores: &Scores, rows: &[Vec<u8>], distances: &mut [f32]) {
        let n = rows.len();
        let step = rows[0].len().div_ceil((MOST_RESIDUES / n).clamp(COLUMNS[0], COLUMNS[1])).max(1);
        let columns: Vec<usize> = (0..rows[0].len()).step_by(step).collect();
        self.matches.clear();
        self.matches.resize(n * n, 0);
        for tile in columns.chunks(TILE) {
            self.add_matches(scores, rows, tile);
        }
        self.count_covered(rows);
        let matches = |i: usize, j: usize| step as i32 * self.matches[i * n + j];
        // A row's gaps in its alignment with another. It covers all of its own.
        let uncovered = |i: usize, j: usize| self.covered[i * n + i] - self.covered[i * n + j];
        for i in 0..n {
            for j in 0..i {
                let score = matches(i, j) + i32::from(scores.gap) * (uncovered(i, j) + uncovered(j, i));
                let best = matches(i, i).min(matches(j, j));
                let distance = if best > 0 { (2.0 - 2.0 * score as f32 / best as f32).clamp(0.0, 10.0) } else { 2.0 };
                distances[i * n + j] = distance;
                distances[j * n + i] = distance;
            }
        }
    }

    #[inline(always)]
    fn add_matches(&mut self, scores: &Scores, rows: &[Vec<u8>], tile: &[usize]) {
        let n = rows.len();
        let padded = n.next_multiple_of(LANES);
        self.starts.resize(n, [0; TILE]);
        self.lines.clear();
        let mut codes = vec![GAP; padded];
        for (k, &column) in tile.iter().enumerate() {
            codes.iter_mut().zip(rows).for_each(|(code, row)| *code = row[column]);
            let mut known = [None; 32];
            for (starts, &code) in self.starts.iter_mut().zip(&codes) {
                starts[k] = *known[code as usize & 31].get_or_insert_with(|| {
                    let against = &scores.matrix[code as usize & 31];
                    self.lines.extend(codes.iter().map(|&other| against[other as usize & 31]));
                    (self.lines.len() - padded) as u32
                });
            }
        }
        for (i, starts) in self.starts.iter().enumerate() {
            for first in (0..=i).step_by(LANES) {
                let mut sums = [0i16; LANES];
                for &start in &starts[..tile.len()] {
                    let line: &[i16; LANES] =
                        self.lines[start as usize + first..].first_chunk().expect("lines are padded");
                    sums = std::array::from_fn(|lane| sums[lane] + line[lane]);
                }
                let totals = &mut self.matches[i * n + first..=i * n + i];
                totals.iter_mut().zip(sums).for_each(|(total, sum)| *total += i32::from(sum));
            }
        }
    }

    #[inline(always)]
    fn count_covered(&mut self, rows: &[Vec<u8>]) {
        let n = rows.len();
        let mut gaps: Vec<(Range<usize>, usize)> = Vec::new();
        rows.iter().enumerate().for_each(|(r, row)| gaps.extend(gaps_in(row).map(|gap| (gap, r))));
        // Of gaps that start together the longest come first, since they cover the others.
        gaps.sort_unstable_by_key(|(gap, _)| (gap.start, std::cmp::Reverse(gap.end)));
        self.covered.clear();
        self.covered.resize(n * n, 0);
        // For each row, the end of the last of its gaps to have started.
        let mut reached = vec![0u32; n];
        for alike in gaps.chunk_by(|a, b| a.0 == b.0) {
            let end = alike[0].0.end as u32;
            alike.iter().for_each(|&(_, r)| reached[r] = end);
            for &(_, r) in alike {
                let covered = &mut self.covered[r * n..][..n];
                covered.iter_mut().zip(&reached).for_each(|(count, &reached)| *count += i32::from(reached >= end));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::align::Aligner;
    use crate::align::tests::related;
    use crate::alphabet::Alphabet;

    #[test]
    fn sums_of_lines_are_the_scores_of_single_pairs() {
        let scores = Scores::of(Alphabet::Protein);
        let rows = Aligner::default()
            .align(Alphabet::Protein, &related(Alphabet::Protein, 2 * LANES + 3, 200, 0.1, 1))
            .clone();
        let matches = |a: &[u8], b: &[u8]| -> i32 {
            a.iter().zip(b).map(|(&a, &b)| i32::from(scores.matrix[a as usize][b as usize])).sum()
        };
        let uncovered =
            |a: &[u8], b: &[u8]| gaps_in(a).filter(|gap| b[gap.clone()].iter().any(|&code| code != GAP)).count();
        let mut distances = vec![0.0; rows.len() * rows.len()];
        ScoreDistances::default().measure(scores, &rows, &mut distances);
        for (i, a) in rows.iter().enumerate() {
            for (j, b) in rows.iter().enumerate() {
                let score = matches(a, b) + i32::from(scores.gap) * (uncovered(a, b) + uncovered(b, a)) as i32;
                let plain = 2.0 - 2.0 * score as f32 / matches(a, a).min(matches(b, b)) as f32;
                assert_eq!(distances[i * rows.len() + j], plain.clamp(0.0, 10.0));
            }
        }
    }
}
