//! A Markov chain over histories. It walks round the tree, and at each inner node realigns the star there.
//!
//! Each node holds the likelihoods of its own side of the tree, as they arrive at its neighbour in the direction of the
//! walker. A step of the walk turns just one of those round.

use super::branches::{Branches, Link};
use super::history::History;
use super::likelihood::CLASSES;
use super::likelihood::Likelihood;
use super::star::{self, ALL, CENTRE, Column, Ends};
use super::window::{Mover, Temper, Window};
use crate::align::path::Path;
use crate::alphabet::UNKNOWN;
use crate::processor::with_avx2;
use crate::random::Rng;
use rand::RngExt;

/// A window spans so many columns that all four nodes hold. Work grows with the square of that, but two gaps can
/// merge or cancel only within one.
const WINDOW: std::ops::Range<u32> = 8..30;
/// The share of windows without any gap that are tried. They hardly ever change.
const QUIET_SHARE: f64 = 0.02;

pub(super) struct Chain<'a, const STATES: usize> {
    branches: &'a Branches<'a, STATES>,
    /// By branch.
    paths: Vec<Path>,
    /// By node and residue.
    likelihoods: Vec<Vec<Likelihood<STATES>>>,
    stationary: Likelihood<STATES>,
    /// The inner nodes in the order of the walk, each with the link by which it looks on.
    tour: Vec<(usize, usize)>,
    star: Vec<Column>,
    mover: Mover,
    rng: Rng,
}

/// Round the tree with one hand on it: each inner node is passed three times.
fn tour(links: &[Vec<Link>]) -> Vec<(usize, usize)> {
    let start = (links.iter().position(|links| links.len() == 3).expect("three tips make an inner node"), 0);
    let next = |&(node, k): &(usize, usize)| {
        let Link { branch, neighbour, .. } = links[node][k];
        let next = match links[neighbour].iter().position(|link| link.branch == branch) {
            Some(back) if links[neighbour].len() == 3 => (neighbour, (back + 1) % 3),
            _ => (node, (k + 1) % 3),
        };
        (next != start).then_some(next)
    };
    std::iter::successors(Some(start), next).collect()
}

impl<'a, const STATES: usize> Chain<'a, STATES> {
    /// `sequences` are the tips', in order.
    pub(super) fn new(branches: &'a Branches<'a, STATES>, sequences: &[Vec<u8>], start: &History, rng: Rng) -> Self {
        let of_node = |(node, links): (&crate::tree::Node, &Vec<Link>)| {
            let [link] = links[..] else { return Vec::new() };
            let across =
                |code| Likelihood::of_residue(code, &branches.frequencies).across(&branches.transitions[link.branch]);
            let by_code: Vec<_> = (0..=UNKNOWN).map(across).collect();
            sequences[node.tips.start as usize].iter().map(|&code| by_code[usize::from(code)]).collect()
        };
        let mut chain = Self {
            branches,
            paths: start.unrooted(branches.tree),
            likelihoods: branches.tree.nodes().iter().zip(&branches.links).map(of_node).collect(),
            stationary: Likelihood([branches.frequencies; CLASSES]),
            tour: tour(&branches.links),
            star: Vec::new(),
            mover: Mover::default(),
            rng,
        };
        // The walk leaves each node for the last time towards its own start, and after all the nodes beyond.
        let mut passes = vec![0; branches.links.len()];
        for (node, k) in chain.tour.clone() {
            passes[node] += 1;
            if passes[node] == 3 && node != chain.tour[0].0 {
                star::gather(&branches.links[node], &chain.paths, 0, &mut chain.star);
                chain.send(node, k);
            }
        }
        chain
    }

    /// One walk round the tree.
    pub(super) fn sweep(&mut self, temper: Temper) {
        with_avx2(
            #[inline(always)]
            || {
                for step in 0..self.tour.len() {
                    let (node, k) = self.tour[step];
                    let links = &self.branches.links[node];
                    star::gather(links, &self.paths, self.rng.random_range(0..3u32) as usize, &mut self.star);
                    self.realign(links, k, temper);
                    for (k, link) in links.iter().enumerate() {
                        star::write_path(&self.star, k, link.side, &mut self.paths[link.branch]);
                    }
                    if self.branches.links[links[k].neighbour].len() == 3 {
                        self.send(node, k);
                    }
                }
            },
        );
    }

    pub(super) fn history(&self) -> History {
        History::rooted(self.branches.tree, &self.paths, &self.branches.gaps)
    }

    /// Turns the likelihoods of the star's centre towards neighbour k.
    #[inline(always)]
    fn send(&mut self, node: usize, k: usize) {
        let links = &self.branches.links[node];
        let transitions = &self.branches.transitions[links[k].branch];
        let mut sent = std::mem::take(&mut self.likelihoods[node]);
        sent.clear();
        let others = [(k + 1) % 3, (k + 2) % 3];
        let mut next = others.map(|other| self.likelihoods[links[other].neighbour].iter());
        for column in &self.star {
            let sides = [0, 1].map(|side| if column >> others[side] & 1 == 1 { next[side].next() } else { None });
            if column & CENTRE != 0 {
                sent.push(Likelihood::joined(sides, &self.stationary).across(transitions));
            }
        }
        self.likelihoods[node] = sent;
    }

    /// Cuts the star at some of the columns that all four nodes hold, and moves each window between those.
    #[inline(always)]
    fn realign(&mut self, links: &[Link], target: usize, temper: Temper) {
        let gaps =
            [0, 1, 2].map(|k| [links[k].side, 1 - links[k].side].map(|side| self.branches.gaps[links[k].branch][side]));
        let mut moved = Vec::with_capacity(self.star.len() + 16);
        // In the star, and among each neighbour's residues.
        let mut start = 0;
        let mut firsts = [0; 3];
        let mut span = self.rng.random_range(0..WINDOW.end);
        while start <= self.star.len() {
            let mut anchors = (start..self.star.len()).filter(|&at| self.star[at] == ALL);
            let end = anchors.nth(span as usize).unwrap_or(self.star.len());
            let columns = &self.star[start..end];
            let counts = [0, 1, 2].map(|k| columns.iter().filter(|&column| column >> k & 1 == 1).count());
            if columns.iter().any(|&column| column != ALL) || self.rng.random_bool(QUIET_SHARE) {
                let window = Window {
                    columns,
                    ends: Ends { start: start == 0, end: end == self.star.len() },
                    target,
                    residues: [0, 1, 2].map(|k| &self.likelihoods[links[k].neighbour][firsts[k]..][..counts[k]]),
                    gaps: &gaps,
                    stationary: &self.stationary,
                    temper,
                };
                moved.extend_from_slice(self.mover.step(&window, &mut self.rng));
            } else {
                moved.extend_from_slice(columns);
            }
            moved.extend(self.star.get(end));
            start = end + 1;
            firsts = [0, 1, 2].map(|k| firsts[k] + counts[k] + 1);
            span = self.rng.random_range(WINDOW);
        }
        self.star = moved;
    }
}
