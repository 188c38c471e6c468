//! A paragraph on a study for a paper's methods, with its citations and the command that repeats it.

use super::methods::with_sources;
use crate::report::{AlignerChoice, Method, Settings};
use crate::study::{Filter, Gene, Study, Summary};
use crate::wording::{count, counted, list, shell_words};
use std::collections::BTreeSet;

pub fn study_methods(study: &Study, summary: &Summary) -> String {
    let genes = study.genes(&[]);
    let parts = [data(study, summary, &genes), pooling(summary), summary.paragraph()];
    let paragraph = parts.into_iter().chain(summary.notes()).filter(|part| !part.is_empty()).collect::<Vec<_>>();
    with_sources(&paragraph.join(" "), &command_line(summary, &genes))
}

fn data(study: &Study, summary: &Summary, genes: &[Gene]) -> String {
    let releases: BTreeSet<&str> = genes.iter().map(|gene| gene.digest.version.as_str()).collect();
    let mut text = format!(
        "We compared Zipf, geometric and Poisson laws of indel length (Wygoda et al. 2024) on each of {} with \
         indelscope {}.",
        counted(genes.len(), "data set"),
        list(releases)
    );
    let is_default = |gene: &Gene| {
        gene.digest.settings.method == Method::Calibrated && gene.digest.settings.aligner == AlignerChoice::Mafft
    };
    if genes.iter().all(is_default) {
        text += " Each was set against simulations along its own tree that had uneven rates, ragged ends and wrong exons. \
                 Data and simulations were realigned alike (Katoh and Standley 2013), and parameters came from \
                 regression-adjusted approximate Bayesian computation (Beaumont et al. 2002).";
    }
    let failed = study.entries().iter().filter_map(|entry| entry.error()).count();
    for (number, fate) in
        [(failed, "could not be analysed"), (study.entries().len() - genes.len() - failed, "had not been run")]
    {
        if number > 0 {
            text += &format!(" A further {} {fate}.", counted(number, "data set"));
        }
    }
    if !summary.filters.is_empty() {
        let filters = list(summary.filters.iter().map(|filter| format!("“{}”", filter.label())));
        text += &format!(" We kept the {} that passed {filters}.", count(summary.datasets));
    }
    text
}

fn pooling(summary: &Summary) -> String {
    if summary.pool.shares_from < 2 {
        return String::new();
    }
    let mut text = "The laws' shares were estimated as a mixture over the data sets. For the deletion bias, the total \
                    rate and the mean lengths, each data set's prior was divided out of its posterior by matching \
                    moments (Minka 2001), and the resulting likelihoods entered a hierarchical model in which the \
                    logarithms vary normally between genes. Intervals include an allowance, set on simulated studies, \
                    for the error that all genes share."
        .to_owned();
    if !summary.comparisons.is_empty() {
        let groups = summary.groups.iter().map(|group| format!("{} ({})", group.name, count(group.datasets)));
        text += &format!(
            " The groups {} were pooled separately and compared by ratios, without correction for multiple comparisons.",
            list(groups)
        );
    }
    text
}

/// With the settings that the data sets were run with, as far as they agree.
fn command_line(summary: &Summary, genes: &[Gene]) -> String {
    let all = || genes.iter().map(|gene| &gene.digest.settings);
    let names =
        |of: fn(&Settings) -> &Vec<String>| Vec::from_iter(all().flat_map(of).cloned().collect::<BTreeSet<_>>());
    let shared = |settings: &Settings| Settings {
        exclude: Vec::new(),
        outgroup: Vec::new(),
        build_tree: false,
        scale_tree: false,
        reference: None,
        ..settings.clone()
    };
    let first = all().next().map(shared).unwrap_or_default();
    if all().any(|settings| shared(settings) != first) {
        return "The data sets were run with different settings, which their reports record.".into();
    }
    let settings = Settings {
        exclude: names(|settings| &settings.exclude),
        outgroup: names(|settings| &settings.outgroup),
        build_tree: all().any(|settings| settings.build_tree),
        scale_tree: !genes.is_empty() && all().all(|settings| settings.scale_tree),
        ..first
    };
    let mut words = settings.options();
    if !summary.filters.is_empty() {
        let filters: Vec<&str> = summary.filters.iter().copied().map(Filter::name).collect();
        words.extend(["--filter".to_owned(), filters.join(",")]);
    }
    // The study's own table has a column of groups.
    if genes.iter().any(|gene| gene.group.is_some()) {
        words.extend(["--groups", super::study::TABLE].map(String::from));
    }
    format!("indelscope study YOUR_DATA --out again {}", shell_words(words.iter().map(String::as_str)))
}
