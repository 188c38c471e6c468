//! The fitted model in the terms of AliSim (IQ-TREE) and INDELible.
//!
//! Both take indel rates relative to a substitution rate of 1, so the tree is put in substitutions per site and the
//! rates are divided by the same factor. Neither has a Poisson law: it goes in as a table.

use super::fitted;
use crate::alphabet::Alphabet;
use crate::error::Problem;
use crate::formats::newick;
use crate::model::substitution::RATE_CLASSES;
use crate::model::{Family, LengthLaw, MAX_LENGTH, Parameters, Substitution};
use crate::report::Report;
use crate::tree::Tree;
use crate::wording::significant;

type Files = Vec<(String, String)>;

/// `alisim.sh` and `control.txt`, and the files that they read.
pub fn files(report: &Report) -> Result<Files, Problem> {
    report.substitution.check()?;
    Ok(for_model(&fitted::tree(report)?, report.median_parameters()?, &report.substitution))
}

pub fn for_model(tree: &Tree, mut parameters: Parameters, substitution: &Substitution) -> Files {
    parameters.insertion_rate /= substitution.scale;
    parameters.deletion_rate /= substitution.scale;
    // INDELible keeps the name ROOT for itself, and writes nothing if a tip has it.
    let renamed = tree.renamed(|name| if name == "ROOT" { "ROOT_".into() } else { name.clone() });
    let tree = newick::write(&renamed.scaled(substitution.scale).with_plain_names(""));
    [alisim(&tree, &parameters, substitution), indelible(&tree, &parameters, substitution)].concat()
}

/// Ends the script and the control file with a comment.
pub(super) fn remark(files: &mut Files, remark: &str) {
    for (name, text) in files {
        match name.as_str() {
            "alisim.sh" => *text += &format!("# {remark}\n"),
            "control.txt" => *text += &format!("// {remark}\n"),
            _ => {}
        }
    }
}

fn numbers(values: impl IntoIterator<Item = f64>, separator: &str) -> String {
    values.into_iter().map(|value| significant(value, 6)).collect::<Vec<_>>().join(separator)
}

fn laws(parameters: &Parameters) -> [(&'static str, LengthLaw); 2] {
    [("insertions", parameters.insertion_law()), ("deletions", parameters.deletion_law())]
}

/// AliSim refuses an exponent of 1 or less, and aborts just above that.
const LEAST_EXPONENT: f64 = 1.03;

/// IQ-TREE has had AliSim since 2.2, and its name changes with each major version.
const FIND_IQTREE: &str = "\
#!/bin/sh
for iqtree in iqtree3 iqtree2 iqtree ''; do
  [ -n \"$iqtree\" ] || { echo 'AliSim needs IQ-TREE 2.2 or later on PATH.' >&2; exit 1; }
  if \"$iqtree\" --version 2>/dev/null | grep -Eq 'version (2\\.([2-9]|[1-9][0-9])|[3-9])\\.'; then break; fi
done
cd \"$(dirname \"$0\")\" || exit
";

/// `GEO` takes the mean, and `POW` the exponent and the longest length. A user's law is a list to draw from evenly.
fn alisim(tree: &str, parameters: &Parameters, substitution: &Substitution) -> Files {
    let mut files = vec![("alisim-tree.nwk".to_owned(), format!("{tree}\n"))];
    let mut listed = String::new();
    let [gained, lost] = laws(parameters).map(|(name, law @ LengthLaw { family, shape })| match family {
        Family::Zipf if shape >= LEAST_EXPONENT => format!("POW{{{}/{MAX_LENGTH}}}", numbers([shape], "")),
        Family::Geometric => format!("GEO{{{}}}", numbers([1.0 / shape], "")),
        _ => {
            let copies = law.probabilities().map(|p| (10_000.0 * p).round() as usize);
            let lengths: String =
                (1..).zip(copies).map(|(length, copies)| format!(" {length}").repeat(copies)).collect();
            listed += &format!("{name}{lengths}\n");
            name.to_owned()
        }
    });
    let lists = if listed.is_empty() { "" } else { " --distribution alisim-lengths.txt" };
    files.extend((!listed.is_empty()).then(|| ("alisim-lengths.txt".to_owned(), listed)));
    let exchanges = substitution.kappa.map_or("WAG".to_owned(), |kappa| format!("HKY{{{}}}", numbers([kappa], "")));
    let model = format!(
        "{exchanges}+F{{{}}}+G{RATE_CLASSES}{{{}}}",
        numbers(substitution.frequencies.iter().copied(), "/"),
        numbers([substitution.gamma_shape], "")
    );
    let command = format!(
        "{FIND_IQTREE}\"$iqtree\" --alisim simulated -t alisim-tree.nwk -m '{model}' --length {} --indel {} --indel-size '{gained},{lost}'{lists}\n",
        parameters.root_length,
        numbers([parameters.insertion_rate, parameters.deletion_rate], ",")
    );
    files.push(("alisim.sh".to_owned(), command));
    files
}

/// `NB q 1` is geometric with q = 1 - p, and bases come in the order TCAG. Zipf goes in as a table too, because
/// INDELible 1.03 draws wrong lengths from `POW` when insertions and deletions have different exponents.
fn indelible(tree: &str, parameters: &Parameters, substitution: &Substitution) -> Files {
    let mut files = Vec::new();
    let [gained, lost] = laws(parameters).map(|(name, law)| match law.family {
        Family::Geometric => format!("NB {} 1", numbers([1.0 - law.shape], "")),
        _ => {
            files.push((format!("{name}.txt"), law.probabilities().map(|p| format!("{p:.12}\n")).concat()));
            format!("USER {name}.txt")
        }
    });
    let pi = &substitution.frequencies;
    let (kind, frequencies) = match substitution.alphabet {
        Alphabet::Dna => ("NUCLEOTIDE", vec![pi[3], pi[1], pi[0], pi[2]]),
        Alphabet::Protein => ("AMINOACID", pi.clone()),
    };
    let exchanges = substitution.kappa.map_or("WAG".to_owned(), |kappa| format!("HKY {}", numbers([kappa], "")));
    let [gamma, inserting, deleting] =
        [substitution.gamma_shape, parameters.insertion_rate, parameters.deletion_rate].map(|x| numbers([x], ""));
    let frequencies = numbers(frequencies, " ");
    let root_length = parameters.root_length;
    let control = format!(
        "\
[TYPE] {kind} 1
[SETTINGS]
  [output] FASTA
  [fileperrep] TRUE
[MODEL] fitted
  [submodel] {exchanges}
  [statefreq] {frequencies}
  [rates] 0 {gamma} {RATE_CLASSES}
  [insertmodel] {gained}
  [deletemodel] {lost}
  [insertrate] {inserting}
  [deleterate] {deleting}
[TREE] tree {tree}
[PARTITIONS] gene [tree fitted {root_length}]
[EVOLVE] gene 10 simulated
"
    );
    files.push(("control.txt".to_owned(), control));
    files
}
