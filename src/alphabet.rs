//! Residues as small codes.

use serde::{Deserialize, Serialize};

/// A residue that is there but not known: `N`, `X`, `?` and the ambiguity codes.
pub const UNKNOWN: u8 = 20;
pub const GAP: u8 = 21;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "command", derive(clap::ValueEnum))]
pub enum Alphabet {
    /// DNA or RNA
    Dna,
    /// Amino acids
    Protein,
}

impl Alphabet {
    /// The letter of each code.
    pub(crate) const fn letters(self) -> &'static [u8] {
        match self {
            Self::Dna => b"ACGT",
            Self::Protein => b"ARNDCQEGHILKMFPSTWYV",
        }
    }

    pub const fn states(self) -> usize {
        self.letters().len()
    }

    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Dna => "nucleotide",
            Self::Protein => "protein",
        }
    }

    /// What its lengths count.
    pub(crate) fn residue(self) -> &'static str {
        match self {
            Self::Dna => "base",
            Self::Protein => "amino acid",
        }
    }

    /// Nucleotides if nine in ten of the known letters are A, C, G, T or U; or six in ten, with the rest
    /// ambiguity codes. Proteins have about a quarter of those.
    pub(crate) fn of<'a>(rows: impl Iterator<Item = &'a [u8]>) -> Self {
        let mut counts = [0u64; 256];
        rows.flatten().for_each(|letter| counts[letter.to_ascii_uppercase() as usize] += 1);
        let count = |letters: &[u8]| letters.iter().map(|&letter| counts[letter as usize]).sum::<u64>();
        let bases = count(b"ACGTU");
        let ambiguous = count(b"RYSWKMBDHV");
        let foreign = count(b"EFIJLOPQZ");
        let all = bases + ambiguous + foreign;
        if 10 * bases >= 9 * all || (foreign == 0 && 10 * bases >= 6 * all) { Self::Dna } else { Self::Protein }
    }

    /// The code of a letter in either case, or `None` if it has no meaning in this alphabet.
    pub fn code(self, letter: u8) -> Option<u8> {
        let letter = match (self, letter.to_ascii_uppercase()) {
            (Self::Dna, b'U') => b'T',
            (_, letter) => letter,
        };
        let unknown: &[u8] = match self {
            Self::Dna => b"NX?RYSWKMBDHV",
            Self::Protein => b"X?BZJUO*",
        };
        match self.letters().iter().position(|&known| known == letter) {
            Some(code) => Some(code as u8),
            None if b"-.~".contains(&letter) => Some(GAP),
            None => unknown.contains(&letter).then_some(UNKNOWN),
        }
    }

    pub fn letter(self, code: u8) -> u8 {
        match (self, code) {
            (_, GAP) => b'-',
            (Self::Dna, UNKNOWN) => b'N',
            (Self::Protein, UNKNOWN) => b'X',
            _ => self.letters()[code as usize],
        }
    }
}
