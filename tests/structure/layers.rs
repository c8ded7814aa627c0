//! Each module uses only those below it.

use std::collections::{BTreeMap, BTreeSet};

use crate::{TextFile, sources};

/// The modules of the crate, lowest first, as docs/internals/architecture.md lists them.
const LAYERS: &[&str] = &[
    "time", "text", "pitch", "log", "control", "hardware", "picture", "basic", "media", "chips",
    "formats", "recipe", "machine", "listen", "audio", "album", "analysis", "profile", "record",
    "find", "encode", "open", "files", "player", "tui", "cli",
];

/// The modules whose own parts must also have no circle among them.
const LAYERED_WITHIN: &[&str] = &["profile", "record", "find", "open", "files"];

/// A module's path from the crate's root.
type Module = Vec<String>;

fn module_of(source: &TextFile) -> Module {
    let path = source.path.with_extension("");
    let names = path.iter().skip(1).map(|name| name.to_str().unwrap());
    names
        .filter(|&name| name != "mod")
        .map(str::to_owned)
        .collect()
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The paths that a `use` tree or a plain path at the start of `text` names, and the rest of it.
fn paths_at(text: &str) -> (Vec<Module>, &str) {
    let text = text.trim_start();
    if let Some(mut rest) = text.strip_prefix('{') {
        let mut paths = Vec::new();
        loop {
            let (inner, after) = paths_at(rest);
            paths.extend(inner);
            let end = after.find([',', '}']).unwrap();
            rest = &after[end + 1..];
            if after[end..].starts_with('}') {
                return (paths, rest);
            }
        }
    }
    let (name, rest) = text.split_at(text.find(|letter| !is_in_name(letter)).unwrap_or(0));
    let (mut paths, rest) = rest
        .strip_prefix("::")
        .map_or((vec![Vec::new()], rest), paths_at);
    for path in &mut paths {
        path.insert(0, name.to_owned());
    }
    (paths, rest)
}

/// All that a file names through `crate::` or `super::`, as paths from the crate's root.
fn imports(source: &TextFile) -> Vec<Module> {
    let text = &source.text;
    let starts = text
        .match_indices("crate::")
        .chain(text.match_indices("super::"));
    starts
        .filter(|&(at, _)| !text[..at].ends_with(|letter| is_in_name(letter) || letter == ':'))
        .flat_map(|(at, _)| paths_at(&text[at..]).0)
        .map(|path| {
            let mut resolved = module_of(source);
            for name in path {
                match name.as_str() {
                    "crate" => resolved.clear(),
                    "super" => drop(resolved.pop()),
                    _ => resolved.push(name),
                }
            }
            resolved
        })
        .collect()
}

#[test]
fn use_trees_and_relative_paths_are_read() {
    let source = TextFile {
        path: "src/find/search/mod.rs".into(),
        text: "use crate::{log::Log, time::{self, Tick as T}};\nfn f() { super::basic::g(); }"
            .into(),
    };
    let read: Vec<_> = imports(&source)
        .iter()
        .map(|path| path.join("::"))
        .collect();
    assert_eq!(
        read,
        ["log::Log", "time::self", "time::Tick", "find::basic::g"]
    );
}

#[test]
fn no_module_uses_one_above_it() {
    let height = |name: &str| LAYERS.iter().position(|layer| *layer == name);
    let mut faults = BTreeSet::new();
    for source in sources() {
        let (file, top) = (source.path.display(), &module_of(&source)[0]);
        if top == "lib" || top == "main" {
            continue;
        }
        let own = height(top).unwrap_or_else(|| panic!("{top} has no place in LAYERS"));
        for import in imports(&source) {
            let used = import.first().map_or("", String::as_str);
            if !used.is_empty() && height(used).is_none_or(|used| used > own) {
                faults.insert(format!("{file} uses {used}"));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// What is left of a graph once all that leads into no circle, or out of none, is taken away.
fn circles(mut edges: BTreeSet<(String, String)>) -> BTreeSet<(String, String)> {
    loop {
        let before = edges.clone();
        edges.retain(|(from, to)| {
            before.iter().any(|(next, _)| next == to) && before.iter().any(|(_, last)| last == from)
        });
        if edges == before {
            return edges;
        }
    }
}

#[test]
fn the_parts_of_a_module_do_not_use_each_other_in_a_circle() {
    let sources = sources();
    let modules: BTreeSet<Module> = sources.iter().map(module_of).collect();
    let mut siblings: BTreeMap<String, BTreeSet<_>> = BTreeMap::new();
    for source in &sources {
        let from = module_of(source);
        for to in imports(source) {
            let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
            let is_between_siblings =
                shared > 0 && shared < from.len().min(to.len()) && modules.contains(&to[..=shared]);
            if is_between_siblings && LAYERED_WITHIN.contains(&from[0].as_str()) {
                let edge = (from[shared].clone(), to[shared].clone());
                let parent = from[..shared].join("::");
                siblings.entry(parent).or_default().insert(edge);
            }
        }
    }
    let knots: BTreeMap<_, _> = siblings
        .into_iter()
        .map(|(parent, edges)| (parent, circles(edges)))
        .filter(|(_, edges)| !edges.is_empty())
        .collect();
    assert!(knots.is_empty(), "{knots:?}");
}
