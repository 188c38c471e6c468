//! Whether a branch has more indels than one rate for the whole tree would give it.

use crate::numeric::{ratio, round_to_digits};
use crate::report::{Branch, Event};
use crate::tree::Tree;

/// `substitutions` are those of a whole sequence in one unit of branch length. The root's two branches count as one
/// where events cannot be told between them.
pub(super) fn test(tree: &Tree, events: &[Event], substitutions: f64, has_binary_root: bool) -> Vec<Branch> {
    let nodes = tree.nodes();
    let counted_with = |v: usize| if has_binary_root && nodes[v].parent == 0 { 1 } else { v };
    let mut lengths = vec![0.0; nodes.len()];
    let mut counts = vec![0; nodes.len()];
    (1..nodes.len()).for_each(|v| lengths[counted_with(v)] += nodes[v].branch_length);
    events.iter().for_each(|event| counts[counted_with(event.node)] += 1);

    let tested: Vec<usize> = (1..nodes.len()).filter(|&v| counted_with(v) == v).collect();
    let total = tree.length();
    let branch = |&v: &usize| {
        let exposures = [lengths[v], total - lengths[v]].map(|length| 1.0 + length * substitutions);
        let p_value = beta_binomial_tail(counts[v], events.len(), exposures);
        Branch {
            node: v,
            with_its_sister: has_binary_root && v == 1,
            observed: counts[v],
            expected: round_to_digits(events.len() as f64 * ratio(lengths[v], total), 3),
            // Bonferroni's correction.
            p_value: round_to_digits((p_value * tested.len() as f64).min(1.0), 3),
        }
    };
    tested.iter().map(branch).collect()
}

/// The chance that so many of all events fall on a branch. Its share of the tree is itself estimated from a count, so it
/// has a beta law, of the substitutions on the branch and off it, each plus one.
fn beta_binomial_tail(at_least: usize, events: usize, [on, off]: [f64; 2]) -> f64 {
    let log_beta = |a: f64, b: f64| libm::lgamma(a) + libm::lgamma(b) - libm::lgamma(a + b);
    let chance = |here: usize| {
        let [here, elsewhere] = [here, events - here].map(|count| count as f64);
        let ways = -libm::log(events as f64 + 1.0) - log_beta(here + 1.0, elsewhere + 1.0);
        libm::exp(ways + log_beta(here + on, elsewhere + off) - log_beta(on, off))
    };
    (1.0 - (0..at_least).map(chance).sum::<f64>()).max(1e-12)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tail_is_flat_without_substitutions_and_binomial_with_many() {
        assert!((beta_binomial_tail(7, 9, [1.0, 1.0]) - 0.3).abs() < 1e-9);
        assert!((beta_binomial_tail(3, 4, [1e6, 1e6]) - 5.0 / 16.0).abs() < 1e-4);
    }
}
