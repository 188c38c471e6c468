//! Rows whose ends are far from the others', which is worth saying before any run.

use crate::alignment::{Alignment, common_columns};
use crate::alphabet::GAP;

#[derive(Default)]
pub(super) struct Ends {
    /// They lack over half of the columns that most rows hold, at their ends.
    pub fragments: Vec<String>,
    /// They reach past those columns by over a quarter as many residues, and by 30 or more.
    pub overhanging: Vec<String>,
}

impl Ends {
    pub(super) fn of(Alignment { names, rows, .. }: &Alignment) -> Self {
        let common = common_columns(rows);
        let mut ends = Self::default();
        let (Some(&first), Some(&last)) = (common.first(), common.last()) else { return ends };
        for (name, row) in names.iter().zip(rows) {
            let start = row.iter().position(|&code| code != GAP).unwrap_or(0);
            let end = row.iter().rposition(|&code| code != GAP).map_or(0, |last| last + 1);
            let covered = common.partition_point(|&c| c < end) - common.partition_point(|&c| c < start);
            let beyond = row[..first].iter().chain(&row[last + 1..]).filter(|&&code| code != GAP).count();
            if 2 * covered < common.len() {
                ends.fragments.push(name.clone());
            } else if beyond >= 30 && 4 * beyond > common.len() {
                ends.overhanging.push(name.clone());
            }
        }
        ends
    }
}
