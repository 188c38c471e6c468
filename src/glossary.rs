//! The terms that a newcomer meets, and what each means.

pub struct Term {
    /// As texts write it. The first is its name.
    pub spellings: &'static [&'static str],
    pub meaning: &'static str,
}

const fn term(spellings: &'static [&'static str], meaning: &'static str) -> Term {
    Term { spellings, meaning }
}

pub static TERMS: [Term; 17] = [
    term(&["indel", "indels", "Indels"], "An insertion or a deletion. Either shows as a gap in the alignment."),
    term(
        &["Zipf"],
        "A length law with a long tail: most indels are very short, and a few very long. Length k has weight k to the power -a.",
    ),
    term(
        &["geometric", "Geometric"],
        "A length law in which each extra residue is less likely by the same factor, so that long indels are very rare. Affine gap costs assume it.",
    ),
    term(&["Poisson"], "A length law with a hump: most indels are near one typical length."),
    term(&["SIM"], "The simple indel model: insertions and deletions share one rate and one length law."),
    term(&["RIM"], "The rich indel model: insertions and deletions each have their own rate and lengths."),
    term(
        &["AM", "adequacy match", "Adequacy match"],
        "The adequacy match: the share of 27 statistics of your gaps that simulations from the best model reproduce. A true model gets about 0.95.",
    ),
    term(
        &["posterior", "Posterior", "posteriors"],
        "What is believed of a value once the data are seen: a spread of possible values, each with its probability.",
    ),
    term(
        &["prior", "Prior", "priors", "Priors"],
        "What is believed of a value before the data are seen. Here it is a range, within which nothing is favoured.",
    ),
    term(&["95% interval", "95% intervals"], "The range that holds the true value with probability 95%."),
    term(
        &["deletion bias", "Deletion bias"],
        "The number of deletions for each insertion. It hangs on the tree's root, since an insertion on one side of it looks like a deletion on the other.",
    ),
    term(
        &["unique gap", "unique gaps", "Unique gaps"],
        "A gap with its own start and end, counted once however many rows share it.",
    ),
    term(
        &["set aside", "Set aside"],
        "Left out of the evidence, because it could be a ragged end or a wrong exon. The simulations lose theirs by the same rules.",
    ),
    term(
        &["p-value", "p-values"],
        "The share of simulations that are as extreme as your data. A very small one means that the model seldom makes such data.",
    ),
    term(
        &["outgroup"],
        "Sequences known to have branched off before all the others. The tree is rooted on their branch.",
    ),
    term(
        &["pooled", "Pooled"],
        "Estimated from all the genes together, each weighted by its evidence. It is the value in the median gene.",
    ),
    term(&["seed", "Seed"], "The number that the random simulations start from. One seed always gives one result."),
];

/// The text in pieces, among which the first use of each term stands alone, with that term.
pub fn split(text: &str) -> Vec<(&str, Option<&'static Term>)> {
    let is_word = |start: usize, end: usize| {
        let joins = |letter: char| letter.is_alphanumeric() || letter == '_' || letter == '-';
        !text[..start].ends_with(joins) && !text[end..].starts_with(joins)
    };
    let first_use = |term: &'static Term| {
        let uses = term.spellings.iter().flat_map(|spelling| text.match_indices(spelling));
        uses.map(|(start, found)| (start, start + found.len()))
            .filter(|&(start, end)| is_word(start, end))
            .min()
            .zip(Some(term))
    };
    let mut uses: Vec<_> = TERMS.iter().filter_map(first_use).collect();
    uses.sort_by_key(|(place, _)| *place);
    let mut pieces = Vec::new();
    let mut done = 0;
    for ((start, end), term) in uses {
        pieces.extend([(&text[done..start], None), (&text[start..end], Some(term))]);
        done = end;
    }
    pieces.push((&text[done..], None));
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_term_is_found_once_and_only_as_a_whole_word() {
        let text = "Zipf's priority: an AM of SIMPLE é priors, Zipf again, SAM, 95% intervals";
        let pieces = split(text);
        assert_eq!(pieces.iter().map(|piece| piece.0).collect::<String>(), text);
        let found: Vec<&str> = pieces.iter().filter(|piece| piece.1.is_some()).map(|piece| piece.0).collect();
        assert_eq!(found, ["Zipf", "AM", "priors", "95% intervals"]);
    }

    #[test]
    fn no_two_terms_can_overlap_in_a_text() {
        let words = |term: &Term| term.spellings.iter().flat_map(|spelling| spelling.split(' ')).collect::<Vec<_>>();
        for (place, term) in TERMS.iter().enumerate() {
            assert!(TERMS[..place].iter().all(|other| words(other).iter().all(|word| !words(term).contains(word))));
        }
    }
}
