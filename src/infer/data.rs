//! The user's data, read in as many parts as it takes.

use super::opinion::Opinion;
use super::parts::{self, Part};
use super::reading::Reading;
use super::suspects::Oddities;
use crate::input::Dataset;
use crate::progress::{Cancelled, Tracker};
use crate::report::{Division, SetAside};
use crate::summary::statistics::UNIQUE_GAPS;
use rayon::prelude::*;

pub(super) struct Data<'a> {
    pub dataset: &'a Dataset,
    /// Where the fit is tested: all of the data, unless they are large.
    pub tested: Reading<'a>,
    /// The rest is of all the data.
    pub opinion: Opinion,
    pub unique_gaps: f64,
    pub set_aside: Vec<SetAside>,
    pub oddities: Vec<Oddities>,
}

/// What is kept of a reading, whose rows take much memory.
struct Digest {
    opinion: Opinion,
    unique_gaps: f64,
    set_aside: Vec<(usize, SetAside)>,
    oddities: Oddities,
}

impl Digest {
    fn of(reading: &Reading) -> Self {
        Self {
            opinion: reading.seen.opinion.clone(),
            unique_gaps: reading.seen.summary.statistics[UNIQUE_GAPS],
            set_aside: reading.set_aside(),
            oddities: Oddities::of(reading),
        }
    }
}

impl<'a> Data<'a> {
    /// The tracker counts residues.
    pub(super) fn read(
        dataset: &'a Dataset,
        tested: &'a Part,
        realign: bool,
        tracker: &mut Tracker,
    ) -> Result<Self, Cancelled> {
        let tested = Reading::new(dataset, tested, realign);
        let parts = parts::to_read(dataset);
        let residues = dataset.residues();
        let mut digests = Vec::new();
        for batch in parts.chunks(rayon::current_num_threads()) {
            tracker.begin("Reading your sequences", (residues * batch.len() / parts.len()) as f64)?;
            digests.par_extend(batch.par_iter().map(|part| match tested.part.is_all_of(dataset) {
                true => Digest::of(&tested),
                false => Digest::of(&Reading::new(dataset, part, realign)),
            }));
        }
        let opinions: Vec<_> = parts.iter().zip(&digests).map(|(part, digest)| (part, &digest.opinion)).collect();
        let mut set_aside: Vec<_> = digests.iter().flat_map(|digest| digest.set_aside.clone()).collect();
        set_aside.sort_by_key(|(row, stretch)| (*row, stretch.columns));
        Ok(Self {
            dataset,
            tested,
            opinion: Opinion::pooled(&opinions, dataset),
            unique_gaps: digests.iter().map(|digest| digest.unique_gaps).sum(),
            set_aside: set_aside.into_iter().map(|(_, stretch)| stretch).collect(),
            oddities: digests.into_iter().map(|digest| digest.oddities).collect(),
        })
    }

    pub(super) fn tested_residues(&self) -> f64 {
        self.tested.seen.summary.mean_length * self.tested.part.tree.taxa() as f64
    }

    /// `None` if all the data are tested.
    pub(super) fn division(&self) -> Option<Division> {
        let part = self.tested.part;
        (!part.is_all_of(self.dataset)).then(|| Division {
            parts: self.oddities.len(),
            unique_gaps: self.unique_gaps,
            tested_taxa: part.tree.names().to_vec(),
            tested_columns: self.dataset.alignment.numbering.in_file(&part.columns),
        })
    }
}
