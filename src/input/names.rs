//! Pairs an alignment's rows with a tree's tips.

use crate::error::DatasetProblem;
use crate::wording::list;
use std::collections::BTreeSet;
use std::collections::{BTreeMap, HashMap};

/// A name is cut at no more places than this.
const MOST_WORDS: usize = 12;

/// Letters and digits, with one underscore for each run of anything else. Tree programs replace spaces
/// and punctuation by underscores, each in its own way.
fn plain(name: &str) -> String {
    name.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("_")
}

/// The name cut before each space, longest first.
fn without_description(name: &str) -> impl Iterator<Item = &str> {
    let ends: Vec<usize> = name.match_indices(char::is_whitespace).map(|(end, _)| end).take(MOST_WORDS).collect();
    ends.into_iter().rev().map(|end| &name[..end])
}

fn cut_to<const CHARACTERS: usize>(name: &str) -> String {
    plain(&name.chars().take(CHARACTERS).collect::<String>())
}

fn ascii(name: &str) -> String {
    plain(&name.replace(|c: char| !c.is_ascii(), "_"))
}

/// Without a range such as `/1-99` or `:1-99`, and in lower case.
fn without_range(name: &str) -> String {
    let is_range =
        |range: &str| range.split_once('-').is_some_and(|(a, b)| a.parse::<u32>().and(b.parse::<u32>()).is_ok());
    plain(name.rsplit_once(['/', ':']).filter(|(_, range)| is_range(range)).map_or(name, |(name, _)| name))
        .to_lowercase()
}

/// The same, and without a description.
fn bare(name: &str) -> String {
    without_range(name.split_whitespace().next().unwrap_or(name))
}

/// A program may replace punctuation by underscores, but never by other punctuation: CD4+ is not CD4-.
fn is_rewriting(row: &str, tip: &str) -> bool {
    let marks = |name: &str| name.chars().filter(|&c| !c.is_alphanumeric() && !" _".contains(c)).collect::<Vec<_>>();
    let within = |few: &[char], many: &[char]| {
        let mut many = many.iter();
        few.iter().all(|mark| many.any(|other| other == mark))
    };
    let row = marks(row);
    let tip = marks(tip);
    within(&row, &tip) || within(&tip, &row)
}

/// Without the mark that MAFFT puts before a sequence which it reversed.
fn unreversed(name: &str) -> &str {
    name.strip_prefix("_R_").unwrap_or(name)
}

/// The name whole, and cut before each space.
fn spellings(name: &str) -> Vec<String> {
    [name].into_iter().chain(without_description(name)).map(plain).collect()
}

/// What follows each underscore. OrthoFinder puts the species before a gene's name, and MAFFT's guide tree a number.
fn without_prefix(name: &str) -> Vec<String> {
    let name = plain(name);
    name.match_indices('_').take(MOST_WORDS).map(|(at, _)| name[at + 1..].to_owned()).collect()
}

/// MAFFT's guide tree keeps the description that its Clustal and PHYLIP output drops.
fn without_number_and_description(tip: &str) -> Vec<String> {
    let name = plain(tip.split_once('_').filter(|(number, _)| number.parse::<u32>().is_ok()).unwrap_or_default().1);
    name.match_indices('_').take(MOST_WORDS).map(|(at, _)| name[..at].to_owned()).collect()
}

/// A way of comparing names: the keys that a row may go by, best first, and those of a tip.
type Rule = (fn(&str) -> Vec<String>, fn(&str) -> Vec<String>);

/// The first four undo what tree programs do. The rest are guesses, which the user is asked to check.
const CERTAIN_RULES: usize = 4;
/// A program that adds prefixes adds them to all names, so the last three are not for a few that are left over.
const PREFIX_RULES: usize = 3;
const RULES: [Rule; 15] = [
    (|row| vec![row.to_owned()], |tip| vec![tip.to_owned()]),
    (|row| vec![plain(row)], |tip| vec![plain(tip)]),
    (|row| without_description(row).map(str::to_owned).collect(), |tip| vec![tip.to_owned()]),
    (|row| without_description(row).map(plain).collect(), |tip| vec![plain(tip)]),
    (|row| spellings(unreversed(row)), |tip| vec![plain(unreversed(tip))]),
    (|row| vec![plain(row).to_lowercase(), without_range(row), bare(row)], |tip| vec![plain(tip).to_lowercase()]),
    (|row| vec![plain(row).to_lowercase()], |tip| vec![bare(tip)]),
    (|row| vec![ascii(row)], |tip| vec![ascii(tip)]),
    // MAFFT's Clustal output cuts names to 15 characters, and Clustal's own to 30.
    (|row| vec![plain(row)], |tip| vec![cut_to::<30>(tip)]),
    (|row| vec![plain(row)], |tip| vec![cut_to::<15>(tip)]),
    // Strict PHYLIP cuts names to ten characters, in the alignment or on the way to the tree.
    (|row| vec![plain(row)], |tip| vec![cut_to::<10>(tip)]),
    (|row| vec![cut_to::<10>(row)], |tip| vec![plain(tip)]),
    (|row| [spellings(row), spellings(unreversed(row))].concat(), without_prefix),
    (|row| vec![plain(row)], without_number_and_description),
    (|row| without_prefix(row.split_whitespace().next().unwrap_or(row)), |tip| vec![plain(tip)]),
];

/// For each row, the index of its tip if it has one; and the guessed pairs in words. Each rule pairs only names that
/// earlier rules left over, and only where no other row or tip could be meant.
pub(crate) fn pair(rows: &[String], tips: &[&str]) -> (Vec<Option<usize>>, Vec<String>) {
    let mut paired: Vec<Option<usize>> = vec![None; rows.len()];
    let mut free = vec![true; tips.len()];
    let mut guesses = Vec::new();
    for (rule, (row_keys, tip_keys)) in RULES.into_iter().enumerate() {
        if rule >= RULES.len() - PREFIX_RULES && 2 * paired.iter().flatten().count() > rows.len() {
            break;
        }
        let mut by_key: HashMap<String, Vec<usize>> = HashMap::new();
        for tip in (0..tips.len()).filter(|&tip| free[tip]) {
            tip_keys(tips[tip]).into_iter().for_each(|key| by_key.entry(key).or_default().push(tip));
        }
        // A rule that leaves nothing of two names, such as ones without a Latin letter, has not matched them.
        by_key.remove("");
        let mut suitors: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for row in (0..rows.len()).filter(|&row| paired[row].is_none()) {
            if let Some(&[tip]) = row_keys(&rows[row]).iter().find_map(|key| by_key.get(key)).map(Vec::as_slice) {
                suitors.entry(tip).or_default().extend(is_rewriting(&rows[row], tips[tip]).then_some(row));
            }
        }
        for (tip, suitors) in suitors {
            if let [row] = suitors[..] {
                paired[row] = Some(tip);
                free[tip] = false;
                guesses.extend((rule >= CERTAIN_RULES).then(|| format!("{} with {}", rows[row], tips[tip])));
            }
        }
    }
    (paired, guesses)
}

/// Whether rows without a tip are so few, beside the `paired` ones, that a run may go on without them.
pub(crate) fn are_dispensable(rows: &[String], paired: usize) -> bool {
    paired >= 3.max(2 * rows.len())
}

/// For rows without a tip.
pub(super) fn refusal(rows: Vec<String>, spare: &[&str], paired: usize) -> DatasetProblem {
    let described = list(rows.iter().enumerate().map(|(i, row)| with_nearest(row, if i < 8 { spare } else { &[] })));
    let spare_tips = spare.iter().map(|&tip| tip.to_owned()).collect();
    DatasetProblem::NotInTree { described, are_few: are_dispensable(&rows, paired), rows, spare_tips }
}

fn with_nearest(row: &str, spare: &[&str]) -> String {
    let start = |name: &str| name.chars().take(60).collect::<String>();
    match spare.iter().min_by_key(|tip| strsim::levenshtein(&start(row), &start(tip))) {
        Some(tip) => format!("{row} (nearest unused tip: {tip})"),
        None => row.to_owned(),
    }
}

/// The rows and tips that the user named.
pub(crate) fn resolve(wanted: &[String], rows: &[String], tips: &[String]) -> Result<BTreeSet<String>, DatasetProblem> {
    look_up(wanted, rows, tips).collect::<Result<_, _>>().map_err(DatasetProblem::NoSuchTaxon)
}

/// The row or tip of this name. A FASTA header's description need not be typed.
pub(super) fn find<'a>(name: &str, rows: &'a [String], tips: &'a [String]) -> Option<&'a String> {
    let mut by_first_word = rows.iter().filter(|row| row.split_whitespace().next() == Some(name));
    let whole = rows.iter().chain(tips).find(|known| *known == name);
    whole.or(by_first_word.next().filter(|_| by_first_word.next().is_none()))
}

/// Each row or tip that is named, or else the name. What is not a name may be a list of them, with commas between.
pub(super) fn look_up(
    wanted: &[String],
    rows: &[String],
    tips: &[String],
) -> impl Iterator<Item = Result<String, String>> {
    let find = move |name: &str| find(name, rows, tips).cloned();
    let parts = wanted.iter().flat_map(move |text| match find(text) {
        Some(_) => vec![text.as_str()],
        None => text.split(',').map(str::trim).collect(),
    });
    parts.map(move |name| find(name).ok_or_else(|| name.to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_without_a_latin_letter_do_not_all_resemble_each_other() {
        assert_eq!(paired(&["a", "猫"], &["a", "犬"]), None);
    }

    fn paired(rows: &[&str], tips: &[&str]) -> Option<Vec<usize>> {
        pair(&rows.iter().map(|&row| row.into()).collect::<Vec<_>>(), tips).0.into_iter().collect()
    }

    #[test]
    fn rewritten_names_are_recognised() {
        let rows = ["Mus musculus", "Mus caroli house mouse", "sp|P04637|P53 tumour antigen", "Bos (cow)"];
        assert_eq!(
            paired(&rows, &["Bos__cow_", "sp_P04637_P53", "Mus_caroli", "Mus_musculus"]),
            Some(vec![3, 2, 1, 0])
        );
    }

    #[test]
    fn likenesses_are_reported_and_other_punctuation_is_no_likeness() {
        let rows = ["Homo_sapiens".into(), "P53_MOUSE/1-99".into()];
        let guesses = ["P53_MOUSE/1-99 with P53_MOUSE".into(), "Homo_sapiens with Homo_sapie".into()];
        assert_eq!(pair(&rows, &["Homo_sapie", "P53_MOUSE"]), (vec![Some(0), Some(1)], guesses.into()));
        assert!(paired(&["CD4+"], &["CD4-"]).is_none());
    }

    #[test]
    fn cut_names_ranges_and_replaced_accents_are_likenesses() {
        let rows = ["Homo_sapiens_TP", "NC_1.1:10-22 Mus", "Bos taurus/1-99", "Zürich"];
        assert_eq!(paired(&rows, &["Z__rich", "Bos_taurus", "NC_1.1", "Homo_sapiens_TP53"]), Some(vec![3, 2, 1, 0]));
    }

    #[test]
    fn exact_names_come_first() {
        assert_eq!(paired(&["a b", "a_b"], &["a_b", "a b"]), Some(vec![1, 0]));
    }

    #[test]
    fn ambiguous_names_are_listed_with_the_nearest_tip() {
        assert_eq!(paired(&["a|1", "a/1"], &["a_1"]), None);
        let message = refusal(vec!["a|1".into(), "Danio".into()], &["a_1", "Dario"], 0).to_string();
        assert!(
            message.contains("a|1 (nearest unused tip: a_1)") && message.contains("Danio (nearest unused tip: Dario)")
        );
    }

    #[test]
    fn prefixes_are_allowed_for_only_where_most_names_have_them() {
        assert_eq!(
            paired(&["g.1 kinase", "_R_g2", "sp|g3"], &["1_g_1_kinase", "2__R_g2", "Mus_sp_g3"]),
            Some(vec![0, 1, 2])
        );
        assert_eq!(paired(&["Mus_g1", "Bos_g2"], &["g2", "g1"]), Some(vec![1, 0]));
        assert_eq!(paired(&["a", "b", "c"], &["a", "b", "outgroup_c"]), None);
    }
}
