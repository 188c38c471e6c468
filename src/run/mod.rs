//! A whole run, from files to report; the one file that it is saved as; and the check of a saved one.

mod check;
mod mend;
mod saved;

pub use check::{Check, Standing};
pub use mend::{Mendable, Remedy};
pub use saved::{FILE_NAME, FORMAT, Run, Saved};

use crate::RunError;
use crate::alignment_view::AlignmentView;
use crate::error::InputError;
use crate::formats::{Content, File};
use crate::genetic_code::GeneticCode;
use crate::infer::{default_prior, infer};
use crate::input::{Dataset, Overview};
use crate::model::Quantity;
use crate::progress::Monitor;
use crate::report::{Report, Settings};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inputs {
    pub alignment: File,
    /// Without one, the tree is in the alignment's file or is built.
    pub tree: Option<File>,
}

impl Inputs {
    pub fn dataset(&self, settings: &Settings) -> Result<Dataset, InputError> {
        let tree = self.tree.as_ref().unwrap_or(&self.alignment);
        Dataset::prepare(&self.alignment, Some(tree).filter(|_| !settings.build_tree), &settings.preparation())
    }

    /// What was read, even where there is no tree yet.
    pub fn inspect(&self, settings: &Settings) -> Result<(Overview, Option<AlignmentView>), InputError> {
        if self.tree.is_none() && !settings.build_tree && self.alignment.content() != Content::AlignmentAndTree {
            let (overview, alignment) = Overview::without_tree(&self.alignment, &settings.preparation())?;
            return Ok((overview, AlignmentView::new(alignment, None)));
        }
        let dataset = self.dataset(settings)?;
        Ok((dataset.overview.clone(), AlignmentView::of(dataset)))
    }
}

/// The report, and the alignment that it describes.
pub fn analyse(
    dataset: Dataset,
    settings: &Settings,
    monitor: Monitor,
) -> Result<(Report, Option<AlignmentView>), RunError> {
    let report = infer(&dataset, settings, monitor)?;
    Ok((report, AlignmentView::of(dataset)))
}

/// Refuses the settings that are wrong whatever the data.
pub fn check_settings(settings: &Settings) -> Result<(), RunError> {
    GeneticCode::new(settings.genetic_code)?;
    let mut priors = settings.priors.clone();
    // Only the root length's default depends on the sequences, so any lengths serve for the rest.
    if let Some(range) = priors.remove(&Quantity::RootLength) {
        Quantity::RootLength.check(range)?;
    }
    default_prior(settings.method, 1, 1).with(&priors)?;
    Ok(())
}
