//! Draws lengths from a law without building its table: most simulations need only a handful.

use super::law::LOG_LENGTH;
use super::{Family, LengthLaw, MAX_LENGTH};
use crate::random::{Rng, exponential};
use rand::RngExt;

/// Zipf lengths are proposed from the octaves 1, 2-3, 4-7, ..., 128-255.
const OCTAVES: usize = 8;

const RECIPROCAL: [f64; MAX_LENGTH + 2] = {
    let mut table = [0.0; MAX_LENGTH + 2];
    let mut k = 1;
    while k < table.len() {
        table[k] = 1.0 / k as f64;
        k += 1;
    }
    table
};

#[derive(Clone, Copy)]
pub(crate) enum LengthSampler {
    Zipf { exponent: f64, cumulative: [f64; OCTAVES] },
    Geometric { scale: f64 },
    Poisson { lambda: f64, total: f64 },
}

impl LengthSampler {
    #[inline]
    pub(crate) fn new(LengthLaw { family, shape }: LengthLaw) -> Self {
        match family {
            Family::Zipf => {
                // Octave j has 2^j lengths, none heavier than 2^(-ja).
                let step = libm::exp2(1.0 - shape);
                let mut weight = 1.0;
                let mut total = 0.0;
                let cumulative = std::array::from_fn(|_| {
                    total += weight;
                    weight *= step;
                    total
                });
                Self::Zipf { exponent: shape, cumulative }
            }
            Family::Geometric => Self::Geometric { scale: -1.0 / libm::log(1.0 - shape) },
            Family::Poisson => Self::Poisson { lambda: shape, total: libm::exp(shape) - 1.0 },
        }
    }

    #[inline(always)]
    pub(crate) fn sample(&self, rng: &mut Rng) -> u32 {
        loop {
            if let Some(length) = self.propose(rng).filter(|&length| length <= MAX_LENGTH) {
                return length as u32;
            }
        }
    }

    #[inline(always)]
    fn propose(&self, rng: &mut Rng) -> Option<usize> {
        match *self {
            Self::Zipf { exponent, ref cumulative } => {
                let at = rng.random::<f64>() * cumulative[OCTAVES - 1];
                let octave: usize = cumulative[..OCTAVES - 1].iter().map(|&end| usize::from(end <= at)).sum();
                let first = 1 << octave;
                let length = first + (rng.random::<u8>() as usize & (first - 1));
                // Accept with probability (length / first)^-a.
                let cost = exponent * (LOG_LENGTH.get(length)? - LOG_LENGTH[first]);
                (exponential(rng) >= cost).then_some(length)
            }
            Self::Geometric { scale } => Some(1 + (exponential(rng) * scale) as u32 as usize),
            Self::Poisson { lambda, total } => {
                let mut left = rng.random::<f64>() * total;
                let mut length = 1;
                let mut weight = lambda;
                while left >= weight && length <= MAX_LENGTH {
                    left -= weight;
                    length += 1;
                    weight *= lambda * RECIPROCAL[length];
                }
                Some(length)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::square;
    use crate::random::{Purpose, stream};

    #[test]
    fn frequencies_follow_each_law() {
        const DRAWS: usize = 400_000;
        for family in Family::ALL {
            for shape in family.shape_prior().into_iter().chain(family.shape_limits()) {
                let law = LengthLaw { family, shape };
                let sampler = LengthSampler::new(law);
                let mut rng = stream(1, Purpose::Simulate, 0);
                let mut counts = [0.0; MAX_LENGTH];
                (0..DRAWS).for_each(|_| counts[sampler.sample(&mut rng) as usize - 1] += 1.0);
                let expected = law.probabilities().map(|p| p * DRAWS as f64);
                let cells = counts.iter().zip(expected).filter(|&(_, e)| e >= 5.0);
                let terms: Vec<f64> = cells.map(|(n, e)| square(n - e) / e).collect();
                // Chi-square on n cells has mean n and variance 2n at most; allow five deviations.
                let n = terms.len() as f64;
                assert!(terms.iter().sum::<f64>() < n + 5.0 * (2.0 * n).sqrt(), "{law:?}");
            }
        }
    }
}
