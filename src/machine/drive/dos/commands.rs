//! The commands of channel 15.

use std::sync::Arc;

use super::{
    COMMAND_CHANNEL, DosChannel, NO_CHANNEL, NO_SUCH_BLOCK, SCRATCHED, SYNTAX_ERROR, VERSION,
    directory,
};
use crate::machine::drive::controller::buffer_address;
use crate::machine::drive::{Drive, Refusal};
use crate::media::File;

/// `U3` to `U8` jump into a table at the start of this buffer.
const USER_BUFFER: u8 = 2;

/// What a block command does once it has found its buffer and sector.
#[derive(Clone, Copy, PartialEq, Eq)]
enum BlockCommand {
    Read,
    /// `B-R` takes a block's first byte for the place of its last.
    ReadCounted,
    Write,
    WriteCounted,
    Execute,
}

impl Drive {
    /// A command that is not known, such as to format or to rename, succeeds and does nothing.
    pub(super) fn obey(&mut self, command: &[u8]) -> Result<(), Refusal> {
        match *command {
            [b'M', b'-', verb, low, high, ref rest @ ..] => {
                self.obey_memory(verb, u16::from_le_bytes([low, high]), rest)?;
            }
            [b'U', number, ref rest @ ..] => match number & 0x0F {
                1 => self.obey_block(BlockCommand::Read, rest)?,
                2 => self.obey_block(BlockCommand::Write, rest)?,
                jump @ 3..=8 => {
                    self.execute(buffer_address(USER_BUFFER) + 3 * u16::from(jump - 3))?
                }
                9 if matches!(rest, [b'+' | b'-', ..]) => {}
                9 => self.report(VERSION),
                10 => self.reset(),
                _ => {}
            },
            [b'B', ..] => match command.splitn(2, |&byte| byte == b'-').nth(1) {
                Some([b'R', rest @ ..]) => self.obey_block(BlockCommand::ReadCounted, rest)?,
                Some([b'W', rest @ ..]) => self.obey_block(BlockCommand::WriteCounted, rest)?,
                Some([b'E', rest @ ..]) => self.obey_block(BlockCommand::Execute, rest)?,
                Some([b'P', rest @ ..]) => self.point(&numbers(rest)),
                _ => {}
            },
            [b'&', ..] => self.run_utility(command.trim_ascii_end())?,
            [b'I', ..] => self.initialise(),
            [b'S', ..] if command.contains(&b':') => {
                self.scratch(directory::pattern(command.trim_ascii_end()))
            }
            _ => {}
        }
        Ok(())
    }

    fn obey_memory(&mut self, verb: u8, address: u16, rest: &[u8]) -> Result<(), Refusal> {
        match (verb, rest) {
            (b'E', _) => self.execute(address)?,
            (b'W', [count, bytes @ ..]) => {
                self.store(address, &bytes[..bytes.len().min((*count).into())])
            }
            (b'R', _) => {
                let count = match rest {
                    [] | [b'\r'] => 1,
                    [count, ..] => u16::from(count.wrapping_sub(1)) + 1,
                };
                let mut bytes: Vec<_> = (0..count)
                    .map(|offset| self.variable(address.wrapping_add(offset)))
                    .collect();
                if !self.can_run_code() {
                    // A fast loader that finds no 1541 may do without it, or give up.
                    bytes.fill(0);
                    self.dos.refused = Some((Refusal::DriveCode, 0));
                }
                self.dos
                    .channels
                    .insert(COMMAND_CHANNEL, DosChannel::reading(bytes));
            }
            _ => {}
        }
        Ok(())
    }

    fn obey_block(&mut self, command: BlockCommand, parameters: &[u8]) -> Result<(), Refusal> {
        let &[channel, _, track, sector, ..] = &numbers(parameters)[..] else {
            self.report(SYNTAX_ERROR);
            return Ok(());
        };
        let Some(&DosChannel::Memory { page, position, .. }) = self.dos.channels.get(&channel)
        else {
            self.report(NO_CHANNEL);
            return Ok(());
        };
        let volume = self.volume();
        let Some(block) = volume
            .as_ref()
            .and_then(|volume| volume.disk.as_ref()?.sector(track, sector))
        else {
            self.report_at(NO_SUCH_BLOCK, [track, sector]);
            return Ok(());
        };
        let buffer = u16::from(page) << 8;
        self.visit([track, sector]);
        if let BlockCommand::Write | BlockCommand::WriteCounted = command {
            if command == BlockCommand::WriteCounted {
                self.store(buffer, &[position.wrapping_sub(1).max(1)]);
            }
            let bytes = self.variables(buffer);
            self.board
                .head
                .floppy_mut()
                .map(|floppy| floppy.write_sector(track, sector, &bytes));
            return Ok(());
        }
        self.store(buffer, &block.bytes);
        let (position, last) = match (command, block.bytes[0]) {
            (BlockCommand::ReadCounted, 0) => (1, 0xFF),
            (BlockCommand::ReadCounted, last) => (1, last),
            _ => (0, 0xFF),
        };
        self.dos.channels.insert(
            channel,
            DosChannel::Memory {
                page,
                position,
                last,
            },
        );
        self.note_sector_read([track, sector]);
        self.count_sectors_read(track, 1);
        match block.error {
            Some(error) => self.report_at(error.0, [track, sector]),
            None if command == BlockCommand::Execute => self.execute(buffer)?,
            None => {}
        }
        Ok(())
    }

    fn point(&mut self, parameters: &[u8]) {
        if let &[channel, wanted, ..] = parameters
            && let Some(DosChannel::Memory { position, .. }) = self.dos.channels.get_mut(&channel)
        {
            *position = wanted;
        }
    }

    /// Loads a file into the drive and runs it. Each record is an address, a length, bytes and a sum.
    fn run_utility(&mut self, command: &[u8]) -> Result<(), Refusal> {
        let Some(file) = self.load(command)? else {
            return Ok(());
        };
        let (mut rest, mut entry) = (&file[..], None);
        while let [low, high, count, tail @ ..] = rest
            && let Some((bytes, [_, next @ ..])) =
                tail.split_at_checked(usize::from(count.wrapping_sub(1)) + 1)
        {
            let address = u16::from_le_bytes([*low, *high]);
            self.store(address, bytes);
            (rest, entry) = (next, entry.or(Some(address)));
        }
        entry.map_or(Ok(()), |entry| self.execute(entry))
    }

    fn scratch(&mut self, pattern: &[u8]) {
        let is_doomed = |file: &mut File| directory::matches(pattern, &file.name);
        let count = self.board.head.floppy_mut().map_or(0, |floppy| {
            Arc::make_mut(&mut floppy.volume)
                .files
                .extract_if(.., is_doomed)
                .count()
        });
        self.report_at(SCRATCHED, [count as u8, 0]);
    }
}

/// Decimal, with anything else between them.
fn numbers(text: &[u8]) -> Vec<u8> {
    text.split(|byte| !byte.is_ascii_digit())
        .filter_map(|digits| str::from_utf8(digits).ok()?.parse::<u8>().ok())
        .collect()
}
