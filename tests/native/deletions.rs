//! The Deletions tool, through the command.

use crate::shared_data::data;
use crate::{command, refusal, stdout};
use indelscope::deletions::DeletionReport;
use indelscope::deletions::example::{DELETIONS, files};
use std::io::Write;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

const OUTPUTS: &str = "--sam out.sam --vcf out.vcf";

/// A folder with the files r, 1 and 2.
fn folder(texts: [&[u8]; 3]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    ["r", "1", "2"].iter().zip(texts).for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn example() -> [String; 3] {
    files().map(|file| String::from_utf8(file.bytes).unwrap())
}

fn run(folder: &Path, arguments: &str) -> (DeletionReport, [String; 2]) {
    let report =
        serde_json::from_str(&stdout(command(&format!("deletions {arguments} {OUTPUTS} --json")).current_dir(folder)))
            .unwrap();
    (report, ["out.sam", "out.vcf"].map(|name| std::fs::read_to_string(folder.join(name)).unwrap()))
}

fn gzipped(text: &str) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(text.as_bytes()).unwrap();
    packer.finish().unwrap()
}

fn records(text: &str) -> Vec<String> {
    text.split_inclusive('\n').collect::<Vec<_>>().chunks(4).map(<[_]>::concat).collect()
}

#[test]
fn the_examples_deletions_are_found_and_the_mate_adds_to_the_one_beside_a_repeat() {
    let folder = folder(example().each_ref().map(String::as_bytes));
    let (report, [sam, vcf]) = run(folder.path(), "r 1 2");
    assert_eq!(report.calls.len(), DELETIONS.len());
    for (call, (contig, start, length)) in report.calls.iter().zip(DELETIONS) {
        assert_eq!((&*call.contig, call.length), (["chrA", "chrB"][contig], length as u32));
        assert!((call.position..=call.position + call.homology).contains(&(start as u32)));
        assert!(vcf.contains(&format!("END={};SVLEN=-{length};", call.position + call.length)));
    }
    // The median of about 9,000 lengths with deviation 31 has a standard error of 0.4.
    assert!((report.fragments.unwrap().mean - 300.0).abs() <= 2.0);
    assert!(sam.lines().filter(|line| line.contains("\tSA:Z:")).count() as u64 >= 2 * report.counts.split_reads);
    assert!(run(folder.path(), "r 1 2 --no-mate-update").0.calls[0].fragments < report.calls[0].fragments);
}

#[test]
fn threads_packing_line_ends_and_interleaving_change_nothing() {
    let [reference, first, second] = example();
    let plain = run(folder([&reference, &first, &second].map(String::as_bytes)).path(), "r 1 2 --threads 1");
    let interleaved: String = records(&first).into_iter().zip(records(&second)).map(|(a, b)| a + &b).collect();
    let wrapped = reference.replace("ACGTA", "acgt\r\na").replace(">chrB", "\n>chrB the second");
    let saved = folder([
        &gzipped(&format!("\u{feff}{wrapped}")),
        &gzipped(&(interleaved.replace('\n', " \r\n") + "\r\n")),
        b"",
    ]);
    assert!(run(saved.path(), "r 1 --threads 3") == plain);
}

#[test]
fn faults_name_the_record_and_leave_no_output() {
    let [reference, first, second] = example();
    let mut shifted = records(&second);
    shifted.remove(2);
    let phred64 = |record: String| {
        let (head, qualities) = record.split_once("+\n").unwrap();
        format!("{head}+\n{}\n", qualities.trim_end().chars().map(|c| char::from(c as u8 + 31)).collect::<String>())
    };
    let packed = gzipped(&second);
    let long = format!("@read00.0/2\n{0}\n+\n{0}\n", "A".repeat(501));
    let cases: [(&str, Vec<u8>, &str); 18] = [
        (
            &reference,
            std::fs::read(crate::path("tests/data/cases/study-tar-gz/genes.tar.gz")).unwrap(),
            "2: this is a tar archive",
        ),
        (&reference, b"BZh91AY&SY".into(), "2: this is a bzip2 file"),
        (
            &reference,
            indelscope::formats::archive::pack([("2.fq".to_owned(), second.as_bytes())]),
            "2: this is a zip archive",
        ),
        (&reference, shifted.concat().into(), "2: record 3 (read00.3/2) is not the mate of read00.2/1"),
        (
            &reference,
            records(&second)[..5_000].concat().into(),
            "1: record 5,001 (read01.2212/1) has no mate, because 2 ends",
        ),
        (&reference, second.as_bytes()[..second.len() - 9].into(), "has 100 bases but 92 qualities"),
        (&reference, packed[..packed.len() / 2].into(), "2: reading failed at record"),
        (&reference, packed[..packed.len() - 4].into(), "2: reading failed at record"),
        (&reference, records(&second).into_iter().map(phred64).collect::<String>().into(), "look like Phred+64"),
        (&reference, first.clone().into(), "as if one file was given twice"),
        (&reference, long.into(), "past the limit of 500 bases"),
        (&reference, reference.clone().into(), "record 1 does not start with @"),
        (&first, second.clone().into(), "r: this is not a reference"),
        (">a\nACGT\n>a\nACGT", second.clone().into(), "contig a appears twice"),
        (">\nACGT\nACGT", second.clone().into(), "follows its start has no name"),
        (">chr1\rACGT\rACGT\r", second.clone().into(), "carriage returns alone"),
        (">1\r\nACGT\r\n>1\r\nACGT\r\n", second.clone().into(), "contig 1 appears twice"),
        (">a\nMKLV", second.clone().into(), "has 'L', which is no base"),
    ];
    for (reference, second, words) in cases {
        let folder = folder([reference.as_bytes(), first.as_bytes(), &second]);
        let message = refusal(command(&format!("deletions r 1 2 {OUTPUTS}")).current_dir(&folder));
        assert!(message.contains(words), "{message}");
        assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 3);
    }
    let folder = folder([reference.as_bytes(), first.as_bytes(), second.as_bytes()]);
    assert!(refusal(command("deletions r 1 2 --sam ./1").current_dir(&folder)).contains("would be overwritten"));
    std::fs::File::options().append(true).open(folder.path().join("r")).unwrap().set_len(5 << 30).unwrap();
    assert!(refusal(command("deletions r 1 2 --vcf v").current_dir(&folder)).contains("past the limit"));
}

#[test]
fn odd_reads_are_mapped_or_left_unmapped() {
    let [reference, ..] = example();
    let bases = reference.lines().nth(1).unwrap();
    let reads = [
        "",
        "A",
        &"N".repeat(80),
        &bases[..500],
        &format!("{}ACGTACGTAC", &bases[39_940..]),
        &format!("{}{}", &bases[..50], &bases[62..110]),
    ];
    let fastq = |reads: &mut dyn Iterator<Item = &&str>| -> String {
        reads.enumerate().map(|(n, read)| format!("@a@{n} note\n{read}\n+\n{}\n", "I".repeat(read.len()))).collect()
    };
    let folder =
        folder([reference.as_bytes(), fastq(&mut reads.iter()).as_bytes(), fastq(&mut reads.iter().rev()).as_bytes()]);
    let (report, [sam, _]) = run(folder.path(), "r 1 2");
    let fields = sam.lines().filter(|line| line.starts_with("a_")).map(|line| line.split('\t').collect::<Vec<_>>());
    let first_mates = fields.filter(|fields| fields[1].parse::<u16>().unwrap() & 0x840 == 0x40);
    let cigars: Vec<&str> = first_mates.map(|fields| fields[5]).collect();
    assert_eq!(cigars, ["*", "*", "*", "500M", "60M10S", "50M12D48M"]);
    assert!(
        report.fragments.is_none() && report.warnings.iter().any(|warning| warning.contains("no read was updated"))
    );
}

fn shell(folder: &Path, script: &str) -> String {
    let output =
        Command::new("bash").args(["-euc", script]).env("DATA", data("")).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs INDELSCOPE_DATA, samtools and bcftools"]
fn planted_deletions_are_called_and_the_usual_tools_accept_the_files() {
    let folder = tempfile::tempdir().unwrap();
    shell(
        folder.path(),
        r#"gzip -dc "$DATA"/genome/*.fa.gz > ref.fa; python3 "$DATA"/../tools/make_reads.py ref.fa sim"#,
    );
    let (report, _) = run(folder.path(), "ref.fa sim_1.fq sim_2.fq");
    let scores = shell(folder.path(), r#"python3 "$DATA"/../tools/score_deletions.py ref.fa sim.truth.tsv out.vcf"#);
    println!("{scores}");
    let calls = &serde_json::from_str::<serde_json::Value>(&scores).unwrap()["calls"];
    assert!(calls["precision"].as_f64() >= Some(0.985) && calls["recall"].as_f64() >= Some(0.73));
    // Of about 320 calls, 96% have the right genotype, with a standard error of 1.1 points.
    let truth = std::fs::read_to_string(folder.path().join("sim.truth.tsv")).unwrap();
    let is_right = |call: &&indelscope::deletions::Call| {
        let place = format!("\t{}\t{}\t", call.position, call.position + call.length);
        let copies = if call.genotype.name() == "1/1" { '2' } else { '1' };
        truth.lines().any(|line| line.starts_with("DEL") && line.contains(&place) && line.ends_with(copies))
    };
    assert!(report.calls.iter().filter(is_right).count() as f64 >= 0.9 * report.calls.len() as f64);
    // calmd says so where an NM differs from its own.
    let checks = "exec 2>&1; samtools sort -o s.bam out.sam; samtools index s.bam; samtools flagstat s.bam > /dev/null; \
        samtools calmd s.bam ref.fa > /dev/null; bcftools norm --check-ref e -f ref.fa out.vcf -o /dev/null";
    let complaints = shell(folder.path(), checks);
    assert!(complaints.lines().all(|line| line.starts_with("Lines ")), "{complaints}");
}
