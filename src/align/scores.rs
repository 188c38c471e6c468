//! The scores of MAFFT's FFT-NS-2 (Katoh and Standley 2013), in units small enough for 16-bit lanes.

use crate::alphabet::Alphabet;
use mafft_types::{ScoringModel, SeqType};
use std::sync::LazyLock;

/// MAFFT scores a match 600 on average; here it is 150.
const SHRINK: f64 = 4.0;

pub(crate) struct Scores {
    pub alphabet: Alphabet,
    /// By residue code. Unknown residues and gaps score 0.
    pub matrix: [[i16; 32]; 32],
    /// A gap costs this whatever its length: half to open it and half to close it. End gaps are free.
    pub gap: i16,
}

impl Scores {
    pub(crate) fn of(alphabet: Alphabet) -> &'static Self {
        static DNA: LazyLock<Scores> = LazyLock::new(|| Scores::new(Alphabet::Dna));
        static PROTEIN: LazyLock<Scores> = LazyLock::new(|| Scores::new(Alphabet::Protein));
        match alphabet {
            Alphabet::Dna => &DNA,
            Alphabet::Protein => &PROTEIN,
        }
    }

    fn new(alphabet: Alphabet) -> Self {
        let (context, letters) = match alphabet {
            Alphabet::Dna => (mafft_scoring::build_context(ScoringModel::Dna, SeqType::Dna), &b"acgt"[..]),
            Alphabet::Protein => {
                (mafft_scoring::build_context(ScoringModel::Blosum(62), SeqType::Protein), alphabet.letters())
            }
        };
        let shrunk = |score: i32| (f64::from(score) / SHRINK).round() as i16;
        let index = |letter: u8| context.amino_map[letter as usize] as usize;
        let mut matrix = [[0; 32]; 32];
        for (row, &a) in matrix.iter_mut().zip(letters) {
            for (score, &b) in row.iter_mut().zip(letters) {
                *score = shrunk(context.substitution_matrix[index(a)][index(b)]);
            }
        }
        Self { alphabet, matrix, gap: shrunk(context.gap.open) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::align::lanes::{WHOLE, times};

    /// The traceback multiplies where the fill does not, and must find the same scores.
    #[test]
    fn a_whole_share_changes_no_score() {
        for scores in [Alphabet::Dna, Alphabet::Protein].map(Scores::of) {
            for &score in scores.matrix.as_flattened().iter().chain(&[scores.gap / 2]) {
                assert!(score.abs() < 500 && times(score, WHOLE) == score, "{score}");
            }
        }
    }
}
