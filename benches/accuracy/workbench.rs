//! How well a cut sequence is found, and what a built tree costs. Both use the first 50 alignments of each truth set.

use crate::cases::{self, percent};
use crate::common::Setting;
use crate::runs::{describe, run};
use indelscope::alphabet::GAP;
use indelscope::formats::{File, fasta};
use indelscope::infer::infer;
use indelscope::input::Dataset;
use indelscope::numeric::sorted;
use indelscope::random::{Purpose, stream};
use indelscope::report::Settings;
use indelscope::report::{Interval, Verdict};
use rand::RngExt;
use std::ops::ControlFlow;

const CASES: usize = 50;

/// A random row loses 40% of its residues: at its start or its end in turn, or from within.
pub fn suspects() {
    for (setting, inside) in
        [false, true].into_iter().flat_map(|inside| Setting::both().map(|setting| (setting, inside)))
    {
        let cut = |(index, case): (usize, &cases::Case)| {
            let mut rng = stream(112, Purpose::Simulate, index as u64);
            let mut rows = case.rows.clone();
            let victim = rng.random_range(0..rows.len());
            let residues: Vec<&mut u8> = rows[victim].iter_mut().filter(|code| **code != GAP).collect();
            let lost = 2 * residues.len() / 5;
            let kept = residues.len() - 2 * residues.len() / 5;
            let start = if inside { rng.random_range(0..kept) } else { index % 2 * kept };
            residues.into_iter().skip(start).take(lost).for_each(|code| *code = GAP);
            let report = run(&setting, &rows, 1);
            (
                report.suspects.first().is_some_and(|suspect| suspect.taxon == setting.tree.names()[victim]),
                report.verdict == Verdict::PoorFit,
            )
        };
        let (first, poor): (Vec<_>, Vec<_>) =
            cases::truth(&setting).iter().take(if inside { CASES / 2 } else { CASES }).enumerate().map(cut).unzip();
        let place = if inside { "inside" } else { "at an end" };
        println!("{}, cut {place}: first suspect in {}, poor_fit {}", setting.name, percent(first), percent(poor));
    }
}

pub fn built_trees() {
    for setting in Setting::both() {
        let cases = &cases::truth(&setting)[..CASES];
        let given: Vec<_> = cases.iter().map(|case| (case.truth, run(&setting, &case.rows, 1))).collect();
        let build = |case: &cases::Case| {
            let file = File::new("a", fasta::write(setting.substitution.alphabet, setting.tree.names(), &case.rows));
            let dataset = Dataset::prepare(&file, None, &[], &[]).unwrap();
            (case.truth, infer(&dataset, &Settings::default(), &mut |_| ControlFlow::Continue(())).unwrap())
        };
        let built: Vec<_> = cases.iter().map(build).collect();
        for (name, runs) in [("the true tree", &given), ("a built tree", &built)] {
            print!("With {name}, ");
            describe(&setting, runs);
        }
        let ratios = sorted(built.iter().map(|run| run.1.input.scaled_tree_length() / setting.tree.length()));
        println!("  built length over true      {:.2?}", Interval::of(&ratios));
    }
}
