//! A trace cut at its attacks and rests, and each part's pitch as a row of steps.

use super::trace::{TracePoint, VoiceTrace};
use super::{Contour, Patch, Waveform};
use crate::time::{Cents, Seconds};

// Each of these lies between the same two counts of frames on PAL and NTSC.
pub const ONE_FRAME: Seconds = Seconds(0.027);
pub const TWO_FRAMES: Seconds = Seconds(0.045);
pub const THREE_FRAMES: Seconds = Seconds(0.064);

/// An envelope that starts late, or a volume that dips, leaves a silence up to this long.
const LONGEST_DIP: Seconds = Seconds(0.08);
/// Shares of a phrase's peak: below the first it is only a tail, and below the second it is gone.
const RINGING: f32 = 1.0 / 4.0;
const AUDIBLE: f32 = 1.0 / 16.0;
/// Loudness is the highest mean level over this time.
const EAR: Seconds = Seconds(0.2);
/// A note that is held for less than this has only been tapped.
const TAP: Seconds = Seconds(0.11);
/// A release that takes longer than this to halve the level is part of the note.
const SLOW_RELEASE: Seconds = Seconds(0.5);
/// A slower rise than this is a swell.
const SLOW_ATTACK: Seconds = Seconds(0.09);

/// A stretch with one pitch and one waveform.
#[derive(Clone, Copy, Debug)]
pub struct PitchStep {
    pub start: Seconds,
    pub end: Seconds,
    /// With the tuning taken out.
    pub pitch: Cents,
    pub waveform: Waveform,
}

impl PitchStep {
    pub fn length(&self) -> Seconds {
        self.end - self.start
    }

    /// Too short to be heard as a pitch of its own.
    pub fn is_brief(&self) -> bool {
        self.length() < TWO_FRAMES
    }

    pub fn is_noise(&self) -> bool {
        self.waveform == Waveform::Noise
    }
}

/// The sound from one attack, or from the end of a rest, up to the next.
pub struct Phrase<'a> {
    points: &'a [TracePoint],
    pub start: Seconds,
    pub end: Seconds,
    peak: f32,
    /// The pitch of an attack that cuts it short.
    next_pitch: Option<Cents>,
}

/// Cuts a trace at its attacks and rests.
pub fn phrases(trace: &VoiceTrace, end: Seconds) -> Vec<Phrase<'_>> {
    let points = &trace.points;
    let mut phrases = Vec::new();
    let mut first = 0;
    while first < points.len() {
        let opener = &points[first];
        if !(opener.is_struck || opener.is_held && sounds(opener)) {
            first += 1;
            continue;
        }
        let last = first + extent(&points[first..], end);
        let next = points.get(last);
        let own = &points[first..last];
        let heard = own.iter().filter(|point| sounds(point));
        let phrase = Phrase {
            points: own,
            start: opener.at,
            end: next.map_or(end, |point| point.at),
            peak: heard.map(|point| point.level).fold(0.0, f32::max),
            next_pitch: next
                .filter(|next| next.is_struck)
                .and_then(|next| next.pitch),
        };
        // A hard restart may open the gate for a frame before the note that it prepares.
        let is_restart =
            next.is_some_and(|next| next.is_struck) && phrase.end - phrase.start < ONE_FRAME;
        if phrase.peak > 0.0 && !is_restart {
            phrases.push(phrase);
        }
        first = last;
    }
    phrases
}

fn sounds(point: &TracePoint) -> bool {
    point.pitch.is_some() && point.level > 0.0
}

/// How many of the points belong to the phrase that the first one opens.
fn extent(points: &[TracePoint], end: Seconds) -> usize {
    let mut has_sounded = false;
    let (mut silent_from, mut tone_from) = (None, None);
    for (index, point) in points.iter().enumerate() {
        let is_noise = point.waveform == Waveform::Noise;
        let turns_to_noise = is_noise
            && point.is_held
            && tone_from.is_some_and(|from| point.at - from > THREE_FRAMES);
        let rests = point.pitch.is_none() && has_sounded;
        if index > 0 && (point.is_struck || rests || turns_to_noise) {
            return index;
        }
        if sounds(point) {
            (has_sounded, silent_from) = (true, None);
            tone_from = (!is_noise).then(|| tone_from.unwrap_or(point.at));
        } else {
            let from = *silent_from.get_or_insert(index);
            let until = points.get(index + 1).map_or(end, |next| next.at);
            if until - points[from].at > LONGEST_DIP {
                return if has_sounded { from } else { index + 1 };
            }
        }
    }
    points.len()
}

impl Phrase<'_> {
    pub fn released(&self) -> Seconds {
        let release = self.points.iter().find(|point| !point.is_held);
        release.map_or(self.end, |point| point.at)
    }

    /// When a listener would say that it ends. Many drivers let go at once, and leave the note to the release.
    pub fn written_end(&self) -> Seconds {
        let (released, rung_out) = (self.released(), self.rung_out());
        let held = released - self.start;
        let half_gone = self.falls_below(0.5);
        if held < THREE_FRAMES || (held < TAP && rung_out - released > held) {
            rung_out.max(released)
        } else if half_gone - released > SLOW_RELEASE {
            half_gone
        } else {
            released
        }
    }

    /// When only its tail is left.
    pub fn rung_out(&self) -> Seconds {
        self.falls_below(RINGING)
    }

    fn falls_below(&self, share: f32) -> Seconds {
        let last = self
            .points
            .iter()
            .rposition(|point| point.level >= self.peak * share);
        let next = last.and_then(|last| self.points.get(last + 1));
        next.map_or(self.end, |point| point.at)
    }

    /// The steps that can be heard.
    pub fn steps(&self, tuning: Cents) -> Vec<PitchStep> {
        let end = self.falls_below(AUDIBLE);
        let mut steps: Vec<PitchStep> = Vec::new();
        for point in self.points.iter().take_while(|point| point.at < end) {
            let Some(pitch) = point.pitch.map(|pitch| pitch - tuning) else {
                continue;
            };
            match steps.last_mut() {
                Some(last) if (last.pitch, last.waveform) == (pitch, point.waveform) => continue,
                Some(last) => last.end = point.at,
                None => {}
            }
            steps.push(PitchStep {
                start: point.at,
                end,
                pitch,
                waveform: point.waveform,
            });
        }
        // A program may set the next note's pitch while this one dies away.
        if let [_, .., last] = steps[..]
            && last.start >= self.released()
            && self.next_pitch.map(|pitch| pitch - tuning) == Some(last.pitch)
        {
            steps.pop();
        }
        steps
    }

    /// Each level between two times, and how long it lasts there.
    fn levels(&self, from: Seconds, to: Seconds) -> impl Iterator<Item = (f32, Seconds)> {
        let first = self.points.partition_point(|point| point.at <= from);
        let points = &self.points[first.saturating_sub(1)..];
        let ends = points.iter().skip(1).map(|point| point.at);
        points
            .iter()
            .zip(ends.chain([self.end]))
            .take_while(move |(point, _)| point.at < to)
            .map(move |(point, end)| (point.level, end.min(to) - point.at.max(from)))
    }

    fn mean_level(&self, from: Seconds, to: Seconds) -> f64 {
        let sum: f64 = (self.levels(from, to))
            .map(|(level, time)| f64::from(level) * time.0)
            .sum();
        sum / (to - from).0.max(f64::EPSILON)
    }

    /// The MIDI velocity of a stretch. General MIDI's amplitude goes with the square of velocity.
    pub fn velocity(&self, from: Seconds, to: Seconds) -> u8 {
        let opening = self.mean_level(from, to.min(from + EAR));
        let closing = self.mean_level(from.max(to - EAR), to);
        let level = opening.max(closing).max(self.mean_level(from, to));
        (127.0 * level.sqrt()).round().clamp(1.0, 127.0) as u8
    }

    /// Its settings a frame into its first tone, when the attack is over.
    pub fn patch(&self) -> Patch {
        let tones = || {
            self.points
                .iter()
                .filter(|point| sounds(point) && point.waveform != Waveform::Noise)
        };
        let settled = tones()
            .next()
            .map_or(self.start, |first| first.at + ONE_FRAME);
        let point = tones().take_while(|point| point.at <= settled).last();
        point.map_or_else(Patch::default, |point| Patch {
            waveform: point.waveform,
            envelope: point.envelope,
        })
    }

    pub fn contour(&self) -> Contour {
        let top = self
            .points
            .iter()
            .find(|point| point.level >= self.peak * 0.7);
        let let_go = self.released();
        let at_release = self.mean_level(self.start.max(let_go - ONE_FRAME), let_go);
        if top.is_some_and(|top| top.at - self.start > SLOW_ATTACK) {
            Contour::Swelling
        } else if let_go - self.start < THREE_FRAMES || at_release < f64::from(self.peak * RINGING)
        {
            Contour::Plucked
        } else {
            Contour::Sustained
        }
    }
}
