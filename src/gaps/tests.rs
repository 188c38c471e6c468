//! Known values, and the fast code against enumeration.

use super::anatomy::dissect;
use super::chain::{Chain, transitions};
use super::optimum::{Column, Optimum, PairAligner, Place};
use super::posterior::Weights;
use super::*;
use crate::alphabet::Alphabet;
use proptest::prelude::*;

const A: Chain = Chain([0.5, 0.25, 0.5, 0.25, 0.5, 0.5]);
const B: Chain = Chain([0.9564, 0.0315, 0.5893, 0.2185, 0.9353, 0.9472]);
const C: Chain = Chain([0.9149, 0.0036, 0.0, 0.0, 1.0, 0.7755]);

fn close(found: f64, wanted: f64) -> bool {
    (found - wanted).abs() <= 1e-9 * wanted
}

#[test]
fn tail_probabilities_match_known_values() {
    #[rustfmt::skip]
    let cases = [
        (A, 3, 1, 1, 1.0 / 3.0), (A, 5, 2, 1, 1.0 / 17.0), (A, 8, 1, 3, 60.0 / 169.0), (A, 10, 2, 3, 4.0 / 197.0),
        (A, 8, 2, 3, 0.0), (C, 12, 1, 2, 0.0), (C, 12, 1, 1, 5.91488611394e-2),
        (B, 12, 1, 1, 3.98023386424e-1), (B, 14, 2, 2, 1.11206400227e-2), (B, 16, 3, 2, 2.68800664782e-4),
        (B, 16, 1, 10, 1.72127863417e-3), (B, 200, 1, 6, 3.55850422699e-1), (B, 200, 4, 6, 9.14670448208e-4),
        (B, 200, 1, 60, 5.19491961092e-13), (B, 1500, 7, 12, 1.60504753884e-9), (B, 100_000, 1, 30, 1.71155493659e-3),
    ];
    for (chain, n, d, k, p) in cases {
        assert!(close(chain.tail(n, d, k), p), "{n} {d} {k}: {}", chain.tail(n, d, k));
    }
}

fn dissected(x: &str, y: &str, local: bool) -> (Optimum, Core, String) {
    let pair = [x, y].map(|letters| Sequence { name: String::new(), letters: letters.into() });
    let scoring = sequences::scoring_for(pair.iter(), Choices { local, ..Choices::default() }).unwrap();
    let [x, y] = pair.map(|sequence| sequence.codes(scoring.matrix.alphabet()).unwrap());
    let (optimum, core) = dissect(scoring, [&x, &y], &mut |_| Ok(())).unwrap();
    let runs = optimum
        .columns
        .chunk_by(|a, b| a == b)
        .map(|run| format!("{}{}", run.len(), ['M', 'X', 'Y'][run[0] as usize]))
        .collect();
    (optimum, core.unwrap(), runs)
}

#[test]
fn alignments_match_known_values() {
    let albumins = ("MKWVTFISLLFLFSSAYSRGVFRRDAHKSEVAHRFKDLGE", "MKWVTFLLLLFSRGVFRRDTHKSWWCEIAHRFKDLGE");
    let cases = [
        (("HEAGAWGHEE", "PAWHEAE"), [(2, "3X7M"), (17, "3M")]),
        (albumins, [(136, "11M6X12M3Y11M"); 2]),
        (("ACGTTGCATGCCGATAGGCTTACG", "ACGTTGCACGATAGGCATTACG"), [(81, "8M3X8M1Y5M"); 2]),
    ];
    for ((x, y), wanted) in cases {
        for (local, wanted) in [false, true].into_iter().zip(wanted) {
            let (optimum, _, runs) = dissected(x, y, local);
            assert_eq!((optimum.score, &*runs), (f64::from(wanted.0), wanted.1));
        }
    }
    assert_eq!(dissected("HEAGAWGHEE", "PAWHEAE", true).0.offsets, [0, 3]);
    let (_, core, _) = dissected(albumins.0, albumins.1, false);
    assert_eq!((core.columns.len(), core.similar, core.bin()), (43, 33, 7));
    for (gap, (rank, posterior, p)) in
        core.gaps.iter().zip([(1, 0.801970, 8.93630811078e-2), (2, 0.921535, 6.16557080550e-2)])
    {
        assert!(
            gap.rank == rank
                && (gap.posterior - posterior).abs() < 1e-6
                && close(B.tail(43, rank, gap.columns.len()), p)
        );
    }
}

/// The second copy of the motif scores thousands more than the first, whose sums a single scale would lose.
#[test]
fn long_alignments_overflow_nothing() {
    let mut rng = crate::random::stream(1, crate::random::Purpose::Simulate, 0);
    let [a, b, inserted] = [700, 1_100, 9].map(|length| {
        (0..length)
            .map(|_| char::from(Alphabet::Protein.letters()[rand::RngExt::random_range(&mut rng, 0..20)]))
            .collect::<String>()
    });
    let x = format!("{a}{b}");
    let y = format!("{}{inserted}{}{a}", &b[..500], &b[500..]);
    for local in [false, true] {
        let (_, core, _) = dissected(&x, &y, local);
        let gap = core.gaps.iter().find(|gap| gap.columns.len() == 9).unwrap();
        assert!((0.7..1.0).contains(&gap.posterior), "{}", gap.posterior);
    }
}

/// Every alignment of the mode, with its score.
fn enumerate(scoring: Scoring, x: &[u8], y: &[u8]) -> Vec<Optimum> {
    let starts =
        (0..x.len()).flat_map(|i| (0..y.len()).map(move |j| [i, j])).take(if scoring.local { usize::MAX } else { 1 });
    let mut open: Vec<_> = starts.map(|offsets| (Optimum { offsets, ..Optimum::default() }, offsets)).collect();
    let mut all = Vec::new();
    let scores = scoring.matrix.scores();
    while let Some((path, [i, j])) = open.pop() {
        let last = path.columns.last().copied();
        for (column, to) in [(Column::Match, [i + 1, j + 1]), (Column::X, [i + 1, j]), (Column::Y, [i, j + 1])] {
            if to[0] <= x.len() && to[1] <= y.len() && (!scoring.local || last.is_some() || column == Column::Match) {
                let gain = match column {
                    Column::Match => scores[x[i] as usize][y[j] as usize].into(),
                    _ => -(if last == Some(column) { scoring.extend } else { scoring.open }),
                };
                open.push((
                    Optimum { score: path.score + gain, columns: [&path.columns[..], &[column]].concat(), ..path },
                    to,
                ));
            }
        }
        if (scoring.local && last == Some(Column::Match)) || (!scoring.local && [i, j] == [x.len(), y.len()]) {
            all.push(path);
        }
    }
    all
}

/// Gotoh's recursion as it is usually written, keeping whole paths and taking the first of equals.
fn plainly(scoring: Scoring, x: &[u8], y: &[u8]) -> Optimum {
    let scores = scoring.matrix.scores();
    let mut best = Optimum::default();
    let first_best =
        |paths: [Option<Optimum>; 3]| paths.into_iter().flatten().rev().max_by(|a, b| a.score.total_cmp(&b.score));
    let mut cells = vec![vec![[None, None, None]; y.len() + 1]; x.len() + 1];
    cells[0][0][0] = (!scoring.local).then(Optimum::default);
    let then = |mut path: Optimum, column, gain: f64| {
        path.columns.push(column);
        Optimum { score: path.score + gain, ..path }
    };
    for (i, j) in (0..=x.len()).flat_map(|i| (0..=y.len()).map(move |j| (i, j))) {
        if i > 0 && j > 0 {
            let before = first_best(cells[i - 1][j - 1].clone()).filter(|path| !scoring.local || path.score > 0.0);
            let before = before.unwrap_or(Optimum { offsets: [i - 1, j - 1], ..Optimum::default() });
            let path = then(before, Column::Match, scores[x[i - 1] as usize][y[j - 1] as usize].into());
            best = if path.score > best.score { path.clone() } else { best };
            cells[i][j][0] = Some(path);
        }
        for (column, from) in [(Column::X, i.checked_sub(1).zip(Some(j))), (Column::Y, Some(i).zip(j.checked_sub(1)))] {
            let cost =
                |path: &Optimum| -(if path.columns.last() == Some(&column) { scoring.extend } else { scoring.open });
            let extended = |(i, j): (usize, usize)| {
                first_best(
                    cells[i][j]
                        .clone()
                        .map(|path: Option<Optimum>| path.map(|path| then(path.clone(), column, cost(&path)))),
                )
            };
            cells[i][j][column as usize] = from.and_then(extended);
        }
    }
    if scoring.local { best } else { first_best(cells[x.len()][y.len()].clone()).unwrap() }
}

fn scorings() -> impl Strategy<Value = Scoring> {
    (any::<bool>(), 0..6usize, 0..8u8, 2..18u8).prop_map(|(local, matrix, extend, more)| Scoring {
        local,
        matrix: Matrix::ALL[matrix],
        open: f64::from(extend + more) / 2.0,
        extend: f64::from(extend) / 2.0,
    })
}

fn codes(longest: usize) -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(0..4u8, 1..=longest)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_recursion_agrees_with_enumeration(counts in prop::array::uniform10(0..30u64), n in 2..13usize, d in 1..4usize, k in 1..5usize) {
        let chain @ Chain([q1, q2, q3, q4, q5, q6]) = Chain::estimate(&counts);
        let chances = [q1, q2, 1.0 - q1 - q2, q3, q4, 1.0 - q3 - q4, q5, 1.0 - q5, q6, 1.0 - q6];
        let mut all = 0.0;
        let mut hits = 0.0;
        for gaps in 0..1u32 << (n - 2) {
            let columns: Vec<u32> = (0..n).map(|column| gaps << 1 >> column & 1).collect();
            let runs: Vec<usize> = columns.chunk_by(|a, b| a == b).map(<[_]>::len).collect();
            let chance: f64 = chances.iter().zip(transitions(&runs)).map(|(&q, count)| libm::pow(q, count as f64)).product();
            all += chance;
            hits += chance * f64::from(runs.iter().skip(1).step_by(2).filter(|&&length| length >= k).count() >= d);
        }
        let mut in_table = None;
        chain.table(12, 3, |at, length, tails| in_table = in_table.or(((at, length) == (n, k)).then(|| tails[d - 1])));
        prop_assert!((chain.tail(n, d, k) - hits / all).abs() < 1e-12 && (in_table.unwrap() - hits / all).abs() < 1e-12);
    }

    #[test]
    fn the_aligner_agrees_with_a_plain_one(scoring in scorings(), x in codes(40), y in codes(40)) {
        let mut aligner = PairAligner::new(scoring);
        aligner.align(&y, &x);
        prop_assert_eq!(aligner.align(&x, &y), plainly(scoring, &x, &y));
    }

    #[test]
    fn the_posterior_agrees_with_enumeration(scoring in scorings(), x in codes(5), y in codes(5)) {
        let mut pairs = vec![vec![0.0; y.len()]; x.len()];
        let mut total = 0.0;
        for path in enumerate(scoring, &x, &y) {
            let weight = libm::exp(scoring.matrix.lambda() * path.score);
            total += weight;
            path.places().filter(Place::is_match).for_each(|Place { before: [i, j], .. }| pairs[i][j] += weight);
        }
        let found = Weights::new(scoring).posterior([&x, &y], &vec![Some(y.len() - 1); x.len()], &mut |_| Ok(())).unwrap();
        for (i, row) in pairs.iter().enumerate() {
            prop_assert!((found.unpaired[0][i] - (1.0 - row.iter().sum::<f64>() / total)).abs() < 1e-12);
            prop_assert!((found.paired[i] - row[y.len() - 1] / total).abs() < 1e-12);
        }
        for j in 0..y.len() {
            prop_assert!((found.unpaired[1][j] - (1.0 - pairs.iter().map(|row| row[j]).sum::<f64>() / total)).abs() < 1e-12);
        }
    }
}
