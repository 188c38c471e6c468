//! Worked examples, and the fast code against enumeration.

use super::candidates::Candidate;
use super::columns::{Column, Track, weigh};
use super::extend::{Extender, Step};
use super::index::Index;
use super::reference::Reference;
use super::scores::{Base, GAP_EXTEND, GAP_OPEN, chance_score};
use super::{Fragments, mates, pieces};
use crate::align::lanes::Portable;
use crate::formats::File;
use crate::limits;
use proptest::prelude::*;

fn base(letter: u8, quality: u8) -> Base {
    Base::read([(&letter, &quality)].into_iter())[0]
}

fn track(first: usize, weights: &[(f64, f64)]) -> Track {
    let columns = weights.iter().map(|&(weight, gap)| Column { weight, gap, ..Column::default() }).collect();
    Track { candidate: Candidate::default(), contig: 0, origin: 0, first, columns }
}

#[test]
fn scores_match_known_values() {
    assert_eq!(
        [2, 10, 20, 30]
            .map(|quality| base(b'A', b'!' + quality).scores)
            .map(|scores| [scores.matched, scores.mismatched]),
        [[2, -1], [6, -8], [6, -15], [6, -18]]
    );
    assert_eq!((chance_score(2_323_275, 1_000.0).ceil(), chance_score(2_323_275, 250.0).floor()), (94.0, 87.0));
}

#[test]
fn column_probabilities_match_the_worked_example() {
    let plain = [(4.0, 1.0); 3];
    let mut tracks = [track(0, &plain), track(2, &plain), track(2, &[(4.0, 1.0), (4.0, 1.0), (4.0, 0.5)])];
    weigh(&mut tracks, 5, 1.0 / 16.0);
    let wanted = [0.6105, 0.6734, 0.3708, 0.2769, 0.4613, 0.4183, 0.1909, 0.2936, 0.2505];
    assert!(
        tracks.iter().flat_map(|track| &track.columns).zip(wanted).all(|(column, p)| (column.before - p).abs() < 5e-5)
    );
}

#[test]
fn the_mates_update_matches_the_worked_example() {
    let at = |origin: i64, before: f64, reverse: bool, score: i32| Track {
        candidate: Candidate { reverse, score, ..Candidate::default() },
        origin,
        columns: vec![Column { origin, before, ..Column::default() }],
        ..track(70, &[])
    };
    let mates = [at(10_299, 0.0, true, 600), at(50_309, 0.0, true, 576)];
    for (deleted, wanted) in [(mates::DELETED, [0.83307, 0.00970, 0.05723]), (0.0, [0.83387, 0.00971, 0.05643])] {
        let mut tracks =
            [(10_070, 0.2), (50_070, 0.6), (10_010, 0.1)].map(|(position, p)| at(position - 70, p, false, 0));
        mates::update(&mut tracks, &mates, 100, Fragments { mean: 300.0, deviation: 30.0 }, 2e6, deleted);
        assert!(tracks.iter().zip(wanted).all(|(track, p)| (track.columns[0].after - p).abs() < 5e-6));
        assert_eq!(pieces::phred(tracks[0].columns[0].after), 7);
    }
}

/// Adds up every split alignment of the bases from `base` on. `used` are the columns so far, of this weight.
fn enumerate(tracks: &[Track], base: usize, used: &[(usize, usize)], weight: f64, sums: &mut ([[f64; 6]; 3], f64)) {
    if base == 6 {
        used.iter().for_each(|&(k, i)| sums.0[k][i] += weight);
        sums.1 += weight;
        return;
    }
    enumerate(tracks, base + 1, used, weight, sums);
    for (k, track) in tracks.iter().enumerate() {
        let mut used = used.to_vec();
        let mut weight = weight * 0.1;
        for (i, column) in (base..6).map_while(|i| Some((i, track.at(i)?))) {
            weight *= column.weight * if i > base { column.gap } else { 1.0 };
            used.push((k, i));
            enumerate(tracks, i + 1, &used, weight, sums);
        }
    }
}

/// The best score of any alignment of a prefix of each, with no band and no early end.
fn best_extension(read: &[Base], reference: &[u8]) -> i16 {
    let mut best = vec![vec![-9_999; reference.len() + 1]; read.len() + 1];
    for (i, j) in (0..=read.len()).flat_map(|i| (0..=reference.len()).map(move |j| (i, j))) {
        let gaps = (1..=i).map(|k| (best[i - k][j], k)).chain((1..=j).map(|k| (best[i][j - k], k)));
        let matched = (i > 0 && j > 0).then(|| best[i - 1][j - 1] + read[i - 1].against(reference[j - 1]));
        best[i][j] = gaps.map(|(score, k)| score + GAP_OPEN + k as i16 * GAP_EXTEND).chain(matched).max().unwrap_or(0);
    }
    best.concat().into_iter().max().unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn column_probabilities_agree_with_enumeration(drawn in prop::collection::vec((0..6usize, prop::collection::vec((0.01..5.0, 0.01..1.0), 1..=6)), 1..=3)) {
        let mut tracks: Vec<Track> = drawn.iter().map(|(first, weights)| track(*first, &weights[..weights.len().min(6 - first)])).collect();
        let mut sums = Default::default();
        enumerate(&tracks, 0, &[], 1.0, &mut sums);
        weigh(&mut tracks, 6, 0.1);
        for (track, by_base) in tracks.iter().zip(sums.0) {
            prop_assert!(track.columns.iter().zip(&by_base[track.first..]).all(|(column, sum)| (column.before - sum / sums.1).abs() < 1e-12));
        }
    }

    #[test]
    fn an_extension_over_a_short_indel_is_the_best_and_its_steps_add_up(
        reference in prop::collection::vec(0..4u8, 60), at in 0..40usize, lost in 0..4usize, gained in prop::collection::vec(0..4u8, 0..3),
    ) {
        let codes = [&reference[..at], if lost == 0 { &gained } else { &[] }, &reference[at + lost..50]].concat();
        let read: Vec<Base> = codes.iter().map(|&code| base(b"ACGT"[code as usize], b'I')).collect();
        let mut steps = Vec::new();
        let score = Extender::default().extend::<Portable>(&read, reference.iter(), &mut steps);
        prop_assert_eq!(score, best_extension(&read, &reference));
        steps.reverse();
        let mut sum = 0;
        let mut i = 0;
        let mut j = 0;
        for (index, &step) in steps.iter().enumerate() {
            let opens = index == 0 || steps[index - 1] != step;
            sum += if step == Step::Match { read[i].against(reference[j]) } else { GAP_EXTEND + if opens { GAP_OPEN } else { 0 } };
            i += usize::from(step != Step::Deletion);
            j += usize::from(step != Step::Insertion);
        }
        prop_assert_eq!(sum, score);
    }

    #[test]
    fn a_seed_is_the_shortest_match_that_is_rare_enough(changes in prop::collection::vec((0..1_000usize, 0..4usize), 0..120), at in 0..900usize, most in 1..12usize) {
        let mut letters = b"ACGGTCATTGCAAGCTTAGC".repeat(50);
        changes.iter().for_each(|&(at, base)| letters[at] = b"ACGT"[base]);
        let fasta = File::new("r", [b">r\n", &letters[..], &b"T".repeat(32)].concat());
        let reference = Reference::read(fasta.into(), &limits::REFERENCE_BASES).unwrap();
        let index = Index::new(&reference);
        let word = &reference.bases[at + 1..][..32];
        let key = word.iter().fold(0, |key, &code| key << 2 | u64::from(code));
        let occurrences = |length: usize| (0..1_001).filter(|&start| reference.bases[start as usize..].starts_with(&word[..length])).collect::<Vec<u32>>();
        let mut hits = index.hits(index.bucket(key), key, [12, 32], most).unwrap_or_default().to_vec();
        hits.sort_unstable();
        prop_assert_eq!(hits, (12..=32).map(occurrences).find(|found| found.len() <= most).unwrap_or_default());
        prop_assert_eq!(index.exact(index.bucket(key), key, 20, 0).count(), occurrences(20).len());
    }
}
