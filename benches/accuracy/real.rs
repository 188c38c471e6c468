//! Whole runs on the real proteins and coding genes in `INDELSCOPE_DATA`, as they are and with their ends cut off.

use indelscope::alphabet::{Alphabet, GAP};
use indelscope::formats::{File, fasta, newick};
use indelscope::infer::infer;
use indelscope::input::Dataset;
use indelscope::report::{Report, Settings, Verdict};
use indelscope::run::Inputs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

pub fn data(relative: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("INDELSCOPE_DATA").expect("INDELSCOPE_DATA names the data folder")).join(relative)
}

fn listing(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// A folder holds an alignment, and then a tree unless the alignment has one.
fn dataset(folder: &Path) -> Option<Dataset> {
    let mut files =
        listing(folder).into_iter().map(|path| File::new(path.display().to_string(), std::fs::read(path).unwrap()));
    let inputs = Inputs { alignment: files.next()?, tree: files.next() };
    inputs.dataset(&Settings::default()).inspect_err(|error| println!("{error}")).ok()
}

/// As a person would: down to the columns that three quarters of the rows have reached from either end.
fn without_ragged_ends(Dataset { alignment, tree, .. }: &Dataset) -> Option<Dataset> {
    let reached = |gaps: &dyn Fn(&Vec<u8>) -> Option<usize>| {
        let mut lengths: Vec<usize> = alignment.rows.iter().filter_map(gaps).collect();
        lengths.sort_unstable();
        lengths[3 * lengths.len() / 4]
    };
    let start = reached(&|row| row.iter().position(|&code| code != GAP));
    let end = alignment.columns() - reached(&|row| row.iter().rev().position(|&code| code != GAP));
    let cut = alignment.names.iter().cloned().zip(alignment.rows.iter().map(|row| row[start..end.max(start)].to_vec()));
    let (names, rows): (Vec<_>, Vec<_>) = cut.filter(|(_, row)| row.iter().any(|&code| code != GAP)).unzip();
    let alignment = File::new("cut", fasta::write(alignment.alphabet, &names, &rows));
    Dataset::read(&alignment, &File::new("tree", newick::write(tree))).ok()
}

fn run(dataset: &Dataset) -> Report {
    infer(dataset, &Settings::default(), &mut |_| ControlFlow::Continue(())).unwrap()
}

pub fn genes() {
    let mut count = 0;
    let mut poor = 0;
    let mut moved = 0;
    for folder in ["genes", "real"].iter().flat_map(|set| listing(&data(set))) {
        let Some(dataset) = dataset(&folder) else { continue };
        let is_gene = dataset.alignment.alphabet == Alphabet::Protein || dataset.overview.gaps_in_threes.is_some();
        // Whole genomes have too many gaps in threes as well.
        if !is_gene || dataset.alignment.columns() > 5_000 {
            continue;
        }
        let report = run(&dataset);
        let cut = without_ragged_ends(&dataset).map(|dataset| run(&dataset).families.zipf);
        count += 1;
        poor += usize::from(report.verdict == Verdict::PoorFit);
        moved += usize::from(cut.is_some_and(|zipf| (zipf - report.families.zipf).abs() > 0.3));
        println!(
            "{:<22} {:<12} Zipf {:.2}, cut {cut:.2?}; AM {:.2}, hump p {:.3}; widened {:?}; {:?}",
            folder.file_name().unwrap().display(),
            report.verdict.name(),
            report.families.zipf,
            report.adequacy.matched,
            report.adequacy.hump.unwrap().p_value,
            report.widened_priors.keys(),
            report.misfit()
        );
    }
    println!("{count} genes: {poor} poor fits; cutting the ends moved Zipf's probability by over 0.3 in {moved}");
}
