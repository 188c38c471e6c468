//! What the page and its worker say to each other.

use indelscope::alignment_view::AlignmentView;
use indelscope::deletions::{DeletionReport, Options};
use indelscope::formats::File;
use indelscope::gaps::evaluation::Evaluation;
use indelscope::gaps::{Choices, GapModel, GapReport, Sequence};
use indelscope::input::Overview;
use indelscope::progress::Progress;
use indelscope::report::Report;
use indelscope::report::Settings;
use indelscope::run::{Inputs, Mendable};
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::JsValue;

/// A `File` or `Blob`. It passes between page and worker without its bytes being read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Handle(#[serde(with = "serde_wasm_bindgen::preserve")] pub JsValue);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Answered by [`Response::Overview`].
    Inspect(Inputs, Settings),
    /// Answered by [`Response::Report`].
    Infer(Inputs, Settings),
    /// So many alignments from a report's posterior. Answered by [`Response::Files`].
    Simulate(Box<Report>, usize),
    /// Answered by [`Response::Gaps`].
    Gaps([Sequence; 2], Choices, Option<Box<GapModel>>),
    /// The reference and then the reads, or nothing for the example. Answered by [`Response::Deletions`].
    Deletions(Vec<Handle>, Options),
    /// Answered by [`Response::GapModel`].
    Train(Vec<File>, Choices),
    /// Answered by [`Response::Evaluation`].
    Evaluate(Vec<File>, Choices, Option<Box<GapModel>>),
}

/// A request gets any number of `Progress` responses, then one other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Response {
    Progress {
        progress: Progress,
        threads: usize,
    },
    Overview(Box<Overview>, Option<AlignmentView>),
    Report(Box<Report>, Option<AlignmentView>),
    /// Names and texts.
    Files(Vec<(String, String)>),
    Gaps(Box<GapReport>),
    GapModel(Box<GapModel>),
    Evaluation(Box<Evaluation>),
    /// With the SAM and the VCF.
    Deletions(Box<DeletionReport>, [Handle; 2]),
    /// The input is at fault, and this is the message for the user.
    Failed(String),
    /// The same for an inspection, with what could be done about it.
    Mendable(Mendable),
    /// The worker died, so the same request may succeed another time.
    Crashed(String),
    /// The worker could not be fetched, so no request will succeed until it can.
    Unreachable(String),
}

/// 64-bit integers travel as `BigInt`, since a JavaScript number cannot hold every seed.
const SERIALIZER: Serializer = Serializer::new().serialize_large_number_types_as_bigints(true);

// These are not generic, so that their code belongs to this crate, which is compiled for size.
impl Request {
    pub fn encode(&self) -> Result<JsValue, JsValue> {
        Ok(self.serialize(&SERIALIZER)?)
    }

    pub fn decode(value: JsValue) -> Result<Self, JsValue> {
        Ok(serde_wasm_bindgen::from_value(value)?)
    }
}

impl Response {
    pub fn encode(&self) -> Result<JsValue, JsValue> {
        Ok(self.serialize(&SERIALIZER)?)
    }

    pub fn decode(value: JsValue) -> Result<Self, JsValue> {
        Ok(serde_wasm_bindgen::from_value(value)?)
    }
}
