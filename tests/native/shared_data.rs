//! Checks that are slow or need other projects' data, which is not in the repository. `.ci/run` runs them with
//! `INDELSCOPE_DATA` set to the folder that holds `yeast/` and `real/`.

use crate::inference::run;
use crate::{file, tsv};
use indelscope::input::Dataset;
use indelscope::report::Effort;
use indelscope::summary::statistics::{NAMES, UNIQUE_GAPS};
use std::path::PathBuf;

pub fn data(relative: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("INDELSCOPE_DATA").expect("INDELSCOPE_DATA names the data folder")).join(relative)
}

fn dataset(folder: &str) -> Dataset {
    Dataset::read(&file(&data(folder).join("alignment.fasta")), &file(&data(folder).join("tree.nwk"))).unwrap()
}

#[test]
#[ignore = "needs INDELSCOPE_DATA"]
fn statistics_equal_those_of_msastats_on_the_yeast_introns() {
    let rows = tsv(&file(&data("yeast/statistics.tsv")).bytes);
    assert_eq!(rows.len(), 67);
    for row in rows {
        let statistics = dataset(&format!("yeast/{}", row["dataset"])).overview.statistics;
        for ((name, _), ours) in NAMES.into_iter().zip(*statistics) {
            assert!((ours - row[name].parse::<f64>().unwrap()).abs() < 1e-6, "{}, {name}", row["dataset"]);
        }
    }
}

#[test]
#[ignore = "needs INDELSCOPE_DATA"]
fn the_model_fitted_to_real_data_makes_as_many_gaps_as_they_have() {
    for folder in ["yeast/YHR010W", "real/tp53"] {
        let report = run(&dataset(folder), Effort::Standard);
        let predicted = report.adequacy.predicted[UNIQUE_GAPS].interval;
        assert!((predicted.low..=predicted.high).contains(&report.statistics[UNIQUE_GAPS]), "{folder}: {predicted:?}");
        // The prior spans a factor of 1,000, so a model that had learnt nothing would hold the count too. Chance,
        // the posterior and loops together give about 4, whose lower end rests on the least few of 150 replicates.
        assert!(predicted.high < 10.0 * predicted.low, "{folder}: {predicted:?}");
        // Most gaps of both are of one or two residues, beside some long ones, which no Poisson law gives.
        assert!(report.families.poisson < 0.05, "{folder}: {:?}", report.families);
    }
}

#[test]
#[ignore = "needs INDELSCOPE_DATA"]
fn coding_dna_is_translated_or_called_a_poor_fit() {
    let whole = dataset("real/eog091n44ms");
    assert!(whole.overview.translated && whole.alignment.columns() <= whole.overview.columns / 3);
    let pseudogenes = dataset("real/f12").overview;
    assert!(pseudogenes.translated && pseudogenes.warnings.concat().contains("dolphin at column 206"));
    let report = run(&dataset("real/hiv1-genomes"), Effort::Quick);
    assert!(report.verdict.name() == "poor_fit" && report.summary.contains("threes"));
}

#[test]
#[ignore = "needs INDELSCOPE_DATA"]
fn every_real_gene_is_read_as_its_authors_saved_it() {
    let folders =
        std::fs::read_dir(data("genes")).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    let mut genes = 0;
    for folder in folders {
        let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        let dataset = Dataset::read(&file(&paths[0]), &file(&paths[paths.len() - 1])).unwrap();
        assert_eq!(dataset.overview.gaps_in_threes, None, "{paths:?}");
        genes += 1;
    }
    assert!(genes > 30);
}
