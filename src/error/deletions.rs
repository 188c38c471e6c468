//! What can be wrong with the Deletions tool's reference and reads.

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum DeletionsProblem {
    #[error("reading failed at {0}: {1}. Check whether the file was cut short or damaged")]
    Unreadable(String, String),
    #[error("its lines end with carriage returns alone. Save it with Unix or Windows line ends")]
    CarriageReturns,
    #[error("this is not a reference in FASTA, which starts with '>'. Give the reference first and then the reads")]
    NotAReferenceGenome,
    #[error("the contig that follows {0} has no name. Write one after its >")]
    UnnamedContig(String),
    #[error("contig {0} {1}. Correct the reference")]
    BadContig(String, String),
    #[error("SAM and VCF do not allow the contig name {0}. Rename it without quotes, commas or brackets")]
    BadContigName(String),
    #[error("SAM does not allow the sample name {0:?}. Use plain letters, digits and punctuation")]
    BadSampleName(String),
    #[error("this file has changed or moved on the disk since it was chosen. Choose it again")]
    Changed,
    #[error("this is {0}. Unpack it, and give the FASTA or FASTQ in it. That may be gzipped")]
    Packed(&'static str),
    #[error("{0} {1}")]
    BadRead(String, String),
    #[error("every read equals its mate, as if one file was given twice. Give the file of the other mates too")]
    SameMates,
}
