//! When a running program begins to play, as against clicking or unpacking noisily.

use crate::album::Tune;
use crate::control::{Cancelled, Control};
use crate::hardware::Hardware;
use crate::listen::{Audition, Fingerprint, Silence};
use crate::log::Log;
use crate::machine::{BasicError, Fault, Machine, Performance};
use crate::time::{Cycle, Seconds, Standard};

/// So many frames of sound make a tune, if no rest among them is longer than `LONGEST_REST`.
const TUNE_FRAMES: u32 = 25;
const LONGEST_REST: Seconds = Seconds(2.0);
/// Sound with no note in it is a click unless it lasts so many frames on end.
const SAMPLE_FRAMES: u32 = 5;
/// In each frame, a noisy unpacker changes so many bytes, and writes so often to one register.
const UNPACKED_BYTES: usize = 16;
const NOISE_WRITES: u32 = 8;
/// It does so for so many frames on end, to bytes that had not changed for so many.
const UNPACKING_FRAMES: u32 = 3;
const SETTLING_FRAMES: u8 = 50;
/// What still seems to be unpacking after so many frames is playing samples.
const SLOWEST_UNPACKER_FRAMES: u32 = 1000;
/// By then the command that starts a program has been typed and taken.
const TYPING_RUN: Seconds = Seconds(1.0);
/// Tunes are told apart by so much of their opening.
const OPENING_TIME: Seconds = Seconds(6.0);

pub struct Onset {
    /// From the start of listening to the frame in which the sound begins.
    pub after: Seconds,
    pub opening: Fingerprint,
    /// Where it has written as if to SIDs that the machine lacks.
    pub further_sids: Vec<u16>,
}

/// Why a program plays nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NoOnset {
    #[error(transparent)]
    Fault(#[from] Fault),
    /// With the words on its screen, if it has any.
    #[error("{0}{quote}", quote = .1.as_ref().map(|words| format!("; its screen says \"{words}\"")).unwrap_or_default())]
    Silent(Silence, Option<String>),
    #[error("it makes only clicks, or an unpacker's noise")]
    OnlyNoise,
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// Frames of sound that belong together.
struct Stretch {
    start: Cycle,
    end: Cycle,
    frames: u32,
}

impl Stretch {
    fn append_to(self, earlier: &mut Option<Self>) {
        match earlier {
            Some(earlier) => {
                earlier.end = self.end;
                earlier.frames += self.frames;
            }
            None => *earlier = Some(self),
        }
    }
}

/// What a frame sounds like.
enum FrameSound {
    None,
    Unpacking,
    Samples,
    Notes,
}

/// Listens for `patience` at most, not counting loading. A lone beep is the start only if nothing longer follows.
pub fn find_onset(
    tune: &Tune,
    standard: Standard,
    patience: Seconds,
    control: &Control,
) -> Result<Onset, NoOnset> {
    let performance = tune.perform(standard)?;
    await_onset(performance, &tune.hardware, patience, control, |_| {})
}

/// As [`find_onset`], where something is done `before_frame` until the onset is certain.
pub fn await_onset(
    performance: Performance,
    hardware: &Hardware,
    patience: Seconds,
    control: &Control,
    mut before_frame: impl FnMut(&mut Performance),
) -> Result<Onset, NoOnset> {
    let mut sorter = FrameSorter::new(performance, hardware);
    let (clock, origin) = (sorter.performance.clock(), sorter.performance.origin());
    let lasts = |stretch: &mut Stretch, frames| stretch.frames >= frames;
    let (mut music, mut samples, mut noise, mut beep) = (None, None, None, None);
    let found = loop {
        let loading = sorter.performance.machine().loading_time();
        if sorter.performance.now() >= origin + clock.cycles(patience) + loading {
            break beep.or(music).ok_or_else(|| sorter.why_silent())?;
        }
        control.check()?;
        before_frame(&mut sorter.performance);
        let (sound, frame) = sorter.next_frame()?;
        let now = frame.end;
        match sound {
            FrameSound::None => (samples, noise) = (None, None),
            FrameSound::Unpacking => {
                (music, samples) = (None, None);
                sorter.audition.restart();
                frame.append_to(&mut noise);
            }
            FrameSound::Samples => frame.append_to(&mut samples),
            FrameSound::Notes => {
                samples = None;
                frame.append_to(&mut music);
            }
        }
        if let Some(samples) = samples.take_if(|stretch| lasts(stretch, SAMPLE_FRAMES)) {
            samples.append_to(&mut music);
        }
        let long_music = music.take_if(|stretch| lasts(stretch, TUNE_FRAMES));
        if let Some(found) =
            long_music.or(noise.take_if(|stretch| lasts(stretch, SLOWEST_UNPACKER_FRAMES)))
        {
            break found;
        }
        beep = beep.or(music.take_if(|music| now > music.end + clock.cycles(LONGEST_REST)));
    };
    while sorter.performance.now() < found.start + clock.cycles(OPENING_TIME)
        && sorter.next_frame().is_ok()
    {}
    Ok(Onset {
        after: clock.seconds(found.start - origin),
        opening: sorter.audition.fingerprint(),
        further_sids: sorter.performance.machine().further_sids(),
    })
}

/// Sorts a performance's frames by their kind of sound.
struct FrameSorter {
    performance: Performance,
    log: Log,
    audition: Audition,
    unpacker: UnpackerWatch,
    /// Whether what sounds now was left sounding by an unpacker.
    is_left_over: bool,
    has_sounded: bool,
    /// Keys that are pressed at READY would clear it from the machine.
    first_error: Option<BasicError>,
    /// What the screen said when the program came back to READY, before any keys were typed there.
    parting_words: Option<String>,
}

impl FrameSorter {
    fn new(performance: Performance, hardware: &Hardware) -> Self {
        Self {
            audition: Audition::of(&performance, hardware),
            performance,
            log: Log::default(),
            unpacker: UnpackerWatch::default(),
            is_left_over: false,
            has_sounded: false,
            first_error: None,
            parting_words: None,
        }
    }

    fn why_silent(&self) -> NoOnset {
        if let Some(fault) = self.performance.machine().loading_trouble() {
            return fault.into();
        }
        if let Some(error) = self.first_error {
            return Fault::Basic(error).into();
        }
        if self.has_sounded {
            NoOnset::OnlyNoise
        } else {
            let machine = self.performance.machine();
            let parting_words = self
                .parting_words
                .clone()
                .filter(|_| machine.is_at_prompt());
            let words = parting_words.or_else(|| machine.text_screen()?.quote());
            NoOnset::Silent(self.audition.audibility().silence(), words)
        }
    }

    fn next_frame(&mut self) -> Result<(FrameSound, Stretch), Fault> {
        let start = self.performance.now();
        let frame = self.performance.clock().frame();
        self.performance.run_until(start + frame, &mut self.log)?;
        let end = self.performance.now();
        let activity = self.audition.hear(&self.log, end);
        let (is_heard, is_struck) = (activity.is_heard, activity.strikes != 0);
        let is_flooded = most_writes(&self.log) >= NOISE_WRITES;
        self.log.clear();
        self.has_sounded |= is_heard;

        let machine = self.performance.machine();
        self.first_error = self.first_error.or(machine.basic_error());
        if self.parting_words.is_none()
            && machine.is_at_prompt()
            && self.performance.elapsed() >= TYPING_RUN
        {
            self.parting_words = machine.text_screen().and_then(|screen| screen.quote());
        }
        let is_unpacking = self.unpacker.follow(machine, is_flooded);
        self.is_left_over = is_unpacking || (self.is_left_over && is_heard && !is_struck);
        let sound = if !is_heard {
            FrameSound::None
        } else if self.is_left_over {
            FrameSound::Unpacking
        } else if is_struck || self.audition.audibility().first_chip().is_audible() {
            FrameSound::Notes
        } else {
            FrameSound::Samples
        };
        Ok((
            sound,
            Stretch {
                start,
                end,
                frames: 1,
            },
        ))
    }
}

/// The most writes to any one register.
fn most_writes(log: &Log) -> u32 {
    let mut counts = [0; 32];
    for write in &log.writes {
        counts[usize::from(write.register % 32)] += 1;
    }
    counts.into_iter().max().unwrap_or(0)
}

/// Tells an unpacker, which fills ever new bytes, from samples, whose program changes the same again.
#[derive(Default)]
struct UnpackerWatch {
    /// As it was after the last frame, if that one flooded the sound chip.
    ram: Vec<u8>,
    /// For each byte, the frames until a change of it is news again.
    settling: Vec<u8>,
    /// For how many frames on end memory has been filled.
    frames: u32,
}

impl UnpackerWatch {
    /// Takes the machine after each frame, and says whether it is unpacking noisily.
    fn follow(&mut self, machine: &Machine, is_flooded: bool) -> bool {
        if !is_flooded {
            *self = Self::default();
            return false;
        }
        self.settling.resize(machine.ram().len(), 0);
        let mut filled = 0;
        for ((new, old), settling) in machine.ram().iter().zip(&self.ram).zip(&mut self.settling) {
            filled += usize::from(new != old && *settling == 0);
            *settling = if new == old {
                settling.saturating_sub(1)
            } else {
                SETTLING_FRAMES
            };
        }
        machine.ram().clone_into(&mut self.ram);
        let is_filling = machine.cpu.flags.interrupts_masked && filled >= UNPACKED_BYTES;
        self.frames = if is_filling { self.frames + 1 } else { 0 };
        self.frames >= UNPACKING_FRAMES
    }
}
