//! The events as Jalview's sequence features, which lie on residues and so suit any alignment of the sequences.

use crate::alignment::{Alignment, residues_in};
use crate::model::Kind;
use crate::report::{History, InReference};
use crate::tree::Tree;
use std::fmt::Write;

/// Jalview takes a range such as `/5-99` off a name, and numbers the residues from its start.
fn id_and_offset(name: &str) -> (&str, usize) {
    let with_range = || {
        let (id, range) = name.rsplit_once('/')?;
        let (start, end) = range.split_once('-')?;
        let start: usize = start.parse::<u32>().ok()? as usize;
        (end.parse::<usize>().ok()? >= start).then_some((id, start.checked_sub(1)?))
    };
    with_range().unwrap_or((name, 0))
}

/// In each row below its branch, an insertion lies on its residues and a deletion on the two beside it.
pub(super) fn features(history: &History, tree: &Tree, alignment: &Alignment) -> String {
    let mut text = "insertion\t0072b2\ndeletion\tc24a00\nSTARTGROUP\tindelscope\n".to_owned();
    let lengths: Vec<usize> = alignment.rows.iter().map(|row| residues_in(row)).collect();
    for (number, event) in (1..).zip(history.events) {
        let columns = alignment.numbering.columns_at(event.columns);
        if columns.is_empty() || columns.end > alignment.columns() {
            continue;
        }
        let kind = event.kind.name();
        for tip in tree.nodes()[event.node].tips.clone().map(|tip| tip as usize) {
            let InReference { residues, is_between, .. } = InReference::new(event.kind, &alignment.rows[tip], &columns);
            // The row may have lost the insertion again, or not reach so far.
            if (is_between && event.kind == Kind::Insertion) || residues[0] == 0 || residues[1] > lengths[tip] {
                continue;
            }
            let (id, offset) = id_and_offset(&tree.names()[tip]);
            let [start, end] = residues.map(|residue| residue + offset);
            let description = format!("Event {number}: {kind} of {}", event.length);
            let _ = writeln!(text, "{description}\t{id}\t-1\t{start}\t{end}\t{kind}\t{}", event.support);
        }
    }
    text + "ENDGROUP\tindelscope\n"
}
