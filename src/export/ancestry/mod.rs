//! The events in the formats of other programs. `docs/events.md` describes the files.

mod aligned;
mod annotated_tree;
mod indel_coding;
mod jalview;

use crate::alignment_view::AlignmentView;
use crate::formats::fasta;
use crate::report::History;

/// Those that a report gives alone, and those that need its alignment too.
pub(super) const OF_REPORT: [&str; 3] = ["events.tsv", "branches.tsv", "ancestry/tree.nex"];
pub(super) const OF_ALIGNMENT: [&str; 6] = [
    "ancestry/alignment.fasta",
    "ancestry/ancestors.fasta",
    "ancestry/jalview.features",
    "ancestry/indels.nex",
    "ancestry/indels.phy",
    "ancestry/indels.tsv",
];

pub fn files(history: &History, view: Option<&AlignmentView>) -> Vec<(String, String)> {
    // Each of these programs cuts a name at a space or stumbles on brackets, and all files must agree.
    let tree = history.tree.with_plain_names(".-|/");
    let mut texts =
        vec![history.full_table().tsv(), history.branch_table().tsv(), annotated_tree::nexus(history, &tree)];
    if let Some(alignment) =
        view.map(|view| &view.alignment).filter(|alignment| alignment.names == history.tree.names())
        && let Some((rows, ancestors)) = aligned::rows(history, alignment)
    {
        texts.extend([fasta::write(alignment.alphabet, tree.names(), &rows), ancestors]);
        texts.push(jalview::features(history, &tree, &rows));
        texts.extend(indel_coding::files(tree.names(), alignment));
    }
    OF_REPORT.into_iter().chain(OF_ALIGNMENT).map(String::from).zip(texts).collect()
}
