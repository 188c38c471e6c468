//! Fills a true alignment's gap pattern with residues that evolved along the tree.

use crate::alignment::Rows;
use crate::alphabet::{Alphabet, GAP};
use crate::model::Substitution;
use crate::model::substitution::RATE_CLASSES;
use crate::random::Rng;
use crate::summary::GapPattern;
use crate::tree::Tree;
use rand::RngExt;

/// Columns evolve this many at a time.
const BLOCK: usize = 64;

/// Cumulative transition probabilities as 32-bit thresholds, laid out `[node][rate class][from][to]`. The root's
/// rows all hold the stationary frequencies.
pub struct Residues {
    alphabet: Alphabet,
    thresholds: Vec<u32>,
}

impl Residues {
    pub fn new(model: &Substitution, tree: &Tree) -> Self {
        let thresholds = match model.alphabet {
            Alphabet::Dna => thresholds::<4>(model, tree),
            Alphabet::Protein => thresholds::<20>(model, tree),
        };
        Self { alphabet: model.alphabet, thresholds }
    }

    pub fn alphabet(&self) -> Alphabet {
        self.alphabet
    }

    /// Each tip's row, with its gaps. `rate_class` is asked once for each column, in order.
    pub(crate) fn evolve(
        &self,
        tree: &Tree,
        pattern: &GapPattern,
        rate_class: impl FnMut(&mut Rng) -> u8,
        rng: &mut Rng,
    ) -> Rows {
        match self.alphabet {
            Alphabet::Dna => self.evolve_with::<4>(tree, pattern, rate_class, rng),
            Alphabet::Protein => self.evolve_with::<20>(tree, pattern, rate_class, rng),
        }
    }

    fn evolve_with<const STATES: usize>(
        &self,
        tree: &Tree,
        pattern: &GapPattern,
        mut rate_class: impl FnMut(&mut Rng) -> u8,
        rng: &mut Rng,
    ) -> Rows {
        let (tables, _) = self.thresholds.as_chunks::<STATES>();
        let mut states = vec![[0u8; BLOCK]; tree.nodes().len()];
        let mut holders = Vec::new();
        let mut rows: Rows = (0..tree.taxa()).map(|_| Vec::with_capacity(pattern.columns() as usize)).collect();
        for run in pattern.runs() {
            run.count_holders(tree.taxa(), &mut holders);
            for start in (0..run.length as usize).step_by(BLOCK) {
                let width = BLOCK.min(run.length as usize - start);
                let mut classes = [0u8; BLOCK];
                classes[..width].fill_with(|| rate_class(rng));
                // The process is stationary, so an inserted column may as well start at the root.
                for (v, node) in tree.nodes().iter().enumerate() {
                    let held = holders[node.tips.end as usize] > holders[node.tips.start as usize];
                    if held {
                        let table = &tables[v * RATE_CLASSES * STATES..];
                        states[v] = states[node.parent as usize];
                        substitute(&mut states[v][..width], &classes, table, rng);
                    }
                    if node.is_tip() {
                        let codes = if held { &states[v] } else { &[GAP; BLOCK] };
                        rows[node.tips.start as usize].extend_from_slice(&codes[..width]);
                    }
                }
            }
        }
        rows
    }
}

/// Takes a block of sites down one branch. Most keep their residue, which two thresholds tell; the rest are noted
/// without a jump, and only they are looked up among all.
#[inline(always)]
fn substitute<const STATES: usize>(states: &mut [u8], classes: &[u8; BLOCK], table: &[[u32; STATES]], rng: &mut Rng) {
    let mut moved = [(0, 0); BLOCK];
    let mut count = 0;
    for (site, (&from, &class)) in states.iter().zip(classes).enumerate() {
        let draw: u32 = rng.random();
        let from = usize::from(from);
        let row = &table[usize::from(class) * STATES + from];
        moved[count % BLOCK] = (site as u32, draw);
        count += usize::from((draw > row[from]) | ((from > 0) & (draw <= row[from.saturating_sub(1)])));
    }
    for &(site, draw) in &moved[..count] {
        let state = &mut states[site as usize];
        let row = &table[usize::from(classes[site as usize]) * STATES + usize::from(*state)];
        *state = row.iter().map(|&end| u32::from(draw > end)).sum::<u32>() as u8;
    }
}

fn thresholds<const STATES: usize>(model: &Substitution, tree: &Tree) -> Vec<u32> {
    let process = model.process();
    let rates = model.class_rates();
    let stationary = [std::array::from_fn(|state| model.frequencies[state]); STATES];
    let mut table = Vec::with_capacity(tree.nodes().len() * RATE_CLASSES * STATES * STATES);
    for (v, node) in tree.nodes().iter().enumerate() {
        for rate in rates {
            for row in if v == 0 { stationary } else { process.transitions::<STATES>(rate * node.branch_length) } {
                let mut sum = 0.0;
                table.extend(row[..STATES - 1].iter().map(|p| {
                    sum += p;
                    (sum * f64::from(u32::MAX)) as u32
                }));
                table.push(u32::MAX);
            }
        }
    }
    table
}
