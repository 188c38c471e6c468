//! The sampler's one move: in a window of a star, draw afresh how one neighbour, the target, is aligned to the other
//! two, together with which of their residues the centre has (after Redelings and Suchard 2005).
//!
//! The centre has every residue that both others have. A run that only one of them has is an insertion in that one, or
//! a deletion in the other: the rows fork there, and each way is weighed by the exact laws. Gaps against the target have
//! affine weights, so that forward sums are cheap, and a Metropolis-Hastings step corrects them to the exact laws.

use super::branches::GapWeight;
use super::law::Piece;
use super::likelihood::Likelihood;
use super::star::{CENTRE, Column, Ends, weigh};
use crate::random::Rng;
use rand::RngExt;
use std::ops::Range;

/// A window with more is left as it is.
const MOST_CELLS: usize = 200_000;

/// How far a move departs from the posterior.
#[derive(Clone, Copy)]
pub(super) struct Temper {
    /// Multiplies each indel's weight. Above 1, it lets a history pass through states with more of them.
    pub ease: f64,
    /// Whether all weights are then cubed, which leads to the likeliest history nearby.
    pub is_cold: bool,
}

impl Temper {
    #[inline(always)]
    fn sharpen(self, weight: f64) -> f64 {
        if self.is_cold { weight * weight * weight } else { weight }
    }
}

/// A star's window, and what is known there.
pub(super) struct Window<'a, const STATES: usize> {
    pub columns: &'a [Column],
    pub ends: Ends,
    pub target: usize,
    /// For each neighbour: its residues in the window, seen from the centre, and the weights of its branch's gaps.
    pub residues: [&'a [Likelihood<STATES>]; 3],
    pub gaps: &'a [[GapWeight<'a>; 2]; 3],
    pub stationary: &'a Likelihood<STATES>,
    pub temper: Temper,
}

/// The weights of the paths that end in a cell: in a pair, in a residue of the centre alone under each piece, and in
/// one of the target alone.
#[derive(Clone, Copy, Default)]
struct Cell {
    paired: f64,
    centre: [f64; 2],
    target: [f64; 2],
}

impl Cell {
    #[inline(always)]
    fn states(&self) -> [f64; 5] {
        [self.paired, self.centre[0], self.centre[1], self.target[0], self.target[1]]
    }
}

/// A column of the two other neighbours.
#[derive(Clone, Copy)]
struct Site {
    column: Column,
    /// Where its odds against the target's residues start.
    odds: usize,
}

/// One way through a run of sites.
struct Way {
    /// For each of them, whether the centre has it.
    held: Vec<bool>,
    weight: f64,
    last_row: usize,
}

/// How a row of cells follows from earlier ones.
enum Row {
    Start,
    Site {
        site: usize,
        above: usize,
    },
    /// The weighted sum of the ways' last rows.
    Meeting {
        ways: Range<usize>,
    },
}

/// Buffers that are kept between moves.
#[derive(Default)]
pub(super) struct Mover {
    sites: Vec<Site>,
    odds: Vec<f64>,
    ways: Vec<Way>,
    rows: Vec<Row>,
    cells: Vec<Cell>,
    /// One more than the target has residues.
    width: usize,
    /// For residues of the centre alone, and of the target alone.
    pieces: [[Piece; 2]; 2],
    proposal: Vec<Column>,
}

/// An index, with chances in proportion to the weights.
fn choose(weights: impl Iterator<Item = f64> + Clone, rng: &mut Rng) -> usize {
    let mut left = rng.random::<f64>() * weights.clone().sum::<f64>();
    let mut chosen = 0;
    for (index, weight) in weights.enumerate().filter(|&(_, weight)| weight > 0.0) {
        chosen = index;
        left -= weight;
        if left < 0.0 {
            break;
        }
    }
    chosen
}

impl Mover {
    /// The window's columns after the move.
    #[inline(always)]
    pub(super) fn step<'a, const STATES: usize>(
        &'a mut self,
        window: &Window<'a, STATES>,
        rng: &mut Rng,
    ) -> &'a [Column] {
        self.width = window.residues[window.target].len() + 1;
        if self.width * window.columns.len() > MOST_CELLS {
            return window.columns;
        }
        self.weigh_pairs(window);
        self.fill(window);
        let total: f64 = self.cells[self.cells.len() - 1].states().iter().sum();
        // In a vast window the sums can leave the range of the numbers.
        if !(total.is_finite() && total > 0.0) {
            return window.columns;
        }
        self.trace(1 << window.target, rng);
        if self.proposal == window.columns
            || rng.random::<f64>() * correction(window, window.columns) > correction(window, &self.proposal)
        {
            return window.columns;
        }
        &self.proposal
    }

    /// Finds the sites, their odds against each of the target's residues, and the affine weights.
    #[inline(always)]
    fn weigh_pairs<const STATES: usize>(&mut self, window: &Window<STATES>) {
        let Window { columns, target, residues, stationary, temper, .. } = *window;
        // Every path takes all of the target's residues, so this factor on each changes nothing. It offsets their odds.
        let damping = temper.sharpen(if STATES > 4 { 0.3 } else { 0.5 });
        let others = [(target + 1) % 3, (target + 2) % 3];
        let mut next = others.map(|k| residues[k].iter());
        self.sites.clear();
        self.odds.clear();
        for column in columns.iter().map(|column| column & !(1 << target)).filter(|column| column & !CENTRE != 0) {
            let sides = [0, 1].map(|side| if column >> others[side] & 1 == 1 { next[side].next() } else { None });
            let site = Likelihood::joined(sides, stationary).times(stationary);
            let odds = self.odds.len();
            self.sites.push(Site { column, odds });
            self.odds.resize(odds + self.width - 1, 0.0);
            for (odds, residue) in self.odds[odds..].iter_mut().zip(residues[target]) {
                *odds = damping * temper.sharpen(site.dot(residue).into());
            }
        }
        self.pieces = [(0, 1.0), (1, damping)].map(|(side, factor)| {
            window.gaps[target][side].pieces().map(|Piece { first, extension }| Piece {
                first: factor * temper.sharpen(temper.ease * first),
                extension: factor * temper.sharpen(extension),
            })
        });
    }

    /// The forward sums. A gap in the target comes before one in the centre, so that each alignment counts once.
    #[inline(always)]
    fn fill<const STATES: usize>(&mut self, window: &Window<STATES>) {
        self.rows.clear();
        self.ways.clear();
        self.cells.clear();
        self.cells.resize(self.width, Cell::default());
        self.cells[0].paired = 1.0;
        self.rows.push(Row::Start);
        for j in 1..self.width {
            self.cells[j].target = sideways(&self.cells[j - 1], self.pieces[1]);
        }
        let is_shared = |site: &Site| (site.column & !CENTRE).count_ones() == 2;
        let mut start = 0;
        while start < self.sites.len() {
            let length = self.sites[start..].iter().take_while(|site| !is_shared(site)).count();
            if length == 0 {
                self.add_site(start, self.rows.len() - 1);
            } else {
                self.add_fork(start..start + length, window);
            }
            start += length.max(1);
        }
    }

    #[inline(always)]
    fn add_site(&mut self, site: usize, above: usize) {
        let [down, across] = self.pieces;
        let first = self.cells.len();
        self.cells.resize(first + self.width, Cell::default());
        let (earlier, row) = self.cells.split_at_mut(first);
        let mut left = Cell::default();
        let mut diagonal = 0.0;
        let odds = [&0.0].into_iter().chain(&self.odds[self.sites[site].odds..]);
        for ((cell, up), odds) in row.iter_mut().zip(&earlier[above * self.width..]).zip(odds) {
            left = Cell {
                paired: diagonal * odds,
                centre: [0, 1].map(|k| up.paired * down[k].first + up.centre[k] * down[k].extension),
                target: sideways(&left, across),
            };
            *cell = left;
            diagonal = up.paired + (up.centre[0] + up.centre[1]) + (up.target[0] + up.target[1]);
        }
        self.rows.push(Row::Site { site, above });
    }

    /// The centre has all or none of each neighbour's own sites, or those that it has now.
    fn add_fork<const STATES: usize>(&mut self, sites: Range<usize>, window: &Window<STATES>) {
        let others = [(window.target + 1) % 3, (window.target + 2) % 3];
        let [a, b] = others.map(|k| 1 << k);
        let ends = Ends {
            start: window.ends.start && sites.start == 0,
            end: window.ends.end && sites.end == self.sites.len(),
        };
        let before = self.rows.len() - 1;
        let first_way = self.ways.len();
        for bits in [0, a, b, a | b, CENTRE] {
            let run = &self.sites[sites.clone()];
            let held: Vec<bool> = run.iter().map(|site| site.column & bits != 0).collect();
            if self.ways[first_way..].iter().any(|way| way.held == held) {
                continue;
            }
            let columns: Vec<Column> = run.iter().zip(&held).map(|(site, &held)| site.with_centre(held)).collect();
            let exact = |gap: &GapWeight, length, is_at_an_end| window.temper.ease * gap.exact(length, is_at_an_end);
            let weight = others.map(|k| weigh(&columns, k, &window.gaps[k], ends, exact)).iter().product();
            let mut last_row = before;
            for (site, _) in sites.clone().zip(&held).filter(|&(_, &held)| held) {
                self.add_site(site, last_row);
                last_row = self.rows.len() - 1;
            }
            self.ways.push(Way { held, weight: window.temper.sharpen(weight), last_row });
        }
        for j in 0..self.width {
            let mut sum = Cell::default();
            for Way { weight, last_row, .. } in &self.ways[first_way..] {
                let cell = &self.cells[last_row * self.width + j];
                sum.paired += weight * cell.paired;
                sum.centre = [0, 1].map(|k| sum.centre[k] + weight * cell.centre[k]);
                sum.target = [0, 1].map(|k| sum.target[k] + weight * cell.target[k]);
            }
            self.cells.push(sum);
        }
        self.rows.push(Row::Meeting { ways: first_way..self.ways.len() });
    }

    /// Draws a path back from the last cell, and leaves its columns in `proposal`.
    fn trace(&mut self, target: Column, rng: &mut Rng) {
        let Self { sites, ways, rows, cells, width, pieces: [down, across], proposal, .. } = self;
        let states = |row: usize, j: usize| cells[row * *width + j].states();
        proposal.clear();
        // Sites from here on are in the proposal. Those that a way passes over go in when an earlier one does.
        let mut written = sites.len();
        let mut write_back_to = |site: usize, proposal: &mut Vec<Column>| {
            proposal.extend(sites[site..written].iter().rev().map(|site| site.with_centre(false)));
            written = site.saturating_sub(1);
        };
        let mut row = rows.len() - 1;
        let mut j = *width - 1;
        let mut state = choose(states(row, j).into_iter(), rng);
        loop {
            match (&rows[row], state) {
                (Row::Meeting { ways: range }, _) => {
                    let ways = &ways[range.clone()];
                    row =
                        ways[choose(ways.iter().map(|way| way.weight * states(way.last_row, j)[state]), rng)].last_row;
                }
                (_, 3..) => {
                    proposal.push(target);
                    j -= 1;
                    let [paired, first, second, ..] = states(row, j);
                    let Piece { first: opening, extension } = across[state - 3];
                    let weights =
                        [paired * opening, first * opening, second * opening, states(row, j)[state] * extension];
                    state = [0, 1, 2, state][choose(weights.into_iter(), rng)];
                }
                (Row::Start, _) => break,
                (&Row::Site { site, above }, _) => {
                    write_back_to(site + 1, proposal);
                    proposal.push(sites[site].with_centre(true) | if state == 0 { target } else { 0 });
                    row = above;
                    if state == 0 {
                        j -= 1;
                        state = choose(states(row, j).into_iter(), rng);
                    } else {
                        let Piece { first: opening, extension } = down[state - 1];
                        let weights = [states(row, j)[0] * opening, states(row, j)[state] * extension];
                        state = [0, state][choose(weights.into_iter(), rng)];
                    }
                }
            }
        }
        write_back_to(0, proposal);
        proposal.reverse();
    }
}

impl Site {
    fn with_centre(&self, held: bool) -> Column {
        self.column & !CENTRE | if held { CENTRE } else { 0 }
    }
}

/// The weights of ending in a residue of the target alone, from the cell to the left.
#[inline(always)]
fn sideways(left: &Cell, pieces: [Piece; 2]) -> [f64; 2] {
    let before = left.paired + (left.centre[0] + left.centre[1]);
    [0, 1].map(|k| before * pieces[k].first + left.target[k] * pieces[k].extension)
}

/// The exact weight of the gaps against the target, over their affine weight.
fn correction<const STATES: usize>(window: &Window<STATES>, columns: &[Column]) -> f64 {
    let Window { target, gaps, ends, temper, .. } = *window;
    weigh(columns, target, &gaps[target], ends, |gap, length, is_at_an_end| {
        let affine: f64 = gap.pieces().iter().map(|piece| temper.sharpen(piece.weight(length))).sum();
        temper.sharpen(gap.exact(length, is_at_an_end)) / affine.max(f64::MIN_POSITIVE)
    })
}
