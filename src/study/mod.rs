//! Studies of many data sets: finding them among files, and summing up their reports.

mod copies;
mod digest;
mod entry;
mod example;
mod filter;
mod groups;
mod manifest;
mod pairing;
mod paths;
mod pooling;
mod population;
mod queue;
pub mod shares;
mod summary;
mod table;
mod taxa;
mod text;
mod tree_files;
mod warnings;

pub use digest::Digest;
pub use entry::{Entry, Finished, Outcome, Whole};
pub use example::{example, faulty_gene};
pub use filter::Filter;
pub use groups::{Groups, is_table};
pub use manifest::{MANIFEST, Manifest};
use pairing::Collection;
pub use pairing::{Pair, Unpaired};
pub(crate) use paths::is_prose;
pub use pooling::{Comparison, GapCount, Gene, Outlier, Pool, Pooled, PooledEstimate, Reading};
pub use population::Population;
pub use queue::Study;
pub use summary::{Group, Summary};
pub(crate) use table::ALL;

use crate::input::checksum;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

/// As people sort names: gene2 before gene10, whatever the case.
pub fn natural_order(a: &str, b: &str) -> std::cmp::Ordering {
    alphanumeric_sort::compare_str(a.to_lowercase(), b.to_lowercase()).then(a.cmp(b))
}

/// A data set's name as one file name, safe on any system. Reading a study turns it back.
pub fn file_stem(name: &str) -> String {
    const UNSAFE: &AsciiSet =
        &CONTROLS.add(b'%').add(b'/').add(b'\\').add(b':').add(b'*').add(b'?').add(b'"').add(b'<').add(b'>').add(b'|');
    // File systems take 255 bytes. A longer name keeps its start, and a hash that tells it from others.
    const LONGEST: usize = 200;
    let stem = utf8_percent_encode(name, UNSAFE).to_string();
    match stem.strip_prefix('.') {
        _ if stem.len() > LONGEST => {
            let hash = checksum(&crate::formats::File::new("", name), None);
            format!("{}-{}", stem[..LONGEST].trim_start_matches('.'), &hash[..12])
        }
        Some(rest) => format!("%2E{rest}"),
        None => stem,
    }
}

/// Where a data set's report goes within a study's output.
pub fn report_path(name: &str) -> String {
    format!("reports/{}.json", file_stem(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_leaves_the_reports_folder_or_hides_in_it() {
        assert_eq!(report_path("../a/b:c"), "reports/%2E.%2Fa%2Fb%3Ac.json");
        let long = ["x".repeat(300) + "a", "x".repeat(300) + "b"].map(|name| file_stem(&name));
        assert!(long[0] != long[1] && long[0].len() < 240);
    }
}
