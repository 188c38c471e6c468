//! The events as Jalview's sequence features, on the residues of the phylogeny-aware alignment.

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
pub(super) fn features(history: &History, tree: &Tree, rows: &[Vec<u8>]) -> String {
    const BY_INDEX: &str = "ID_NOT_SPECIFIED";
    let ids: Vec<_> = tree.names().iter().map(|name| id_and_offset(name)).collect();
    // Two ranges of one sequence have one id, and are then told apart by their places in the file.
    let addresses = (0..).zip(&ids).map(|(index, &(id, _))| match ids.iter().filter(|other| other.0 == id).count() {
        1 if id != BY_INDEX => format!("{id}\t-1"),
        _ => format!("{BY_INDEX}\t{index}"),
    });
    let addresses: Vec<String> = addresses.collect();
    let mut text = "insertion\t0072b2\ndeletion\tc24a00\nSTARTGROUP\tindelscope\n".to_owned();
    for (number, event) in (1..).zip(history.events) {
        let columns = event.realigned[0].saturating_sub(1)..event.realigned[1];
        if columns.is_empty() || columns.end > rows[0].len() {
            continue;
        }
        let kind = event.kind.name();
        for tip in tree.nodes()[event.node].tips.clone().map(|tip| tip as usize) {
            // The row may have lost the insertion again.
            let place = InReference::new(event.kind, &rows[tip], &columns);
            let Some(place) = place.filter(|place| !place.is_between || event.kind == Kind::Deletion) else { continue };
            let [start, end] = place.residues.map(|residue| residue + ids[tip].1);
            let description = format!("Event {number}: {kind} of {}", event.length);
            let _ = writeln!(text, "{description}\t{}\t{start}\t{end}\t{kind}\t{}", addresses[tip], event.support);
        }
    }
    text + "ENDGROUP\tindelscope\n"
}
