//! A report on standard output and in a folder.

use crate::files;
use crate::prose::{caution, paragraph};
use indelscope::export::{self, command_line};
use indelscope::model::Family;
use indelscope::report::Report;
use indelscope::run::{FILE_NAME, Run};
use indelscope::wording::capitalised;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Output {
    /// Also write report.json, report.html, tables, figures and the saved run to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the whole report as JSON
    #[arg(long)]
    json: bool,
}

impl Output {
    /// A folder that cannot be made should stop a run before it starts.
    pub fn prepare(&self) -> anyhow::Result<()> {
        Ok(self.out.as_deref().map_or(Ok(()), files::make_folder)?)
    }

    pub fn deliver(&self, report: &Report, run: Option<&Run>) -> anyhow::Result<()> {
        // Each of the two outputs is tried even if the other fails, so that the result is not lost.
        let printed = files::print(&if self.json { report.to_json() } else { readable(report) });
        if let Some(folder) = &self.out {
            let is_other = |old: indelscope::formats::File| Run::open(&old).is_ok_and(|old| old.report != *report);
            if run.is_none() && files::read(&folder.join(FILE_NAME)).is_ok_and(is_other) {
                anyhow::bail!("{} holds another run's results. Give --out a folder of its own", folder.display());
            }
            export::files(report).into_iter().try_for_each(|(name, text)| files::write(&folder.join(name), text))?;
            run.map_or(Ok(()), |run| files::write(&folder.join(FILE_NAME), run.save()))?;
        }
        Ok(printed?)
    }
}

fn readable(report: &Report) -> String {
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
        format!("Probabilities, with Monte Carlo errors\n{}", Family::ALL.map(family).join("\n")),
        paragraph(&report.variant_sentence()),
        format!("Parameters: medians and 95% intervals\n{}", estimates.join("\n")),
        format!("Adequacy match: {:.3}. The lowest that passes is {:.3}.", adequacy.matched, adequacy.threshold),
        paragraph(&report.validation_sentence()),
        paragraph(&report.run_sentence()),
    ];
    parts.extend(report.cautions().iter().map(caution));
    let offers =
        [("without the suspects", report.without(&report.suspects)), ("with wider priors", report.with_wider_priors())];
    for (how, settings) in offers {
        parts.extend(
            settings.map(|settings| format!("To run again {how}:\n  {}", command_line(&report.input, &settings))),
        );
    }
    parts.join("\n\n") + "\n"
}
