//! Pipelines leave several copies of a gene: bare, aligned and trimmed. Only the best is a data set.

use super::paths::{folder_of, is_by_product, starts, stem, stem_path, words};
use crate::alignment::{Alignment, Rows, ungapped};
use crate::alphabet::Alphabet;
use crate::formats::{self, File};
use crate::input::{are_bare, names};
use memchr::memmem;
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// More files than this that share a word or a folder are different genes.
const MOST_COPIES: usize = 8;

pub(super) struct Lesser {
    /// It is followed by the better file's path.
    pub reason: &'static str,
    pub better: String,
}

struct Copy<'a> {
    path: &'a str,
    alphabet: Alphabet,
    names: Vec<String>,
    sequences: Rows,
    is_bare: bool,
    /// Whether a tree has its stem, and whether one is named after its whole name, as IQ-TREE's are.
    has_tree: bool,
    is_source: bool,
}

impl Copy<'_> {
    /// Each sequence beside the other's of its name, if the other has them all and few more.
    fn beside<'a>(&'a self, other: &'a Self) -> Option<Vec<(&'a [u8], &'a [u8])>> {
        let (paired, _) = names::pair(&self.names, &other.names.iter().map(String::as_str).collect::<Vec<_>>());
        let pairs = self.sequences.iter().zip(paired).map(|(own, row)| Some((&own[..], &other.sequences[row?][..])));
        pairs.collect::<Option<_>>().filter(|_| 3 * self.names.len() >= 2 * other.names.len())
    }

    /// How many of the other's residues this lacks, if it has no others. One domain or gene of it is no copy.
    fn lacks_of(&self, other: &Self) -> Option<usize> {
        let pairs = self.beside(other).filter(|_| self.alphabet == other.alphabet)?;
        let is_within = |(own, whole): &(&[u8], &[u8])| {
            let mut rest = whole.iter();
            own.iter().all(|residue| rest.any(|other| other == residue))
        };
        let is_a_part =
            |(own, whole): &(&[u8], &[u8])| 10 * own.len() < 8 * whole.len() && memmem::find(whole, own).is_some();
        let is_copy =
            pairs.iter().all(is_within) && 2 * pairs.iter().filter(|pair| is_a_part(pair)).count() <= pairs.len();
        is_copy.then(|| pairs.iter().map(|(own, whole)| whole.len() - own.len()).sum())
    }

    /// An aligner may drop a row's last stop or codon, which is no trimming.
    fn is_trimmed_from(&self, other: &Self) -> bool {
        self.lacks_of(other).is_some_and(|lacking| lacking > 3 * self.names.len() || (lacking > 0 && !other.is_bare))
    }

    fn is_translation_of(&self, other: &Self) -> bool {
        let is_a_third = |(protein, dna): &(&[u8], &[u8])| (3 * protein.len()).abs_diff(dna.len()) <= 6;
        (self.alphabet, other.alphabet) == (Alphabet::Protein, Alphabet::Dna)
            && self.beside(other).is_some_and(|pairs| pairs.iter().all(is_a_third))
    }

    fn reason_to_prefer(&self, other: &Self) -> Option<&'static str> {
        let has_one_stem = stem_path(self.path) == stem_path(other.path);
        let is_named_alike = || {
            starts(self.path).any(|start| start == stem(other.path))
                || starts(other.path).any(|start| start == stem(self.path))
        };
        let is_same = || is_named_alike() && self.names.len() == other.names.len() && self.lacks_of(other) == Some(0);
        let comes_later = (!self.is_source, self.path) > (!other.is_source, other.path);
        if self.is_trimmed_from(other) {
            Some("it is a trimmed copy, which lacks most insertions, of")
        } else if other.is_trimmed_from(self) {
            None
        } else if self.is_bare && !other.is_bare && (has_one_stem || (!self.has_tree && other.lacks_of(self).is_some()))
        {
            Some("it is not aligned, unlike")
        } else if self.is_bare != other.is_bare || (self.has_tree && other.has_tree && !has_one_stem) {
            // The same sequences with two trees of their own are two data sets.
            None
        } else if comes_later && is_same() {
            Some("it is a copy of")
        } else {
            (!self.has_tree && self.is_translation_of(other)).then_some("it is the translation of")
        }
    }
}

/// By path. Copies are sought among the few files that share a folder, or a word of their names. Two folders that each
/// have trees are different data sets.
pub(super) fn lesser_alignments(alignments: &[File], trees: &[File]) -> BTreeMap<String, Lesser> {
    let trees = || trees.iter().map(|tree| tree.name.as_str()).filter(|tree| !is_by_product(tree));
    let with_trees: HashSet<&str> = trees().map(folder_of).collect();
    let stems: HashSet<String> = trees().map(stem_path).collect();
    let sources: HashSet<&str> = trees().filter_map(|tree| Some(tree.rsplit_once('.')?.0)).collect();
    let read = |index: &usize| {
        let File { name: path, .. } = &alignments[*index];
        let Alignment { alphabet, names, rows, .. } = alignments[*index].read(formats::parse).ok()?.alignment;
        let (has_tree, is_source) = (stems.contains(&stem_path(path)), sources.contains(path.as_str()));
        Some(Copy { path, alphabet, names, sequences: ungapped(&rows), is_bare: are_bare(&rows), has_tree, is_source })
    };
    let may_be_copies = |a: &str, b: &str| {
        a != b && (folder_of(a) == folder_of(b) || ![a, b].iter().all(|path| with_trees.contains(folder_of(path))))
    };
    let mut lesser = BTreeMap::new();
    for group in groups(alignments) {
        let copies: Vec<Copy> = group.iter().filter_map(read).collect();
        for copy in &copies {
            let mut others =
                copies.iter().filter(|other| may_be_copies(copy.path, other.path) && !lesser.contains_key(other.path));
            let found = others
                .find_map(|other| Some(Lesser { reason: copy.reason_to_prefer(other)?, better: other.path.into() }));
            lesser.extend(found.map(|found| (copy.path.to_owned(), found)));
        }
    }
    lesser
}

/// The indices of alignments that may be copies of each other.
fn groups(alignments: &[File]) -> BTreeSet<Vec<usize>> {
    let mut alike = BTreeMap::<_, BTreeSet<usize>>::new();
    for (index, File { name, .. }) in alignments.iter().enumerate() {
        let folder = folder_of(name);
        let words = words(name).chain([stem(name)]).flat_map(|word| [(Some(word), None), (Some(word), Some(folder))]);
        words.chain([(None, Some(folder))]).for_each(|key| _ = alike.entry(key).or_default().insert(index));
    }
    alike.into_values().filter(|group| (2..=MOST_COPIES).contains(&group.len())).map(Vec::from_iter).collect()
}

/// OrthoFinder's rearranged trees, where it has also left them as they were estimated.
pub(super) fn resolved_twins(trees: &[File]) -> HashSet<String> {
    let within =
        |folder: &'static str| trees.iter().filter(move |tree| tree.name.split('/').any(|part| part == folder));
    let estimated: HashSet<&str> = within("Gene_Trees").map(|tree| stem(&tree.name)).collect();
    within("Resolved_Gene_Trees")
        .filter(|tree| estimated.contains(stem(&tree.name)))
        .map(|tree| tree.name.clone())
        .collect()
}
