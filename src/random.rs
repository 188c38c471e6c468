//! Random streams. Each simulation has its own, so that the number of threads cannot change a result.

use rand::{RngExt, SeedableRng};
use rand_distr::Distribution;

pub type Rng = rand::rngs::Xoshiro256PlusPlus;

/// What a stream is spent on. The numbers are part of what a seed means: never renumber them.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    Simulate = 1,
    Pilot = 2,
    Training = 3,
    Network = 4,
    Adequacy = 5,
    Prediction = 6,
    Table = 7,
    Test = 8,
    History = 9,
}

/// The stream of item `index` (below 2^56) among those drawn for `purpose`.
pub fn stream(seed: u64, purpose: Purpose, index: u64) -> Rng {
    // The seed is mixed first, or seeds s and s + 1 would share their streams.
    Rng::seed_from_u64(mix(mix(seed) ^ ((purpose as u64) << 56 | index)))
}

/// SplitMix64's finaliser, a bijection.
fn mix(mut x: u64) -> u64 {
    x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

pub fn uniform([low, high]: [f64; 2], rng: &mut Rng) -> f64 {
    low + (high - low) * rng.random::<f64>()
}

pub fn log_uniform([low, high]: [f64; 2], rng: &mut Rng) -> f64 {
    low * libm::pow(high / low, rng.random())
}

/// A factor whose logarithm is normal, with mean 0 and this deviation. By Box and Muller's method on `libm`, since
/// these draws are used as they are and must agree to the last bit on every machine.
pub(crate) fn log_normal(deviation: f64, rng: &mut Rng) -> f64 {
    let radius = (-2.0 * libm::log(1.0 - rng.random::<f64>())).sqrt();
    libm::exp(deviation * radius * libm::cos(std::f64::consts::TAU * rng.random::<f64>()))
}

/// A draw from the exponential law of mean 1. The ziggurat calls the platform's `exp` and `ln` for about one draw
/// in fifty, but draws are only ever compared or rounded, so a different last bit changes about one in 10^15.
#[inline(always)]
pub(crate) fn exponential(rng: &mut Rng) -> f64 {
    rand_distr::Exp1.sample(rng)
}
