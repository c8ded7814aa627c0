//! Turns a tune's recipe into a log.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::calls::Call;
use super::sid_file::{SidDriver, playsid_sample};
use super::{Fault, Machine, Observer, Stop};
use crate::control::{Cancelled, Control};
use crate::hardware::keys::{Pressed, Script};
use crate::hardware::{Hardware, Roms};
use crate::log::{Log, TickStart, Write};
use crate::recipe::{Launch, Playback, Rate, Recipe, Registers, Step};
use crate::time::{Clock, Cycle, Seconds, Standard, Tick};

/// Why playing or measuring a tune stopped short.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PlayError {
    /// The tune cannot go on.
    #[error(transparent)]
    Fault(#[from] Fault),
    /// The work was cancelled.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl PlayError {
    /// Parts a fault, which is a fact about the tune, from being cancelled.
    #[doc(hidden)]
    pub fn apart<T>(outcome: Result<T, Self>) -> Result<Result<T, Fault>, Cancelled> {
        match outcome {
            Ok(value) => Ok(Ok(value)),
            Err(Self::Fault(fault)) => Ok(Err(fault)),
            Err(Self::Cancelled(cancelled)) => Err(cancelled),
        }
    }
}

/// What is keeping the machine going.
#[derive(Clone, Copy)]
enum PlayStage {
    /// So many of the start steps have been begun.
    Starting(usize),
    Calling(PlayCalls),
    Running(DrivenRun),
    /// The machine runs with no driver of ours.
    Free,
    Halted,
}

/// The host's calls of a play routine.
#[derive(Clone, Copy)]
struct PlayCalls {
    address: u16,
    calls_per_tick: u64,
    tick: Cycle,
    takes_nmi: bool,
    /// When the first call was due, and how many have been made.
    first: Cycle,
    made: u64,
}

/// A `.sid` file that runs by itself, under its driver.
#[derive(Clone, Copy)]
struct DrivenRun {
    driver: SidDriver,
    next_frame: Cycle,
    last_play: Cycle,
}

/// A tune being played on a machine. A clone is a checkpoint.
#[derive(Clone)]
pub struct Performance {
    machine: Machine,
    start: Arc<[Step]>,
    playback: Playback,
    stage: PlayStage,
    call: Option<Call>,
    tick: Tick,
    /// When the next tick begins, if ticks are video frames whatever the machine does.
    frame_tick: Option<Cycle>,
}

impl Performance {
    /// Switches a machine on and prepares the tune. The writes that takes are tick 0 of the log.
    pub fn start(recipe: &Recipe, hardware: &Hardware, standard: Standard) -> Result<Self, Fault> {
        Self::start_observed(recipe, hardware, standard, &mut ())
    }

    /// Switches a machine on, and leaves it about to run a program with these keys.
    pub fn launch(launch: &Launch, keys: Option<&Script>, roms: &Roms) -> Result<Self, Fault> {
        let mut recipe = launch.recipe(keys);
        recipe.roms = roms.clone();
        Self::start(&recipe, &launch.hardware, launch.standard)
    }

    /// As [`Self::start`], with an observer of the steps that prepare the tune.
    pub fn start_observed(
        recipe: &Recipe,
        hardware: &Hardware,
        standard: Standard,
        observer: &mut impl Observer,
    ) -> Result<Self, Fault> {
        let mut machine = Machine::switch_on(standard, hardware)?;
        machine.fit_roms(&recipe.roms)?;
        if let Playback::Sid(sid) = recipe.playback {
            SidDriver::new(sid).set_up(&mut machine);
        }
        for step in recipe.prepare.iter() {
            machine.apply_observed(step, Cycle::NEVER, observer)?;
        }
        machine.origin = machine.now();
        let has_frame_ticks = matches!(recipe.playback, Playback::Free | Playback::Halt);
        Ok(Self {
            frame_tick: has_frame_ticks.then_some(machine.now()),
            machine,
            start: recipe.start.as_slice().into(),
            playback: recipe.playback,
            stage: PlayStage::Starting(0),
            call: None,
            tick: Tick(0),
        })
    }

    /// Takes the writes that prepared the tune, which otherwise begin the log of the first run.
    pub fn take_set_up(&mut self) -> Log {
        let mut log = Log::default();
        self.collect(&mut log);
        log
    }

    /// Where listening starts: time 0 of the audio and of every length.
    pub fn origin(&self) -> Cycle {
        self.machine.origin
    }

    pub fn now(&self) -> Cycle {
        self.machine.now()
    }

    /// The time since the origin.
    pub fn elapsed(&self) -> Seconds {
        self.machine.elapsed()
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

    /// Ends the performance, and leaves its machine as it is.
    pub fn into_machine(self) -> Machine {
        self.machine
    }

    /// See [`Machine::type_keys`].
    pub fn type_keys(&mut self, script: &Script) {
        self.machine.type_keys(script);
    }

    /// Goes on with a script that began at the origin, in place of any other.
    pub fn replace_keys(&mut self, script: &Script) {
        self.machine.replace_keys(self.origin(), script);
    }

    /// See [`Machine::press`].
    pub fn press(&mut self, pressed: Pressed) {
        self.machine.press(pressed);
    }

    /// See [`Machine::set_idle_skipping`].
    #[cfg(feature = "internals")]
    pub fn set_idle_skipping(&mut self, skips: bool) {
        self.machine.set_idle_skipping(skips);
    }

    /// Plays a frame at a time until `span` after the origin, and gives each frame's log to the
    /// listener, which may end the run with a result. It also hears all that came before a fault.
    pub fn play<T>(
        &mut self,
        span: Seconds,
        control: &Control,
        mut listener: impl FnMut(&Self, &Log) -> ControlFlow<T>,
    ) -> Result<Option<T>, PlayError> {
        self.play_observed(span, control, &mut (), |performance, log, ()| {
            listener(performance, log)
        })
    }

    /// As [`Self::play`], with nobody listening.
    pub fn skip_to(&mut self, span: Seconds, control: &Control) -> Result<(), PlayError> {
        let unheard = |_: &Self, _: &Log| ControlFlow::<()>::Continue(());
        self.play(span, control, unheard).map(drop)
    }

    /// As [`Self::play`], with an observer, which the listener is given too.
    pub fn play_observed<T, O: Observer>(
        &mut self,
        span: Seconds,
        control: &Control,
        observer: &mut O,
        mut listener: impl FnMut(&Self, &Log, &mut O) -> ControlFlow<T>,
    ) -> Result<Option<T>, PlayError> {
        let end = Cycle(self.origin().0.saturating_add(self.clock().cycles(span).0));
        let mut log = Log::default();
        loop {
            control.check()?;
            let until = end.min(self.now() + self.clock().frame());
            let outcome = self.run_observed(until, &mut log, observer);
            if let ControlFlow::Break(result) = listener(self, &log, observer) {
                return Ok(Some(result));
            }
            outcome?;
            if self.now() >= end {
                return Ok(None);
            }
            log.clear();
        }
    }

    /// Plays on to the first instruction boundary at or after `until`, adding to the log.
    /// The log is the same however a run is cut up, and holds all that came before a fault.
    pub fn run_until(&mut self, until: Cycle, log: &mut Log) -> Result<(), Fault> {
        self.run_observed(until, log, &mut ())
    }

    /// As [`Self::run_until`], with an observer, which may end the run sooner.
    pub fn run_observed(
        &mut self,
        until: Cycle,
        log: &mut Log,
        observer: &mut impl Observer,
    ) -> Result<(), Fault> {
        let first = log.writes.len();
        self.collect(log);
        while self.now() < until && !observer.is_done() {
            let result = self.advance(
                self.frame_tick.map_or(until, |due| due.min(until)),
                log,
                observer,
            );
            if let Some(due) = self.frame_tick.filter(|&due| due <= self.now()) {
                self.begin_tick(due, log);
                self.frame_tick = Some(self.frame_after(due));
            }
            self.collect(log);
            result?;
        }
        // A tune without its samples would be a wrong result.
        if matches!(self.playback, Playback::Sid(sid) if sid.is_for_playsid)
            && let Some(start) = playsid_sample(&log.writes[first..])
        {
            let after = self
                .clock()
                .seconds(start.max(self.origin()) - self.origin());
            return Err(Fault::PlaySidSample { after });
        }
        Ok(())
    }

    fn advance(
        &mut self,
        until: Cycle,
        log: &mut Log,
        observer: &mut impl Observer,
    ) -> Result<(), Fault> {
        if let Some(call) = self.call {
            if call.resume(&mut self.machine, until, observer)? {
                self.call = None;
                if matches!(self.stage, PlayStage::Calling(calls) if calls.takes_nmi) {
                    self.machine.rest(true);
                }
            }
            return Ok(());
        }
        match self.stage {
            PlayStage::Starting(begun) => match self.start.get(begun) {
                Some(step) => {
                    self.call = Call::for_step(&mut self.machine, step, observer)?;
                    self.stage = PlayStage::Starting(begun + 1);
                }
                None => self.begin_playback(log),
            },
            PlayStage::Calling(calls) => self.call_play(calls, until, log, observer)?,
            PlayStage::Running(run) => self.run_driven(run, until, log, observer)?,
            PlayStage::Free => match self.machine.run_observed(until, None, observer) {
                Err(_) if self.machine.has_verdict() => self.stage = PlayStage::Halted,
                outcome => outcome.map(drop)?,
            },
            PlayStage::Halted => self.machine.wait_until(until),
        }
        Ok(())
    }

    fn frame_after(&self, cycle: Cycle) -> Cycle {
        Cycle((cycle.0 + 1).next_multiple_of(self.clock().frame().0))
    }

    fn begin_playback(&mut self, log: &mut Log) {
        self.stage = match self.playback {
            Playback::Play {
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
                PlayStage::Calling(PlayCalls {
                    address,
                    calls_per_tick,
                    tick,
                    takes_nmi,
                    first: self.now(),
                    made: 0,
                })
            }
            Playback::Sid(sid) => {
                let driver = SidDriver::new(sid);
                if driver.play_call().is_none() {
                    self.begin_tick(self.now(), log);
                }
                driver.launch(&mut self.machine);
                PlayStage::Running(DrivenRun {
                    driver,
                    next_frame: self.frame_after(self.now()),
                    last_play: self.now(),
                })
            }
            Playback::Free => PlayStage::Free,
            Playback::Halt => PlayStage::Halted,
        };
    }

    /// Waits until the next call of play is due, and begins it.
    fn call_play(
        &mut self,
        mut calls: PlayCalls,
        until: Cycle,
        log: &mut Log,
        observer: &mut impl Observer,
    ) -> Result<(), Fault> {
        let due = calls.first + Cycle(calls.made * calls.tick.0 / calls.calls_per_tick);
        if calls.takes_nmi {
            self.machine.serve_nmis(due, until, observer)?;
        } else {
            self.machine.wait_until(due.min(until));
        }
        if self.now() < until && !observer.is_done() {
            if calls.made.is_multiple_of(calls.calls_per_tick) {
                self.begin_tick(self.now(), log);
            }
            self.call = Some(Call::begin(
                &mut self.machine,
                calls.address,
                Registers::default(),
            ));
            self.machine.backplane.interrupts.are_connected = calls.takes_nmi;
            calls.made += 1;
            self.stage = PlayStage::Calling(calls);
        }
        Ok(())
    }

    /// Runs to the next play call or video frame. Frames are the ticks while play is not being called.
    fn run_driven(
        &mut self,
        mut run: DrivenRun,
        until: Cycle,
        log: &mut Log,
        observer: &mut impl Observer,
    ) -> Result<(), Fault> {
        let (driver, until) = (run.driver, until.min(run.next_frame));
        let stop = self
            .machine
            .run_observed(until, driver.play_call(), observer)?;
        if stop == Stop::Breakpoint {
            driver.prepare_return(&mut self.machine);
            run.last_play = self.now();
            self.begin_tick(run.last_play, log);
        }
        if self.now() >= run.next_frame {
            let patience = self.clock().cycles(driver.patience(&self.machine));
            if stop != Stop::Breakpoint && run.next_frame >= run.last_play + patience {
                self.begin_tick(run.next_frame, log);
            }
            run.next_frame += self.clock().frame();
        }
        self.stage = PlayStage::Running(run);
        Ok(())
    }

    /// Logs the start of a tick, which may be in the middle of the instruction just run.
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
