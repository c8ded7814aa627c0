//! Plays a file that has been made beside the tune that it was made from.

use std::collections::{HashMap, VecDeque};

use crate::album::Tune;
use crate::chips::sid::register::MODE_VOLUME;
use crate::control::Control;
use crate::encode::{EncodeError, Job};
use crate::log::{Log, Write};
use crate::machine::Performance;
use crate::time::{Cycle, Seconds};

/// How long each of the two runs before they are compared.
const TURN: Cycle = Cycle(250_000);
/// The driver's copying may delay a tune by a second or so, and a timer's rate is rounded.
const DELAY: Cycle = Cycle(1_500_000);
/// The two may drift apart by one part in so many.
const DRIFT: u64 = 500;
/// Writes that cannot be compared must be as many to within one part in so many.
const TOLERANCE: usize = 5;

/// How alike the two must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strictness {
    /// The same writes in the same order.
    Exact,
    /// The same values in each register but the volume: interrupts may fall between other writes.
    ByRegister,
    /// About as many writes, for a tune that draws on the chips for chance.
    Roughly,
}

impl Strictness {
    /// The writes of one lane must come in the same order. Those of none are only counted.
    fn lane(self, write: &Write) -> Option<(u8, u8)> {
        match self {
            Self::Exact => Some((0, 0)),
            Self::ByRegister if write.register != MODE_VOLUME => Some((write.chip, write.register)),
            _ => None,
        }
    }
}

/// One of the two performances.
struct ComparedRun {
    performance: Performance,
    /// The driver's own writes that are still to come.
    preamble: usize,
    /// Not yet matched, and timed from the start of listening.
    lanes: HashMap<(u8, u8), VecDeque<Write>>,
    counted: usize,
}

impl ComparedRun {
    fn new(tune: &Tune, job: &Job, preamble: usize) -> Option<Self> {
        let mut performance = tune.perform_as(job.rendition()).ok()?;
        performance.take_set_up();
        Some(Self {
            performance,
            preamble,
            lanes: HashMap::new(),
            counted: 0,
        })
    }

    /// Says whether it is still running.
    fn run(&mut self, until: Cycle, strictness: Strictness) -> bool {
        let (origin, mut log) = (self.performance.origin(), Log::default());
        let result = self.performance.run_until(origin + until, &mut log);
        let skipped = self.preamble.min(log.writes.len());
        self.preamble -= skipped;
        for write in &log.writes[skipped..] {
            let write = Write {
                cycle: write.cycle - origin,
                ..*write
            };
            match strictness.lane(&write) {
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

/// The comparison of one subtune of a new file with its original.
pub struct RipCheck<'a> {
    pub job: &'a Job<'a>,
    pub copy: &'a Tune,
    /// How many writes the copy's driver makes before the tune's own.
    pub preamble: usize,
    pub length: Seconds,
}

impl RipCheck<'_> {
    /// Whether the two play alike for the whole length.
    pub fn shows(&self, strictness: Strictness, control: &Control) -> Result<bool, EncodeError> {
        let sides = (
            ComparedRun::new(self.job.tune, self.job, 0),
            ComparedRun::new(self.copy, self.job, self.preamble),
        );
        let (Some(mut original), Some(mut copy)) = sides else {
            return Ok(false);
        };
        let length = original.performance.clock().cycles(self.length);
        let (mut now, mut settled) = (Cycle(0), Cycle(0));
        while settled < length {
            control.check()?;
            now += TURN;
            settled = Cycle((now.0 - now.0 / DRIFT).saturating_sub(DELAY.0));
            let goes_on = original.run(now, strictness);
            let has_crashed_alone = !copy.run(now, strictness) && goes_on;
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
