//! A tune whose hardware can change in mid-note, the whole machine included.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use super::timeline::Timeline;
use super::{Mutes, Output, Stream};
use crate::hardware::{FilterCurve, Hardware, Rendition};
use crate::listen::NoteTimes;
use crate::machine::Fault;
use crate::recipe::Recipe;
use crate::time::{Frames, Seconds, Standard, Tick};

const CROSSFADE: Seconds = Seconds(0.02);
/// The ticks that one machine can take to a note, for each that the other takes. Outside
/// this range they are not playing the same notes.
const LIKELY_TICKS: RangeInclusive<f64> = 0.75..=1.35;

/// The tune on one standard's machine.
struct MachineTrack {
    timeline: Timeline,
    /// Started when this machine is first switched to.
    note_times: Option<NoteTimes>,
}

impl MachineTrack {
    fn new(stream: Stream) -> Self {
        Self {
            timeline: Timeline::new(stream),
            note_times: None,
        }
    }
}

/// How far the spare machine has got towards taking over.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Handover {
    /// It may be anywhere, even ahead.
    NotBegun,
    Behind,
    /// It waits where the live machine will be when this tick is over.
    Ready(Tick),
}

/// A [`Stream`] that can also seek backwards, and change to the other standard's machine in mid-note.
pub struct SeekableStream {
    recipe: Recipe,
    hardware: Hardware,
    rendition: Rendition,
    output: Output,
    /// The standard of `live`. It lags the rendition's until `spare` has caught up.
    standard: Standard,
    live: MachineTrack,
    /// The tune on the other standard, once that has been asked for.
    spare: Option<MachineTrack>,
    handover: Handover,
    /// What the machine that was switched from would have played next.
    outgoing: VecDeque<f32>,
}

impl SeekableStream {
    pub fn open(
        recipe: &Recipe,
        hardware: &Hardware,
        rendition: Rendition,
        output: Output,
    ) -> Result<Self, Fault> {
        Ok(Self {
            live: MachineTrack::new(Stream::open(recipe, hardware, rendition, output)?),
            recipe: recipe.clone(),
            hardware: hardware.clone(),
            rendition,
            output,
            standard: rendition.standard,
            spare: None,
            handover: Handover::NotBegun,
            outgoing: VecDeque::new(),
        })
    }

    /// The stream that is being heard. Its position is counted on [`Self::standard`].
    pub fn stream(&self) -> &Stream {
        &self.live.timeline.stream
    }

    /// The same, to press its machine's keys.
    pub fn stream_mut(&mut self) -> &mut Stream {
        &mut self.live.timeline.stream
    }

    pub fn standard(&self) -> Standard {
        self.standard
    }

    pub fn time(&self) -> Seconds {
        self.output.rate.seconds(self.stream().position())
    }

    pub fn set_monitoring(&mut self, on: bool) {
        self.live.timeline.stream.set_monitoring(on);
    }

    pub fn set_mutes(&mut self, mutes: Mutes) {
        self.output.mutes = mutes;
        self.adjust();
    }

    /// `None` gives each chip its own filter curve back.
    pub fn set_filter(&mut self, filter: Option<FilterCurve>) {
        self.output.filter = filter;
        self.adjust();
    }

    /// Pitch and chip change at once. A change of machine waits for [`Self::catch_up`].
    pub fn set_rendition(&mut self, rendition: Rendition) -> Result<(), Fault> {
        self.rendition = rendition;
        if self.is_switching() && self.spare.is_none() {
            let stream = Stream::open(&self.recipe, &self.hardware, rendition, self.output)?;
            self.spare = Some(MachineTrack::new(stream));
        }
        self.handover = Handover::NotBegun;
        self.adjust();
        Ok(())
    }

    /// Also turns monitoring off, as nothing on the way is shown.
    pub fn seek(&mut self, goal: Frames) -> Result<(), Fault> {
        self.outgoing.clear();
        self.handover = Handover::NotBegun;
        self.live
            .timeline
            .restore(|stream| stream.position() > goal);
        self.adjust();
        self.set_monitoring(false);
        self.live.timeline.skip_to(goal)
    }

    /// Does a little towards a change of machine, and says whether there is more to do now.
    /// To be called before each read.
    ///
    /// The other machine runs to the start of the next tick and takes over when the music
    /// gets there, so the sound never stops for it.
    pub fn catch_up(&mut self) -> Result<bool, Fault> {
        self.take_over_if_level()?;
        // No machine is slower than this, so there the search for the place gives up.
        let horizon = Seconds(self.time().0 * 1.5 + 2.0);
        let (tick, count) = (self.stream().tick(), self.stream().note_count());
        let switching = self.is_switching();
        let Some(MachineTrack {
            timeline,
            note_times,
        }) = self.spare.as_mut().filter(|_| switching)
        else {
            return Ok(false);
        };
        let note_times = match note_times {
            Some(note_times) => note_times,
            None => note_times.insert(NoteTimes::start(
                &self.recipe,
                &self.hardware,
                self.rendition.standard,
            )?),
        };
        let same_note = note_times.tick_of(count.notes);
        if same_note.is_none() && count.notes > 0 && note_times.extend(horizon) {
            return Ok(true);
        }
        let goal = translate(tick + Tick(1), count.latest, same_note);
        if self.handover == Handover::NotBegun {
            timeline.restore(|stream| stream.tick() >= goal);
            timeline.adjust(self.rendition, self.output);
        }
        let has_time = timeline.stream.position() < self.output.rate.frames(horizon);
        if timeline.stream.tick() < goal && has_time {
            timeline.approach(goal)?;
        }
        let is_behind = timeline.stream.tick() < goal && has_time;
        self.handover = if is_behind {
            Handover::Behind
        } else {
            Handover::Ready(tick)
        };
        Ok(is_behind)
    }

    /// Fills `samples`. While the machine is changing, reads should be a few milliseconds long.
    pub fn read(&mut self, samples: &mut [f32]) -> Result<(), Fault> {
        self.live.timeline.read(samples)?;
        let overlap = self.crossfade_samples() as f32;
        for sample in samples {
            let Some(old) = self.outgoing.pop_front() else {
                break;
            };
            *sample += (old - *sample) * self.outgoing.len() as f32 / overlap;
        }
        Ok(())
    }

    fn is_switching(&self) -> bool {
        self.standard != self.rendition.standard
    }

    fn take_over_if_level(&mut self) -> Result<(), Fault> {
        let now = self.stream().tick();
        let overlap = self.crossfade_samples();
        if let (Handover::Ready(tick), Some(spare)) = (self.handover, &mut self.spare)
            && now > tick
            && self.outgoing.is_empty()
        {
            let mut tail = vec![0.0; overlap];
            self.live.timeline.read(&mut tail)?;
            self.outgoing = tail.into();
            std::mem::swap(&mut self.live, spare);
            self.standard = self.rendition.standard;
            self.handover = Handover::NotBegun;
        }
        Ok(())
    }

    fn crossfade_samples(&self) -> usize {
        self.output.rate.frames(CROSSFADE).0 as usize * self.stream().channels()
    }

    fn adjust(&mut self) {
        for track in std::iter::once(&mut self.live).chain(&mut self.spare) {
            track.timeline.adjust(self.rendition, self.output);
        }
    }
}

/// The other machine's tick for one of ours, given when each of them starts the same note.
fn translate(tick: Tick, ours: Tick, theirs: Option<Tick>) -> Tick {
    let ratio = theirs.map(|theirs| f64::from(theirs.0) / f64::from(ours.0));
    let ratio = ratio.filter(|ratio| LIKELY_TICKS.contains(ratio));
    Tick((f64::from(tick.0) * ratio.unwrap_or(1.0)).round() as u32)
}
