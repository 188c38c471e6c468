//! `indelscope study`.

use crate::infer::Options;
use crate::study_folder::StudyFolder;
use crate::study_inputs::{Gathered, gather};
use crate::{files, progress, study_output};
use indelscope::RunError;
use indelscope::formats::File;
use indelscope::infer::infer;
use indelscope::report::Settings;
use indelscope::study::{self, Filter, Study};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// Run many data sets, pool their deletion bias, rate and lengths, and compare groups of them
///
/// An alignment is paired with the tree that is alone with it in a folder, or else with the tree of the same stem
/// (gene1.fasta and gene1.treefile). One species tree may serve all, and OrthoFinder's results are read as they are.
/// Reports that `infer` wrote elsewhere count as finished data sets.
///
/// Each report is saved as soon as it is finished. Run the same command again to resume: only data sets whose files
/// or settings changed are redone. A data set with bad input gets its error in the table and stops nothing.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  indelscope study archive.zip --out results --groups groups.csv")]
pub struct Arguments {
    /// Folders, zip or tar archives, or files
    #[arg(required = true, value_name = "FOLDER|ZIP")]
    inputs: Vec<PathBuf>,
    /// The folder for study.html, study.tsv, the figures and reports/
    #[arg(long, value_name = "DIR", required_unless_present = "list")]
    out: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    /// A table of data set and group, as CSV or tab-separated text [default: a groups.tsv or groups.csv among the
    /// inputs, or else their folders]
    #[arg(long, value_name = "FILE")]
    groups: Option<PathBuf>,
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

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    let settings = arguments.options.settings()?;
    let Gathered { files: mut found, reports, paths, unreadable } =
        gather(&arguments.inputs, arguments.out.as_deref().or(arguments.unpack.as_deref()))?;
    let groups = arguments.groups.as_deref().map(files::read).transpose()?;
    // The table may lie among the inputs.
    found.retain(|file| groups.as_ref().is_none_or(|table| table.bytes != file.bytes));
    let mut study = Study::with_reports(found, reports)?;
    study.unpaired.extend(unreadable);
    if arguments.build_tree {
        study.build_trees();
    }
    study.check_not_empty().map_err(anyhow::Error::msg)?;
    if let Some(table) = &groups {
        study.read_groups(table)?;
    }
    let Some(out) = &arguments.out else {
        study.recall(&settings, |_| None);
        return Ok(files::print(&format!("{:#}\n", listing(&study, &settings, &paths, arguments.unpack.as_deref())?))?);
    };

    let mut folder = StudyFolder::open(out, paths.values().chain(groups.iter().map(|table| &table.name)))?;
    study.resume(&settings, |pair| folder.stored(pair))?;
    folder.begin(&study)?;
    let mut monitor = progress::monitor();
    while let Some(pair) = study.next_pair() {
        let settings = pair.settings(&settings);
        let dataset = pair.inputs().dataset(&settings).map_err(RunError::from);
        let report =
            dataset.and_then(|dataset| infer(&dataset, &settings, &mut |within| monitor(study.progress(within))));
        study.finish(folder.save(&pair, report)?);
    }
    drop(monitor);

    let filters = if arguments.filter.is_empty() { &study.filters } else { &arguments.filter };
    let summary = study.summary(filters);
    folder.close(&study, &summary)?;
    let print = if arguments.json { study_output::print_json } else { study_output::print_text };
    Ok(print(&study, &summary)?)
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
            "group": study.group_of(&pair.name),
            "stem": stem,
            "checksum": pair.checksum(),
            "options": pair.settings(settings).options(),
        }));
    }
    Ok(serde_json::json!({ "pairs": pairs, "unpaired": study.unpaired, "warnings": study.warnings() }))
}
