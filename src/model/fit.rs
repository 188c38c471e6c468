//! Fits the substitution model to an alignment on its tree, by maximum likelihood.

use super::Substitution;
use super::substitution::RATE_CLASSES;
use crate::alphabet::{Alphabet, UNKNOWN};
use crate::numeric::{log_sum_exp, maximise};
use crate::processor::with_avx2;
use crate::tree::Tree;
use libm::{exp, log};
use rayon::prelude::*;

/// Three parameters need no more residues than this. Longer alignments are thinned to evenly spaced columns.
const MOST_RESIDUES: usize = 10_000;
const FEWEST_COLUMNS: usize = 60;

/// An aligner pairs up residues that match by chance, so sequences look somewhat closer than they are. A fitted
/// scale within this factor of 1 is therefore put down to that and to chance, and the tree is taken at its word.
const TRUSTED_FACTOR: f64 = 1.33;

/// The likelihood of an alignment on its tree. Gaps and unknown residues count as missing data.
pub(crate) struct Fit<'a> {
    tree: &'a Tree,
    columns: Vec<Vec<u8>>,
    model: Substitution,
}

impl<'a> Fit<'a> {
    /// `rows` are in the order of the tree's tips.
    pub(crate) fn new(alphabet: Alphabet, rows: &[Vec<u8>], tree: &'a Tree) -> Self {
        let model = Substitution { frequencies: frequencies(alphabet, rows), ..Substitution::typical(alphabet) };
        Self { tree, columns: informative_columns(rows), model }
    }

    /// Substitutions per site in one unit of branch length, under a typical model. The search spans mean branch
    /// lengths from 1e-5 to 3 substitutions per site, whatever the tree's units.
    pub(crate) fn rough_scale(&mut self) -> f64 {
        let mean_branch = self.tree.mean_branch();
        self.improve([1e-5 / mean_branch, 3.0 / mean_branch], |model, x| model.scale = x);
        self.model.scale
    }

    /// The same, but 1 where too few sites differ to tell it from that.
    pub(crate) fn evident_scale(mut self) -> f64 {
        let at_one = log_likelihood(&self.model, &self.columns, self.tree);
        let scale = self.rough_scale();
        if log_likelihood(&self.model, &self.columns, self.tree) > at_one + 5.0 { scale } else { 1.0 }
    }

    /// The same, with the model's other parameters fitted too.
    pub(crate) fn scale(&mut self) -> f64 {
        let rough = self.rough_scale();
        self.improve_shapes();
        self.improve([rough / 2.0, rough * 2.0], |model, x| model.scale = x);
        self.model.scale
    }

    pub(crate) fn model(mut self) -> Substitution {
        if log(self.scale()).abs() < log(TRUSTED_FACTOR) {
            self.model.scale = 1.0;
        }
        self.improve_shapes();
        self.model
    }

    fn improve_shapes(&mut self) {
        self.improve([0.1, 30.0], |model, x| model.gamma_shape = x);
        if self.model.kappa.is_some() {
            self.improve([0.3, 30.0], |model, x| model.kappa = Some(x));
        }
    }

    /// Sets one parameter to its best value in the range, to within 3%.
    fn improve(&mut self, [low, high]: [f64; 2], set: fn(&mut Substitution, f64)) {
        let best = maximise(log(low), log(high), 0.06, |x| {
            set(&mut self.model, exp(x));
            log_likelihood(&self.model, &self.columns, self.tree)
        });
        set(&mut self.model, exp(best));
    }
}

/// Counted with one extra of each residue, so that none is impossible.
fn frequencies(alphabet: Alphabet, rows: &[Vec<u8>]) -> Vec<f64> {
    let mut counts = vec![1.0; alphabet.states()];
    rows.iter().flatten().filter(|&&code| code < UNKNOWN).for_each(|&code| counts[code as usize] += 1.0);
    let total: f64 = counts.iter().sum();
    counts.into_iter().map(|count| count / total).collect()
}

/// Columns with two known residues or more.
fn informative_columns(rows: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let informative = |&c: &usize| rows.iter().filter(|row| row[c] < UNKNOWN).nth(1).is_some();
    let all: Vec<usize> = (0..rows[0].len()).filter(informative).collect();
    let wanted = (MOST_RESIDUES / rows.len()).max(FEWEST_COLUMNS).min(all.len());
    // A fractional step, since a whole one of 3 would see a single codon position.
    let step = all.len() as f64 / wanted as f64;
    let offset = |i: usize| (i as f64 * 0.618_033_988_75).fract();
    let chosen = (0..wanted).map(|i| all[(((i as f64 + offset(i)) * step) as usize).min(all.len() - 1)]);
    chosen.map(|c| rows.iter().map(|row| row[c]).collect()).collect()
}

fn log_likelihood(model: &Substitution, columns: &[Vec<u8>], tree: &Tree) -> f64 {
    let process = model.process();
    let by_class: Vec<Vec<f64>> = (model.class_rates().par_iter())
        .map(|&rate| match model.alphabet {
            Alphabet::Dna => prune::<4>(model, |t| process.transitions(rate * t), columns, tree),
            Alphabet::Protein => with_avx2(
                #[inline(always)]
                || prune::<20>(model, |t| process.transitions(rate * t), columns, tree),
            ),
        })
        .collect();
    (0..columns.len()).map(|c| log_sum_exp(&std::array::from_fn::<_, RATE_CLASSES, _>(|k| by_class[k][c]))).sum()
}

/// Each column's log likelihood at one rate, by Felsenstein's pruning.
#[inline(always)]
fn prune<const STATES: usize>(
    model: &Substitution,
    transitions: impl Fn(f64) -> [[f64; STATES]; STATES],
    columns: &[Vec<u8>],
    tree: &Tree,
) -> Vec<f64> {
    let nodes = tree.nodes();
    let transposed = |p: [[f64; STATES]; STATES]| std::array::from_fn(|to| std::array::from_fn(|from| p[from][to]));
    let into: Vec<[[f64; STATES]; STATES]> =
        nodes.iter().map(|node| transposed(transitions(node.branch_length))).collect();
    let mut below = vec![[1.0; STATES]; nodes.len()];
    let mut likelihoods = Vec::with_capacity(columns.len());
    for column in columns {
        below.fill([1.0; STATES]);
        let mut log_factor = 0.0;
        for (v, node) in nodes.iter().enumerate().skip(1).rev() {
            let mut message = [0.0; STATES];
            if node.is_tip() {
                let Some(known) = into[v].get(column[node.tips.start as usize] as usize) else { continue };
                message = *known;
            } else {
                for (from, &weight) in into[v].iter().zip(&below[v]) {
                    message.iter_mut().zip(from).for_each(|(m, p)| *m += p * weight);
                }
            }
            let parent = &mut below[node.parent as usize];
            parent.iter_mut().zip(message).for_each(|(l, m)| *l *= m);
            if parent.iter().all(|&l| l < 1e-100) {
                parent.iter_mut().for_each(|l| *l *= 1e100);
                log_factor -= log(1e100);
            }
        }
        likelihoods.push(log_factor + log(below[0].iter().zip(&model.frequencies).map(|(l, p)| l * p).sum()));
    }
    likelihoods
}
