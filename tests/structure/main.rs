//! The shape of the source and the docs, read as text.

mod layers;
mod links;
mod names;

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// A file of the project, with its path from the project's root.
struct TextFile {
    path: PathBuf,
    text: String,
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The files with an extension, at or below a path of the project.
fn files(below: &str, extension: &str) -> Vec<TextFile> {
    let entries = WalkDir::new(root().join(below)).sort_by_file_name();
    entries
        .into_iter()
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.extension().is_some_and(|found| found == extension))
        .map(|path| TextFile {
            text: fs::read_to_string(&path).unwrap(),
            path: path.strip_prefix(root()).unwrap().to_owned(),
        })
        .collect()
}

/// The files of `src`, without their comments and unit tests.
fn sources() -> Vec<TextFile> {
    let mut sources = files("src", "rs");
    for source in &mut sources {
        let code = source.text.split("#[cfg(test)]\nmod ").next().unwrap();
        let lines: Vec<_> = code
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"))
            .collect();
        source.text = lines.join("\n");
    }
    sources
}
