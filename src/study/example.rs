//! A small study of simulated genes in two groups.

use super::Population;
use crate::alphabet::Alphabet;
use crate::formats::File;
use crate::model::{Family, Faults, Nuisance};
use crate::random::{Purpose, stream};

const GENES_IN_GROUP: u64 = 12;

/// Both groups have 2.5 deletions for each insertion, and 6 indels for every 100 substitutions. Those of the "introns"
/// have a mean length of 7, and those of the "UTRs" 2.5, apart from one UTR, whose are 12 long. Ends are ragged.
pub fn example() -> Vec<File> {
    let faults = Faults { ragged_ends: 0.15, ragged_length: 15.0, ..Faults::default() };
    let introns = Population {
        alphabet: Alphabet::Dna,
        family: Family::Zipf,
        total_rate: 0.06,
        deletion_bias: 2.5,
        mean_insertion_length: 7.0,
        mean_deletion_length: 7.0,
        spread: 0.0,
        taxa: 10..=10,
        mean_branch: 0.07,
        root_length: 550..=750,
        nuisance: Nuisance { faults, ..Nuisance::default() },
        is_trimmed: false,
    };
    let with_length =
        |mean: f64| Population { mean_insertion_length: mean, mean_deletion_length: mean, ..introns.clone() };
    let gene = |index: u64| {
        let (folder, population) = match index {
            ..GENES_IN_GROUP => ("introns", introns.clone()),
            18 => ("UTRs", Population { family: Family::Poisson, ..with_length(12.0) }),
            _ => ("UTRs", with_length(2.5)),
        };
        population.gene(&format!("{folder}/simulated {:02}", index + 1), &mut stream(1, Purpose::Simulate, index))
    };
    (0..2 * GENES_IN_GROUP).flat_map(gene).collect()
}

/// One protein with the faults of a real gene: ragged ends, partial genes, and a wrong or missing exon in every other
/// row. Its law is geometric, with a mean length of 3, 5 indels for every 100 substitutions, and a deletion bias of 2.
pub fn faulty_gene(name: &str) -> [File; 2] {
    let mut population = Population {
        family: Family::Geometric,
        total_rate: 0.05,
        mean_insertion_length: 3.0,
        mean_deletion_length: 3.0,
        taxa: 16..=16,
        root_length: 550..=550,
        ..Population::default()
    };
    population.nuisance.faults = Faults { bad_stretches: 0.5, exons: true, ..population.nuisance.faults };
    population.gene(name, &mut stream(2, Purpose::Simulate, 0))
}
