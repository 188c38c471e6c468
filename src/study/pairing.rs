//! Sorts a heap of files into data sets.

use super::copies;
use super::paths::{ALIGNMENT_ENDINGS, TREE_ENDINGS, folder_of, has_ending, is_best_tree, is_by_product, is_prose};
use super::paths::{is_scratch, join, name_of, starts, stem, stem_path, words};
use super::{Entry, MANIFEST, Manifest, Outcome, groups, tree_files};
use crate::formats::archive::is_clutter;
use crate::formats::{Content, File};
use crate::report::Report;
use crate::run::{FILE_NAME, Saved};
use crate::wording::counted;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub struct Pair {
    pub name: String,
    pub alignment: File,
    /// Without one, it is built.
    pub tree: Option<File>,
    /// Whether the tree serves many genes, and is to be scaled for this one.
    pub has_species_tree: bool,
    /// Those that it has beyond the trimmed copy which the tree was made from. They are left out.
    pub tipless_rows: Vec<String>,
}

impl Pair {
    fn new(name: String, alignment: File, tree: Option<File>) -> Self {
        Self { name, alignment, tree, has_species_tree: false, tipless_rows: Vec::new() }
    }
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
    /// Alignments that are listed as unpaired, and could be run on built trees.
    pub treeless: Vec<Pair>,
    /// What was assumed in pairing them.
    pub notes: Vec<String>,
    /// Reports made elsewhere, and the errors of data sets that failed there.
    pub finished: Vec<Entry>,
    pub unpaired: Vec<Unpaired>,
    /// The folders that were dropped from the start of every path.
    pub root: String,
    pub table_of_groups: Option<File>,
    /// Where the files are a study's own output.
    pub manifest: Option<Manifest>,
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

/// The leading folders that all the paths share.
fn shared_folders<'a>(paths: &[&'a str]) -> &'a str {
    let Some(first) = paths.first() else { return "" };
    let starts = first.match_indices('/').map(|(slash, _)| &first[..=slash]);
    starts.take_while(|start| paths.iter().all(|path| path.starts_with(start))).last().unwrap_or("")
}

impl Collection {
    /// Files are named by their paths, with `/` between folders. Folders that hold all of them are dropped from the
    /// names, so that a folder and its zip give the same study. `results` are reports that were read already.
    pub fn new(mut files: Vec<File>, mut results: Vec<(String, Outcome)>) -> Self {
        files.retain(|file| !is_clutter(&file.name));
        files.sort_by(|a, b| a.name.cmp(&b.name));
        // An archive may lie beside what was unpacked from it.
        files.dedup();
        let paths = files.iter().map(|file| file.name.as_str()).chain(results.iter().map(|result| result.0.as_str()));
        let mut collection = Self { root: shared_folders(&paths.collect::<Vec<_>>()).to_owned(), ..Self::default() };
        let shared = collection.root.len();
        results.iter_mut().for_each(|(path, _)| *path = path.split_off(shared));
        files.iter_mut().for_each(|file| file.name = file.name.split_off(shared));
        match files.iter().find(|file| file.name == MANIFEST).map(Manifest::read) {
            Some(Ok(manifest)) => {
                files.retain(|file| !Manifest::is_output(&file.name));
                collection.manifest = Some(manifest);
            }
            Some(Err(error)) => collection.notes.push(error.to_string()),
            None => {}
        }
        let mut sides = Sides::default();
        for file in files {
            if groups::is_named_as_table(&file.name) && collection.table_of_groups.is_none() {
                collection.table_of_groups = Some(file);
                continue;
            }
            // A damaged file is still paired by its ending, so that its data set gets a proper error.
            match if is_prose(&file.name) { Content::Other } else { file.content() } {
                Content::Alignment | Content::AlignmentAndTree => sides.alignments.push(file),
                Content::Tree => sides.trees.push(file),
                Content::Report => results.push((file.name.clone(), file.read(Report::from_json).into())),
                Content::Other if has_ending(&file.name, &["indelscope"]) => {
                    results.push((file.name.clone(), Saved::open(file).into()));
                }
                Content::Other if name_of(&file.name) == "error.txt" => {
                    let error = String::from_utf8_lossy(&file.bytes).trim().trim_start_matches("error: ").to_owned();
                    results.push((file.name, Outcome::Error(error)));
                }
                Content::Other if let Some(trees) = tree_files::named(&file) => sides.trees.extend(trees),
                Content::Other if has_ending(&file.name, ALIGNMENT_ENDINGS) => sides.alignments.push(file),
                Content::Other if has_ending(&file.name, TREE_ENDINGS) => sides.trees.push(file),
                Content::Other
                    if has_ending(
                        file.name.trim_end_matches(".gz"),
                        &["zip", "tar", "tgz", "7z", "rar", "bz2", "xz", "zst"],
                    ) =>
                {
                    collection.leave(file, "this archive could not be opened. Unpack it first")
                }
                Content::Other => collection.leave(file, "it is neither an alignment, a tree nor a report"),
            }
        }
        for files in [&mut sides.alignments, &mut sides.trees] {
            let with_results: HashSet<String> =
                files.iter().filter(|file| !is_scratch(&file.name)).map(|file| folder_of(&file.name).into()).collect();
            for file in
                files.extract_if(.., |file| is_scratch(&file.name) && with_results.contains(folder_of(&file.name)))
            {
                collection.leave(file, "it is a by-product of an aligner or a tree program");
            }
        }
        let lesser = copies::lesser_alignments(&sides.alignments, &sides.trees);
        for file in sides.alignments.extract_if(.., |file| lesser.contains_key(&file.name)) {
            let copies::Lesser { reason, better } = &lesser[&file.name];
            collection.leave(file, &format!("{reason} {better}"));
        }
        let twins = copies::resolved_twins(&sides.trees);
        for file in sides.trees.extract_if(.., |file| twins.contains(&file.name)) {
            collection.leave(file, "Gene_Trees has this tree as it was estimated");
        }
        let is_of_lesser =
            |file: &File| file.name.rsplit_once('.').is_some_and(|(source, _)| lesser.contains_key(source));
        for is_lesser in [
            &(|file: &File| is_by_product(&file.name)) as &dyn Fn(&File) -> bool,
            &|file| !is_best_tree(&file.name),
            &is_of_lesser,
        ] {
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
        let replaced: HashMap<&str, &str> = lesser.iter().map(|(name, lesser)| (&*lesser.better, &**name)).collect();
        collection.pair_by_name(&mut sides, &replaced);
        collection.share_trees(&mut sides);
        collection.leave_unpaired(sides);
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

    /// `replaced` gives the lesser copy that an alignment stands in for, whose tree it may take.
    fn pair_by_name(&mut self, sides: &mut Sides, replaced: &HashMap<&str, &str>) {
        // Counted first, because two files that are merely left over in a folder are no pair.
        let alignments = count_by_folder(&sides.alignments);
        let trees = count_by_folder(&sides.trees);
        let is_lone = |path: &str| [&alignments, &trees].iter().all(|counts| counts.get(folder_of(path)) == Some(&1));
        // A tree that has alignments beside it belongs to no other folder's.
        let may_cross = |path: &str, side| side == Side::Alignment || !alignments.contains_key(folder_of(path));
        for names in [&HashMap::new(), replaced] {
            let as_named = |path: &str| names.get(path).map_or(path, |other| other).to_owned();
            self.pair_by(sides, |path, _| Some(stem_path(&as_named(path))));
            self.pair_by(sides, |path, side| {
                may_cross(path, side).then(|| join(folder_of(folder_of(path)), stem(&as_named(path))))
            });
            self.pair_by(sides, |path, side| may_cross(path, side).then(|| stem(&as_named(path)).to_owned()));
        }
        self.pair_by(sides, |path, _| is_lone(path).then(|| folder_of(path).to_owned()));
        // A suffix may have been added to one of the two names.
        let stems: HashSet<String> =
            sides.alignments.iter().chain(&sides.trees).map(|file| stem(&file.name).into()).collect();
        let start = |path: &str| starts(path).find(|start| stems.contains(*start)).unwrap_or_default().to_owned();
        self.pair_by(sides, |path, _| Some(join(folder_of(path), &start(path))));
        self.pair_by(sides, |path, side| may_cross(path, side).then(|| start(path)));
        // Words that all alignments have, or all trees, say nothing of the gene: aln_g1 goes with g1_ml.
        let common = [&sides.alignments, &sides.trees].map(|files| common_words(files));
        self.pair_by(sides, |path, side| {
            let own: Vec<&str> = words(path).filter(|word| !common[side as usize].contains(*word)).collect();
            (!own.is_empty()).then(|| own.join("_"))
        });
        // A trimmer may have dropped rows, which a tree made from its copy then lacks.
        for pair in self.pairs.iter_mut().filter(|pair| replaced.contains_key(&*pair.alignment.name)) {
            pair.tipless_rows =
                pair.tree.as_ref().map(|tree| tree_files::few_tipless_rows(&pair.alignment, tree)).unwrap_or_default();
        }
        for file in sides.alignments.extract_if(.., |file| file.content() == Content::AlignmentAndTree) {
            self.pairs.push(Pair::new(stem_path(&file.name), file.clone(), Some(file)));
        }
    }

    /// One file of trees may serve all the alignments that are left.
    fn share_trees(&mut self, sides: &mut Sides) {
        let ([file], [_, _, ..]) = (&sides.trees[..], &sides.alignments[..]) else { return };
        let source = file.name.clone();
        let name = |alignment: &File| stem_path(&alignment.name);
        let before = self.pairs.len();
        match tree_files::of_loci(file, &sides.alignments) {
            Some(Ok(trees)) => {
                let pairs = sides.alignments.drain(..).zip(trees);
                self.pairs.extend(pairs.map(|(alignment, tree)| Pair::new(name(&alignment), alignment, Some(tree))));
                self.notes.push(format!(
                    "The trees in {source} were given to the alignments in the order of their names, as IQ-TREE's -S \
                     writes them."
                ));
            }
            Some(Err(reason)) => return self.leave(sides.trees.remove(0), &reason),
            // Beside genes that have their own trees, one that is left over is more likely a lost gene's.
            None if before > 0 && !source.to_lowercase().contains("species") => {}
            None => {
                let has_tips = tree_files::has_tips_for(file);
                for alignment in sides.alignments.extract_if(.., |alignment| has_tips(alignment)) {
                    self.pairs.push(Pair {
                        has_species_tree: true,
                        ..Pair::new(name(&alignment), alignment, Some(file.clone()))
                    });
                }
                self.notes.extend((self.pairs.len() > before).then(|| {
                    format!(
                        "{source} was taken for the species tree of {}. It is pruned and scaled for each. Where a gene's \
                         own history differs, one indel counts as several.",
                        counted(self.pairs.len() - before, "alignment")
                    )
                }));
            }
        }
        if self.pairs.len() > before {
            sides.trees.clear();
        }
    }

    fn leave_unpaired(&mut self, sides: Sides) {
        const REMEDY: &str = "or more than one, goes with it. Give each pair a name or a folder of its own";
        for file in sides.trees {
            self.leave(file, &format!("no alignment, {REMEDY}"));
        }
        for file in sides.alignments {
            self.treeless.push(Pair::new(stem_path(&file.name), file.clone(), None));
            self.leave(file, &format!("no tree, {REMEDY}, or have trees built (--build-tree)"));
        }
    }

    /// The same data count once, however many reports of them there are.
    fn add_results(&mut self, mut results: Vec<(String, Outcome)>) {
        if let Some(manifest) = self.manifest.as_ref().filter(|_| self.pairs.is_empty()) {
            self.finished = manifest.entries(&mut results);
            self.unpaired.extend_from_slice(&manifest.unpaired);
            self.notes.extend_from_slice(&manifest.notes);
        }
        if results.is_empty() {
            return;
        }
        let mut sources: HashMap<Data, String> = HashMap::new();
        for pair in &self.pairs {
            sources.insert(Data { checksum: pair.checksum(), excluded: BTreeSet::new() }, pair.alignment.name.clone());
        }
        results.sort_by(|a, b| a.0.cmp(&b.0));
        for (path, outcome) in results {
            let entry = Entry { name: name_of_result(&path, &self.root), pair: None, outcome: Some(outcome) };
            if let Some(report) = entry.digest() {
                let excluded = report.settings.exclude.iter().cloned().collect();
                let data = Data { checksum: report.input.checksum.clone(), excluded };
                if let Some(source) = sources.get(&data) {
                    let reason = format!(
                        "the data that it reports on are in the study already, from {source}. Remove that to use this"
                    );
                    self.unpaired.push(Unpaired { file: path, reason });
                    continue;
                }
                sources.insert(data, path);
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
                // A name that came from a replaced copy would mislead.
                let is_own = name.is_empty() || !alignment.name.contains(name_of(&name));
                let name = if is_own { stem_path(&alignment.name) } else { name };
                self.pairs.push(Pair::new(name, alignment, Some(tree)));
            }
            sides.alignments.extend(alignments);
            sides.trees.extend(trees);
        }
    }

    fn order(&mut self) {
        let mut taken = BTreeSet::new();
        let names = self
            .pairs
            .iter_mut()
            .map(|pair| &mut pair.name)
            .chain(self.finished.iter_mut().map(|entry| &mut entry.name))
            .chain(self.treeless.iter_mut().map(|pair| &mut pair.name));
        names.for_each(|name| *name = unused_name(name, &mut taken));
        self.pairs.sort_by(|a, b| a.name.cmp(&b.name));
        self.finished.sort_by(|a, b| a.name.cmp(&b.name));
        self.unpaired.sort_by(|a, b| a.file.cmp(&b.file));
    }
}

/// `taken` is in lower case: names become file names, and some file systems ignore case.
pub(super) fn unused_name(plain: &str, taken: &mut BTreeSet<String>) -> String {
    let mut names = [plain.to_owned()].into_iter().chain((2..).map(|copy| format!("{plain} ({copy})")));
    names.find(|name| taken.insert(name.to_lowercase())).expect("the numbers do not end")
}

fn common_words(files: &[File]) -> HashSet<String> {
    let sets = files.iter().map(|file| words(&file.name).map(String::from).collect::<HashSet<_>>());
    sets.reduce(|common, more| &common & &more).unwrap_or_default()
}

fn count_by_folder(files: &[File]) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    for file in files {
        *counts.entry(folder_of(&file.name).to_owned()).or_default() += 1;
    }
    counts
}

/// `report.json`, `run.indelscope` and `error.txt` take their folder's name, and other reports their own.
fn name_of_result(path: &str, root: &str) -> String {
    let folder = folder_of(path);
    let folder = if folder.is_empty() { name_of(root.trim_end_matches('/')) } else { folder };
    let named_by_folder = ["report.json", FILE_NAME, "error.txt"].contains(&name_of(path)) && !folder.is_empty();
    let name = if named_by_folder { folder } else { path.trim_end_matches(".json").trim_end_matches(".indelscope") };
    percent_encoding::percent_decode_str(name).decode_utf8_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The pairs as "name: alignment + tree", then the unpaired files.
    fn sorted(paths: &str) -> Vec<String> {
        // No two alignments are copies.
        let file = |path: &str| {
            File::new(
                path,
                if path.contains("tre") || path.contains("nwk") {
                    "(a,b);".into()
                } else {
                    format!(">{}\nAC", crate::input::checksum(&File::new("", path), None))
                },
            )
        };
        let collection = Collection::new(paths.split(' ').map(file).collect(), Vec::new());
        let pairs = collection
            .pairs
            .iter()
            .map(|pair| format!("{}: {} + {}", pair.name, pair.alignment.name, pair.tree.as_ref().unwrap().name));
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
    fn a_suffix_may_be_added_to_either_name() {
        assert_eq!(
            sorted("g1.fa g1_ml.nwk g10_nt.fa g10.nwk Bac.rpoB.fa Bac.gyrA.nwk"),
            ["g1: g1.fa + g1_ml.nwk", "g10: g10_nt.fa + g10.nwk", "Bac.gyrA.nwk", "Bac.rpoB.fa"]
        );
    }

    #[test]
    fn words_that_all_names_have_are_passed_over() {
        assert_eq!(
            sorted("nt_g1.fa nt_g2.fa g1.iq.nwk g2.iq.nwk"),
            ["g1: nt_g1.fa + g1.iq.nwk", "g2: nt_g2.fa + g2.iq.nwk"]
        );
    }

    #[test]
    fn a_tree_programs_scratch_files_are_no_second_gene() {
        assert_eq!(
            sorted("g.fa g.fa.treefile g.fa.uniqueseq.phy g.fa.parstree"),
            ["g: g.fa + g.fa.treefile", "g.fa.parstree", "g.fa.uniqueseq.phy"]
        );
    }

    #[test]
    fn a_shared_stem_does_not_pair_files_of_different_data_sets() {
        assert_eq!(
            sorted("x/data.fa x/best.nwk y/genes.fa y/data.nwk"),
            ["x: x/data.fa + x/best.nwk", "y: y/genes.fa + y/data.nwk"]
        );
    }
}
