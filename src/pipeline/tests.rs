use super::*;
use crate::formats::{fasta, newick};
use crate::model::{Family, Parameters, Substitution};
use crate::random::{Purpose, stream};
use crate::simulate::Residues;
use crate::summary::GapPattern;
use crate::summary::history::inner_events;

const CORE: &str =
    "MKTAYIAKQRQISFVKSHFSRQLEERLGLIEVQAPILSRVGDGTQDNLSGAEKAVQVKVKALPDAQFEVVHSLAKWKRQTLGQHDFSAGEGLYTHMKALR";

/// What is set aside when the first of five like rows is replaced, as pairs of reason and columns.
fn set_aside_in(first: &str, others: &str) -> Vec<(Reason, std::ops::Range<usize>)> {
    let tree = newick::read("((a:1,b:1):1,(c:1,(d:1,e:1):1):1);").unwrap().finish(|_| true);
    let text = format!(">a\n{first}\n>b\n{others}\n>c\n{others}\n>d\n{others}\n>e\n{others}\n");
    let observation = Pipeline::new(&tree, Alphabet::Protein, true).observe(&fasta::read(&text).unwrap().rows);
    assert!(observation.set_aside.iter().all(|aside| aside.row == 0));
    observation.set_aside.into_iter().map(|aside| (aside.reason, aside.columns)).collect()
}

fn with(row: &str, at: usize, letters: &str) -> String {
    format!("{}{letters}{}", &row[..at], &row[at + letters.len()..])
}

#[test]
fn each_fault_is_set_aside_with_its_reason() {
    let gap = |length: usize| "-".repeat(length);
    assert_eq!(set_aside_in(&with(CORE, 0, &gap(20)), CORE), [(Reason::MissingEnd, 0..20)]);
    assert_eq!(set_aside_in(&with(CORE, 77, &gap(20)), CORE), [(Reason::MissingEnd, 77..100)], "three stray residues");
    assert_eq!(set_aside_in(CORE, &with(CORE, 0, &gap(20))), [(Reason::UnrelatedEnd, 0..20)]);
    assert_eq!(set_aside_in(&with(CORE, 40, "CCCCCCCCCCCC---"), CORE), [(Reason::Unrelated, 40..55)]);
    assert_eq!(set_aside_in(&with(CORE, 40, &gap(20)), CORE), [(Reason::LoneGap, 40..60)]);
    assert_eq!(set_aside_in(CORE, &with(CORE, 40, &gap(20))), [(Reason::LoneInsertion, 40..60)]);
}

#[test]
fn short_indels_and_substitutions_stay() {
    assert_eq!(set_aside_in(&with(&with(CORE, 0, "CC"), 40, "C-----C"), CORE), []);
}

#[test]
fn trimming_is_recognised_by_its_kind_and_seldom_invented() {
    const CASES: usize = 300;
    let mut found = [0; 3];
    for index in 0..CASES as u64 {
        let mut rng = stream(1, Purpose::Test, index);
        let tree = Tree::random(12, 0.1, &mut rng);
        let mut workspace = Workspace::new(&tree);
        let parameters = Parameters { insertion_rate: 0.02, ..Parameters::simple(Family::Zipf, 2.0, 400, 0.05) };
        workspace.simulator.draw(&mut rng, |_| parameters).unwrap();
        let whole =
            workspace.simulator.true_alignment(&Residues::new(&Substitution::typical(Alphabet::Dna), &tree), &mut rng);
        let kinds = [None, Some(Trimming::Sparse { fewest: 6 }), Some(Trimming::Projected { row: 3 })];
        for (kind, found) in kinds.into_iter().zip(&mut found) {
            let mut rows = whole.clone();
            kind.inspect(|kind| kind.apply(&mut rows));
            let detected = Trimming::detect(&rows, &tree, inner_events(&tree, &GapPattern::of(&rows)).len());
            *found += usize::from(detected.is_some());
            // Whichever kind is named, it must describe these very columns.
            let before = rows.clone();
            detected.inspect(|kind| kind.apply(&mut rows));
            assert_eq!(rows, before);
        }
    }
    // At 3%, 300 cases give 9, with a deviation of 3.
    assert!(found[0] <= 18 && found[1].min(found[2]) >= CASES - 18, "{found:?}");
}
