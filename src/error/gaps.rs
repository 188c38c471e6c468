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
    #[error("these sequences are {0}, but {1} is for {2}. Let the letters choose the matrix, or use a model for {0}")]
    WrongMatrix(&'static str, &'static str, &'static str),
    #[error("{0} looks like an accession number. Nothing is fetched: paste the sequence itself")]
    Accession(String),
    #[error("sequence {0} is in three-letter codes. Write it with one letter for each amino acid")]
    ThreeLetterCodes(String),
    #[error("sequence {0} has no residues. Put its letters on the lines below its name, or remove it")]
    NoResidues(String),
    #[error(
        "sequence {name} has {letter:?} at position {position}, which is no {alphabet} residue. Correct or remove it"
    )]
    BadLetter { name: String, letter: char, position: usize, alphabet: &'static str },
    #[error("a > has no name after it. Write one there, and the letters on the next line")]
    BareHeader,
    #[error("this is {0}, not sequences. Leave it out")]
    OtherContent(&'static str),
    #[error("a gap's cost may have at most two decimals, and {0} has more")]
    TooManyDecimals(f64),
    #[error(
        "the sequences differ in length or have no gaps, so this is not a reference alignment. Give aligned families"
    )]
    NotAReference,
    #[error("no pair's alignment has an inner gap, so there is nothing to score. Add more distant sequences")]
    NoGapsToScore,
}
