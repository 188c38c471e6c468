//! Tables of results, for the page and as TSV.

use crate::wording::significant;

#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub enum Cell {
    Text(String),
    Number(f64),
}

impl Cell {
    /// Rounded for reading. TSV keeps every digit.
    pub fn rounded(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Number(value) if value.abs() < 1e-6 && *value != 0.0 => format!("{value:.1e}"),
            Self::Number(value) => significant(*value, 3),
        }
    }

    /// A spreadsheet would run text that starts like a formula; an apostrophe before it keeps it text.
    fn field(&self) -> String {
        match self {
            Self::Text(text) if looks_like_formula(text) => format!("'{text}"),
            Self::Text(text) => text.clone(),
            Self::Number(value) => value.to_string(),
        }
        .replace(char::is_control, " ")
    }
}

fn looks_like_formula(text: &str) -> bool {
    text.trim_start().starts_with(['=', '+', '-', '@'])
}

/// A field of our own TSV, without the apostrophe that kept it text.
pub(crate) fn unguarded(field: &str) -> &str {
    field.strip_prefix('\'').filter(|text| looks_like_formula(text)).unwrap_or(field)
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<f64> for Cell {
    fn from(value: f64) -> Self {
        Self::Number(value)
    }
}

impl From<u32> for Cell {
    fn from(value: u32) -> Self {
        Self::Number(value.into())
    }
}

/// A table row from values of any types that make a [`Cell`].
#[macro_export]
macro_rules! row {
    ($($value:expr),* $(,)?) => { vec![$($crate::formats::table::Cell::from($value)),*] };
}

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub header: Vec<&'static str>,
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    pub(crate) fn new(header: &[&'static str], rows: impl IntoIterator<Item = Vec<Cell>>) -> Self {
        Self { header: header.to_vec(), rows: rows.into_iter().collect() }
    }

    /// The rows' indices, in the order of one column.
    pub fn order(&self, column: usize, descending: bool) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.rows.len()).collect();
        order.sort_by(|&a, &b| {
            let [a, b] = if descending { [b, a] } else { [a, b] }.map(|row| &self.rows[row][column]);
            a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal)
        });
        order
    }

    /// In columns, for a terminal.
    pub fn text(&self) -> String {
        let rows =
            self.rows.iter().map(|row| row.iter().map(|cell| cell.rounded().replace(char::is_control, " ")).collect());
        let rows: Vec<Vec<String>> =
            [self.header.iter().map(|&name| name.to_owned()).collect()].into_iter().chain(rows).collect();
        let widths: Vec<usize> =
            (0..self.header.len()).map(|c| rows.iter().map(|row| row[c].chars().count()).max().unwrap_or(0)).collect();
        let line = |row: &Vec<String>| {
            row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  ")).collect::<String>()
        };
        rows.iter().map(|row| line(row).trim_end().to_owned() + "\n").collect()
    }

    pub fn tsv(&self) -> String {
        let mut writer = csv::WriterBuilder::new().delimiter(b'\t').from_writer(Vec::new());
        let header = writer.write_record(&self.header);
        let written = self.rows.iter().try_for_each(|row| writer.write_record(row.iter().map(Cell::field)));
        header.and(written).expect("rows are as long as the header");
        String::from_utf8_lossy(&writer.into_inner().expect("memory takes every write")).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text_and_numbers_stay_numbers() {
        let table = Table::new(&["name", "x"], [row!["=cmd()", -1.5], row!["a\tb\n", 2], row!["\"q", 0]]);
        assert_eq!(table.tsv(), "name\tx\n'=cmd()\t-1.5\na b \t2\n\"\"\"q\"\t0\n");
    }
}
