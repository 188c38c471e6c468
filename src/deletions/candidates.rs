//! A read's candidate local alignments: seed, extend without gaps, then with them.

use super::extend::{Extender, Step};
use super::index::{Index, MOST_HITS, SHORTEST_SEED};
use super::reference::{N, Reference};
use super::scores::{Base, MATCH, MISMATCH, chance_score};
use crate::align::lanes::{self, Lanes};
use std::ops::Range;

const SEED_STEP: usize = 3;
const GAPLESS_DROP: i32 = 44;
const MOST_STRETCHES: usize = 32;
/// The short path cuts a read into tiles of this many bases.
const TILE: usize = 20;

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

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Candidate {
    pub reverse: bool,
    pub score: i32,
    pub blocks: Vec<Block>,
}

impl Candidate {
    pub(crate) fn start(&self) -> u32 {
        self.blocks[0].position(self.blocks[0].read.start)
    }
}

/// As sequenced, and reverse-complemented.
pub(crate) type Strands = [Vec<Base>; 2];

pub(crate) struct Finder<'a> {
    reference: &'a Reference,
    index: &'a Index,
    /// The least score of a candidate, and of a gapless stretch that is worth extending.
    pub least: i32,
    least_stretch: i32,
    /// For each offset, the next 32 bases packed, and how many of them are known.
    keys: [Vec<(u64, u32)>; 2],
    hits: Vec<(i64, usize)>,
    buckets: Vec<&'a [u32]>,
    extender: Extender,
    backwards: Vec<Base>,
    steps: Vec<Step>,
}

impl<'a> Finder<'a> {
    pub(crate) fn new(reference: &'a Reference, index: &'a Index) -> Self {
        let least = chance_score(reference.known, 1_000.0).ceil() as i32;
        let least_stretch = chance_score(reference.known, 250.0) as i32;
        let (keys, hits, buckets, extender, backwards, steps) = Default::default();
        Self { reference, index, least, least_stretch, keys, hits, buckets, extender, backwards, steps }
    }

    pub(crate) fn find(&mut self, strands: &Strands) -> Vec<Candidate> {
        for (keys, read) in self.keys.iter_mut().zip(strands) {
            keys.resize(read.len(), (0, 0));
            let mut next = (0, 0);
            for (key, base) in keys.iter_mut().zip(read).rev() {
                next = (
                    u64::from(base.code & 3) << 62 | next.0 >> 2,
                    if base.code < N { (next.1 + 1).min(32) } else { 0 },
                );
                *key = next;
            }
        }
        if let Some(only) = self.whole_and_unique(strands) {
            return vec![only];
        }
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            // SAFETY: AVX2 was just detected.
            return unsafe { self.search_avx2(strands) };
        }
        self.search::<lanes::Portable>(strands)
    }

    /// The short path. If the read's tiles occur on one diagonal and nowhere else, any other place differs from the
    /// read in every tile. That leaves it far behind a match that loses at most two mismatches' score.
    fn whole_and_unique(&mut self, strands: &Strands) -> Option<Candidate> {
        let length = strands[0].len();
        let index = self.index;
        let mut only = None;
        let tiles = Some(length / TILE).filter(|&tiles| tiles >= 4)?;
        let offsets =
            (0..2).flat_map(|strand| (0..tiles).map(move |tile| (strand, tile * (length - TILE) / (tiles - 1))));
        self.buckets.clear();
        self.buckets.extend(offsets.clone().map(|(strand, offset)| index.bucket(self.keys[strand][offset].0)));
        for ((strand, offset), bucket) in offsets.zip(&self.buckets) {
            let key = self.keys[strand][offset].0;
            for &position in index.exact(bucket, key, TILE as u32).take(2) {
                let found = (strand, i64::from(position) - offset as i64, offset);
                let first = *only.get_or_insert(found);
                ((first.0, first.1) == (found.0, found.1)).then_some(())?;
            }
        }
        let (strand, diagonal, offset) = only?;
        let (score, block) = self.stretch(&strands[strand], diagonal, offset);
        let perfect: i32 = strands[strand].iter().map(|base| i32::from(base.scores[0])).sum();
        let slack = i32::from(MATCH - MISMATCH) * (tiles as i32 - 3).min(2);
        (score >= self.least && score >= perfect - slack).then(|| Candidate {
            reverse: strand == 1,
            score,
            blocks: vec![block],
        })
    }

    /// The best gapless stretch that starts at or before `offset` and ends at or after it.
    fn stretch(&self, read: &[Base], diagonal: i64, offset: usize) -> (i32, Block) {
        fn reach<'b>(pairs: impl Iterator<Item = (&'b Base, &'b u8)>) -> (i32, usize) {
            let mut score = 0;
            let mut best = (0, 0);
            for (length, (base, &code)) in (1..).zip(pairs) {
                score += i32::from(base.against(code));
                if score > best.0 {
                    best = (score, length);
                } else if score < best.0 - GAPLESS_DROP {
                    break;
                }
            }
            best
        }
        let (before, after) = read.split_at(offset);
        let (left, right) = self.reference.bases.split_at((diagonal + offset as i64) as usize);
        let back = reach(before.iter().rev().zip(left.iter().rev()));
        let on = reach(after.iter().zip(right));
        (back.0 + on.0, Block { read: offset - back.1..offset + on.1, diagonal })
    }

    /// The best first.
    fn stretches(&mut self, read: &[Base], strand: usize) -> Vec<(i32, Block)> {
        let seeds = self.keys[strand].iter().enumerate().step_by(SEED_STEP).filter(|(_, key)| key.1 >= SHORTEST_SEED);
        self.buckets.clear();
        self.buckets.extend(seeds.clone().map(|(_, key)| self.index.bucket(key.0)));
        self.hits.clear();
        for ((offset, &(key, known)), bucket) in seeds.zip(&self.buckets) {
            let hits = self.index.hits(bucket, key, [SHORTEST_SEED, known], MOST_HITS);
            self.hits.extend(hits.iter().map(|&position| (i64::from(position) - offset as i64, offset)));
        }
        self.hits.sort_unstable();
        let mut stretches = Vec::new();
        let mut last = Block { read: 0..0, diagonal: 0 };
        for &(diagonal, offset) in &self.hits {
            if diagonal != last.diagonal || !last.read.contains(&offset) {
                let (score, block) = self.stretch(read, diagonal, offset);
                stretches.extend((score >= self.least_stretch).then(|| (score, block.clone())));
                last = block;
            }
        }
        stretches.sort_by_key(|stretch| -stretch.0);
        stretches.truncate(MOST_STRETCHES);
        stretches
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn search_avx2(&mut self, strands: &Strands) -> Vec<Candidate> {
        self.search::<lanes::avx2::Avx2>(strands)
    }

    /// Candidates far below the best are kept, because the short flank of a split read is just that.
    #[inline(always)]
    fn search<L: Lanes>(&mut self, strands: &Strands) -> Vec<Candidate> {
        let mut candidates: Vec<Candidate> = Vec::new();
        for (strand, read) in strands.iter().enumerate() {
            let first = candidates.len();
            for (score, block) in self.stretches(read, strand) {
                // Two candidates that shared a column would halve each other's probability.
                let is_new = |block: &Block| {
                    !candidates[first..].iter().flat_map(|kept| &kept.blocks).any(|kept| kept.meets(block))
                };
                let anchor = self.anchor(read, &block);
                if is_new(&Block { read: anchor..anchor + 1, ..block }) {
                    let (score, blocks) = if block.read.len() == read.len() {
                        (score, vec![block])
                    } else {
                        self.gapped::<L>(read, block.diagonal, anchor)
                    };
                    if score >= self.least && blocks.iter().all(is_new) {
                        candidates.push(Candidate { reverse: strand == 1, score, blocks });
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

    #[inline(always)]
    fn gapped<L: Lanes>(&mut self, read: &[Base], diagonal: i64, anchor: usize) -> (i32, Vec<Block>) {
        let Self { extender, backwards, steps, reference, .. } = self;
        let (left, right) = reference.bases.split_at((diagonal + anchor as i64) as usize);
        backwards.clear();
        backwards.extend(read[..anchor].iter().rev());
        steps.clear();
        let back = extender.extend::<L>(backwards, left.iter().rev(), steps);
        let (turn, count) = (steps.len(), |steps: &[Step], kind| steps.iter().filter(|&&step| step == kind).count());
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
