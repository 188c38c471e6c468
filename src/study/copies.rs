//! Pipelines leave several copies of a gene: bare, aligned and trimmed. Only the best is a data set.

use super::paths::{folder_of, starts, stem, stem_path};
use crate::alignment::{Rows, ungapped};
use crate::alphabet::Alphabet;
use crate::formats::{self, File};
use crate::input::{are_bare, names};
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// More files than this that start alike are different genes.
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
}

impl<'a> Copy<'a> {
    fn read(file: &'a File) -> Option<Self> {
        let alignment = file.read(formats::parse).ok()?.alignment;
        let (sequences, is_bare) = (ungapped(&alignment.rows), are_bare(&alignment.rows));
        Some(Self { path: &file.name, alphabet: alignment.alphabet, names: alignment.names, sequences, is_bare })
    }

    /// How many of the other's residues this lacks, if it has the same rows and nothing else.
    fn lacks_of(&self, other: &Self) -> Option<usize> {
        if self.alphabet != other.alphabet || self.names.len() != other.names.len() {
            return None;
        }
        let (paired, _) = names::pair(&self.names, &other.names.iter().map(String::as_str).collect::<Vec<_>>());
        let lacks = |(own, row): (&Vec<u8>, Option<usize>)| {
            let whole = &other.sequences[row?];
            let mut rest = whole.iter();
            own.iter().all(|residue| rest.any(|other| other == residue)).then(|| whole.len() - own.len())
        };
        self.sequences.iter().zip(paired).map(lacks).sum()
    }

    /// An aligner may drop a row's last stop or codon, which is no trimming.
    fn is_trimmed_from(&self, other: &Self) -> bool {
        self.lacks_of(other).is_some_and(|lacking| lacking > 3 * self.names.len() || (lacking > 0 && !other.is_bare))
    }

    fn reason_to_prefer(&self, other: &Self) -> Option<&'static str> {
        if self.is_trimmed_from(other) {
            Some("it is a trimmed copy, which lacks most insertions, of")
        } else if !self.is_bare || other.is_trimmed_from(self) {
            None
        } else if !other.is_bare && (other.lacks_of(self).is_some() || stem_path(self.path) == stem_path(other.path)) {
            Some("it is not aligned, unlike")
        } else {
            (other.is_bare && other.path < self.path && self.lacks_of(other) == Some(0)).then_some("it is a copy of")
        }
    }
}

/// By path. Copies have names that start alike, and lie in one folder or in neighbouring ones. Two folders that each
/// have trees are different data sets.
pub(super) fn lesser_alignments(alignments: &[File], trees: &[File]) -> BTreeMap<String, Lesser> {
    let with_trees: HashSet<&str> = trees.iter().map(|tree| folder_of(&tree.name)).collect();
    let mut alike = BTreeMap::<_, Vec<usize>>::new();
    for (index, file) in alignments.iter().enumerate() {
        let folder = folder_of(&file.name);
        let places = [(folder, true), (folder_of(folder), false)];
        starts(&file.name)
            .for_each(|start| places.iter().for_each(|&place| alike.entry((place, start)).or_default().push(index)));
    }
    let may_be_copies = |a: &str, b: &str| {
        a != b && (folder_of(a) == folder_of(b) || ![a, b].iter().all(|path| with_trees.contains(folder_of(path))))
    };
    let groups: BTreeSet<Vec<usize>> =
        alike.into_values().filter(|group| (2..=MOST_COPIES).contains(&group.len())).collect();
    let mut lesser = BTreeMap::new();
    for group in groups {
        let copies: Vec<Copy> = group.iter().filter_map(|&index| Copy::read(&alignments[index])).collect();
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
