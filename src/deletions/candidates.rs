//! A read's candidate local alignments: seed, extend without gaps, then with them.

use super::extend::{Extender, Step};
use super::index::{Index, MOST_HITS, SHORTEST_SEED};
use super::reference::{N, Reference};
use super::scores::{Base, GAP_EXTEND, GAP_OPEN, MATCH, MISMATCH, NEAR_RESTART, chance_score};
use crate::align::lanes::{self, Kernel, Lanes};
use std::ops::Range;

#[derive(Clone, Copy)]
struct Seeding {
    /// A seed starts at every so many bases.
    step: usize,
    shortest: u32,
}

const DENSE: Seeding = Seeding { step: 3, shortest: SHORTEST_SEED };
/// Enough to find the rivals of a read that matches whole, since those are much like it.
const SPARSE: Seeding = Seeding { step: 12, shortest: 18 };
/// A gapless extension ends when its score falls this far below its best.
const GAPLESS_DROP: i32 = 44;
/// On each strand, only so many of the best stretches are extended with gaps.
const MOST_STRETCHES: usize = 32;
/// A candidate needs the score that chance reaches once in this many read bases. LAST's 10⁶ loses split reads.
const BASES_PER_CHANCE_CANDIDATE: f64 = 1_000.0;
const BASES_PER_CHANCE_STRETCH: f64 = 250.0;
/// Of the seeds with too many places, one in so many bases is still tried at a few of them.
const CROWDED_SEED_STEP: usize = 48;
const SHORTEST_CROWDED_SEED: u32 = 16;
/// Those places begin this far before the mate.
const MATE_REACH: u32 = 1_000;
/// A candidate that scores this much less than another of the same bases changes no MAPQ.
const FAR_BEHIND: i32 = 62;
/// The short path cuts a read into tiles of this many bases.
const TILE: usize = 20;
const FEWEST_TILES: usize = 4;
/// With so many places for all its tiles, a read takes the long path.
const MOST_TILE_HITS: usize = 32;
/// At two bits each, these fill a key's 64 bits.
const KEY_BASES: u32 = 32;

/// Bases of the read that are aligned without a gap. They are counted along the reference's forward strand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    pub read: Range<usize>,
    /// Where the read's base 0 would fall.
    pub diagonal: i64,
}

impl Block {
    pub(crate) fn position(&self, offset: usize) -> u32 {
        (self.diagonal + offset as i64) as u32
    }

    fn meets(&self, other: &Self) -> bool {
        self.diagonal == other.diagonal && self.read.start < other.read.end && other.read.start < self.read.end
    }
}

/// Where the 5′ base of a read of `length` bases would fall, going by the block nearest to it.
pub(crate) fn origin(blocks: &[Block], reverse: bool, length: usize) -> i64 {
    if reverse { blocks[blocks.len() - 1].diagonal + length as i64 - 1 } else { blocks[0].diagonal }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Candidate {
    pub reverse: bool,
    pub score: i32,
    pub blocks: Vec<Block>,
    /// Found only by a seed with more places than were tried.
    pub is_crowded: bool,
}

impl Candidate {
    pub(crate) fn read(&self) -> Range<usize> {
        self.blocks[0].read.start..self.blocks[self.blocks.len() - 1].read.end
    }

    pub(crate) fn start(&self) -> u32 {
        self.blocks[0].position(self.blocks[0].read.start)
    }
}

/// As sequenced, and reverse-complemented.
pub(crate) type Strands = [Vec<Base>; 2];

/// The [`KEY_BASES`] bases from some offset of a read.
#[derive(Clone, Copy, Default)]
struct Key {
    /// The first in the highest bits.
    packed: u64,
    /// How many come before any unknown base.
    known: u32,
}

impl Key {
    /// The key one base earlier.
    fn preceded_by(self, base: Base) -> Self {
        Self {
            packed: u64::from(base.code & 3) << 62 | self.packed >> 2,
            known: if base.code < N { (self.known + 1).min(KEY_BASES) } else { 0 },
        }
    }
}

/// An exact match that starts at `offset` of the read. Hits sort by diagonal first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Hit {
    diagonal: i64,
    is_crowded: bool,
    offset: usize,
}

impl Hit {
    fn new(position: u32, offset: usize) -> Self {
        Self { diagonal: i64::from(position) - offset as i64, is_crowded: false, offset }
    }
}

/// A hit, extended both ways without gaps.
struct Stretch {
    score: i32,
    block: Block,
    is_crowded: bool,
}

impl Stretch {
    /// Whether gaps could take it to this score in a read of this length, with half of it in this stretch.
    fn may_reach(&self, score: i32, length: usize) -> bool {
        let gain = |bases: usize| (i32::from(MATCH) * bases as i32 + i32::from(GAP_OPEN + GAP_EXTEND)).max(0);
        2 * self.score >= score
            && self.score + gain(self.block.read.start) + gain(length - self.block.read.end) >= score
    }
}

/// The score of a read that matches in every base.
fn perfect(read: &[Base]) -> i32 {
    read.iter().map(|base| i32::from(base.scores.matched.max(0))).sum()
}

/// The best gapless extension in one direction.
struct Reach {
    score: i32,
    length: usize,
}

fn reach<'a>(pairs: impl Iterator<Item = (&'a Base, &'a u8)>) -> Reach {
    let mut score = 0;
    let mut best = Reach { score: 0, length: 0 };
    for (length, (base, &code)) in (1..).zip(pairs) {
        score += i32::from(base.against(code));
        if score > best.score {
            best = Reach { score, length };
        } else if score < best.score - GAPLESS_DROP {
            break;
        }
    }
    best
}

struct SearchKernel<'k, 'a> {
    finder: &'k mut Finder<'a>,
    strands: &'k Strands,
    near: Option<u32>,
}

impl Kernel for SearchKernel<'_, '_> {
    type Output = Vec<Candidate>;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Vec<Candidate> {
        self.finder.search::<L>(self.strands, self.near)
    }
}

pub(crate) struct Finder<'a> {
    reference: &'a Reference,
    index: &'a Index,
    /// The least score of a candidate, and of a gapless stretch that is worth extending.
    pub least: i32,
    least_stretch: i32,
    /// For each strand and offset.
    keys: [Vec<Key>; 2],
    hits: Vec<Hit>,
    /// Each with its strand.
    tile_hits: Vec<(usize, Hit)>,
    buckets: Vec<&'a [u32]>,
    extender: Extender,
    backwards: Vec<Base>,
    steps: Vec<Step>,
}

impl<'a> Finder<'a> {
    pub(crate) fn new(reference: &'a Reference, index: &'a Index) -> Self {
        Self {
            reference,
            index,
            least: chance_score(reference.known, BASES_PER_CHANCE_CANDIDATE).ceil() as i32,
            least_stretch: chance_score(reference.known, BASES_PER_CHANCE_STRETCH) as i32,
            keys: Default::default(),
            hits: Vec::new(),
            tile_hits: Vec::new(),
            buckets: Vec::new(),
            extender: Extender::default(),
            backwards: Vec::new(),
            steps: Vec::new(),
        }
    }

    /// Of a common repeat's copies, those that are tried lie `near` this position.
    pub(crate) fn find(&mut self, strands: &Strands, near: Option<u32>) -> Vec<Candidate> {
        for (keys, read) in self.keys.iter_mut().zip(strands) {
            keys.resize(read.len(), Key::default());
            let mut next = Key::default();
            for (key, base) in keys.iter_mut().zip(read).rev() {
                next = next.preceded_by(*base);
                *key = next;
            }
        }
        if let Some(only) = self.whole_and_unique(strands) {
            return vec![only];
        }
        lanes::run_widest(SearchKernel { finder: self, strands, near })
    }

    /// The short path. A place that has none of the read's tiles differs from it in every one. That leaves it far behind
    /// a match that loses at most two mismatches' score, so only the few places that have a tile need be looked at.
    fn whole_and_unique(&mut self, strands: &Strands) -> Option<Candidate> {
        let length = strands[0].len();
        let index = self.index;
        let tiles = Some(length / TILE).filter(|&tiles| tiles >= FEWEST_TILES)?;
        let offsets =
            (0..2).flat_map(|strand| (0..tiles).map(move |tile| (strand, tile * (length - TILE) / (tiles - 1))));
        self.buckets.clear();
        self.buckets.extend(offsets.clone().map(|(strand, offset)| index.bucket(self.keys[strand][offset].packed)));
        self.tile_hits.clear();
        for ((strand, offset), bucket) in offsets.zip(&self.buckets) {
            let places = index.exact(bucket, self.keys[strand][offset].packed, TILE as u32, 0);
            self.tile_hits.extend(places.take(MOST_TILE_HITS).map(|position| (strand, Hit::new(position, offset))));
            if self.tile_hits.len() >= MOST_TILE_HITS {
                return None;
            }
        }
        self.tile_hits.sort_unstable();
        self.tile_hits.dedup_by_key(|(strand, hit)| (*strand, hit.diagonal));
        let mut stretches: Vec<(usize, Stretch)> =
            self.tile_hits.iter().map(|&(strand, hit)| (strand, self.stretch(&strands[strand], hit))).collect();
        stretches.sort_by_key(|(_, stretch)| stretch.score);
        let (strand, Stretch { score, block, .. }) = stretches.pop()?;
        let slack = i32::from(MATCH - MISMATCH) * (tiles as i32 - 3).min(2);
        let is_whole = score >= self.least && score >= perfect(&strands[strand]) - slack;
        let is_unique = stretches.iter().all(|(_, rival)| !rival.may_reach(score - FAR_BEHIND, length));
        (is_whole && is_unique).then(|| Candidate {
            reverse: strand == 1,
            score,
            blocks: vec![block],
            is_crowded: false,
        })
    }

    /// The best gapless stretch that starts at or before `offset` and ends at or after it.
    fn stretch(&self, read: &[Base], Hit { diagonal, is_crowded, offset }: Hit) -> Stretch {
        let (before, after) = read.split_at(offset);
        let (left, right) = self.reference.bases.split_at((diagonal + offset as i64) as usize);
        let back = reach(before.iter().rev().zip(left.iter().rev()));
        let on = reach(after.iter().zip(right));
        Stretch {
            score: back.score + on.score,
            block: Block { read: offset - back.length..offset + on.length, diagonal },
            is_crowded,
        }
    }

    /// The best first.
    fn stretches(&mut self, read: &[Base], strand: usize, seeding: Seeding, near: Option<u32>) -> Vec<Stretch> {
        let Seeding { step, shortest } = seeding;
        let seeds = self.keys[strand].iter().enumerate().step_by(step).filter(|(_, key)| key.known >= shortest);
        self.buckets.clear();
        self.buckets.extend(seeds.clone().map(|(_, key)| self.index.bucket(key.packed)));
        self.hits.clear();
        // The offsets and lengths of seeds with too many places.
        let mut crowded: Vec<(usize, u32)> = Vec::new();
        let mut longest_partial = (0, 0);
        for ((offset, key), bucket) in seeds.zip(&self.buckets) {
            match self.index.hits(bucket, key.packed, [shortest, key.known], MOST_HITS) {
                Ok(hits) => self.hits.extend(hits.iter().map(|&position| Hit::new(position, offset))),
                Err(KEY_BASES) if crowded.last().is_none_or(|last| offset >= last.0 + CROWDED_SEED_STEP) => {
                    crowded.push((offset, KEY_BASES))
                }
                Err(length) if length > longest_partial.1 => longest_partial = (offset, length),
                Err(_) => {}
            }
        }
        // A read with several errors has no whole key.
        if crowded.is_empty() && longest_partial.1 >= SHORTEST_CROWDED_SEED {
            crowded.push(longest_partial);
        }
        for (offset, length) in crowded {
            let key = self.keys[strand][offset].packed;
            let places = |from: u32| self.index.exact(self.index.bucket(key), key, length, from).take(MOST_HITS);
            let from = near.filter(|_| length == KEY_BASES).map_or(0, |near| near.saturating_sub(MATE_REACH));
            // Those from the start make up the number, where few follow the mate.
            let tried = places(from).chain(places(0).take_while(|&position| position < from)).take(MOST_HITS);
            self.hits.extend(tried.map(|position| Hit { is_crowded: true, ..Hit::new(position, offset) }));
        }
        // Touching them all first overlaps the waits for memory.
        for hit in &self.hits {
            std::hint::black_box(self.reference.bases[(hit.diagonal + hit.offset as i64) as usize]);
        }
        self.hits.sort_unstable();
        let mut stretches = Vec::new();
        let mut last = Block { read: 0..0, diagonal: 0 };
        for &hit in &self.hits {
            if hit.diagonal != last.diagonal || !last.read.contains(&hit.offset) {
                let stretch = self.stretch(read, hit);
                last = stretch.block.clone();
                if stretch.score >= self.least_stretch {
                    stretches.push(stretch);
                }
            }
        }
        stretches.sort_by_key(|stretch| -stretch.score);
        stretches.truncate(MOST_STRETCHES);
        stretches
    }

    /// Candidates far below the best are kept, because the short flank of a split read is just that. But if one
    /// stretch loses less than a further piece would cost, the read is not split, and only its rivals matter.
    #[inline(always)]
    fn search<L: Lanes>(&mut self, strands: &Strands, near: Option<u32>) -> Vec<Candidate> {
        let perfect = perfect(&strands[0]);
        let mut seed = |seeding: Seeding| {
            let stretches = [0, 1].map(|strand| self.stretches(&strands[strand], strand, seeding, near));
            let best = stretches.iter().flatten().map(|stretch| stretch.score).max();
            (stretches, best.filter(|&best| perfect - best < self.least.min(NEAR_RESTART)))
        };
        let (stretches, whole) = Some(seed(SPARSE)).filter(|sparse| sparse.1.is_some()).unwrap_or_else(|| seed(DENSE));
        let floor = whole.map_or(0, |best| best - FAR_BEHIND);
        let mut candidates: Vec<Candidate> = Vec::new();
        for (strand, (read, stretches)) in strands.iter().zip(stretches).enumerate() {
            let first = candidates.len();
            for stretch in stretches.into_iter().filter(|stretch| stretch.may_reach(floor, read.len())) {
                let Stretch { score, block, is_crowded } = stretch;
                // Two candidates that shared a column would halve each other's probability.
                let is_new = |block: &Block| {
                    !candidates[first..].iter().flat_map(|kept| &kept.blocks).any(|kept| kept.meets(block))
                };
                let anchor = self.anchor(read, &block);
                if is_new(&Block { read: anchor..anchor + 1, ..block }) {
                    let needs_no_gap =
                        block.read.len() == read.len() || perfect - score <= -i32::from(GAP_OPEN + GAP_EXTEND);
                    let (score, blocks) = if needs_no_gap {
                        (score, vec![block])
                    } else {
                        self.gapped::<L>(read, block.diagonal, anchor)
                    };
                    if score >= self.least.max(floor) && blocks.iter().all(is_new) {
                        candidates.push(Candidate { reverse: strand == 1, score, blocks, is_crowded });
                    }
                }
            }
        }
        candidates
    }

    /// The middle of a stretch's longest exact run.
    fn anchor(&self, read: &[Base], block: &Block) -> usize {
        let mut run = 0;
        let mut longest = (0, block.read.start);
        for (offset, &code) in
            block.read.clone().zip(&self.reference.bases[block.position(block.read.start) as usize..])
        {
            run = if read[offset].code == code { run + 1 } else { 0 };
            longest = longest.max((run, offset - run / 2));
        }
        longest.1
    }

    /// The score and the blocks of the best extension with gaps, both ways from the anchor.
    #[inline(always)]
    fn gapped<L: Lanes>(&mut self, read: &[Base], diagonal: i64, anchor: usize) -> (i32, Vec<Block>) {
        let Self { extender, backwards, steps, reference, .. } = self;
        let (left, right) = reference.bases.split_at((diagonal + anchor as i64) as usize);
        backwards.clear();
        backwards.extend(read[..anchor].iter().rev());
        steps.clear();
        let back = extender.extend::<L>(backwards, left.iter().rev(), steps);
        let turn = steps.len();
        let count = |steps: &[Step], kind| steps.iter().filter(|&&step| step == kind).count();
        let mut at = anchor - (turn - count(steps, Step::Deletion));
        let mut diagonal = diagonal + count(steps, Step::Insertion) as i64 - count(steps, Step::Deletion) as i64;
        let on = extender.extend::<L>(&read[anchor..], right.iter(), steps);
        steps[turn..].reverse();
        let mut blocks = Vec::new();
        for run in steps.chunk_by(|a, b| a == b) {
            match run[0] {
                Step::Match => blocks.push(Block { read: at..at + run.len(), diagonal }),
                Step::Insertion => diagonal -= run.len() as i64,
                Step::Deletion => diagonal += run.len() as i64,
            }
            at += if run[0] == Step::Deletion { 0 } else { run.len() };
        }
        (i32::from(back + on), blocks)
    }
}
