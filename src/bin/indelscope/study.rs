//! `indelscope study`.

use crate::infer::Options;
use crate::prose::{caution, paragraph};
use crate::study_folder::StudyFolder;
use crate::{files, progress};
use anyhow::{Context, bail};
use indelscope::RunError;
use indelscope::formats::File;
use indelscope::infer::infer;
use indelscope::limits;
use indelscope::report::Settings;
use indelscope::study::{self, Entry, Filter, Outcome, Study, Summary, Unpaired};
use indelscope::wording::probability;
use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

/// Run many data sets, and sum them up in one table and the paper's figures
///
/// An alignment is paired with the tree that is alone with it in a folder, or else with the tree of the same stem
/// (gene1.fasta and gene1.treefile). One species tree may serve all, and OrthoFinder's results are read as they are.
/// Reports that `infer` wrote elsewhere count as finished data sets.
///
/// Each report is saved as soon as it is finished. Run the same command again to resume: only data sets whose files
/// or settings changed are redone. A data set with bad input gets its error in the table and stops nothing.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  indelscope study archive.zip --out results --filter tree-length,unique-gaps")]
pub struct Arguments {
    /// Folders, zip or tar archives, or files
    #[arg(required = true, value_name = "FOLDER|ZIP")]
    inputs: Vec<PathBuf>,
    /// The folder for study.tsv, the figures and reports/
    #[arg(long, value_name = "DIR", required_unless_present = "list")]
    out: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    /// Build a neighbour-joining tree for each alignment that has none
    #[arg(long)]
    build_tree: bool,
    /// Sum up only the data sets that pass these. The table keeps all
    #[arg(long, value_enum, value_delimiter = ',')]
    filter: Vec<Filter>,
    /// Run nothing, and print as JSON how the files pair up
    #[arg(long, conflicts_with = "out")]
    list: bool,
    /// With --list: write to this folder the alignments and trees that are no files of their own, as in an archive
    #[arg(long, value_name = "DIR", requires = "list")]
    unpack: Option<PathBuf>,
    /// Print every report and the summary as JSON
    #[arg(long)]
    json: bool,
}

/// What `--json` prints.
#[derive(serde::Serialize)]
struct Printed<'a> {
    datasets: &'a [Entry],
    unpaired: &'a [Unpaired],
    warnings: Vec<String>,
    summary: &'a Summary,
}

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    let settings = arguments.options.settings()?;
    let Gathered { found, paths, unreadable } =
        gather(&arguments.inputs, arguments.out.as_deref().or(arguments.unpack.as_deref()))?;
    let mut study = Study::from_files(found)?;
    study.unpaired.extend(unreadable);
    if arguments.build_tree {
        study.build_trees();
    }
    study.check_not_empty().map_err(anyhow::Error::msg)?;
    let Some(out) = &arguments.out else {
        return Ok(files::print(&format!("{:#}\n", listing(&study, &settings, &paths, arguments.unpack.as_deref())?))?);
    };

    let mut folder = StudyFolder::open(out, paths.values())?;
    study.resume(&settings, |pair| folder.stored(pair))?;
    folder.begin(&study)?;
    let mut monitor = progress::monitor();
    while let Some(pair) = study.next_pair() {
        let settings = pair.settings(&settings);
        let dataset = pair.inputs().dataset(&settings).map_err(RunError::from);
        let report =
            dataset.and_then(|dataset| infer(&dataset, &settings, &mut |within| monitor(study.progress(within))));
        let outcome = Outcome::from(report);
        folder.save(&pair, &outcome)?;
        study.finish(outcome);
    }
    drop(monitor);

    let summary = study.summary(&arguments.filter);
    folder.close(&study, &summary)?;
    let printed =
        Printed { datasets: study.entries(), unpaired: &study.unpaired, warnings: study.warnings(), summary: &summary };
    let text = if arguments.json { serde_json::to_string(&printed)? } else { readable(&printed) };
    Ok(files::print(&(text + "\n"))?)
}

fn listing(
    study: &Study,
    settings: &Settings,
    paths: &HashMap<String, String>,
    unpack: Option<&Path>,
) -> anyhow::Result<serde_json::Value> {
    let path = |file: &File, own_name: String| -> anyhow::Result<String> {
        match (paths.get(&format!("{}{}", study.root, file.name)), unpack) {
            (Some(path), _) => Ok(path.clone()),
            (None, None) => Ok(file.name.clone()),
            (None, Some(folder)) => {
                // One that is unchanged keeps its date, so that a workflow does not run it again.
                let path = folder.join(own_name);
                if files::read_if_plain(&path).is_none_or(|old| old.bytes != file.bytes) {
                    files::write(&path, &file.bytes)?;
                }
                Ok(path.display().to_string())
            }
        }
    };
    let mut pairs = Vec::new();
    for pair in study.entries().iter().filter_map(|entry| entry.pair.as_ref()) {
        let stem = study::file_stem(&pair.name);
        pairs.push(serde_json::json!({
            "name": pair.name,
            "alignment": path(&pair.alignment, format!("{stem}.alignment"))?,
            "tree": pair.tree.as_ref().map(|tree| path(tree, format!("{stem}.tree"))).transpose()?,
            "stem": stem,
            "checksum": pair.checksum(),
            "options": pair.settings(settings).options(),
        }));
    }
    Ok(serde_json::json!({ "pairs": pairs, "unpaired": study.unpaired, "warnings": study.warnings() }))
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

fn readable(Printed { datasets, unpaired, warnings, summary }: &Printed) -> String {
    let width = datasets.iter().map(|entry| entry.name.chars().count()).fold(8, usize::max);
    let mut lines = vec![format!(
        "{:width$}  {:<12} {:>5} {:>9} {:>7} {:>8} {:>5}",
        "Data set", "Verdict", "Zipf", "Geometric", "Poisson", "Accuracy", "AM"
    )];
    for Entry { name, outcome, .. } in *datasets {
        match outcome {
            Some(Outcome::Report(report)) => {
                let [zipf, geometric, poisson] = report.families.values().map(probability);
                let verdict = report.verdict.name();
                let accuracy = probability(report.validation.accuracy);
                lines.push(format!(
                    "{name:width$}  {verdict:<12} {zipf:>5} {geometric:>9} {poisson:>7} {accuracy:>8} {:>5.2}",
                    report.adequacy.matched
                ));
            }
            Some(Outcome::Error(error)) => lines.push(format!("{name:width$}  error: {error}")),
            None => {}
        }
    }
    lines.extend(unpaired.iter().map(Unpaired::to_string));
    let sentences = [Some(summary.sentence()), summary.shares_sentence()].into_iter().flatten();
    lines.extend(sentences.map(|sentence| format!("\n{}", paragraph(&sentence))));
    lines.extend(warnings.iter().map(|warning| format!("\n{}", caution(warning))));
    lines.join("\n")
}
