//! A study's pooled values, its groups, and what it names.

use crate::{command, file, path, refusal, stdout, tsv};
use indelscope::formats::File;
use indelscope::infer::infer;
use indelscope::input::Dataset;
use indelscope::model::Measure;
use indelscope::random::{Purpose, stream};
use indelscope::report::{Effort, EventsChoice, Interval, Report, Settings};
use indelscope::study::{self, Population, Study, Summary};
use serde_json::Value;
use std::fs;
use std::ops::ControlFlow;
use std::sync::LazyLock;

fn reports(population: &Population, genes: u64, seed: u64) -> Vec<Report> {
    let settings = Settings { effort: Effort::Quick, events: EventsChoice::Never, ..Settings::default() };
    let report = |index| {
        let [alignment, tree] = population.gene("gene", &mut stream(seed, Purpose::Simulate, index));
        infer(&Dataset::read(&alignment, &tree).unwrap(), &settings, &mut |_| ControlFlow::Continue(())).unwrap()
    };
    (0..genes).map(report).collect()
}

fn population() -> Population {
    Population { taxa: 15..=15, root_length: 400..=400, total_rate: 0.055, ..Population::default() }
}

/// With the faults of real genes, a bias of 2 and a mean length of 4.
static ALIKE: LazyLock<Vec<Report>> = LazyLock::new(|| reports(&population(), 40, 40));

fn study_of<'a>(reports: impl IntoIterator<Item = &'a Report>) -> Study {
    let files =
        reports.into_iter().zip(0..).map(|(report, index)| File::new(format!("g{index:02}.json"), report.to_json()));
    Study::from_files(files.collect()).unwrap()
}

fn pooled(summary: &Summary, measure: Measure) -> Option<(Interval, usize)> {
    summary.pool.pooled.estimates[measure].as_ref().map(|estimate| (estimate.interval, estimate.datasets))
}

/// Within three standard deviations, where the interval has 1.96.
fn is_near(interval: Interval, truth: f64) -> bool {
    libm::log(interval.median / truth).abs() < 3.0 / 1.96 * libm::log(interval.high / interval.median)
}

#[test]
fn forty_genes_with_faults_give_narrow_intervals_around_the_truth() {
    let summary = study_of(&*ALIKE).summary(&[]);
    for (measure, truth) in Measure::ALL.into_iter().zip([2.0, 0.055, 4.0, 4.0, 4.0]) {
        let (interval, _) = pooled(&summary, measure).unwrap();
        assert!(is_near(interval, truth), "{measure:?}: {interval:?}");
        assert!(!Measure::MAIN.contains(&measure) || interval.high < 1.8 * interval.low, "{measure:?}: {interval:?}");
    }
    assert!(summary.paragraph().starts_with("Deletions outnumber insertions"));
    assert_eq!((&summary.outliers[..], &summary.taxa[..]), (&[][..], &[][..]));
}

#[test]
fn trimmed_genes_do_not_pull_the_bias_even_where_each_is_too_small_to_show_it() {
    let small = Population { is_trimmed: true, deletion_bias: 1.0, total_rate: 0.025, ..population() };
    let trimmed = reports(&small, 16, 41);
    assert!(trimmed.iter().any(|report| !report.input.trimmed));
    let alone = study_of(&trimmed).summary(&[]);
    assert!(pooled(&alone, Measure::DeletionBias).is_none() && pooled(&alone, Measure::MeanDeletionLength).is_some());
    assert!(alone.notes().iter().any(|note| note.contains("trimming")));
    let mut study = study_of(ALIKE.iter().chain(&trimmed));
    let mixed = study.summary(&[]);
    let (bias, counted) = pooled(&mixed, Measure::DeletionBias).unwrap();
    assert!(counted <= ALIKE.len() && is_near(bias, 2.0), "{counted}: {bias:?}");
    assert!(mixed.paragraph().contains(&format!("the deletion bias on {counted}")));

    // A group of the unrecognised ones is no less trimmed.
    let unnoticed = (ALIKE.len()..).zip(&trimmed).filter(|(_, report)| !report.input.trimmed);
    study.set_group(&Vec::from_iter(unnoticed.map(|(index, _)| format!("g{index}")).take(4)), "small").unwrap();
    let group = &study.summary(&[]).groups[0];
    assert!(group.datasets >= 2 && group.pool.pooled.estimates.deletion_bias.is_none());
}

#[test]
fn where_most_genes_were_projected_the_rest_give_no_bias_and_its_export_says_so() {
    let mut reports = ALIKE[..12].to_vec();
    reports[..9].iter_mut().for_each(|report| report.input.trimmed = true);
    let study = study_of(&reports);
    let summary = study.summary(&[]);
    assert!(pooled(&summary, Measure::DeletionBias).is_none());
    let files = indelscope::export::study::for_simulators(&study, &summary);
    assert_eq!(files.iter().filter(|(_, text)| text.contains("assumed equal")).count(), 2);
}

#[test]
fn rates_are_pooled_in_one_unit_and_lengths_in_one_alphabet() {
    let as_dna = |report: &Report| {
        let mut report = report.clone();
        report.substitution.alphabet = indelscope::alphabet::Alphabet::Dna;
        report
    };
    let dna: Vec<Report> = ALIKE[..20].iter().map(as_dna).collect();
    let mixed = study_of(dna.iter().chain(&ALIKE[20..])).summary(&[]);
    assert_eq!(Measure::MAIN.map(|measure| pooled(&mixed, measure).is_some()), [true, false, false]);
    assert_eq!(Measure::MAIN.map(|measure| mixed.comparisons[0].ratios[measure].is_some()), [true, false, false]);
    assert!(mixed.notes()[0].contains("different units") && mixed.paragraph().contains("amino acids"));

    // The same genes on trees that are twice too long.
    let stretched = |index| {
        let [alignment, tree] = population().gene("gene", &mut stream(40, Purpose::Simulate, index));
        let tree = indelscope::formats::newick::write(&indelscope::input::read_tree(&tree).unwrap().scaled(2.0));
        let dataset = Dataset::read(&alignment, &File::new("tree", tree)).unwrap();
        infer(&dataset, &ALIKE[0].settings, &mut |_| ControlFlow::Continue(())).unwrap()
    };
    let summary = study_of(&(0..12).map(stretched).collect::<Vec<_>>()).summary(&[]);
    assert!(is_near(pooled(&summary, Measure::TotalRate).unwrap().0, 0.055));
    assert!(summary.notes().iter().any(|note| note.contains("another unit")));
}

#[test]
fn older_reports_count_where_they_hold_enough_and_are_named_elsewhere() {
    let mut old = file(&path("tests/data/reports/format-1.json")).read(Report::from_json).unwrap();
    old.substitution = ALIKE[0].substitution.clone();
    old.adequacy.fits = true;
    let later = Report { version: "0.3.0".into(), log_moments: None, ..ALIKE[0].clone() };
    let counts = |summary: &Summary| Measure::MAIN.map(|measure| pooled(summary, measure).unwrap().1);
    let before = counts(&study_of(&ALIKE[1..]).summary(&[]));
    let summary = study_of(ALIKE[1..].iter().chain([&old, &later])).summary(&[]);
    assert_eq!(counts(&summary), [before[0], before[1] + 2, before[2] + 1]);
    let is_told =
        |why: &str, names: &str| summary.notes().iter().any(|note| note.contains(why) && note.contains(names));
    assert!(is_told("before release 0.4.0", "(g39 and g40)") && is_told("release 0.1.0", "(g39)"));
}

#[test]
fn a_report_with_senseless_numbers_spoils_no_pooled_value() {
    let mut odd = ALIKE[..3].to_vec();
    odd[0].log_moments.as_mut().unwrap().zipf.deletion_bias.mean = 1e300;
    odd[1].prior.log_rate_ratio = [1.0, -1.0];
    odd[1].prior.shapes.zipf = [-1.0, -1.0];
    odd[2].substitution.scale = 0.0;
    odd[2].log_moments = Some(Default::default());
    let study = study_of(odd.iter().chain(&ALIKE[3..]));
    let summary = study.summary(&[]);
    assert!(is_near(pooled(&summary, Measure::DeletionBias).unwrap().0, 2.0));
    assert!(indelscope::export::study::files(&study, &summary).iter().all(|(_, text)| !text.contains("NaN")));
}

#[test]
fn a_species_that_is_often_set_aside_is_named_whatever_its_genes_are_called() {
    let with_bad_assembly = |(report, gene): (&Report, usize)| {
        let mut report = report.clone();
        let longest = report.set_aside.iter().max_by_key(|stretch| stretch.columns[1] - stretch.columns[0]);
        let bad = longest
            .filter(|_| gene.is_multiple_of(2))
            .map(|stretch| indelscope::report::SetAside { taxon: "t3".into(), ..stretch.clone() });
        report.set_aside.extend(bad);
        report.set_aside.iter_mut().for_each(|stretch| stretch.taxon += &format!("|id{gene}"));
        let tree = indelscope::input::read_tree(&File::new("", report.tree.unwrap())).unwrap();
        let renamed = (1..=15).fold(indelscope::formats::newick::write(&tree), |text, tip| {
            text.replace(&format!("t{tip}:"), &format!("t{tip}|id{gene}:"))
        });
        Report { tree: Some(renamed), ..report }
    };
    let summary = study_of(&ALIKE.iter().zip(0..).map(with_bad_assembly).collect::<Vec<_>>()).summary(&[]);
    assert_eq!(Vec::from_iter(summary.taxa.iter().map(|taxon| (&*taxon.name, taxon.datasets))), [("t3", 40)]);
}

#[test]
fn the_example_shows_its_truth_through_the_command() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    let packed = indelscope::formats::archive::pack(study::example().into_iter().map(|file| (file.name, file.bytes)));
    fs::write(at("genes.zip"), packed).unwrap();
    let run = |more: &str| {
        let mut run = command(&format!("study genes.zip --effort quick --json --out out {more}"));
        run.current_dir(folder.path());
        run
    };
    let printed: Value = serde_json::from_str(&stdout(&mut run(""))).unwrap();
    let summary = &printed["summary"];
    let interval = |value: &Value| serde_json::from_value::<Interval>(value.clone()).unwrap();
    let bias = interval(&summary["pooled"]["deletion_bias"]);
    assert!(bias.low > 1.0 && bias.holds(2.5) && summary["pooled"]["total_rate"]["spread"].is_f64());
    let ratios = &summary["comparisons"][0];
    assert_eq!(ratios["groups"], serde_json::json!(["introns", "UTRs"]));
    assert!(interval(&ratios["mean_length"]).low > 1.0 && interval(&ratios["deletion_bias"]).holds(1.0));
    let rows = tsv(&fs::read(at("out/study.tsv")).unwrap());
    let odd = rows.iter().filter(|row| !row["disagrees"].is_empty());
    assert_eq!(Vec::from_iter(odd.map(|row| [&row["dataset"], &row["group"]])), [["UTRs/simulated 19", "UTRs"]]);
    assert!(fs::read_to_string(at("out/study_simulators/group1_introns/alisim.sh")).unwrap().contains("POW{"));

    fs::write(at("mine.csv"), "simulated 01,<i>\nsimulated 02,<i>\nsimulated 03,=b\nsimulated 04,=b\n").unwrap();
    stdout(&mut run("--groups mine.csv"));
    let html = fs::read_to_string(at("out/study.html")).unwrap();
    assert!(html.contains("&lt;i&gt;") && !html.contains("<i>") && html.contains("In no group: 20 data sets"));
    assert_eq!(tsv(&fs::read(at("out/study_comparisons.tsv")).unwrap())[0]["over"], "'=b");
    assert!(!at("out/study_simulators/group1_introns/alisim.sh").exists());
    fs::write(at("mine.csv"), "simulated 01,a\nsimulated 01,b\n").unwrap();
    assert!(refusal(&mut run("--groups mine.csv")).contains("mine.csv, line 2"));
}

#[test]
fn a_gene_need_not_have_the_outgroup_but_a_name_that_all_lack_is_told() {
    let gene = |name: &str, taxa| {
        Population { taxa: taxa..=taxa, ..population() }.gene(name, &mut stream(42, Purpose::Simulate, 0))
    };
    let mut study = Study::from_files([gene("large", 8), gene("small", 6)].concat()).unwrap();
    let settings = Settings { outgroup: vec!["t8".into()], exclude: vec!["t7,t99".into()], ..Settings::default() };
    study.resume(&settings, |_| None).unwrap();
    let outgroups =
        study.waiting().map(|pair| pair.inputs().dataset(&pair.settings(&settings)).unwrap().overview.outgroup);
    assert_eq!(Vec::from_iter(outgroups), [vec!["t8".to_owned()], vec![]]);
    let warnings = study.warnings();
    assert!(
        warnings[0].starts_with("No data set has t99,") && warnings[1].contains("1 data set: small"),
        "{warnings:?}"
    );
}
