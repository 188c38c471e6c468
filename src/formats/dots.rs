//! A dot is a gap to some programs, and to others "the same as in the reference row".

use super::records::Record;

/// Rows that are written against a reference repeat none of its letters. Unrelated proteins repeat about 6%.
const MOST_REPEATS: f64 = 0.02;

/// Replaces `symbol` by the letter that row `reference` has in the same column.
pub(crate) fn resolve_matches(records: &mut [Record], reference: usize, symbol: u8) {
    let Some(reference) = records.get(reference).map(|record| record.letters.clone()) else { return };
    for record in records {
        let matching = record.letters.iter_mut().zip(&reference).filter(|(letter, _)| **letter == symbol);
        matching.for_each(|(letter, same)| *letter = *same);
    }
}

pub(crate) fn has_dots(record: &Record) -> bool {
    record.letters.contains(&b'.')
}

/// Resolves the dots if the letters show that they stand for those of a row without any: the first such row, or the
/// last. Otherwise they stay, as gaps.
pub(crate) fn resolve_evident_matches(records: &mut [Record]) {
    let dotted: Vec<bool> = records.iter().map(has_dots).collect();
    let candidates = [dotted.iter().position(|dotted| !dotted), dotted.iter().rposition(|dotted| !dotted)];
    if dotted.contains(&true)
        && let Some(reference) =
            candidates.into_iter().flatten().find(|&row| is_reference(&records[row], records, &dotted))
    {
        resolve_matches(records, reference, b'.');
    }
}

/// Whether the `dotted` rows repeat hardly any letter of this one.
fn is_reference(reference: &Record, records: &[Record], dotted: &[bool]) -> bool {
    // Unknown residues are often written out even where they agree.
    let is_known = |letter: &u8| letter.is_ascii_alphabetic() && !b"NXnx".contains(letter);
    let mut compared = 0.0;
    let mut repeated = 0.0;
    for (record, _) in records.iter().zip(dotted).filter(|(_, dotted)| **dotted) {
        for (a, b) in record.letters.iter().zip(&reference.letters).filter(|(a, b)| is_known(a) && is_known(b)) {
            compared += 1.0;
            repeated += f64::from(a.eq_ignore_ascii_case(b));
        }
    }
    repeated <= MOST_REPEATS * compared
}
