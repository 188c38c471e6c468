//! Every pair within families of sequences, aligned and, where a family is a reference alignment, labelled.

use super::anatomy::{Core, Gap, dissect};
use super::sequences::{Sequence, scoring_for};
use super::{Choices, Scoring};
use crate::RunError;
use crate::error::{GapsProblem, InputError, Problem};
use crate::formats::File;
use crate::formats::archive;
use crate::input::checksum;
use crate::limits;
use crate::progress::{Cancelled, Monitor, Tracker};
use crate::study::is_prose;
use rayon::prelude::*;

/// Each thread aligns about this many pairs of residues between reports of progress.
const CELLS_PER_BATCH: usize = 10_000_000;

/// How many of a gap's residues the reference bears out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Truth {
    /// Those that are unpaired and whose sequence has more residues than the other between the enclosing pairs.
    pub surplus: usize,
    /// Those in no pair.
    pub unpaired: usize,
}

pub(crate) struct AlignedPair {
    pub family: usize,
    pub score: f64,
    pub core: Option<Core>,
    /// For each gap, if the family is an alignment.
    pub truths: Option<Vec<Truth>>,
}

struct Member {
    codes: Vec<u8>,
    /// For each residue, its column if that is trusted.
    columns: Vec<Option<usize>>,
}

/// Two members of a family.
struct Pair<'a> {
    family: usize,
    members: [&'a Member; 2],
    /// Whether the family is an alignment, which can label the pair's gaps.
    has_reference: bool,
}

impl Pair<'_> {
    fn align(&self, scoring: Scoring) -> Result<AlignedPair, Cancelled> {
        let (optimum, core) = dissect(scoring, self.members.map(|member| &member.codes[..]), &mut |_| Ok(()))?;
        let truths = self.has_reference.then(|| {
            let labels = labels(self.members);
            core.iter().flat_map(|core| &core.gaps).map(|gap| truth_of(gap, &labels)).collect()
        });
        Ok(AlignedPair { family: self.family, score: optimum.score, core, truths })
    }
}

/// The cells that aligning these pairs fills.
fn cells(pairs: &[Pair]) -> f64 {
    pairs.iter().map(|Pair { members: [x, y], .. }| (x.codes.len() * y.codes.len()) as f64).sum()
}

/// The families among the files and their archives. They are put in order of name, because folds and resamples go by
/// position.
pub fn gather(files: Vec<File>) -> Result<Vec<File>, InputError> {
    let mut files = archive::unpack(files)?;
    files.retain(|file| !is_prose(&file.name));
    files.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(files)
}

/// Where a file mixes the cases, only upper-case residues are trusted to be aligned.
fn members(file: &File, sequences: &[Sequence], scoring: Scoring) -> Result<Vec<Member>, RunError> {
    let all_trusted =
        !sequences.iter().any(|sequence| sequence.letters.bytes().any(|letter| letter.is_ascii_uppercase()));
    let member = |sequence: &Sequence| {
        let residues = sequence.letters.bytes().enumerate().filter(|(_, letter)| letter.is_ascii_alphabetic());
        let columns =
            residues.map(|(column, letter)| (all_trusted || letter.is_ascii_uppercase()).then_some(column)).collect();
        let codes = sequence.codes(scoring.matrix.alphabet())?;
        limits::TRAINING_LENGTH.check(codes.len() as u64).map(|()| Member { codes, columns })
    };
    let members = if sequences.len() < 2 {
        Err(Problem::from(GapsProblem::OneSequence))
    } else {
        sequences.iter().map(member).collect()
    };
    Ok(members.map_err(|problem| file.blame(problem))?)
}

/// For each residue of x and of y: whether it is unpaired, and whether it is surplus too.
fn labels([x, y]: [&Member; 2]) -> [Vec<Truth>; 2] {
    let in_y: std::collections::HashMap<usize, usize> =
        y.columns.iter().enumerate().filter_map(|(j, column)| Some(((*column)?, j))).collect();
    let pairs = x.columns.iter().enumerate().filter_map(|(i, column)| Some([i, *in_y.get(column.as_ref()?)?]));
    let mut labels = [Vec::new(), Vec::new()];
    for pair in pairs.chain([[x.codes.len(), y.codes.len()]]) {
        let between = [0, 1].map(|side| pair[side] - labels[side].len());
        for side in 0..2 {
            labels[side]
                .resize(pair[side], Truth { surplus: usize::from(between[side] > between[1 - side]), unpaired: 1 });
            labels[side].push(Truth::default());
        }
    }
    labels
}

fn truth_of(gap: &Gap, labels: &[Vec<Truth>; 2]) -> Truth {
    let mut sum = Truth::default();
    for label in [0, 1].into_iter().flat_map(|side| &labels[side][gap.residues[side].clone()]) {
        sum.surplus += label.surplus;
        sum.unpaired += label.unpaired;
    }
    sum
}

/// A word for each sequence. It is the same whatever their names, order and gaps.
fn fingerprint(family: &[Sequence]) -> String {
    let word =
        |sequence: &Sequence| checksum(&File::new("", Vec::from_iter(sequence.residues())), None)[..12].to_owned();
    let mut words: Vec<String> = family.iter().map(word).collect();
    words.sort();
    words.join(" ")
}

pub(crate) struct Aligned {
    pub scoring: Scoring,
    pub pairs: Vec<AlignedPair>,
    /// Of each family.
    pub fingerprints: Vec<String>,
}

/// One family to a file. With `references`, each must be an alignment.
pub(crate) fn align_all(
    files: &[File],
    choices: Choices,
    references: bool,
    monitor: Monitor,
) -> Result<Aligned, RunError> {
    let families = files.iter().map(Sequence::read_all).collect::<Result<Vec<_>, _>>()?;
    let scoring = scoring_for(families.iter().flatten(), choices)?;
    // Sequences of one length are an alignment, unless no family has a gap at all.
    let has_gaps = families.iter().flatten().any(|sequence| sequence.letters.contains(['-', '.', '~']));
    let is_aligned = |family: &[Sequence]| {
        has_gaps && family.iter().all(|sequence| sequence.letters.len() == family[0].letters.len())
    };
    if let Some((file, _)) = files.iter().zip(&families).find(|(_, family)| references && !is_aligned(family)) {
        return Err(file.blame(GapsProblem::NotAReference).into());
    }
    let members = files
        .iter()
        .zip(&families)
        .map(|(file, family)| members(file, family, scoring))
        .collect::<Result<Vec<_>, _>>()?;
    limits::TRAINING_PAIRS
        .check(members.iter().map(|family| family.len() as u64 * (family.len() as u64 - 1) / 2).sum())?;
    let mut pairs = Vec::new();
    for (family, all) in members.iter().enumerate() {
        let has_reference = is_aligned(&families[family]);
        for (i, x) in all.iter().enumerate() {
            pairs.extend(all[i + 1..].iter().map(|y| Pair { family, members: [x, y], has_reference }));
        }
    }
    limits::TRAINING_CELLS.check(cells(&pairs) as u64)?;

    let mut tracker = Tracker::new(monitor, 1.1 * cells(&pairs));
    let mut aligned = Vec::new();
    let per_thread = (CELLS_PER_BATCH as f64 * pairs.len() as f64 / cells(&pairs).max(1.0)) as usize;
    for batch in pairs.chunks(rayon::current_num_threads() * per_thread.max(1)) {
        tracker.begin("Aligning every pair", cells(batch))?;
        aligned.extend(batch.par_iter().map(|pair| pair.align(scoring)).collect::<Result<Vec<_>, _>>()?);
        limits::TRAINING_GAPS
            .check(aligned.iter().flat_map(|pair| &pair.core).map(|core| core.gaps.len() as u64).sum())?;
    }
    tracker.begin("Fitting", 0.0)?;
    Ok(Aligned { scoring, pairs: aligned, fingerprints: families.iter().map(|family| fingerprint(family)).collect() })
}
