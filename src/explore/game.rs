//! Guess the law: a few true gap lengths, and the best that anyone can do with them.

use crate::model::sampler::LengthSampler;
use crate::model::shape_grid::{LengthSample, PUBLISHED};
use crate::model::{ByFamily, Family, LengthLaw, Model};
use crate::numeric::softmax;
use crate::random::{Purpose, Rng, stream};
use crate::report::SURE;
use crate::wording::{list, percent, probability, significant};
use rand::RngExt;

/// The numbers of gaps that a round may show.
pub const SIZES: [u32; 3] = [20, 100, 500];

#[derive(Clone, Debug, PartialEq)]
pub struct Round {
    pub law: LengthLaw,
    pub lengths: Vec<u32>,
    /// Exact, given the lengths and the priors.
    pub posterior: ByFamily<f64>,
    pub guess: Option<Family>,
}

impl Round {
    /// The law comes from the priors.
    pub fn new(seed: u64, number: u64, gaps: u32) -> Self {
        let mut rng = stream(seed, Purpose::Test, number);
        let family = Model::draw(&mut rng).family;
        let [low, high] = family.shape_prior();
        Self::of_law(LengthLaw { family, shape: rng.random_range(low..high) }, gaps, &mut rng)
    }

    pub(super) fn of_law(law: LengthLaw, gaps: u32, rng: &mut Rng) -> Self {
        let sampler = LengthSampler::new(law);
        Self::of_lengths(law, (0..gaps).map(|_| sampler.sample(rng)).collect())
    }

    pub(super) fn of_lengths(law: LengthLaw, lengths: Vec<u32>) -> Self {
        let mut sample = LengthSample::default();
        lengths.iter().for_each(|&length| sample.add(length));
        let posterior = softmax(Family::ALL.map(|family| PUBLISHED.log_evidence(&sample, family, 0.0))).into();
        Self { law, lengths, posterior, guess: None }
    }

    /// Once there is a guess.
    pub fn answer(&self) -> Option<String> {
        let chances = Family::ALL.map(|family| format!("{} {}", family.label(), probability(self.posterior[family])));
        Some(format!(
            "{} It was {}, with mean length {}. A perfect reasoner, seeing these lengths, would say {}.",
            if self.guess? == self.law.family { "Right." } else { "No." },
            self.law.family.label(),
            significant(self.law.mean(), 2),
            list(chances)
        ))
    }
}

/// How often a perfect reasoner can be sure, at each of [`SIZES`].
pub fn moral() -> String {
    const ROUNDS: u32 = 400;
    let sure = |gaps: u32| {
        let rounds = (0..ROUNDS).map(|number| Round::new(0, number.into(), gaps).posterior);
        let share = rounds.filter(|posterior| posterior[posterior.best()] >= SURE).count() as f64 / f64::from(ROUNDS);
        format!("{} of rounds with {gaps} gaps", percent(share))
    };
    format!(
        "Even a perfect reasoner is 90% sure in only {}. And these are true lengths: an aligner blurs them further.",
        list(SIZES.map(sure))
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_perfect_reasoner_is_right_as_often_as_it_believes() {
        let rounds: Vec<_> = (0..4_000).map(|number| Round::new(1, number, 20)).collect();
        let believed: f64 = rounds.iter().map(|round| round.posterior[round.posterior.best()]).sum();
        let right = rounds.iter().filter(|round| round.posterior.best() == round.law.family).count() as f64;
        // The count's standard deviation is at most √(4,000 / 4) = 32.
        assert!((believed - right).abs() < 3.0 * 32.0 && right < 3_800.0, "{believed} {right}");
    }
}
