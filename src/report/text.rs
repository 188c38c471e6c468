//! Parts of a report in words, shared by the page and the command.

use super::{Estimate, Report, Suspect};
use crate::formats::table::Table;
use crate::input::Overview;
use crate::model::Family;
use crate::report::{AlignerChoice, Method};
use crate::row;
use crate::wording::{capitalised, count, counted, percent, probability, significant};

impl Overview {
    /// What was read, as labels and values.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let mut facts = vec![
            ("Residues", self.alphabet.label().to_owned()),
            ("Taxa", count(self.taxa)),
            ("Columns", count(self.columns)),
            ("Unique gaps", count(self.unique_gaps())),
        ];
        facts.extend(self.tree_length.map(|length| ("Tree length", significant(length, 3))));
        facts
    }
}

impl Estimate {
    pub fn median_text(&self) -> String {
        significant(self.median, 3)
    }

    pub fn interval_text(&self) -> String {
        format!("{} to {}", significant(self.low, 3), significant(self.high, 3))
    }
}

impl Report {
    /// The first few suspects in words, then the warnings.
    pub fn cautions(&self) -> Vec<String> {
        [self.suspect_sentences(), self.warnings.clone()].concat()
    }

    pub fn suspect_sentences(&self) -> Vec<String> {
        const SHOWN: usize = 4;
        let more =
            (self.suspects.len() > SHOWN).then(|| format!("The report lists {} such rows.", self.suspects.len()));
        self.suspects.iter().take(SHOWN).map(Suspect::sentence).chain(more).collect()
    }

    /// Each estimate under a readable name.
    pub fn labelled_estimates(&self) -> [(String, &Estimate); 7] {
        let family = self.model.family;
        self.parameters.named().map(|(name, estimate)| {
            let label = capitalised(&name.replace('_', " "));
            let shape = format!("{label} ({} {})", family.label(), family.shape_symbol());
            (if name.ends_with("shape") { shape } else { label }, estimate)
        })
    }

    /// The main results beside those of an earlier run.
    pub fn beside(&self, earlier: &Self) -> Table {
        let results = |report: &Self| {
            let families =
                Family::ALL.map(|family| (capitalised(family.label()), probability(report.families[family])));
            let estimates =
                report.labelled_estimates().into_iter().take(5).map(|(label, estimate)| {
                    (label, format!("{} ({})", estimate.median_text(), estimate.interval_text()))
                });
            let overall = report.portrait().traits.into_iter().take(3).map(|one| (one.question.to_owned(), one.answer));
            let others = [
                ("Data", report.input.alignment_file.clone()),
                ("Tree", report.input.tree_text()),
                ("Settings", report.settings.text()),
                ("Verdict", report.verdict.label().to_owned()),
                ("Taxa", count(report.input.taxa)),
                ("Adequacy match", format!("{:.2}", report.adequacy.matched)),
            ];
            others
                .map(|(label, value)| (label.to_owned(), value))
                .into_iter()
                .chain(overall)
                .chain(families)
                .chain(estimates)
                .collect::<Vec<_>>()
        };
        // An older report lacks some of them.
        let before = results(earlier);
        let rows = results(self).into_iter().map(|(label, now)| {
            let before = before.iter().find(|(other, _)| *other == label).map_or("", |(_, value)| value);
            row![label, before, now]
        });
        Table::new(&["result", "earlier_run", "this_run"], rows)
    }

    pub fn variant_sentence(&self) -> String {
        format!(
            "Insertions and deletions share one rate and one length law (SIM) with probability {}, and differ (RIM) \
             with probability {}.",
            probability(self.variants.sim),
            probability(self.variants.rim)
        )
    }

    pub fn crowding_sentence(&self) -> Option<String> {
        self.adequacy.crowding?.sentence()
    }

    pub fn validation_sentence(&self) -> String {
        let validation = &self.validation;
        let tested: u64 = validation.confusion.iter().flatten().copied().map(u64::from).sum();
        let sure = validation.right_when_sure.map_or("It never reached 90%.".into(), |right| {
            format!(
                "It reached 90% in {} of them, and was then right in {}.",
                percent(validation.sure),
                probability(right)
            )
        });
        let corrected = self.corrected_validation.as_ref().map_or(String::new(), |corrected| {
            format!(
                " On its own corrected rows, where its authors scored it, the method is right in {}; but no real \
                 alignment is like those.",
                percent(corrected.accuracy)
            )
        });
        format!(
            "In {} held-out {}, the most probable law was the true one in {}. {sure}{corrected}",
            count(tested),
            self.validation_subjects(),
            probability(validation.accuracy)
        )
    }

    /// What was analysed and what was spent.
    pub fn run_sentence(&self) -> String {
        let draws = count(self.spent.draws);
        let alignments = count(self.spent.alignments);
        let treatment = match self.settings.aligner {
            AlignerChoice::Mafft if self.settings.method == Method::Paper => format!(
                "Your alignment was taken as it is. Of {draws} simulated histories, {alignments} were realigned, and the \
                 rest corrected by regression"
            ),
            AlignerChoice::Mafft => format!(
                "Your sequences were realigned by the built-in aligner, as the simulations were, giving \
                 {}{}. Of {draws} simulated histories, {alignments} were realigned",
                counted(self.unique_gaps() as usize, "unique gap"),
                if self.set_aside.is_empty() { "" } else { " without what was set aside" }
            ),
            AlignerChoice::None => {
                format!(
                    "Your alignment was taken as the true one. Of {draws} simulated histories, {alignments} were used"
                )
            }
        };
        format!(
            "{treatment}; {} more ran away or died out and were redrawn. Seed {}.",
            count(self.spent.redraws),
            self.seed
        )
    }
}
