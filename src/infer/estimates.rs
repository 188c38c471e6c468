//! Medians, intervals and histograms of a posterior sample.

use crate::model::shape_grid::ShapeGrids;
use crate::model::{Family, Model, Parameters, Prior, Variant};
use crate::numeric::sorted;
use crate::random::{Purpose, stream};
use crate::report::{Estimate, Estimates, Histogram, Interval};

const PRIOR_DRAWS: usize = 12_000;
const BINS: usize = 30;

/// `averaged` is over all models; `of_family` is given the most probable family, and gives the shapes.
pub(crate) fn estimate(prior: &Prior, averaged: &[Parameters], family: Family, of_family: &[Parameters]) -> Estimates {
    let grids = ShapeGrids::new(&prior.shapes);
    // The prior's picture is the same in every run, so it has a fixed stream.
    let mut rng = stream(0, Purpose::Simulate, 0);
    let from_prior: Vec<_> = (0..PRIOR_DRAWS).map(|i| prior.draw(Model::at(i % Model::COUNT), &mut rng)).collect();
    let from_family: Vec<_> =
        (0..PRIOR_DRAWS).map(|_| prior.draw(Model { family, variant: Variant::Rim }, &mut rng)).collect();
    let one =
        |posterior: &[Parameters], prior: &[Parameters], logarithmic: bool, value: &dyn Fn(&Parameters) -> f64| {
            let posterior = sorted(posterior.iter().map(value));
            let prior = prior.iter().map(value).collect::<Vec<_>>();
            let ends =
                prior.iter().chain(&posterior).fold([f64::MAX, f64::MIN], |[low, high], &x| [low.min(x), high.max(x)]);
            let Interval { low, median, high } = Interval::of(&posterior);
            let [posterior, prior] = [posterior, prior].map(|values| Histogram::of(&values, ends, BINS, logarithmic));
            Estimate { median, low, high, posterior, prior }
        };
    Estimates {
        root_length: one(averaged, &from_prior, false, &|p| p.root_length.into()),
        insertion_rate: one(averaged, &from_prior, true, &|p| p.insertion_rate),
        deletion_rate: one(averaged, &from_prior, true, &|p| p.deletion_rate),
        mean_insertion_length: one(averaged, &from_prior, true, &|p| libm::exp(grids.log_mean(p.insertion_law()))),
        mean_deletion_length: one(averaged, &from_prior, true, &|p| libm::exp(grids.log_mean(p.deletion_law()))),
        insertion_shape: one(of_family, &from_family, false, &|p| p.insertion_shape),
        deletion_shape: one(of_family, &from_family, false, &|p| p.deletion_shape),
    }
}
