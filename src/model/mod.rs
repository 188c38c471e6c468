//! What is simulated: length laws, the six indel models with their priors, and substitution models.

pub mod fit;
mod gap_costs;
pub mod law;
pub mod prior;
mod ranges;
pub mod sampler;
pub mod shape_grid;
pub mod substitution;
mod wag;

pub use gap_costs::GapCosts;
pub use law::{ByFamily, Family, Kind, LengthLaw, MAX_LENGTH};
pub use prior::{Model, Parameters, Prior, Variant};
pub use ranges::{Quantity, Ranges};
pub use substitution::Substitution;
