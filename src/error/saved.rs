//! What can be wrong with a file that indelscope saved.

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SavedProblem {
    #[error("this zip archive is not a saved run. Unpack it, or run it as a study")]
    ArchiveForAlignment,
    #[error("this is a Word or other office document. Save the data as plain text")]
    OfficeDocument,
    #[error("the study's list of its data sets is damaged ({0}). Fetch it again, or remove this file")]
    DamagedStudy(String),
    #[error("this is not a model of gaps ({0}). Choose a file that `gaps train` wrote")]
    NotAGapModel(String),
    #[error("the saved run is damaged ({0}). Fetch the file again")]
    DamagedRun(String),
    #[error("the report does not hold its tree. Give the tree too, or run the analysis again")]
    ReportLacksTree,
    #[error(
        "the run multiplied its tree's branch lengths by {0}, and this tree's lengths match that tree neither before \
         nor after. Give --tree-scale {0} if it is in the units of the run's tree file, or --tree-scale 1 if it is in \
         those of the report's `tree`"
    )]
    UnknownTreeUnits(f64),
    #[error("there are no parameters to simulate from")]
    NoParameters,
    #[error("this is not a report of indelscope's ({0}). Choose a report.json that `infer` wrote")]
    NotAReport(String),
    #[error("the file is in format {0}, from a newer release of indelscope. Upgrade to open it")]
    NewerFormat(u64),
}
