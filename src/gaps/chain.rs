//! The Markov chain of an alignment's columns, after Schönhuth, Salari and Sahinalp (2010), and its tail probabilities.
//!
//! The states are M1 (matches before the first gap), I (gap columns), M2 (matches between gaps) and M3 (matches after
//! the last). Every path starts in M1.

/// How often each transition was taken. Stored models hold the counts in the order of the indices below.
pub(crate) type Transitions = [u64; 10];

const M1_TO_M1: usize = 0;
const M1_TO_I: usize = 1;
const M1_TO_END: usize = 2;
const I_TO_I: usize = 3;
const I_TO_M2: usize = 4;
const I_TO_M3: usize = 5;
const M2_TO_M2: usize = 6;
const M2_TO_I: usize = 7;
const M3_TO_M3: usize = 8;
const M3_TO_END: usize = 9;

const FROM_M1: &[usize] = &[M1_TO_M1, M1_TO_I, M1_TO_END];
const FROM_I: &[usize] = &[I_TO_I, I_TO_M2, I_TO_M3];
const FROM_M2: &[usize] = &[M2_TO_M2, M2_TO_I];
const FROM_M3: &[usize] = &[M3_TO_M3, M3_TO_END];

/// `runs` are the lengths of the runs of matches and gaps in turn, starting and ending with matches.
pub(crate) fn transitions(runs: &[usize]) -> Transitions {
    let mut counts = Transitions::default();
    let last = runs.len() - 1;
    for (index, &length) in runs.iter().enumerate() {
        let (staying, leaving) = match index {
            0 => (M1_TO_M1, if last == 0 { M1_TO_END } else { M1_TO_I }),
            _ if index == last => (M3_TO_M3, M3_TO_END),
            _ if index % 2 == 1 => (I_TO_I, if index + 1 == last { I_TO_M3 } else { I_TO_M2 }),
            _ => (M2_TO_M2, M2_TO_I),
        };
        counts[staying] += length as u64 - 1;
        counts[leaving] += 1;
    }
    counts
}

/// q1 to q6: the chances of M1 to M1, M1 to I, I to I, I to M2, M2 to M2 and M3 to M3.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chain(pub [f64; 6]);

impl Chain {
    /// With one added to each count.
    pub(crate) fn estimate(counts: &Transitions) -> Self {
        let smoothed = |transition: usize| counts[transition] as f64 + 1.0;
        let chance = |transition: usize, among: &[usize]| {
            smoothed(transition) / among.iter().copied().map(smoothed).sum::<f64>()
        };
        Self([
            chance(M1_TO_M1, FROM_M1),
            chance(M1_TO_I, FROM_M1),
            chance(I_TO_I, FROM_I),
            chance(I_TO_M2, FROM_I),
            chance(M2_TO_M2, FROM_M2),
            chance(M3_TO_M3, FROM_M3),
        ])
    }

    /// The chance that at least `d` gaps are `k` or more long, in a path of `n` columns.
    #[cfg(test)]
    pub(crate) fn tail(&self, n: usize, d: usize, k: usize) -> f64 {
        self.tails(n, d, k)[d - 1]
    }

    /// The same for each d from 1 to `most`.
    pub(crate) fn tails(&self, n: usize, most: usize, k: usize) -> Vec<f64> {
        let mut tails = vec![0.0; most];
        self.sweep(n, most, k, n, |_, found| tails.copy_from_slice(found));
        tails
    }

    /// The whole table, in O(`longest`² · `most`): `visit` gets n, k and the chance for each d.
    pub fn table(&self, longest: usize, most: usize, mut visit: impl FnMut(usize, usize, &[f64])) {
        (1..=longest).for_each(|k| self.sweep(longest, most, k, 2, |n, tails| visit(n, k, tails)));
    }

    /// A forward pass, which reports every length from `from` on. Index c counts the gaps that have reached `k`.
    fn sweep(&self, n: usize, most: usize, k: usize, from: usize, mut visit: impl FnMut(usize, &[f64])) {
        #[derive(Clone, Copy, Default)]
        struct Masses {
            /// In M2 and in M3.
            between: f64,
            after: f64,
            /// In a gap that is still shorter than k, and in one that has been counted.
            short: f64,
            long: f64,
        }
        let [q1, q2, q3, q4, q5, q6] = self.0;
        // Dividing every step by the chain's largest eigenvalue keeps the masses from underflowing.
        let r = q1.max(q6).max((q3 + q5 + ((q3 - q5) * (q3 - q5) + 4.0 * q4 * (1.0 - q5)).sqrt()) / 2.0);
        let stay_first = q1 / r;
        let open_first = q2 / r;
        let extend = q3 / r;
        let close = q4 / r;
        let close_last = (1.0 - q3 - q4) / r;
        let stay = q5 / r;
        let open = (1.0 - q5) / r;
        let stay_last = q6 / r;
        let reach = libm::pow(extend, (k - 1) as f64);
        let mut first = 1.0;
        let mut masses = vec![Masses::default(); most + 1];
        let mut tails = vec![0.0; most];
        // The gaps opened at each of the last k columns.
        let mut opened = vec![0.0; k * (most + 1)];
        for t in 2..=n {
            let now = t % k * (most + 1);
            let then = (t + 1) % k * (most + 1);
            let mut counted = 0.0;
            for (c, mass) in masses.iter_mut().enumerate() {
                let in_gap = mass.short + mass.long;
                let opening = open * mass.between + if c == 0 { open_first * first } else { 0.0 };
                opened[now + c] = opening;
                let reaching = reach * opened[then + c];
                *mass = Masses {
                    between: stay * mass.between + close * in_gap,
                    after: stay_last * mass.after + close_last * in_gap,
                    short: (extend * mass.short + opening - reaching).max(0.0),
                    long: extend * mass.long + counted + if c == most { reaching } else { 0.0 },
                };
                counted = reaching;
            }
            first *= stay_first;
            if t >= from {
                let ending = (1.0 - q1 - q2) * first + (1.0 - q6) * masses.iter().map(|mass| mass.after).sum::<f64>();
                let mut above = 0.0;
                for (tail, mass) in tails.iter_mut().zip(&masses[1..]).rev() {
                    above += (1.0 - q6) * mass.after;
                    *tail = above / ending;
                }
                visit(t, &tails);
            }
        }
    }
}
