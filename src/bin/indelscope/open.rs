//! `indelscope open`.

use crate::prose::tell;
use crate::results::Output;
use crate::{files, progress};
use anyhow::Context;
use indelscope::RunError;
use indelscope::run::{Check, Inputs, Saved, Standing, analyse};
use std::path::PathBuf;
use std::process::ExitCode;

/// Show a saved run or a report again, without computing
///
/// `infer --out` and the page save a run as one file, run.indelscope, which holds the inputs, settings and results.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  indelscope open run.indelscope --check")]
pub struct Arguments {
    /// A run.indelscope or a report.json
    file: PathBuf,
    /// Run it again from the saved inputs, and tell whether the result is the same
    ///
    /// If it is not, the exit status is 3. It is 4 where another release saved the run, since releases differ in
    /// their numbers. The saved result is shown either way.
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    output: Output,
}

pub fn run(Arguments { file, check, output }: Arguments) -> anyhow::Result<ExitCode> {
    let saved = Saved::open(files::read(&file)?)?;
    let inputs = check
        .then(|| saved.inputs.as_ref().context("a report holds no inputs to run again. Check its run.indelscope"))
        .transpose()?;
    let destination = output.prepare_for_saved(&file, &saved)?;
    let check = inputs.map(|inputs| rerun(&saved, inputs));
    let delivered = destination.deliver_saved(&saved);
    let Some(check) = check else { return delivered.map(|()| ExitCode::SUCCESS) };
    tell(&check.to_string());
    // What the check found outranks a failure to write, or a closed pipe would pass for a confirmation.
    let status = delivered.map_or_else(|error| crate::fail(&error), |()| ExitCode::SUCCESS);
    Ok(match check.standing() {
        Standing::Confirmed => status,
        Standing::Contradicted => ExitCode::from(3),
        Standing::Undecided => ExitCode::from(4),
    })
}

fn rerun(saved: &Saved, inputs: &Inputs) -> Check {
    if let Some(check) = saved.check_settings() {
        return check;
    }
    let settings = &saved.report.settings;
    let dataset = inputs.dataset(settings).map_err(RunError::from);
    match dataset.and_then(|dataset| analyse(dataset, settings, &mut progress::monitor())) {
        Ok((report, view)) => saved.check_against(&report, view.as_ref()),
        Err(error) => saved.check_refused(error.to_string()),
    }
}
