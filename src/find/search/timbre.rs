//! The envelopes and pulse widths that a game sets once, for a driver that then leaves them alone.

use super::tune_table::{TableEntry, TuneTable};
use crate::chips::sid::register::{
    ATTACK_DECAY, CONTROL, PULSE_WIDTH_HIGH, PULSE_WIDTH_LOW, SUSTAIN_RELEASE, of_voice,
};
use crate::hardware::map::SID;
use crate::recipe::Step;

/// The register that a step pokes, and its voice's control register, if it sets a timbre.
fn registers(step: &Step) -> Option<[u8; 2]> {
    let Step::Poke { address, .. } = *step else {
        return None;
    };
    let register = u8::try_from(address.checked_sub(SID)?).ok()?;
    let (_, place) = of_voice(register)?;
    [
        PULSE_WIDTH_LOW,
        PULSE_WIDTH_HIGH,
        ATTACK_DECAY,
        SUSTAIN_RELEASE,
    ]
    .contains(&place)
    .then(|| [register, register - place + CONTROL])
}

/// Those of a program's settings that set a timbre.
pub fn among(settings: &[Step]) -> Vec<Step> {
    let timbres = settings.iter().filter(|step| registers(step).is_some());
    timbres.cloned().collect()
}

/// Those that some tune counts on, since it uses their voice and never writes them.
pub fn needed(timbres: &[Step], table: &TuneTable) -> Vec<Step> {
    let is_needed = |[register, control]: [u8; 2]| {
        table.entries.iter().any(|TableEntry { trial, .. }| {
            let written = trial.start.sid_registers | trial.play.sid_registers;
            written >> control & 1 == 1 && written >> register & 1 == 0
        })
    };
    let needed = (timbres.iter()).filter(|step| registers(step).is_some_and(is_needed));
    needed.cloned().collect()
}
