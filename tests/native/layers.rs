//! The library's modules form the layers of `docs/development.md`, and none imports itself by way of another.

use crate::path;
use std::collections::{BTreeMap, BTreeSet};

/// From the top. A module may use those on its own line and below.
const LAYERS: [&str; 8] = [
    "export",
    "plot",
    "study explore gaps deletions run",
    "infer",
    "report alignment_view",
    "input pipeline simulate summary align ancestry",
    "model formats",
    "tree alignment numbering alphabet genetic_code numeric random error limits progress processor wording glossary typed",
];

type Imports = BTreeMap<String, BTreeSet<String>>;

fn layer(module: &str) -> Option<usize> {
    LAYERS.iter().position(|line| line.split(' ').any(|name| name == module))
}

/// For each top-level module, the others that its code names. Unit tests may use any.
fn imports() -> Imports {
    let mut imports = Imports::new();
    for entry in walkdir::WalkDir::new(path("src")).into_iter().map(Result::unwrap) {
        let file = entry.path().strip_prefix(path("src")).unwrap().to_string_lossy().into_owned();
        let module = file.split(['/', '\\', '.']).next().unwrap();
        if !file.ends_with(".rs") || file.ends_with("tests.rs") || ["bin", "lib"].contains(&module) {
            continue;
        }
        let text = std::fs::read_to_string(entry.path()).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let used = imports.entry(module.to_owned()).or_default();
        for rest in code.split("crate::").skip(1) {
            let names: Vec<&str> = match rest.strip_prefix('{') {
                Some(group) => group.split(';').next().unwrap().split(',').collect(),
                None => vec![rest],
            };
            for name in names {
                let name = name.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
                // These two are exported at the top, but live in modules.
                let name = match name {
                    "RunError" => "error",
                    "row" => "formats",
                    name => name,
                };
                used.extend((name != module && layer(name).is_some()).then(|| name.to_owned()));
            }
        }
    }
    imports
}

/// The modules that remain after those which import none of the rest are taken away, again and again.
fn in_or_above_a_cycle(mut imports: Imports) -> Vec<String> {
    while let Some(leaf) = imports.keys().find(|&name| imports[name].iter().all(|used| !imports.contains_key(used))) {
        imports.remove(&leaf.clone());
    }
    imports.into_keys().collect()
}

#[test]
fn no_module_uses_one_above_it() {
    for (module, used) in imports() {
        let own = layer(&module).unwrap_or_else(|| panic!("give {module} a layer, here and in docs/development.md"));
        let above: Vec<_> = used.iter().filter(|name| layer(name) < Some(own)).collect();
        assert!(above.is_empty(), "{module} uses {above:?}");
    }
}

#[test]
fn no_modules_import_each_other() {
    let mut imports = imports();
    assert_eq!(in_or_above_a_cycle(imports.clone()), Vec::<String>::new());
    imports.get_mut("summary").unwrap().insert("pipeline".into());
    assert!(in_or_above_a_cycle(imports).contains(&"summary".to_owned()));
}
