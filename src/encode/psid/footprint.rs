//! Plays a tune to its end, to learn what it takes from the machine that was prepared for it.

use std::ops::ControlFlow;

use super::Unfit;
use crate::album::Tune;
use crate::analysis::{DEFAULT_LENGTH, Ending, Endings};
use crate::chips::sid::register::MODE_VOLUME;
use crate::control::Control;
use crate::encode::{EncodeError, Job};
use crate::hardware::map::SID_VOLUME;
use crate::log::Log;
use crate::machine::{Performance, Usage, Use};
use crate::recipe::Step;
use crate::time::{Cycle, Seconds};

/// A driver goes on running after the last note.
const AFTERMATH: Seconds = Seconds(3.0);
/// A tune that never repeats may come to new phrases late. It is followed this far past its length,
/// or until it has cost so many cycles.
const OVERTIME: Seconds = Seconds(600.0);
const OVERTIME_WORK: Cycle = Cycle(60_000_000);
/// Such a tune keeps any unread stretch shorter than this between two that it read.
const DOUBTFUL_GAP: usize = 256;
/// The part of the stack that belongs to whoever calls the tune.
const CALLERS_STACK: std::ops::Range<usize> = 0x01C0..0x0200;

/// What is needed of RAM. Every other byte is 0.
#[derive(Clone)]
pub struct NeededMemory {
    pub bytes: Vec<u8>,
    pub uses: Vec<Use>,
}

impl NeededMemory {
    pub fn merge(&mut self, other: &Self) -> Result<(), Unfit> {
        for (address, (&wanted, &byte)) in other.uses.iter().zip(&other.bytes).enumerate() {
            if wanted == Use::Needed {
                if self.uses[address] == Use::Needed && self.bytes[address] != byte {
                    return Err(Unfit::Clash(address as u16));
                }
                self.bytes[address] = byte;
            }
            self.uses[address] = self.uses[address].max(wanted);
        }
        Ok(())
    }
}

/// The machine's state outside RAM, as writes that bring it about.
#[derive(Clone, PartialEq)]
pub struct ChipSetUp {
    pub sids: Vec<(u16, u8)>,
    pub other_chips: Vec<(u16, u8)>,
    /// The direction register and the port.
    pub port: [u8; 2],
}

/// What a tune needs of the machine, and for how long it was watched.
pub struct Footprint {
    pub set_up: ChipSetUp,
    /// Long enough to hold all that the tune is known to do.
    pub length: Seconds,
    pub depends_on_timing: bool,
    pub ending: Ending,
}

impl Footprint {
    /// Plays a job to its end. Gives its footprint, and the memory that it read.
    pub fn of(job: &Job, control: &Control) -> Result<(Self, NeededMemory), EncodeError> {
        let (tune, standard) = (job.tune, job.rendition().standard);
        let ending = Endings::measure(tune, standard, control)?.written;
        let (length, is_open) = reach(ending);
        let (mut preparing, mut usage) = (Usage::default(), Usage::default());
        let mut performance =
            Performance::start_observed(&tune.recipe, &tune.hardware, standard, &mut preparing)?;
        let log = performance.take_set_up();
        let ram = performance.machine().ram().to_vec();
        let set_up = ChipSetUp {
            sids: sid_settings(tune, &log),
            other_chips: preparing.chip_settings,
            port: [ram[0], ram[1]],
        };

        let is_over = |run: &Performance, _: &Log, _: &mut Usage| {
            let has_overtime = is_open && run.busy() < OVERTIME_WORK;
            match run.elapsed() < length + AFTERMATH || has_overtime {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        };
        // Measuring has reported any fault that is heard.
        performance
            .play_observed(length + OVERTIME, control, &mut usage, is_over)
            .ok();
        control.check()?;
        let depends_on_timing = usage.depends_on_timing;
        let memory = needs(tune, &ram, usage.ram, is_open || depends_on_timing);
        Ok((
            Self {
                set_up,
                length,
                depends_on_timing,
                ending,
            },
            memory,
        ))
    }
}

/// How long a tune takes to do all that is known of it, and whether it may do more.
fn reach(ending: Ending) -> (Seconds, bool) {
    match ending {
        Ending::Ends { length } => (length, false),
        Ending::Loops { intro, period } => (intro + period + period, false),
        Ending::Listed {
            length,
            repeat: Some((intro, period)),
        } => (length.max(intro + period + period), false),
        Ending::Listed {
            length,
            repeat: None,
        } => (length, true),
        Ending::Unknown => (DEFAULT_LENGTH, true),
        Ending::Silent(_) => (AFTERMATH, false),
    }
}

/// The last value of each register, and always the volume, which players turn up.
fn sid_settings(tune: &Tune, log: &Log) -> Vec<(u16, u8)> {
    let mut settings = vec![(SID_VOLUME, 0)];
    for write in log
        .writes
        .iter()
        .filter(|write| write.register <= MODE_VOLUME)
    {
        let address =
            tune.hardware.sids()[usize::from(write.chip)].address + u16::from(write.register);
        settings.retain(|&(other, _)| other != address);
        settings.push((address, write.value));
    }
    // Any other register is 0 already.
    settings.retain(|&(address, value)| value != 0 || address == SID_VOLUME);
    settings
}

fn needs(tune: &Tune, ram: &[u8], mut uses: Vec<Use>, is_doubtful: bool) -> NeededMemory {
    let mut mark = |first: u16, length: u16, wanted: Use| {
        for used in uses.iter_mut().skip(first.into()).take(length.into()) {
            *used = wanted.max(*used);
        }
    };
    for step in &tune.recipe.start {
        match *step {
            Step::Copy { from, to, length } => {
                mark(from, length, Use::Needed);
                mark(to, length, Use::Scratch);
            }
            // The driver puts a jump there.
            Step::RunTo { until, .. } => mark(until, 3, Use::Scratch),
            _ => {}
        }
    }
    uses[CALLERS_STACK].fill(Use::Scratch);
    if is_doubtful {
        let needed: Vec<_> = (0x0400..uses.len())
            .filter(|&at| uses[at] == Use::Needed)
            .collect();
        for pair in needed
            .windows(2)
            .filter(|pair| pair[1] - pair[0] < DOUBTFUL_GAP)
        {
            uses[pair[0]..pair[1]].fill(Use::Needed);
        }
    }
    let kept = |(&byte, &used)| if used == Use::Needed { byte } else { 0 };
    NeededMemory {
        bytes: ram.iter().zip(&uses).map(kept).collect(),
        uses,
    }
}
