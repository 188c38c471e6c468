//! The pieces of a read: runs of bases that have the same most probable candidate.

use super::candidates::{Block, Strands};
use super::columns::Track;
use super::placement::SHORTEST_DELETION;
use super::reference::{N, Reference};
use super::scores::{GAP_EXTEND, GAP_OPEN};
use std::ops::Range;

/// Shorter runs of bases are left unaligned.
pub(crate) const SHORTEST_PIECE: usize = 10;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Piece {
    pub contig: usize,
    pub reverse: bool,
    pub blocks: Vec<Block>,
    pub mapq: u8,
    /// The track that its first block is cut from.
    pub track: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Grade {
    pub score: i32,
    /// The edit distance from the reference.
    pub edits: i32,
}

/// The chance of error on the Phred scale, up to 60.
pub(crate) fn phred(probability: f64) -> u8 {
    (-10.0 * libm::log10((1.0 - probability).max(1e-7))).min(60.0) as u8
}

impl Piece {
    /// Counted along the reference's forward strand.
    pub fn read(&self) -> Range<usize> {
        self.blocks[0].read.start..self.blocks[self.blocks.len() - 1].read.end
    }

    /// Among all the reference's bases.
    pub(crate) fn span(&self) -> Range<u32> {
        self.blocks[0].position(self.read().start)..self.blocks[self.blocks.len() - 1].position(self.read().end)
    }

    /// The bases inserted and deleted before each block.
    pub fn gaps(&self) -> impl Iterator<Item = [usize; 2]> {
        let between = |[a, b]: &[Block; 2]| {
            [b.read.start - a.read.end, (b.position(b.read.start) - a.position(a.read.end)) as usize]
        };
        [[0; 2]].into_iter().chain(self.blocks.array_windows().map(between))
    }

    pub(crate) fn grade(&self, strands: &Strands, reference: &Reference) -> Grade {
        let mut score = 0;
        let mut edits = 0;
        for gap in self.gaps().flatten().filter(|&gap| gap > 0).map(|gap| gap as i32) {
            score += i32::from(GAP_OPEN) + gap * i32::from(GAP_EXTEND);
            edits += gap;
        }
        for block in &self.blocks {
            let bases = &strands[usize::from(self.reverse)][block.read.clone()];
            for (base, &code) in bases.iter().zip(&reference.bases[block.position(block.read.start) as usize..]) {
                score += i32::from(base.against(code));
                edits += i32::from(code != base.code || code == N);
            }
        }
        Grade { score, edits }
    }

    /// Whether `next`, which follows in the read as sequenced, goes on along the same strand; and if so the two in the
    /// reference's order.
    pub(crate) fn in_line<'a>(&'a self, next: &'a Self) -> Option<[&'a Self; 2]> {
        if self.contig != next.contig || self.reverse != next.reverse {
            return None;
        }
        Some(if self.reverse { [next, self] } else { [self, next] })
    }

    /// The two as one, if only a short deletion lies between them.
    fn joined(&self, next: &Self) -> Option<Self> {
        let [left, right] = self.in_line(next)?;
        let skipped = right.span().start.checked_sub(left.span().end)?;
        (left.read().end == right.read().start && (1..SHORTEST_DELETION).contains(&skipped)).then(|| Self {
            blocks: [&left.blocks[..], &right.blocks].concat(),
            mapq: left.mapq.min(right.mapq),
            ..*left
        })
    }
}

/// The track on which a base most probably lies.
#[derive(Clone, Copy)]
struct Choice {
    track: usize,
    probability: f64,
}

/// For a base that no track covers. Any real choice beats it.
const UNCOVERED: Choice = Choice { track: usize::MAX, probability: -1.0 };

/// A probability within this factor of another ties with it. So two mates in a repeat choose the same copy.
const TIE: f64 = 1.01;

/// For each base. Ties go to the previous base's track, and then to the first.
fn choose_tracks(tracks: &[Track], length: usize) -> Vec<Choice> {
    let mut chosen = Vec::with_capacity(length);
    let mut best = UNCOVERED;
    for base in 0..length {
        let on = |track: usize| Some(Choice { track, probability: tracks.get(track)?.at(base)?.after });
        best = on(best.track).unwrap_or(UNCOVERED);
        for choice in (0..tracks.len()).filter_map(on) {
            if choice.probability > TIE * best.probability {
                best = choice;
            }
        }
        chosen.push(best);
    }
    chosen
}

/// In the order of the read as sequenced.
pub(crate) fn cut(tracks: &[Track], length: usize) -> Vec<Piece> {
    // Not all the places of a crowded candidate were tried, so nothing can be said for it.
    let piece = |track: usize, blocks: Vec<Block>, probability: f64| {
        let Track { candidate, contig, .. } = &tracks[track];
        let mapq = if candidate.is_crowded { 0 } else { phred(probability) };
        Piece { contig: *contig, reverse: candidate.reverse, blocks, mapq, track }
    };
    if let [only] = tracks
        && only.columns.is_empty()
    {
        return vec![piece(0, only.candidate.blocks.clone(), 1.0)];
    }
    let mut pieces = Vec::new();
    let mut end = 0;
    for run in choose_tracks(tracks, length).chunk_by(|a, b| a.track == b.track) {
        end += run.len();
        let track = run[0].track;
        let Some(Track { candidate, .. }) = tracks.get(track) else { continue };
        let first = if candidate.reverse { length - end } else { end - run.len() };
        let within = |block: &Block| Block {
            read: block.read.start.max(first)..block.read.end.min(first + run.len()),
            ..*block
        };
        let blocks: Vec<Block> = candidate.blocks.iter().map(within).filter(|block| !block.read.is_empty()).collect();
        let piece = piece(track, blocks, run.iter().map(|choice| choice.probability).fold(0.0, f64::max));
        if !piece.blocks.is_empty() && piece.read().len() >= SHORTEST_PIECE {
            pieces.push(piece);
        }
    }
    pieces
}

/// Makes one piece of neighbours that only a short deletion parts.
pub(crate) fn join(pieces: &mut Vec<Piece>) {
    pieces.dedup_by(|next, last| {
        let Some(both) = last.joined(next) else { return false };
        *last = both;
        true
    });
}
