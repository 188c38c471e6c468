//! Files as other programs leave them.

use crate::inference::run;
use crate::{command, file, path, refusal, stdout, tsv};
use indelscope::alignment::ungapped;
use indelscope::alphabet::{GAP, UNKNOWN};
use indelscope::formats::{File, fasta, read_alignment, read_tree};
use indelscope::input::{Dataset, Overview, Preparation};
use indelscope::report::{Effort, Settings};
use indelscope::study::Study;
use std::process::Command;

fn stats(folder: &str) -> Command {
    let mut files: Vec<_> =
        std::fs::read_dir(path("tests/data").join(folder)).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    let mut stats = command("stats --json");
    stats.args(files);
    stats
}

fn overview(folder: &str) -> Overview {
    serde_json::from_str(&stdout(&mut stats(folder))).unwrap()
}

fn text(name: &str) -> String {
    std::fs::read_to_string(path("tests/data").join(name)).unwrap()
}

fn read(alignment: &str, tree: &str) -> Result<Dataset, String> {
    Dataset::read(&File::new("a", alignment), &File::new("t", tree)).map_err(|error| error.to_string())
}

fn warns(overview: &Overview, words: &str) -> bool {
    overview.warnings.iter().any(|warning| warning.contains(words))
}

#[test]
fn these_read_as_the_clean_pair_and_say_what_was_left_out() {
    let clean = overview("inputs/clean");
    for (case, caution) in [
        ("all-gap-row", Some("without any residue were left out: Anolis_carolinensis.")),
        ("identical-not-in-tree", Some("copies of others, were left out: Pan_troglodytes.")),
        ("prank-ancestors", Some("ancestors were left out: #1#, #2#, #3#, #4# and #5#.")),
        ("orthofinder-prefix", Some("XP_00123450.1 with Homo_sapiens_XP_00123450.1")),
        ("fasta-with-tree", None),
        ("hyphy-labels", None),
        ("mega", None),
    ] {
        let found = overview(&format!("cases/{case}"));
        assert_eq!((found.statistics, found.taxa), (clean.statistics, 6), "{case}");
        assert!((found.scaled_tree_length() - clean.scaled_tree_length()).abs() < 1e-9, "{case}");
        assert_eq!(found.warnings.len(), clean.warnings.len() + usize::from(caution.is_some()), "{case}");
        assert!(caution.is_none_or(|words| warns(&found, words)), "{case}: {:?}", found.warnings);
    }
}

#[test]
fn other_formats_have_their_rows_and_columns() {
    for (case, size) in [
        ("mafft-reversed", (6, 360)),
        ("biopython-clustal", (3, 14)),
        ("nexus-name-spellings", (3, 14)),
        ("paml-gene-marks", (3, 12)),
        ("paml-tree-notes", (3, 14)),
    ] {
        let found = overview(&format!("cases/{case}"));
        assert_eq!((found.taxa, found.columns), size, "{case}");
    }
    assert!((overview("cases/paml-tree-notes").tree_length.unwrap() - 0.3).abs() < 1e-9);
    assert!(refusal(&mut stats("cases/xmfa")).contains("line 13: this is Mauve's XMFA"));
}

#[test]
fn mega_may_be_interleaved_with_dots_groups_and_comments() {
    let mega = "#MEGA\n!Title a; b\n!Format\n  DataType=DNA CodeTable=Standard\n  Identical=. Missing=? Indel=~;\n\n\
        !Domain=Data;\n[   1 ]\n#a_{x} ACG T~~ [6]\n#b{y} ... .GG\n#c ..? .G~\n\n!Gene=two;\n#a AC\n#b .G\n#c\n..\n";
    assert_eq!(read_alignment(mega), read_alignment(">a\nACGT--AC\n>b\nACGTGGAG\n>c\nACNTG-AC"));
}

#[test]
fn pamls_genes_may_be_marked_by_codon_or_given_as_lengths() {
    let rows = "1\nACG---GTACGT\nB\nACGTACGTA---\nC\nACGTACGTACGT\n";
    let clean = read_alignment(&format!("3 12\n{rows}")).unwrap();
    for genes in ["G 2\n11 22", "G 2\n111111\n222222", "G 2 6 6", "G 2 111111222222"] {
        assert_eq!(read_alignment(&format!("3 12 G\n{genes}\n{rows}")).unwrap(), clean, "{genes}");
    }
}

#[test]
fn a_slightly_negative_branch_is_zero() {
    let found = overview("cases/nj-small-negative");
    assert!((found.tree_length.unwrap() - 1.765).abs() < 1e-9 && warns(&found, "set to zero on 1 of the branches"));
    assert!(read_tree("((a:1,b:1):\n-0.5,c:1);").unwrap_err().line == Some(2));
}

#[test]
fn labels_prefixes_and_ancestors_of_other_programs_are_allowed_for() {
    let (alignment, tree) = (text("inputs/clean/alignment.fasta"), text("inputs/clean/tree.nwk"));
    let clean = read(&alignment, &tree).unwrap().alignment;
    for label in [" #1:", "#2:", "{Test}:", " $1:"] {
        assert_eq!(read(&alignment, &tree.replacen(':', label, 1)).unwrap().alignment, clean, "{label}");
    }
    let numbered =
        (1..).zip(&clean.names).fold(tree.clone(), |tree, (k, name)| tree.replace(name, &format!("\n{k}_{name}\n")));
    assert_eq!(read(&alignment, &numbered).unwrap().overview.statistics, overview("inputs/clean").statistics);
    let ancestor = alignment.lines().nth(1).unwrap().replace('A', "G");
    let with_ancestor = read(&format!("{alignment}>Node4\n{ancestor}\n"), &tree.replacen("):", ")Node4:", 1)).unwrap();
    assert_eq!(with_ancestor.alignment, clean);
}

#[test]
fn a_few_rows_without_a_tip_can_be_left_out_as_the_message_says() {
    let message = refusal(&mut stats("inputs/taxon-not-in-tree"));
    assert!(message.contains("go on without them (--exclude Xenopus_laevis)"), "{message}");
    assert!(stdout(stats("inputs/taxon-not-in-tree").args(["--exclude", "Xenopus_laevis"])).contains("\"taxa\": 5"));
}

#[test]
fn bare_sequences_give_the_answer_of_their_alignment() {
    let aligned = crate::example("geometric");
    let alignment = &aligned.alignment;
    let bare = File::new("a", fasta::write(alignment.alphabet, &alignment.names, &ungapped(&alignment.rows)));
    let dataset = Dataset::read(&bare, &file(&path("www/examples/geometric.nwk"))).unwrap();
    assert!(dataset.overview.bare && Dataset::prepare(&bare, None, &Preparation::default()).is_ok());
    let [of_bare, of_aligned] = [&dataset, &aligned].map(|dataset| run(dataset, Effort::Quick));
    assert_eq!((of_bare.families, of_bare.parameters), (of_aligned.families, of_aligned.parameters));
}

#[test]
fn a_row_cut_short_is_not_taken_for_bare_sequences() {
    let tree = text("inputs/clean/tree.nwk");
    for (case, words) in [("clean", "taxon Danio_rerio has"), ("trimmed", "cut short: Danio_rerio")] {
        let whole = text(&format!("inputs/{case}/alignment.fasta"));
        let message = read(&whole[..whole.len() - 15], &tree).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
}

fn coding() -> (String, String) {
    (text("cases/mafft-reversed/alignment.fasta").replace("_R_", ""), text("inputs/clean/tree.nwk"))
}

fn proteins(dataset: &Dataset) -> Vec<Vec<u8>> {
    assert!(dataset.overview.translated, "{:?}", dataset.overview.warnings);
    ungapped(&dataset.as_read().rows)
}

#[test]
fn coding_dna_is_translated_bare_with_partial_codons_or_with_gaps_out_of_frame() {
    let (dna, tree) = coding();
    let expected = ungapped(&read(&text("inputs/clean/alignment.fasta"), &tree).unwrap().alignment.rows);
    let each_row = |change: &dyn Fn(&str) -> String| -> String {
        dna.lines().map(|line| if line.starts_with('>') { line.to_owned() } else { change(line) } + "\n").collect()
    };
    for variant in [
        dna.clone(),
        dna.replace('-', ""),
        each_row(&|row| format!("GC{row}A")),
        each_row(&|row| format!("C{}TAA", row.replace('-', ""))),
        dna.replacen("GTG---TAT", "G-T--GTAT", 1),
    ] {
        assert_eq!(proteins(&read(&variant, &tree).unwrap()), expected, "{variant}");
    }
}

#[test]
fn a_frameshift_is_named_and_costs_one_codon() {
    let found = overview("cases/codons-one-frameshift");
    assert!(
        found.translated && found.gaps_in_threes.is_none() && warns(&found, "shifts in Mus_musculus at column 302.")
    );
    let marked = overview("cases/macse-nt");
    assert!(marked.translated && warns(&marked, "count as unknown: Bos_taurus at column 91."));

    let (dna, tree) = coding();
    let clean = proteins(&read(&dna, &tree).unwrap());
    let at = dna.find('\n').unwrap() + 200;
    let shifted = format!("{}-{}", &dna[..at], &dna[at + 1..]);
    for (variant, place) in
        [(shifted.replace('-', ""), "Homo_sapiens after base 1"), (shifted, "Homo_sapiens at column 200.")]
    {
        let dataset = read(&variant, &tree).unwrap();
        let differing = proteins(&dataset).concat().iter().zip(clean.concat()).filter(|&(&a, b)| a != b).count();
        assert!(warns(&dataset.overview, place) && differing == 1, "{differing}: {:?}", dataset.overview.warnings);
    }
}

#[test]
fn another_genetic_code_can_be_chosen_or_none() {
    let (dna, tree) = coding();
    let with_code = |dna: &str, genetic_code| {
        let preparation = Preparation { genetic_code, ..Preparation::default() };
        Dataset::prepare(&File::new("a", dna), Some(&File::new("t", &*tree)), &preparation)
    };
    let recoded = |from: &str, to: &str| -> String {
        let codons = |line: &str| {
            line.as_bytes().chunks(3).map(|codon| String::from_utf8_lossy(codon).replace(from, to)).collect()
        };
        dna.lines().map(|line| if line.starts_with('>') { line.to_owned() } else { codons(line) } + "\n").collect()
    };
    let clean = proteins(&with_code(&dna, None).unwrap());
    let ciliate = recoded("CAA", "TAA");
    assert!(!with_code(&ciliate, None).unwrap().overview.translated);
    assert_eq!(proteins(&with_code(&ciliate, Some(6)).unwrap()), clean);
    let euplotid = recoded("TGC", "TGA");
    assert!(warns(&with_code(&euplotid, None).unwrap().overview, "read through TGA"));
    assert_eq!(proteins(&with_code(&euplotid, Some(10)).unwrap()), clean);
    assert!(!with_code(&dna, Some(0)).unwrap().overview.translated);
    assert!(with_code(&dna, Some(7)).unwrap_err().to_string().contains("no such genetic code"));
}

fn listing(arguments: &str) -> serde_json::Value {
    serde_json::from_str(&stdout(&mut command(&format!("study --list {arguments}")))).unwrap()
}

#[test]
fn studies_find_their_three_pairs() {
    for (case, alignment, tree, note) in [
        ("orthofinder", "MultipleSequenceAlignments/OG0000002.fa", "/Gene_Trees/OG0000002_tree.txt", None),
        ("picks-trimmed", "gene2.mafft.fasta", "gene2.mafft.trimal.fasta.treefile", None),
        ("species-tree", "aln/gene2.fasta", "species.nwk", Some("taken for the species tree of 3 alignments")),
        ("iqtree-loci", "loci/gene2.fasta", "loci.treefile, tree 2", Some("in the order of their names")),
        ("tar-gz", "gene2.fasta", "gene2.nwk", None),
    ] {
        let listed = listing(&format!("tests/data/cases/study-{case}"));
        let pairs = listed["pairs"].as_array().unwrap();
        let ends = |side: &str, end: &str| pairs[1][side].as_str().unwrap().ends_with(end);
        assert!(pairs.len() == 3 && ends("alignment", alignment) && ends("tree", tree), "{listed:#}");
        assert_eq!(note.is_some(), listed["warnings"].to_string().contains(note.unwrap_or(" ")), "{listed:#}");
        assert_eq!(pairs[1]["options"].to_string().contains("--scale-tree"), case == "species-tree");
    }
}

#[test]
fn a_study_scales_a_species_tree_builds_missing_ones_and_excludes_where_it_can() {
    let out = tempfile::tempdir().unwrap();
    let first = |arguments: &str| {
        let printed = stdout(command(&format!("study {arguments} --effort quick --json --out")).arg(out.path()));
        serde_json::from_str::<serde_json::Value>(&printed).unwrap()["datasets"][0]["report"]["input"].take()
    };
    let scaled = first("tests/data/cases/study-species-tree --exclude Bos_taurus,Nobody");
    assert!(scaled["tree_scale"] != 1.0 && scaled["taxa"] == 5, "{scaled}");
    let bare = "tests/data/cases/study-orthofinder/Orthogroup_Sequences";
    assert!(refusal(&mut command(&format!("study --list {bare}"))).contains("--build-tree"));
    let built = first(&format!("{bare} --build-tree"));
    assert!(built["built_tree"] == true && built["bare"] == true, "{built}");
}

#[test]
fn trees_that_cannot_be_told_apart_are_not_dealt_out() {
    let folder = "tests/data/cases/study-iqtree-loci";
    let two = format!("study --list {folder}/loci.treefile {folder}/loci/gene1.fasta {folder}/loci/gene3.fasta");
    assert!(refusal(&mut command(&two)).contains("it holds 3 trees, but there are 2 alignments"));
}

#[test]
fn simulations_are_a_study_as_they_are() {
    let out = tempfile::tempdir().unwrap();
    for count in [12, 3] {
        stdout(
            command(&format!("simulate www/examples/zipf.nwk --prior 300,400 --count {count} --out")).arg(out.path()),
        );
    }
    let truth = tsv(&file(&out.path().join("truth.tsv")).bytes);
    let listed = listing(out.path().to_str().unwrap());
    let names: Vec<_> = listed["pairs"].as_array().unwrap().iter().map(|pair| pair["name"].as_str().unwrap()).collect();
    assert_eq!(names, truth.iter().map(|row| &row["dataset"]).collect::<Vec<_>>());
    let printed = stdout(&mut command("simulate www/examples/zipf.nwk --prior 300,400"));
    assert_eq!((names.len(), file(&out.path().join("simulated-01.fasta")).bytes), (3, printed.into_bytes()));
}

#[test]
fn completions_know_the_options() {
    assert!(stdout(&mut command("completions bash")).contains("--genetic-code"));
}

#[test]
fn a_transcript_and_a_row_on_the_other_strand_are_read_like_the_rest() {
    let (dna, tree) = coding();
    let bare = dna.replace('-', "");
    let clean = proteins(&read(&bare, &tree).unwrap());
    let first = bare.lines().nth(1).unwrap();
    let complement = |base: char| "TGCA".chars().nth("ACGT".find(base).unwrap()).unwrap();
    let reversed = read(&bare.replace(first, &first.chars().rev().map(complement).collect::<String>()), &tree).unwrap();
    assert!(proteins(&reversed) == clean && warns(&reversed.overview, "were reversed: Homo_sapiens."));
    let transcript = format!("GCTAACTAACTAGGTTAAGCCTTAATAA{first}TAGCCTAAGTAACTAGTTAAGGTAAC");
    let cut = read(&bare.replace(first, &transcript), &tree).unwrap();
    assert!(proteins(&cut) == clean && warns(&cut.overview, "was left out of Homo_sapiens."));
}

/// The file names of each data set's alignment, with what is left out of it.
fn chosen(files: &[(&str, &str)]) -> Vec<String> {
    let study = Study::from_files(files.iter().map(|&(name, text)| File::new(name, text)).collect()).unwrap();
    let pairs = study.entries().iter().filter_map(|entry| entry.pair.as_ref());
    pairs
        .map(|pair| {
            [vec![pair.alignment.name.clone()], pair.settings(&Settings::default()).exclude].concat().join(" -")
        })
        .collect()
}

#[test]
fn copies_of_a_gene_are_known_by_their_sequences() {
    let (whole, tree) = (text("inputs/clean/alignment.fasta"), text("inputs/clean/tree.nwk"));
    let trimmed = text("inputs/trimmed/alignment.fasta");
    assert_eq!(
        chosen(&[("aligned.fa", &whole), ("trimmed.fa", &trimmed), ("trimmed.fa.treefile", &tree)]),
        ["aligned.fa"]
    );
    let (fewer, pruned) = (
        trimmed.split(">Xenopus").next().unwrap(),
        "((Homo_sapiens:.1,Mus_musculus:.2):.1,(Bos_taurus:.1,Gallus_gallus:.3):.1);",
    );
    assert_eq!(
        chosen(&[("a/g.fa", &whole), ("b/cut_g.fa", fewer), ("c/cut_g.nwk", pruned)]),
        ["a/g.fa -Xenopus_laevis -Danio_rerio"]
    );
    let domain: String = whole.lines().map(|line| format!("{}\n", &line[..line.len().min(50)])).collect();
    assert_eq!(
        chosen(&[("g.fa", &whole), ("g.nwk", &tree), ("g_n.fa", &domain), ("g_n.nwk", &tree)]),
        ["g.fa", "g_n.fa"]
    );
    let (dna, _) = coding();
    let other = domain.replace('A', "W");
    assert_eq!(
        chosen(&[("g_AA.fa", &whole), ("g_NT.fa", &dna), ("h.fa", &other), ("species.nwk", &tree)]),
        ["g_NT.fa", "h.fa"]
    );
}

#[test]
fn short_noncoding_rows_cannot_dodge_their_stops_into_being_translated() {
    for number in 0..15 {
        let name = format!("lifelike/dna-all/{number:03}");
        let mut alignment = read_alignment(&text(&format!("{name}.fasta"))).unwrap();
        for (r, row) in alignment.rows.iter_mut().enumerate() {
            row.truncate(300);
            row[r % 7 * 30..][..100].iter_mut().filter(|code| **code != GAP).for_each(|code| *code = UNKNOWN);
        }
        let masked = fasta::write(alignment.alphabet, &alignment.names, &alignment.rows);
        assert!(!read(&masked, &text(&format!("{name}.nwk"))).unwrap().overview.translated, "{name}");
    }
}
