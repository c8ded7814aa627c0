//! The system's default sound device, through rodio.

use std::num::NonZero;
use std::thread;
use std::time::{Duration, Instant};

use rodio::cpal::traits::{DeviceTrait, HostTrait};
use rodio::cpal::{self, BufferSize, ErrorKind};
use rodio::{ChannelCount, DeviceSinkBuilder, DeviceSinkError, MixerDeviceSink, Source};

use super::{Connection, DeviceError, RingReader, StereoFrame};
use crate::audio::RATES;
use crate::time::SampleRate;

/// Opens the default device at its own rate, so that rodio has nothing to resample.
pub fn default_device(reader: RingReader) -> Result<Connection, DeviceError> {
    silence_alsa();
    let mut sink = open(&reader).map_err(|error| explain(&error))?;
    sink.log_on_drop(false);
    let config = *sink.config();
    sink.mixer().add(RingSource {
        reader,
        channels: config.channel_count(),
        rate: config.sample_rate(),
        frame: StereoFrame::default(),
        channel: 0,
        started: false,
        silence: (0, Instant::now()),
    });
    Ok(Connection {
        rate: SampleRate(config.sample_rate().get()),
        handle: Box::new(sink),
    })
}

fn open(reader: &RingReader) -> Result<MixerDeviceSink, DeviceSinkError> {
    let device = cpal::default_host()
        .default_output_device()
        .ok_or(DeviceSinkError::NoDevice)?;
    let config = device
        .default_output_config()
        .map_err(DeviceSinkError::DefaultSinkConfigError)?;
    let rate = config.sample_rate().clamp(*RATES.start(), *RATES.end());
    let attempt = |buffer| {
        let failure_flag = reader.failure_flag();
        DeviceSinkBuilder::default()
            .with_device(device.clone())
            .with_supported_config(&config)
            .with_sample_rate(NonZero::new(rate).unwrap_or(NonZero::<u32>::MIN))
            .with_buffer_size(buffer)
            .with_error_callback(move |error: cpal::Error| {
                if needs_reopening(error.kind()) {
                    failure_flag.raise();
                } else {
                    // Sound servers report passing troubles with the same errors as their death.
                    failure_flag.doubt();
                }
            })
            .open_stream()
    };
    // About 10 ms a period. rodio's own choice of 50 ms makes the keys feel slow.
    attempt(BufferSize::Fixed((rate / 100).next_power_of_two()))
        .or_else(|_| attempt(BufferSize::Default))
}

/// Windows invalidates a stream when the default device changes, and goes on pulling for the old one.
fn needs_reopening(error: ErrorKind) -> bool {
    matches!(
        error,
        ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated
    )
}

fn explain(error: &DeviceSinkError) -> DeviceError {
    let cause = std::error::Error::source(error).and_then(|cause| cause.downcast_ref());
    match cause.map(cpal::Error::kind) {
        Some(ErrorKind::DeviceBusy) => DeviceError::Busy,
        Some(ErrorKind::PermissionDenied) => DeviceError::Forbidden,
        _ => DeviceError::Absent,
    }
}

/// ALSA prints its troubles on stderr unless the calling thread has a handler of its own.
fn silence_alsa() {
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();
}

/// The one source that the device ever plays: the ring's frames, or silence.
struct RingSource {
    reader: RingReader,
    channels: ChannelCount,
    rate: rodio::SampleRate,
    frame: StereoFrame,
    channel: u16,
    started: bool,
    /// The silent frames played since a playhead.
    silence: (u32, Instant),
}

impl RingSource {
    /// A null or file device takes samples as fast as they come. No real one takes a
    /// quarter of a second in a tenth, so this keeps only those from spinning on silence.
    fn pace_silence(&mut self) {
        let (frames, since) = &mut self.silence;
        *frames += 1;
        if *frames >= self.rate.get() / 4 {
            thread::sleep(Duration::from_millis(100).saturating_sub(since.elapsed()));
            self.silence = (0, Instant::now());
        }
    }
}

impl Iterator for RingSource {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.channel == 0 {
            if !std::mem::replace(&mut self.started, true) {
                silence_alsa();
            }
            self.frame = self.reader.pull().unwrap_or_else(|| {
                self.pace_silence();
                StereoFrame::default()
            });
        }
        let [left, right] = self.frame;
        let sample = match (self.channels.get(), self.channel) {
            (1, _) => f32::midpoint(left, right),
            (_, 0) => left,
            (_, 1) => right,
            _ => 0.0,
        };
        self.channel = (self.channel + 1) % self.channels.get();
        Some(sample)
    }
}

impl Source for RingSource {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        self.channels
    }

    fn sample_rate(&self) -> rodio::SampleRate {
        self.rate
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}
