//! What the models do to an alignment, small enough to follow a slider.

pub mod game;
pub mod lesson;
pub mod pitfalls;

use crate::align::Aligner;
use crate::alignment::{Alignment, Rows};
use crate::alignment_view::AlignmentView;
use crate::alphabet::Alphabet;
use crate::error::InputError;
use crate::error::Runaway;
use crate::formats::File;
use crate::formats::table::Table;
use crate::input::read_tree;
use crate::model::Kind;
use crate::model::shape_grid::PUBLISHED;
use crate::model::{Family, LengthLaw, Parameters, Substitution};
use crate::pipeline::Pipeline;
use crate::random::{Purpose, stream};
use crate::simulate::{Residues, Simulator};
use crate::summary::statistics::{COUNT, NAMES, UNIQUE_GAPS};
use crate::summary::{Statistics, statistics_of};
use crate::tree::Tree;
use crate::wording::{counted, significant};
use crate::{limits, row};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

pub const RATES: [f64; 2] = [0.0, 0.08];
pub const MEAN_LENGTHS: [f64; 2] = [2.0, 24.0];
pub const ROOT_LENGTHS: [f64; 2] = [50.0, 1_000.0];
/// Longer sequences could not be realigned between two frames.
const LONGEST: u32 = 4_000;

/// Each built-in tree's name, description, taxa and length.
pub const TREES: [(&str, &str, usize, f64); 3] = [
    ("close", "6 close relatives", 6, 0.4),
    ("typical", "8 taxa, typical", 8, 1.5),
    ("deep", "16 distant taxa", 16, 5.0),
];

/// What the student has chosen. It goes into the page's address.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Setup {
    pub family: Family,
    pub insertion_rate: f64,
    pub deletion_rate: f64,
    pub mean_length: f64,
    pub root_length: f64,
    pub alphabet: Alphabet,
    pub seed: u32,
    /// The name of one of [`TREES`], or a tree's text.
    pub tree: String,
    pub step: lesson::Step,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            family: Family::Zipf,
            insertion_rate: 0.02,
            deletion_rate: 0.03,
            mean_length: 5.0,
            root_length: 300.0,
            alphabet: Alphabet::Dna,
            seed: 1,
            tree: "typical".into(),
            step: lesson::Step::Data,
        }
    }
}

impl Setup {
    /// From the query of an address. Numbers beyond a slider are moved to its end.
    pub fn from_query(query: &str) -> Result<Self, serde_urlencoded::de::Error> {
        let setup: Self = serde_urlencoded::from_str(query)?;
        let within = |value: f64, [low, high]: [f64; 2]| value.max(low).min(high);
        Ok(Self {
            insertion_rate: within(setup.insertion_rate, RATES),
            deletion_rate: within(setup.deletion_rate, RATES),
            mean_length: within(setup.mean_length, MEAN_LENGTHS),
            root_length: within(setup.root_length, ROOT_LENGTHS),
            ..setup
        })
    }

    pub fn to_query(&self) -> String {
        serde_urlencoded::to_string(self).expect("every field is a number or a word")
    }

    /// The law of this family that has the chosen mean.
    pub(crate) fn law(&self, family: Family) -> LengthLaw {
        LengthLaw { family, shape: PUBLISHED.shape_with_log_mean(family, libm::log(self.mean_length)) }
    }

    fn parameters(&self) -> Parameters {
        let alike =
            Parameters::simple(self.family, self.law(self.family).shape, self.root_length as u32, self.insertion_rate);
        Parameters { deletion_rate: self.deletion_rate, ..alike }
    }

    fn tree(&self) -> Result<Tree, InputError> {
        if let Some(&(_, _, taxa, length)) = TREES.iter().find(|tree| tree.0 == self.tree) {
            let tree = Tree::random(taxa, 1.0, &mut stream(3, Purpose::Simulate, 0));
            // Evened out, so that no branch is too short to see.
            let tree = tree.with_lengths(|node| 1.0 + node.branch_length.min(1.5));
            return Ok(tree.scaled(length / tree.length()));
        }
        let file = File::new("Your tree", self.tree.as_bytes());
        let tree = read_tree(&file)?;
        let small = limits::EXPLORED_TAXA
            .check(tree.taxa() as u64)
            .and(limits::EXPLORED_TREE.check(tree.length().ceil() as u64));
        small.map(|()| tree).map_err(|problem| file.blame(problem))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum SampleError {
    #[error(transparent)]
    Tree(#[from] InputError),
    #[error("Nothing can be shown: {0}.")]
    Runaway(#[from] Runaway),
    #[error(
        "The sequences grow past {LONGEST} residues. Lower the insertion rate, the mean length or the root length."
    )]
    Overgrown,
}

/// One simulation.
pub struct Sample {
    /// The true alignment, then the aligner's.
    pub views: [Rc<AlignmentView>; 2],
    statistics: [Statistics; 2],
    /// Insertions and deletions.
    events: [usize; 2],
    tree: Tree,
}

impl Sample {
    pub fn new(setup: &Setup) -> Result<Self, SampleError> {
        let tree = setup.tree()?;
        let mut rng = stream(setup.seed.into(), Purpose::Simulate, 0);
        let mut simulator = Simulator::new(&tree);
        simulator.draw(&mut rng, |_| setup.parameters())?;
        let history = simulator.history();
        if history.tip_lengths(&tree).any(|length| length > LONGEST) {
            return Err(SampleError::Overgrown);
        }
        let events = [Kind::Insertion, Kind::Deletion]
            .map(|kind| history.events.iter().filter(|event| event.kind == kind).count());
        let truth = simulator.true_alignment(&Residues::new(&Substitution::typical(setup.alphabet), &tree), &mut rng);
        let pipeline = Pipeline::new(&tree, setup.alphabet, true);
        let realigned = pipeline.align(truth.clone(), &mut Aligner::default());
        let view = |rows: Rows| {
            let alignment = Alignment::new(setup.alphabet, tree.names().to_vec(), rows);
            Rc::new(AlignmentView::new(alignment, Some(tree.clone())).expect("so few short sequences can be shown"))
        };
        let statistics = [&truth, &realigned].map(|rows| statistics_of(rows));
        Ok(Self { views: [truth, realigned].map(view), statistics, events, tree })
    }

    pub fn sentence(&self) -> String {
        let gained = counted(self.events[0], "insertion");
        let lost = counted(self.events[1], "deletion");
        let [truly, seen] = self.statistics.map(|values| counted(values[UNIQUE_GAPS] as usize, "unique gap"));
        format!(
            "Along a tree of length {}, {gained} and {lost} left {truly}. The aligner shows {seen}.",
            significant(self.tree.length(), 2)
        )
    }

    pub fn table(&self) -> Table {
        let rows = (0..COUNT).map(|k| row![NAMES[k].1, self.statistics[0][k], self.statistics[1][k]]);
        Table::new(&["statistic", "true", "realigned"], rows)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::alignment::ungapped;

    #[test]
    fn an_address_gives_its_setup_back_and_cannot_leave_the_sliders() {
        let setup = Setup { family: Family::Poisson, tree: "(a&b:0.1,'c d':0.2,e:0.3);".into(), ..Setup::default() };
        assert_eq!(Setup::from_query(&setup.to_query()).as_ref(), Ok(&setup));
        assert_eq!(Sample::new(&setup).unwrap().views[1].alignment.names.len(), 3);
        let wild = Setup::from_query("insertion_rate=1e9&mean_length=NaN").unwrap();
        assert_eq!((wild.insertion_rate, wild.mean_length), (RATES[1], MEAN_LENGTHS[0]));
    }

    #[test]
    fn every_corner_of_the_sliders_gives_a_sample_or_a_message() {
        for (corner, (tree, ..)) in (0..16).flat_map(|corner| TREES.map(|tree| (corner, tree))) {
            let end = |range: [f64; 2], bit: usize| range[corner >> bit & 1];
            let setup = Setup {
                family: Family::ALL[corner % 3],
                insertion_rate: end(RATES, 0),
                deletion_rate: end(RATES, 1),
                mean_length: end(MEAN_LENGTHS, 2),
                root_length: end(ROOT_LENGTHS, 3),
                tree: tree.into(),
                ..Setup::default()
            };
            match Sample::new(&setup) {
                Ok(sample) => {
                    assert_eq!(ungapped(&sample.views[0].alignment.rows), ungapped(&sample.views[1].alignment.rows))
                }
                Err(error) => assert!(error.to_string().contains("Lower the"), "{error}"),
            }
        }
    }
}
