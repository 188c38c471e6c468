//! The native figures in `docs/speed.md`, each a ratio to a peer in the same run. Run by `scripts/bench [PART...]`.

#[path = "../common/mod.rs"]
mod common;

mod command;

use common::{Setting, mafft, truth_file, truth_path};
use cpu_time::ProcessTime;
use indelscope::alignment::ungapped;
use indelscope::alphabet::Alphabet;
use indelscope::formats::File;
use indelscope::gaps::chain::Chain;
use indelscope::gaps::optimum::PairAligner;
use indelscope::gaps::{Choices, Sequence};
use indelscope::infer::infer;
use indelscope::input::Dataset;
use indelscope::model::Parameters;
use indelscope::numeric::{quantile, sorted};
use indelscope::pipeline::batch::{Batch, Source};
use indelscope::report::Settings;
use std::hint::black_box;
use std::ops::ControlFlow;
use std::time::Instant;

fn main() {
    common::run_parts(&[
        ("draws", draws),
        ("realignment", realignment),
        ("infer", inference),
        ("genes", command::genes),
        ("sizes", command::sizes),
        ("features", command::features),
        ("pairs", pairs),
        ("tails", tails),
    ]);
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

fn cpu_seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = ProcessTime::now();
    black_box(work());
    start.elapsed().as_secs_f64()
}

/// A shared machine's speed drifts, so the two sides are timed in turn, and the round of median ratio is kept.
fn paired(mut round: impl FnMut() -> (f64, f64)) -> (f64, f64, f64) {
    let rounds: Vec<(f64, f64)> = (0..3).map(|_| round()).collect();
    let median = quantile(&sorted(rounds.iter().map(|(a, b)| a / b)), 0.5);
    rounds.into_iter().map(|(a, b)| (a, b, a / b)).find(|round| round.2 == median).unwrap()
}

fn from_prior(setting: &Setting, realign: bool) -> Batch<'_> {
    Batch::new(&setting.tree, Source::Prior(setting.prior()), &setting.substitution, realign, 1).unwrap()
}

/// Draws with their statistics per CPU second.
fn rate(batch: &Batch, count: usize) -> f64 {
    let step = count.min(2_000);
    count as f64
        / cpu_seconds(|| (0..count).step_by(step).for_each(|at| drop(black_box(batch.statistics(at..at + step)))))
}

/// The same with MAFFT realigning.
fn mafft_rate(setting: &Setting) -> f64 {
    const COUNT: usize = 40;
    let align = |(_, rows): &(Parameters, Vec<Vec<u8>>)| mafft(setting.substitution.alphabet, &ungapped(rows));
    let batch = from_prior(setting, false);
    COUNT as f64 / cpu_seconds(|| batch.alignments(0..COUNT).unwrap().iter().map(align).collect::<Vec<_>>())
}

/// The numbers that a script in this folder prints.
fn python(script: &str, arguments: &[String]) -> Vec<f64> {
    let script = format!("{}/benches/{script}", env!("CARGO_MANIFEST_DIR"));
    let output = std::process::Command::new("python3").arg(script).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).split_whitespace().map(|number| number.parse().unwrap()).collect()
}

/// Needs `python3` with msasim and msastats.
fn draws() {
    for setting in Setting::both() {
        let arguments =
            [truth_path(setting.name, "tree.nwk"), setting.lengths[0].to_string(), setting.lengths[1].to_string()];
        let peer = || python("peer.py", &arguments)[0];
        let (ours, theirs, ratio) = paired(|| (on_threads(1, || rate(&from_prior(&setting, false), 500_000)), peer()));
        println!("{}: {ours:.0} a second, msasim and msastats {theirs:.0}: {ratio:.0} ×", setting.name);
    }
}

fn realignment() {
    for setting in Setting::both() {
        let (ours, theirs, ratio) =
            on_threads(1, || paired(|| (rate(&from_prior(&setting, true), 2_000), mafft_rate(&setting))));
        println!("{}: {ours:.0} a second, the mafft crate {theirs:.1}: {ratio:.0} ×", setting.name);
    }
}

fn inference() {
    for setting in Setting::both() {
        let files = ["000.fasta", "tree.nwk"].map(|name| truth_file(setting.name, name));
        let run = || {
            let start = Instant::now();
            let dataset = Dataset::read(&files[0], &files[1]).unwrap();
            black_box(infer(&dataset, &Settings::default(), &mut |_| ControlFlow::Continue(())).unwrap());
            start.elapsed().as_secs_f64()
        };
        let (seconds, _, worth) = on_threads(1, || paired(|| (cpu_seconds(run), 1.0 / mafft_rate(&setting))));
        let (one, two, gain) = paired(|| (on_threads(1, run), on_threads(2, run)));
        print!("{}: {seconds:.2} CPU seconds, or {worth:.0} alignments by the mafft crate; ", setting.name);
        println!("{one:.2} s on one thread, {two:.2} s on two: {gain:.2} ×");
    }
}

/// Needs Biopython, and SABRE's families under `INDELSCOPE_DATA`.
fn pairs() {
    let paths = std::fs::read_dir(data("structural")).unwrap().map(|entry| entry.unwrap().path().display().to_string());
    let paths: Vec<String> = paths.filter(|path| path.ends_with(".afa")).collect();
    let read = |path: &String| {
        let sequences = Sequence::read_all(&File::new(path, std::fs::read(path).unwrap())).unwrap();
        sequences.iter().map(|sequence| sequence.codes(Alphabet::Protein).unwrap()).collect::<Vec<_>>()
    };
    let families: Vec<_> = paths.iter().map(read).collect();
    for mode in ["global", "local"] {
        let mut aligner = PairAligner::new(
            Choices { local: mode == "local", ..Choices::default() }.scoring(Alphabet::Protein).unwrap(),
        );
        let (theirs, ours, ratio) = paired(|| {
            let peer = python("pairwise.py", &[&[mode.to_owned()], &paths[..]].concat());
            let mut total = 0.0;
            let all = families.iter().flat_map(|family| {
                (0..family.len()).flat_map(move |i| family[i + 1..].iter().map(move |y| (&family[i], y)))
            });
            let seconds = cpu_seconds(|| all.for_each(|(x, y)| total += black_box(aligner.align(x, y)).score));
            assert_eq!(total, peer[1], "the two find the same scores");
            (peer[0], seconds)
        });
        println!("{mode}: {ours:.3} s, Biopython {theirs:.2} s: {ratio:.1} ×");
    }
}

/// Every tail probability for d ≤ 7, at two sizes.
fn tails() {
    let chain = Chain([0.9564, 0.0315, 0.5893, 0.2185, 0.9353, 0.9472]);
    let table = |longest: usize| cpu_seconds(|| chain.table(longest, 7, |_, _, tails| _ = black_box(tails)));
    let (double, single, ratio) = paired(|| (table(3_000), table(1_500)));
    println!("n ≤ 1,500: {single:.3} s; n ≤ 3,000: {double:.3} s: {ratio:.1} ×");
}

fn data(relative: &str) -> String {
    format!("{}/{relative}", std::env::var("INDELSCOPE_DATA").expect("INDELSCOPE_DATA names the data folder"))
}
