//! One account of what happened: for each branch of a binary tree, how the sequence below it came from the one above.

use super::branches::{FIRST_CHILD, GapWeight, second_child};
use super::{Block, Indel};
use crate::align::path::{Move, Path, Placed};
use crate::model::Kind;
use crate::summary::GapPattern;
use crate::summary::history::mark_presence;
use crate::tree::Tree;

/// Marks a residue that no tip has.
const NOWHERE: u32 = u32::MAX;

/// By node, with the parent as the first side. The root's is empty.
#[derive(Clone)]
pub(super) struct History(Vec<Path>);

/// Adds residues that one side or both have, so that between two pairs the first side's come before the second's.
fn extend(path: &mut Path, sides: [bool; 2], length: usize) {
    match sides {
        [true, true] => path.push(Move::Both, length),
        [false, true] => path.push(Move::Second, length),
        [true, false] => {
            let inserted = path.steps.pop_if(|step| step.kind == Move::Second);
            path.push(Move::First, length);
            path.steps.extend(inserted);
        }
        [false, false] => {}
    }
}

impl History {
    /// What an alignment's gaps say by Dollo parsimony.
    pub(super) fn read(tree: &Tree, rows: &[Vec<u8>]) -> Self {
        let mut paths = vec![Path::default(); tree.nodes().len()];
        let mut holders = Vec::new();
        let mut present = vec![false; paths.len()];
        for run in GapPattern::of(rows).runs() {
            mark_presence(tree, run, &mut holders, &mut present);
            for (v, node) in tree.nodes().iter().enumerate().skip(1) {
                extend(&mut paths[v], [present[node.parent as usize], present[v]], run.length as usize);
            }
        }
        Self(paths)
    }

    /// Of stretches that follow each other.
    pub(super) fn joined<'a>(stretches: impl Iterator<Item = &'a Self>) -> Self {
        let mut paths = Vec::new();
        for Self(more) in stretches {
            paths.resize(more.len(), Path::default());
            for (path, more) in paths.iter_mut().zip(more) {
                more.steps.iter().for_each(|step| extend(path, [step.takes(0), step.takes(1)], step.length));
            }
        }
        Self(paths)
    }

    /// The paths by branch, where the root's two are one: from its second child to its first.
    pub(super) fn unrooted(&self, tree: &Tree) -> Vec<Path> {
        let mut joined = Path::default();
        let moves = |v: usize| self.0[v].steps.iter().flat_map(|step| std::iter::repeat_n(step.kind, step.length));
        let mut sides = [second_child(tree), FIRST_CHILD].map(|v| moves(v).peekable());
        while sides.iter_mut().any(|side| side.peek().is_some()) {
            let has = match sides.iter_mut().position(|side| side.next_if_eq(&Move::Second).is_some()) {
                Some(inserting) => [0, 1].map(|side| side == inserting),
                None => sides.each_mut().map(|side| side.next() == Some(Move::Both)),
            };
            extend(&mut joined, has, 1);
        }
        let mut paths = self.0.clone();
        paths[FIRST_CHILD] = joined;
        paths
    }

    /// The other way. Each indel at the root goes to the child whose branch more likely had it.
    pub(super) fn rooted(tree: &Tree, unrooted: &[Path], gaps: &[[GapWeight; 2]]) -> Self {
        let mut halves = [Path::default(), Path::default()];
        for step in &unrooted[FIRST_CHILD].steps {
            let children = [step.takes(0), step.takes(1)];
            let is_of_second = || gaps[FIRST_CHILD][usize::from(children[1])].is_of_second_child(step.length);
            // The root is like the child on whose branch nothing happened.
            let root = step.kind == Move::Both || children[usize::from(is_of_second())];
            halves.iter_mut().zip(children).for_each(|(half, child)| extend(half, [root, child], step.length));
        }
        let mut paths = unrooted.to_vec();
        [paths[second_child(tree)], paths[FIRST_CHILD]] = halves;
        Self(paths)
    }

    fn length(&self, node: usize) -> usize {
        let (path, side) = if node == 0 { (&self.0[FIRST_CHILD], 0) } else { (&self.0[node], 1) };
        path.steps.iter().filter(|step| step.takes(side)).map(|step| step.length).sum()
    }

    /// For each residue of each node, the column that it has in a tip nearby. `of_tips` gives those of their own.
    fn columns(&self, tree: &Tree, of_tips: &[Vec<u32>]) -> Vec<Vec<u32>> {
        let nodes = tree.nodes();
        let unplaced = |v: usize| match nodes[v].is_tip() {
            true => of_tips[nodes[v].tips.start as usize].clone(),
            false => vec![NOWHERE; self.length(v)],
        };
        let mut columns: Vec<Vec<u32>> = (0..nodes.len()).map(unplaced).collect();
        // Up from the tips, and then down to the residues that left no descendant.
        let upwards = (1..nodes.len()).rev().map(|v| (v, 0));
        for (v, to) in upwards.chain((1..nodes.len()).map(|v| (v, 1))) {
            let mut sides = columns.get_disjoint_mut([nodes[v].parent as usize, v]).expect("two nodes");
            sides.swap(0, to);
            let [placed, source] = sides;
            for Placed { step, from, .. } in self.0[v].placed().filter(|placed| placed.step.kind == Move::Both) {
                let pairs = placed[from[to]..][..step.length].iter_mut().zip(&source[from[1 - to]..]);
                pairs.for_each(|(own, &known)| *own = if *own == NOWHERE { known } else { *own });
            }
        }
        columns
    }

    /// Each in the columns that the tips' residues have in `of_tips`.
    pub(super) fn indels(&self, tree: &Tree, of_tips: &[Vec<u32>]) -> Vec<Indel> {
        let columns = self.columns(tree, of_tips);
        let mut indels = Vec::new();
        for (node, path) in self.0.iter().enumerate() {
            let pairs = || path.placed().filter(|placed| placed.step.kind == Move::Both).map(|placed| placed.column);
            let [start, end] = [pairs().next().unwrap_or(usize::MAX), pairs().last().unwrap_or(0)];
            for Placed { step, from, column } in path.placed() {
                let (kind, residues) = match step.kind {
                    Move::Both => continue,
                    Move::First => (Kind::Deletion, &columns[tree.nodes()[node].parent as usize][from[0]..]),
                    Move::Second => (Kind::Insertion, &columns[node][from[1]..]),
                };
                let places = || residues[..step.length].iter().filter(|&&column| column != NOWHERE);
                if let Some((&first, &last)) = places().min().zip(places().max()) {
                    let is_at_an_end = column < start || column >= end;
                    let columns = first as usize..last as usize + 1;
                    indels.push(Indel { node, kind, length: step.length, columns, is_at_an_end });
                }
            }
        }
        indels
    }

    /// The alignment of all nodes, in which no two insertions share a column.
    pub(super) fn blocks(&self, tree: &Tree) -> Vec<Block> {
        let column = |gained: usize| Block { length: 1, gained, lost: Vec::new() };
        // A linked list, whose head is no column. Each node has a list of its own.
        let mut columns = vec![column(0); 1 + self.length(0)];
        let mut next: Vec<usize> = (1..columns.len()).chain([0]).collect();
        let mut of_nodes: Vec<Vec<usize>> = vec![(1..columns.len()).collect()];
        for (v, node) in tree.nodes().iter().enumerate().skip(1) {
            let mut own = Vec::new();
            let mut before = 0;
            for Placed { step, from, .. } in self.0[v].placed() {
                for offset in 0..step.length {
                    if step.kind == Move::Second {
                        next.push(next[before]);
                        next[before] = columns.len();
                        before = columns.len();
                        columns.push(column(v));
                    } else {
                        before = of_nodes[node.parent as usize][from[0] + offset];
                    }
                    if step.kind == Move::First { columns[before].lost.push(v) } else { own.push(before) }
                }
            }
            of_nodes.push(own);
        }
        let in_order = std::iter::successors(Some(next[0]), |&at| Some(next[at])).take_while(|&at| at != 0);
        Block::joined(in_order.map(|at| columns[at].clone()))
    }
}
