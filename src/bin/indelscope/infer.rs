//! `indelscope infer`.

use crate::results::Output;
use crate::seed::Seed;
use crate::{files, progress};
use indelscope::model::Quantity;
use indelscope::report::{AlignerChoice, Effort, EventsChoice, Method, Settings};
use indelscope::run::{Inputs, Run, analyse, check_settings};
use std::path::PathBuf;

/// Find which law the indel lengths follow, how sure that is, and whether it fits
///
/// Alignments are simulated along your tree under six models: three length laws, each with insertions and deletions
/// alike (SIM) or different (RIM). Those most like your data give the probabilities and the parameters. Simulations
/// from the best model then test whether it reproduces 27 statistics of your gaps.
///
/// Ragged ends, partial genes and wrong exons need no cleaning. What cannot be told from such a fault is set aside, in
/// your data and in the simulations, which have faults and uneven rates too.
///
/// The verdict is `poor_fit` for any of three causes: the test of the statistics fails; the indels' lengths have a hump that the model
/// lacks; or too many gaps come in threes, as in coding DNA. Otherwise the verdict is a law if its probability is 0.9
/// or more, and else `inconclusive`. One gene is often inconclusive: it takes many gaps to tell the laws' tails apart.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  indelscope infer genes.fasta genes.nwk --out results")]
pub struct Arguments {
    /// DNA, RNA or protein, aligned or bare, untrimmed: FASTA, PHYLIP, Clustal, NEXUS, Stockholm or MEGA, plain or gzipped
    alignment: PathBuf,
    /// Their tree, with branch lengths in substitutions per site [default: the one in the alignment's file]
    tree: Option<PathBuf>,
    /// Build a neighbour-joining tree from the alignment, for want of a better one
    #[arg(long, conflicts_with = "tree")]
    build_tree: bool,
    /// Also number the events by this sequence's residues, as in Δ69-70
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    reference: Option<String>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
pub struct Options {
    /// How the probabilities are computed
    #[arg(long, value_enum, default_value_t)]
    method: Method,
    /// How alignment error is allowed for
    #[arg(long, value_enum, default_value_t)]
    aligner: AlignerChoice,
    /// How many simulations to spend
    #[arg(long, value_enum, default_value_t)]
    effort: Effort,
    /// One seed gives one report, on any machine and in the page. `random` draws one, which the report records
    #[arg(long, value_name = "N|random", default_value = "1")]
    seed: Seed,
    #[command(flatten)]
    reading: Reading,
    /// Whether to find which indels happened on which branch
    #[arg(long, value_enum, default_value_t)]
    events: EventsChoice,
    /// Replace the range of a prior. May be given several times
    ///
    /// The names and their defaults are root_length (from the sequences' lengths), total_rate=0.0001,0.1,
    /// rate_ratio=0.1,10, zipf_shape=1.03,2.78, geometric_shape=0.04,0.66 and poisson_shape=1.5,25.
    #[arg(long, value_name = "NAME=LOW,HIGH", value_parser = named_range)]
    prior: Vec<NamedRange>,
}

#[derive(clap::Args)]
pub struct Reading {
    /// Leave out these sequences, such as the suspects that a run named
    #[arg(long, value_name = "NAME[,NAME...]", allow_hyphen_values = true)]
    exclude: Vec<String>,
    /// Take this row for this tip, although their names differ. May be given several times
    #[arg(long, value_name = "ROW=TIP", value_parser = row_and_tip, allow_hyphen_values = true)]
    pair: Vec<[String; 2]>,
    /// Root the tree on the branch to these sequences. The deletion bias hangs on the root
    #[arg(long, value_name = "NAME[,NAME...]", allow_hyphen_values = true)]
    outgroup: Vec<String>,
    /// Scale the tree to the sequences' divergence, as a species tree must be
    #[arg(long)]
    scale_tree: bool,
    /// NCBI's number of the code for coding DNA, such as 2 for vertebrate mitochondria. 0 keeps it as DNA [default: 1]
    #[arg(long, value_name = "N")]
    genetic_code: Option<u8>,
}

impl Reading {
    pub fn settings(&self) -> Settings {
        let &Self { scale_tree, genetic_code, .. } = self;
        Settings {
            exclude: self.exclude.clone(),
            pairs: self.pair.clone(),
            outgroup: self.outgroup.clone(),
            scale_tree,
            genetic_code,
            ..Settings::default()
        }
    }
}

/// A row's description may hold a `=`, as UniProt's do.
fn row_and_tip(text: &str) -> Result<[String; 2], &'static str> {
    text.rsplit_once('=').map(|(row, tip)| [row.into(), tip.into()]).ok_or("expected ROW=TIP")
}

#[derive(Clone, Copy)]
struct NamedRange {
    quantity: Quantity,
    range: [f64; 2],
}

fn named_range(text: &str) -> Result<NamedRange, String> {
    let (name, range) = text.split_once('=').unwrap_or_default();
    let Some(quantity) = Quantity::ALL.into_iter().find(|quantity| quantity.name() == name.replace('-', "_")) else {
        return Err(format!(
            "expected NAME=LOW,HIGH, where NAME is one of {}",
            Quantity::ALL.map(Quantity::name).join(", ")
        ));
    };
    Ok(NamedRange { quantity, range: quantity.parse_range(range).map_err(|problem| problem.to_string())? })
}

impl Options {
    /// Refuses those that are wrong whatever the data.
    pub fn settings(&self) -> anyhow::Result<Settings> {
        let &Self { method, aligner, effort, seed, events, .. } = self;
        let priors = self.prior.iter().map(|named| (named.quantity, named.range)).collect();
        let settings = Settings { method, aligner, effort, events, priors, ..self.reading.settings() };
        check_settings(&settings)?;
        Ok(Settings { seed: seed.resolve()?, ..settings })
    }
}

pub fn run(Arguments { alignment, tree, build_tree, reference, options, output }: Arguments) -> anyhow::Result<()> {
    let inputs = Inputs { alignment: files::read(&alignment)?, tree: tree.as_deref().map(files::read).transpose()? };
    let settings = Settings { build_tree, reference, ..options.settings()? };
    let dataset = inputs.dataset(&settings)?;
    let destination = output.prepare([&alignment].into_iter().chain(&tree))?;
    let (report, view) = analyse(dataset, &settings, &mut progress::monitor())?;
    destination.deliver_run(&Run { inputs, report, view, earlier: None })
}
