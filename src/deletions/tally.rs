//! Gathers the signs of all pairs, and groups the junctions that are one deletion.

use super::coverage::{Counter, Coverage};
use super::placement::Placement;
use super::report::Evidence;
use super::signs::{Fragment, Junction, Return, Signs};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// So many reads are kept to be drawn for a deletion, and so many in all.
const DRAWN: usize = 16;
const ALL_DRAWN: usize = 200_000;

#[derive(Default)]
pub(crate) struct Support {
    pub fragments: Vec<Fragment>,
    pub evidence: Vec<Evidence>,
}

/// A placement, with the support of those near it too.
pub(crate) struct Group {
    pub placement: Placement,
    pub support: Support,
}

/// Grows with the split reads and the far pairs, not with all reads.
pub(crate) struct Tally {
    placements: BTreeMap<Placement, Support>,
    drawn: usize,
    returns: Vec<Return>,
    far_pairs: Vec<Fragment>,
    counter: Counter,
}

/// What a junction is weighed against.
pub(crate) struct Library {
    pub coverage: Coverage,
    /// In order of `to`, and in order of `from`.
    pub returns: [Vec<Return>; 2],
    /// In order of their left ends.
    pub far_pairs: Vec<Fragment>,
}

impl Tally {
    pub(crate) fn new(reference_bases: usize) -> Self {
        let counter = Counter::new(reference_bases);
        Self { placements: BTreeMap::new(), drawn: 0, returns: Vec::new(), far_pairs: Vec::new(), counter }
    }

    pub(crate) fn add(&mut self, signs: Signs) {
        self.counter.add(&signs);
        self.returns.extend(signs.returns);
        self.far_pairs.extend(signs.far_pairs);
        for Junction { placement, fragment, evidence } in signs.junctions {
            let support = self.placements.entry(placement).or_default();
            support.fragments.push(fragment);
            if support.evidence.len() < DRAWN && self.drawn < ALL_DRAWN {
                support.evidence.push(evidence);
                self.drawn += 1;
            }
        }
    }

    /// The best supported placements absorb their neighbours.
    pub(crate) fn finish(self) -> (Vec<Group>, Library) {
        let mut ranked: Vec<_> = self.placements.into_iter().collect();
        ranked.sort_by_cached_key(|(_, Support { fragments, .. })| {
            Reverse((fragments.len(), fragments.iter().map(|fragment| u64::from(fragment.mapq)).sum::<u64>()))
        });
        let mut groups: BTreeMap<(u32, u32), Group> = BTreeMap::new();
        for (placement, support) in ranked {
            // No read is longer, so no junction slides further.
            let reach = crate::limits::READ_BASES.most as u32;
            let Placement { length, start, .. } = placement;
            let mut nearby =
                groups.range_mut((length, start.saturating_sub(reach))..(length, start.saturating_add(reach)));
            match nearby.find(|(_, group)| group.placement.is_near(placement)) {
                Some((_, Group { support: Support { fragments, evidence }, .. })) => {
                    fragments.extend(support.fragments);
                    evidence.extend(support.evidence.into_iter().take(DRAWN - evidence.len()));
                }
                None => drop(groups.insert((length, start), Group { placement, support })),
            }
        }
        let mut returns = [self.returns.clone(), self.returns];
        returns[0].sort_by_key(|jump| jump.to);
        returns[1].sort_by_key(|jump| jump.from);
        let mut far_pairs = self.far_pairs;
        far_pairs.sort_by_key(|pair| pair.left);
        (groups.into_values().collect(), Library { coverage: self.counter.finish(), returns, far_pairs })
    }
}
