//! A tree for an alignment that came without one.

use crate::alignment::Alignment;
use crate::alphabet::{GAP, UNKNOWN};
use crate::error::Problem;
use crate::limits;
use crate::model::fit::Fit;
use crate::tree::Draft;
use rayon::prelude::*;

/// Neighbour joining on corrected distances. Those allow for no variation of rates among sites, so all lengths are
/// then multiplied by the one factor of the highest likelihood under the model that a run simulates.
pub(crate) fn build(Alignment { alphabet, names, rows }: &Alignment) -> Result<Draft, Problem> {
    limits::INFERRED_TAXA.check(rows.len() as u64)?;
    limits::INFERRED_RESIDUES.check(rows.iter().flatten().filter(|&&code| code != GAP).count() as u64)?;
    // By name, so that the file's order settles no tie.
    let mut named: Vec<(&String, &Vec<u8>)> = names.iter().zip(rows).collect();
    named.sort();
    let mut counts = [0.0; UNKNOWN as usize];
    rows.iter().flatten().filter(|&&code| code < UNKNOWN).for_each(|&code| counts[code as usize] += 1.0);
    let total: f64 = counts.iter().sum();
    let unrelated = (1.0 - counts.iter().map(|count| count * count).sum::<f64>() / (total * total)).max(0.5);
    let to_earlier = |i: usize| named[..i].iter().map(|other| distance(named[i].1, other.1, unrelated)).collect();
    let distances = completed((0..named.len()).into_par_iter().map(to_earlier).collect());
    let mut draft = Draft::neighbour_joining(named.iter().map(|row| row.0.clone()).collect(), distances);

    let tree = draft.finish(|_| true);
    if tree.length() > 1e-9 {
        let row_of = |name: &String| named[named.partition_point(|row| row.0 < name)].1.clone();
        let scale = Fit::new(*alphabet, &tree.names().iter().map(row_of).collect::<Vec<_>>(), &tree).scale();
        draft.nodes.iter_mut().for_each(|node| node.branch_length *= scale);
    }
    Ok(draft)
}

/// Two fragments that share too few sites are put as far apart as the shortest way through a third row.
fn completed(distances: Vec<Vec<Option<f64>>>) -> Vec<Vec<f64>> {
    let known = |i: usize, j: usize| distances[i.max(j)].get(i.min(j)).copied().flatten();
    let through =
        |i: usize, j: usize| (0..distances.len()).filter_map(|k| Some(known(i, k)? + known(k, j)?)).reduce(f64::min);
    let row = |i: usize| (0..i).map(|j| known(i, j).or_else(|| through(i, j)).unwrap_or(1.0)).collect();
    (0..distances.len()).into_par_iter().map(row).collect()
}

/// `-b ln(1 - p / b)`, where a share p of the sites differ, and b would between unrelated sequences. Rows past
/// saturation are put about three substitutions apart.
fn distance(a: &[u8], b: &[u8], unrelated: f64) -> Option<f64> {
    let (compared, differing) = a.iter().zip(b).fold((0u32, 0u32), |(compared, differing), (&a, &b)| {
        let known = (a < UNKNOWN) & (b < UNKNOWN);
        (compared + u32::from(known), differing + u32::from(known & (a != b)))
    });
    let share = f64::from(differing) / f64::from(compared);
    (compared as usize >= (a.len() / 10).clamp(1, 20))
        .then(|| -unrelated * libm::log((1.0 - share / unrelated).max(0.03)))
}
