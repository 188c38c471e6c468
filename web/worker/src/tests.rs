//! The real thread pool, in a real browser.

use crate::{init_thread_pool, report_faults_to, serve};
use indelscope::formats::File;
use indelscope::report::{Effort, Settings};
use indelscope::run::Inputs;
use indelscope_messages::{Request, Response};
use std::sync::Barrier;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};
use web_sys::{BroadcastChannel, MessageEvent};

wasm_bindgen_test_configure!(run_in_dedicated_worker);

/// One test, since a module has one pool and the panic at the end ruins it.
#[wasm_bindgen_test]
async fn two_threads_run_an_inference_and_report_a_panic() {
    JsFuture::from(init_thread_pool(2)).await.unwrap();
    // Both must be running at once to get past it.
    let barrier = Barrier::new(2);
    assert_eq!(rayon::broadcast(|_| barrier.wait().is_leader()).len(), 2);

    let inputs = Inputs {
        alignment: File::new("a", include_str!("../../../www/examples/truncated.fasta")),
        tree: Some(File::new("t", include_str!("../../../www/examples/truncated.nwk"))),
    };
    let request = Request::Infer(inputs, Settings { effort: Effort::Quick, seed: u64::MAX, ..Settings::default() });
    let posted = js_sys::Array::new();
    let push: js_sys::Function = js_sys::Reflect::get(&posted, &"push".into()).unwrap().unchecked_into();
    serve(request.encode().unwrap(), &push.bind0(&posted)).unwrap();
    assert!(matches!(Response::decode(posted.at(0)), Ok(Response::Progress { threads: 2, .. })));
    let Ok(Response::Report(report, _)) = Response::decode(posted.at(-1)) else { panic!("no report") };
    assert_eq!((&*report.suspects[0].taxon, report.seed), ("t3", u64::MAX));

    let channel = BroadcastChannel::new("faults").unwrap();
    let fault = js_sys::Promise::new(&mut |resolve, _| channel.set_onmessage(Some(&resolve)));
    let test_hook = std::panic::take_hook();
    report_faults_to("faults");
    rayon::spawn(|| panic!("on purpose"));
    let message = JsFuture::from(fault).await.unwrap().unchecked_into::<MessageEvent>().data();
    std::panic::set_hook(test_hook);
    assert!(message.as_string().unwrap().contains("on purpose"));
}
