//! The 27 summary statistics of Wygoda et al. (2024), under the names and in the order of their `msastats`.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::collections::HashMap;
use std::ops::{Deref, DerefMut};

pub(crate) const COUNT: usize = 27;

/// Each statistic's name, and what it counts in a few words.
#[rustfmt::skip]
pub const NAMES: [(&str, &str); COUNT] = [
    ("AVG_GAP_SIZE", "Mean gap length"),
    ("MSA_LEN", "Columns"),
    ("MSA_MAX_LEN", "Longest sequence"),
    ("MSA_MIN_LEN", "Shortest sequence"),
    ("TOT_NUM_GAPS", "Gaps in all rows"),
    ("NUM_GAPS_LEN_ONE", "Gaps of length 1"),
    ("NUM_GAPS_LEN_TWO", "Gaps of length 2"),
    ("NUM_GAPS_LEN_THREE", "Gaps of length 3"),
    ("NUM_GAPS_LEN_AT_LEAST_FOUR", "Gaps of length 4+"),
    ("AVG_UNIQUE_GAP_SIZE", "Mean unique gap length"),
    ("TOT_NUM_UNIQUE_GAPS", "Unique gaps"),
    ("NUM_GAPS_LEN_ONE_POS_1_GAPS", "Length 1, in one row"),
    ("NUM_GAPS_LEN_ONE_POS_2_GAPS", "Length 1, in two rows"),
    ("NUM_GAPS_LEN_ONE_POS_N_MINUS_1_GAPS", "Length 1, in all but one"),
    ("NUM_GAPS_LEN_TWO_POS_1_GAPS", "Length 2, in one row"),
    ("NUM_GAPS_LEN_TWO_POS_2_GAPS", "Length 2, in two rows"),
    ("NUM_GAPS_LEN_TWO_POS_N_MINUS_1_GAPS", "Length 2, in all but one"),
    ("NUM_GAPS_LEN_THREE_POS_1_GAPS", "Length 3, in one row"),
    ("NUM_GAPS_LEN_THREE_POS_2_GAPS", "Length 3, in two rows"),
    ("NUM_GAPS_LEN_THREE_POS_N_MINUS_1_GAPS", "Length 3, in all but one"),
    ("NUM_GAPS_LEN_AT_LEAST_FOUR_POS_1_GAPS", "Length 4+, in one row"),
    ("NUM_GAPS_LEN_AT_LEAST_FOUR_POS_2_GAPS", "Length 4+, in two rows"),
    ("NUM_GAPS_LEN_AT_LEAST_FOUR_POS_N_MINUS_1_GAPS", "Length 4+, in all but one"),
    ("MSA_POSITION_WITH_0_GAPS", "Columns with no gap"),
    ("MSA_POSITION_WITH_1_GAPS", "Columns with one gap"),
    ("MSA_POSITION_WITH_2_GAPS", "Columns with two gaps"),
    ("MSA_POSITION_WITH_N_MINUS_1_GAPS", "Columns with one residue"),
];

pub(crate) const MEAN_GAP_LENGTH: usize = 0;
pub(crate) const COLUMNS: usize = 1;
pub(crate) const LONGEST: usize = 2;
pub(crate) const SHORTEST: usize = 3;
pub(crate) const GAPS: usize = 4;
/// The first of four: lengths 1, 2, 3 and 4 or more.
pub(crate) const GAPS_BY_LENGTH: usize = 5;
pub(crate) const MEAN_UNIQUE_GAP_LENGTH: usize = 9;
pub const UNIQUE_GAPS: usize = 10;
/// The first of twelve: for each length, shared by 1, 2 and n - 1 rows.
pub(crate) const UNIQUE_GAPS_BY_SHARING: usize = 11;
/// The first of four: columns with 0, 1, 2 and n - 1 gaps.
pub(crate) const COLUMNS_BY_GAPS: usize = 23;

/// The statistics of these indices, as a list within a sentence.
pub(crate) fn quoted_meanings(indices: impl Iterator<Item = usize>) -> String {
    crate::wording::list(indices.map(|k| format!("“{}”", NAMES[k].1.to_lowercase())))
}

/// One value for each statistic. It is written as a map from their names.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ByStatistic<T>(pub [T; COUNT]);

pub type Statistics = ByStatistic<f64>;

impl<T> ByStatistic<T> {
    pub(crate) fn from_fn(f: impl FnMut(usize) -> T) -> Self {
        Self(std::array::from_fn(f))
    }
}

impl<T> Deref for ByStatistic<T> {
    type Target = [T; COUNT];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T> DerefMut for ByStatistic<T> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<T: Serialize> Serialize for ByStatistic<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(NAMES.iter().map(|name| name.0).zip(&self.0))
    }
}

impl<'de, T: Deserialize<'de> + Default> Deserialize<'de> for ByStatistic<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut named = HashMap::<String, T>::deserialize(deserializer)?;
        let mut values = Self::default();
        for (value, (name, _)) in values.iter_mut().zip(NAMES) {
            *value = named.remove(name).ok_or_else(|| serde::de::Error::missing_field(name))?;
        }
        Ok(values)
    }
}
