//! The tune that is playing: its ending, seeking, and changes of machine in mid-note.

use std::collections::{HashMap, VecDeque};

use super::timeline::Timeline;
use super::{Cue, Frame, Glimpse, Moment, Take};
use crate::album::Rendition;
use crate::analysis::Span;
use crate::audio::{Fade, Mutes, Output};
use crate::machine::Fault;
use crate::time::{Frames, SampleRate, Seconds, Standard};

const CROSSFADE: Seconds = Seconds(0.02);

pub(super) struct Deck {
    cue: Cue,
    rate: SampleRate,
    spans: HashMap<Standard, Span>,
    /// The standard of `live`. It lags the cue's until `spare` has caught up.
    standard: Standard,
    live: Timeline,
    /// The tune on the other standard, once that has been asked for.
    spare: Option<Timeline>,
    /// What the machine that was switched from would have played next.
    outgoing: VecDeque<f32>,
    samples: Vec<f32>,
}

impl Deck {
    pub fn open(cue: Cue, rate: SampleRate) -> Result<Self, Fault> {
        let standard = cue.rendition.standard;
        Ok(Self {
            live: open_timeline(&cue, rate)?,
            spans: cue.span.map(|span| (standard, span)).into_iter().collect(),
            cue,
            rate,
            standard,
            spare: None,
            outgoing: VecDeque::new(),
            samples: Vec::new(),
        })
    }

    pub fn take(&self) -> Take {
        self.cue.take
    }

    pub fn limit(&mut self, standard: Standard, span: Span) {
        self.spans.insert(standard, span);
    }

    pub fn is_over(&self) -> bool {
        self.end()
            .is_some_and(|end| self.live.stream.position() >= end)
    }

    pub fn moment(&self) -> Moment {
        Moment {
            time: self.time(),
            tick: self.live.stream.tick(),
            standard: self.standard,
            glimpses: Vec::new(),
        }
    }

    pub fn set_mutes(&mut self, mutes: Mutes) {
        self.cue.mutes = mutes;
        self.adjust();
    }

    /// Pitch and chip change at once. A change of machine waits for [`Self::catch_up`].
    pub fn set_rendition(&mut self, rendition: Rendition) -> Result<(), Fault> {
        self.cue.rendition = rendition;
        if self.is_switching() && self.spare.is_none() {
            self.spare = Some(open_timeline(&self.cue, self.rate)?);
        }
        self.rewind_spare();
        self.adjust();
        Ok(())
    }

    /// Goes on from the same time on a device with another rate.
    pub fn set_rate(&mut self, rate: SampleRate) -> Result<(), Fault> {
        if rate == self.rate {
            return Ok(());
        }
        let time = self.time();
        self.live = open_timeline(&self.cue, rate)?;
        self.spare = None;
        self.standard = self.cue.rendition.standard;
        self.rate = rate;
        self.seek_by(time)
    }

    pub fn seek_by(&mut self, offset: Seconds) -> Result<(), Fault> {
        let goal = self.rate.frames((self.time() + offset).max(Seconds(0.0)));
        let goal = self.end().map_or(goal, |end| goal.min(end));
        self.outgoing.clear();
        self.live.restore(|stream| stream.position() > goal);
        self.adjust();
        self.live.skip_to(goal)?;
        self.rewind_spare();
        self.adjust();
        Ok(())
    }

    /// Does a little towards a change of machine, and says whether there is more to do now.
    ///
    /// The other machine runs to the start of the next tick and takes over when the music
    /// gets there, so the sound never stops for it.
    pub fn catch_up(&mut self) -> Result<bool, Fault> {
        let mut goal = self.live.stream.tick();
        goal.0 += 1;
        let switching = self.is_switching();
        match &mut self.spare {
            Some(spare) if switching && spare.stream.tick() < goal => {
                spare.approach(goal)?;
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    /// Replaces `block` with the next frames: `wanted` of them, or those that are left.
    pub fn read(
        &mut self,
        wanted: Frames,
        monitoring: bool,
        block: &mut Vec<Frame>,
    ) -> Result<Option<Glimpse>, Fault> {
        let (position, tick) = (self.live.stream.position(), self.live.stream.tick());
        let left = self.end().map(|end| end.max(position) - position);
        let frames = left.map_or(wanted, |left| left.min(wanted));
        let channels = self.live.stream.channels();
        self.samples.resize(frames.0 as usize * channels, 0.0);
        self.live.stream.set_monitoring(monitoring);
        self.live.read(&mut self.samples)?;
        let glimpse = monitoring.then(|| Glimpse {
            position,
            monitor: self.live.stream.monitor().clone(),
        });
        self.blend_outgoing();
        if let Some(fade) = self.fade() {
            fade.apply(position, channels, &mut self.samples);
        }
        block.clear();
        let frames = self.samples.chunks_exact(channels);
        block.extend(frames.map(|frame| [frame[0], frame[channels - 1]]));
        if self.live.stream.tick() > tick {
            self.switch_if_level()?;
        }
        Ok(glimpse)
    }

    fn switch_if_level(&mut self) -> Result<(), Fault> {
        let (switching, overlap) = (self.is_switching(), self.crossfade_samples());
        if let Some(spare) = &mut self.spare
            && switching
            && spare.stream.tick() >= self.live.stream.tick()
        {
            let mut tail = vec![0.0; overlap];
            self.live.read(&mut tail)?;
            self.outgoing = tail.into();
            std::mem::swap(&mut self.live, spare);
            self.standard = self.cue.rendition.standard;
        }
        Ok(())
    }

    fn blend_outgoing(&mut self) {
        let overlap = self.crossfade_samples() as f32;
        for sample in &mut self.samples {
            let Some(old) = self.outgoing.pop_front() else {
                break;
            };
            *sample += (old - *sample) * self.outgoing.len() as f32 / overlap;
        }
    }

    fn crossfade_samples(&self) -> usize {
        self.rate.frames(CROSSFADE).0 as usize * self.live.stream.channels()
    }

    fn rewind_spare(&mut self) {
        let tick = self.live.stream.tick();
        if let Some(spare) = &mut self.spare {
            spare.restore(|stream| stream.tick() > tick);
        }
    }

    fn adjust(&mut self) {
        for timeline in std::iter::once(&mut self.live).chain(&mut self.spare) {
            timeline.adjust(self.cue.rendition, self.cue.mutes);
        }
    }

    fn is_switching(&self) -> bool {
        self.standard != self.cue.rendition.standard
    }

    fn time(&self) -> Seconds {
        self.rate.seconds(self.live.stream.position())
    }

    fn end(&self) -> Option<Frames> {
        let span = self.spans.get(&self.standard)?;
        Some(self.rate.frames(span.length))
    }

    fn fade(&self) -> Option<Fade> {
        let end = self.end()?;
        let length = self.rate.frames(self.spans.get(&self.standard)?.fade);
        let length = length.min(end);
        (length > Frames(0)).then(|| Fade {
            start: end - length,
            length,
        })
    }
}

fn open_timeline(cue: &Cue, rate: SampleRate) -> Result<Timeline, Fault> {
    let output = Output {
        rate,
        mono: cue.mono,
        mutes: cue.mutes,
    };
    Timeline::open(&cue.tune, cue.rendition, output)
}
