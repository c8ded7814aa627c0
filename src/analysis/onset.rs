//! When a running program begins to play, as against clicking or unpacking noisily.

use super::Silence;
use super::ending::Audibility;
use super::follower::{Follower, Role};
use crate::album::Tune;
use crate::log::Log;
use crate::machine::{Fault, Machine, Performance};
use crate::time::{Cycle, Seconds, Standard};

/// So many frames of sound make a tune, if no rest among them is longer than `LONGEST_REST`.
const TUNE_FRAMES: u32 = 25;
const LONGEST_REST: Seconds = Seconds(2.0);
/// Sound with no note in it is a click unless it lasts so many frames on end.
const SAMPLE_FRAMES: u32 = 5;
/// In each frame, a noisy unpacker changes so many bytes, and writes so often to one register.
const UNPACKED_BYTES: usize = 16;
const NOISE_WRITES: u32 = 8;
/// What still seems to be unpacking after so many frames is playing samples.
const SLOWEST_UNPACKER_FRAMES: u32 = 1000;
/// Tunes are told apart by so many notes or samples, or as many as come in this time.
const OPENING_EVENTS: usize = 48;
const OPENING_TIME: Seconds = Seconds(6.0);

pub struct Onset {
    /// From the start of listening to the frame in which the sound begins.
    pub after: Seconds,
    pub opening: Opening,
}

/// The first notes of a tune, by voice, and its first samples.
#[derive(Clone, Debug, Default)]
pub struct Opening {
    notes: Vec<(usize, u16)>,
    volumes: Vec<u8>,
}

impl Opening {
    pub fn is_like(&self, other: &Self) -> bool {
        self.notes == other.notes && (!self.notes.is_empty() || self.volumes == other.volumes)
    }

    fn extend(&mut self, more: Self) {
        self.notes.extend(more.notes);
        self.notes.truncate(OPENING_EVENTS);
        self.volumes.extend(more.volumes);
        self.volumes.truncate(OPENING_EVENTS);
    }
}

/// Why a program plays nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NoOnset {
    #[error(transparent)]
    Fault(#[from] Fault),
    #[error("{0}")]
    Silent(Silence),
    #[error("it makes only clicks, or an unpacker's noise")]
    OnlyNoise,
}

/// Frames of sound that belong together.
struct Stretch {
    start: Cycle,
    end: Cycle,
    frames: u32,
    opening: Opening,
}

impl Stretch {
    fn append_to(self, earlier: &mut Option<Self>) {
        match earlier {
            Some(earlier) => {
                earlier.end = self.end;
                earlier.frames += self.frames;
                earlier.opening.extend(self.opening);
            }
            None => *earlier = Some(self),
        }
    }
}

enum Sound {
    None,
    Unpacking,
    Samples,
    Notes,
}

/// Listens for `patience` at most. A lone beep is the start only if nothing longer follows.
pub fn find_onset(tune: &Tune, standard: Standard, patience: Seconds) -> Result<Onset, NoOnset> {
    let mut ear = Ear::new(tune, standard)?;
    let (clock, origin) = (ear.performance.clock(), ear.performance.origin());
    let lasts = |stretch: &mut Stretch, frames| stretch.frames >= frames;
    let (mut music, mut samples, mut noise, mut beep) = (None, None, None, None);
    let mut found = loop {
        if ear.performance.now() >= origin + clock.cycles(patience) {
            break beep.or(music).ok_or_else(|| ear.why_silent())?;
        }
        let (sound, frame) = ear.next_frame()?;
        let now = frame.end;
        match sound {
            Sound::None => (samples, noise) = (None, None),
            Sound::Unpacking => {
                (music, samples) = (None, None);
                frame.append_to(&mut noise);
            }
            Sound::Samples => frame.append_to(&mut samples),
            Sound::Notes => {
                samples = None;
                frame.append_to(&mut music);
            }
        }
        if let Some(samples) = samples.take_if(|it| lasts(it, SAMPLE_FRAMES)) {
            samples.append_to(&mut music);
        }
        let long_music = music.take_if(|it| lasts(it, TUNE_FRAMES));
        if let Some(found) = long_music.or(noise.take_if(|it| lasts(it, SLOWEST_UNPACKER_FRAMES))) {
            break found;
        }
        beep = beep.or(music.take_if(|it| now > it.end + clock.cycles(LONGEST_REST)));
    };
    while found.opening.notes.len() < OPENING_EVENTS
        && ear.performance.now() < found.start + clock.cycles(OPENING_TIME)
        && let Ok((_, frame)) = ear.next_frame()
    {
        found.opening.extend(frame.opening);
    }
    Ok(Onset {
        after: clock.seconds(found.start - origin),
        opening: found.opening,
    })
}

/// Sorts a performance's frames by their kind of sound.
struct Ear {
    performance: Performance,
    log: Log,
    audibility: Audibility,
    chip: Follower,
    /// As it was after the last frame, if that one flooded the sound chip.
    ram: Option<Vec<u8>>,
    /// Whether what sounds now was left sounding by an unpacker.
    is_left_over: bool,
}

impl Ear {
    fn new(tune: &Tune, standard: Standard) -> Result<Self, Fault> {
        let log = Log::default();
        let performance = tune.perform(standard)?;
        Ok(Self {
            audibility: Audibility::new(tune, performance.origin()),
            performance,
            log,
            chip: Follower::new(&tune.hardware),
            ram: None,
            is_left_over: false,
        })
    }

    fn why_silent(&self) -> NoOnset {
        if let Some(fault) = self.performance.machine().loading_trouble() {
            return fault.into();
        }
        if let Some(error) = self.performance.machine().basic_error() {
            return Fault::Basic(error).into();
        }
        match self.audibility.sounds() {
            [] => NoOnset::Silent(self.audibility.silence()),
            _ => NoOnset::OnlyNoise,
        }
    }

    fn next_frame(&mut self) -> Result<(Sound, Stretch), Fault> {
        let start = self.performance.now();
        let frame = self.performance.clock().frame();
        self.performance.run_until(start + frame, &mut self.log)?;
        let end = self.performance.now();
        self.audibility.hear(&self.log, end);
        let (opening, most_writes) = self.follow_chip(end);
        let is_heard = (self.audibility.sounds().last()).is_some_and(|sound| sound.end == end);
        let is_struck = !opening.notes.is_empty();
        let is_flooded = most_writes >= NOISE_WRITES;

        let machine = self.performance.machine();
        let before = std::mem::replace(&mut self.ram, is_flooded.then(|| machine.ram().to_vec()));
        let is_unpacking = is_flooded && before.is_some_and(|ram| has_unpacked(machine, &ram));
        self.is_left_over = is_unpacking || (self.is_left_over && is_heard && !is_struck);
        let sound = if !is_heard {
            Sound::None
        } else if self.is_left_over {
            Sound::Unpacking
        } else if is_struck || self.chip.is_audible() {
            Sound::Notes
        } else {
            Sound::Samples
        };
        Ok((
            sound,
            Stretch {
                start,
                end,
                frames: 1,
                opening,
            },
        ))
    }

    /// Empties the log. Gives its notes and samples, and the most writes to any one register.
    fn follow_chip(&mut self, end: Cycle) -> (Opening, u32) {
        let (mut opening, mut counts) = (Opening::default(), [0; 32]);
        for write in &self.log.writes {
            counts[usize::from(write.register % 32)] += 1;
            let effect = self.chip.write(write);
            if let Some(voice) = effect.strikes {
                opening.notes.push((voice, self.chip.pitch_value(voice)));
            } else if effect.role == Role::Volume && effect.changes {
                opening.volumes.push(write.value);
            }
        }
        self.log.clear();
        self.chip.advance_to(end);
        self.chip.forget_strikes();
        (opening, counts.into_iter().max().unwrap_or(0))
    }
}

fn has_unpacked(machine: &Machine, before: &[u8]) -> bool {
    let changed = machine
        .ram()
        .iter()
        .zip(before)
        .filter(|(new, old)| new != old);
    machine.cpu.flags.interrupts_masked && changed.count() >= UNPACKED_BYTES
}
