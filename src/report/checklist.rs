//! The checks of a result, each passed or failed. Only the first three decide the verdict.

use super::{Method, Misfit, Report, SURE};
use crate::alphabet::Alphabet;
use crate::summary::statistics::COUNT;
use crate::wording::{count, counted, list, percent, probability, share_of_simulations};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Codons,
    Hump,
    Statistics,
    Rows,
    Calibration,
    OneStatistic,
    Priors,
}

impl Subject {
    /// For programs.
    pub fn name(self) -> &'static str {
        match self {
            Self::Codons => "codons",
            Self::Hump => "hump",
            Self::Statistics => "statistics",
            Self::Rows => "rows",
            Self::Calibration => "calibration",
            Self::OneStatistic => "one-statistic",
            Self::Priors => "priors",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Codons => "Gaps in threes",
            Self::Hump => "A second hump",
            Self::Statistics => "The gap statistics",
            Self::Rows => "Odd rows",
            Self::Calibration => "Right when sure",
            Self::OneStatistic => "No one statistic decides",
            Self::Priors => "Room in the priors",
        }
    }
}

pub struct Checked {
    pub subject: Subject,
    pub passed: bool,
    pub finding: String,
}

impl Checked {
    pub fn outcome(&self) -> &'static str {
        if self.passed { "Passed" } else { "Failed" }
    }
}

/// Some checks, under the question that they answer.
pub struct Checklist {
    pub question: &'static str,
    pub answer: String,
    pub checks: Vec<Checked>,
}

impl Report {
    pub fn checklists(&self) -> [Checklist; 2] {
        let of_fit: Vec<Checked> =
            [self.codons(), self.hump(), Some(self.statistics())].into_iter().flatten().collect();
        let of_trust = [self.rows(), self.calibration(), self.one_statistic(), Some(self.priors())];
        let of_trust: Vec<Checked> = of_trust.into_iter().flatten().collect();
        let doubts = of_trust.iter().filter(|check| !check.passed).count();
        let answer = match doubts {
            0 => "Nothing else casts doubt on it.".into(),
            _ => format!("Mind the {} that failed. None of these changes the verdict.", counted(doubts, "check")),
        };
        [
            Checklist { question: "Does it fit at all?", answer: self.fit_answer(), checks: of_fit },
            Checklist { question: "How far can it be trusted?", answer, checks: of_trust },
        ]
    }

    fn fit_answer(&self) -> String {
        match self.why_unfit() {
            Some(reason) => format!("No: {reason}."),
            None if self.adequacy.borderline => "Yes, but narrowly: another seed could fail it.".into(),
            None => {
                format!("Yes: simulations from the leading law, {}, look like your data.", self.families.best().label())
            }
        }
    }

    /// The check that failed, in a clause.
    pub(crate) fn why_unfit(&self) -> Option<String> {
        Some(match self.misfit() {
            Some(Misfit::GapsInThrees) => "too many gaps come in threes, as whole codons do".into(),
            Some(Misfit::Hump(hump)) => {
                format!("the indel lengths have a second hump, near {}", counted(hump.length as usize, "residue"))
            }
            Some(Misfit::Statistics) => {
                format!("the best model reproduces only {} of the {COUNT} gap statistics", self.adequacy.in_range())
            }
            None if self.adequacy.fits => return None,
            // Release 0.1.0 let one row decide.
            None => "a row has a stretch that the best model does not make".into(),
        })
    }

    fn codons(&self) -> Option<Checked> {
        let finding = match self.input.gaps_in_threes {
            Some([threes, all]) => format!("Three divides the length of {threes} of the {all} inner gaps."),
            None if self.substitution.alphabet == Alphabet::Dna => "They are no commoner than the laws allow.".into(),
            None => return None,
        };
        Some(Checked { subject: Subject::Codons, passed: self.input.gaps_in_threes.is_none(), finding })
    }

    fn hump(&self) -> Option<Checked> {
        let hump = self.adequacy.hump?;
        let finding = format!(
            "The likeliest lies near {}, and one as strong occurs in {}.",
            counted(hump.length as usize, "residue"),
            share_of_simulations(hump.p_value)
        );
        Some(Checked { subject: Subject::Hump, passed: !hump.fails(), finding })
    }

    fn statistics(&self) -> Checked {
        let adequacy = &self.adequacy;
        let finding = format!(
            "The best model reproduces {} of the {COUNT}, an AM of {:.2}. The lowest that passes is {:.2}.",
            adequacy.in_range(),
            adequacy.matched,
            adequacy.threshold
        );
        Checked { subject: Subject::Statistics, passed: adequacy.matched >= adequacy.threshold, finding }
    }

    fn rows(&self) -> Option<Checked> {
        let finding = match self.suspects.is_empty() {
            true => "No row is odder than the simulations make them.".into(),
            false => {
                format!(
                    "Cut short, or odder than the simulations make them: {}.",
                    list(self.suspects.iter().map(|row| &row.taxon))
                )
            }
        };
        let passed = self.suspects.is_empty();
        (self.settings.method == Method::Calibrated).then_some(Checked { subject: Subject::Rows, passed, finding })
    }

    /// It fails where sure answers are right less often than they claim, by over two standard errors.
    fn calibration(&self) -> Option<Checked> {
        let validation = &self.validation;
        let tested: f64 = validation.confusion.as_flattened().iter().copied().map(f64::from).sum();
        let (passed, finding) = match validation.right_when_sure {
            Some(right) => (
                crate::numeric::wilson_interval(right, validation.sure * tested)[1] >= SURE,
                format!(
                    "The method was 90% sure in {} of {} simulations, and then right in {}.",
                    percent(validation.sure),
                    count(tested),
                    probability(right)
                ),
            ),
            None => (false, "On simulations like these data the method was never 90% sure of a law.".into()),
        };
        (tested > 0.0).then_some(Checked { subject: Subject::Calibration, passed, finding })
    }

    fn one_statistic(&self) -> Option<Checked> {
        /// A move that could turn a sure answer into an open one.
        const FAR: f64 = 0.25;
        let (with_all, without) = self.left_out.split_last()?;
        let moved = without.iter().map(|left| (left.probability - with_all.probability).abs()).reduce(f64::max)?;
        let points = counted((100.0 * moved).ceil() as usize, "point");
        let finding = format!("Leaving out any one moves the leading law's probability by at most {points}.");
        Some(Checked { subject: Subject::OneStatistic, passed: moved < FAR, finding })
    }

    fn priors(&self) -> Checked {
        let finding = match self.wider_priors.is_empty() {
            true => "No posterior presses on an end of its prior that could be moved.".into(),
            false => format!(
                "The posterior presses on the prior of the {}.",
                list(self.wider_priors.keys().map(|quantity| quantity.label()))
            ),
        };
        Checked { subject: Subject::Priors, passed: self.wider_priors.is_empty(), finding }
    }
}
