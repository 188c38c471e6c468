//! The reading frame of each row, which may shift along it.
//!
//! A row is read by its own bases, so it does not matter whether the aligner kept codons whole. The alignment serves
//! only to compare a row's frame with the others'.

use crate::alignment::residue_columns;
use crate::genetic_code::GeneticCode;
use std::ops::Range;

/// A shift counts only if the new frame holds for so many bases. Shorter ones are the aligner's.
const SHORTEST_RUN: usize = 12;
/// In a whole gene without a stop, it takes more to believe in two shifts that cancel.
const SHORTEST_RUN_IN_A_GENE: usize = 45;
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

    fn is_open(&self, code: &GeneticCode) -> bool {
        self.stops(&self.segments, code)[0] <= self.bases.len() / 3 / CODONS_PER_STOP
    }

    /// The frames that the other rows suggest, from the runs of bases that `counts`.
    fn suggested(
        &self,
        consensus: &Consensus,
        code: &GeneticCode,
        counts: impl Fn(&[(usize, usize)]) -> bool,
    ) -> Vec<Segment> {
        let phase = |base: usize| consensus.phases[self.columns[base] as usize].map(usize::from);
        let frames: Vec<_> =
            (0..self.bases.len()).filter_map(|base| Some((base, (base + 3 - phase(base)?) % 3))).collect();
        let mut segments: Vec<Segment> = Vec::new();
        for run in frames.chunk_by(|a, b| a.1 == b.1).filter(|run| run.len() >= SHORTEST_RUN && counts(run)) {
            let (last, frame) = run[run.len() - 1];
            match segments.last_mut() {
                Some(segment) if segment.frame == frame => segment.bases.end = last + 1,
                before => {
                    let start = before.map_or(run[0].0, |segment| segment.bases.end);
                    segments.push(Segment { bases: start..last + 1, frame });
                }
            }
        }
        self.extend_to_stops(&mut segments, code);
        segments
    }

    /// To the row's ends, unless a stop comes first: a transcript among coding sequences loses its untranslated ends.
    fn extend_to_stops(&self, segments: &mut [Segment], code: &GeneticCode) {
        let stops = |frame: usize| {
            let codons = (frame..).step_by(3).zip(self.bases[frame..].as_chunks().0);
            codons.filter(|(_, codon)| code.is_sure_stop(codon)).map(|(start, _)| start)
        };
        if let Some(Segment { bases, frame }) = segments.first_mut() {
            bases.start = stops(*frame).take_while(|&stop| stop < bases.start).last().map_or(0, |stop| stop + 3);
        }
        if let Some(Segment { bases, frame }) = segments.last_mut() {
            bases.end = stops(*frame).find(|&stop| stop + 3 >= bases.end).map_or(self.bases.len(), |stop| stop + 3);
        }
    }

    /// Takes the others' frames where it is plainly aligned with them, and elsewhere too if that spares it stops.
    pub(super) fn follow(&mut self, consensus: &Consensus, code: &GeneticCode) {
        let stops = |segments: &[Segment]| self.stops(segments, code)[0];
        let is_plain = |run: &[(usize, usize)]| {
            let matches =
                run.iter().filter(|&&(base, _)| consensus.agrees(self.columns[base], self.bases[base])).count();
            // An aligner can make 60% of unrelated bases match.
            5 * matches >= 3 * run.len() + 2 * SHORTEST_RUN
        };
        let is_whole_gene = self.segments[0].whole() == (0..self.bases.len()) && stops(&self.segments) == 0;
        let shortest = if is_whole_gene { SHORTEST_RUN_IN_A_GENE } else { SHORTEST_RUN };
        let plain = self.suggested(consensus, code, |run| run.len() >= shortest && is_plain(run));
        let best = if plain.is_empty() { self.segments.clone() } else { plain };
        let all = self.suggested(consensus, code, |_| true);
        self.segments = if !all.is_empty() && stops(&all) < stops(&best) { all } else { best };
    }
}

/// By column.
pub(super) struct Consensus {
    /// Its place in the codons of most open rows, if two or more agree on it.
    phases: Vec<Option<u8>>,
    bases: Vec<[u16; 4]>,
}

impl Consensus {
    /// `None` if under a third of the rows are open reading frames.
    pub(super) fn of(rows: &[Row], width: usize, code: &GeneticCode) -> Option<Self> {
        let open: Vec<&Row> = rows.iter().filter(|row| row.is_open(code)).collect();
        if 3 * open.len() < rows.len() {
            return None;
        }
        let mut votes = vec![[0_u16; 3]; width];
        for row in open {
            for (base, &column) in row.columns.iter().enumerate() {
                votes[column as usize][(base + 3 - row.segments[0].frame) % 3] += 1;
            }
        }
        let mut bases = vec![[0; 4]; width];
        for (&column, &base) in rows.iter().flat_map(|row| row.columns.iter().zip(&row.bases)) {
            bases[column as usize].get_mut(usize::from(base)).into_iter().for_each(|count| *count += 1);
        }
        let winner =
            |votes: [u16; 3]| (0..3).max_by_key(|&k| votes[usize::from(k)]).filter(|&k| votes[usize::from(k)] >= 2);
        Some(Self { phases: votes.into_iter().map(winner).collect(), bases })
    }

    /// Among the different codons that the columns hold in this frame: the stops, and as many as other DNA of that
    /// composition would have. A row's last codon does not count.
    pub(super) fn stops(&self, rows: &[Row], code: &GeneticCode) -> [f64; 2] {
        let mut by_column = vec![0_u64; self.phases.len()];
        for row in rows {
            let triplets = row.bases.array_windows().zip(row.columns.array_windows::<3>()).rev().skip(1);
            for (codon, columns) in triplets {
                if columns.map(|column| self.phases[column as usize]) == [Some(0), Some(1), Some(2)] {
                    by_column[columns[0] as usize] |= GeneticCode::index(codon).map_or(0, |index| 1 << index);
                }
            }
        }
        let counts =
            [0, 1, 2, 3].map(|base| 1.0 + self.bases.iter().map(|counts| f64::from(counts[base])).sum::<f64>());
        let share = |base: u8| counts[usize::from(base)] / counts.iter().sum::<f64>();
        let codons = (0..64_u8).map(|index| (index, [index / 16, index / 4 % 4, index % 4]));
        let stops = codons.filter(|(_, codon)| code.is_sure_stop(codon));
        let (mask, chance) = stops.fold((0, 0.0), |(mask, chance), (index, codon)| {
            (mask | 1 << index, chance + codon.map(share).iter().product::<f64>())
        });
        let count = |mask: u64| by_column.iter().map(|codons| f64::from((codons & mask).count_ones())).sum::<f64>();
        [count(mask), chance * count(u64::MAX)]
    }

    /// Whether most of the other rows have one row's base.
    fn agrees(&self, column: u32, base: u8) -> bool {
        let counts = &self.bases[column as usize];
        counts.get(usize::from(base)).is_some_and(|&alike| 2 * (alike - 1) > counts.iter().sum::<u16>() - 1)
    }
}
