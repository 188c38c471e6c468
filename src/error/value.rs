//! A setting or a size that is out of bounds.

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ValueProblem {
    #[error("{what} is {value}, but must be from {low} to {high}")]
    OutOfRange { what: &'static str, value: f64, low: f64, high: f64 },
    #[error(
        "a range is two numbers, as in “0.5 to 2” or “0.5,2”, with a point before any decimals, the smaller first and at least 1% apart"
    )]
    NotARange,
    #[error("the prior of the {what} must overlap its default range, {low} to {high}")]
    RemotePrior { what: &'static str, low: f64, high: f64 },
    #[error("{what} is past the limit of {limit}. {remedy}")]
    PastLimit { what: &'static str, limit: String, remedy: &'static str },
    #[error("there is no such genetic code. Choose among {0}")]
    UnknownCode(String),
}
