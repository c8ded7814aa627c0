//! Tries steps on a machine of their own, to see what they leave in memory.

use crate::album::Tune;
use crate::hardware::{SidChip, SidModel};
use crate::log::Log;
use crate::machine::{Fault, Machine};
use crate::recipe::Step;
use crate::time::{Cycle, Seconds, Standard, Tick};

/// About 20 s.
const UNPACKING_BUDGET: Cycle = Cycle(20_000_000);
/// More writes than it takes to clear the sound chip a few times: the program proper is playing.
const WRITES_OF_PLAY: usize = 400;
/// An intro may fade its music out.
const INTRO_ENDING: Seconds = Seconds(2.0);
const FIRST_MOMENTS: Cycle = Cycle(500_000);

fn machine_after(steps: &[Step], budget: Cycle) -> Option<Machine> {
    let mut machine =
        Machine::boot(Standard::Pal, &[SidChip::built_in(SidModel::default())]).ok()?;
    let deadline = machine.now() + budget;
    for step in steps {
        machine
            .apply_until(step, deadline)
            .ok()
            .filter(|&is_over| is_over)?;
    }
    Some(machine)
}

/// All of RAM after the steps, unless they fail or take longer than `budget`.
pub fn memory_after(steps: &[Step], budget: Cycle) -> Option<Vec<u8>> {
    Some(machine_after(steps, budget)?.ram().to_vec())
}

/// All of RAM when the program that the steps launch has begun to play, stopped, or had its time;
/// and again after the space bar, which ends most crackers' intros.
pub fn memories_once_unpacked(launch: &[Step]) -> Vec<Vec<u8>> {
    let Some(mut machine) = machine_after(launch, UNPACKING_BUDGET) else {
        return Vec::new();
    };
    let is_running = run_until_playing(&mut machine).is_ok();
    let mut memories = vec![machine.ram().to_vec()];
    if is_running && let Ok(space) = "{space 0.5}".parse() {
        // A fault now leaves in RAM what was unpacked before it.
        let _ = (machine.apply(&Step::Keys(space)))
            .and_then(|()| machine.apply(&Step::Wait(INTRO_ENDING.into())))
            .and_then(|()| run_until_playing(&mut machine));
        memories.push(machine.ram().to_vec());
    }
    memories
}

fn run_until_playing(machine: &mut Machine) -> Result<(), Fault> {
    let deadline = machine.now() + UNPACKING_BUDGET;
    let mut writes = 0;
    machine.take_writes().for_each(drop);
    while machine.now() < deadline && writes < WRITES_OF_PLAY {
        machine.run(machine.now() + machine.clock().frame(), None)?;
        writes += machine.take_writes().count();
    }
    Ok(())
}

/// Whether a tune gets through its first moments, and writes to the sound chip in them.
pub fn starts_to_play(tune: &Tune) -> bool {
    let mut log = Log::default();
    tune.perform(tune.standard)
        .and_then(|mut performance| {
            performance.run_until(performance.now() + FIRST_MOMENTS, &mut log)
        })
        .is_ok_and(|()| log.writes.iter().any(|write| write.tick > Tick(0)))
}
