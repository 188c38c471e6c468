//! What can be wrong with a file of any kind.

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FileProblem {
    #[error("the file is empty. Choose the file that holds the data")]
    Empty,
    #[error("this is not a text file. Save the data as plain text")]
    NotText,
    #[error("the file ends without {0}. Check whether it was cut short")]
    CutShort(&'static str),
    #[error("{0} is never closed. Check whether the file was cut short")]
    Unclosed(&'static str),
    #[error("the archive is damaged or cannot be unpacked ({0}). Fetch it again, or unpack it yourself")]
    DamagedArchive(String),
}
