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

/// What the first bytes show, once any gzip is off.
fn problem_of_start(start: &[u8]) -> Option<DeletionsProblem> {
    const SIGNATURES: [(usize, &[u8], &str); 7] = [
        (0, ZIP_MAGIC, "a zip archive"),
        (257, b"ustar\0", "a tar archive"),
        (257, b"ustar  \0", "a tar archive"),
        (0, b"BZh", "a bzip2 file"),
        (0, b"\xfd7zXZ", "an xz file"),
        (0, b"\x28\xb5\x2f\xfd", "a zstd file"),
        (0, b"BAM\x01", "a BAM file"),
    ];
    let has = |at: usize, signature: &[u8]| start.get(at..).is_some_and(|rest| rest.starts_with(signature));
    let packed = SIGNATURES.iter().find(|(at, signature, _)| has(*at, signature));
    let ends_in_returns = !start.contains(&b'\n') && start.trim_ascii_end().contains(&b'\r');
    packed
        .map(|(.., kind)| DeletionsProblem::Packed(kind))
        .or(ends_in_returns.then_some(DeletionsProblem::CarriageReturns))
}

impl<'a> Stream<'a> {
    pub(crate) fn open(Source { name, size, bytes }: Source<'a>) -> Result<Self, InputError> {
        let consumed = Rc::new(Cell::new(0));
        let mut stored = BufReader::with_capacity(BUFFER, Counted { bytes, consumed: consumed.clone() });
        let refuse = |problem: DeletionsProblem| Err(InputError { file: name.clone(), fault: problem.into() });
        let is_packed = match stored.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return refuse(DeletionsProblem::Changed),
            start => start.is_ok_and(|start| start.starts_with(GZIP_MAGIC)),
        };
        let unpacked: Box<dyn Read> = if is_packed { Box::new(MultiGzDecoder::new(stored)) } else { Box::new(stored) };
        let unreadable = |error: io::Error| DeletionsProblem::Unreadable("its start".into(), error.to_string());
        // This looks beneath the decoder, whose first read gives only three bytes.
        let mut unpacked = BufReader::with_capacity(1 << 16, unpacked);
        let problem = unpacked.fill_buf().map_or_else(|error| Some(unreadable(error)), problem_of_start);
        if let Some(problem) = problem {
            return refuse(problem);
        }
        // Text that has a byte order mark is decoded by it.
        let text = encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(unpacked);
        let mut stream =
            Self { name, size, is_packed, text: Box::new(BufReader::with_capacity(BUFFER, text)), consumed };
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
