//! Counts the evidence for and against each group of junctions.

use super::Fragments;
use super::coverage::DEPTH_BIN;
use super::filters::{Judge, Weights, add_rivals};
use super::placement::{Placement, SLACK};
use super::reference::{N, Reference};
use super::report::{Call, DepthProfile};
use super::scores::{MATCH, chance_score};
use super::signs::{Fragment, UNKNOWN};
use super::tally::{Group, Library};
use crate::numeric::ratio;
use std::cmp::Reverse;
use std::ops::Range;

/// The cap on a call's QUAL.
pub(crate) const HIGHEST_QUALITY: u32 = 999;
/// The depth beside a deletion is taken over so many bases on each side.
const BESIDE: u32 = 1_000;
const NEXT_TO: u32 = 40;
/// An inserted copy may double or drop a few bases where it goes in.
const INSERTION_SITE: u32 = 30;
const SHORTEST_COPY: u32 = 15;
/// Trimming may move a copy's ends by so many bases.
const TRIMMED: u32 = 3;
/// A drawn depth has so many steps on each side, and within the deletion.
const PROFILE_STEPS: u32 = 40;

pub(crate) struct Caller<'a> {
    pub reference: &'a Reference,
    pub library: Library,
    pub fragments: Option<Fragments>,
    pub least_quality: u32,
}

impl Caller<'_> {
    /// Both those that pass and those that fail, in the reference's order. A junction in one fragment alone is none.
    pub(crate) fn calls(&self, mut groups: Vec<Group>) -> Vec<Call> {
        // A pair counts for the best supported junction that it fits.
        groups.sort_by_key(|group| Reverse(group.support.fragments.len()));
        let mut is_claimed = vec![false; self.library.far_pairs.len()];
        let weighed = groups.into_iter().map(|group| (self.weigh(&group, &mut is_claimed), group));
        let (mut backed, lone): (Vec<_>, Vec<_>) = weighed.partition(|(weights, _)| weights.is_backed());
        backed.sort_by_key(|(_, group)| (group.placement.start, group.placement.length));
        // What nothing else bears out is taken for the library's chimeras. Each breaks at one of a stretch's bases.
        let coverage = &self.library.coverage;
        let chimeras_per_base = ratio(lone.len() as f64, coverage.stretches() as f64 * coverage.mean_stretch());
        let judge = Judge {
            least_quality: self.least_quality,
            chimera_rate: chimeras_per_base * f64::from(2 * SLACK + 1),
            stretch: coverage.mean_stretch(),
            fragments: self.fragments,
        };
        let (mut weights, groups): (Vec<Weights>, Vec<Group>) = backed.into_iter().unzip();
        add_rivals(&mut weights);
        let call = |(weights, group): (Weights, Group)| {
            let Placement { length, start, shift } = group.placement;
            let locus = self.reference.locate(start);
            Call {
                contig: self.reference.contigs[locus.contig].name.clone(),
                position: locus.offset,
                length,
                homology: shift,
                base_before: char::from(b"ACGTN"[usize::from(self.reference.bases[start as usize - 1].min(N))]),
                fragments: weights.split,
                quality: weights.quality.min(HIGHEST_QUALITY),
                genotype: weights.genotype(),
                allele_fraction: weights.allele_fraction(),
                reference_fragments: weights.unbroken().round() as u32,
                molecules: weights.molecules,
                spanning_pairs: weights.pairs,
                depth_inside: weights.inside,
                depth_beside: weights.beside,
                filters: judge.filters(&weights),
                profile: Some(self.profile(group.placement)),
                evidence: group.support.evidence,
            }
        };
        weights.into_iter().zip(groups).map(call).collect()
    }

    fn weigh(&self, Group { placement, support }: &Group, is_claimed: &mut [bool]) -> Weights {
        let Placement { start, shift, .. } = *placement;
        let end = placement.end();
        let coverage = &self.library.coverage;
        let is_amplicon =
            |fragment: &Fragment| coverage.is_primer(0, fragment.left) || coverage.is_primer(1, fragment.right);
        let distinct = distinct(support.fragments.clone());
        let is_amplicon = distinct.iter().take(3).any(is_amplicon);
        let molecules = if is_amplicon { &support.fragments } else { &distinct };
        let pairs = self.spanning(*placement, &distinct, is_claimed);
        // An unbroken read must reach as far past the junction as a split one must, or it would be counted more often.
        let flank = (chance_score(self.reference.known, 1_000.0) / f64::from(MATCH)) as u32;
        let contig = self.contig(start);
        let sides =
            [start.saturating_sub(BESIDE).max(contig.start)..start, end..contig.end.min(end.saturating_add(BESIDE))];
        // An inserted copy raises the depth on one side, and a contig's end lowers it.
        let longest = sides[0].len().max(sides[1].len());
        let beside = sides
            .into_iter()
            .filter(|side| side.len() == longest)
            .map(|side| coverage.depth(side))
            .fold(f64::MAX, f64::min);
        Weights {
            placement: *placement,
            split: support.fragments.len() as u32,
            molecules: molecules.len() as u32,
            is_amplicon,
            pairs: pairs.len() as u32,
            quality: molecules.iter().map(|split| u32::from(split.mapq)).sum(),
            across: [start, end].map(|edge| coverage.across(edge.saturating_sub(flank)..edge + shift + flank)),
            inside: coverage.depth(start + DEPTH_BIN..end - DEPTH_BIN),
            peak_inside: coverage.peak(start..end),
            next_to: coverage.depth(start.saturating_sub(NEXT_TO)..start).min(coverage.depth(end..end + NEXT_TO)),
            beside,
            bases_beside: longest as f64,
            returns: self.returns(*placement),
            of_rivals: [0; 2],
            rival_quality: 0,
        }
    }

    fn contig(&self, position: u32) -> Range<u32> {
        let contig = &self.reference.contigs[self.reference.locate(position).contig];
        contig.start..contig.start + contig.length
    }

    /// Claims the distinct pairs, other than copies of the `split` ones, whose length the deletion would make a usual one.
    fn spanning(&self, placement: Placement, split: &[Fragment], is_claimed: &mut [bool]) -> Vec<Fragment> {
        let Some(fragments) = self.fragments else { return Vec::new() };
        let pairs = &self.library.far_pairs;
        let earliest = placement.start.saturating_sub((fragments.mean + 3.0 * fragments.deviation) as u32);
        let mut spanning = Vec::new();
        for index in between(pairs, |pair| pair.left, earliest..placement.start + placement.shift) {
            let pair = pairs[index];
            let length = f64::from(pair.right - pair.left) - f64::from(placement.length);
            if !is_claimed[index] && pair.right > placement.end() && fragments.is_usual(length) {
                is_claimed[index] = true;
                spanning.push(pair);
            }
        }
        spanning.retain(|pair| !split.iter().any(|split| is_copy(pair, split)));
        distinct(spanning)
    }

    /// The most reads that make one and the same jump back: to the deletion's first base from beyond it, or from its
    /// last to before it.
    fn returns(&self, placement: Placement) -> u32 {
        let [by_arrival, by_departure] = &self.library.returns;
        let around = |edge: u32| edge.saturating_sub(INSERTION_SITE)..edge + placement.shift + INSERTION_SITE;
        let [start, end] = [placement.start, placement.end()].map(around);
        let arrivals = &by_arrival[between(by_arrival, |jump| jump.to, start)];
        let departures = &by_departure[between(by_departure, |jump| jump.from, end)];
        let jumps = arrivals
            .iter()
            .filter(|jump| jump.from >= placement.end() + SHORTEST_COPY)
            .chain(departures.iter().filter(|jump| jump.to + SHORTEST_COPY <= placement.start + placement.shift));
        let mut lengths: Vec<u32> = jumps.map(|jump| jump.from - jump.to).collect();
        lengths.sort_unstable();
        lengths.chunk_by(|a, b| a == b).map(|same| same.len() as u32).max().unwrap_or(0)
    }

    fn profile(&self, placement: Placement) -> DepthProfile {
        let [start, end] = [placement.start, placement.end()];
        let reach = self.fragments.map_or(300.0, |law| law.mean + 2.0 * law.deviation).clamp(100.0, 2_000.0) as u32;
        let contig = self.contig(start);
        let steps = |from: i64, length: u32| {
            let edge = |step: u32| from + i64::from(length) * i64::from(step) / i64::from(PROFILE_STEPS);
            let within = |at: i64| at.clamp(contig.start.into(), contig.end.into()) as u32;
            let depth =
                |step| self.library.coverage.depth(within(edge(step))..within(edge(step + 1).max(edge(step) + 1)));
            (0..PROFILE_STEPS).map(depth).map(|depth| depth as f32).collect()
        };
        let before = steps(i64::from(start) - i64::from(reach), reach);
        DepthProfile { reach, depths: [before, steps(start.into(), placement.length), steps(end.into(), reach)] }
    }
}

/// The indices of those within the range, among `items` that ascend by `key`.
fn between<T>(items: &[T], key: impl Fn(&T) -> u32, range: Range<u32>) -> Range<usize> {
    items.partition_point(|item| key(item) < range.start)..items.partition_point(|item| key(item) < range.end)
}

/// Whether they share one end, and the other as far as is known.
fn is_copy(a: &Fragment, b: &Fragment) -> bool {
    let agree = |a: u32, b: u32| a.abs_diff(b) <= SLACK || a == UNKNOWN || b == UNKNOWN;
    let same = |a: u32, b: u32| a.abs_diff(b) <= TRIMMED && a != UNKNOWN;
    (same(a.left, b.left) && agree(a.right, b.right)) || (same(a.right, b.right) && agree(a.left, b.left))
}

/// One for each molecule.
fn distinct(mut fragments: Vec<Fragment>) -> Vec<Fragment> {
    fragments.sort_by_key(|fragment| (fragment.left, fragment.right, Reverse(fragment.mapq)));
    fragments.dedup_by(|a, b| is_copy(a, b));
    fragments.sort_by_key(|fragment| (fragment.right, fragment.left));
    fragments.dedup_by(|a, b| is_copy(a, b));
    fragments
}
