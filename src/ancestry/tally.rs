//! When two histories have the same indel, and how many of the sampled ones have each.

use super::Indel;
use crate::alignment::holders;
use crate::model::Kind;
use std::collections::BTreeMap;

/// Two indels of one kind and length on one branch are the same if they lie within so many residues of each other. An
/// indel in a repeat has no one place.
const NEAR: f64 = 8.0;

/// Branch, kind and length.
type Key = (usize, Kind, usize);

fn key(indel: &Indel) -> Key {
    (indel.node, indel.kind, indel.length)
}

pub(super) struct Tally {
    /// For each column, the residues before it in a mean row.
    places: Vec<f64>,
    /// Each sighting's place and sample, from left to right.
    sightings: BTreeMap<Key, Vec<(f64, usize)>>,
    pub samples: usize,
}

/// Those of the items, which are from left to right, that lie near a place.
fn near<T>(items: &[(f64, T)], place: f64) -> &[(f64, T)] {
    &items[items.partition_point(|item| item.0 < place - NEAR)..items.partition_point(|item| item.0 <= place + NEAR)]
}

impl Tally {
    /// The indels are in the columns of these rows.
    pub(super) fn new(rows: &[Vec<u8>], samples: &[Vec<Indel>]) -> Self {
        let mut before = 0.0;
        let advance = |count: u16| {
            before += f64::from(count) / rows.len() as f64;
            before
        };
        let places = holders(rows).into_iter().map(advance).collect();
        let mut tally = Self { places, sightings: BTreeMap::new(), samples: samples.len() };
        let sightings = samples.iter().enumerate().flat_map(|(k, sample)| sample.iter().map(move |indel| (indel, k)));
        tally.sightings = tally.index(sightings);
        tally
    }

    fn index<'a>(&self, indels: impl Iterator<Item = (&'a Indel, usize)>) -> BTreeMap<Key, Vec<(f64, usize)>> {
        let mut index = BTreeMap::<Key, Vec<_>>::new();
        for (indel, number) in indels {
            index.entry(key(indel)).or_default().push((self.place(indel), number));
        }
        index.values_mut().for_each(|alike| alike.sort_by(|a, b| a.0.total_cmp(&b.0)));
        index
    }

    fn place(&self, indel: &Indel) -> f64 {
        (self.places[indel.columns.start] + self.places[indel.columns.end - 1]) / 2.0
    }

    /// Of the samples that have it.
    pub(super) fn share(&self, indel: &Indel) -> f64 {
        let alike = self.sightings.get(&key(indel)).map_or(&[][..], |alike| near(alike, self.place(indel)));
        let mut samples: Vec<usize> = alike.iter().map(|&(_, sample)| sample).collect();
        samples.sort_unstable();
        samples.dedup();
        samples.len() as f64 / self.samples as f64
    }

    /// Gives each indel the columns of the same one among those that the user's alignment shows, so that it is found
    /// where they see it.
    pub(super) fn move_to_twins(&self, indels: &mut [Indel], given: &[Indel]) {
        let index = self.index(given.iter().zip(0..));
        let mut is_taken = vec![false; given.len()];
        for indel in indels {
            let place = self.place(indel);
            let twins = index.get(&key(indel)).into_iter().flat_map(|alike| near(alike, place));
            let free = twins.filter(|&&(_, twin)| !is_taken[twin]);
            if let Some(&(_, twin)) = free.min_by(|a, b| (a.0 - place).abs().total_cmp(&(b.0 - place).abs())) {
                is_taken[twin] = true;
                indel.columns = given[twin].columns.clone();
                indel.is_at_an_end |= given[twin].is_at_an_end;
            }
        }
    }
}
