use super::lanes::{Portable, times};
use super::path::Move;
use super::*;
use crate::alignment::ungapped;
use crate::alphabet::UNKNOWN;
use crate::model::{Family, Parameters, Substitution};
use crate::random::{Purpose, stream};
use crate::simulate::{Residues, Simulator};
use crate::tree::Tree;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub(super) fn related(alphabet: Alphabet, taxa: usize, root_length: u32, branch: f64, seed: u64) -> Rows {
    let mut rng = stream(seed, Purpose::Simulate, 0);
    let tree = Tree::random(taxa, branch, &mut rng);
    let parameters = Parameters::simple(Family::Zipf, 1.5, root_length, 0.03);
    let mut simulator = Simulator::new(&tree);
    simulator.draw(&mut rng, |_| parameters).unwrap();
    ungapped(&simulator.true_alignment(&Residues::new(&Substitution::typical(alphabet), &tree), &mut rng))
}

/// The best score of two sequences with free end gaps, over the whole matrix and in 32 bits.
fn plain_best_score(scores: &Scores, a: &[u8], b: &[u8]) -> i32 {
    let gap = 2 * i32::from(times(scores.gap / 2, lanes::ONE));
    let mut above = vec![0; b.len()];
    let mut best_above = vec![i32::MIN / 2; b.len()];
    let mut best = i32::MIN;
    for (i, &x) in a.iter().enumerate() {
        let mut row = Vec::new();
        let mut best_left = i32::MIN / 2;
        for (j, &y) in b.iter().enumerate() {
            let mut before = 0;
            if i > 0 && j > 0 {
                before = above[j - 1].max(best_left + gap).max(best_above[j - 1] + gap);
                best_left = best_left.max(above[j - 1]);
                best_above[j - 1] = best_above[j - 1].max(above[j - 1]);
            }
            row.push(before + i32::from(scores.matrix[x as usize][y as usize]));
        }
        best = best.max(row[b.len() - 1]);
        above = row;
    }
    above.into_iter().fold(best, i32::max)
}

fn aligned_score(alphabet: Alphabet, pair: &[Vec<u8>]) -> i32 {
    let scores = Scores::of(alphabet);
    let mut aligner = Aligner::default();
    let rows = aligner.align(alphabet, pair).clone();
    let steps = &aligner.paths[0].steps;
    let inner_gaps = (1..steps.len().saturating_sub(1)).filter(|&k| steps[k].kind != Move::Both).count() as i32;
    let matches: i32 =
        rows[0].iter().zip(&rows[1]).map(|(&a, &b)| i32::from(scores.matrix[a as usize][b as usize])).sum();
    matches + inner_gaps * 2 * i32::from(times(scores.gap / 2, lanes::ONE))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// Sequences shorter than an anchor's window are searched whole.
    #[test]
    fn short_pairs_get_the_best_score(a in prop::collection::vec(0..4u8, 1..32), b in prop::collection::vec(0..4u8, 1..200)) {
        prop_assert_eq!(aligned_score(Alphabet::Dna, &[a.clone(), b.clone()]), plain_best_score(Scores::of(Alphabet::Dna), &a, &b));
    }

    #[test]
    fn any_sequences_come_back_whole(sequences in prop::collection::vec(prop::collection::vec(prop_oneof![0..3u8, Just(UNKNOWN)], 0..120), 1..9)) {
        let rows = Aligner::default().align(Alphabet::Protein, &sequences).clone();
        prop_assert!(rows.iter().all(|row| row.len() == rows[0].len()));
        prop_assert_eq!(ungapped(&rows), sequences);
    }
}

/// At 3,000 residues scores pass 16 bits many times over, and the band skips most of the matrix.
#[test]
fn long_pairs_lose_next_to_nothing_to_the_band() {
    for (seed, alphabet) in (0..6).zip([Alphabet::Dna, Alphabet::Protein].into_iter().cycle()) {
        let pair = related(alphabet, 2, 3_000, 0.2, seed);
        let best = plain_best_score(Scores::of(alphabet), &pair[0], &pair[1]);
        assert!((best - best / 500..=best).contains(&aligned_score(alphabet, &pair)), "seed {seed}");
    }
}

#[test]
fn portable_lanes_give_the_same_alignment_as_this_processors_best() {
    for (seed, alphabet) in (0..20).zip([Alphabet::Dna, Alphabet::Protein].into_iter().cycle()) {
        let sequences = related(alphabet, 9, 500, 0.15, seed);
        let mut portable = Aligner::default();
        portable.align_with::<Portable>(alphabet, &sequences);
        assert_eq!(Aligner::default().align(alphabet, &sequences), &portable.rows);
    }
}

#[test]
fn long_unrelated_sequences_are_aligned_within_a_narrow_band() {
    let sequences =
        [related(Alphabet::Dna, 2, 2_500, 0.1, 1).remove(0), related(Alphabet::Dna, 2, 9_000, 0.1, 2).remove(0)];
    assert_eq!(ungapped(Aligner::default().align(Alphabet::Dna, &sequences)), sequences);
}
