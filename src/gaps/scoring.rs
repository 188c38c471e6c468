//! How two sequences are scored.

use super::matrices;
use crate::alphabet::{Alphabet, UNKNOWN};
use crate::error::{GapsProblem, Problem};
use crate::limits::within;
use serde::{Deserialize, Serialize};
use std::f64::consts::LN_2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "command", derive(clap::ValueEnum))]
pub enum Matrix {
    Blosum45,
    Blosum50,
    Blosum62,
    Blosum90,
    Pam250,
    /// +5 for a match and -4 for a mismatch
    Dna,
}

/// By residue code, unknown residues included.
pub(crate) type Scores = [[i32; UNKNOWN as usize + 1]; UNKNOWN as usize + 1];

impl Matrix {
    pub const ALL: [Self; 6] =
        [Self::Blosum45, Self::Blosum50, Self::Blosum62, Self::Blosum90, Self::Pam250, Self::Dna];

    pub fn label(self) -> &'static str {
        match self {
            Self::Blosum45 => "BLOSUM45",
            Self::Blosum50 => "BLOSUM50",
            Self::Blosum62 => "BLOSUM62",
            Self::Blosum90 => "BLOSUM90",
            Self::Pam250 => "PAM250",
            Self::Dna => "DNA +5/-4",
        }
    }

    pub(crate) fn alphabet(self) -> Alphabet {
        if self == Self::Dna { Alphabet::Dna } else { Alphabet::Protein }
    }

    /// Nats to a unit of score.
    pub(crate) fn lambda(self) -> f64 {
        match self {
            Self::Blosum62 | Self::Blosum90 => LN_2 / 2.0,
            Self::Blosum45 | Self::Blosum50 | Self::Pam250 => LN_2 / 3.0,
            // The λ at which exp(5λ)/4 + 3·exp(-4λ)/4 = 1.
            Self::Dna => 0.1915,
        }
    }

    /// The lower triangle of a protein matrix, row by row.
    fn triangle(self) -> Option<&'static [i8]> {
        match self {
            Self::Blosum45 => Some(&matrices::BLOSUM45),
            Self::Blosum50 => Some(&matrices::BLOSUM50),
            Self::Blosum62 => Some(&matrices::BLOSUM62),
            Self::Blosum90 => Some(&matrices::BLOSUM90),
            Self::Pam250 => Some(&matrices::PAM250),
            Self::Dna => None,
        }
    }

    /// An unknown residue scores about what a random one would: -1 in protein and -2 in DNA.
    pub(crate) fn scores(self) -> Scores {
        let triangle = self.triangle();
        let score = |high: usize, low: usize| match (triangle, high == usize::from(UNKNOWN)) {
            (Some(_), true) => -1,
            (Some(triangle), false) => triangle[high * (high + 1) / 2 + low].into(),
            (None, true) => -2,
            (None, false) if high == low => 5,
            (None, false) => -4,
        };
        std::array::from_fn(|a| std::array::from_fn(|b| score(a.max(b), a.min(b))))
    }
}

/// Costs are whole numbers of so many steps to a unit of score, so that the aligner's sums are exact.
pub(crate) const STEPS: f64 = 100.0;

/// Writes a whole number without a point.
pub(crate) fn plain_number<S: serde::Serializer>(number: &f64, out: S) -> Result<S::Ok, S::Error> {
    if f64::from(*number as i32) == *number { out.serialize_i32(*number as i32) } else { out.serialize_f64(*number) }
}

/// What the user chose. Without a matrix, the sequences decide between BLOSUM62 and DNA.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choices {
    pub local: bool,
    pub matrix: Option<Matrix>,
    pub open: f64,
    pub extend: f64,
}

impl Default for Choices {
    fn default() -> Self {
        Self { local: false, matrix: None, open: 11.0, extend: 1.0 }
    }
}

/// A gap of k residues costs `open + extend·(k - 1)`, at the ends of a global alignment too.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scoring {
    pub local: bool,
    pub matrix: Matrix,
    #[serde(serialize_with = "plain_number")]
    pub open: f64,
    #[serde(serialize_with = "plain_number")]
    pub extend: f64,
}

impl Choices {
    pub fn scoring(self, alphabet: Alphabet) -> Result<Scoring, Problem> {
        let Self { local, matrix, open, extend } = self;
        within("the cost of opening a gap", open, [1.0, 100.0])?;
        within("the cost of extending a gap", extend, [0.0, open])?;
        if let Some(cost) = [open, extend].into_iter().find(|cost| (cost * STEPS).round() / STEPS != *cost) {
            return Err(GapsProblem::TooManyDecimals(cost).into());
        }
        let usual = if alphabet == Alphabet::Dna { Matrix::Dna } else { Matrix::Blosum62 };
        Ok(Scoring { local, matrix: matrix.unwrap_or(usual), open, extend })
    }
}

impl Scoring {
    pub fn choices(self) -> Choices {
        Choices { local: self.local, matrix: Some(self.matrix), open: self.open, extend: self.extend }
    }
}

impl std::fmt::Display for Scoring {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mode = if self.local { "local" } else { "global" };
        write!(f, "{mode} alignment under {} with gap costs {} and {}", self.matrix.label(), self.open, self.extend)
    }
}
