//! The MOS 6526 CIA: two timers, two ports, a clock and a shift register.
//!
//! It is stepped cycle by cycle only around an access or an underflow that can be noticed,
//! and jumps over the time between.

mod interrupts;
mod restore;
mod serial;
mod time_of_day;
mod timer;

use crate::time::{Clock, Cycle, Standard};
use interrupts::Interrupts;
use serial::Serial;
use time_of_day::TimeOfDay;
use timer::Timer;

// The registers, by the data sheet's names.
pub const PRA: u8 = 0x0;
pub const PRB: u8 = 0x1;
pub const DDRA: u8 = 0x2;
pub const DDRB: u8 = 0x3;
pub const TA_LO: u8 = 0x4;
pub const TA_HI: u8 = 0x5;
pub const TB_LO: u8 = 0x6;
pub const TB_HI: u8 = 0x7;
pub const TOD_10THS: u8 = 0x8;
pub const TOD_HR: u8 = 0xB;
pub const SDR: u8 = 0xC;
pub const ICR: u8 = 0xD;
pub const CRA: u8 = 0xE;
pub const CRB: u8 = 0xF;

// The bits of CRA and CRB.
const COUNTS_PIN: u8 = 0x20;
const A_SENDS_SERIAL: u8 = 0x40;
const A_FIFTY_HERTZ: u8 = 0x80;
const B_COUNTS_A: u8 = 0x40;
const B_SETS_ALARM: u8 = 0x80;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cia {
    /// The latest cycle that has been run.
    now: u64,
    /// The two data registers, then the two direction registers.
    ports: [u8; 4],
    a: Timer,
    b: Timer,
    interrupts: Interrupts,
    serial: Serial,
    time_of_day: TimeOfDay,
    alarm_ringing: bool,
    /// The FLAG pin has fallen, which is noted in the next cycle.
    flag_fell: bool,
    cycles_per_second: u64,
    mains_hertz: u64,
    next_mains_pulse: u64,
}

impl Cia {
    /// The same chip in a machine with another clock than its standard's usual one.
    pub fn clocked_by(mut self, clock: Clock) -> Self {
        self.cycles_per_second = clock.cycles_per_second.into();
        self
    }

    pub fn new(standard: Standard) -> Self {
        Self {
            now: 0,
            ports: [0; 4],
            a: Timer::new(),
            b: Timer::new(),
            interrupts: Interrupts::default(),
            serial: Serial::default(),
            time_of_day: TimeOfDay::new(),
            alarm_ringing: false,
            flag_fell: false,
            cycles_per_second: Clock::c64(standard).cycles_per_second.into(),
            mains_hertz: match standard {
                Standard::Pal => 50,
                Standard::Ntsc => 60,
            },
            next_mains_pulse: u64::MAX,
        }
    }

    pub fn is_interrupting(&self) -> bool {
        self.interrupts.asserted
    }

    /// The levels on port A, whose inputs are pulled high.
    pub fn port_a(&self) -> u8 {
        self.ports[0] | !self.ports[2]
    }

    /// Sets some bits of port A's data register, in no time.
    pub fn set_port_a(&mut self, mask: u8, bits: u8) {
        self.ports[0] = self.ports[0] & !mask | bits & mask;
    }

    /// The first cycle in which the interrupt flags or output may change by themselves.
    pub fn next_event(&self) -> Cycle {
        Cycle(self.quiet_cycles().saturating_add(self.now + 1))
    }

    /// The first cycle in which reading a register again may give, or do, something else.
    pub fn steady_until(&self, register: u8) -> Cycle {
        let drives_port = self.a.output().or(self.b.output()).is_some();
        match register & 0x0F {
            PRB if drives_port => Cycle(self.now),
            PRA..=DDRB | SDR | CRA | CRB => self.next_event(),
            ICR => self.idle_poll_until(),
            _ => Cycle(self.now),
        }
    }

    /// Until when the interrupt control register reads 0 and a read leaves no trace. One does
    /// only on a source that fires just after it.
    fn idle_poll_until(&self) -> Cycle {
        const TRACE: u64 = 3;
        let quiet = if self.interrupts.is_idle() {
            self.quiet_cycles()
        } else {
            0
        };
        Cycle(self.now.saturating_add(quiet.saturating_sub(TRACE)))
    }

    /// Gives the FLAG pin a falling edge.
    pub fn pull_flag(&mut self, at: Cycle) {
        self.run_to(at);
        self.flag_fell = true;
    }

    /// Whether the last edge on FLAG has yet to be read.
    pub fn has_unread_flag(&self) -> bool {
        self.interrupts.has_noted(interrupts::FLAG)
    }

    /// Runs up to and including a cycle.
    pub fn run_to(&mut self, Cycle(end): Cycle) {
        while self.now < end {
            if self.now + 1 < end {
                let quiet = self.quiet_cycles().min(end - self.now);
                self.a.skip(quiet);
                self.b.skip(quiet);
                self.now += quiet;
            }
            if self.now < end {
                self.step();
            }
        }
    }

    #[inline(always)]
    fn quiet_cycles(&self) -> u64 {
        if !self.interrupts.is_settled()
            || self.alarm_ringing
            || self.flag_fell
            || !self.serial.is_settled()
        {
            return 0;
        }
        let quiet = |timer: &Timer, source, feeds_another: bool| {
            if !feeds_another && self.interrupts.has_noted(source) && timer.is_periodic() {
                u64::MAX
            } else {
                timer.quiet_cycles()
            }
        };
        let a = quiet(
            &self.a,
            interrupts::TIMER_A,
            self.is_cascaded() || self.serial.is_shifting(),
        );
        let b = quiet(&self.b, interrupts::TIMER_B, false);
        a.min(b).min(self.next_mains_pulse - self.now - 1)
    }

    /// The CNT pin rests high, so both of timer B's modes that count timer A are alike.
    fn is_cascaded(&self) -> bool {
        const CASCADED: u8 = B_COUNTS_A | timer::START;
        self.b.control & CASCADED == CASCADED
    }

    fn step(&mut self) {
        self.now += 1;
        let (a, b) = (self.a.step(), self.b.step());
        self.b.pulse = a && self.is_cascaded();
        let sent = self.serial.step(a && self.a.control & A_SENDS_SERIAL != 0);
        let mut alarm = std::mem::take(&mut self.alarm_ringing);
        if self.now == self.next_mains_pulse {
            alarm |= self.time_of_day.pulse(self.a.control & A_FIFTY_HERTZ != 0);
            self.schedule_mains();
        }
        self.interrupts.step(
            (u8::from(a) * interrupts::TIMER_A)
                | (u8::from(b) * interrupts::TIMER_B)
                | (u8::from(alarm) * interrupts::ALARM)
                | (u8::from(sent) * interrupts::SERIAL)
                | (u8::from(std::mem::take(&mut self.flag_fell)) * interrupts::FLAG),
        );
    }

    fn schedule_mains(&mut self) {
        self.next_mains_pulse = if self.time_of_day.running {
            let pulses = self.now * self.mains_hertz / self.cycles_per_second;
            ((pulses + 1) * self.cycles_per_second).div_ceil(self.mains_hertz)
        } else {
            u64::MAX
        };
    }

    pub fn read(&mut self, at: Cycle, register: u8) -> u8 {
        self.run_to(at);
        match register & 0x0F {
            PRA => self.port_a(),
            PRB => self.port_b(),
            register @ (DDRA | DDRB) => self.ports[usize::from(register)],
            TA_LO => self.a.counter as u8,
            TA_HI => (self.a.counter >> 8) as u8,
            TB_LO => self.b.counter as u8,
            TB_HI => (self.b.counter >> 8) as u8,
            register @ TOD_10THS..=TOD_HR => self.time_of_day.read((register - TOD_10THS).into()),
            SDR => self.serial.data,
            ICR if self.idle_poll_until() > at => 0,
            ICR => self.interrupts.read(),
            CRA => self.a.control,
            _ => self.b.control,
        }
    }

    /// The levels on port B, two of which the timers may drive.
    pub fn port_b(&self) -> u8 {
        let mut pins = self.ports[1] | !self.ports[3];
        for (timer, bit) in [(&self.a, 6), (&self.b, 7)] {
            if let Some(level) = timer.output() {
                pins = pins & !(1 << bit) | u8::from(level) << bit;
            }
        }
        pins
    }

    pub fn write(&mut self, at: Cycle, register: u8, value: u8) {
        self.run_to(at);
        match register & 0x0F {
            register @ PRA..=DDRB => self.ports[usize::from(register)] = value,
            TA_LO => self.a.set_latch_low(value),
            TA_HI => self.a.set_latch_high(value),
            TB_LO => self.b.set_latch_low(value),
            TB_HI => self.b.set_latch_high(value),
            register @ TOD_10THS..=TOD_HR => {
                let to_alarm = self.b.control & B_SETS_ALARM != 0;
                self.alarm_ringing |=
                    self.time_of_day
                        .write((register - TOD_10THS).into(), value, to_alarm);
                self.schedule_mains();
            }
            SDR => self.serial.write(value),
            ICR => self.interrupts.write(value),
            CRA => {
                if (value ^ self.a.control) & A_SENDS_SERIAL != 0 {
                    self.serial.turn_round(value & A_SENDS_SERIAL != 0);
                }
                self.a.set_control(value, value & COUNTS_PIN == 0);
            }
            _ => self
                .b
                .set_control(value, value & (COUNTS_PIN | B_COUNTS_A) == 0),
        }
    }
}
