//! The Gaps tool, through the command.

use crate::shared_data::data;
use crate::{command, refusal, stdout, tsv};
use indelscope::gaps::evaluation::Evaluation;
use indelscope::gaps::{GapModel, GapReport};
use std::path::Path;

const PAIR: &str = "www/examples/pair.fasta";

fn judged(arguments: &str) -> GapReport {
    serde_json::from_str(&stdout(&mut command(&format!("gaps {arguments} --json")))).unwrap()
}

fn on_text(text: &str, arguments: &str, check: impl FnOnce(&mut std::process::Command)) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("pair"), text).unwrap();
    check(command(&format!("gaps pair {arguments}")).current_dir(&folder));
}

#[test]
fn every_built_in_model_judges_and_other_scores_get_no_significance() {
    for arguments in [
        PAIR,
        &format!("{PAIR} --local"),
        "www/examples/zipf.fasta --pair t1 5",
        "www/examples/zipf.fasta --pair 1 t5 --local",
    ] {
        let report = judged(arguments);
        assert!(
            report.calibrated && !report.gaps.is_empty() && report.gaps.iter().all(|gap| gap.p_value.is_some()),
            "{arguments}"
        );
        for gap in &report.gaps {
            assert!(
                (gap.start - 1..).take(gap.length).all(|c| report.rows.iter().any(|row| row.as_bytes()[c] == b'-'))
            );
        }
    }
    let report = judged(&format!("{PAIR} --matrix pam250"));
    assert!(report.gaps.iter().all(|gap| gap.p_value.is_none() && gap.reliability == gap.posterior));
    assert!(report.warnings[0].starts_with("No chain was trained for global alignment under PAM250"));
}

#[test]
fn sequences_are_read_as_people_paste_them() {
    let clean = ">=x\nMKWVTFISLLFLFSSAYSRGVFRRDAHKSEVAHRFKDLGE\n>y\nMKWVTFLLLLFSRGVFRRDTHKSWWCEIAHRFKDLGE\n";
    let messy = "\u{feff}>=x\r\n 1 mkwvtfisll flfssaysrg\r\n21 vfrrdahkse vahrfkdlge*\r\n\r\n>y\r\nMKWVTFLLLLF---SRGVFRRDTHKSWWCEIAHRFKDLGE";
    on_text(clean, "--out out", |clean| {
        let printed = stdout(clean);
        on_text(messy, "", |messy| assert_eq!(stdout(messy), printed));
        let table = tsv(&std::fs::read(clean.get_current_dir().unwrap().join("out/gaps.tsv")).unwrap());
        assert_eq!((&*table[0]["residues"], &*table[1]["residues"]), ("'=x 12-17", "y 24-26"));
    });
    on_text(">a\nWWWW\n>b\nPPPP", "--local", |unrelated| assert!(stdout(unrelated).starts_with("No part")));
}

#[test]
fn only_gaps_between_related_stretches_are_reliable() {
    let file = crate::file(&crate::path("www/examples/zipf.fasta"));
    let bases = indelscope::gaps::Sequence::read_all(&file).unwrap()[0].letters.replace('-', "");
    let judged = |x: &str, y: &str, check: fn(GapReport)| {
        on_text(&format!(">x\n{x}\n>y\n{y}"), "--json", |gaps| check(serde_json::from_str(&stdout(gaps)).unwrap()));
    };
    judged(&bases[..200], &bases[250..], |unrelated| {
        assert!(!unrelated.related && unrelated.gaps.iter().all(|gap| !gap.reliable))
    });
    for start in (100..400).step_by(50) {
        judged(&bases[start..start + 100], &bases, |fragment| assert!(fragment.gaps.iter().all(|gap| !gap.reliable)));
    }
    let with = |middle: &str| format!("{}AC{middle}CA{}", &bases[..200], &bases[200..]);
    judged(&with("G"), &with(""), |plain| assert!(plain.gaps[0].reliable, "{:?}", plain.gaps));
}

#[test]
fn bad_input_is_refused() {
    let cases = [
        (">a\nACGT".to_owned(), "", "only one sequence"),
        (">a\nACGT\n>b\nACGT\n>c\nACGT".into(), "", "a, b and c. Choose two"),
        (">a\nACGT\n>b\nACGT\n>c\nACGT".into(), "--pair a z", "z names no single sequence"),
        (">a\nAC%GT\n>b\nACGT".into(), "", "line 1: sequence a has '%'"),
        (">a\n>b\nACGT".into(), "", "sequence a has no residues"),
        (">a\nMKWF\n>b\nACGT".into(), "--matrix dna", "no nucleotide residue"),
        (format!(">a\n{}\n>b\n{}", "ACGT".repeat(20), "MKWF".repeat(20)), "", "a is DNA, but b is protein"),
        (format!(">a\n{0}\n>b\n{0}", "ACGT".repeat(5_000)), "", "past the limit"),
        (">a\nACGT\n>b\nACGT".into(), "--extend 12", "extending a gap is 12"),
        (">a\nACGTTG\n>b\nACGTG".into(), "--matrix blosum62", "are DNA, but BLOSUM62 is for protein"),
        (format!(">a\n{0}\n>b\n{0}", "MKWF".repeat(4)), "--matrix dna", "are protein, but DNA +5/-4 is for DNA"),
        ("P69905".into(), "", "P69905 looks like an accession"),
        ("sp|P69905|HBA_HUMAN NP_000509.1".into(), "", "looks like an accession"),
        (">a\nNM_000518.5\n>b\nMKWF".into(), "", "line 1: NM_000518.5 looks like an accession"),
        ("Q9BYF1 4HHB".into(), "", "Q9BYF1 looks like an accession"),
        ("H-Tyr-Gly-Gly-Phe-Met-NH2".into(), "", "three-letter codes"),
        ("Met-Val-Leu-Ser-Pro".into(), "", "three-letter codes"),
        (">a\nMVLS\n>b\nMET VAL HIS LEU THR".into(), "", "line 3: sequence b is in three-letter codes"),
        (">".into(), "", "a > has no name after it"),
        ("((a:1,b:1):1,c:1);".into(), "", "this is a tree"),
        (">a\nACGT\n>b\nACGT".into(), "--extend 0.333", "at most two decimals"),
        (">a\nACGT\n>b\nACGT".into(), "--model pair", "not a model of gaps"),
    ];
    for (text, arguments, words) in cases {
        on_text(&text, arguments, |gaps| {
            let message = refusal(gaps);
            assert!(message.contains(words), "{message}");
        });
    }
    assert!(refusal(&mut command(&format!("gaps train {PAIR} --out never"))).contains("Add more families"));
    assert!(refusal(&mut command(&format!("gaps evaluate {PAIR}"))).contains("not a reference alignment"));
}

#[test]
fn a_model_of_the_other_alphabet_is_refused_and_so_is_one_among_the_families() {
    let model = "tests/data/gap-models/format-1.json";
    assert!(refusal(&mut command(&format!("gaps {PAIR} --model {model}"))).contains("are protein, but"));
    let message = refusal(&mut command(&format!("gaps evaluate www/examples/zipf.fasta {model}")));
    assert!(message.contains("format-1.json: this is a saved model"), "{message}");
}

#[test]
fn silk_is_a_protein_if_the_matrix_says_so() {
    on_text(">a\nGAGAGSGAGAGSGAGAGSGAGAGY\n>b\nGAGAGSGAGAGSGAGAGY", "--matrix blosum62", |gaps| {
        assert!(stdout(gaps).contains("BLOSUM62"))
    });
}

#[test]
fn the_other_strand_is_tried_and_numbered_as_it_was_given() {
    let report = judged("tests/data/cases/pair-opposite-strand/pair.fasta");
    assert_eq!((report.reversed, report.score, report.gaps.len(), report.gaps[0].length), (true, 1627.0, 1, 20));
    assert!(report.explanation().contains("b lies on the other strand"));
    let swapped = judged("tests/data/cases/pair-opposite-strand/pair.fasta --pair b a");
    // The gap can slide by a base or two.
    let [given, turned] = [report.gaps[0].residues[0], swapped.gaps[0].residues[1]].map(Option::unwrap);
    assert!(given[0].abs_diff(turned[0]) <= 3 && turned[1] == turned[0] + 19, "{given:?} {turned:?}");
    assert!(!judged("www/examples/zipf.fasta --pair 1 2").reversed);
}

#[test]
fn fractional_costs_give_biopythons_score() {
    // From Biopython's PairwiseAligner, with the two unknown residues at -1, as here.
    let report = judged("tests/data/cases/pair-fractional-extend/pair.fasta --open 10 --extend 0.5");
    assert_eq!((report.score, report.gaps[0].length), (1031.5, 10));
}

#[test]
fn a_local_result_gives_its_ranges_under_names_that_differ() {
    let text = ">Homo sapiens HBA1\nPPPPPPPPPPMKWVTFISLLFLFSSAYSRGVFRRDAHKSE\n>Homo sapiens HBB\nMKWVTFISLLFLFSSAYSRGVFRRDAHKSE";
    on_text(text, "--local --json", |gaps| {
        let report: GapReport = serde_json::from_str(&stdout(gaps)).unwrap();
        assert!(report.explanation().contains("11 to 40 of HBA1 (75% of it), and 1 to 30 of HBB (100% of it)"));
    });
}

#[test]
fn a_reliability_just_under_the_threshold_is_not_rounded_up_to_it() {
    let mut report = judged(PAIR);
    report.gaps.truncate(1);
    (report.gaps[0].reliability, report.gaps[0].reliable) = (0.7998, false);
    assert_eq!(report.table().rows[0][3].rounded(), "0.799");
    let whole = indelscope::plot::gaps::Excerpt::whole(report.into());
    assert!(indelscope::plot::gaps::SHADED.svg(&whole).split_whitespace().collect::<String>().contains(">79<"));
}

fn simulate(folder: &Path, seeds: std::ops::Range<u32>) {
    std::fs::create_dir(folder).unwrap();
    let model = "--family zipf --root-length 200 --insertion-rate 0.03 --deletion-rate 0.03 --insertion-shape 1.7 --deletion-shape 1.7";
    for seed in seeds {
        let family = stdout(&mut command(&format!(
            "simulate www/examples/geometric.nwk {model} --alphabet protein --seed {seed}"
        )));
        std::fs::write(folder.join(format!("{seed}.fasta")), family).unwrap();
    }
}

#[test]
fn a_trained_model_is_calibrated_on_families_that_it_never_saw() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| stdout(command(arguments).current_dir(&folder));
    simulate(&folder.path().join("training"), 0..20);
    simulate(&folder.path().join("test"), 20..40);
    run("gaps train training --matrix blosum50 --open 13 --extend 2 --out model.json");
    let evaluation: Evaluation = serde_json::from_str(&run("gaps evaluate test --model model.json --json")).unwrap();
    // Twenty families leave each rate with a standard error of about 0.02.
    assert!(
        evaluation.calibration_error.unwrap().value < 0.06 && evaluation.gain.unwrap().low > 0.0,
        "{}",
        evaluation.sentence()
    );
    let report: GapReport =
        serde_json::from_str(&run("gaps test/20.fasta --pair 1 9 --model model.json --json")).unwrap();
    assert!(report.calibrated && report.scoring.open == 13.0);
    assert!(
        evaluation.warnings.is_empty()
            && evaluation.sentence().contains("scored was trained on 900 pairs in 20 families")
    );
    let family = std::fs::read_to_string(folder.path().join("training/3.fasta")).unwrap();
    std::fs::write(folder.path().join("fewer.fasta"), family.rsplit_once('>').unwrap().0).unwrap();
    let seen: Evaluation =
        serde_json::from_str(&run("gaps evaluate fewer.fasta test/21.fasta --model model.json --json")).unwrap();
    assert!(seen.warnings[0].contains("trained on 1 of these same families"));
    let error = seen.calibration_error.unwrap();
    assert!(error.low <= error.value && error.value <= error.high);
}

#[test]
fn a_model_from_one_family_is_not_called_calibrated() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| stdout(command(arguments).current_dir(&folder)).replace('\n', " ");
    std::fs::create_dir(folder.path().join("one")).unwrap();
    std::fs::copy(crate::path("tests/data/truth/protein16/000.fasta"), folder.path().join("one/0.fasta")).unwrap();
    assert!(run("gaps train one --out model.json").contains("in 1 family. Reliability was not calibrated"));
    assert!(run("gaps evaluate one --model model.json").contains("It has no calibrated reliability"));
    // An earlier release would have fitted its weights.
    let old = std::fs::read_to_string(crate::path("src/gaps/models/protein-global.json")).unwrap();
    std::fs::write(folder.path().join("old.json"), old.replace("in 302 families", "in 1 families")).unwrap();
    assert!(run("gaps one/0.fasta --pair 1 9 --model old.json --json").contains("\"calibrated\": false"));
}

/// Every format that was ever released must still open, whole.
#[test]
fn saved_models_open() {
    let saved = crate::file(&crate::path("tests/data/gap-models/format-1.json"));
    assert_eq!(saved.read(GapModel::from_json).unwrap().to_json().as_bytes(), saved.bytes);
    assert!(GapModel::from_json(r#"{"format": 2}"#).unwrap_err().problem.to_string().contains("newer release"));
}

#[test]
#[ignore = "needs INDELSCOPE_DATA"]
fn the_structural_baseline_is_reproduced_and_passed() {
    // For Con, Sig1, Sig4, Sig7 and Post in thousandths: precision at three recalls and AUC. Then precision and recall
    // of Con, Sig1 and Sig7, and the unpaired label's AUC of those and Post.
    #[rustfmt::skip]
    let pools = [
        ("sup", "", [75_972, 44_580, 258_029, 180_724, 224_551],
            [872, 840, 800, 644, 859, 821, 781, 613, 833, 805, 772, 605, 824, 795, 759, 593, 892, 859, 811, 670,
             787, 584, 857, 76, 814, 135, 571, 526, 516, 561]),
        ("twi", "", [-55_749, 11_901, 73_173, 50_072, 64_021],
            [902, 843, 784, 641, 822, 788, 746, 590, 796, 789, 752, 591, 806, 786, 745, 588, 891, 844, 804, 667,
             766, 608, 793, 57, 799, 120, 584, 515, 516, 583]),
        ("sup", "--local", [437_689, 10_956, 33_034, 19_400, 26_761],
            [789, 722, 663, 595, 807, 705, 639, 580, 753, 672, 630, 559, 739, 668, 624, 550, 838, 754, 697, 639,
             746, 193, 812, 97, 711, 160, 567, 563, 537, 569]),
        ("twi", "--local", [46_949, 1_824, 5_885, 2_946, 4_645],
            [705, 592, 527, 547, 554, 552, 524, 526, 640, 548, 522, 531, 623, 545, 527, 528, 707, 636, 598, 623,
             620, 201, 584, 70, 616, 141, 553, 544, 536, 538]),
    ];
    let mut gains = 0;
    for (pool, mode, counts, rates) in pools {
        let mut files: Vec<_> =
            std::fs::read_dir(data("structural")).unwrap().map(|entry| entry.unwrap().path()).collect();
        files.retain(|path| path.file_name().unwrap().to_string_lossy().starts_with(pool));
        files.sort();
        let found: Evaluation =
            serde_json::from_str(&stdout(command(&format!("gaps evaluate --json {mode}")).args(files))).unwrap();
        println!("{pool}: {}", found.sentence());
        assert_eq!(
            [
                found.score_sum as i64,
                found.gaps as i64,
                found.positions as i64,
                found.surplus as i64,
                found.unpaired as i64
            ],
            counts
        );
        let rules = &found.rules;
        let ours = (rules[..5].iter().flat_map(|rule| rule.precision_at.into_iter().chain([rule.auc])))
            .chain([0, 1, 3].into_iter().flat_map(|k| [rules[k].precision, rules[k].recall]))
            .chain([0, 1, 3, 4].map(|k| rules[k].auc_unpaired));
        for (index, (ours, wanted)) in ours.zip(rates).enumerate() {
            assert!((ours - f64::from(wanted) / 1e3).abs() <= 0.005, "{pool} {mode}, rate {index}: {ours}");
        }
        gains += u32::from(found.gain.unwrap().value >= 0.02 && found.calibration_error.unwrap().value < 0.03);
    }
    assert!(gains >= 3);
}
