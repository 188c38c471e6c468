//! A judged alignment. `docs/gaps.md` describes the fields.

use super::Scoring;
use super::labels::first_words;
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

impl JudgedGap {
    /// Whether it is not reliable for a reason that its reliability does not weigh.
    pub(crate) fn is_overruled(&self) -> bool {
        !self.reliable && self.reliability >= RELIABLE
    }

    /// The reliability, such that rounding it to this `step` cannot lift it to the threshold.
    pub(crate) fn shown_reliability(&self, step: f64) -> f64 {
        if self.reliability < RELIABLE { self.reliability.min(RELIABLE - step) } else { self.reliability }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GapReport {
    pub names: [String; 2],
    pub scoring: Scoring,
    pub rules: Rules,
    #[serde(serialize_with = "super::scoring::plain_number")]
    pub score: f64,
    /// The residues of each sequence before the first column, on the strand that was aligned.
    pub offsets: [usize; 2],
    /// Of the whole sequences.
    #[serde(default)]
    pub lengths: [usize; 2],
    /// Each one's first and last residue in the alignment.
    #[serde(default)]
    pub ranges: [Option<[usize; 2]>; 2],
    /// Whether the second was aligned as its reverse complement.
    #[serde(default)]
    pub reversed: bool,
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
        let labels = first_words(&self.names);
        if self.reversed {
            text += &format!(" {} lies on the other strand, so its reverse complement was aligned.", labels[1]);
        }
        let covered = |side: usize| {
            let [first, last] = self.ranges[side].filter(|_| self.scoring.local)?;
            let share = percent((last + 1 - first) as f64 / self.lengths[side] as f64);
            Some(format!("{} to {} of {} ({share} of it)", count(first), count(last), labels[side]))
        };
        if let Some((x, y)) = covered(0).zip(covered(1)) {
            text += &format!(" It covers residues {x}, and {y}.");
        }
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
        let labels = first_words(&self.names);
        let rows = self.gaps.iter().map(|gap| {
            let held = labels.iter().zip(gap.residues);
            let held =
                held.filter_map(|(label, residues)| residues.map(|[first, last]| format!("{label} {first}-{last}")));
            let number = |value: Option<f64>| value.map_or(Cell::from(""), Cell::from);
            row![
                gap.start as f64,
                gap.length as f64,
                held.collect::<Vec<_>>().join(", "),
                gap.shown_reliability(0.001),
                word(Some(gap.reliable)),
                gap.posterior,
                gap.rank as f64,
                number(gap.p_value),
                word(gap.sig1),
                word(gap.sig4),
                word(gap.sig7),
                word(Some(gap.long)),
                if !gap.is_overruled() {
                    ""
                } else if self.related {
                    "may be an overhang"
                } else {
                    "may be unrelated"
                },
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
            "doubt",
        ];
        Table::new(&header, rows)
    }
}
