//! What a user takes away from a study.

use super::html::{element, figure, page, table};
use super::{figure_paths, simulators, study_methods};
use crate::formats::newick;
use crate::plot::{self, study_figures};
use crate::study::{Gene, MANIFEST, Manifest, Pooled, Study, Summary, file_stem};
use crate::wording::{counted, list};
use std::collections::BTreeSet;

pub const TABLE: &str = "study.tsv";
pub const HTML: &str = "study.html";
pub const METHODS: &str = "study_methods.txt";
const JSON: &str = "study_summary.json";
const TAXA: &str = "study_taxa.tsv";

type Files = Vec<(String, String)>;

/// The paths that [`files`] gives for any study, for use before there is a summary.
pub fn fixed_paths() -> Vec<String> {
    let texts = [TABLE, HTML, METHODS, JSON, TAXA, MANIFEST].map(String::from);
    study_figures(true).flat_map(|figure| figure_paths(figure.name)).chain(texts).collect()
}

/// Every text apart from the reports, with its path.
pub fn files(study: &Study, summary: &Summary) -> Files {
    let texts = [
        (TABLE, study.table(summary).tsv()),
        (HTML, html(study, summary)),
        (METHODS, study_methods(study, summary)),
        (JSON, crate::formats::json(summary)),
        (MANIFEST, crate::formats::json(&Manifest::of(study, &summary.filters))),
        (TAXA, summary.taxon_table().tsv()),
    ];
    let texts = texts.map(|(name, text)| (name.to_owned(), text));
    [texts.into(), plot::files(study_figures(summary.groups.len() > 1), summary), for_simulators(study, summary)]
        .concat()
}

/// The pooled law for AliSim and INDELible, and each group's in a folder of its own.
pub fn for_simulators(study: &Study, summary: &Summary) -> Files {
    let genes = study.genes(&summary.filters);
    let mut files = Files::new();
    for (place, (group, pool)) in summary.pools().enumerate() {
        // The number keeps apart names that a file system would take for one.
        let folder = group.map_or(String::new(), |name| format!("group{place}_{}/", file_stem(name)));
        let own = of_pooled(&pool.pooled, &genes).unwrap_or_default();
        files.extend(own.into_iter().map(|(name, text)| (format!("study_simulators/{folder}{name}"), text)));
    }
    files
}

/// The tree, the root's length and the substitution model are those of the gene whose tree is of median length.
fn of_pooled(pooled: &Pooled, genes: &[Gene]) -> Option<Files> {
    let readings = &pooled.estimates.mean_length.as_ref()?.readings;
    let counted: BTreeSet<&str> = readings.iter().map(|reading| reading.dataset.as_str()).collect();
    let mut digests: Vec<_> = genes.iter().filter(|gene| counted.contains(gene.name)).map(|gene| gene.digest).collect();
    digests.retain(|digest| digest.tree.is_some() && digest.substitution.check().is_ok());
    digests.sort_by(|a, b| a.input.scaled_tree_length().total_cmp(&b.input.scaled_tree_length()));
    let typical = digests.get(digests.len() / 2)?;
    let tree = newick::read(typical.tree.as_deref()?).ok()?.as_written();
    let mut parameters = pooled.parameters(typical.root_length.median.round() as u32)?;
    // From substitutions to the units of that tree.
    parameters.insertion_rate *= typical.substitution.scale;
    parameters.deletion_rate *= typical.substitution.scale;
    let mut files = simulators::for_model(&tree, parameters, &typical.substitution);
    if pooled.estimates.deletion_bias.is_none() {
        simulators::remark(&mut files, "The data sets cannot tell the deletion bias. The two rates are assumed equal.");
    }
    Some(files)
}

/// One page that needs no script and no other file.
pub fn html(study: &Study, summary: &Summary) -> String {
    let title = format!("A study of {}", counted(summary.datasets, "data set"));
    let mut parts = vec![element("h1", &title), element("p", &summary.paragraph())];
    let filters = list(summary.filters.iter().map(|filter| filter.label()));
    let filters = if filters.is_empty() { "none" } else { &filters };
    let settings = study.settings.as_ref().map_or("those of each report".into(), |settings| settings.text());
    parts.push(element("p", &format!("{}. Filters: {filters}. Settings: {settings}.", study.tally())));
    let cautions = [summary.first_looks(), study.warnings()].concat();
    parts.extend(cautions.iter().map(|caution| element("p class=\"caution\"", caution)));
    parts.extend(summary.notes().iter().chain(&summary.tally_sentence()).map(|note| element("p", note)));
    if !summary.taxa.is_empty() {
        parts.push(table("Taxa that are often set aside or suspect", &summary.taxon_table()));
    }
    parts.push(table("The data sets", &study.table(summary)));
    parts.extend(study_figures(summary.groups.len() > 1).map(|one| figure(one, summary)));
    page(&title, parts, &study_methods(study, summary))
}
