//! The further runs that a result suggests.

use super::{EventsChoice, Report, Settings};

#[derive(Clone, Debug, PartialEq)]
pub enum FollowUp {
    /// These rows.
    Without(Vec<String>),
    WiderPriors,
    /// Where they were left out for the data's size.
    WithEvents,
}

impl Report {
    pub fn without_suspects(&self) -> FollowUp {
        FollowUp::Without(self.suspects.iter().map(|suspect| suspect.taxon.clone()).collect())
    }

    /// These settings with that one change, if this result calls for it and the run could be made.
    pub fn follow_up(&self, change: &FollowUp, settings: &Settings) -> Option<Settings> {
        let mut settings = settings.clone();
        let is_offered = match change {
            FollowUp::Without(rows) => {
                settings.exclude.retain(|row| !rows.contains(row));
                settings.exclude.extend_from_slice(rows);
                let reference = self.ancestry.as_ref().and_then(|ancestry| ancestry.reference.as_ref());
                settings.reference.take_if(|own| rows.iter().any(|row| row == own || Some(row) == reference));
                let outgroup = &self.input.outgroup;
                let can_be_rooted = outgroup.is_empty() || outgroup.iter().any(|tip| !settings.exclude.contains(tip));
                !rows.is_empty() && can_be_rooted && self.analysed_taxa() >= rows.len() + 3
            }
            FollowUp::WiderPriors => {
                settings.priors.extend(&self.wider_priors);
                !self.wider_priors.is_empty()
            }
            FollowUp::WithEvents => {
                settings.events = EventsChoice::Always;
                let had_none = ["0.1.", "0.2."].iter().any(|release| self.version.starts_with(release));
                self.events.is_none() && self.settings.events.is_auto() && !had_none
            }
        };
        is_offered.then_some(settings)
    }
}
