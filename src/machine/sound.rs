//! The sound chips as the processor sees them: writes are recorded, and a SID runs only to be read.

use crate::album::SidChip;
use crate::chips::sid::DigitalSid;
use crate::log::Write;
use crate::time::{Cycle, Tick};

/// How many writes a chip may fall behind by.
const BACKLOG_LIMIT: usize = 2048;
/// From here on, a write does nothing that can be read back but leave its value on the bus.
const FIRST_FILTER_REGISTER: u8 = 0x15;
/// Where hardware test programs write their result, expecting the emulator to stop.
const VERDICT: u16 = 0xD7FF;

#[derive(Clone)]
struct Socket {
    address: u16,
    chip: DigitalSid,
    backlog: Vec<Write>,
}

impl Socket {
    fn catch_up(&mut self) {
        for write in self.backlog.drain(..) {
            self.chip.write(write.cycle, write.register, write.value);
        }
    }
}

#[derive(Clone)]
pub(super) struct Sound {
    sockets: Vec<Socket>,
    /// Not yet collected, and not yet given their ticks.
    pub writes: Vec<Write>,
    last_address: u16,
    /// Whether a hardware test program has reported its result.
    pub has_verdict: bool,
}

impl Sound {
    pub fn new(chips: &[SidChip]) -> Self {
        let socket = |chip: &SidChip| Socket {
            address: chip.address,
            chip: DigitalSid::new(chip.model),
            backlog: Vec::new(),
        };
        Self {
            sockets: chips.iter().map(socket).collect(),
            writes: Vec::new(),
            last_address: 0,
            has_verdict: false,
        }
    }

    /// The first chip answers throughout `$D400`-`$D7FF`, wherever no other does.
    fn select(&mut self, address: u16) -> Option<(u8, &mut Socket)> {
        let own = self
            .sockets
            .iter()
            .position(|socket| socket.address == address & !0x1F);
        let index = own.or((0xD400..0xD800).contains(&address).then_some(0))?;
        Some((index as u8, self.sockets.get_mut(index)?))
    }

    pub fn read(&mut self, at: Cycle, address: u16) -> Option<u8> {
        let (_, socket) = self.select(address)?;
        socket.catch_up();
        Some(socket.chip.read(at, address as u8 & 0x1F))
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
        // A loop that fills the I/O area passes there too.
        self.has_verdict |= address == VERDICT && self.last_address != VERDICT - 1;
        self.last_address = address;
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
        socket
            .backlog
            .pop_if(|last| last.register >= FIRST_FILTER_REGISTER);
        if socket.backlog.len() == BACKLOG_LIMIT {
            socket.catch_up();
        }
        socket.backlog.push(write);
        self.writes.push(write);
    }
}
