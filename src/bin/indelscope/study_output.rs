//! A study on standard output.

use crate::files::{self, WriteError};
use crate::prose::{caution, paragraph};
use indelscope::report::Report;
use indelscope::study::{Entry, Outcome, Study, Summary, Unpaired, Whole};
use indelscope::wording::probability;
use serde::ser::{Error, SerializeMap};
use serde::{Serialize, Serializer};
use std::io::{BufWriter, Write};
use std::path::Path;

#[derive(Serialize)]
struct Printed<'a> {
    datasets: Vec<Dataset<'a>>,
    unpaired: &'a [Unpaired],
    warnings: Vec<String>,
    summary: &'a Summary,
}

/// A report that is on the disk is read only when its turn comes.
struct Dataset<'a> {
    entry: &'a Entry,
    group: Option<&'a str>,
}

impl Serialize for Dataset<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("name", &self.entry.name)?;
        if let Some(group) = self.group {
            map.serialize_entry("group", group)?;
        }
        if let Some(error) = self.entry.error() {
            map.serialize_entry("error", error)?;
        }
        match self.entry.finished().map(|finished| &finished.whole) {
            Some(Whole::Kept(report)) => map.serialize_entry("report", report)?,
            Some(Whole::Filed(path)) => {
                let file = files::read(path).map_err(S::Error::custom)?;
                map.serialize_entry("report", &file.read(Report::from_json).map_err(S::Error::custom)?)?;
            }
            None => {}
        }
        map.end()
    }
}

pub fn print_json(study: &Study, summary: &Summary) -> Result<(), WriteError> {
    let datasets = study.entries().iter().map(|entry| Dataset { entry, group: study.group_of(&entry.name) }).collect();
    let printed = Printed { datasets, unpaired: &study.unpaired, warnings: study.warnings(), summary };
    let mut output = BufWriter::with_capacity(1 << 20, std::io::stdout().lock());
    let written = serde_json::to_writer(&mut output, &printed).map_err(std::io::Error::from);
    written
        .and_then(|()| writeln!(output))
        .and_then(|()| output.flush())
        .map_err(WriteError::at(Path::new("the output")))
}

pub fn print_text(study: &Study, summary: &Summary) -> Result<(), WriteError> {
    let rows = dataset_lines(study, summary).into_iter().chain(study.unpaired.iter().map(Unpaired::to_string));
    let mut parts = vec![rows.collect::<Vec<_>>().join("\n")];
    parts.extend(summary.tally_sentence().as_deref().map(paragraph));
    let tables = [summary.pooled_table(), summary.comparison_table()];
    parts.extend(tables.iter().filter(|table| !table.rows.is_empty()).map(|table| table.text().trim_end().to_owned()));
    let sentences = [vec![summary.paragraph()], summary.first_looks(), summary.notes()].concat();
    parts.extend(sentences.iter().map(|sentence| paragraph(sentence)));
    parts.extend(study.warnings().iter().map(caution));
    files::print(&(parts.join("\n\n") + "\n"))
}

fn dataset_lines(study: &Study, summary: &Summary) -> Vec<String> {
    let disagreements = summary.disagreements();
    let width = study.entries().iter().map(|entry| entry.name.chars().count()).fold(8, usize::max);
    let mut lines = vec![format!(
        "{:width$}  {:<12} {:>5} {:>9} {:>7} {:>8} {:>5}",
        "Data set", "Verdict", "Zipf", "Geometric", "Poisson", "Accuracy", "AM"
    )];
    for Entry { name, outcome, .. } in study.entries() {
        match outcome {
            Some(Outcome::Report(finished)) => {
                let digest = &finished.digest;
                let [zipf, geometric, poisson] = digest.families.values().map(probability);
                let verdict = digest.verdict.name();
                let accuracy = probability(digest.accuracy);
                let disagreement = disagreements.get(name.as_str()).map_or(String::new(), |text| format!("  {text}"));
                lines.push(format!(
                    "{name:width$}  {verdict:<12} {zipf:>5} {geometric:>9} {poisson:>7} {accuracy:>8} {:>5.2}{disagreement}",
                    digest.adequacy_match
                ));
            }
            Some(Outcome::Error(error)) => lines.push(format!("{name:width$}  error: {error}")),
            None => lines.push(format!("{name:width$}  unfinished")),
        }
    }
    lines
}
