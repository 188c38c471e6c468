//! The default's classifier against the plain baseline. Both are trained once a tree on the same simulations,
//! which makes thousands of test alignments affordable.

use crate::cases::{self, percent};
use crate::common::Setting;
use indelscope::align::Aligner;
use indelscope::infer::dirichlet::Calibration;
use indelscope::infer::logistic::{Case, Logistic};
use indelscope::infer::network::{Guess, by_family, pool};
use indelscope::model::Model;
use indelscope::numeric::{argmax, deviation, mean};
use indelscope::pipeline::{Pipeline, Workers};
use indelscope::random::{Purpose, stream};
use indelscope::report::SURE;
use indelscope::simulate::Residues;
use indelscope::summary::features::{BASELINE, Features};
use indelscope::summary::statistics::UNIQUE_GAPS;
use rayon::prelude::*;

const TRAINING: usize = 4_000;

pub struct Classifiers<'a> {
    pipeline: Pipeline<'a>,
    calibration: Calibration<3>,
    baseline: Logistic<3>,
    /// The mean and deviation of each of the baseline's features.
    standards: Vec<(f64, f64)>,
}

fn guess(features: &Features) -> [f64; 3] {
    by_family(&Guess::new(&pool(features)).models())
}

fn baseline_case(standards: &[(f64, f64)], features: &[f32], target: [f64; 3]) -> Case<3> {
    let standardised = features.iter().zip(standards).map(|(&x, (centre, spread))| (f64::from(x) - centre) / spread);
    Case { inputs: standardised.chain([10.0]).collect(), offset: [0.0; 3], target, weight: 1.0 }
}

impl<'a> Classifiers<'a> {
    /// On realigned draws with 15 unique gaps or more.
    pub fn train(setting: &'a Setting) -> Self {
        let prior = setting.prior();
        let residues = Residues::new(&setting.substitution, &setting.tree);
        let pipeline = Pipeline::new(&setting.tree, setting.substitution.alphabet, true);
        let training = Workers::new(&setting.tree).map(0..TRAINING, |workspace, index| {
            let mut rng = stream(106, Purpose::Training, index);
            loop {
                let model = Model::draw(&mut rng);
                workspace.simulator.draw(&mut rng, |rng| prior.draw(model, rng)).unwrap();
                if workspace.simulator.history().events.len() >= 8 {
                    let observation = pipeline.observe(&workspace.alignment(&pipeline, &residues, &mut rng));
                    if observation.summary.statistics[UNIQUE_GAPS] >= 15.0 {
                        let label = std::array::from_fn(|family| f64::from(family == model.family as usize));
                        let features = pipeline.features(&observation);
                        return (guess(&features), features.whole, label);
                    }
                }
            }
        });
        let column = |k: usize| training.iter().map(|row| f64::from(row.1[k])).collect::<Vec<_>>();
        let standards: Vec<_> = (0..BASELINE).map(column).map(|values| (mean(&values), deviation(&values))).collect();
        let cases: Vec<_> = training.iter().map(|row| baseline_case(&standards, &row.1, row.2)).collect();
        let baseline = Logistic::fit(&cases.iter().collect::<Vec<_>>(), BASELINE + 1, 1.0);
        Self { pipeline, calibration: Calibration::fit(training.iter().map(|row| (row.0, row.2))), baseline, standards }
    }

    fn features(&self, rows: &[Vec<u8>]) -> Features {
        self.pipeline.features(&self.pipeline.observe(rows))
    }

    /// The default's probabilities for the rows as they are aligned.
    pub fn as_given(&self, rows: &[Vec<u8>]) -> [f64; 3] {
        self.calibration.apply(guess(&self.features(rows))).0
    }

    pub fn realigned(&self, rows: &[Vec<u8>]) -> [f64; 3] {
        self.as_given(&self.pipeline.align(rows.to_vec(), &mut Aligner::default()))
    }

    fn plain(&self, rows: &[Vec<u8>]) -> [f64; 3] {
        self.baseline.predict(&baseline_case(&self.standards, &self.features(rows).whole, [0.0; 3]))
    }
}

/// From pairs of the true family and its probabilities.
pub fn describe(answers: &[(usize, [f64; 3])]) -> String {
    let right = |(truth, probabilities): &(usize, [f64; 3])| argmax(probabilities) == *truth;
    let sure = |answer: &(usize, [f64; 3])| answer.1.iter().any(|&p| p >= SURE);
    let when_sure = percent(answers.iter().filter(|answer| sure(answer)).map(right));
    format!(
        "right {}, sure {}, right when sure {when_sure}",
        percent(answers.iter().map(right)),
        percent(answers.iter().map(sure))
    )
}

pub fn baseline() {
    for setting in Setting::both() {
        let classifiers = Classifiers::train(&setting);
        let cases = cases::fresh(&setting, 2_000, 107);
        let [plain, ours] = [Classifiers::plain, Classifiers::realigned].map(|classify| {
            cases
                .par_iter()
                .map(|case| (case.truth.family as usize, classify(&classifiers, &case.rows)))
                .collect::<Vec<_>>()
        });
        let points = |(truth, probabilities): &(usize, [f64; 3])| 100.0 * f64::from(argmax(probabilities) == *truth);
        let gains: Vec<f64> = ours.iter().zip(&plain).map(|(ours, plain)| points(ours) - points(plain)).collect();
        println!("{}\n  baseline  {}\n  default   {}", setting.name, describe(&plain), describe(&ours));
        println!("  paired gain {:.1} ± {:.1} points", mean(&gains), deviation(&gains) / (gains.len() as f64).sqrt());
    }
}
