//! The notes of a tune, found in its log. `docs/midi.md` gives the rules.
//!
//! `sid` and `vic20` alone know registers. They make a `Trace` of each voice, which the rest cuts into notes.

mod arpeggio;
mod drums;
mod events;
mod melody;
mod period;
mod phrase;
mod samples;
mod sid;
mod trace;
mod transcript;
mod tuning;
mod vic20;

pub use transcript::{
    Bend, Contour, Drum, Event, Moment, Sound, Timbre, Track, Transcript, Waveform,
};

use crate::album::{Hardware, Rendition, Tune};
use crate::log::Log;
use crate::machine::Fault;
use crate::time::{Cents, Clock, Cycle, Seconds};
use events::Cutter;
use trace::{ChipTracer, Trace};

/// Run between two reports of progress.
const STRETCH: Cycle = Cycle(500_000);

pub fn transcribe(tune: &Tune, rendition: Rendition, length: Seconds) -> Result<Transcript, Fault> {
    transcribe_watched(tune, rendition, length, |_| Ok(()))
}

/// Tells `watch` the share that is done, from 0 to 1, and stops if it fails.
pub fn transcribe_watched<E: From<Fault>>(
    tune: &Tune,
    rendition: Rendition,
    length: Seconds,
    mut watch: impl FnMut(f64) -> Result<(), E>,
) -> Result<Transcript, E> {
    let mut log = Log::default();
    let mut performance = tune.perform_as(rendition)?;
    let origin = performance.origin();
    let mut scribe = Scribe::new(tune, rendition, origin, length);
    loop {
        let until = (performance.now() + STRETCH).min(scribe.end);
        let outcome = performance.run_until(until, &mut log);
        scribe.hear(&log);
        log.clear();
        outcome?;
        if performance.now() >= scribe.end {
            return Ok(scribe.finish());
        }
        watch((until - origin).0 as f64 / (scribe.end - origin).0 as f64)?;
    }
}

/// Makes a transcript from a log that comes in pieces.
pub struct Scribe {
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

impl Scribe {
    /// Listens for `length` from the cycle `origin`.
    pub fn new(tune: &Tune, rendition: Rendition, origin: Cycle, length: Seconds) -> Self {
        let (clock, written) = (tune.clock(rendition.standard), tune.clock(tune.standard));
        let shift = |standard| tune.clock(standard).hertz().cents_above(written.hertz());
        let tracer = |_| -> Box<dyn ChipTracer> {
            match tune.hardware {
                Hardware::C64(_) | Hardware::RareC64(..) => {
                    Box::new(sid::Tracer::new(clock, written, origin))
                }
                Hardware::Vic20(_) => Box::new(vic20::Tracer::new(clock, written, origin)),
            }
        };
        Self {
            chips: (0..tune.hardware.chip_count()).map(tracer).collect(),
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
        let chips: Vec<_> = (self.chips.into_iter())
            .map(|chip| chip.finish(self.end))
            .collect();
        let voices = chips.iter().flatten().filter(|channel| !channel.is_samples);
        let voices: Vec<_> = voices.map(|voice| &voice.trace).collect();
        let tuning = tuning::estimate(&voices, self.length, self.other_table);
        let events = |trace: &Trace, tuning| {
            let (ticks, length) = (&self.ticks[..], self.length);
            Cutter {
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
