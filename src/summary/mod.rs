//! Numbers that describe an alignment: the 27 statistics, and the further features that inference uses.

pub(crate) mod crowding;
pub mod event_features;
pub mod features;
mod flanks;
pub(crate) mod history;
pub(crate) mod lengths;
mod pattern;
pub(crate) mod profile;
mod scan;
pub mod statistics;
pub(crate) mod stretches;

pub use lengths::Summary;
pub(crate) use pattern::GapPattern;
pub(crate) use scan::Scanner;
pub(crate) use statistics::ByStatistic;
pub use statistics::Statistics;

/// The 27 statistics of aligned rows.
pub fn statistics_of(rows: &[Vec<u8>]) -> Statistics {
    Scanner::default().statistics(&GapPattern::of(rows), |_| ())
}
