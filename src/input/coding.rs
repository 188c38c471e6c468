//! Protein-coding DNA, whose gaps come in threes. None of the length laws allows for that.

use crate::alignment::{Alignment, gaps_in};
use crate::alphabet::{Alphabet, GAP, UNKNOWN};
use std::collections::HashSet;

/// The standard genetic code, with the bases in the order ACGT.
const CODE: &[u8; 64] = b"KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSS*CWCLFLF";
/// TAA and TAG. The third stop codon, TGA, is an amino acid in mitochondria, so it proves nothing about the frame.
const SURE_STOPS: [usize; 2] = [48, 50];

/// The inner unique gaps whose length three divides, and all of them.
fn gaps_in_threes(alignment: &Alignment) -> [u32; 2] {
    let inner = |gap: &std::ops::Range<usize>| gap.start > 0 && gap.end < alignment.columns();
    let gaps: HashSet<_> = alignment.rows.iter().flat_map(|row| gaps_in(row)).filter(inner).collect();
    [gaps.iter().filter(|gap| gap.len() % 3 == 0).count() as u32, gaps.len() as u32]
}

/// The protein alignment, if every gap is whole codons.
pub(super) fn translated(alignment: &Alignment) -> Option<Alignment> {
    let [threes, all] = (alignment.alphabet == Alphabet::Dna).then(|| gaps_in_threes(alignment))?;
    (all > 0 && threes == all).then(|| translate(alignment)).flatten()
}

/// The two counts of [`gaps_in_threes`], if they are in excess. No law puts more than a third of its weight on
/// multiples of three.
pub(super) fn excess_of_threes(alignment: &Alignment) -> Option<[u32; 2]> {
    let [threes, all] = (alignment.alphabet == Alphabet::Dna).then(|| gaps_in_threes(alignment))?;
    let in_excess = f64::from(threes) >= 0.45 * f64::from(all) && binomial_tail(threes, all, 1.0 / 3.0) <= 0.01;
    in_excess.then_some([threes, all])
}

fn binomial_tail(at_least: u32, trials: u32, chance: f64) -> f64 {
    let log_factorial = |n: u32| libm::lgamma(f64::from(n) + 1.0);
    let term = |k: u32| {
        let ways = log_factorial(trials) - log_factorial(k) - log_factorial(trials - k);
        libm::exp(ways + f64::from(k) * libm::log(chance) + f64::from(trials - k) * libm::log(1.0 - chance))
    };
    (at_least..=trials).map(term).sum()
}

/// A row's codons, each with the protein column of its middle base and its index in [`CODE`]. With every gap a
/// multiple of three, a base's place in its codon follows from its column, even where a gap splits a codon.
fn codons(row: &[u8], frame: usize) -> Vec<(usize, Option<usize>)> {
    let bases = row.iter().enumerate().filter(|&(_, &code)| code != GAP).map(|(column, &code)| (column + frame, code));
    let bases: Vec<(usize, u8)> = bases.skip_while(|(column, _)| column % 3 != 0).collect();
    let index = |codon: &[(usize, u8); 3]| {
        codon.iter().try_fold(0, |index, &(_, code)| (code < UNKNOWN).then_some(4 * index + code as usize))
    };
    bases.as_chunks().0.iter().map(|codon| (codon[1].0 / 3, index(codon))).collect()
}

/// In the frame with the fewest stops, if that has under one in 300 codons. Random DNA has one in 32.
fn translate(alignment: &Alignment) -> Option<Alignment> {
    let inner_stops = |frame: usize| -> usize {
        let stops = |row: &Vec<u8>| {
            codons(row, frame)
                .iter()
                .rev()
                .skip(1)
                .filter(|codon| codon.1.is_some_and(|c| SURE_STOPS.contains(&c)))
                .count()
        };
        alignment.rows.iter().map(stops).sum()
    };
    let (stops, frame) = (0..3).map(|frame| (inner_stops(frame), frame)).min()?;
    let width = (alignment.columns() + frame).div_ceil(3);
    let bases_of =
        |column: usize| (3 * column).saturating_sub(frame)..(3 * column + 3 - frame).min(alignment.columns());
    let protein_row = |row: &Vec<u8>| {
        let mut protein = vec![GAP; width];
        let mut codons = codons(row, frame);
        codons.pop_if(|last| last.1.is_some_and(|index| CODE[index] == b'*'));
        for (column, index) in codons {
            protein[column] = index.and_then(|index| Alphabet::Protein.code(CODE[index])).unwrap_or(UNKNOWN);
        }
        protein
    };
    let mut protein = Alignment {
        alphabet: Alphabet::Protein,
        names: alignment.names.clone(),
        rows: alignment.rows.iter().map(protein_row).collect(),
        numbering: alignment.numbering.regrouped((0..width).map(bases_of)),
    };
    protein.drop_empty_columns();
    // A short sequence can lack stops by chance.
    let shortest = protein.rows.iter().map(|row| row.iter().filter(|&&code| code != GAP).count()).min()?;
    (shortest > 0 && protein.columns() >= 50 && 300 * stops <= protein.columns() * protein.rows.len())
        .then_some(protein)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::fasta;

    fn examined(rows: [&str; 3]) -> Option<Alignment> {
        let body = "GTTAAACTAACC".repeat(15);
        translated(
            &fasta::read(&format!(">a\n{}{body}TAA\n>b\n{}{body}TGA\n>c\n{}{body}---\n", rows[0], rows[1], rows[2]))
                .unwrap(),
        )
    }

    #[test]
    fn whole_codons_are_translated_in_their_frame_even_where_a_gap_splits_one() {
        let protein = examined(["CATGTGGTTTNAA", "CATG---TTTAAA", "CATGT---TTAAA"]).unwrap();
        let text = fasta::write(protein.alphabet, &protein.names, &protein.rows);
        let body = "VKLT".repeat(15);
        assert_eq!(text, format!(">a\nMWFX{body}\n>b\nM-FK{body}\n>c\nM-FK{body}\n"));
    }

    #[test]
    fn a_gap_of_three_in_dna_full_of_stops_is_left_alone() {
        let stops = "TAAC".repeat(30);
        assert_eq!(examined([&format!("{stops}AAAC"), &format!("{stops}---C"), &format!("{stops}AAAC")]), None);
    }

    #[test]
    fn the_binomial_tail_matches_a_hand_value() {
        assert!((binomial_tail(2, 3, 1.0 / 3.0) - 7.0 / 27.0).abs() < 1e-12);
    }
}
