//! Reads that run through their fragment into the adapter. No adapter need be known: such a read begins with the
//! reverse complement of what its mate begins with.

use super::candidates::Strands;
use super::pieces::{Piece, SHORTEST_PIECE};
use super::scores::Base;

/// Mates overlap if at most one base in so many differs, over at least so many bases.
const BASES_PER_MISMATCH: usize = 7;
const SHORTEST_FRAGMENT: usize = 16;

/// The fragment's length, if it is shorter than the read.
fn read_through([read, _]: &Strands, [_, mate]: &Strands) -> Option<usize> {
    let agree = |a: &[Base], b: &[Base]| {
        let mut mismatches = a.iter().rev().zip(b.iter().rev()).filter(|(a, b)| a.code != b.code);
        mismatches.nth(a.len().min(b.len()) / BASES_PER_MISMATCH).is_none()
    };
    // The mate's reverse complement ends where the fragment does. The longest is taken, for a tandem repeat's sake.
    let length = (SHORTEST_FRAGMENT..=read.len()).rev().find(|&length| agree(&read[..length], mate))?;
    (length < read.len() && mate.len() >= SHORTEST_FRAGMENT).then_some(length)
}

/// Drops the pieces of a split read that are adapter, and match the reference by chance.
pub(crate) fn drop_adapters(pieces: &mut Vec<Piece>, read: &Strands, mate: &Strands) {
    if pieces.len() > 1
        && let Some(fragment) = read_through(read, mate)
    {
        let first_base =
            |piece: &Piece| if piece.reverse { read[0].len() - piece.read().end } else { piece.read().start };
        pieces.retain(|piece| first_base(piece) + SHORTEST_PIECE <= fragment);
    }
}
