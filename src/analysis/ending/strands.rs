//! Reduces a log to sequences of events that repeat when the music does.
//!
//! Pulse widths and cutoffs are often swept by counters that take no notice of the music, so the
//! voices' strands leave them out.

use crate::chips::sid::register;
use crate::hardware::Hardware;
use crate::listen::{Follower, RegisterUse, SampleDetector};
use crate::log::{Log, Write};
use crate::time::Cycle;

/// Bounds the memory of a tune that changes its voices all the time.
const MOST_EVENTS: usize = 600_000;
/// In cents. A smaller move of a held note is vibrato.
const STEP: u16 = 75;
/// Vibrato may catch a note at another phase on each pass.
const SAME_PITCH_CENTS: u16 = 60;
/// Where there are no driver calls to go by, a pitch counts once it has stood this long.
const SETTLED: Cycle = Cycle(600);

/// Something that comes again when the music does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StrandEvent {
    pub at: Cycle,
    pub kind: EventKind,
    /// Above a frequency value of 1.
    pub cents: u16,
}

impl StrandEvent {
    pub fn has_pitch_of(&self, other: &Self) -> bool {
        self.cents.abs_diff(other.cents) <= SAME_PITCH_CENTS
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    /// A new waveform, gate or envelope.
    Shape { register: u8, value: u8 },
    /// The gate opens.
    Strike { control: u8 },
    /// The pitch with which a note opened.
    Note,
    /// A new pitch under a held gate.
    Step,
    /// The digest of several writes.
    Writes(u32),
}

#[derive(Clone, Default)]
struct VoiceStrand {
    events: Vec<StrandEvent>,
    cents: u16,
    opened: bool,
    /// When its pitch or gate last changed, until that has been taken note of.
    unsettled: Option<Cycle>,
}

/// What keeps a tune's time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pacing {
    /// Each tick is a call of its driver.
    Calls,
    /// Its own interrupts.
    Interrupts,
    /// It is a whole program that runs by itself, perhaps in BASIC.
    Program,
}

/// A tune so far, as one sequence of events for each voice, and two for all else.
pub struct Strands {
    chips: Vec<Follower>,
    /// One for each SID.
    detectors: Vec<SampleDetector>,
    voices: Vec<VoiceStrand>,
    /// All changes but those of the volume, one event a driver call.
    colour: Vec<StrandEvent>,
    pending_colour: Option<(Cycle, u32)>,
    /// The volume's changes, one event for about 256.
    samples: Vec<StrandEvent>,
    recent_samples: u64,
    pub pacing: Pacing,
    /// The start of the current call.
    call: Option<Cycle>,
}

impl Strands {
    pub fn new(hardware: &Hardware, pacing: Pacing) -> Self {
        let chips = Follower::all_of(hardware);
        Self {
            voices: vec![VoiceStrand::default(); chips.iter().map(Follower::voices).sum()],
            detectors: vec![SampleDetector::default(); hardware.sids().len()],
            chips,
            colour: Vec::new(),
            pending_colour: None,
            samples: Vec::new(),
            recent_samples: 0,
            pacing,
            call: None,
        }
    }

    pub fn voices(&self) -> impl Iterator<Item = &[StrandEvent]> {
        self.voices.iter().map(|voice| voice.events.as_slice())
    }

    /// The first chip's.
    pub fn volume(&self) -> u8 {
        self.chips[0].volume()
    }

    /// What is left to go by when no voice changes its notes.
    pub fn textures(&self) -> [&[StrandEvent]; 2] {
        [&self.colour, &self.samples]
    }

    /// Whether a voice has played samples itself. Those are in no strand.
    pub fn has_voice_samples(&self) -> bool {
        let mut detectors = self.detectors.iter();
        detectors.any(|detector| detector.sampled_voices().contains(&true))
    }

    pub fn is_full(&self) -> bool {
        self.voices()
            .chain(self.textures())
            .map(<[StrandEvent]>::len)
            .sum::<usize>()
            >= MOST_EVENTS
    }

    /// Takes the next piece of the log.
    pub fn follow(&mut self, log: &Log) {
        let mut ticks = log.ticks.iter().peekable();
        for write in &log.writes {
            while let Some(start) = ticks.next_if(|start| start.cycle <= write.cycle) {
                self.begin_tick(start.cycle);
            }
            if self.call.is_none() && self.chips[0].role(write) != RegisterUse::Volume {
                self.settle(write.cycle, SETTLED);
            }
            self.write(write);
        }
        ticks.for_each(|start| self.begin_tick(start.cycle));
    }

    fn begin_tick(&mut self, at: Cycle) {
        if self.pacing == Pacing::Calls {
            self.settle(at, Cycle(0));
            self.call = Some(at);
        } else {
            self.settle(at, SETTLED);
        }
    }

    fn write(&mut self, write: &Write) {
        let Some(chip) = self.chips.get_mut(usize::from(write.chip)) else {
            return;
        };
        let effect = chip.set_register(write);
        if !effect.changes {
            return;
        }
        let at = self.call.unwrap_or(write.cycle);
        if effect.role == RegisterUse::Volume {
            let volume = chip.volume();
            return self.sample(write.cycle, volume);
        }
        if let Some(detector) = self.detectors.get_mut(usize::from(write.chip)) {
            detector.write(write);
            // Its changes are no notes, and would soon use up the budget.
            let voice = register::of_voice(write.register);
            if voice.is_some_and(|(voice, _)| detector.is_voice_sampling(voice, write.cycle)) {
                return;
            }
        }
        let (_, digest) = self.pending_colour.get_or_insert((at, 0));
        *digest = digest
            .wrapping_mul(65_599)
            .wrapping_add(u16::from_be_bytes([write.register, write.value]).into());
        let shaped = |value| EventKind::Shape {
            register: write.register,
            value,
        };
        let strikes = effect.strikes.is_some();
        let (voice, kind, moves) = match effect.role {
            RegisterUse::Gate { voice, shape } if strikes => {
                (voice, Some(EventKind::Strike { control: shape }), true)
            }
            RegisterUse::Gate { voice, shape } => (voice, Some(shaped(shape)), true),
            RegisterUse::Envelope { voice } => (voice, Some(shaped(write.value)), false),
            RegisterUse::Pitch { voice } => (voice, None, true),
            RegisterUse::Volume | RegisterUse::Colour => return,
        };
        let voice = &mut self.voices[usize::from(write.chip) * chip.voices() + voice];
        voice
            .events
            .extend(kind.map(|kind| StrandEvent { at, kind, cents: 0 }));
        voice.opened |= strikes;
        if moves {
            voice.unsettled = Some(at);
        }
    }

    /// Events are placed by the samples' own values, so that each pass has them at the same places.
    fn sample(&mut self, at: Cycle, volume: u8) {
        self.recent_samples = self.recent_samples << 4 | u64::from(volume);
        let digest = (self.recent_samples.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32;
        if digest >> 24 == 0 {
            self.samples.push(StrandEvent {
                at,
                kind: EventKind::Writes(digest),
                cents: 0,
            });
        }
    }

    /// Takes note of the changes that have stood for `age`.
    fn settle(&mut self, now: Cycle, age: Cycle) {
        if let Some((at, digest)) = self.pending_colour.take_if(|(at, _)| *at + age <= now) {
            self.colour.push(StrandEvent {
                at,
                kind: EventKind::Writes(digest),
                cents: 0,
            });
        }
        let per_chip = self.chips[0].voices();
        for (index, voice) in self.voices.iter_mut().enumerate() {
            let Some(at) = voice.unsettled.take_if(|at| *at + age <= now) else {
                continue;
            };
            let Some(cents) = self.chips[index / per_chip].gliding_pitch(index % per_chip) else {
                continue;
            };
            if voice.opened || cents.abs_diff(voice.cents) >= STEP {
                voice.events.push(StrandEvent {
                    at,
                    kind: if voice.opened {
                        EventKind::Note
                    } else {
                        EventKind::Step
                    },
                    cents,
                });
                (voice.cents, voice.opened) = (cents, false);
            }
        }
    }
}
