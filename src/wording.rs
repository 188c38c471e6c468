//! Numbers and lists as they read in a sentence, the same in the page, the command and the figures.

/// Rounded to so many significant digits, but never within the whole part.
pub fn significant(value: f64, digits: i32) -> String {
    if value == 0.0 || !value.is_finite() {
        return value.to_string();
    }
    let decimals = digits - 1 - libm::log10(value.abs()).floor() as i32;
    let text = format!("{value:.*}", decimals.max(0) as usize);
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').to_owned() } else { text }
}

/// A probability. Simulations cannot show one to be exactly 0 or 1, so it never reads so.
pub fn probability(p: f64) -> String {
    match p {
        ..0.01 => "<1%".into(),
        0.99.. => ">99%".into(),
        // Rounding up would show 90%, which is enough for a verdict, beside "inconclusive".
        0.895..0.9 => "89%".into(),
        _ => percent(p),
    }
}

/// A p-value from replicates.
pub(crate) fn share_of_simulations(share: f64) -> String {
    format!("{} of the simulations", if share > 0.0 { probability(share) } else { "none".into() })
}

pub fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// With commas between thousands.
pub fn count(n: impl std::fmt::Display) -> String {
    let mut text = n.to_string();
    for at in (1..text.len().saturating_sub(2)).rev().step_by(3) {
        text.insert(at, ',');
    }
    text
}

/// "1 event" or "2 events", for a noun whose plural adds an s, or turns "ly" into "lies".
pub fn counted(n: usize, noun: &str) -> String {
    match noun.strip_suffix("ly") {
        _ if n == 1 => format!("1 {noun}"),
        Some(stem) => format!("{} {stem}lies", count(n)),
        None => format!("{} {noun}s", count(n)),
    }
}

/// "column 7" or "columns 7 to 9".
pub(crate) fn column_span([first, last]: [usize; 2]) -> String {
    if first == last {
        format!("column {}", count(first))
    } else {
        format!("columns {} to {}", count(first), count(last))
    }
}

/// "a", "a and b", "a, b and c"; past eight items, the rest are counted.
pub fn list(items: impl IntoIterator<Item = impl Into<String>>) -> String {
    const MOST: usize = 8;
    let mut items: Vec<String> = items.into_iter().map(Into::into).collect();
    if items.len() > MOST {
        items.splice(MOST - 1.., [format!("{} more", count(items.len() + 1 - MOST))]);
    }
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// Quoted for a POSIX shell.
pub(crate) fn shell_words<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    shlex::Quoter::new().allow_nul(true).join(words).expect("only a NUL cannot be quoted")
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub fn duration(seconds: f64) -> String {
    match seconds {
        ..90.0 => format!("{:.0} s", seconds.max(1.0)),
        ..5400.0 => format!("{:.0} min", seconds / 60.0),
        _ => format!("{:.1} h", seconds / 3600.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_naturally() {
        assert_eq!([0.012345, 1234.5, 2.0, 100.0].map(|x| significant(x, 3)), ["0.0123", "1234", "2", "100"]);
        assert_eq!([0.0, 0.5, 0.897, 0.9, 0.999].map(probability), ["<1%", "50%", "89%", "90%", ">99%"]);
        assert_eq!([7, 999, 1000, 1234567].map(count), ["7", "999", "1,000", "1,234,567"]);
    }

    #[test]
    fn long_lists_are_cut_short() {
        assert_eq!(list(["a", "b", "c"]), "a, b and c");
        assert_eq!(list((1..=20).map(|n| n.to_string())), "1, 2, 3, 4, 5, 6, 7 and 13 more");
    }
}
