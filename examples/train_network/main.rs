//! Trains the network that `src/infer/network.rs` embeds:
//!
//! ```sh
//! cargo run --release --example train_network src/infer/network.bin
//! ```

mod corpus;
mod descent;
mod loss;

use std::error::Error;

/// Each is one random tree and substitution model, with a few dozen simulations.
const SETTINGS: u64 = 26_000;
const HELD_OUT_SETTINGS: u64 = 600;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("name the file to write the weights to")?;
    let training = corpus::simulate(0..SETTINGS);
    let held_out = corpus::simulate(SETTINGS..SETTINGS + HELD_OUT_SETTINGS);
    eprintln!("{} simulations to train on, {} held out", training.len(), held_out.len());
    let weights = descent::train(&training, &held_out);
    Ok(std::fs::write(path, indelscope::infer::network::encode(&weights))?)
}
