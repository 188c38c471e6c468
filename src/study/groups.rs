//! Which data set is in which group: from a table, or from the study's folders.

use super::paths::{has_ending, name_of, stem, stem_path};
use crate::error::{AtLine, Fault, GroupsProblem, InputError};
use crate::formats::{Content, File};
use crate::limits::GROUPS;
use crate::wording::{count, list};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// From a data set's name to its group's.
pub type Groups = BTreeMap<String, String>;

/// A study takes such a file among its own for its table of groups.
pub(super) fn is_named_as_table(path: &str) -> bool {
    ["groups.tsv", "groups.csv", "groups.txt"].contains(&name_of(path).to_lowercase().as_str())
}

/// Whether a file that comes alone can be nothing but a table of groups.
pub fn is_table(file: &File) -> bool {
    has_ending(&file.name, &["csv", "tsv", "tab", "txt", "xlsx", "xls", "ods"]) && file.content() == Content::Other
}

/// The outermost folders that part the data sets, unless they are rather one for each gene.
pub(super) fn from_folders(names: &[&str]) -> Groups {
    let folder = |name: &str, depth: usize| Some(name.rsplit_once('/')?.0.split('/').nth(depth)?.to_owned());
    let mut depth = 0;
    loop {
        let groups: Groups = names.iter().filter_map(|&name| Some((name.to_owned(), folder(name, depth)?))).collect();
        match groups.values().collect::<BTreeSet<_>>().len() {
            1 if groups.len() == names.len() => depth += 1,
            folders if folders >= 2 && 2 * folders <= groups.len() && folders as u64 <= GROUPS.most => return groups,
            _ => return Groups::new(),
        }
    }
}

/// Finds the data sets that a table's cell means.
struct Index<'a>([HashMap<String, Vec<&'a str>>; 3]);

/// Ever looser forms of a name. A spreadsheet drops the zeros of `007`, and people write the file's name.
fn forms(name: &str) -> [String; 3] {
    let loose = |text: &str| text.trim_start_matches(['\'', '0']).to_lowercase();
    let path = name.replace('\\', "/");
    [name.to_owned(), loose(&stem_path(&path)), loose(stem(&path))]
}

impl<'a> Index<'a> {
    fn new(names: &[&'a str]) -> Self {
        let mut index = Self(Default::default());
        for &name in names {
            for (by_form, form) in index.0.iter_mut().zip(forms(name)) {
                by_form.entry(form).or_default().push(name);
            }
        }
        index
    }

    fn find(&self, cell: &str) -> &[&'a str] {
        let found = self.0.iter().zip(forms(cell)).find_map(|(by_form, form)| by_form.get(&form));
        found.filter(|_| !cell.is_empty()).map_or(&[], Vec::as_slice)
    }
}

struct Row {
    line: usize,
    cells: Vec<String>,
}

impl Row {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }
}

/// The rows, as cut by one delimiter, and the column that names the most data sets.
struct Sheet {
    rows: Vec<Row>,
    names: usize,
    matches: usize,
}

impl Sheet {
    fn new(text: &str, delimiter: u8, index: &Index) -> Self {
        let mut reader = csv::ReaderBuilder::new();
        let reader = reader.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
        let row = |record: csv::StringRecord| Row {
            line: record.position().map_or(0, |position| position.line() as usize),
            // Spaces may pad the columns.
            cells: record.iter().filter(|cell| delimiter != b' ' || !cell.is_empty()).map(String::from).collect(),
        };
        let mut rows: Vec<Row> = reader.into_records().flatten().map(row).collect();
        rows.retain(|row| row.cells.iter().filter(|cell| !cell.trim().is_empty()).count() >= 2);
        let matches = |column: usize| {
            rows.iter().flat_map(|row| index.find(row.cell(column)).first()).collect::<BTreeSet<_>>().len()
        };
        let columns = 0..rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let (matches, names) =
            columns.rev().map(|column| (matches(column), column)).max_by_key(|best| best.0).unwrap_or_default();
        Self { rows, names, matches }
    }

    /// The one headed "group", or else the only other one.
    fn column_of_groups(&self, index: &Index) -> Result<usize, Fault> {
        let is_heading = |cell: &String| ["group", "groups"].contains(&cell.trim().to_lowercase().as_str());
        if let Some(column) = self.rows.iter().take(5).find_map(|row| row.cells.iter().position(is_heading)) {
            return Ok(column);
        }
        let filled = |row: &Row| Vec::from_iter((0..row.cells.len()).filter(|&column| !row.cell(column).is_empty()));
        let named = self.rows.iter().filter(|row| !index.find(row.cell(self.names)).is_empty());
        let others: BTreeSet<usize> = named.flat_map(filled).filter(|&column| column != self.names).collect();
        others.first().copied().filter(|_| others.len() == 1).ok_or(GroupsProblem::WhichColumn.into())
    }
}

/// The groups of the data sets with these `names`, and a warning if the table has others.
pub(super) fn from_table(file: &File, names: &[&str]) -> Result<(Groups, Option<String>), InputError> {
    if file.is_zip() {
        return Err(file.blame(GroupsProblem::Workbook));
    }
    let index = Index::new(names);
    let (groups, unknown) = file.read(|text| read(text, &index))?;
    let warning = (!unknown.is_empty()).then(|| {
        format!("Of the names in {}, the study lacks {}: {}.", name_of(&file.name), count(unknown.len()), list(unknown))
    });
    Ok((groups, warning))
}

fn read(text: &str, index: &Index) -> Result<(Groups, Vec<String>), Fault> {
    // Of equals, the last is taken.
    let sheets = b" ,;\t".map(|delimiter| Sheet::new(text, delimiter, index));
    let sheet = sheets.iter().max_by_key(|sheet| sheet.matches).filter(|sheet| sheet.matches > 0);
    let sheet = sheet.ok_or(GroupsProblem::NoneNamed)?;
    let column = sheet.column_of_groups(index)?;
    let mut groups = Groups::new();
    let mut unknown = Vec::new();
    // "Introns" and "introns" are one group.
    let mut spellings: HashMap<String, &str> = HashMap::new();
    for (place, row) in sheet.rows.iter().enumerate().filter(|(_, row)| !row.cell(column).is_empty()) {
        let cell = row.cell(sheet.names);
        match index.find(cell) {
            [] if place == 0 || cell.starts_with('#') => {}
            [] => unknown.push(cell.to_owned()),
            &[name] => {
                let group = *spellings.entry(row.cell(column).to_lowercase()).or_insert(row.cell(column));
                if let Some(earlier) =
                    groups.insert(name.to_owned(), group.to_owned()).filter(|earlier| earlier != group)
                {
                    return Err(
                        GroupsProblem::TwoGroups { name: name.into(), groups: [earlier, group.into()] }.at(row.line)
                    );
                }
            }
            several => {
                let names = list(several.iter().copied());
                return Err(GroupsProblem::Ambiguous { cell: cell.into(), names }.at(row.line));
            }
        }
    }
    GROUPS.check(spellings.len() as u64)?;
    Ok((groups, unknown))
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAMES: [&str; 4] = ["007", "in/OG1", "in/gene two", "out/OG1"];

    fn groups_of(text: impl Into<Vec<u8>>) -> Result<String, String> {
        let (groups, warning) = from_table(&File::new("g.csv", text), &NAMES).map_err(|error| error.to_string())?;
        Ok(groups.into_values().chain(warning).collect::<Vec<_>>().join("|"))
    }

    #[test]
    fn a_table_reads_the_same_however_it_was_saved() {
        let tabs = "007\ta\nin/OG1\tb c\nin/gene two\ta\n";
        let utf16: Vec<u8> = format!("\u{feff}{tabs}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(groups_of(utf16).unwrap(), "a|b c|a");
        for text in [
            tabs,
            "\u{feff}Data set,Class,,\r\n7,a,,\r\nin/OG1,\"b c\",,\r\n,,,\r\ngene two , A ,,\r\nout/OG1,,,\r\n",
            "sep=;\rGroup;gene;length\ra;007.fasta;1,5\rb c;in\\og1.fa;2\ra;Gene Two.aln.fasta;3\r",
            "# my genes\n007    a\nin/OG1   \"b c\"\n\"gene two\" a",
        ] {
            assert_eq!(groups_of(text).unwrap(), "a|b c|a", "{text}");
        }
    }

    #[test]
    fn what_is_doubtful_in_a_table_is_named() {
        assert_eq!(groups_of("007,a\nOG9,b\n").unwrap(), "a|Of the names in g.csv, the study lacks 1: OG9.");
        for (text, cause) in [
            ("007,a\nOG1,b\n", "line 2: “OG1” could be in/OG1 and out/OG1"),
            ("007,a\n7,b\n", "line 2: 007 is in two groups"),
            ("007,a,x\n", "which column"),
            ("x,a\n", "no row has"),
            ("PK\x03\x04", "CSV"),
        ] {
            let error = groups_of(text).unwrap_err();
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn folders_are_groups_unless_each_gene_has_its_own() {
        let groups =
            |names: &str| Vec::from_iter(from_folders(&Vec::from_iter(names.split(' '))).into_values()).join(" ");
        assert_eq!(groups("r/a/1 r/a/x/2 r/b/1 r/b/2"), "a a b b");
        assert_eq!(groups("a/1 a/2 b/1 b/2 loose"), "a a b b");
        assert_eq!(groups("1/1 2/2 3/3 4/4"), "");
        assert_eq!(groups("a/1 a/2 3 4"), "");
    }
}
