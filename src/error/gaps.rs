//! What can be wrong with the Gaps tool's sequences and families.

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum GapsProblem {
    #[error("no bin of similarity has 20 alignments: the fullest has {0}. Add more families")]
    TooFewAlignments(u64),
    #[error("there is only one sequence, and two are needed")]
    OneSequence,
    #[error("there are more than two sequences: {0}. Choose two (--pair)")]
    ManySequences(String),
    #[error("{0} names no single sequence. There are {1}")]
    NoSuchSequence(String, String),
    #[error("sequence {0} is DNA, but {1} is protein. Translate the one, or choose a matrix if both are protein")]
    MixedAlphabets(String, String),
    #[error(
        "the sequences differ in length or have no gaps, so this is not a reference alignment. Give aligned families"
    )]
    NotAReference,
    #[error("no pair's alignment has an inner gap, so there is nothing to score. Add more distant sequences")]
    NoGapsToScore,
}
