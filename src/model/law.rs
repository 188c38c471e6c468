//! The three families of indel length laws.

use serde::{Deserialize, Serialize};
use std::ops::{Index, IndexMut};
use std::sync::LazyLock;

/// Lengths run over 1..=150, and every law is normalised over that range.
pub(crate) const MAX_LENGTH: usize = 150;

/// `ln k` at index k.
pub(crate) static LOG_LENGTH: LazyLock<[f64; MAX_LENGTH + 1]> =
    LazyLock::new(|| std::array::from_fn(|k| libm::log(k as f64)));

static LOG_FACTORIAL: LazyLock<[f64; MAX_LENGTH + 1]> =
    LazyLock::new(|| std::array::from_fn(|k| libm::lgamma(k as f64 + 1.0)));

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "command", derive(clap::ValueEnum))]
pub enum Family {
    /// Length k has weight k^-a: mostly short, with a long tail
    Zipf,
    /// Length k has weight (1-p)^(k-1): the law behind affine gap costs
    Geometric,
    /// Length k has weight λ^k / k!: lengths cluster around λ
    Poisson,
}

impl Family {
    pub const ALL: [Self; 3] = [Self::Zipf, Self::Geometric, Self::Poisson];

    /// As in flags, JSON and tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::Zipf => "zipf",
            Self::Geometric => "geometric",
            Self::Poisson => "poisson",
        }
    }

    /// As in a sentence.
    pub fn label(self) -> &'static str {
        match self {
            Self::Zipf => "Zipf",
            Self::Geometric => "geometric",
            Self::Poisson => "Poisson",
        }
    }

    pub(crate) fn shape_symbol(self) -> &'static str {
        match self {
            Self::Zipf => "a",
            Self::Geometric => "p",
            Self::Poisson => "λ",
        }
    }

    /// The ends of the shape's published prior, which is uniform. Each range gives mean lengths from about 1.5 to 25.
    pub(crate) fn shape_prior(self) -> [f64; 2] {
        match self {
            Self::Zipf => [1.03, 2.78],
            Self::Geometric => [0.04, 0.66],
            Self::Poisson => [1.5, 25.0],
        }
    }

    /// The shapes that can be simulated.
    pub(crate) fn shape_limits(self) -> [f64; 2] {
        match self {
            Self::Zipf => [0.01, 20.0],
            Self::Geometric => [0.001, 0.999],
            Self::Poisson => [0.01, 100.0],
        }
    }

    /// All three are exponential families: the log weight of length k is `θ(shape)·T(k) + h(k)`. This is θ.
    pub(crate) fn natural_parameter(self, shape: f64) -> f64 {
        match self {
            Self::Zipf => -shape,
            Self::Geometric => libm::log1p(-shape),
            Self::Poisson => libm::log(shape),
        }
    }

    /// T(k) and h(k) of [`Self::natural_parameter`].
    pub(crate) fn sufficient_statistic(self, length: usize) -> (f64, f64) {
        match self {
            Self::Zipf => (LOG_LENGTH[length], 0.0),
            Self::Geometric => (length as f64 - 1.0, 0.0),
            Self::Poisson => (length as f64, -LOG_FACTORIAL[length]),
        }
    }
}

/// One value for each family.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ByFamily<T> {
    pub zipf: T,
    pub geometric: T,
    pub poisson: T,
}

impl<T> ByFamily<T> {
    pub(crate) fn from_fn(f: impl FnMut(Family) -> T) -> Self {
        Family::ALL.map(f).into()
    }
}

impl ByFamily<f64> {
    pub fn values(&self) -> [f64; 3] {
        [self.zipf, self.geometric, self.poisson]
    }

    /// The family with the largest value.
    pub fn best(&self) -> Family {
        Family::ALL[crate::numeric::argmax(&self.values())]
    }
}

impl<T> From<[T; 3]> for ByFamily<T> {
    fn from([zipf, geometric, poisson]: [T; 3]) -> Self {
        Self { zipf, geometric, poisson }
    }
}

impl<T> Index<Family> for ByFamily<T> {
    type Output = T;

    fn index(&self, family: Family) -> &T {
        match family {
            Family::Zipf => &self.zipf,
            Family::Geometric => &self.geometric,
            Family::Poisson => &self.poisson,
        }
    }
}

impl<T> IndexMut<Family> for ByFamily<T> {
    fn index_mut(&mut self, family: Family) -> &mut T {
        match family {
            Family::Zipf => &mut self.zipf,
            Family::Geometric => &mut self.geometric,
            Family::Poisson => &mut self.poisson,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LengthLaw {
    pub family: Family,
    /// a, p or λ.
    pub shape: f64,
}

impl LengthLaw {
    /// The law of this family with this mean length, or the nearest that can be simulated.
    pub fn with_mean(family: Family, mean: f64) -> Self {
        let [low, high] = family.shape_limits();
        let closeness = |shape: f64| -(Self { family, shape }.mean() - mean).abs();
        Self { family, shape: crate::numeric::maximise(low, high, 1e-6, closeness) }
    }

    /// The unnormalised weight of length k, at index k - 1.
    pub(crate) fn weights(self) -> [f64; MAX_LENGTH] {
        let theta = self.family.natural_parameter(self.shape);
        std::array::from_fn(|i| {
            let (statistic, base) = self.family.sufficient_statistic(i + 1);
            libm::exp(theta * statistic + base)
        })
    }

    /// The probability of length k, at index k - 1.
    pub(crate) fn probabilities(self) -> [f64; MAX_LENGTH] {
        let weights = self.weights();
        let total: f64 = weights.iter().sum();
        weights.map(|weight| weight / total)
    }

    pub fn mean(self) -> f64 {
        self.probabilities().iter().zip(1..).map(|(p, k)| p * f64::from(k)).sum()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Insertion,
    Deletion,
}

impl Kind {
    pub fn name(self) -> &'static str {
        if self == Self::Insertion { "insertion" } else { "deletion" }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_prior_spans_mean_lengths_from_about_one_and_a_half_to_25() {
        for family in Family::ALL {
            let means = crate::numeric::sorted(family.shape_prior().map(|shape| LengthLaw { family, shape }.mean()));
            assert!((1.45..2.0).contains(&means[0]) && (24.0..26.0).contains(&means[1]), "{family:?}: {means:?}");
        }
    }

    #[test]
    fn a_law_is_found_from_its_mean() {
        for family in Family::ALL {
            for mean in [1.2, 4.0, 30.0] {
                assert!((LengthLaw::with_mean(family, mean).mean() - mean).abs() < 1e-2, "{family:?}, {mean}");
            }
        }
    }

    #[test]
    fn neighbouring_lengths_have_the_defining_ratios() {
        let third_over_second = |family, shape| {
            let p = LengthLaw { family, shape }.probabilities();
            p[2] / p[1]
        };
        assert!((third_over_second(Family::Zipf, 2.0) - 4.0 / 9.0).abs() < 1e-12);
        assert!((third_over_second(Family::Geometric, 0.25) - 0.75).abs() < 1e-12);
        assert!((third_over_second(Family::Poisson, 6.0) - 2.0).abs() < 1e-12);
    }
}
