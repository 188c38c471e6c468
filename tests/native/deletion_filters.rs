//! What the Deletions tool must not call, and what it still must.

use crate::shared_data::data;
use crate::{file, path};
use indelscope::deletions::{DeletionReport, Filter, Fragments, Genotype, Job, Options, find};
use indelscope::formats::File;
use indelscope::limits::REFERENCE_BASES;
use indelscope::random::{Purpose, Rng, stream};
use rand::RngExt;
use std::ops::ControlFlow;
use std::path::Path;

const READ: usize = 150;
/// Those of TruSeq, for the two mates.
const ADAPTERS: [&[u8]; 2] = [b"AGATCGGAAGAGCACACGTCTGAACTCCAGTCAC", b"AGATCGGAAGAGCGTCGTGTAGGGAAAGAGTGTA"];

struct Found {
    report: DeletionReport,
    sam: String,
    vcf: String,
}

fn run([reference, first, second]: [File; 3], options: Options) -> Found {
    let job =
        Job { reference: reference.into(), reads: vec![first.into(), second.into()], options, limit: &REFERENCE_BASES };
    let [mut sam, mut vcf] = [Vec::new(), Vec::new()];
    let report = find(job, [&mut sam, &mut vcf], &mut |_| ControlFlow::Continue(())).unwrap();
    Found { report, sam: String::from_utf8(sam).unwrap(), vcf: String::from_utf8(vcf).unwrap() }
}

fn run_folder(folder: &Path, reference: &str) -> Found {
    run([reference, "reads_1.fq.gz", "reads_2.fq.gz"].map(|name| file(&folder.join(name))), Options::default())
}

fn case(name: &str) -> Found {
    run_folder(&path("tests/data/cases").join(name), "ref.fa")
}

fn reverse_complement(bases: &[u8]) -> Vec<u8> {
    bases.iter().rev().map(|base| b"TGCA"[b"ACGT".iter().position(|known| known == base).unwrap()]).collect()
}

/// Fragments of a random reference of 12,000 bases.
struct Library {
    reference: Vec<u8>,
    fragments: Vec<Vec<u8>>,
    rng: Rng,
}

impl Library {
    fn new() -> Self {
        let mut rng = stream(1, Purpose::Test, 0);
        let reference = (0..12_000).map(|_| b"ACGT"[rng.random_range(0..4u32) as usize]).collect();
        Self { reference, fragments: Vec::new(), rng }
    }

    /// These stretches of the reference, end to end.
    fn joined(&self, stretches: &[[usize; 2]]) -> Vec<u8> {
        stretches.iter().flat_map(|&[from, to]| self.reference[from..to].to_vec()).collect()
    }

    fn shear(&mut self, molecule: &[u8], depth: usize) {
        for _ in 0..depth * molecule.len() / (2 * READ) {
            let length = 340 + (0..4).map(|_| self.rng.random_range(0..50u32) as usize).sum::<usize>();
            let start = self.rng.random_range(0..(molecule.len() - length) as u32) as usize;
            self.fragments.push(molecule[start..start + length].to_vec());
        }
    }

    fn copy(&mut self, stretches: &[[usize; 2]], times: usize) {
        self.fragments.extend(vec![self.joined(stretches); times]);
    }

    fn files(&self) -> [File; 3] {
        let mut files =
            [File::new("ref", [b">c\n", &self.reference[..]].concat()), File::new("1", ""), File::new("2", "")];
        for (number, fragment) in self.fragments.iter().enumerate() {
            let mut strands = [fragment.clone(), reverse_complement(fragment)];
            strands.rotate_left(number % 2);
            for ((file, strand), adapter) in files[1..].iter_mut().zip(strands).zip(ADAPTERS) {
                let read = String::from_utf8([&strand, adapter, &[b'G'; READ]].concat()).unwrap();
                file.bytes.extend(format!("@{number}\n{}\n+\n{}\n", &read[..READ], "I".repeat(READ)).bytes());
            }
        }
        files
    }

    fn calls(&self) -> Vec<(u32, Genotype)> {
        run(self.files(), Options::default()).report.calls.iter().map(|call| (call.length, call.genotype)).collect()
    }
}

#[test]
fn an_inserted_copy_is_no_deletion() {
    let Found { report, vcf, .. } = case("dispersed-insertion");
    assert!(report.calls.is_empty() && vcf.contains("\tLevelDepth;InsertedCopy\t"));
    // On one chromosome of two; from before its place and from after it; and from near by.
    for copied in [[9_000, 9_300], [1_000, 1_400], [5_700, 6_500], [5_070, 5_130]] {
        let mut library = Library::new();
        library.shear(&library.joined(&[[0, 5_000], copied, [5_000, 12_000]]), 20);
        library.shear(&library.reference.clone(), 20);
        let report = run(library.files(), Options::default()).report;
        assert!(report.calls.is_empty() && report.filtered.len() == 1, "{copied:?}");
    }
}

#[test]
fn the_depth_alone_gives_away_a_copy_whose_other_end_is_a_tail() {
    let mut library = Library::new();
    library.shear(
        &[library.joined(&[[0, 3_000], [9_000, 9_400]]), vec![b'A'; 200], library.joined(&[[3_000, 12_000]])].concat(),
        15,
    );
    library.shear(&library.reference.clone(), 15);
    let report = run(library.files(), Options::default()).report;
    assert!(report.calls.is_empty() && report.filtered[0].filters == [Filter::LevelDepth]);
}

#[test]
fn captured_exons_inside_a_deletion_do_not_hide_it() {
    let mut library = Library::new();
    library.shear(&library.joined(&[[0, 4_000], [7_000, 12_000]]), 15);
    library.shear(&library.reference.clone(), 15);
    library.shear(&library.joined(&[[5_000, 5_700]]), 300);
    assert_eq!(library.calls(), [(3_000, Genotype::Heterozygous)]);
}

#[test]
fn a_deletion_in_a_tiled_panel_is_called_and_two_joined_amplicons_are_not() {
    let mut library = Library::new();
    (0..40).for_each(|tile| library.copy(&[[2_000 + 110 * tile, 2_200 + 110 * tile]], 100));
    library.copy(&[[3_100, 3_195], [3_220, 3_300]], 100);
    library.copy(&[[2_220, 2_320], [5_400, 5_500]], 6);
    assert_eq!(library.calls(), [(25, Genotype::Heterozygous)]);
}

#[test]
fn copies_of_one_chimera_are_no_deletion() {
    let report = case("pcr-duplicates").report;
    assert!(report.calls.is_empty() && report.filtered[0].filters == [Filter::Duplicates]);
    for depth in [1, 30] {
        let mut library = Library::new();
        library.shear(&library.reference.clone(), depth);
        library.copy(&[[3_000, 3_070], [3_400, 3_750]], 3);
        // Trimming has moved these copies' ends.
        library.copy(&[[3_002, 3_070], [3_400, 3_749]], 2);
        library.fragments.extend(library.fragments.clone());
        assert_eq!(library.calls(), []);
    }
}

#[test]
fn an_amplicon_is_called_although_all_its_reads_start_at_one_place() {
    let mut library = Library::new();
    library.copy(&[[3_000, 3_070], [3_130, 3_300]], 150);
    assert_eq!(library.calls(), [(60, Genotype::Homozygous)]);
    library.copy(&[[3_000, 3_300]], 150);
    // Two copies in three hundred could be a fault of the PCR.
    library.copy(&[[3_000, 3_040], [3_200, 3_300]], 2);
    assert_eq!(library.calls(), [(60, Genotype::Heterozygous)]);
}

#[test]
fn in_a_deep_library_two_chimeras_are_no_deletion_and_a_rare_allele_is_one() {
    let mut library = Library::new();
    library.shear(&library.joined(&[[2_000, 6_000]]), 800);
    library.shear(&library.joined(&[[2_000, 3_000], [4_000, 6_000]]), 30);
    library.copy(&[[4_500, 4_570], [5_000, 5_350]], 1);
    library.copy(&[[4_480, 4_570], [5_000, 5_330]], 1);
    let report = run(library.files(), Options::default()).report;
    assert!(matches!(&report.calls[..], [call] if call.length == 1_000), "{:?}", report.calls.len());
    assert!(report.filtered[0].filters.contains(&Filter::Chimeras));
    // Of about 650 fragments, 3.6% have it, with a standard error of 0.7 points.
    assert!((report.calls[0].allele_fraction - 0.036).abs() < 0.021);
}

#[test]
fn adapters_are_not_split_off_and_a_deletion_before_them_is_found() {
    let report = case("amplicon-adapters").report;
    assert!(report.calls.is_empty() && report.filtered.is_empty() && report.counts.split_reads == 0);
    let mut library = Library::new();
    library.reference[8_000..][..34].copy_from_slice(ADAPTERS[0]);
    library.copy(&[[3_000, 3_050], [3_200, 3_260]], 150);
    assert_eq!(library.calls(), [(150, Genotype::Homozygous)]);
    library.copy(&[[3_000, 3_260]], 150);
    assert_eq!(library.calls(), [(150, Genotype::Heterozygous)]);
}

#[test]
fn a_short_match_within_an_insertion_is_no_flank() {
    let mut library = Library::new();
    let novel = [&b"TTGACCGTAGGCATCCAGTA".repeat(2)[..25], &library.joined(&[[9_000, 9_016]]), &[b'C'; 200]].concat();
    library.shear(&[&library.joined(&[[0, 5_000]])[..], &novel].concat(), 200);
    assert_eq!(library.calls(), []);
}

#[test]
fn reads_in_a_repeat_of_eleven_copies_are_mapped_without_confidence() {
    let Found { report, sam, .. } = case("eleven-copies-unmapped");
    assert!(report.counts.mapped_reads == 800 && report.warnings.is_empty());
    // So many reads lie wholly within it.
    assert!(sam.lines().filter(|line| line.split('\t').nth(4) == Some("0")).count() >= 448);
}

#[test]
fn the_sample_is_named_and_a_wrong_fragment_length_is_noticed() {
    let mut library = Library::new();
    library.shear(&library.joined(&[[0, 5_000], [5_500, 12_000]]), 20);
    let fragments = Some(Fragments { mean: 250.0, deviation: 30.0 });
    let Found { report, sam, vcf } =
        run(library.files(), Options { sample: "NA 1".into(), fragments, ..Options::default() });
    assert!(
        matches!(&report.warnings[..], [warning] if warning.contains("proper pairs") && warning.contains("themselves show 4"))
    );
    assert_eq!(report.calls.len(), 1);
    assert!(sam.contains("@RG\tID:NA 1\tSM:NA 1\tPL:ILLUMINA\n"));
    assert!(sam.lines().all(|line| line.starts_with('@') || line.ends_with("\tRG:Z:NA 1")));
    for part in
        ["##reference=ref\n", "ID=SVLEN,Number=.,", "ID=HOMLEN,Number=.,", "FORMAT\tNA 1\n", "\tGT:AD:AF\t1/1:0,"]
    {
        assert!(vcf.contains(part), "{part}");
    }
}

#[test]
#[ignore = "needs INDELSCOPE_DATA"]
fn on_the_plasmid_exactly_the_two_real_deletions_pass() {
    let report = run_folder(&data("reads/tmv-plasmid"), "reference.fa").report;
    assert_eq!(
        Vec::from_iter(report.calls.iter().map(|call| [call.position, call.length])),
        [[1_504, 7_344], [1_553, 7_190]]
    );
    assert!(report.calls[0].allele_fraction > 0.9 && report.calls[1].allele_fraction < 0.1);
}
