//! Each of core's top-level modules uses only those before it.

use std::path::{Path, PathBuf};

const ORDER: &str = "progress wording escaping source ir syntax ops import files tool editor tensor kernels dialects eval analysis view report";

fn sources(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

/// The first name of each path from `crate::`, those in braces too.
fn used_modules(text: &str) -> Vec<&str> {
    let mut used = Vec::new();
    for path in text.split("crate::").skip(1) {
        let mut depth = 0;
        let mut starts = vec![0];
        for (at, character) in path.char_indices().take_while(|_| path.starts_with('{')) {
            depth += i32::from(character == '{') - i32::from(character == '}');
            match (depth, character) {
                (0, _) => break,
                (1, '{' | ',') => starts.push(at + 1),
                _ => {}
            }
        }
        let words = starts
            .into_iter()
            .map(|start| path[start..].trim_start().split(|c: char| !c.is_alphanumeric() && c != '_'));
        used.extend(words.filter_map(|mut words| words.next()).filter(|word| !word.is_empty()));
    }
    used
}

#[test]
fn paths_are_found_in_every_form() {
    let text = "use crate::{Progress, ir::{Op, view},\n eval}; crate::tensor::f(a, b)";
    assert_eq!(used_modules(text), ["Progress", "ir", "eval", "tensor"]);
}

#[test]
fn no_module_uses_a_later_one() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../core/src");
    let rank = |name: &str| ORDER.split(' ').position(|listed| listed == name);
    let mut breaches = Vec::new();
    for file in sources(&root).into_iter().filter(|file| *file != root.join("lib.rs")) {
        let path = file.strip_prefix(&root).unwrap();
        let module = Path::new(path.iter().next().unwrap()).file_stem().unwrap().to_str().unwrap();
        assert!(rank(module).is_some(), "give {module} its place in ORDER");
        let text = std::fs::read_to_string(&file).unwrap();
        // A unit test may parse its input, whatever it tests.
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let later = used_modules(code).into_iter().filter(|used| rank(used) > rank(module));
        breaches.extend(later.map(|used| format!("{} uses {used}", path.display())));
    }
    assert!(breaches.is_empty(), "{breaches:#?}");
}
