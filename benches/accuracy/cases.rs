//! Alignments of known origin.

use crate::common::{Setting, mafft, truth_file};
use indelscope::alignment::{Rows, ungapped};
use indelscope::formats::{File, fasta, newick};
use indelscope::input::{Dataset, FEW_GAPS};
use indelscope::model::{Family, Model, Parameters};
use indelscope::random::{Purpose, Rng, stream};
use indelscope::simulate::{Residues, Simulator};
use indelscope::summary::statistics::UNIQUE_GAPS;
use indelscope::summary::statistics_of;
use rayon::prelude::*;

impl Setting {
    /// By way of text, as a user's files would come.
    pub fn dataset(&self, rows: &[Vec<u8>]) -> Dataset {
        let alignment = File::new("simulated.fasta", fasta::write(self.substitution.alphabet, self.tree.names(), rows));
        Dataset::read(&alignment, &File::new("simulated.nwk", newick::write(&self.tree))).unwrap()
    }
}

pub struct Case {
    pub truth: Parameters,
    /// In the order of the tree's tips.
    pub rows: Rows,
}

/// The 300 alignments of a truth set, which INDELible and MAFFT made.
pub fn truth(setting: &Setting) -> Vec<Case> {
    let table = truth_file(setting.name, "truth.tsv");
    let tree = truth_file(setting.name, "tree.nwk");
    type Row = (String, Family, String, u32, f64, f64, f64, f64);
    let rows: Vec<Row> = csv::ReaderBuilder::new()
        .delimiter(b'\t')
        .from_reader(&table.bytes[..])
        .deserialize()
        .map(Result::unwrap)
        .collect();
    let case =
        |(name, family, _, root_length, insertion_rate, deletion_rate, insertion_shape, deletion_shape): Row| Case {
            truth: Parameters { family, root_length, insertion_rate, deletion_rate, insertion_shape, deletion_shape },
            rows: Dataset::read(&truth_file(setting.name, &name), &tree).unwrap().alignment.rows,
        };
    rows.into_par_iter().map(case).collect()
}

/// Our own simulations, made as the truth sets were: from the priors, aligned by MAFFT, and kept if that leaves 20
/// unique gaps. Draws with under 8 events, which hardly ever do, are passed over unaligned.
pub fn fresh(setting: &Setting, count: usize, seed: u64) -> Vec<Case> {
    let prior = setting.prior();
    let residues = Residues::new(&setting.substitution, &setting.tree);
    let case = |index: usize| {
        let mut simulator = Simulator::new(&setting.tree);
        let mut rng = stream(seed, Purpose::Simulate, index as u64);
        loop {
            let model = Model::draw(&mut rng);
            let (truth, _) = simulator.draw(&mut rng, |rng| prior.draw(model, rng)).unwrap();
            let history = simulator.history();
            if history.events.len() >= 8 && history.tip_lengths(&setting.tree).all(|length| length > 0) {
                let rows = mafft(residues.alphabet(), &ungapped(&simulator.true_alignment(&residues, &mut rng)));
                if statistics_of(&rows)[UNIQUE_GAPS] >= FEW_GAPS {
                    return Case { truth, rows };
                }
            }
        }
    };
    (0..count).into_par_iter().with_max_len(1).map(case).collect()
}

/// Unaligned sequences whose stretches each evolved under their own parameters.
pub fn sequences(setting: &Setting, stretches: &[Parameters], rng: &mut Rng) -> Rows {
    let mut simulator = Simulator::new(&setting.tree);
    let residues = Residues::new(&setting.substitution, &setting.tree);
    let mut joined = vec![Vec::new(); setting.tree.taxa()];
    for &parameters in stretches {
        simulator.draw(rng, |_| parameters).unwrap();
        let stretch = ungapped(&simulator.true_alignment(&residues, rng));
        joined.iter_mut().zip(stretch).for_each(|(sequence, more)| sequence.extend(more));
    }
    joined
}

pub fn percent(hits: impl IntoIterator<Item = bool>) -> String {
    let (count, total) = hits.into_iter().fold((0, 0), |(count, total), hit| (count + u32::from(hit), total + 1));
    format!("{:.1}% ({count}/{total})", 100.0 * f64::from(count) / f64::from(total))
}
