//! Short labels that tell two sequences apart.

/// Names may share so many letters at their start, and still differ within a narrow column.
const SHARED_LETTERS: usize = 3;

/// Each name from the word in which the two first differ, to the end of that word.
pub(crate) fn labels(names: &[String; 2]) -> [String; 2] {
    let [x, y] = names.each_ref().map(|name| name.chars().collect::<Vec<char>>());
    let shared = x.iter().zip(&y).take_while(|(a, b)| a == b).count();
    let word = x[..shared].iter().rposition(|letter| !letter.is_alphanumeric()).map_or(0, |before| before + 1);
    let start = if shared <= SHARED_LETTERS { 0 } else { word.max(shared.saturating_sub(SHARED_LETTERS + 1)) };
    let labels = [x, y].map(|name| {
        let end = (shared..name.len()).find(|&at| name[at].is_whitespace()).unwrap_or(name.len());
        let cut = if start > word { "…" } else { "" };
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
    assert_eq!(of("t1", "t10 again"), ["t1", "t10"]);
    assert_eq!(of("ENSG00000206172", "ENSG00000206177"), ["…06172", "…06177"]);
    assert_eq!(of("gène", "gène"), ["first", "second"]);
}
