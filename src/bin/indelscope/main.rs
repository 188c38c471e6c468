//! The `indelscope` command: arguments, files and a progress bar over the library.

mod deletions;
mod files;
mod folder;
mod gaps;
mod infer;
mod ledger;
mod open;
mod progress;
mod prose;
mod results;
mod seed;
mod simulate;
mod stats;
mod study;
mod study_folder;
mod study_inputs;
mod study_output;

use clap::{CommandFactory, Parser, Subcommand};
use files::WriteError;
use std::io::ErrorKind;
use std::process::ExitCode;

/// A workbench for insertions and deletions (indels).
///
/// Give it an alignment and its tree, and it tells you which law the indel lengths follow (Zipf, geometric or
/// Poisson), how sure that is, and whether even the best of the three fits.
///
/// Results go to standard output and messages to standard error. The exit status is 2 for bad input and 1 for a
/// failure to write.
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  indelscope stats genes.fasta genes.nwk          check what is read
  indelscope infer genes.fasta genes.nwk          find the length law
  indelscope study archive.zip --out results      the same for many data sets
  indelscope gaps pair.fasta                      judge the gaps between two sequences
  indelscope deletions ref.fa 1.fq 2.fq --vcf v   find long deletions in paired reads
  indelscope infer --help                         learn how to read the answer"
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,

    /// Threads to use [default: one for each core]. The results do not depend on it
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    Stats(stats::Arguments),
    Simulate(simulate::Arguments),
    Infer(infer::Arguments),
    Open(open::Arguments),
    Study(study::Arguments),
    Gaps(gaps::Arguments),
    Deletions(deletions::Arguments),
    /// Print a script that completes this command's words in a shell
    #[command(
        after_help = "Example:\n  indelscope completions bash > ~/.local/share/bash-completion/completions/indelscope"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    rayon::ThreadPoolBuilder::new().num_threads(arguments.threads.map_or(0, usize::from)).build_global()?;
    match arguments.command {
        Command::Stats(arguments) => stats::run(arguments)?,
        Command::Simulate(arguments) => simulate::run(arguments)?,
        Command::Infer(arguments) => infer::run(arguments)?,
        Command::Open(arguments) => return open::run(arguments),
        Command::Gaps(arguments) => gaps::run(arguments)?,
        Command::Deletions(arguments) => deletions::run(arguments)?,
        Command::Study(arguments) => study::run(arguments)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "indelscope", &mut script);
            files::print(&String::from_utf8_lossy(&script))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Tells of the error, and gives its exit status.
fn fail(error: &anyhow::Error) -> ExitCode {
    let failed_write = error.downcast_ref::<WriteError>();
    // A reader such as `head` has had all that it wants.
    if failed_write.is_some_and(|failure| failure.cause.kind() == ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    prose::tell(&format!("error: {error:#}"));
    ExitCode::from(if failed_write.is_some() { 1 } else { 2 })
}

fn main() -> ExitCode {
    run(Arguments::parse()).unwrap_or_else(|error| fail(&error))
}
