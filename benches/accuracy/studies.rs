//! The paper's method on the truth sets, and a study's intervals for the families' shares.

use crate::cases::{self, percent};
use crate::classifiers::{Classifiers, describe};
use crate::common::Setting;
use indelscope::infer::{infer, paper};
use indelscope::model::{Family, Model};
use indelscope::numeric::mean;
use indelscope::pipeline::{Pipeline, Workers};
use indelscope::random::{Purpose, stream};
use indelscope::report::{Method, Settings};
use indelscope::simulate::Residues;
use indelscope::study::shares::shares;
use indelscope::summary::statistics::UNIQUE_GAPS;
use indelscope::summary::statistics_of;
use rand::RngExt;
use std::ops::ControlFlow;

/// One table of 3,000,000 rows a tree classifies all 300 alignments. One whole run gives the two matrices.
pub fn paper() {
    let monitor = &mut |_| ControlFlow::Continue(());
    for setting in Setting::both() {
        let cases = cases::truth(&setting);
        let statistics: Vec<_> = cases.iter().map(|case| statistics_of(&case.rows)).collect();
        let votes =
            paper::classify(&setting.tree, &setting.substitution, &setting.prior(), &statistics, monitor).unwrap();
        let answers: Vec<_> = cases.iter().map(|case| case.truth.family as usize).zip(votes).collect();
        println!("{}\n  on the truth set: {}", setting.name, describe(&answers));
        let report = infer(
            &setting.dataset(&cases[0].rows),
            &Settings { method: Method::Paper, ..Settings::default() },
            monitor,
        )
        .unwrap();
        for (name, scores) in
            [("corrected rows", report.corrected_validation.unwrap()), ("realigned simulations", report.validation)]
        {
            println!("  on {name}: {:.1}%, {:?}", 100.0 * scores.accuracy, scores.confusion);
        }
    }
}

/// Studies of 60 genes on the dna6 tree. A gene's family is drawn by the true shares, and its parameters from the
/// priors until it has 15 unique gaps.
pub fn shares_cover() {
    const STUDIES: usize = 100;
    const GENES: usize = 60;
    let [setting, _] = Setting::both();
    let classifiers = Classifiers::train(&setting);
    let prior = setting.prior();
    let residues = Residues::new(&setting.substitution, &setting.tree);
    let pipeline = Pipeline::new(&setting.tree, setting.substitution.alphabet, true);
    for (seed, truth) in (109..).zip([[0.7, 0.25, 0.05], [0.2, 0.4, 0.4], [0.1, 0.8, 0.1]]) {
        let genes = Workers::new(&setting.tree).map(0..STUDIES * GENES, |workspace, index| {
            let mut rng = stream(seed, Purpose::Simulate, index);
            let at: f64 = rng.random();
            let family = Family::ALL[usize::from(at > truth[0]) + usize::from(at > truth[0] + truth[1])];
            loop {
                let model = Model { family, ..Model::draw(&mut rng) };
                workspace.simulator.draw(&mut rng, |rng| prior.draw(model, rng)).unwrap();
                if workspace.simulator.history().events.len() >= 8 {
                    let rows = &workspace.alignment(&pipeline, &residues, &mut rng);
                    if statistics_of(rows)[UNIQUE_GAPS] >= 15.0 {
                        return classifiers.as_given(rows);
                    }
                }
            }
        });
        let estimates: Vec<_> = genes.chunks(GENES).map(shares).collect();
        for (family, truth) in Family::ALL.into_iter().zip(truth) {
            let covered =
                percent(estimates.iter().map(|shares| (shares[family].low..=shares[family].high).contains(&truth)));
            let over = |value: fn(indelscope::report::Interval) -> f64| {
                mean(&estimates.iter().map(|shares| value(shares[family])).collect::<Vec<_>>())
            };
            let median = over(|interval| interval.median);
            let width = over(|interval| interval.high - interval.low);
            println!(
                "{:<10} true {truth:.2}, estimated {median:.2}, interval width {width:.2}, covered {covered}",
                family.name()
            );
        }
    }
}
