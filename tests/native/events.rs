//! Which indels happened where, and the files that say so.

use crate::accuracy::reaches;
use crate::event_score::EventScore;
use crate::{command, file, path, refusal, stdout, tsv};
use indelscope::alignment::{Rows, ungapped};
use indelscope::alignment_view::AlignmentView;
use indelscope::alphabet::{Alphabet, GAP, UNKNOWN};
use indelscope::export;
use indelscope::formats::{File, fasta};
use indelscope::input::{Dataset, Preparation};
use indelscope::model::Kind::{self, Deletion, Insertion};
use indelscope::model::{Family, Parameters, Substitution};
use indelscope::pipeline::batch::{Batch, Source};
use indelscope::report::{Effort, Event, EventFilter, EventsChoice, FollowUp, Report, SURE, Settings};
use indelscope::run::{Saved, analyse};
use std::collections::HashMap;
use std::ops::{ControlFlow, Range};
use std::process::Command;

const TREE: &str = "(((a:0.03,b:0.03):0.03,c:0.06):0.03,((d:0.03,e:0.03):0.03,f:0.06):0.03);";

fn run(dataset: Dataset, settings: Settings) -> (Report, AlignmentView) {
    let settings = Settings { effort: Effort::Quick, ..settings };
    let (report, view) = analyse(dataset, &settings, &mut |_| ControlFlow::Continue(())).unwrap();
    (report, view.unwrap())
}

pub fn example(settings: Settings) -> (Report, AlignmentView) {
    run(crate::example("zipf"), settings)
}

/// Six proteins of 400 residues, in which the named rows lack the given columns.
fn planted(gaps: &[(&str, Range<usize>)]) -> Rows {
    let tree = indelscope::input::read_tree(&File::new("t", TREE)).unwrap();
    let source = Source::Sample(vec![Parameters::simple(Family::Zipf, 2.0, 400, 1e-9)]);
    let batch = Batch::new(&tree, source, &Substitution::typical(Alphabet::Protein), false, 1).unwrap();
    let (_, mut rows) = batch.alignments(0..1).unwrap().remove(0);
    for (taxa, columns) in gaps {
        taxa.bytes().for_each(|taxon| rows[usize::from(taxon - b'a')][columns.clone()].fill(GAP));
    }
    rows
}

fn text(rows: &Rows) -> String {
    fasta::write(Alphabet::Protein, &["a", "b", "c", "d", "e", "f"].map(String::from), rows)
}

fn read(alignment: &str, tree: &str) -> Dataset {
    Dataset::read(&File::new("a", alignment), &File::new("t", tree)).unwrap()
}

fn outline(report: &Report) -> Vec<(Kind, usize, String, [usize; 2])> {
    let outline = |event: &Event| (event.kind, event.length, event.taxa.concat(), event.columns);
    report.events.iter().flatten().map(outline).collect()
}

fn three_events() -> Rows {
    planted(&[("ab", 68..70), ("abcf", 150..153), ("f", 300..305)])
}

#[test]
fn planted_events_are_found_on_their_branches_and_numbered_by_the_reference() {
    let settings = Settings { reference: Some("c".into()), ..Settings::default() };
    let (report, _) = run(read(&text(&three_events()), TREE), settings);
    let expected = [(Deletion, 2, "ab", [69, 70]), (Insertion, 3, "de", [151, 153]), (Deletion, 5, "f", [301, 305])];
    assert_eq!(outline(&report), expected.map(|(kind, length, taxa, at)| (kind, length, taxa.to_owned(), at)));
    let events = report.events.unwrap();
    let labels: Vec<_> = events.iter().map(|event| event.reference.clone().unwrap().label).collect();
    assert_eq!(labels, ["Δ69-70", "ins150^151", "Δ298-302"]);
    assert!(events.iter().all(|event| event.support > 0.8 && !event.at_root));
}

#[test]
fn a_gap_that_the_aligner_split_is_one_event() {
    let mut rows = planted(&[("ab", 100..106), ("f", 300..302)]);
    for row in &mut rows[..2] {
        row.swap(103, 106);
    }
    let (report, _) = run(read(&text(&rows), TREE), Settings::default());
    assert_eq!(outline(&report).iter().map(|event| (event.1, &*event.2)).collect::<Vec<_>>(), [(6, "ab"), (2, "f")]);
}

#[test]
fn columns_are_the_files_where_it_has_codons_and_empty_columns() {
    const CODONS: &str = "GCT CGT AAT GAT TGT CAA GAA GGT CAT ATT CTG AAA ATG TTT CCT AGC ACT TGG TAT GTA";
    let by_letter: HashMap<char, &str> = "ARNDCQEGHILKMFPSTWYV".chars().zip(CODONS.split(' ')).collect();
    let coded = |line: &str| match line.starts_with('>') {
        true => format!("{line}\n------"),
        false => line.chars().map(|letter| *by_letter.get(&letter).unwrap_or(&"---")).chain(["\n"]).collect(),
    };
    let (report, _) =
        run(read(&text(&three_events()).lines().map(coded).collect::<String>(), TREE), Settings::default());
    assert_eq!(outline(&report)[0], (Deletion, 2, "ab".to_owned(), [6 + 205, 6 + 210]));
}

#[test]
fn what_is_set_aside_or_unknown_is_no_event() {
    let mut rows = planted(&[("ab", 68..70), ("c", 0..40), ("d", 200..260), ("e", 330..333)]);
    rows[4][315..345].iter_mut().filter(|code| **code != GAP).for_each(|code| *code = UNKNOWN);
    let (report, view) = run(read(&text(&rows), TREE), Settings::default());
    assert_eq!((outline(&report).len(), report.set_aside.len()), (1, 2), "{:?}", report.events);
    assert_eq!(view.alignment.rows, rows);
}

#[test]
fn an_event_at_the_root_is_flagged_until_an_outgroup_settles_it() {
    let alignment = text(&planted(&[("abc", 100..103), ("a", 200..201)]));
    let (report, _) = run(read(&alignment, TREE), Settings::default());
    assert!(report.events.as_ref().unwrap()[0].at_root);
    assert!(report.history().unwrap().paragraph().contains("An outgroup would settle"));
    let rooted = Dataset::prepare(
        &File::new("a", alignment),
        Some(&File::new("t", TREE)),
        &Preparation { outgroup: vec!["f".into()], ..Preparation::default() },
    )
    .unwrap();
    let first = &run(rooted, Settings::default()).0.events.unwrap()[0];
    assert_eq!((first.kind, first.taxa.concat(), first.at_root), (Deletion, "abc".to_owned(), false));
}

#[test]
fn an_indel_that_recurs_is_unsure_where_no_substitution_parts_the_two() {
    let alignment = text(&planted(&[("ac", 68..71), ("f", 200..203)]));
    let first = |tree: &str| run(read(&alignment, tree), Settings::default()).0.events.unwrap().remove(0);
    let [parted, unparted] = [TREE, &TREE.replacen("):0.03", "):0.00001", 1)].map(first);
    assert_eq!((parted.recurs, unparted.recurs), (1, 1));
    assert!(parted.support > 0.3 && unparted.support < 0.02, "{parted:?} {unparted:?}");
}

#[test]
fn the_reference_goes_by_its_rows_name_or_its_tips() {
    let dataset = read(&text(&three_events()).replace(">c", ">C the cow"), TREE);
    for name in ["c", "C", "C the cow"] {
        let (report, _) = run(dataset.clone(), Settings { reference: Some(name.into()), ..Settings::default() });
        assert_eq!(report.ancestry.unwrap().reference.unwrap(), "c");
    }
}

#[test]
fn a_polytomy_takes_events() {
    let star = "((a:0.06,b:0.06,c:0.06):0.06,d:0.06,e:0.06,f:0.06);";
    let (report, view) = run(read(&text(&planted(&[("abc", 68..70), ("f", 200..203)])), star), Settings::default());
    assert_eq!(outline(&report).iter().map(|event| event.1).collect::<Vec<_>>(), [2, 3]);
    assert!(view.with_events(&report.history().unwrap()).is_some());
    assert_eq!(report.ancestry.unwrap().branches.len(), 7);
}

#[test]
fn a_branch_with_many_events_is_named() {
    let gaps: Vec<_> = (1..12).map(|k| ("b", 30 * k..30 * k + 2)).chain([("d", 45..46), ("f", 75..78)]).collect();
    let (report, _) = run(read(&text(&planted(&gaps)), TREE), Settings::default());
    let history = report.history().unwrap();
    let named = history.ancestry.branches.iter().filter(|branch| branch.stands_out());
    assert_eq!(
        named.map(|branch| (history.node_name(branch.node), branch.observed)).collect::<Vec<_>>(),
        [("b".into(), 11)]
    );
}

#[test]
fn a_gap_finds_its_event_and_a_filter_its_own() {
    let (report, view) = run(read(&text(&three_events()), TREE), Settings::default());
    let history = report.history().unwrap();
    let view = view.with_events(&history).unwrap();
    let found = [(68, 0), (151, 2), (151, 3), (302, 5), (302, 4)].map(|(column, row)| view.event_at(column, row));
    assert_eq!(found, [Some(0), Some(1), Some(1), Some(2), None]);
    let all = EventFilter::default();
    assert_eq!(history.filtered(&EventFilter { kind: Some(Deletion), shortest: Some(3), ..all }), [2]);
    assert_eq!(history.filtered(&EventFilter { clade: 1, ..all }), [0]);
}

#[test]
fn the_files_hold_the_users_sequences_and_the_ancestors() {
    let rows = three_events();
    let (report, view) = run(read(&text(&rows), TREE), Settings::default());
    let files: HashMap<_, _> = export::files(&report, Some(&view)).into_iter().collect();
    assert_eq!(ungapped(&fasta::read(&files["ancestry/alignment.fasta"]).unwrap().rows), ungapped(&rows));
    let absent: Vec<_> =
        files["ancestry/ancestors.fasta"].lines().skip(1).step_by(2).map(|row| row.matches('0').count()).collect();
    assert_eq!(absent, [3, 3, 5, 3, 0]);
    assert_eq!(files["ancestry/indels.phy"], "6 3\na  110\nb  110\nc  010\nd  000\ne  000\nf  011\n");
    assert!(files["ancestry/jalview.features"].contains("deletion of 2\tb\t-1\t68\t69\tdeletion\t"));
    assert!(
        files["ancestry/tree.nex"].contains("deletions=1,supported=1,events=\"del2_at_69\",ancestor=\"node2\"]:0.03")
    );
    assert_eq!(tsv(files["events.tsv"].as_bytes())[1]["taxa"], "d,e");
    let tree = indelscope::input::read_tree(&File::new("t", files["ancestry/tree.nex"].clone())).unwrap();
    assert_eq!(Some(tree), view.tree);
}

#[test]
fn an_edited_history_gives_no_panic() {
    let (mut report, view) = example(Settings::default());
    report.ancestry.as_mut().unwrap().blocks[0].length = u32::MAX;
    assert_eq!(export::ancestry::files(&report.history().unwrap(), Some(&view)).len(), 3);
    report.events.as_mut().unwrap()[0].node = 1_000;
    assert!(report.history().is_none());
}

#[test]
fn events_can_be_left_out_and_older_runs_have_none() {
    let [with, without] =
        [EventsChoice::Auto, EventsChoice::Never].map(|events| example(Settings { events, ..Settings::default() }).0);
    assert_eq!(
        (&with.families, without.events.is_none(), without.follow_up(&FollowUp::WithEvents, &without.settings)),
        (&without.families, true, None)
    );
    let old = Saved::open(file(&path("tests/data/runs/format-1.indelscope"))).unwrap().report;
    assert!(old.history().is_none() && old.follow_up(&FollowUp::WithEvents, &old.settings).is_none());
    let message = refusal(&mut command("infer www/examples/zipf.fasta www/examples/zipf.nwk --reference nobody"));
    assert!(message.contains("called nobody, so it cannot be the reference"), "{message}");
}

/// The first ten of another simulator's set, against the rates that the whole set is held to.
#[test]
fn most_events_are_right_and_the_sure_ones_nearly_all() {
    let score = EventScore::of_folder(
        &path("tests/data/lifelike/protein-loops"),
        &Settings { effort: Effort::Quick, ..Settings::default() },
    );
    println!("{score}");
    let ([right, reported], [surely_right, sure]) = (score.counts(0.0), score.counts(SURE));
    assert!(reaches(right, reported, 0.75) && reaches(right, score.true_events, 0.6), "{score}");
    assert!(reaches(surely_right, sure, 0.92) && 5 * surely_right > score.true_events, "{score}");
    // Over ten bins, chance alone gives at most about 1.3 / √n.
    assert!(score.calibration_error() < 0.03 + 1.3 / (reported as f64).sqrt(), "{score}");
    assert!(reaches(score.runs - score.naming, score.runs, 0.95), "{score}");
}

#[test]
#[ignore = "needs IQ-TREE"]
fn iqtree_reads_both_matrices_of_indels() {
    let out = tempfile::tempdir().unwrap();
    stdout(command("infer www/examples/zipf.fasta www/examples/zipf.nwk --effort quick --out").arg(out.path()));
    let folder = out.path().join("ancestry");
    let characters = tsv(&file(&folder.join("indels.tsv")).bytes).len();
    for name in ["indels.nex", "indels.phy"] {
        let log = stdout(Command::new("iqtree2").args(["-s", name, "-m", "JC2", "-fast"]).current_dir(&folder));
        assert!(log.contains(&format!("Alignment has 8 sequences with {characters} columns")), "{log}");
    }
}

#[test]
fn jalviews_deletions_lie_beside_gaps_of_the_exported_alignment() {
    let (report, view) = example(Settings::default());
    let files: HashMap<_, _> = export::files(&report, Some(&view)).into_iter().collect();
    let aligned = fasta::read(&files["ancestry/alignment.fasta"]).unwrap();
    let features = files["ancestry/jalview.features"].lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let deletions: Vec<_> = features.filter(|fields| fields.get(5) == Some(&"deletion")).collect();
    assert!(deletions.len() > 20);
    for fields in deletions {
        let row = &aligned.rows[aligned.names.iter().position(|name| name == fields[1]).unwrap()];
        let columns: Vec<usize> = (0..row.len()).filter(|&column| row[column] != GAP).collect();
        let [start, end] = [3, 4].map(|field| columns[fields[field].parse::<usize>().unwrap() - 1]);
        assert!(row[start.saturating_sub(1)..=end + 1].contains(&GAP), "{fields:?}");
    }
}
