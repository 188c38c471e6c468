//! The guide tree: the order in which groups are merged, and each sequence's weight.

/// Nodes 0..n are the sequences, and join k makes node n + k.
#[derive(Default)]
pub(crate) struct Guide {
    /// The two groups of each join, the one with fewer sequences first.
    pub joins: Vec<[usize; 2]>,
    /// By node: the summed weight of its sequences.
    pub weights: Vec<f64>,
}

impl Guide {
    /// Clusters by MAFFT's linkage, nine parts single and one part average. Overwrites the n × n `distances`.
    pub(crate) fn build(&mut self, n: usize, distances: &mut [f32]) {
        let mut active: Vec<usize> = (0..n).collect();
        let nearest_to = |i: usize, active: &[usize], distances: &[f32]| {
            let others = active.iter().copied().filter(|&j| j != i);
            others.min_by(|&a, &b| distances[i * n + a].total_cmp(&distances[i * n + b])).unwrap_or(i)
        };
        let mut nearest: Vec<usize> = (0..n).map(|i| nearest_to(i, &active, distances)).collect();
        let mut node = active.clone();
        let mut size = vec![1; n];
        let mut heights = vec![0.0; n];
        self.joins.clear();
        while active.len() > 1 {
            let gap = |i: usize| distances[i * n + nearest[i]];
            let a = active.iter().copied().min_by(|&a, &b| gap(a).total_cmp(&gap(b))).unwrap_or(0);
            let b = nearest[a];
            heights.push(f64::from(gap(a)) / 2.0);
            self.joins.push(if size[b] < size[a] { [node[b], node[a]] } else { [node[a], node[b]] });
            node[a] = heights.len() - 1;
            size[a] += size[b];
            active.retain(|&i| i != b);
            for &i in active.iter().filter(|&&i| i != a) {
                let to_a = distances[a * n + i];
                let to_b = distances[b * n + i];
                let joined = 0.9 * to_a.min(to_b) + 0.05 * (to_a + to_b);
                distances[a * n + i] = joined;
                distances[i * n + a] = joined;
            }
            // The joined group is no nearer to any other than its parts were, so only their neighbours can change.
            for &i in &active {
                if i == a || nearest[i] == a || nearest[i] == b {
                    nearest[i] = nearest_to(i, &active, distances);
                }
            }
        }
        self.weigh(n, &heights);
    }

    /// A sequence weighs its own branch, half of the one above that, a quarter of the next, and so on.
    fn weigh(&mut self, n: usize, heights: &[f64]) {
        self.weights.clear();
        self.weights.resize(heights.len(), 0.0);
        for (k, join) in self.joins.iter().enumerate().rev() {
            for &child in join {
                self.weights[child] = (heights[n + k] - heights[child]).max(0.0) + self.weights[n + k] / 2.0;
            }
        }
        self.weights[..n].iter_mut().for_each(|weight| *weight += 0.001);
        for (k, &[a, b]) in self.joins.iter().enumerate() {
            self.weights[n + k] = self.weights[a] + self.weights[b];
        }
    }
}
