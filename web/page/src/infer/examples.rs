//! The built-in examples. `www/examples/README.md` has the commands that made them.

use indelscope::export::EXAMPLE;
use indelscope::formats::File;
use indelscope::study::faulty_gene;

pub struct Example {
    pub name: &'static str,
    pub title: &'static str,
    /// The true model.
    pub truth: &'static str,
    /// From the stem of their names.
    make: fn(&str) -> [File; 2],
}

impl Example {
    pub fn files(&self) -> [File; 2] {
        (self.make)(&format!("{EXAMPLE}{}", self.name))
    }
}

macro_rules! example {
    ($name:literal, $title:literal, $truth:literal) => {
        Example {
            name: $name,
            title: $title,
            truth: $truth,
            make: |stem| {
                let alignment = include_str!(concat!("../../../../www/examples/", $name, ".fasta"));
                let tree = include_str!(concat!("../../../../www/examples/", $name, ".nwk"));
                [File::new(format!("{stem}.fasta"), alignment), File::new(format!("{stem}.nwk"), tree)]
            },
        }
    };
}

pub const EXAMPLES: [Example; 4] = [
    Example {
        name: "faulty",
        title: "Like a real gene",
        truth: "True model: geometric with mean length 3, and 2 deletions for each insertion; then ragged ends and wrong exons.",
        make: faulty_gene,
    },
    example!("zipf", "Zipf, DNA", "True model: Zipf with a = 1.6, insertion rate 0.02, deletion rate 0.04."),
    example!("geometric", "Geometric, protein", "True model: geometric with p = 0.25, both rates 0.025."),
    example!(
        "truncated",
        "A sequence cut short",
        "True model: geometric with p = 0.4, both rates 0.02; then one row lost its last 60%."
    ),
];
