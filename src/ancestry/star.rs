//! The alignment of an inner node with its three neighbours. A column is a set of bits: one for each that has a residue.

use super::branches::{GapWeight, Link};
use crate::align::path::{Move, Path};

pub(super) type Column = u8;

/// Neighbour k has the bit `1 << k`.
pub(super) const CENTRE: Column = 8;
pub(super) const ALL: Column = 15;

/// From the paths of the three branches. Residues that the centre lacks come in the order of the neighbours, from the
/// `first` on.
pub(super) fn gather(links: &[Link], paths: &[Path], first: usize, columns: &mut Vec<Column>) {
    let mut centre: Vec<Column> = Vec::new();
    // Where a neighbour's own residues go, its bit, and their number.
    let mut extras = Vec::new();
    for k in (first..first + 3).map(|k| k % 3) {
        let Link { branch, side, .. } = links[k];
        for placed in paths[branch].placed() {
            let at = placed.from[side];
            if !placed.step.takes(side) {
                extras.push((at, 1 << k, placed.step.length));
                continue;
            }
            centre.resize(centre.len().max(at + placed.step.length), CENTRE);
            if placed.step.kind == Move::Both {
                centre[at..at + placed.step.length].iter_mut().for_each(|column| *column |= 1 << k);
            }
        }
    }
    extras.sort_by_key(|extra| extra.0);
    columns.clear();
    let mut done = 0;
    for (at, bit, length) in extras {
        columns.extend_from_slice(&centre[done..at]);
        columns.resize(columns.len() + length, bit);
        done = at;
    }
    columns.extend_from_slice(&centre[done..]);
}

/// What lies between two pairs on the branch to neighbour k.
#[derive(Clone, Copy, Default)]
pub(super) struct Break {
    /// The residues of the centre, and those of the neighbour.
    pub unpaired: [usize; 2],
    /// The pairs just before it. None at the start.
    pub pairs_before: usize,
    pub is_last: bool,
}

/// Calls `visit` for each break, and for the one at the end even if that is empty.
#[inline(always)]
pub(super) fn breaks(columns: &[Column], k: usize, mut visit: impl FnMut(Break)) {
    let mut open = Break::default();
    for &column in columns {
        let [centre, neighbour] = [column & CENTRE != 0, column >> k & 1 != 0];
        if !(centre && neighbour) {
            open.unpaired[0] += usize::from(centre);
            open.unpaired[1] += usize::from(neighbour);
        } else if open.unpaired == [0; 2] {
            open.pairs_before += 1;
        } else {
            visit(open);
            open = Break { pairs_before: 1, ..Break::default() };
        }
    }
    visit(Break { is_last: true, ..open });
}

/// The path of the branch to neighbour k, in which the centre has this side.
pub(super) fn write_path(columns: &[Column], k: usize, side: usize, path: &mut Path) {
    path.steps.clear();
    breaks(columns, k, |Break { unpaired, pairs_before, .. }| {
        path.push(Move::Both, pairs_before);
        path.push(Move::First, unpaired[side]);
        path.push(Move::Second, unpaired[1 - side]);
    });
}

/// Which of the sequences' two ends some columns reach.
#[derive(Clone, Copy)]
pub(super) struct Ends {
    pub start: bool,
    pub end: bool,
}

/// The product of `weight` over the indels on the branch to neighbour k. It gets the gap's weights, its length and
/// whether it lies at an end. `gaps` are those of the centre's residues, and of the neighbour's.
pub(super) fn weigh(
    columns: &[Column],
    k: usize,
    gaps: &[GapWeight; 2],
    ends: Ends,
    weight: impl Fn(&GapWeight, usize, bool) -> f64,
) -> f64 {
    let mut product = 1.0;
    breaks(columns, k, |Break { unpaired, pairs_before, is_last }| {
        let is_at_an_end = (ends.start && pairs_before == 0) || (ends.end && is_last);
        for (gap, length) in gaps.iter().zip(unpaired).filter(|&(_, length)| length > 0) {
            product *= weight(gap, length, is_at_an_end);
        }
    });
    product
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_is_gathered_from_the_paths_that_it_wrote() {
        let columns = [1, ALL, ALL, CENTRE | 3, CENTRE | 3, ALL, 2, 2, 4, ALL, CENTRE | 4];
        let links = [(0, 1), (1, 0), (2, 0)].map(|(branch, side)| Link { branch, side, neighbour: 0 });
        let mut paths = vec![Path::default(); 3];
        (0..3).for_each(|k| write_path(&columns, k, links[k].side, &mut paths[k]));
        let mut gathered = Vec::new();
        gather(&links, &paths, 0, &mut gathered);
        assert_eq!(gathered, columns);
    }
}
