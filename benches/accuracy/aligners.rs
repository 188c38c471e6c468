//! Our aligner against MAFFT, and the default on other programs' alignments.

use crate::cases::{self, percent};
use crate::classifiers::{Classifiers, describe};
use crate::common::{Setting, mafft};
use crate::runs::run;
use indelscope::align::Aligner;
use indelscope::alignment::{Rows, ungapped};
use indelscope::formats::{File, fasta, newick};
use indelscope::input::Dataset;
use indelscope::model::{Family, Parameters};
use indelscope::numeric::{deviation, mean};
use indelscope::pipeline::Pipeline;
use indelscope::random::{Purpose, stream};
use indelscope::summary::features;
use indelscope::summary::statistics::UNIQUE_GAPS;
use indelscope::summary::statistics_of;
use rayon::prelude::*;
use std::process::Command;

/// Both aligners get the same 1,000 sets of sequences.
pub fn fidelity() {
    for setting in Setting::both() {
        let alphabet = setting.substitution.alphabet;
        let pipeline = Pipeline::new(&setting.tree, alphabet, true);
        for (family, shape) in [(Family::Zipf, 1.5), (Family::Geometric, 0.25), (Family::Poisson, 8.0)] {
            let parameters = [Parameters::simple(family, shape, setting.lengths[1] - 40, 0.03)];
            let both = |index: u64| {
                let sequences = cases::sequences(&setting, &parameters, &mut stream(108, Purpose::Simulate, index));
                let rows = [Aligner::default().align(alphabet, &sequences).clone(), mafft(alphabet, &sequences)];
                (
                    rows[0] == rows[1],
                    rows.map(|rows| (statistics_of(&rows), pipeline.features(&pipeline.observe(&rows)).whole)),
                )
            };
            let pairs: Vec<_> = (0..1_000).into_par_iter().map(both).collect();
            let differences = (0..features::COUNT).filter_map(|k| {
                let [ours, theirs] =
                    [0, 1].map(|side| pairs.iter().map(|pair| pair.1[side].1[k].into()).collect::<Vec<_>>());
                let difference = (mean(&ours) - mean(&theirs)).abs();
                (difference > 0.0).then(|| (difference / deviation(&theirs).max(deviation(&ours)), k))
            });
            let (largest, feature) = differences.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
            let gaps = mean(&pairs.iter().map(|pair| pair.1[1].0[UNIQUE_GAPS]).collect::<Vec<_>>());
            let identical = percent(pairs.iter().map(|pair| pair.0));
            print!("{} {:<10} {gaps:.0} unique gaps, identical {identical}, ", setting.name, family.name());
            println!("largest mean difference {largest:.3} deviations (feature {feature})");
        }
    }
}

/// Needs `muscle` (version 5) and `clustalo` on the path.
pub fn others() {
    for setting in Setting::both() {
        let classifiers = Classifiers::train(&setting);
        let cases = cases::truth(&setting);
        let programs = [
            ("muscle", ["-threads", "1", "-align", "in", "-output", "out"]),
            ("clustalo", ["--threads", "1", "-i", "in", "-o", "out"]),
        ];
        for (program, arguments) in programs {
            let aligned: Vec<Rows> =
                cases.par_iter().map(|case| align_by(program, &arguments, &setting, &case.rows)).collect();
            let answers = |classify: &dyn Fn(&Rows) -> [f64; 3]| {
                describe(
                    &cases
                        .iter()
                        .zip(&aligned)
                        .map(|(case, rows)| (case.truth.family as usize, classify(rows)))
                        .collect::<Vec<_>>(),
                )
            };
            println!("{} by {program}\n  as given   {}", setting.name, answers(&|rows| classifiers.as_given(rows)));
            println!("  realigned  {}", answers(&|rows| classifiers.realigned(rows)));
            // A default run sees only the sequences and the tree, so equal inputs mean the results on the truth sets.
            let seen = |rows: &Rows| (ungapped(rows), setting.dataset(rows).tree);
            let same: Vec<bool> =
                cases.par_iter().zip(&aligned).map(|(case, rows)| seen(&case.rows) == seen(rows)).collect();
            let reports = cases
                .iter()
                .zip(&aligned)
                .take(2)
                .map(|(case, rows)| [&case.rows, rows].map(|rows| run(&setting, rows, 1)));
            let equal = percent(reports.map(|[a, b]| (a.families, a.parameters) == (b.families, b.parameters)));
            println!(
                "  same sequences and tree as from MAFFT's alignment {}; same results in whole runs {equal}",
                percent(same)
            );
        }
    }
}

fn align_by(program: &str, arguments: &[&str], setting: &Setting, rows: &[Vec<u8>]) -> Rows {
    let folder = tempfile::tempdir().unwrap();
    let text = fasta::write(setting.substitution.alphabet, setting.tree.names(), &ungapped(rows));
    std::fs::write(folder.path().join("in"), text).unwrap();
    let output = Command::new(program).args(arguments).current_dir(&folder).output().expect("the aligner is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let alignment = File::new("out", std::fs::read(folder.path().join("out")).unwrap());
    Dataset::read(&alignment, &File::new("tree", newick::write(&setting.tree))).unwrap().alignment.rows
}
