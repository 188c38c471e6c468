//! Mahalanobis distances, and the nearest rows to many queries at once.

use crate::summary::Statistics;
use crate::summary::statistics::COUNT;
use nalgebra::DMatrix;
use wide::f32x8;

/// As in the paper, the nearest 100 simulations vote.
pub(crate) const VOTERS: usize = 100;
/// Added to the covariance's diagonal, as in the paper. It gives a constant statistic a finite weight.
const RIDGE: f64 = 1e-4;
/// One in each lane of an `f32x8`.
pub(crate) const QUERIES_AT_ONCE: usize = 8;
/// The search asks whether a row is out of reach after every so many axes.
const AXES_PER_CHECK: usize = 9;

/// Sums from which a covariance matrix follows.
#[derive(Clone)]
pub(crate) struct Scatter {
    count: f64,
    sums: [f64; COUNT],
    products: [[f64; COUNT]; COUNT],
}

impl Scatter {
    pub(crate) const EMPTY: Self = Self { count: 0.0, sums: [0.0; COUNT], products: [[0.0; COUNT]; COUNT] };

    pub(crate) fn add(&mut self, row: &[f64; COUNT]) {
        self.count += 1.0;
        for ((sum, products), x) in self.sums.iter_mut().zip(&mut self.products).zip(row) {
            *sum += x;
            products.iter_mut().zip(row).for_each(|(product, y)| *product += x * y);
        }
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        self.count += other.count;
        let own = self.sums.iter_mut().chain(self.products.as_flattened_mut());
        own.zip(other.sums.iter().chain(other.products.as_flattened())).for_each(|(own, more)| *own += more);
    }

    pub(crate) fn means(&self) -> [f64; COUNT] {
        self.sums.map(|sum| sum / self.count)
    }

    /// W such that WᵀW is the inverse of the covariance plus [`RIDGE`]·I.
    pub(crate) fn whitening(&self) -> DMatrix<f64> {
        let covariance =
            |a: usize, b: usize| (self.products[a][b] - self.sums[a] * self.sums[b] / self.count) / (self.count - 1.0);
        let eigen = DMatrix::from_fn(COUNT, COUNT, covariance).symmetric_eigen();
        DMatrix::from_fn(COUNT, COUNT, |axis, k| {
            eigen.eigenvectors[(k, axis)] / (eigen.eigenvalues[axis].max(0.0) + RIDGE).sqrt()
        })
    }
}

/// A row on axes along which the Mahalanobis distance is the plain one.
pub(crate) type Point = [f32; COUNT];

pub(crate) struct Metric {
    centre: [f64; COUNT],
    /// For each statistic, its column of the whitening matrix.
    columns: [[f64; COUNT]; COUNT],
}

impl Metric {
    pub(crate) fn new(scatter: &Scatter) -> Self {
        let whitening = scatter.whitening();
        Self {
            centre: scatter.means(),
            columns: std::array::from_fn(|k| std::array::from_fn(|axis| whitening[(axis, k)])),
        }
    }

    pub(crate) fn point(&self, row: &Statistics) -> Point {
        let mut point = [0.0; COUNT];
        for (k, column) in self.columns.iter().enumerate() {
            point.iter_mut().zip(column).for_each(|(x, weight)| *x += weight * (row[k] - self.centre[k]));
        }
        point.map(|x| x as f32)
    }

    /// The point's component along each statistic's own direction. To leave a statistic out lowers a squared
    /// distance by the square of the difference in that component.
    pub(crate) fn components(&self, point: &Point) -> Point {
        self.columns.each_ref().map(|column| {
            let length = column.iter().map(|x| x * x).sum::<f64>().sqrt();
            (column.iter().zip(point).map(|(x, &y)| x * f64::from(y)).sum::<f64>() / length) as f32
        })
    }
}

/// The [`VOTERS`] nearest rows so far, as squared distances with row numbers.
#[derive(Clone, Default)]
pub(crate) struct Nearest(pub Vec<(f32, u32)>);

impl Nearest {
    pub(crate) fn reach(&self) -> f32 {
        self.0.get(VOTERS - 1).map_or(f32::INFINITY, |&(farthest, _)| farthest)
    }

    /// Of equally near rows, the one offered first stays.
    #[inline]
    pub(crate) fn offer(&mut self, distance: f32, row: u32) {
        if distance < self.reach() {
            self.0.insert(self.0.partition_point(|&(kept, _)| kept <= distance), (distance, row));
            self.0.truncate(VOTERS);
        }
    }
}

/// Offers the rows, numbered from `first`, to up to [`QUERIES_AT_ONCE`] queries.
pub(crate) fn search(queries: &[Point], nearest: &mut [Nearest], rows: &[Point], first: u32) {
    let lanes = |value: &dyn Fn(usize) -> f32| {
        f32x8::from_array(std::array::from_fn(|lane| value(lane.min(queries.len() - 1))))
    };
    let axes: [f32x8; COUNT] = std::array::from_fn(|axis| lanes(&|query| queries[query][axis]));
    let mut reach = lanes(&|query| nearest[query].reach());
    'rows: for (row, point) in (first..).zip(rows) {
        let mut distances = f32x8::ZERO;
        // Most rows are out of every query's reach after the first few axes.
        for (axes, point) in axes.chunks(AXES_PER_CHECK).zip(point.chunks(AXES_PER_CHECK)) {
            for (&query, &x) in axes.iter().zip(point) {
                distances += (query - x) * (query - x);
            }
            if !distances.simd_lt(reach).any() {
                continue 'rows;
            }
        }
        nearest.iter_mut().zip(distances.to_array()).for_each(|(nearest, distance)| nearest.offer(distance, row));
        reach = lanes(&|query| nearest[query].reach());
    }
}

pub(crate) fn squared_distance(a: &Point, b: &Point) -> f32 {
    a.iter().zip(b).map(|(x, y)| (x - y) * (x - y)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{Purpose, stream};
    use rand::RngExt;

    /// Correlated rows, in which statistic `blank` is 0.
    fn metric_and_rows(blank: Option<usize>) -> (Metric, Vec<Point>) {
        let mut rng = stream(1, Purpose::Simulate, 0);
        let mut scatter = Scatter::EMPTY;
        let mut row = |_| {
            let shared: f64 = rng.random();
            Statistics::from_fn(|k| (k as f64 * shared + rng.random::<f64>()) * f64::from(Some(k) != blank))
        };
        let rows: Vec<Statistics> = (0..500).map(&mut row).collect();
        rows.iter().for_each(|row| scatter.add(row));
        let metric = Metric::new(&scatter);
        let points = rows.iter().map(|row| metric.point(row)).collect();
        (metric, points)
    }

    #[test]
    fn the_search_finds_what_sorting_finds() {
        let (_, points) = metric_and_rows(None);
        let mut nearest = vec![Nearest::default(); 3];
        search(&points[..3], &mut nearest, &points, 0);
        let mut order: Vec<u32> = (0..500).collect();
        let distance = |row: &u32| squared_distance(&points[2], &points[*row as usize]);
        order.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        assert_eq!(nearest[2].0.iter().map(|kept| kept.1).collect::<Vec<_>>(), order[..VOTERS]);
    }

    #[test]
    fn dropping_a_component_equals_leaving_the_statistic_out() {
        let (metric, all) = metric_and_rows(None);
        let (_, without) = metric_and_rows(Some(5));
        let dropped = metric.components(&all[0])[5] - metric.components(&all[1])[5];
        let shortcut = squared_distance(&all[0], &all[1]) - dropped * dropped;
        assert!((shortcut / squared_distance(&without[0], &without[1]) - 1.0).abs() < 1e-4);
    }
}
