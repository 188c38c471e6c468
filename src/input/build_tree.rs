//! A tree for an alignment that came without one.

use crate::alignment::Alignment;
use crate::alphabet::UNKNOWN;
use crate::error::Problem;
use crate::limits;
use crate::model::fit::Fit;
use crate::numeric::least_of;
use crate::processor::with_avx2;
use crate::tree::Draft;
use rayon::prelude::*;

/// Neighbour joining on corrected distances. Those allow for no variation of rates among sites, so all lengths are
/// then multiplied by the one factor of the highest likelihood under the model that a run simulates.
pub(crate) fn build(Alignment { alphabet, names, rows, .. }: &Alignment) -> Result<Draft, Problem> {
    limits::check_inferred(rows)?;
    // By name, so that the file's order settles no tie.
    let mut named: Vec<(&String, &Vec<u8>)> = names.iter().zip(rows).collect();
    named.sort();
    let mut counts = [0.0; UNKNOWN as usize];
    rows.iter().flatten().filter(|&&code| code < UNKNOWN).for_each(|&code| counts[code as usize] += 1.0);
    let total: f64 = counts.iter().sum();
    let unrelated = (1.0 - counts.iter().map(|count| count * count).sum::<f64>() / (total * total)).max(0.5);
    let sliced: Vec<Sliced> = named.par_iter().map(|row| Sliced::new(row.1)).collect();
    let fewest_sites = (rows[0].len() / 10).clamp(1, 20) as u32;
    let to_earlier = |i: usize| {
        with_avx2(
            #[inline(always)]
            || {
                let mut distances = Vec::with_capacity(i);
                for other in &sliced[..i] {
                    distances.push(distance(sliced[i].compare(other), fewest_sites, unrelated));
                }
                distances
            },
        )
    };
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

/// A row with each bit of its codes in a word of its own, so that 64 columns are compared at once.
struct Sliced {
    /// For each block of columns: which residues are known, and then the five bits.
    blocks: Vec<[u64; 6]>,
    /// The blocks with any known residue, which are few in a wide alignment.
    held: Vec<usize>,
}

impl Sliced {
    fn new(row: &[u8]) -> Self {
        let slice = |codes: &[u8]| {
            let mut block = [0; 6];
            for (column, &code) in codes.iter().enumerate().filter(|&(_, &code)| code < UNKNOWN) {
                let bits = u64::from(code) << 1 | 1;
                block.iter_mut().enumerate().for_each(|(bit, word)| *word |= (bits >> bit & 1) << column);
            }
            block
        };
        let blocks: Vec<[u64; 6]> = row.chunks(64).map(slice).collect();
        Self { held: (0..blocks.len()).filter(|&block| blocks[block][0] != 0).collect(), blocks }
    }

    /// The sites that both rows have, and those at which they differ.
    #[inline(always)]
    fn compare(&self, other: &Self) -> [u32; 2] {
        let mut counts = [0; 2];
        for &block in &self.held {
            let [a, b] = [&self.blocks[block], &other.blocks[block]];
            let known = a[0] & b[0];
            let differing = (a[1] ^ b[1]) | (a[2] ^ b[2]) | (a[3] ^ b[3]) | (a[4] ^ b[4]) | (a[5] ^ b[5]);
            counts[0] += known.count_ones();
            counts[1] += (known & differing).count_ones();
        }
        counts
    }
}

/// Two fragments that share too few sites are put as far apart as the shortest way through a third row.
fn completed(distances: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    let between = |i: usize, j: usize| distances[i.max(j)].get(i.min(j)).copied().unwrap_or(f64::INFINITY);
    let square: Vec<Vec<f64>> =
        (0..distances.len()).map(|i| (0..distances.len()).map(|j| between(i, j)).collect()).collect();
    let complete = |i: usize, j: usize| match square[i][j] {
        f64::INFINITY => {
            Some(least_of(&square[i], &square[j], |a, b| a + b)).filter(|way| way.is_finite()).unwrap_or(1.0)
        }
        known => known,
    };
    (0..distances.len()).into_par_iter().map(|i| (0..i).map(|j| complete(i, j)).collect()).collect()
}

/// `-b ln(1 - p / b)`, where a share p of the sites differ, and b would between unrelated sequences. Rows past
/// saturation are put about three substitutions apart. Infinite if too few sites were compared to tell.
fn distance([compared, differing]: [u32; 2], fewest_sites: u32, unrelated: f64) -> f64 {
    if compared < fewest_sites {
        return f64::INFINITY;
    }
    let share = f64::from(differing) / f64::from(compared);
    -unrelated * libm::log((1.0 - share / unrelated).max(0.03))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::alphabet::GAP;

    #[test]
    fn slices_count_what_single_columns_do() {
        let row = |step: usize| (0..300).map(|c| [(c * step % 20) as u8, 7, GAP, UNKNOWN][c * step % 7 % 4]).collect();
        let [a, b]: [Vec<u8>; 2] = [row(3), row(5)];
        let known = || a.iter().zip(&b).filter(|&(&a, &b)| a.max(b) < UNKNOWN);
        let plain = [known().count(), known().filter(|(a, b)| a != b).count()];
        assert_eq!(Sliced::new(&a).compare(&Sliced::new(&b)).map(|count| count as usize), plain);
    }
}
