//! Pieces as SAM records.

use super::mapper::Mapped;
use super::mates::Fragments;
use super::pieces::{Grade, Piece};
use super::reads::{Pair, shared_name};
use super::reference::{Contig, Reference};
use noodles_core::Position;
use noodles_sam::alignment::RecordBuf;
use noodles_sam::alignment::io::Write as _;
use noodles_sam::alignment::record::cigar::{Op, op::Kind};
use noodles_sam::alignment::record::data::field::Tag;
use noodles_sam::alignment::record::{Flags, MappingQuality};
use noodles_sam::alignment::record_buf::data::field::Value;
use noodles_sam::header::record::value::map::{self, Map, header, program, read_group};
use noodles_sam::{Header, io::Writer};
use std::io;
use std::num::NonZero;
use std::sync::LazyLock;

pub(crate) struct Sam<'a> {
    reference: &'a Reference,
    header: Header,
    /// Of the sample, and of its one read group.
    name: &'a str,
}

impl<'a> Sam<'a> {
    pub(crate) fn new(reference: &'a Reference, name: &'a str) -> Self {
        let mut first = Map::<map::Header>::new(header::Version::new(1, 6));
        first.other_fields_mut().insert(header::tag::SORT_ORDER, header::sort_order::UNSORTED.into());
        let mut program = Map::<map::Program>::default();
        program.other_fields_mut().extend([
            (program::tag::NAME, "indelscope".into()),
            (program::tag::VERSION, env!("CARGO_PKG_VERSION").into()),
        ]);
        let mut group = Map::<map::ReadGroup>::default();
        let fields = [(read_group::tag::SAMPLE, name.into()), (read_group::tag::PLATFORM, "ILLUMINA".into())];
        group.other_fields_mut().extend(fields);
        let sequence = |contig: &Contig| {
            (
                contig.name.as_str().into(),
                Map::<map::ReferenceSequence>::new(NonZero::new(contig.length as usize).expect("no contig is empty")),
            )
        };
        let builder = Header::builder()
            .set_header(first)
            .set_reference_sequences(reference.contigs.iter().map(sequence).collect());
        Self { reference, header: builder.add_read_group(name, group).add_program("indelscope", program).build(), name }
    }

    pub(crate) fn write_header(&self, out: &mut dyn io::Write) -> io::Result<()> {
        Writer::new(out).write_header(&self.header)
    }

    /// The contig and the position within it, from 1.
    fn place(&self, piece: &Piece) -> (usize, Position) {
        (
            piece.contig,
            Position::new(1 + (piece.span().start - self.reference.contigs[piece.contig].start) as usize)
                .expect("it is not 0"),
        )
    }

    pub(crate) fn write_pair(
        &self,
        out: &mut Vec<u8>,
        pair: &Pair,
        mapped: &[Mapped; 2],
        fragments: Option<Fragments>,
    ) -> io::Result<()> {
        let name = shared_name(pair).filter(|name| !matches!(name[..], [] | [b'*'])).unwrap_or_else(|| "_".into());
        let name: Vec<u8> = name.iter().map(|&c| if c.is_ascii_graphic() && c != b'@' { c } else { b'_' }).collect();
        let proper = is_proper(mapped, fragments);
        for side in 0..2 {
            let read = &mapped[side];
            let mate = mapped[1 - side].primary();
            let others = (0..read.pieces.len()).filter(|&index| Some(index) != read.primary);
            let order: Vec<usize> = read.primary.into_iter().chain(others).collect();
            for index in order.iter().copied().map(Some).chain(order.is_empty().then_some(None)) {
                let piece = index.map(|index| &read.pieces[index]);
                let mut record = RecordBuf::default();
                *record.name_mut() = Some(name.clone().into());
                let flags = record.flags_mut();
                *flags = Flags::SEGMENTED | if side == 0 { Flags::FIRST_SEGMENT } else { Flags::LAST_SEGMENT };
                flags.set(Flags::PROPERLY_SEGMENTED, proper);
                flags.set(Flags::UNMAPPED, piece.is_none());
                flags.set(Flags::MATE_UNMAPPED, mate.is_none());
                flags.set(Flags::REVERSE_COMPLEMENTED, piece.is_some_and(|piece| piece.reverse));
                flags.set(Flags::MATE_REVERSE_COMPLEMENTED, mate.is_some_and(|mate| mate.reverse));
                flags.set(Flags::SUPPLEMENTARY, index != read.primary);
                // An unmapped read is placed with its mate.
                (*record.reference_sequence_id_mut(), *record.alignment_start_mut()) =
                    piece.or(mate).map(|piece| self.place(piece)).unzip();
                (*record.mate_reference_sequence_id_mut(), *record.mate_alignment_start_mut()) =
                    mate.or(read.primary()).map(|mate| self.place(mate)).unzip();
                *record.mapping_quality_mut() = MappingQuality::new(piece.map_or(0, |piece| piece.mapq));
                *record.template_length_mut() =
                    read.primary().zip(mate).map_or(0, |(own, mate)| template_length(own, mate, side));
                set_bases(&mut record, &pair[side], piece, index != read.primary);
                if let Some(index) = index {
                    self.set_tags(&mut record, read, index, &order);
                }
                record.data_mut().insert(Tag::READ_GROUP, self.name.into());
                Writer::new(&mut *out).write_alignment_record(&self.header, &record)?;
            }
        }
        Ok(())
    }

    fn set_tags(&self, record: &mut RecordBuf, read: &Mapped, index: usize, order: &[usize]) {
        let Grade { score, edits } = read.grades[index];
        record.data_mut().insert(Tag::EDIT_DISTANCE, Value::Int32(edits));
        record.data_mut().insert(Tag::ALIGNMENT_SCORE, Value::Int32(score));
        let describe = |&other: &usize| {
            let piece = &read.pieces[other];
            let cigar: String = cigar(piece, read.length, Kind::SoftClip)
                .map(|op| format!("{}{}", op.len(), letter(op.kind())))
                .collect();
            let contig = &self.reference.contigs[piece.contig].name;
            let strand = if piece.reverse { '-' } else { '+' };
            format!("{contig},{},{strand},{cigar},{},{};", self.place(piece).1, piece.mapq, read.grades[other].edits)
        };
        if order.len() > 1 {
            record.data_mut().insert(
                Tag::OTHER_ALIGNMENTS,
                order.iter().filter(|&&other| other != index).map(describe).collect::<String>().into(),
            );
        }
    }
}

fn letter(kind: Kind) -> char {
    match kind {
        Kind::Match => 'M',
        Kind::Insertion => 'I',
        Kind::Deletion => 'D',
        _ => 'S',
    }
}

fn cigar(piece: &Piece, length: usize, clip: Kind) -> impl Iterator<Item = Op> {
    let aligned = piece.gaps().zip(&piece.blocks).flat_map(|([inserted, deleted], block)| {
        [(Kind::Insertion, inserted), (Kind::Deletion, deleted), (Kind::Match, block.read.len())]
    });
    let all = [(clip, piece.read().start)].into_iter().chain(aligned).chain([(clip, length - piece.read().end)]);
    all.filter(|op| op.1 > 0).map(|(kind, length)| Op::new(kind, length))
}

/// Each letter as SAM has it, on the forward and on the reverse strand.
static LETTERS: LazyLock<[[u8; 256]; 2]> = LazyLock::new(|| {
    [b"ACGTTMRWSYKVHDB", b"TGCAAKYWSRMBDHV"].map(|written| {
        let known =
            |letter: usize| b"ACGTUMRWSYKVHDB".iter().position(|known| known.eq_ignore_ascii_case(&(letter as u8)));
        std::array::from_fn(|letter| known(letter).map_or(b'N', |index| written[index]))
    })
});

/// A supplementary record holds only its own bases.
fn set_bases(record: &mut RecordBuf, read: &noodles_fastq::Record, piece: Option<&Piece>, supplementary: bool) {
    let reverse = piece.is_some_and(|piece| piece.reverse);
    let length = read.sequence().len();
    let kept = piece.filter(|_| supplementary).map_or(0..length, Piece::read);
    let kept = if reverse { length - kept.end..length - kept.start } else { kept };
    let written = &LETTERS[usize::from(reverse)];
    let mut letters: Vec<u8> =
        read.sequence()[kept.clone()].iter().map(|&letter| written[usize::from(letter)]).collect();
    let mut qualities: Vec<u8> = read.quality_scores()[kept].iter().map(|quality| quality - b'!').collect();
    if reverse {
        letters.reverse();
        qualities.reverse();
    }
    *record.sequence_mut() = letters.into();
    *record.quality_scores_mut() = qualities.into();
    *record.cigar_mut() = piece
        .into_iter()
        .flat_map(|piece| cigar(piece, length, if supplementary { Kind::HardClip } else { Kind::SoftClip }))
        .collect();
}

/// From the leftmost aligned base to the rightmost, and positive for the read that starts first.
fn template_length(own: &Piece, mate: &Piece, side: usize) -> i32 {
    let a = own.span();
    let b = mate.span();
    let length = if own.contig == mate.contig { (a.end.max(b.end) - a.start.min(b.start)) as i32 } else { 0 };
    if (a.start, side) < (b.start, 1 - side) { length } else { -length }
}

/// Whether the primary pieces face each other at a usual distance.
pub(crate) fn is_proper(mapped: &[Mapped; 2], fragments: Option<Fragments>) -> bool {
    let Some(((a, b), fragments)) = mapped[0].primary().zip(mapped[1].primary()).zip(fragments) else { return false };
    let [own, other] = [mapped[0].origin(a), mapped[1].origin(b)].map(f64::from);
    let implied = 1.0 + if a.reverse { own - other } else { other - own };
    a.contig == b.contig && a.reverse != b.reverse && implied > 0.0 && fragments.is_usual(implied)
}
