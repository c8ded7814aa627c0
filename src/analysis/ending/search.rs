//! Decides from a log, a frame at a time, whether a tune has ended or come round.

use super::Ending;
use super::fade::FadeWatch;
use super::novelty::Novelty;
use super::repetition::{self, Evidence, LEAST_PROOF, Repetition, SHORT_PROOF};
use super::strands::{Pacing, Strands};
use crate::hardware::Hardware;
use crate::listen::Audibility;
use crate::log::Log;
use crate::time::{Clock, Cycle, Seconds};

/// No rest within a tune is this long.
pub const FINAL_SILENCE: Seconds = Seconds(20.0);
/// A silence at a loop's seam is an ending if it is this long and the tune then starts from the top,
const BREAK: Seconds = Seconds(0.75);
/// or this long wherever the loop starts.
const LONG_BREAK: Seconds = Seconds(4.0);
/// A search for the loop costs far less than the run from one to the next.
const SEARCH_SPACING: f64 = 1.03;
/// No loop will be found once the driver has done nothing new for this long,
const STALE: Seconds = Seconds(120.0);
/// or has read nothing new for this long.
const STALE_READS: Seconds = Seconds(360.0);
/// A song's last byte is read this close to the end of its first pass.
const READ_SLACK: Seconds = Seconds(3.5);
/// A driver that has read all its data sooner than this makes its sounds up, and has no song to go by.
pub const SHORTEST_SONG: Seconds = Seconds(20.0);
/// A song's data may have the same music this many times over.
const MOST_REPEATS: u64 = 4;

/// What has been heard of a tune so far.
pub struct EndingSearch {
    clock: Clock,
    origin: Cycle,
    now: Cycle,
    pub audibility: Audibility,
    pub strands: Strands,
    fade: FadeWatch,
    next_search: Seconds,
    /// Left at the origin for a whole program, whose BASIC and graphics would say nothing of its music.
    pub novelty: Novelty,
}

impl EndingSearch {
    pub fn new(hardware: &Hardware, pacing: Pacing, clock: Clock, origin: Cycle) -> Self {
        Self {
            clock,
            origin,
            now: origin,
            audibility: Audibility::new(hardware, origin),
            strands: Strands::new(hardware, pacing),
            fade: FadeWatch::default(),
            next_search: SHORT_PROOF,
            novelty: Novelty {
                last_read: origin,
                last_write: origin,
            },
        }
    }

    /// Takes the next frame of the log, which reaches to `now`.
    pub fn hear(&mut self, log: &Log, now: Cycle) {
        self.now = now;
        self.audibility.hear(log, now);
        self.strands.follow(log);
        self.fade.follow(self.strands.volume(), self.elapsed(now));
    }

    /// The ending, once there is ample evidence of it.
    pub fn verdict(&mut self) -> Option<Ending> {
        if let Some(ending) = self.ended(FINAL_SILENCE) {
            return Some(ending);
        }
        let elapsed = self.elapsed(self.now);
        if elapsed < self.next_search
            || self.fade.is_under_way(elapsed)
            || self.audibility.sounds().is_empty()
        {
            return None;
        }
        self.next_search = Seconds(elapsed.0 * SEARCH_SPACING);
        let has_driver = self.strands.pacing != Pacing::Program;
        let is_since = |moment, span| has_driver && elapsed >= self.elapsed(moment) + span;
        let found = if is_since(self.novelty.last(), SHORT_PROOF) {
            self.looped(Evidence::NoNovelty)
        } else if elapsed >= LEAST_PROOF {
            self.looped(Evidence::LogAlone)
        } else {
            None
        };
        let is_stale =
            is_since(self.novelty.last(), STALE) || is_since(self.novelty.last_read, STALE_READS);
        found.or_else(|| is_stale.then(|| self.last_verdict()))
    }

    /// The ending, where the run can go no further.
    pub fn last_verdict(&self) -> Ending {
        let found = self.looped(Evidence::AllThereIs);
        found.or_else(|| self.estimate()).unwrap_or(Ending::Unknown)
    }

    /// When the driver read the last of its song, if it has one and that was long ago.
    fn song_end(&self) -> Option<Cycle> {
        let end = self.elapsed(self.novelty.last_read);
        let is_over = end + SHORT_PROOF <= self.elapsed(self.now);
        (end >= SHORTEST_SONG && is_over).then_some(self.novelty.last_read)
    }

    /// The length of a song whose writes never repeat exactly, as those of mixed samples do not.
    fn estimate(&self) -> Option<Ending> {
        self.song_end().map(|end| Ending::Listed {
            length: self.elapsed(end),
            repeat: None,
        })
    }

    /// Makes a loop's first pass end where the song's data does, if that keeps it a loop.
    fn fitted_to_song(&self, Repetition { from, period }: Repetition) -> Repetition {
        let Some(end) = self.song_end() else {
            return Repetition { from, period };
        };
        let slack = self.clock.cycles(READ_SLACK);
        if from + period > end + slack && self.clock.seconds(period) >= SHORTEST_SONG {
            // The second pass differs only by what the first left behind in the driver.
            let from = Cycle(end.0.saturating_sub(period.0)).max(self.origin);
            return Repetition { from, period };
        }
        let mut multiples = (1..=MOST_REPEATS).map(|repeats| Cycle(period.0 * repeats));
        let fitting = multiples.find(|&period| (from + period).0.abs_diff(end.0) <= slack.0);
        Repetition {
            from,
            period: fitting.unwrap_or(period),
        }
    }

    /// The ending of a program that has crashed. Many do once their music is over, which does it no harm.
    pub fn verdict_after_fault(&self) -> Option<Ending> {
        self.ended(BREAK)
    }

    pub fn elapsed(&self, at: Cycle) -> Seconds {
        self.clock.seconds(at.max(self.origin) - self.origin)
    }

    fn ended(&self, silence: Seconds) -> Option<Ending> {
        let last = self.audibility.sounds().last()?.end;
        (self.now >= last + self.clock.cycles(silence)).then(|| Ending::Ends {
            length: self.elapsed(last),
        })
    }

    fn looped(&self, evidence: Evidence) -> Option<Ending> {
        let found = repetition::find(&self.strands, self.now, self.clock, evidence)?;
        if found.period <= self.clock.frame() && self.strands.has_voice_samples() {
            // Nothing in the strands moves, but those samples are not in them.
            return self.estimate();
        }
        let from = found.from.max(self.origin);
        if let Some(end) = self.break_at_seam(from, found.period) {
            return Some(Ending::Ends {
                length: self.elapsed(end),
            });
        }
        let Repetition { from, period } = self.fitted_to_song(Repetition { from, ..found });
        Some(Ending::Loops {
            intro: self.elapsed(from),
            period: self.clock.seconds(period),
        })
    }

    /// The start of a silence that lies at a loop's seam.
    fn break_at_seam(&self, from: Cycle, period: Cycle) -> Option<Cycle> {
        let (seam, near) = (from + period, self.clock.cycles(BREAK));
        let from_the_top = from <= self.audibility.sounds().first()?.start + near;
        let shortest = self
            .clock
            .cycles(if from_the_top { BREAK } else { LONG_BREAK });
        let mut gaps = self
            .audibility
            .sounds()
            .windows(2)
            .map(|pair| pair[0].end..pair[1].start);
        gaps.find(|gap| {
            gap.end >= gap.start + shortest && gap.start <= seam + near && seam <= gap.end + near
        })
        .map(|gap| gap.start)
    }
}
