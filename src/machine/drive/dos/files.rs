//! Opening, reading and keeping files.

use std::sync::Arc;

use super::{
    COMMAND_CHANNEL, DosChannel, LOAD_CHANNEL, NO_CHANNEL, NOT_FOUND, OK, SAVE_CHANNEL, directory,
};
use crate::formats::disk::directory::{Layout, chain, contents};
use crate::machine::drive::controller::buffer_address;
use crate::machine::drive::{Drive, Refusal, rom};
use crate::media::{File, FileKind, Name, Program, Volume};

/// The last buffer holds the disk's header, and the others are handed out from the top.
const HEADER_BUFFER: u8 = 4;
/// A program that asks for one file so many times running will not do without it.
const MOST_TRIES: u8 = 8;
/// Reads past so many are not noted.
const MOST_FILES_READ: usize = 1000;

fn find(volume: &Volume, pattern: &[u8]) -> Option<usize> {
    let is_wanted =
        |file: &File| file.kind != FileKind::Deleted && directory::matches(pattern, &file.name);
    volume.files.iter().position(is_wanted)
}

impl Drive {
    pub(super) fn volume(&self) -> Option<Arc<Volume>> {
        self.board.head.floppy().map(|floppy| floppy.volume.clone())
    }

    fn files(&self) -> &[File] {
        self.board
            .head
            .floppy()
            .map_or(&[], |floppy| &floppy.volume.files)
    }

    /// The files that have been asked for by name, or whose first sector a job has read.
    pub fn files_read(&self) -> &[Name] {
        &self.dos.files_read
    }

    fn note_file_read(&mut self, name: Name) {
        if self.dos.files_read.len() < MOST_FILES_READ {
            Arc::make_mut(&mut self.dos.files_read).push(name);
        }
    }

    pub(in crate::machine::drive) fn note_sector_read(&mut self, place: [u8; 2]) {
        if let Some(file) = self
            .files()
            .iter()
            .find(|file| file.first_sector == Some(place))
        {
            self.note_file_read(file.name.clone());
        }
    }

    /// Reads the disk's ID and its header, as the command `I` does.
    pub(in crate::machine::drive) fn initialise(&mut self) {
        if let Some(volume) = self.volume()
            && let Some(disk) = &volume.disk
        {
            let track = Layout::of(disk.drive).track;
            self.visit([track, 0]);
            if let Some(header) = disk.sector(track, 0) {
                self.store(buffer_address(HEADER_BUFFER), &header.bytes);
            }
        }
        self.report(OK);
    }

    /// Leaves the drive as if it had just loaded a program.
    pub fn note_load(&mut self, program: &Program) {
        if let Some(index) = self
            .files()
            .iter()
            .position(|file| file.name == program.name)
        {
            self.visit_file(index, usize::MAX);
        }
    }

    /// Leaves the head and the variables as they are after so many of a file's sectors.
    fn visit_file(&mut self, index: usize, sectors: usize) {
        if let Some(volume) = self.volume()
            && let (Some(disk), Some(first)) = (&volume.disk, volume.files[index].first_sector)
            && let Some((place, _)) = chain(disk, first)
                .map_while(Result::ok)
                .take(sectors)
                .last()
        {
            self.initialise();
            self.visit(place);
            self.store(rom::LAST_FILE_TRACK, &first[..1]);
            self.store(rom::LAST_FILE_SECTOR, &first[1..]);
        }
    }

    /// A whole file, or the directory, by a name such as `0:LEVEL?,P,R`.
    pub fn load(&mut self, request: &[u8]) -> Result<Option<Arc<[u8]>>, Refusal> {
        self.fetch_program(request, usize::MAX)
    }

    /// A lone `*` asks for the last program again, if there has been one.
    fn fetch_program(
        &mut self,
        request: &[u8],
        sectors: usize,
    ) -> Result<Option<Arc<[u8]>>, Refusal> {
        match (request == b"*").then(|| self.last_program()).flatten() {
            Some(bytes) => Ok(Some(bytes)),
            None => self.fetch(request, sectors),
        }
    }

    /// The file at the sector that DOS has noted. A loader may point that at a file with no name.
    fn last_program(&mut self) -> Option<Arc<[u8]>> {
        let start = [rom::LAST_FILE_TRACK, rom::LAST_FILE_SECTOR].map(|at| self.variable(at));
        contents(self.volume()?.disk.as_ref()?, start, &mut { usize::MAX }).ok()
    }

    /// Leaves the drive talking, as in the middle of a LOAD, once the last program's address
    /// and `head` have been sent. Says whether it has more to send.
    pub fn resume_load(&mut self, head: &[u8]) -> bool {
        let position = head.len() + 2;
        let unfinished = |bytes: &Arc<[u8]>| position < bytes.len() && bytes[2..].starts_with(head);
        let Some(bytes) = self.last_program().filter(unfinished) else {
            return false;
        };
        let channel = DosChannel::Reading { bytes, position };
        self.dos.channels.insert(LOAD_CHANNEL, channel);
        self.address(true);
        true
    }

    /// A file that only another side has is served from there, which then stays in the drive.
    fn fetch(&mut self, request: &[u8], sectors: usize) -> Result<Option<Arc<[u8]>>, Refusal> {
        let Some(volume) = self.volume() else {
            return self.deliver(directory::pattern(request), None, 0);
        };
        if let [b'$', filter @ ..] = request {
            let pattern = filter.contains(&b':').then(|| directory::pattern(filter));
            return Ok(Some(
                directory::listing(&volume, pattern.unwrap_or(b"*")).into(),
            ));
        }
        let pattern = directory::pattern(request);
        let index = find(&volume, pattern).or_else(|| {
            self.change_to_next(|side| find(side, pattern).is_some());
            find(&*self.volume()?, pattern)
        });
        self.deliver(pattern, index, sectors)
    }

    fn deliver(
        &mut self,
        name: &[u8],
        index: Option<usize>,
        sectors: usize,
    ) -> Result<Option<Arc<[u8]>>, Refusal> {
        self.note_search(name, index.is_some())?;
        let Some(index) = index else {
            self.report(NOT_FOUND);
            return Ok(None);
        };
        let File { name, bytes, .. } = self.files()[index].clone();
        self.visit_file(index, sectors);
        self.report(OK);
        self.count_sectors_read(0, 1);
        self.note_file_read(name.clone());
        bytes
            .map(Some)
            .map_err(|cause| Refusal::Damaged(name, cause))
    }

    /// Notes whether a file was found, on the disk or on the tape. To miss one too often is fatal.
    pub fn note_search(&mut self, name: &[u8], is_found: bool) -> Result<(), Refusal> {
        let refusal = Refusal::Missing(Name(name.to_vec()));
        let tries = match self.dos.refused.take() {
            _ if is_found => return Ok(()),
            Some((earlier, tries)) if earlier == refusal => tries.saturating_add(1),
            _ => 1,
        };
        self.dos.refused = Some((refusal.clone(), tries));
        if tries < MOST_TRIES {
            Ok(())
        } else {
            Err(refusal)
        }
    }

    pub(super) fn open(&mut self, channel: u8, request: &[u8]) -> Result<(), Refusal> {
        self.close(channel);
        let options: Vec<u8> = request
            .split(|&byte| byte == b',')
            .skip(1)
            .flat_map(|option| option.first())
            .copied()
            .collect();
        let opened = match request {
            [b'#', number @ ..] => self.open_buffer(number),
            _ if channel == SAVE_CHANNEL || options.contains(&b'W') || options.contains(&b'A') => {
                Some(self.open_for_writing(channel, request, &options))
            }
            [b'$', ..]
                if channel != LOAD_CHANNEL
                    && self.volume().is_some_and(|volume| volume.disk.is_some()) =>
            {
                self.raw_directory().map(DosChannel::reading)
            }
            _ if channel == LOAD_CHANNEL => {
                self.fetch_program(request, 1)?.map(DosChannel::reading)
            }
            _ => self.fetch(request, 1)?.map(DosChannel::reading),
        };
        self.dos
            .channels
            .extend(opened.map(|opened| (channel, opened)));
        Ok(())
    }

    /// The header's sector and the directory's, without their links.
    fn raw_directory(&mut self) -> Option<Vec<u8>> {
        let volume = self.volume()?;
        let disk = volume.disk.as_ref()?;
        let sectors = chain(disk, [Layout::of(disk.drive).track, 0]).map_while(Result::ok);
        Some(
            sectors
                .flat_map(|(_, sector)| &sector.bytes[2..])
                .copied()
                .collect(),
        )
    }

    fn open_buffer(&mut self, number: &[u8]) -> Option<DosChannel> {
        let page_of = |number| (buffer_address(number) >> 8) as u8;
        let is_free = |&wanted: &u8| {
            let mut channels = self.dos.channels.values();
            !channels.any(
                |channel| matches!(*channel, DosChannel::Memory { page, .. } if page == wanted),
            )
        };
        let page = match *number {
            [digit @ b'0'..=b'4', ..] => Some(page_of(digit - b'0')),
            _ => (0..HEADER_BUFFER).rev().map(page_of).find(is_free),
        };
        if page.is_none() {
            self.report(NO_CHANNEL);
        }
        Some(DosChannel::Memory {
            page: page?,
            position: 1,
            last: 0xFF,
        })
    }

    fn open_for_writing(&self, channel: u8, request: &[u8], options: &[u8]) -> DosChannel {
        let name = Name(directory::pattern(request).to_vec());
        let kind = match options {
            [b'P', ..] => FileKind::Program,
            [b'U', ..] => FileKind::User,
            [] if channel == SAVE_CHANNEL => FileKind::Program,
            _ => FileKind::Sequential,
        };
        let old = self
            .files()
            .iter()
            .find(|file| file.name == name && options.contains(&b'A'));
        let bytes = old
            .and_then(|file| file.bytes.as_deref().ok())
            .unwrap_or_default();
        let file = File {
            name,
            kind,
            bytes: Ok(Arc::default()),
            first_sector: None,
        };
        DosChannel::Writing(file, bytes.to_vec())
    }

    pub(super) fn close(&mut self, channel: u8) {
        if channel != COMMAND_CHANNEL
            && let Some(DosChannel::Writing(file, bytes)) = self.dos.channels.remove(&channel)
            && let Some(floppy) = self.board.head.floppy_mut()
        {
            floppy.save(File {
                bytes: Ok(bytes.into()),
                ..file
            });
        }
    }
}
