//! Neighbour joining (Saitou and Nei 1987).

use super::{Draft, DraftNode};
use crate::numeric::least_of;

impl Draft {
    /// `distances[i]` holds those from tip i to the tips before it. There must be three tips or more. Negative
    /// lengths become zero.
    pub(crate) fn neighbour_joining(names: Vec<String>, mut distances: Vec<Vec<f64>>) -> Self {
        let mut nodes: Vec<_> =
            names.into_iter().map(|name| DraftNode { name: Some(name), ..DraftNode::default() }).collect();
        let mut active: Vec<usize> = (0..nodes.len()).collect();
        let between =
            |distances: &[Vec<f64>], i: usize, j: usize| if i == j { 0.0 } else { distances[i.max(j)][i.min(j)] };
        let mut sums: Vec<f64> =
            (0..nodes.len()).map(|i| (0..nodes.len()).map(|j| between(&distances, i, j)).sum()).collect();
        while active.len() > 1 {
            let others = active.len() as f64 - 2.0;
            let mut best = (f64::INFINITY, 1, 0);
            for (i, row) in distances.iter().enumerate() {
                // Most rows hold no better pair, which a search without places tells several times as fast.
                let criterion = |distance: f64, sum: f64| others * distance - sums[i] - sum;
                let least = least_of(row, &sums, criterion);
                if least < best.0 {
                    let j = row.iter().zip(&sums).position(|(&distance, &sum)| criterion(distance, sum) == least);
                    best = (least, i, j.expect("the least is one of them"));
                }
            }
            let (_, i, j) = best;
            let apart = distances[i][j];
            let lean = if others > 0.0 { (sums[i] - sums[j]) / others } else { 0.0 };
            let to_i = ((apart + lean) / 2.0).max(0.0).min(apart.max(0.0));
            let parent = nodes.len();
            for (child, length) in [(active[i], to_i), (active[j], (apart - to_i).max(0.0))] {
                nodes[child].parent = parent;
                nodes[child].branch_length = length;
            }
            nodes.push(DraftNode { parent, ..DraftNode::default() });
            // The joined node takes the place of j, and i leaves the matrix.
            active[j] = parent;
            sums[j] = 0.0;
            for k in (0..active.len()).filter(|&k| k != i && k != j) {
                let both = between(&distances, i, k) + between(&distances, j, k);
                let joined = (both - apart) / 2.0;
                distances[j.max(k)][j.min(k)] = joined;
                sums[k] += joined - both;
                sums[j] += joined;
            }
            active.remove(i);
            sums.remove(i);
            distances.remove(i);
            distances[i..].iter_mut().for_each(|row| _ = row.remove(i));
        }
        // Parents were made after their children, and a draft lists them first.
        let last = nodes.len() - 1;
        nodes.reverse();
        nodes.iter_mut().for_each(|node| node.parent = last - node.parent);
        Self { nodes, unrooted: true, ..Self::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{Purpose, stream};
    use crate::tree::Tree;

    fn tip_distances(tree: &Tree, order: &[String]) -> Vec<Vec<f64>> {
        let tip = |name: &String| tree.names().iter().position(|tip| tip == name).unwrap() as u32;
        let apart = |a: u32, b: u32| {
            let parting = tree.nodes().iter().filter(|node| node.tips.contains(&a) != node.tips.contains(&b));
            parting.map(|node| node.branch_length).sum()
        };
        (0..order.len()).map(|i| (0..i).map(|j| apart(tip(&order[i]), tip(&order[j]))).collect()).collect()
    }

    #[test]
    fn a_trees_own_distances_give_it_back() {
        for taxa in 3..30 {
            let tree = Tree::random(taxa, 0.1, &mut stream(1, Purpose::Simulate, taxa as u64));
            let distances = tip_distances(&tree, tree.names());
            let built = Draft::neighbour_joining(tree.names().to_vec(), distances.clone()).finish(|_| true);
            let again = tip_distances(&built, tree.names());
            assert!(distances.concat().iter().zip(again.concat()).all(|(a, b)| (a - b).abs() < 1e-9));
        }
    }
}
