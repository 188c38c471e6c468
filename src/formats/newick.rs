//! Newick trees with branch lengths. Support values and bracketed comments are skipped.

use super::scanner::Scanner;
use crate::error::{AlignmentProblem, AtLine, Fault, TreeProblem};
use crate::limits;
use crate::tree::{Draft, DraftNode, Tree};
use std::collections::HashSet;
use std::fmt::Write;

/// Negative lengths nearer to zero than this are rounding errors.
const ROUNDING: f64 = 1e-6;
/// Neighbour joining gives slightly negative ones: down to this, or to this share of the tree's length.
const SLIGHT: [f64; 2] = [0.02, 0.01];
const PUNCTUATION: [char; 5] = ['(', ')', ',', ':', ';'];

pub(crate) fn recognises(text: &str) -> bool {
    past_counts(text).peek() == Ok(Some('('))
}

/// PAML and PHYLIP put the numbers of taxa and trees before the first tree.
fn past_counts(text: &str) -> Scanner<'_> {
    let mut scanner = Scanner::new(text);
    scanner.advance(text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit() || c.is_whitespace()).len());
    scanner
}

pub fn read(text: &str) -> Result<Draft, Fault> {
    let mut scanner = past_counts(text);
    let counts = &text[..text.len() - scanner.rest().len()];
    let mut found = None;
    loop {
        let draft = parse(&mut scanner)?;
        keep_one(&mut found, draft, &scanner)?;
        // PAML reads as many trees as it is told of, and its examples have notes after them.
        let is_closed = scanner.take(';')?;
        let (line, _) = scanner.rest().split_once(['\n', '\r']).unwrap_or((scanner.rest(), ""));
        let is_last = counts.split_whitespace().last() == Some("1");
        let has_notes = line.trim().is_empty() && !scanner.rest().contains(");");
        if is_closed && (is_last || has_notes && !scanner.rest().trim_start().starts_with('(')) {
            return Ok(found.expect("one was just kept"));
        }
        while scanner.take(';')? {}
        match scanner.clone().peek()? {
            None => return Ok(found.expect("one was just kept")),
            Some('(') => {}
            Some(_) => return Err(unexpected(&mut scanner)),
        }
    }
}

/// Where a tree starts that follows an alignment in its file, as Datamonkey asks.
pub(super) fn start_after_rows(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let starts_line = |&at: &usize| {
        bytes[..at].iter().rev().find(|byte| !b" \t".contains(byte)).is_some_and(|byte| b"\n\r".contains(byte))
    };
    memchr::memchr_iter(b'(', bytes).find(starts_line).filter(|&at| text[at..].contains(':'))
}

/// MrBayes writes its consensus twice, with and without support values, so a tree may be repeated.
pub(super) fn keep_one(found: &mut Option<Draft>, draft: Draft, scanner: &Scanner) -> Result<(), Fault> {
    if found.as_ref().is_some_and(|first| first.nodes != draft.nodes) {
        return Err(scanner.fault(TreeProblem::SeveralTrees.into()));
    }
    found.get_or_insert(draft);
    Ok(())
}

/// Reads one tree, up to its semicolon, without recursion: `current` is the node whose text is being read.
pub(super) fn parse(scanner: &mut Scanner) -> Result<Draft, Fault> {
    let start = scanner.rest();
    if scanner.peek()? != Some('(') {
        return Err(scanner.fault(TreeProblem::NotATree.into()));
    }
    let comments = &start[..start.len() - scanner.rest().len()];
    let unrooted = comments.contains("[&U]") || comments.contains("[&u]");
    let mut nodes = vec![DraftNode::default()];
    let mut current = 0;
    let mut depth = 0;
    let mut names = HashSet::new();
    let mut inner_labels = Vec::new();
    // Each negative length, with its line.
    let mut negatives = Vec::new();
    loop {
        while scanner.take('(')? {
            nodes.push(DraftNode { parent: current, ..DraftNode::default() });
            current = nodes.len() - 1;
            depth += 1;
            limits::TREE_DEPTH.check(depth as u64).and(limits::TREE_NODES.check(nodes.len() as u64))?;
        }
        let name = label(scanner)?;
        if name.is_empty() {
            let cut_short = scanner.peek()?.is_none();
            return Err(scanner.fault(if cut_short {
                TreeProblem::UnclosedBracket(depth).into()
            } else {
                TreeProblem::UnnamedTip.into()
            }));
        } else if !names.insert(name.clone()) {
            return Err(scanner.fault(AlignmentProblem::DuplicateTaxon(name).into()));
        }
        limits::TAXA.check(names.len() as u64).and(limits::NAME_BYTES.check(name.len() as u64))?;
        nodes[current].name = Some(name);
        loop {
            let length = length(scanner)?;
            let next = match scanner.clone().peek()? {
                None | Some(';' | '(') if current == 0 => {
                    check_negatives(&negatives, &nodes)?;
                    return Ok(Draft { nodes, unrooted, inner_labels, negative_branches: negatives.len() });
                }
                Some(next @ (',' | ')')) if current > 0 => next,
                None | Some(';') => return Err(scanner.fault(TreeProblem::UnclosedBracket(depth).into())),
                Some(_) => return Err(unexpected(scanner)),
            };
            let node = &mut nodes[current];
            let place = || node.name.as_ref().map_or("an inner node".into(), |name| format!("taxon {name}"));
            let length = length.ok_or_else(|| scanner.fault(TreeProblem::MissingLength(place()).into()))?;
            negatives.extend((length < -ROUNDING).then_some((length, scanner.line)));
            node.branch_length = if length > 0.0 { length } else { 0.0 };
            scanner.take(next)?;
            current = node.parent;
            if next == ',' {
                nodes.push(DraftNode { parent: current, ..DraftNode::default() });
                current = nodes.len() - 1;
                break;
            }
            depth -= 1;
            inner_labels.extend(Some(label(scanner)?).filter(|label| label.contains(char::is_alphabetic)));
        }
    }
}

fn check_negatives(negatives: &[(f64, usize)], nodes: &[DraftNode]) -> Result<(), Fault> {
    let slight = SLIGHT[0].max(SLIGHT[1] * nodes.iter().map(|node| node.branch_length).sum::<f64>());
    match negatives.iter().find(|(length, _)| *length < -slight) {
        Some(&(length, line)) => Err(TreeProblem::NegativeLength(length).at(line)),
        None => Ok(()),
    }
}

fn label(scanner: &mut Scanner) -> Result<String, Fault> {
    scanner.word(|c| PUNCTUATION.contains(&c))
}

fn length(scanner: &mut Scanner) -> Result<Option<f64>, Fault> {
    if !scanner.take(':')? {
        return Ok(None);
    }
    let mut word = label(scanner)?;
    // PAML marks branches and clades with #1 and $1, and HyPhy with {Foreground}.
    word.truncate(word.split(['#', '$', '{']).next().unwrap_or("").trim_end().len());
    // In "a:0,12)" the digits after the comma cannot be a tip, since no length follows them.
    let digits = |word: &str| word.starts_with(|c: char| c.is_ascii_digit()) && word.parse::<f64>().is_ok();
    if let Some(rest) = scanner.rest().strip_prefix(',').filter(|_| word.parse::<i64>().is_ok())
        && let Some((fraction, end)) = rest.find(PUNCTUATION).map(|end| rest.split_at(end))
        && digits(fraction.trim_end())
        && !end.starts_with(':')
    {
        return Err(scanner.fault(TreeProblem::DecimalComma(format!("{word},{}", fraction.trim_end())).into()));
    }
    match word.parse::<f64>() {
        Ok(length) if !length.is_nan() => {
            limits::BRANCH_LENGTH.check(length.ceil() as u64).map_err(|problem| scanner.fault(problem))?;
            Ok(Some(length))
        }
        _ => Err(scanner.fault(TreeProblem::BadLength(word.chars().take(40).collect()).into())),
    }
}

fn unexpected(scanner: &mut Scanner) -> Fault {
    let _ = scanner.peek();
    scanner.fault(TreeProblem::UnexpectedInTree(scanner.rest().trim_end().chars().take(20).collect()).into())
}

pub fn write(tree: &Tree) -> String {
    write_with(tree, |_| String::new())
}

/// With a comment on each node, by its number.
pub(crate) fn write_with(tree: &Tree, comment: impl Fn(usize) -> String) -> String {
    let nodes = tree.nodes();
    let mut text = String::new();
    for (mut v, node) in nodes.iter().enumerate() {
        if !node.is_tip() {
            text.push('(');
            continue;
        }
        let name = &tree.names()[node.tips.start as usize];
        if name.contains(|c: char| c.is_whitespace() || "()[],:;'\"".contains(c)) {
            text.extend(["'", &name.replace('\'', "''"), "'"]);
        } else {
            text.push_str(name);
        }
        // Close every clade that this tip ends.
        while v > 0 {
            let ends_parent = nodes[nodes[v].parent as usize].tips.end == node.tips.end;
            let _ = write!(text, "{}:{}{}", comment(v), nodes[v].branch_length, if ends_parent { ')' } else { ',' });
            v = if ends_parent { nodes[v].parent as usize } else { 0 };
        }
    }
    text + &comment(0) + ";"
}
