//! The host's modules import one way, as the diagram in `docs/architecture.md` shows.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each module's line in the diagram. The names end where a description begins.
fn layers() -> BTreeMap<&'static str, usize> {
    let diagram = include_str!("../docs/architecture.md").split("```").nth(1);
    let lines = diagram.unwrap().lines().enumerate();
    let names = |(depth, line): (usize, &'static str)| {
        let names = line.split('|').next().unwrap().split_whitespace();
        names.map(move |name| (name, depth))
    };
    lines.flat_map(names).collect()
}

/// The code of a file, or of all in a folder, without comments and unit tests. Each `super::`
/// that leaves the module is written as `crate::`.
fn code(path: &Path, depth: usize) -> String {
    if path.is_dir() {
        let entries = fs::read_dir(path)
            .unwrap()
            .map(|entry| entry.unwrap().path());
        let entries = entries.filter(|entry| !entry.to_string_lossy().ends_with("tests.rs"));
        let own = |entry: &Path| usize::from(!entry.ends_with("mod.rs"));
        return entries
            .map(|entry| code(&entry, depth + own(&entry)))
            .collect();
    }
    let text = fs::read_to_string(path).unwrap();
    let lines = text.split("mod tests {").next().unwrap().lines();
    let lines: Vec<_> = lines
        .filter(|line| !line.trim().starts_with("//"))
        .collect();
    lines
        .join("\n")
        .replace(&"super::".repeat(depth), "crate::")
}

fn modules() -> BTreeMap<String, String> {
    let entries = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap();
    let modules = entries.map(|entry| entry.unwrap().path()).map(|path| {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        (name, code(&path, 1))
    });
    modules
        .filter(|(name, _)| name != "lib" && name != "main")
        .collect()
}

/// The names that follow `crate::`, alone or in a group.
fn imports(code: &str) -> BTreeSet<&str> {
    let paths = code
        .split("crate::")
        .skip(1)
        .flat_map(|rest| match rest.strip_prefix('{') {
            Some(group) => group.split("};").next().unwrap().split(',').collect(),
            None => vec![rest],
        });
    let is_in_name = |ch: char| ch.is_alphanumeric() || ch == '_';
    paths
        .filter_map(|path| path.trim().split(|ch| !is_in_name(ch)).next())
        .collect()
}

#[test]
fn a_module_imports_only_from_the_layers_below_it() {
    let (layers, modules) = (layers(), modules());
    assert!(
        layers.keys().eq(modules.keys()),
        "the diagram must name every module"
    );
    for (name, code) in &modules {
        for used in imports(code).into_iter().filter(|used| used != name) {
            let is_below = layers
                .get(used)
                .is_none_or(|depth| *depth > layers[&**name]);
            assert!(is_below, "{name} imports {used}, which is not below it");
        }
    }
    assert!(imports(&modules["call"]).contains("lobby"));
}

#[test]
fn each_layer_keeps_to_its_job() {
    let doors = ["wheel", "letters", "tt::", "fiction", "best/"];
    let forbidden: [(&str, &[&str]); 4] = [
        ("store", &doors),
        (
            "config",
            &["wheel::", "letters::", "tt::", "fiction::", "web::Server"],
        ),
        ("lobby", &["crate::store", "crate::services", "rusqlite"]),
        ("transport", &["Handler"]),
    ];
    let modules = modules();
    for (module, words) in forbidden {
        for word in words {
            assert!(!modules[module].contains(word), "{module} has {word}");
        }
    }
}
