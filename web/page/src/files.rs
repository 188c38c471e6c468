//! Files in from the user's disk, and out as downloads.

use indelscope::formats::File;
use indelscope::formats::archive::is_clutter;
use indelscope::limits::{FILE_BYTES, STUDY_BYTES, STUDY_FILES};
use js_sys::{Array, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, HtmlAnchorElement, HtmlInputElement};
use yew::Callback;
use yew::html::IntoPropValue;

/// The files, or a message for the user.
pub type Brought = Result<Vec<File>, String>;

#[wasm_bindgen(module = "/src/folders.js")]
extern "C" {
    #[wasm_bindgen(js_name = droppedFiles)]
    pub fn dropped(transfer: &DataTransfer) -> Promise;
    #[wasm_bindgen(js_name = pickedFiles)]
    pub fn picked(input: &HtmlInputElement) -> Promise;
}

/// Who gets the files that the user brings.
#[derive(Clone, PartialEq)]
pub enum Receiver {
    Read(Callback<Brought>),
    /// For files that are too large to read whole.
    Unread(Callback<Result<Vec<web_sys::File>, String>>),
}

impl IntoPropValue<Receiver> for Callback<Brought> {
    fn into_prop_value(self) -> Receiver {
        Receiver::Read(self)
    }
}

impl IntoPropValue<Receiver> for &Callback<Brought> {
    fn into_prop_value(self) -> Receiver {
        Receiver::Read(self.clone())
    }
}

/// Passes on what [`dropped`] or [`picked`] lists, unless that is nothing.
pub fn read(listing: Promise, receiver: Receiver) {
    fn pass<T>(files: Result<Vec<T>, String>, receiver: &Callback<Result<Vec<T>, String>>) {
        if !files.as_ref().is_ok_and(Vec::is_empty) {
            receiver.emit(files);
        }
    }
    yew::platform::spawn_local(async move {
        match receiver {
            Receiver::Read(receiver) => pass(read_all(listing).await, &receiver),
            Receiver::Unread(receiver) => {
                pass(list(listing).await.map(|listed| listed.into_iter().map(|(_, file)| file).collect()), &receiver);
            }
        }
    });
}

/// What [`dropped`] or [`picked`] lists: each file, unread, with its path.
async fn list(listing: Promise) -> Result<Vec<(String, web_sys::File)>, String> {
    let listed = JsFuture::from(listing).await.map_err(|error| format!("The folder could not be read: {error:?}"))?;
    let entries = Array::from(&listed).to_vec().into_iter().map(|entry| Array::from(&entry));
    Ok(entries.map(|entry| (entry.get(0).as_string().unwrap_or_default(), entry.get(1).unchecked_into())).collect())
}

async fn read_all(listing: Promise) -> Brought {
    let mut files = Vec::new();
    let mut total = 0;
    for (path, source) in list(listing).await? {
        let mut file = File::new(path, Vec::new());
        if file.name.contains('/') && is_clutter(&file.name) {
            continue;
        }
        total += source.size() as u64;
        let within = FILE_BYTES.check(source.size() as u64).and(STUDY_BYTES.check(total));
        within.and(STUDY_FILES.check(files.len() as u64 + 1)).map_err(|problem| file.blame(problem).to_string())?;
        let bytes = gloo_file::futures::read_as_bytes(&source.into()).await;
        file.bytes = bytes.map_err(|error| format!("{} could not be read: {error}", file.name))?;
        files.push(file);
    }
    Ok(files)
}

pub fn download(name: &str, bytes: &[u8]) {
    download_blob(name, gloo_file::Blob::new_with_options(bytes, Some("application/octet-stream")));
}

pub fn download_blob(name: &str, blob: gloo_file::Blob) {
    thread_local! {
        /// Keeps the last download's address alive until the next, as the browser reads it later.
        static LAST: std::cell::Cell<Option<gloo_file::ObjectUrl>> = const { std::cell::Cell::new(None) };
    }
    let address = gloo_file::ObjectUrl::from(blob);
    if follow_link(name, &address).is_ok() {
        LAST.set(Some(address));
    }
}

fn follow_link(name: &str, address: &str) -> Result<(), JsValue> {
    let link: HtmlAnchorElement = gloo_utils::document().create_element("a")?.unchecked_into();
    link.set_href(address);
    link.set_download(name);
    link.click();
    Ok(())
}
