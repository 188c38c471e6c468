//! The one file that a run is saved as, and the one way to open that or a report.

use super::Inputs;
use crate::alignment_view::AlignmentView;
use crate::error::{InputError, SavedProblem};
use crate::formats::{Content, File, archive, read_versioned};
use crate::report::Report;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Of the saved file. The report within it has its own.
pub const FORMAT: u32 = 1;
pub const FILE_NAME: &str = "run.indelscope";
const EARLIER: &str = "earlier.json";

/// It is saved as a zip archive, so that any program can get at its parts.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub inputs: Inputs,
    pub report: Report,
    pub view: Option<AlignmentView>,
    /// The report of the run that this one follows up.
    pub earlier: Option<Report>,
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
        let Self { inputs: Inputs { alignment, tree }, report, view, earlier } = self;
        let tree_name = tree.as_ref().map(|tree| tree.name.clone());
        let contents =
            Contents { format: FORMAT, alignment_name: alignment.name.clone(), tree_name, analysed: view.clone() };
        let listing = serde_json::to_vec(&contents).expect("it holds only what JSON can");
        let report = report.to_json();
        let parts = [("run.json", &listing[..]), ("report.json", report.as_bytes()), ("alignment", &alignment.bytes)];
        let tree = tree.iter().map(|tree| ("tree", &tree.bytes[..]));
        let earlier = earlier.as_ref().map(Report::to_json);
        let earlier = earlier.iter().map(|text| (EARLIER, text.as_bytes()));
        archive::pack(parts.into_iter().chain(tree).chain(earlier).map(|(name, bytes)| (name.to_owned(), bytes)))
    }
}

/// A saved run or a report, of any release.
///
/// ```
/// use indelscope::{formats::File, run::Saved};
///
/// let saved = Saved::open(File::new("run", std::fs::read("tests/data/runs/format-1.indelscope")?))?;
/// assert!(saved.inputs.is_some() && saved.report.version == "0.1.0");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Saved {
    pub report: Report,
    /// A report alone has neither inputs nor an alignment to view.
    pub inputs: Option<Inputs>,
    pub view: Option<AlignmentView>,
    pub earlier: Option<Report>,
    /// To save it again, copy this. Written anew, it would gain the fields that its release lacked and lose those
    /// that this one does not know, and a check would then judge another file.
    pub file: File,
    pub(super) written: Written,
}

/// The results as the file has them, with no field added or dropped.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Written {
    pub report: Value,
    pub analysed: Value,
}

impl Saved {
    /// Whether the file is meant to be opened, rather than analysed.
    pub fn recognises(file: &File) -> bool {
        file.is_zip() || file.content() == Content::Report
    }

    pub fn open(file: File) -> Result<Self, InputError> {
        if file.is_zip() {
            return Self::open_run(file);
        }
        let report = file.read(Report::from_json)?;
        let written = Written { report: as_written(&file)?, analysed: Value::Null };
        Ok(Self { report, inputs: None, view: None, earlier: None, file, written })
    }

    fn open_run(file: File) -> Result<Self, InputError> {
        let parts = archive::entries(&file).map_err(|problem| file.blame(problem))?;
        let part = |path: &str, name: String| match parts.iter().find(|part| part.name == path) {
            Some(part) => Ok(File::new(name, part.bytes.clone())),
            None => Err(file.blame(SavedProblem::DamagedRun(format!("it lacks its {path}")))),
        };
        if parts.iter().any(|part| ["[Content_Types].xml", "mimetype"].contains(&part.name.as_str())) {
            return Err(file.blame(SavedProblem::OfficeDocument));
        }
        let listing = part("run.json", file.name.clone()).map_err(|_| file.blame(SavedProblem::ArchiveForAlignment))?;
        let Contents { alignment_name, tree_name, analysed, .. } =
            listing.read(|text| read_versioned(text, FORMAT, SavedProblem::DamagedRun))?;
        let inputs = Inputs {
            alignment: part("alignment", alignment_name)?,
            tree: tree_name.map(|name| part("tree", name)).transpose()?,
        };
        let report_file = part("report.json", file.name.clone())?;
        let report = report_file.read(Report::from_json)?;
        let written = Written {
            report: as_written(&report_file)?,
            analysed: as_written(&listing)?.get_mut("analysed").map(Value::take).unwrap_or_default(),
        };
        let earlier = part(EARLIER, file.name.clone()).ok().map(|part| part.read(Report::from_json)).transpose()?;
        Ok(Self { report, inputs: Some(inputs), view: analysed, earlier, file, written })
    }
}

fn as_written(file: &File) -> Result<Value, InputError> {
    file.read(|text| serde_json::from_str(text).map_err(|error| SavedProblem::NotAReport(error.to_string()).into()))
}
