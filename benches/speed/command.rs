//! Whole jobs of the command on two threads, under GNU time. `INDELSCOPE_BASELINE` names a build of release 0.1.0.

use crate::data;
use indelscope::alignment::Rows;
use indelscope::alphabet::Alphabet::{self, Dna, Protein};
use indelscope::alphabet::GAP;
use indelscope::formats::{fasta, newick};
use indelscope::model::{Family, Parameters, Substitution};
use indelscope::numeric::mean;
use indelscope::pipeline::batch::{Batch, Source};
use indelscope::random::{Purpose, stream};
use indelscope::report::Report;
use indelscope::tree::Tree;
use std::path::{Path, PathBuf};
use std::process::Command;

const PROGRAM: &str = env!("CARGO_BIN_EXE_indelscope");

struct Cost {
    cpu_seconds: f64,
    megabytes: f64,
    /// The message, if the job was refused.
    refusal: Option<String>,
}

impl Cost {
    fn of(program: &str, folder: &Path, words: &[&str]) -> Self {
        let mut time = Command::new("time");
        time.args(["-q", "-f", "%U %S %M", program, "--threads=2"]).args(words).current_dir(folder);
        let output = time.output().unwrap();
        let messages = String::from_utf8_lossy(&output.stderr);
        let (messages, figures) = messages.trim().rsplit_once('\n').unwrap_or(("", &messages));
        let figures: Vec<f64> = figures.split_whitespace().map(|figure| figure.parse().unwrap()).collect();
        let refusal = (!output.status.success()).then(|| messages.to_owned());
        Self { cpu_seconds: figures[0] + figures[1], megabytes: figures[2] / 1_000.0, refusal }
    }

    /// Of a default run on a folder's files, of which the alignment's name comes first.
    fn of_run(program: &str, folder: &Path) -> Self {
        let listing = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<String> = listing.collect();
        names.sort();
        Self::of(program, folder, &["infer"].into_iter().chain(names.iter().map(String::as_str)).collect::<Vec<_>>())
    }
}

impl std::fmt::Display for Cost {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:.2} CPU s, {:.0} MB", self.cpu_seconds, self.megabytes)?;
        self.refusal.iter().try_for_each(|message| write!(f, " ({message})"))
    }
}

fn baseline() -> String {
    std::env::var("INDELSCOPE_BASELINE").expect("INDELSCOPE_BASELINE names a build of release 0.1.0")
}

pub fn genes() {
    let gain = |name: &str| {
        let [now, then] = [PROGRAM, &baseline()].map(|program| Cost::of_run(program, data(name).as_ref()));
        let gain = then.cpu_seconds / now.cpu_seconds;
        println!("{name}: {now}; 0.1.0 {then}: {gain:.1} ×");
        gain
    };
    gain("real/tp53");
    let large = ["mcrb", "pepc-untrimmed", "mycoplasma-OG0000000", "sars2-spike"];
    let logs = large.map(|name| libm::log(gain(&format!("genes/{name}"))));
    println!("geometric mean of the four: {:.1} ×", libm::exp(mean(&logs)));
    gain("real/hiv1-genomes");
}

/// Alphabet, taxa, root length, mean branch length, and each of the two indel rates.
#[derive(Clone, Copy)]
struct Input(Alphabet, usize, u32, f64, f64);

impl Input {
    fn name(self) -> String {
        let Self(alphabet, taxa, length, branch, rate) = self;
        format!("{alphabet:?}-{taxa}x{length}-{branch}-{rate}").to_lowercase()
    }

    fn simulate(self, count: usize) -> (Tree, Vec<Rows>) {
        let Self(alphabet, taxa, length, branch, rate) = self;
        let tree = Tree::random(taxa, branch, &mut stream(1, Purpose::Simulate, 0));
        let source = Source::Sample(vec![Parameters::simple(Family::Zipf, 1.9, length, rate)]);
        let batch = Batch::new(&tree, source, &Substitution::typical(alphabet), false, 1).unwrap();
        let alignments = batch.alignments(0..count).unwrap().into_iter().map(|(_, rows)| rows).collect();
        drop(batch);
        (tree, alignments)
    }

    /// The folder stays, for `browser.js`.
    fn folder(self, kind: &str) -> PathBuf {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(kind).join(self.name());
        std::fs::create_dir_all(&folder).unwrap();
        folder
    }

    /// Also gives the first two sequences.
    fn write(self, kind: &str) -> (PathBuf, String) {
        let folder = self.folder(kind);
        let (tree, alignments) = self.simulate(1);
        std::fs::write(folder.join("alignment.fasta"), fasta::write(self.0, tree.names(), &alignments[0])).unwrap();
        std::fs::write(folder.join("tree.nwk"), newick::write(&tree)).unwrap();
        (folder, fasta::write(self.0, &tree.names()[..2], &alignments[0][..2]))
    }
}

/// The corners of what the limits allow.
pub fn sizes() {
    let unit = Cost::of_run(&baseline(), data("real/tp53").as_ref()).cpu_seconds;
    for input in [
        Input(Dna, 1_500, 1_500, 0.000_2, 0.05),
        Input(Dna, 1_500, 1_500, 0.05, 0.02),
        Input(Protein, 2_000, 1_500, 0.1, 0.002),
        Input(Protein, 2_000, 4_900, 1.0, 0.000_05),
        Input(Dna, 330, 30_000, 0.000_1, 0.02),
        Input(Dna, 100, 95_000, 0.05, 0.02),
        Input(Dna, 10, 900_000, 0.1, 0.005),
        Input(Dna, 4, 990_000, 3.0, 0.000_01),
        Input(Protein, 60, 400, 1.0, 0.01),
    ] {
        let cost = Cost::of_run(PROGRAM, &input.write("sizes").0);
        println!("{}: {cost}: {:.1} runs of 0.1.0 on tp53", input.name(), cost.cpu_seconds / unit);
    }
}

/// Each on a gene, and on ten times its taxa and ten times its columns.
pub fn features() {
    let gene = Input(Dna, 20, 1_000, 0.05, 0.01);
    for input in [gene, Input(Dna, 200, 1_000, 0.05, 0.01), Input(Dna, 20, 10_000, 0.05, 0.01)] {
        let (folder, pair) = input.write("features");
        std::fs::write(folder.join("pair.fasta"), pair.replace(char::from(Dna.letter(GAP)), "")).unwrap();
        println!("{}", input.name());
        for job in [
            "stats alignment.fasta tree.nwk",
            "infer alignment.fasta tree.nwk",
            "infer alignment.fasta --build-tree",
            "infer alignment.fasta tree.nwk --out results",
            "open results/run.indelscope",
            "open results/run.indelscope --out opened",
            "infer alignment.fasta tree.nwk --method paper --effort quick",
            "gaps pair.fasta",
        ] {
            println!("  {job}: {}", Cost::of(PROGRAM, &folder, &job.split(' ').collect::<Vec<_>>()));
        }
    }
    let gene = Input(Protein, 12, 350, 0.1, 0.015);
    let folder = gene.folder("study");
    let (tree, alignments) = gene.simulate(500);
    for (index, rows) in alignments.iter().enumerate() {
        std::fs::write(folder.join(format!("{index}.fasta")), fasta::write(Protein, tree.names(), rows)).unwrap();
        std::fs::write(folder.join(format!("{index}.nwk")), newick::write(&tree)).unwrap();
    }
    let out = tempfile::tempdir().unwrap();
    println!(
        "a study of 500 genes: {}",
        Cost::of(PROGRAM, &folder, &["study", ".", "--out", out.path().to_str().unwrap()])
    );
    println!("the summary of 10,000 reports: {}", summary_of_copies(&out.path().join("reports"), 20));
}

/// Each copy gets a checksum of its own, since the same data would count once.
fn summary_of_copies(reports: &Path, copies: usize) -> Cost {
    let folder = tempfile::tempdir().unwrap();
    for (index, entry) in std::fs::read_dir(reports).unwrap().enumerate() {
        let mut report = Report::from_json(&std::fs::read_to_string(entry.unwrap().path()).unwrap()).unwrap();
        for copy in 0..copies {
            report.input.checksum = format!("{index}-{copy}");
            std::fs::write(folder.path().join(format!("{index}-{copy}.json")), report.to_json()).unwrap();
        }
    }
    let out = tempfile::tempdir().unwrap();
    Cost::of(PROGRAM, folder.path(), &["study", ".", "--out", out.path().to_str().unwrap()])
}
