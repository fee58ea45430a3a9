//! The shape of the window's code, read from its sources: four layers, features that stand alone, and no ring.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const LAYERS: [&str; 4] = ["context", "widgets", "features", "shell"];

/// A module by its path from the crate's root, such as `window::shell::dock`.
type ModulePath = Vec<String>;
/// For each module, the others that its text names.
type Imports = BTreeMap<ModulePath, BTreeSet<ModulePath>>;

fn read_sources(folder: &Path, module: &[String], sources: &mut BTreeMap<ModulePath, String>) {
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let inner = if name == "mod" { module.to_vec() } else { [module, &[name]].concat() };
        if path.is_dir() {
            read_sources(&path, &inner, sources);
        } else {
            sources.insert(inner, std::fs::read_to_string(&path).unwrap());
        }
    }
}

/// Words, `::` and single signs, without the lines that are comments.
fn tokens(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    for mut rest in text.lines().map(str::trim).filter(|line| !line.starts_with("//")) {
        while !rest.is_empty() {
            let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
            let (token, after) =
                rest.split_at(if rest.starts_with("::") { 2 } else { word.max(rest.ceil_char_boundary(1)) });
            tokens.push(token);
            rest = after.trim_start();
        }
    }
    tokens
}

/// Takes one path from the front of `tokens`, and gives each path that it stands for: `a::{b, c}` is two.
fn take_paths<'t>(tokens: &mut &[&'t str]) -> Vec<Vec<&'t str>> {
    match **tokens {
        [head, "::", "{", ..] => {
            *tokens = &tokens[3..];
            let mut tails = Vec::new();
            while *tokens.first().expect("a closing brace") != "}" {
                tails.extend(take_paths(tokens).into_iter().filter(|tail| *tail != [","]));
            }
            *tokens = &tokens[1..];
            tails.into_iter().map(|tail| [vec![head], tail].concat()).collect()
        }
        [head, "::", ..] => {
            *tokens = &tokens[2..];
            take_paths(tokens).into_iter().map(|tail| [vec![head], tail].concat()).collect()
        }
        _ => tokens.split_off_first().map(|&last| vec![last]).into_iter().collect(),
    }
}

/// Follows `use` items and paths in the code alike, also through a module that was imported by name.
fn named_in(module: &ModulePath, sources: &BTreeMap<ModulePath, String>) -> BTreeSet<ModulePath> {
    let children = sources.keys().filter(|other| other.len() == module.len() + 1 && other.starts_with(module));
    let mut in_scope: BTreeMap<&str, &ModulePath> = children.map(|child| (&*child[module.len()], child)).collect();
    let tokens = tokens(&sources[module]);
    let mut rest = &tokens[..];
    let mut named = BTreeSet::new();
    while !rest.is_empty() {
        for path in take_paths(&mut rest).into_iter().filter(|path| path.len() > 1) {
            let mut full = match path[0] {
                "crate" => Vec::new(),
                "self" => module.clone(),
                "super" => module[..module.len() - 1].to_vec(),
                name if let Some(&known) = in_scope.get(name) => known.clone(),
                _ => continue,
            };
            for &step in &path[1..] {
                match step {
                    "self" => {}
                    "super" => _ = full.pop(),
                    name => full.push(name.into()),
                }
            }
            if let Some((whole, _)) = sources.get_key_value(&full) {
                in_scope.insert(&whole[whole.len() - 1], whole);
            }
            named.extend((1..=full.len()).rev().map(|end| full[..end].to_vec()).find(|it| sources.contains_key(it)));
        }
    }
    named.remove(module);
    named
}

fn imports_of(sources: &BTreeMap<ModulePath, String>) -> Imports {
    sources.keys().map(|module| (module.clone(), named_in(module, sources))).collect()
}

fn window() -> Imports {
    let mut sources = BTreeMap::new();
    read_sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../app/src/window"), &["window".into()], &mut sources);
    imports_of(&sources)
}

fn offences(imports: &Imports, is_forbidden: fn(&[String], &[String]) -> bool) -> Vec<String> {
    let pairs = imports.iter().flat_map(|(user, named)| named.iter().map(move |used| (user, used)));
    let forbidden = pairs.filter(|(user, used)| is_forbidden(user, used));
    forbidden.map(|(user, used)| format!("{} uses {}", user.join("::"), used.join("::"))).collect()
}

/// The window's own module is above every layer.
fn goes_up(user: &[String], used: &[String]) -> bool {
    let height = |module: &[String]| match module.get(1) {
        Some(name) => LAYERS.iter().position(|layer| layer == name).unwrap_or_else(|| panic!("{name} is no layer")),
        None => LAYERS.len(),
    };
    height(used) > height(user)
}

fn crosses_features(user: &[String], used: &[String]) -> bool {
    let is_feature = |module: &[String]| module.get(1).is_some_and(|layer| layer == "features");
    is_feature(user) && is_feature(used) && user.get(2) != used.get(2)
}

fn on_a_ring(imports: &Imports) -> Vec<String> {
    let leads_back = |start: &&ModulePath| {
        let mut reached = BTreeSet::new();
        let mut pending: Vec<_> = imports[*start].iter().collect();
        while let Some(module) = pending.pop() {
            if reached.insert(module) {
                pending.extend(&imports[module]);
            }
        }
        reached.contains(start)
    };
    imports.keys().filter(leads_back).map(|module| module.join("::")).collect()
}

#[test]
fn no_layer_uses_a_higher_one() {
    assert_eq!(offences(&window(), goes_up), [""; 0]);
}

#[test]
fn no_feature_uses_another() {
    assert_eq!(offences(&window(), crosses_features), [""; 0]);
}

#[test]
fn no_files_import_each_other_in_a_ring() {
    assert_eq!(on_a_ring(&window()), [""; 0]);
}

#[test]
fn each_way_of_breaking_the_shape_is_seen() {
    let sources = [
        ("window::context::jobs", "// crate::window::features::a\nfn f() { crate::window::shell::app::quit() }"),
        ("window::features::a", "use crate::window::{context::jobs::{self, Job}, features::b::Pane};"),
        ("window::features::b", "fn f() { inner::g() }"),
        ("window::features::b::inner", "use super::Pane;"),
        ("window::shell::app", ""),
    ];
    let imports =
        imports_of(&sources.map(|(path, text)| (path.split("::").map(Into::into).collect(), text.into())).into());
    assert_eq!(offences(&imports, goes_up), ["window::context::jobs uses window::shell::app"]);
    assert_eq!(offences(&imports, crosses_features), ["window::features::a uses window::features::b"]);
    assert_eq!(on_a_ring(&imports), ["window::features::b", "window::features::b::inner"]);
}
