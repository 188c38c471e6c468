//! The taxa that are set aside or suspect in many genes, as those of a bad assembly or annotation are.

use super::Gene;
use crate::numeric::{binomial_tail, ratio};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// A taxon is listed if at most this share of studies would have one so often among the worst, were all taxa alike.
const UNLIKELY: f64 = 0.05;
/// The start of a name stands for its taxon if so many genes have it.
const RECURRING: u32 = 3;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Taxon {
    pub name: String,
    /// The data sets that have it; those in which a stretch of it was set aside; and those in which it is a suspect.
    pub datasets: u32,
    pub set_aside: u32,
    pub suspect: u32,
    /// Those in which it is a suspect or among the fifth of the rows with most set aside, and how many that would be if
    /// it fared as the other taxa of the same data sets.
    pub among_worst: u32,
    pub expected: f64,
    pub p_value: f64,
}

/// The whole name, then its ever shorter starts: `Mus_musculus|P02340`, `Mus_musculus`, `Mus`.
fn starts(name: &str) -> impl Iterator<Item = &str> {
    let cuts = name.rmatch_indices(['|', '@', '_', '.', ':', ' ', '/', '-']).filter(|(at, _)| *at > 0);
    [name].into_iter().chain(cuts.map(|(at, _)| &name[..at]))
}

/// The least likely first.
pub(super) fn often_at_fault(genes: &[Gene]) -> Vec<Taxon> {
    let mut recurrences: HashMap<&str, u32> = HashMap::new();
    for gene in genes {
        for start in gene.digest.rows.all.lines().flat_map(starts).collect::<BTreeSet<_>>() {
            *recurrences.entry(start).or_default() += 1;
        }
    }
    // Rows are often named after their species and then their gene.
    let taxon_of = |row| starts(row).find(|start| recurrences.get(start).is_some_and(|&genes| genes >= RECURRING));

    let mut taxa: BTreeMap<&str, Taxon> = BTreeMap::new();
    for rows in genes.iter().map(|gene| &gene.digest.rows) {
        let share = ratio(rows.worst.len() as f64, rows.all.lines().count() as f64).min(1.0);
        let mut copies: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for (taxon, row) in rows.all.lines().filter_map(|row| Some((taxon_of(row)?, row))) {
            copies.entry(taxon).or_default().push(row);
        }
        for (name, copies) in copies {
            let is_in = |set: &BTreeSet<String>| u32::from(copies.iter().any(|&row| set.contains(row)));
            let taxon = taxa.entry(name).or_default();
            taxon.datasets += 1;
            taxon.set_aside += is_in(&rows.set_aside);
            taxon.suspect += is_in(&rows.suspect);
            taxon.among_worst += is_in(&rows.worst);
            taxon.expected += 1.0 - libm::pow(1.0 - share, copies.len() as f64);
        }
    }
    let tested = taxa.len() as f64;
    let in_excess = taxa.into_iter().filter(|(_, taxon)| f64::from(taxon.among_worst) > taxon.expected);
    let mut listed: Vec<Taxon> = in_excess
        .map(|(name, taxon)| Taxon { name: name.to_owned(), p_value: tested * chance_of_as_many(&taxon), ..taxon })
        .filter(|taxon| taxon.p_value <= UNLIKELY)
        .collect();
    listed.sort_by(|a, b| a.p_value.total_cmp(&b.p_value));
    listed
}

/// The binomial tail, which bounds that of unequal chances with the same mean.
fn chance_of_as_many(taxon: &Taxon) -> f64 {
    binomial_tail(taxon.among_worst, taxon.datasets, taxon.expected / f64::from(taxon.datasets))
}
