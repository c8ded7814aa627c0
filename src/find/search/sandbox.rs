//! A machine on which code is tried, and which is wound back afterwards.

use std::rc::Rc;

use super::tracer::{ByteOrigin, CALL_STACK, CodeTrace, TrialObserver};
use super::trial::Trial;
use super::weights::{
    FEWEST_SOUND_WRITES, FIRST_SOUND, GATELESS_PATIENCE, HEAVIEST_PLAY, LAST_WORK, LEAST_WORK,
    LONG_TRIAL, LONGEST_ALONE, LONGEST_PLAY, LONGEST_RELEASE, LONGEST_START, OVERHEAD, PATIENCE,
    SHORT_TRIAL, SMALLEST_MOVE,
};
use super::{Play, SearchImage, Start};
use crate::chips::sid::register::{MODE_VOLUME, WRITABLE};
use crate::control::Control;
use crate::hardware::map::SID_VOLUME;
use crate::hardware::{Computer, Hardware, SidModel};
use crate::listen::{Audition, Kind, classify, hash};
use crate::log::Log;
use crate::machine::{Machine, Mark, Overwritten};
use crate::recipe::{Registers, Step};
use crate::time::Cycle;

pub const FULL_VOLUME: Step = Step::Poke {
    address: SID_VOLUME,
    value: 15,
};

/// What a start does by itself, with no play code run after it.
#[derive(Clone)]
pub struct SideEffects {
    pub start: Start,
    /// Equal for starts that leave the machine in the same state.
    pub digest: u64,
    /// In order of address.
    pub written: Vec<u16>,
    pub sid_registers: usize,
    pub trace: CodeTrace,
}

/// A moment to wind back to.
pub struct Savepoint {
    machine: Mark,
    tracer: usize,
    timer: u16,
    audition: Rc<Audition>,
}

pub struct Sandbox<'a> {
    machine: Machine,
    tracer: TrialObserver,
    /// The moment after the set-up so far, to which each trial returns.
    base: Rc<Savepoint>,
    log: Log,
    /// All the cycles that it has run, wound back or not.
    spent: Cycle,
    pub budget: Cycle,
    control: &'a Control,
}

impl<'a> Sandbox<'a> {
    /// A machine that has just been switched on, and has then had the image loaded.
    pub fn new(image: &SearchImage, budget: Cycle, control: &'a Control) -> Option<Self> {
        let hardware = Hardware::stock(Computer::C64, SidModel::default());
        let mut machine = Machine::switch_on(image.standard, &hardware).ok()?;
        let mut address = 0;
        for run in image.loaded.chunk_by(|first, second| first == second) {
            if run[0] {
                machine.load(address as u16, &image.ram[address..address + run.len()]);
            }
            address += run.len();
        }
        let base = Savepoint {
            audition: Rc::new(Audition::new(&hardware, machine.clock(), machine.now())),
            machine: machine.mark(),
            tracer: 0,
            timer: 0,
        };
        Some(Self {
            machine,
            tracer: TrialObserver::new(image),
            base: Rc::new(base),
            log: Log::default(),
            spent: Cycle(0),
            budget,
            control,
        })
    }

    pub fn spent(&self) -> Cycle {
        self.spent
    }

    pub fn is_over(&self) -> bool {
        self.spent >= self.budget || self.control.is_cancelled()
    }

    /// Whether code has called the KERNAL while it was banked out.
    pub fn missed_rom(&self) -> bool {
        self.tracer.missed_rom
    }

    pub fn savepoint(&self) -> Rc<Savepoint> {
        self.base.clone()
    }

    /// Undoes the set-up that has been made since.
    pub fn restore(&mut self, savepoint: &Rc<Savepoint>) {
        self.base = savepoint.clone();
        self.rewind();
    }

    fn rewind(&mut self) {
        self.machine.rewind(&self.base.machine);
        self.tracer.rewind(self.base.tracer);
        self.tracer.timer = self.base.timer;
    }

    /// Does steps that stay in force for the trials that follow. Gives back those that were needed
    /// and went well: the volume is left as a routine has set it.
    pub fn set_up(&mut self, mut steps: Vec<Step>) -> Vec<Step> {
        steps.retain(|step| {
            let mut audition = Audition::clone(&self.base.audition);
            if *step == FULL_VOLUME && audition.audibility().first_chip().volume() > 0 {
                return false;
            }
            if !self.run(step, LONGEST_START) {
                self.rewind();
                return false;
            }
            self.listen(&mut audition, Cycle(0), Cycle(0));
            audition.restart();
            self.settle_move();
            self.tracer.settle(self.base.tracer);
            self.tracer.take_trace();
            self.base = Rc::new(Savepoint {
                machine: self.machine.mark(),
                tracer: self.tracer.position(),
                timer: self.tracer.timer,
                audition: Rc::new(audition),
            });
            true
        });
        steps
    }

    /// The image with all that has been written since a savepoint.
    pub fn written_over(&self, image: &SearchImage, since: &Savepoint) -> SearchImage {
        let mut image = image.clone();
        for write in self.machine.written_since(&since.machine) {
            image.load(
                write.address,
                &[self.machine.ram()[usize::from(write.address)]],
            );
        }
        image
    }

    /// Whether a step is over in time, having run only what may be code.
    fn run(&mut self, step: &Step, limit: Cycle) -> bool {
        if self.spent > self.budget + LAST_WORK {
            return false;
        }
        let (now, busy) = (self.machine.now(), self.machine.busy());
        self.tracer.has_crashed = false;
        let outcome = self
            .machine
            .apply_observed(step, now + limit, &mut self.tracer);
        self.spent += self.machine.busy() - busy + OVERHEAD;
        outcome == Ok(true) && !self.tracer.has_crashed
    }

    /// Hears the latest writes as if they came `late`, and a `wait` after them.
    fn listen(&mut self, audition: &mut Audition, late: Cycle, wait: Cycle) {
        self.log.clear();
        self.log.writes.extend(self.machine.take_writes());
        self.log
            .writes
            .iter_mut()
            .for_each(|write| write.cycle += late);
        audition.hear(&self.log, self.machine.now() + late + wait);
    }

    /// Each address that has been written since the set-up, with the value that it had then.
    fn written(&self) -> Vec<Overwritten> {
        let mut written = self.machine.written_since(&self.base.machine).to_vec();
        written.retain(|write| {
            !CALL_STACK.contains(&write.address) && !Play::is_adapter(write.address)
        });
        written.sort_by_key(|write| write.address);
        written.dedup_by_key(|write| write.address);
        written
    }

    /// If much has been changed since the set-up, takes that for data put in place, and says so.
    fn settle_move(&mut self) -> bool {
        if self.machine.written_since(&self.base.machine).len() < SMALLEST_MOVE {
            return false;
        }
        let (written, ram) = (self.written(), self.machine.ram());
        let is_filled =
            |write: &&Overwritten| ![0, write.old].contains(&ram[usize::from(write.address)]);
        let is_move = written.iter().filter(is_filled).count() >= SMALLEST_MOVE;
        for write in written.iter().filter(|_| is_move) {
            self.tracer.set_origin(write.address, ByteOrigin::Moved);
        }
        is_move
    }

    /// What a start does, unless it crashes or takes longer than `limit`.
    pub fn probe(&mut self, start: Start, limit: Cycle) -> Option<SideEffects> {
        let effects = self.run(&start.step(), limit).then(|| {
            let mut registers = [None; WRITABLE];
            for write in self.machine.take_writes() {
                registers[usize::from(write.register.min(MODE_VOLUME))] = Some(write.value);
            }
            let mut digest = u64::from(self.tracer.timer);
            for value in registers {
                digest = hash([digest, value.map_or(u64::MAX, u64::from)]);
            }
            let written = self.written();
            for write in &written {
                let value = self.machine.ram()[usize::from(write.address)];
                if value != write.old {
                    digest = hash([digest, write.address.into(), value.into()]);
                }
            }
            SideEffects {
                start,
                digest,
                written: written.iter().map(|write| write.address).collect(),
                sid_registers: registers.iter().flatten().count(),
                trace: self.tracer.take_trace(),
            }
        });
        self.rewind();
        effects
    }

    /// Runs code that may make a whole sound by itself. `None` unless it does, and lets it end.
    pub fn trial_alone(&mut self, start: Start) -> Option<Trial> {
        // Most routines are over at once, or have made no sound by then.
        let is_quick = self.run(&start.step(), FIRST_SOUND);
        let is_promising =
            !self.tracer.has_crashed && self.machine.take_writes().count() >= FEWEST_SOUND_WRITES;
        self.rewind();
        is_promising.then_some(())?;
        let began = self.machine.now();
        let has_returned = self.run(
            &start.step(),
            if is_quick { FIRST_SOUND } else { LONGEST_ALONE },
        );
        let mut audition = Audition::clone(&self.base.audition);
        let (writes, frame): (Vec<_>, _) = (
            self.machine.take_writes().collect(),
            self.machine.clock().frame(),
        );
        let (mut now, mut rest, mut is_heard) = (began, &writes[..], true);
        while has_returned
            && (now < self.machine.now() || is_heard && now < self.machine.now() + LONGEST_RELEASE)
        {
            now += frame;
            let (due, later) = rest.split_at(rest.partition_point(|write| write.cycle <= now));
            (self.log.writes, rest) = (due.to_vec(), later);
            is_heard = audition.hear(&self.log, now).is_heard;
        }
        let trace = self.tracer.take_trace();
        let trial = self.conclude(CodeTrace::default(), trace, &audition);
        Some(trial).filter(|trial| has_returned && !is_heard && trial.is_audible)
    }

    /// Starts a tune and plays it. With no start it shows what the play code does unasked.
    pub fn trial(&mut self, start: Option<Start>, play: &Play, calls: u32) -> Trial {
        self.trial_with(start, play, calls, Registers::default())
    }

    /// The same, with the registers that the play code finds at each call.
    pub fn trial_with(
        &mut self,
        start: Option<Start>,
        play: &Play,
        calls: u32,
        registers: Registers,
    ) -> Trial {
        if let Some(adapter) = play.adapter() {
            self.run(&adapter, LONGEST_START);
        }
        let mut has_crashed = start.is_some_and(|start| !self.run(&start.step(), LONGEST_START));
        let start_trace = self.tracer.take_trace();
        let has_written =
            self.tracer.position() > self.base.tracer || !start_trace.sid_stores.is_empty();
        let has_moved = self.settle_move();
        let mut audition = Audition::clone(&self.base.audition);
        let call = Step::Call {
            address: play.entry(),
            registers,
        };
        let frame = self.machine.clock().frame();
        let mut least_work = self.spent + LEAST_WORK;
        let (began, mut waited) = (self.spent, Cycle(0));
        let poked = start.filter(|start| start.method.is_poke());
        let request = |machine: &Machine| {
            poked.map(|start| machine.ram()[usize::from(start.method.address())])
        };
        let (mut request_changes, mut is_stuck) = (0, false);
        for made in 0..LONG_TRIAL {
            has_crashed |=
                (self.spent - began).0 > HEAVIEST_PLAY * u64::from(made + SHORT_TRIAL / 8);
            let patience = if audition.has_gate() {
                PATIENCE
            } else {
                GATELESS_PATIENCE
            };
            let is_enough = made >= calls || audition.still_frames() > patience;
            if has_crashed || is_enough && self.spent > least_work {
                break;
            }
            let (state, due) = (self.tracer.state, self.machine.now() + frame);
            let before = request(&self.machine);
            has_crashed = !self.run(&call, LONGEST_PLAY);
            request_changes += u32::from(request(&self.machine) != before);
            least_work += OVERHEAD;
            // The machine skips the wait between calls, which only the audition needs.
            let wait = Cycle(due.0.saturating_sub(self.machine.now().0));
            self.listen(&mut audition, waited, wait);
            waited += wait;
            // The next call would do just the same, as when a set-up is taken for play code.
            is_stuck = self.tracer.state == state;
            if is_stuck {
                break;
            }
        }
        let trace = self.tracer.take_trace();
        let mut trial = Trial {
            has_crashed,
            has_moved,
            has_ended: is_stuck || audition.still_frames() > GATELESS_PATIENCE,
            request_changes,
            is_ignored: start.is_some() && !has_written,
            ..self.conclude(start_trace, trace, &audition)
        };
        if trial.reads_like_music() {
            trial.kind = Kind::Music;
        }
        trial
    }

    /// Sums a trial up, and winds back.
    fn conclude(&mut self, start: CodeTrace, play: CodeTrace, audition: &Audition) -> Trial {
        let sounds = audition.is_audible() && !self.tracer.has_crashed;
        let trial = Trial {
            start,
            play,
            written: if sounds {
                self.tracer.written_since(self.base.tracer)
            } else {
                Vec::new()
            },
            has_crashed: false,
            has_moved: false,
            is_ignored: false,
            timer: self.tracer.timer,
            is_audible: audition.is_audible(),
            voices: audition.voices_heard(),
            has_gate: audition.has_gate(),
            changes: audition.changing_frames(),
            has_ended: true,
            request_changes: 0,
            digest: audition.digest(),
            kind: classify(audition),
        };
        self.rewind();
        trial
    }
}
