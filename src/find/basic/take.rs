//! Runs one sound's lines on a copy of the machine, and listens.

use std::collections::HashSet;

use super::registers::Registers;
use super::rehearsal::Scene;
use crate::album::{Kind, Tune};
use crate::analysis::Audibility;
use crate::log::{Log, Write};
use crate::recipe::{Passage, Step};
use crate::time::{Clock, Cycle, Seconds};

/// How long lines are tried for. If they are still poking by then, they may go on for an hour.
pub const TRIAL: Seconds = Seconds(20.0);
const ENDLESS: Seconds = Seconds(3600.0);
/// Lines that have not poked for so long are waiting for something else.
const LONGEST_REST: Seconds = Seconds(5.0);
/// For a sound that its lines leave on.
pub const HOLD: Seconds = Seconds(0.5);
/// A shorter sound is a click of set-up.
const SHORTEST: Seconds = Seconds(0.03);
/// Music has so many notes of this length, at so many pitches.
const MUSIC_NOTES: usize = 6;
const MUSIC_PITCHES: usize = 3;
const SHORTEST_NOTE: Seconds = Seconds(0.08);

/// A sound, and how to make it again.
pub struct Take {
    pub prepare: Vec<Step>,
    pub start: Vec<Step>,
    pub kind: Kind,
    /// The registers and values of its writes, by which its duplicates are known.
    pub pokes: Vec<(u8, u8)>,
    pub length: Seconds,
}

impl Take {
    /// `None` if the lines make no sound of their own. `model` says what hardware they run on.
    pub fn of(scene: Scene, mut passage: Passage, hold: Seconds, model: &Tune) -> Option<Self> {
        let (clock, origin) = (scene.machine.clock(), scene.machine.now());
        let (prepare, registers) = (scene.steps.clone(), scene.registers.clone());
        let earlier = scene.writes.len();
        let played = scene.after([Step::Lines(passage)])?;
        let own = &played.writes[earlier..];
        let mut changed = registers.clone();
        let changes = own
            .iter()
            .filter(|write| changed.write(write) && write.value != 0);
        let last_change = clock.seconds(changes.last()?.cycle.max(origin) - origin);
        let length = clock.seconds(played.machine.now() - origin);
        if length >= TRIAL {
            let is_going = last_change + LONGEST_REST > length;
            passage.longest = if is_going {
                ENDLESS
            } else {
                last_change + LONGEST_REST
            };
        }
        let release = played.registers.release();
        let held = (!release.is_empty()).then_some(Step::Pause(hold));
        let ending: Vec<Step> = held.into_iter().chain(release).collect();
        let pokes = own.iter().map(|it| (it.register, it.value)).collect();
        let kind = kind(registers, own, clock);
        let end = played.machine.now() + clock.cycles(hold);
        (heard(&played.writes, origin, end, model) >= clock.cycles(SHORTEST)).then(|| Self {
            prepare,
            start: [Step::Lines(passage)].into_iter().chain(ending).collect(),
            kind,
            pokes,
            length,
        })
    }

    pub fn is_like(&self, other: &Self) -> bool {
        let (a, b) = (self.length.0, other.length.0);
        self.pokes == other.pokes && (a - b).abs() <= 0.05 + 0.2 * a.max(b)
    }
}

/// For how long there is sound between two moments.
fn heard(writes: &[Write], origin: Cycle, end: Cycle, model: &Tune) -> Cycle {
    let step = model.clock(model.standard).frame();
    let (mut audibility, mut log) = (Audibility::new(model, origin), Log::default());
    let (mut now, mut rest) = (origin, writes);
    while now < end {
        let (due, later) = rest.split_at(rest.partition_point(|it| it.cycle <= now));
        (log.writes, rest) = (due.to_vec(), later);
        audibility.hear(&log, now);
        now += step;
    }
    Cycle(
        audibility
            .sounds()
            .iter()
            .map(|it| (it.end - it.start).0)
            .sum(),
    )
}

/// Music holds tones, and goes both up and down.
fn kind(mut registers: Registers, writes: &[Write], clock: Clock) -> Kind {
    let mut voices: [(Vec<u16>, Option<u16>, Cycle); 3] = Default::default();
    for write in writes {
        registers.write(write);
        for ((notes, tone, since), new) in voices.iter_mut().zip(registers.tones()) {
            if *tone != new {
                let is_held = write.cycle >= *since + clock.cycles(SHORTEST_NOTE);
                notes.extend(tone.filter(|_| is_held));
                (*tone, *since) = (new, write.cycle);
            }
        }
    }
    let is_melody = |notes: &[u16]| {
        let turns = notes
            .windows(3)
            .filter(|it| it[0].cmp(&it[1]) != it[1].cmp(&it[2]));
        notes.len() >= MUSIC_NOTES
            && notes.iter().collect::<HashSet<_>>().len() >= MUSIC_PITCHES
            && turns.count() > 1
    };
    match voices.iter().any(|(notes, ..)| is_melody(notes)) {
        true => Kind::Music,
        false => Kind::Effect,
    }
}
