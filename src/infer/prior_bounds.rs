//! Posteriors that press on a bound of their prior, and the wider priors that would free them.

use crate::error::Problem;
use crate::model::{Family, Kind, Parameters, Prior, Quantity, Ranges};
use crate::numeric::round_to_digits;
use crate::report::{Bound, Caution};

/// A posterior presses on a bound when over a third of it lies in this share of the prior's range.
const EDGE: f64 = 0.03;

#[derive(Default)]
pub(crate) struct Pressed {
    pub cautions: Vec<Caution>,
    pub wider: Ranges,
}

/// `averaged` is over all models, and `of_family` is given the most probable family.
pub(crate) fn find(prior: &Prior, averaged: &[Parameters], family: Family, of_family: &[Parameters]) -> Pressed {
    let mut pressed = Pressed::default();
    pressed.check(prior, Quantity::RootLength, None, averaged);
    pressed.check(prior, Quantity::TotalRate, None, averaged);
    for kind in [Kind::Insertion, Kind::Deletion] {
        pressed.check(prior, Quantity::shape_of(family), Some(kind), of_family);
    }
    pressed
}

/// A run's prior, and what became of its ranges.
pub(super) struct Priors<'a> {
    pub prior: Prior,
    /// The ranges that the run widened.
    pub widened: Ranges,
    /// Those that the user set, which stay.
    chosen: &'a Ranges,
}

impl<'a> Priors<'a> {
    pub(super) fn new(default: Prior, chosen: &'a Ranges) -> Result<Self, Problem> {
        Ok(Self { prior: default.with(chosen)?, widened: Ranges::new(), chosen })
    }

    /// Takes on those of these ranges that the user did not set, and returns whether there were any.
    pub(super) fn widen(&mut self, wider: &Ranges) -> Result<bool, Problem> {
        let mut free = wider.clone();
        free.retain(|quantity, _| !self.chosen.contains_key(quantity));
        self.prior = self.prior.with(&free)?;
        self.widened.extend(&free);
        Ok(!free.is_empty())
    }

    /// If a `likely` total rate is already past the prior, a range that holds a `possible` one. Simulations under a
    /// prior that cannot reach the data would not show as much.
    pub(super) fn room_for_rate(&self, [likely, possible]: [f64; 2]) -> Ranges {
        let rate = Quantity::TotalRate;
        let [low, limit] = self.prior.range(rate);
        let mut high = limit;
        while likely > limit && high < possible.min(rate.limits()[1]) {
            high = widened(rate, high, Bound::Upper);
        }
        (high > limit).then_some((rate, [low, high])).into_iter().collect()
    }
}

impl Pressed {
    /// `of_rim` is given a model in which the two rates may differ.
    pub(super) fn check_ratio(&mut self, prior: &Prior, of_rim: &[Parameters]) {
        self.check(prior, Quantity::RateRatio, None, of_rim);
    }

    fn check(&mut self, prior: &Prior, quantity: Quantity, kind: Option<Kind>, sample: &[Parameters]) {
        let [low, high] = prior.range(quantity);
        let edge = EDGE * (quantity.to_uniform(high) - quantity.to_uniform(low));
        for (bound, limit) in [(Bound::Lower, low), (Bound::Upper, high)] {
            let is_near = |parameters: &&Parameters| {
                (quantity.to_uniform(quantity.value(parameters, kind)) - quantity.to_uniform(limit)).abs() < edge
            };
            if 3 * sample.iter().filter(is_near).count() <= sample.len() {
                continue;
            }
            self.cautions.push(Caution::OnBound { quantity, kind, bound, limit });
            let moved = widened(quantity, limit, bound);
            if moved != limit {
                let [lower, upper] = self.wider.entry(quantity).or_insert([low, high]);
                *(if bound == Bound::Lower { lower } else { upper }) = moved;
            }
        }
    }
}

/// Far enough to free most posteriors in one step, and rounded so that it can be typed.
fn widened(quantity: Quantity, limit: f64, bound: Bound) -> f64 {
    let factor = match quantity {
        Quantity::TotalRate | Quantity::RateRatio => 4.0,
        Quantity::PoissonShape => 2.0,
        _ => 1.5,
    };
    let moved = match bound {
        Bound::Lower => limit / factor,
        Bound::Upper => limit * factor,
    };
    let [least, most] = quantity.limits();
    round_to_digits(moved, 3).clamp(least, most)
}
