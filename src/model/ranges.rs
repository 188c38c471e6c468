//! The priors as users edit them: a range for each quantity, in its natural unit.

use super::{Family, Kind, Parameters, Prior};
use crate::error::{Problem, ValueProblem};
use crate::limits::{self, within};
use crate::typed::decimal;
use libm::{exp10, log10};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Quantity {
    RootLength,
    TotalRate,
    RateRatio,
    ZipfShape,
    GeometricShape,
    PoissonShape,
}

/// The ranges that replace a method's own.
pub type Ranges = BTreeMap<Quantity, [f64; 2]>;

impl Quantity {
    pub const ALL: [Self; 6] =
        [Self::RootLength, Self::TotalRate, Self::RateRatio, Self::ZipfShape, Self::GeometricShape, Self::PoissonShape];

    pub(crate) fn shape_of(family: Family) -> Self {
        match family {
            Family::Zipf => Self::ZipfShape,
            Family::Geometric => Self::GeometricShape,
            Family::Poisson => Self::PoissonShape,
        }
    }

    /// As in flags and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::RootLength => "root_length",
            Self::TotalRate => "total_rate",
            Self::RateRatio => "rate_ratio",
            Self::ZipfShape => "zipf_shape",
            Self::GeometricShape => "geometric_shape",
            Self::PoissonShape => "poisson_shape",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::RootLength => "root length",
            Self::TotalRate => "total indel rate",
            Self::RateRatio => "insertion/deletion ratio",
            Self::ZipfShape => "Zipf a",
            Self::GeometricShape => "geometric p",
            Self::PoissonShape => "Poisson λ",
        }
    }

    /// The widest range that may be chosen.
    pub(crate) fn limits(self) -> [f64; 2] {
        match self {
            Self::RootLength => limits::ROOT_LENGTH,
            Self::TotalRate => [1e-6, 1.0],
            Self::RateRatio => [0.01, 100.0],
            Self::ZipfShape => [0.8, 5.0],
            Self::GeometricShape => [0.02, 0.9],
            Self::PoissonShape => [0.5, 40.0],
        }
    }

    /// Reads `LOW,HIGH`, or `LOW to HIGH` as the docs write it.
    pub fn parse_range(self, text: &str) -> Result<[f64; 2], Problem> {
        let (low, high) = [" to ", ",", ";", "–", " - ", " "]
            .iter()
            .find_map(|mark| text.trim().split_once(mark))
            .unwrap_or_default();
        let range = decimal(low).ok().zip(decimal(high).ok()).ok_or(ValueProblem::NotARange)?.into();
        self.check(range).map(|()| range)
    }

    pub(crate) fn check(self, [low, high]: [f64; 2]) -> Result<(), Problem> {
        within(self.label(), low, self.limits()).and(within(self.label(), high, self.limits()))?;
        // A point would leave the posterior nothing to move in.
        if high >= 1.01 * low { Ok(()) } else { Err(ValueProblem::NotARange.into()) }
    }

    /// To the scale on which the prior is uniform.
    pub(crate) fn to_uniform(self, value: f64) -> f64 {
        if matches!(self, Self::TotalRate | Self::RateRatio) { log10(value) } else { value }
    }

    /// A shape is that of insertions, unless `kind` says otherwise.
    pub(crate) fn value(self, parameters: &Parameters, kind: Option<Kind>) -> f64 {
        match self {
            Self::RootLength => parameters.root_length.into(),
            Self::TotalRate => parameters.insertion_rate + parameters.deletion_rate,
            Self::RateRatio => parameters.insertion_rate / parameters.deletion_rate,
            _ if kind == Some(Kind::Deletion) => parameters.deletion_shape,
            _ => parameters.insertion_shape,
        }
    }
}

impl Prior {
    pub fn range(&self, quantity: Quantity) -> [f64; 2] {
        // Rounded, so that a range that went through its logarithm reads as it was typed.
        let rounded = |x: f64| crate::numeric::round_to_digits(exp10(x), 9);
        match quantity {
            Quantity::RootLength => self.root_length.map(f64::from),
            Quantity::TotalRate => self.log_total_rate.map(rounded),
            Quantity::RateRatio => self.log_rate_ratio.map(rounded),
            Quantity::ZipfShape => self.shapes.zipf,
            Quantity::GeometricShape => self.shapes.geometric,
            Quantity::PoissonShape => self.shapes.poisson,
        }
    }

    /// A range of root lengths must meet this prior's, since no draw from beyond would resemble the data. So must a
    /// range of shapes, since the network has seen no others.
    pub(crate) fn with(mut self, ranges: &Ranges) -> Result<Self, Problem> {
        for (&quantity, &range) in ranges {
            quantity.check(range)?;
            let [low, high] = self.range(quantity);
            if !matches!(quantity, Quantity::TotalRate | Quantity::RateRatio) && (range[0] >= high || range[1] <= low) {
                return Err(ValueProblem::RemotePrior { what: quantity.label(), low, high }.into());
            }
            match quantity {
                Quantity::RootLength => self.root_length = range.map(|end| end.round() as u32),
                Quantity::TotalRate => self.log_total_rate = range.map(log10),
                Quantity::RateRatio => self.log_rate_ratio = range.map(log10),
                Quantity::ZipfShape => self.shapes.zipf = range,
                Quantity::GeometricShape => self.shapes.geometric = range,
                Quantity::PoissonShape => self.shapes.poisson = range,
            }
        }
        Ok(self)
    }
}
