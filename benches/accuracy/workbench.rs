//! What a built tree costs, on the first 50 alignments of each truth set.

use crate::cases::{self};
use crate::common::Setting;
use crate::runs::{describe, run};
use indelscope::formats::{File, fasta};
use indelscope::infer::infer;
use indelscope::input::Dataset;
use indelscope::numeric::sorted;
use indelscope::report::Interval;
use indelscope::report::Settings;
use std::ops::ControlFlow;

const CASES: usize = 50;

pub fn built_trees() {
    for setting in Setting::both() {
        let cases = &cases::truth(&setting)[..CASES];
        let given: Vec<_> = cases.iter().map(|case| (case.truth, run(&setting, &case.rows, 1))).collect();
        let build = |case: &cases::Case| {
            let file = File::new("a", fasta::write(setting.substitution.alphabet, setting.tree.names(), &case.rows));
            let dataset = Dataset::prepare(&file, None, &Default::default()).unwrap();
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
