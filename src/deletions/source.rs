//! A file that is read as a stream, plain or gzipped.

use crate::error::{DeletionsProblem, FileProblem, InputError, Problem};
use crate::formats::{GZIP_MAGIC, ZIP_MAGIC};
use flate2::bufread::MultiGzDecoder;
use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read};
use std::rc::Rc;

const BUFFER: usize = 1 << 20;

pub struct Source<'a> {
    pub name: String,
    /// In bytes as stored, or 0 where that is not known.
    pub size: u64,
    pub bytes: Box<dyn Read + 'a>,
}

/// Counts the bytes that are read, for the progress report.
struct Counted<'a> {
    bytes: Box<dyn Read + 'a>,
    consumed: Rc<Cell<u64>>,
}

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        self.consumed.set(self.consumed.get() + count as u64);
        Ok(count)
    }
}

pub(super) struct Stream<'a> {
    pub name: String,
    pub size: u64,
    pub is_packed: bool,
    pub text: Box<dyn BufRead + 'a>,
    consumed: Rc<Cell<u64>>,
}

impl<'a> Stream<'a> {
    pub(crate) fn open(Source { name, size, bytes }: Source<'a>) -> Result<Self, InputError> {
        let consumed = Rc::new(Cell::new(0));
        let mut stored = BufReader::with_capacity(BUFFER, Counted { bytes, consumed: consumed.clone() });
        let refuse = |problem: DeletionsProblem| Err(InputError { file: name.clone(), fault: problem.into() });
        let is_packed = match stored.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return refuse(DeletionsProblem::Changed),
            Ok(start) if start.starts_with(ZIP_MAGIC) => return refuse(DeletionsProblem::Zipped),
            start => start.is_ok_and(|start| start.starts_with(GZIP_MAGIC)),
        };
        let unpacked: Box<dyn Read> = if is_packed { Box::new(MultiGzDecoder::new(stored)) } else { Box::new(stored) };
        let unreadable = |error: io::Error| DeletionsProblem::Unreadable("its start".into(), error.to_string());
        // This looks beneath the decoder, whose first read gives only three bytes.
        let mut unpacked = BufReader::with_capacity(1 << 16, unpacked);
        let ends_in_returns =
            unpacked.fill_buf().map(|start| !start.contains(&b'\n') && start.trim_ascii_end().contains(&b'\r'));
        // Text that has a byte order mark is decoded by it.
        let text = encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(unpacked);
        let mut stream =
            Self { name, size, is_packed, text: Box::new(BufReader::with_capacity(BUFFER, text)), consumed };
        if ends_in_returns.map_err(|error| stream.blame(unreadable(error)))? {
            return Err(stream.blame(DeletionsProblem::CarriageReturns));
        }
        match stream.peek() {
            Ok(Some(_)) => Ok(stream),
            Ok(None) => Err(stream.blame(FileProblem::Empty)),
            Err(error) => Err(stream.blame(unreadable(error))),
        }
    }

    /// The next byte after any white space.
    pub(crate) fn peek(&mut self) -> io::Result<Option<u8>> {
        self.skip(u8::is_ascii_whitespace)
    }

    /// The next byte that is not `blank`.
    pub(crate) fn skip(&mut self, blank: fn(&u8) -> bool) -> io::Result<Option<u8>> {
        loop {
            match self.text.fill_buf()?.first().copied() {
                Some(byte) if blank(&byte) => self.text.consume(1),
                next => return Ok(next),
            }
        }
    }

    /// The share of the file that has been read.
    pub(crate) fn done(&self) -> f64 {
        crate::numeric::ratio(self.consumed.get() as f64, self.size as f64).min(1.0)
    }

    pub(crate) fn blame(&self, problem: impl Into<Problem>) -> InputError {
        InputError { file: self.name.clone(), fault: problem.into().into() }
    }
}
