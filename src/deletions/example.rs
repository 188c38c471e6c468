//! A small simulated sample, with deletions of known place.

use super::Source;
use crate::formats::File;
use crate::random::{Purpose, Rng, stream};
use rand::RngExt;
use rand::seq::IndexedRandom;
use std::io::Cursor;

const CONTIGS: [(&str, usize); 2] = [("chrA", 40_000), ("chrB", 25_000)];
/// The contig, the bases before each and its length. Every other one is on just one of the two chromosomes.
pub const DELETIONS: [(usize, usize, usize); 6] =
    [(0, 5_000, 240), (0, 12_000, 24), (0, 20_000, 2_500), (0, 31_000, 60), (1, 8_000, 35), (1, 16_000, 700)];
const READ: usize = 100;
const COVERAGE: usize = 30;

fn reverse_complement(bases: &[u8]) -> Vec<u8> {
    bases.iter().rev().map(|base| b"TGCA"[b"ACGT".iter().position(|known| known == base).unwrap_or(0)]).collect()
}

fn base(rng: &mut Rng) -> u8 {
    *b"ACGT".choose(rng).expect("there are four")
}

/// Qualities fall along the read, and bases are redrawn as often as those say.
fn sequenced(name: &str, bases: &[u8], rng: &mut Rng) -> Vec<u8> {
    let qualities: Vec<u8> = (0..READ as u8).map(|offset| 38 - offset / 8 - rng.random_range(0..12)).collect();
    let call = |(&truth, &quality): (&u8, &u8)| {
        if rng.random_bool(libm::exp10(-f64::from(quality) / 10.0) / 0.75) { base(rng) } else { truth }
    };
    let called: Vec<u8> = bases.iter().zip(&qualities).map(call).collect();
    [
        b"@",
        name.as_bytes(),
        b"\n",
        &called,
        b"\n+\n",
        &qualities.iter().map(|quality| quality + b'!').collect::<Vec<_>>(),
        b"\n",
    ]
    .concat()
}

/// The reference, then the two files of mates.
pub fn files() -> [File; 3] {
    let mut rng = stream(0, Purpose::Simulate, 0);
    let mut contigs = CONTIGS.map(|(_, length)| (0..length).map(|_| base(&mut rng)).collect::<Vec<u8>>());
    // What follows the first deletion occurs on the other contig too, so only a mate can tell where a short flank lies.
    let repeat = contigs[0][5_240..5_290].to_vec();
    contigs[1][2_000..2_050].copy_from_slice(&repeat);
    let mut files = ["example.fasta", "example_1.fastq", "example_2.fastq"].map(|name| File::new(name, Vec::new()));
    for (index, contig) in contigs.iter().enumerate() {
        files[0].bytes.extend([b">", CONTIGS[index].0.as_bytes(), b"\n", contig, b"\n"].concat());
        for copy in 0..2 {
            let mut sample = contig.clone();
            // From the last, so that the places of the others still hold.
            for (number, &(on_contig, start, length)) in DELETIONS.iter().enumerate().rev() {
                if on_contig == index && (copy == 0 || number % 2 == 0) {
                    sample.drain(start..start + length);
                }
            }
            for number in 0..COVERAGE * sample.len() / (4 * READ) {
                // Nearly normal, with mean 300 and deviation 30.
                let length = 120 + (0..12).map(|_| rng.random_range(0..=30u32)).sum::<u32>() as usize;
                let fragment = &sample[rng.random_range(0..(sample.len() - length) as u32) as usize..][..length];
                let mut ends = [fragment.to_vec(), reverse_complement(fragment)];
                ends.rotate_left(number % 2);
                for (mate, end) in [1, 2].into_iter().zip(ends) {
                    files[mate].bytes.extend(sequenced(
                        &format!("read{index}{copy}.{number}/{mate}"),
                        &end[..READ],
                        &mut rng,
                    ));
                }
            }
        }
    }
    files
}

impl From<File> for Source<'static> {
    fn from(File { name, bytes }: File) -> Self {
        Self { name, size: bytes.len() as u64, bytes: Box::new(Cursor::new(bytes)) }
    }
}
