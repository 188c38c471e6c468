//! From split reads to deletions.

use super::mapper::Mapped;
use super::pieces::{Piece, phred};
use super::reads::{Pair, shared_name};
use super::reference::{N, Reference};
use super::report::{Call, Evidence, Flank};
use std::cmp::Reverse;
use std::collections::BTreeMap;

pub(crate) const SHORTEST_DELETION: u32 = 20;
/// Placements of one length whose ranges come this close are one deletion.
const SLACK: u32 = 5;
const FEWEST_FRAGMENTS: u32 = 2;
/// The cap on a call's QUAL.
pub(crate) const HIGHEST_QUALITY: u32 = 999;
/// A call that overlaps a better one needs this many times the least quality.
const OVERLAP_QUALITY_FACTOR: u32 = 3;
/// Unless the better one is this many times longer.
const OVERLAP_LENGTH_FACTOR: u32 = 100;
/// So many reads are kept to be drawn for a deletion, and so many in all.
const DRAWN: usize = 16;
const ALL_DRAWN: usize = 200_000;

/// The leftmost of a deletion's equivalent places, among all the reference's bases. It can slide `shift` to the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Placement {
    length: u32,
    start: u32,
    shift: u32,
}

impl Placement {
    fn new(reference: &Reference, mut start: u32, length: u32) -> Self {
        let repeats = |at: u32| {
            let [a, b] = [at, at + length].map(|position| reference.bases[position as usize]);
            a == b && a < N
        };
        // The base before a deletion must be in the contig, since VCF names it.
        let first = start - reference.locate(start).offset + 1;
        while start > first && repeats(start - 1) {
            start -= 1;
        }
        Self { length, start, shift: (start..).take_while(|&at| repeats(at)).count() as u32 }
    }

    fn is_near(self, other: Self) -> bool {
        self.length == other.length
            && self.start <= other.start + other.shift + SLACK
            && other.start <= self.start + self.shift + SLACK
    }
}

pub(crate) struct Junction {
    placement: Placement,
    evidence: Evidence,
}

/// The junctions in a pair whose flanks reach `least_mapq`. A fragment counts once, even if both its reads cross.
pub(crate) fn junctions(pair: &Pair, mapped: &[Mapped; 2], reference: &Reference, least_mapq: u8) -> Vec<Junction> {
    let mut found: Vec<Junction> = Vec::new();
    for (read, mate) in
        [(&mapped[0], &mapped[1]), (&mapped[1], &mapped[0])].into_iter().filter(|(read, _)| read.pieces.len() > 1)
    {
        let sure: Vec<&Piece> = read.pieces.iter().filter(|piece| piece.mapq >= least_mapq).collect();
        for [left, right] in sure.array_windows().filter_map(|[a, b]| a.in_line(b)) {
            let between = (right.read().start - left.read().end) as u32;
            let Some(length @ SHORTEST_DELETION..) = right.span().start.checked_sub(left.span().end + between) else {
                continue;
            };
            let origin = reference.contigs[left.contig].start;
            let mate = mate
                .primary()
                .filter(|mate| mate.contig == left.contig)
                .map(|mate| [mate.span().start - origin, mate.span().end - origin]);
            let evidence = Evidence {
                name: String::from_utf8_lossy(&shared_name(pair).unwrap_or_default()).into(),
                flanks: [left, right].map(|piece| flank(read, piece, origin)),
                mate,
            };
            found.push(Junction {
                placement: Placement::new(reference, left.span().end + between / 2, length),
                evidence,
            });
        }
    }
    found.sort_by_key(|junction| (junction.placement, Reverse(junction.evidence.mapq())));
    found.dedup_by(|a, b| a.placement.is_near(b.placement));
    found
}

fn flank(Mapped { read, .. }: &Mapped, piece: &Piece, origin: u32) -> Flank {
    // A piece that was mended or joined may reach past its track.
    let track = &read.tracks[piece.track];
    let last = read.strands[0].len() - 1;
    let nearest = |base: usize| &track.columns[base.saturating_sub(track.first).min(track.columns.len() - 1)];
    let columns = piece.read().map(|offset| nearest(if piece.reverse { last - offset } else { offset }));
    let (before, after) = columns.map(|column| (phred(column.before), phred(column.after))).unzip();
    Flank { span: [piece.span().start - origin, piece.span().end - origin], mapq: piece.mapq, before, after }
}

#[derive(Default)]
struct Support {
    fragments: u32,
    quality: u32,
    evidence: Vec<Evidence>,
}

/// A placement, with the support of those near it too.
struct Group {
    placement: Placement,
    support: Support,
}

impl Group {
    fn absorb(&mut self, more: Support) {
        let support = &mut self.support;
        support.fragments += more.fragments;
        support.quality += more.quality;
        support.evidence.extend(more.evidence.into_iter().take(DRAWN - support.evidence.len()));
    }

    fn into_call(self, reference: &Reference) -> Call {
        let Placement { length, start, shift } = self.placement;
        let locus = reference.locate(start);
        Call {
            contig: reference.contigs[locus.contig].name.clone(),
            position: locus.offset,
            length,
            homology: shift,
            base_before: char::from(b"ACGTN"[usize::from(reference.bases[start as usize - 1].min(N))]),
            fragments: self.support.fragments,
            quality: self.support.quality.min(HIGHEST_QUALITY),
            evidence: self.support.evidence,
        }
    }
}

/// Grows with the distinct junctions, not with the reads.
#[derive(Default)]
pub(crate) struct Tally {
    placements: BTreeMap<Placement, Support>,
    drawn: usize,
}

impl Tally {
    pub(crate) fn add(&mut self, Junction { placement, evidence }: Junction) {
        let support = self.placements.entry(placement).or_default();
        support.fragments += 1;
        support.quality += u32::from(evidence.mapq());
        if support.evidence.len() < DRAWN && self.drawn < ALL_DRAWN {
            support.evidence.push(evidence);
            self.drawn += 1;
        }
    }

    /// In the reference's order. The best supported placements absorb their neighbours.
    pub(crate) fn calls(self, reference: &Reference, least_quality: u32) -> Vec<Call> {
        let mut ranked: Vec<_> = self.placements.into_iter().collect();
        ranked.sort_by_key(|(_, support)| Reverse((support.fragments, support.quality)));
        let mut by_length: BTreeMap<u32, Vec<Group>> = BTreeMap::new();
        for (placement, support) in ranked {
            let groups = by_length.entry(placement.length).or_default();
            match groups.iter_mut().find(|group| group.placement.is_near(placement)) {
                Some(group) => group.absorb(support),
                None => groups.push(Group { placement, support }),
            }
        }
        let mut groups: Vec<Group> = by_length.into_values().flatten().collect();
        groups
            .retain(|Group { support, .. }| support.fragments >= FEWEST_FRAGMENTS && support.quality >= least_quality);
        groups.sort_by_key(|Group { placement, .. }| (placement.start, placement.length));
        let doubtful = doubtful(&groups, least_quality);
        groups
            .into_iter()
            .zip(doubtful)
            .filter(|(_, doubtful)| !doubtful)
            .map(|(group, _)| group.into_call(reference))
            .collect()
    }
}

/// A repeat gives some of a deletion's reads a second place for one flank, and so a weak second deletion across the
/// first. A call that overlaps a better one therefore needs a higher quality, unless that one is far longer.
/// `groups` are in order of start.
fn doubtful(groups: &[Group], least_quality: u32) -> Vec<bool> {
    let is_outdone = |weak: &Group, strong: &Group| {
        weak.support.quality < strong.support.quality.min(OVERLAP_QUALITY_FACTOR * least_quality)
            && strong.placement.length / OVERLAP_LENGTH_FACTOR <= weak.placement.length
    };
    let mut doubtful = vec![false; groups.len()];
    for (i, first) in groups.iter().enumerate() {
        let end = first.placement.start + first.placement.length + first.placement.shift;
        for j in (i + 1..groups.len()).take_while(|&j| groups[j].placement.start <= end) {
            doubtful[i] |= is_outdone(first, &groups[j]);
            doubtful[j] |= is_outdone(&groups[j], first);
        }
    }
    doubtful
}
