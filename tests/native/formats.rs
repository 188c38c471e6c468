//! Every format, written as its programs write it, reads back the same.

use indelscope::alignment::Alignment;
use indelscope::alphabet::{Alphabet, GAP, UNKNOWN};
use indelscope::formats::{File, fasta, newick, read_alignment, read_tree};
use indelscope::input::Dataset;
use indelscope::random::{Purpose, stream};
use indelscope::tree::{Draft, DraftNode, Tree};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::RngExt;
use rand::seq::SliceRandom;
use std::io::Write;

/// Random rows with no empty column, whose first residues settle the alphabet.
fn random_alignment(seed: u64, taxa: usize, columns: usize) -> Alignment {
    let mut rng = stream(seed, Purpose::Simulate, 0);
    let alphabet = if rng.random() { Alphabet::Dna } else { Alphabet::Protein };
    let mut code = |column: usize| match rng.random_range(0..10) {
        _ if column < 12 => alphabet.states() as u8 - 1,
        0 | 1 => GAP,
        2 => UNKNOWN,
        _ => rng.random_range(0..alphabet.states() as u8),
    };
    let rows = (0..taxa).map(|_| (0..columns).map(&mut code).collect()).collect();
    let mut alignment = Alignment::new(alphabet, (1..=taxa).map(|n| format!("t{n}")).collect(), rows);
    alignment.drop_empty_columns();
    alignment.numbering = Default::default();
    alignment
}

fn written(alignment: &Alignment, width: usize) -> Vec<String> {
    let taxa = alignment.rows.len();
    let columns = alignment.columns();
    let letters =
        |row: &Vec<u8>| row.iter().map(|&code| char::from(alignment.alphabet.letter(code))).collect::<String>();
    let rows: Vec<String> = alignment.rows.iter().map(letters).collect();
    let dot = |(a, b): (char, char)| if a == b && a != '-' { '.' } else { a };
    let dotted: Vec<String> = (0..taxa)
        .map(|r| rows[r].chars().zip(rows[0].chars()).map(|pair| if r > 0 { dot(pair) } else { pair.0 }).collect())
        .collect();
    type Line<'a> = &'a dyn Fn(&str, &str, usize) -> String;
    let piece = |rows: &[String], r: usize, at: usize, line: Line| {
        line(&alignment.names[r], &rows[r][at..columns.min(at + width)], at) + "\n"
    };
    let starts = || (0..columns).step_by(width);
    let interleaved = |rows: &[String], line: Line| {
        starts().map(|at| (0..taxa).map(|r| piece(rows, r, at, line)).collect::<String>() + "\n").collect::<String>()
    };
    let sequential = |rows: &[String], line: Line| {
        (0..taxa)
            .flat_map(|r| starts().map(move |at| (r, at)))
            .map(|(r, at)| piece(rows, r, at, line))
            .collect::<String>()
    };
    let named: Line = &|name, letters, _| format!("{name}   {letters}");
    let relaxed: Line = &|name, letters, at| if at == 0 { format!("{name} {letters}") } else { letters.into() };
    let strict: Line = &|name, letters, at| if at == 0 { format!("{name:<10}{letters}") } else { letters.into() };
    let paml: Line = &|name, letters, at| if at == 0 { format!("\n{name}\n{letters}") } else { letters.into() };
    let nexus = |format: &str, matrix: String| {
        format!(
            "#NEXUS\nbegin data; dimensions ntax={taxa} nchar={columns};\nformat {format};\nmatrix\n{matrix};\nend;\n"
        )
    };
    vec![
        fasta::write(alignment.alphabet, &alignment.names, &alignment.rows),
        sequential(&dotted, &|name, letters, at| if at == 0 { format!(">{name}\n{letters}") } else { letters.into() }),
        format!("{taxa} {columns}\n{}", sequential(&rows, relaxed)),
        format!(" {taxa} {columns}\n{}", interleaved(&rows, strict)),
        format!("{taxa} {columns}\n{}", interleaved(&rows, named)),
        format!("{taxa} {columns}\n{}\nNotes on the data.\n", sequential(&dotted, paml)),
        format!(
            "{taxa} {columns} I\n{}\n\n{}",
            alignment.names.join("\n"),
            interleaved(&dotted, &|_, letters, at| format!("{letters} {at}"))
        ),
        format!("CLUSTAL W\n\n{}", interleaved(&rows, &|name, letters, at| format!("{name}  {letters} {at}"))),
        format!("# STOCKHOLM 1.0\n{}#=GC RF xx\n//\n", interleaved(&rows, named).replace('-', ".")),
        nexus("gap=-", sequential(&rows, relaxed)),
        nexus(
            "interleave=yes matchchar=. gap=+ missing=-",
            interleaved(&dotted, &|name, letters, at| {
                format!("'{name}' {} [{at}]", letters.replace('-', "+").replace('X', "-"))
            }),
        ),
    ]
}

/// The same tree with every node's children in a random order.
fn shuffled(tree: &Tree, seed: u64) -> String {
    fn text(tree: &Tree, v: usize, rng: &mut indelscope::random::Rng) -> String {
        let node = &tree.nodes()[v];
        let children = (v + 1..tree.nodes().len()).filter(|&w| tree.nodes()[w].parent as usize == v);
        let mut parts: Vec<String> = children.map(|w| text(tree, w, rng)).collect();
        parts.shuffle(rng);
        let body = if node.is_tip() {
            tree.names()[node.tips.start as usize].clone()
        } else {
            format!("({})", parts.join(","))
        };
        format!("{body}:{}", node.branch_length)
    }
    text(tree, 0, &mut stream(seed, Purpose::Simulate, 1)) + ";"
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn alignments_read_back(seed: u64, taxa in 3..12usize, columns in 40..150usize, width in 20..70usize, end in prop::sample::select(vec!["\n", "\r\n", "\r"])) {
        let alignment = random_alignment(seed, taxa, columns);
        for text in written(&alignment, width) {
            let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
            packed.write_all(text.replace('\n', end).as_bytes()).unwrap();
            let read = File::new("a", packed.finish().unwrap()).read(read_alignment);
            prop_assert_eq!(read.as_ref(), Ok(&alignment), "{}", text);
        }
    }

    #[test]
    fn trees_read_back_under_any_names(seed: u64, names in prop::collection::hash_set("[ -~é]{0,8}[a-z]", 3..20)) {
        let shape = Tree::random(names.len(), 0.1, &mut stream(seed, Purpose::Simulate, 0));
        let mut names: Vec<String> = names.into_iter().collect();
        names.sort();
        let node = |node: &indelscope::tree::Node| DraftNode {
            parent: node.parent as usize,
            branch_length: node.branch_length,
            name: node.is_tip().then(|| names[node.tips.start as usize].clone()),
        };
        let tree = Draft { nodes: shape.nodes().iter().map(node).collect(), ..Draft::default() }.finish(|_| true);
        let text = newick::write(&tree);
        for text in [format!("#NEXUS\nbegin trees;\ntree * 'my tree' [&lnP=-1] = [&R] {text}\nend;"), text] {
            prop_assert_eq!(&read_tree(&text).unwrap().finish(|_| true), &tree, "{}", text);
        }
    }

    #[test]
    fn the_order_of_rows_and_children_changes_nothing(seed: u64, taxa in 3..12usize, rooting in prop::sample::select(vec!["", "[&U]"])) {
        let alignment = random_alignment(seed, taxa, 60);
        let tree = Tree::random(taxa, 0.5, &mut stream(seed, Purpose::Simulate, 0));
        let read = |order: u64| {
            let mut rows: Vec<_> = alignment.names.iter().cloned().zip(alignment.rows.clone()).collect();
            rows.shuffle(&mut stream(order, Purpose::Simulate, 0));
            let (names, rows): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
            let files = [fasta::write(alignment.alphabet, &names, &rows), format!("{rooting}{}", shuffled(&tree, order))];
            let dataset = Dataset::read(&File::new("a", &*files[0]), &File::new("t", &*files[1])).unwrap();
            (dataset.alignment, dataset.tree, dataset.overview.statistics)
        };
        prop_assert_eq!(read(1), read(2));
    }

    /// A smaller, seeded twin of the fuzzers in `fuzz/`.
    #[test]
    fn damaged_files_never_panic(seed: u64, edits in prop::collection::vec((any::<prop::sample::Index>(), "[ \n;:()\\[\\]'=#>{é0-9A-]{0,3}", 0..30usize), 1..5)) {
        let tree = "#NEXUS\nbegin trees; translate 1 a, 2 'b c'; tree t = [&U] ((1:1,2[x]:2e-1)9:0,d:1);\nend;";
        for text in written(&random_alignment(seed, 3, 30), 20).into_iter().chain([tree.into(), tree[54..].into()]) {
            let mut letters: Vec<char> = text.chars().collect();
            for (at, new, removed) in &edits {
                let at = at.index(letters.len() + 1);
                letters.splice(at..letters.len().min(at + removed), new.chars());
            }
            let text: String = letters.into_iter().collect();
            if let Ok(alignment) = read_alignment(&text) {
                prop_assert!(alignment.rows.iter().all(|row| row.len() == alignment.columns()));
            }
            let _ = indelscope::input::read_tree(&File::new("t", text));
        }
    }
}
