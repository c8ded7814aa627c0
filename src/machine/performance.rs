//! Turns a tune's recipe into a log.

use std::sync::Arc;

use super::calls::Call;
use super::sid_file::SidDriver;
use super::{Fault, Machine, Stop, Usage};
use crate::album::{Hardware, Rendition, Tune};
use crate::log::{Log, TickStart, Write};
use crate::recipe::{Drive, Rate, Registers, Step};
use crate::time::{Clock, Cycle, Standard, Tick};

#[derive(Clone, Copy)]
enum Stage {
    /// So many of the start steps have been begun.
    Starting(usize),
    /// The host calls the play routine.
    Calling {
        address: u16,
        calls_per_tick: u64,
        tick: Cycle,
        takes_nmi: bool,
        first: Cycle,
        made: u64,
    },
    /// The machine runs by itself.
    Running {
        driver: SidDriver,
        next_frame: Cycle,
        last_play: Cycle,
    },
    /// The machine runs with no driver of ours.
    Free,
    Halted,
}

/// A tune being played on a machine. A clone is a checkpoint.
#[derive(Clone)]
pub struct Performance {
    machine: Machine,
    start: Arc<[Step]>,
    drive: Drive,
    stage: Stage,
    call: Option<Call>,
    tick: Tick,
    /// When the next tick begins, if ticks are video frames whatever the machine does.
    frame_tick: Option<Cycle>,
}

impl Performance {
    /// Boots a machine and prepares the tune. The writes that takes are logged as tick 0.
    pub fn start(tune: &Tune, standard: Standard, log: &mut Log) -> Result<Self, Fault> {
        Self::start_on(Machine::switch_on(standard, &tune.hardware)?, tune, log)
    }

    /// Starts a tune whose use of memory is watched from here on. Also gives what preparing it used.
    pub fn start_watched(
        tune: &Tune,
        standard: Standard,
        log: &mut Log,
    ) -> Result<(Self, Usage), Fault> {
        let mut machine = Machine::switch_on(standard, &tune.hardware)?;
        machine.usage = Some(Box::default());
        let mut performance = Self::start_on(machine, tune, log)?;
        let preparing = performance.machine.usage.replace(Box::default());
        Ok((performance, *preparing.unwrap_or_default()))
    }

    fn start_on(mut machine: Machine, tune: &Tune, log: &mut Log) -> Result<Self, Fault> {
        let recipe = &tune.recipe;
        machine.fit_roms(&recipe.roms)?;
        if let Drive::Sid(sid) = recipe.drive {
            SidDriver::new(sid).furnish(&mut machine);
        }
        for step in recipe.prepare.iter() {
            machine.apply(step)?;
        }
        machine.origin = machine.now();
        log.writes.extend(machine.take_writes());
        Ok(Self {
            frame_tick: matches!(recipe.drive, Drive::Free | Drive::Halt).then_some(machine.now()),
            machine,
            start: recipe.start.as_slice().into(),
            drive: recipe.drive,
            stage: Stage::Starting(0),
            call: None,
            tick: Tick(0),
        })
    }

    /// Starts on the machine that a rendition asks for, whose model of SID a program can tell.
    pub fn start_as(tune: &Tune, rendition: Rendition, log: &mut Log) -> Result<Self, Fault> {
        let mut tune = tune.clone();
        if let (Hardware::C64(sids), Some(model)) = (&mut tune.hardware, rendition.model) {
            sids.iter_mut().for_each(|sid| sid.model = model);
        }
        Self::start(&tune, rendition.standard, log)
    }

    /// Where listening starts: time 0 of the audio and of every length.
    pub fn origin(&self) -> Cycle {
        self.machine.origin
    }

    pub fn now(&self) -> Cycle {
        self.machine.now()
    }

    pub fn tick(&self) -> Tick {
        self.tick
    }

    pub fn clock(&self) -> Clock {
        self.machine.clock()
    }

    /// The cycles that were really executed, not skipped as idle.
    pub fn busy(&self) -> Cycle {
        self.machine.busy()
    }

    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// See [`Machine::set_idle_skipping`].
    pub fn set_idle_skipping(&mut self, skips: bool) {
        self.machine.set_idle_skipping(skips);
    }

    /// Plays on to the first instruction boundary at or after `until`, adding to the log.
    /// The log is the same however a run is cut up, and holds all that came before a fault.
    pub fn run_until(&mut self, until: Cycle, log: &mut Log) -> Result<(), Fault> {
        while self.now() < until {
            let result = self.advance(self.frame_tick.map_or(until, |due| due.min(until)), log);
            if let Some(due) = self.frame_tick.filter(|&due| due <= self.now()) {
                self.begin_tick(due, log);
                self.frame_tick = Some(self.frame_after(due));
            }
            self.collect(log);
            result?;
        }
        Ok(())
    }

    fn advance(&mut self, until: Cycle, log: &mut Log) -> Result<(), Fault> {
        if let Some(call) = self.call {
            if call.resume(&mut self.machine, until)? {
                self.call = None;
                if let Stage::Calling {
                    takes_nmi: true, ..
                } = self.stage
                {
                    self.machine.rest(true);
                }
            }
            return Ok(());
        }
        match self.stage {
            Stage::Starting(begun) => match self.start.get(begun) {
                Some(step) => {
                    self.call = Call::for_step(&mut self.machine, step)?;
                    self.stage = Stage::Starting(begun + 1);
                }
                None => self.begin_drive(log),
            },
            Stage::Calling {
                address,
                calls_per_tick,
                tick,
                takes_nmi,
                first,
                made,
            } => {
                let due = first + Cycle(made * tick.0 / calls_per_tick);
                if takes_nmi {
                    self.machine.serve_nmis(due, until)?;
                } else {
                    self.machine.wait_until(due.min(until));
                }
                if self.now() < until {
                    if made % calls_per_tick == 0 {
                        self.begin_tick(self.now(), log);
                    }
                    self.call = Some(Call::begin(
                        &mut self.machine,
                        address,
                        Registers::default(),
                    ));
                    self.machine.board.interrupts_connected = takes_nmi;
                    self.stage = Stage::Calling {
                        address,
                        calls_per_tick,
                        tick,
                        takes_nmi,
                        first,
                        made: made + 1,
                    };
                }
            }
            Stage::Running {
                driver,
                next_frame,
                last_play,
            } => {
                self.run_freely(driver, next_frame, last_play, until, log)?;
            }
            Stage::Free => match self.machine.run(until, None) {
                Err(_) if self.machine.board.sound.has_verdict => self.stage = Stage::Halted,
                outcome => outcome.map(drop)?,
            },
            Stage::Halted => self.machine.wait_until(until),
        }
        Ok(())
    }

    fn frame_after(&self, cycle: Cycle) -> Cycle {
        Cycle((cycle.0 + 1).next_multiple_of(self.clock().frame().0))
    }

    fn begin_drive(&mut self, log: &mut Log) {
        self.stage = match self.drive {
            Drive::Play {
                address,
                rate,
                takes_nmi,
            } => {
                let (calls_per_tick, tick) = match rate {
                    Rate::PerFrame(calls) => (calls.max(1).into(), self.clock().frame()),
                    Rate::Every(period) => (1, period),
                };
                if takes_nmi {
                    self.machine.rest(true);
                }
                Stage::Calling {
                    address,
                    calls_per_tick,
                    tick,
                    takes_nmi,
                    first: self.now(),
                    made: 0,
                }
            }
            Drive::Sid(sid) => {
                let driver = SidDriver::new(sid);
                if driver.play_call().is_none() {
                    self.begin_tick(self.now(), log);
                }
                driver.launch(&mut self.machine);
                Stage::Running {
                    driver,
                    next_frame: self.frame_after(self.now()),
                    last_play: self.now(),
                }
            }
            Drive::Free => Stage::Free,
            Drive::Halt => Stage::Halted,
        };
    }

    /// Runs to the next play call or video frame. Frames are the ticks while play is not being called.
    fn run_freely(
        &mut self,
        driver: SidDriver,
        mut next_frame: Cycle,
        mut last_play: Cycle,
        until: Cycle,
        log: &mut Log,
    ) -> Result<(), Fault> {
        let stop = self
            .machine
            .run(until.min(next_frame), driver.play_call())?;
        if stop == Stop::Breakpoint {
            driver.prepare_return(&mut self.machine);
            last_play = self.now();
            self.begin_tick(last_play, log);
        }
        if self.now() >= next_frame {
            let patience = self.clock().cycles(driver.patience(&self.machine));
            if stop == Stop::Time && next_frame >= last_play + patience {
                self.begin_tick(next_frame, log);
            }
            next_frame += self.clock().frame();
        }
        self.stage = Stage::Running {
            driver,
            next_frame,
            last_play,
        };
        Ok(())
    }

    /// A tick may begin in the middle of the instruction that has just run.
    fn begin_tick(&mut self, cycle: Cycle, log: &mut Log) {
        let (old, new) = (self.tick, Tick(self.tick.0.saturating_add(1)));
        log.writes
            .extend(self.machine.take_writes().map(|write| Write {
                tick: if write.cycle < cycle { old } else { new },
                ..write
            }));
        log.ticks.push(TickStart { tick: new, cycle });
        self.tick = new;
    }

    fn collect(&mut self, log: &mut Log) {
        let tick = self.tick;
        log.writes.extend(
            self.machine
                .take_writes()
                .map(|write| Write { tick, ..write }),
        );
    }
}
