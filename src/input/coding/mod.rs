//! Protein-coding DNA is analysed as protein, since its gaps come in threes.

mod frames;
mod threes;

pub(super) use threes::excess_of_threes;

use super::caution::InputCaution;
use crate::alignment::{Alignment, residues_in};
use crate::alphabet::{Alphabet, GAP, UNKNOWN};
use crate::genetic_code::GeneticCode;
use crate::limits::INFERRED_RESIDUES;
use frames::{CODONS_PER_STOP, Consensus, Row};

/// A shorter sequence can lack stops by chance.
const FEWEST_CODONS: usize = 50;
/// Where the gaps do not show it, DNA is coding if other DNA of its composition would have had so many stops.
const STOPS_AVOIDED: f64 = 12.0;

pub(super) struct Translation {
    pub protein: Alignment,
    /// Each one's row; its column in the file, and the bases before it in the row.
    frameshifts: Vec<(usize, usize, usize)>,
    /// Whether the rows read through TGA, although the code has it for a stop.
    reads_through_tga: bool,
    /// The rows that are nothing like an open frame.
    closed: Vec<String>,
    /// Those that lost more than a partial codon at their ends.
    transcripts: Vec<String>,
}

/// An amino acid, and the column of its codon's middle base.
type Residue = (usize, u8);

impl Translation {
    /// If the DNA is plainly coding: nearly free of stops, with gaps in threes or with few frameshifts.
    pub(super) fn of(dna: &Alignment, code: &GeneticCode) -> Option<Self> {
        let taxa = dna.rows.len();
        // Past the limit, not even the protein could be analysed.
        let codons = dna.rows.iter().map(|row| residues_in(row) as u64 / 3).sum();
        if dna.alphabet != Alphabet::Dna || INFERRED_RESIDUES.check(codons).is_err() {
            return None;
        }
        let mut rows: Vec<Row> = dna.rows.iter().map(|row| Row::new(row, code)).collect();
        let consensus = Consensus::of(&rows, dna.columns(), code)?;
        // Judged before any row picks its frames and ends, which could dodge the stops of any DNA. Gaps in threes
        // leave room for those of some pseudogenes.
        let [seen, by_chance] = consensus.stops(&rows, code);
        let has_threes = excess_of_threes(dna).is_some();
        if seen > 1.0 + by_chance / if has_threes { 3.0 } else { 8.0 } {
            return None;
        }
        rows.iter_mut().for_each(|row| row.follow(&consensus, code));

        let residues: Vec<Vec<Residue>> = rows.iter().map(|row| residues(row, code)).collect();
        let stops: Vec<[usize; 2]> = rows.iter().map(|row| row.stops(&row.segments, code)).collect();
        let frameshifts: Vec<_> = rows.iter().enumerate().flat_map(|(r, row)| frameshifts(r, row, dna)).collect();
        let is_plain = residues.iter().all(|row| !row.is_empty())
            && residues.iter().any(|row| row.len() >= FEWEST_CODONS)
            && CODONS_PER_STOP * stops.iter().map(|[sure, _]| sure).sum::<usize>()
                <= residues.iter().map(Vec::len).sum::<usize>().max(CODONS_PER_STOP);
        let [threes, all] = threes::gaps_in_threes(dna);
        let has_few_shifts = 3 * frameshifts.chunk_by(|a, b| a.0 == b.0).count() <= taxa;
        let is_shown = has_threes || (has_few_shifts && ((all > 0 && threes == all) || by_chance >= STOPS_AVOIDED));
        let named =
            |test: &dyn Fn(usize) -> bool| (0..taxa).filter(|&r| test(r)).map(|r| dna.names[r].clone()).collect();
        (is_plain && is_shown).then(|| Self {
            protein: in_columns(&residues, dna),
            frameshifts,
            reads_through_tga: 2 * stops.iter().filter(|[sure, all]| all > sure).count() > taxa,
            closed: named(&|r| stops[r][0] > 2 + residues[r].len() / 100),
            transcripts: named(&|r| {
                rows[r].bases.len() > 4 + rows[r].segments.iter().map(|segment| segment.bases.len()).sum::<usize>()
            }),
        })
    }

    /// The columns mean nothing to a user whose sequences were bare.
    pub(super) fn cautions(&self, were_bare: bool) -> Vec<InputCaution> {
        let place = |&(row, column, bases): &(usize, usize, usize)| match were_bare {
            true => format!("{} after base {bases}", self.protein.names[row]),
            false => format!("{} at column {column}", self.protein.names[row]),
        };
        let places: Vec<String> = self.frameshifts.iter().map(place).collect();
        let lists: [(_, fn(_) -> _); 3] = [
            (places, InputCaution::Frameshifts),
            (self.closed.clone(), InputCaution::ManyStops),
            (self.transcripts.clone(), InputCaution::Transcripts),
        ];
        let of_rows = lists.into_iter().filter(|(names, _)| !names.is_empty()).map(|(names, caution)| caution(names));
        of_rows.chain(self.reads_through_tga.then_some(InputCaution::ReadsThroughTga)).collect()
    }
}

/// Without a last stop, or partial codons at the ends. Two bases or more at a frameshift are an unknown residue.
fn residues(row: &Row, code: &GeneticCode) -> Vec<Residue> {
    let mut letters = Vec::new();
    let mut read_to = None;
    for segment in &row.segments {
        let whole = segment.whole();
        letters.extend(read_to.filter(|end| end + 2 <= whole.start).map(|end| (end + 1, b'X')));
        let middles = whole.clone().skip(1).step_by(3);
        letters.extend(middles.zip(row.codons(segment)).map(|(middle, codon)| (middle, code.letter(codon))));
        read_to = Some(whole.end);
    }
    letters.pop_if(|last| last.1 == b'*');
    let residue =
        |(base, letter): (usize, u8)| (row.columns[base] as usize, Alphabet::Protein.code(letter).unwrap_or(UNKNOWN));
    letters.into_iter().map(residue).collect()
}

/// Not those beside unknown bases, whose number is only a guess.
fn frameshifts(r: usize, row: &Row, dna: &Alignment) -> Vec<(usize, usize, usize)> {
    let starts = row.segments[1..].iter().map(|segment| segment.bases.start);
    let known = starts.filter(|&start| !row.bases[start - 1..=start].contains(&UNKNOWN));
    let column = |base: usize| row.columns[base - 1] as usize + 1;
    known.map(|base| (r, dna.numbering.in_file(&(column(base)..column(base) + 1))[0], base)).collect()
}

/// Residues share a column if their middle bases lie within three columns, so an alignment of codons stays as it is.
fn in_columns(residues: &[Vec<Residue>], dna: &Alignment) -> Alignment {
    // For each column with a middle base, the latest that any of those rows had before it, counted from 1.
    let mut earlier: Vec<Option<usize>> = vec![None; dna.columns()];
    for row in residues {
        for (before, &(column, _)) in [0].into_iter().chain(row.iter().map(|residue| residue.0 + 1)).zip(row) {
            earlier[column] = earlier[column].max(Some(before));
        }
    }
    let mut starts: Vec<usize> = Vec::new();
    let mut places = vec![0; dna.columns()];
    for (column, before) in earlier.into_iter().enumerate().filter_map(|(column, before)| Some((column, before?))) {
        if starts.last().is_none_or(|&start| column > start + 2 || before > start) {
            starts.push(column);
        }
        places[column] = starts.len() - 1;
    }
    let row = |residues: &Vec<Residue>| {
        let mut row = vec![GAP; starts.len()];
        residues.iter().for_each(|&(column, residue)| row[places[column]] = residue);
        row
    };
    let first_base = |k: usize| (starts[k] - 1).max(k.checked_sub(1).map_or(0, |before| starts[before] + 1));
    let bases = |k: usize| {
        let next = if k + 1 < starts.len() { first_base(k + 1) } else { dna.columns() };
        first_base(k)..next.min(starts[k] + 2)
    };
    Alignment {
        alphabet: Alphabet::Protein,
        names: dna.names.clone(),
        rows: residues.iter().map(row).collect(),
        numbering: dna.numbering.regrouped((0..starts.len()).map(bases)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::fasta;

    fn examined(rows: [&str; 3]) -> Option<Alignment> {
        let body = "GTTAAACTAACC".repeat(15);
        let code = GeneticCode::new(None).unwrap().unwrap();
        let translation = Translation::of(
            &fasta::read(&format!(">a\n{}{body}TAA\n>b\n{}{body}TGA\n>c\n{}{body}---\n", rows[0], rows[1], rows[2]))
                .unwrap(),
            &code,
        );
        translation.map(|translation| translation.protein)
    }

    #[test]
    fn whole_codons_are_translated_in_their_frame_even_where_a_gap_splits_one() {
        let protein = examined(["CATGTGGTTTNAA", "CATG---TTTAAA", "CATGT---TTAAA"]).unwrap();
        let text = fasta::write(protein.alphabet, &protein.names, &protein.rows);
        let body = "VKLT".repeat(15);
        assert_eq!(text, format!(">a\nMWFX{body}\n>b\nM-FK{body}\n>c\nM-FK{body}\n"));
    }

    #[test]
    fn a_gap_of_three_in_dna_full_of_stops_is_left_alone() {
        let stops = "TAAC".repeat(30);
        assert_eq!(examined([&format!("{stops}AAAC"), &format!("{stops}---C"), &format!("{stops}AAAC")]), None);
    }
}
