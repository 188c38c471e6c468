//! What can be wrong with the text of an alignment or of sequences.

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum AlignmentProblem {
    #[error("this file holds a tree, where an alignment was expected. Give the alignment first and the tree second")]
    TreeForAlignment,
    #[error(
        "this is not the start of a FASTA, PHYLIP, Clustal, NEXUS, Stockholm or MEGA alignment. Save it as one of these"
    )]
    NotAnAlignment,
    #[error(
        "the header gives {declared} sequences, but {found} were read. Correct the header, or check whether the file was cut short"
    )]
    WrongCount { found: usize, declared: usize },
    #[error("the data go on after the {0} sequences that the header gives. Correct the header")]
    MoreThanDeclared(usize),
    #[error("the file holds several alignments. Save each in a file of its own")]
    SeveralAlignments,
    #[error("this is Mauve's XMFA, which holds several blocks. Save each as a FASTA file, and run them as a study")]
    Xmfa,
    #[error("the file reads both as sequential and as interleaved PHYLIP. Add S or I to its first line")]
    AmbiguousPhylip,
    #[error("the dots in taxon {0} could be gaps or repeats of the first row. Write gaps as - and residues in full")]
    AmbiguousDots(String),
    #[error(
        "the lower-case insertions are not aligned, as in A2M or A3M. Save the alignment as aligned FASTA or Stockholm"
    )]
    UnalignedInserts,
    #[error(
        "taxon {0} does not have the {1} columns that NCHAR gives. Correct its row or NCHAR, or add INTERLEAVE to FORMAT"
    )]
    RowRunsOn(String, usize),
    #[error("{0} cannot be read. Export DNA, RNA or protein with one row for each taxon")]
    Unsupported(String),
    #[error(
        "the FORMAT command makes - the MISSING symbol, so the matrix has no gaps. If they are gaps, write GAP=- MISSING=?"
    )]
    GapsAsMissing,
    #[error("a sequence has no name. Give it the name that it has in the tree")]
    UnnamedSequence,
    #[error("taxon {0} appears twice. Rename or remove one of the two")]
    DuplicateTaxon(String),
    #[error("taxon {0} has no residues. Remove it from the alignment")]
    NoResidues(String),
    #[error(
        "taxon {taxon} has {letter:?} in column {column}, which is no {alphabet} residue or gap. Correct or remove it"
    )]
    BadLetter { taxon: String, letter: char, column: usize, alphabet: &'static str },
    #[error(
        "taxon {taxon} has {found} columns, but {other} has {expected}. Rows of an alignment have one length: check \
         whether the file was cut short or edited"
    )]
    RaggedRows { taxon: String, found: usize, other: String, expected: usize },
    #[error(
        "the sequences are not aligned: they differ in length and have no gaps. Align them first, with MAFFT for example"
    )]
    NotAligned,
    #[error("this is neither FASTA, an alignment, nor the bare letters of a sequence. Save it as FASTA")]
    NotSequences,
    #[error("{0:?} looks like a word, not residues. Remove it, or put the sequence under a line that starts with >")]
    WordInSequence(String),
    #[error("sequence {0} has {1:?}, which is no residue or gap. Correct or remove it")]
    NotAResidue(String, char),
}
