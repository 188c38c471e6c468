//! What real genes have that flawless simulations lack, one thing at a time.

use crate::inference::run;
use crate::{command, example, file, path, refusal, stdout};
use indelscope::alphabet::{Alphabet, GAP, UNKNOWN};
use indelscope::formats::{File, fasta, newick};
use indelscope::input::{Dataset, Root};
use indelscope::model::{Family, Parameters, Quantity, Substitution};
use indelscope::pipeline::Reason;
use indelscope::pipeline::batch::{Batch, Source};
use indelscope::random::{Purpose, stream};
use indelscope::report::{Effort, Estimate, Report, Verdict};

fn case(name: &str) -> String {
    format!("tests/data/cases/{name}/alignment.fasta tests/data/cases/{name}/tree.nwk")
}

fn infer(arguments: &str) -> Report {
    Report::from_json(&stdout(&mut command(&format!("infer {arguments} --json")))).unwrap()
}

fn holds(estimate: &Estimate, truth: f64) -> bool {
    (estimate.low..=estimate.high).contains(&truth)
}

/// An example with its rows changed, read as a user's files would be.
fn changed(name: &str, change: impl FnOnce(&mut [Vec<u8>])) -> Dataset {
    let Dataset { mut alignment, tree, .. } = example(name);
    change(&mut alignment.rows);
    let text = fasta::write(alignment.alphabet, &alignment.names, &alignment.rows);
    Dataset::read(&File::new("a", text), &File::new("t", newick::write(&tree))).unwrap()
}

#[test]
fn a_sequence_cut_short_is_set_aside_and_does_not_make_zipf() {
    let report = run(&example("truncated"), Effort::Standard);
    assert!(report.adequacy.fits && report.families.geometric > report.families.zipf, "{:?}", report.families);
    let widest = report.set_aside.iter().max_by_key(|stretch| stretch.columns[1] - stretch.columns[0]).unwrap();
    assert_eq!((&*widest.taxon, widest.reason), ("t3", Reason::MissingEnd));
    assert!(report.summary.contains(&format!("Set aside: {} stretch", report.set_aside.len())), "{}", report.summary);
    assert_eq!(report.suspects[0].taxon, "t3");
}

#[test]
fn a_wrong_and_a_missing_exon_are_set_aside_and_leave_the_verdict() {
    let dataset = changed("geometric", |rows| {
        rows[1][100..160].reverse();
        rows[6][250..330].fill(GAP);
    });
    let report = run(&dataset, Effort::Standard);
    let has = |row: usize, reason: Reason, least: usize| {
        let of_row = report.set_aside.iter().filter(|stretch| stretch.taxon == dataset.tree.names()[row]);
        of_row.filter(|stretch| stretch.reason == reason).any(|stretch| stretch.columns[1] - stretch.columns[0] > least)
    };
    assert!(has(1, Reason::Unrelated, 35) && has(6, Reason::LoneGap, 50), "{:?}", report.set_aside);
    assert_eq!(report.verdict, Verdict::Geometric);
    assert!(holds(&report.parameters.mean_deletion_length, 4.0));
}

#[test]
fn one_long_row_is_named_and_the_complete_ones_are_not() {
    let stats = stdout(&mut command(&format!("stats {}", case("one-long-row"))));
    assert!(stats.contains("Homo_sapiens") && !stats.contains("Mus_musculus"), "{stats}");
    let report = infer(&format!("{} --effort quick", case("one-long-row")));
    let long: Vec<_> =
        report.set_aside.iter().filter(|stretch| stretch.columns[1] - stretch.columns[0] > 100).collect();
    assert_eq!((long.len(), &*long[0].taxon, long[0].reason), (1, "Homo_sapiens", Reason::UnrelatedEnd));
}

#[test]
fn the_simulations_get_the_holes_of_the_data() {
    // Each row lacks 45% in one piece, which hides about as many of its indels.
    let dataset = changed("zipf", |rows| {
        let width = rows[0].len();
        for (r, row) in rows.iter_mut().enumerate() {
            let hole = &mut row[r * 5 % 8 * width / 14..][..9 * width / 20];
            hole.iter_mut().filter(|code| **code != GAP).for_each(|code| *code = UNKNOWN);
        }
    });
    let total = |dataset: &Dataset| {
        let found = run(dataset, Effort::Quick).parameters;
        found.insertion_rate.median + found.deletion_rate.median
    };
    let allowed_for = total(&dataset);
    let ignored = total(&Dataset { holes: Vec::new(), ..dataset });
    assert!(allowed_for > 1.2 * ignored, "{allowed_for} against {ignored}");
}

#[test]
fn a_default_prior_widens_itself_and_a_users_stays() {
    let report = infer(&case("rate-above-prior"));
    assert!(holds(&report.parameters.insertion_rate, 0.3) && holds(&report.parameters.deletion_rate, 0.3));
    assert_eq!(report.widened_priors[&Quantity::TotalRate], report.prior.range(Quantity::TotalRate));
    assert!(report.adequacy.fits && report.warnings.iter().any(|warning| warning.contains("widened")));

    let fixed = infer(&format!("{} --prior total_rate=0.01,0.2 --effort quick", case("rate-above-prior")));
    assert_eq!(fixed.prior.range(Quantity::TotalRate), [0.01, 0.2]);
    assert!(fixed.wider_priors.contains_key(&Quantity::TotalRate));
}

#[test]
fn three_gaps_give_a_wide_answer() {
    let report = infer(&case("near-identical-overconfident"));
    assert!(report.verdict == Verdict::Inconclusive && report.variants.rim < 0.9, "{:?}", report.variants);
    let found = &report.parameters;
    assert!(
        holds(&found.root_length, 3_000.0) && holds(&found.insertion_rate, 0.04) && holds(&found.deletion_rate, 0.04)
    );
}

#[test]
fn two_gaps_settle_nothing_without_saying_so() {
    let report = infer(&case("verdict-from-two-gaps"));
    let first_sentence = report.summary.split(". ").next().unwrap();
    assert!(report.verdict == Verdict::Inconclusive || first_sentence.contains("rests on only"), "{}", report.summary);
}

#[test]
fn rows_that_differ_only_by_gaps_are_refused() {
    assert!(
        refusal(&mut command(&format!("infer {}", case("identical-but-for-gaps")))).contains("little but their gaps")
    );
}

#[test]
fn the_deletion_bias_names_its_root() {
    let pair = "www/examples/zipf.fasta www/examples/zipf.nwk --effort quick";
    let given = infer(pair);
    // The true rates are 0.04 and 0.02.
    let bias = given.deletion_bias.unwrap();
    assert!((bias.low..bias.high).contains(&2.0) && bias.probability <= given.variants.rim, "{bias:?}");
    assert_eq!(given.input.root, Some(Root::Given));

    let rooted = infer(&format!("{pair} --outgroup t3,absent"));
    assert_eq!((rooted.input.root, &rooted.input.outgroup[..]), (Some(Root::Outgroup), &["t3".to_owned()][..]));
    let tree = indelscope::input::read_tree(&File::new("t", rooted.tree.clone().unwrap())).unwrap();
    let tip = tree.nodes().iter().find(|node| node.is_tip() && tree.names()[node.tips.start as usize] == "t3").unwrap();
    assert_eq!(tip.parent, 0);
    assert!(rooted.bias_sentence().unwrap().contains("outgroup, t3") && rooted.warnings.concat().contains("absent"));
    assert!(indelscope::export::command_line(&rooted.input, &rooted.settings).contains("--outgroup"));

    assert!(refusal(&mut command(&format!("infer {pair} --outgroup absent"))).contains("cannot be the outgroup"));
    assert!(refusal(&mut command(&format!("infer {pair} --outgroup t1,t5"))).contains("no branch of the tree parts"));
}

#[test]
fn the_papers_method_takes_the_alignment_as_given() {
    let report = infer("www/examples/truncated.fasta www/examples/truncated.nwk --method paper --effort quick");
    assert!(report.set_aside.is_empty() && report.widened_priors.is_empty());
    assert_eq!(report.statistics, report.input.statistics);
}

#[test]
fn the_viewer_counts_no_gap_that_was_set_aside() {
    let read = |ending: &str| file(&path(&format!("www/examples/truncated.{ending}")));
    let settings = indelscope::report::Settings { effort: Effort::Quick, ..Default::default() };
    let dataset = Dataset::read(&read("fasta"), &read("nwk")).unwrap();
    let (report, view) =
        indelscope::run::analyse(dataset, &settings, &mut |_| std::ops::ControlFlow::Continue(())).unwrap();
    let gaps = indelscope::summary::statistics::NAMES.iter().position(|name| name.0 == "TOT_NUM_GAPS").unwrap();
    let whole = view.unwrap();
    let view = whole.with_set_aside(&report.set_aside);
    let (cut, _) = view.set_aside.iter().max_by_key(|(block, _)| block.columns.len()).unwrap();
    let [before, after] =
        [&whole, &view].map(|view| view.counted_by(gaps).gaps.iter().map(|gap| gap.columns.len()).max().unwrap());
    assert_eq!(view.set_aside.len(), report.set_aside.len());
    assert!(before >= cut.columns.len() && after < cut.columns.len(), "{before}, {after} and {cut:?}");
}

#[test]
fn wrong_stretches_among_close_relatives_do_not_rescale_the_tree() {
    let tree = indelscope::tree::Tree::random(12, 0.0005, &mut stream(1, Purpose::Test, 0));
    let source = Source::Sample(vec![Parameters::simple(Family::Zipf, 2.0, 3_000, 0.1)]);
    let batch = Batch::new(&tree, source, &Substitution::typical(Alphabet::Dna), false, 1).unwrap();
    let (_, mut rows) = batch.alignments(0..1).unwrap().remove(0);
    for (r, row) in rows.iter_mut().enumerate().step_by(2) {
        row[200 * (r + 1)..][..90].reverse();
    }
    let alignment = File::new("a", fasta::write(Alphabet::Dna, tree.names(), &rows));
    let scale = |factor| {
        Dataset::read(&alignment, &File::new("t", newick::write(&tree.scaled(factor)))).unwrap().overview.tree_scale
    };
    assert_eq!(scale(1.0), 1.0);
    assert!((50.0..200.0).contains(&scale(0.01)), "{}", scale(0.01));
}
