//! Finds the loop in a tune's strands.
//!
//! Each strand is searched alone for the shortest intro and period that explain all of it, since
//! a drone or a drum pattern need not divide the melody.

use super::intro;
use super::strands::{EventKind, Pacing, StrandEvent, Strands};
use crate::time::{Clock, Cycle, Seconds};

/// How long a loop must be seen to go on after its first pass. A verse may be played several times over.
pub const LEAST_PROOF: Seconds = Seconds(150.0);
const MOST_PROOF: Seconds = Seconds(300.0);
/// The same where there is other evidence, or no more to be had.
pub const SHORT_PROOF: Seconds = Seconds(45.0);
/// Interrupts and video stalls move a write by less than this.
const JITTER: Cycle = Cycle(6_000);
/// BASIC keeps time by no frame, and a wait by its clock can be a sixtieth of a second out.
const PROGRAM_JITTER: Cycle = Cycle(19_000);
/// An event is noted only when its driver call is over.
const LATENESS: Cycle = Cycle(100_000);
/// First passes that end this close together are as good as each other.
const TIE: Cycle = Cycle(2_000_000);
/// Voices that meet again within this many passes make one longer loop.
const MOST_PASSES: u64 = 4;

/// What a loop is judged by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// Nothing but the log is known.
    LogAlone,
    /// The driver has long done nothing new, so a shorter proof will do.
    NoNovelty,
    /// The run is over, so that proof has to do, and so do the notes or their rhythm alone.
    AllThereIs,
}

/// From `from` on, everything happens again after `period`. A strand that has stopped has a period of 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Repetition {
    pub from: Cycle,
    pub period: Cycle,
}

impl Repetition {
    fn first_pass_end(self) -> Cycle {
        self.from + self.period
    }
}

/// The loop that all the strands share, if the evidence is enough for one.
pub fn find(strands: &Strands, now: Cycle, clock: Clock, evidence: Evidence) -> Option<Repetition> {
    let jitter = if strands.pacing == Pacing::Program {
        PROGRAM_JITTER
    } else {
        JITTER
    };
    let is_proven = |repetition: &Repetition| {
        let proof = match evidence {
            Evidence::LogAlone => repetition
                .period
                .clamp(clock.cycles(LEAST_PROOF), clock.cycles(MOST_PROOF)),
            Evidence::NoNovelty | Evidence::AllThereIs => clock.cycles(SHORT_PROOF),
        };
        repetition.first_pass_end() + proof <= now
    };
    let of_voice = |events: &[StrandEvent]| {
        let candidates = candidates(events, now, jitter);
        let in_full = Some(soonest(&candidates))
            .filter(is_proven)
            .filter(|&best| evidence != Evidence::NoNovelty || !has_rival(best, &candidates))
            .map(|found| with_first_entry(found, events, jitter));
        // Wide vibrato and slides from a free-running counter never repeat, but the notes do.
        // Failing those, the rhythm may.
        let coarser: [fn(&StrandEvent) -> bool; 2] = [
            |event| event.kind != EventKind::Step,
            |event| matches!(event.kind, EventKind::Strike { .. }),
        ];
        let coarser = coarser.iter().filter(|_| evidence == Evidence::AllThereIs);
        let kept = coarser.map(|keeps| events.iter().copied().filter(keeps).collect::<Vec<_>>());
        in_full.or_else(|| {
            kept.map(|events| of_strand(&events, now, jitter))
                .find(is_proven)
        })
    };
    let mut repetitions = strands.voices().map(of_voice).collect::<Option<Vec<_>>>()?;
    if repetitions
        .iter()
        .all(|repetition| repetition.period.0 == 0)
    {
        repetitions.extend(
            strands
                .textures()
                .map(|events| of_strand(events, now, jitter)),
        );
    }
    let from = repetitions.iter().map(|repetition| repetition.from).max()?;
    let whole = Repetition {
        from,
        period: common_period(&repetitions).max(clock.frame()),
    };
    if !is_proven(&whole) {
        return None;
    }
    let mut voices = strands.voices();
    let intros = repetitions.iter().map(|&Repetition { from, period }| {
        match voices
            .next()
            .filter(|_| period.0 > 0 && strands.pacing != Pacing::Program)
        {
            Some(events) => intro::end_of(events, Repetition { from, ..whole }, clock, jitter),
            None => from,
        }
    });
    // `from` is the last event that does not come again.
    let from = intros.max()?;
    Some(Repetition {
        from: if from.0 == 0 {
            from
        } else {
            from + clock.frame()
        },
        ..whole
    })
}

fn common_period(repetitions: &[Repetition]) -> Cycle {
    let periods = || repetitions.iter().map(|repetition| repetition.period.0);
    let longest = periods().max().unwrap_or(0);
    // A short pattern under a long melody is no reason to hear the melody again.
    let must_fit = || periods().filter(|&period| period > 0 && period * 8 > longest);
    let fits = |whole: u64| must_fit().all(|period| (whole + JITTER.0) % period <= 2 * JITTER.0);
    Cycle(
        (1..=MOST_PASSES)
            .map(|passes| longest * passes)
            .find(|&whole| fits(whole))
            .unwrap_or(longest),
    )
}

/// The repetition whose first pass ends soonest.
fn of_strand(events: &[StrandEvent], now: Cycle, jitter: Cycle) -> Repetition {
    soonest(&candidates(events, now, jitter))
}

fn soonest(candidates: &[Repetition]) -> Repetition {
    let soonest = candidates
        .iter()
        .min_by_key(|candidate| candidate.first_pass_end());
    soonest.copied().unwrap_or_default()
}

/// Whether a strand could as well go back to another place: its start comes again within its loop.
fn has_rival(best: Repetition, candidates: &[Repetition]) -> bool {
    let is_rival = |other: &Repetition| {
        other.period.0 > 0
            && other.period.0.abs_diff(best.period.0) > 2 * TIE.0
            && other.first_pass_end() < best.first_pass_end() + TIE
    };
    best.period.0 > 0 && candidates.iter().any(is_rival)
}

/// The repetitions whose first pass ends soonest, or nearly so, among some that end later.
fn candidates(events: &[StrandEvent], now: Cycle, jitter: Cycle) -> Vec<Repetition> {
    let Some(last) = events.last() else {
        return Vec::new();
    };
    let mut found = vec![Repetition {
        from: last.at,
        period: Cycle(0),
    }];
    let mut too_late = last.at + TIE;
    // Near misses could make the comparisons grow with the square of the length.
    let mut allowance = events.len() * 32;
    for (shift, &matching) in matching_tails(events).iter().enumerate().skip(1) {
        let earlier = events.len() - 1 - shift;
        let period = last.at - events[earlier].at.min(last.at);
        if period >= too_late || allowance == 0 {
            break;
        }
        let next_is_overdue = events[earlier + 1].at + period + LATENESS < now;
        let cannot_win = events[events.len() - matching.max(1) - 1].at >= too_late;
        if matching == 0 || period.0 == 0 || next_is_overdue || cannot_win {
            continue;
        }
        let same = same_in_pitch_and_time(events, shift, matching, jitter);
        allowance = allowance.saturating_sub(same);
        let candidate = Repetition {
            from: last_difference(events, shift, same, period),
            period,
        };
        too_late = too_late.min(candidate.first_pass_end() + TIE);
        found.push(candidate);
    }
    found
}

/// A voice's first note finds other values in its registers than it does on later passes, however
/// late it enters. That is no intro, so the intro is judged by the notes alone.
fn with_first_entry(found: Repetition, events: &[StrandEvent], jitter: Cycle) -> Repetition {
    let notes: Vec<_> = events
        .iter()
        .copied()
        .filter(|event| !matches!(event.kind, EventKind::Shape { .. }))
        .collect();
    let a_pass = found.first_pass_end()..found.first_pass_end() + found.period;
    let shift = notes
        .iter()
        .filter(|note| a_pass.contains(&note.at))
        .count();
    let tail = matching_tails(&notes)
        .get(shift)
        .copied()
        .filter(|_| shift > 0);
    let from = tail.map(|tail| {
        last_difference(
            &notes,
            shift,
            same_in_pitch_and_time(&notes, shift, tail, jitter),
            found.period,
        )
    });
    Repetition {
        from: from.map_or(found.from, |from| from.min(found.from)),
        ..found
    }
}

/// The latest moment of the first pass that the second does not repeat, when the last `same` events do.
fn last_difference(events: &[StrandEvent], shift: usize, same: usize, period: Cycle) -> Cycle {
    let unmatched = events.len() - 1 - same;
    let in_second_pass = Cycle(events[unmatched].at.0.saturating_sub(period.0));
    let in_first_pass = unmatched
        .checked_sub(shift)
        .map_or(Cycle(0), |index| events[index].at);
    in_first_pass.max(in_second_pass)
}

/// How many of the last `most` events are like those `shift` before them.
fn same_in_pitch_and_time(
    events: &[StrandEvent],
    shift: usize,
    most: usize,
    jitter: Cycle,
) -> usize {
    let wait_after = |index: usize| {
        events
            .get(index + 1)
            .map(|next| next.at.0.saturating_sub(events[index].at.0))
    };
    let is_same = |&index: &usize| {
        let waits = wait_after(index).zip(wait_after(index - shift));
        events[index].has_pitch_of(&events[index - shift])
            && waits.is_none_or(|(late, early)| late.abs_diff(early) <= jitter.0 + late / 64)
    };
    (shift..events.len())
        .rev()
        .take(most)
        .take_while(is_same)
        .count()
}

/// For each shift, how many of the last events are of the same kind as those that far before them.
/// This is the Z-algorithm, run backwards.
fn matching_tails(events: &[StrandEvent]) -> Vec<usize> {
    let from_end = |count: usize| events[events.len() - 1 - count].kind;
    let mut tails = vec![0; events.len()];
    let (mut start, mut reach) = (0, 0);
    for shift in 1..events.len() {
        let mut length = if shift < reach {
            tails[shift - start].min(reach - shift)
        } else {
            0
        };
        while shift + length < events.len() && from_end(length) == from_end(shift + length) {
            length += 1;
        }
        tails[shift] = length;
        if shift + length > reach {
            (start, reach) = (shift, shift + length);
        }
    }
    tails
}

#[cfg(test)]
mod tests {
    use super::*;

    const BEAT: u64 = 500_000;

    /// One note a beat from beat 1 on, each letter a semitone, and `.` a rest.
    fn events(score: &str) -> Vec<StrandEvent> {
        let notes = score.bytes().zip(1..).filter(|(letter, _)| *letter != b'.');
        notes
            .map(|(letter, beat)| StrandEvent {
                at: Cycle(beat * BEAT),
                kind: EventKind::Note,
                cents: u16::from(letter) * 100,
            })
            .collect()
    }

    fn repetition(score: &str) -> (u64, u64) {
        let found = of_strand(&events(score), Cycle(score.len() as u64 * BEAT), JITTER);
        (found.from.0 / BEAT, found.period.0 / BEAT)
    }

    #[test]
    fn an_intro_is_told_from_the_loop() {
        assert_eq!(repetition("xyzabcabcabcab"), (3, 3));
    }

    #[test]
    fn a_repeated_verse_is_not_the_loop() {
        assert_eq!(repetition("ababab cdababab cdababab"), (0, 9));
    }

    #[test]
    fn an_opening_that_comes_twice_leaves_the_loop_open_until_it_is_past() {
        let is_open = |score: &str| {
            let found = candidates(&events(score), Cycle(score.len() as u64 * BEAT), JITTER);
            has_rival(soonest(&found), &found)
        };
        assert!(is_open("abcdefghijklabcdefmnopqrabcde"));
        assert!(!is_open("abcdefghijklabcdefmnopqrabcdefghi"));
    }

    #[test]
    fn rhythm_alone_can_make_the_loop() {
        assert_eq!(repetition("aa.a..aa.a..aa.a..aa"), (0, 6));
    }

    #[test]
    fn a_voice_that_has_stopped_has_no_period() {
        assert_eq!(repetition("abababab......"), (8, 0));
    }
}
