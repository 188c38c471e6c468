//! Small descriptive statistics.

/// The mean, or 0 for no values.
pub fn mean(values: &[f64]) -> f64 {
    ratio(values.iter().sum(), values.len() as f64)
}

/// The sample standard deviation, or 0 for fewer than two values.
pub fn deviation(values: &[f64]) -> f64 {
    let centre = mean(values);
    let squares: f64 = values.iter().map(|x| square(x - centre)).sum();
    ratio(squares, values.len() as f64 - 1.0).sqrt()
}

/// To so many significant digits, but never within the whole part.
pub(crate) fn round_to_digits(value: f64, digits: i32) -> f64 {
    // Both the rounded integer and the power of ten are exact, so their quotient is the number as it would be typed.
    let decimals = (digits - 1 - libm::log10(value.abs()).floor().max(-12.0) as i32).max(0);
    let unit = (0..decimals).fold(1.0, |unit, _| unit * 10.0);
    (value * unit).round() / unit
}

pub(crate) fn square(x: f64) -> f64 {
    x * x
}

/// `sum / count`, where an average over nothing is 0.
pub(crate) fn ratio(sum: f64, count: f64) -> f64 {
    if count > 0.0 { sum / count } else { 0.0 }
}

/// The share of `items` that pass, or 0 for no items.
pub(crate) fn share<T>(items: &[T], passes: impl Fn(&T) -> bool) -> f64 {
    ratio(items.iter().filter(|item| passes(item)).count() as f64, items.len() as f64)
}

pub fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values
}

/// The `share` quantile of non-empty ascending values, interpolated linearly.
pub fn quantile(ascending: &[f64], share: f64) -> f64 {
    let position = share * (ascending.len() - 1) as f64;
    let below = position as usize;
    let above = (below + 1).min(ascending.len() - 1);
    ascending[below] + (position - below as f64) * (ascending[above] - ascending[below])
}

/// Pearson's correlation, unless one of the two does not vary.
pub(crate) fn correlation(points: &[[f64; 2]]) -> Option<f64> {
    let [x, y] = [0, 1].map(|axis| points.iter().map(|point| point[axis]).collect::<Vec<_>>());
    let centre = [mean(&x), mean(&y)];
    let spread = deviation(&x) * deviation(&y);
    let products: f64 = points.iter().map(|[x, y]| (x - centre[0]) * (y - centre[1])).sum();
    (spread > 1e-12).then(|| products / (points.len() - 1) as f64 / spread)
}

/// Wilson's 95% interval for a share seen in `count` trials.
pub(crate) fn wilson_interval(share: f64, count: f64) -> [f64; 2] {
    let pull = square(1.96) / count.max(1.0);
    let half = (pull * share * (1.0 - share) + square(pull) / 4.0).sqrt();
    [-half, half].map(|side| (share + pull / 2.0 + side) / (1.0 + pull))
}

/// The chance of at least so many hits.
pub(crate) fn binomial_tail(at_least: u32, trials: u32, chance: f64) -> f64 {
    let log_factorial = |n: u32| libm::lgamma(f64::from(n) + 1.0);
    let log_probability = |hits: u32| {
        let ways = log_factorial(trials) - log_factorial(hits) - log_factorial(trials - hits);
        ways + f64::from(hits) * libm::log(chance) + f64::from(trials - hits) * libm::log(1.0 - chance)
    };
    libm::exp(log_sum_exp(&Vec::from_iter((at_least..=trials).map(log_probability))))
}

/// The index of the first largest value.
pub fn argmax(values: &[f64]) -> usize {
    (0..values.len()).fold(0, |best, i| if values[i] > values[best] { i } else { best })
}

/// The least that `combine` makes of two values at the same place, as far as the shorter list goes. Several minima are
/// kept side by side, so that it compiles to vector instructions.
#[inline(always)]
pub(crate) fn least_of(a: &[f64], b: &[f64], combine: impl Fn(f64, f64) -> f64) -> f64 {
    const LANES: usize = 8;
    let lesser = |x: f64, y: f64| if x < y { x } else { y };
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<LANES>(), b[..length].as_chunks::<LANES>());
    let mut least = [f64::INFINITY; LANES];
    for (a, b) in a.iter().zip(b) {
        least = std::array::from_fn(|lane| lesser(least[lane], combine(a[lane], b[lane])));
    }
    a_rest.iter().zip(b_rest).map(|(&a, &b)| combine(a, b)).chain(least).fold(f64::INFINITY, lesser)
}

/// Turns log weights into probabilities.
pub fn softmax<const N: usize>(log_weights: [f64; N]) -> [f64; N] {
    let top = log_weights[argmax(&log_weights)];
    let weights = log_weights.map(|x| libm::exp(x - top));
    let total: f64 = weights.iter().sum();
    weights.map(|w| w / total)
}

/// `ln Σ exp(x)`, without overflow.
pub(crate) fn log_sum_exp(values: &[f64]) -> f64 {
    let top = values[argmax(values)];
    // Terms this far below the largest add less than 1e-8 each.
    let near = values.iter().filter(|&&x| x > top - 19.0);
    top + libm::log(near.map(|x| libm::exp(x - top)).sum())
}

/// The argument in `[low, high]` that maximises a function with one peak, by golden-section search.
pub(crate) fn maximise(mut low: f64, mut high: f64, tolerance: f64, mut f: impl FnMut(f64) -> f64) -> f64 {
    const SHRINK: f64 = 0.618_033_988_749_895;
    let mut a = high - SHRINK * (high - low);
    let mut b = low + SHRINK * (high - low);
    let mut at_a = f(a);
    let mut at_b = f(b);
    while high - low > tolerance {
        if at_a >= at_b {
            high = b;
            b = a;
            at_b = at_a;
            a = high - SHRINK * (high - low);
            at_a = f(a);
        } else {
            low = a;
            a = b;
            at_a = at_b;
            b = low + SHRINK * (high - low);
            at_b = f(b);
        }
    }
    (low + high) / 2.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_binomial_tail_matches_a_hand_value() {
        assert!((binomial_tail(2, 3, 1.0 / 3.0) - 7.0 / 27.0).abs() < 1e-12);
    }

    #[test]
    fn descriptive_statistics_match_hand_values() {
        let values = [1.0, 2.0, 4.0, 9.0];
        assert_eq!(mean(&values), 4.0);
        assert!((deviation(&values) - (38.0f64 / 3.0).sqrt()).abs() < 1e-12);
        assert_eq!([0.0, 0.5, 1.0].map(|q| quantile(&values, q)), [1.0, 3.0, 9.0]);
        assert_eq!((mean(&[]), deviation(&[3.0])), (0.0, 0.0));
    }

    #[test]
    fn golden_section_finds_a_peak() {
        assert!((maximise(-3.0, 10.0, 1e-6, |x| -square(x - 2.5)) - 2.5).abs() < 1e-5);
    }
}
