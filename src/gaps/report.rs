//! A judged alignment. `docs/gaps.md` describes the fields.

use super::Scoring;
use crate::error::Problem;
use crate::formats::table::{Cell, Table};
use crate::limits::within;
use crate::row;
use crate::wording::{capitalised, count, percent};
use serde::{Deserialize, Serialize};

/// The reliability from which a gap is called reliable.
pub(crate) const RELIABLE: f64 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    /// The largest p-value that Sig1, Sig4 and Sig7 accept.
    pub threshold: f64,
    /// The shortest gap that the constant-length rule accepts.
    pub length: usize,
}

impl Default for Rules {
    fn default() -> Self {
        Self { threshold: 0.05, length: 10 }
    }
}

impl Rules {
    pub(crate) fn check(self) -> Result<(), Problem> {
        within("the threshold", self.threshold, [0.0, 1.0]).and(within(
            "the constant length",
            self.length as f64,
            [1.0, 1e5],
        ))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JudgedGap {
    /// Its first column, counted from 1.
    pub start: usize,
    pub length: usize,
    /// For each sequence, the first and last of its residues that lie in the gap.
    pub residues: [Option<[usize; 2]>; 2],
    pub rank: usize,
    /// Under Sig1, Sig4 and Sig7. These and their verdicts need a chain.
    pub p_value: Option<f64>,
    pub p_value_4: Option<f64>,
    pub p_value_7: Option<f64>,
    pub sig1: Option<bool>,
    pub sig4: Option<bool>,
    pub sig7: Option<bool>,
    /// The verdict of the constant-length rule.
    pub long: bool,
    pub posterior: f64,
    pub reliability: f64,
    pub reliable: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GapReport {
    pub names: [String; 2],
    pub scoring: Scoring,
    pub rules: Rules,
    pub score: i32,
    /// The residues of each sequence before the first column.
    pub offsets: [usize; 2],
    pub rows: [String; 2],
    /// The columns of the first and last match.
    pub core: Option<[usize; 2]>,
    pub similarity: Option<f64>,
    pub gaps: Vec<JudgedGap>,
    /// Lengths, each with the chances of one, four and seven gaps that are at least as long.
    pub tails: Vec<(usize, [f64; 3])>,
    /// What the model was trained on.
    pub model: Option<String>,
    /// Whether the score beats those of shuffled sequences. If not, no gap is called reliable.
    pub related: bool,
    pub calibrated: bool,
    pub warnings: Vec<String>,
}

impl GapReport {
    pub fn to_json(&self) -> String {
        crate::formats::json(self)
    }

    pub fn summary(&self) -> String {
        let reliable = self.gaps.iter().filter(|gap| gap.reliable).count();
        match (self.core, self.gaps.len(), reliable) {
            (None, ..) => "No part of the two sequences aligns.".into(),
            _ if !self.related => {
                "The sequences align hardly better than shuffled ones. Their gaps mean something only if you know them to \
                 be homologous."
                    .into()
            }
            (_, 0, _) => "The alignment has no inner gaps.".into(),
            (_, 1, _) => {
                format!("The alignment's one inner gap is {}reliable.", if reliable == 1 { "" } else { "not " })
            }
            (_, all, 0) => format!("None of the {} inner gaps is reliable.", count(all)),
            (_, all, _) => format!(
                "{} of the {} inner gaps {} reliable.",
                count(reliable),
                count(all),
                if reliable == 1 { "is" } else { "are" }
            ),
        }
    }

    pub fn explanation(&self) -> String {
        let similarity =
            self.similarity.map_or(String::new(), |share| format!(", and {} of its core is similar", percent(share)));
        let mut text =
            format!("{} scores {}{similarity}.", capitalised(&format!("the best {}", self.scoring)), self.score);
        if !self.gaps.is_empty() {
            let meaning = match self.calibrated {
                true => "the expected share of its residues that are really inserted or deleted",
                false => "the mean chance, over all alignments, that its residues are unpaired",
            };
            text += &format!(
                " A gap's reliability is {meaning}; from {} it counts as reliable. Its p-value says only how unusual its \
                 length is.",
                percent(RELIABLE)
            );
        }
        text + &self.model.as_ref().map_or(String::new(), |origin| format!(" The model was trained on {origin}."))
    }

    pub fn table(&self) -> Table {
        let word = |verdict: Option<bool>| verdict.map_or("", |yes| if yes { "yes" } else { "no" });
        let rows = self.gaps.iter().map(|gap| {
            let held = self.names.iter().zip(gap.residues).filter_map(|(name, residues)| {
                residues.map(|[first, last]| format!("{} {first}-{last}", name.split_whitespace().next().unwrap_or("")))
            });
            let number = |value: Option<f64>| value.map_or(Cell::from(""), Cell::from);
            row![
                gap.start as f64,
                gap.length as f64,
                held.collect::<Vec<_>>().join(", "),
                gap.reliability,
                word(Some(gap.reliable)),
                gap.posterior,
                gap.rank as f64,
                number(gap.p_value),
                word(gap.sig1),
                word(gap.sig4),
                word(gap.sig7),
                word(Some(gap.long)),
            ]
        });
        let header = [
            "start",
            "length",
            "residues",
            "reliability",
            "reliable",
            "posterior",
            "rank",
            "p_value",
            "sig1",
            "sig4",
            "sig7",
            "long",
        ];
        Table::new(&header, rows)
    }
}
