//! Calls as VCF 4.2.

use super::reference::Reference;
use super::report::Call;
use noodles_core::Position;
use noodles_vcf::header::FileFormat;
use noodles_vcf::header::record::value::map::info::{Number, Type};
use noodles_vcf::header::record::value::map::{AlternativeAllele, Contig, Info, Map};
use noodles_vcf::variant::RecordBuf;
use noodles_vcf::variant::io::Write as _;
use noodles_vcf::variant::record_buf::Filters;
use noodles_vcf::variant::record_buf::info::field::Value;
use noodles_vcf::{Header, io::Writer};
use std::io;

const FIELDS: [(&str, Type, &str); 5] = [
    ("SVTYPE", Type::String, "Type of structural variant"),
    ("END", Type::Integer, "Last deleted base"),
    ("SVLEN", Type::Integer, "Difference in length between the ALT and REF alleles"),
    ("HOMLEN", Type::Integer, "Bases by which the deletion can slide to the right"),
    ("SR", Type::Integer, "Fragments with a read that is split at the deletion"),
];

pub fn write(out: &mut dyn io::Write, reference: &Reference, calls: &[Call]) -> io::Result<()> {
    let mut header = Header::builder()
        .set_file_format(FileFormat::new(4, 2))
        .add_alternative_allele("DEL", Map::<AlternativeAllele>::new("Deletion"));
    for (name, kind, meaning) in FIELDS {
        header = header.add_info(name, Map::<Info>::new(Number::Count(1), kind, meaning));
    }
    for contig in &reference.contigs {
        let mut entry = Map::<Contig>::new();
        *entry.length_mut() = Some(contig.length as usize);
        header = header.add_contig(&contig.name, entry);
    }
    let header = header.build();
    let mut writer = Writer::new(out);
    writer.write_header(&header)?;
    for call in calls {
        let numbers =
            [(call.position + call.length) as i32, -(call.length as i32), call.homology as i32, call.fragments as i32];
        let values = [Value::from("DEL")].into_iter().chain(numbers.map(Value::from));
        let record = RecordBuf::builder()
            .set_reference_sequence_name(&call.contig)
            .set_variant_start(Position::new(call.position as usize).expect("a base stands before every deletion"))
            .set_reference_bases(call.base_before)
            .set_alternate_bases(vec![Some("<DEL>".to_owned())].into())
            .set_quality_score(call.quality as f32)
            .set_filters(Filters::pass())
            .set_info(FIELDS.iter().zip(values).map(|(field, value)| (field.0.to_owned(), Some(value))).collect());
        writer.write_variant_record(&header, &record.build())?;
    }
    Ok(())
}
