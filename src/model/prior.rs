//! The six indel models, their parameters and their priors.

use super::{ByFamily, Family, LengthLaw};
use crate::error::Problem;
use crate::limits::{self, within};
use crate::random::Rng;
use rand::RngExt;
use serde::{Deserialize, Serialize};
use std::f64::consts::LOG2_10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Variant {
    /// The simple indel model: insertions and deletions share one rate and one shape.
    Sim,
    /// The rich indel model: each has its own.
    Rim,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Model {
    pub family: Family,
    pub variant: Variant,
}

impl Model {
    pub const COUNT: usize = 6;

    /// Zipf SIM, Zipf RIM, geometric SIM and so on.
    pub(crate) fn at(index: usize) -> Self {
        Self { family: Family::ALL[index / 2], variant: [Variant::Sim, Variant::Rim][index % 2] }
    }

    pub fn index(self) -> usize {
        2 * self.family as usize + self.variant as usize
    }

    /// The six are equally likely.
    pub fn draw(rng: &mut Rng) -> Self {
        Self::at(rng.random_range(0..Self::COUNT as u32) as usize)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameters {
    pub family: Family,
    /// Residues in the ancestral sequence.
    pub root_length: u32,
    /// Events per site per unit of branch length.
    pub insertion_rate: f64,
    pub deletion_rate: f64,
    pub insertion_shape: f64,
    pub deletion_shape: f64,
}

impl Parameters {
    /// Insertions and deletions alike, each at `rate`.
    pub fn simple(family: Family, shape: f64, root_length: u32, rate: f64) -> Self {
        Self {
            family,
            root_length,
            insertion_rate: rate,
            deletion_rate: rate,
            insertion_shape: shape,
            deletion_shape: shape,
        }
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        within("the root length", self.root_length.into(), limits::ROOT_LENGTH)?;
        within("the insertion rate", self.insertion_rate, limits::RATE)?;
        within("the deletion rate", self.deletion_rate, limits::RATE)?;
        within("the insertion shape", self.insertion_shape, self.family.shape_limits())?;
        within("the deletion shape", self.deletion_shape, self.family.shape_limits())
    }

    pub fn insertion_law(&self) -> LengthLaw {
        LengthLaw { family: self.family, shape: self.insertion_shape }
    }

    pub fn deletion_law(&self) -> LengthLaw {
        LengthLaw { family: self.family, shape: self.deletion_shape }
    }
}

/// The ends of uniform priors.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prior {
    pub root_length: [u32; 2],
    /// log10 of the insertion rate plus the deletion rate.
    pub log_total_rate: [f64; 2],
    /// log10 of the insertion rate over the deletion rate, under RIM.
    pub log_rate_ratio: [f64; 2],
    #[serde(default = "published_shapes")]
    pub shapes: ByFamily<[f64; 2]>,
}

fn published_shapes() -> ByFamily<[f64; 2]> {
    ByFamily::from_fn(Family::shape_prior)
}

impl Prior {
    /// The priors of Wygoda et al. (2024), given the shortest and longest ungapped sequence.
    pub fn published(shortest: u32, longest: u32) -> Self {
        Self::around(shortest, longest, [8, 11])
    }

    /// The published priors with more room for the root length: where one kind of event dominates, every tip is
    /// far shorter or longer than the root.
    pub(crate) fn widened(shortest: u32, longest: u32) -> Self {
        Self::around(shortest, longest, [6, 15])
    }

    fn around(shortest: u32, longest: u32, tenths: [u32; 2]) -> Self {
        let root_length = [(shortest, tenths[0]), (longest, tenths[1])].map(|(n, t)| (n.saturating_mul(t) / 10).max(1));
        Self { root_length, log_total_rate: [-4.0, -1.0], log_rate_ratio: [-1.0, 1.0], shapes: published_shapes() }
    }

    /// For sequences so many times as long.
    pub(crate) fn with_root_scaled(&self, factor: f64) -> Self {
        Self { root_length: self.root_length.map(|end| ((f64::from(end) * factor).round() as u32).max(1)), ..*self }
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        let range = |what, [low, high]: [f64; 2], [least, most]: [f64; 2]| {
            within(what, low, [least, most]).and(within(what, high, [low, most]))
        };
        range("an end of the root length's prior", self.root_length.map(f64::from), limits::ROOT_LENGTH)?;
        range("an end of the prior of log10 of the total rate", self.log_total_rate, [-7.0, 0.0])?;
        range("an end of the prior of log10 of the rate ratio", self.log_rate_ratio, [-3.0, 3.0])
    }

    #[inline]
    pub fn draw(&self, model: Model, rng: &mut Rng) -> Parameters {
        let root_length = rng.random_range(self.root_length[0]..=self.root_length[1]);
        let mut uniform = |range| crate::random::uniform(range, rng);
        let total = libm::exp2(LOG2_10 * uniform(self.log_total_rate));
        let insertion_shape = uniform(self.shapes[model.family]);
        let (ratio, deletion_shape) = match model.variant {
            Variant::Sim => (1.0, insertion_shape),
            Variant::Rim => (libm::exp2(LOG2_10 * uniform(self.log_rate_ratio)), uniform(self.shapes[model.family])),
        };
        let deletion_rate = total / (1.0 + ratio);
        Parameters {
            family: model.family,
            root_length,
            insertion_rate: deletion_rate * ratio,
            deletion_rate,
            insertion_shape,
            deletion_shape,
        }
    }
}
