//! Split alignment of paired reads, and the deletions that it shows. `docs/deletions.md` explains the stages.

mod adapters;
mod calls;
mod candidates;
mod columns;
mod coverage;
pub mod example;
mod extend;
mod filters;
mod index;
mod mapper;
mod mates;
mod mend;
mod pieces;
mod placement;
mod reads;
mod reference;
mod report;
mod sam;
mod scores;
mod signs;
mod source;
mod tally;
#[cfg(test)]
mod tests;
mod vcf;

pub use mates::Fragments;
pub use report::{Call, DeletionReport, Filter, Genotype};
pub(crate) use report::{Counts, DepthProfile, Evidence, Flank};
pub use source::Source;

use crate::RunError;
use crate::error::{DeletionsProblem, Problem};
use crate::limits::{Limit, within};
use crate::numeric::{quantile, ratio, sorted};
use crate::progress::{Cancelled, Monitor, Progress};
use crate::report::Histogram;
use crate::wording::{count, percent};
use calls::Caller;
use candidates::Finder;
use index::Index;
use mapper::{Mapped, Weighed};
use rayon::prelude::*;
use reads::{Pair, Pairs};
use reference::Reference;
use sam::Sam;
use serde::{Deserialize, Serialize};
use signs::Signs;
use std::io::{self, Write};
use tally::Tally;

/// Pairs are read this many at a time, and the first batch gives the length of the fragments.
const BATCH: usize = 10_000;
const PAIRS_PER_TASK: usize = 50;
/// A smaller share of proper pairs gets a caution.
const FEW_PROPER: f64 = 0.65;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Options {
    /// Its name in the SAM and the VCF.
    pub sample: String,
    /// The least MAPQ of both flanks of a read that counts towards a call.
    pub least_mapq: u8,
    /// The least quality of a call.
    pub least_quality: u32,
    pub mate_update: bool,
    /// Estimated unless given.
    pub fragments: Option<Fragments>,
}

impl Default for Options {
    fn default() -> Self {
        Self { sample: "sample".into(), least_mapq: 3, least_quality: 20, mate_update: true, fragments: None }
    }
}

impl Options {
    pub fn check(&self) -> Result<(), Problem> {
        let is_plain = self.sample.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic());
        if !is_plain || self.sample.is_empty() || self.sample.trim() != self.sample {
            return Err(DeletionsProblem::BadSampleName(self.sample.clone()).into());
        }
        within("the least MAPQ", self.least_mapq.into(), [0.0, 60.0])?;
        within("the least quality of a call", self.least_quality.into(), [0.0, calls::HIGHEST_QUALITY.into()])?;
        self.fragments.map_or(Ok(()), |Fragments { mean, deviation }| {
            within("the fragments' mean length", mean, [1.0, 1e5]).and(within("their deviation", deviation, [1.0, 1e5]))
        })
    }
}

pub struct Job<'a> {
    pub reference: Source<'a>,
    /// Two files of mates, or one that interleaves them.
    pub reads: Vec<Source<'a>>,
    pub options: Options,
    /// Of the reference's bases.
    pub limit: &'a Limit,
}

/// Runs on rayon's current pool, with the same output at any number of threads. After an error, what was written is
/// incomplete, and the caller must discard it.
///
/// ```
/// use indelscope::deletions::{Job, Options, example, find};
/// use indelscope::limits::REFERENCE_BASES;
/// use std::ops::ControlFlow;
///
/// let [reference, first, second] = example::files();
/// let job = Job {
///     reference: reference.into(),
///     reads: vec![first.into(), second.into()],
///     options: Options::default(),
///     limit: &REFERENCE_BASES,
/// };
/// let mut sam = std::io::sink();
/// let mut vcf = Vec::new();
/// let report = find(job, [&mut sam, &mut vcf], &mut |_| ControlFlow::Continue(()))?;
/// assert_eq!(report.calls[0].length, 240);
/// assert!(vcf.starts_with(b"##fileformat=VCF"));
/// # Ok::<(), indelscope::RunError>(())
/// ```
pub fn find(
    Job { reference, reads, options, limit }: Job,
    [sam, vcf]: [&mut dyn Write; 2],
    monitor: Monitor,
) -> Result<DeletionReport, RunError> {
    options.check()?;
    within("the number of files of reads", reads.len() as f64, [1.0, 2.0])?;
    let mut report = |stage: String, done: f64| monitor(Progress::new(stage, done)).continue_value().ok_or(Cancelled);
    report("Reading the reference".into(), 0.0)?;
    // The reads go first, so that a fault in them shows at once.
    let mut pairs = Pairs::open(reads)?;
    let mut batch = pairs.batch(BATCH)?;
    let reference = &Reference::read(reference, limit)?;
    report("Indexing the reference".into(), 0.0)?;
    let index = &Index::new(reference);
    report("Measuring the fragments".into(), 0.0)?;
    let lengths = fragment_lengths(&batch, reference, index);
    let fragments = options.fragments.or(Fragments::estimate(&lengths));
    let reader = signs::Reader { reference, least_mapq: options.least_mapq, fragments };
    let mapper = Mapper { index, sam: Sam::new(reference, &options.sample), reader, mate_update: options.mate_update };

    mapper.sam.write_header(sam)?;
    let mut tally = Tally::new(reference.bases.len());
    let mut counts = Counts::default();
    while !batch.is_empty() {
        // This thread reads on while the pool maps.
        let mut mapped = Ok(Vec::new());
        let done = pairs.done();
        let next = rayon::in_place_scope(|scope| {
            scope.spawn(|_| mapped = batch.par_chunks(PAIRS_PER_TASK).map(|pairs| mapper.map(pairs)).collect());
            pairs.batch(BATCH)
        });
        for Output { text, signs, counts: more } in mapped.map_err(RunError::Output)? {
            sam.write_all(&text)?;
            tally.add(signs);
            counts.add(more);
        }
        report(format!("Aligning: {} pairs so far", count(counts.pairs)), done)?;
        batch = next?;
    }
    let (groups, library) = tally.finish();
    let calls = Caller { reference, library, fragments, least_quality: options.least_quality }.calls(groups);
    vcf::write(vcf, reference, &options.sample, &calls)?;
    let (calls, filtered) = calls.into_iter().partition(|call| call.filters.is_empty());
    let ends = if lengths.is_empty() { [0.0, 1.0] } else { histogram_ends(&lengths) };
    Ok(DeletionReport {
        contigs: reference.contigs.len(),
        reference_bases: reference.contigs.iter().map(|contig| u64::from(contig.length)).sum(),
        warnings: warnings(counts, &lengths, fragments),
        counts,
        fragments,
        fragment_lengths: Histogram::of(&lengths, ends, HISTOGRAM_BINS, false),
        calls,
        filtered,
    })
}

const HISTOGRAM_BINS: usize = 40;

/// Well past the quartiles, with a whole number of lengths in each bin.
fn histogram_ends(ascending: &[f64]) -> [f64; 2] {
    let [low, high] = [0.25, 0.75].map(|share| quantile(ascending, share));
    let width = (7.0 * (high - low) / HISTOGRAM_BINS as f64).ceil().max(1.0) * HISTOGRAM_BINS as f64;
    let start = ((low + high - width) / 2.0).floor().max(0.0) - 0.5;
    [start, start + width]
}

/// `lengths` ascend.
fn warnings(counts: Counts, lengths: &[f64], fragments: Option<Fragments>) -> Vec<String> {
    let mapped = counts.mapped_reads as f64 / (2 * counts.pairs) as f64;
    let few_mapped = (mapped < 0.5).then(|| {
        format!("Only {} of the reads were mapped. Check that they belong to this reference.", percent(mapped))
    });
    let unmeasured = fragments.is_none().then(|| {
        format!(
            "Only {} of the first pairs face each other at one clear distance, and {} are needed to measure the \
             fragments. So no read was updated from its mate. Give the fragments' length if you know it.",
            lengths.len(),
            mates::FEWEST_PAIRS
        )
    });
    let proper = ratio(counts.proper_pairs as f64, counts.mapped_reads as f64 / 2.0);
    let few_proper = fragments.filter(|_| proper < FEW_PROPER && counts.mapped_reads > 0).map(|used| {
        let advice = match Fragments::estimate(lengths).filter(|&measured| measured != used) {
            Some(measured) => format!("The reads themselves show {measured}. Let the length be measured."),
            None => "Check that the two files are mates, and that they face each other.".into(),
        };
        format!(
            "Only {} of the mapped reads are in proper pairs, for fragments of {used} bases. {advice}",
            percent(proper)
        )
    });
    [few_mapped, unmeasured, few_proper].into_iter().flatten().collect()
}

fn weighed<'a>(pairs: &'a [Pair], reference: &'a Reference, index: &'a Index) -> impl Iterator<Item = [Weighed; 2]> {
    let mut finder = Finder::new(reference, index);
    pairs.iter().map(move |pair| Weighed::pair(pair, &mut finder, reference))
}

/// In ascending order.
fn fragment_lengths(pairs: &[Pair], reference: &Reference, index: &Index) -> Vec<f64> {
    let length = |[first, second]: [Weighed; 2]| mates::unambiguous_length([&first.tracks, &second.tracks]);
    let lengths =
        pairs.par_chunks(PAIRS_PER_TASK).flat_map_iter(|pairs| weighed(pairs, reference, index).filter_map(length));
    sorted(lengths.collect::<Vec<_>>())
}

struct Mapper<'a> {
    index: &'a Index,
    sam: Sam<'a>,
    reader: signs::Reader<'a>,
    mate_update: bool,
}

#[derive(Default)]
struct Output {
    text: Vec<u8>,
    signs: Signs,
    counts: Counts,
}

impl Mapper<'_> {
    fn map(&self, pairs: &[Pair]) -> io::Result<Output> {
        let mut output = Output::default();
        let signs::Reader { reference, fragments, .. } = self.reader;
        for (pair, weighed) in pairs.iter().zip(weighed(pairs, reference, self.index)) {
            let mapped = Mapped::pair(weighed, fragments.filter(|_| self.mate_update), reference);
            self.sam.write_pair(&mut output.text, pair, &mapped, fragments)?;
            self.reader.read(pair, &mapped, &mut output.signs);
            let with = |pieces: usize| mapped.iter().filter(|read| read.pieces.len() >= pieces).count() as u64;
            output.counts.add(Counts {
                pairs: 1,
                proper_pairs: sam::is_proper(&mapped, fragments).into(),
                mapped_reads: with(1),
                split_reads: with(2),
            });
        }
        Ok(output)
    }
}
