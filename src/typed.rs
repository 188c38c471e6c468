//! Numbers as people type them. What could mean two things is refused.

use std::num::{IntErrorKind, ParseIntError};
use std::str::FromStr;

/// Without the commas or spaces that part its thousands, if it has any such.
fn ungrouped(text: &str) -> String {
    let text = text.trim();
    let whole = text.split('.').next().unwrap_or(text);
    let groups: Vec<&str> = whole.split([',', ' ', '\'', '\u{a0}', '\u{202f}']).collect();
    let is_grouped = (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    if is_grouped { groups.concat() + &text[whole.len()..] } else { text.to_owned() }
}

pub fn whole_number<T: FromStr<Err = ParseIntError>>(text: &str) -> Result<T, String> {
    ungrouped(text).parse().map_err(|error: ParseIntError| match error.kind() {
        IntErrorKind::PosOverflow => "that number is too large".into(),
        _ => "it must be a whole number, 0 or more".into(),
    })
}

pub fn decimal(text: &str) -> Result<f64, String> {
    let number = ungrouped(text).parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| "it must be a number, with a point before any decimals".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_may_be_parted_and_nothing_is_guessed() {
        assert_eq!(["12,345", " 12 345 ", "12345"].map(whole_number::<u64>), [Ok(12_345), Ok(12_345), Ok(12_345)]);
        assert_eq!((decimal("1,000.5"), decimal(".5")), (Ok(1_000.5), Ok(0.5)));
        assert!(["200.5", "1,5", "", "-1", "256"].iter().all(|text| whole_number::<u8>(text).is_err()));
        assert!(["0,500", "1,5", "NaN", "inf"].iter().all(|text| decimal(text).is_err()));
    }
}
