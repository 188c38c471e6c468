//! The loop of a study: which data sets are done, which is next, and what the finished ones add up to.

use super::{Collection, Entry, Filter, Outcome, Pair, Summary, Unpaired};
use crate::formats::table::Table;
use crate::formats::{File, archive};
use crate::progress::Progress;
use crate::report::{Report, Settings};
use crate::run::{Inputs, check_settings};
use crate::wording::{count, list};
use crate::{RunError, VERSION};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

/// A front end runs each waiting data set as it likes, and keeps the reports where it likes.
///
/// ```
/// use indelscope::report::{Effort, Settings};
/// use indelscope::study::{self, Study};
/// use std::ops::ControlFlow;
///
/// let settings = Settings { effort: Effort::Quick, ..Settings::default() };
/// let mut study = Study::from_files(study::example()[..2].to_vec())?;
/// study.resume(&settings, |_pair| None)?;
/// while let Some(pair) = study.next_pair() {
///     let settings = pair.settings(&settings);
///     let dataset = pair.inputs().dataset(&settings)?;
///     let report = indelscope::infer::infer(&dataset, &settings, &mut |_progress| ControlFlow::Continue(()));
///     study.finish(report.into());
/// }
/// assert_eq!(study.summary(&[]).datasets, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Study {
    entries: Vec<Entry>,
    pub unpaired: Vec<Unpaired>,
    /// The folders that were dropped from the start of every path.
    pub root: String,
    treeless: Vec<Pair>,
    notes: Vec<String>,
    /// Indices of the entries that are still to be run.
    queue: VecDeque<usize>,
    /// The queue's length when the study was last resumed.
    queued: usize,
}

fn waiting(pair: Pair) -> Entry {
    Entry { name: pair.name.clone(), pair: Some(Rc::new(pair)), outcome: None }
}

impl Study {
    /// Of data sets that were found earlier, such as those of a stored study.
    pub fn new(mut entries: Vec<Entry>, unpaired: Vec<Unpaired>) -> Self {
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Self { entries, unpaired, ..Self::default() }
    }

    /// Files are named by their paths, with `/` between folders. Archives are unpacked.
    pub fn from_files(files: Vec<File>) -> Result<Self, RunError> {
        let Collection { pairs, treeless, notes, finished, unpaired, root } = Collection::new(archive::unpack(files)?);
        Ok(Self {
            root,
            treeless,
            notes,
            ..Self::new(pairs.into_iter().map(waiting).chain(finished).collect(), unpaired)
        })
    }

    /// The number of alignments that lack a tree.
    pub fn treeless(&self) -> usize {
        self.treeless.len()
    }

    /// Makes those data sets, whose trees will be built. The study must then be resumed.
    pub fn build_trees(&mut self) {
        let files: BTreeSet<&str> = self.treeless.iter().map(|pair| pair.alignment.name.as_str()).collect();
        self.unpaired.retain(|unpaired| !files.contains(unpaired.file.as_str()));
        self.entries.extend(self.treeless.drain(..).map(waiting));
        self.entries.sort_by(|a, b| a.name.cmp(&b.name));
        self.queue.clear();
    }

    /// Refuses a study without data sets, and says what was there instead.
    pub fn check_not_empty(&self) -> Result<(), String> {
        if !self.entries.is_empty() {
            return Ok(());
        }
        // The reasons repeat, and a folder may hold thousands of files.
        const MOST_LINES: usize = 10;
        let mut lines: String = self.unpaired.iter().take(MOST_LINES).map(|unpaired| format!("\n{unpaired}")).collect();
        if self.unpaired.len() > MOST_LINES {
            lines += &format!("\nIn all, {} files were not used.", count(self.unpaired.len()));
        }
        Err(format!("No alignment with a tree, and no report, was found.{lines}"))
    }

    /// In order of name.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Gives each pair the first of its `stored` reports that still answers it, and queues the others.
    pub fn recall<R>(&mut self, settings: &Settings, mut stored: impl FnMut(&Pair) -> R)
    where
        R: IntoIterator<Item = Rc<Report>>,
    {
        self.queue.clear();
        for (index, entry) in self.entries.iter_mut().enumerate() {
            let Some(pair) = &entry.pair else { continue };
            let settings = pair.settings(settings);
            let report = stored(pair).into_iter().find(|report| pair.is_answered_by(report, &settings));
            if report.is_none() {
                self.queue.push_back(index);
            }
            entry.outcome = report.map(Outcome::Report);
        }
        self.queued = self.queue.len();
    }

    /// As [`Self::recall`], but settings that no data set could take are refused, and change nothing.
    pub fn resume<R>(&mut self, settings: &Settings, stored: impl FnMut(&Pair) -> R) -> Result<(), RunError>
    where
        R: IntoIterator<Item = Rc<Report>>,
    {
        check_settings(settings)?;
        self.recall(settings, stored);
        Ok(())
    }

    /// The data sets that are still to be run, the next one first.
    pub fn waiting(&self) -> impl Iterator<Item = &Rc<Pair>> + use<'_> {
        self.queue.iter().filter_map(|&index| self.entries[index].pair.as_ref())
    }

    pub fn next_pair(&self) -> Option<Rc<Pair>> {
        self.waiting().next().cloned()
    }

    /// The study's progress, from that of the next data set.
    pub fn progress(&self, within: Progress) -> Progress {
        let Some(pair) = self.next_pair() else { return Progress { done: 1.0, ..within } };
        let before = self.queued - self.queue.len();
        Progress {
            stage: format!("Data set {} of {}: {}", count(before + 1), count(self.queued), pair.name),
            done: (before as f64 + within.done) / self.queued as f64,
            provisional: None,
        }
    }

    /// Ends the next data set. An error is its outcome, and stops nothing.
    pub fn finish(&mut self, outcome: Outcome) {
        if let Some(index) = self.queue.pop_front() {
            self.entries[index].outcome = Some(outcome);
        }
    }

    /// A row for each finished data set.
    pub fn table(&self) -> Table {
        super::table::table(&self.entries)
    }

    pub fn summary(&self, filters: &[Filter]) -> Summary {
        Summary::new(self.reports(), filters)
    }

    fn reports(&self) -> impl Iterator<Item = &Report> {
        self.entries.iter().filter_map(Entry::report).map(Rc::as_ref)
    }

    /// What was assumed in pairing the files, and what the summary mixes that it should not.
    pub fn warnings(&self) -> Vec<String> {
        let mut by_files: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for entry in &self.entries {
            if let Some(report) = entry.report() {
                by_files.entry(&report.input.checksum).or_default().push(&entry.name);
            }
        }
        let repeated = by_files.into_values().filter(|names| names.len() > 1).map(|names| {
            format!(
                "The data sets {} come from the same files, and the summary counts each. Keep one, for it to count \
                 those data once.",
                list(names)
            )
        });
        let mut warnings: Vec<String> = self.notes.iter().cloned().chain(repeated).collect();
        let releases: BTreeSet<&str> =
            self.reports().map(|report| report.version.as_str()).filter(|&version| version != VERSION).collect();
        if !releases.is_empty() {
            warnings.push(format!(
                "Reports of another release ({}) are counted, whose numbers may differ from those of {VERSION}. Run \
                 their alignments and trees to redo them.",
                list(releases)
            ));
        }
        warnings
    }
}

impl Pair {
    pub fn inputs(&self) -> Inputs {
        Inputs { alignment: self.alignment.clone(), tree: self.tree.clone() }
    }
}
