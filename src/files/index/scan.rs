//! Gathers an index's entries from the disk, the cache and HVSC's documents.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use rayon::prelude::*;

use super::{IndexEntry, IndexedHeader};
use crate::control::{Cancelled, Control};
use crate::files::hvsc;
use crate::files::walk;
use crate::files::write::PendingFile;
use crate::formats::hvsc::{songlengths, stil};
use crate::formats::psid::SidFile;

/// The most paths that a folder shows or an index covers: eight times HVSC.
pub const MOST_PATHS: usize = 500_000;
/// A `.sid` file holds at most 64 KiB after its header.
const LARGEST_SID: u64 = 65 << 10;
/// Part of a cache's name. Raise it when [`IndexedHeader`] changes.
const CACHE_VERSION: u32 = 1;

type Headers = HashMap<PathBuf, IndexedHeader>;

pub fn scan(
    root: &Path,
    cache: Option<&Path>,
    control: &Control,
) -> Result<Vec<IndexEntry>, Cancelled> {
    let cache = cache.map(|folder| cache_file(folder, root));
    let cached = cache.as_deref().and_then(read_cache).unwrap_or_default();
    let mut entries = list(root, control)?;
    control.add_work(entries.len() as u64);
    for batch in entries.chunks_mut(1024) {
        control.check()?;
        batch
            .par_iter_mut()
            .for_each(|entry| entry.read_header(root, cached.get(&entry.path)));
        control.advance(batch.len() as u64);
    }
    let headers = || {
        entries
            .iter()
            .filter_map(|entry| Some((&entry.path, entry.header.as_ref()?)))
    };
    let is_current = headers().count() == cached.len()
        && headers().all(|(path, header)| cached.get(path) == Some(header));
    drop(cached);
    if let Some(cache) = cache.filter(|_| !is_current) {
        // A cache that cannot be written costs only time.
        write_cache(
            &cache,
            headers()
                .filter(|(path, _)| path.to_str().is_some())
                .collect(),
        );
    }
    add_lengths(root, &mut entries);
    add_mentions(root, &mut entries);
    Ok(entries)
}

fn list(root: &Path, control: &Control) -> Result<Vec<IndexEntry>, Cancelled> {
    let found = walk(root, |path| path == root || !IndexEntry::is_hidden(path));
    let mut entries = Vec::new();
    for found in found.flatten().skip(1).take(MOST_PATHS) {
        control.check()?;
        let path = found.path().strip_prefix(root).unwrap_or(found.path());
        let kind = found.file_type();
        entries.extend(IndexEntry::new(path.into(), kind.is_dir(), kind.is_file()));
    }
    Ok(entries)
}

fn header(file: &Path, cached: Option<&IndexedHeader>) -> Option<IndexedHeader> {
    file.extension()
        .filter(|extension| extension.eq_ignore_ascii_case("sid"))?;
    let metadata = file
        .metadata()
        .ok()
        .filter(|metadata| metadata.len() <= LARGEST_SID)?;
    let stamp = stamp(&metadata);
    if let Some(cached) = cached.filter(|cached| cached.stamp == stamp) {
        return Some(cached.clone());
    }
    let sid = SidFile::parse(&fs::read(file).ok()?).ok()?;
    Some(IndexedHeader {
        title: sid.title,
        author: sid.author,
        released: sid.released,
        subtunes: sid.subtunes,
        first_subtune: sid.first_subtune,
        md5: sid.digest.to_string(),
        stamp,
    })
}

fn stamp(metadata: &Metadata) -> (u64, u64) {
    let changed = metadata
        .modified()
        .ok()
        .and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    (
        metadata.len(),
        changed.unwrap_or_default().as_nanos() as u64,
    )
}

fn cache_file(folder: &Path, root: &Path) -> PathBuf {
    let root = root.canonicalize().unwrap_or_else(|_| root.into());
    let key = crc32fast::hash(root.as_os_str().as_encoded_bytes());
    folder.join(format!("index-{CACHE_VERSION}-{key:08x}.json"))
}

fn read_cache(path: &Path) -> Option<Headers> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

fn write_cache(path: &Path, headers: HashMap<&PathBuf, &IndexedHeader>) -> Option<()> {
    let mut draft = PendingFile::new(path).ok()?;
    let mut out = BufWriter::new(draft.file());
    serde_json::to_writer(&mut out, &headers).ok()?;
    out.flush().ok()?;
    drop(out);
    draft.replace().ok()
}

fn add_lengths(root: &Path, entries: &mut [IndexEntry]) {
    let text = hvsc::read_whole(root, hvsc::LENGTHS);
    let listed: Vec<_> = songlengths::entries(&text).collect();
    let by_md5: HashMap<_, _> = listed
        .iter()
        .map(|entry| (entry.digest.to_string(), entry))
        .collect();
    // A file that has been mended since the list was made is still about as long.
    let by_path: HashMap<_, _> = listed
        .iter()
        .filter_map(|entry| Some((entry.path?, entry)))
        .collect();
    for entry in entries {
        entry.length = entry.header.as_ref().and_then(|header| {
            let known = by_md5
                .get(&header.md5)
                .or_else(|| by_path.get(&*entry.hvsc_path()))?;
            *known
                .lengths()
                .get(usize::from(header.first_subtune).checked_sub(1)?)?
        });
    }
}

fn add_mentions(root: &Path, entries: &mut [IndexEntry]) {
    let text = hvsc::read_whole(root, hvsc::STIL);
    let known: HashMap<_, _> = stil::entries(&text)
        .map(|entry| (entry.path.to_lowercase(), entry))
        .collect();
    for entry in entries.iter_mut().filter(|entry| entry.header.is_some()) {
        let Some(described) = known.get(&entry.hvsc_path().to_lowercase()) else {
            continue;
        };
        let described = described.parse();
        for block in [described.whole]
            .into_iter()
            .chain(described.subtunes.into_values())
        {
            let covers = block
                .covers
                .into_iter()
                .flat_map(|cover| [cover.title, cover.artist]);
            entry
                .mentions
                .extend(block.name.into_iter().chain(block.author).chain(covers));
        }
    }
}

impl IndexEntry {
    /// The entry of a file or folder. Pipes and devices have none, since reading one may never end.
    pub fn new(path: PathBuf, is_folder: bool, is_file: bool) -> Option<Self> {
        (is_folder || is_file).then(|| Self {
            path,
            is_folder,
            ..Self::default()
        })
    }

    pub fn is_hidden(path: &Path) -> bool {
        path.file_name()
            .unwrap_or_default()
            .as_encoded_bytes()
            .starts_with(b".")
    }

    /// Fills in the header of a `.sid` file, which is not read if the cached one is still true.
    pub fn read_header(&mut self, root: &Path, cached: Option<&IndexedHeader>) {
        self.header = header(&root.join(&self.path), cached);
    }

    /// Its path as HVSC's documents write it, as in `/GAMES/S-Z/World_Games.sid`.
    pub fn hvsc_path(&self) -> String {
        self.path
            .iter()
            .map(|step| format!("/{}", step.display()))
            .collect()
    }
}
