//! Streams to and from the browser's own files, so that neither the reads nor the SAM fill this module's memory.

use indelscope::deletions::Source;
use indelscope_messages::Handle;
use js_sys::{Array, Uint8Array};
use std::io::{self, Read, Write};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, FileReaderSync};

fn failure(error: JsValue) -> io::Error {
    io::Error::other(
        error.dyn_ref::<js_sys::Error>().map_or("the browser refused".into(), |error| String::from(error.message())),
    )
}

struct BlobReader {
    blob: Blob,
    at: f64,
}

impl Read for BlobReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let slice = self.blob.slice_with_f64_and_f64(self.at, self.at + buffer.len() as f64);
        let contents = slice.and_then(|slice| FileReaderSync::new()?.read_as_array_buffer(&slice));
        // A browser holds a file as it was when it was chosen, and refuses to read it after any change.
        let contents = contents.map_err(|error| match self.blob.has_type::<web_sys::File>() {
            true => io::Error::new(io::ErrorKind::NotFound, "it changed on the disk"),
            false => failure(error),
        })?;
        let bytes = Uint8Array::new(&contents);
        bytes.copy_to(&mut buffer[..bytes.length() as usize]);
        self.at += f64::from(bytes.length());
        Ok(bytes.length() as usize)
    }
}

pub fn source(Handle(file): Handle) -> Source<'static> {
    let file: web_sys::File = file.unchecked_into();
    Source { name: file.name(), size: file.size() as u64, bytes: Box::new(BlobReader { blob: file.into(), at: 0.0 }) }
}

/// Each write becomes a blob, which the browser may keep on disk.
#[derive(Default)]
pub struct BlobWriter(Array);

impl Write for BlobWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let blob = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes))).map_err(failure)?;
        self.0.push(&blob);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl BlobWriter {
    /// A browser that has run out of room says so only when a blob is read, so the last byte is.
    pub fn finish(&self) -> io::Result<Handle> {
        let blob = Blob::new_with_blob_sequence(&self.0).map_err(failure)?;
        BlobReader { at: blob.size() - 1.0, blob: blob.clone() }.read_exact(&mut [0])?;
        Ok(Handle(blob.into()))
    }
}
