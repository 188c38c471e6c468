//! Rejection ABC in four steps, on two statistics and two parameters so that both fit on a page.

use super::{MEAN_LENGTHS, Sample, Setup};
use crate::numeric::{deviation, sorted, square};
use crate::random::{Purpose, stream};
use crate::report::Interval;
use crate::simulate::Simulator;
use crate::summary::Statistics;
use crate::summary::statistics::{MEAN_UNIQUE_GAP_LENGTH, UNIQUE_GAPS};
use crate::wording::{count, counted, significant};
use libm::{log, pow};
use rand::RngExt;
use serde::{Deserialize, Serialize};

const DRAWS: u64 = 1_500;
const KEPT: usize = 40;
/// Keeps distances finite where a statistic is the same in every draw.
const LEAST_SPREAD: f64 = 0.01;
/// The ends of the priors of the total rate and the mean length, which are uniform on a log scale.
pub(crate) const PRIORS: [[f64; 2]; 2] = [[0.003, 0.2], MEAN_LENGTHS];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Step {
    Data,
    Prior,
    Nearest,
    Posterior,
    /// These two are in [`super::pitfalls`].
    Exon,
    Trimming,
}

impl Step {
    pub const ALL: [Self; 6] = [Self::Data, Self::Prior, Self::Nearest, Self::Posterior, Self::Exon, Self::Trimming];

    pub fn label(self) -> &'static str {
        match self {
            Self::Data => "1. The data",
            Self::Prior => "2. Draw from the prior",
            Self::Nearest => "3. Keep the nearest",
            Self::Posterior => "4. Read the posterior",
            Self::Exon => "5. A wrong exon",
            Self::Trimming => "6. Trimming",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Draw {
    /// The total rate and the mean length.
    pub parameters: [f64; 2],
    /// The number of unique gaps and their mean length, at least 1 so that they have logarithms.
    pub statistics: [f64; 2],
}

pub struct Lesson {
    pub step: Step,
    pub data: Draw,
    /// Its statistics as they are, even where they are 0.
    observed: [f64; 2],
    /// The nearest to the data first.
    draws: Vec<Draw>,
}

fn gaps_and_length(statistics: &Statistics) -> [f64; 2] {
    [UNIQUE_GAPS, MEAN_UNIQUE_GAP_LENGTH].map(|k| statistics[k].max(1.0))
}

/// One simulation from the priors. One that runs away is far from any data that can be shown, and is not drawn again.
fn draw(setup: &Setup, simulator: &mut Simulator, index: u64) -> Option<Draw> {
    let total = setup.insertion_rate + setup.deletion_rate;
    let insertion_share = if total > 0.0 { setup.insertion_rate / total } else { 0.5 };
    let mut rng = stream(setup.seed.into(), Purpose::Training, index);
    let [rate, mean_length] = PRIORS.map(|[low, high]| low * pow(high / low, rng.random()));
    let drawn = Setup {
        insertion_rate: rate * insertion_share,
        deletion_rate: rate * (1.0 - insertion_share),
        mean_length,
        tree: String::new(),
        ..*setup
    };
    if !simulator.draw_once(&mut rng, &drawn.parameters()) {
        return None;
    }
    Some(Draw { parameters: [rate, mean_length], statistics: gaps_and_length(&simulator.statistics()) })
}

/// The distance is Euclidean in the statistics' logarithms, each in units of its standard deviation over the draws.
fn sort_by_distance(draws: &mut [Draw], data: &Draw) {
    let spread = |k: usize| deviation(&draws.iter().map(|draw| log(draw.statistics[k])).collect::<Vec<_>>());
    let spreads = [0, 1].map(|k| spread(k).max(LEAST_SPREAD));
    let distance =
        |draw: &Draw| (0..2).map(|k| square(log(draw.statistics[k] / data.statistics[k]) / spreads[k])).sum::<f64>();
    // Floats that are not negative are in the order of their bits.
    draws.sort_by_cached_key(|draw| distance(draw).to_bits());
}

impl Lesson {
    /// The data are the sample's true alignment. The family, the root length and the share of insertions are known.
    pub fn new(setup: &Setup, sample: &Sample) -> Self {
        let step = setup.step;
        let total = setup.insertion_rate + setup.deletion_rate;
        let data = Draw { parameters: [total, setup.mean_length], statistics: gaps_and_length(&sample.statistics[0]) };
        let mut simulator = Simulator::new(&sample.tree);
        let count = if step == Step::Data { 0 } else { DRAWS };
        let mut draws: Vec<Draw> = (0..count).filter_map(|index| draw(setup, &mut simulator, index)).collect();
        sort_by_distance(&mut draws, &data);
        Self { step, data, observed: [UNIQUE_GAPS, MEAN_UNIQUE_GAP_LENGTH].map(|k| sample.statistics[0][k]), draws }
    }

    /// The kept draws, once the lesson has come to them, and the rest.
    pub(crate) fn kept_and_rest(&self) -> (&[Draw], &[Draw]) {
        self.draws.split_at(if self.step >= Step::Nearest { KEPT.min(self.draws.len()) } else { 0 })
    }

    /// Of the total rate and the mean length, in the last step.
    pub(crate) fn posterior(&self) -> Option<[Interval; 2]> {
        let (kept, _) = self.kept_and_rest();
        let interval = |k: usize| Interval::of(&sorted(kept.iter().map(|draw| draw.parameters[k])));
        (self.step == Step::Posterior && !kept.is_empty()).then(|| [0, 1].map(interval))
    }

    pub fn text(&self) -> String {
        let gaps = counted(self.observed[0] as usize, "unique gap");
        let length = significant(self.observed[1], 2);
        match (self.step, self.posterior()) {
            (Step::Data, _) => format!(
                "Forget the sliders for a moment. All you have is the true alignment above, boiled down to two numbers: \
                 {gaps}, of mean length {length}. What rate and what mean length made it? No formula says, but \
                 we can simulate."
            ),
            (Step::Prior, _) => format!(
                "We guess {} pairs of rate and mean length at random: that is the prior. Each guess is simulated along the \
                 tree and boiled down to the same two numbers. Every dot appears in both figures.",
                count(self.draws.len())
            ),
            (_, None) => format!(
                "Keep the {KEPT} simulations whose numbers are nearest to the data's, and reject the rest. This is rejection \
                 ABC (approximate Bayesian computation). See where the kept ones lie among the parameters."
            ),
            (_, Some(intervals)) => {
                let [rate, length] =
                    intervals.map(|i| format!("{} to {}", significant(i.low, 2), significant(i.high, 2)));
                let [true_rate, true_length] = self.data.parameters.map(|value| significant(value, 2));
                format!(
                    "The kept guesses are the posterior. With 95% belief, the total rate is {rate} and the mean length {length}; \
                     the truth is {true_rate} and {true_length}. Try root lengths of 50, 300 and 1,000: more gaps pin the rate \
                     down, and the box mostly gets narrower. Its height can lag, since a mean length hangs on a few long \
                     gaps. The Infer tab builds on this idea, with more statistics and with the aligner in every simulation."
                )
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_longer_root_narrows_the_box() {
        let width = |seed: u32, root_length: f64| {
            let setup = Setup { seed, root_length, step: Step::Posterior, ..Setup::default() };
            let [rate, _] = Lesson::new(&setup, &Sample::new(&setup).unwrap()).posterior().unwrap();
            rate.high / rate.low
        };
        let narrows = |&seed: &u32| width(seed, 50.0) > width(seed, 300.0) && width(seed, 300.0) > width(seed, 1_000.0);
        // That is so in nine of ten, and 30 seeds have a standard deviation of 1.6.
        assert!(narrows(&Setup::default().seed) && (0..30).filter(narrows).count() >= 22);
    }

    #[test]
    fn the_table_keeps_the_truth_until_the_last_step() {
        let tells = |step: Step| {
            let setup = Setup { step, ..Setup::default() };
            let table = (crate::plot::explore::LESSON[1].table)(&Lesson::new(&setup, &Sample::new(&setup).unwrap()));
            table.tsv().lines().nth(1).unwrap().ends_with("0.05\t5")
        };
        assert_eq!([Step::Data, Step::Prior, Step::Nearest, Step::Posterior].map(tells), [false, false, false, true]);
    }

    #[test]
    fn the_posterior_is_narrower_than_the_prior_and_mostly_holds_the_truth() {
        let holds = |seed: &u32| {
            let setup = Setup { seed: *seed, step: Step::Posterior, ..Setup::default() };
            let lesson = Lesson::new(&setup, &Sample::new(&setup).unwrap());
            let [rate, _] = lesson.posterior().unwrap();
            assert!(rate.high / rate.low < 5.0);
            (rate.low..rate.high).contains(&lesson.data.parameters[0])
        };
        // The ends of 40 draws cover about 90%: 45 of 50, with a standard deviation of 2.1.
        assert!((0..50).filter(holds).count() >= 38);
    }
}
