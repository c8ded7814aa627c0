//! A file that has been read and parsed, with all that is known of it before anything is run.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Album, HvscEntry, Tune};
use crate::formats::Content;
use crate::media::{File, Program, Tape, Volume};
use crate::recipe::{Launch, Step, Unreadable, is_runnable, launches};

/// A file of a disk that is no larger, and cannot be run, may be a high score or a saved game.
const LARGEST_SCORES: usize = 2048;

/// One game file: a `.sid`, a program, a disk, a tape, a cartridge or a snapshot.
#[derive(Clone)]
pub struct Input {
    /// What to call it. A zip's member is `archive/member`.
    pub path: PathBuf,
    /// The file that holds it, which no export may replace.
    pub file: PathBuf,
    pub id: InputId,
    pub key: GameKey,
    pub content: Content,
    pub hvsc: HvscEntry,
    /// The sides of its game in order, itself among them, if there are several.
    pub sides: Vec<Side>,
}

/// One side of a game's disks or tapes.
#[derive(Clone, PartialEq)]
pub struct Side {
    pub id: InputId,
    pub volume: Arc<Volume>,
}

impl Input {
    /// `content` is what `bytes` parse to.
    pub fn new(path: &Path, file: &Path, bytes: &[u8], content: Content) -> Self {
        Self {
            path: path.to_owned(),
            file: file.to_owned(),
            id: InputId::of(path, bytes),
            key: GameKey::of(&content, bytes),
            content,
            hvsc: HvscEntry::default(),
            sides: Vec::new(),
        }
    }

    /// Its name with no folder or extension, which is its title where it has no other.
    pub fn stem(&self) -> String {
        let stem = self.path.file_stem().unwrap_or_default();
        stem.display().to_string()
    }

    /// Whether it is the second or a later side of a game.
    pub fn is_later_side(&self) -> bool {
        (self.sides.first()).is_some_and(|first| first.id.md5 != self.id.md5)
    }

    /// The programs that it can start, each with all the game's sides at hand.
    pub fn launches(&self) -> Vec<Result<Launch, Unreadable>> {
        if let Some(tape) = self.with_later_tapes() {
            return launches(&Content::Volume(tape));
        }
        let mut launches = launches(&self.content);
        for launch in launches.iter_mut().flatten() {
            let sides = self.sides.iter().map(|side| side.volume.clone());
            launch.steps.splice(..0, sides.map(Step::Insert));
        }
        launches
    }

    /// Its tape, if it is one, going on with the later sides as if it were turned over at its end.
    fn with_later_tapes(&self) -> Option<Volume> {
        let mut sides = (self.sides.iter()).skip_while(|side| side.id.md5 != self.id.md5);
        let own = &sides.next()?.volume;
        let mut tape = Tape::clone(own.tape.as_ref()?);
        let later = sides.filter_map(|side| side.volume.tape.as_deref());
        later.for_each(|later| tape.append(later));
        Some(Volume {
            tape: Some(tape.into()),
            ..Volume::clone(own)
        })
    }

    /// The program that its owner would start first, unless it is a `.sid` file.
    pub fn first_launch(&self) -> Option<Launch> {
        self.launches().into_iter().flatten().next()
    }

    /// An album of this input alone. The tunes keep their numbers.
    pub fn album(&self, title: String, tunes: Vec<Tune>) -> Album {
        Album {
            title,
            files: vec![self.file.clone()],
            inputs: vec![self.id.clone()],
            tunes,
            first: 0,
            launch: self.first_launch(),
            profile: None,
            key: Some(self.key.clone()),
        }
    }
}

/// An input as an export records it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InputId {
    /// The file's name, with no folder. Only the digest tells inputs apart.
    pub name: String,
    pub md5: String,
}

impl InputId {
    pub fn of(path: &Path, bytes: &[u8]) -> Self {
        Self {
            name: path.file_name().unwrap_or_default().display().to_string(),
            md5: format!("{:x}", md5::compute(bytes)),
        }
    }
}

/// What a game's saved profile is found by. Either text can end its file's name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GameKey {
    /// Stays the same when a listing is laid out anew, or a disk gets a high score.
    pub game: String,
    /// Changes with any byte of the file.
    pub file: String,
}

impl GameKey {
    /// The key of a game with a built-in profile, which holds for every copy of it.
    pub fn named(name: &str) -> Self {
        Self {
            game: name.into(),
            file: name.into(),
        }
    }

    /// The key of a game that only its file identifies.
    fn of(content: &Content, file: &[u8]) -> Self {
        let digest = |bytes: &[u8]| format!("{:08x}{:x}", crc32fast::hash(bytes), bytes.len());
        Self {
            game: digest(lasting_bytes(content).as_deref().unwrap_or(file)),
            file: digest(file),
        }
    }
}

/// The part of a program, disk or tape that use leaves as it is.
fn lasting_bytes(content: &Content) -> Option<Vec<u8>> {
    let as_saved = |program: &Program| [&program.address.to_le_bytes(), &*program.bytes].concat();
    match content {
        Content::Program(program) => Some(as_saved(program)),
        Content::Volume(volume) => {
            let mut programs = volume.files.iter().filter_map(File::program);
            let mut bytes = as_saved(&programs.next()?);
            let lasts = |other: &Program| other.bytes.len() > LARGEST_SCORES || is_runnable(other);
            bytes.extend(programs.filter(lasts).flat_map(|other| as_saved(&other)));
            bytes.extend(&volume.name.0);
            bytes.extend(volume.disk.iter().flat_map(|disk| disk.id));
            Some(bytes)
        }
        _ => None,
    }
}
