//! How residues change along a branch: HKY for nucleotides, WAG for amino acids, both with gamma rates.

use super::wag;
use crate::alphabet::Alphabet;
use crate::error::Problem;
use crate::limits::within;
use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

/// Sites fall in this many equally likely rate classes (Yang 1994).
pub(crate) const RATE_CLASSES: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Substitution {
    pub alphabet: Alphabet,
    /// In the order of [`Alphabet::letters`].
    pub frequencies: Vec<f64>,
    /// HKY's ratio of the transition rate to the transversion rate. `None` for WAG.
    pub kappa: Option<f64>,
    pub gamma_shape: f64,
    /// Substitutions per site in one unit of the tree's branch length.
    pub scale: f64,
}

impl Substitution {
    /// For simulations that follow no data set.
    pub fn typical(alphabet: Alphabet) -> Self {
        let (frequencies, kappa) = match alphabet {
            Alphabet::Dna => (vec![0.25; 4], Some(2.0)),
            Alphabet::Protein => (wag::FREQUENCIES.to_vec(), None),
        };
        Self { alphabet, frequencies, kappa, gamma_shape: 1.0, scale: 1.0 }
    }

    /// For a model that was read from a file.
    pub(crate) fn check(&self) -> Result<(), Problem> {
        within("the number of frequencies", self.frequencies.len() as f64, [self.alphabet.states() as f64; 2])?;
        self.frequencies.iter().try_for_each(|&frequency| within("a frequency", frequency, [1e-10, 1.0]))?;
        within("the sum of the frequencies", self.frequencies.iter().sum(), [0.999, 1.001])?;
        within("kappa", self.kappa.unwrap_or(1.0), [0.01, 100.0])?;
        within("the gamma shape", self.gamma_shape, [0.05, 100.0])?;
        within("the scale of the branch lengths", self.scale, [1e-9, 1e9])
    }

    /// For `i > j`.
    fn exchangeability(&self, i: usize, j: usize) -> f64 {
        match self.kappa {
            // In the order ACGT, the transitions are the pairs two apart.
            Some(kappa) if i - j == 2 => kappa,
            Some(_) => 1.0,
            None => wag::EXCHANGEABILITIES[i * (i - 1) / 2 + j],
        }
    }

    /// The mean rate of each class, averaging 1. The gamma density is summed over a fine grid of log rates.
    pub(crate) fn class_rates(&self) -> [f64; RATE_CLASSES] {
        let grid = (-1200..120).map(|step| {
            let log_rate = f64::from(step) * 0.05;
            let rate = libm::exp(log_rate);
            (rate, libm::exp(self.gamma_shape * (log_rate - rate + 1.0)))
        });
        let grid: Vec<(f64, f64)> = grid.collect();
        let share = grid.iter().map(|point| point.1).sum::<f64>() / RATE_CLASSES as f64;
        let mut sums = [0.0; RATE_CLASSES];
        let mut before = 0.0;
        for (rate, mass) in grid {
            for (class, sum) in sums.iter_mut().enumerate() {
                let overlap =
                    f64::min(before + mass, share * (class + 1) as f64) - f64::max(before, share * class as f64);
                *sum += rate * overlap.max(0.0);
            }
            before += mass;
        }
        let mean = crate::numeric::mean(&sums);
        sums.map(|sum| sum / mean)
    }

    pub(crate) fn process(&self) -> Process {
        let pi = &self.frequencies;
        let states = self.frequencies.len();
        let rate = |i: usize, j: usize| if i == j { 0.0 } else { self.exchangeability(i.max(j), i.min(j)) * pi[j] };
        let leaving: Vec<f64> = (0..states).map(|i| (0..states).map(|j| rate(i, j)).sum()).collect();
        let mean_rate: f64 = leaving.iter().zip(pi).map(|(rate, p)| rate * p).sum();
        // The process is reversible, so diag(√π) Q diag(1/√π) is symmetric.
        let symmetric = DMatrix::from_fn(states, states, |i, j| {
            (if i == j { -leaving[i] } else { rate(i, j) * (pi[i] / pi[j]).sqrt() }) / mean_rate
        });
        let eigen = symmetric.symmetric_eigen();
        let vectors = eigen.eigenvectors;
        Process {
            left: DMatrix::from_fn(states, states, |i, k| vectors[(i, k)] / pi[i].sqrt()),
            right: DMatrix::from_fn(states, states, |j, k| vectors[(j, k)] * pi[j].sqrt()),
            eigenvalues: eigen.eigenvalues * self.scale,
        }
    }
}

/// A rate matrix, diagonalised.
pub(crate) struct Process {
    left: DMatrix<f64>,
    right: DMatrix<f64>,
    eigenvalues: DVector<f64>,
}

impl Process {
    /// `[from][to]` probabilities over a branch. `STATES` must be the alphabet's size.
    pub(crate) fn transitions<const STATES: usize>(&self, branch_length: f64) -> [[f64; STATES]; STATES] {
        let mut matrix = [[0.0; STATES]; STATES];
        for (k, right) in self.right.as_slice().chunks_exact(STATES).enumerate() {
            let decay = libm::exp(self.eigenvalues[k].min(0.0) * branch_length);
            for (i, row) in matrix.iter_mut().enumerate() {
                let weight = self.left[(i, k)] * decay;
                row.iter_mut().zip(right).for_each(|(p, r)| *p += weight * r);
            }
        }
        // Rounding can leave a probability just below zero, and the likelihood takes logarithms.
        matrix.map(|row| row.map(|p| p.max(1e-12)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_rates_give_the_jukes_cantor_formula() {
        let model = Substitution { kappa: Some(1.0), ..Substitution::typical(Alphabet::Dna) };
        let same = model.process().transitions::<4>(0.3)[2][2];
        assert!((same - (0.25 + 0.75 * libm::exp(-0.4))).abs() < 1e-12);
    }

    #[test]
    fn wag_makes_one_substitution_per_unit_length() {
        let model = Substitution::typical(Alphabet::Protein);
        let p = model.process().transitions::<20>(1e-5);
        let changed: f64 = (0..20).map(|i| model.frequencies[i] * (1.0 - p[i][i])).sum();
        assert!((changed / 1e-5 - 1.0).abs() < 1e-3);
        assert!(p.iter().all(|row| (row.iter().sum::<f64>() - 1.0).abs() < 1e-9));
    }

    #[test]
    fn class_rates_of_shape_one_are_the_exponential_laws_quartile_means() {
        // The mean of an exponential above its quantile x is 1 + x.
        let tail = |share: f64| if share > 0.0 { share * (1.0 - libm::log(share)) } else { 0.0 };
        for (class, rate) in Substitution::typical(Alphabet::Dna).class_rates().into_iter().enumerate() {
            let above = 1.0 - class as f64 / 4.0;
            assert!((rate - 4.0 * (tail(above) - tail(above - 0.25))).abs() < 2e-3);
        }
    }
}
