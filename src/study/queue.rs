//! The loop of a study: which data sets are done, which is next, and what the finished ones add up to.

use super::{
    Collection, Entry, Filter, Finished, Gene, Groups, Outcome, Pair, Summary, Unpaired, groups, natural_order,
    warnings,
};
use crate::RunError;
use crate::error::InputError;
use crate::formats::{File, archive};
use crate::limits;
use crate::progress::Progress;
use crate::report::Settings;
use crate::run::check_settings;
use crate::wording::{count, counted};
use std::collections::{BTreeSet, VecDeque};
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
    /// Those that its pairs are run with.
    pub settings: Option<Settings>,
    /// Those that it was summed up with, if it was opened from its own output.
    pub filters: Vec<Filter>,
    pub is_own_output: bool,
    treeless: Vec<Pair>,
    groups: Groups,
    /// Warnings: of the pairing, of the table of groups, and of the names in the settings.
    pub notes: Vec<String>,
    of_groups: Vec<String>,
    of_names: Vec<String>,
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
    pub fn new(mut entries: Vec<Entry>, unpaired: Vec<Unpaired>, groups: Groups) -> Self {
        entries.sort_by(|a, b| natural_order(&a.name, &b.name));
        Self { entries, unpaired, groups, ..Self::default() }
    }

    /// Files are named by their paths, with `/` between folders. Archives are unpacked.
    pub fn from_files(files: Vec<File>) -> Result<Self, RunError> {
        Self::with_reports(files, Vec::new())
    }

    /// The same, with reports that were read already, each by its path.
    pub fn with_reports(files: Vec<File>, reports: Vec<(String, Outcome)>) -> Result<Self, RunError> {
        let Collection { pairs, treeless, notes, finished, unpaired, root, table_of_groups, manifest } =
            Collection::new(archive::unpack(files)?, reports);
        let entries = pairs.into_iter().map(waiting).chain(finished).collect();
        let mut study = Self { root, treeless, notes, ..Self::new(entries, unpaired, Groups::new()) };
        study.groups = groups::from_folders(&study.names());
        if let Some(manifest) = manifest {
            study.groups =
                manifest.datasets.into_iter().filter_map(|listed| Some((listed.name, listed.group?))).collect();
            study.is_own_output = true;
            study.settings = manifest.settings;
            study.filters = manifest.filters;
        }
        if let Some(table) = table_of_groups
            && let Err(error) = study.read_groups(&table)
        {
            study.of_groups = vec![format!("The table of groups was not used. {error}")];
        }
        Ok(study)
    }

    fn names(&self) -> Vec<&str> {
        let treeless = self.treeless.iter().map(|pair| pair.name.as_str());
        self.entries.iter().map(|entry| entry.name.as_str()).chain(treeless).collect()
    }

    /// Replaces the groups by those of a table of data set and group.
    pub fn read_groups(&mut self, table: &File) -> Result<(), InputError> {
        (self.groups, self.of_groups) = groups::from_table(table, &self.names())?;
        Ok(())
    }

    /// Puts these data sets in a group, or in none if its name is blank. As in a table, "Exons" joins "exons".
    pub fn set_group(&mut self, names: &[String], group: &str) -> Result<(), String> {
        let mut groups = self.groups.clone();
        for name in names {
            groups.remove(name);
        }
        let known = groups.values().find(|known| known.to_lowercase() == group.trim().to_lowercase());
        let group = known.map_or(group.trim(), String::as_str).to_owned();
        if !group.is_empty() {
            groups.extend(names.iter().map(|name| (name.clone(), group.clone())));
        }
        let distinct = groups.values().collect::<BTreeSet<_>>().len();
        limits::GROUPS.check(distinct as u64).map_err(|problem| format!("That group was not made: {problem}."))?;
        self.groups = groups;
        Ok(())
    }

    pub fn set_groups(&mut self, groups: Groups) {
        self.groups = groups;
    }

    pub fn group_of(&self, name: &str) -> Option<&str> {
        self.groups.get(name).map(String::as_str)
    }

    pub fn groups(&self) -> &Groups {
        &self.groups
    }

    /// Takes in another study's data sets, apart from those with the same files. One whose name is taken gets a number.
    pub fn absorb(&mut self, other: &Self) {
        let checksum = |entry: &Entry| {
            entry
                .digest()
                .map(|digest| digest.input.checksum.clone())
                .or_else(|| entry.pair.as_ref().map(|pair| pair.checksum()))
        };
        let known: BTreeSet<String> = self.entries.iter().filter_map(checksum).collect();
        let mut taken: BTreeSet<String> = self.names().into_iter().map(str::to_lowercase).collect();
        for entry in other.entries.iter().filter(|entry| checksum(entry).is_none_or(|own| !known.contains(&own))) {
            let name = super::pairing::unused_name(&entry.name, &mut taken);
            self.groups.extend(other.group_of(&entry.name).map(|group| (name.clone(), group.to_owned())));
            let pair = entry.pair.as_deref().map(|pair| Rc::new(Pair { name: name.clone(), ..pair.clone() }));
            self.entries.push(Entry { name, pair, outcome: entry.outcome.clone() });
        }
        self.unpaired.extend_from_slice(&other.unpaired);
        self.notes.extend_from_slice(&other.notes);
        self.entries.sort_by(|a, b| natural_order(&a.name, &b.name));
        self.queue.clear();
    }

    /// Such as "2 of 4 data sets finished, 1 failed".
    pub fn tally(&self) -> String {
        let failed = self.entries.iter().filter_map(Entry::error).count();
        let failed = if failed > 0 { format!(", {} failed", count(failed)) } else { String::new() };
        let finished = count(self.entries.iter().filter_map(Entry::finished).count());
        format!("{finished} of {} finished{failed}", counted(self.entries.len(), "data set"))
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
        self.entries.sort_by(|a, b| natural_order(&a.name, &b.name));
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
        R: IntoIterator<Item = Rc<Finished>>,
    {
        self.queue.clear();
        for (index, entry) in self.entries.iter_mut().enumerate() {
            let Some(pair) = &entry.pair else { continue };
            let settings = pair.settings(settings);
            let report = stored(pair).into_iter().find(|report| pair.is_answered_by(&report.digest, &settings));
            if report.is_none() {
                self.queue.push_back(index);
            }
            entry.outcome = report.map(Outcome::Report);
        }
        self.queued = self.queue.len();
        let pairs: Vec<&Pair> = self.entries.iter().filter_map(|entry| entry.pair.as_deref()).collect();
        if !pairs.is_empty() {
            self.settings = Some(settings.clone());
        }
        self.of_names = warnings::of_names(&pairs, settings);
    }

    /// As [`Self::recall`], but settings that no data set could take are refused, and change nothing.
    pub fn resume<R>(&mut self, settings: &Settings, stored: impl FnMut(&Pair) -> R) -> Result<(), RunError>
    where
        R: IntoIterator<Item = Rc<Finished>>,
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

    /// The data sets that have a report and pass the filters, in order of name.
    pub fn genes(&self, filters: &[Filter]) -> Vec<Gene<'_>> {
        let genes = self.entries.iter().filter_map(|entry| {
            Some(Gene { name: &entry.name, group: self.group_of(&entry.name), digest: entry.digest()? })
        });
        genes.filter(|gene| filters.iter().all(|filter| filter.keeps(gene.digest))).collect()
    }

    pub fn summary(&self, filters: &[Filter]) -> Summary {
        Summary::new(self.genes(filters), filters)
    }

    /// What was assumed in pairing and grouping the files, and what the summary mixes that it should not.
    pub fn warnings(&self) -> Vec<String> {
        let assumed = self.notes.iter().chain(&self.of_groups).chain(&self.of_names).cloned();
        assumed.chain(warnings::of_reports(self)).collect()
    }
}
