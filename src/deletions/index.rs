//! The reference's positions, sorted by the 32 bases that follow each, and seeds found among them.

use super::reference::{N, Reference};
use rayon::prelude::*;

/// A seed is the shortest match of at least this many bases that has at most so many occurrences.
pub(crate) const SHORTEST_SEED: u32 = 12;
pub(crate) const MOST_HITS: usize = 10;

pub(crate) struct Index {
    /// Two bits a base, the first in the highest. What is no base is packed as an arbitrary one: extension, which
    /// reads the reference itself, then ends the hit there.
    packed: Vec<u64>,
    positions: Vec<u32>,
    /// Where each run of positions with the same first few bases starts.
    buckets: Vec<u32>,
    bucket_shift: u32,
}

#[inline(always)]
fn key_at(packed: &[u64], position: u32) -> u64 {
    let word = position as usize / 32;
    let offset = 2 * (position % 32);
    packed[word] << offset | packed[word + 1] >> 1 >> (63 - offset)
}

impl Index {
    /// Takes 4.25 bytes a base, and up to 64 MB for the buckets.
    pub(crate) fn new(reference: &Reference) -> Self {
        let pack = |(word, codes): (usize, &[u8])| {
            let known = |(i, &code): (usize, &u8)| {
                if code < N {
                    u64::from(code)
                } else {
                    ((32 * word + i) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40 & 3
                }
            };
            codes.iter().enumerate().map(known).fold(0, |packed, code| packed << 2 | code) << (64 - 2 * codes.len())
        };
        let mut packed: Vec<u64> = reference.bases.par_chunks(32).enumerate().map(pack).collect();
        packed.push(0);
        let bucket_bases = (reference.known.max(1).ilog2() / 2).clamp(4, SHORTEST_SEED);
        let bucket_shift = 64 - 2 * bucket_bases;
        let mut buckets = vec![0u32; (1 << (2 * bucket_bases)) + 2];
        let starts = || {
            let mut run = 0;
            let seedable = reference.bases.iter().enumerate().filter_map(move |(end, &code)| {
                run = if code < N { run + 1 } else { 0 };
                (run >= SHORTEST_SEED).then(|| end as u32 + 1 - SHORTEST_SEED)
            });
            seedable.map(|position| (position, (key_at(&packed, position) >> bucket_shift) as usize))
        };
        // A counting sort, whose cursors end as the buckets' starts.
        starts().for_each(|(_, bucket)| buckets[bucket + 2] += 1);
        (1..buckets.len()).for_each(|bucket| buckets[bucket] += buckets[bucket - 1]);
        let mut positions = vec![0; buckets[buckets.len() - 1] as usize];
        starts().for_each(|(position, bucket)| {
            positions[buckets[bucket + 1] as usize] = position;
            buckets[bucket + 1] += 1;
        });
        let mut rest = &mut positions[..];
        let groups = (0..buckets.len() - 2).step_by(256).map(|first| {
            let edges = &buckets[first..=first + 256];
            (edges, rest.split_off_mut(..(edges[256] - edges[0]) as usize).expect("the buckets add up"))
        });
        groups.collect::<Vec<_>>().into_par_iter().for_each(|(edges, group)| {
            for &[from, to] in edges.array_windows() {
                group[(from - edges[0]) as usize..(to - edges[0]) as usize]
                    .sort_unstable_by_key(|&position| (key_at(&packed, position), position));
            }
        });
        Self { packed, positions, buckets, bucket_shift }
    }

    /// The positions that may match a key. Fetching several before they are searched overlaps the waits for memory.
    #[inline]
    pub(crate) fn bucket(&self, key: u64) -> &[u32] {
        let bucket = (key >> self.bucket_shift) as usize;
        let positions = &self.positions[self.buckets[bucket] as usize..self.buckets[bucket + 1] as usize];
        std::hint::black_box(positions.first().map(|&position| self.packed[position as usize / 32]));
        positions
    }

    /// The occurrences of the key's first so many bases. Those of a whole key ascend, and begin with the first that is
    /// not before `from`.
    #[inline]
    pub(crate) fn exact<'a>(
        &'a self,
        bucket: &'a [u32],
        key: u64,
        length: u32,
        from: u32,
    ) -> impl Iterator<Item = u32> {
        let start = move |position: u32| key_at(&self.packed, position) >> (64 - 2 * length);
        let wanted = key >> (64 - 2 * length);
        let first = bucket.partition_point(|&position| (start(position), position) < (wanted, from));
        bucket[first..].iter().copied().take_while(move |&position| start(position) == wanted)
    }

    /// The occurrences of the shortest match of `shortest` to `longest` bases of the key that has at most `most`.
    /// If even its longest match has more, the error is that match's length.
    #[inline]
    pub(crate) fn hits<'a>(
        &self,
        bucket: &'a [u32],
        key: u64,
        [shortest, longest]: [u32; 2],
        most: usize,
    ) -> Result<&'a [u32], u32> {
        let shared = |index: usize| {
            bucket
                .get(index)
                .map_or(0, |&position| ((key_at(&self.packed, position) ^ key).leading_zeros() / 2).min(longest))
        };
        // Matches get shorter on both sides of the place where the key would stand.
        let place = bucket.partition_point(|&position| key_at(&self.packed, position) < key);
        let mut span = place..place;
        let mut sides = [shared(place.wrapping_sub(1)), shared(place)];
        let mut rare = place..place;
        let mut length = longest + 1;
        loop {
            let next = sides[0].max(sides[1]);
            if next < length {
                rare = span.clone();
                length = next;
            }
            if next < shortest || span.len() == most {
                return if rare.is_empty() && next >= shortest { Err(next) } else { Ok(&bucket[rare]) };
            } else if sides[0] == next {
                span.start -= 1;
                sides[0] = shared(span.start.wrapping_sub(1));
            } else {
                span.end += 1;
                sides[1] = shared(span.end);
            }
        }
    }
}
