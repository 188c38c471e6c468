//! Posterior samples of the parameters.
//!
//! The network guesses a centre and a spread for each parameter. On the simulations its errors are known, in units of
//! those spreads. The errors of the simulations nearest to the data, less what a local linear regression explains of
//! them (Beaumont, Zhang and Balding 2002), are scaled by the data's spreads (Blum and François 2010) and laid around
//! the data's centres.

use super::frames::{LogParameters, PARAMETERS};
use super::miniature::Miniature;
use super::opinion::{Estimate, Opinion};
use super::simulation::{Roughness, Simulation};
use crate::model::shape_grid::ShapeGrids;
use crate::model::{ByFamily, ByMeasure, Family, LengthLaw, Model, Nuisance, Parameters, Prior, Variant};
use crate::numeric::{deviation, quantile, sorted, square};
use crate::report::{LogMoments, Moments, Variants};
use libm::{exp, log};
use nalgebra::DMatrix;
use std::f64::consts::LN_10;

/// The nearer half of a variant's simulations lend their errors, but this many where there are, and no more than that.
const LENDERS: [usize; 2] = [80, 300];
/// Errors have much the same law in every family, so the others lend theirs too. They count as this much further off,
/// in squared deviations.
const OTHER_FAMILY: f64 = 6.0;
/// Shrinks each slope as a normal prior of deviation 0.3 would, since the network leaves little to explain.
const RIDGE: f64 = 10.0;
/// The size of a sample that mixes several models.
const MIXED: f64 = 2_000.0;
/// The replicates take their nuisance from this share of the simulations.
const NUISANCE_SHARE: f64 = 0.08;

/// A sample for each model, in the order of [`Model::at`]. None is empty.
pub(super) struct Posteriors([Vec<Parameters>; Model::COUNT]);

impl Posteriors {
    /// The `simulations` are of the `miniature`, and `prior` is that of the data.
    pub(super) fn new(simulations: &[Simulation], data: &Opinion, miniature: &Miniature, prior: &Prior) -> Self {
        let grids = ShapeGrids::new(&prior.shapes);
        Self(std::array::from_fn(|index| {
            let model = Model::at(index);
            let Estimate { centres, spreads, .. } = data.given(model);
            let mut origin = position(data, model);
            origin[1] += log(miniature.rate_factor);
            let place = |errors: [f64; PARAMETERS]| std::array::from_fn(|k| centres[k] + spreads[k] * errors[k]);
            let sample = borrowed_errors(simulations, origin, model).into_iter().map(place).collect();
            within_prior(sample, model, prior, &grids)
        }))
    }

    pub(super) fn of_model(&self, model: Model) -> &[Parameters] {
        &self.0[model.index()]
    }

    /// Each model takes its share.
    pub(super) fn mixed(&self, families: &ByFamily<f64>, variants: &Variants) -> Vec<Parameters> {
        let part = |model: Model| {
            let of_variant = if model.variant == Variant::Sim { variants.sim } else { variants.rim };
            self.of_model(model).iter().cycle().take((MIXED * families[model.family] * of_variant).round() as usize)
        };
        (0..Model::COUNT).map(Model::at).flat_map(part).copied().collect()
    }

    pub(super) fn of_family(&self, family: Family, variants: &Variants) -> Vec<Parameters> {
        self.mixed(&ByFamily::from_fn(|other| f64::from(other == family)), variants)
    }

    pub(super) fn log_moments(&self, prior: &Prior, variants: &Variants) -> LogMoments {
        let grids = ShapeGrids::new(&prior.shapes);
        ByFamily::from_fn(|family| {
            let of_rim = self.of_model(Model { family, variant: Variant::Rim });
            let of_both = self.of_family(family, variants);
            ByMeasure::from_fn(|measure| {
                Moments::of(measure, if measure.needs_rim() { of_rim } else { &of_both }, &grids)
            })
        })
    }
}

/// What the network's errors may depend on: its guesses, with the root's taken relative to the tips.
fn position(opinion: &Opinion, model: Model) -> [f64; PARAMETERS] {
    let mut position = opinion.given(model).centres;
    position[0] = opinion.given(model).root_drift;
    position
}

/// Each point less `origin`, in deviations of the points along each axis.
fn offsets<const AXES: usize>(mut points: Vec<[f64; AXES]>, origin: [f64; AXES]) -> Vec<[f64; AXES]> {
    for axis in 0..AXES {
        // The floor keeps an axis along which hardly anything varies from ruling the distance.
        let spread = deviation(&points.iter().map(|point| point[axis]).collect::<Vec<_>>()).max(0.05);
        points.iter_mut().for_each(|point| point[axis] = (point[axis] - origin[axis]) / spread);
    }
    points
}

/// The indices of the `count` smallest distances, nearest first.
fn nearest(distances: Vec<f64>, count: usize) -> Vec<usize> {
    let mut order: Vec<usize> = (0..distances.len()).collect();
    order.sort_by(|&a, &b| distances[a].total_cmp(&distances[b]));
    order.truncate(count);
    order
}

fn squared_length(offset: &[f64]) -> f64 {
    offset.iter().copied().map(square).sum()
}

/// Errors that the network might have made on data at this [`position`], if this were their model.
fn borrowed_errors(simulations: &[Simulation], origin: [f64; PARAMETERS], model: Model) -> Vec<[f64; PARAMETERS]> {
    let mut alike: Vec<&Simulation> = simulations.iter().filter(|other| other.model.variant == model.variant).collect();
    // A user's prior can all but shut one variant out.
    if alike.len() < 2 * PARAMETERS {
        alike = simulations.iter().collect();
    }
    let offsets = offsets(alike.iter().map(|other| position(&other.seen.opinion, other.model)).collect(), origin);
    let distance =
        |i: usize| squared_length(&offsets[i]) + OTHER_FAMILY * f64::from(alike[i].model.family != model.family);
    let lenders = nearest((0..alike.len()).map(distance).collect(), (alike.len() / 2).clamp(LENDERS[0], LENDERS[1]));

    let count = lenders.len();
    let beliefs: Vec<&Estimate> = lenders.iter().map(|&i| alike[i].seen.opinion.given(alike[i].model)).collect();
    let errors = DMatrix::from_fn(count, PARAMETERS, |row, k| {
        (alike[lenders[row]].parameters[k] - beliefs[row].centres[k]) / beliefs[row].spreads[k]
    });
    // The last column is the intercept's, which is the error to expect where the data are.
    let design = DMatrix::from_fn(count, PARAMETERS + 1, |row, k| offsets[lenders[row]].get(k).copied().unwrap_or(1.0));
    let mut gram = design.tr_mul(&design);
    (0..PARAMETERS).for_each(|k| gram[(k, k)] += RIDGE);
    let gram = gram.cholesky().expect("a ridge and an intercept make it positive definite");
    let fit = gram.solve(&design.tr_mul(&errors));
    let leverages = gram.solve(&design.transpose());
    // The 2.5% quantile of n values has 2.5% + 1/n of their law below it. For a normal law, this makes up for that.
    let widening = 1.0 + 9.0 / count as f64;
    let borrowed = |row: usize| {
        let leverage: f64 = (0..=PARAMETERS).map(|j| design[(row, j)] * leverages[(j, row)]).sum();
        std::array::from_fn(|k| {
            let explained: f64 = (0..=PARAMETERS).map(|j| design[(row, j)] * fit[(j, k)]).sum();
            // Dividing by 1 - leverage gives the residual of a fit that had not seen this simulation.
            fit[(PARAMETERS, k)] + widening * (errors[(row, k)] - explained) / (1.0 - leverage)
        })
    };
    (0..count).map(borrowed).collect()
}

/// What lies past a bound is mirrored in it. Clamping would pile it up there, and make an interval of no width.
fn within_prior(mut sample: Vec<LogParameters>, model: Model, prior: &Prior, grids: &ShapeGrids) -> Vec<Parameters> {
    let family = model.family;
    let [a, b] = prior.shapes[family].map(|shape| grids.log_mean(LengthLaw { family, shape }));
    let bounds = [
        prior.root_length.map(|end| log(end.into())),
        prior.log_total_rate.map(|end| LN_10 * end),
        if model.variant == Variant::Sim { [0.0; 2] } else { prior.log_rate_ratio.map(|end| LN_10 * end) },
        [a.min(b), a.max(b)],
        [a.min(b), a.max(b)],
    ];
    for (k, [low, high]) in bounds.into_iter().enumerate() {
        let median = quantile(&sorted(sample.iter().map(|values| values[k])), 0.5);
        for values in &mut sample {
            let value = values[k] + median.clamp(low, high) - median;
            values[k] = (2.0 * value.clamp(low, high) - value).clamp(low, high);
        }
    }
    let natural = |[root, total, ratio, gained, lost]: LogParameters| {
        let deletion_rate = exp(total) / (1.0 + exp(ratio));
        Parameters {
            family,
            root_length: exp(root).round() as u32,
            insertion_rate: deletion_rate * exp(ratio),
            deletion_rate,
            insertion_shape: grids.shape_with_log_mean(family, gained),
            deletion_shape: grids
                .shape_with_log_mean(family, if model.variant == Variant::Sim { gained } else { lost }),
        }
    };
    sample.into_iter().map(natural).collect()
}

/// Those of the simulations that came out about as rough as the data.
pub(super) fn nuisances(simulations: &[Simulation], data: Roughness) -> Vec<Nuisance> {
    // On scales where each varies about as much at any level.
    let point = |rough: Roughness| {
        [rough.busiest_fifth, rough.crowding, rough.share_at_ends.sqrt(), log(rough.inner_faults + 1.0)]
    };
    let offsets = offsets(simulations.iter().map(|simulation| point(simulation.seen.roughness)).collect(), point(data));
    let count = (NUISANCE_SHARE * simulations.len() as f64).ceil() as usize;
    let chosen = nearest(offsets.iter().map(|offset| squared_length(offset)).collect(), count);
    chosen.into_iter().map(|i| simulations[i].nuisance).collect()
}
