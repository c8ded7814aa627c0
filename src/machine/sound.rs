//! The sound chips as the processor sees them: writes are recorded, and a SID runs only to be read.

use std::collections::VecDeque;
use std::sync::Arc;

use super::further_sids::FurtherSidWatch;
use crate::chips::sid::{DataBus, DigitalSid, register};
use crate::hardware::{SidChip, map};
use crate::log::Write;
use crate::time::{Cycle, Tick};

/// A chip may fall behind by this many batches of so many writes: about ten minutes of music.
/// Most tunes never read it, and so it never runs.
const MOST_BATCHES: usize = 128;
const BATCH: usize = 1024;
/// Where hardware test programs write their result, expecting the emulator to stop.
const VERDICT: u16 = 0xD7FF;
const BELOW_VERDICT: u16 = VERDICT - 1;

/// Notices a hardware test's result.
#[derive(Clone, Copy, Default)]
pub struct VerdictWatch {
    last_address: u16,
    pub is_given: bool,
}

impl VerdictWatch {
    /// A loop that fills the I/O area writes to the address below just before or after.
    fn note(&mut self, address: u16) {
        match (std::mem::replace(&mut self.last_address, address), address) {
            (VERDICT, BELOW_VERDICT) => self.is_given = false,
            (BELOW_VERDICT, VERDICT) => {}
            (_, VERDICT) => self.is_given = true,
            _ => {}
        }
    }
}

/// A SID, and the writes that it has yet to be given.
#[derive(Clone)]
struct Socket {
    address: u16,
    chip: DigitalSid,
    bus: DataBus,
    /// The voices' registers, after the backlog.
    registers: [u8; register::CUTOFF_LOW as usize],
    /// The backlog: its full batches, which clones share, and then the rest.
    batches: VecDeque<Arc<[Write]>>,
    latest: Vec<Write>,
}

impl Socket {
    fn new(chip: &SidChip) -> Self {
        Self {
            address: chip.address,
            chip: DigitalSid::new(chip.model),
            bus: DataBus::new(chip.model),
            registers: [0; _],
            batches: VecDeque::new(),
            latest: Vec::new(),
        }
    }

    fn write(&mut self, write: Write) {
        self.bus.drive(write.cycle, write.value);
        let stored = self.registers.get_mut(usize::from(write.register));
        if stored.is_none_or(|stored| std::mem::replace(stored, write.value) == write.value) {
            return;
        }
        self.latest.push(write);
        if self.latest.len() == BATCH {
            self.batches.push_back(self.latest.drain(..).collect());
            self.run_batches(self.batches.len().saturating_sub(MOST_BATCHES));
        }
    }

    fn read(&mut self, at: Cycle, register: u8) -> u8 {
        if register::READABLE.contains(&register) {
            self.catch_up();
            self.bus.drive(at, self.chip.read(at, register));
        }
        self.bus.read(at)
    }

    fn run_batches(&mut self, count: usize) {
        for batch in self.batches.drain(..count) {
            give(&mut self.chip, &batch);
        }
    }

    fn catch_up(&mut self) {
        self.run_batches(self.batches.len());
        give(&mut self.chip, &self.latest);
        self.latest.clear();
    }
}

fn give(chip: &mut DigitalSid, writes: &[Write]) {
    for write in writes {
        chip.write(write.cycle, write.register, write.value);
    }
}

#[derive(Clone)]
pub struct SoundChips {
    sockets: Vec<Socket>,
    /// Not yet collected, and not yet given their ticks.
    pub writes: Vec<Write>,
    pub further_sids: FurtherSidWatch,
    /// There only while a hardware test runs.
    pub verdict: Option<VerdictWatch>,
}

impl SoundChips {
    pub fn new(chips: &[SidChip]) -> Self {
        Self {
            sockets: chips.iter().map(Socket::new).collect(),
            writes: Vec::new(),
            further_sids: FurtherSidWatch::default(),
            verdict: None,
        }
    }

    /// Gives each chip its backlog, which makes a clone cheap.
    pub fn catch_up(&mut self) {
        self.sockets.iter_mut().for_each(Socket::catch_up);
    }

    /// The chip at an address, and its number. The first answers throughout `$D400`-`$D7FF`,
    /// wherever no other does.
    fn select(&mut self, address: u16) -> Option<(u8, &mut Socket)> {
        let own = self
            .sockets
            .iter()
            .position(|socket| socket.address == address & !0x1F);
        let index = own.or((map::SID..map::COLOUR_RAM).contains(&address).then_some(0))?;
        Some((index as u8, self.sockets.get_mut(index)?))
    }

    pub fn has_chip_at(&mut self, address: u16) -> bool {
        self.select(address).is_some()
    }

    pub fn read(&mut self, at: Cycle, address: u16) -> Option<u8> {
        let (_, socket) = self.select(address)?;
        Some(socket.read(at, address as u8 & 0x1F))
    }

    /// Logs a write to a VIC-20's sound registers.
    pub fn write_vic(&mut self, cycle: Cycle, register: u8, value: u8) {
        self.writes.push(Write {
            cycle,
            tick: Tick(0),
            chip: 0,
            register,
            value,
        });
    }

    pub fn write(&mut self, cycle: Cycle, address: u16, value: u8) {
        if let Some(verdict) = &mut self.verdict {
            verdict.note(address);
        }
        if self.sockets.len() == 1 {
            self.further_sids.note(cycle, address, value);
        }
        let Some((chip, socket)) = self.select(address) else {
            return;
        };
        let write = Write {
            cycle,
            tick: Tick(0),
            chip,
            register: address as u8 & 0x1F,
            value,
        };
        socket.write(write);
        self.writes.push(write);
    }
}
