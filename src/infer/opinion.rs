//! What the network makes of an alignment, before any calibration, and of several parts of one together.

use super::frames::{Frames, LogParameters, PARAMETERS};
use super::network::{Belief, Guess};
use super::parts::Part;
use crate::input::Dataset;
use crate::model::{Model, Variant};
use crate::numeric::{argmax, mean, softmax, square};
use libm::{exp, log};

/// Parts share a gene's peculiarities and the network's biases, so their errors are correlated, by at most about this.
const CORRELATION: f64 = 0.4;
/// From the first of these mean branch lengths to the second it rises to 1. Sequences so far apart can hardly be
/// aligned, and what the network then says of them is mostly its bias.
const FAR_APART: [f64; 2] = [0.25, 0.5];
/// One part cannot rule a model out more firmly.
const LEAST_PROBABILITY: f64 = 1e-6;

/// The parameters under one model.
#[derive(Clone, Copy, Debug)]
pub(super) struct Estimate {
    pub centres: LogParameters,
    pub spreads: LogParameters,
    /// How far the root is guessed to lie from the tips, in the units of its frame.
    pub root_drift: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Opinion {
    /// Both in the order of [`Model::at`].
    pub models: [f64; Model::COUNT],
    estimates: [Estimate; Model::COUNT],
    /// The sequences' mean length times the tree's.
    exposure: f64,
}

impl Opinion {
    /// The root length is no surer than `least_root_spread`, as a share of itself.
    pub(super) fn new(guess: &Guess, frames: &Frames, least_root_spread: f64, exposure: f64) -> Self {
        let estimate = |model: Model| {
            let Belief { centres, spreads } = guess.given(model);
            let mut estimate = Estimate {
                centres: frames.restore(&centres),
                spreads: frames.stretch(&spreads),
                root_drift: centres[0],
            };
            estimate.spreads[0] = estimate.spreads[0].max(least_root_spread);
            // Under SIM the ratio is known, and the two mean lengths are one.
            if model.variant == Variant::Sim {
                estimate.centres[2] = 0.0;
                for [_, _, _, gained, lost] in [&mut estimate.centres, &mut estimate.spreads] {
                    *gained = (*gained + *lost) / 2.0;
                    *lost = *gained;
                }
            }
            estimate
        };
        Self { models: guess.models(), estimates: std::array::from_fn(|index| estimate(Model::at(index))), exposure }
    }

    pub(super) fn given(&self, model: Model) -> &Estimate {
        &self.estimates[model.index()]
    }

    /// Under the most probable model.
    pub(super) fn best(&self) -> &Estimate {
        &self.estimates[argmax(&self.models)]
    }

    /// K correlated parts weigh as much as K / (1 + (K - 1)ρ) independent ones (Kish's design effect).
    pub(super) fn pooled(parts: &[(&Part, &Self)], dataset: &Dataset) -> Self {
        if let [(part, only)] = parts
            && part.is_all_of(dataset)
        {
            return (*only).clone();
        }
        let count = parts.len() as f64;
        let apart = ((dataset.tree.mean_branch() - FAR_APART[0]) / (FAR_APART[1] - FAR_APART[0])).clamp(0.0, 1.0);
        let correlation = CORRELATION + (1.0 - CORRELATION) * apart;
        let worth = count / (1.0 + correlation * (count - 1.0));
        let average = |value: &dyn Fn(&Self) -> f64| mean(&parts.iter().map(|part| value(part.1)).collect::<Vec<_>>());
        let evidence = |index: usize| worth * average(&|part| log(part.models[index].max(LEAST_PROBABILITY)));
        // Each part's root stands for its window, and there are as many of those in a column as runs of tips.
        let columns: usize = parts.iter().map(|(part, _)| part.columns.len()).sum();
        let windows = count * dataset.alignment.columns() as f64 / columns as f64;
        let exposure = average(&|part| part.exposure);

        let estimate = |index: usize| {
            let centre = |part: &Self, k: usize| part.estimates[index].centres[k];
            let spread = |part: &Self, k: usize| part.estimates[index].spreads[k];
            let root_drift = average(&|part| part.estimates[index].root_drift);
            let mut pooled = Estimate { root_drift, ..parts[0].1.estimates[index] };
            pooled.centres[0] = log(windows * average(&|part| exp(centre(part, 0))));
            pooled.spreads[0] = average(&|part| spread(part, 0));
            // The rate is a mean over the sites and the tree, however the parts differ.
            let indels = |part: &Self| part.exposure * exp(centre(part, 1));
            pooled.centres[1] = log(average(&indels) / exposure);
            pooled.spreads[1] = average(&|part| indels(part) * spread(part, 1)) / average(&indels) / worth.sqrt();
            // The others are weighted by their precisions. Their errors are mostly the network's bias, which more parts
            // do not lessen.
            for k in 2..PARAMETERS {
                let precision = average(&|part| 1.0 / square(spread(part, k)));
                pooled.centres[k] = average(&|part| centre(part, k) / square(spread(part, k))) / precision;
                pooled.spreads[k] = 1.0 / precision.sqrt();
            }
            pooled
        };
        Self {
            models: softmax(std::array::from_fn(evidence)),
            estimates: std::array::from_fn(estimate),
            exposure: count * exposure,
        }
    }
}
