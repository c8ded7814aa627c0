//! Finds the collection that a file belongs to, and what its documents say of the file.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::{self, Component, Path, PathBuf};

use super::InputOptions;
use crate::album::Input;
use crate::formats::Content;
use crate::formats::hvsc::songlengths;
use crate::formats::hvsc::stil::{self, Description};
use crate::open::{Cause, Contents, Diagnostic, LARGEST_FILE};
use crate::time::Seconds;

pub const LENGTHS: &str = "DOCUMENTS/Songlengths.md5";
pub const STIL: &str = "DOCUMENTS/STIL.txt";
/// The bytes of a document that are read at a time.
const PIECE: usize = 32 << 10;
/// For this many files, scanning for each is quicker than taking the lines apart.
const FEW: usize = 4;

/// A file to look up, and the names that STIL may have for it, the likeliest first.
struct Query<'a> {
    input: &'a mut Input,
    paths: Vec<String>,
}

/// Gives each input its entry, in one pass through each document.
pub(super) fn consult(contents: &mut Contents, options: &InputOptions) {
    if options.open.raw {
        return;
    }
    let named = usable_root(options, contents);
    let mut roots = Roots::default();
    let mut queries: BTreeMap<PathBuf, Vec<Query>> = BTreeMap::new();
    for input in &mut contents.inputs {
        let (root, path) = roots.locate(&input.path).unzip();
        if let Some(root) = named.clone().or(root) {
            let paths = path.into_iter().collect();
            queries
                .entry(root)
                .or_default()
                .push(Query { input, paths });
        }
    }
    for (root, mut queries) in queries {
        let mut read = |name, add: fn(&Path, &mut [Query]) -> Result<(), Cause>| {
            let path = document(&root, name)?;
            let cause = add(&path, &mut queries).err()?;
            Some(Diagnostic::new(&path, cause))
        };
        contents.warnings.extend(read(LENGTHS, add_lengths));
        contents.warnings.extend(read(STIL, add_descriptions));
    }
}

/// A stale variable should not fail every command, so it is only a warning.
fn usable_root(options: &InputOptions, contents: &mut Contents) -> Option<PathBuf> {
    named_root(options).unwrap_or_else(|problem| {
        match problem.cause {
            Cause::StaleHvsc => contents.warnings.push(problem),
            _ => contents.errors.push(problem),
        }
        None
    })
}

/// The root at or next to the folder that the user or the environment names, if either does.
pub fn named_root(options: &InputOptions) -> Result<Option<PathBuf>, Diagnostic> {
    let (named, cause) = match (&options.hvsc, &options.hvsc_base) {
        (Some(named), _) => (named, Cause::NotHvsc),
        (None, Some(named)) => (named, Cause::StaleHvsc),
        (None, None) => return Ok(None),
    };
    let near = [named.clone(), named.join("C64Music"), named.join("..")];
    let root = near.into_iter().find(|folder| is_root(folder));
    root.map(Some).ok_or_else(|| Diagnostic::new(named, cause))
}

/// The root of the collection that a folder is in.
pub fn root_above(folder: &Path) -> Option<PathBuf> {
    folder
        .ancestors()
        .find(|folder| is_root(folder))
        .map(PathBuf::from)
}

/// The text of one of a collection's documents, or as much of it as can be read.
pub fn read_whole(root: &Path, name: &str) -> String {
    let mut text = String::new();
    if let Some(path) = document(root, name) {
        let add = |piece: &str| {
            text.push_str(piece);
            Continue(())
        };
        read_document(&path, '/', add).ok();
    }
    text
}

/// Each tune's lengths, by its file's digest.
pub type ListedLengths = BTreeMap<songlengths::SidDigest, Vec<Option<Seconds>>>;

/// The lengths of every collection that one of these files is in, or of the one that is named.
pub fn all_lengths<'a>(
    files: impl Iterator<Item = &'a Path>,
    options: &InputOptions,
) -> Result<ListedLengths, Diagnostic> {
    let mut roots = Roots::default();
    // A stale variable is passed over, as when tunes are opened.
    let named = match named_root(options) {
        Err(_) if options.hvsc.is_none() => None,
        named => named?,
    };
    let found: BTreeSet<_> = match named {
        Some(root) => [root].into(),
        None => files
            .filter_map(|file| Some(roots.locate(file)?.0))
            .collect(),
    };
    let mut lengths = ListedLengths::new();
    for path in found.iter().filter_map(|root| document(root, LENGTHS)) {
        let add = |text: &str| {
            lengths.extend(songlengths::entries(text).map(|entry| (entry.digest, entry.lengths())));
            Continue(())
        };
        read_document(&path, ';', add).map_err(|cause| Diagnostic::new(&path, cause))?;
    }
    Ok(lengths)
}

/// Copying between file systems can change the case of every name.
fn document(root: &Path, name: &str) -> Option<PathBuf> {
    let spellings = [name.to_owned(), name.to_lowercase(), name.to_uppercase()];
    let mut paths = spellings.into_iter().map(|name| root.join(name));
    paths.find(|path| path.is_file())
}

fn is_root(folder: &Path) -> bool {
    document(folder, LENGTHS).is_some() || document(folder, STIL).is_some()
}

/// Which folders are the root of a collection, for those that have been looked at.
#[derive(Default)]
struct Roots(HashMap<PathBuf, bool>);

impl Roots {
    /// The root above a file, and the file's path as the documents write it, in lower case.
    fn locate(&mut self, file: &Path) -> Option<(PathBuf, String)> {
        let climbs = |path: &PathBuf| path.components().any(|step| step == Component::ParentDir);
        let as_named = path::absolute(file).ok().filter(|path| !climbs(path));
        (as_named.and_then(|path| self.above(&path)))
            .or_else(|| self.above(&file.canonicalize().ok()?))
    }

    fn above(&mut self, file: &Path) -> Option<(PathBuf, String)> {
        let root = file.ancestors().skip(1).find(|&folder| {
            let known = self.0.entry(folder.to_owned());
            *known.or_insert_with(|| is_root(folder))
        })?;
        let steps = file.strip_prefix(root).ok()?.iter();
        let path: String = steps.map(|step| format!("/{}", step.display())).collect();
        Some((root.to_owned(), path.to_ascii_lowercase()))
    }
}

/// Hands over a document in pieces of whole entries, each of which begins with `mark`, until `search` has had enough.
/// Setting up memory for all of it would take longer than the search.
fn read_document(
    path: &Path,
    mark: char,
    mut search: impl FnMut(&str) -> ControlFlow<()>,
) -> Result<(), Cause> {
    let file = File::open(path)?;
    if file.metadata()?.len() > LARGEST_FILE {
        return Err(Cause::TooLarge);
    }
    let mut reader = BufReader::with_capacity(PIECE, file);
    let mut decoder = encoding_rs::WINDOWS_1252.new_decoder();
    let mut text = String::new();
    loop {
        let (bytes, kept) = (reader.fill_buf()?, text.len());
        if bytes.is_empty() {
            _ = search(&text);
            return Ok(());
        }
        text.reserve(4 * PIECE);
        let (_, read, _) = decoder.decode_to_string(bytes, &mut text, false);
        reader.consume(read);
        let mut marks = text[kept..].rmatch_indices(mark).map(|(at, _)| kept + at);
        if let Some(last) = marks.find(|&at| text[..at].ends_with(['\n', '\r'])) {
            if search(&text[..last]).is_break() {
                return Ok(());
            }
            text.drain(..last);
        }
    }
}

fn add_lengths(document: &Path, queries: &mut [Query]) -> Result<(), Cause> {
    let mut wanted: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for query in queries {
        let Content::Sid(file) = &query.input.content else {
            continue;
        };
        wanted.entry(file.digest).or_default().push(query);
    }
    read_document(document, ';', |text| {
        if wanted.len() <= FEW && !wanted.keys().any(|print| print.may_be_in(text)) {
            return Continue(());
        }
        for entry in songlengths::entries(text) {
            for query in wanted.remove(&entry.digest).into_iter().flatten() {
                query.input.hvsc.lengths = entry.lengths();
                // This is how a file that was copied or renamed finds its description.
                query.paths.extend(entry.path.map(str::to_ascii_lowercase));
            }
        }
        if wanted.is_empty() {
            Break(())
        } else {
            Continue(())
        }
    })
}

fn add_descriptions(document: &Path, queries: &mut [Query]) -> Result<(), Cause> {
    let paths = queries.iter().flat_map(|query| &query.paths);
    let mut wanted: BTreeMap<String, Option<Description>> = paths
        .flat_map(|path| [path, folder_of(path)])
        .map(|path| (path.to_owned(), None))
        .collect();
    let mut path = String::new();
    read_document(document, '/', |text| {
        for entry in stil::entries(text) {
            entry.path.clone_into(&mut path);
            path.make_ascii_lowercase();
            if let Some(description) = wanted.get_mut(&path) {
                *description = Some(entry.parse());
            }
        }
        // A folder may have no entry. If it has one, that is among those of the folder above it.
        let is_settled = |(name, found): (&String, &Option<Description>)| {
            let above = name.strip_suffix('/').map(folder_of);
            found.is_some() || above.is_some_and(|above| !path.starts_with(above))
        };
        if wanted.iter().all(is_settled) {
            Break(())
        } else {
            Continue(())
        }
    })?;
    let described = |path: &str| wanted.get(path)?.as_ref();
    for Query { input, paths } in queries {
        let of_file = paths.iter().find_map(|path| described(path));
        let of_folder = paths.iter().find_map(|path| described(folder_of(path)));
        input.hvsc.description = of_file.cloned().unwrap_or_default();
        input.hvsc.folder_comment = of_folder.map(|folder| folder.whole.comments.join(" ").into());
    }
    Ok(())
}

fn folder_of(path: &str) -> &str {
    path.trim_end_matches(|character| character != '/')
}
