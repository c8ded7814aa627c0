//! DOS as the serial bus shows it: who is addressed, the channels, and the status.

mod commands;
mod directory;
mod files;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Drive, ProcessorState, Refusal, rom};
use crate::media::{File, Name};
use crate::time::Cycle;

/// The drive's number on the bus.
pub const DEVICE: u8 = 8;

// The high bits of a command under ATN.
const LISTEN: u8 = 0x20;
const TALK: u8 = 0x40;
pub const DATA: u8 = 0x60;
pub const CLOSE: u8 = 0xE0;
pub const OPEN: u8 = 0xF0;

const LOAD_CHANNEL: u8 = 0;
pub const SAVE_CHANNEL: u8 = 1;
const COMMAND_CHANNEL: u8 = 15;
/// A command or a name is cut short here, where its buffer ends.
const LONGEST_COMMAND: usize = 42;
/// More than a disk holds. What is written to a file past this is dropped.
const LONGEST_FILE: usize = 0x10_0000;

// The numbers of the messages on the command channel.
pub const OK: u8 = 0;
const SCRATCHED: u8 = 1;
const SYNTAX_ERROR: u8 = 30;
const NOT_FOUND: u8 = 62;
const NO_SUCH_BLOCK: u8 = 66;
const NO_CHANNEL: u8 = 70;
const VERSION: u8 = 73;

/// What the computer has told the drive to be.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum BusRole {
    #[default]
    Idle,
    Listener,
    Talker,
}

/// What a channel leads to.
#[derive(Clone)]
enum DosChannel {
    Reading {
        bytes: Arc<[u8]>,
        position: usize,
    },
    /// A file, with the bytes that it will have when it is closed.
    Writing(File, Vec<u8>),
    /// Part of a page of the drive's RAM: a buffer, or the status.
    Memory {
        page: u8,
        position: u8,
        last: u8,
    },
}

impl DosChannel {
    fn reading(bytes: impl Into<Arc<[u8]>>) -> Self {
        Self::Reading {
            bytes: bytes.into(),
            position: 0,
        }
    }
}

#[derive(Clone, Default)]
pub struct Dos {
    role: BusRole,
    secondary: u8,
    /// The name or command that is being sent, and the secondary address that it came under.
    message: Option<(u8, Vec<u8>)>,
    channels: BTreeMap<u8, DosChannel>,
    /// The latest request, if it failed, and how often it was made.
    refused: Option<(Refusal, u8)>,
    files_read: Arc<Vec<Name>>,
}

impl Dos {
    pub fn role(&self) -> BusRole {
        self.role
    }

    pub fn last_refusal(&self) -> Option<&Refusal> {
        self.refused.as_ref().map(|(refusal, _)| refusal)
    }

    pub fn forget_refusal(&mut self) {
        self.refused = None;
    }
}

impl Drive {
    /// Closes every channel, as a reset does.
    pub(super) fn restart_dos(&mut self) {
        let files_read = self.dos.files_read.clone();
        self.dos = Dos {
            files_read,
            ..Dos::default()
        };
        self.report(VERSION);
    }

    /// Addresses the drive for the built-in KERNAL, once it has answered [`Self::hail`].
    pub fn address(&mut self, talks: bool) {
        self.take_bus_command(DEVICE | if talks { TALK } else { LISTEN });
        self.release_bus();
    }

    pub fn is_addressed(&self) -> bool {
        self.dos.role != BusRole::Idle
    }

    /// Takes a byte that was sent under ATN.
    pub fn take_bus_command(&mut self, byte: u8) {
        let dos = &mut self.dos;
        match (byte & 0xE0, byte & 0x1F) {
            (LISTEN, DEVICE) => (dos.role, dos.secondary) = (BusRole::Listener, DATA),
            (TALK, DEVICE) => (dos.role, dos.secondary) = (BusRole::Talker, DATA),
            (LISTEN | TALK, _) => dos.role = BusRole::Idle,
            _ if dos.role == BusRole::Idle => {}
            _ if byte & 0xF0 == CLOSE => self.close(byte & 0x0F),
            _ => dos.secondary = byte,
        }
    }

    /// Lets the drive go, for the built-in KERNAL. It then acts on what it was sent.
    pub fn unaddress(&mut self, at: Cycle) -> Result<(), Refusal> {
        if !self.is_addressed() || !self.hail(at)? {
            return Ok(());
        }
        self.dos.role = BusRole::Idle;
        self.release_bus();
        self.obey_message()?;
        if self.state == ProcessorState::Asleep && self.pending_job().is_some() {
            self.execute(rom::IDLE)?;
        }
        Ok(())
    }

    /// Takes a byte of data.
    pub fn listen(&mut self, byte: u8) {
        let Dos {
            secondary,
            message,
            channels,
            ..
        } = &mut self.dos;
        if *secondary & 0xF0 == OPEN || *secondary & 0x0F == COMMAND_CHANNEL {
            let (_, bytes) = message.get_or_insert((*secondary, Vec::new()));
            bytes.extend((bytes.len() < LONGEST_COMMAND).then_some(byte));
            return;
        }
        match channels.get_mut(&(*secondary & 0x0F)) {
            Some(DosChannel::Writing(_, bytes)) if bytes.len() < LONGEST_FILE => bytes.push(byte),
            Some(DosChannel::Memory { page, position, .. }) => {
                self.board
                    .poke(u16::from_le_bytes([*position, *page]), byte);
                *position = position.wrapping_add(1);
            }
            _ => {}
        }
    }

    /// Acts on a name or a command, if one has been sent.
    pub(super) fn obey_message(&mut self) -> Result<(), Refusal> {
        let Some((secondary, message)) = self.dos.message.take() else {
            return Ok(());
        };
        self.store(rom::COMMAND, &message);
        self.store(rom::COMMAND_LENGTH, &[message.len() as u8]);
        self.report(OK);
        let outcome = match secondary & 0x0F {
            COMMAND_CHANNEL => self.obey(&message),
            channel => self.open(channel, &message),
        };
        if let Err(refusal) = &outcome {
            self.dos.refused.get_or_insert((refusal.clone(), 0));
        }
        outcome
    }

    /// The next byte of the channel that is addressed, and whether it is the last.
    pub(super) fn next_to_talk(&mut self) -> Option<(u8, bool)> {
        match *self.dos.channels.get(&(self.dos.secondary & 0x0F))? {
            DosChannel::Reading {
                ref bytes,
                position,
            } => Some((*bytes.get(position)?, position + 1 == bytes.len())),
            DosChannel::Memory {
                page,
                position,
                last,
            } => Some((
                self.variable(u16::from_le_bytes([position, page])),
                position == last,
            )),
            DosChannel::Writing(..) => None,
        }
    }

    /// Gives that byte, and moves on.
    pub fn talk(&mut self) -> Option<(u8, bool)> {
        let (channel, (byte, is_last)) = (self.dos.secondary & 0x0F, self.next_to_talk()?);
        match self.dos.channels.get_mut(&channel)? {
            _ if is_last && channel == COMMAND_CHANNEL => self.report(OK),
            DosChannel::Reading { position, .. } => *position += 1,
            DosChannel::Memory { position, .. } => {
                *position = if is_last { 0 } else { position.wrapping_add(1) }
            }
            DosChannel::Writing(..) => {}
        }
        Some((byte, is_last))
    }

    pub(super) fn report(&mut self, code: u8) {
        self.report_at(code, [0, 0]);
    }

    /// Puts a message on the command channel. It lies in RAM, where programs can change it.
    fn report_at(&mut self, code: u8, [track, sector]: [u8; 2]) {
        let text = match code {
            OK => " OK",
            SCRATCHED => " FILES SCRATCHED",
            SYNTAX_ERROR => "SYNTAX ERROR",
            NOT_FOUND => "FILE NOT FOUND",
            NO_SUCH_BLOCK => "ILLEGAL TRACK OR SECTOR",
            NO_CHANNEL => "NO CHANNEL",
            VERSION => "CBM DOS V2.6 1541",
            _ => "READ ERROR",
        };
        let status = format!("{code:02},{text},{track:02},{sector:02}\r");
        self.store(rom::STATUS, status.as_bytes());
        let [position, page] = rom::STATUS.to_le_bytes();
        let last = position + status.len() as u8 - 1;
        self.dos.channels.insert(
            COMMAND_CHANNEL,
            DosChannel::Memory {
                page,
                position,
                last,
            },
        );
    }
}
