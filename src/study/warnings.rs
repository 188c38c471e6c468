//! What a study's user should know of how it was put together.

use super::{Pair, Study};
use crate::VERSION;
use crate::report::Settings;
use crate::wording::{counted, list};
use std::collections::{BTreeMap, BTreeSet};

/// Of the sequences that the settings name. A gene may lack them, but a name that all lack is likely mistyped.
pub(super) fn of_names(pairs: &[&Pair], settings: &Settings) -> Vec<String> {
    let mut warnings = Vec::new();
    for (names, purpose) in [(&settings.exclude, "to be left out"), (&settings.outgroup, "in the outgroup")] {
        let missing = |pair: &&Pair| BTreeSet::from_iter(pair.look_up(names).into_iter().filter_map(Result::err));
        let nowhere = pairs.iter().map(missing).reduce(|everywhere, here| &everywhere & &here).unwrap_or_default();
        warnings.extend((!nowhere.is_empty()).then(|| format!("No data set has {}, named {purpose}.", list(nowhere))));
    }
    if !settings.outgroup.is_empty() {
        let without = pairs.iter().filter(|pair| pair.settings(settings).outgroup.is_empty());
        let names: Vec<&str> = without.map(|pair| pair.name.as_str()).collect();
        warnings.extend((!names.is_empty()).then(|| {
            format!(
                "The outgroup is absent from {}: {}. There the root is the tree's own, or else its midpoint.",
                counted(names.len(), "data set"),
                list(names)
            )
        }));
    }
    warnings
}

/// What the summary mixes that it should not.
pub(super) fn of_reports(study: &Study) -> Vec<String> {
    const MOST_LISTED: usize = 10;
    let genes = study.genes(&[]);
    let mut by_files: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for gene in &genes {
        by_files.entry(&gene.digest.input.checksum).or_default().push(gene.name);
    }
    let repeated = by_files.into_values().filter(|names| names.len() > 1).take(MOST_LISTED).map(|names| {
        format!(
            "The data sets {} come from the same files, and the summary counts each. Keep one, for it to count those \
             data once.",
            list(names)
        )
    });
    let mut releases: BTreeSet<&str> = genes.iter().map(|gene| gene.digest.version.as_str()).collect();
    releases.remove(VERSION);
    let older = (!releases.is_empty()).then(|| {
        format!(
            "Reports of another release ({}) are counted, whose numbers may differ from those of {VERSION}. Run their \
             alignments and trees to redo them.",
            list(releases)
        )
    });
    repeated.chain(older).collect()
}
