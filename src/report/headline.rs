//! The verdict in a sentence, and its grounds. Nothing is decided here.

use super::SURE;
use super::{AlignerChoice, Method};
use super::{IN_RANGE, Misfit, Report, Verdict};
use crate::input::{FEW_GAPS, SHORT_TREE};
use crate::model::Family;
use crate::summary::statistics::{COUNT, quoted_meanings};
use crate::wording::{capitalised, counted, list, probability, share_of_simulations, significant};

/// A family below this probability is said to be ruled out.
const EXCLUDED: f64 = 0.05;

/// With fewer, a verdict says in its first sentence how few it rests on.
const VERY_FEW_GAPS: f64 = 10.0;

struct Headline {
    summary: String,
    explanation: String,
}

impl Report {
    /// Writes `summary` and `explanation` from the other fields.
    pub(crate) fn word_verdict(&mut self) {
        let Headline { mut summary, mut explanation } = match self.misfit() {
            Some(misfit) => self.poor_fit(&misfit),
            None if self.verdict == Verdict::Inconclusive => self.inconclusive(),
            None => self.named(),
        };
        if self.verdict.family().is_some() && self.unique_gaps() < VERY_FEW_GAPS {
            summary.pop();
            summary += &format!(", but that rests on only {}.", self.gaps_analysed());
        }
        if self.is_borderline() {
            summary += " This is borderline: another seed could give another verdict.";
        }
        // The paper's votes are not to be read without their track record.
        if self.corrected_validation.is_some() {
            summary = format!(
                "By the paper's method, which picks the true law in {} of realigned simulations like these data: {}{}",
                probability(self.validation.accuracy),
                summary[..1].to_lowercase(),
                &summary[1..]
            );
        }
        if let Some(stretches) = self.set_aside_count() {
            summary += &format!(" Set aside: {stretches}.");
            explanation += &format!(
                " What was set aside cannot be told from faults of annotation: {}. The simulations were treated alike.",
                self.set_aside_kinds()
            );
        }
        if let Some(sentence) = self.division_sentence() {
            explanation += &format!(" {sentence}");
        }
        if self.input.built_tree {
            explanation += " All of this rests on a neighbour-joining tree, built from the alignment itself.";
        }
        self.summary = summary;
        self.explanation = explanation;
    }

    /// Whether the verdict is within Monte Carlo error of another.
    fn is_borderline(&self) -> bool {
        let best = self.families.best();
        let is_near_sure = (self.families[best] - SURE).abs() < 2.0 * self.family_errors[best];
        self.input.gaps_in_threes.is_none() && (self.adequacy.borderline || (self.adequacy.fits && is_near_sure))
    }

    /// Realignment and what was set aside make these differ from the file's.
    fn gaps_analysed(&self) -> String {
        let gaps = self.unique_gaps();
        let which = if gaps == self.input.unique_gaps() { "" } else { " in what was analysed" };
        counted(gaps as usize, "unique gap") + which
    }

    fn matched(&self) -> String {
        format!("{} of the {COUNT} statistics", self.adequacy.in_range())
    }

    fn named(&self) -> Headline {
        let best = self.families.best();
        Headline {
            summary: format!(
                "A {} law explains the indel lengths best, with probability {}, and it fits them.",
                best.label(),
                probability(self.families[best])
            ),
            explanation: format!(
                "Simulations from it reproduce {}. The probability is relative to the two other laws.",
                self.matched()
            ),
        }
    }

    fn inconclusive(&self) -> Headline {
        let best = self.families.best();
        let excluded =
            list(Family::ALL.into_iter().filter(|&family| self.families[family] < EXCLUDED).map(Family::label));
        let ruled_out = if excluded.is_empty() { "No law".to_owned() } else { capitalised(&excluded) };
        Headline {
            summary: format!(
                "The data do not settle the length law: {} leads, but only with probability {}.",
                best.label(),
                probability(self.families[best])
            ),
            explanation: format!(
                "{ruled_out} can be ruled out. {} The leading model does fit: it reproduces {}.",
                self.why_unsure(),
                self.matched()
            ),
        }
    }

    fn why_unsure(&self) -> String {
        let gaps = self.unique_gaps();
        let tree_length = self.input.scaled_tree_length();
        if gaps < FEW_GAPS {
            format!("With only {}, a longer alignment or more taxa would help.", self.gaps_analysed())
        } else if tree_length < SHORT_TREE {
            format!(
                "A tree of length {} leaves few indels to go by; more taxa would help.",
                significant(tree_length, 2)
            )
        } else {
            format!("The laws differ mostly in their long gaps, and these {gaps} unique gaps suit more than one.")
        }
    }

    fn poor_fit(&self, misfit: &Misfit) -> Headline {
        let name = self.families.best().label();
        let matched = self.matched();
        let reason = self.why_unfit().unwrap_or_default();
        let explanation = match misfit {
            Misfit::GapsInThrees => format!(
                "In coding DNA the probabilities below mean little. The most probable law, {name}, reproduces {matched}."
            ),
            Misfit::Hump(hump) => format!(
                "A second hump as strong occurs in {} from the most probable law, {name}. A repeat of that size \
                 can cause it, and it can make a long-tailed law look certain. The model reproduces {matched}.",
                share_of_simulations(hump.p_value)
            ),
            Misfit::Statistics => format!(
                "It misses {}{}.",
                quoted_meanings((0..COUNT).filter(|&k| !IN_RANGE.contains(&self.adequacy.p_values[k]))),
                match (self.settings.method, self.settings.aligner) {
                    (Method::Calibrated, AlignerChoice::Mafft) =>
                        ", although its simulations had uneven rates and faults of annotation",
                    _ =>
                        ". A truncated or misannotated sequence is the usual cause, which the default settings allow for",
                }
            ),
        };
        Headline { summary: format!("None of the three length laws fits: {reason}."), explanation }
    }
}
