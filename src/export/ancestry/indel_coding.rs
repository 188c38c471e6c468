//! Simple indel coding (Simmons and Ochoterena 2000): a binary character for each distinct inner gap.
//!
//! It is of the user's own alignment. Ours was made along their tree, so its gaps would only give that tree back.

use crate::alignment::{Alignment, gaps_in};
use crate::alphabet::{GAP, UNKNOWN};
use crate::formats::table::Table;
use crate::row;
use std::ops::Range;

/// A row's state: 1 if it has just this gap, and 0 if not. Within a longer gap the character does not apply, and within
/// an end gap or among unknown residues it is unknown. `own` are the row's gaps, from left to right.
fn state(gap: &Range<usize>, row: &[u8], own: &[Range<usize>]) -> char {
    match own.get(own.partition_point(|own| own.end < gap.end)).filter(|own| own.start <= gap.start) {
        None if row[gap.clone()].iter().all(|&code| code == UNKNOWN || code == GAP) => '?',
        None => '0',
        Some(own) if own == gap => '1',
        Some(own) if own.start == 0 || own.end == row.len() => '?',
        Some(_) => '-',
    }
}

/// The characters, and each row's states.
fn code(rows: &[Vec<u8>]) -> (Vec<Range<usize>>, Vec<String>) {
    let width = rows[0].len();
    let by_row: Vec<Vec<_>> = rows.iter().map(|row| gaps_in(row).collect()).collect();
    let mut gaps: Vec<_> = by_row.iter().flatten().filter(|gap| gap.start > 0 && gap.end < width).cloned().collect();
    gaps.sort_by_key(|gap| (gap.start, gap.end));
    gaps.dedup();
    let states =
        rows.iter().zip(&by_row).map(|(row, own)| gaps.iter().map(|gap| state(gap, row, own)).collect()).collect();
    (gaps, states)
}

/// The matrix in NEXUS and in PHYLIP, and a table of its characters.
pub(super) fn files(names: &[String], alignment: &Alignment) -> [String; 3] {
    let (gaps, states) = code(&alignment.rows);
    let matrix = |quote: &str| -> String {
        names.iter().zip(&states).map(|(name, states)| format!("{quote}{name}{quote}  {states}\n")).collect()
    };
    let [taxa, characters] = [names.len(), gaps.len()];
    let nexus = format!(
        "#NEXUS\n\nBegin data;\nDimensions ntax={taxa} nchar={characters};\n\
         Format datatype=standard symbols=\"01\" missing=? gap=-;\nMatrix\n{};\nEnd;\n",
        matrix("'")
    );
    let places = (1_u32..).zip(&gaps).map(|(number, gap)| {
        let [from, to] = alignment.numbering.in_file(gap);
        row![number, from as f64, to as f64]
    });
    [nexus, format!("{taxa} {characters}\n{}", matrix("")), Table::new(&["character", "from", "to"], places).tsv()]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::fasta;

    #[test]
    fn a_gap_within_another_does_not_apply_and_one_that_overlaps_is_absent() {
        let rows = fasta::read(">a\nAA--AAAA\n>b\nA----AAA\n>c\nAAA---AA\n>d\n----AAAA\n>e\nAANNAAAA").unwrap().rows;
        let (gaps, states) = code(&rows);
        assert_eq!(gaps, [1..5, 2..4, 3..6]);
        assert_eq!(states, ["010", "1-0", "001", "0?0", "0?0"]);
    }
}
