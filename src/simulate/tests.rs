//! The fast simulator against a plain twin that is easy to check by eye.

use super::*;
use crate::alphabet::{Alphabet, GAP};
use crate::model::Kind;
use crate::model::fit::Fit;
use crate::model::{Family, Substitution};
use crate::numeric::{deviation, mean};
use crate::random::{Purpose, stream};
use crate::summary::statistics_of;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Every residue is a number, and every sequence a vector of them. Returns which tip holds which column.
fn twin(tree: &Tree, history: &History) -> Vec<Vec<bool>> {
    let mut order: Vec<u32> = (0..history.lengths[0]).collect();
    let mut sequences = vec![order.clone()];
    for (v, node) in tree.nodes().iter().enumerate().skip(1) {
        let mut sequence = sequences[node.parent as usize].clone();
        for event in history.events.iter().filter(|event| event.node as usize == v) {
            let at = event.position as usize;
            let length = event.length as usize;
            if event.kind == Kind::Deletion {
                sequence.drain(at..at + length);
                continue;
            }
            let column = if at == 0 { 0 } else { 1 + order.iter().position(|&id| id == sequence[at - 1]).unwrap() };
            let new = order.len() as u32..(order.len() + length) as u32;
            order.splice(column..column, new.clone());
            sequence.splice(at..at, new);
        }
        assert_eq!(sequence.len(), history.lengths[v] as usize);
        sequences.push(sequence);
    }
    let tips = tree.nodes().iter().zip(sequences).filter(|(node, _)| node.is_tip());
    let tips: Vec<std::collections::HashSet<u32>> = tips.map(|(_, sequence)| sequence.into_iter().collect()).collect();
    order.retain(|id| tips.iter().any(|tip| tip.contains(id)));
    tips.iter().map(|tip| order.iter().map(|id| tip.contains(id)).collect()).collect()
}

fn parameters(family: Family, root_length: u32, rates: [f64; 2], shapes: [f64; 2]) -> Parameters {
    let [insertion_rate, deletion_rate] = rates;
    let [insertion_shape, deletion_shape] = shapes;
    Parameters { family, root_length, insertion_rate, deletion_rate, insertion_shape, deletion_shape }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// Short roots and high rates make events overlap and reach both ends. Past 64 taxa masks take several
    /// words, and past 128 events the root is cut into stretches.
    #[test]
    fn the_twin_gives_the_same_alignment(
        seed: u64,
        taxa in prop_oneof![3..12usize, 62..140usize],
        family in 0..3usize,
        root_length in prop_oneof![3 => 1..250u32, 1 => 500..900u32],
        rates in [0.0..0.2, 0.0..0.2],
        along in [0.0..1.0, 0.0..1.0],
    ) {
        let mut rng = stream(seed, Purpose::Simulate, 0);
        let tree = Tree::random(taxa, 1.5 / taxa as f64, &mut rng);
        let (family, [low, high]) = (Family::ALL[family], Family::ALL[family].shape_prior());
        let drawn = parameters(family, root_length, rates, along.map(|x: f64| low + x * (high - low)));
        let residues = Residues::new(&Substitution::typical(Alphabet::Dna), &tree);
        let mut simulator = Simulator::new(&tree);
        // Twice, since the second draw reuses the first one's buffers.
        for _ in 0..2 {
            prop_assume!(simulator.draw(&mut rng, |_| drawn).is_ok());
            let rows = simulator.true_alignment(&residues, &mut rng);
            let held: Vec<Vec<bool>> = rows.iter().map(|row| row.iter().map(|&code| code != GAP).collect()).collect();
            prop_assert_eq!(held, twin(&tree, simulator.history()));
            prop_assert_eq!(simulator.statistics(), statistics_of(&rows));
        }
    }
}

#[test]
fn every_residue_is_equally_likely_to_be_deleted() {
    const DRAWS: usize = 40_000;
    // Tips b and c keep the root, so column k is the root's residue k.
    let tree = crate::formats::newick::read("(a:1,(b:0,c:0):0);").unwrap().finish(|_| true);
    let drawn = parameters(Family::Geometric, 30, [0.0, 0.02], [0.5, 0.1]);
    let mut rng = stream(2, Purpose::Simulate, 0);
    let mut simulator = Simulator::new(&tree);
    let mut kept = [0.0; 30];
    for _ in 0..DRAWS {
        simulator.draw(&mut rng, |_| drawn).unwrap();
        kept.iter_mut().zip(&twin(&tree, simulator.history())[0]).for_each(|(count, &held)| *count += f64::from(held));
    }
    let survival = libm::exp(-0.02 * drawn.deletion_law().mean());
    let binomial_error = (survival * (1.0 - survival) / DRAWS as f64).sqrt();
    assert!(kept.iter().all(|count| (count / DRAWS as f64 - survival).abs() < 4.0 * binomial_error), "{kept:?}");
}

#[test]
fn hopeless_parameters_end_in_an_error() {
    let mut rng = stream(3, Purpose::Simulate, 0);
    let tree = Tree::random(4, 5.0, &mut rng);
    let exploding = parameters(Family::Poisson, 10, [5.0, 0.0], [20.0, 20.0]);
    assert_eq!(Simulator::new(&tree).draw(&mut rng, |_| exploding), Err(Runaway));
}

#[test]
fn the_substitution_model_is_recovered_from_its_own_residues() {
    let mut rng = stream(4, Purpose::Simulate, 0);
    let tree = Tree::random(10, 0.1, &mut rng);
    let truth = Substitution { kappa: Some(4.0), gamma_shape: 0.7, scale: 2.0, ..Substitution::typical(Alphabet::Dna) };
    let residues = Residues::new(&truth, &tree);
    let mut simulator = Simulator::new(&tree);
    let mut fit = || {
        simulator.draw(&mut rng, |_| parameters(Family::Zipf, 1_000, [0.01; 2], [2.0; 2])).unwrap();
        let fitted = Fit::new(Alphabet::Dna, &simulator.true_alignment(&residues, &mut rng), &tree).model();
        [fitted.kappa.unwrap() / 4.0, fitted.gamma_shape / 0.7, fitted.scale / 2.0].map(libm::log)
    };
    let errors: Vec<[f64; 3]> = (0..12).map(|_| fit()).collect();
    for k in 0..3 {
        let errors: Vec<f64> = errors.iter().map(|error| error[k]).collect();
        // Four standard errors, plus the search's own precision of 3%.
        assert!(mean(&errors).abs() < 4.0 * deviation(&errors) / 12f64.sqrt() + 0.03, "{k}: {errors:?}");
    }
}

#[test]
fn uneven_rates_keep_their_mean_and_put_events_in_the_loops() {
    use crate::model::{Loops, Unevenness};
    const DRAWS: usize = 4_000;
    let mut rng = stream(5, Purpose::Simulate, 0);
    let tree = Tree::random(5, 0.1, &mut rng);
    // Events are so few and short that the loops hardly change in size.
    let parameters = Parameters::simple(Family::Geometric, 0.99, 2_000, 0.005);
    let loops = Loops { share: 0.25, contrast: 12.0, period: 60.0, coupling: 0.5 };
    let mut simulator = Simulator::new(&tree);
    let mut events = 0.0;
    let mut first_in_loop = Vec::new();
    for _ in 0..DRAWS {
        simulator
            .draw_uneven(&Unevenness { loops: Some(loops), branch_spread: 0.8 }, &mut rng, |_| parameters)
            .unwrap();
        let history = simulator.history();
        events += history.events.len() as f64;
        first_in_loop.extend(history.events.first().map(|event| history.landscape.is_loop(event.position)));
    }
    let expected = DRAWS as f64 * 2_000.0 * 0.01 * tree.length();
    assert!((events - expected).abs() < 4.0 * expected.sqrt(), "{events} against {expected}");
    // A quarter of the sites at 12 times the rate take 3 of 3.75 events. An insertion at a loop's edge counts on
    // either side, which takes off 0.02, and four binomial deviations are 0.025.
    assert!((crate::numeric::share(&first_in_loop, |&is| is) - 0.78).abs() < 0.03);
}
