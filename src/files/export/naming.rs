//! The names of albums' folders and of their files.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::manifest::Manifest;
use super::provenance::are_one_game;
use crate::album::{Album, InputId};
use crate::encode::{Job, Stem};
use crate::files::names::{safe_name, standalone_name};

/// Gives each album a folder of its own: the one that it had before, or else one that no other has.
#[derive(Default)]
pub struct Folders {
    /// Those given out. In lower case, since most file systems outside Linux ignore case.
    taken: HashSet<String>,
    /// The last number given for each name that has been wanted twice.
    namesakes: HashMap<String, usize>,
    /// The folders that have been listed.
    parents: HashSet<PathBuf>,
    /// What they held, by its name in lower case, with and without a closing number.
    existing: HashMap<String, Vec<Existing>>,
}

/// A folder that was there before the export.
struct Existing {
    path: PathBuf,
    /// The inputs of the files that its manifest records. Read when they are first needed.
    owners: OnceCell<Vec<Vec<InputId>>>,
}

impl Existing {
    fn owners(&self) -> &[Vec<InputId>] {
        let read = || Manifest::of(&self.path).map_or_else(Vec::new, Manifest::owners);
        self.owners.get_or_init(read)
    }
}

fn folded(path: &Path) -> String {
    path.to_string_lossy().to_lowercase()
}

/// `Title` for `Title (2)`.
fn unnumbered(name: &str) -> Option<&str> {
    let (title, number) = name.strip_suffix(')')?.rsplit_once(" (")?;
    number.parse::<usize>().ok().map(|_| title)
}

impl Folders {
    /// `Title`, or `Title (2)` if another input has that.
    pub fn by_title(&mut self, parent: &Path, album: &Album) -> PathBuf {
        self.claim(parent, &folder_title(album), album)
    }

    /// `Intro (Intro_2.sid)`. Titles repeat in a folder but file names do not, so the name owes
    /// nothing to the other albums. `Title.sid`, with `_` for each space, needs no mention.
    pub fn by_title_and_file(&mut self, parent: &Path, album: &Album) -> PathBuf {
        let title = folder_title(album);
        let file = (album.files.first())
            .and_then(|file| safe_name(&file.file_name()?.to_string_lossy()))
            .filter(|file| *file != format!("{}.sid", title.replace(' ', "_")));
        match file {
            Some(file) => self.claim(parent, &format!("{title} ({file})"), album),
            None => self.claim(parent, &title, album),
        }
    }

    fn claim(&mut self, parent: &Path, name: &str, album: &Album) -> PathBuf {
        self.list(parent);
        let mut path = parent.join(name);
        let wanted = folded(&path);
        let existing = self.existing.get(&wanted).map_or(&[][..], Vec::as_slice);
        for folder in existing {
            let is_its = |inputs: &Vec<InputId>| are_one_game(inputs, &album.inputs);
            if folder.owners().iter().any(is_its) && self.taken.insert(folded(&folder.path)) {
                return folder.path.clone();
            }
        }
        let owned = existing.iter().filter(|folder| !folder.owners().is_empty());
        let owned: HashSet<_> = owned.map(|folder| folded(&folder.path)).collect();
        while owned.contains(&folded(&path)) || !self.taken.insert(folded(&path)) {
            let count = self.namesakes.entry(wanted.clone()).or_insert(1);
            *count += 1;
            path = parent.join(format!("{name} ({count})"));
        }
        path
    }

    fn list(&mut self, parent: &Path) {
        if !self.parents.insert(parent.into()) {
            return;
        }
        let entries = fs::read_dir(parent).into_iter().flatten().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        paths.sort_by_key(|path| (path.as_os_str().len(), path.clone()));
        for path in paths {
            let name = folded(&path);
            for key in unnumbered(&name).into_iter().chain([name.as_str()]) {
                let (path, owners) = (path.clone(), OnceCell::new());
                let namesakes = self.existing.entry(key.into()).or_default();
                namesakes.push(Existing { path, owners });
            }
        }
    }
}

fn folder_title(album: &Album) -> String {
    let from_file = || safe_name(&album.files.first()?.file_stem()?.to_string_lossy());
    let title = safe_name(&album.title)
        .or_else(from_file)
        .unwrap_or_else(|| "Untitled".into());
    standalone_name(&title)
}

/// `01 Title theme (PAL pitch)`. The number keeps an album's names apart.
pub fn file_stem(job: &Job) -> String {
    numbered(&job.tune.name, job)
}

/// `02 Slalom`, for a file that holds the whole part which starts with this job.
pub fn part_stem(job: &Job) -> String {
    match job.tune.part.name.as_str() {
        "" => numbered(&job.album.title, job),
        name => numbered(name, job),
    }
}

fn numbered(name: &str, job: &Job) -> String {
    let last = job.album.tunes.last().map_or(0, |tune| tune.number);
    let digits = last.to_string().len().max(2);
    let name = safe_name(name).unwrap_or_else(|| "Untitled".into());
    with_departures(&format!("{:0digits$} {name}", job.tune.number), job)
}

pub fn with_departures(name: &str, job: &Job) -> String {
    match departures(job).as_slice() {
        [] => name.into(),
        departures => format!("{name} ({})", departures.join(", ")),
    }
}

/// `title (voice 1).wav` for `title.wav`.
pub fn stem_path(mix: &Path, stem: Stem) -> PathBuf {
    let mut name = mix.file_stem().unwrap_or_default().to_owned();
    name.push(format!(" ({}).", stem.name()));
    name.push(mix.extension().unwrap_or_default());
    mix.with_file_name(name)
}

/// How the hardware differs from what the tune was written for.
pub fn departures(job: &Job) -> Vec<String> {
    let (tune, rendition) = (job.tune, job.rendition());
    let clock = (rendition.standard != tune.standard).then(|| rendition.standard.to_string());
    let pitch =
        (rendition.pitch != rendition.standard).then(|| format!("{} pitch", rendition.pitch));
    let model = rendition
        .model
        .filter(|&model| tune.hardware.sids().iter().any(|chip| chip.model != model))
        .map(|model| model.to_string());
    [clock, pitch, model].into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn album(title: &str) -> Album {
        Album {
            title: title.into(),
            files: vec!["music/Rip.sid".into()],
            inputs: Vec::new(),
            tunes: Vec::new(),
            first: 0,
            launch: None,
            profile: None,
            key: None,
        }
    }

    #[test]
    fn titles_become_portable_folder_names() {
        for (title, name) in [
            ("King/Queen", "King-Queen"),
            ("Zak: The \"Movie\"?", "Zak The 'Movie'"),
            ("../../up", "-..-up"),
            ("<?>", "Rip"),
            (".......", "Rip"),
            ("Hülsbeck\x1b\n2", "Hülsbeck 2"),
            ("Console", "Console"),
            ("Commando #2", "Commando 2"),
        ] {
            assert_eq!(folder_title(&album(title)).trim_start_matches('_'), name);
        }
        for title in ["-17", "con", "Aux.sid", "LPT1"] {
            assert_eq!(folder_title(&album(title)), format!("_{title}"));
        }
    }

    #[test]
    fn a_long_title_is_cut_between_characters() {
        let name = folder_title(&album(&format!("a{}", "é".repeat(300))));
        assert_eq!(name, format!("a{}", "é".repeat(47)));
    }

    #[test]
    fn albums_alike_but_for_case_get_folders_of_their_own() {
        let albums = ["Ball", "Ball (2)", "BALL", "Ball"].map(album);
        let mut folders = Folders::default();
        let names = albums.map(|album| folders.by_title(Path::new(""), &album));
        assert_eq!(
            names,
            ["Ball", "Ball (2)", "BALL (3)", "Ball (4)"].map(PathBuf::from)
        );
    }
}
