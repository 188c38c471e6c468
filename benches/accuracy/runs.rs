//! Whole runs of `infer` with default settings.

use crate::cases::{self, Case, percent};
use crate::common::{Setting, mafft};
use crate::score::{Score, Truth};
use indelscope::alphabet::Alphabet;
use indelscope::infer::infer;
use indelscope::model::{Family, Parameters, Substitution};
use indelscope::numeric::deviation;
use indelscope::random::{Purpose, stream};
use indelscope::report::Settings;
use indelscope::report::{Report, Verdict};
use indelscope::tree::Tree;
use std::ops::ControlFlow;

pub fn run(setting: &Setting, rows: &[Vec<u8>], seed: u64) -> Report {
    infer(&setting.dataset(rows), &Settings { seed, ..Settings::default() }, &mut |_| ControlFlow::Continue(()))
        .unwrap()
}

fn score(setting: &Setting, cases: &[Case]) {
    describe(setting, &cases.iter().map(|case| (case.truth, run(setting, &case.rows, 1))).collect::<Vec<_>>());
}

fn is_crowded(report: &Report) -> bool {
    report.adequacy.crowding.is_some_and(|crowding| crowding.is_significant())
}

pub fn describe(setting: &Setting, runs: &[(Parameters, Report)]) {
    let runs: Vec<_> = runs.iter().map(|(truth, report)| (Truth::from(*truth), report.clone())).collect();
    println!("{}, {}", setting.name, Score::of(&runs));
}

pub fn truth() {
    Setting::both().iter().for_each(|setting| score(setting, &cases::truth(setting)));
}

/// For development, so that the truth sets are not tuned to.
pub fn fresh() {
    let [dna, _] = Setting::both();
    score(&dna, &cases::fresh(&dna, 120, 101));
}

/// Seeds matter most where the answer is least sure, so the test takes the least sure of eight alignments.
pub fn seeds() {
    for setting in Setting::both() {
        let sureness = |case: &Case| {
            let families = run(&setting, &case.rows, 0).families;
            families[families.best()]
        };
        let scored = cases::fresh(&setting, 8, 102).into_iter().map(|case| (sureness(&case), case));
        let (_, case) = scored.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        let reports: Vec<Report> = (1..=10).map(|seed| run(&setting, &case.rows, seed)).collect();
        for family in Family::ALL {
            let values: Vec<f64> = reports.iter().map(|report| report.families[family]).collect();
            let first = values[0];
            let stated = reports[0].family_errors[family];
            println!(
                "{} {:<10} {first:.3}, deviation {:.4}, stated error {stated:.4}",
                setting.name,
                family.name(),
                deviation(&values)
            );
        }
    }
}

/// Data from none of the six models.
pub fn misfit() {
    for setting in Setting::both() {
        let root = setting.lengths[0] + 50;
        let two_humped = [
            Parameters::simple(Family::Poisson, 1.5, root / 2, 0.025),
            Parameters::simple(Family::Poisson, 20.0, root / 2, 0.025),
        ];
        let cold = Parameters::simple(Family::Geometric, 0.25, 2 * root / 5, 0.003);
        let hot = Parameters::simple(Family::Geometric, 0.25, root / 5, 0.11);
        for (name, stretches) in [("two humps", &two_humped[..]), ("a hot fifth", &[cold, hot, cold])] {
            let report = |index| {
                let sequences = cases::sequences(&setting, stretches, &mut stream(103, Purpose::Simulate, index));
                run(&setting, &mafft(setting.substitution.alphabet, &sequences), 1)
            };
            let reports: Vec<Report> = (0..25).map(report).collect();
            let counts = [Verdict::PoorFit, Verdict::Inconclusive, Verdict::Zipf, Verdict::Geometric, Verdict::Poisson]
                .map(|kind| {
                    format!("{} {}", kind.name(), reports.iter().filter(|report| report.verdict == kind).count())
                });
            println!(
                "{}, {name}: {}; said to crowd {}",
                setting.name,
                counts.join(", "),
                percent(reports.iter().map(is_crowded))
            );
        }
    }
}

/// 100 taxa and a root of about 2,000 bases, where a run spends the fewest simulations.
pub fn large() {
    let tree = Tree::random(100, 0.04, &mut stream(104, Purpose::Simulate, 0));
    let setting =
        Setting { name: "dna100", tree, lengths: [2_000, 2_000], substitution: Substitution::typical(Alphabet::Dna) };
    score(&setting, &cases::fresh(&setting, 30, 105));
}
