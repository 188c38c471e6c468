//! Scores a classifier on simulations of known origin.

use crate::model::Family;
use crate::numeric::{argmax, ratio};
use crate::report::{CalibrationBin, SURE, Validation};

const BINS: usize = 10;

/// From each simulation's true family and the three probabilities that it was given.
pub(crate) fn validate(cases: impl IntoIterator<Item = (Family, [f64; 3])>) -> Validation {
    let mut confusion = [[0u32; 3]; 3];
    let mut sure = 0.0;
    let mut sure_and_right = 0.0;
    let mut bins = [CalibrationBin { predicted: 0.0, observed: 0.0, count: 0 }; BINS];
    for (truth, probabilities) in cases {
        let truth = truth as usize;
        let best = argmax(&probabilities);
        confusion[truth][best] += 1;
        sure += f64::from(probabilities[best] >= SURE);
        sure_and_right += f64::from(probabilities[best] >= SURE && best == truth);
        for (family, p) in probabilities.into_iter().enumerate() {
            let bin = &mut bins[((p * BINS as f64) as usize).min(BINS - 1)];
            bin.predicted += p;
            bin.observed += f64::from(family == truth);
            bin.count += 1;
        }
    }
    let total = f64::from(confusion.iter().flatten().sum::<u32>());
    let averaged = |bin: CalibrationBin| {
        let n = f64::from(bin.count);
        CalibrationBin { predicted: bin.predicted / n, observed: bin.observed / n, ..bin }
    };
    Validation {
        confusion,
        accuracy: accuracy(&confusion),
        sure: ratio(sure, total),
        right_when_sure: (sure > 0.0).then(|| sure_and_right / sure),
        calibration: bins.into_iter().filter(|bin| bin.count > 0).map(averaged).collect(),
    }
}

pub(crate) fn accuracy(confusion: &[[u32; 3]; 3]) -> f64 {
    let total = confusion.iter().flatten().copied().map(f64::from).sum();
    ratio((0..3).map(|family| f64::from(confusion[family][family])).sum(), total)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_the_truth_and_columns_the_choice() {
        let cases = [
            (Family::Zipf, [0.95, 0.05, 0.0]),
            (Family::Zipf, [0.0, 0.08, 0.92]),
            (Family::Geometric, [0.4, 0.6, 0.0]),
        ];
        let scores = validate(cases);
        assert_eq!(scores.confusion, [[1, 0, 1], [0, 1, 0], [0, 0, 0]]);
        assert_eq!((scores.accuracy, scores.sure, scores.right_when_sure), (2.0 / 3.0, 2.0 / 3.0, Some(0.5)));
        let top = scores.calibration.last().unwrap();
        assert_eq!((top.count, top.observed), (2, 0.5));
    }
}
