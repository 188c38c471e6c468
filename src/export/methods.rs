//! A paragraph for a paper's methods, with its citations and the command that repeats the run.

use crate::alphabet::Alphabet;
use crate::input::Overview;
use crate::input::Root;
use crate::model::{Family, Quantity};
use crate::report::Report;
use crate::report::{AlignerChoice, Method, Settings};
use crate::wording::{count, list, probability, shell_words, significant};

/// How the text cites each source, and its entry.
const SOURCES: [(&str, &str); 8] = [
    (
        "Beaumont et al. 2002",
        "Beaumont MA, Zhang W, Balding DJ (2002). Approximate Bayesian computation in population genetics. Genetics 162:2025-2035.",
    ),
    (
        "Hasegawa et al. 1985",
        "Hasegawa M, Kishino H, Yano T (1985). Dating of the human-ape splitting by a molecular clock of mitochondrial DNA. J Mol Evol 22:160-174.",
    ),
    (
        "Katoh and Standley 2013",
        "Katoh K, Standley DM (2013). MAFFT multiple sequence alignment software version 7: improvements in performance and usability. Mol Biol Evol 30:772-780.",
    ),
    (
        "Minka 2001",
        "Minka TP (2001). Expectation propagation for approximate Bayesian inference. Proceedings of the 17th Conference on Uncertainty in Artificial Intelligence, 362-369.",
    ),
    (
        "Redelings and Suchard 2005",
        "Redelings BD, Suchard MA (2005). Joint Bayesian estimation of alignment and phylogeny. Syst Biol 54:401-418.",
    ),
    (
        "Saitou and Nei 1987",
        "Saitou N, Nei M (1987). The neighbor-joining method: a new method for reconstructing phylogenetic trees. Mol Biol Evol 4:406-425.",
    ),
    (
        "Whelan and Goldman 2001",
        "Whelan S, Goldman N (2001). A general empirical model of protein evolution derived from multiple protein families using a maximum-likelihood approach. Mol Biol Evol 18:691-699.",
    ),
    (
        "Wygoda et al. 2024",
        "Wygoda E, Loewenthal G, Moshe A, Alburquerque M, Mayrose I, Pupko T (2024). Statistical framework to determine indel-length distribution. Bioinformatics 40:btae043.",
    ),
];

/// How the names begin that the page gives to text which was pasted, and to its examples.
pub const PASTED: &str = "pasted-";
pub const EXAMPLE: &str = "example-";

/// For a POSIX shell.
pub fn command_line(input: &Overview, settings: &Settings) -> String {
    let path = |name: &String| if name.starts_with('-') { format!("./{name}") } else { name.clone() };
    let tree = input.tree_file.iter().filter(|&tree| *tree != input.alignment_file);
    let words: Vec<String> =
        [&input.alignment_file].into_iter().chain(tree).map(path).chain(settings.options()).collect();
    format!("indelscope infer {}", shell_words(words.iter().map(String::as_str)))
}

pub fn methods(report: &Report) -> String {
    let paragraph = [data(report), procedure(report) + &allowances(report), outcome(report) + events(report)].join(" ");
    let Overview { alignment_file, tree_file, .. } = &report.input;
    let is_of_page = |name: &String| name.starts_with(PASTED) || name.starts_with(EXAMPLE) || name.contains(".mended");
    let whence = match [alignment_file].into_iter().chain(tree_file).any(is_of_page) {
        true => "\n# The page made these files. Its zip of all results has them in inputs/.",
        false => "",
    };
    with_sources(&paragraph, &(command_line(&report.input, &report.settings) + whence))
}

/// The paragraph, the command, and the sources that the paragraph cites.
pub(super) fn with_sources(paragraph: &str, command: &str) -> String {
    let cited: Vec<&str> =
        SOURCES.iter().filter(|source| paragraph.contains(source.0)).map(|source| source.1).collect();
    format!("{paragraph}\n\n{command}\n\n{}\n", cited.join("\n"))
}

fn data(report @ Report { input, settings, version, .. }: &Report) -> String {
    let mut text = format!(
        "We compared Zipf, geometric and Poisson laws of indel length, each with insertions and deletions alike or \
         different (Wygoda et al. 2024), on an alignment of {} {} sequences and {} columns, with indelscope {version}.",
        count(input.taxa),
        input.alphabet.label(),
        count(input.columns)
    );
    if !settings.exclude.is_empty() {
        text += &format!(" We had left out {}.", settings.exclude.join(", "));
    }
    for [row, tip] in &settings.pairs {
        text += &format!(" The sequence {row} was taken for the tip {tip}.");
    }
    settings.edits.iter().for_each(|edit| text += &format!(" {edit}"));
    if let unknown @ 1.. = input.taxa.saturating_sub(report.analysed_taxa()) {
        text += &format!(" Of these sequences, we left out {unknown} that consisted mostly of unknown residues.");
    }
    if input.bare {
        text += " The sequences were aligned by the program itself.";
    }
    if input.translated {
        let code = settings.genetic_code.map_or(String::new(), |number| format!(" by NCBI's table {number}"));
        text += &format!(" The sequences were translated{code} and analysed as protein.");
    }
    if input.built_tree {
        text += " The tree was built from the alignment by neighbour joining (Saitou and Nei 1987).";
    }
    match input.root {
        Some(Root::Midpoint) => text += " The tree was rooted at its midpoint.",
        Some(Root::Outgroup) => text += &format!(" The tree was rooted on {}.", input.outgroup.join(", ")),
        Some(Root::Given) | None => {}
    }
    if input.tree_scale != 1.0 {
        text += &format!(
            " Branch lengths were multiplied by {} to match the sequences' divergence.",
            significant(input.tree_scale, 3)
        );
    }
    text
}

fn procedure(report: &Report) -> String {
    let ranges = Quantity::ALL.map(|quantity| {
        let [low, high] = report.prior.range(quantity).map(|end| significant(end, 4));
        format!("{} {low} to {high}", quantity.label())
    });
    let model = match report.substitution.alphabet {
        Alphabet::Dna => "HKY (Hasegawa et al. 1985)",
        Alphabet::Protein => "WAG (Whelan and Goldman 2001)",
    };
    let aligner = "realigned by an implementation of MAFFT's FFT-NS-2 (Katoh and Standley 2013)";
    let alignment = match (report.settings.aligner, report.settings.method) {
        (AlignerChoice::None, _) => ". The alignment was taken as the true one".to_owned(),
        (_, Method::Paper) => format!(" and {aligner}"),
        (_, Method::Calibrated) => format!(" and, like the data, {aligner}"),
    };
    let weighing = match report.settings.method {
        Method::Calibrated => {
            "Model probabilities came from a neural classifier calibrated on these simulations, and parameters from \
             regression-adjusted approximate Bayesian computation (Beaumont et al. 2002)."
        }
        Method::Paper => {
            "The others were corrected by per-model Lasso regressions, and the 100 nearest to the data by Mahalanobis \
             distance gave the model probabilities and parameters."
        }
    };
    format!(
        "Priors were uniform, on a log scale for the rate and the ratio: {}. Of {} simulated indel histories, {} were \
         given residues under {model} with gamma rates{alignment}. {weighing}",
        list(ranges),
        count(report.spent.draws),
        count(report.spent.alignments)
    )
}

/// For what real genes have besides their indels. Reports that made none have no measure of the busiest sites.
fn allowances(report: &Report) -> String {
    if report.adequacy.crowding.is_none_or(|crowding| crowding.busiest_fifth.is_none()) {
        return String::new();
    }
    let mut text = " Simulated indel rates varied along the sequence and between branches.".to_owned();
    if report.settings.aligner == AlignerChoice::Mafft {
        text += " Simulated sequences were given ragged ends and missing or wrong exons at random rates, and stretches \
                 that could not be told from such faults were set aside in them and in the data alike";
        text += &match report.set_aside.is_empty() {
            true => " (none in the data).".to_owned(),
            false => format!(" (in the data, {}).", report.set_aside_kinds()),
        };
    }
    if let Some(size) = report.miniature {
        text += &format!(
            " The classifier was calibrated on simulations of {} of the taxa, {} residues long, whose rates and branches \
             were scaled towards the data's number of indels.",
            size.taxa,
            count(size.length)
        );
    }
    if let Some(sentence) = report.division_sentence() {
        text += &format!(" {sentence}");
    }
    if report.input.trimmed {
        text += " The alignment appeared to have lost the columns of its insertions, and the simulations were trimmed alike.";
    }
    text
}

fn outcome(report: &Report) -> String {
    let chances = Family::ALL.map(|family| format!("{} for {}", probability(report.families[family]), family.label()));
    let judgement = match report.why_unfit() {
        Some(reason) => format!("not to fit, because {reason}"),
        None if report.adequacy.hump.is_some() => "to fit, with no significant second hump in the indel lengths".into(),
        None => "to fit".into(),
    };
    let overall = report.overall.map_or(String::new(), |overall| {
        format!(
            "There were {} per 100 substitutions, with a mean length of {} (medians and 95% intervals). ",
            overall.per_100_substitutions(&report.substitution).text_with(" indels"),
            overall.mean_length.text_with(&format!(" {}s", report.substitution.alphabet.residue()))
        )
    });
    let bias = report.deletion_bias.map_or(String::new(), |bias| {
        let [median, low, high] = [bias.median, bias.low, bias.high].map(|ratio| significant(ratio, 2));
        format!(" The ratio of the deletion rate to the insertion rate was {median} (95% interval {low} to {high}).")
    });
    let is_crowded = report.adequacy.crowding.is_some_and(|crowding| crowding.is_significant());
    let crowding =
        if is_crowded { " Indels were unevenly spread along the alignment, so rates are averages." } else { "" };
    format!(
        "{overall}The probabilities were {}; on held-out simulations the method chose the true law in {}. In a posterior \
         predictive test the best model reproduced {} of 27 gap statistics, and the model was judged {judgement}.{bias}{crowding}",
        list(chances),
        probability(report.validation.accuracy),
        report.adequacy.in_range(),
    )
}

fn events(report: &Report) -> &'static str {
    match report.events {
        None => "",
        Some(_) => {
            " Indels were placed on branches by sampling alignments of all tips and ancestors under the fitted model, by \
             moves after Redelings and Suchard 2005. An event's support is its share of the samples, calibrated on \
             simulations."
        }
    }
}
