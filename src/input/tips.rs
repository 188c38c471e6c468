//! Gives each row its tip, and leaves out those that are not meant to have one.

use super::caution::InputCaution;
use super::names;
use super::sequences::Sequences;
use crate::alignment::ungapped;
use crate::error::DatasetProblem;
use crate::tree::Draft;
use std::collections::{HashMap, HashSet};

/// Without HyPhy's `{Foreground}`, or PAML's `#1` or `$1`.
fn without_label(tip: &str) -> &str {
    let of_hyphy = tip.strip_suffix('}').and_then(|rest| rest.rsplit_once('{'));
    let of_paml = || tip.rsplit_once(['#', '$']).filter(|(_, class)| class.trim().parse::<f64>().is_ok());
    of_hyphy.or_else(of_paml).map(|(name, _)| name.trim_end()).filter(|name| !name.is_empty()).unwrap_or(tip)
}

/// A label stays where a row has it too, or where two tips differ in nothing else.
pub(super) fn drop_labels(draft: &mut Draft, rows: &[String]) {
    let first_words = rows.iter().filter_map(|row| row.split_whitespace().next());
    let rows: HashSet<&str> = rows.iter().map(String::as_str).chain(first_words).collect();
    let mut counts = HashMap::<String, usize>::new();
    draft.tip_names().for_each(|tip| *counts.entry(without_label(tip).to_owned()).or_default() += 1);
    for tip in draft.nodes.iter_mut().filter_map(|node| node.name.as_mut()) {
        if !rows.contains(tip.as_str()) && counts[without_label(tip)] == 1 {
            *tip = without_label(tip).to_owned();
        }
    }
}

impl Sequences {
    /// Renames the rows after their tips, of which the user may have `chosen` some. Returns each one's old and new name.
    pub(super) fn pair_with(
        &mut self,
        draft: &Draft,
        chosen: &[[String; 2]],
    ) -> Result<Vec<(String, String)>, DatasetProblem> {
        let tips: Vec<&str> = draft.tip_names().collect();
        let mut to_pair = self.alignment.names.clone();
        let mut asked = Vec::new();
        for [row, tip] in chosen {
            let found = names::find(row, &self.alignment.names, &[]);
            if let Some(place) = self.alignment.names.iter().position(|name| Some(name) == found) {
                to_pair[place] = tip.clone();
                asked.push(format!("the row {row} with the tip {tip}"));
            }
        }
        self.cautions.extend((!asked.is_empty()).then_some(InputCaution::Paired(asked)));
        let (paired, guesses) = names::pair(&to_pair, &tips);
        let tip_of =
            self.alignment.names.iter().zip(&paired).filter_map(|(row, tip)| Some((row.clone(), tips[(*tip)?])));
        let tip_of: HashMap<String, &str> = tip_of.collect();
        if tip_of.len() < paired.len() {
            let is_inner = |name: &str| draft.inner_labels.iter().any(|label| label == name);
            self.drop_rows(|name, _| !tip_of.contains_key(name) && is_inner(name), InputCaution::Ancestors);
            let named = self.alignment.names.iter().zip(ungapped(&self.alignment.rows));
            let (kept, rest): (HashMap<_, _>, HashMap<_, _>) = named.partition(|(name, _)| tip_of.contains_key(*name));
            let kept: HashSet<&Vec<u8>> = kept.values().collect();
            let copies: HashSet<String> =
                rest.iter().filter(|(_, row)| kept.contains(row)).map(|(&name, _)| name.clone()).collect();
            self.drop_rows(|name, _| copies.contains(name), InputCaution::Copies);
        }
        let unpaired: Vec<String> =
            self.alignment.names.iter().filter(|row| !tip_of.contains_key(*row)).cloned().collect();
        if !unpaired.is_empty() {
            let taken: HashSet<&str> = tip_of.values().copied().collect();
            let spare: Vec<&str> = tips.into_iter().filter(|tip| !taken.contains(tip)).collect();
            return Err(names::refusal(unpaired, &spare, tip_of.len()));
        }
        self.cautions.extend((!guesses.is_empty()).then_some(InputCaution::GuessedPairs(guesses)));
        let tips: Vec<String> = self.alignment.names.iter().map(|row| tip_of[row].to_owned()).collect();
        Ok(std::mem::replace(&mut self.alignment.names, tips.clone()).into_iter().zip(tips).collect())
    }
}
