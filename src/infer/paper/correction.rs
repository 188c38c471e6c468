//! Steps 1 and 2: for each model, regressions that predict what realignment does to the statistics.

use super::lasso::Lasso;
use crate::RunError;
use crate::infer::runner::SimulationRunner;
use crate::model::{Model, Parameters, Prior};
use crate::random::Purpose;
use crate::summary::statistics::COUNT;
use crate::summary::{Statistics, statistics_of};
use rayon::prelude::*;

pub(crate) const REALIGNED_PER_MODEL: usize = 500;

/// The five parameters, then the true alignment's statistics.
const PREDICTORS: usize = 5 + COUNT;

fn predictors(p: &Parameters, truth: &Statistics) -> [f64; PREDICTORS] {
    let parameters = [p.root_length.into(), p.insertion_rate, p.deletion_rate, p.insertion_shape, p.deletion_shape];
    std::array::from_fn(|k| if k < 5 { parameters[k] } else { truth[k - 5] })
}

pub(crate) struct Correction {
    intercepts: Statistics,
    /// For each predictor, its weight in each statistic's regression.
    weights: [Statistics; PREDICTORS],
}

impl Correction {
    /// One for each model.
    pub(crate) fn fit_all(runner: &mut SimulationRunner, prior: &Prior) -> Result<Vec<Self>, RunError> {
        let indices = 0..Model::COUNT * REALIGNED_PER_MODEL;
        let pairs = runner.run("Learning what realignment does", Purpose::Training, indices, |draw| {
            let model = Model::at(draw.index / REALIGNED_PER_MODEL);
            let parameters = draw.history(|rng| prior.draw(model, rng))?;
            Ok((predictors(&parameters, &draw.simulator().statistics()), statistics_of(&draw.alignment())))
        })?;
        let fit = |pairs: &[([f64; PREDICTORS], Statistics)]| {
            runner.tracker.begin("Fitting the corrections", 0.0)?;
            let lasso = Lasso::new(&pairs.iter().map(|pair| pair.0).collect::<Vec<_>>());
            let response = |k: usize| pairs.iter().map(|pair| pair.1[k]).collect::<Vec<_>>();
            let fits: Vec<_> = (0..COUNT).into_par_iter().map(|k| lasso.fit(&response(k))).collect();
            Ok(Self {
                intercepts: Statistics::from_fn(|k| fits[k].intercept),
                weights: std::array::from_fn(|predictor| Statistics::from_fn(|k| fits[k].weights[predictor])),
            })
        };
        pairs.chunks(REALIGNED_PER_MODEL).map(fit).collect()
    }

    pub(crate) fn apply(&self, parameters: &Parameters, truth: &Statistics) -> Statistics {
        let mut corrected = self.intercepts;
        for (x, weights) in predictors(parameters, truth).into_iter().zip(&self.weights) {
            corrected.iter_mut().zip(weights.iter()).for_each(|(value, weight)| *value += weight * x);
        }
        corrected
    }
}
