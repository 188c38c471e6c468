//! What a file's path says of it. Paths have `/` between their folders.

pub(super) const ALIGNMENT_ENDINGS: &[&str] = &[
    "fasta", "fa", "fas", "faa", "fna", "afa", "mfa", "fst", "fsa", "a2m", "ali", "aln", "msa", "pir", "phy", "phylip",
    "sto", "stk", "stock", "clustal",
];
pub(super) const TREE_ENDINGS: &[&str] =
    &["nwk", "newick", "tree", "tre", "treefile", "contree", "besttree", "fasttree", "nh", "ph", "dnd"];
/// Parts that programs add to the name of either.
const OTHER_ENDINGS: &[&str] = &["gz", "txt", "nex", "nexus", "raxml", "support", "con", "mafft", "aligned"];
const SUFFIXES: [&str; 6] = ["_phyml_tree", "_tree", "_alignment", "_aligned", "_aln", "_msa"];

pub(super) fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub(super) fn name_of(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

pub(super) fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

pub(super) fn has_ending(path: &str, endings: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, ending)| endings.iter().any(|known| known.eq_ignore_ascii_case(ending)))
}

/// The file's name without the endings and prefixes that only say what kind of file it is.
pub(super) fn stem(path: &str) -> &str {
    let name = name_of(path);
    let mut stem =
        ["RAxML_bestTree.", "RAxML_bipartitions."].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
    loop {
        let has_known_ending =
            [ALIGNMENT_ENDINGS, TREE_ENDINGS, OTHER_ENDINGS].iter().any(|endings| has_ending(stem, endings));
        let without_ending = stem.rsplit_once('.').filter(|_| has_known_ending).map(|(rest, _)| rest);
        match without_ending.or_else(|| SUFFIXES.iter().find_map(|suffix| stem.strip_suffix(suffix))) {
            Some(shorter) => stem = shorter,
            None => return stem,
        }
    }
}

/// The folder and the stem.
pub(super) fn stem_path(path: &str) -> String {
    join(folder_of(path), stem(path))
}

pub(crate) fn is_prose(path: &str) -> bool {
    let name = name_of(path).to_uppercase();
    name.starts_with("README") || name.starts_with("LICEN") || name.ends_with(".MD")
}

/// The stem, and each start of it that a separator and a letter follow, shortest first: `g1` of `g1.trimal` or `g1_nt`.
pub(super) fn starts(path: &str) -> impl Iterator<Item = &str> {
    let stem = stem(path);
    let cuts = stem.match_indices(['.', '_', '-']).map(|(at, _)| at);
    cuts.filter(|&at| at > 0 && stem[at + 1..].starts_with(char::is_alphabetic)).map(|at| &stem[..at]).chain([stem])
}

/// Consensus trees, copies with support values, and aligners' guide trees.
pub(super) fn is_by_product(path: &str) -> bool {
    has_ending(path, &["contree", "support", "dnd"])
        || path.ends_with(".con.tre")
        || name_of(path).starts_with("RAxML_bipartitions.")
}

/// As IQ-TREE and RAxML name theirs.
pub(super) fn is_best_tree(path: &str) -> bool {
    has_ending(path, &["treefile", "besttree"]) || name_of(path).starts_with("RAxML_bestTree.")
}

/// What IQ-TREE, RAxML and PRANK write beside their results, and which passes for an alignment or a tree.
pub(super) fn is_scratch(path: &str) -> bool {
    has_ending(path, &["bionj", "parstree", "ufboot", "boottrees", "starttree", "mltrees", "bootstraps", "reduced"])
        || [".uniqueseq.phy", ".reduced.phy", ".varsites.phy", ".anc.fas", ".anc.dnd"]
            .iter()
            .any(|end| path.ends_with(end))
}

/// The parts of the stem between its separators.
pub(super) fn words(path: &str) -> impl Iterator<Item = &str> {
    stem(path).split(['.', '_', '-']).filter(|word| !word.is_empty())
}
