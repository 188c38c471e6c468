//! The stretch of an alignment that holds the most indels for its size. Every model has one rate for all sites.

use crate::report::Crowding;
use crate::summary::GapPattern;
use crate::summary::history::ApparentEvent;

impl Crowding {
    /// Each indel is placed where it starts. The p-value is left at 1.
    pub(super) fn of(pattern: &GapPattern, events: &[ApparentEvent]) -> Self {
        // For the start of each run: its column, and the residues to its left.
        let mut starts = Vec::new();
        let mut column = 0;
        let mut residues = 0.0;
        for run in pattern.runs() {
            starts.push((column, residues));
            column += run.length;
            residues += f64::from(run.length) * f64::from(run.holders());
        }
        let place = |i: usize| starts[starts.partition_point(|start| start.0 < events[i].columns.start)].1 / residues;
        let total = events.len() as f64;
        let mut best = Self { columns: [0; 2], indels: 0.0, residues: 0.0, score: 0.0, p_value: 1.0 };
        let mut first = 0;
        // Kadane's algorithm: a stretch starts afresh where those before it would add nothing.
        for last in 0..events.len() {
            if ((last - first) as f64) < total * (place(last) - place(first)) {
                first = last;
            }
            let indels = (last + 1 - first) as f64 / total;
            let residues = place(last) - place(first);
            let score = (indels - residues) * total.sqrt();
            if score > best.score {
                let columns = [events[first].columns.start + 1, events[last].columns.end];
                best = Self { columns, indels, residues, score, ..best };
            }
        }
        best
    }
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
        let found = Crowding::of(&pattern, &inner_events(&tree, &pattern));
        assert_eq!((found.columns, found.indels), ([51, 60], 4.0 / 6.0));
        assert!((found.residues - 33.0 / 393.0).abs() < 1e-12);
    }
}
