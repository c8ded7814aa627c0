//! The notes of a tune, found in its log. `docs/reference/midi.md` gives the rules.
//!
//! `sid` and `vic20` group a followed chip's writes into a `VoiceTrace` of each voice, which the rest cuts into notes.

mod arpeggio;
mod drums;
mod events;
mod instruments;
mod melody;
mod period;
mod phrase;
mod portamento;
mod samples;
mod sid;
mod trace;
mod transcript;
mod tuning;
mod vic20;

pub use crate::listen::Waveform;
pub use instruments::{Instrument, InstrumentPart, InstrumentRole};
pub use transcript::{
    Contour, Drum, NoteBend, NoteEvent, NoteSound, NoteTime, Patch, Timbre, Track, Transcript,
};

use std::ops::ControlFlow;

use crate::album::Tune;
use crate::control::Control;
use crate::hardware::{Hardware, Rendition};
use crate::listen::Follower;
use crate::log::Log;
use crate::machine::PlayError;
use crate::time::{Cents, Clock, Cycle, Seconds};
use events::NoteSegmenter;
use trace::{ChipTracer, VoiceTrace};

/// The notes of a tune's first `length`.
#[cfg(feature = "internals")]
pub fn transcribe(
    tune: &Tune,
    rendition: Rendition,
    length: Seconds,
) -> Result<Transcript, PlayError> {
    transcribe_beyond(tune, rendition, length, length, &Control::default(), drop)
}

/// The notes of its first `length`, of which only the first `needed` must be free of faults.
///
/// Tells `progress` the share that is done, from 0 to 1.
pub fn transcribe_beyond(
    tune: &Tune,
    rendition: Rendition,
    needed: Seconds,
    length: Seconds,
    control: &Control,
    mut progress: impl FnMut(f64),
) -> Result<Transcript, PlayError> {
    let mut performance = tune.perform_as(rendition)?;
    let mut transcriber = Transcriber::new(tune, rendition, performance.origin(), length);
    let played = performance.play(length, control, |performance, log| {
        transcriber.hear(log);
        progress((performance.elapsed().0 / length.0).min(1.0));
        ControlFlow::<()>::Continue(())
    });
    match played {
        Err(PlayError::Fault(_)) if performance.elapsed() >= needed => {}
        Err(error) => return Err(error),
        Ok(_) => {}
    }
    Ok(transcriber.finish())
}

/// Makes a transcript from a log that comes in pieces.
pub struct Transcriber {
    chips: Vec<Box<dyn ChipTracer>>,
    ticks: Vec<Seconds>,
    clock: Clock,
    origin: Cycle,
    end: Cycle,
    length: Seconds,
    /// How far above the tune's own machine the voices and the samples sound.
    voice_shift: Cents,
    sample_shift: Cents,
    other_table: Cents,
}

impl Transcriber {
    /// Listens for `length` from the cycle `origin`.
    pub fn new(tune: &Tune, rendition: Rendition, origin: Cycle, length: Seconds) -> Self {
        let (clock, written) = (tune.clock(rendition.standard), tune.clock(tune.standard));
        let shift = |standard| tune.clock(standard).hertz().cents_above(written.hertz());
        let tracer = |chip| -> Box<dyn ChipTracer> {
            match tune.hardware {
                Hardware::C64(_) | Hardware::RareC64(..) => {
                    Box::new(sid::SidTracer::new(chip, clock, written, origin))
                }
                Hardware::Vic20(_) => {
                    Box::new(vic20::Vic20Tracer::new(chip, clock, written, origin))
                }
            }
        };
        Self {
            chips: Follower::all_of(&tune.hardware)
                .into_iter()
                .map(tracer)
                .collect(),
            ticks: vec![Seconds(0.0)],
            clock,
            origin,
            end: origin + clock.cycles(length),
            length,
            voice_shift: shift(rendition.pitch),
            // Samples are timed by the processor, whatever clock the sound chip has.
            sample_shift: shift(rendition.standard),
            other_table: Cents(-shift(tune.standard.other()).0),
        }
    }

    pub fn hear(&mut self, log: &Log) {
        for write in log.writes.iter().filter(|write| write.cycle < self.end) {
            if let Some(chip) = self.chips.get_mut(usize::from(write.chip)) {
                chip.hear(write);
            }
        }
        let starts = log.ticks.iter().map(|tick| tick.cycle.max(self.origin));
        let starts = starts.filter(|&cycle| cycle < self.end);
        (self.ticks).extend(starts.map(|cycle| self.clock.seconds(cycle - self.origin)));
    }

    pub fn finish(self) -> Transcript {
        let chips: Vec<_> = self
            .chips
            .into_iter()
            .map(|chip| chip.finish(self.end))
            .collect();
        let voices = chips.iter().flatten().filter(|channel| !channel.is_samples);
        let voices: Vec<_> = voices.map(|voice| &voice.trace).collect();
        let tuning = tuning::estimate(&voices, self.length, self.other_table);
        let events = |trace: &VoiceTrace, tuning| {
            let (ticks, length) = (&self.ticks[..], self.length);
            NoteSegmenter {
                tuning,
                ticks,
                length,
            }
            .events(trace)
        };
        let mut tracks = Vec::new();
        for (chip, channels) in chips.iter().enumerate() {
            for (number, channel) in channels.iter().enumerate() {
                let (own, shift) = if channel.is_samples {
                    // Samples are tuned by ear to the voices, so they take the nearest tuning to theirs.
                    let own = tuning::estimate(&[&channel.trace], self.length, self.other_table);
                    (tuning + (own - tuning).off_scale(), self.sample_shift)
                } else {
                    (tuning, self.voice_shift)
                };
                tracks.push(Track {
                    chip,
                    channel: number,
                    name: channel.name,
                    is_samples: channel.is_samples,
                    tuning: own + shift,
                    events: events(&channel.trace, own),
                });
            }
        }
        Transcript {
            tracks,
            tuning: tuning + self.voice_shift,
            ticks: self.ticks,
            length: self.length,
        }
    }
}
