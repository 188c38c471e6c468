//! Reads gaps against the tree: the insertions and deletions that would explain them most simply.
//!
//! A column is inserted once, above the common ancestor of the rows that hold it, and may be deleted below that
//! (Dollo parsimony). Neighbouring columns gained or lost on one branch make one event.

use super::GapPattern;
use super::pattern::Run;
use crate::model::Kind;
use crate::tree::Tree;
use std::ops::Range;

/// Hardly any exon is shorter.
pub(crate) const SHORTEST_FAULT: u32 = 12;
/// An aligner moves the ends of a gap by about so many columns from row to row.
const SLACK: u32 = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ApparentEvent {
    pub node: usize,
    pub kind: Kind,
    /// Residues gained or lost. The columns may hold other lineages' insertions too.
    pub length: u32,
    pub columns: Range<u32>,
    /// Whether a fault could have made it: it is in one row, or it is long and recurs on another branch.
    pub is_lone: bool,
}

/// Without those that touch an end of the alignment: end gaps cost the aligner nothing, so they say little.
pub(crate) fn inner_events(tree: &Tree, pattern: &GapPattern) -> Vec<ApparentEvent> {
    let width = pattern.columns();
    let mut events = apparent_events(tree, pattern);
    events.retain(|event| event.columns.start > 0 && event.columns.end < width);
    events
}

/// In order of their first columns.
pub(crate) fn apparent_events(tree: &Tree, pattern: &GapPattern) -> Vec<ApparentEvent> {
    let nodes = tree.nodes();
    let mut events: Vec<ApparentEvent> = Vec::new();
    // For each branch, the event that the next column may lengthen.
    let mut open: Vec<Option<usize>> = vec![None; nodes.len()];
    let mut holders = Vec::new();
    let mut present = vec![false; nodes.len()];
    let mut column = 0;
    for run in pattern.runs() {
        let columns = column..column + run.length;
        column = columns.end;
        if run.holders() as usize == tree.taxa() {
            open.fill(None);
            continue;
        }
        mark_presence(tree, run, &mut holders, &mut present);
        for (v, node) in nodes.iter().enumerate().skip(1) {
            let before = present[node.parent as usize];
            let after = present[v];
            if before == after {
                open[v] = open[v].filter(|_| !after);
                continue;
            }
            let kind = if after { Kind::Insertion } else { Kind::Deletion };
            match open[v].map(|index| &mut events[index]) {
                Some(event) if event.kind == kind => {
                    event.length += run.length;
                    event.columns.end = columns.end;
                }
                _ => {
                    open[v] = Some(events.len());
                    events.push(ApparentEvent {
                        node: v,
                        kind,
                        length: run.length,
                        columns: columns.clone(),
                        is_lone: node.is_tip(),
                    });
                }
            }
        }
    }
    mark_recurring(&mut events);
    events
}

/// For each node, whether it had the run's residues. `holders` is a buffer.
#[inline]
pub(crate) fn mark_presence(tree: &Tree, run: Run, holders: &mut Vec<u32>, present: &mut [bool]) {
    run.count_holders(tree.taxa(), holders);
    let all = holders[tree.taxa()];
    let mut ancestor = 0;
    for (v, (node, present)) in tree.nodes().iter().zip(&mut *present).enumerate() {
        let below = holders[node.tips.end as usize] - holders[node.tips.start as usize];
        *present = below > 0 && below < all;
        ancestor = if below == all { v } else { ancestor };
    }
    present[ancestor] = true;
}

fn mark_recurring(events: &mut [ApparentEvent]) {
    let long: Vec<usize> = (0..events.len()).filter(|&i| events[i].length >= SHORTEST_FAULT).collect();
    for (k, &i) in long.iter().enumerate() {
        let Range { start, end } = events[i].columns;
        for &j in &long[k + 1..] {
            if events[j].columns.start > start + SLACK {
                break;
            } else if events[j].columns.end.abs_diff(end) <= SLACK {
                events[i].is_lone = true;
                events[j].is_lone = true;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::{fasta, newick};

    #[test]
    fn an_insertion_elsewhere_does_not_lengthen_a_deletion() {
        let tree = newick::read("((a:1,b:1):1,(c:1,d:1):1);").unwrap().finish(|_| true);
        let rows = fasta::read(">a\nA-----A\n>b\nAC---CA\n>c\nACGGGCA\n>d\nAC---CA").unwrap().rows;
        let events = apparent_events(&tree, &GapPattern::of(&rows));
        let deletion = ApparentEvent { node: 2, kind: Kind::Deletion, length: 2, columns: 1..6, is_lone: true };
        assert_eq!(
            events,
            [deletion, ApparentEvent { node: 5, kind: Kind::Insertion, length: 3, columns: 2..5, is_lone: true }]
        );
    }
}
