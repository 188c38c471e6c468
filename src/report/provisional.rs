//! What a run can say before it is finished. None of it is ever saved.

use crate::model::{ByFamily, Family};
use crate::wording::{list, probability};

fn chances(families: &ByFamily<f64>) -> String {
    list(Family::ALL.map(|family| format!("{} {}", family.label(), probability(families[family]))))
}

pub(crate) fn first_guess(families: &ByFamily<f64>) -> String {
    format!("The first guess is {}. It is not yet calibrated, and the law may not fit.", chances(families))
}

pub(crate) fn untested(families: &ByFamily<f64>) -> String {
    format!("Calibrated, the probabilities are {}. Whether the law fits is still being tested.", chances(families))
}
