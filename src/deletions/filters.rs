//! Whether a junction is a deletion, and on how many of the sample's copies.

use super::Fragments;
use super::placement::Placement;
use super::report::{Filter, Genotype};
use super::signs::FAR;
use crate::numeric::{ratio, square};
use libm::{exp, log};

/// However clean the library, this share of a place's fragments may show any one junction in error.
const LEAST_CHIMERA_RATE: f64 = 0.001;
/// An amplicon's errors are copied with it, so they reach a larger share.
const AMPLICON_CHIMERA_RATE: f64 = 0.01;
/// A junction that is longer than any amplicon joins two of them, as PCR often does.
const LONGEST_AMPLICON: u32 = 1_000;
const JOINED_AMPLICONS_RATE: f64 = 0.1;
/// A call fails if chimeras would give as many fragments more often than this.
const CHANCE: f64 = 0.02;
/// The depth of two long stretches differs by about this share, for their base composition alone.
const DEPTH_BIAS: f64 = 0.1;
/// A depth inside of at least this share of that beside is level.
const LEVEL: f64 = 0.8;
/// It must also be so many standard errors above what a deletion would leave.
const LEVEL_ERRORS: f64 = 1.5;
/// A stretch so many times as deep is a captured exon, and then the depth says nothing.
const CAPTURED: f64 = 2.5;
/// Two depths that differ by this factor differ by more than chance.
const UNEVEN: f64 = 1.5;
/// In a tandem repeat reads jump back by mistake. So a short call is taken for an inserted copy only above this share.
const NEARLY_LEVEL: f64 = 0.65;
/// Spanning pairs bear a junction out if there are so many, and they are this share of the depth.
const FEWEST_PAIRS: u32 = 2;
const PAIRS_SHARE: f64 = 0.15;
/// Pairs are missed only where at least so many are expected.
const EXPECTED_PAIRS: f64 = 10.0;
/// A call of a lower quality than this must beat any that overlaps it, by the least quality.
const SAFE_QUALITY: u32 = 105;
/// A junction that is this many times longer is no rival of a call.
const OVERLAP_LENGTH_FACTOR: u32 = 100;
/// The share of fragments that seem unbroken although no copy is, by faults of alignment.
const STRAY: f64 = 0.05;

/// What speaks for a deletion and against it.
#[derive(Debug)]
pub(crate) struct Weights {
    pub placement: Placement,
    /// Fragments with a split read, and the distinct molecules among them. In an amplicon all count as distinct.
    pub split: u32,
    pub molecules: u32,
    pub is_amplicon: bool,
    /// Further molecules, with a read on each side.
    pub pairs: u32,
    /// The sum of the split molecules' MAPQs. Pairs add nothing, since they do not show where the junction lies.
    pub quality: u32,
    /// Fragments that run unbroken across its start, and across its end.
    pub across: [u32; 2],
    /// Depths.
    pub inside: f64,
    pub peak_inside: f64,
    pub beside: f64,
    pub bases_beside: f64,
    /// The lesser of the depths just outside its two ends. In an amplicon or an exome that is far above the mean beside.
    pub next_to: f64,
    /// Reads that show the other end of an inserted copy.
    pub returns: u32,
    /// The fragments of a better supported deletion that takes away its start, and its end.
    pub of_rivals: [u32; 2],
    /// That of the best call that overlaps it and is not far longer.
    pub rival_quality: u32,
}

impl Weights {
    /// A few pairs fit any junction in a deep library, so they count only if they are a fair share of the depth.
    fn telling_pairs(&self) -> u32 {
        if self.pairs >= FEWEST_PAIRS && f64::from(self.pairs) >= PAIRS_SHARE * self.outside() { self.pairs } else { 0 }
    }

    pub(crate) fn is_backed(&self) -> bool {
        self.split + self.telling_pairs() > 1
    }

    fn meet(&mut self, rival: &Self) {
        if rival.placement.length / OVERLAP_LENGTH_FACTOR > self.placement.length {
            return;
        }
        self.rival_quality = self.rival_quality.max(rival.quality);
        // One end of an inserted copy would span much, and take nothing away.
        let is_better = rival.split >= self.split && rival.kept() < LEVEL;
        for (edge, fragments) in [self.placement.start, self.placement.end()].into_iter().zip(&mut self.of_rivals) {
            if is_better && (rival.placement.start..=rival.placement.end()).contains(&edge) {
                *fragments = rival.split.max(*fragments);
            }
        }
    }

    /// The depth beside rests on more reads, and so is used unless the depth is plainly uneven.
    fn outside(&self) -> f64 {
        if self.next_to > UNEVEN * self.beside { self.next_to } else { self.beside }
    }

    /// The share of the depth that remains inside.
    fn kept(&self) -> f64 {
        ratio(self.inside, self.outside())
    }

    /// The fragments of all other alleles.
    fn others(&self) -> f64 {
        self.unbroken() + f64::from(self.of_rivals[0] + self.of_rivals[1]) / 2.0
    }

    /// Each copy of the reference has both edges, where the deletion has one junction.
    pub(crate) fn unbroken(&self) -> f64 {
        f64::from(self.across[0] + self.across[1]) / 2.0
    }

    pub(crate) fn allele_fraction(&self) -> f64 {
        f64::from(self.split) / (f64::from(self.split) + self.others())
    }

    /// The likelier of the two, for a diploid sample.
    pub(crate) fn genotype(&self) -> Genotype {
        let likelihood = |others: f64| f64::from(self.split) * log(1.0 - others) + self.others() * log(others);
        if likelihood(STRAY) > likelihood(0.5) { Genotype::Homozygous } else { Genotype::Heterozygous }
    }
}

pub(crate) struct Judge {
    pub least_quality: u32,
    /// The share of the fragments at a place that are chimeras which break about there.
    pub chimera_rate: f64,
    /// The mean length of what a fragment shows unbroken.
    pub stretch: f64,
    pub fragments: Option<Fragments>,
}

impl Judge {
    /// Those that the call fails.
    pub(crate) fn filters(&self, call: &Weights) -> Vec<Filter> {
        let is_one_molecule = call.molecules + call.telling_pairs() < 2;
        // A shorter one lies within single reads, which show it better than the depth does.
        let is_long = f64::from(call.placement.length) > self.stretch;
        let tests = [
            (Filter::LowQuality, call.quality < self.least_quality),
            (Filter::Duplicates, is_one_molecule),
            (Filter::Chimeras, !is_one_molecule && self.could_be_chimeras(call)),
            (Filter::LevelDepth, is_long && self.has_level_depth(call)),
            (Filter::InsertedCopy, (is_long || call.kept() > NEARLY_LEVEL) && call.returns >= 2.max(call.split / 4)),
            (Filter::NoPairs, self.lacks_pairs(call)),
            // A repeat gives some of a deletion's reads a second place for one flank, and so a weak second deletion.
            (
                Filter::Overlap,
                call.rival_quality > 0 && call.quality < SAFE_QUALITY.min(call.rival_quality + self.least_quality),
            ),
        ];
        tests.into_iter().filter_map(|(filter, fails)| fails.then_some(filter)).collect()
    }

    /// The first molecule only names the junction. The others are set against all the chimeras expected near it.
    fn could_be_chimeras(&self, call: &Weights) -> bool {
        let least = match call.is_amplicon {
            true if call.placement.length > LONGEST_AMPLICON => JOINED_AMPLICONS_RATE,
            true => AMPLICON_CHIMERA_RATE,
            false => LEAST_CHIMERA_RATE,
        };
        let molecules_here = f64::from(call.molecules) / call.allele_fraction();
        poisson_tail(molecules_here * self.chimera_rate.max(least), call.molecules + call.telling_pairs() - 1) > CHANCE
    }

    /// Whether the depth inside lies well above what the junction's share of the molecules would leave.
    fn has_level_depth(&self, call: &Weights) -> bool {
        // An inserted copy breaks the reference at one edge only.
        let split = f64::from(call.split);
        let of_reads =
            split / (split + f64::from(call.across[0].min(call.across[1]) + call.of_rivals[0].max(call.of_rivals[1])));
        let molecules = f64::from(call.molecules + call.telling_pairs());
        let fragments_here =
            call.outside() * self.fragments.map_or(1.0, |law| law.mean / (2.0 * self.stretch)).max(1.0);
        let fraction = of_reads.max(ratio(molecules, fragments_here)).min(1.0);
        let of_fraction = square(fraction) * (1.0 - fraction) / molecules;
        let of_depth = |bases: f64| self.stretch / (call.beside * (bases + self.stretch));
        let variance =
            of_fraction + of_depth(call.placement.length.into()) + of_depth(call.bases_beside) + square(DEPTH_BIAS);
        let kept = call.kept();
        kept > LEVEL
            && call.peak_inside < CAPTURED * call.outside()
            && kept.min(1.0) - (1.0 - fraction) > LEVEL_ERRORS * variance.sqrt()
    }

    /// A junction falls between a fragment's reads as well as within them, in proportion to the bases there.
    fn lacks_pairs(&self, call: &Weights) -> bool {
        let Some(Fragments { mean, deviation }) = self.fragments else { return false };
        let would_be_far = f64::from(call.placement.length) > (FAR + 2.0) * deviation;
        let expected = f64::from(call.molecules) * (mean - 2.0 * self.stretch) / (2.0 * self.stretch);
        would_be_far && !call.is_amplicon && call.pairs == 0 && expected >= EXPECTED_PAIRS
    }
}

/// Tells each call of those that overlap it. They are in order of start.
pub(crate) fn add_rivals(calls: &mut [Weights]) {
    for first in 0..calls.len() {
        let (call, later) = calls[first..].split_first_mut().expect("the index is within it");
        let end = call.placement.end() + call.placement.shift;
        for other in later.iter_mut().take_while(|other| other.placement.start <= end) {
            call.meet(other);
            other.meet(call);
        }
    }
}

/// The chance of at least `count`.
fn poisson_tail(mean: f64, count: u32) -> f64 {
    let term = |k: u32| exp(f64::from(k) * log(mean) - mean - libm::lgamma(f64::from(k + 1)));
    1.0 - (0..count).map(term).sum::<f64>()
}
