//! `indelscope study`.

use crate::infer::Options;
use crate::{files, progress};
use anyhow::{Context, bail};
use indelscope::formats::File;
use indelscope::formats::archive;
use indelscope::infer::infer;
use indelscope::input::Dataset;
use indelscope::limits;
use indelscope::progress::{Monitor, Progress};
use indelscope::report::Report;
use indelscope::report::Settings;
use indelscope::study::{self, Collection, Entry, Filter, Outcome, Pair, Summary, Unpaired};
use indelscope::wording::probability;
use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

/// Run many data sets, and sum them up in one table and the paper's figures
///
/// An alignment is paired with the tree that is alone with it in a folder, or else with the tree of the same stem
/// (gene1.fasta and gene1.treefile). Reports that `infer` wrote elsewhere count as finished data sets.
///
/// Each report is saved as soon as it is finished. Run the same command again to resume: only data sets whose files
/// or settings changed are redone. A data set with bad input gets its error in the table and stops nothing.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  indelscope study archive.zip --out results --filter tree-length,unique-gaps")]
pub struct Arguments {
    /// Folders, zip archives or files
    #[arg(required = true, value_name = "FOLDER|ZIP")]
    inputs: Vec<PathBuf>,
    /// The folder for study.tsv, the figures and reports/
    #[arg(long, value_name = "DIR", required_unless_present = "list")]
    out: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    /// Sum up only the data sets that pass these. The table keeps all
    #[arg(long, value_enum, value_delimiter = ',')]
    filter: Vec<Filter>,
    /// Run nothing, and print as JSON how the files pair up
    #[arg(long, conflicts_with = "out")]
    list: bool,
    /// Print every report and the summary as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    let Gathered { found, paths, unreadable } = gather(&arguments.inputs, arguments.out.as_deref())?;
    let Collection { pairs, finished: mut datasets, mut unpaired, root } = Collection::new(archive::unpack(found)?);
    unpaired.extend(unreadable);
    if pairs.is_empty() && datasets.is_empty() {
        bail!("no alignment with a tree, and no report, was found.\n{}", unpaired_lines(&unpaired).join("\n"));
    }
    let Some(out) = &arguments.out else {
        let path = |file: &File| paths.get(&format!("{root}{}", file.name)).unwrap_or(&file.name).clone();
        let listed = pairs.iter().map(|Pair { name, alignment, tree }| {
            serde_json::json!({ "name": name, "stem": study::file_stem(name), "alignment": path(alignment), "tree": path(tree) })
        });
        let listing = serde_json::json!({ "pairs": listed.collect::<Vec<_>>(), "unpaired": unpaired });
        return Ok(files::print(&format!("{listing:#}\n"))?);
    };

    files::make_folder(&out.join("reports"))?;
    let settings = arguments.options.settings();
    let mut monitor = progress::monitor();
    for (index, pair) in pairs.iter().enumerate() {
        let mut within = |Progress { stage, done }| {
            monitor(Progress {
                stage: format!("{}: {stage}", pair.name),
                done: (index as f64 + done) / pairs.len() as f64,
            })
        };
        let outcome = finish(pair, &settings, &out.join(study::report_path(&pair.name)), &mut within)?;
        datasets.push(Entry { name: pair.name.clone(), outcome });
    }
    drop(monitor);
    datasets.sort_by(|a, b| a.name.cmp(&b.name));

    let summary = Summary::new(datasets.iter().filter_map(|entry| entry.as_row().1.ok()), &arguments.filter);
    for (name, text) in indelscope::export::summary_files(&study::table(datasets.iter().map(Entry::as_row)), &summary) {
        files::write(&out.join(name), text)?;
    }
    #[derive(serde::Serialize)]
    struct Study<'a> {
        datasets: &'a [Entry],
        unpaired: &'a [Unpaired],
        summary: &'a Summary,
    }
    let study = Study { datasets: &datasets, unpaired: &unpaired, summary: &summary };
    let text = if arguments.json { serde_json::to_string(&study)? } else { readable(&datasets, &unpaired, &summary) };
    Ok(files::print(&(text + "\n"))?)
}

/// Reuses the report at `path` if it still holds, and otherwise replaces it.
fn finish(pair: &Pair, settings: &Settings, path: &Path, monitor: Monitor) -> anyhow::Result<Outcome> {
    // A report whose data no longer read is kept under a hidden name, where no summary counts it.
    let hidden = path.with_file_name(format!(".{}", path.file_name().unwrap_or_default().display()));
    let saved = |path: &Path| {
        files::read(path).ok()?.read(Report::from_json).ok().filter(|report| pair.is_answered_by(report, settings))
    };
    if let Some(report) = saved(path) {
        return Ok(Outcome::Report(Box::new(report)));
    }
    let run = || anyhow::Ok(infer(&Dataset::read(&pair.alignment, &pair.tree)?, settings, monitor)?);
    let outcome = Outcome::from(saved(&hidden).map_or_else(run, Ok));
    match &outcome {
        Outcome::Report(report) => files::write(path, report.to_json())?,
        Outcome::Error(_) if path.exists() => std::fs::rename(path, hidden).map_err(files::WriteError::at(path))?,
        Outcome::Error(_) => {}
    }
    Ok(outcome)
}

struct Gathered {
    found: Vec<File>,
    /// From each file's name to its path as the user would write it.
    paths: HashMap<String, String>,
    unreadable: Vec<Unpaired>,
}

/// Every file under the inputs, apart from the study's own output.
fn gather(inputs: &[PathBuf], out: Option<&Path>) -> anyhow::Result<Gathered> {
    let out = out.and_then(|out| out.canonicalize().ok());
    let mut found = Vec::new();
    let mut paths = HashMap::new();
    let mut unreadable = Vec::new();
    let mut bytes = 0;
    for input in inputs {
        let whole = input.canonicalize().with_context(|| format!("cannot read {}", input.display()))?;
        if out.as_ref() == Some(&whole) {
            bail!("{} is both the input and the output. Give --out a folder of its own", input.display());
        }
        for entry in files::walk(input, out.as_deref()) {
            let path = entry.as_ref().map_or_else(|error| error.path().unwrap_or(input), |entry| entry.path());
            let contents = match &entry {
                Ok(entry) if !entry.file_type().is_file() => continue,
                Ok(_) => files::read(path),
                Err(error) => Err(anyhow::anyhow!("{error}")),
            };
            match contents {
                Ok(file) => {
                    bytes += file.bytes.len() as u64;
                    limits::STUDY_BYTES.check(bytes).and(limits::STUDY_FILES.check(found.len() as u64 + 1))?;
                    paths.insert(visible_path(input, path), file.name);
                    found.push(File::new(visible_path(input, path), file.bytes));
                }
                Err(error) => {
                    unreadable.push(Unpaired { file: path.display().to_string(), reason: format!("{error:#}") })
                }
            }
        }
    }
    Ok(Gathered { found, paths, unreadable })
}

/// With `/` between folders. What the user named is never clutter, so leading dots there are dropped.
fn visible_path(input: &Path, path: &Path) -> String {
    let parts = path.components().enumerate().filter_map(|(depth, part)| match part {
        Component::Normal(part) if depth < input.components().count() => {
            Some(part.to_string_lossy().trim_start_matches('.').to_owned())
        }
        Component::Normal(part) => Some(part.to_string_lossy().into_owned()),
        _ => None,
    });
    parts.collect::<Vec<_>>().join("/")
}

fn unpaired_lines(unpaired: &[Unpaired]) -> Vec<String> {
    unpaired.iter().map(|Unpaired { file, reason }| format!("Not used: {file}: {reason}.")).collect()
}

fn readable(datasets: &[Entry], unpaired: &[Unpaired], summary: &Summary) -> String {
    let width = datasets.iter().map(|entry| entry.name.chars().count()).fold(8, usize::max);
    let mut lines = vec![format!(
        "{:width$}  {:<12} {:>5} {:>9} {:>7} {:>8} {:>5}",
        "Data set", "Verdict", "Zipf", "Geometric", "Poisson", "Accuracy", "AM"
    )];
    lines.extend(datasets.iter().map(|entry| match entry.as_row() {
        (name, Ok(report)) => {
            let [zipf, geometric, poisson] = report.families.values().map(probability);
            let verdict = report.verdict.name();
            let accuracy = probability(report.validation.accuracy);
            format!(
                "{name:width$}  {verdict:<12} {zipf:>5} {geometric:>9} {poisson:>7} {accuracy:>8} {:>5.2}",
                report.adequacy.matched
            )
        }
        (name, Err(error)) => format!("{name:width$}  error: {error}"),
    }));
    lines.extend(unpaired_lines(unpaired));
    let sentences = [Some(summary.sentence()), summary.shares_sentence()].into_iter().flatten();
    lines.extend(sentences.map(|sentence| format!("\n{}", crate::prose::paragraph(&sentence))));
    lines.join("\n")
}
