//! The pieces of a read: runs of bases that have the same most probable candidate.

use super::calls::SHORTEST_DELETION;
use super::candidates::{Block, Strands};
use super::columns::Track;
use super::reference::{N, Reference};
use super::scores::{GAP_EXTEND, GAP_OPEN};
use std::ops::Range;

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

    /// Its score and its edit distance.
    pub(crate) fn grade(&self, strands: &Strands, reference: &Reference) -> (i32, i32) {
        let mut score = 0;
        let mut edits = 0;
        for gap in self.gaps().flatten().filter(|&gap| gap > 0).map(|gap| gap as i32) {
            score = score + i32::from(GAP_OPEN) + gap * i32::from(GAP_EXTEND);
            edits = edits + gap;
        }
        for block in &self.blocks {
            let bases = &strands[usize::from(self.reverse)][block.read.clone()];
            for (base, &code) in bases.iter().zip(&reference.bases[block.position(block.read.start) as usize..]) {
                score = score + i32::from(base.against(code));
                edits = edits + i32::from(code != base.code || code == N);
            }
        }
        (score, edits)
    }

    /// Whether `next`, which follows in the read as sequenced, goes on along the same strand; and if so the two in the
    /// reference's order.
    pub(crate) fn in_line<'a>(&'a self, next: &'a Self) -> Option<[&'a Self; 2]> {
        ((self.contig, self.reverse) == (next.contig, next.reverse)).then_some(if self.reverse {
            [next, self]
        } else {
            [self, next]
        })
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

/// In the order of the read as sequenced. Ties go to the previous base's track, and then to the first.
pub(crate) fn cut(tracks: &[Track], length: usize) -> Vec<Piece> {
    let mut previous = usize::MAX;
    let choose = |base: usize| {
        let chance =
            |track: usize| tracks.get(track).and_then(|track| track.at(base)).map_or(-1.0, |column| column.after);
        let best = (0..tracks.len()).fold((previous, chance(previous)), |best, track| {
            if chance(track) > best.1 { (track, chance(track)) } else { best }
        });
        previous = if best.1 < 0.0 { usize::MAX } else { best.0 };
        (previous, best.1)
    };
    let (chosen, mut pieces, mut end): (Vec<_>, Vec<Piece>, _) = ((0..length).map(choose).collect(), Vec::new(), 0);
    for run in chosen.chunk_by(|a, b| a.0 == b.0) {
        end += run.len();
        let Some(Track { candidate, contig, .. }) = tracks.get(run[0].0) else { continue };
        let first = if candidate.reverse { length - end } else { end - run.len() };
        let within = |block: &Block| Block {
            read: block.read.start.max(first)..block.read.end.min(first + run.len()),
            ..*block
        };
        let blocks: Vec<Block> = candidate.blocks.iter().map(within).filter(|block| !block.read.is_empty()).collect();
        let mapq = phred(run.iter().map(|base| base.1).fold(0.0, f64::max));
        let piece = Piece { contig: *contig, reverse: candidate.reverse, blocks, mapq, track: run[0].0 };
        if !piece.blocks.is_empty() && piece.read().len() >= SHORTEST_PIECE {
            pieces.push(piece);
        }
    }
    pieces
}

/// Makes one piece of neighbours that only a short deletion parts.
pub(crate) fn join(pieces: &mut Vec<Piece>) {
    pieces.dedup_by(|next, last| last.joined(next).map(|both| *last = both).is_some());
}
