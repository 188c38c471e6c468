//! Sorts a heap of files into data sets.

use super::{Entry, Outcome};
use crate::error::{AlignmentProblem, Problem};
use crate::formats::archive::is_clutter;
use crate::formats::{self, Content, File};
use crate::report::Report;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt;

const ALIGNMENT_ENDINGS: &[&str] = &[
    "fasta", "fa", "fas", "faa", "fna", "afa", "mfa", "fst", "fsa", "a2m", "ali", "aln", "msa", "pir", "phy", "phylip",
    "sto", "stk", "stock", "clustal",
];
const TREE_ENDINGS: &[&str] =
    &["nwk", "newick", "tree", "tre", "treefile", "contree", "besttree", "fasttree", "nh", "ph", "dnd"];
/// Parts that programs add to the name of either.
const OTHER_ENDINGS: &[&str] = &["gz", "txt", "nex", "nexus", "raxml", "support", "con", "mafft", "aligned"];
const SUFFIXES: [&str; 6] = ["_phyml_tree", "_tree", "_alignment", "_aligned", "_aln", "_msa"];

#[derive(Clone, Debug, PartialEq)]
pub struct Pair {
    pub name: String,
    pub alignment: File,
    pub tree: File,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unpaired {
    pub file: String,
    pub reason: String,
}

impl fmt::Display for Unpaired {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Not used: {}: {}.", self.file, self.reason)
    }
}

/// Each list is in order of name, and no two data sets share one.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Collection {
    pub pairs: Vec<Pair>,
    /// Reports made elsewhere, and the errors of data sets that failed there.
    pub finished: Vec<Entry>,
    pub unpaired: Vec<Unpaired>,
    /// The folders that were dropped from the start of every path.
    pub root: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Alignment,
    Tree,
}

/// The files that are not yet paired.
#[derive(Default)]
struct Sides {
    alignments: Vec<File>,
    trees: Vec<File>,
}

impl Sides {
    fn add(&mut self, side: Side, file: File) {
        match side {
            Side::Alignment => self.alignments.push(file),
            Side::Tree => self.trees.push(file),
        }
    }

    fn into_files(self) -> impl Iterator<Item = (Side, File)> {
        let alignments = self.alignments.into_iter().map(|file| (Side::Alignment, file));
        alignments.chain(self.trees.into_iter().map(|file| (Side::Tree, file)))
    }
}

/// What a run analysed. The same files with other rows left out are other data.
#[derive(PartialEq, Eq, Hash)]
struct Data {
    checksum: String,
    excluded: BTreeSet<String>,
}

fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn name_of(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

fn has_ending(path: &str, endings: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, ending)| endings.iter().any(|known| known.eq_ignore_ascii_case(ending)))
}

/// The file's name without the endings and prefixes that only say what kind of file it is.
fn stem(path: &str) -> &str {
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
fn stem_path(path: &str) -> String {
    join(folder_of(path), stem(path))
}

pub(crate) fn is_prose(path: &str) -> bool {
    let name = name_of(path).to_uppercase();
    name.starts_with("README") || name.starts_with("LICEN") || name.ends_with(".MD")
}

fn is_unaligned(file: &File) -> bool {
    file.read(formats::read_alignment)
        .is_err_and(|error| *error.fault.problem == Problem::Alignment(AlignmentProblem::NotAligned))
}

/// Consensus trees, copies with support values, and aligners' guide trees.
fn is_by_product(tree: &File) -> bool {
    has_ending(&tree.name, &["contree", "support", "dnd"])
        || tree.name.ends_with(".con.tre")
        || name_of(&tree.name).starts_with("RAxML_bipartitions.")
}

/// As IQ-TREE and RAxML name theirs.
fn is_best_tree(tree: &File) -> bool {
    has_ending(&tree.name, &["treefile", "besttree"]) || name_of(&tree.name).starts_with("RAxML_bestTree.")
}

/// The number of bytes of leading folders that all the paths share.
fn shared_folders(files: &[File]) -> usize {
    let Some(first) = files.first() else { return 0 };
    let ends = first.name.match_indices('/').map(|(slash, _)| slash + 1);
    ends.take_while(|&end| files.iter().all(|file| file.name.starts_with(&first.name[..end]))).last().unwrap_or(0)
}

impl Collection {
    /// Files are named by their paths, with `/` between folders. Folders that hold all of them are dropped from the
    /// names, so that a folder and its zip give the same study.
    pub fn new(mut files: Vec<File>) -> Self {
        files.retain(|file| !is_clutter(&file.name));
        files.sort_by(|a, b| a.name.cmp(&b.name));
        // An archive may lie beside what was unpacked from it.
        files.dedup();
        let shared = shared_folders(&files);
        let mut collection =
            Self { root: files.first().map_or("", |file| &file.name[..shared]).to_owned(), ..Self::default() };
        let mut sides = Sides::default();
        let mut results = Vec::new();
        for mut file in files {
            file.name.drain(..shared);
            // A damaged file is still paired by its ending, so that its data set gets a proper error.
            match if is_prose(&file.name) { Content::Other } else { file.content() } {
                Content::Alignment | Content::AlignmentAndTree => sides.alignments.push(file),
                Content::Tree => sides.trees.push(file),
                Content::Report => results.push(file),
                Content::Other if name_of(&file.name) == "error.txt" => results.push(file),
                Content::Other if has_ending(&file.name, ALIGNMENT_ENDINGS) => sides.alignments.push(file),
                Content::Other if has_ending(&file.name, TREE_ENDINGS) => sides.trees.push(file),
                Content::Other
                    if has_ending(file.name.trim_end_matches(".gz"), &["zip", "tar", "tgz", "7z", "rar"]) =>
                {
                    collection.leave(file, "this archive could not be opened. Unpack it first")
                }
                Content::Other => collection.leave(file, "it is neither an alignment, a tree nor a report"),
            }
        }
        collection.prefer(&mut sides.alignments, is_unaligned, "it is not aligned, and an alignment has the same name");
        for is_lesser in [is_by_product, |file: &File| !is_best_tree(file)] {
            collection.prefer(&mut sides.trees, is_lesser, "a better tree has the same name");
        }
        // IQ-TREE adds its ending to the whole name of the alignment that it read.
        let sources: HashSet<String> =
            sides.trees.iter().filter_map(|tree| Some(tree.name.rsplit_once('.')?.0.into())).collect();
        collection.prefer(
            &mut sides.alignments,
            |file| !sources.contains(&file.name),
            "the tree is named after another alignment",
        );
        collection.pair_up(sides);
        collection.add_results(results);
        collection.order();
        collection
    }

    /// Sets aside the lesser files that have a better one of their stem in their folder.
    fn prefer(&mut self, files: &mut Vec<File>, is_lesser: impl Fn(&File) -> bool, reason: &str) {
        let mut groups: BTreeMap<String, Vec<File>> = BTreeMap::new();
        files.drain(..).for_each(|file| groups.entry(stem_path(&file.name)).or_default().push(file));
        for mut group in groups.into_values() {
            if group.len() > 1 && !group.iter().all(&is_lesser) {
                group.extract_if(.., |file| is_lesser(file)).for_each(|file| self.leave(file, reason));
            }
            files.extend(group);
        }
    }

    fn pair_up(&mut self, mut sides: Sides) {
        // Counted first, because two files that are merely left over in a folder are no pair.
        let alignments = count_by_folder(&sides.alignments);
        let trees = count_by_folder(&sides.trees);
        let is_lone = |path: &str| [&alignments, &trees].iter().all(|counts| counts.get(folder_of(path)) == Some(&1));
        // A tree that has alignments beside it belongs to no other folder's.
        let may_cross = |path: &str, side| side == Side::Alignment || !alignments.contains_key(folder_of(path));
        self.pair_by(&mut sides, |path, _| Some(stem_path(path)));
        self.pair_by(&mut sides, |path, side| {
            may_cross(path, side).then(|| join(folder_of(folder_of(path)), stem(path)))
        });
        self.pair_by(&mut sides, |path, side| may_cross(path, side).then(|| stem(path).to_owned()));
        self.pair_by(&mut sides, |path, _| is_lone(path).then(|| folder_of(path).to_owned()));
        for file in sides.alignments.extract_if(.., |file| file.content() == Content::AlignmentAndTree) {
            self.pairs.push(Pair { name: stem_path(&file.name), alignment: file.clone(), tree: file });
        }
        for (side, file) in sides.into_files() {
            let other = match side {
                Side::Alignment => "tree",
                Side::Tree => "alignment",
            };
            let reason =
                format!("no {other}, or more than one, goes with it. Give each pair a name or a folder of its own");
            self.leave(file, &reason);
        }
    }

    /// The same data count once, however many reports of them there are.
    fn add_results(&mut self, results: Vec<File>) {
        if results.is_empty() {
            return;
        }
        let mut sources: HashMap<Data, String> = HashMap::new();
        for pair in &self.pairs {
            sources.insert(Data { checksum: pair.checksum(), excluded: BTreeSet::new() }, pair.alignment.name.clone());
        }
        for file in results {
            let entry = finished(&file, &self.root);
            if let Some(report) = entry.report() {
                let excluded = report.settings.exclude.iter().cloned().collect();
                let data = Data { checksum: report.input.checksum.clone(), excluded };
                if let Some(source) = sources.get(&data) {
                    let reason = format!(
                        "the data that it reports on are in the study already, from {source}. Remove that to use this"
                    );
                    self.leave(file, &reason);
                    continue;
                }
                sources.insert(data, file.name);
            }
            self.finished.push(entry);
        }
    }

    fn leave(&mut self, file: File, reason: &str) {
        self.unpaired.push(Unpaired { file: file.name, reason: reason.to_owned() });
    }

    /// Pairs the files that are the only alignment and the only tree with their key, which becomes the name.
    fn pair_by(&mut self, sides: &mut Sides, key: impl Fn(&str, Side) -> Option<String>) {
        let mut groups: BTreeMap<String, Sides> = BTreeMap::new();
        for (side, file) in std::mem::take(sides).into_files() {
            match key(&file.name, side) {
                Some(key) => groups.entry(key).or_default().add(side, file),
                None => sides.add(side, file),
            }
        }
        for (name, Sides { mut alignments, mut trees }) in groups {
            if alignments.len() == 1 && trees.len() == 1 {
                let alignment = alignments.remove(0);
                let tree = trees.remove(0);
                let name = if name.is_empty() { stem(&alignment.name).to_owned() } else { name };
                self.pairs.push(Pair { name, alignment, tree });
            }
            sides.alignments.extend(alignments);
            sides.trees.extend(trees);
        }
    }

    fn order(&mut self) {
        // Names become file names, and some file systems ignore case.
        let mut taken = HashSet::new();
        let names = self
            .pairs
            .iter_mut()
            .map(|pair| &mut pair.name)
            .chain(self.finished.iter_mut().map(|entry| &mut entry.name));
        for name in names {
            let plain = name.clone();
            for copy in 2.. {
                if taken.insert(name.to_lowercase()) {
                    break;
                }
                *name = format!("{plain} ({copy})");
            }
        }
        self.pairs.sort_by(|a, b| a.name.cmp(&b.name));
        self.finished.sort_by(|a, b| a.name.cmp(&b.name));
        self.unpaired.sort_by(|a, b| a.file.cmp(&b.file));
    }
}

fn count_by_folder(files: &[File]) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    for file in files {
        *counts.entry(folder_of(&file.name).to_owned()).or_default() += 1;
    }
    counts
}

/// `report.json` and `error.txt` take their folder's name, and other reports their own.
fn finished(file: &File, root: &str) -> Entry {
    let folder = folder_of(&file.name);
    let own = name_of(&file.name);
    let folder = if folder.is_empty() { name_of(root.trim_end_matches('/')) } else { folder };
    let named_by_folder = ["report.json", "error.txt"].contains(&own) && !folder.is_empty();
    let name = if named_by_folder { folder } else { file.name.trim_end_matches(".json") };
    let outcome = if own == "error.txt" {
        Outcome::Error(String::from_utf8_lossy(&file.bytes).trim().trim_start_matches("error: ").to_owned())
    } else {
        file.read(Report::from_json).into()
    };
    Entry {
        name: percent_encoding::percent_decode_str(name).decode_utf8_lossy().into_owned(),
        pair: None,
        outcome: Some(outcome),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The pairs as "name: alignment + tree", then the unpaired files.
    fn sorted(paths: &str) -> Vec<String> {
        let file = |path: &str| {
            File::new(path, if path.contains("tre") || path.contains("nwk") { "(a,b);" } else { ">a\nAC" })
        };
        let collection = Collection::new(paths.split(' ').map(file).collect());
        let pairs =
            collection.pairs.iter().map(|pair| format!("{}: {} + {}", pair.name, pair.alignment.name, pair.tree.name));
        pairs.chain(collection.unpaired.into_iter().map(|unpaired| unpaired.file)).collect()
    }

    #[test]
    fn files_pair_by_folder() {
        let paths = "top/x/msa.fasta top/x/best.tree top/y/msa.fasta top/y/best.tree __MACOSX/top/x/._msa.fasta";
        assert_eq!(sorted(paths), ["x: x/msa.fasta + x/best.tree", "y: y/msa.fasta + y/best.tree"]);
    }

    #[test]
    fn files_pair_by_stem_within_and_across_folders() {
        let paths = "g.1.fa g.1.fa.treefile g.2.aln.fa.gz g.2.nwk a/h.fasta b/h.nwk";
        assert_eq!(
            sorted(paths),
            ["g.1: g.1.fa + g.1.fa.treefile", "g.2: g.2.aln.fa.gz + g.2.nwk", "h: a/h.fasta + b/h.nwk"]
        );
    }

    #[test]
    fn what_tree_programs_leave_is_understood() {
        let paths = "g.fa g.fa.contree g.fa.treefile OG1.fa OG1_tree.txt README.md";
        assert_eq!(
            sorted(paths),
            ["OG1: OG1.fa + OG1_tree.txt", "g: g.fa + g.fa.treefile", "README.md", "g.fa.contree"]
        );
    }

    #[test]
    fn the_best_tree_and_the_alignment_that_it_names_are_taken() {
        let paths = "g.fa g.phy g.fa.tree g.nex.con.tre g.phy.treefile";
        assert_eq!(sorted(paths), ["g: g.phy + g.phy.treefile", "g.fa", "g.fa.tree", "g.nex.con.tre"]);
    }

    #[test]
    fn a_tree_of_the_same_stem_beats_one_that_only_shares_the_folder() {
        let paths = "x/aln/g.fa x/aln/species.nwk x/t/g.nwk y/aln/g.fa y/t/g.nwk";
        assert_eq!(sorted(paths), ["x/g: x/aln/g.fa + x/t/g.nwk", "y/g: y/aln/g.fa + y/t/g.nwk", "x/aln/species.nwk"]);
    }

    #[test]
    fn leftovers_are_listed_and_never_paired_by_elimination() {
        assert_eq!(sorted("a.fa a.nwk b.fa c.nwk"), ["a: a.fa + a.nwk", "b.fa", "c.nwk"]);
        assert_eq!(sorted("x/a.fa x/1.nwk x/2.nwk y/b.fa"), ["x/1.nwk", "x/2.nwk", "x/a.fa", "y/b.fa"]);
    }

    #[test]
    fn a_shared_stem_does_not_pair_files_of_different_data_sets() {
        assert_eq!(
            sorted("x/data.fa x/best.nwk y/genes.fa y/data.nwk"),
            ["x: x/data.fa + x/best.nwk", "y: y/genes.fa + y/data.nwk"]
        );
    }
}
