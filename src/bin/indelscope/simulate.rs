//! `indelscope simulate`.

use crate::folder::{Folder, as_files};
use crate::prose::tell;
use crate::seed::Seed;
use crate::{files, progress};
use anyhow::Context;
use clap::{ArgGroup, ValueEnum};
use indelscope::alphabet::Alphabet;
use indelscope::export::fitted;
use indelscope::export::simulated::{SimulatedStudy, TRUTH};
use indelscope::formats::{File, fasta};
use indelscope::input::read_tree;
use indelscope::limits;
use indelscope::model::{Family, Parameters, Prior, Substitution};
use indelscope::pipeline::batch::{Batch, Moments, Source};
use indelscope::progress::Tracker;
use indelscope::run::Saved;
use indelscope::summary::statistics::NAMES;
use indelscope::summary::{Statistics, statistics_of};
use indelscope::tree::Tree;
use indelscope::wording::significant;
use std::fmt::Write;
use std::path::PathBuf;

/// The parameters that go with --family.
const NUMBERS: [&str; 5] = ["root_length", "insertion_rate", "deletion_rate", "insertion_shape", "deletion_shape"];

/// Simulate alignments along a tree, or just their statistics
///
/// Give the model in one of three ways: all six of its parameters, starting with --family; --prior, to draw from the
/// priors of all six models; or --from, to draw from the posterior in a report.
#[derive(clap::Args)]
#[command(group(ArgGroup::new("model").required(true).args(["family", "prior", "from"])))]
// Clap drops the need for --family where that would conflict, so the conflict is stated for these too.
#[command(group(ArgGroup::new("numbers").multiple(true).args(NUMBERS).conflicts_with_all(["prior", "from"])))]
#[command(after_help = "\
Examples:
  indelscope simulate genes.nwk --family zipf --root-length 500 --insertion-rate 0.02 \\
      --deletion-rate 0.03 --insertion-shape 1.7 --deletion-shape 1.7 > simulated.fasta
  indelscope simulate genes.nwk --prior 350,450 --count 100000 --print summary")]
pub struct Arguments {
    /// A tree with branch lengths in substitutions per site [default with --from: the report's]
    #[arg(required_unless_present = "from")]
    tree: Option<PathBuf>,
    /// Multiply TREE's branch lengths by this [default: 1]
    ///
    /// With --from, where the run scaled its tree: the tree that it was given is scaled likewise, the report's own is
    /// not, and any other needs this option.
    #[arg(long, value_name = "X", requires = "tree", value_parser = positive)]
    tree_scale: Option<f64>,

    /// The length law
    #[arg(long, requires_all = NUMBERS)]
    family: Option<Family>,
    /// Residues in the ancestral sequence
    #[arg(long, value_name = "N", requires = "family")]
    root_length: Option<u32>,
    /// Insertions per site per unit of branch length
    #[arg(long, value_name = "X", requires = "family", allow_negative_numbers = true)]
    insertion_rate: Option<f64>,
    /// Deletions per site per unit of branch length
    #[arg(long, value_name = "X", requires = "family", allow_negative_numbers = true)]
    deletion_rate: Option<f64>,
    /// The law's a, p or λ for insertions
    #[arg(long, value_name = "X", requires = "family", allow_negative_numbers = true)]
    insertion_shape: Option<f64>,
    /// The law's a, p or λ for deletions
    #[arg(long, value_name = "X", requires = "family", allow_negative_numbers = true)]
    deletion_shape: Option<f64>,
    /// Draw from the published priors, for sequences between these two lengths
    #[arg(long, value_name = "SHORTEST,LONGEST", value_parser = pair::<u32>)]
    prior: Option<[u32; 2]>,
    /// Draw from the best model's posterior in a report.json or saved run, with its substitution model
    #[arg(long, value_name = "REPORT")]
    from: Option<PathBuf>,

    /// How many simulations
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1_000_000_000))]
    count: u32,
    /// What to print
    #[arg(long, value_enum, default_value_t = Print::Fasta)]
    print: Print,
    /// Write each alignment and its tree to this folder, with their parameters in truth.tsv, for `study` to read
    #[arg(long, value_name = "DIR", conflicts_with_all = ["print", "json"])]
    out: Option<PathBuf>,
    /// Strip the true gaps and align the sequences again, as a user of real data must
    #[arg(long)]
    realign: bool,
    /// HKY with kappa 2, or WAG; both with gamma rates of shape 1
    #[arg(long, value_enum, default_value_t = Alphabet::Dna, conflicts_with = "from")]
    alphabet: Alphabet,
    /// One seed gives one output. `random` draws one, and tells it on standard error
    #[arg(long, value_name = "N|random", default_value = "1")]
    seed: Seed,
    /// Print JSON: one object a line
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Print {
    /// The alignments, with a blank line between them
    Fasta,
    /// A TSV of the 27 statistics, a row for each simulation
    Statistics,
    /// That header, a row of means and a row of standard deviations
    Summary,
}

/// Two numbers with a comma between them, the smaller first.
pub fn pair<T: std::str::FromStr + PartialOrd>(text: &str) -> Result<[T; 2], &'static str> {
    let (low, high) = text.split_once(',').unwrap_or_default();
    match (low.trim().parse(), high.trim().parse()) {
        (Ok(low), Ok(high)) if low <= high => Ok([low, high]),
        _ => Err("expected two numbers with a comma between them, the smaller first"),
    }
}

fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&x: &f64| x > 0.0 && x.is_finite()).ok_or("expected a number above 0")
}

impl Arguments {
    /// In the units of the model's rates.
    fn tree(&self, from: Option<&Saved>) -> anyhow::Result<Tree> {
        let Some(path) = &self.tree else {
            let saved = from.context("a tree is needed")?;
            return Ok(fitted::tree(&saved.report).map_err(|problem| saved.file.blame(problem))?);
        };
        let file = files::read(path)?;
        let Some(Saved { report, .. }) = from else {
            return Ok(read_tree(&file)?.scaled(self.tree_scale.unwrap_or(1.0)));
        };
        let tree = fitted::given_tree(report, &file)?;
        if let Some(scale) = self.tree_scale {
            return Ok(tree.scaled(scale));
        }
        let scale = fitted::scale_for(report, &file)?;
        if scale != 1.0 {
            let factor = significant(scale, 3);
            tell(&format!("The branch lengths of {} are multiplied by {factor}, as they were in the run.", file.name));
        }
        Ok(tree.scaled(scale))
    }

    fn parameters(&self) -> Option<Parameters> {
        Some(Parameters {
            family: self.family?,
            root_length: self.root_length?,
            insertion_rate: self.insertion_rate?,
            deletion_rate: self.deletion_rate?,
            insertion_shape: self.insertion_shape?,
            deletion_shape: self.deletion_shape?,
        })
    }
}

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    let from = arguments.from.as_deref().map(|path| anyhow::Ok(Saved::open(files::read(path)?)?)).transpose()?;
    let tree = arguments.tree(from.as_ref())?;
    let mut substitution = Substitution::typical(arguments.alphabet);
    let source = if let Some(Saved { report, .. }) = from {
        substitution = report.substitution;
        Source::Sample(report.posterior)
    } else if let Some([shortest, longest]) = arguments.prior {
        Source::Prior(Prior::published(shortest, longest))
    } else {
        Source::Sample(vec![arguments.parameters().context("the model needs all six parameters")?])
    };
    let batch = Batch::new(&tree, source, &substitution, arguments.realign, arguments.seed.resolve()?)?;

    let count = arguments.count as usize;
    if let Some(out) = &arguments.out {
        limits::STUDY_FILES.check(2 * count as u64 + 1)?;
        let folder = Folder::open(out, "simulate", arguments.tree.iter().chain(&arguments.from), |_| None)?;
        return write_study(folder, SimulatedStudy::new(&tree, substitution.alphabet, count), &batch, count);
    }
    let json = arguments.json;
    let gaps_only = arguments.print != Print::Fasta && !arguments.realign;
    let step = rayon::current_num_threads() * batch.simulations_per_step(gaps_only);
    let mut monitor = progress::monitor();
    let mut tracker = Tracker::new(&mut monitor, count as f64);
    let mut text = String::new();
    let mut moments = Moments::default();
    if arguments.print != Print::Fasta && !json {
        text = NAMES.map(|(name, _)| name).join("\t") + "\n";
    }
    for indices in (0..count).step_by(step).map(|start| start..count.min(start + step)) {
        tracker.begin("Simulating", indices.len() as f64)?;
        match arguments.print {
            Print::Fasta => {
                for (index, (parameters, rows)) in indices.clone().zip(batch.alignments(indices)?) {
                    let fasta = fasta::write(substitution.alphabet, tree.names(), &rows);
                    if json {
                        let statistics = statistics_of(&rows);
                        let object =
                            serde_json::json!({ "parameters": parameters, "statistics": statistics, "fasta": fasta });
                        writeln!(text, "{object}")?;
                    } else {
                        text.extend([if index > 0 { "\n" } else { "" }, &fasta]);
                    }
                }
            }
            Print::Statistics => batch.statistics(indices)?.iter().try_for_each(|row| add_row(&mut text, row, json))?,
            Print::Summary => batch.statistics(indices)?.iter().for_each(|row| moments.add(row)),
        }
        files::print(&std::mem::take(&mut text))?;
    }
    if arguments.print == Print::Summary && json {
        writeln!(text, "{}", serde_json::json!({ "means": moments.means(), "deviations": moments.deviations() }))?;
    } else if arguments.print == Print::Summary {
        [moments.means(), moments.deviations()].iter().try_for_each(|row| add_row(&mut text, row, false))?;
    }
    Ok(files::print(&text)?)
}

fn write_study(mut folder: Folder, mut study: SimulatedStudy, batch: &Batch, count: usize) -> anyhow::Result<()> {
    folder.reserve((0..count).flat_map(|index| study.paths(index)).chain([TRUTH.to_owned()]))?;
    let step = rayon::current_num_threads() * batch.simulations_per_step(false);
    let mut monitor = progress::monitor();
    let mut tracker = Tracker::new(&mut monitor, count as f64);
    for indices in (0..count).step_by(step).map(|start| start..count.min(start + step)) {
        tracker.begin("Simulating", indices.len() as f64)?;
        for (name, text) in batch.alignments(indices)?.iter().flat_map(|(truth, rows)| study.add(truth, rows)) {
            folder.write(&File::new(name, text))?;
        }
    }
    folder.replace(&as_files(vec![study.truth()]))
}

fn add_row(text: &mut String, row: &Statistics, json: bool) -> anyhow::Result<()> {
    if json {
        return Ok(writeln!(text, "{}", serde_json::to_string(row)?)?);
    }
    for (k, &value) in row.iter().enumerate() {
        // Most are counts, and integers print several times faster than floats.
        if value == f64::from(value as u32) {
            text.push_str(itoa::Buffer::new().format(value as u32));
        } else {
            write!(text, "{value}")?;
        }
        text.push(if k + 1 < row.len() { '\t' } else { '\n' });
    }
    Ok(())
}
