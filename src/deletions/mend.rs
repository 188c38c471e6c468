//! Mends the junction between two pieces.
//!
//! A candidate is extended as if there were no junction. In a tandem repeat it can leave its true diagonal early, by a
//! small gap, to match the bases beyond. The piece cut from it then has a gap that is not there, and the deletion a
//! length that is a few bases off. So every pair of the two pieces' diagonals is tried with one clean break.

use super::candidates::{Block, Strands};
use super::pieces::{Piece, SHORTEST_PIECE};
use super::reference::Reference;

/// `pieces` are in the order of the read as sequenced.
pub(crate) fn mend(pieces: &mut [Piece], strands: &Strands, reference: &Reference) {
    for index in 1..pieces.len() {
        let Some([left, right]) = pieces[index - 1].in_line(&pieces[index]) else { continue };
        let score = |pair: [&Piece; 2]| pair.map(|piece| piece.grade(strands, reference).score).iter().sum::<i32>();
        let choices = (0..left.blocks.len()).flat_map(|last| (0..right.blocks.len()).map(move |first| [last, first]));
        let best = choices
            .filter_map(|blocks| broken([left, right], blocks, strands, reference))
            .min_by_key(|pair| -score(pair.each_ref()));
        if let Some(mut pair) = best.filter(|pair| score(pair.each_ref()) > score([left, right])) {
            pair.rotate_left(usize::from(left.reverse));
            pieces[index - 1..=index].swap_with_slice(&mut pair);
        }
    }
}

/// The two pieces, with the left's block `last` and the right's block `first` meeting where they score most.
fn broken(
    [left, right]: [&Piece; 2],
    [last, first]: [usize; 2],
    strands: &Strands,
    reference: &Reference,
) -> Option<[Piece; 2]> {
    let read = &strands[usize::from(left.reverse)];
    let a = &left.blocks[last];
    let b = &right.blocks[first];
    let breaks = (a.read.start + 1).max(left.read().start + SHORTEST_PIECE)
        ..=(b.read.end - 1).min(right.read().end - SHORTEST_PIECE);
    // With the right diagonal the later, both stay between the two blocks, and so within the contig.
    let against = |block: &Block, offset: usize| {
        i32::from(read[offset].against(reference.bases[block.position(offset) as usize]))
    };
    let gains = breaks.filter(|_| b.diagonal > a.diagonal).scan(0, |gain, at| {
        *gain += against(a, at - 1) - against(b, at - 1);
        Some((*gain, at))
    });
    let (_, at) = gains.max()?;
    let before = Block { read: a.read.start..at, ..*a };
    let after = Block { read: at..b.read.end, ..*b };
    Some([
        Piece { blocks: [&left.blocks[..last], &[before]].concat(), ..*left },
        Piece { blocks: [&[after], &right.blocks[first + 1..]].concat(), ..*right },
    ])
}
