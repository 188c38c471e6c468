//! Pairs of reads from FASTQ, in two files or interleaved in one, checked as they stream past.

use super::reference::{CODES, N};
use super::source::{Source, Stream};
use crate::error::{DeletionsProblem, InputError};
use crate::limits;
use crate::wording::count;
use noodles_fastq::Record;
use std::io::{ErrorKind, Read};

/// No read within the limit needs as many bytes as this, so a longer record is not read to its end.
const RECORD_BYTES: u64 = 20_000;

pub(crate) type Pair = [Record; 2];

/// The name that two mates share, if they are mates. It may hold /1 and /2, _R1 and _R2 or the like, which is dropped.
/// Older Illumina runs with an index read number the second mate 3.
pub(crate) fn shared_name([a, b]: &Pair) -> Option<Vec<u8>> {
    let a: &[u8] = a.name();
    let b: &[u8] = b.name();
    let Some(at) = a.iter().zip(b).position(|(x, y)| x != y) else { return (a == b).then(|| a.to_vec()) };
    let head = a[..at].strip_suffix(b"R").unwrap_or(&a[..at]);
    let tail = &a[at + 1..];
    let (separator, stem) = head.split_last()?;
    let numbers = matches!(
        (a[at].min(b[at]), a[at].max(b[at]), separator),
        (b'1', b'2', b'/' | b'.' | b'_' | b':' | b'-') | (b'1', b'3', b'/')
    );
    (numbers && tail == &b[at + 1..] && !tail.first().is_some_and(u8::is_ascii_digit)).then(|| [stem, tail].concat())
}

struct Fastq<'a> {
    stream: Stream<'a>,
    records: u64,
    /// So far: the lowest quality character, and the highest with its record's label.
    lowest: u8,
    highest: u8,
    highest_record: String,
}

fn label(number: u64, record: &Record) -> String {
    let name: String = record.name().to_string().chars().take(60).collect();
    if name.is_empty() { format!("record {}", count(number)) } else { format!("record {} ({name})", count(number)) }
}

impl Fastq<'_> {
    fn next(&mut self) -> Result<Option<Record>, InputError> {
        self.read().map_err(|problem| self.stream.blame(problem))
    }

    fn read(&mut self) -> Result<Option<Record>, DeletionsProblem> {
        let mut record = Record::default();
        let number = self.records + 1;
        let bad = |record: &Record, what: &str| Err(DeletionsProblem::BadRead(label(number, record), what.into()));
        match self
            .stream
            .peek()
            .map_err(|error| DeletionsProblem::Unreadable(label(number, &record), error.to_string()))?
        {
            None => return Ok(None),
            Some(b'@') => self.records += 1,
            Some(_) => return bad(&record, "does not start with @. Reads must be FASTQ, four lines to a record"),
        }
        let mut text = self.stream.text.by_ref().take(RECORD_BYTES);
        let outcome = noodles_fastq::io::Reader::new(&mut text).read_record(&mut record);
        let lengths = [record.sequence(), record.quality_scores()].map(|line| line.trim_ascii_end().len());
        record.sequence_mut().truncate(lengths[0]);
        record.quality_scores_mut().truncate(lengths[1]);
        let bases = record.sequence();
        let qualities = record.quality_scores();
        if text.limit() == 0 || limits::READ_BASES.check(bases.len() as u64).is_err() {
            return bad(
                &record,
                &format!("is past the limit of {} bases in a read. Use a long-read aligner", limits::READ_BASES.most),
            );
        }
        let (lowest, highest) =
            qualities.iter().fold((u8::MAX, 0), |(low, high), &quality| (low.min(quality), high.max(quality)));
        match outcome.map_err(|error| (error.kind(), error)) {
            Err((ErrorKind::InvalidData, _)) => {
                bad(&record, "has no + as its third line. Reads must be FASTQ, four lines to a record")
            }
            Err((_, error)) => Err(DeletionsProblem::Unreadable(label(number, &record), error.to_string())),
            _ if bases.len() != qualities.len() => bad(
                &record,
                &format!(
                    "has {} bases but {} qualities. Check whether the file was cut short",
                    bases.len(),
                    qualities.len()
                ),
            ),
            _ if bases.iter().any(|&letter| CODES[usize::from(letter)] > N) => {
                bad(&record, "has a letter that is no base. Check the file")
            }
            _ if lowest < b'!' || highest > b'~' => bad(&record, "has a quality that is not Phred+33. Check the file"),
            _ if !(1..=254).contains(&record.name().len()) => {
                bad(&record, "needs a name of 1 to 254 characters, as SAM does. Rename the reads")
            }
            _ => {
                self.lowest = self.lowest.min(lowest);
                if highest > self.highest {
                    self.highest = highest;
                    self.highest_record = label(number, &record);
                }
                Ok(Some(record))
            }
        }
    }

    /// Phred+64 and Solexa run from `;` to about `h`. Read as Phred+33, no base would be below 26 and some above 50.
    fn check_offset(&mut self) -> Result<(), InputError> {
        if self.lowest >= b';' && (b'Y'..=b'n').contains(&self.highest) {
            let what =
                "has qualities that look like Phred+64. Convert them to Phred+33, with `seqtk seq -VQ64` for example";
            return Err(self.stream.blame(DeletionsProblem::BadRead(self.highest_record.clone(), what.into())));
        }
        Ok(())
    }
}

pub(crate) struct Pairs<'a>(Vec<Fastq<'a>>);

impl<'a> Pairs<'a> {
    /// One source or two.
    pub(crate) fn open(sources: Vec<Source<'a>>) -> Result<Self, InputError> {
        let open = |source| {
            Ok(Fastq {
                stream: Stream::open(source)?,
                records: 0,
                lowest: u8::MAX,
                highest: 0,
                highest_record: String::new(),
            })
        };
        sources.into_iter().map(open).collect::<Result<_, _>>().map(Self)
    }

    pub(crate) fn done(&self) -> f64 {
        self.0[0].stream.done()
    }

    /// Up to so many pairs; none at the end.
    pub(crate) fn batch(&mut self, most: usize) -> Result<Vec<Pair>, InputError> {
        let pairs: Vec<Pair> = std::iter::from_fn(|| self.next().transpose()).take(most).collect::<Result<_, _>>()?;
        self.0.iter_mut().try_for_each(Fastq::check_offset)?;
        if pairs.len() > 20 && pairs.iter().all(|[a, b]| a == b) {
            return Err(self.0[0].stream.blame(DeletionsProblem::SameMates));
        }
        Ok(pairs)
    }

    fn next(&mut self) -> Result<Option<Pair>, InputError> {
        let files = [0, self.0.len() - 1];
        let (side, record, what) = match [self.0[0].next()?, self.0[files[1]].next()?] {
            [None, None] => return Ok(None),
            [Some(a), Some(b)] => {
                let pair = [a, b];
                if shared_name(&pair).is_some() {
                    return Ok(Some(pair));
                }
                let [a, b] = pair;
                let what = format!(
                    "is not the mate of {}. The mates are out of step, or their names differ by more than /1 and /2. Give both mates' files, or one that interleaves them, and filter them only together",
                    a.name()
                );
                (1, b, what)
            }
            [Some(lone), None] if files[1] == 0 => {
                (0, lone, "is the last and has no mate. Check whether the file was cut short".into())
            }
            [Some(lone), None] => (0, lone, self.ended(1)),
            [None, Some(lone)] => (1, lone, self.ended(0)),
        };
        let file = &self.0[files[side]];
        Err(file.stream.blame(DeletionsProblem::BadRead(label(file.records, &record), what)))
    }

    fn ended(&self, file: usize) -> String {
        format!("has no mate, because {} ends before it. Check whether that was cut short", self.0[file].stream.name)
    }
}
