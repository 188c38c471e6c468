//! Runs two chains on each stretch, and keeps the history that their samples bear out best.

use super::blocks::tip_columns;
use super::branches::Branches;
use super::chain::Chain;
use super::history::History;
use super::stretches::{self, Stretch};
use super::support::supports;
use super::tally::Tally;
use super::window::Temper;
use super::{Found, Model, Reconstruction};
use crate::alignment::{residue_columns, total_residues, ungapped};
use crate::alphabet::Alphabet;
use crate::numeric::argmax;
use crate::progress::{Cancelled, Tracker};
use crate::random::{Purpose, Rng, stream};
use crate::tree::Tree;
use rayon::prelude::*;

const CHAINS: usize = 2;
/// An indel counts for a history if more than this share of the samples have it, and otherwise against it.
const TELLING_SHARE: f64 = 0.4;

/// In the first sweep, the logarithm of the factor on each indel's weight. It falls to 0 over the warm ones.
const HEAT: f64 = 4.5;

/// A chain's walks round the tree. They follow the data's size and never the clock.
#[derive(Clone, Copy)]
struct Sweeps {
    /// In which indels are cheap, so that the chain gets away from the alignment that it was given.
    warm: usize,
    kept: usize,
}

impl Sweeps {
    /// With fewer than these, an aligner's error on a large tree stays a scatter of false events.
    fn new(work: f64, factor: f64) -> Self {
        let all = factor * (150_000.0 / work).clamp(14.0, 30.0);
        let warm = (0.55 * all) as usize;
        Self { warm, kept: all as usize - warm - 1 }
    }
}

/// What a chain gives, for one stretch or for all of them.
#[derive(Clone)]
struct Walk {
    samples: Vec<History>,
    last: History,
}

pub(crate) struct Sampler<'a> {
    tree: &'a Tree,
    rows: &'a [Vec<u8>],
    alphabet: Alphabet,
    stretches: Vec<Stretch>,
}

impl<'a> Sampler<'a> {
    /// The tree must be binary, and have the rows' order.
    pub(crate) fn new(tree: &'a Tree, rows: &'a [Vec<u8>], alphabet: Alphabet) -> Self {
        Self { tree, rows, alphabet, stretches: stretches::cut(rows) }
    }

    /// What one sweep costs, in amino acids.
    pub(crate) fn work(&self) -> f64 {
        let residues: usize = self.stretches.iter().map(|stretch| stretch.work(self.rows)).sum();
        residues as f64 * if self.alphabet == Alphabet::Dna { 0.4 } else { 1.0 }
    }

    /// `factor` multiplies the sweeps. The tracker's total is 1.
    pub(crate) fn run(
        &self,
        model: &Model,
        factor: f64,
        seed: u64,
        tracker: &mut Tracker,
    ) -> Result<Reconstruction, Cancelled> {
        let sweeps = Sweeps::new(self.work(), factor);
        let walks = match self.alphabet {
            Alphabet::Dna => self.walk_all::<4>(model, sweeps, seed, tracker),
            Alphabet::Protein => self.walk_all::<20>(model, sweeps, seed, tracker),
        }?;
        Ok(self.conclude(&walks))
    }

    /// By stretch and chain.
    fn walk_all<const STATES: usize>(
        &self,
        model: &Model,
        sweeps: Sweeps,
        seed: u64,
        tracker: &mut Tracker,
    ) -> Result<Vec<Vec<Walk>>, Cancelled> {
        let residues = total_residues(self.rows);
        let branches = Branches::<STATES>::new(self.tree, model, residues as f64 / self.rows.len() as f64);
        let of_stretch = |(index, stretch): (usize, &Stretch)| {
            let rows = stretch.rows(self.rows);
            let given = History::read(self.tree, &rows);
            if !stretch.is_busy {
                return vec![Walk { samples: vec![given.clone(); sweeps.kept], last: given }; CHAINS];
            }
            let sequences = ungapped(&rows);
            let rngs = (0..CHAINS).into_par_iter().map(|k| stream(seed, Purpose::History, (CHAINS * index + k) as u64));
            rngs.map(|rng| walk(&branches, &sequences, &given, sweeps, rng)).collect()
        };
        let stretches: Vec<_> = self.stretches.iter().enumerate().collect();
        let mut walks = Vec::new();
        for batch in stretches.chunks(rayon::current_num_threads()) {
            let columns: usize = batch.iter().map(|(_, stretch)| stretch.columns.len()).sum();
            tracker.begin("Placing the indels on the tree", columns as f64 / self.rows[0].len() as f64)?;
            walks.par_extend(batch.par_iter().copied().map(of_stretch));
        }
        Ok(walks)
    }

    fn conclude(&self, walks: &[Vec<Walk>]) -> Reconstruction {
        let of_tips: Vec<Vec<u32>> =
            self.rows.iter().map(|row| residue_columns(row).map(|column| column as u32).collect()).collect();
        let indels = |history: &History| history.indels(self.tree, &of_tips);
        let sample = |index: usize| {
            indels(&History::joined(walks.iter().map(|chains| &chains[index % CHAINS].samples[index / CHAINS])))
        };
        let samples: Vec<_> = (0..CHAINS * walks[0][0].samples.len()).into_par_iter().map(sample).collect();
        let tally = Tally::new(self.rows, &samples);

        let mut merits = vec![[0.0; CHAINS]; walks.len()];
        for k in 0..CHAINS {
            for indel in indels(&History::joined(walks.iter().map(|chains| &chains[k].last))) {
                let stretch = self.stretches.partition_point(|stretch| stretch.columns.end <= indel.columns.start);
                merits[stretch][k] += tally.share(&indel) - TELLING_SHARE;
            }
        }
        let best = walks.iter().zip(&merits).map(|(chains, merits)| &chains[argmax(merits)].last);
        let history = History::joined(best);

        let mut found = indels(&history);
        let given = indels(&History::read(self.tree, self.rows));
        tally.move_to_twins(&mut found, &given);
        let supports = supports(&found, &tally, self.tree);
        let blocks = history.blocks(self.tree);
        let realigned = history.indels(self.tree, &tip_columns(self.tree, &blocks));
        let found = found.into_iter().zip(realigned).zip(supports);
        let indels = found.map(|((indel, own), support)| Found { indel, realigned: own.columns, support }).collect();
        Reconstruction { indels, blocks }
    }
}

fn walk<const STATES: usize>(
    branches: &Branches<STATES>,
    sequences: &[Vec<u8>],
    start: &History,
    Sweeps { warm, kept }: Sweeps,
    rng: Rng,
) -> Walk {
    let mut chain = Chain::new(branches, sequences, start, rng);
    for sweep in 0..warm {
        let ease = libm::exp(HEAT * (1.0 - (sweep + 1) as f64 / warm as f64));
        chain.sweep(Temper { ease, is_cold: false });
    }
    let sample = |_| {
        chain.sweep(Temper { ease: 1.0, is_cold: false });
        chain.history()
    };
    let samples = (0..kept).map(sample).collect();
    chain.sweep(Temper { ease: 1.0, is_cold: true });
    Walk { samples, last: chain.history() }
}
