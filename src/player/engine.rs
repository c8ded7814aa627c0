//! The thread that keeps the speaker fed and obeys commands between blocks.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, TryRecvError};
use std::thread;
use std::time::Duration;

use super::deck::Deck;
use super::speaker::{Connect, Speaker};
use super::{Command, Cue, Event, Frame, Glimpse, Volume};
use crate::machine::Fault;
use crate::time::{Frames, Seconds};

/// The sound rendered at a time, and so the length of a change of gain.
const BLOCK: Seconds = Seconds(0.005);
const BLOCKS_PER_MOMENT: usize = 7;
const NAP: Duration = Duration::from_millis(5);

pub(super) struct Engine {
    speaker: Speaker,
    report: Box<dyn Fn(Event)>,
    has_device: Option<bool>,
    deck: Option<Deck>,
    paused: bool,
    monitoring: bool,
    volume: Volume,
    /// The gain at the end of the last block.
    gain: f32,
    block: Vec<Frame>,
    blocks_since_moment: usize,
    glimpses: Vec<Glimpse>,
    /// Events held back until the speaker has played so many frames.
    scheduled: VecDeque<(Frames, Event)>,
}

impl Engine {
    pub fn new(connect: Connect, report: Box<dyn Fn(Event)>) -> Self {
        Self {
            speaker: Speaker::new(connect),
            report,
            has_device: None,
            deck: None,
            paused: false,
            monitoring: false,
            volume: Volume::default(),
            gain: 0.0,
            block: Vec::new(),
            blocks_since_moment: 0,
            glimpses: Vec::new(),
            scheduled: VecDeque::new(),
        }
    }

    /// Runs until the sender is dropped. Whoever sends must also unpark this thread.
    pub fn run(mut self, inbox: &Receiver<Command>, stop: &AtomicBool) {
        while !stop.load(Ordering::Relaxed) {
            self.tend_device();
            self.report_what_is_heard();
            match inbox.try_recv() {
                Ok(Command::SeekBy(offset)) => self.seek_through(offset, inbox),
                Ok(command) => self.obey(command),
                Err(TryRecvError::Empty) => self.work(),
                Err(TryRecvError::Disconnected) => return,
            }
        }
    }

    /// A held key queues seeks faster than they are done. Those in one direction become one.
    fn seek_through(&mut self, mut offset: Seconds, inbox: &Receiver<Command>) {
        let next = loop {
            match inbox.try_recv() {
                Ok(Command::SeekBy(more)) if more.0 * offset.0 > 0.0 => offset += more,
                other => break other.ok(),
            }
        };
        self.obey(Command::SeekBy(offset));
        if let Some(command) = next {
            self.obey(command);
        }
    }

    fn work(&mut self) {
        if !self.is_playing() {
            self.speaker.rest();
            let nap = (!self.scheduled.is_empty()).then_some(NAP);
            match nap.or(self.speaker.lingers_for()) {
                Some(time) => thread::park_timeout(time),
                None => thread::park(),
            }
            return;
        }
        let catching_up = self.with_deck(Deck::catch_up) == Some(true);
        if self.speaker.is_hungry() {
            self.play_block(self.volume.gain());
        } else if !catching_up {
            thread::park_timeout(NAP);
        }
    }

    fn obey(&mut self, command: Command) {
        match command {
            Command::Play(cue) => self.start(*cue),
            Command::Limit(standard, span) => {
                if let Some(deck) = &mut self.deck {
                    deck.limit(standard, span);
                }
            }
            Command::Pause(paused) => {
                if paused {
                    self.hush();
                    self.schedule_moment();
                }
                self.paused = paused;
            }
            Command::SeekBy(offset) => {
                self.hush();
                self.with_deck(|deck| deck.seek_by(offset));
                self.schedule_moment();
            }
            Command::Render(rendition) => {
                self.with_deck(|deck| deck.set_rendition(rendition));
            }
            Command::Mute(mutes) => {
                if let Some(deck) = &mut self.deck {
                    deck.set_mutes(mutes);
                }
            }
            Command::Volume(volume) => self.volume = volume,
            Command::Monitor(monitoring) => self.monitoring = monitoring,
        }
    }

    fn start(&mut self, cue: Cue) {
        self.hush();
        let take = cue.take;
        self.paused = false;
        self.glimpses.clear();
        // A stream starts without a pop, and a ramp would blunt its first attack.
        self.gain = self.volume.gain();
        self.deck = Deck::open(cue, self.speaker.rate())
            .map_err(|fault| self.schedule(Event::Failed(take, fault)))
            .ok();
    }

    fn is_playing(&self) -> bool {
        self.deck.is_some() && !self.paused
    }

    /// Ramps down to silence, so that a break in the sound does not click.
    fn hush(&mut self) {
        if self.is_playing() && self.gain > 0.0 {
            self.play_block(0.0);
        }
        self.speaker.rest();
    }

    fn play_block(&mut self, gain: f32) {
        let (wanted, monitoring) = (self.speaker.rate().frames(BLOCK), self.monitoring);
        let mut block = std::mem::take(&mut self.block);
        let Some(glimpse) = self.with_deck(|deck| deck.read(wanted, monitoring, &mut block)) else {
            return;
        };
        ramp(&mut block, self.gain, gain);
        self.gain = gain;
        self.speaker.write(&block);
        self.block = block;
        self.glimpses.extend(glimpse);
        self.blocks_since_moment += 1;
        let is_over = self.deck.as_ref().is_some_and(Deck::is_over);
        if is_over || self.blocks_since_moment >= BLOCKS_PER_MOMENT {
            self.schedule_moment();
        }
        if let Some(deck) = self.deck.take_if(|_| is_over) {
            self.schedule(Event::Finished(deck.take()));
        }
    }

    /// Acts on the tune, if there is one. A fault ends it.
    fn with_deck<T>(&mut self, act: impl FnOnce(&mut Deck) -> Result<T, Fault>) -> Option<T> {
        let deck = self.deck.as_mut()?;
        let take = deck.take();
        act(deck)
            .map_err(|fault| {
                self.deck = None;
                self.schedule(Event::Failed(take, fault));
            })
            .ok()
    }

    fn schedule_moment(&mut self) {
        self.blocks_since_moment = 0;
        if let Some(deck) = &self.deck {
            let mut moment = deck.moment();
            moment.glimpses = std::mem::take(&mut self.glimpses);
            self.schedule(Event::Heard(deck.take(), moment));
        }
    }

    fn schedule(&mut self, event: Event) {
        self.scheduled.push_back((self.speaker.written(), event));
    }

    fn report_what_is_heard(&mut self) {
        let speaker = &self.speaker;
        while let Some((_, event)) = self
            .scheduled
            .pop_front_if(|(at, _)| speaker.has_played(*at))
        {
            (self.report)(event);
        }
    }

    fn tend_device(&mut self) {
        let Some(news) = self.speaker.maintain(self.is_playing()) else {
            return;
        };
        if self.has_device.replace(news.is_ok()) != Some(news.is_ok()) {
            (self.report)(news.map_or_else(Event::DeviceLost, |()| Event::DeviceFound));
        }
        let rate = self.speaker.rate();
        self.with_deck(|deck| deck.set_rate(rate));
    }
}

fn ramp(block: &mut [Frame], from: f32, to: f32) {
    let step = (to - from) / block.len() as f32;
    for (index, frame) in block.iter_mut().enumerate() {
        let gain = from + step * (index + 1) as f32;
        *frame = frame.map(|sample| sample * gain);
    }
}
