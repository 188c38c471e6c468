//! Scores reports against the truth behind their data.

use indelscope::formats::File;
use indelscope::infer::infer;
use indelscope::input::Dataset;
use indelscope::model::{Family, Parameters};
use indelscope::numeric::{mean, quantile, sorted};
use indelscope::report::{Report, Settings, Verdict};
use rayon::prelude::*;
use serde::Deserialize;
use std::ops::ControlFlow;
use std::path::Path;

#[derive(Clone, Debug, Deserialize)]
pub struct Truth {
    pub family: Family,
    pub root_length: Option<f64>,
    pub insertion_rate: f64,
    pub deletion_rate: f64,
    pub mean_insertion_length: f64,
    pub mean_deletion_length: f64,
}

impl From<Parameters> for Truth {
    fn from(parameters: Parameters) -> Self {
        Self {
            family: parameters.family,
            root_length: Some(parameters.root_length.into()),
            insertion_rate: parameters.insertion_rate,
            deletion_rate: parameters.deletion_rate,
            mean_insertion_length: parameters.insertion_law().mean(),
            mean_deletion_length: parameters.deletion_law().mean(),
        }
    }
}

/// Runs every alignment that a folder's `truth.tsv` lists with its tree.
pub fn run_folder(folder: &Path, settings: &Settings) -> Vec<(Truth, Report)> {
    #[derive(Deserialize)]
    struct Case {
        alignment: String,
        tree: String,
    }
    let table = || csv::ReaderBuilder::new().delimiter(b'\t').from_path(folder.join("truth.tsv")).unwrap();
    let cases: Vec<Case> = table().deserialize().map(Result::unwrap).collect();
    let read = |name: &String| File::new(name, std::fs::read(folder.join(name)).unwrap());
    let datasets: Vec<_> =
        cases.par_iter().map(|case| Dataset::read(&read(&case.alignment), &read(&case.tree))).collect();
    let run = |dataset: Result<_, _>| infer(&dataset.unwrap(), settings, &mut |_| ControlFlow::Continue(())).unwrap();
    table().deserialize().map(Result::unwrap).zip(datasets.into_iter().map(run)).collect()
}

/// Counts of runs.
#[derive(Debug, Default)]
pub struct Score {
    pub runs: usize,
    /// The most probable family is the true one.
    pub right: usize,
    /// The verdict is a family, and a wrong one.
    pub named: usize,
    pub misnamed: usize,
    pub poor_fits: usize,
    pub trimmed: usize,
    /// No poor fit, but the interval misses the insertion rate.
    pub misled: usize,
    /// Of each run: -ln of the true family's probability, taken to be 0.0001 at least.
    pub losses: Vec<f64>,
    /// For the root length where it is known, the two rates, the two mean lengths and the deletion bias: the
    /// intervals that hold the truth, and each median over the truth.
    pub covered: [usize; 6],
    ratios: [Vec<f64>; 6],
}

impl Score {
    pub fn of(runs: &[(Truth, Report)]) -> Self {
        let mut score = Self::default();
        runs.iter().for_each(|(truth, report)| score.add(truth, report));
        score
    }

    fn add(&mut self, truth: &Truth, report: &Report) {
        let is_poor = report.verdict == Verdict::PoorFit;
        self.runs += 1;
        self.right += usize::from(report.families.best() == truth.family);
        self.named += usize::from(report.verdict.family().is_some());
        self.misnamed += usize::from(report.verdict.family().is_some_and(|family| family != truth.family));
        self.poor_fits += usize::from(is_poor);
        self.trimmed += usize::from(report.input.trimmed);
        self.losses.push(-libm::log(report.families[truth.family].max(1e-4)));
        let found = &report.parameters;
        self.misled += usize::from(
            !is_poor && !(found.insertion_rate.low..=found.insertion_rate.high).contains(&truth.insertion_rate),
        );
        let estimates = [
            (truth.root_length, &found.root_length),
            (Some(truth.insertion_rate), &found.insertion_rate),
            (Some(truth.deletion_rate), &found.deletion_rate),
            (Some(truth.mean_insertion_length), &found.mean_insertion_length),
            (Some(truth.mean_deletion_length), &found.mean_deletion_length),
        ];
        let intervals = estimates.map(|(truth, estimate)| (truth, [estimate.low, estimate.median, estimate.high]));
        let bias = report.deletion_bias.unwrap();
        let bias = (Some(truth.deletion_rate / truth.insertion_rate), [bias.low, bias.median, bias.high]);
        for (k, (truth, [low, median, high])) in intervals.into_iter().chain([bias]).enumerate() {
            self.covered[k] += usize::from(truth.is_some_and(|truth| (low..=high).contains(&truth)));
            self.ratios[k].extend(truth.map(|truth| median / truth));
        }
    }
}

impl std::fmt::Display for Score {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { runs, right, named, misnamed, poor_fits, trimmed, misled, .. } = self;
        write!(f, "{runs} runs: right {right}, named {named}, misnamed {misnamed}, poor fits {poor_fits}, ")?;
        writeln!(f, "log loss {:.3}, taken for trimmed {trimmed}, misled {misled}", mean(&self.losses))?;
        write!(f, "  intervals that hold (median over truth):")?;
        let names = ["root", "insertion rate", "deletion rate", "insertion length", "deletion length", "bias"];
        for ((name, covered), ratios) in
            names.iter().zip(self.covered).zip(&self.ratios).filter(|(_, ratios)| !ratios.is_empty())
        {
            write!(f, " {name} {covered} ({:.2})", quantile(&sorted(ratios.iter().copied()), 0.5))?;
        }
        Ok(())
    }
}
