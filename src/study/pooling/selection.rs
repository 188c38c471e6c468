//! Which genes count for which measure, and what is said of those that do not.

use super::{Gene, Trimmed};
use crate::alphabet::Alphabet;
use crate::input::Root;
use crate::model::{Family, Measure};
use crate::numeric::share;
use crate::report::{AlignerChoice, Method};
use crate::study::Digest;
use crate::wording::{counted, list};

/// Rates and lengths are pooled in an alphabet that at least this share of the genes have.
const PREVAILING: f64 = 0.8;
/// Trimmed genes say less, and less surely, of the total rate and the mean length. They count only above this share.
pub(super) const MOSTLY_TRIMMED: f64 = 2.0 / 3.0;

pub(super) struct Selection<'a> {
    /// Those of the default method whose law fits.
    pub believed: Vec<Gene<'a>>,
    /// That of the rates and lengths.
    pub alphabet: Option<Alphabet>,
    seem_trimmed: &'a Trimmed<'a>,
    /// The share of the genes that seem trimmed.
    pub trimmed: f64,
    pub notes: Vec<String>,
}

/// On genes with ragged ends, the mean lengths of that release are threefold too long.
fn took_faults_for_indels(gene: &Gene) -> bool {
    gene.digest.version == "0.1.0" && gene.digest.settings.aligner == AlignerChoice::Mafft
}

pub(in crate::study) fn prevailing_alphabet(genes: &[Gene]) -> Option<Alphabet> {
    let prevails = |&alphabet: &Alphabet| share(genes, |gene| gene.alphabet() == alphabet) >= PREVAILING;
    [Alphabet::Dna, Alphabet::Protein].into_iter().find(prevails)
}

impl<'a> Selection<'a> {
    pub(super) fn new(genes: &[Gene<'a>], seem_trimmed: &'a Trimmed) -> Self {
        let believed: Vec<Gene> = genes.iter().copied().filter(Gene::is_believed).collect();
        let mut selection =
            Self { alphabet: prevailing_alphabet(&believed), seem_trimmed, believed, trimmed: 0.0, notes: Vec::new() };
        selection.trimmed = share(&selection.believed, |gene| selection.is_trimmed(gene));
        selection.notes = selection.explain(genes);
        selection
    }

    fn is_trimmed(&self, gene: &Gene) -> bool {
        self.seem_trimmed.contains(gene.name)
    }

    pub(super) fn relies_on_trimmed(&self) -> bool {
        self.trimmed > MOSTLY_TRIMMED
    }

    pub(super) fn counts(&self, gene: &Gene, measure: Measure) -> bool {
        let has_the_unit = Some(gene.alphabet()) == self.alphabet;
        let is_whole = !self.is_trimmed(gene);
        match measure {
            Measure::DeletionBias => is_whole,
            Measure::TotalRate => has_the_unit && (is_whole || self.relies_on_trimmed()),
            Measure::MeanLength => self.counts(gene, Measure::TotalRate) && !took_faults_for_indels(gene),
            Measure::MeanInsertionLength => has_the_unit && is_whole,
            Measure::MeanDeletionLength => has_the_unit,
        }
    }

    fn explain(&self, all: &[Gene]) -> Vec<String> {
        let those = |genes: &[Gene], test: &dyn Fn(&Gene) -> bool, what: &str| {
            let names: Vec<&str> = genes.iter().filter(|gene| test(gene)).map(|gene| gene.name).collect();
            (!names.is_empty()).then(|| format!("{what}: {} ({}).", counted(names.len(), "data set"), list(names)))
        };
        let is_calibrated = |gene: &Gene| gene.digest.settings.method == Method::Calibrated;
        let holds =
            |gene: &Gene, measure| Family::ALL.iter().any(|&family| gene.digest.moments[family][measure].is_some());
        let believed = &self.believed;
        let alphabets = match self.alphabet {
            Some(alphabet) => those(
                believed,
                &|gene| gene.alphabet() != alphabet,
                &format!("Not in the rates and lengths, which are counted in {}s", alphabet.residue()),
            ),
            None => (!believed.is_empty()).then(|| {
                "Rates and lengths are not pooled over both nucleotide and protein data sets, whose trees and lengths \
                 have different units. Coding DNA counts as protein."
                    .to_owned()
            }),
        };
        let is_rescaled = |gene: &Gene| {
            let Digest { input, substitution, .. } = gene.digest;
            self.counts(gene, Measure::TotalRate) && (input.tree_scale != 1.0 || substitution.scale != 1.0)
        };
        let without_trimmed = match self.relies_on_trimmed() {
            true => "the deletion bias or the insertions' length",
            false => "any pooled value but the deletions' length",
        };
        let notes = [
            those(all, &|gene| !is_calibrated(gene), "Not pooled, since the paper's method is not calibrated"),
            those(all, &|gene| is_calibrated(gene) && !gene.digest.fits, "Not pooled, since no law fits"),
            alphabets,
            those(
                believed,
                &|gene| self.is_trimmed(gene),
                &format!("Not in {without_trimmed}, since trimming or projection seems to have taken their insertions"),
            ),
            those(
                believed,
                &|gene| !holds(gene, Measure::DeletionBias) && holds(gene, Measure::TotalRate),
                "Not in the deletion bias or the two kinds' lengths, since reports from before release 0.4.0 do not \
                 hold enough. Run them again",
            ),
            those(
                believed,
                &took_faults_for_indels,
                "Not in the mean length, and leaning to Zipf in the shares, since release 0.1.0 took ragged ends and \
                 wrong exons for long indels",
            ),
            those(believed, &|gene| !holds(gene, Measure::TotalRate), "Only in the shares, for want of a posterior"),
            those(
                believed,
                &is_rescaled,
                "Rates are per substitution. Trees in another unit were converted by their sequences' divergence",
            ),
            those(
                believed,
                &|gene| self.counts(gene, Measure::DeletionBias) && gene.digest.input.root == Some(Root::Midpoint),
                "The deletion bias hangs on the root. Rooted at the midpoint, for want of an outgroup",
            ),
        ];
        notes.into_iter().flatten().collect()
    }
}
