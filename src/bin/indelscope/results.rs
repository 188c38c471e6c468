//! A report on standard output and in a folder.

use crate::files;
use crate::folder::{Folder, as_files};
use crate::prose::{caution, paragraph};
use indelscope::alignment_view::AlignmentView;
use indelscope::export::{self, command_line};
use indelscope::formats::File;
use indelscope::model::Family;
use indelscope::report::{FollowUp, History, Report};
use indelscope::run::{FILE_NAME, Run, Saved};
use indelscope::wording::capitalised;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Output {
    /// Also write report.json, report.html, tables, figures and the saved run to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the whole report as JSON
    #[arg(long)]
    json: bool,
}

/// An [`Output`] that is ready for a result.
pub struct Destination {
    folder: Option<Folder>,
    json: bool,
}

impl Output {
    /// Refuses, before the run, a folder where the results would replace an input.
    pub fn prepare<'a>(&self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> anyhow::Result<Destination> {
        self.prepare_except(inputs, None)
    }

    /// A file may be opened into its own folder, where it stays as it is.
    pub fn prepare_for_saved(&self, path: &PathBuf, saved: &Saved) -> anyhow::Result<Destination> {
        let destination = self.prepare_except([path], Some(name_of(saved)))?;
        let is_other = |old: File| Saved::open(old).is_ok_and(|old| old.report != saved.report);
        // A report brings no run to replace that one with, and a saved run is too dear to remove.
        if let Some(out) = &self.out
            && saved.inputs.is_none()
            && files::read_if_plain(&out.join(FILE_NAME)).is_some_and(is_other)
        {
            anyhow::bail!("{} holds another run's results. Give --out a folder of its own", out.display());
        }
        Ok(destination)
    }

    fn prepare_except<'a>(
        &self,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
        unchanged: Option<&str>,
    ) -> anyhow::Result<Destination> {
        let folder = self.out.as_deref().map(|out| Folder::open(out, "infer", inputs, reconstruct)).transpose()?;
        if let Some(folder) = &folder {
            let names = export::possible_paths().into_iter().chain([FILE_NAME.to_owned()]);
            folder.reserve(names.filter(|name| Some(name.as_str()) != unchanged))?;
        }
        Ok(Destination { folder, json: self.json })
    }
}

fn name_of(saved: &Saved) -> &'static str {
    if saved.inputs.is_some() { FILE_NAME } else { export::REPORT }
}

fn reconstruct(folder: &Path) -> Option<Vec<File>> {
    let saved = Saved::open(files::read_if_plain(&folder.join(export::REPORT))?).ok()?;
    Some(as_files(export::files(&saved.report, None)))
}

impl Destination {
    pub fn deliver_run(self, run: &Run) -> anyhow::Result<()> {
        self.deliver(&run.report, None, run.view.as_ref(), || File::new(FILE_NAME, run.save()))
    }

    pub fn deliver_saved(mut self, saved: &Saved) -> anyhow::Result<()> {
        if let Some(folder) = &mut self.folder
            && saved.inputs.is_none()
        {
            // A report alone cannot make these again.
            export::paths_of_alignment().chain([FILE_NAME]).for_each(|name| folder.keep(name));
        }
        self.deliver(&saved.report, saved.earlier.as_ref(), saved.view.as_ref(), || {
            File::new(name_of(saved), saved.file.bytes.clone())
        })
    }

    /// `source` is the file that the report can be opened from again.
    fn deliver(
        self,
        report: &Report,
        earlier: Option<&Report>,
        view: Option<&AlignmentView>,
        source: impl FnOnce() -> File,
    ) -> anyhow::Result<()> {
        // Each of the two outputs is tried even if the other fails, so that the result is not lost.
        let printed = files::print(&if self.json { report.to_json() } else { readable(report, earlier) });
        if let Some(folder) = self.folder {
            let source = source();
            let mut files = as_files(export::files(report, view));
            files.retain(|file| file.name != source.name);
            files.push(source);
            folder.replace(&files)?;
        }
        Ok(printed?)
    }
}

fn readable(report: &Report, earlier: Option<&Report>) -> String {
    let family = |family: Family| {
        let p = report.families[family];
        let error = report.family_errors[family];
        format!("  {:<32}{p:.3} ± {error:.3}", capitalised(family.label()))
    };
    let estimates = report
        .labelled_estimates()
        .map(|(label, estimate)| format!("  {label:<32}{:<9}{}", estimate.median_text(), estimate.interval_text()));
    let adequacy = &report.adequacy;
    let mut parts = vec![
        format!(
            "Verdict: {}\n{}",
            report.verdict.name(),
            paragraph(&format!("{} {}", report.summary, report.explanation))
        ),
        paragraph(&report.portrait().headline),
        format!("Probabilities, with Monte Carlo errors\n{}", Family::ALL.map(family).join("\n")),
        paragraph(&report.variant_sentence()),
        format!("Parameters: medians and 95% intervals\n{}", estimates.join("\n")),
    ];
    parts.extend([report.bias_sentence(), report.crowding_sentence()].iter().flatten().map(|text| paragraph(text)));
    parts.extend(report.history().as_ref().map(events));
    parts.extend([
        format!("Adequacy match: {:.3}. The lowest that passes is {:.3}.", adequacy.matched, adequacy.threshold),
        paragraph(&report.validation_sentence()),
        paragraph(&report.run_sentence()),
    ]);
    parts.extend(earlier.map(|earlier| report.beside(earlier).text().trim_end().to_owned()));
    parts.extend(report.cautions().iter().map(caution));
    let offers = [
        ("without the suspects", report.without_suspects()),
        ("with wider priors", FollowUp::WiderPriors),
        ("with the events, which were left out for the data's size", FollowUp::WithEvents),
    ];
    for (how, change) in offers {
        let settings = report.follow_up(&change, &report.settings);
        parts.extend(
            settings.map(|settings| format!("To run again {how}:\n  {}", command_line(&report.input, &settings))),
        );
    }
    parts.join("\n\n") + "\n"
}

fn events(history: &History) -> String {
    const SHOWN: usize = 10;
    let lines = history.foremost(SHOWN).into_iter().map(|index| paragraph(&history.describe(index)));
    let more = (history.events.len() > SHOWN).then(|| "--out and --json list all events.".to_owned());
    [paragraph(&history.paragraph())].into_iter().chain(lines).chain(more).collect::<Vec<_>>().join("\n")
}
