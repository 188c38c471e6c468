//! What one mapped pair says for or against a deletion. Positions are among all the reference's bases.

use super::mapper::Mapped;
use super::mates::Fragments;
use super::pieces::{Piece, phred};
use super::placement::{Placement, SHORTEST_DELETION};
use super::reads::{Pair, shared_name};
use super::reference::Reference;
use super::report::{Evidence, Flank};
use std::cmp::Reverse;
use std::ops::Range;

/// The least MAPQ of a piece that counts towards the depth.
const SURE_MAPQ: u8 = 10;
/// A pair is too long to be normal beyond so many standard deviations.
pub(crate) const FAR: f64 = 4.0;
/// A flank shorter than this could be chance. It counts only if it leaves at most so many bases on its side unaligned.
const SAFE_FLANK: usize = 22;
const MOST_UNALIGNED: usize = 6;

/// No base has this position.
pub(crate) const UNKNOWN: u32 = 0;

/// A fragment, by where its two reads begin. Copies of one molecule have the same ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fragment {
    pub left: u32,
    pub right: u32,
    pub mapq: u8,
}

/// A read that skips bases of the reference.
pub(crate) struct Junction {
    pub placement: Placement,
    pub fragment: Fragment,
    pub evidence: Evidence,
}

/// A read that goes back along the reference, as at the end of an inserted copy.
#[derive(Clone, Copy)]
pub(crate) struct Return {
    pub from: u32,
    pub to: u32,
}

#[derive(Default)]
pub(crate) struct Signs {
    pub junctions: Vec<Junction>,
    pub returns: Vec<Return>,
    /// Pairs of unsplit reads that face each other from too far apart.
    pub far_pairs: Vec<Fragment>,
    /// Stretches that a fragment shows unbroken.
    pub covered: Vec<Range<u32>>,
    /// Where reads begin, on the forward and the reverse strand.
    pub origins: [Vec<u32>; 2],
}

pub(crate) struct Reader<'a> {
    pub reference: &'a Reference,
    pub least_mapq: u8,
    pub fragments: Option<Fragments>,
}

impl Reader<'_> {
    pub(crate) fn read(&self, pair: &Pair, mapped: &[Mapped; 2], signs: &mut Signs) {
        let first = signs.junctions.len();
        let first_return = signs.returns.len();
        for (read, mate) in [(&mapped[0], &mapped[1]), (&mapped[1], &mapped[0])] {
            if let Some(piece) = read.pieces.first() {
                signs.origins[usize::from(piece.reverse)].push(read.origin(piece));
            }
            if read.pieces.len() > 1 {
                self.read_split(pair, read, mate, signs);
            }
        }
        // A fragment counts once, even if both its reads cross.
        let mut own = signs.junctions.split_off(first);
        own.sort_by_key(|junction| (junction.placement, Reverse(junction.fragment.mapq)));
        own.dedup_by(|a, b| a.placement.is_near(b.placement));
        signs.junctions.append(&mut own);
        signs.returns.truncate(first_return + 1);
        signs.far_pairs.extend(self.far_pair(mapped));
        cover(mapped, &mut signs.covered);
    }

    fn read_split(&self, pair: &Pair, read: &Mapped, mate: &Mapped, signs: &mut Signs) {
        let sure: Vec<&Piece> = read.pieces.iter().filter(|piece| piece.mapq >= self.least_mapq).collect();
        for [left, right] in sure.array_windows().filter_map(|[a, b]| a.in_line(b)) {
            let between = (right.read().start - left.read().end) as u32;
            match right.span().start.checked_sub(left.span().end + between) {
                _ if could_be_chance(read, left, right) => {}
                None => signs.returns.push(Return { from: left.span().end + between, to: right.span().start }),
                Some(..SHORTEST_DELETION) => {}
                Some(length) => signs.junctions.push(Junction {
                    placement: Placement::new(self.reference, left.span().end + between / 2, length),
                    fragment: fragment(read, mate, left.mapq.min(right.mapq)),
                    evidence: self.evidence(pair, read, mate, [left, right]),
                }),
            }
        }
    }

    fn far_pair(&self, [read, mate]: &[Mapped; 2]) -> Option<Fragment> {
        let ([own], [other]) = (&read.pieces[..], &mate.pieces[..]) else { return None };
        let Fragments { mean, deviation } = self.fragments?;
        let fragment = fragment(read, mate, own.mapq.min(other.mapq));
        let length = f64::from(fragment.right) - f64::from(fragment.left);
        (own.contig == other.contig && own.reverse != other.reverse && length > mean + FAR * deviation)
            .then_some(fragment)
    }

    fn evidence(&self, pair: &Pair, read: &Mapped, mate: &Mapped, flanks: [&Piece; 2]) -> Evidence {
        let within_contig = |piece: &Piece| {
            [piece.span().start, piece.span().end].map(|at| at - self.reference.contigs[piece.contig].start)
        };
        let elsewhere = mate.primary().filter(|mate| mate.contig != flanks[0].contig);
        Evidence {
            name: String::from_utf8_lossy(&shared_name(pair).unwrap_or_default()).into(),
            flanks: flanks.map(|piece| flank(read, piece, within_contig(piece))),
            mate: mate.primary().map(within_contig),
            mate_contig: elsewhere.map(|mate| self.reference.contigs[mate.contig].name.clone()),
        }
    }
}

/// Any sequence that the reference lacks, such as a tag or an insertion, may hold a short match. It is the same in
/// every read that has that sequence, so no number of reads makes it surer.
fn could_be_chance(read: &Mapped, left: &Piece, right: &Piece) -> bool {
    let between = right.read().start - left.read().end;
    let outer = |piece: &Piece, beyond: usize| {
        let is_outermost = [read.pieces.first(), read.pieces.last()].contains(&Some(piece));
        piece.read().len() < SAFE_FLANK && between + if is_outermost { beyond } else { 0 } > MOST_UNALIGNED
    };
    outer(left, left.read().start) || outer(right, read.length - right.read().end)
}

/// The `read` is mapped. The end of a mate that is not is [`UNKNOWN`].
fn fragment(read: &Mapped, mate: &Mapped, mapq: u8) -> Fragment {
    let own = &read.pieces[0];
    let mut ends = [read.origin(own), mate.pieces.first().map_or(UNKNOWN, |piece| mate.origin(piece))];
    ends.rotate_left(usize::from(own.reverse));
    Fragment { left: ends[0], right: ends[1], mapq }
}

/// Mates that overlap give one stretch, so that the depth counts fragments as a call's support does.
fn cover(mapped: &[Mapped; 2], covered: &mut Vec<Range<u32>>) {
    let first = covered.len();
    for span in mapped.iter().flat_map(|read| &read.pieces).filter(|piece| piece.mapq >= SURE_MAPQ).map(Piece::span) {
        match covered[first..].iter_mut().find(|other| other.start < span.end && span.start < other.end) {
            Some(other) => *other = other.start.min(span.start)..other.end.max(span.end),
            None => covered.push(span),
        }
    }
}

fn flank(read: &Mapped, piece: &Piece, span: [u32; 2]) -> Flank {
    // A piece that was mended or joined may reach past its track.
    let track = &read.tracks[piece.track];
    let nearest = |base: usize| &track.columns[base.saturating_sub(track.first).min(track.columns.len() - 1)];
    let columns = piece.read().map(|offset| nearest(if piece.reverse { read.length - 1 - offset } else { offset }));
    let (before, after) = columns.map(|column| (phred(column.before), phred(column.after))).unzip();
    Flank { span, mapq: piece.mapq, before, after }
}
