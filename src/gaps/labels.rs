//! Short labels that tell two sequences apart.

/// Names may share so many letters at their start, and still differ within a narrow column.
const SHARED_LETTERS: usize = 3;

/// Each name from the word in which the two first differ, to the end of that word.
pub(crate) fn labels(names: &[String; 2]) -> [String; 2] {
    let [x, y] = names.each_ref().map(|name| name.chars().collect::<Vec<char>>());
    let shared = x.iter().zip(&y).take_while(|(a, b)| a == b).count();
    let start_of_word =
        |end: usize| x[..end].iter().rposition(|letter| !letter.is_alphanumeric()).map_or(0, |at| at + 1);
    let word = start_of_word(shared);
    let is_number =
        |name: &Vec<char>| name[word..].iter().take_while(|c| c.is_alphanumeric()).all(char::is_ascii_digit);
    let is_cut = shared > word + SHARED_LETTERS + 1;
    let start = match shared {
        ..=SHARED_LETTERS => 0,
        _ if is_cut => shared - SHARED_LETTERS - 1,
        // A bare number would pass for a position.
        _ if is_number(&x) || is_number(&y) => start_of_word(word.saturating_sub(1)),
        _ => word,
    };
    let labels = [x, y].map(|name| {
        let end = (shared..name.len()).find(|&at| name[at].is_whitespace()).unwrap_or(name.len());
        let cut = if is_cut { "…" } else { "" };
        cut.chars().chain(name[start..end].iter().copied()).collect::<String>()
    });
    if labels[0] == labels[1] || labels.contains(&String::new()) { ["first".into(), "second".into()] } else { labels }
}

/// The names' first words, if those differ.
pub(crate) fn first_words(names: &[String; 2]) -> [String; 2] {
    let words = names.each_ref().map(|name| name.split_whitespace().next().unwrap_or("").to_owned());
    if words[0] == words[1] { labels(names) } else { words }
}

#[test]
fn labels_begin_where_the_names_differ() {
    let of = |x: &str, y: &str| labels(&[x.into(), y.into()]);
    assert_eq!(of("Homo sapiens HBA1 mRNA", "Homo sapiens HBB mRNA"), ["HBA1", "HBB"]);
    assert_eq!(of("hemoglobin alpha 1 (HBA1)", "hemoglobin alpha 2 (HBA2)"), ["alpha 1", "alpha 2"]);
    assert_eq!(of("t1", "t10 again"), ["t1", "t10"]);
    assert_eq!(of("ENSG00000206172", "ENSG00000206177"), ["…06172", "…06177"]);
    assert_eq!(of("gène", "gène"), ["first", "second"]);
}
