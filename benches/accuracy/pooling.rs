//! A study's pooled values and its ratios between groups, on simulated studies of known truth.

use crate::cases::percent;
use crate::score::run_folder;
use indelscope::alphabet::Alphabet;
use indelscope::formats::File;
use indelscope::infer::infer;
use indelscope::input::Dataset;
use indelscope::model::{Family, Measure, mean_of_both};
use indelscope::numeric::{mean, quantile, sorted};
use indelscope::random::{Purpose, Rng, log_uniform, stream};
use indelscope::report::{EventsChoice, Report, Settings};
use indelscope::study::{Digest, Gene, Population, Summary};
use libm::{exp, log};
use rand::RngExt;
use std::ops::ControlFlow;

const STUDIES: u64 = 24;
const GENES: usize = 400;
const SMALL: usize = 40;

fn settings() -> Settings {
    Settings { events: EventsChoice::Never, ..Settings::default() }
}

/// Every other study varies between genes, every third is of DNA, and every fourth has a bad exon in half of its rows.
fn population(index: u64, rng: &mut Rng) -> Population {
    let mean_insertion_length = log_uniform([2.5, 9.0], rng);
    let mut population = Population {
        family: [Family::Zipf, Family::Geometric, Family::Poisson, Family::Zipf, Family::Geometric][index as usize % 5],
        total_rate: log_uniform([0.03, 0.08], rng),
        deletion_bias: log_uniform([0.5, 4.0], rng),
        mean_insertion_length,
        mean_deletion_length: mean_insertion_length * if rng.random() { 1.0 } else { log_uniform([0.7, 1.8], rng) },
        spread: if index % 2 == 1 { 0.35 } else { 0.0 },
        ..Population::default()
    };
    if index % 3 == 2 {
        population.alphabet = Alphabet::Dna;
        population.mean_branch = 0.06;
        population.nuisance.faults.bad_stretches = 0.0;
    } else if index.is_multiple_of(4) {
        population.nuisance.faults.bad_stretches = 0.5;
        population.nuisance.faults.exons = true;
    }
    population
}

fn truth(population: &Population, measure: Measure) -> f64 {
    let &Population { mean_insertion_length, mean_deletion_length, deletion_bias, .. } = population;
    match measure {
        Measure::DeletionBias => deletion_bias,
        Measure::TotalRate => population.total_rate,
        Measure::MeanLength => mean_of_both(mean_insertion_length, mean_deletion_length, deletion_bias),
        Measure::MeanInsertionLength => mean_insertion_length,
        Measure::MeanDeletionLength => mean_deletion_length,
    }
}

/// The runs take hours, so their reports are kept for this release.
fn run([alignment, tree]: [File; 2]) -> Digest {
    let folder = format!("{}/pooling-{}", env!("CARGO_TARGET_TMPDIR"), indelscope::VERSION);
    let path = format!("{folder}/{}.json", indelscope::input::checksum(&alignment, Some(&tree)));
    let kept = std::fs::read_to_string(&path).ok().and_then(|text| Report::from_json(&text).ok());
    Digest::new(&kept.unwrap_or_else(|| {
        let dataset = Dataset::read(&alignment, &tree).unwrap();
        let report = infer(&dataset, &settings(), &mut |_| ControlFlow::Continue(())).unwrap();
        std::fs::create_dir_all(folder).and_then(|()| std::fs::write(path, report.to_json())).unwrap();
        report
    }))
}

fn simulate(population: &Population, genes: usize, rng: &mut Rng) -> Vec<Digest> {
    (0..genes).map(|_| run(population.gene("gene", rng))).collect()
}

/// With the first half in one group, and the second in another.
fn summary(digests: &[Digest]) -> Summary {
    let names: Vec<String> = (0..digests.len()).map(|index| format!("{index:04}")).collect();
    let group = |index: usize| Some(if index < digests.len() / 2 { "a" } else { "b" });
    let gene = |index: usize| Gene { name: &names[index], group: group(index), digest: &digests[index] };
    Summary::new((0..digests.len()).map(gene).collect(), &[])
}

fn describe(title: &str, studies: &[(&Population, Summary)]) {
    println!("{title}: {} studies", studies.len());
    for measure in Measure::ALL {
        let found = || {
            studies.iter().filter_map(|(population, summary)| {
                Some((truth(population, measure), summary.pool.pooled.estimates[measure].as_ref()?))
            })
        };
        let widths = sorted(found().map(|(_, estimate)| estimate.interval.high / estimate.interval.low));
        if widths.is_empty() {
            println!("  {:<22} not given", measure.name());
            continue;
        }
        let errors = sorted(found().map(|(truth, estimate)| estimate.interval.median / truth));
        let ratios = studies.iter().filter_map(|(_, summary)| summary.comparisons[0].ratios[measure]);
        println!(
            "  {:<22} holds {}; high over low {:.2}, at most {:.2}; median over truth {:.2} to {:.2}; spread {:.2}; \
             halves differ {}",
            measure.name(),
            percent(found().map(|(truth, estimate)| estimate.interval.holds(truth))),
            quantile(&widths, 0.5),
            quantile(&widths, 1.0),
            quantile(&errors, 0.0),
            quantile(&errors, 1.0),
            mean(&found().map(|(_, estimate)| estimate.spread).collect::<Vec<_>>()),
            percent(ratios.map(|ratio| !ratio.holds(1.0)))
        );
    }
    println!(
        "  a gene is named in {}, a taxon in {}",
        percent(studies.iter().map(|(_, summary)| !summary.outliers.is_empty())),
        percent(studies.iter().map(|(_, summary)| !summary.taxa.is_empty()))
    );
}

/// Each large study is also cut into ten small ones.
pub fn own() {
    let study = |index: u64| {
        let rng = &mut stream(130, Purpose::Simulate, index);
        let population = population(index, rng);
        let digests = simulate(&population, GENES, rng);
        (population, digests)
    };
    let studies: Vec<_> = (0..STUDIES).map(study).collect();
    for size in [SMALL, GENES] {
        for (kind, varies) in [("alike", false), ("varying", true)] {
            let of_kind = studies.iter().filter(|(population, _)| (population.spread > 0.0) == varies);
            let cut =
                of_kind.flat_map(|(population, all)| all.chunks(size).map(move |some| (population, summary(some))));
            describe(&format!("{size} genes, {kind}"), &cut.collect::<Vec<_>>());
        }
    }
}

/// Studies of 80 genes, of which a quarter, a half or all were trimmed or projected.
pub fn trimmed() {
    let both = |index: u64| {
        let rng = &mut stream(131, Purpose::Simulate, index);
        let whole = population(index, rng);
        let untrimmed = simulate(&whole, 60, rng);
        let trimmed = simulate(&Population { is_trimmed: true, ..whole.clone() }, 80, rng);
        (whole, untrimmed, trimmed)
    };
    let studies: Vec<_> = (0..5).map(both).collect();
    for count in [20, 40, 80] {
        let mixed = studies.iter().map(|(population, untrimmed, trimmed)| {
            (population, summary(&[&trimmed[..count], &untrimmed[..80 - count]].concat()))
        });
        describe(&format!("{count} of 80 trimmed"), &mixed.collect::<Vec<_>>());
    }
}

/// Another simulator's sets as studies. Their genes vary as widely as the priors, and the truth is their geometric mean.
pub fn lifelike() {
    for set in ["protein-all", "protein-exons", "dna-all", "protein-trimmed"] {
        let runs = run_folder(&crate::real::data("lifelike").join(set), &settings());
        let pooled = summary(&runs.iter().map(|(_, report)| Digest::new(report)).collect::<Vec<_>>()).pool.pooled;
        println!("{set}");
        for measure in Measure::ALL {
            let logarithms = runs.iter().map(|(known, _)| {
                let population = Population {
                    total_rate: known.insertion_rate + known.deletion_rate,
                    deletion_bias: known.deletion_rate / known.insertion_rate,
                    mean_insertion_length: known.mean_insertion_length,
                    mean_deletion_length: known.mean_deletion_length,
                    ..Population::default()
                };
                log(truth(&population, measure))
            });
            let logarithms: Vec<f64> = logarithms.collect();
            let found = pooled.estimates[measure].as_ref();
            println!(
                "  {:<22} true {:.3}, spread {:.2}; found {}",
                measure.name(),
                exp(mean(&logarithms)),
                indelscope::numeric::deviation(&logarithms),
                found.map_or("none".into(), |found| format!("{}, spread {:.2}", found.interval.text(), found.spread))
            );
        }
    }
}
