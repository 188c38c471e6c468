//! What is taken away from a report.

use crate::inference::run;
use crate::{example, file};
use indelscope::alphabet::Alphabet;
use indelscope::export::{self, simulators};
use indelscope::formats::{File, fasta};
use indelscope::input::Dataset;
use indelscope::model::{Family, Parameters, Substitution};
use indelscope::pipeline::batch::{Batch, Moments, Source};
use indelscope::report::Effort;
use indelscope::summary::statistics::NAMES;
use indelscope::summary::statistics_of;
use std::collections::HashMap;

#[test]
fn names_stay_text_in_the_html_report() {
    let [alignment, tree] = ["fasta", "nwk"].map(|ending| {
        let text = std::fs::read_to_string(crate::path(&format!("www/examples/truncated.{ending}"))).unwrap();
        File::new("<img src=x>", text.replace("t3", "<script>x</script>"))
    });
    let html = export::html(&run(&Dataset::read(&alignment, &tree).unwrap(), Effort::Quick));
    assert!(html.contains("&lt;script&gt;") && !html.contains("<script") && !html.contains("<img"));
    // Each figure comes wide and narrow.
    assert_eq!((html.matches("<svg").count(), html.matches("Wygoda E, ").count()), (2 * 9, 1));
}

fn parameters(family: Family, [insertion_shape, deletion_shape]: [f64; 2]) -> Parameters {
    Parameters { family, root_length: 400, insertion_rate: 0.02, deletion_rate: 0.05, insertion_shape, deletion_shape }
}

#[test]
fn alisim_gets_means_and_rates_per_substitution() {
    let substitution =
        Substitution { frequencies: vec![0.1, 0.2, 0.3, 0.4], scale: 2.0, ..Substitution::typical(Alphabet::Dna) };
    let files: HashMap<_, _> =
        simulators::for_model(&example("zipf").tree, parameters(Family::Geometric, [0.25, 0.5]), &substitution)
            .into_iter()
            .collect();
    let wanted = "-m 'HKY{2}+F{0.1/0.2/0.3/0.4}+G4{1}' --length 400 --indel 0.01,0.025 --indel-size 'GEO{4},GEO{2}'\n";
    assert!(files["alisim.sh"].ends_with(wanted), "{}", files["alisim.sh"]);
    assert!(files["control.txt"].contains("[statefreq] 0.4 0.2 0.1 0.3"));
}

#[test]
#[ignore = "needs INDELible"]
fn indelible_makes_our_gaps_from_the_control_file() {
    const THEIRS: usize = 400;
    let tree = example("zipf").tree;
    let cases = [
        (Family::Zipf, [1.5, 2.0], Alphabet::Dna),
        (Family::Geometric, [0.2, 0.4], Alphabet::Protein),
        (Family::Poisson, [3.0, 6.0], Alphabet::Dna),
    ];
    for (family, shapes, alphabet) in cases {
        let folder = tempfile::tempdir().unwrap();
        let parameters = parameters(family, shapes);
        let substitution = Substitution { scale: 1.5, ..Substitution::typical(alphabet) };
        for (name, text) in simulators::for_model(&tree, parameters, &substitution) {
            let text = text
                .replace("gene 10 ", &format!("gene {THEIRS} "))
                .replace("[SETTINGS]", "[SETTINGS]\n[randomseed] 1");
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        crate::stdout(std::process::Command::new("indelible").current_dir(&folder));
        let mut theirs = Moments::default();
        let mut ours = Moments::default();
        for number in 1..=THEIRS {
            let alignment =
                file(&folder.path().join(format!("simulated_TRUE_{number}.fas"))).read(fasta::read).unwrap();
            theirs.add(&statistics_of(&alignment.rows));
        }
        let batch = Batch::new(&tree, Source::Sample(vec![parameters]), &substitution, false, 1).unwrap();
        batch.statistics(0..40_000).unwrap().iter().for_each(|row| ours.add(row));
        // Of 81 means, all are within 4 standard errors 199 times in 200.
        let errors = (0..NAMES.len())
            .map(|k| (theirs.means()[k] - ours.means()[k]).abs() / ours.deviations()[k] * (THEIRS as f64).sqrt());
        let largest = errors.fold(0.0, f64::max);
        println!("{family:?}: the largest difference is {largest:.1} standard errors");
        assert!(largest < 4.0);
    }
}

#[test]
fn a_tip_called_root_is_renamed_for_indelible() {
    let tree = indelscope::input::read_tree(&File::new("t", "(ROOT:1,(b:1,c:1):1);")).unwrap();
    let files =
        simulators::for_model(&tree, parameters(Family::Geometric, [0.5; 2]), &Substitution::typical(Alphabet::Dna));
    assert!(HashMap::<_, _>::from_iter(files)["control.txt"].contains("(ROOT_:1,"));
}

/// With stand-ins that print their arguments, since no package source of ours has an IQ-TREE with AliSim.
#[test]
#[cfg(unix)]
fn the_alisim_script_finds_a_recent_iqtree_and_gives_it_a_table_for_a_flat_zipf_law() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let model = parameters(Family::Zipf, [1.001, 1.5]);
    for (name, text) in simulators::for_model(&example("zipf").tree, model, &Substitution::typical(Alphabet::Dna)) {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let install = |name: &str, version: &str| {
        let script = format!(
            "#!/bin/sh\n[ $1 = --version ] && echo 'IQ-TREE multicore version {version} for Linux' || echo {name} \"$@\""
        );
        std::fs::write(folder.path().join(name), script).unwrap();
        std::fs::set_permissions(folder.path().join(name), PermissionsExt::from_mode(0o755)).unwrap();
    };
    let mut script = std::process::Command::new("sh");
    script.arg(folder.path().join("alisim.sh")).env("PATH", format!("{}:/usr/bin:/bin", folder.path().display()));
    ["iqtree3", "iqtree2", "iqtree"].iter().for_each(|name| install(name, "2.0.7"));
    assert!(String::from_utf8(script.output().unwrap().stderr).unwrap().contains("needs IQ-TREE 2.2"));
    for (name, version) in [("iqtree2", "2.3.6"), ("iqtree3", "3.0.1")] {
        install(name, version);
        let called = crate::stdout(&mut script);
        assert!(called.starts_with(&format!("{name} --alisim")), "{called}");
        assert!(called.ends_with("insertions,POW{1.5/150} --distribution alisim-lengths.txt\n"), "{called}");
    }
    let listed = std::fs::read_to_string(folder.path().join("alisim-lengths.txt")).unwrap();
    let lengths: Vec<f64> = listed.split_whitespace().skip(1).map(|length| length.parse().unwrap()).collect();
    assert!((indelscope::numeric::mean(&lengths) / model.insertion_law().mean() - 1.0).abs() < 0.01);
}
