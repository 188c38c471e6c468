//! Trains the network that `src/infer/network.rs` embeds:
//!
//! ```sh
//! cargo run --release --example train_network src/infer/network.bin
//! ```

mod corpus;
mod descent;
mod loss;

use corpus::Scale;
use std::error::Error;

/// Each setting is one random tree and substitution model. Of each scale, so many train and so many are held out.
const SETTINGS: [(Scale, u64, u64); 2] = [(Scale::Gene, 26_000, 600), (Scale::Large, 12_000, 300)];

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("name the file to write the weights to")?;
    let mut training = Vec::new();
    let mut held_out = Vec::new();
    let mut first = 0;
    for (scale, to_train, to_hold_out) in SETTINGS {
        for (examples, count) in [(&mut training, to_train), (&mut held_out, to_hold_out)] {
            examples.extend(corpus::simulate(scale, first..first + count));
            first += count;
            eprintln!("{first} settings simulated");
        }
    }
    eprintln!("{} simulations to train on, {} held out", training.len(), held_out.len());
    let weights = descent::train(&training, &held_out);
    Ok(std::fs::write(path, indelscope::infer::network::encode(&weights))?)
}
