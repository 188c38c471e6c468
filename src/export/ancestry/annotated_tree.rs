//! The tree in NEXUS, with each branch's events in a comment as BEAST writes them. FigTree and ggtree read that.

use crate::formats::newick;
use crate::model::Kind;
use crate::report::{Event, History, SURE};
use crate::tree::Tree;

/// Without commas, colons or spaces, at which ggtree's reader would cut.
fn label(event: &Event) -> String {
    let place = match &event.reference {
        Some(place) => place.label.replace('Δ', "del"),
        None => format!("{}{}_at_{}", &event.kind.name()[..3], event.length, event.columns[0]),
    };
    if event.support >= SURE { place } else { place + "?" }
}

pub(super) fn nexus(history: &History, tree: &Tree) -> String {
    let mut by_node = vec![Vec::new(); tree.nodes().len()];
    history.events.iter().for_each(|event| by_node[event.node].push(event));
    let comment = |v: usize| {
        let events: &[&Event] = &by_node[v];
        let insertions = events.iter().filter(|event| event.kind == Kind::Insertion).count();
        let sure = events.iter().filter(|event| event.support >= SURE).count();
        let mut fields = format!("insertions={insertions},deletions={},supported={sure}", events.len() - insertions);
        if !events.is_empty() {
            fields += &format!(",events=\"{}\"", events.iter().map(|event| label(event)).collect::<Vec<_>>().join("+"));
        }
        if !tree.nodes()[v].is_tip() {
            fields += &format!(",ancestor=\"{}\"", history.node_name(v));
        }
        format!("[&{fields}]")
    };
    let mut numbers = 1..;
    let numbered = tree.renamed(|_| numbers.next().unwrap_or(0).to_string());
    let quoted: Vec<String> = tree.names().iter().map(|name| format!("'{name}'")).collect();
    let table: Vec<String> = (1..).zip(&quoted).map(|(number, name)| format!("{number} {name}")).collect();
    format!(
        "#NEXUS\n\nBegin taxa;\n\tDimensions ntax={};\n\tTaxlabels\n\t\t{}\n\t\t;\nEnd;\n\n\
         Begin trees;\n\tTranslate\n\t\t{}\n\t\t;\ntree events = [&R] {}\nEnd;\n",
        tree.taxa(),
        quoted.join("\n\t\t"),
        table.join(",\n\t\t"),
        newick::write_with(&numbered, comment)
    )
}
