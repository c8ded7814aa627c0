//! Sound in which PAL and NTSC take turns, and the music keeps its place.

use super::Job;
use super::excerpt::Excerpt;
use super::sound::SampleSource;
use crate::analysis::Span;
use crate::audio::{Output, SeekableStream};
use crate::hardware::{HardwareChoice, Rendition};
use crate::machine::Fault;
use crate::time::{Frames, Seconds};

/// What is rendered at a time, and so how closely one machine takes over from the other.
const STEP: Seconds = Seconds(0.002);

/// How PAL and NTSC take turns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Alternation {
    /// How long each is heard. A tune too short for two turns is split in halves.
    pub turn: Seconds,
    /// Whether the whole machine changes, and not the pitch alone.
    pub tempo: bool,
}

impl Alternation {
    /// The job on the hardware that takes turns with its own.
    pub(super) fn counterpart<'a>(self, job: &Job<'a>) -> Job<'a> {
        let Rendition {
            standard, pitch, ..
        } = job.rendition();
        let hardware = HardwareChoice {
            clock: Some(if self.tempo {
                standard.other()
            } else {
                standard
            }),
            pitch: Some(pitch.other()),
            ..job.hardware
        };
        Job { hardware, ..*job }
    }

    /// The span of a tune that has one on the machine that starts, and another on the other.
    pub(super) fn span(self, first: Span, second: Span) -> Span {
        let [a, b] = [first, second].map(|span| (span.length - span.fade).0);
        if a <= 0.0 || b <= 0.0 {
            return first;
        }
        let turn = self.turn.0.min(a * b / (a + b));
        let share_of_a_round = turn / a + turn / b;
        let rounds = share_of_a_round.recip().floor();
        let left = 1.0 - rounds * share_of_a_round;
        let last_round = if left * a <= turn {
            left * a
        } else {
            turn + (left - turn / a) * b
        };
        Span {
            length: Seconds(2.0 * turn * rounds + last_round) + first.fade,
            ..first
        }
    }
}

/// A source that changes its hardware at each turn.
pub struct Alternating {
    stream: SeekableStream,
    /// The one being heard, then the other.
    renditions: [Rendition; 2],
    /// These three are counted in samples.
    step: usize,
    turn: usize,
    left_of_turn: usize,
}

impl Alternating {
    pub fn open(
        alternation: Alternation,
        job: &Job,
        output: Output,
        excerpt: Excerpt,
    ) -> Result<Self, Fault> {
        let mut stream = SeekableStream::open(
            &job.tune.recipe,
            &job.tune.hardware,
            job.rendition(),
            output,
        )?;
        let channels = stream.stream().channels();
        let samples = |time| output.rate.frames(time).max(Frames(1)).0 as usize * channels;
        let length = output.rate.seconds(excerpt.length());
        let turn = samples(alternation.turn.min(Seconds(length.0 / 2.0)));
        let step = samples(STEP);
        let (mut skipped, mut left) = (vec![0.0; step], excerpt.start.0 as usize * channels);
        while left > 0 {
            stream.read(&mut skipped[..step.min(left)])?;
            left -= step.min(left);
        }
        Ok(Self {
            renditions: [job.rendition(), alternation.counterpart(job).rendition()],
            step,
            turn,
            left_of_turn: turn,
            stream,
        })
    }
}

impl SampleSource for Alternating {
    fn channels(&self) -> usize {
        self.stream.stream().channels()
    }

    fn read(&mut self, mut samples: &mut [f32]) -> Result<(), Fault> {
        while !samples.is_empty() {
            if self.left_of_turn == 0 {
                self.left_of_turn = self.turn;
                self.renditions.reverse();
                self.stream.set_rendition(self.renditions[0])?;
            }
            while self.stream.catch_up()? {}
            let count = samples.len().min(self.step).min(self.left_of_turn);
            let (now, later) = samples.split_at_mut(count);
            self.stream.read(now)?;
            self.left_of_turn -= count;
            samples = later;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_turn_uses_up_its_own_machines_share_of_the_tune() {
        let span = |length| Span {
            length: Seconds(length),
            fade: Seconds(0.0),
        };
        let alternation = Alternation {
            turn: Seconds(4.0),
            tempo: true,
        };
        // 4 s is 40% of the first, 4 s is 20% of the second, and 4 s more is the last 40%.
        let length = alternation.span(span(10.0), span(20.0)).length;
        assert!((length.0 - 12.0).abs() < 1e-9, "{length:?}");
    }
}
