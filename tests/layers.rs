//! Imports run one way: a layer uses only those above it, and no files form a cycle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const LAYERS: [&str; 19] = [
    "text",
    "language",
    "html",
    "game",
    "protocol",
    "ai",
    "sys",
    "bots",
    "transcript",
    "arena",
    "check",
    "table",
    "review",
    "tune",
    "league",
    "server",
    "tools",
    "cli",
    "python",
];
/// Layers that may not use all of those above them, with the ones that they may.
const NARROWER: [(&str, &[&str]); 4] = [
    ("game", &["text"]),
    ("protocol", &["text", "game"]),
    ("sys", &["text", "language"]),
    ("ai", &["text", "game"]),
];

/// Like `["game", "view", "turn"]`.
type Module = Vec<String>;
/// Each file's code, without its comments.
type Sources = BTreeMap<Module, String>;

fn read_folder(folder: &Path, module: &[String], sources: &mut Sources) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let inner = if name == "mod" { module.to_vec() } else { [module, &[name]].concat() };
        if path.is_dir() {
            read_folder(&path, &inner, sources);
        } else if !module.is_empty() && path.extension().unwrap() == "rs" {
            let text = std::fs::read_to_string(&path).unwrap();
            let code: Vec<&str> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
            sources.insert(inner, code.join("\n"));
        }
    }
}

fn sources() -> Sources {
    let mut sources = Sources::new();
    read_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut sources);
    sources
}

fn is_in_a_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Takes `a::b` or `a::{b, c::d}` off the front of `code`, and returns each path in it.
fn take_paths(code: &mut &str) -> Vec<Module> {
    if let Some(rest) = code.strip_prefix('{') {
        let (mut paths, mut rest) = (Vec::new(), rest.trim_start());
        while !rest.starts_with('}') {
            paths.extend(take_paths(&mut rest));
            rest = rest[rest.find([',', '}']).unwrap()..].trim_start_matches(',').trim_start();
        }
        *code = &rest[1..];
        return paths;
    }
    let (name, rest) = code.split_at(code.find(|c| !is_in_a_name(c)).unwrap_or(code.len()));
    *code = rest.strip_prefix("::").unwrap_or(rest);
    let tails = if rest.starts_with("::") { take_paths(code) } else { vec![Vec::new()] };
    tails.into_iter().map(|tail| [vec![name.to_owned()], tail].concat()).collect()
}

fn paths_in(mut code: &str) -> Vec<Module> {
    let mut paths = Vec::new();
    while let Some(start) = code.find(is_in_a_name) {
        code = &code[start..];
        paths.extend(take_paths(&mut code).into_iter().filter(|path| path.len() > 1));
    }
    paths
}

/// A file's `pub use` statements, and the rest of it up to its unit tests.
fn split_exports(code: &str) -> (String, String) {
    let code = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
    code.split_inclusive(';')
        .partition(|statement| statement.contains("pub use ") || statement.contains(") use "))
}

/// The file that defines what `path` names in `from`, if it is one of ours.
fn resolve(sources: &Sources, from: &Module, path: &[String]) -> Option<Module> {
    let mut module = from.clone();
    for (index, name) in path.iter().enumerate() {
        let child = [&module[..], std::slice::from_ref(name)].concat();
        match name.as_str() {
            "crate" => module.clear(),
            "super" => drop(module.pop()),
            "self" => {}
            _ if sources.contains_key(&child) => module = child,
            _ if index == 0 => return None,
            _ => {
                let exports = paths_in(&split_exports(sources.get(&module)?).0);
                let export = exports.iter().find(|export| export.last() == Some(name));
                return export.map_or(Some(module.clone()), |export| resolve(sources, &module, export));
            }
        }
    }
    Some(module)
}

fn upward_imports(sources: &Sources) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for (module, code) in sources {
        let above = &LAYERS[..LAYERS.iter().position(|&layer| layer == module[0]).expect("it is in a layer")];
        let allowed =
            NARROWER.iter().find(|(layer, _)| *layer == module[0]).map_or(above, |(_, allowed)| allowed);
        for used in paths_in(code).iter().filter_map(|path| resolve(sources, module, path)) {
            if used.first().is_some_and(|layer| *layer != module[0] && !allowed.contains(&layer.as_str())) {
                found.insert(format!("{} uses {}", module.join("/"), used.join("/")));
            }
        }
    }
    found
}

/// The files that are part of a cycle of imports.
fn files_in_cycles(sources: &Sources) -> Vec<String> {
    let imports_of = |(module, code): (&Module, &String)| {
        let used =
            paths_in(&split_exports(code).1).into_iter().filter_map(|path| resolve(sources, module, &path));
        (module.clone(), used.filter(|used| used != module).collect())
    };
    let imports: BTreeMap<Module, BTreeSet<Module>> = sources.iter().map(imports_of).collect();
    let reaches_itself = |module: &&Module| {
        let (mut seen, mut waiting) = (BTreeSet::new(), vec![*module]);
        while let Some(next) = waiting.pop() {
            waiting.extend(imports.get(next).into_iter().flatten().filter(|&used| seen.insert(used)));
        }
        seen.contains(module)
    };
    imports.keys().filter(reaches_itself).map(|module| module.join("/")).collect()
}

#[test]
fn no_import_runs_upward() {
    assert_eq!(upward_imports(&sources()), BTreeSet::new());
}

#[test]
fn no_files_import_each_other() {
    assert_eq!(files_in_cycles(&sources()), [""; 0]);
}

#[test]
fn both_checks_catch_a_wrong_import_through_a_re_export() {
    let mut sources = sources();
    let tile = sources.get_mut(&vec!["game".to_owned(), "tile".to_owned()]).unwrap();
    *tile = format!("use super::{{Mode, TileSet}};\nuse crate::sys::Error;\n{tile}");
    assert!(upward_imports(&sources).contains("game/tile uses sys/error"));
    assert!(files_in_cycles(&sources).contains(&"game/tile_set".to_owned()));
}

#[test]
fn only_the_system_layer_knows_the_system() {
    let is_native = |code: &str| {
        ["rustix", "os::unix", "os::fd", "signal_hook", "libc::", "os::windows", "windows_sys", "(windows)"]
            .iter()
            .any(|it| code.contains(it))
    };
    let users: BTreeSet<String> = sources()
        .into_iter()
        .filter(|(_, code)| is_native(code))
        .map(|(module, _)| module[0].clone())
        .collect();
    assert_eq!(users, BTreeSet::from(["sys".to_owned()]));
}

#[test]
fn the_architecture_page_lists_the_layers_in_order() {
    let (first_section, _) = include_str!("../docs/architecture.md").split_once("\n## ").unwrap();
    let listed: Vec<&str> =
        first_section.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next()).collect();
    assert_eq!(listed, LAYERS);
    let folders: BTreeSet<String> = sources().into_keys().map(|module| module[0].clone()).collect();
    assert_eq!(folders, LAYERS.map(String::from).into());
}
