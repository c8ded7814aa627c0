//! The environment that the `.sid` format promises a tune.

use std::iter;

use super::{Machine, kernal};
use crate::hardware::map::{self, bank_for};
use crate::log::Write;
use crate::recipe::{Registers, SidEnvironment, SidPlayback, Speed};
use crate::time::{Cycle, Seconds, Standard};

mod driver {
    include!(concat!(env!("OUT_DIR"), "/sid_driver.rs"));
}

/// Where the driver goes when no page is free: a gap in the system's variables, or failing that
/// the far end of the stack.
const SPARE_VARIABLES: u16 = 0x02A7;
const STACK_END: u16 = 0x0100;

/// The driver's own call of init.
const JSR_TIME: Cycle = Cycle(6);

/// How much later than sidplayfp with no delay an RSID starts. On a real machine that is chance, and
/// sidplayfp's earliest moments are among the few at which Lead's Paradise locks up in its NMI.
const RSID_DELAY: u64 = 105;

/// The cycles, counted from the top of a frame, in which a tune starts: sidplayfp's. The format
/// leaves them open, and they decide which notes meet the envelopes' delay.
struct StartPhase {
    timer: Cycle,
    init: Cycle,
}

impl StartPhase {
    fn of(environment: SidEnvironment, standard: Standard) -> Self {
        let (timer, init) = match environment {
            SidEnvironment::Rsid => (66 + RSID_DELAY, 104 + RSID_DELAY),
            SidEnvironment::Psid { play, speed } => match (play, speed) {
                (None, Speed::Frame) => (75, 108),
                (None, Speed::Timer) => (75, 112),
                (Some(_), Speed::Frame) => (80, 113),
                (Some(_), Speed::Timer) => (80, 117),
            },
        };
        let lead = if standard == Standard::Ntsc { 4 } else { 0 };
        Self {
            timer: Cycle(timer - lead),
            init: Cycle(init - lead),
        }
    }
}

/// The driver of one tune, at its place in memory.
#[derive(Clone, Copy)]
pub(super) struct SidDriver {
    tune: SidPlayback,
    base: u16,
}

impl SidDriver {
    pub fn new(tune: SidPlayback) -> Self {
        let (first, last) = tune.data;
        let pages = match tune.free_pages {
            Some((start, count)) => u16::from(start)..u16::from(start) + u16::from(count),
            None => 0..0x100,
        };
        let is_clear = |&base: &u16| base > last || base + driver::BYTES.len() as u16 <= first;
        let base = pages
            .filter(|&page| map::is_always_ram(usize::from(page) << 8))
            .filter(|page| !(first >> 8..=last >> 8).contains(page))
            .map(|page| page << 8)
            .chain([SPARE_VARIABLES])
            .find(is_clear)
            .unwrap_or(STACK_END);
        Self { tune, base }
    }

    fn play(self) -> Option<u16> {
        match self.tune.environment {
            SidEnvironment::Psid { play, .. } => play,
            SidEnvironment::Rsid => None,
        }
    }

    /// The address of the code that calls the play routine, if there is one.
    /// [`Self::prepare_return`] is due whenever the processor gets there.
    pub fn play_call(self) -> Option<u16> {
        self.play().map(|_| self.base + driver::INTERRUPT)
    }

    /// Stacks the bank, and the way back for a play routine that ends as an interrupt handler does,
    /// by pulling three registers and RTI. The host does it in no time, so that play is not late.
    pub fn prepare_return(self, machine: &mut Machine) {
        machine.push(machine.ram()[1]);
        machine.push_word(self.base + driver::RESUME);
        machine.push(machine.cpu.flags.to_byte());
        machine.push(0);
    }

    fn handler(self) -> [u8; 2] {
        (self.base + driver::INTERRUPT).to_le_bytes()
    }

    /// How long to wait for a play call before taking it that the tune runs by itself.
    pub fn patience(self, machine: &Machine) -> Seconds {
        let is_hooked = machine.ram()[kernal::IRQ_VECTOR.into()..].starts_with(&self.handler());
        match self.play() {
            None => Seconds(0.0),
            // Init may be unpacking.
            Some(_) if is_hooked => Seconds(10.0),
            // The tune's own handler may lead on to the driver's, at the timer's slowest rate.
            Some(_) => Seconds(0.1),
        }
    }

    /// Sets up a machine that has just booted, before the tune is loaded.
    pub fn set_up(self, machine: &mut Machine) {
        if self.tune.environment != SidEnvironment::Rsid {
            // PSIDs were ripped on players that leave the system's variables at 0.
            machine.load(0, &[0; kernal::IS_PAL as usize]);
        } else {
            machine.take_on_ready_state();
        }
        if self.play().is_some() {
            machine.load(kernal::IRQ_VECTOR, &self.handler());
        }
        // The raster passes line 0 on the way, so a tune at frame speed plays as soon as init returns.
        machine.poke(map::VIC_CONTROL_1, 0x1B);
        machine.poke(map::VIC_RASTER, 0);
        let frame = machine.clock().frame().0;
        machine.wait_until(Cycle(machine.now().0.next_multiple_of(frame)));
        machine.poke(map::SID_VOLUME, 0x0F);
    }

    /// Installs the driver, starts the tune's interrupt, and leaves the processor about to call init.
    pub fn launch(self, machine: &mut Machine) {
        self.install(machine);
        let phase = StartPhase::of(self.tune.environment, machine.standard);
        let top = Cycle(machine.now().0 - machine.now().0 % machine.clock().frame().0);
        machine.poke(map::CIA_1_ICR, 0x7F);
        machine.poke(map::CIA_1_CRA, 0x10);
        machine.wait_until(top + phase.timer);
        machine.poke(map::CIA_1_CRA, 0x01);
        machine.read(map::CIA_1_ICR);
        let (speed, bank) = match self.tune.environment {
            SidEnvironment::Psid { speed, .. } => {
                // An init outside the tune is the KERNAL's, which must then be banked in.
                let (first, last) = self.tune.data;
                let own = (first..=last).contains(&self.tune.init);
                (speed, bank_for(if own { self.tune.init } else { 0 }))
            }
            SidEnvironment::Rsid => {
                machine.poke(map::VIC_CONTROL_1, 0x9B);
                machine.poke(map::VIC_RASTER, 0x37);
                (Speed::Timer, 0x37)
            }
        };
        match speed {
            Speed::Frame => machine.poke(map::VIC_INTERRUPT_ENABLE, 0x01),
            Speed::Timer => machine.poke(map::CIA_1_ICR, 0x81),
        }
        machine.poke(map::PORT, bank);
        machine.wait_until(top + phase.init - JSR_TIME);

        // The format leaves X and Y open. Some tunes count on what sidplayfp happens to leave.
        let x = u8::from(speed == Speed::Timer);
        machine.jump(
            self.base,
            Registers {
                a: self.tune.subtune,
                x,
                y: 0,
            },
        );
        machine.cpu.s = 0xFF;
        machine.cpu.flags.interrupts_masked = self.tune.environment != SidEnvironment::Rsid;
    }

    fn install(self, machine: &mut Machine) {
        machine.load(self.base, driver::BYTES);
        let mut fill = |offset: u16, bytes: &[u8]| machine.load(self.base + offset, bytes);
        let placed = |offset: u16| (self.base + offset).to_le_bytes();
        fill(driver::INIT, &self.tune.init.to_le_bytes());
        fill(driver::IDLE_TARGET, &placed(driver::IDLE));
        let Some(play) = self.play() else {
            return fill(driver::BANK_TARGET, &placed(driver::SPARE));
        };
        fill(driver::PLAY_BANK, &[bank_for(play)]);
        fill(driver::PLAY, &play.to_le_bytes());
    }
}

/// When some writes first start a sample through PlaySID's register `$D41D`, which no C64 has.
pub(super) fn playsid_sample(writes: &[Write]) -> Option<Cycle> {
    const START: u8 = 0x1D;
    const STOP: u8 = 0xFD;
    let befores = iter::once(None).chain(writes.iter().map(Some));
    let starts = |&(write, before): &(&Write, Option<&Write>)| {
        // A loop that fills all the registers passes there too.
        let is_fill = before.is_some_and(|before| {
            before.register.abs_diff(START) == 1 && before.value == write.value
        });
        write.register == START && !matches!(write.value, 0 | STOP) && !is_fill
    };
    Some(writes.iter().zip(befores).find(starts)?.0.cycle)
}
