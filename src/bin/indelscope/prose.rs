//! Sentences for a terminal.

use std::io::Write;

/// On standard error, where a failure to write is no reason to stop.
pub fn tell(message: &str) {
    let _ = writeln!(std::io::stderr(), "{message}");
}

pub fn paragraph(text: &str) -> String {
    textwrap::fill(text, 100)
}

pub fn caution(warning: &String) -> String {
    paragraph(&format!("Caution: {warning}"))
}
