//! `indelscope deletions`.

use crate::files::{self, Pending, STDOUT, WriteError};
use crate::progress;
use anyhow::Context;
use indelscope::RunError;
use indelscope::deletions::{DeletionReport, Fragments, Job, Options, Source, find};
use indelscope::limits::REFERENCE_BASES;
use std::path::{Path, PathBuf};

/// Align paired reads, splitting those that cross a deletion, and call deletions of 20 bases or more
///
/// Every base of a read gets a probability for each place where it might lie, and the read's mate then updates
/// those. That settles many short flanks in repeats. Each junction is weighed against the depth, the pairs
/// that span it and the library's chimeras. Those that fail stay in the VCF, with a FILTER.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  indelscope deletions genome.fa reads_1.fq.gz reads_2.fq.gz --sam reads.sam --vcf deletions.vcf"
)]
pub struct Arguments {
    /// FASTA, plain or gzipped
    reference: PathBuf,
    /// FASTQ with Phred+33 qualities, plain or gzipped: two files of mates, or one that interleaves them
    #[arg(required = true, num_args = 1..=2)]
    reads: Vec<PathBuf>,
    /// Where to write the alignments, in the order of the reads; - is standard output
    #[arg(long, value_name = "FILE", value_parser = output_path)]
    sam: Option<PathBuf>,
    /// Where to write the calls
    #[arg(long, value_name = "FILE", required_unless_present = "sam", value_parser = output_path)]
    vcf: Option<PathBuf>,
    /// The sample's name, in the VCF's column and the SAM's read group
    #[arg(long, value_name = "NAME", default_value_t = Options::default().sample)]
    sample: String,
    /// The least MAPQ of both flanks of a read that counts towards a call
    #[arg(long, value_name = "N", default_value_t = Options::default().least_mapq)]
    min_mapq: u8,
    /// The least QUAL of a call that passes, which sums the MAPQ of its molecules
    #[arg(long, value_name = "N", default_value_t = Options::default().least_quality)]
    min_quality: u32,
    /// The fragments' mean length [default: measured on the first 10,000 pairs]
    #[arg(long, value_name = "X", requires = "fragment_sd")]
    fragment_mean: Option<f64>,
    /// Its standard deviation
    #[arg(long, value_name = "X", requires = "fragment_mean")]
    fragment_sd: Option<f64>,
    /// Align each read on its own
    #[arg(long)]
    no_mate_update: bool,
    /// Print the summary and the calls as JSON
    #[arg(long)]
    json: bool,
}

fn source(path: &Path) -> anyhow::Result<Source<'static>> {
    let file = std::fs::File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Source { name: path.display().to_string(), size: file.metadata()?.len(), bytes: Box::new(file) })
}

/// `-` is standard output. Names that promise a packed format are refused, since only plain text is written.
fn output_path(text: &str) -> Result<PathBuf, &'static str> {
    match text {
        "-" | "/dev/fd/1" => Ok(STDOUT.into()),
        _ if [".gz", ".bam", ".cram", ".bcf"].iter().any(|ending| text.ends_with(ending)) => {
            Err("this is written as plain text. Name it .sam or .vcf, or give - and pipe it to samtools or bgzip")
        }
        _ => Ok(text.into()),
    }
}

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    let named: Vec<&PathBuf> = arguments.sam.iter().chain(&arguments.vcf).collect();
    files::check_outputs(arguments.reads.iter().chain([&arguments.reference]), &named)?;
    let options = Options {
        sample: arguments.sample,
        least_mapq: arguments.min_mapq,
        least_quality: arguments.min_quality,
        mate_update: !arguments.no_mate_update,
        fragments: arguments
            .fragment_mean
            .zip(arguments.fragment_sd)
            .map(|(mean, deviation)| Fragments { mean, deviation }),
    };
    let reads = arguments.reads.iter().map(|path| source(path)).collect::<Result<_, _>>()?;
    let job = Job { reference: source(&arguments.reference)?, reads, options, limit: &REFERENCE_BASES };
    let create = |path: &Option<PathBuf>| path.as_deref().map(|path| Pending::create(path, true)).transpose();
    let mut outputs = [create(&arguments.sam)?, create(&arguments.vcf)?];
    let mut sinks = [std::io::sink(); 2];
    let [sam, vcf] = &mut outputs;
    let [no_sam, no_vcf] = &mut sinks;
    let writers =
        [sam.as_mut().map_or(no_sam as _, Pending::writer), vcf.as_mut().map_or(no_vcf as _, Pending::writer)];
    let mut report = match find(job, writers, &mut progress::monitor()) {
        // A closed pipe is no fault only if nothing else was to be written.
        Err(RunError::Output(cause)) if named.len() > 1 => {
            Err(WriteError::at(Path::new("the SAM and VCF"))(std::io::Error::other(cause)))?
        }
        Err(RunError::Output(cause)) => Err(WriteError::at(named[0])(cause))?,
        outcome => outcome?,
    };
    Pending::finish(outputs.into_iter().flatten().collect())?;
    report.drop_drawings();
    let text = if arguments.json { indelscope::formats::json(&report) } else { readable(&report) };
    // Where an output goes to a pipe, the summary must not mix with it.
    if named.iter().any(|path| path.as_os_str() == STDOUT) {
        return Ok(std::io::Write::write_all(&mut std::io::stderr(), text.as_bytes())?);
    }
    Ok(files::print(&text)?)
}

fn readable(report: &DeletionReport) -> String {
    let facts: String = report.facts().iter().map(|(label, value)| format!("{label:<17}{value}\n")).collect();
    let cautions: String =
        report.warnings.iter().map(|warning| format!("\n{}\n", crate::prose::caution(warning))).collect();
    format!("{}\n\n{facts}{cautions}", report.summary())
}
