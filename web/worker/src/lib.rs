//! The library behind typed messages. `www/worker.js` loads it and starts its thread pool.

mod blobs;
#[cfg(all(test, feature = "threads"))]
mod tests;

use blobs::BlobWriter;
use indelscope::RunError;
use indelscope::deletions::{self, Job, Options, Source, example};
use indelscope::export::fitted;
use indelscope::gaps::evaluation::evaluate;
use indelscope::gaps::training::train;
use indelscope::gaps::{Rules, judge};
use indelscope::limits::PAGE_REFERENCE_BASES;
use indelscope::progress::Monitor;
use indelscope::run::analyse;
use indelscope_messages::{Request, Response};
use std::error::Error;
use std::io::{BufWriter, Write};
use std::ops::ControlFlow;
use wasm_bindgen::prelude::*;

#[cfg(feature = "threads")]
pub use wasm_bindgen_rayon::init_thread_pool;

#[wasm_bindgen(module = "/src/faults.js")]
extern "C" {
    #[wasm_bindgen(js_name = watchThisThread)]
    fn watch_this_thread(channel: &str);
    #[wasm_bindgen(js_name = reportFault)]
    fn report_fault(message: &str);
}

/// From now on, a panic or trap on any thread is posted to the broadcast channel of this name.
#[wasm_bindgen(js_name = reportFaultsTo)]
pub fn report_faults_to(channel: &str) {
    std::panic::set_hook(Box::new(|panic| report_fault(&panic.to_string())));
    watch_this_thread(channel);
    if cfg!(feature = "threads") {
        rayon::broadcast(|_| watch_this_thread(channel));
    }
}

/// Carries out a [`Request`], passing each [`Response`] to `post`.
#[wasm_bindgen]
pub fn serve(request: JsValue, post: &js_sys::Function) -> Result<(), JsValue> {
    let send = |response: &Response| post.call1(&JsValue::NULL, &response.encode()?).map(drop);
    let mut monitor = |progress| match send(&Response::Progress { progress, threads: rayon::current_num_threads() }) {
        Ok(()) => ControlFlow::Continue(()),
        Err(_) => ControlFlow::Break(()),
    };
    send(&answer(Request::decode(request)?, &mut monitor).unwrap_or_else(|error| Response::Failed(error.to_string())))
}

fn answer(request: Request, monitor: Monitor) -> Result<Response, Box<dyn Error>> {
    Ok(match request {
        Request::Inspect(inputs, settings) => match inputs.inspect(&settings) {
            Ok((overview, view)) => Response::Overview(Box::new(overview), view),
            Err(error) => Response::Mendable(error.into()),
        },
        Request::Infer(inputs, settings) => {
            let (report, view) = analyse(inputs.dataset(&settings)?, &settings, monitor)?;
            Response::Report(Box::new(report), view)
        }
        Request::Gaps(pair, choices, model) => {
            Response::Gaps(judge(&pair, choices, model.as_deref(), Rules::default(), monitor)?.into())
        }
        Request::Train(families, choices) => Response::GapModel(train(&families, choices, None, monitor)?.into()),
        Request::Evaluate(families, choices, model) => {
            Response::Evaluation(evaluate(&families, choices, model.as_deref(), Rules::default(), monitor)?.into())
        }
        Request::Deletions(files, options) if files.is_empty() => {
            find_deletions(example::files().map(Source::from).into(), options, monitor)?
        }
        Request::Deletions(files, options) => {
            find_deletions(files.into_iter().map(blobs::source).collect(), options, monitor)?
        }
        Request::Simulate(report, count) => Response::Files(fitted::alignments(&report, count)?),
    })
}

fn find_deletions(mut sources: Vec<Source>, options: Options, monitor: Monitor) -> Result<Response, RunError> {
    let job = Job { reference: sources.remove(0), reads: sources, options, limit: &PAGE_REFERENCE_BASES };
    let [mut sam, mut vcf] = [(); 2].map(|()| BufWriter::with_capacity(8 << 20, BlobWriter::default()));
    let report = deletions::find(job, [&mut sam, &mut vcf], monitor)?;
    let finish = |mut output: BufWriter<BlobWriter>| output.flush().and_then(|()| output.get_ref().finish());
    Ok(Response::Deletions(report.into(), [finish(sam)?, finish(vcf)?]))
}
