//! A whole run, from files to report, and the one file that it is saved as.

use crate::RunError;
use crate::alignment::Alignment;
use crate::alignment_view::AlignmentView;
use crate::error::{InputError, SavedProblem};
use crate::formats::archive;
use crate::formats::{Content, File, read_versioned};
use crate::infer::infer_with_rows;
use crate::input::{Dataset, Overview, read_alignment};
use crate::progress::Monitor;
use crate::report::Report;
use crate::report::Settings;
use crate::wording::list;
use serde::{Deserialize, Serialize};

/// Of the saved file. The report within it has its own.
pub const FORMAT: u32 = 1;
pub const FILE_NAME: &str = "run.indelscope";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inputs {
    pub alignment: File,
    /// Without one, the tree is in the alignment's file or is built.
    pub tree: Option<File>,
}

impl Inputs {
    pub fn dataset(&self, settings: &Settings) -> Result<Dataset, InputError> {
        let tree = self.tree.as_ref().unwrap_or(&self.alignment);
        Dataset::prepare(
            &self.alignment,
            Some(tree).filter(|_| !settings.build_tree),
            &settings.exclude,
            &settings.outgroup,
        )
    }

    /// What was read, even where there is no tree yet.
    pub fn inspect(&self, settings: &Settings) -> Result<(Overview, Option<AlignmentView>), InputError> {
        if self.tree.is_none() && !settings.build_tree && self.alignment.content() != Content::AlignmentAndTree {
            return Ok((
                Overview::read(&self.alignment, None)?,
                AlignmentView::new(read_alignment(&self.alignment)?, None),
            ));
        }
        let Dataset { alignment, tree, overview, .. } = self.dataset(settings)?;
        Ok((overview, AlignmentView::new(alignment, Some(tree))))
    }
}

/// The report, and the alignment that it describes.
pub fn analyse(
    dataset: Dataset,
    settings: &Settings,
    monitor: Monitor,
) -> Result<(Report, Option<AlignmentView>), RunError> {
    let (report, rows) = infer_with_rows(&dataset, settings, monitor)?;
    Ok((report, AlignmentView::new(Alignment { rows, ..dataset.alignment }, Some(dataset.tree))))
}

/// It is saved as a zip archive, so that any program can get at its parts.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub inputs: Inputs,
    pub report: Report,
    pub view: Option<AlignmentView>,
}

/// `run.json` in the archive.
#[derive(Serialize, Deserialize)]
struct Contents {
    format: u32,
    alignment_name: String,
    tree_name: Option<String>,
    analysed: Option<AlignmentView>,
}

impl Run {
    pub fn save(&self) -> Vec<u8> {
        let Self { inputs: Inputs { alignment, tree }, report, view } = self;
        let tree_name = tree.as_ref().map(|tree| tree.name.clone());
        let contents =
            Contents { format: FORMAT, alignment_name: alignment.name.clone(), tree_name, analysed: view.clone() };
        let listing = serde_json::to_vec(&contents).expect("it holds only what JSON can");
        let report = report.to_json();
        let parts = [("run.json", &listing[..]), ("report.json", report.as_bytes()), ("alignment", &alignment.bytes)];
        let tree = tree.iter().map(|tree| ("tree", &tree.bytes[..]));
        archive::pack(parts.into_iter().chain(tree).map(|(name, bytes)| (name.to_owned(), bytes)))
    }

    pub fn open(file: &File) -> Result<Self, InputError> {
        let parts = archive::entries(file).map_err(|problem| file.blame(problem))?;
        let part = |path: &str, name: String| match parts.iter().find(|part| part.name == path) {
            Some(part) => Ok(File::new(name, part.bytes.clone())),
            None => Err(file.blame(SavedProblem::DamagedRun(format!("it lacks its {path}")))),
        };
        let listing = part("run.json", file.name.clone()).map_err(|_| file.blame(SavedProblem::ArchiveForAlignment))?;
        let Contents { alignment_name, tree_name, analysed, .. } =
            listing.read(|text| read_versioned(text, FORMAT, SavedProblem::DamagedRun))?;
        let inputs = Inputs {
            alignment: part("alignment", alignment_name)?,
            tree: tree_name.map(|name| part("tree", name)).transpose()?,
        };
        Ok(Self { inputs, report: part("report.json", file.name.clone())?.read(Report::from_json)?, view: analysed })
    }
}

/// Whether a rerun bears a saved report out, in words either way.
pub fn compare(saved: &Report, rerun: &Report) -> Result<String, String> {
    let fields = |report: &Report| serde_json::from_str::<serde_json::Map<_, _>>(&report.to_json()).unwrap_or_default();
    let before = fields(saved);
    let now = fields(rerun);
    let differing = list(before.keys().filter(|&key| key != "version" && before.get(key) != now.get(key)));
    if differing.is_empty() {
        return Ok("The rerun gave the saved result, to the last digit.".into());
    }
    let cause = match saved.version == rerun.version {
        true => "Either the saved file or the program has changed since it was made.".to_owned(),
        false => format!("It was saved by release {}, and this is {}.", saved.version, rerun.version),
    };
    Err(format!("The rerun differs from the saved result in {differing}. {cause}"))
}
