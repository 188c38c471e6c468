//! `indelscope stats`.

use crate::files;
use crate::infer::Reading;
use indelscope::input::Overview;
use indelscope::summary::statistics::NAMES;
use indelscope::wording::significant;
use std::path::PathBuf;

/// Show what is read from an alignment, and its 27 gap statistics
///
/// A gap is a run of '-' in one row. Gaps with the same start and end in several rows are one unique gap. With a
/// tree, the pair is checked just as `infer` checks it.
#[derive(clap::Args)]
pub struct Arguments {
    /// DNA, RNA or protein sequences, aligned or bare
    alignment: PathBuf,
    /// A tree with branch lengths, whose tips are the sequences' names
    tree: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    let alignment = files::read(&arguments.alignment)?;
    let tree = arguments.tree.as_deref().map(files::read).transpose()?;
    let overview = Overview::read(&alignment, tree.as_ref(), &arguments.reading.settings().preparation())?;
    let text = if arguments.json { indelscope::formats::json(&overview) } else { readable(&overview) };
    Ok(files::print(&text)?)
}

fn readable(overview: &Overview) -> String {
    let mut lines: Vec<String> = overview.facts().iter().map(|(label, value)| format!("{label:<13}{value}")).collect();
    lines.push(String::new());
    for ((name, meaning), value) in NAMES.iter().zip(overview.statistics.iter()) {
        lines.push(format!("{meaning:<26}{:>9}  {name}", significant(*value, 5)));
    }
    lines.extend(overview.warnings.iter().map(|warning| format!("\n{}", crate::prose::caution(warning))));
    lines.join("\n") + "\n"
}
