//! Cuts a large alignment into parts: runs of neighbouring tips, in windows of columns. The rule sees its size and its
//! number of indels, and never their lengths.

use crate::alignment::{Rows, common_columns, holders, residues_in};
use crate::alphabet::Alphabet;
use crate::input::Dataset;
use crate::numeric::argmax;
use crate::pipeline::{Hole, Pipeline, Trimming, holes};
use crate::summary::GapPattern;
use crate::summary::history::inner_events;
use crate::tree::Tree;
use rayon::prelude::*;
use std::ops::Range;

/// The most that the network reads at once. It was trained on somewhat more of each.
const MOST_TAXA: usize = 500;
const MOST_LENGTH: f64 = 50_000.0;
const MOST_RESIDUES: f64 = 1_000_000.0;
const MOST_INDELS: f64 = 2_000.0;
/// The same, in substitutions on the whole tree; and on a mean branch, since the aligner's memory grows with the
/// stretches in which nothing matches.
const MOST_SUBSTITUTIONS: f64 = 300_000.0;
const MOST_SUBSTITUTIONS_PER_BRANCH: f64 = 5_000.0;

/// Up to this much [`work`], the fit is tested on all the data. Beyond, it is tested on a part of half as much.
const MOST_TESTED_WORK: f64 = 260_000.0;

/// Windows are no shorter, so that few indels reach across their edges.
const SHORTEST_WINDOW: f64 = 1_000.0;
/// An edge moves up to so many columns to get clear of gaps.
const EDGE_PLAY: usize = 40;
const FEWEST_TAXA: usize = 4;

/// What one simulation costs, in residues of close relatives.
pub(super) fn work(tree: &Tree, residues: f64, trimming: Option<Trimming>) -> f64 {
    let divergence = 1.0 + 4.0 * tree.mean_branch().min(0.5);
    residues * divergence * if trimming.is_some() { 2.0 } else { 1.0 }
}

/// Some of a data set's rows and columns, which may be all.
#[derive(Clone)]
pub(super) struct Part {
    pub tree: Tree,
    /// Ascending. Besides its `own`, it borrows one from across the root, so that all parts have the same root, and the
    /// one that the alignment was projected on.
    pub rows: Vec<usize>,
    pub own: Range<usize>,
    pub columns: Range<usize>,
    pub holes: Vec<Hole>,
    pub trimming: Option<Trimming>,
}

impl Part {
    /// With these rows in all columns, and no others but the one that was projected on.
    pub(super) fn of_rows(dataset: &Dataset, own: Range<usize>) -> Self {
        Self::new(dataset, own.clone().collect(), own, 0..dataset.alignment.columns(), [0.0, 1.0])
    }

    fn new(dataset: &Dataset, mut rows: Vec<usize>, own: Range<usize>, columns: Range<usize>, span: [f64; 2]) -> Self {
        if let Some(Trimming::Projected { row }) = dataset.trimming {
            rows.push(row);
        }
        rows.sort_unstable();
        rows.dedup();
        Self {
            tree: dataset.tree.subtree(&rows),
            holes: dataset.holes.iter().filter_map(|hole| hole.within(&rows, span)).collect(),
            trimming: dataset.trimming.and_then(|trimming| trimming.among(&rows, dataset.tree.taxa())),
            rows,
            own,
            columns,
        }
    }

    pub(super) fn is_all_of(&self, dataset: &Dataset) -> bool {
        self.own.len() == dataset.tree.taxa() && self.columns.len() == dataset.alignment.columns()
    }

    pub(super) fn work(&self, dataset: &Dataset) -> f64 {
        let residues = self.rows.iter().map(|&row| residues_in(&dataset.alignment.rows[row][self.columns.clone()]));
        work(&self.tree, residues.sum::<usize>() as f64, self.trimming)
    }

    pub(super) fn pipeline(&self, alphabet: Alphabet, realign: bool) -> Pipeline<'_> {
        let mut pipeline = Pipeline::new(&self.tree, alphabet, realign);
        pipeline.holes = self.holes.clone();
        pipeline.trimming = self.trimming;
        pipeline
    }

    /// In the user's own alignment.
    pub(super) fn given(&self, dataset: &Dataset) -> Rows {
        self.rows.iter().map(|&row| dataset.alignment.rows[row][self.columns.clone()].to_vec()).collect()
    }
}

/// The parts that the network reads, which are just one for most data.
pub(super) fn to_read(dataset: &Dataset) -> Vec<Part> {
    cut(dataset, parts_to_read(dataset))
}

fn parts_to_read(dataset: &Dataset) -> f64 {
    let substitutions = dataset.mean_length() * dataset.tree.length();
    (dataset.residues() as f64 / MOST_RESIDUES)
        .max(dataset.indels as f64 / MOST_INDELS)
        .max(substitutions / MOST_SUBSTITUTIONS)
}

/// The part on which the fit is tested. Where there are several, it is the one with the most indels.
pub(super) fn to_test(dataset: &Dataset) -> Part {
    let excess = work(&dataset.tree, dataset.residues() as f64, dataset.trimming) / MOST_TESTED_WORK;
    let mut parts = cut(dataset, parts_to_read(dataset).max(if excess > 1.0 { 2.0 * excess } else { 1.0 }));
    if parts.len() == 1 {
        return parts.remove(0);
    }
    let indels = |part: &Part| inner_events(&part.tree, &GapPattern::of(&part.given(dataset))).len() as f64;
    parts.swap_remove(argmax(&parts.par_iter().map(indels).collect::<Vec<_>>()))
}

/// The numbers of runs of tips and of windows that give so many parts or more, none too tall or too long.
fn grid(tree: &Tree, length: f64, parts: f64) -> [usize; 2] {
    let longest = MOST_LENGTH.min(MOST_SUBSTITUTIONS_PER_BRANCH / tree.mean_branch().min(1.0));
    let mut runs = tree.taxa().div_ceil(MOST_TAXA);
    let mut windows = (length / longest).ceil() as usize;
    while ((runs * windows) as f64) < parts {
        // Windows stay far longer than they are tall, as genes are.
        let is_long = length / (windows + 1) as f64 >= SHORTEST_WINDOW.max(10.0 * (tree.taxa() / runs) as f64);
        if is_long || tree.taxa() / (runs + 1) < FEWEST_TAXA {
            windows += 1;
        } else {
            runs += 1;
        }
    }
    [runs, windows]
}

/// Of about equally many residues.
fn windows(rows: &[Vec<u8>], count: usize) -> Vec<Range<usize>> {
    let holders = holders(rows);
    let total: u64 = holders.iter().copied().map(u64::from).sum();
    let mut edges = vec![0];
    let mut before = 0;
    for column in 0..holders.len() {
        if column > edges[edges.len() - 1] && before * count as u64 >= total * edges.len() as u64 {
            let near = column..holders.len().min(column + EDGE_PLAY);
            edges.extend(near.rev().max_by_key(|&edge| holders[edge - 1].min(holders[edge])));
        }
        before += u64::from(holders[column]);
    }
    edges.push(holders.len());
    edges.windows(2).map(|edges| edges[0]..edges[1]).collect()
}

fn cut(dataset: &Dataset, parts: f64) -> Vec<Part> {
    let Dataset { alignment, tree, .. } = dataset;
    let whole = || vec![Part::of_rows(dataset, 0..tree.taxa())];
    let [runs, across] = grid(tree, dataset.mean_length(), parts);
    if runs * across == 1 {
        return whole();
    }
    let common = common_columns(&alignment.rows);
    let mut parts = Vec::new();
    for columns in windows(&alignment.rows, across) {
        for own in (0..runs).map(|run| run * tree.taxa() / runs..(run + 1) * tree.taxa() / runs) {
            // In a concatenation of genes, many rows have nothing in a window.
            let rows = own.clone().chain([tree.across_the_root(own.start)]);
            let mut rows: Vec<usize> =
                rows.filter(|&row| residues_in(&alignment.rows[row][columns.clone()]) > 0).collect();
            rows.sort_unstable();
            rows.dedup();
            if rows.len() >= 3 {
                parts.push(Part::new(dataset, rows, own, columns.clone(), holes::span_of(&columns, &common)));
            }
        }
    }
    // Without any branch length there is no rate to estimate.
    parts.retain(|part| part.tree.length() > 1e-12);
    if parts.is_empty() { whole() } else { parts }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::alphabet::GAP;
    use crate::random::{Purpose, stream};

    #[test]
    fn tall_alignments_are_cut_by_tips_and_long_ones_by_columns() {
        let tree = |taxa| Tree::random(taxa, 0.02, &mut stream(1, Purpose::Test, 0));
        assert_eq!(grid(&tree(100), 2_000.0, 0.3), [1, 1]);
        assert_eq!(grid(&tree(1_500), 1_500.0, 4.5), [5, 1]);
        assert_eq!(grid(&tree(4), 999_000.0, 4.0), [1, 20]);
        assert_eq!(grid(&tree(124), 8_700.0, 2.5), [1, 3]);
    }

    #[test]
    fn an_edge_moves_out_of_a_gap() {
        let mut rows = vec![vec![0; 200]; 3];
        rows[1][90..110].fill(GAP);
        assert_eq!(windows(&rows, 2), [0..111, 111..200]);
    }
}
