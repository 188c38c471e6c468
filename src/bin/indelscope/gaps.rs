//! `indelscope gaps`, with `train` and `evaluate`.

use crate::folder::{Folder, as_files};
use crate::{files, progress};
use indelscope::export::figure_paths;
use indelscope::formats::File;
use indelscope::formats::table::Table;
use indelscope::gaps::evaluation::evaluate;
use indelscope::gaps::families::gather;
use indelscope::gaps::sequences::pick;
use indelscope::gaps::training::train;
use indelscope::gaps::{Choices, GapModel, GapReport, Matrix, Rules, Sequence, judge};
use indelscope::plot::gaps::{Excerpt, PRECISION_RECALL, SHADED, TAILS};
use std::path::{Path, PathBuf};
use std::rc::Rc;

const PAIR_JSON: &str = "gaps.json";
const PAIR_TABLE: &str = "gaps.tsv";
const EVALUATION_JSON: &str = "evaluation.json";
const EVALUATION_TABLE: &str = "rules.tsv";

/// Align two sequences, and judge which gaps can be trusted
///
/// A gap's reliability is the expected share of its residues that are really inserted or deleted. It rests on the
/// posterior over all alignments, calibrated on reference alignments. Its p-value says how unusual its length is,
/// which is not the chance that it is wrong.
#[derive(clap::Args)]
#[command(
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    after_help = "\
Examples:
  indelscope gaps pair.fasta --local
  indelscope gaps family.fasta --pair human yeast --out results
  indelscope gaps train families/ --matrix blosum50 --out model.json"
)]
pub struct Arguments {
    #[command(subcommand)]
    task: Option<Task>,
    /// Protein or DNA, in one file or two. Any gaps in them are ignored
    #[arg(required = true, num_args = 1..=2, value_name = "FASTA")]
    sequences: Vec<PathBuf>,
    /// Of more than two sequences, the two to align: by name or by number
    #[arg(long, num_args = 2, value_name = "NAME")]
    pair: Vec<String>,
    #[command(flatten)]
    judging: Judging,
}

#[derive(clap::Subcommand)]
enum Task {
    /// Count the chains on all pairs within your families, and calibrate the reliability if they are aligned
    Train {
        #[command(flatten)]
        families: Families,
        #[command(flatten)]
        scores: Scores,
        /// The model's file
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        /// What the families are, to be shown with every result
        #[arg(long, value_name = "TEXT")]
        origin: Option<String>,
    },
    /// Score every rule against reference alignments
    ///
    /// Without --model, the chains are counted on these families and the reliability is cross-validated over them.
    Evaluate {
        #[command(flatten)]
        families: Families,
        #[command(flatten)]
        judging: Judging,
    },
}

#[derive(clap::Args)]
struct Families {
    /// One family to a file; or folders or zip archives of such files. Where the cases are mixed, only upper case is trusted
    #[arg(required = true, value_name = "FAMILY")]
    families: Vec<PathBuf>,
}

#[derive(clap::Args)]
struct Scores {
    /// Align the best-matching parts, rather than from end to end
    #[arg(long)]
    local: bool,
    /// [default: blosum62 or dna, by the letters]
    #[arg(long, value_enum)]
    matrix: Option<Matrix>,
    /// The cost of a gap's first residue
    #[arg(long, value_name = "X", default_value_t = Choices::default().open)]
    open: f64,
    /// The cost of each further one. Both may have two decimals
    #[arg(long, value_name = "X", default_value_t = Choices::default().extend)]
    extend: f64,
}

#[derive(clap::Args)]
struct Judging {
    #[command(flatten)]
    scores: Scores,
    /// A model from `gaps train`, which brings its own mode and scores
    #[arg(long, value_name = "FILE", conflicts_with_all = ["local", "matrix", "open", "extend"])]
    model: Option<PathBuf>,
    /// The largest p-value that Sig1, Sig4 and Sig7 accept
    #[arg(long, value_name = "P", default_value_t = Rules::default().threshold)]
    threshold: f64,
    /// The shortest gap that the constant-length rule accepts
    #[arg(long, value_name = "N", default_value_t = Rules::default().length)]
    length: usize,
    /// Also write JSON, TSV and SVG to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Families {
    fn paths(&self) -> anyhow::Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        for entry in self.families.iter().flat_map(|path| files::walk(path, None)) {
            let entry = entry?;
            if !entry.file_type().is_dir() {
                paths.push(entry.into_path());
            }
        }
        Ok(paths)
    }
}

fn read_all(paths: &[PathBuf]) -> anyhow::Result<Vec<File>> {
    paths.iter().map(|path| files::read(path)).collect()
}

impl Scores {
    fn choices(&self) -> Choices {
        Choices { local: self.local, matrix: self.matrix, open: self.open, extend: self.extend }
    }
}

impl Judging {
    fn model(&self) -> anyhow::Result<Option<GapModel>> {
        self.model.as_deref().map(|path| anyhow::Ok(files::read(path)?.read(GapModel::from_json)?)).transpose()
    }

    fn rules(&self) -> Rules {
        Rules { threshold: self.threshold, length: self.length }
    }

    /// Refuses, before the run, a folder where one of `names` would replace an input.
    fn folder(
        &self,
        tool: &str,
        inputs: &[PathBuf],
        names: impl Iterator<Item = String>,
        reconstruct: fn(&Path) -> Option<Vec<File>>,
    ) -> anyhow::Result<Option<Folder>> {
        let Some(out) = &self.out else { return Ok(None) };
        let folder = Folder::open(out, tool, inputs.iter().chain(&self.model), reconstruct)?;
        folder.reserve(names)?;
        Ok(Some(folder))
    }
}

/// Each of the two outputs is tried even if the other fails, so that the result is not lost.
fn deliver(text: &str, folder: Option<Folder>, files: &[File]) -> anyhow::Result<()> {
    let printed = files::print(text);
    if let Some(folder) = folder {
        folder.replace(files)?;
    }
    Ok(printed?)
}

fn with_table(text: &str, table: &Table) -> String {
    format!("{}\n\n{}", crate::prose::paragraph(text), table.text())
}

pub fn run(Arguments { task, sequences, pair, judging }: Arguments) -> anyhow::Result<()> {
    match task {
        None => run_pair(&sequences, &pair, &judging),
        Some(Task::Train { families, scores, out, origin }) => {
            let paths = families.paths()?;
            files::check_outputs(paths.iter().chain(&families.families), &[&out])?;
            let sources = gather(read_all(&paths)?)?;
            let model = train(&sources, scores.choices(), origin.as_deref(), &mut progress::monitor())?;
            files::write(&out, model.to_json())?;
            Ok(files::print(&with_table(&model.sentence(), &model.table()))?)
        }
        Some(Task::Evaluate { families, judging }) => run_evaluation(&families.paths()?, &judging),
    }
}

fn run_evaluation(paths: &[PathBuf], judging: &Judging) -> anyhow::Result<()> {
    let model = judging.model()?;
    let sources = gather(read_all(paths)?)?;
    let names =
        [EVALUATION_JSON, EVALUATION_TABLE].map(String::from).into_iter().chain(figure_paths(PRECISION_RECALL.name));
    // Every evaluation of release 0.1.0 wrote these same files, so none is left over.
    let folder = judging.folder("evaluate", paths, names, |_| None)?;
    let choices = judging.scores.choices();
    let evaluation = evaluate(&sources, choices, model.as_ref(), judging.rules(), &mut progress::monitor())?;
    let json = indelscope::formats::json(&evaluation);
    let mut files =
        vec![File::new(EVALUATION_JSON, json.clone()), File::new(EVALUATION_TABLE, evaluation.table().tsv())];
    files.extend(as_files(indelscope::plot::files([&PRECISION_RECALL], &evaluation)));
    let text = if judging.json {
        json
    } else {
        let cautions = evaluation.warnings.iter().map(|warning| format!("\n{}\n", crate::prose::caution(warning)));
        with_table(&evaluation.sentence(), &evaluation.table()) + &cautions.collect::<String>()
    };
    deliver(&text, folder, &files)
}

fn run_pair(paths: &[PathBuf], wanted: &[String], judging: &Judging) -> anyhow::Result<()> {
    let model = judging.model()?;
    let sources = read_all(paths)?;
    let sequences = sources.iter().map(Sequence::read_all).collect::<Result<Vec<_>, _>>()?.concat();
    let wanted = wanted.first_chunk().map(|names: &[String; 2]| names.each_ref().map(String::as_str));
    let pair = pick(&sequences, wanted).map_err(|problem| sources[0].blame(problem))?;
    let names = [PAIR_JSON.to_owned(), PAIR_TABLE.to_owned(), format!("{}.svg", SHADED.name)];
    let folder = judging.folder("gaps", paths, names.into_iter().chain(figure_paths(TAILS.name)), reconstruct_pair)?;
    let choices = judging.scores.choices();
    let report = Rc::new(judge(&pair, choices, model.as_ref(), judging.rules(), &mut progress::monitor())?);
    let text = if judging.json { report.to_json() } else { readable(&report) };
    let mut files = vec![
        File::new(PAIR_JSON, report.to_json()),
        File::new(PAIR_TABLE, report.table().tsv()),
        File::new(format!("{}.svg", SHADED.name), SHADED.svg(&Excerpt::whole(report.clone()))),
    ];
    files.extend(tail_files(&report));
    deliver(&text, folder, &files)
}

/// The only files that one pair has and another lacks.
fn tail_files(report: &GapReport) -> Vec<File> {
    as_files(indelscope::plot::files((!report.tails.is_empty()).then_some(&TAILS), report))
}

fn reconstruct_pair(folder: &Path) -> Option<Vec<File>> {
    let json = files::read_if_plain(&folder.join(PAIR_JSON))?;
    Some(tail_files(&serde_json::from_slice(&json.bytes).ok()?))
}

fn readable(report: &GapReport) -> String {
    let mut marks = vec![b' '; report.rows[0].len()];
    report
        .gaps
        .iter()
        .for_each(|gap| marks[gap.start - 1..][..gap.length].fill(if gap.reliable { b'^' } else { b'?' }));
    let block = |start: usize| {
        let [x, y, marks] = [report.rows[0].as_bytes(), report.rows[1].as_bytes(), &marks]
            .map(|row| String::from_utf8_lossy(&row[start..row.len().min(start + 80)]).trim_end().to_owned());
        format!("{:>6} {x}\n       {y}\n       {marks}", start + 1).trim_end().to_owned()
    };
    let mut parts = vec![crate::prose::paragraph(&format!("{} {}", report.summary(), report.explanation()))];
    parts.extend(report.warnings.iter().map(crate::prose::caution));
    parts.extend(
        (!report.gaps.is_empty()).then(|| report.table().text() + "\nBelow, ^ marks a reliable gap and ? another."),
    );
    parts.extend((0..marks.len()).step_by(80).map(block));
    parts.join("\n\n") + "\n"
}
