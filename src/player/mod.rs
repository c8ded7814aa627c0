//! Plays tunes in real time. An engine thread takes [`PlayerCommand`]s and answers with [`PlayerEvent`]s.

pub mod credits;
#[cfg(feature = "playback")]
mod device;
mod engine;
mod game;
mod message;
mod playing;
mod ring;
mod speaker;

use std::io;
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

use crate::album::Tune;
use crate::analysis::SpanOptions;
use crate::audio::Output;
use crate::control::Control;
use crate::hardware::{HardwareChoice, Rendition};
use crate::time::Seconds;

pub use game::GameFrame;
pub use message::{
    MonitorBlock, PlayRequest, PlaybackId, PlayerCommand, PlayerEvent, PlayerVolume, Playhead,
};
pub use ring::{RingReader, StereoFrame};
pub use speaker::{Connection, DeviceError};

#[cfg(feature = "playback")]
pub use device::default_device;

#[cfg(not(feature = "playback"))]
pub fn default_device(_: RingReader) -> Result<Connection, DeviceError> {
    Err(DeviceError::NotBuilt)
}

/// How the listener wants tunes played.
#[derive(Clone, Debug, Default)]
pub struct Preferences {
    pub hardware: HardwareChoice,
    /// All but its rate, which is the device's.
    pub output: Output,
    pub span_options: SpanOptions,
    /// How far in each tune begins.
    pub start: Seconds,
}

impl Preferences {
    pub fn rendition(&self, tune: &Tune) -> Rendition {
        self.hardware.rendition(tune.standard)
    }

    /// A request to play a tune so, of a length that is not known yet.
    pub fn request(&self, id: PlaybackId, tune: &Tune) -> PlayRequest {
        PlayRequest {
            id,
            tune: tune.clone(),
            rendition: self.rendition(tune),
            output: self.output,
            start: self.start,
            span: None,
            is_game: false,
        }
    }
}

/// The handle of an engine thread, which stops when this is dropped.
pub struct EngineHandle {
    engine: Option<(Sender<PlayerCommand>, JoinHandle<()>)>,
    /// Tells the engine to drop the commands that still wait.
    stop: Control,
}

impl EngineHandle {
    /// `connect` opens the device: at once, and again whenever there is none.
    /// Both functions are called on the engine's thread.
    pub fn start(
        connect: impl FnMut(RingReader) -> Result<Connection, DeviceError> + Send + 'static,
        report: impl Fn(PlayerEvent) + Send + 'static,
    ) -> io::Result<Self> {
        let (commands, inbox) = mpsc::channel();
        let stop = Control::default();
        let stopped = stop.clone();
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

    pub fn send(&self, command: PlayerCommand) {
        if let Some((commands, thread)) = &self.engine
            && commands.send(command).is_ok()
        {
            thread.thread().unpark();
        }
    }
}

impl Drop for EngineHandle {
    fn drop(&mut self) {
        if let Some((commands, thread)) = self.engine.take() {
            self.stop.cancel();
            drop(commands);
            thread.thread().unpark();
            // The panic hook has already reported a panic there.
            let _ = thread.join();
        }
    }
}

/// Whether samples swing by less than 1% of full scale, as a chip does that plays no note.
pub fn is_silent(samples: &[f32]) -> bool {
    samples
        .iter()
        .all(|sample| (sample - samples[0]).abs() < 0.01)
}
