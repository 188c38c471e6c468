//! Two ways of failing to fit that the 27 statistics cannot see.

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
    /// The first and last, counted from 1 in the alignment that was analysed. Both are 0 if it has no inner gap.
    pub columns: [u32; 2],
    /// Its shares of the indels and of the residues.
    pub indels: f64,
    pub residues: f64,
    /// Their difference, times the square root of the number of indels.
    pub score: f64,
    pub p_value: f64,
}

impl Hump {
    pub fn fails(&self) -> bool {
        self.p_value <= UNLIKELY
    }
}

impl Crowding {
    pub fn is_significant(&self) -> bool {
        self.p_value <= UNLIKELY
    }
}
