//! A disk drive as its channels show it. It has no processor, and forgets what is written.

mod commands;
mod directory;

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::media::{File, FileFault, FileKind, Name, Volume};

const SAVE_CHANNEL: u8 = 1;
const COMMAND_CHANNEL: u8 = 15;

/// A program that asks for one file so many times running will not do without it.
const MOST_TRIES: u8 = 8;

/// What a program wanted and cannot have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    DriveCode,
    Missing(Name),
    Damaged(Name, FileFault),
}

#[derive(Clone)]
struct Stream {
    bytes: Arc<[u8]>,
    position: usize,
}

impl Stream {
    fn new(bytes: impl Into<Arc<[u8]>>) -> Self {
        Self {
            bytes: bytes.into(),
            position: 0,
        }
    }
}

#[derive(Clone, Default)]
pub struct Drive {
    volume: Option<Arc<Volume>>,
    /// What there is to read on each channel.
    channels: BTreeMap<u8, Stream>,
    /// The latest request for a file, if it failed, and how often it was made.
    refused: Option<(Refusal, u8)>,
}

impl Drive {
    pub fn insert(&mut self, volume: &Volume) {
        *self = Self {
            volume: Some(Arc::new(volume.clone())),
            ..Self::default()
        };
    }

    pub fn is_loaded(&self) -> bool {
        self.volume.is_some()
    }

    pub fn last_refusal(&self) -> Option<&Refusal> {
        self.refused.as_ref().map(|refused| &refused.0)
    }

    fn files(&self) -> &[File] {
        self.volume.as_ref().map_or(&[], |volume| &volume.files)
    }

    /// A whole file, or the directory, by a name such as `0:LEVEL?,P,R`.
    pub fn fetch(&mut self, request: &[u8]) -> Result<Option<Arc<[u8]>>, Refusal> {
        if let ([b'$', filter @ ..], Some(volume)) = (request, &self.volume) {
            let pattern = filter.contains(&b':').then(|| directory::pattern(filter));
            return Ok(Some(
                directory::listing(volume, pattern.unwrap_or(b"*")).into(),
            ));
        }
        let pattern = directory::pattern(request);
        let is_it =
            |file: &File| file.kind != FileKind::Deleted && directory::matches(pattern, &file.name);
        self.deliver(pattern, self.files().iter().position(is_it))
    }

    /// Notes whether a file was found, on the disk or on the tape. To miss one too often is fatal.
    pub fn note_search(&mut self, name: &[u8], is_found: bool) -> Result<(), Refusal> {
        let refusal = Refusal::Missing(Name(name.to_vec()));
        let tries = match self.refused.take() {
            _ if is_found => return Ok(()),
            Some((earlier, tries)) if earlier == refusal => tries.saturating_add(1),
            _ => 1,
        };
        self.refused = Some((refusal.clone(), tries));
        if tries < MOST_TRIES {
            Ok(())
        } else {
            Err(refusal)
        }
    }

    fn deliver(&mut self, name: &[u8], index: Option<usize>) -> Result<Option<Arc<[u8]>>, Refusal> {
        let Some(index) = index else {
            self.set_status(62, "FILE NOT FOUND", 0, 0);
            return self.note_search(name, false).map(|()| None);
        };
        self.channels.remove(&COMMAND_CHANNEL);
        self.refused = None;
        let file = &self.files()[index];
        (file.bytes.clone().map(Some)).map_err(|cause| Refusal::Damaged(file.name.clone(), cause))
    }

    pub fn open(&mut self, channel: u8, request: &[u8]) -> Result<(), Refusal> {
        if channel == COMMAND_CHANNEL {
            return self.write(channel, request);
        }
        self.close(channel);
        let mut options = request.split(|&byte| byte == b',').skip(1);
        if channel == SAVE_CHANNEL || options.any(|option| matches!(option, [b'W' | b'A', ..])) {
            self.channels.remove(&COMMAND_CHANNEL);
        } else if request.starts_with(b"#") {
            self.channels.insert(channel, Stream::new([0; 256]));
        } else if let Some(bytes) = self.fetch(request)? {
            self.channels.insert(channel, Stream::new(bytes));
        }
        Ok(())
    }

    pub fn close(&mut self, channel: u8) {
        if channel != COMMAND_CHANNEL {
            self.channels.remove(&channel);
        }
    }

    pub fn write(&mut self, channel: u8, bytes: &[u8]) -> Result<(), Refusal> {
        if channel == COMMAND_CHANNEL && !bytes.is_empty() {
            self.obey(bytes)?;
        }
        Ok(())
    }

    /// The next byte, and whether it is the last.
    pub fn read(&mut self, channel: u8) -> Option<(u8, bool)> {
        let is_spent = |stream: &Stream| stream.position >= stream.bytes.len();
        if channel == COMMAND_CHANNEL && self.channels.get(&channel).is_none_or(is_spent) {
            self.set_status(0, " OK", 0, 0);
        }
        let stream = self.channels.get_mut(&channel)?;
        let byte = *stream.bytes.get(stream.position)?;
        stream.position += 1;
        Some((byte, is_spent(stream)))
    }

    fn set_status(&mut self, code: u8, text: &str, track: u8, sector: u8) {
        let status = format!("{code:02},{text},{track:02},{sector:02}\r");
        self.channels
            .insert(COMMAND_CHANNEL, Stream::new(status.into_bytes()));
    }
}
