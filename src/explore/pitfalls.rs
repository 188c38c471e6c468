//! Two steps of the lesson, on what real genes do to the answer: a wrong exon, and trimming.

use super::game::Round;
use super::{Sample, Setup};
use crate::model::{Family, Kind, LengthLaw};
use crate::pipeline::Trimming;
use crate::random::{Purpose, stream};
use crate::summary::GapPattern;
use crate::summary::history::apparent_events;
use crate::wording::{counted, probability};

const INDELS: u32 = 40;
const MEAN_LENGTH: f64 = 4.0;
/// A usual exon, in bases.
const EXON: u32 = 120;

/// The indels of a geometric law, without and with the one gap that a missing exon leaves.
pub struct WrongExon {
    pub clean: Round,
    pub faulty: Round,
}

impl WrongExon {
    /// Of the sliders it takes only the seed.
    pub fn new(setup: &Setup) -> Self {
        let law = LengthLaw { family: Family::Geometric, shape: 1.0 / MEAN_LENGTH };
        let clean = Round::of_law(law, INDELS, &mut stream(setup.seed.into(), Purpose::Test, 0));
        let faulty = Round::of_lengths(law, [&clean.lengths[..], &[EXON]].concat());
        Self { clean, faulty }
    }

    pub fn text(&self) -> String {
        let [before, after] = [&self.clean, &self.faulty].map(|round| probability(round.posterior.zipf));
        format!(
            "These {INDELS} indels follow a geometric law, and a perfect reasoner gives Zipf {before}. Now let a gene finder \
             miss one exon in one species, which leaves a gap of {EXON} bases. No geometric law with so many short indels makes \
             one so long, and Zipf leaps to {after}. That is why the Infer tab has such faults in its simulations, and why \
             a long gap in one row is set aside."
        )
    }
}

/// The insertions and deletions that can be read off the true alignment, before and after trimming.
pub struct Trimmed {
    pub whole: [usize; 2],
    pub trimmed: [usize; 2],
}

impl Trimmed {
    pub fn new(sample: &Sample) -> Self {
        let read = |rows: &[Vec<u8>]| {
            let events = apparent_events(&sample.tree, &GapPattern::of(rows));
            [Kind::Insertion, Kind::Deletion].map(|kind| events.iter().filter(|event| event.kind == kind).count())
        };
        let mut rows = sample.views[0].alignment.rows.clone();
        let whole = read(&rows);
        Trimming::Sparse { fewest: rows.len().div_ceil(2) }.apply(&mut rows);
        Self { whole, trimmed: read(&rows) }
    }

    pub fn text(&self) -> String {
        let [whole, trimmed] = [self.whole, self.trimmed]
            .map(|[gained, lost]| format!("{} and {}", counted(gained, "insertion"), counted(lost, "deletion")));
        let loses_more_insertions = self.trimmed[0] * self.whole[1] < self.whole[0] * self.trimmed[1];
        let moral = match loses_more_insertions {
            true => "So trimming fakes a deletion bias. Bring the untrimmed alignment.",
            false => "It has too few indels to show the effect: raise both rates, or take a larger tree.",
        };
        format!(
            "Pipelines often trim away the columns that are over half gaps. An insertion in a few rows makes just such \
             columns, while a deletion in a few rows does not. The true alignment above shows {whole}; trimmed, it shows \
             {trimmed}. {moral}"
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_missing_exon_makes_zipf_certain() {
        let zipf = |seed: u32| {
            let WrongExon { clean, faulty } = WrongExon::new(&Setup { seed, ..Setup::default() });
            [clean.posterior.zipf, faulty.posterior.zipf]
        };
        assert!(zipf(1)[0] < 0.1 && zipf(1)[1] > 0.9, "{:?}", zipf(1));
        assert!((0..100).map(zipf).all(|[before, after]| after > before));
        // That is so in 19 of 20, and 100 seeds have a standard deviation of 2.2.
        assert!((0..100).map(zipf).filter(|zipf| zipf[1] > 0.5).count() >= 88);
    }

    #[test]
    fn trimming_takes_most_insertions_and_few_deletions() {
        let counts = |seed: u32| Trimmed::new(&Sample::new(&Setup { seed, ..Setup::default() }).unwrap());
        let kept = |seeds: std::ops::Range<u32>, kind: usize| {
            let sums =
                seeds.map(counts).fold([0, 0], |sum, one| [sum[0] + one.trimmed[kind], sum[1] + one.whole[kind]]);
            sums[0] as f64 / sums[1] as f64
        };
        for seeds in [1..2, 0..30] {
            assert!(kept(seeds.clone(), 0) < 0.5 && kept(seeds, 1) > 0.5);
        }
        assert!(
            counts(1).text().contains("fakes") && !Trimmed { whole: [1, 2], trimmed: [1, 2] }.text().contains("fakes")
        );
    }
}
