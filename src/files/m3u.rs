//! M3U playlists of inputs: a path a line, and `#SIDETRACK:name=value` lines for all else.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::inputs::DEMO_NAME;
use super::write::PendingFile;
use crate::album::{Album, Tune};

/// The newest version of the `#SIDETRACK:` lines that this release reads.
const FORMAT: u32 = 1;
const DIRECTIVE: &str = "#SIDETRACK:";
/// Stands in place of a path for the built-in game.
const BUILT_IN: &str = "sidetrack:demo";
/// Several times a list of every subtune of HVSC.
const LARGEST: u64 = 64 << 20;

/// A playlist: what to open, and any settings that go with it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct M3u {
    pub entries: Vec<M3uEntry>,
    /// The directives that belong to no entry.
    pub settings: BTreeMap<String, String>,
}

/// An input, or one tune of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct M3uEntry {
    /// A file or folder, and then any files that hold other parts of its game.
    pub paths: Vec<PathBuf>,
    /// A tune's id.
    pub tune: Option<String>,
}

impl M3uEntry {
    pub fn of_path(path: PathBuf) -> Self {
        Self {
            paths: vec![path],
            tune: None,
        }
    }

    pub fn of_album(album: &Album, tune: Option<&Tune>) -> Self {
        Self {
            paths: album.files.clone(),
            tune: tune.map(|tune| tune.id.clone()),
        }
    }

    /// Whether it picks this tune. A game of several files is known by any of them.
    pub fn picks(&self, files: &[PathBuf], id: &str) -> bool {
        self.tune.as_deref() == Some(id) && self.paths.iter().any(|path| files.contains(path))
    }
}

/// Whether a file is named as a playlist.
pub fn is_m3u(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["m3u", "m3u8"]
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
        && !path.is_dir()
}

impl M3u {
    pub fn read(path: &Path) -> io::Result<Self> {
        let mut bytes = Vec::new();
        File::open(path)?
            .take(LARGEST + 1)
            .read_to_end(&mut bytes)?;
        if bytes.len() as u64 > LARGEST {
            return Err(io::Error::other("a playlist may have at most 64 MiB"));
        }
        // Older players write the code page of Windows. A byte order mark overrules either.
        let encoding = match str::from_utf8(&bytes) {
            Ok(_) => encoding_rs::UTF_8,
            Err(_) => encoding_rs::WINDOWS_1252,
        };
        Self::parse(
            &encoding.decode(&bytes).0,
            path.parent().unwrap_or(Path::new("")),
        )
    }

    fn parse(text: &str, folder: &Path) -> io::Result<Self> {
        let mut list = Self::default();
        let (mut tune, mut others) = (None, Vec::new());
        for line in text.split(['\r', '\n']).map(str::trim) {
            let (start, rest) = line.split_at_checked(DIRECTIVE.len()).unwrap_or_default();
            if start.eq_ignore_ascii_case(DIRECTIVE) {
                let (name, value) = rest.split_once('=').unwrap_or((rest, ""));
                match (name.trim().to_lowercase().as_str(), value.trim()) {
                    ("tune", id) => tune = Some(id.to_owned()),
                    ("with", path) => others.push(locate(path, folder)),
                    ("format", number)
                        if number.parse().is_ok_and(|number: u32| number <= FORMAT) => {}
                    ("format", number) => {
                        return Err(io::Error::other(format!(
                            "the list has format {number}, and this release of Sidetrack reads formats up to {FORMAT}"
                        )));
                    }
                    (name, value) => _ = list.settings.insert(name.into(), value.into()),
                }
            } else if !line.is_empty() && !line.starts_with('#') {
                let path = locate(line, folder);
                list.entries.push(M3uEntry {
                    paths: [path].into_iter().chain(others.drain(..)).collect(),
                    tune: tune.take(),
                });
            }
        }
        Ok(list)
    }

    /// Writes the list safely. Unless it `replaces`, fails with [`io::ErrorKind::AlreadyExists`] on a name that is taken.
    pub fn save(&self, path: &Path, replaces: bool) -> io::Result<()> {
        let mut draft = PendingFile::new(path)?;
        let folder = std::path::absolute(path)?
            .parent()
            .map(Path::canonicalize)
            .transpose()?;
        draft
            .file()
            .write_all(self.to_text(folder.as_deref())?.as_bytes())?;
        if replaces {
            draft.replace()
        } else {
            draft.create()
        }
    }

    /// The list as text. Paths below `folder` are relative to it.
    pub fn to_text(&self, folder: Option<&Path>) -> io::Result<String> {
        let mut lines = vec!["#EXTM3U".into(), format!("{DIRECTIVE}format={FORMAT}")];
        for (name, value) in &self.settings {
            lines.push(format!("{DIRECTIVE}{name}={value}"));
        }
        for M3uEntry { paths, tune } in &self.entries {
            lines.extend(tune.iter().map(|id| format!("{DIRECTIVE}tune={id}")));
            for other in paths.iter().skip(1) {
                lines.push(format!("{DIRECTIVE}with={}", spell(other, folder)?));
            }
            lines.extend(paths.first().map(|path| spell(path, folder)).transpose()?);
        }
        match lines
            .iter()
            .find(|line| line.contains(['\r', '\n']) || line.trim() != *line)
        {
            Some(line) => Err(io::Error::other(format!(
                "{line:?} cannot be a line of a playlist"
            ))),
            None => Ok(lines.join("\n") + "\n"),
        }
    }
}

/// The file that a line names: as it stands, or as Windows or a URI would spell it.
fn locate(line: &str, folder: &Path) -> PathBuf {
    if line == BUILT_IN {
        return DEMO_NAME.into();
    }
    let plain = folder.join(line);
    let uri = line.strip_prefix("file://").unwrap_or(line);
    let uri = uri
        .strip_prefix('/')
        .filter(|_| cfg!(windows))
        .unwrap_or(uri);
    let decoded = percent_decode_str(uri).decode_utf8_lossy();
    let spellings = [
        plain.clone(),
        folder.join(line.replace('\\', "/")),
        folder.join(&*decoded),
    ];
    spellings
        .into_iter()
        .find(|path| path.exists())
        .unwrap_or(plain)
}

fn spell(path: &Path, folder: Option<&Path>) -> io::Result<String> {
    let relative = folder.and_then(|folder| path.strip_prefix(folder).ok());
    match relative.unwrap_or(path).to_str() {
        Some(DEMO_NAME) if relative.is_none() => Ok(BUILT_IN.into()),
        Some(text) if text.starts_with(['#', ' ']) => Ok(format!("./{text}")),
        Some(text) => Ok(text.into()),
        None => Err(io::Error::other(format!(
            "the name {} is not UTF-8",
            path.display()
        ))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_read_back_as_it_was_written() {
        let entry = |paths: &[&str], tune: Option<&str>| M3uEntry {
            paths: paths.iter().map(PathBuf::from).collect(),
            tune: tune.map(String::from),
        };
        let list = M3u {
            entries: vec![
                entry(&["/music/#1.sid"], None),
                entry(&["/music/a.sid", "/other/b.sid"], Some("anthem/6")),
                entry(&[DEMO_NAME], Some("title/0")),
            ],
            settings: [("volume".into(), "70".into())].into(),
        };
        let folder = Path::new("/music");
        let text = list.to_text(Some(folder)).unwrap();
        assert!(text.contains("\na.sid\n"), "{text}");
        assert_eq!(M3u::parse(&text, folder).unwrap(), list);
    }

    #[test]
    fn a_name_cannot_add_a_line() {
        let list = M3u {
            entries: vec![M3uEntry::of_path("/a\n/b.sid".into())],
            ..M3u::default()
        };
        assert!(list.to_text(None).is_err());
    }
}
