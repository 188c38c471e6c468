//! What a gene's indels are like, in plain words. A result opens with this.

use super::{Interval, Report, Verdict};
use crate::model::shape_grid::ShapeGrids;
use crate::model::{Measure, Parameters, Prior, Substitution};
use crate::numeric::sorted;
use crate::wording::{capitalised, probability, significant};
use serde::{Deserialize, Serialize};

/// Of insertions and deletions together, averaged over the models.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overall {
    pub total_rate: Interval,
    pub mean_length: Interval,
}

impl Overall {
    /// The `posterior` is not empty.
    pub(crate) fn of(posterior: &[Parameters], prior: &Prior) -> Self {
        let grids = ShapeGrids::new(&prior.shapes);
        let interval = |measure: Measure| {
            Interval::of(&sorted(posterior.iter().map(|draw| libm::exp(measure.logarithm(draw, &grids)))))
        };
        Self { total_rate: interval(Measure::TotalRate), mean_length: interval(Measure::MeanLength) }
    }

    pub(crate) fn per_100_substitutions(&self, substitution: &Substitution) -> Interval {
        self.total_rate.times(100.0 / substitution.scale)
    }
}

pub struct Portrait {
    /// The whole in one sentence.
    pub headline: String,
    pub traits: Vec<Trait>,
}

/// One question about the indels, and its answer.
pub struct Trait {
    /// For programs.
    pub name: &'static str,
    pub question: &'static str,
    pub answer: String,
}

impl Report {
    pub fn portrait(&self) -> Portrait {
        // An older report has only its best model's sample.
        let of_best = || (!self.posterior.is_empty()).then(|| Overall::of(&self.posterior, &self.prior));
        let overall = self.overall.or_else(of_best);
        let rate = overall.map(|overall| overall.per_100_substitutions(&self.substitution));
        let length = overall.map(|overall| overall.mean_length);
        let residues = format!(" {}s", self.substitution.alphabet.residue());
        let (lead, kinds) = self.kinds().unzip();
        let headline = match rate.zip(length).filter(|_| self.verdict != Verdict::PoorFit) {
            Some((rate, length)) => format!(
                "About {} indels for every 100 substitutions, {}{residues} long on average{}.",
                significant(rate.median, 2),
                significant(length.median, 2),
                lead.unwrap_or_default()
            ),
            None => "No length law fits these indels, so take the numbers below as rough.".into(),
        };
        let aside = match self.set_aside.is_empty() {
            true => "Nothing.".to_owned(),
            false => format!("{}. Faults of annotation look like that.", capitalised(&self.set_aside_kinds())),
        };
        let answers = [
            ("rate", "How many?", rate.map(|rate| rate.text_with(" for every 100 substitutions") + ".")),
            ("length", "How long?", length.map(|length| length.text_with(&format!("{residues} on average")) + ".")),
            ("bias", "Do deletions dominate?", kinds),
            ("law", "Which length law?", Some(self.summary.clone())),
            ("aside", "What was set aside?", Some(aside)),
        ];
        let traits =
            answers.into_iter().filter_map(|(name, question, answer)| Some(Trait { name, question, answer: answer? }));
        Portrait { headline, traits: traits.collect() }
    }

    /// The end of the headline, and the whole answer.
    fn kinds(&self) -> Option<(&'static str, String)> {
        let bias = self.deletion_bias?;
        let interval = Interval { low: bias.low, median: bias.median, high: bias.high };
        let ratio = interval.text_with(if bias.median == 1.0 {
            " deletion for each insertion"
        } else {
            " deletions for each insertion"
        });
        // Under SIM the bias is exactly 1, so the rest of the probability is not that of the opposite.
        let of_insertions = self.variants.rim - bias.probability;
        Some(if self.input.trimmed {
            ("", "That cannot be told, since the alignment seems to have lost its insertions.".into())
        } else if bias.probability >= super::SURE {
            (", and mostly deletions", format!("Yes, with probability {}: {ratio}.", probability(bias.probability)))
        } else if of_insertions >= super::SURE {
            (
                ", and mostly insertions",
                format!("No, insertions do, with probability {}: {ratio}.", probability(of_insertions)),
            )
        } else if bias.probability <= 1.0 - super::SURE {
            ("", format!("No; the probability that they do is {}. About {ratio}.", probability(bias.probability)))
        } else {
            ("", format!("That is not shown; the probability is {}. About {ratio}.", probability(bias.probability)))
        })
    }
}
