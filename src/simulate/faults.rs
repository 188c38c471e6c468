//! Does to simulated sequences what gene prediction and incomplete sequencing do to real ones.

use crate::alignment::{Rows, ungapped};
use crate::alphabet::GAP;
use crate::model::Faults;
use crate::numeric::square;
use crate::random::{Rng, exponential, log_normal, uniform};
use rand::RngExt;
use rand::seq::IndexedRandom;
use std::ops::Range;

/// The deviation of the log lengths of exons and other bad stretches.
const LENGTH_SPREAD: f64 = 0.45;
/// Longer sequences have more bad stretches, in proportion.
const TYPICAL_GENE: f64 = 500.0;
/// What a partial gene lacks.
const MISSING_SHARE: [f64; 2] = [0.05, 0.55];
/// Of the stretches of unrelated residues, this share takes nothing's place, as a retained intron does.
const RETAINED_INTRONS: f64 = 0.25;

struct Exon {
    columns: Range<usize>,
    /// How prone it is to fail.
    weight: f64,
}

/// The bare sequences of a true alignment, with their faults.
pub(crate) fn damage(alignment: &[Vec<u8>], faults: &Faults, rng: &mut Rng) -> Rows {
    let exons = if faults.exons && faults.bad_stretches > 0.0 { exons(alignment, faults, rng) } else { Vec::new() };
    let mut sequences = ungapped(alignment);
    for (sequence, row) in sequences.iter_mut().zip(alignment).filter(|(sequence, _)| !sequence.is_empty()) {
        let whole = sequence.clone();
        // From the right, so that each leaves the others where they are.
        let mut limit = whole.len();
        for stretch in bad_stretches(row, whole.len(), &exons, faults, rng).into_iter().rev() {
            if stretch.end <= limit {
                limit = stretch.start;
                spoil_stretch(sequence, stretch, &whole, faults, rng);
            }
        }
        let partial_at = rng.random_bool(faults.partial_genes).then(|| rng.random_bool(0.5));
        for is_start in [true, false] {
            spoil_end(sequence, is_start, partial_at == Some(is_start), &whole, faults, rng);
        }
    }
    sequences
}

fn stretch_length(faults: &Faults, rng: &mut Rng) -> usize {
    (faults.stretch_length * log_normal(LENGTH_SPREAD, rng)).ceil() as usize
}

/// Measured out along one row.
fn exons(alignment: &[Vec<u8>], faults: &Faults, rng: &mut Rng) -> Vec<Exon> {
    let row = alignment.choose(rng).expect("an alignment has rows");
    let columns: Vec<usize> = (0..row.len()).filter(|&column| row[column] != GAP).collect();
    let mut exons = Vec::new();
    let mut start = stretch_length(faults, rng);
    loop {
        let end = start + stretch_length(faults, rng);
        let Some(&last) = columns.get(end) else { return exons };
        exons.push(Exon { columns: columns[start]..last, weight: square(log_normal(0.6, rng)) });
        start = end;
    }
}

/// In residues of this row, by their starts. Their number is Poisson.
fn bad_stretches(row: &[u8], residues: usize, exons: &[Exon], faults: &Faults, rng: &mut Rng) -> Vec<Range<usize>> {
    let residues_before = |column: usize| row[..column].iter().filter(|&&code| code != GAP).count();
    let mut stretches = Vec::new();
    let mut left = faults.bad_stretches * (residues as f64 / TYPICAL_GENE).max(1.0) - exponential(rng);
    while left > 0.0 {
        stretches.push(match exons.choose_weighted(rng, |exon| exon.weight) {
            Ok(exon) => residues_before(exon.columns.start)..residues_before(exon.columns.end),
            Err(_) => {
                let length = stretch_length(faults, rng).min(residues / 3);
                let start = rng.random_range(0..=(residues - length) as u32) as usize;
                start..start + length
            }
        });
        left -= exponential(rng);
    }
    stretches.sort_by_key(|stretch| stretch.start);
    stretches
}

/// Residues of the same make-up as `like`.
fn unrelated(length: usize, like: &[u8], rng: &mut Rng) -> Vec<u8> {
    (0..length).map(|_| *like.choose(rng).expect("the row has residues")).collect()
}

fn spoil_stretch(sequence: &mut Vec<u8>, stretch: Range<usize>, whole: &[u8], faults: &Faults, rng: &mut Rng) {
    if !rng.random_bool(faults.unrelated) {
        sequence.drain(stretch);
    } else if rng.random_bool(RETAINED_INTRONS) {
        sequence.splice(stretch.start..stretch.start, unrelated(stretch_length(faults, rng), whole, rng));
    } else {
        let length = if rng.random_bool(0.3) { stretch.len() } else { stretch_length(faults, rng) };
        sequence.splice(stretch, unrelated(length, whole, rng));
    }
}

fn spoil_end(sequence: &mut Vec<u8>, is_start: bool, is_partial: bool, whole: &[u8], faults: &Faults, rng: &mut Rng) {
    let mut lost = 0;
    let mut gained = 0;
    if is_partial {
        lost = (uniform(MISSING_SHARE, rng) * sequence.len() as f64) as usize;
    } else if rng.random_bool(faults.ragged_ends) {
        // It loses residues, gains some, or has a wrong exon and so does both.
        let kind: f64 = rng.random();
        let mut length = || 1 + (faults.ragged_length * exponential(rng)) as usize;
        lost = if kind < 0.65 { length().min(sequence.len() / 3) } else { 0 };
        gained = if kind > 0.45 { length() } else { 0 };
    }
    let end = if is_start { 0..lost } else { sequence.len() - lost..sequence.len() };
    sequence.splice(end, unrelated(gained, whole, rng));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{Purpose, stream};

    const ROWS: usize = 4_000;

    /// Rows that count their residues in blocks, so that what is lost can be read off.
    fn damaged(faults: Faults) -> Rows {
        let row: Vec<u8> = (0..400).map(|residue| (residue / 20) as u8).collect();
        damage(&vec![row; ROWS], &faults, &mut stream(1, Purpose::Test, 0))
    }

    /// Within four binomial deviations.
    fn has_share(rows: &Rows, expected: f64, test: impl Fn(&Vec<u8>) -> bool) -> bool {
        (crate::numeric::share(rows, test) - expected).abs() <= 4.0 * (expected * (1.0 - expected) / ROWS as f64).sqrt()
    }

    #[test]
    fn each_fault_strikes_its_share_of_the_rows() {
        let is_changed = |row: &Vec<u8>| row.len() != 400 || !row.is_sorted();
        assert!(has_share(&damaged(Faults::default()), 0.0, is_changed));
        assert!(has_share(&damaged(Faults { partial_genes: 0.2, ..Faults::default() }), 0.2, is_changed));
        let ragged = Faults { ragged_ends: 0.25, ragged_length: 20.0, ..Faults::default() };
        assert!(has_share(&damaged(ragged), 1.0 - 0.75 * 0.75, is_changed));
        let inner = Faults { bad_stretches: 0.5, stretch_length: 30.0, unrelated: 0.5, ..Faults::default() };
        assert!(has_share(&damaged(inner), 1.0 - libm::exp(-0.5), is_changed));
    }

    #[test]
    fn an_exon_is_missing_from_many_rows_alike() {
        let faults = Faults { bad_stretches: 0.1, stretch_length: 60.0, ..Faults::default() };
        let kinds = |faults| damaged(faults).into_iter().collect::<std::collections::HashSet<_>>().len();
        assert!(5 * kinds(Faults { exons: true, ..faults }) < kinds(faults));
    }
}
