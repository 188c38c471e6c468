//! Steps 3 to 5: millions of corrected simulations, and those nearest to each query.
//!
//! The table is never stored. Row i is drawn from stream i, once for the covariance and again for the distances.

use super::correction::Correction;
use super::nearest::{Metric, Nearest, Point, QUERIES_AT_ONCE, Scatter, search, squared_distance};
use crate::RunError;
use crate::error::Runaway;
use crate::infer::runner::{Draw, SimulationRunner};
use crate::model::{Model, Parameters, Prior};
use crate::random::Purpose;
use crate::summary::Statistics;
use crate::summary::statistics::COUNT;
use rayon::prelude::*;

/// Sums are taken over pieces of this many rows, so that their rounding does not depend on the threads.
const PIECE: usize = 500;

pub(crate) struct Table<'a> {
    pub prior: &'a Prior,
    pub corrections: Vec<Correction>,
    pub rows: usize,
}

/// What one pass over the table finds.
pub(crate) struct Found {
    /// For each query.
    pub nearest: Vec<Nearest>,
    /// For the first query, within each model.
    pub by_model: [Nearest; Model::COUNT],
    /// The table's first rows.
    pub sample: Vec<Point>,
}

impl Found {
    /// Offers the table's rows from number `first` on to every query.
    fn offer(&mut self, queries: &[Point], rows: &[Point], first: usize) {
        let groups = queries.par_chunks(QUERIES_AT_ONCE).zip(self.nearest.par_chunks_mut(QUERIES_AT_ONCE));
        groups.with_max_len(1).for_each(|(queries, nearest)| search(queries, nearest, rows, first as u32));
        for (row, point) in (first..).zip(rows) {
            self.by_model[Table::model_of(row).index()].offer(squared_distance(&queries[0], point), row as u32);
        }
    }
}

impl Table<'_> {
    pub(crate) fn model_of(row: usize) -> Model {
        Model::at(row % Model::COUNT)
    }

    /// The row of the draw's index, which may lie past the table's end.
    pub fn row(&self, draw: &mut Draw) -> Result<(Parameters, Statistics), Runaway> {
        let model = Self::model_of(draw.index);
        let parameters = draw.history(|rng| self.prior.draw(model, rng))?;
        Ok((parameters, self.corrections[model.index()].apply(&parameters, &draw.simulator().statistics())))
    }

    pub(crate) fn metric(&self, runner: &mut SimulationRunner) -> Result<Metric, RunError> {
        let mut scatter = Scatter::EMPTY;
        let add = |piece: &mut Scatter, draw: &mut Draw| self.row(draw).map(|(_, row)| piece.add(&row));
        let merge = |pieces: Vec<Scatter>| pieces.iter().for_each(|piece| scatter.merge(piece));
        runner.sweep("Simulating the six models", Purpose::Table, (self.rows, PIECE), || Scatter::EMPTY, add, merge)?;
        Ok(Metric::new(&scatter))
    }

    /// Keeps the first `sampled` rows too.
    pub(crate) fn search(
        &self,
        runner: &mut SimulationRunner,
        metric: &Metric,
        queries: &[Point],
        sampled: usize,
    ) -> Result<Found, RunError> {
        let mut found = Found {
            nearest: vec![Nearest::default(); queries.len()],
            by_model: Default::default(),
            sample: Vec::new(),
        };
        let add =
            |piece: &mut Vec<Point>, draw: &mut Draw| self.row(draw).map(|(_, row)| piece.push(metric.point(&row)));
        let mut first = 0;
        let merge = |pieces: Vec<Vec<Point>>| {
            let rows = pieces.concat();
            found.offer(queries, &rows, first);
            found.sample.extend(rows.iter().take(sampled - found.sample.len()));
            first += rows.len();
        };
        let spent = *runner.spent;
        runner.sweep("Finding the nearest simulations", Purpose::Table, (self.rows, PIECE), Vec::new, add, merge)?;
        // These are the same simulations as in the first pass.
        *runner.spent = spent;
        Ok(found)
    }

    /// The parameters that made some rows.
    pub(crate) fn parameters(
        &self,
        runner: &SimulationRunner,
        rows: &[(f32, u32)],
    ) -> Result<Vec<Parameters>, Runaway> {
        rows.iter().map(|&(_, row)| Ok(runner.repeat(Purpose::Table, row as usize, |draw| self.row(draw))?.0)).collect()
    }
}

/// The share of the rows that each of the six models made.
pub(crate) fn votes(nearest: &Nearest) -> [f64; Model::COUNT] {
    let mut counts = [0u32; Model::COUNT];
    nearest.0.iter().for_each(|&(_, row)| counts[Table::model_of(row as usize).index()] += 1);
    counts.map(|count| f64::from(count) / nearest.0.len() as f64)
}

/// A query's nearest among `sample`, which has its components beside each point: without each statistic in turn,
/// and last with all of them.
pub(crate) fn nearest_without_each(metric: &Metric, query: &Point, sample: &[(Point, Point)]) -> Vec<Nearest> {
    let own = metric.components(query);
    let mut nearest = vec![Nearest::default(); COUNT + 1];
    let mut reach = [f32::INFINITY; COUNT + 1];
    for (row, (point, components)) in (0..).zip(sample) {
        let mut distances = [squared_distance(query, point); COUNT + 1];
        distances
            .iter_mut()
            .zip(own.iter().zip(components))
            .for_each(|(distance, (a, b))| *distance -= (a - b) * (a - b));
        if distances.iter().zip(&reach).fold(false, |any, (distance, reach)| any | (distance < reach)) {
            for ((nearest, reach), distance) in nearest.iter_mut().zip(&mut reach).zip(distances) {
                nearest.offer(distance, row);
                *reach = nearest.reach();
            }
        }
    }
    nearest
}
