//! A workbench for insertions and deletions.
//!
//! Data flows one way: bytes ([`formats`]) become a checked [`input::Dataset`], [`infer::infer`] turns that into a
//! [`report::Report`], and [`plot`] draws it. The library knows no file, clock or page.
//!
//! ```
//! use indelscope::infer::infer;
//! use indelscope::report::{Effort, Settings};
//! use indelscope::{formats::File, input::Dataset};
//! use std::ops::ControlFlow;
//!
//! let alignment = File::new("zipf.fasta", std::fs::read("www/examples/zipf.fasta")?);
//! let tree = File::new("zipf.nwk", std::fs::read("www/examples/zipf.nwk")?);
//! let dataset = Dataset::read(&alignment, &tree)?;
//! let settings = Settings { effort: Effort::Quick, ..Settings::default() };
//! let report = infer(&dataset, &settings, &mut |_progress| ControlFlow::Continue(()))?;
//! assert!(report.families.zipf > 0.9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod align;
pub mod alignment;
pub mod alignment_view;
pub mod alphabet;
pub mod ancestry;
pub mod deletions;
pub mod error;
pub mod explore;
pub mod export;
pub mod formats;
pub mod gaps;
pub mod genetic_code;
pub mod glossary;
pub mod infer;
pub mod input;
pub mod limits;
pub mod model;
pub mod numbering;
pub mod numeric;
pub mod pipeline;
pub mod plot;
mod processor;
pub mod progress;
pub mod random;
pub mod report;
pub mod run;
pub mod simulate;
pub mod study;
pub mod summary;
pub mod tree;
pub mod typed;
pub mod wording;

pub use error::RunError;

/// Results may differ between releases, so each report records this.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
