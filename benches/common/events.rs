//! Scores reported events against the true ones.

use indelscope::alphabet::GAP;
use indelscope::formats::File;
use indelscope::infer::infer;
use indelscope::input::Dataset;
use indelscope::model::Kind;
use indelscope::report::{Event, Report, SURE, Settings};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::path::Path;

/// In residues.
const NEAR: usize = 10;

pub struct TrueEvent {
    pub kind: Kind,
    pub length: usize,
    pub taxa: Vec<String>,
    /// The residues to its left, in the first of its taxa.
    pub position: usize,
}

impl TrueEvent {
    /// On the two branches at the root, an insertion in one is a deletion in the other.
    fn is(&self, event: &Event, dataset: &Dataset) -> bool {
        let Dataset { alignment, .. } = dataset;
        let [own, other] = [&self.taxa, &event.taxa].map(BTreeSet::from_iter);
        let is_opposite = || own.is_disjoint(&other) && own.len() + other.len() == alignment.names.len();
        if self.length != event.length || !(if self.kind == event.kind { own == other } else { is_opposite() }) {
            return false;
        }
        let row = &alignment.rows[alignment.names.iter().position(|name| *name == self.taxa[0]).unwrap()];
        let columns = alignment.numbering.columns_at(event.columns);
        let [first, last] =
            [columns.start, columns.end].map(|end| row[..end].iter().filter(|&&code| code != GAP).count());
        first <= self.position + NEAR && self.position <= last + NEAR
    }
}

#[derive(Default)]
pub struct EventScore {
    pub runs: usize,
    /// Those that name a branch.
    pub naming: usize,
    pub true_events: usize,
    /// Each reported event, and whether it is right.
    pub marks: Vec<(Event, bool)>,
}

impl EventScore {
    /// The best supported events claim the true ones first.
    pub fn add(&mut self, dataset: &Dataset, report: &Report, mut unclaimed: Vec<TrueEvent>) {
        self.runs += 1;
        self.naming += usize::from(report.ancestry.as_ref().unwrap().branches.iter().any(|branch| branch.stands_out()));
        self.true_events += unclaimed.len();
        let mut events = report.events.clone().unwrap();
        events.sort_by(|a, b| b.support.total_cmp(&a.support));
        for event in events {
            let claimed = unclaimed.iter().position(|truth| truth.is(&event, dataset)).map(|at| unclaimed.remove(at));
            self.marks.push((event, claimed.is_some()));
        }
    }

    /// Of the alignments that a folder's `events.tsv` lists.
    pub fn of_folder(folder: &Path, settings: &Settings) -> Self {
        #[derive(Deserialize)]
        struct Row {
            alignment: String,
            kind: Kind,
            length: usize,
            taxa: String,
            position: usize,
        }
        let mut histories = BTreeMap::<String, Vec<TrueEvent>>::new();
        let mut table = csv::ReaderBuilder::new().delimiter(b'\t').from_path(folder.join("events.tsv")).unwrap();
        for Row { alignment, kind, length, taxa, position } in table.deserialize().map(Result::unwrap) {
            let taxa = taxa.split(',').map(String::from).collect();
            histories.entry(alignment).or_default().push(TrueEvent { kind, length, taxa, position });
        }
        let read = |name: &str| File::new(name, std::fs::read(folder.join(name)).unwrap());
        let mut score = Self::default();
        for (name, history) in histories {
            let dataset = Dataset::read(&read(&name), &read(&name.replace(".fasta", ".nwk"))).unwrap();
            score.add(&dataset, &infer(&dataset, settings, &mut |_| ControlFlow::Continue(())).unwrap(), history);
        }
        score
    }

    /// Of the events with this support or more: the right ones, and all.
    pub fn counts(&self, least_support: f64) -> [usize; 2] {
        let marks = || self.marks.iter().filter(|(event, _)| event.support >= least_support);
        [marks().filter(|(_, is_right)| *is_right).count(), marks().count()]
    }

    /// The mean distance of the support from the share that is right, in ten bins.
    pub fn calibration_error(&self) -> f64 {
        let mut excess = [0.0; 10];
        for (event, is_right) in &self.marks {
            excess[((10.0 * event.support) as usize).min(9)] += event.support - f64::from(*is_right);
        }
        excess.iter().map(|excess| excess.abs()).sum::<f64>() / self.marks.len() as f64
    }
}

impl std::fmt::Display for EventScore {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let [all, sure] = [0.0, SURE].map(|least| {
            let [right, reported] = self.counts(least).map(|count| count as f64);
            format!("{:.1} / {:.1}", 100.0 * right / reported, 100.0 * right / self.true_events as f64)
        });
        let Self { runs, naming, true_events, .. } = self;
        write!(f, "{runs} runs, {true_events} events: precision / recall {all}; of sure ones {sure}; ")?;
        write!(f, "calibration error {:.3}; {naming} name a branch", self.calibration_error())
    }
}
