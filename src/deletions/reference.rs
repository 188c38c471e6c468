//! The reference's contigs, end to end in one array.

use super::source::{Source, Stream};
use crate::error::{DeletionsProblem, InputError, Problem};
use crate::limits::{self, Limit};
use noodles_fasta::record::Definition;
use std::collections::HashSet;
use std::io::{BufRead, Read};

/// A, C, G and T are 0 to 3.
pub(crate) const N: u8 = 4;
/// Stands before and after every contig, and no alignment crosses it.
pub(crate) const WALL: u8 = 5;
const NO_BASE: u8 = 6;

pub(crate) static CODES: [u8; 256] = {
    let mut codes = [NO_BASE; 256];
    let mut index = 0;
    let letters = b"ACGTUNRYSWKMBDHVX.";
    while index < letters.len() {
        let code = if index < 4 {
            index as u8
        } else if index == 4 {
            3
        } else {
            N
        };
        codes[letters[index] as usize] = code;
        codes[letters[index].to_ascii_lowercase() as usize] = code;
        index += 1;
    }
    codes
};

pub(crate) struct Contig {
    pub name: String,
    /// In [`Reference::bases`].
    pub start: u32,
    pub length: u32,
}

pub(crate) struct Reference {
    /// As the user named it.
    pub file: String,
    pub contigs: Vec<Contig>,
    pub bases: Vec<u8>,
    /// The bases that are not N.
    pub known: u64,
}

/// The contig that holds a position, and how far into it that is.
pub(crate) struct Locus {
    pub contig: usize,
    pub offset: u32,
}

impl Reference {
    pub fn read(source: Source, limit: &Limit) -> Result<Self, InputError> {
        let mut stream = Stream::open(source)?;
        Self::parse(&mut stream, limit).map_err(|problem| stream.blame(problem))
    }

    fn parse(stream: &mut Stream, limit: &Limit) -> Result<Self, Problem> {
        // Line ends and names are under a tenth of a plain file, and gzip never packs a base into more than 3 bits.
        limit.check(if stream.is_packed { 5 * stream.size / 2 } else { 9 * stream.size / 10 })?;
        let mut contigs = Vec::<Contig>::new();
        let mut bases = vec![WALL];
        let mut names = HashSet::new();
        loop {
            let place = contigs.last().map_or("its start".into(), |last| format!("contig {}", last.name));
            let unreadable = |error: std::io::Error| DeletionsProblem::Unreadable(place.clone(), error.to_string());
            match stream.peek().map_err(unreadable)? {
                Some(b'>') => stream.text.consume(1),
                Some(_) => return Err(DeletionsProblem::NotAReferenceGenome.into()),
                None => break,
            }
            // A space may stand before the name.
            if stream
                .skip(|byte| b" \t".contains(byte))
                .map_err(unreadable)?
                .is_none_or(|byte| byte.is_ascii_whitespace())
            {
                return Err(DeletionsProblem::UnnamedContig(place).into());
            }
            let mut definition = Definition::new("", None);
            let mut line = stream.text.by_ref().take(limits::NAME_BYTES.most + 3);
            noodles_fasta::io::Reader::new(b">".chain(&mut line))
                .read_definition(&mut definition)
                .map_err(unreadable)?;
            limits::NAME_BYTES.check(limits::NAME_BYTES.most + u64::from(line.limit() == 0))?;
            let name = definition.name().to_string();
            let start = bases.len();
            // The characters that SAM and VCF forbid in a name.
            if name.starts_with(['*', '=', '#'])
                || name.contains(|c: char| !c.is_ascii_graphic() || "\\,\"'`()[]{}<>".contains(c))
            {
                return Err(DeletionsProblem::BadContigName(name).into());
            } else if !names.insert(name.clone()) {
                return Err(DeletionsProblem::BadContig(name, "appears twice".into()).into());
            }
            read_bases(stream, &name, &mut bases, limit)?;
            limits::CONTIGS
                .check(contigs.len() as u64 + 1)
                .and(limits::CONTIG_BASES.check((bases.len() - start) as u64))?;
            contigs.push(Contig { name, start: start as u32, length: (bases.len() - start) as u32 });
            bases.push(WALL);
        }
        bases.shrink_to_fit();
        let known = bases.iter().filter(|&&code| code < N).count() as u64;
        Ok(Self { file: stream.name.clone(), contigs, bases, known })
    }

    pub(crate) fn locate(&self, position: u32) -> Locus {
        let contig = self.contigs.partition_point(|contig| contig.start <= position).max(1) - 1;
        Locus { contig, offset: position - self.contigs[contig].start }
    }
}

fn read_bases(stream: &mut Stream, name: &str, bases: &mut Vec<u8>, limit: &Limit) -> Result<(), Problem> {
    let start = bases.len();
    let mut reader = noodles_fasta::io::Reader::new(&mut stream.text);
    let mut lines = reader.sequence_reader();
    loop {
        let line = lines
            .fill_buf()
            .map_err(|error| DeletionsProblem::Unreadable(format!("contig {name}"), error.to_string()))?;
        let letters = line.iter().filter(|letter| !letter.is_ascii_whitespace());
        let length = line.len();
        if let Some(&letter) = letters.clone().find(|&&letter| CODES[usize::from(letter)] == NO_BASE) {
            return Err(DeletionsProblem::BadContig(
                name.into(),
                format!("has {:?}, which is no base", char::from(letter)),
            )
            .into());
        }
        limit.check((bases.len() + length) as u64)?;
        bases.extend(letters.map(|&letter| CODES[usize::from(letter)]));
        match length {
            0 if bases.len() == start => {
                return Err(DeletionsProblem::BadContig(name.into(), "has no bases".into()).into());
            }
            0 => return Ok(()),
            _ => lines.consume(length),
        }
    }
}
