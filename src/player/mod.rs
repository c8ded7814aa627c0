//! Plays tunes in real time. An engine thread takes [`Command`]s and answers with [`Event`]s.

mod deck;
#[cfg(feature = "playback")]
mod device;
mod engine;
mod message;
mod ring;
mod speaker;

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

use crate::album::{Rendition, SidModel, Tune};
use crate::analysis::Wishes;
use crate::audio::Mutes;
use crate::hardware::HardwareChoice;
use crate::time::Standard;

pub use message::{Command, Cue, Event, Glimpse, Moment, Take, Volume};
pub use ring::{Alarm, Frame, Tap};
pub use speaker::{Connection, DeviceError};

#[cfg(feature = "playback")]
pub use device::default_device;

#[cfg(not(feature = "playback"))]
pub fn default_device(_: Tap) -> Result<Connection, DeviceError> {
    Err(DeviceError::NotBuilt)
}

/// How the listener wants tunes played. What is `None` follows each tune.
#[derive(Clone, Debug, Default)]
pub struct Preferences {
    pub clock: Option<Standard>,
    pub pitch: Option<Standard>,
    pub model: Option<SidModel>,
    pub mutes: Mutes,
    pub mono: bool,
    pub wishes: Wishes,
}

impl Preferences {
    pub fn rendition(&self, tune: &Tune) -> Rendition {
        self.hardware().rendition(tune.standard)
    }

    pub fn hardware(&self) -> HardwareChoice {
        let Self {
            clock,
            pitch,
            model,
            ..
        } = *self;
        HardwareChoice {
            clock,
            pitch,
            model,
        }
    }

    pub fn cue(&self, take: Take, tune: &Tune) -> Cue {
        Cue {
            take,
            tune: tune.clone(),
            rendition: self.rendition(tune),
            mutes: self.mutes,
            mono: self.mono,
            span: None,
        }
    }
}

/// The handle of an engine thread, which stops when this is dropped.
pub struct Player {
    engine: Option<(Sender<Command>, JoinHandle<()>)>,
    /// Tells the engine to drop the commands that still wait.
    stop: Arc<AtomicBool>,
}

impl Player {
    /// `connect` opens the device: at once, and again whenever there is none.
    /// Both functions are called on the engine's thread.
    pub fn start(
        connect: impl FnMut(Tap) -> Result<Connection, DeviceError> + Send + 'static,
        report: impl Fn(Event) + Send + 'static,
    ) -> io::Result<Self> {
        let (commands, inbox) = mpsc::channel();
        let stop = Arc::new(AtomicBool::new(false));
        let stopped = Arc::clone(&stop);
        let thread = thread::Builder::new()
            .name("engine".into())
            .spawn(move || {
                engine::Engine::new(Box::new(connect), Box::new(report)).run(&inbox, &stopped)
            })?;
        Ok(Self {
            engine: Some((commands, thread)),
            stop,
        })
    }

    pub fn send(&self, command: Command) {
        if let Some((commands, thread)) = &self.engine
            && commands.send(command).is_ok()
        {
            thread.thread().unpark();
        }
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        if let Some((commands, thread)) = self.engine.take() {
            self.stop.store(true, Ordering::Relaxed);
            drop(commands);
            thread.thread().unpark();
            // The panic hook has already reported a panic there.
            let _ = thread.join();
        }
    }
}
