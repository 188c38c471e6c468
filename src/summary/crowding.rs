//! How unevenly an alignment's indels are spread. Each is placed where it starts.

use super::GapPattern;
use super::history::ApparentEvent;
use crate::numeric::ratio;
use std::ops::Range;

/// The alignment is cut into this many windows of equally many residues, and the busiest fifth of them is counted.
const WINDOWS: usize = 25;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spread {
    /// The stretch that holds the most indels for its size. Empty if there are none.
    pub columns: Range<u32>,
    /// Its shares of the indels and of the residues.
    pub indels: f64,
    pub residues: f64,
    /// Their difference, times the square root of the number of indels.
    pub score: f64,
    /// The share of the indels that lie in the busiest fifth of the sites.
    pub busiest_fifth: f64,
}

impl Spread {
    pub(crate) fn of(pattern: &GapPattern, events: &[ApparentEvent]) -> Self {
        let places = places(pattern, events);
        let total = events.len() as f64;
        let mut windows = [0u32; WINDOWS];
        places.iter().for_each(|place| windows[((place * WINDOWS as f64) as usize).min(WINDOWS - 1)] += 1);
        windows.sort_unstable();
        let busiest_fifth = ratio(windows.iter().rev().take(WINDOWS / 5).sum::<u32>().into(), total);

        let mut best = Self { busiest_fifth, ..Self::default() };
        let mut first = 0;
        // Kadane's algorithm: a stretch starts afresh where those before it would add nothing.
        for last in 0..events.len() {
            if ((last - first) as f64) < total * (places[last] - places[first]) {
                first = last;
            }
            let indels = (last + 1 - first) as f64 / total;
            let residues = places[last] - places[first];
            let score = (indels - residues) * total.sqrt();
            if score > best.score {
                let columns = events[first].columns.start..events[last].columns.end;
                best = Self { columns, indels, residues, score, busiest_fifth };
            }
        }
        best
    }
}

/// For each event, the share of all residues that lie to its left.
fn places(pattern: &GapPattern, events: &[ApparentEvent]) -> Vec<f64> {
    let mut places = Vec::with_capacity(events.len());
    let mut column = 0;
    let mut residues = 0.0;
    for run in pattern.runs() {
        while events.get(places.len()).is_some_and(|event| event.columns.start == column) {
            places.push(residues);
        }
        column += run.length;
        residues += f64::from(run.length) * f64::from(run.holders());
    }
    places.into_iter().map(|before| before / residues).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::alphabet::GAP;
    use crate::formats::newick;
    use crate::summary::history::inner_events;

    #[test]
    fn the_stretch_spans_the_crowd_and_no_lone_gap() {
        let tree = newick::read("((a:1,b:1):1,(c:1,d:1):1);").unwrap().finish(|_| true);
        let mut rows = vec![vec![0; 100]; 4];
        for (row, column) in [(0, 0), (1, 5), (0, 50), (2, 52), (1, 55), (3, 59), (2, 95)] {
            rows[row][column] = GAP;
        }
        let pattern = GapPattern::of(&rows);
        let found = Spread::of(&pattern, &inner_events(&tree, &pattern));
        assert_eq!((found.columns, found.indels), (50..60, 4.0 / 6.0));
        assert!((found.residues - 33.0 / 393.0).abs() < 1e-12);
    }
}
