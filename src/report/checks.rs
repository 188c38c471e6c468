//! Two things that the 27 statistics cannot see.

use crate::wording::{count, percent};
use serde::{Deserialize, Serialize};

/// A check fails if at most this share of the replicates score as high.
const UNLIKELY: f64 = 0.01;

/// The likeliest second hump in the indels' lengths.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hump {
    /// Its centre.
    pub length: u32,
    pub p_value: f64,
}

/// The stretch that holds the most indels for its size.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Crowding {
    /// The first and last, counted from 1 in the user's file. Both are 0 if it has no inner gap.
    pub columns: [u32; 2],
    /// Its shares of the indels and of the residues.
    pub indels: f64,
    pub residues: f64,
    /// Their difference, times the square root of the number of indels.
    pub score: f64,
    /// Among simulations that have one rate for all sites.
    pub p_value: f64,
    /// The share of the indels in the busiest fifth of the sites, and its mean in those simulations. Both are absent
    /// from reports of release 0.1.0.
    #[serde(default)]
    pub busiest_fifth: Option<f64>,
    #[serde(default)]
    pub busiest_fifth_by_chance: Option<f64>,
}

impl Hump {
    pub fn fails(&self) -> bool {
        self.p_value <= UNLIKELY
    }
}

impl Crowding {
    /// A description, not a caution: the simulations have uneven rates too.
    pub(super) fn sentence(&self) -> Option<String> {
        let (found, by_chance) =
            self.busiest_fifth.zip(self.busiest_fifth_by_chance).filter(|_| self.columns[0] > 0)?;
        let mut text = format!(
            "{} of the indels fall in 20% of the sites; with one rate for all sites, about {} would.",
            percent(found),
            percent(by_chance)
        );
        if self.is_significant() {
            let [first, last] = self.columns.map(count);
            text += &format!(" They crowd most in columns {first} to {last}. The rates are averages over all sites.");
        }
        Some(text)
    }

    pub fn is_significant(&self) -> bool {
        self.p_value <= UNLIKELY
    }
}
