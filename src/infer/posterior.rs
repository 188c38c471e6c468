//! Posterior samples of the parameters: the simulations nearest to the data, each shifted by a local linear
//! regression to where it would lie had its features been the data's (Beaumont, Zhang and Balding 2002).

use super::calibrated::Simulation;
use super::network::{Guess, LogParameters, by_family};
use crate::model::shape_grid::ShapeGrids;
use crate::model::{Model, Parameters, Prior, Variant};
use crate::numeric::{deviation, square};
use libm::{exp, exp10};
use nalgebra::DMatrix;

/// The five guessed parameters, then the guessed probabilities of Zipf and of Poisson.
const AXES: usize = 7;

pub(crate) struct Neighbourhood<'a> {
    prior: &'a Prior,
    grids: &'a ShapeGrids,
    /// Each simulation with its standardised offset from the data, nearest first.
    ranked: Vec<(&'a Simulation, [f64; AXES])>,
}

fn position(guess: &Guess) -> [f64; AXES] {
    let [a, b, c, d, e] = guess.parameters;
    let [zipf, _, poisson] = by_family(&guess.models);
    [a, b, c, d, e, zipf, poisson]
}

impl<'a> Neighbourhood<'a> {
    pub(crate) fn new(
        simulations: &'a [Simulation],
        observed: &Guess,
        prior: &'a Prior,
        grids: &'a ShapeGrids,
    ) -> Self {
        let mut ranked: Vec<_> =
            simulations.iter().map(|simulation| (simulation, position(&simulation.guess))).collect();
        for (axis, centre) in position(observed).into_iter().enumerate() {
            let spread = deviation(&ranked.iter().map(|(_, at)| at[axis]).collect::<Vec<_>>()).max(0.02);
            ranked.iter_mut().for_each(|(_, at)| at[axis] = (at[axis] - centre) / spread);
        }
        let distance = |at: &[f64; AXES]| at.iter().map(|&x| square(x)).sum::<f64>();
        ranked.sort_by(|a, b| distance(&a.1).total_cmp(&distance(&b.1)));
        Self { prior, grids, ranked }
    }

    /// The posterior given that the model is one of those that `admits` accepts. Never empty.
    pub(crate) fn sample(&self, admits: impl Fn(Model) -> bool) -> Vec<Parameters> {
        let mut nearest: Vec<_> = self.ranked.iter().filter(|(simulation, _)| admits(simulation.model)).collect();
        let all_families = nearest.len() == self.ranked.len();
        if nearest.is_empty() {
            // No simulation of these models came near the data; borrow the others' rates and mean lengths.
            nearest = self.ranked.iter().collect();
        }
        nearest.truncate((5.0 * (nearest.len() as f64).sqrt()) as usize);
        // Within one family the guessed family says nothing, and to regress on it would only extrapolate.
        let axes = if all_families { AXES } else { 5 };
        let design = DMatrix::from_fn(nearest.len(), axes + 1, |i, k| if k < axes { nearest[i].1[k] } else { 1.0 });
        let values = DMatrix::from_fn(nearest.len(), 5, |i, k| nearest[i].0.parameters[k]);
        let mut gram = design.tr_mul(&design);
        (0..axes).for_each(|k| gram[(k, k)] += 0.05);
        let slopes = gram.cholesky().map_or(DMatrix::zeros(axes + 1, 5), |gram| gram.solve(&design.tr_mul(&values)));
        let fallback = (0..Model::COUNT).map(Model::at).find(|&model| admits(model));
        let shifted = nearest.iter().map(|(simulation, offset)| {
            let shift = |k: usize| (0..axes).map(|axis| slopes[(axis, k)] * offset[axis]).sum::<f64>();
            let model = fallback.filter(|_| !admits(simulation.model)).unwrap_or(simulation.model);
            let model = if all_families { Model { variant: Variant::Rim, ..model } } else { model };
            within_prior(self.prior, self.grids, model, std::array::from_fn(|k| simulation.parameters[k] - shift(k)))
        });
        shifted.collect()
    }
}

fn within_prior(
    prior: &Prior,
    grids: &ShapeGrids,
    model: Model,
    [root, inserting, deleting, gained, lost]: LogParameters,
) -> Parameters {
    let clamp = |value: f64, [low, high]: [f64; 2]| value.clamp(exp10(low), exp10(high));
    let total = clamp(exp(inserting) + exp(deleting), prior.log_total_rate);
    let (ratio, log_means) = match model.variant {
        Variant::Sim => (1.0, [(gained + lost) / 2.0; 2]),
        Variant::Rim => (clamp(exp(inserting - deleting), prior.log_rate_ratio), [gained, lost]),
    };
    let [insertion_shape, deletion_shape] = log_means.map(|log_mean| grids.shape_with_log_mean(model.family, log_mean));
    Parameters {
        family: model.family,
        root_length: (exp(root).round() as u32).clamp(prior.root_length[0], prior.root_length[1]),
        insertion_rate: total * ratio / (1.0 + ratio),
        deletion_rate: total / (1.0 + ratio),
        insertion_shape,
        deletion_shape,
    }
}
