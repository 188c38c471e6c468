//! What is simulated: length laws, the six indel models with their priors, and substitution models.

pub(crate) mod fit;
mod gap_costs;
pub(crate) mod law;
mod measure;
mod nuisance;
pub(crate) mod prior;
mod ranges;
pub(crate) mod sampler;
pub mod shape_grid;
pub(crate) mod substitution;
mod wag;

pub(crate) use gap_costs::GapCosts;
pub use law::Family;
pub use law::Kind;
pub(crate) use law::{ByFamily, LengthLaw, MAX_LENGTH};
pub use measure::{ByMeasure, Measure, mean_of_both};
pub use nuisance::{Faults, Loops, Nuisance, Unevenness};
pub(crate) use prior::Variant;
pub use prior::{Model, Parameters, Prior};
pub use ranges::{Quantity, Ranges};
pub use substitution::Substitution;
