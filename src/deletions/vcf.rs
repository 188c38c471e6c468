//! Calls as VCF 4.2.

use super::reference::Reference;
use super::report::{Call, Filter};
use noodles_core::Position;
use noodles_vcf::header::record::value::map::{self, AlternativeAllele, Contig, Format, Info, Map, format, info};
use noodles_vcf::header::{FileFormat, record};
use noodles_vcf::variant::RecordBuf;
use noodles_vcf::variant::io::Write as _;
use noodles_vcf::variant::record_buf::samples::sample;
use noodles_vcf::variant::record_buf::{Filters, Samples, info::field::Value};
use noodles_vcf::{Header, io::Writer};
use std::io;

const ONE: info::Number = info::Number::Count(1);
const INFO: [(&str, info::Number, info::Type, &str); 9] = [
    ("SVTYPE", ONE, info::Type::String, "Type of structural variant"),
    ("END", ONE, info::Type::Integer, "Last deleted base"),
    ("SVLEN", info::Number::Unknown, info::Type::Integer, "Difference in length between the ALT and REF alleles"),
    ("HOMLEN", info::Number::Unknown, info::Type::Integer, "Bases by which the deletion can slide to the right"),
    ("SR", ONE, info::Type::Integer, "Fragments with a read that is split at the deletion"),
    ("MOL", ONE, info::Type::Integer, "Distinct molecules among those fragments"),
    ("PE", ONE, info::Type::Integer, "Further molecules whose two reads span the deletion"),
    ("DPIN", ONE, info::Type::Integer, "Depth inside the deletion"),
    ("DPOUT", ONE, info::Type::Integer, "Depth beside the deletion"),
];
const FORMAT: [(&str, format::Number, format::Type, &str); 3] = [
    ("GT", format::Number::Count(1), format::Type::String, "Genotype"),
    ("AD", format::Number::ReferenceAlternateBases, format::Type::Integer, "Fragments that show each allele"),
    ("AF", format::Number::AlternateBases, format::Type::Float, "Share of the fragments that show the deletion"),
];

fn header(reference: &Reference, sample: &str) -> io::Result<Header> {
    let source = record::Value::String(reference.file.replace(char::is_control, " "));
    let mut header = Header::builder()
        .set_file_format(FileFormat::new(4, 2))
        .insert("reference".parse().map_err(io::Error::other)?, source)
        .map_err(io::Error::other)?
        .add_alternative_allele("DEL", Map::<AlternativeAllele>::new("Deletion"))
        .add_sample_name(sample);
    for (name, number, kind, meaning) in INFO {
        header = header.add_info(name, Map::<Info>::new(number, kind, meaning));
    }
    for (name, number, kind, meaning) in FORMAT {
        header = header.add_format(name, Map::<Format>::new(number, kind, meaning));
    }
    for filter in Filter::ALL {
        header = header.add_filter(filter.name(), Map::<map::Filter>::new(filter.meaning()));
    }
    for contig in &reference.contigs {
        let mut entry = Map::<Contig>::new();
        *entry.length_mut() = Some(contig.length as usize);
        header = header.add_contig(&contig.name, entry);
    }
    Ok(header.build())
}

fn record(call: &Call) -> RecordBuf {
    let depths = [call.depth_inside, call.depth_beside].map(|depth| depth.round() as u32);
    let counts = [call.homology, call.fragments, call.molecules, call.spanning_pairs, depths[0], depths[1]];
    let numbers =
        [(call.position + call.length) as i32, -(call.length as i32)].into_iter().chain(counts.map(|n| n as i32));
    let values = [Value::from("DEL")].into_iter().chain(numbers.map(Value::from));
    let sample: [sample::Value; 3] = [
        call.genotype.name().into(),
        vec![Some(call.reference_fragments as i32), Some(call.fragments as i32)].into(),
        (crate::numeric::round_to_digits(call.allele_fraction, 3) as f32).into(),
    ];
    let failed = call.filters.iter().map(|filter| filter.name());
    RecordBuf::builder()
        .set_reference_sequence_name(&call.contig)
        .set_variant_start(Position::new(call.position as usize).expect("a base stands before every deletion"))
        .set_reference_bases(call.base_before)
        .set_alternate_bases(vec![Some("<DEL>".to_owned())].into())
        .set_quality_score(call.quality as f32)
        .set_filters(if call.filters.is_empty() { Filters::pass() } else { failed.collect() })
        .set_info(INFO.iter().zip(values).map(|(field, value)| (field.0.to_owned(), Some(value))).collect())
        .set_samples(Samples::new(
            FORMAT.iter().map(|field| field.0.to_owned()).collect(),
            vec![sample.map(Some).into()],
        ))
        .build()
}

pub fn write(out: &mut dyn io::Write, reference: &Reference, sample: &str, calls: &[Call]) -> io::Result<()> {
    let header = header(reference, sample)?;
    let mut writer = Writer::new(out);
    writer.write_header(&header)?;
    calls.iter().try_for_each(|call| writer.write_variant_record(&header, &record(call)))
}
