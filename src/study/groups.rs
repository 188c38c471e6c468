//! Which data set is in which group: from a table, or from the study's folders.

use super::paths::{folder_of, has_ending, name_of, stem, stem_path};
use crate::error::{AtLine, Fault, GroupsProblem, InputError};
use crate::formats::table::unguarded;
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
        let mut folders: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for &name in names {
            index.add(name, name);
            folders.entry(folder_of(name)).or_default().push(name);
        }
        // A data set that is alone in its folder also goes by that folder's name.
        let lone = folders.into_iter().filter(|(folder, names)| names.len() == 1 && index.find(folder).is_empty());
        for (folder, names) in lone.collect::<Vec<_>>() {
            index.add(folder, names[0]);
        }
        index
    }

    fn add(&mut self, spelling: &str, name: &'a str) {
        for (by_form, form) in self.0.iter_mut().zip(forms(spelling)) {
            by_form.entry(form).or_default().push(name);
        }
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

    /// Excel's `#N/A` is none. R's `NA` may be a neuraminidase, and so stays.
    fn group(&self, column: usize) -> Option<&str> {
        Some(unguarded(self.cell(column))).filter(|group| !["", "#N/A"].contains(group))
    }

    fn filled_columns(&self) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(|&column| !self.cell(column).is_empty())
    }
}

/// The rows, as cut by one delimiter, and the column that names the most data sets.
struct Sheet {
    rows: Vec<Row>,
    delimiter: u8,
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
        Self { rows, delimiter, names, matches }
    }

    /// The one headed "group", or else the only other one.
    fn column_of_groups(&self, index: &Index) -> Result<usize, Fault> {
        let (named, unnamed): (Vec<&Row>, Vec<&Row>) =
            self.rows.iter().partition(|row| !index.find(row.cell(self.names)).is_empty());
        let is_heading = |cell: &String| ["group", "groups"].contains(&cell.trim().to_lowercase().as_str());
        let heading = |row: &&Row| Some((row.cells.iter().position(is_heading)?, row.cells.len()));
        if let Some((column, headed)) = unnamed.iter().take(5).find_map(heading) {
            let last = |row: &&Row| row.filled_columns().last().unwrap_or_default();
            // R's `write.table` gives the rows' names no heading.
            let lacks_one = named.iter().all(|row| last(row) == headed);
            return match self.delimiter {
                b'\t' if lacks_one => Ok(column + 1),
                b' ' if lacks_one && (self.names > 0 || column == 0) => Ok(column + 1),
                b' ' if let Some(row) = named.iter().find(|row| last(row) >= headed) => {
                    Err(GroupsProblem::LooseWords.at(row.line))
                }
                _ => Ok(column),
            };
        }
        let others: BTreeSet<usize> =
            named.iter().flat_map(|row| row.filled_columns()).filter(|&column| column != self.names).collect();
        others.first().copied().filter(|_| others.len() == 1).ok_or(GroupsProblem::WhichColumn.into())
    }
}

/// The groups of the data sets with these `names`, and warnings.
pub(super) fn from_table(file: &File, names: &[&str]) -> Result<(Groups, Vec<String>), InputError> {
    if file.is_zip() {
        return Err(file.blame(GroupsProblem::Workbook));
    }
    let index = Index::new(names);
    let (groups, unknown) = file.read(|text| read(text, &index))?;
    let name = name_of(&file.name);
    let lacking = (!unknown.is_empty())
        .then(|| format!("Of the names in {name}, the study lacks {}: {}.", count(unknown.len()), list(unknown)));
    let garbled = (groups.values().any(|group| group.contains(char::REPLACEMENT_CHARACTER)))
        .then(|| format!("Some letters in {name} could not be read. Save it as “CSV UTF-8”."));
    Ok((groups, lacking.into_iter().chain(garbled).collect()))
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
    for (place, row) in sheet.rows.iter().enumerate() {
        let Some(group) = row.group(column) else { continue };
        let cell = row.cell(sheet.names);
        let is_header = || place == 0 && sheet.rows[1..].iter().all(|other| other.group(column) != Some(group));
        match index.find(cell) {
            [] if is_header() || cell.starts_with('#') => {}
            [] => unknown.push(cell.to_owned()),
            &[name] => {
                let group = *spellings.entry(group.to_lowercase()).or_insert(group);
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
    let are_data_sets = spellings.values().all(|group| !index.find(group).is_empty());
    if are_data_sets && groups.len() > 1 && spellings.len() == groups.len() {
        return Err(GroupsProblem::Columns.into());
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
            "\"gene\" \"group\"\n\"1\" \"007\" \"a\"\n\"2\" \"in/OG1\" \"b c\"\n\"3\" \"gene two\" \"a\"\n",
            "length\tgroup\n007\t1\ta\nin/OG1\t2\tb c\ngene two\t3\ta\n",
            "007,a\nin/OG1,b c\ngene two,a\nout,#N/A",
        ] {
            assert_eq!(groups_of(text).unwrap(), "a|b c|a", "{text}");
        }
    }

    #[test]
    fn what_is_doubtful_in_a_table_is_named() {
        assert_eq!(groups_of("007,a\nOG9,b\n").unwrap(), "a|Of the names in g.csv, the study lacks 1: OG9.");
        assert_eq!(groups_of("OG9,a\n007,a\n").unwrap(), "a|Of the names in g.csv, the study lacks 1: OG9.");
        assert!(groups_of(*b"007,R\xf6t").unwrap().ends_with("“CSV UTF-8”."));
        assert_eq!(groups_of("007,'+ strand\nout,'tis").unwrap(), "+ strand|'tis");
        for (text, cause) in [
            ("gene group\n007 chr X\n", "line 2: this row has more words"),
            ("a,b\n007,in/OG1\ngene two,out/OG1\n", "a column for each group"),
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
