//! Files of trees that serve several alignments.

use super::paths::has_ending;
use crate::formats::{self, File};
use crate::input::names;
use crate::wording::count;

fn lines(file: &File) -> Vec<String> {
    let read =
        file.read(|text| Ok(text.lines().map(str::trim).filter(|line| !line.is_empty()).map(String::from).collect()));
    read.unwrap_or_default()
}

/// From lines such as `OG0000001: (a,b);`, as OrthoFinder 3 writes them. The file becomes a folder of trees.
pub(super) fn named(file: &File) -> Option<Vec<File>> {
    let tree = |line: &String| {
        let (name, tree) = line.split_once(char::is_whitespace)?;
        let is_tree = tree.trim_start().starts_with('(') && tree.ends_with(';') && !name.contains('/');
        is_tree.then(|| File::new(format!("{}/{}.nwk", file.name, name.trim_end_matches(':')), tree))
    };
    lines(file).iter().map(tree).collect::<Option<Vec<_>>>().filter(|trees| !trees.is_empty())
}

/// An alignment's rows that have no tip, and the number of those that have.
fn tipless_rows(alignment: &File, tips: &[String]) -> Option<(Vec<String>, usize)> {
    let rows = alignment.read(formats::parse).ok()?.alignment.names;
    let (paired, _) = names::pair(&rows, &tips.iter().map(String::as_str).collect::<Vec<_>>());
    let tipless = rows.into_iter().zip(&paired).filter_map(|(row, tip)| tip.is_none().then_some(row));
    Some((tipless.collect(), paired.iter().flatten().count()))
}

fn tips(tree: &File) -> Vec<String> {
    tree.read(formats::read_tree).iter().flat_map(|draft| draft.tip_names()).map(String::from).collect()
}

/// The rows that a run would offer to go on without.
pub(super) fn few_tipless_rows(alignment: &File, tree: &File) -> Vec<String> {
    let few = tipless_rows(alignment, &tips(tree)).filter(|(rows, paired)| names::are_dispensable(rows, *paired));
    few.unwrap_or_default().0
}

/// Whether the tree has tips for most of an alignment's rows.
pub(super) fn has_tips_for(tree: &File) -> impl Fn(&File) -> bool {
    let tips = tips(tree);
    move |alignment| tipless_rows(alignment, &tips).is_some_and(|(rows, paired)| paired > rows.len())
}

/// IQ-TREE's `-S` writes a line for each alignment, in order of name. `None` if the file is no list of trees; otherwise
/// each alignment's tree, or why they cannot be told.
pub(super) fn of_loci(file: &File, alignments: &[File]) -> Option<Result<Vec<File>, String>> {
    let lines = lines(file);
    if lines.len() < 2 || !lines.iter().all(|line| line.starts_with('(') && line.ends_with(';')) {
        return None;
    }
    let trees: Vec<File> =
        (1..).zip(lines).map(|(number, line)| File::new(format!("{}, tree {number}", file.name), line)).collect();
    let suits = |(alignment, tree): (&File, &File)| {
        let tips = tips(tree);
        // One that cannot be read gets its own error later.
        tipless_rows(alignment, &tips).is_none_or(|(_, paired)| paired == tips.len())
    };
    let cause = if trees.len() != alignments.len() {
        format!("there are {} alignments without one", count(alignments.len()))
    } else if !has_ending(&file.name, &["treefile"]) {
        "only in IQ-TREE's .treefile is their order known".to_owned()
    } else if !alignments.iter().zip(&trees).all(suits) {
        "in the order of the alignments' names, their tips are not those alignments' rows".to_owned()
    } else {
        return Some(Ok(trees));
    };
    Some(Err(format!("it holds {} trees, but {cause}. Save each tree under its alignment's name", count(trees.len()))))
}
