//! Whether running a saved run again bears it out.

use super::Saved;
use crate::VERSION;
use crate::alignment_view::AlignmentView;
use crate::report::{Report, Settings};
use crate::wording::list;
use serde_json::Value;
use std::collections::BTreeSet;
use std::fmt;

/// These say how the result was made, and are not part of it.
const NOT_RESULTS: [&str; 3] = ["format", "version", "settings"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Check {
    saved_by: String,
    finding: Finding,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Finding {
    /// With the fields that only the rerun has.
    Same {
        absent: BTreeSet<String>,
    },
    Differs {
        parts: Vec<String>,
    },
    UnknownSettings {
        names: Vec<String>,
    },
    Refused {
        message: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Confirmed,
    /// This release should have repeated the run, and did not.
    Contradicted,
    /// Another release saved the run, and this one does not repeat it. That says nothing against the file.
    Undecided,
}

impl Saved {
    /// The check, if it is settled without a rerun: one that ignored a setting would not be the saved run.
    pub fn check_settings(&self) -> Option<Check> {
        let mut names = Vec::new();
        let written = &self.written.report["settings"];
        // The settings were read once already, so this cannot fail.
        let _: Result<Settings, _> = serde_ignored::deserialize(written, |path| names.push(path.to_string()));
        (!names.is_empty()).then(|| self.found(Finding::UnknownSettings { names }))
    }

    /// Compares all that the file holds with a rerun's report and analysed alignment.
    pub fn check_against(&self, rerun: &Report, view: Option<&AlignmentView>) -> Check {
        if let Some(check) = self.check_settings() {
            return check;
        }
        // Through the text, so that both sides' numbers are read alike.
        let rerun: Value = serde_json::from_str(&rerun.to_json()).expect("a report is JSON");
        let mut absent = BTreeSet::new();
        let mut parts = Vec::new();
        let fields = [&self.written.report, &rerun].into_iter().filter_map(Value::as_object);
        let names: BTreeSet<&str> = fields.flat_map(|fields| fields.keys()).map(String::as_str).collect();
        for name in names.into_iter().filter(|name| !NOT_RESULTS.contains(name)) {
            if !field_agrees(self.written.report.get(name), rerun.get(name), name, &mut absent) {
                parts.push(name.to_owned());
            }
        }
        if !agrees(&self.written.analysed, &serde_json::json!(view), "analysed", &mut absent) {
            parts.push("the analysed alignment".to_owned());
        }
        self.found(if parts.is_empty() { Finding::Same { absent } } else { Finding::Differs { parts } })
    }

    /// The check of a run whose inputs or settings the rerun refused with this message.
    pub fn check_refused(&self, message: String) -> Check {
        self.found(Finding::Refused { message })
    }

    fn found(&self, finding: Finding) -> Check {
        Check { saved_by: self.report.version.clone(), finding }
    }
}

/// A field that the file never had is no difference, since releases add fields. Its path goes to `absent`.
fn field_agrees(saved: Option<&Value>, rerun: Option<&Value>, path: &str, absent: &mut BTreeSet<String>) -> bool {
    match (saved, rerun) {
        (Some(saved), Some(rerun)) => agrees(saved, rerun, path, absent),
        (Some(_), None) => false,
        (None, _) => {
            absent.insert(path.to_owned());
            true
        }
    }
}

fn agrees(saved: &Value, rerun: &Value, path: &str, absent: &mut BTreeSet<String>) -> bool {
    match (saved, rerun) {
        (Value::Object(saved), Value::Object(rerun)) => {
            let names: BTreeSet<&String> = saved.keys().chain(rerun.keys()).collect();
            names
                .into_iter()
                .all(|name| field_agrees(saved.get(name), rerun.get(name), &format!("{path}.{name}"), absent))
        }
        (Value::Array(saved), Value::Array(rerun)) => {
            saved.len() == rerun.len()
                && saved.iter().zip(rerun).all(|(saved, rerun)| agrees(saved, rerun, path, absent))
        }
        // Other programs write 1.0 as 1.
        (Value::Number(saved), Value::Number(rerun)) if rerun.is_f64() => saved.as_f64() == rerun.as_f64(),
        _ => saved == rerun,
    }
}

impl Check {
    pub fn standing(&self) -> Standing {
        match self.finding {
            Finding::Same { .. } => Standing::Confirmed,
            _ if self.saved_by == VERSION => Standing::Contradicted,
            _ => Standing::Undecided,
        }
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let saved_by = &self.saved_by;
        if saved_by != VERSION {
            write!(f, "This run was saved by release {saved_by}, and this is release {VERSION}. ")?;
        }
        write!(f, "{}", self.finding)?;
        match self.standing() {
            Standing::Confirmed => Ok(()),
            Standing::Contradicted => write!(f, " Either the saved file or the program has changed since it was made."),
            Standing::Undecided => write!(
                f,
                " Releases differ in their methods, so that says nothing against the file. Check it with release \
                 {saved_by}."
            ),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Same { absent } => {
                write!(f, "The rerun gave the saved result, to the last digit.")?;
                if !absent.is_empty() {
                    write!(f, " It adds {}, which the file does not hold.", list(absent))?;
                }
                Ok(())
            }
            Self::Differs { parts } => write!(f, "The rerun differs from the saved result in {}.", list(parts)),
            Self::UnknownSettings { names } => {
                write!(f, "It cannot be run again, since it has settings that this release lacks: {}.", list(names))
            }
            Self::Refused { message } => write!(f, "It cannot be run again. {message}"),
        }
    }
}
