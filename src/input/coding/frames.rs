//! The reading frame of each row, which may shift along it.
//!
//! A row is read by its own bases, so it does not matter whether the aligner kept codons whole. The alignment serves
//! only to compare a row's frame with the others'.

use crate::alignment::residue_columns;
use crate::genetic_code::GeneticCode;
use std::ops::Range;

/// A shift counts only if the new frame holds for so many bases. Shorter ones are the aligner's.
const SHORTEST_RUN: usize = 12;
/// Coding DNA has fewer stops than one in so many codons. Random DNA has one in 32.
pub(super) const CODONS_PER_STOP: usize = 300;

/// Bases that are read in one frame: codons start where the base's index, modulo 3, is `frame`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Segment {
    pub bases: Range<usize>,
    pub frame: usize,
}

impl Segment {
    /// The bases of its whole codons.
    pub(super) fn whole(&self) -> Range<usize> {
        let start = (self.bases.start + (self.frame + 3 - self.bases.start % 3) % 3).min(self.bases.end);
        start..start + (self.bases.end - start) / 3 * 3
    }
}

pub(super) struct Row {
    pub bases: Vec<u8>,
    pub columns: Vec<u32>,
    pub segments: Vec<Segment>,
}

impl Row {
    /// In its one frame with the fewest stops.
    pub(super) fn new(row: &[u8], code: &GeneticCode) -> Self {
        let (columns, bases) = residue_columns(row).map(|column| (column as u32, row[column])).unzip();
        let mut row = Self { bases, columns, segments: Vec::new() };
        let unshifted = [0, 1, 2].map(|frame| vec![Segment { bases: 0..row.bases.len(), frame }]);
        row.segments = unshifted.into_iter().min_by_key(|segments| row.stops(segments, code)).unwrap_or_default();
        row
    }

    pub(super) fn codons(&self, segment: &Segment) -> &[[u8; 3]] {
        self.bases[segment.whole()].as_chunks().0
    }

    /// The sure stops and all stops, apart from the last codon.
    pub(super) fn stops(&self, segments: &[Segment], code: &GeneticCode) -> [usize; 2] {
        let inner = segments.iter().flat_map(|segment| self.codons(segment)).rev().skip(1);
        let stops = inner.filter(|codon| code.letter(codon) == b'*');
        stops.fold([0; 2], |[sure, all], codon| [sure + usize::from(code.is_sure_stop(codon)), all + 1])
    }

    pub(super) fn is_open(&self, code: &GeneticCode) -> bool {
        self.stops(&self.segments, code)[0] <= self.bases.len() / 3 / CODONS_PER_STOP
    }

    /// The frames that the other rows suggest. `phases` give each column's place in its codon.
    fn suggested(&self, phases: &[Option<u8>]) -> Vec<Segment> {
        let frame = |base: usize| phases[self.columns[base] as usize].map(|phase| (base + 3 - usize::from(phase)) % 3);
        let frames: Vec<(usize, usize)> = (0..self.bases.len()).filter_map(|base| Some((base, frame(base)?))).collect();
        let mut segments: Vec<Segment> = Vec::new();
        for run in frames.chunk_by(|a, b| a.1 == b.1).filter(|run| run.len() >= SHORTEST_RUN) {
            let (last, frame) = run[run.len() - 1];
            match segments.last_mut() {
                Some(segment) if segment.frame == frame => segment.bases.end = last + 1,
                before => {
                    let start = before.map_or(0, |segment| segment.bases.end);
                    segments.push(Segment { bases: start..last + 1, frame });
                }
            }
        }
        segments.last_mut().into_iter().for_each(|segment| segment.bases.end = self.bases.len());
        segments
    }

    /// Takes the suggested frames, unless its own one explains it as well.
    pub(super) fn follow(&mut self, phases: &[Option<u8>], code: &GeneticCode) {
        let suggested = self.suggested(phases);
        let [Some(first), Some(last)] = [suggested.first(), suggested.last()] else { return };
        let [own_stops, new_stops] = [&self.segments, &suggested].map(|segments| self.stops(segments, code)[0]);
        let is_whole_gene = self.segments[0].whole() == (0..self.bases.len());
        let is_misaligned = suggested.len() > 1 && (is_whole_gene || first.frame == last.frame || suggested.len() > 3);
        if new_stops <= own_stops && !(own_stops == 0 && is_misaligned) {
            self.segments = suggested;
        }
    }
}

/// For each column, its place in the codons of most of these rows, if two or more agree on it.
pub(super) fn phases(rows: &[&Row], width: usize) -> Vec<Option<u8>> {
    let mut votes = vec![[0_u16; 3]; width];
    for row in rows {
        for (base, &column) in row.columns.iter().enumerate() {
            votes[column as usize][(base + 3 - row.segments[0].frame) % 3] += 1;
        }
    }
    let winner =
        |votes: [u16; 3]| (0..3).max_by_key(|&k| votes[usize::from(k)]).filter(|&k| votes[usize::from(k)] >= 2);
    votes.into_iter().map(winner).collect()
}
