//! Where the engine's frames go: a device, or a clock that stands in for one.

use std::any::Any;
use std::time::{Duration, Instant};

use super::ring::{Feed, Frame, Tap, ring};
use crate::time::{Frames, SampleRate, Seconds};

/// How far the engine works ahead of the device. Commands are heard this much later.
const LEAD: Seconds = Seconds(0.025);
const RETRY: Duration = Duration::from_secs(1);
/// Feeding a sound server silence takes a few percent of a core, so an idle device is closed.
const LINGER: Duration = Duration::from_secs(5);
const RATE_WITHOUT_DEVICE: SampleRate = SampleRate(48_000);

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
    #[error("this build has no playback")]
    NotBuilt,
}

/// An open device that is draining a [`Tap`].
pub struct Connection {
    pub rate: SampleRate,
    /// Dropping it closes the device.
    pub handle: Box<dyn Any>,
}

pub(super) type Connect = Box<dyn FnMut(Tap) -> Result<Connection, DeviceError>>;

enum Outlet {
    /// The feed is dropped first, which releases a device that is waiting on it.
    Device {
        feed: Feed,
        _handle: Box<dyn Any>,
    },
    Clock {
        drained_at: Instant,
    },
}

pub(super) struct Speaker {
    connect: Connect,
    outlet: Outlet,
    rate: SampleRate,
    written: Frames,
    last_attempt: Option<Instant>,
    last_used: Instant,
    /// The device was closed for want of anything to play.
    is_dozing: bool,
}

impl Speaker {
    pub fn new(connect: Connect) -> Self {
        Self {
            connect,
            outlet: Outlet::Clock {
                drained_at: Instant::now(),
            },
            rate: RATE_WITHOUT_DEVICE,
            written: Frames(0),
            last_attempt: None,
            last_used: Instant::now(),
            is_dozing: false,
        }
    }

    /// Lets go of a failed or idle device, or tries for one if that is due. Returns any news.
    pub fn maintain(&mut self, is_playing: bool) -> Option<Result<(), DeviceError>> {
        let now = Instant::now();
        if is_playing {
            (self.last_used, self.is_dozing) = (now, false);
        }
        match &self.outlet {
            Outlet::Device { feed, .. } if feed.has_failed() => {
                self.outlet = Outlet::Clock { drained_at: now };
                Some(Err(DeviceError::Failed))
            }
            Outlet::Device { .. } if now - self.last_used >= LINGER => {
                self.outlet = Outlet::Clock { drained_at: now };
                (self.last_attempt, self.is_dozing) = (None, true);
                None
            }
            Outlet::Clock { .. } if self.is_dozing => None,
            Outlet::Clock { .. } if self.last_attempt.is_none_or(|last| now - last >= RETRY) => {
                self.last_attempt = Some(now);
                let (feed, tap) = ring();
                Some((self.connect)(tap).map(|Connection { rate, handle }| {
                    (self.rate, self.last_used) = (rate, now);
                    self.outlet = Outlet::Device {
                        feed,
                        _handle: handle,
                    };
                }))
            }
            _ => None,
        }
    }

    /// How long an idle device stays open, if one is.
    pub fn lingers_for(&self) -> Option<Duration> {
        matches!(self.outlet, Outlet::Device { .. })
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

    pub fn is_hungry(&self) -> bool {
        self.queued() < self.rate.frames(LEAD)
    }

    pub fn write(&mut self, frames: &[Frame]) {
        let count = Frames(frames.len() as u64);
        self.written += count;
        match &mut self.outlet {
            Outlet::Device { feed, .. } => feed.write(frames),
            Outlet::Clock { drained_at } => {
                let length = Duration::from_secs_f64(self.rate.seconds(count).0);
                *drained_at = Instant::now().max(*drained_at) + length;
            }
        }
    }

    /// Says that no more frames are coming for now.
    pub fn rest(&self) {
        if let Outlet::Device { feed, .. } = &self.outlet {
            feed.rest();
        }
    }

    fn queued(&self) -> Frames {
        match &self.outlet {
            Outlet::Device { feed, .. } => Frames(feed.queued() as u64),
            Outlet::Clock { drained_at } => {
                let left = drained_at.saturating_duration_since(Instant::now());
                self.rate.frames(Seconds(left.as_secs_f64()))
            }
        }
    }
}
