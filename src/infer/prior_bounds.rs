//! Posteriors that press on a bound of their prior, and the wider priors that would free them.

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

impl Pressed {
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
        Quantity::TotalRate => 4.0,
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
