//! Runs one sound's lines on a copy of the machine, and listens.

use super::playthrough::ProgramState;
use crate::album::{Kind, Tune};
use crate::listen::{Audition, Fingerprint, classify};
use crate::log::{Log, Write};
use crate::recipe::{Passage, Step};
use crate::time::{Cycle, Seconds};

/// How long lines are tried for. If they are still poking by then, they may go on for an hour.
pub const TRIAL: Seconds = Seconds(20.0);
const ENDLESS: Seconds = Seconds(3600.0);
/// Lines that have not poked for so long are waiting for something else.
const LONGEST_REST: Seconds = Seconds(5.0);
/// For a sound that its lines leave on.
pub const HOLD: Seconds = Seconds(0.5);
/// A shorter sound is a click of set-up.
const SHORTEST: Seconds = Seconds(0.03);

/// A sound, and how to make it again.
pub struct BasicSound {
    pub prepare: Vec<Step>,
    pub start: Vec<Step>,
    pub kind: Kind,
    fingerprint: Fingerprint,
    pub length: Seconds,
}

impl BasicSound {
    /// `None` if the lines make no sound of their own. `model` says what hardware they run on.
    pub fn of(
        state: ProgramState,
        mut passage: Passage,
        hold: Seconds,
        model: &Tune,
    ) -> Option<Self> {
        let (clock, origin) = (state.machine.clock(), state.machine.now());
        let (prepare, mut changed) = (state.steps.clone(), state.registers.clone());
        let earlier = state.writes.len();
        let played = state.after([Step::Lines(passage)])?;
        let own = &played.writes[earlier..];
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
        let end = played.machine.now() + clock.cycles(hold);
        let audition = audition(&played.writes, origin, end, model);
        let sounds = audition.audibility().sounds().iter();
        let heard = Cycle(sounds.map(|sound| (sound.end - sound.start).0).sum());
        (heard >= clock.cycles(SHORTEST)).then(|| Self {
            prepare,
            start: [Step::Lines(passage)].into_iter().chain(ending).collect(),
            kind: classify(&audition),
            fingerprint: audition.fingerprint(),
            length,
        })
    }

    /// Whether the two are the same sound at about the same speed.
    pub fn is_like(&self, other: &Self) -> bool {
        let (a, b) = (self.length.0, other.length.0);
        self.fingerprint.repeats(&other.fingerprint)
            && other.fingerprint.repeats(&self.fingerprint)
            && (a - b).abs() <= 0.05 + 0.2 * a.max(b)
    }
}

/// Hears writes one by one, since BASIC keeps to no frames.
fn audition(writes: &[Write], origin: Cycle, end: Cycle, model: &Tune) -> Audition {
    let clock = model.clock(model.standard);
    let (mut audition, mut log) = (
        Audition::new(&model.hardware, clock, origin),
        Log::default(),
    );
    let (set_up, own) = writes.split_at(writes.partition_point(|write| write.cycle <= origin));
    log.writes = set_up.to_vec();
    audition.hear(&log, origin);
    let mut now = origin;
    for write in own.iter().map(Some).chain([None]) {
        let due = write.map_or(end, |write| write.cycle);
        log.clear();
        while now + clock.frame() < due {
            now += clock.frame();
            audition.hear(&log, now);
        }
        log.writes.extend(write);
        audition.hear(&log, due);
        now = due;
    }
    audition
}
