//! Plays a file that has been made beside the tune that it was made from.

use std::collections::{HashMap, VecDeque};

use super::survey::STRETCH;
use crate::album::Tune;
use crate::export::tally::Tally;
use crate::export::{ExportError, Job};
use crate::log::{Log, Write};
use crate::machine::Performance;
use crate::time::{Cycle, Seconds};

/// The driver's copying may delay a tune by a second or so, and a timer's rate is rounded.
const DELAY: Cycle = Cycle(1_500_000);
const DRIFT: u64 = 500;
const VOLUME: u8 = 24;
/// Writes that cannot be compared must be as many to within one part in so many.
const TOLERANCE: usize = 5;

/// How alike the two must be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Likeness {
    /// The same writes in the same order.
    Exact,
    /// The same values in each register but the volume: interrupts may fall between other writes.
    ByRegister,
    /// About as many writes, for a tune that draws on the chips for chance.
    Roughly,
}

impl Likeness {
    pub fn note(self) -> Option<&'static str> {
        match self {
            Self::Exact => None,
            Self::ByRegister => Some(
                "its interrupts fall on other cycles in the .sid file, so its samples were compared only by their number",
            ),
            Self::Roughly => Some(
                "it reads the raster, a timer or the SID and so varies with timing: the .sid file was only checked to play as busily",
            ),
        }
    }

    /// The writes of one lane must come in the same order. Those of none are only counted.
    fn lane(self, write: &Write) -> Option<(u8, u8)> {
        match self {
            Self::Exact => Some((0, 0)),
            Self::ByRegister if write.register != VOLUME => Some((write.chip, write.register)),
            _ => None,
        }
    }
}

/// One of the two performances.
struct Side {
    performance: Performance,
    /// The driver's own writes that are still to come.
    preamble: usize,
    /// Not yet matched, and timed from the start of listening.
    lanes: HashMap<(u8, u8), VecDeque<Write>>,
    counted: usize,
}

impl Side {
    fn new(tune: &Tune, job: &Job, preamble: usize) -> Option<Self> {
        let mut performance = tune.perform_as(job.rendition).ok()?;
        performance.take_set_up();
        Some(Self {
            performance,
            preamble,
            lanes: HashMap::new(),
            counted: 0,
        })
    }

    /// Says whether it is still running.
    fn run(&mut self, until: Cycle, likeness: Likeness) -> bool {
        let (origin, mut log) = (self.performance.origin(), Log::default());
        let result = self.performance.run_until(origin + until, &mut log);
        let skipped = self.preamble.min(log.writes.len());
        self.preamble -= skipped;
        for write in &log.writes[skipped..] {
            let write = Write {
                cycle: write.cycle - origin,
                ..*write
            };
            match likeness.lane(&write) {
                Some(lane) => self.lanes.entry(lane).or_default().push_back(write),
                None => self.counted += 1,
            }
        }
        result.is_ok()
    }

    /// Takes away the writes that both have made, and says whether they agree.
    fn agrees_with(&mut self, other: &mut Self) -> bool {
        let content = |write: Write| (write.chip, write.register, write.value);
        self.lanes.iter_mut().all(|(lane, ours)| {
            let theirs = other.lanes.entry(*lane).or_default();
            let both = ours.len().min(theirs.len());
            ours.drain(..both)
                .map(content)
                .eq(theirs.drain(..both).map(content))
        })
    }

    fn has_unmatched_before(&self, time: Cycle) -> bool {
        self.lanes
            .values()
            .flat_map(VecDeque::front)
            .any(|write| write.cycle < time)
    }
}

pub struct Trial<'a> {
    pub job: &'a Job<'a>,
    pub copy: &'a Tune,
    /// How many writes the copy's driver makes before the tune's own.
    pub preamble: usize,
    pub length: Seconds,
}

impl Trial<'_> {
    pub fn shows(&self, likeness: Likeness, tally: &Tally) -> Result<bool, ExportError> {
        let sides = (
            Side::new(self.job.tune, self.job, 0),
            Side::new(self.copy, self.job, self.preamble),
        );
        let (Some(mut original), Some(mut copy)) = sides else {
            return Ok(false);
        };
        let length = original.performance.clock().cycles(self.length);
        let (mut now, mut settled) = (Cycle(0), Cycle(0));
        while settled < length {
            tally.advance(0.0)?;
            now += STRETCH;
            settled = Cycle((now.0 - now.0 / DRIFT).saturating_sub(DELAY.0));
            let goes_on = original.run(now, likeness);
            let has_crashed_alone = !copy.run(now, likeness) && goes_on;
            if has_crashed_alone || !original.agrees_with(&mut copy) {
                return Ok(false);
            }
            if !goes_on {
                break;
            }
            if original.has_unmatched_before(settled) || copy.has_unmatched_before(settled) {
                return Ok(false);
            }
        }
        Ok(original.counted.abs_diff(copy.counted) <= original.counted / TOLERANCE)
    }
}
