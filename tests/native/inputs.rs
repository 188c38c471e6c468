//! Reading alignments and trees.

use crate::{command, example, file, path, refusal, stdout, tsv};
use indelscope::formats::{File, newick, read_sequences};
use indelscope::input::{Dataset, Overview};
use indelscope::tree::Tree;

const ALIGNMENT: &str = ">a\nACGTACGT--ACGT\n>b\nACGTACCTGGACGT\n>c\nACTTACGAGGAC-T\n";
const TREE: &str = "((a:0.1,b:0.1):0.05,c:0.2);";

fn read(alignment: &str, tree: &str) -> Result<Dataset, String> {
    Dataset::read(&File::new("genes.fasta", alignment), &File::new("genes.nwk", tree))
        .map_err(|error| error.to_string())
}

#[test]
fn rna_reads_as_dna_does() {
    assert_eq!(read(&ALIGNMENT.replace('T', "u"), TREE).unwrap().alignment, read(ALIGNMENT, TREE).unwrap().alignment);
}

#[test]
fn errors_name_the_file_and_the_line_or_taxon() {
    let cases = [
        (ALIGNMENT.replace("GGACGT", "GGACG"), TREE.into(), "genes.fasta, line 3: taxon b has 13 columns, but"),
        (ALIGNMENT.replace("CCT", "C7T"), TREE.into(), "genes.fasta, line 3: taxon b has '7' in column 7"),
        (ALIGNMENT.replace(">c", ">a"), TREE.into(), "genes.fasta, line 5: taxon a appears twice"),
        (ALIGNMENT.into(), TREE.replace(",c:0.2", ",\nc"), "genes.nwk, line 2: taxon c has no branch length"),
        (ALIGNMENT.into(), TREE.replace("0.05", "x"), "genes.nwk, line 1: \"x\" is not a branch length"),
        (ALIGNMENT.into(), TREE.replace('c', "d"), "genes.nwk: the tree has no tip for c (nearest unused tip: d)"),
    ];
    for (alignment, tree, start) in cases {
        let message = read(&alignment, &tree).unwrap_err();
        assert!(message.starts_with(start), "{message}");
    }
}

#[test]
fn few_gaps_and_a_short_tree_get_cautions() {
    let warnings = read(ALIGNMENT, TREE).unwrap().overview.warnings;
    assert!(warnings[0].contains("only 2 unique gaps") && warnings[1].contains("length is only 0.45"), "{warnings:?}");
}

#[test]
fn every_saved_variant_reads_the_same_or_is_refused() {
    let stats = |folder: &str| {
        let mut files: Vec<_> = std::fs::read_dir(path("tests/data/inputs").join(folder))
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .collect();
        files.sort();
        let mut stats = command("stats --json");
        stats.args(files);
        stats
    };
    let read = |folder: &str| serde_json::from_str::<Overview>(&stdout(&mut stats(folder))).unwrap();
    let clean = read("clean");
    for case in tsv(&file(&path("tests/data/inputs/cases.tsv")).bytes) {
        let folder = &case["folder"];
        if case["expect"] == "same" {
            let found = read(folder);
            assert_eq!((found.statistics, found.taxa), (clean.statistics, clean.taxa), "{folder}");
            assert!((found.scaled_tree_length() - clean.scaled_tree_length()).abs() < 1e-9, "{folder}");
        } else {
            // After the file's name, which may hold the word too.
            let message = refusal(&mut stats(folder));
            assert!(message.splitn(3, ": ").last().unwrap().contains(&case["word"]), "{folder}: {message}");
        }
    }
}

#[test]
fn a_tree_within_the_alignments_file_serves() {
    let rows = "a ACGTACGT--ACGT\nb ACGTACCTGGACGT\nc ACTTACGAGGAC-T\n";
    let stockholm = format!("# STOCKHOLM 1.0\n#=GF NH {}\n#=GF NH {}\n{rows}//\n", &TREE[..10], &TREE[10..]);
    let trees = "begin trees; tree one = ((1:0.1,2:0.1)0.9:0.05,3:0.2); tree two = ((1:0.1,2:0.1):0.05,3:0.2); end;";
    let nexus = format!(
        "#nexus\nbegin taxa; taxlabels a b c; end; begin characters; dimensions nchar=14; matrix\n{rows}; end; {trees}"
    );
    let clean = read(ALIGNMENT, TREE).unwrap();
    for text in [stockholm, nexus] {
        let both = File::new("both", text);
        assert_eq!(Overview::read(&both, None, &Default::default()).unwrap().tree_length, clean.overview.tree_length);
        assert_eq!(Dataset::read(&both, &both).unwrap().alignment, clean.alignment);
    }
    assert!(refusal(&mut command("infer www/examples/zipf.fasta")).contains("holds no tree"));
}

#[test]
fn unknown_residues_are_not_gaps_and_rounding_errors_are_zero() {
    let with_unknowns = read(&ALIGNMENT.replace("ACGTACCT", "N?XTACCT"), &TREE.replace("0.05", "-1e-13")).unwrap();
    assert_eq!(with_unknowns.overview.statistics, read(ALIGNMENT, TREE).unwrap().overview.statistics);
    assert_eq!(with_unknowns.overview.tree_length, Some(0.4));
}

#[test]
fn a_tree_in_years_is_rescaled_and_a_bare_topology_is_refused() {
    let clean = example("zipf");
    let alignment = file(&path("www/examples/zipf.fasta"));
    let with = |tree: Tree| Dataset::read(&alignment, &File::new("t", newick::write(&tree)));
    let in_years = with(clean.tree.scaled(3e8)).unwrap();
    // About 900 substitutions fix the scale to 4%, and the search to 3%.
    assert!((in_years.tree.length() / clean.tree.length() - 1.0).abs() < 0.15);
    assert!(in_years.overview.warnings[0].contains("years"));
    assert!(with(clean.tree.with_lengths(|_| 1.0)).unwrap_err().to_string().contains("placeholders"));
    let from_astral = clean.tree.with_lengths(|node| if node.is_tip() { 1.0 } else { 2.5 });
    assert!(with(from_astral).unwrap_err().to_string().contains("placeholders"));
}

#[test]
fn a_row_of_mostly_end_gaps_is_named_at_once() {
    assert!(
        example("truncated").overview.warnings[0]
            .contains("mostly end gaps, which are probably missing data rather than deletions: t3.")
    );
}

#[test]
fn faults_in_each_format_are_named() {
    let cases = [
        ("3 4\na AC-T\nb ACGT\n", "header gives 3 sequences, but 2"),
        ("3 4\na AC-T\nb ACGT\nc ACGT\nd ACGT\n", "line 5: the data go on after the 3 sequences"),
        ("3 4\na AC-T\nb ACGT\nc ACG\n", "line 4: taxon c has 3 columns, but the header has 4"),
        ("3 4\na AC-T\nb ACGT\nc ACGT\n3 4\na AC-T\nb ACGT\nc ACGT\n", "line 5: the file holds several alignments"),
        ("3 6\nape AC-TA\nbat ACGTA\ncow ACGTA\n", "line 2: taxon ape has 5 columns, but the header has 6"),
        (">a\nACGT--\n>b\nACGTAC\n>c\nACT---\n", "differ only at their ends"),
        (">a\nAC-T\n>b\nACggGT\n>c\nACGT\n", "A2M"),
        (
            "#NEXUS\nbegin data; dimensions nchar=4; matrix\na AC\nb AC\nc AC\na -T\nb GT\nc GT;",
            "line 3: taxon a does not have the 4",
        ),
        ("CLUSTAL\n\na AC-T\nb ACGT\na ACGT\n", "line 5: taxon a appears twice"),
        ("# STOCKHOLM 1.0\na AC-T\nb ACGT\nc ACGT\n", "ends without the closing line"),
        ("#NEXUS\nbegin data; dimensions nchar=4; matrix\na AC-T\nb AC", "ends without the ;"),
        ("#NEXUS\nbegin data; format datatype=standard; matrix\na 01;", "DATATYPE=STANDARD cannot be read"),
    ];
    for (text, words) in cases {
        let message = read(text, TREE).unwrap_err();
        assert!(message.contains(words), "{text}: {message}");
    }
}

#[test]
fn other_programs_habits_read_the_same() {
    let clean = read(ALIGNMENT, TREE).unwrap();
    let matrix = "matrix\na ACGTACGT--ACGT\nb ACGTACCTGGACGT\nc ACTTACGAGGAC-T\n;end;";
    let morphology = "begin characters; dimensions nchar=1; format datatype=standard; matrix a 0 b 1 c 1; end;";
    let mixed = format!(
        "#NEXUS\n{morphology} begin data; dimensions nchar=14; format datatype=mixed(dna:1-7,dna:8-14); {matrix}"
    );
    let repeated_names = "3 14\na ACGTACG\nb ACGTACC\nc ACTTACG\n\na T--ACGT\nb TGGACGT\nc AGGAC-T\n";
    for (alignment, tree) in [(&*mixed, TREE), (repeated_names, " 3 1\n((a:0.1,b:0.1):0.05 #1,c:0.2);")] {
        let found = read(alignment, tree).unwrap();
        assert_eq!((found.alignment, found.tree), (clean.alignment.clone(), clean.tree.clone()));
    }
    let numbered = read("3 6\nHomo 1  ACG-TA\nHomo 2  ACGGTA\nPan  ACGGTT\n", "(Homo_1:0.1,Homo_2:0.2,Pan:0.3);");
    assert_eq!(numbered.unwrap().overview.taxa, 3);
    assert_eq!(
        read(&ALIGNMENT.replace("ACGTAC", "ARGYAK"), TREE).unwrap().alignment.alphabet,
        clean.alignment.alphabet
    );
}

#[test]
fn a_row_of_missing_data_is_as_if_it_were_not_there() {
    let with_row = read(&format!("{ALIGNMENT}>d\n??????????????\n"), "((a:0.1,b:0.1):0.05,(c:0.1,d:1):0.1);").unwrap();
    let clean = read(ALIGNMENT, TREE).unwrap();
    assert_eq!((with_row.alignment, with_row.tree), (clean.alignment, clean.tree));
    assert!(with_row.overview.warnings.iter().any(|warning| warning.contains("left out: d.")));
}

#[test]
fn dots_are_read_by_what_the_letters_show() {
    let clean = read(ALIGNMENT, TREE).unwrap().alignment;
    let a = "a ACGTACGT--ACGT\n";
    let b = "b ......C.GG....\n";
    let c = "c ..T....AGG..-.\n";
    let fasta = |rows: &[&str]| rows.iter().map(|row| format!(">{}", row.replace(' ', "\n"))).collect::<String>();
    let texts = [
        format!("CLUSTAL\n\n{a}{b}{c}"),
        format!("#NEXUS\nbegin data; dimensions nchar=14; format gap=-; matrix\n{a}{b}{c};end;"),
        fasta(&[b, c, a]),
        fasta(&[a, "b ACGTACCTGGACGT\n", c]),
        "3 14\nb ACGTACCTGGACGT\na ACGTACGT..ACGT\nc ACTTACGAGGAC.T\n".into(),
    ];
    for text in texts {
        assert_eq!(read(&text, TREE).unwrap().alignment, clean, "{text}");
    }
    let both = format!("3 14\n{a}b ...TACCTGGACGT\nc ACTTACGAGGAC-T\n");
    assert!(read(&both, TREE).unwrap_err().contains("line 3: the dots in taxon b could be"));
}

#[test]
fn pir_joined_files_and_bare_equals_signs_read_the_same() {
    let clean = read(ALIGNMENT, TREE).unwrap().alignment;
    let pir = ">P1;a\nA gene\nACGTACGT--ACGT*\n>P1;b\n\nACGTACCTGGACGT*\n>P1;c\nc, 13 bases\nACTTACGAGGAC-T*\n";
    assert_eq!(read(pir, TREE).unwrap().alignment, clean);
    assert_eq!(read(&ALIGNMENT.replace('>', "\u{feff}>"), TREE).unwrap().alignment, clean);
    let tree = "#NEXUS\nbegin trees; translate 1 a, 2 b|y=1, 3 c; tree t = ((1:0.1,2:0.1):0.05,3:0.2); end;";
    assert_eq!(read(&ALIGNMENT.replace(">b", ">b|y=1"), tree).unwrap().alignment.rows, clean.rows);
}

#[test]
fn pasted_listings_give_their_residues_and_words_are_refused() {
    let residues = |text: &str| {
        let read =
            File::new("pasted", text).read(|text| read_sequences(text, "pasted")).map_err(|error| error.to_string())?;
        Ok::<_, String>(read[0].1.to_uppercase().replace('-', ""))
    };
    for text in [
        "LOCUS x_1\nORIGIN\n  1 mkvlaagiwe hqd\n//\n",
        "  10  20  30\nMKVLAAGIWE HQD",
        ">P1;x\nA kinase\nMKVLAAGIWEHQD*",
    ] {
        assert_eq!(residues(text).as_deref(), Ok("MKVLAAGIWEHQD"), "{text}");
    }
    for text in ["Query 1 MKVLAAGIWEHQD 13", "kinase\nMKVLAAGIWEHQD"] {
        assert!(residues(text).unwrap_err().contains("looks like a word"), "{text}");
    }
}
