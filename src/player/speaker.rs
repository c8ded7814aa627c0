//! Where the engine's frames go: a device, or a clock that stands in for one.

use std::any::Any;
use std::time::{Duration, Instant};

use super::ring::{RingReader, RingWriter, StereoFrame, ring};
use crate::time::{Frames, SampleRate, Seconds};

/// How far the engine works ahead of the device. Commands are heard this much later.
const BUFFERED: Seconds = Seconds(0.025);
const RETRY: Duration = Duration::from_secs(1);
/// Feeding a sound server silence takes a few percent of a core, so an idle device is closed.
const LINGER: Duration = Duration::from_secs(5);
const RATE_WITHOUT_DEVICE: SampleRate = SampleRate(48_000);

/// Why there is no sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DeviceError {
    #[error("no sound device")]
    Absent,
    #[error("the sound device is busy")]
    Busy,
    #[error("no permission to use the sound device")]
    Forbidden,
    #[error("the sound device stopped working")]
    Failed,
    #[cfg_attr(feature = "playback", allow(dead_code, reason = "this build has it"))]
    #[error("this build has no playback")]
    NotBuilt,
}

/// An open device that is draining a [`RingReader`].
pub struct Connection {
    pub rate: SampleRate,
    /// Dropping it closes the device.
    pub handle: Box<dyn Any>,
}

pub(super) type Connect = Box<dyn FnMut(RingReader) -> Result<Connection, DeviceError>>;

/// What drains the frames at present.
enum SpeakerOutput {
    /// The writer is dropped first, which releases a device that is waiting on it.
    Device {
        writer: RingWriter,
        _handle: Box<dyn Any>,
    },
    Clock {
        drained_at: Instant,
    },
}

/// The engine's output, which opens, closes and replaces the device as needed.
pub(super) struct Speaker {
    connect: Connect,
    outlet: SpeakerOutput,
    rate: SampleRate,
    written: Frames,
    last_attempt: Option<Instant>,
    last_used: Instant,
    /// The device was closed for want of anything to play.
    is_closed_for_idling: bool,
}

impl Speaker {
    pub fn new(connect: Connect) -> Self {
        Self {
            connect,
            outlet: SpeakerOutput::Clock {
                drained_at: Instant::now(),
            },
            rate: RATE_WITHOUT_DEVICE,
            written: Frames(0),
            last_attempt: None,
            last_used: Instant::now(),
            is_closed_for_idling: false,
        }
    }

    /// Lets go of a failed or idle device, or tries for one if that is due. Returns any news.
    pub fn maintain(&mut self, is_playing: bool) -> Option<Result<(), DeviceError>> {
        let now = Instant::now();
        if is_playing {
            (self.last_used, self.is_closed_for_idling) = (now, false);
        }
        match &self.outlet {
            SpeakerOutput::Device { writer, .. } if writer.has_failed() => {
                self.outlet = SpeakerOutput::Clock { drained_at: now };
                Some(Err(DeviceError::Failed))
            }
            SpeakerOutput::Device { .. } if now - self.last_used >= LINGER => {
                self.outlet = SpeakerOutput::Clock { drained_at: now };
                (self.last_attempt, self.is_closed_for_idling) = (None, true);
                None
            }
            SpeakerOutput::Clock { .. } if self.is_closed_for_idling => None,
            SpeakerOutput::Clock { .. }
                if self.last_attempt.is_none_or(|last| now - last >= RETRY) =>
            {
                self.last_attempt = Some(now);
                let (writer, reader) = ring();
                Some((self.connect)(reader).map(|Connection { rate, handle }| {
                    (self.rate, self.last_used) = (rate, now);
                    self.outlet = SpeakerOutput::Device {
                        writer,
                        _handle: handle,
                    };
                }))
            }
            _ => None,
        }
    }

    /// How long an idle device stays open, if one is.
    pub fn lingers_for(&self) -> Option<Duration> {
        matches!(self.outlet, SpeakerOutput::Device { .. })
            .then(|| LINGER.saturating_sub(self.last_used.elapsed()))
    }

    pub fn rate(&self) -> SampleRate {
        self.rate
    }

    pub fn written(&self) -> Frames {
        self.written
    }

    pub fn has_played(&self, frames: Frames) -> bool {
        frames + self.queued() <= self.written
    }

    pub fn needs_frames(&self) -> bool {
        self.queued() < self.rate.frames(BUFFERED)
    }

    pub fn write(&mut self, frames: &[StereoFrame]) {
        let count = Frames(frames.len() as u64);
        self.written += count;
        match &mut self.outlet {
            SpeakerOutput::Device { writer, .. } => writer.write(frames),
            SpeakerOutput::Clock { drained_at } => {
                let length = Duration::from_secs_f64(self.rate.seconds(count).0);
                *drained_at = Instant::now().max(*drained_at) + length;
            }
        }
    }

    /// Says that no more frames are coming for now.
    pub fn rest(&self) {
        if let SpeakerOutput::Device { writer, .. } = &self.outlet {
            writer.rest();
        }
    }

    fn queued(&self) -> Frames {
        match &self.outlet {
            SpeakerOutput::Device { writer, .. } => Frames(writer.queued() as u64),
            SpeakerOutput::Clock { drained_at } => {
                let left = drained_at.saturating_duration_since(Instant::now());
                self.rate.frames(Seconds(left.as_secs_f64()))
            }
        }
    }
}
