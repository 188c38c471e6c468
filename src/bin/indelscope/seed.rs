//! The value of `--seed`.

use crate::prose::tell;
use anyhow::Context;
use std::str::FromStr;

#[derive(Clone, Copy)]
pub enum Seed {
    Given(u64),
    Random,
}

impl FromStr for Seed {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "random" => Ok(Self::Random),
            _ => text.parse().map(Self::Given).map_err(|_| "expected a whole number from 0 up, or `random`"),
        }
    }
}

impl Seed {
    /// A seed that is drawn is told at once, so that even a run that is cut short can be repeated.
    pub fn resolve(self) -> anyhow::Result<u64> {
        match self {
            Self::Given(seed) => Ok(seed),
            Self::Random => {
                // 32 bits, because many readers of JSON round integers above 2^53.
                let seed = getrandom::u32().ok().context("the system gave no random seed. Give --seed a number")?;
                tell(&format!("The seed is {seed}. Give --seed {seed} to repeat or resume this."));
                Ok(seed.into())
            }
        }
    }
}
