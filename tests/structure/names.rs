//! A name has one meaning.

use std::collections::BTreeMap;

use crate::sources;

/// The most type names that may be defined more than once.
const MOST_REPEATED: usize = 24;

/// The type that a line at the top level of a file defines.
fn type_defined_by(line: &str) -> Option<&str> {
    let item = match line.strip_prefix("pub") {
        Some(rest) => rest.split_once(' ')?.1,
        None => line,
    };
    let (keyword, rest) = item.split_once(' ')?;
    let name = rest
        .split(|letter: char| !letter.is_alphanumeric())
        .next()?;
    ["struct", "enum", "trait", "type"]
        .contains(&keyword)
        .then_some(name)
}

#[test]
fn few_type_names_are_defined_twice() {
    let sources = sources();
    let mut places: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for source in &sources {
        for name in source.text.lines().filter_map(type_defined_by) {
            places.entry(name).or_default().push(&source.path);
        }
    }
    assert!(places.contains_key("Recipe"));
    places.retain(|_, files| files.len() > 1);
    let rows: Vec<_> = places.iter().map(|row| format!("{row:?}")).collect();
    assert!(rows.len() <= MOST_REPEATED, "{}", rows.join("\n"));
}
