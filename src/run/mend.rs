//! What a user can do about an error in the input, and the changes to a file's text that this takes.

use crate::error::{AlignmentProblem, DatasetProblem, InputError, Problem, TreeProblem};
use crate::formats::File;
use serde::{Deserialize, Serialize};

/// An error, with all that a front end needs to offer its mending.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mendable {
    pub message: String,
    /// Where its text could be edited.
    pub file: String,
    pub line: Option<usize>,
    pub remedy: Option<Remedy>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Remedy {
    /// These rows have no tip, and these tips no row. A few such rows can be left out together.
    PairOrLeaveOut {
        rows: Vec<String>,
        spare_tips: Vec<String>,
        are_few: bool,
    },
    /// The second row or tip of this name.
    Rename(String),
    BuildTree,
}

impl From<InputError> for Mendable {
    fn from(error: InputError) -> Self {
        let remedy = match &*error.fault.problem {
            Problem::Dataset(DatasetProblem::NotInTree { rows, spare_tips, are_few, .. }) => {
                Some(Remedy::PairOrLeaveOut { rows: rows.clone(), spare_tips: spare_tips.clone(), are_few: *are_few })
            }
            Problem::Alignment(AlignmentProblem::DuplicateTaxon(name)) if error.fault.line.is_some() => {
                Some(Remedy::Rename(name.clone()))
            }
            Problem::Tree(TreeProblem::MissingLength(_) | TreeProblem::NegativeLength(_))
            | Problem::Dataset(DatasetProblem::PlaceholderLengths(_) | DatasetProblem::ZeroTree) => {
                Some(Remedy::BuildTree)
            }
            _ => None,
        };
        Self { message: error.to_string(), file: error.file, line: error.fault.line, remedy }
    }
}

impl File {
    /// As the readers see it, with one kind of line end, so that lines are counted as in messages.
    pub fn editable_text(&self) -> Option<String> {
        self.read(|text| Ok(text.replace("\r\n", "\n").replace('\r', "\n"))).ok()
    }

    /// The file with another text. It gets another name, so that a report never names a file that it was not run on.
    pub fn edited(&self, text: String) -> Self {
        let name = self.name.trim_end_matches(".gz");
        let name = match name.rsplit_once('.') {
            _ if name.contains(".mended") => name.to_owned(),
            Some((stem, ending)) => format!("{stem}.mended.{ending}"),
            None => format!("{name}.mended"),
        };
        Self::new(name, text)
    }

    /// With the last `old` on this line, counted from 1, called `new`. In a format of blocks the name comes twice in
    /// each, and every second one is changed.
    pub fn renamed_at(&self, line: usize, old: &str, new: &str) -> Option<Self> {
        let text = self.editable_text()?;
        let mut lines: Vec<String> = text.split('\n').map(String::from).collect();
        let place = line.checked_sub(1)?;
        let is_apart =
            |letter: Option<char>| letter.is_none_or(|letter| letter.is_whitespace() || ">(),:;'\"".contains(letter));
        let start_in = |line: &str| {
            let mut starts = line.rmatch_indices(old).map(|(start, _)| start);
            starts.find(|&start| {
                is_apart(line[..start].chars().next_back()) && is_apart(line[start + old.len()..].chars().next())
            })
        };
        let heads_a_block = |line: &str| line.split_whitespace().next() == Some(old);
        let later = (place + 1..lines.len()).filter(|&other| heads_a_block(&lines[other]));
        let places: Vec<usize> = [place].into_iter().chain(later.skip(1).step_by(2)).collect();
        for place in places {
            let start = start_in(lines.get(place)?)?;
            lines[place].replace_range(start..start + old.len(), new);
        }
        Some(self.edited(lines.join("\n")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::{read_alignment, read_tree};

    #[test]
    fn the_second_of_two_names_is_renamed_in_any_format() {
        for text in [
            ">a\r\nAC-T\r\n>ab\r\nACGT\r\n>a\r\nAGGT\r\n",
            "3 4\na AC-T\nab ACGT\na AGGT\n",
            "CLUSTAL\n\na AC\nab AC\na AG\n\na -T\nab GT\na GT\n",
        ] {
            let file = File::new("x.aln", text);
            let Mendable { line, remedy, .. } = file.read(read_alignment).unwrap_err().into();
            assert_eq!(remedy, Some(Remedy::Rename("a".into())));
            let mended = file.renamed_at(line.unwrap(), "a", "c").unwrap();
            let alignment = mended.read(read_alignment).unwrap();
            assert_eq!((alignment.names.join(" "), &*mended.name), ("a ab c".into(), "x.mended.aln"));
            assert_eq!(alignment.rows[2], [0, 2, 2, 3]);
        }
        let tree = File::new("t", "(a:1,a:1,ab:1);").renamed_at(1, "a", "c").unwrap();
        assert_eq!(Vec::from_iter(tree.read(read_tree).unwrap().tip_names()), ["a", "c", "ab"]);
    }
}
