//! Collects the notes of a sound, frame by frame.

use super::fingerprint::{Fingerprint, hash};
use super::follower::VoiceSetting;
use super::{Audibility, FrameActivity};
use crate::chips::vic20;
use crate::hardware::Hardware;
use crate::log::Log;
use crate::machine::Performance;
use crate::time::{Clock, Cycle, Seconds};

/// Two sounds that agree for so many frames from their start are the same.
const TELLING_FRAMES: u32 = 200;
/// A pitch that is kept for this long is a note. A shorter one is part of a sweep or an arpeggio.
const SHORTEST_NOTE: Seconds = Seconds(0.07);
/// In semitones. A pitch that moves less is the same note, with vibrato.
const SMALLEST_STEP: f32 = 0.7;

/// The start of a note: a gate that opens, or a held tone that moves to a new pitch and stays.
#[derive(Clone, Copy, Debug)]
pub(super) struct NoteStart {
    pub at: Cycle,
    /// Above a frequency register of 1.
    pub semitones: f32,
    pub is_noise: bool,
}

/// What one voice has played.
#[derive(Clone, Default)]
struct VoiceHistory {
    notes: Vec<NoteStart>,
    setting: VoiceSetting,
    /// The pitch that it is at, and since when.
    tone: Option<NoteStart>,
    was_heard: bool,
}

/// A hearing of one sound. It takes the log a frame, or a call of the driver, at a time.
#[derive(Clone)]
pub struct Audition {
    audibility: Audibility,
    clock: Clock,
    /// Of the first chip. A VIC-20 has the most.
    voices: [VoiceHistory; vic20::VOICES],
    frames: u32,
    /// Frames since the first that was heard.
    age: Option<u32>,
    still_frames: u32,
    changing_frames: u32,
    sample_time: Cycle,
    now: Cycle,
    has_gate: bool,
    digest: u64,
    transitions: Vec<u64>,
    timed_pitches: Vec<u64>,
}

impl Audition {
    /// Writes up to `origin` only set the chip up.
    pub fn new(hardware: &Hardware, clock: Clock, origin: Cycle) -> Self {
        Self::following(Audibility::new(hardware, origin), clock, origin)
    }

    fn following(audibility: Audibility, clock: Clock, now: Cycle) -> Self {
        Self {
            audibility,
            clock,
            voices: Default::default(),
            frames: 0,
            age: None,
            still_frames: 0,
            changing_frames: 0,
            sample_time: Cycle(0),
            now,
            has_gate: false,
            digest: 0,
            transitions: Vec::new(),
            timed_pitches: Vec::new(),
        }
    }

    /// An audition of a performance, from where listening starts.
    pub fn of(performance: &Performance, hardware: &Hardware) -> Self {
        Self::new(hardware, performance.clock(), performance.origin())
    }

    /// Forgets what has been heard, and keeps the state of the chip.
    pub fn restart(&mut self) {
        let mut audibility = self.audibility.clone();
        audibility.forget_sounds();
        *self = Self::following(audibility, self.clock, self.now);
    }

    /// Takes the next frame of the log, which reaches to `now`.
    pub fn hear(&mut self, log: &Log, now: Cycle) -> FrameActivity {
        let activity = self.audibility.hear(log, now);
        self.frames += 1;
        self.age = self.age.map(|age| age + 1);
        if activity.is_heard {
            self.age.get_or_insert(0);
        }
        let mut has_changed = activity.has_sample();
        if has_changed {
            self.sample_time += now - self.now;
            self.note_sample(log);
        }
        for voice in 0..self.audibility.first_chip().voices() {
            has_changed |= self.follow_voice(voice, activity, now);
        }
        self.changing_frames += u32::from(has_changed);
        self.still_frames = if has_changed {
            0
        } else {
            self.still_frames + 1
        };
        self.now = now;
        activity
    }

    fn is_telling(&self) -> bool {
        self.age.is_some_and(|age| age < TELLING_FRAMES)
    }

    /// A sample is known by the levels that it takes in a frame, since its timing wavers.
    fn note_sample(&mut self, log: &Log) {
        if self.is_telling() {
            let levels = log.writes.iter().map(|write| 1 << (write.value & 15));
            let levels = levels.fold(0, |all, level| all | level);
            self.transitions.push(hash([levels]));
            self.digest = hash([self.digest, levels]);
        }
    }

    /// Says whether the voice changed.
    fn follow_voice(&mut self, index: usize, activity: FrameActivity, now: Cycle) -> bool {
        let is_struck = activity.strikes >> index & 1 == 1;
        let (chip, is_telling) = (self.audibility.first_chip(), self.is_telling());
        let (setting, voice) = (chip.setting(index), &mut self.voices[index]);
        let before = std::mem::replace(&mut voice.setting, setting);
        let has_changed = is_struck || setting != before;
        let is_open = is_struck || setting.is_held;
        self.has_gate |= is_open;
        voice.was_heard |= is_open && setting.has_waveform && activity.is_heard;

        if is_struck || setting.sound() != before.sound() {
            if is_telling && voice.was_heard {
                // The voice's number is left out, since effects take whichever is free.
                let age = self.age.unwrap_or(0).into();
                self.digest = hash([self.digest, age, setting.sound()]);
                if is_open {
                    let from = if is_struck { 0 } else { before.sound() };
                    self.transitions.push(hash([from, setting.sound()]));
                }
            }
            if setting.pitch != before.pitch {
                let pitch = [self.frames.into(), index as u64, setting.pitch.into()];
                self.timed_pitches.push(hash(pitch));
            }
            let tone = chip.semitones(index).map(|semitones| NoteStart {
                at: self.now,
                semitones,
                is_noise: setting.is_noise,
            });
            voice.move_to(tone.filter(|_| setting.has_waveform), is_struck);
        }
        if setting.is_held {
            voice.settle(now, self.clock.cycles(SHORTEST_NOTE));
        }
        has_changed
    }

    pub fn audibility(&self) -> &Audibility {
        &self.audibility
    }

    /// Whether it has had a note or a sample. A click of the volume is neither.
    pub fn is_audible(&self) -> bool {
        self.notes().next().is_some() || self.sample_time > Cycle(0)
    }

    /// How many voices have been heard.
    pub fn voices_heard(&self) -> usize {
        self.notes().count()
    }

    /// Whether any gate has been open, heard or not.
    pub fn has_gate(&self) -> bool {
        self.has_gate
    }

    /// In how many frames a voice changed or a sample played.
    pub fn changing_frames(&self) -> u32 {
        self.changing_frames
    }

    /// For how many frames nothing has changed.
    pub fn still_frames(&self) -> u32 {
        self.still_frames
    }

    /// For how long samples have played through the volume register.
    pub fn sample_time(&self) -> Seconds {
        self.clock.seconds(self.sample_time)
    }

    /// A checksum that is equal for two hearings of one sound from one driver.
    pub fn digest(&self) -> u64 {
        self.digest
    }

    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::new(self, &self.transitions, &self.timed_pitches)
    }

    pub(super) fn clock(&self) -> Clock {
        self.clock
    }

    /// The notes of each voice that was heard.
    pub(super) fn notes(&self) -> impl Iterator<Item = &[NoteStart]> {
        let heard = self.voices.iter().filter(|voice| voice.was_heard);
        heard.map(|voice| voice.notes.as_slice())
    }

    /// The notes of each voice that have a pitch, and that are not followed at once by another.
    pub(super) fn melodies(&self) -> impl Iterator<Item = Vec<NoteStart>> {
        let shortest = self.clock.cycles(SHORTEST_NOTE);
        self.notes().map(move |notes| {
            let ends = notes.iter().skip(1).map(|note| note.at).chain([self.now]);
            let lasting = notes.iter().zip(ends);
            lasting
                .filter(|(note, end)| !note.is_noise && note.at + shortest <= *end)
                .map(|(note, _)| *note)
                .collect()
        })
    }
}

impl VoiceHistory {
    fn move_to(&mut self, tone: Option<NoteStart>, is_struck: bool) {
        if is_struck {
            self.notes.extend(tone);
        }
        let is_same = self
            .tone
            .zip(tone)
            .is_some_and(|(old, new)| old.is_like(new));
        if is_struck || !is_same {
            self.tone = tone;
        }
    }

    /// Takes a tone that has been held for `shortest` for a note, though no gate opened for it.
    fn settle(&mut self, now: Cycle, shortest: Cycle) {
        if let Some(tone) = self.tone
            && !tone.is_noise
            && now >= tone.at + shortest
            && !self.notes.last().is_some_and(|last| last.is_like(tone))
        {
            self.notes.push(tone);
        }
    }
}

impl NoteStart {
    fn is_like(self, other: Self) -> bool {
        (self.semitones - other.semitones).abs() < SMALLEST_STEP && self.is_noise == other.is_noise
    }
}
