//! Why an alignment and a tree that were both read cannot be analysed together.

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum DatasetProblem {
    #[error("fewer than 3 sequences are left without those that are mostly unknown residues: {0}. Add complete ones")]
    MostlyUnknown(String),
    #[error("the file holds no tree. Give a tree file too, or have one built (--build-tree)")]
    NoTree,
    #[error(
        "every tip's branch has length {0}, so the lengths are only placeholders. Estimate them from the alignment, with \
         IQ-TREE or RAxML for example"
    )]
    PlaceholderLengths(f64),
    #[error("there are only {0} sequences. At least 3 are needed")]
    TooFewSequences(usize),
    #[error(
        "the alignment has no gaps, so it says nothing about indels. If it was trimmed, use the untrimmed alignment"
    )]
    NoGaps,
    #[error("the sequences code for proteins that have no gaps. To count frameshifts as indels, give --genetic-code 0")]
    NoGapsInProtein,
    #[error(
        "the sequences have no gaps and differ only at their ends, so they say nothing about indels. If this was an \
         alignment, it is broken: check whether these were cut short: {0}"
    )]
    OnlyEndsDiffer(String),
    #[error("every branch length is zero. Use a tree with lengths in substitutions per site")]
    ZeroTree,
    /// `are_few` is whether a run may go on without those rows.
    #[error("the tree has no tip for {described}. Make the names agree, or {}", without(rows, *are_few))]
    NotInTree { described: String, rows: Vec<String>, spare_tips: Vec<String>, are_few: bool },
    #[error("no sequence is called {0}, so it cannot be left out. Check the name")]
    NoSuchTaxon(String),
    #[error("no sequence that is analysed is called {0}, so it cannot be the outgroup. Check the name")]
    NoOutgroup(String),
    #[error(
        "no sequence that is analysed is called {0}, so it cannot be the reference. Check the name, and that it was not left out"
    )]
    NoReference(String),
    #[error("no branch of the tree parts the outgroup ({0}) from the other tips. Name one tip, or all tips of a clade")]
    OutgroupIsNoClade(String),
    #[error(
        "the tree is too short to have made the alignment's {0} indels, since the sequences differ in little but their \
         gaps. Rates are measured against substitutions, so add more distant sequences"
    )]
    OnlyGapsDiffer(usize),
}

fn without(rows: &[String], are_few: bool) -> String {
    let options = || crate::wording::shell_words(rows.iter().flat_map(|name| ["--exclude", name]));
    if are_few { format!("go on without them ({})", options()) } else { "remove those sequences".into() }
}
