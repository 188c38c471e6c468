//! The rows and gaps that the most probable model finds least likely.

use crate::formats::table::Table;
use crate::row;
use crate::summary::stretches::Oddity;
use crate::wording::{count, counted, share_of_simulations};
use serde::{Deserialize, Serialize};

/// The least likely first, however likely that is. The paper's method makes no ranking.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ranking {
    pub rows: Vec<Suspect>,
    pub gaps: Vec<RankedGap>,
}

/// A row, with its stretch that the model makes least often.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suspect {
    pub taxon: String,
    pub oddity: Oddity,
    /// In residues.
    pub size: u32,
    /// The first and last, counted from 1 in the user's file.
    pub columns: [usize; 2],
    /// The share of replicates in which any row is as odd.
    pub p_value: f64,
    /// Whether this alone made the fit poor, which only release 0.1.0 allowed.
    pub decisive: bool,
}

/// A unique gap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RankedGap {
    pub columns: [usize; 2],
    pub length: usize,
    pub taxa: Vec<String>,
    /// The share of replicates that have a gap as long.
    pub p_value: f64,
}

impl Suspect {
    fn finding(&self) -> String {
        let size = counted(self.size as usize, "residue");
        match self.oddity {
            Oddity::MissingEnd => format!("lacks about {size} at one end"),
            Oddity::Missing => format!("lacks a stretch of about {size} that most rows have"),
            Oddity::Extra => format!("has a stretch of about {size} that most rows lack"),
        }
    }

    pub(crate) fn sentence(&self) -> String {
        let what = self.finding();
        let [first, last] = self.columns.map(count);
        let cause = if self.oddity == Oddity::MissingEnd { ", as if cut short" } else { "" };
        let how_often = share_of_simulations(self.p_value);
        format!("{} {what}{cause} (columns {first} to {last}). The like occurs in {how_often}.", self.taxon)
    }
}

impl Ranking {
    pub fn row_table(&self) -> Table {
        let rows = self
            .rows
            .iter()
            .map(|row| row![&*row.taxon, row.finding(), row.columns[0] as f64, row.columns[1] as f64, row.p_value]);
        Table::new(&["taxon", "finding", "from", "to", "p_value"], rows)
    }

    pub fn gap_table(&self) -> Table {
        let rows = self.gaps.iter().map(|gap| {
            row![gap.taxa.join(", "), gap.length as f64, gap.columns[0] as f64, gap.columns[1] as f64, gap.p_value]
        });
        Table::new(&["taxa", "length", "from", "to", "p_value"], rows)
    }
}
